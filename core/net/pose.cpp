#include "core/net/pose.hpp"

#include "core/crowd/poses.hpp"
#include "core/world/world_state.hpp"

namespace throng::detail::net {
namespace {

constexpr double kWireTurn = 65536;

/// Halves round up. Without SSE4.1, std::floor() would be a call.
std::int64_t nearest(double value) {
    const double raised = value + 0.5;
    const auto truncated = static_cast<std::int64_t>(raised);
    return truncated - (static_cast<double>(truncated) > raised ? 1 : 0);
}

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

Vec3 Pose::up() const {
    if (manner.lean == 0) return {};
    const double lean = fromWireAngle(manner.lean);
    return storedUp(yawed({sinDegrees(lean), 0, cosDegrees(lean)}, fromWireAngle(manner.bearing)));
}

Vec3 Pose::facing() const {
    return {fromWireAngle(manner.pitch), fromWireAngle(yaw), fromWireAngle(manner.roll)};
}

Pose poseOf(const WorldState& world, Id id, const ConstLane& lane) {
    const auto [feet, facing, upLag] = poseAt(world, lane, 0);
    const Vec3 velocity = lane.inWorld(lane.motion.velocity);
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
    if (lane.gravity != nullptr) {
        const Vec3d up = shownFrameOf(lane, upLag).up();
        pose.manner.lean = toWireAngle(static_cast<float>(atan2Degrees(length({up.x, up.y, 0}), up.z)));
        if (pose.manner.lean != 0)
            pose.manner.bearing = toWireAngle(static_cast<float>(atan2Degrees(up.y, up.x)));
        pose.yaw = toWireAngle(Frame(pose.up()).yawFrom(lane.frame(), facing.y));
    }
    if (playback.clip) {
        pose.manner.clip = playback.clip.index + 1;
        pose.manner.phase = static_cast<std::uint16_t>(nearest(playback.phase * 65535.0));
    }
    return pose;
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
