// The velocity model, a character to a lane: friction, braking, acceleration and gravity.
#pragma once

#include "simd/movement/columns.hpp"

namespace throng::simd::THRONG_ISA {

/// Horizontal input, capped at length 1.
struct Intent {
    Float2 direction;
    Float amount;

    THRONG_INLINE explicit Intent(const Float2& input) {
        const Float size = length(input);
        direction = input * (1.0F / max(size, kTiny));
        amount = min(size, 1.0F);
    }
};

/// Drag plus a constant deceleration, in slices so that long steps stay stable. It never reverses.
THRONG_INLINE Float2 brake(const Float2& start, Mask braking, Float drag, Float deceleration, Float substep,
                           Float seconds) {
    const Float2 slowing = normalized(start) * deceleration;
    const Float stopSpeedSquared = select(deceleration > 0.0F, Float(10.0F * 10.0F), Float(0.01F * 0.01F));
    Float2 velocity = start;
    for (Mask live = braking; any(live);) {
        const Float slice =
            select((seconds > substep) & (drag > 0.0F), min(substep, seconds * 0.5F), seconds);
        const Float2 slower = velocity - (velocity * drag + slowing) * slice;
        const Mask stops = (dot(slower, start) <= 0.0F) | (lengthSquared(slower) <= stopSpeedSquared);
        velocity = select(live, select(stops, Float2{0.0F, 0.0F}, slower), velocity);
        seconds -= slice;
        live &= ~stops & (seconds > 0.0F);
    }
    return velocity;
}

/// The horizontal velocity after `seconds` of walking or falling. Only `active` lanes are meaningful.
THRONG_INLINE Float2 nextVelocity(const Float2& start, const Intent& intent, const Tuning<Float>& tuning,
                                  Mask active, Mask falling, Float seconds) {
    const Float speedSquared = lengthSquared(start);
    const Float airControl =
        select(speedSquared < tuning.boostThresholdSquared, tuning.boostedAirControl, tuning.airControl);
    const Float acceleration = tuning.maxAcceleration * intent.amount * select(falling, airControl, 1.0F);
    const Float limit = max(tuning.maxSpeed * intent.amount, tuning.minAnalogSpeed);
    const Float overSquared = 1.01F * limit * limit;
    const Mask accelerates = acceleration > 0.0F;
    const Mask over = speedSquared > overSquared;

    const Float speed = sqrt(speedSquared);
    const Float grip = min(select(falling, tuning.fallFriction, tuning.walkFriction) * seconds, 1.0F);
    Float2 velocity = select(accelerates & ~over, start - (start - intent.direction * speed) * grip, start);
    Float cap = limit;

    const Mask slows = active & (over | ~accelerates) & (speedSquared > 0.0F);
    if (any(slows)) {
        const Float drag = select(falling, tuning.fallBrakingDrag, tuning.walkBrakingDrag);
        const Float deceleration =
            select(falling, tuning.fallBrakingDeceleration, tuning.walkBrakingDeceleration);
        const Mask braking = slows & (drag + deceleration > 0.0F);
        const Float2 braked = brake(start, braking, drag, deceleration, tuning.brakingSubstep, seconds);
        const Float brakedSquared = lengthSquared(braked);
        // Excess speed brakes down to the limit, not through it, while input still points that way.
        const Mask holdsLimit =
            over & accelerates & (brakedSquared < limit * limit) & (dot(intent.direction, start) > 0.0F);
        velocity = select(slows, select(holdsLimit, start * (limit / max(speed, kTiny)), braked), velocity);
        // Input may steer excess speed but not add to it.
        cap = select(slows & (brakedSquared > overSquared), sqrt(brakedSquared), limit);
    }

    const Float2 pushed = velocity + intent.direction * (acceleration * seconds);
    return select(accelerates, pushed * min(cap / max(length(pushed), kTiny), 1.0F), velocity);
}

/// A walker takes up a requested velocity as fast as it can accelerate, and drops to a slower one at once.
THRONG_INLINE Float2 followRequest(const Float2& start, const Intent& intent, const Tuning<Float>& tuning,
                                   Float seconds) {
    const Float wanted = tuning.maxSpeed * intent.amount;
    const Float2 request = intent.direction * wanted;
    const Float speed = length(start);
    const Float2 steered =
        start - (start - intent.direction * speed) * min(tuning.walkFriction * seconds, 1.0F);
    return select(speed < 1.01F * wanted,
                  steered + capped(request - steered, tuning.maxAcceleration * seconds), request);
}

/// The horizontal velocity that a character would take if nobody were in its way.
THRONG_INLINE Float2 ownVelocity(const Float2& start, const Intent& intent, const Tuning<Float>& tuning,
                                 Mask active, Int flags, Float seconds) {
    const Mask follows = (flags & (kFollowsRequest | kFalling)) == kFollowsRequest;
    Float2 velocity = start;
    if (any(active & ~follows))
        velocity = nextVelocity(start, intent, tuning, active & ~follows, hasFlag(flags, kFalling), seconds);
    if (any(follows)) velocity = select(follows, followRequest(start, intent, tuning, seconds), velocity);
    return velocity;
}

/// A horizontal move bent into the floor's plane. Both paths of a move use it, for the same bits.
template <class V3, class V2, class Flag>
THRONG_INLINE V3 alongFloor(const V2& move, const V3& normal, Flag keepsHorizontalSpeed) {
    const V3 bent = {move.x, move.y, -dot(horizontal(normal), move) / max(normal.z, kTiny)};
    if (all(keepsHorizontalSpeed)) return bent;
    return bent * select(keepsHorizontalSpeed, 1.0F, length(move) / max(length(bent), kTiny));
}

}  // namespace throng::simd::THRONG_ISA
