#include "core/base/frame.hpp"

#include <array>

#include "simd/movement/gravity_data.hpp"
#include "throng/angles.hpp"

namespace throng::detail {
namespace {

/// Forward, right and up.
using Axes = std::array<Vec3d, 3>;

Axes axesOf(Vec3 angles) {
    Vec3d sin, cos;
    for (int i = 0; i < 3; ++i) {
        sin[i] = sinDegrees(signedDegrees<double>(angles[i]));
        cos[i] = cosDegrees(signedDegrees<double>(angles[i]));
    }
    const Vec3d forward = {cos.x * cos.y, cos.x * sin.y, sin.x};
    const Vec3d level = {-sin.y, cos.y, 0};
    const Vec3d above = cross(forward, level);
    return {forward, level * cos.z - above * sin.z, level * sin.z + above * cos.z};
}

/// Looking straight up or down, any yaw will do, and the roll makes up for it.
Vec3 anglesOf(const Axes& axes) {
    const auto& [forward, right, up] = axes;
    const double flat = length({forward.x, forward.y, 0});
    const Vec3d level = flat > 1e-9 ? Vec3d{-forward.y, forward.x, 0} * (1 / flat) : Vec3d{0, 1, 0};
    return {signedDegrees(atan2Degrees(forward.z, flat)), signedDegrees(atan2Degrees(-level.x, level.y)),
            signedDegrees(atan2Degrees(dot(up, level), dot(right, level)))};
}

}  // namespace

void Frame::turnTo(Vec3d up) {
    const double flat = up.x * up.x + up.y * up.y;
    const bool isPole = up.z < 0 && flat < 1e-20;
    const double scale = isPole ? 0 : up.z < 0 ? (1 - up.z) / flat : 1 / (1 + up.z);
    x_ = {1 - up.x * up.x * scale, -up.x * up.y * scale, -up.x};
    y_ = {x_.y, isPole ? -1 : 1 - up.y * up.y * scale, -up.y};
    z_ = up;
    isTurned_ = true;
}

Vec3 Frame::withoutRounding(Vec3d v) {
    const double least = simd::kRoundingShare * length(v);
    for (int axis = 0; axis < 3; ++axis) v[axis] = std::abs(v[axis]) > least ? v[axis] : 0;
    return narrowed(v);
}

float Frame::yawFrom(const Frame& other, float yaw) const {
    const double alignment = 1 + dot(other.z_, z_);
    if (other.z_ == z_ || alignment < 1e-5) return yaw;
    const Vec3d forward = toFrame(other.x_ - (other.z_ + z_) * (dot(other.x_, z_) / alignment));
    return signedDegrees(yaw + atan2Degrees(forward.y, forward.x));
}

Vec3 Frame::anglesInWorld(Vec3 angles) const {
    if (!isTurned_) return angles;
    const auto [forward, right, up] = axesOf(angles);
    return anglesOf({toWorld(forward), toWorld(right), toWorld(up)});
}

Vec3 Frame::anglesInFrame(Vec3 angles) const {
    if (!isTurned_) return angles;
    const auto [forward, right, up] = axesOf(angles);
    return anglesOf({toFrame(forward), toFrame(right), toFrame(up)});
}

Vec3 storedUp(Vec3d up) {
    constexpr double kUnseen = 1e-9;
    up = up * (1 / length(up));
    for (int axis = 0; axis < 3; ++axis) up[axis] = std::abs(up[axis]) > kUnseen ? up[axis] : 0;
    return up.x == 0 && up.y == 0 && up.z > 0 ? Vec3() : narrowed(up);
}

}  // namespace throng::detail
