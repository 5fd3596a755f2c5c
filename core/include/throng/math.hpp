// Plain geometric values. Space is in centimetres and degrees: left-handed, +X forward, +Y right, +Z up.
#pragma once

namespace throng {

template <class T>
struct Vector3 {
    T x = 0, y = 0, z = 0;

    friend constexpr bool operator==(const Vector3&, const Vector3&) = default;
    friend constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vector3 operator*(Vector3 a, T scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
    friend constexpr T dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
    friend constexpr Vector3 cross(Vector3 a, Vector3 b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }

    /// Axis 0, 1 or 2.
    constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

using Vec3 = Vector3<float>;    ///< directions, velocities, and positions relative to an origin
using Vec3d = Vector3<double>;  ///< world positions

/// An axis-aligned box that includes its faces.
template <class T>
struct Bounds3 {
    Vector3<T> min, max;

    friend constexpr bool operator==(const Bounds3&, const Bounds3&) = default;
    [[nodiscard]] constexpr Vector3<T> center() const { return (min + max) * T(0.5); }
    [[nodiscard]] constexpr Vector3<T> size() const { return max - min; }
};

using Bounds = Bounds3<float>;
using Boundsd = Bounds3<double>;

/// An orientation in degrees: yaw about Z (positive turns right), then pitch (positive looks up), then roll
/// (positive is clockwise, looking forward).
struct Rotator {
    float pitch = 0, yaw = 0, roll = 0;

    friend constexpr bool operator==(const Rotator&, const Rotator&) = default;
};

/// A rotation. (0, 0, sin(a/2), cos(a/2)) turns +X toward +Y by a. Its length does not matter.
struct Quat {
    double x = 0, y = 0, z = 0, w = 1;
};

/// A rotation followed by a translation.
struct Transform {
    Vec3d translation;
    Quat rotation;
};

}  // namespace throng
