// Between characters' frames and the world's axes, a character to a lane. An upright character's numbers pass
// through all of this unchanged.
#pragma once

#include "simd/lanes/frame.hpp"
#include "simd/movement/columns.hpp"
#include "simd/movement/gravity_data.hpp"

namespace throng::simd::THRONG_ISA {

/// Null in a world that has none.
template <class Block>
THRONG_INLINE Block* blockAt(Block* blocks, std::uint32_t slot) {
    return blocks != nullptr ? blocks + slot / kBlockSize : nullptr;
}

THRONG_INLINE Mask areTurned(const GravityBlock& gravity, int lane) {
    return lengthSquared(load(gravity.up, lane)) > 0.0F;
}

/// From the stored form.
THRONG_INLINE Float3 unitUp(const Float3& stored) {
    return {stored.x, stored.y, select(lengthSquared(stored) > 0.0F, stored.z, 1.0F)};
}
THRONG_INLINE Vec3 unitUp(Vec3 stored) { return lengthSquared(stored) > 0 ? stored : Vec3{0, 0, 1}; }

THRONG_NOINLINE inline FrameLanes framesOf(const GravityBlock& gravity, int lane) {
    return frameAlong(unitUp(load(gravity.up, lane)));
}

THRONG_INLINE Vec3 upOf(const CrowdUps& ups, std::uint32_t id) {
    const std::uint32_t slot = ups.slots[id];
    if (slot >= ups.count) return {0, 0, 1};
    return unitUp(get(ups.blocks[slot / kBlockSize].up, static_cast<int>(slot % kBlockSize)));
}

THRONG_NOINLINE inline FrameLanes framesOf(const CrowdUps& ups, Int ids) {
    const Spilled laneIds(ids);
    float x[kWidth], y[kWidth], z[kWidth];
    for (int lane = 0; lane < kWidth; ++lane) {
        const Vec3 up = upOf(ups, static_cast<std::uint32_t>(laneIds[lane]));
        x[lane] = up.x;
        y[lane] = up.y;
        z[lane] = up.z;
    }
    return frameAlong(Float3{load(x), load(y), load(z)});
}

THRONG_INLINE Float3 broadcastParts(const float* parts) { return {parts[0], parts[1], parts[2]}; }

/// Relative to the origin, of capsules whose feet are here in their frames.
THRONG_NOINLINE inline Float3 turnedCenters(const MotionBlock& block, const GravityBlock& gravity, int lane,
                                            const Float3& feet, const Origin& origin) {
    const FrameLanes frames = framesOf(gravity, lane);
    const Float3 offset =
        frames.toWorld(feet) - broadcastParts(origin.offset) + frames.z * load(block.halfHeight + lane);
    return (load(block.anchor, lane) - broadcastParts(origin.anchor)) + offset;
}

/// Capsule centres relative to the origin, in the world's axes. `gravity` may be null.
THRONG_INLINE Float3 centersOf(const MotionBlock& block, const GravityBlock* gravity, int lane,
                               const Origin& origin) {
    if (gravity != nullptr) return turnedCenters(block, *gravity, lane, load(block.feet, lane), origin);
    Float3 offset = load(block.feet, lane) - broadcastParts(origin.offset);
    offset.z += load(block.halfHeight + lane);
    return (load(block.anchor, lane) - broadcastParts(origin.anchor)) + offset;
}

THRONG_NOINLINE inline Float3 towardGoalInFrame(const MotionBlock& motion, const PursuitBlock& pursuit,
                                                const GravityBlock& gravity, int lane) {
    const FrameLanes frames = framesOf(gravity, lane);
    return frames.toFrame((load(pursuit.goalAnchor, lane) - load(motion.anchor, lane)) +
                          (load(pursuit.goal, lane) - frames.toWorld(load(motion.feet, lane))));
}

/// In their own frames. `gravity` may be null.
THRONG_INLINE Float3 towardGoal(const MotionBlock& motion, const PursuitBlock& pursuit,
                                const GravityBlock* gravity, int lane) {
    if (gravity != nullptr) return towardGoalInFrame(motion, pursuit, *gravity, lane);
    return (load(pursuit.goalAnchor, lane) - load(motion.anchor, lane)) +
           (load(pursuit.goal, lane) - load(motion.feet, lane));
}

/// Each lane's character and another, who treat each other as parallel capsules.
struct PairFrames {
    FrameLanes own, other;

    [[nodiscard]] THRONG_INLINE Mask areAligned() const { return dot(own.z, other.z) >= kLeastAlignment; }
    [[nodiscard]] THRONG_INLINE Float3 toOwn(const Float3& v) const { return own.toFrame(other.toWorld(v)); }
    [[nodiscard]] THRONG_INLINE Float3 toOther(const Float3& v) const {
        return other.toFrame(own.toWorld(v));
    }

    /// Where the other would be if both were upright. Height and distance are measured by the mean of their
    /// axes, so that the two agree on them.
    [[nodiscard]] THRONG_NOINLINE Float3 uprightCenter(const Float3& ownCenter, const Float3& center) const {
        const Float3 axis = normalized(own.z + other.z);
        const Float height = dot(center - ownCenter, axis);
        const Float3 across = center - ownCenter - axis * height;
        const Float2 way = horizontal(own.toFrame(across));
        const Float2 offset = way * (length(across) / max(length(way), kTiny));
        return select(min(own.z.z, other.z.z) < 1.0F, ownCenter + Float3{offset.x, offset.y, height}, center);
    }
};

}  // namespace throng::simd::THRONG_ISA
