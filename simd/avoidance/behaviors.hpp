// What an agent makes of its neighbours. Each behaviour adds to the velocity that it aims at, or limits it:
//
//   dodging     it steps aside, by its share, from anyone whom it would hit
//   veering     in counterflow it keeps right, and so do those behind it, which forms lanes
//   following   it closes on a neighbour no faster than the gap allows, so a queue stands still
//   giving way  it clears the path of one who insists and has right of way, and its queue backs off with it
//   circling    it walks round those who have arrived at its goal, toward the side with fewer
#pragma once

#include "simd/avoidance/encounter.hpp"

namespace throng::simd::THRONG_ISA {

// Distances are over the sum of the two radii, unless they have a unit.
inline constexpr float kNearGap = 1;  ///< Within this gap, agents queue and give way.
inline constexpr float kKeepRight =
    0.4F;  ///< One who comes head on is passed on the right, even if it is this far to that side.
inline constexpr float kDodgeGain =
    2;  ///< A dodge is this many times as fast as would just do, when a hit is near.
inline constexpr float kDodgeTime = 0.25F;    ///< s: added to the time that it has for one.
inline constexpr float kLargestDodge = 1.2F;  ///< Over its desired speed.
inline constexpr float kBlockedVeer =
    2;  ///< In counterflow, the tangent of how far it veers right when wholly blocked,
inline constexpr float kEarlyVeer = 0.5F;    ///< and while several are coming at it,
inline constexpr float kFewOncoming = 0.7F;  ///< which is more than this many, counting the nearer ones more.
inline constexpr float kJamSeconds = 1;  ///< It also veers after this long in a queue that does not advance.
inline constexpr float kOvertaking = 1;  ///< It overtakes by moving aside at this share of its greater speed,
inline constexpr float kOvertakingLimit =
    1.2F;  ///< once the limit is under this many times the speed that it wants.
inline constexpr float kBrakingTime = 0.25F;    ///< s: it closes a gap no faster than would take this long.
inline constexpr float kFollowingShare = 0.8F;  ///< It counts on at most this share of a leader's speed,
inline constexpr float kPassingShare = 0.5F;    ///< and on this share of anyone else's.
inline constexpr float kStandstillGap =
    15;  ///< It stops this many cm further behind a leader for each second of headway.
inline constexpr float kSqueeze =
    0.2F;  ///< The share of its personal space that it keeps when it has right of way, or is backing off.
inline constexpr float kLaneHalfWidth = 0.7F;  ///< It brakes fully for one this near its line,
inline constexpr float kLaneWidening = 75;     ///< in cm more for each second of headway,
inline constexpr float kLaneMargin = 0.4F;     ///< and not for one who is this much further out.
inline constexpr float kQueuedCosine =
    0.3F;                                    ///< It is queued if it crawls behind a leader this nearly ahead.
inline constexpr float kYieldGap = 0.8F;     ///< It starts to step aside at this gap,
inline constexpr float kYieldMargin = 0.3F;  ///< at full speed when it is this deep in the other's path,
inline constexpr float kSidestep = 0.7F;     ///< which is this share of the other's speed.
inline constexpr float kYieldRight =
    0.3F;                             ///< It steps to its own right even if it is this far to the other side.
inline constexpr float kWaiting = 2;  ///< How soon it stops pressing on meanwhile.
inline constexpr float kRetreat = 0.6F;     ///< It backs away at this share of the other's speed,
inline constexpr float kRetreatGap = 0.3F;  ///< to keep this gap from one who is opposed,
inline constexpr float kQueueGap = 0.1F;    ///< and this from one who is backing into it,
inline constexpr float kPassedOn =
    0.95F;  ///< whose speed it takes this share of, so that no ring of agents goes on for ever.
inline constexpr float kQueueRate = 8;        ///< Per second: how fast it lets a greater gap close first.
inline constexpr float kBehindCosine = 0.2F;  ///< A queue backs off as one with those this nearly ahead.
inline constexpr float kWedgedGap = 0.05F;    ///< One this near a leader that insists is wedging it,
inline constexpr float kWedgedCosine = 0.5F;  ///< unless it stands more squarely behind it than this,
inline constexpr float kUnwedging = 0.3F;     ///< and backs off at this share of its speed.
inline constexpr float kFastestYield = 0.8F;  ///< Over its top speed.
inline constexpr float kFastestRetreat =
    3.5F;  ///< In radii a second. One who runs would lose too much ground.
inline constexpr float kYieldOverrides =
    0.2F;  ///< Backing off at this share of its top speed leaves nothing of its desired velocity.
inline constexpr float kYieldRise = 0.03F;          ///< s
inline constexpr float kYieldFall = 0.15F;          ///< s
inline constexpr float kCirclingInertia = 3;        ///< About a crowded goal, it keeps to the side that it is
                                                    ///< moving to as if that many stood on the other,
inline constexpr float kCirclingTurn = 3;           ///< and turns by up to this tangent.
inline constexpr float kToleratedOverlap = 0.003F;  ///< Less is rounding.

/// What an agent wants, whoever is about.
struct Preference {
    Float2 desired, way;  ///< a velocity, and its direction
    Float speed, maxSpeed;
    Float horizon, perHorizon;
    Float laneWidening, standstillGap;  ///< cm
    Float perFollowing;                 ///< the speed that each cm of gap to a leader allows
    Float leaderShare;                  ///< of a leader's speed that it adds to that
    float perBraking;
    float seconds;
    bool hasGoals;

    THRONG_INLINE Preference(const BodyLanes& own, const Float2& velocity, Float topSpeed,
                             const AgentTypeOf<Float, Int>& type, float stepSeconds)
        : desired(velocity),
          way(normalized(velocity)),
          speed(length(velocity)),
          maxSpeed(topSpeed),
          horizon(max(type.horizon, stepSeconds)),
          perHorizon(1.0F / horizon),
          laneWidening(type.headway * kLaneWidening),
          standstillGap(type.headway * kStandstillGap),
          perBraking(1 / max(kBrakingTime, 2 * stepSeconds)),
          seconds(stepSeconds),
          hasGoals(any((abs(own.toGo) < kEndless) | own.has(kIdle))) {
        perFollowing = 1.0F / max(type.headway, 1 / perBraking);
        leaderShare = min(1.0F - type.headway * perFollowing, kFollowingShare);
    }

    /// Whether a behaviour could be affected.
    [[nodiscard]] THRONG_INLINE Mask concerns(const Encounter& encounter) const {
        const Float room = encounter.distance - encounter.passing - standstillGap;
        return encounter.collides | (encounter.gap < encounter.touching * kNearGap) |
               (room * perFollowing < dot(desired, encounter.toward) * 1.5F);
    }
};

class Behaviors {
public:
    THRONG_INLINE Behaviors(const BodyLanes& own, const Preference& preference)
        : own_(own), preference_(preference) {}

    /// Returns the fastest that the agent would like to close on the other.
    THRONG_INLINE Float meet(const Encounter& encounter, Mask seen) {
        const Precedence order(own_, encounter, preference_.hasGoals);
        dodge(encounter, order, seen & encounter.collides & ~order.holdsGoal & ~order.stays);
        const Float limit = follow(encounter, order, seen);
        if (const Mask near = seen & (encounter.gap < encounter.touching * kNearGap); any(near)) {
            queue(encounter, order, near);
            if (preference_.hasGoals) gather(encounter, order, near);
            if (const Mask asks = near & asksForWay(encounter.other, order); any(asks))
                giveWay(encounter, order.opposes, asks);
        }
        if (preference_.hasGoals)
            crowd_ = select(seen & (order.sameGoal | order.holdsGoal), crowd_ + encounter.toward, crowd_);
        return select(seen, limit, kInfinity);
    }

    /// After the last neighbour: the velocity at which it gives way. That fades, or chains of agents would
    /// flicker. It includes any push out of an overlap, so that those beyond make room.
    [[nodiscard]] THRONG_INLINE Float2 yield(const Float2& push) const {
        const Float lacking = select(backOff_ > 0.0F, max(backOff_ + dot(yield_, own_.heading), 0.0F), 0.0F);
        Float2 now = capped(yield_ + push - own_.heading * lacking, preference_.maxSpeed * kFastestYield);
        now = now - own_.heading * min(dot(now, own_.heading) +
                                           select(own_.has(kIdle), kInfinity, own_.radius * kFastestRetreat),
                                       0.0F);
        const Float2 before = select(own_.has(kGivesWay), own_.intent, Float2{0.0F, 0.0F});
        const float seconds = preference_.seconds;
        return before + (now - before) * select(lengthSquared(now) > lengthSquared(before),
                                                seconds / (seconds + kYieldRise),
                                                seconds / (seconds + kYieldFall));
    }

    /// The velocity that it would like, but for the limits.
    [[nodiscard]] THRONG_INLINE Float2 aim(const Float2& yielding) const {
        const Float2& way = preference_.way;
        const Float turn = this->turn();
        const Float2 turned =
            (preference_.desired + rightOf(preference_.desired) * turn) * (1.0F / sqrt(1.0F + turn * turn));
        const Mask idle = own_.has(kIdle);
        const Float limit = select(idle, preference_.maxSpeed, preference_.speed);
        Float2 aim = turned + capped(dodge_, limit * kLargestDodge);
        aim = capped(aim - way * min(dot(aim, way), 0.0F), limit);

        const Float backing = select(idle, 0.0F, max(-dot(yielding, way), 0.0F));
        aim = aim *
              (pressing_ * max(1.0F - backing / max(min(preference_.maxSpeed, own_.radius * kFastestRetreat) *
                                                        kYieldOverrides,
                                                    kTiny),
                               0.0F));
        const Float2 away = normalized(yielding);
        return aim + away * max(dot(yielding - aim, away), 0.0F);
    }

    /// Its part of SteeringOf::flags.
    [[nodiscard]] THRONG_INLINE Int flags() const {
        const auto fading = static_cast<int>(clamp(preference_.seconds * 100, 1.0F, 255.0F));
        const Int heard =
            max(queueAdvances_ - (1 << kQueueShift), (own_.flags & kQueueBits) - (fading << kQueueShift));
        const Int flags =
            select(hasFlag(own_.flags, kFollowsWall | kAdvances), kQueueBits, max(heard, 0)) | counterflow_;
        return withFlag(withFlag(withFlag(withFlag(flags, kQueued, queued_), kOpposed, opposed_),
                                 kNearArrived, nearArrived_),
                        kCrowdedOut, crowdedOut_);
    }

    [[nodiscard]] THRONG_INLINE Float queuePriority() const { return queuePriority_; }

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
        oncoming_ = select(dodges & order.opposes, oncoming_ + nearness, oncoming_);
        counterflow_ = select(dodges & order.opposes, kCounterflowBits, counterflow_);
    }

    THRONG_INLINE Float follow(const Encounter& encounter, const Precedence& order, Mask seen) {
        const BodyLanes& other = encounter.other;
        const Float2& way = preference_.way;
        const Mask follows = order.leads & order.moves;
        const Mask polite = (order.leads | order.opposes) & ~own_.has(kGivesWay);
        const Float room = max(encounter.gap - select(polite, order.comfort, order.comfort * kSqueeze), 0.0F);
        const Float leaving = dot(other.velocity, encounter.toward);
        const Float inLane = select(follows,
                                    max(room - preference_.standstillGap, 0.0F) * preference_.perFollowing +
                                        leaving * preference_.leaderShare,
                                    room * preference_.perBraking + leaving * kPassingShare);
        const Float toRight = cross(way, encounter.offset);
        const Float lane =
            encounter.touching * kLaneHalfWidth + select(follows, preference_.laneWidening, 0.0F);
        const Float outside = max(abs(toRight) - lane, 0.0F) / (encounter.touching * kLaneMargin);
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
        const Mask hasPlace = order.holdsGoal | (order.sameGoal & other.has(kHasSettled) &
                                                 (order.leads | own_.has(kTakesAnyPlace)));
        crowdedOut_ |= near & hasPlace & own_.has(kMaySettle) &
                       (own_.has(kHasSettled) | (encounter.gap < encounter.touching * 0.4F));
    }

    /// The heavier goes first, then one who keeps to its right, and then whichever queue has waited longer.
    [[nodiscard]] THRONG_INLINE Mask outranks(const BodyLanes& other) const {
        const Float2 anyWay = {1.0F, 0.3F};
        const Mask waitedLonger =
            select(other.priority == own_.priority, dot(other.heading - own_.heading, anyWay) > 0.0F,
                   other.priority > own_.priority);
        const Mask ofEquals = select(hasAny(other.flags ^ own_.flags, kKeepsRight) &
                                         (abs(other.priority - own_.priority) < 0.8F * kRefusalSeconds),
                                     other.has(kKeepsRight), waitedLonger);
        return select(other.weight == own_.weight, ofEquals, other.weight > own_.weight);
    }

    [[nodiscard]] THRONG_INLINE Mask asksForWay(const BodyLanes& other, const Precedence& order) const {
        const Mask insists =
            other.has(kInsists) & select(order.opposes, outranks(other), order.leads & ~other.has(kQueued));
        const Mask pressesOn = order.moves & select(own_.has(kIdle), ~order.stays, insists);
        return select(other.has(kGivesWay),
                      select(own_.has(kIdle), ~(order.stays & order.moves), order.leads | ~order.moves),
                      pressesOn);
    }

    THRONG_INLINE void giveWay(const Encounter& encounter, Mask opposes, Mask asks) {
        const BodyLanes& other = encounter.other;
        const Mask idle = own_.has(kIdle);
        const Mask backsOff = other.has(kGivesWay);
        // A queue backs off as one, since a push between those who stand zigzag would only wedge them.
        const Mask behind = asks & backsOff & ~idle & (dot(own_.heading, encounter.toward) > kBehindCosine) &
                            (abs(cross(own_.heading, encounter.offset)) < encounter.passing);
        const Float slack = max(encounter.gap - encounter.touching * kQueueGap, 0.0F);
        backOff_ =
            select(behind, max(backOff_, dot(other.intent, own_.heading) * -kPassedOn - slack * kQueueRate),
                   backOff_);

        const Float theirSpeed = length(other.intent);
        const Float2 path = other.intent * (1.0F / max(theirSpeed, kTiny));
        const Float facing = -dot(path, encounter.toward);
        const Float toTheirRight = -cross(path, encounter.offset);
        const Float perTouching = 1.0F / encounter.touching;
        const Float gap = encounter.gap * perTouching;
        const Float speed = min(theirSpeed, preference_.maxSpeed);
        // A wall may be turning the leader this way.
        const Mask wedges = asks & ~idle & ~backsOff & (facing > select(opposes, 0.0F, -kWedgedCosine));
        backOff_ =
            select(wedges, max(backOff_, (1.0F - gap * (1 / kWedgedGap)) * speed * kUnwedging), backOff_);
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
        const Float retreat = theirSpeed * select(backsOff, kPassedOn, kRetreat) * facing * depth -
                              max(encounter.gap - kept, 0.0F) * preference_.perBraking;
        const Float2 wanted = rightOf(path) * sidestep - encounter.toward * max(retreat, 0.0F);
        const Float2 along = normalized(wanted);
        yield_ = select(asks, yield_ + along * max(dot(wanted - yield_, along), 0.0F), yield_);
        pressing_ =
            select(asks & opposes, min(pressing_, 1.0F - depth * min(closeness * kWaiting, 1.0F)), pressing_);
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
        return select(nearArrived_ & own_.has(kMayCircle), clamp(circling, -kCirclingTurn, kCirclingTurn),
                      select((counterflow_ > 0) | jammed, veer, 0.0F));
    }

    const BodyLanes& own_;
    const Preference& preference_;
    Float2 dodge_ = {0.0F, 0.0F};
    Float2 yield_ = {0.0F, 0.0F};
    Float2 crowd_ = {0.0F, 0.0F};  ///< the sum of the directions to those with its goal
    Float backOff_ = 0.0F;         ///< the least speed against its heading
    Float pressing_ = 1.0F;        ///< the share of its aim that it keeps while it waits for another to pass
    Float blocked_ = 0.0F;         ///< the most speed that any one neighbour costs it
    Float oncoming_ = 0.0F;
    Float queuePriority_ = 0.0F;
    Int queueAdvances_ = 0, counterflow_ = 0;
    Mask queued_ = noLanes(), opposed_ = noLanes(), nearArrived_ = noLanes(), crowdedOut_ = noLanes();
};

}  // namespace throng::simd::THRONG_ISA
