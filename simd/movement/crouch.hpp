// Crouching, and standing up where there is room.
#pragma once

#include "simd/movement/body.hpp"

namespace throng::simd::THRONG_ISA {

/// The lanes whose posture is not the one they should have. Only those who walk or fall crouch.
THRONG_INLINE Mask changesPosture(Int motionFlags, Int controlFlags) {
    const Mask should = hasFlag(controlFlags, kWantsToCrouch) & ~hasAny(motionFlags, kAdrift);
    const Mask is = hasFlag(controlFlags, kCrouched);
    return (should & ~is) | (is & ~should);
}

/// Finds how far the feet must sink for the capsule to grow this much taller. On the ground they stay put;
/// in the air the centre does, as nearly as there is room for.
THRONG_INLINE bool findRoomToGrow(Body& body, bool onGround, float growth, float& sink) {
    const auto room = [&](float direction) {
        return growth * Sweep::run(body.surroundings, body.capsule(), {0, 0, direction * growth}).fraction;
    };
    const float above = room(1);
    const float below = onGround ? 0 : room(-1);
    sink = min(max(growth / 2, growth - above), below);
    return above + below >= growth;
}

THRONG_NOINLINE inline void changePosture(Surroundings& surroundings, const MotionType* types,
                                          MotionBlock& block, ControlBlock& control, int lane) {
    const bool stands = (control.flags[lane] & kCrouched) != 0;
    const bool onGround = (block.flags[lane] & kOffGround) == 0;
    const std::int32_t type = block.type[lane] + (stands ? -1 : 1);
    const float growth = 2 * (types[type].halfHeight - block.halfHeight[lane]);
    float sink = onGround ? 0 : growth / 2;
    if (stands) {
        Body body(surroundings, types[block.type[lane]], block, lane);
        if (!findRoomToGrow(body, onGround, growth, sink)) return;
    }
    block.feet.z[lane] -= sink;
    block.type[lane] = type;
    block.halfHeight[lane] = types[type].halfHeight;
    block.regionKind[lane] = kNoRegion;
    control.flags[lane] ^= kCrouched;
}

}  // namespace throng::simd::THRONG_ISA
