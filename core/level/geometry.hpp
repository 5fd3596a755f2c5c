// Double-precision geometry for baking and placing pieces.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/error.hpp"
#include "throng/level.hpp"
#include "throng/math.hpp"

namespace throng::detail {

inline constexpr double kHuge = std::numeric_limits<double>::infinity();

struct Rotation {
    Vec3d rows[3];

    friend bool operator==(const Rotation&, const Rotation&) = default;
    Vec3d operator*(Vec3d v) const { return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)}; }
};

inline Result<Rotation> toRotation(const Quat& q) {
    const double norm = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    if (!(norm > 1e-30 && norm < 1e30)) {
        return invalid("the rotation (", q.x, ", ", q.y, ", ", q.z, ", ", q.w,
                       ") must be finite and not zero");
    }
    const double s = 2 / norm;
    return Rotation{
        {{1 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y - q.z * q.w), s * (q.x * q.z + q.y * q.w)},
         {s * (q.x * q.y + q.z * q.w), 1 - s * (q.x * q.x + q.z * q.z), s * (q.y * q.z - q.x * q.w)},
         {s * (q.x * q.z - q.y * q.w), s * (q.y * q.z + q.x * q.w), 1 - s * (q.x * q.x + q.y * q.y)}}};
}

/// Whether start + way * t is in the box for some t from `least` to `most`.
inline bool meetsLine(const Boundsd& box, Vec3d start, Vec3d way, double least = -kHuge,
                      double most = kHuge) {
    for (int axis = 0; axis < 3; ++axis) {
        const double low = box.min[axis] - start[axis], high = box.max[axis] - start[axis];
        if (way[axis] == 0) {
            if (low > 0 || high < 0) return false;
            continue;
        }
        least = std::max(least, (way[axis] > 0 ? low : high) / way[axis]);
        most = std::min(most, (way[axis] > 0 ? high : low) / way[axis]);
    }
    return least <= most;
}

/// `what` is the parts of the position's name, such as "vertex ", 7.
template <class... Parts>
Status checkPosition(Vec3d position, const Parts&... what) {
    if (isWithin(position, kMaxCoordinate)) return {};
    return invalid(what..., " is ", position, "; coordinates must be finite and within ", kMaxCoordinate,
                   " cm of zero");
}

/// Refuses a corner out of range, and a least corner that is not the least.
template <class... Parts>
Status checkBox(const Boundsd& box, const Parts&... what) {
    THRONG_TRY(checkPosition(box.min, "the least corner of ", what...));
    THRONG_TRY(checkPosition(box.max, "the greatest corner of ", what...));
    if (box.size().x >= 0 && box.size().y >= 0 && box.size().z >= 0) return {};
    return invalid(what..., " runs from ", box.min, " to ", box.max,
                   "; the first corner must be the least on every axis");
}

/// Checks the count, every index, and every vertex that an index names.
Status validate(const TrianglesDef& def);

}  // namespace throng::detail
