// Poses and gaits as they were part of the way through the last step.
#pragma once

#include "simd/drawing/kernels.hpp"
#include "simd/lanes/random.hpp"
#include "simd/movement/frames.hpp"
#include "simd/movement/own_step.hpp"

namespace throng::simd::THRONG_ISA {

void findVisible(const CullArgs& args, const FigureView& view, Seen& seen);
void countVisible(const CullArgs& args, std::uint32_t* counts);
void writeInstances(const CullArgs& args, const FigureView& view, const Seen& seen);

/// A time that has run past either end of its clip, brought back by looping or else by stopping there.
THRONG_INLINE Float withinClip(Float time, Float length, Float loop) {
    const Mask loops = loop > 0.0F;
    if (any(loops))
        time = select(loops, time - floor((time - (length - loop)) / max(loop, kTiny)) * loop, time);
    return clamp(time, 0.0F, length);
}

/// One vector of a FigureView.
class RewoundLanes {
public:
    THRONG_INLINE RewoundLanes(const FigureView& view, std::uint32_t block, int lane)
        : view_(view),
          motion_(view.motion[block]),
          block_(block),
          lane_(lane),
          lag_(view.drive != nullptr ? lagOf(view.drive[block], lane, view.rewind, view.stepSeconds)
                                     : Float(view.rewind)) {}

    [[nodiscard]] THRONG_INLINE int slot() const { return static_cast<int>(block_) * kBlockSize + lane_; }
    [[nodiscard]] THRONG_INLINE Mask used() const {
        return firstLanes(static_cast<int>(view_.count) - slot());
    }

    [[nodiscard]] THRONG_INLINE Int ids() const {
        const int left = static_cast<int>(view_.count) - slot();
        if (left >= kWidth) return load(view_.ids + slot());
        std::uint32_t padded[kWidth] = {};
        for (int i = 0; i < left; ++i) padded[i] = view_.ids[slot() + i];
        return load(padded);
    }

    [[nodiscard]] THRONG_INLINE Float3 feetFrom(const Origin& origin) const {
        Float3 offset = load(motion_.feet, lane_) - load(motion_.moved, lane_) * lag_;
        if (hasGravity()) {
            const GravityBlock& gravity = view_.gravity[block_];
            offset = framesOf(gravity, lane_).toWorld(offset) - load(gravity.turnShift, lane_) * lag_;
        }
        if (view_.lags != nullptr) offset = offset + load(view_.lags[block_].feet, lane_);
        return (load(motion_.anchor, lane_) - Float3{origin.anchor[0], origin.anchor[1], origin.anchor[2]}) +
               (offset - Float3{origin.offset[0], origin.offset[1], origin.offset[2]});
    }
    [[nodiscard]] THRONG_INLINE Float yaw() const {
        const Float own = rewound(motion_.yaw, motion_.turned);
        return view_.lags != nullptr ? own + load(view_.lags[block_].yaw + lane_) : own;
    }
    /// Otherwise all are upright, and the next two are not there.
    [[nodiscard]] THRONG_INLINE bool hasGravity() const { return view_.gravity != nullptr; }
    [[nodiscard]] THRONG_INLINE Float3 up() const { return unitUp(load(view_.gravity[block_].up, lane_)); }
    [[nodiscard]] THRONG_INLINE Float3 shownUp() const {
        const Float3 now = unitUp(load(view_.gravity[block_].shownUp, lane_));
        Float3 then = now - load(view_.gravity[block_].swing, lane_) * lag_;
        if (view_.lags != nullptr) then = then + load(view_.lags[block_].up, lane_);
        return select(lengthSquared(then) > 1e-6F, normalized(then), now);
    }
    /// The pitch and the roll.
    [[nodiscard]] THRONG_INLINE Float2 tilt() const {
        if (view_.control == nullptr) return {0.0F, 0.0F};
        const Float2 own = rewound(view_.control[block_].tilt, view_.control[block_].tilted);
        if (view_.lags == nullptr) return own;
        const Column2& lag = view_.lags[block_].tilt;
        return own + Float2{load(lag.x + lane_), load(lag.y + lane_)};
    }

    [[nodiscard]] THRONG_INLINE GaitRowOf<Float, Int> gait() const {
        // Each starts at a phase of its own, so that those who set off together are not in step.
        const Float start = randomUnit(ids(), 0);
        GaitRowOf<Float, Int> row = {start, 0.0F, 1.0F, 0.0F, 0, 0, 0.0F, 0.0F};
        if (view_.gait == nullptr) return row;

        const GaitBlock& gait = view_.gait[block_];
        const Float phase = start + rewound(gait.phase, gait.phaseGain);
        row.phase = min(phase - floor(phase), 0x1.fffffep-1F);
        const Float2 velocity = rewound(gait.velocity, gait.velocityGain);
        row.speed = length(velocity);
        const Float2 direction =
            select(row.speed > kTiny, velocity * (1.0F / max(row.speed, kTiny)), Float2{1.0F, 0.0F});
        row.forward = direction.x;
        row.right = direction.y;

        row.clip = load(gait.clip + lane_);
        if (none(row.clip != 0)) return row;
        row.clipGeneration = min(row.clip, Int(1));
        row.clipTime =
            withinClip(rewound(gait.time, gait.timeGain), load(gait.length + lane_), load(gait.loop + lane_));
        row.clipWeight = clamp(rewound(gait.weight, gait.weightGain), 0.0F, 1.0F);
        return row;
    }

private:
    [[nodiscard]] THRONG_INLINE Float rewound(const float* values, const float* gains) const {
        return load(values + lane_) - load(gains + lane_) * lag_;
    }
    [[nodiscard]] THRONG_INLINE Float2 rewound(const Column2& values, const Column2& gains) const {
        return {rewound(values.x, gains.x), rewound(values.y, gains.y)};
    }

    const FigureView& view_;
    const MotionBlock& motion_;
    std::uint32_t block_;
    int lane_;
    Float lag_;  ///< the share of its last step that each goes back by
};

}  // namespace throng::simd::THRONG_ISA
