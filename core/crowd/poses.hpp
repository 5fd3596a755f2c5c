// Reads where characters are and how they face, which hosts do for everyone in every frame.
#pragma once

#include "core/crowd/crowd_state.hpp"
#include "throng/poses.hpp"

namespace throng::detail {

/// A character as it was some time into its last step. simd/drawing/rewind.hpp has the kernels' form.
struct PastPose {
    Vec3d feet;
    Vec3 facing;  ///< in the frame that its lane has now
    Vec3 upLag;   ///< for shownFrameOf()
};

/// At the moment `rewind` of a world's step ago. With 0 it is where a host is shown the character.
inline PastPose poseAt(const CrowdState& crowd, const ConstLane& lane, double rewind) {
    PastPose pose = {lane.feet(), facingOf(lane) + Vec3()};
    const double lag = lagOf(crowd, lane, rewind);
    if (lag <= 0) return pose;
    Vec3 turned = {0, lane.motion.turned[lane.index], 0};
    if (lane.control != nullptr)
        turned = {lane.control->tilted.x[lane.index], turned.y, lane.control->tilted.y[lane.index]};
    const Vec3d then = widened(pose.facing) - widened(turned) * lag;
    pose.facing = {signedDegrees(then.x), signedDegrees(then.y), signedDegrees(then.z)};
    Vec3 moved = lane.inWorld(lane.motion.moved);
    if (lane.gravity != nullptr) {
        moved = moved + lane.get(lane.gravity->turnShift);
        pose.upLag = swingBack(lane, lag);
    }
    pose.feet = pose.feet - widened(moved) * lag;
    return pose;
}

/// Read-back shows it where it is, at any interpolation.
inline void forgetLastStep(const Lane& lane) {
    lane.set(lane.motion.moved, {});
    setFacing(lane, facingOf(lane));
    if (lane.gravity == nullptr) return;
    lane.set(lane.gravity->swing, {});
    lane.set(lane.gravity->turnShift, {});
}

Status readPoses(const CrowdState& crowd, std::span<const Character> characters, double rewind, PoseSink sink,
                 const void* context);

}  // namespace throng::detail
