#pragma once

#include <cstddef>
#include <type_traits>

#include "throng/math.hpp"
#include "throng/strided.hpp"

namespace throng {

/// No coordinate, size or distance given to the spatial classes may be larger, so squares stay finite.
inline constexpr float kMaxSpatialCoordinate = 1e12F;

/// A view of the caller's positions, as Vec3s or as one buffer an axis. Three plain arrays are fastest.
struct Positions {
    Strided<const float> x, y, z;

    Positions() = default;
    Positions(Strided<const float> xs, Strided<const float> ys, Strided<const float> zs)
        : x(xs), y(ys), z(zs) {}

    template <class Points>
        requires std::is_convertible_v<const Points&, Strided<const Vec3>>
    Positions(const Points& points) : x(axisOf(points, 0)), y(axisOf(points, 1)), z(axisOf(points, 2)) {}

    [[nodiscard]] std::size_t size() const { return x.size(); }
    Vec3 operator[](std::size_t index) const { return {x[index], y[index], z[index]}; }

private:
    static Strided<const float> axisOf(Strided<const Vec3> points, int axis) {
        if (points.empty()) return {};
        return {reinterpret_cast<const float*>(points.first()) + axis, points.size(), points.strideBytes()};
    }
};

}  // namespace throng
