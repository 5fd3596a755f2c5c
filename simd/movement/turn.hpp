// Which way characters face, a character to a lane. Each function adds to `turned` and `tilted`.
#pragma once

#include "simd/lanes/trig.hpp"
#include "simd/movement/columns.hpp"

namespace throng::simd::THRONG_ISA {

/// Turns an angle the short way toward `wanted`, by `most` at most.
THRONG_INLINE void turnToward(float* angle, float* turned, Mask lanes, Float wanted, Float most) {
    const Float start = load(angle);
    const Float lacking = signedAngle(wanted - start);
    const Float turn = clamp(lacking, -most, most);
    storeWhere(lanes, turned, load(turned) + turn);
    storeWhere(lanes, angle, signedAngle(select(turn == lacking, wanted, start + turn)));
}

/// Takes the chosen axes from the control rotation at once.
THRONG_INLINE void copyView(MotionBlock& block, ControlBlock& control, int lane, Mask lanes,
                            const TurnTuning<Float>& turn) {
    lanes &= hasFlag(load(control.flags + lane), kHasView);
    if (none(lanes)) return;
    const Float3 view = load(control.view, lane);
    turnToward(control.tilt.x + lane, control.tilted.x + lane, lanes & (turn.pitch.copiesView > 0.0F), view.x,
               kInfinity);
    turnToward(block.yaw + lane, block.turned + lane, lanes & (turn.yaw.copiesView > 0.0F), view.y,
               kInfinity);
    turnToward(control.tilt.y + lane, control.tilted.y + lane, lanes & (turn.roll.copiesView > 0.0F), view.z,
               kInfinity);
}

/// All turning at a rate but that of the yaw toward the input. Those who walk or fall turn upright.
THRONG_INLINE void turnAtRate(MotionBlock& block, ControlBlock& control, int lane, Mask lanes,
                              const TurnTuning<Float>& turn, Float seconds) {
    const Mask facesView = lanes & (turn.facesView > 0.0F) & hasFlag(load(control.flags + lane), kHasView);
    if (any(facesView))
        turnToward(block.yaw + lane, block.turned + lane, facesView, load(control.view.y + lane),
                   turn.yaw.rate * seconds);

    const Mask tilts = lanes & (turn.pitch.rate + turn.roll.rate > 0.0F);
    if (none(tilts)) return;
    const Float3 view = load(control.view, lane);
    const Float3 input = load(block.lastInput, lane);
    const Mask movesIn3d = hasAny(load(block.flags + lane), kMovesIn3d);
    const Mask aims =
        tilts & (~movesIn3d | facesView | ((turn.facesInput > 0.0F) & (lengthSquared(input) > 0.0F)));
    const Float pitch = select(facesView, view.x, atan2(input.z, length(horizontal(input))));
    turnToward(control.tilt.x + lane, control.tilted.x + lane, aims, select(movesIn3d, pitch, 0.0F),
               turn.pitch.rate * seconds);
    turnToward(control.tilt.y + lane, control.tilted.y + lane, aims,
               select(movesIn3d & facesView, view.z, 0.0F), turn.roll.rate * seconds);
}

}  // namespace throng::simd::THRONG_ISA
