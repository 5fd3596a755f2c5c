#pragma once

#include "throng/geometry.hpp"

namespace throng::detail {

/// A character's axes: the world's, after the shortest turn that takes Z to its up. simd/lanes/frame.hpp has
/// the kernels' form. An upright one passes every number through unchanged.
class Frame {
public:
    Frame() = default;
    /// From a unit vector, or zero for +Z.
    explicit Frame(Vec3 up) {
        if (up.x != 0 || up.y != 0 || up.z < 0) turnTo(widened(up));
    }

    [[nodiscard]] bool isTurned() const { return isTurned_; }
    [[nodiscard]] Vec3d up() const { return z_; }

    [[nodiscard]] Vec3d toWorld(Vec3d v) const { return isTurned_ ? x_ * v.x + y_ * v.y + z_ * v.z : v; }
    [[nodiscard]] Vec3d toFrame(Vec3d v) const {
        return isTurned_ ? Vec3d{dot(x_, v), dot(y_, v), dot(z_, v)} : v;
    }
    /// With no negative zeros.
    [[nodiscard]] Vec3 toWorld(Vec3 v) const {
        return isTurned_ ? narrowed(toWorld(widened(v))) + Vec3{} : v;
    }
    /// A part that is only rounding becomes zero, so that a vector along gravity gives no heading.
    [[nodiscard]] Vec3 toFrame(Vec3 v) const { return isTurned_ ? withoutRounding(toFrame(widened(v))) : v; }

    /// The yaw here of one who has this yaw there, and takes the shortest turn.
    [[nodiscard]] float yawFrom(const Frame& other, float yaw) const;
    // Pitch, yaw and roll.
    [[nodiscard]] Vec3 anglesFrom(const Frame& other, Vec3 angles) const {
        return {angles.x, yawFrom(other, angles.y), angles.z};
    }
    [[nodiscard]] Vec3 anglesInWorld(Vec3 angles) const;
    [[nodiscard]] Vec3 anglesInFrame(Vec3 angles) const;

private:
    void turnTo(Vec3d up);
    static Vec3 withoutRounding(Vec3d v);

    Vec3d x_ = {1, 0, 0}, y_ = {0, 1, 0}, z_ = {0, 0, 1};
    bool isTurned_ = false;
};

/// The unit vector along one that is not zero, as frames and gravity blocks take it.
Vec3 storedUp(Vec3d up);
inline bool isStoredUp(Vec3 up) { return up == Vec3() || std::abs(dot(up, up) - 1) < 1e-4F; }

}  // namespace throng::detail
