#pragma once

#include <array>
#include <cmath>

#include "io/base/affine.hpp"
#include "throng/angles.hpp"
#include "throng/geometry.hpp"

namespace throng::io {

/// x, y, z and w.
using Quaternion = std::array<double, 4>;

inline Quaternion weighted(const Quaternion& a, double shareOfA, const Quaternion& b, double shareOfB) {
    Quaternion sum = {};
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] = a[i] * shareOfA + b[i] * shareOfB;
    return sum;
}

inline double lengthOf(const Quaternion& q) {
    return std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
}

/// The short way round.
inline Quaternion slerp(Quaternion a, Quaternion b, double share) {
    a = weighted(a, 1 / lengthOf(a), {}, 0);
    b = weighted(b, 1 / lengthOf(b), {}, 0);
    if (lengthOf(weighted(a, 1, b, 1)) < lengthOf(weighted(a, 1, b, -1))) b = weighted(b, -1, {}, 0);
    const double angle = 2 * atan2Degrees(lengthOf(weighted(a, 1, b, -1)), lengthOf(weighted(a, 1, b, 1)));
    if (angle < 1e-6) return a;
    return weighted(a, sinDegrees(angle * (1 - share)) / angle, b, sinDegrees(angle * share) / angle);
}

/// The quaternion may have any length but 0.
inline Affine rotationBy(const Quaternion& q) {
    const Vec3d axis{q[0], q[1], q[2]};
    const double lengthSquared = dot(axis, axis) + q[3] * q[3];
    Affine affine;
    for (Vec3d* column : {&affine.x, &affine.y, &affine.z})
        *column = *column + cross(axis, cross(axis, *column) + *column * q[3]) * (2 / lengthSquared);
    return affine;
}

}  // namespace throng::io
