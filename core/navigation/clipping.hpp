#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "throng/math.hpp"

namespace throng::detail::nav {

/// What is left of a triangle that has been cut by up to four planes across the axes.
template <class T>
struct ClippedTriangle {
    explicit ClippedTriangle(const Vector3<T> (&triangle)[3])
        : corners{triangle[0], triangle[1], triangle[2]} {}

    /// Keeps the part from `low` to `high`.
    void keepBetween(int axis, T low, T high) {
        keep(axis, low, 1);
        keep(axis, high, -1);
    }

    std::array<Vector3<T>, 8> corners;
    std::size_t count = 3;

private:
    void keep(int axis, T plane, T side) {
        const auto isKept = [&](const Vector3<T>& corner) { return (corner[axis] - plane) * side >= 0; };
        if (std::all_of(corners.begin(), corners.begin() + count, isKept)) return;
        const std::array<Vector3<T>, 8> before = corners;
        const std::size_t sides = count;
        count = 0;
        for (std::size_t i = 0; i < sides && count + 2 <= corners.size(); ++i) {
            const Vector3<T> from = before[i], to = before[i + 1 == sides ? 0 : i + 1];
            const T fromDepth = (from[axis] - plane) * side, toDepth = (to[axis] - plane) * side;
            if (fromDepth >= 0) corners[count++] = from;
            if (fromDepth * toDepth >= 0) continue;
            corners[count] = from + (to - from) * (fromDepth / (fromDepth - toDepth));
            corners[count++][axis] = plane;
        }
    }
};

}  // namespace throng::detail::nav
