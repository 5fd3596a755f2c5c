// The velocity of those who move in three dimensions, a character to a lane.
#pragma once

#include "simd/movement/velocity.hpp"
#include "simd/movement/volumes.hpp"

namespace throng::simd::THRONG_ISA {

/// In its present mode.
THRONG_INLINE Float topSpeedOf(Int flags, const Tuning<Float>& tuning, const Tuning3d<Float>& tuning3d) {
    return select(hasFlag(flags, kFlying), tuning3d.flySpeed,
                  select(hasFlag(flags, kSwimming), tuning3d.swimSpeed,
                         select(hasFlag(flags, kFloating), tuning3d.floatSpeed,
                                select(hasFlag(flags, kCustomMode), tuning3d.customSpeed, tuning.maxSpeed))));
}

THRONG_INLINE Float accelerationOf(Int flags, const Tuning<Float>& tuning, const Tuning3d<Float>& tuning3d) {
    return select(hasFlag(flags, kFloating), tuning3d.floatAcceleration, tuning.maxAcceleration);
}

THRONG_INLINE Float3 floatingVelocity(const Float3& start, const IntentOf<Float3>& intent,
                                      const Tuning3d<Float>& tuning3d, Float seconds) {
    const Float3 input = intent.direction * intent.amount;
    const Float limit = tuning3d.floatSpeed * intent.amount;
    const Float overSquared = kOverLimit * limit * limit;
    const Float speed = length(start);
    const Mask over = lengthSquared(start) > overSquared;
    const Float3 turned = start + (input * speed - start) * min(tuning3d.floatTurningBoost * seconds, 1.0F);
    const Float slower = max(speed - tuning3d.floatDeceleration * seconds, select(over, limit, 0.0F));
    const Float3 velocity =
        select((intent.amount > 0.0F) & ~over, turned, start * (slower / max(speed, kTiny)));
    const Float cap = select(lengthSquared(velocity) > overSquared, length(velocity), limit);
    return capped(velocity + input * (tuning3d.floatAcceleration * seconds), cap);
}

/// Near the surface, a swimmer rises no faster than this share of its top speed.
inline constexpr float kSurfacingSpeedShare = 0.33F;
/// With less than this share of its height under water, it cannot swim upward.
inline constexpr float kSurfaceDepth = 0.65F;

/// Only `active` lanes are meaningful. One in a custom mode already has its velocity.
THRONG_INLINE Float3 velocity3d(Float3 start, Float3 input, Int flags, const Tuning<Float>& tuning,
                                const Tuning3d<Float>& tuning3d, const Medium& medium, Mask active,
                                Float seconds) {
    const Mask swims = active & hasFlag(flags, kSwimming);
    const Mask floats = active & hasFlag(flags, kFloating);
    const Mask inFluid = active & hasAny(flags, kFlying | kSwimming);
    input = capped(input, 1.0F);
    if (any(swims)) {
        const Float surfacing = kSurfacingSpeedShare * tuning3d.swimSpeed;
        start.z = select(swims & (start.z > surfacing), max(start.z * medium.depth * medium.depth, surfacing),
                         start.z);
        input.z = select(swims & (medium.depth < kSurfaceDepth), min(input.z, 0.0F), input.z);
    }
    const IntentOf<Float3> intent(input);
    const Float topSpeed = topSpeedOf(flags, tuning, tuning3d);
    const Float friction = 0.5F * medium.friction * select(swims, medium.depth, 1.0F);

    Float3 velocity = start;
    if (any(inFluid)) {
        const Traction traction = {
            .acceleration = tuning.maxAcceleration * intent.amount,
            .limit = topSpeed * intent.amount,
            .friction = friction,
            .brakingDrag = tuning3d.brakingDragPerFriction * friction + tuning3d.fixedBrakingDrag,
            .brakingDeceleration =
                select(swims, tuning3d.swimBrakingDeceleration, tuning3d.flyBrakingDeceleration),
            .brakingSubstep = tuning.brakingSubstep};
        velocity = select(inFluid, propel(start, intent.direction, traction, inFluid, seconds), velocity);
    }
    if (any(floats)) velocity = select(floats, floatingVelocity(start, intent, tuning3d, seconds), velocity);
    if (const Mask follows = (inFluid | floats) & hasFlag(flags, kFollowsRequest); any(follows)) {
        const Float3 requested =
            followRequest(start, intent, topSpeed, accelerationOf(flags, tuning, tuning3d),
                          select(floats, tuning3d.floatTurningBoost, friction), seconds);
        velocity = select(follows, requested, velocity);
    }
    // Water is a spring to one who floats. A step too long for it is softened, or it would throw them out.
    const Float stiffness =
        -tuning.gravity * tuning3d.buoyancy * seconds * seconds / (2.0F * tuning3d.standingHalfHeight);
    const Float sinking = velocity.z + tuning.gravity * seconds * (1.0F - tuning3d.buoyancy * medium.depth) /
                                           max(stiffness, 1.0F);
    velocity.z = select(swims, clamp(sinking, -medium.terminalSpeed, medium.terminalSpeed), velocity.z);
    return velocity;
}

}  // namespace throng::simd::THRONG_ISA
