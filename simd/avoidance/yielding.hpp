// Who has right of way, and how the other makes room.
#pragma once

#include "simd/avoidance/preference.hpp"

namespace throng::simd::THRONG_ISA {

// Distances are over the sum of the two radii and speeds over the other's, unless they have a unit.
inline constexpr float kYieldGap = 1;         ///< at which it starts to step aside
inline constexpr float kLevelCosine = 0.05F;  ///< toward one that it has drawn level with
inline constexpr float kYieldMargin = 0.3F;   ///< the depth in the other's path at which it does so fully
inline constexpr float kYieldRight = 0.3F;    ///< the offset up to which it steps to its own right
inline constexpr float kSidestep = 0.6F;
inline constexpr float kWaiting = 1.5F;  ///< how soon it stops pressing on meanwhile
inline constexpr float kRetreat = 0.5F;
inline constexpr float kRetreatGap = 0.15F;   ///< that it keeps from one who is opposed
inline constexpr float kQueueGap = 0.1F;      ///< and from one who backs into it
inline constexpr float kQueueRate = 8;        ///< per second, at which it lets a greater gap close first
inline constexpr float kBehindCosine = 0.2F;  ///< toward one whom it backs off with
inline constexpr float kPassedOn = 0.95F;   ///< from one who gives way; under 1, so that a ring comes to rest
inline constexpr float kPassedBack = 0.8F;  ///< the same along a queue with no counterflow, while it advances
inline constexpr float kPassedFar = 0.5F;   ///< in place of both, where backing off fades
inline constexpr float kFarFromAim = 20;    ///< radii
inline constexpr float kWedgedGap = 0.05F;  ///< at which it backs off from a leader
inline constexpr float kUnwedging = 0.4F;   ///< over its own speed
inline constexpr float kFastestYield = 0.8F;    ///< over its top speed
inline constexpr float kFastestRetreat = 4;     ///< radii a second; one who ran would lose too much ground
inline constexpr float kYieldOverrides = 0.2F;  ///< of that speed, at which it gives up its desired velocity
inline constexpr float kYieldRise = 0.03F;      ///< s
inline constexpr float kYieldFall = 0.08F;      ///< s

class Yielding {
public:
    THRONG_INLINE Yielding(const BodyLanes& own, const Preference& preference)
        : own_(own), preference_(preference) {}

    THRONG_INLINE void meet(const Encounter& encounter, const Precedence& order, Mask near) {
        const BodyLanes& other = encounter.other;
        // It makes room for the head of its queue, so that no arch can form at a door.
        const Mask wedges = near & order.moves & order.leads & ~other.has(kQueued) & ~own_.has(kIdle);
        backOff(wedges, unwedging(encounter) - max(dot(other.velocity, own_.heading), 0.0F));
        // One who is already level with the other clears its path best by going on.
        const Mask isPast = order.opposes & (dot(preference_.way, encounter.toward) < kLevelCosine);
        const Mask asks = near & asksForWay(other, order) & ~isPast;
        if (none(asks)) return;
        const Mask fades = backingFades(other, order);
        backOffWith(encounter, asks, select(fades, kPassedFar, kPassedBack));
        clearPath(encounter, order.opposes, asks, select(fades, kPassedFar, kPassedOn));
    }

    /// After the last neighbour: the velocity at which it gives way. That fades, or chains of agents would
    /// flicker. It includes any push out of an overlap, so that those beyond make room.
    [[nodiscard]] THRONG_INLINE Float2 velocity(const Float2& push) const {
        const Float lacking = select(backOff_ > 0.0F, max(backOff_ + dot(yield_, own_.heading), 0.0F), 0.0F);
        Float2 now = capped(yield_ + push - own_.heading * lacking, preference_.maxSpeed * kFastestYield);
        const Float fastest = select(own_.has(kIdle), kInfinity, own_.radius * kFastestRetreat);
        now = now - own_.heading * min(dot(now, own_.heading) + fastest, 0.0F);
        const Float2 before = select(own_.has(kGivesWay), own_.intent, Float2{0.0F, 0.0F});
        const float seconds = preference_.seconds;
        const Mask rises = lengthSquared(now) > lengthSquared(before);
        return before + (now - before) *
                            select(rises, seconds / (seconds + kYieldRise), seconds / (seconds + kYieldFall));
    }

    /// What is left of an aim, given that velocity.
    [[nodiscard]] THRONG_INLINE Float2 appliedTo(const Float2& aim, const Float2& yield) const {
        const Float backing = select(own_.has(kIdle), 0.0F, max(-dot(yield, preference_.way), 0.0F));
        const Float overriding = min(preference_.maxSpeed, own_.radius * kFastestRetreat) * kYieldOverrides;
        const Float2 kept = aim * (pressing_ * max(1.0F - backing / max(overriding, kTiny), 0.0F));
        const Float2 away = normalized(yield);
        return kept + away * max(dot(yield - kept, away), 0.0F);
    }

private:
    THRONG_INLINE void backOff(Mask lanes, Float speed) {
        backOff_ = select(lanes, max(backOff_, speed), backOff_);
    }

    /// How fast it backs off from one that it all but touches.
    [[nodiscard]] THRONG_INLINE Float unwedging(const Encounter& encounter) const {
        const Float tightness = min(1.0F - encounter.gap / (encounter.touching * kWedgedGap), 1.0F);
        return tightness * kUnwedging * min(preference_.speed, own_.radius * (2 * kFastestRetreat));
    }

    /// The heavier goes first, then one who keeps to its right, and then whichever queue has waited longer.
    [[nodiscard]] THRONG_INLINE Mask outranks(const BodyLanes& other) const {
        const Mask waitedLonger =
            select(other.priority == own_.priority, breaksTie(other.heading - own_.heading),
                   other.priority > own_.priority);
        const Mask ofEquals = select(hasAny(other.flags ^ own_.flags, kKeepsRight) &
                                         (abs(other.priority - own_.priority) < 0.8F * kRefusalSeconds),
                                     other.has(kKeepsRight), waitedLonger);
        return select(other.weight == own_.weight, ofEquals, other.weight > own_.weight);
    }

    /// A queue with no headway has no slack, so each rank that backed off would set off the next, and a deep
    /// crowd would ebb away in waves. A few ranks must still do so, or an arch could stand at a door.
    [[nodiscard]] THRONG_INLINE Mask backingFades(const BodyLanes& other, const Precedence& order) const {
        const Float toGo = abs(own_.toGo);
        return (preference_.standstillGap == 0.0F) & (toGo > own_.radius * kFarFromAim) & (toGo < kEndless) &
               order.moves &
               ~(order.opposes | own_.has(kIdle) |
                 hasAny(own_.flags | other.flags, kCounterflowBits | kOpposed));
    }

    [[nodiscard]] THRONG_INLINE Mask asksForWay(const BodyLanes& other, const Precedence& order) const {
        const Mask insists =
            other.has(kInsists) & select(order.opposes, outranks(other), order.leads & ~other.has(kQueued));
        const Mask pressesOn = order.moves & select(own_.has(kIdle), ~order.stays, insists);
        return select(other.has(kGivesWay),
                      select(own_.has(kIdle), ~(order.stays & order.moves), order.leads | ~order.moves),
                      pressesOn);
    }

    /// A queue backs off as one, since a push between those who stand zigzag would only wedge them.
    THRONG_INLINE void backOffWith(const Encounter& encounter, Mask asks, Float passedBack) {
        const BodyLanes& other = encounter.other;
        const Mask behind = asks & other.has(kGivesWay) & ~own_.has(kIdle) &
                            (dot(own_.heading, encounter.toward) > kBehindCosine) &
                            (abs(cross(own_.heading, encounter.offset)) < encounter.passing);
        const Float share =
            select(other.has(kCounterflowBits), kPassedOn, select(other.has(kQueueBits), passedBack, 0.0F));
        const Float slack = max(encounter.gap - encounter.touching * kQueueGap, 0.0F);
        backOff(behind, -dot(other.intent, own_.heading) * share - slack * kQueueRate);
    }

    THRONG_INLINE void clearPath(const Encounter& encounter, Mask opposes, Mask asks, Float passedOn) {
        const BodyLanes& other = encounter.other;
        const Mask idle = own_.has(kIdle);
        const Mask backsOff = other.has(kGivesWay);
        const Float theirSpeed = length(other.intent);
        const Float2 path = other.intent * (1.0F / max(theirSpeed, kTiny));
        const Float facing = -dot(path, encounter.toward);
        const Float toTheirRight = -cross(path, encounter.offset);
        const Float perTouching = 1.0F / encounter.touching;
        const Float gap = encounter.gap * perTouching;
        const Float speed = min(theirSpeed, preference_.maxSpeed);
        backOff(asks & opposes & (facing > 0.0F), unwedging(encounter));
        asks &= (facing > 0.0F) & (abs(toTheirRight) < encounter.passing);
        if (none(asks)) return;

        const Float depth =
            min((encounter.passing - abs(toTheirRight)) * perTouching * (1 / kYieldMargin), 1.0F);
        const Float closeness = clamp(1.0F - gap * (1 / kYieldGap), 0.0F, 1.0F);
        const Float side =
            select(toTheirRight * perTouching > select(opposes, kYieldRight, 0.0F), kSidestep, -kSidestep);
        const Float sidestep =
            select(opposes | (idle & ~backsOff), side * speed * depth * min(closeness * 3.0F, 1.0F), 0.0F);
        const Float kept =
            encounter.touching * select(opposes, kRetreatGap, select(backsOff, kQueueGap, 0.0F));
        const Float retreat = theirSpeed * select(backsOff, passedOn, kRetreat) * facing * depth -
                              max(encounter.gap - kept, 0.0F) * preference_.perBraking;
        const Float2 wanted = rightOf(path) * sidestep - encounter.toward * max(retreat, 0.0F);
        const Float2 along = normalized(wanted);
        yield_ = select(asks, yield_ + along * max(dot(wanted - yield_, along), 0.0F), yield_);
        pressing_ =
            select(asks & opposes, min(pressing_, 1.0F - depth * min(closeness * kWaiting, 1.0F)), pressing_);
    }

    const BodyLanes& own_;
    const Preference& preference_;
    Float2 yield_ = {0.0F, 0.0F};
    Float backOff_ = 0.0F;   ///< the least speed against its heading
    Float pressing_ = 1.0F;  ///< the share of its aim that it keeps while it waits for another to pass
};

}  // namespace throng::simd::THRONG_ISA
