// Small functions of vectors and boxes.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "throng/math.hpp"

namespace throng {

/// Whether every component is a number no larger in magnitude than `limit`.
template <class T>
bool isWithin(const Vector3<T>& vector, std::type_identity_t<T> limit) {
    return vector.x >= -limit && vector.x <= limit && vector.y >= -limit && vector.y <= limit &&
           vector.z >= -limit && vector.z <= limit;
}

inline double length(Vec3d v) { return std::sqrt(dot(v, v)); }

inline Vec3d widened(Vec3 v) { return {v.x, v.y, v.z}; }
inline Vec3 narrowed(Vec3d v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// Holds nothing until include() adds a point.
inline constexpr Boundsd kEmptyBounds = [] {
    constexpr double kFar = std::numeric_limits<double>::infinity();
    return Boundsd{{kFar, kFar, kFar}, {-kFar, -kFar, -kFar}};
}();

inline void include(Boundsd& bounds, Vec3d point) {
    for (int axis = 0; axis < 3; ++axis) {
        bounds.min[axis] = std::min(bounds.min[axis], point[axis]);
        bounds.max[axis] = std::max(bounds.max[axis], point[axis]);
    }
}

inline Boundsd joined(Boundsd a, const Boundsd& b) {
    include(a, b.min);
    include(a, b.max);
    return a;
}

inline Boundsd shifted(const Boundsd& bounds, Vec3d offset) {
    return {bounds.min + offset, bounds.max + offset};
}

inline double longestSide(const Boundsd& bounds) {
    const Vec3d size = bounds.size();
    return std::max({size.x, size.y, size.z});
}

/// Bit i of `corner` picks the far face on axis i.
inline Vec3d cornerOf(const Boundsd& box, int corner) {
    return {(corner & 1) != 0 ? box.max.x : box.min.x, (corner & 2) != 0 ? box.max.y : box.min.y,
            (corner & 4) != 0 ? box.max.z : box.min.z};
}

}  // namespace throng
