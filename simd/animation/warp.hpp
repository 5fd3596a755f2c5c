// The warps themselves, a character to a lane. Motion is in world axes.
#pragma once

#include "simd/animation/goal.hpp"

namespace throng::simd::THRONG_ISA {

/// A part of a step within which no window starts or ends.
struct Stretch {
    Float from, to;  ///< in the clip's seconds
    Shift authored;
    SinCos toWorld;  ///< from the clip's axes
};

THRONG_INLINE Float3 flattenedIf(Mask flat, const Float3& v) { return {v.x, v.y, select(flat, 0.0F, v.z)}; }

/// A root with less than this left to go, in cm, is still.
inline constexpr float kLeastRemaining = 1e-3F;

/// The map that takes `remaining` to `goal` and leaves motion square to it alone. All three are flattened
/// already.
THRONG_INLINE Float3 skew(const Float3& authored, const Float3& remaining, const Float3& goal, Mask arrives,
                          const WindowLanes& window) {
    const Float share = dot(authored, remaining) / max(lengthSquared(remaining), kTiny);
    const Float3 warped = select(arrives, goal, authored + (goal - remaining) * share);
    const Mask limited = hasFlag(window.flags, kLimitsSpeed);
    return none(limited)
               ? warped
               : select(limited, capped(warped, window.options().maxSpeedRatio * length(authored)), warped);
}

/// Eases along a line to the goal. It starts afresh whenever the target moves.
THRONG_INLINE Float3 ease(const float* curves, PlayNotesBlock& notes, int lane, Mask lanes, Int windowBit,
                          const WindowLanes& window, const Stretch& stretch, const Float3& goal,
                          Int targetFlags) {
    const Mask begins = lanes & ((load(notes.easedWindow + lane) != windowBit) |
                                 (load(notes.easedRevision + lane) != targetFlags));
    storeWhere(begins, notes.easedWindow + lane, windowBit);
    storeWhere(begins, notes.easedRevision + lane, targetFlags);
    storeWhere(begins, notes.easedFrom + lane, stretch.from);
    storeWhere(begins, notes.easedWay, lane, {goal, 0.0F});

    const Float began = load(notes.easedFrom + lane);
    const Float share = clamp((stretch.to - began) / max(window.end - began, kTiny), 0.0F, 1.0F);
    return goal - load(notes.easedWay, lane).move *
                      (1.0F - sampleCurve(curves, window.options().easing, share, share));
}

/// What to add to the authored turn. `error` is from where that would end to the goal.
THRONG_INLINE Float turnCorrection(const WindowLanes& window, const Stretch& stretch, Float error,
                                   Float remainingTurn) {
    const Float seconds = stretch.to - stretch.from;
    const Float evenly =
        min(seconds / max((window.end - stretch.from) * window.turnTimeMultiplier, kTiny), 1.0F);
    Float share = select(hasFlag(window.flags, kTurnsEvenly), evenly, 1.0F);
    if (const Mask withClip = hasFlag(window.flags, kTurnsWithClip); any(withClip)) {
        const Mask turns = abs(remainingTurn) > 1e-3F;
        share = select(
            withClip, select(turns, stretch.authored.turn / select(turns, remainingTurn, 1.0F), 0.0F), share);
    }
    const Mask limited = hasFlag(window.flags, kTurnsWithinRate);
    if (none(limited)) return error * share;
    const Float most = select(limited, window.options().maxTurnRate * seconds, kInfinity);
    return clamp(error * share, -most, most);
}

}  // namespace throng::simd::THRONG_ISA
