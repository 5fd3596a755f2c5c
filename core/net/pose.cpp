#include "core/net/pose.hpp"

#include "core/world/world_state.hpp"

namespace throng::detail::net {
namespace {

constexpr double kWireTurn = 65536;

std::int64_t nearest(double value) { return static_cast<std::int64_t>(std::floor(value + 0.5)); }

std::int64_t sumWithin(std::int64_t a, std::int64_t b, double limit) {
    return std::clamp(a + b, -static_cast<std::int64_t>(limit), static_cast<std::int64_t>(limit));
}

}  // namespace

std::uint16_t toWireAngle(float degrees) {
    return static_cast<std::uint16_t>(nearest(degrees * (kWireTurn / 360)));
}

float fromWireAngle(std::uint16_t angle) { return signedDegrees(angle * (360 / kWireTurn)); }

Vec3d Pose::position() const {
    const auto inCm = [](std::int64_t units) { return static_cast<double>(units) / kPoseUnitsPerCm; };
    return {inCm(feet.x), inCm(feet.y), inCm(feet.z)};
}

Vec3 Pose::facing() const {
    return {fromWireAngle(manner.pitch), fromWireAngle(yaw), fromWireAngle(manner.roll)};
}

Pose poseOf(const WorldState& world, Id id) {
    const ConstLane lane = world.characters.lane(id);
    const Vec3d feet = lane.feet();
    const Vec3 velocity = lane.get(lane.motion.velocity);
    const Vec3 facing = facingOf(lane);
    const Playback playback = world.animatorState().players.playbackOf(id, world.animatorState().clips);
    Pose pose = {.yaw = toWireAngle(facing.y),
                 .manner = {.pitch = toWireAngle(facing.x),
                            .roll = toWireAngle(facing.z),
                            .mode = modeOf(lane.motion.flags[lane.index]),
                            .isCrouched = lane.has(simd::kCrouched)}};
    for (int axis = 0; axis < 3; ++axis) {
        pose.feet[axis] = nearest(std::clamp(feet[axis], -kMaxCoordinate, kMaxCoordinate) * kPoseUnitsPerCm);
        pose.velocity[axis] =
            static_cast<std::int32_t>(nearest(std::clamp(velocity[axis], -kMaxSpeed, kMaxSpeed)));
    }
    if (playback.clip) {
        pose.manner.clip = playback.clip.index + 1;
        pose.manner.phase = static_cast<std::uint16_t>(nearest(playback.phase * 65535.0));
    }
    return pose;
}

PoseChange::PoseChange(const Pose& from, const Pose& to) : manner(to.manner) {
    for (int axis = 0; axis < 3; ++axis) {
        numbers[axis] = to.feet[axis] - from.feet[axis];
        numbers[3 + axis] = to.velocity[axis] - from.velocity[axis];
    }
    numbers[6] = static_cast<std::int16_t>(to.yaw - from.yaw);
    unsigned bits = to.manner != from.manner ? 1U << kNumbers : 0;
    for (int i = 0; i < kNumbers; ++i) bits |= numbers[i] != 0 ? 1U << i : 0;
    present = static_cast<std::uint8_t>(bits);
}

Pose PoseChange::appliedTo(Pose pose) const {
    for (int axis = 0; axis < 3; ++axis) {
        pose.feet[axis] = sumWithin(pose.feet[axis], numbers[axis], kMaxCoordinate * kPoseUnitsPerCm);
        pose.velocity[axis] =
            static_cast<std::int32_t>(sumWithin(pose.velocity[axis], numbers[3 + axis], kMaxSpeed));
    }
    pose.yaw = static_cast<std::uint16_t>(pose.yaw + numbers[6]);
    if (present >> kNumbers != 0) pose.manner = manner;
    return pose;
}

}  // namespace throng::detail::net
