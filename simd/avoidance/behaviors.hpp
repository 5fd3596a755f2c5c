// What an agent makes of its neighbours. Each behaviour adds to the velocity that it aims at, or limits it:
//
//   dodging     it steps aside, by its share, from anyone whom it would hit
//   veering     in counterflow it keeps right, and so do those behind it, which forms lanes
//   following   it closes on a neighbour no faster than the gap allows, so a queue stands still
//   yielding    it clears the path of one who insists and has right of way, and its queue backs off with it
//   circling    it walks round those who have arrived at its goal, toward the side with fewer
#pragma once

#include "simd/avoidance/yielding.hpp"

namespace throng::simd::THRONG_ISA {

// Distances are over the sum of the two radii, unless they have a unit.

// Dodging.
inline constexpr float kDodgeGain = 6;        ///< over the speed that would just do, when a hit is near
inline constexpr float kDodgeTime = 0.28F;    ///< s: added to the time that it has
inline constexpr float kLargestDodge = 1.2F;  ///< over its desired speed
inline constexpr float kQueuedDodge = 0.2F;   ///< the share that is left once it waits in a queue
inline constexpr float kKeepRight =
    0.5F;                                ///< the offset up to which a head-on meeting is passed on the right
inline constexpr float kOvertaking = 1;  ///< the share of its greater speed at which it pulls out
inline constexpr float kOvertakingLimit = 1.2F;  ///< over the speed that it wants: it pulls out below this

// Veering. Angles are tangents.
inline constexpr float kFewOncoming = 0.8F;  ///< more than this are a counterflow; nearer ones count more
inline constexpr float kEarlyVeer = 0.4F;    ///< while they approach
inline constexpr float kBlockedVeer = 4;     ///< when it is wholly blocked
inline constexpr float kJamSeconds = 1;      ///< the head of a queue that has stood this long veers too

// Following.
inline constexpr float kFollowingCosine = 0.2F;  ///< between the headings of a follower and its leader
inline constexpr float kCrossingBraking = 2.5F;  ///< how many times faster it closes on anyone else
inline constexpr float kPassingShare = 0.65F;    ///< of their speed that it counts on
inline constexpr float kSqueeze = 0.2F;  ///< of its personal space, kept with right of way or backing off
inline constexpr float kLaneHalfWidth = 0.7F;      ///< it brakes fully for one this near its line
inline constexpr float kHeldUpGain = 5;            ///< the lane is widest behind a leader slowed by 1 / this
inline constexpr float kCrossingCosine = 0.8F;     ///< between headings that cross
inline constexpr float kCrossingHalfWidth = 0.4F;  ///< as kLaneHalfWidth, about their relative course
inline constexpr float kLaneMargin = 0.45F;        ///< further out by this, the limit rises by its top speed
inline constexpr float kQueuedCosine = 0.3F;       ///< toward a leader that it is queued behind

// Circling.
inline constexpr float kCirclingInertia = 3;  ///< how many neighbours its sideways motion outweighs
inline constexpr float kCirclingTurn = 3;     ///< a tangent, at most

class Behaviors {
public:
    THRONG_INLINE Behaviors(const BodyLanes& own, const Preference& preference)
        : yielding(own, preference), own_(own), preference_(preference) {}

    /// Returns the fastest that the agent would like to close on the other.
    THRONG_INLINE Float meet(const Encounter& encounter, Mask seen) {
        const Precedence order(own_, encounter, preference_.hasGoals);
        dodge(encounter, order, seen & encounter.collides & ~order.holdsGoal & ~order.stays);
        const Float limit = follow(encounter, order, seen);
        if (const Mask near = seen & (encounter.gap < encounter.touching * kNearGap); any(near)) {
            queue(encounter, order, near);
            if (preference_.hasGoals) gather(encounter, order, near);
            yielding.meet(encounter, order, near & ~(order.holdsGoal & order.moves));
        }
        if (preference_.hasGoals)
            crowd_ = select(seen & (order.sameGoal | order.holdsGoal), crowd_ + encounter.toward, crowd_);
        return select(seen, limit, kInfinity);
    }

    /// The velocity that it would like, but for the limits.
    [[nodiscard]] THRONG_INLINE Float2 aim(const Float2& yield) const {
        const Float2& way = preference_.way;
        const Float turn = this->turn();
        const Float2 turned =
            (preference_.desired + rightOf(preference_.desired) * turn) * (1.0F / sqrt(1.0F + turn * turn));
        const Mask idle = own_.has(kIdle);
        const Float limit = select(idle, preference_.maxSpeed, preference_.speed);
        const Mask waits = own_.has(kInsists) & (queued_ | (counterflow_ == 0));
        const Float2 aim = turned + capped(dodge_ * select(waits, kQueuedDodge, 1.0F), limit * kLargestDodge);
        return yielding.appliedTo(capped(aim - way * min(dot(aim, way), 0.0F), limit), yield);
    }

    /// Its part of SteeringOf::flags.
    [[nodiscard]] THRONG_INLINE Int flags() const {
        const auto fading = static_cast<int>(clamp(preference_.seconds * 100, 1.0F, 255.0F));
        const Int heard =
            max(queueAdvances_ - (1 << kQueueShift), (own_.flags & kQueueBits) - (fading << kQueueShift));
        // One who is at its goal, or has followed a wall as far as it leads, has no use for room.
        const Mask atWall = own_.has(kFollowsWall) & (dot(preference_.way, own_.heading) > 0.95F);
        Int flags = select(hasFlag(own_.flags, kFollowsWall | kAdvances), kQueueBits, max(heard, 0));
        flags =
            withFlag(withFlag(flags | counterflow_, kQueued, queued_ | atWall | atGoal_), kOpposed, opposed_);
        return withFlag(withFlag(flags, kNearArrived, nearArrived_), kCrowdedOut, crowdedOut_);
    }

    [[nodiscard]] THRONG_INLINE Float queuePriority() const { return queuePriority_; }

    Yielding yielding;

private:
    THRONG_INLINE void dodge(const Encounter& encounter, const Precedence& order, Mask dodges) {
        const Float bias =
            encounter.touching * (0.02F + select(order.opposes, order.alike * -kKeepRight, 0.0F));
        const Float aside = select(encounter.miss < bias, encounter.miss + encounter.passing,
                                   encounter.miss - encounter.passing);
        const Float share = select(order.sameGoal & ~order.moves, 1.0F, encounter.share);
        const Float nearness = 1.0F - encounter.untilHit * preference_.perHorizon;
        const Float speed = aside * share * kDodgeGain * nearness / (encounter.untilHit + kDodgeTime);
        dodge_ = select(dodges, dodge_ + rightOf(encounter.course) * speed, dodge_);
        const Mask comes = dodges & order.opposes;
        oncoming_ = select(comes, oncoming_ + nearness, oncoming_);
        counterflow_ =
            select(comes & ((oncoming_ > kFewOncoming) | own_.has(kInsists)), kCounterflowBits, counterflow_);
    }

    THRONG_INLINE Float follow(const Encounter& encounter, const Precedence& order, Mask seen) {
        const BodyLanes& other = encounter.other;
        const Float2& way = preference_.way;
        const Mask follows = order.leads & order.moves & (order.sameGoal | (order.alike > kFollowingCosine));
        const Mask polite = (order.leads | order.opposes) & ~own_.has(kGivesWay);
        const Float room = max(encounter.gap - select(polite, order.comfort, order.comfort * kSqueeze), 0.0F);
        const Float leaving = dot(other.velocity, encounter.toward);
        const Float inLane =
            select(follows,
                   max(room - preference_.standstillGap, 0.0F) * preference_.perFollowing +
                       leaving * preference_.leaderShare,
                   room * (preference_.perBraking * kCrossingBraking) + leaving * kPassingShare);
        const Float toRight = cross(way, encounter.offset);
        // A leader that is held up itself is not worth overtaking, so it counts from further aside.
        const Float heldUp =
            1.0F - dot(other.velocity, other.intent) / max(lengthSquared(other.intent), kTiny);
        const Float widening = preference_.laneWidening * clamp(heldUp * kHeldUpGain, 0.0F, 1.0F);
        const Float lane = encounter.touching * kLaneHalfWidth + select(follows, widening, 0.0F);
        // One who crosses its path may be gone by the time that it gets there.
        const Float missing = select(order.alike < kCrossingCosine,
                                     abs(encounter.miss) - encounter.touching * kCrossingHalfWidth, 0.0F);
        const Float outside =
            max(max(abs(toRight) - lane, missing), 0.0F) / (encounter.touching * kLaneMargin);
        const Float limit = max(inLane, 0.0F) + outside * outside * preference_.maxSpeed;

        const Float facing = max(dot(way, encounter.toward), 0.0F);
        const Float closing = preference_.speed * facing;
        queued_ |= seen & order.leads & (facing > kQueuedCosine) & (limit < closing * kCrawl);
        blocked_ = select(seen, max(blocked_, (closing - limit) * facing), blocked_);
        counterflow_ = select(seen & follows,
                              max(counterflow_, (other.flags & kCounterflowBits) - (1 << kCounterflowShift)),
                              counterflow_);
        const Float faster = preference_.speed - dot(other.intent, way);
        const Mask overtakes =
            seen & follows & other.has(kAdvances) & (limit < closing * kOvertakingLimit) & (faster > 0.0F);
        dodge_ =
            select(overtakes, dodge_ + rightOf(way) * (select(toRight > 0.0F, -faster, faster) * kOvertaking),
                   dodge_);
        return limit;
    }

    /// News of progress passes back along a queue, and the longest wait passes forward.
    THRONG_INLINE void queue(const Encounter& encounter, const Precedence& order, Mask near) {
        const BodyLanes& other = encounter.other;
        opposed_ |= near & order.opposes & (dot(preference_.way, encounter.toward) > 0.0F) &
                    (abs(cross(preference_.way, encounter.offset)) < encounter.passing);
        const Int advances = select(other.has(kAdvances), kQueueBits, other.flags & kQueueBits);
        queueAdvances_ =
            select(near & order.moves & order.leads, max(queueAdvances_, advances), queueAdvances_);
        const Mask behind = near & order.moves & ~order.leads & (order.alike > 0.5F) & other.has(kInsists);
        queuePriority_ =
            select(behind, max(queuePriority_, other.priority + preference_.seconds), queuePriority_);
    }

    THRONG_INLINE void gather(const Encounter& encounter, const Precedence& order, Mask near) {
        const BodyLanes& other = encounter.other;
        nearArrived_ |=
            near & (order.holdsGoal | (order.sameGoal & order.leads & other.has(kHasSettled | kNearArrived)));
        atGoal_ |= near & order.holdsGoal;
        const Mask hasPlace = order.holdsGoal | (order.sameGoal & other.has(kHasSettled) &
                                                 (order.leads | own_.has(kTakesAnyPlace)));
        crowdedOut_ |= near & hasPlace & own_.has(kMaySettle) &
                       (own_.has(kHasSettled) | (encounter.gap < encounter.touching * 0.4F));
    }

    /// The tangent of how far to the right it veers or circles.
    [[nodiscard]] THRONG_INLINE Float turn() const {
        const Float2 right = rightOf(preference_.way);
        const Float circling =
            dot(own_.velocity, right) * kCirclingInertia / max(preference_.maxSpeed, kTiny) -
            dot(crowd_, right);
        const Float veer = min(blocked_ / max(preference_.speed, kTiny), 1.0F) * kBlockedVeer +
                           clamp(oncoming_ - kFewOncoming, 0.0F, 1.0F) * kEarlyVeer;
        const Mask jammed = (own_.priority > kJamSeconds) & ~own_.has(kQueueBits) & ~nearArrived_ & ~queued_;
        return select(nearArrived_ & ~atGoal_ & own_.has(kMayCircle),
                      clamp(circling, -kCirclingTurn, kCirclingTurn),
                      select((counterflow_ > 0) | jammed, veer, 0.0F));
    }

    const BodyLanes& own_;
    const Preference& preference_;
    Float2 dodge_ = {0.0F, 0.0F};
    Float2 crowd_ = {0.0F, 0.0F};  ///< the sum of the directions to those with its goal
    Float blocked_ = 0.0F;         ///< the most speed that any one neighbour costs it
    Float oncoming_ = 0.0F;
    Float queuePriority_ = 0.0F;
    Int queueAdvances_ = 0, counterflow_ = 0;
    Mask atGoal_ = noLanes();  ///< beside whoever is on it
    Mask queued_ = noLanes(), opposed_ = noLanes(), nearArrived_ = noLanes(), crowdedOut_ = noLanes();
};

}  // namespace throng::simd::THRONG_ISA
