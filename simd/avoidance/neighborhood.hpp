// All that the other characters ask of an agent in one step.
#pragma once

#include "simd/avoidance/behaviors.hpp"
#include "simd/avoidance/dispersal.hpp"
#include "simd/avoidance/speed_limits.hpp"
#include "simd/movement/frames.hpp"

namespace throng::simd::THRONG_ISA {

inline constexpr int kMostBlockers = 4;
inline constexpr int kMostMet = kMostBlockers + kMostNeighbors;

struct PlanLanes {
    Float2 desired, free, barrier;
    Float barrierRoom, maxSpeed;
};

/// A vector of agents. Lanes that are not steered repeat one that is.
struct AgentLanes {
    Spilled<std::int32_t> rows;
    BodyLanes body;
    PlanLanes plan;
    AgentTypeOf<Float, Int> type;
    Mask steered, avoids, isQuiet;
    Float topSpeed;
    Preference preference;
    FrameLanes frames;  ///< unless all are upright

    THRONG_INLINE AgentLanes(const SteerArgs& args, Int ownRows, Int roles)
        : rows(ownRows),
          body(gatherRows<BodyLanes>(args.bodies, rows.lanes)),
          plan(gatherRows<PlanLanes>(args.plans, rows.lanes)),
          type(gatherRows<AgentTypeOf<Float, Int>>(args.types, Spilled(roles >> kRoleBits).lanes)),
          steered(hasFlag(roles, kSteered)),
          avoids(hasFlag(roles, kAvoids)),
          isQuiet(hasFlag(roles, kIsQuiet)),
          topSpeed(max(plan.maxSpeed, length(plan.free))),
          preference(body, plan.desired, plan.maxSpeed, type, args.seconds) {
        if (args.ups.blocks != nullptr) frames = framesOf(args.ups, gatherIds(args, rows.lanes));
    }
};

THRONG_NOINLINE inline BodyLanes bodiesInFrames(const SteerArgs& args, const AgentLanes& agents,
                                                const std::int32_t* rows) {
    auto body = gatherRows<BodyLanes>(args.bodies, rows);
    const PairFrames frames = {agents.frames, framesOf(args.ups, gatherIds(args, rows))};
    const BodyLanes& own = agents.body;
    const Float3 center =
        frames.uprightCenter({own.center.x, own.center.y, own.z}, {body.center.x, body.center.y, body.z});
    const Float2 x = horizontal(frames.own.toFrame(frames.other.x)),
                 y = horizontal(frames.own.toFrame(frames.other.y));
    body.center = horizontal(center);
    body.z = center.z;
    body.velocity = x * body.velocity.x + y * body.velocity.y;
    body.intent = x * body.intent.x + y * body.intent.y;
    body.heading = x * body.heading.x + y * body.heading.y;
    return body;
}

/// Others, as the agents see them.
THRONG_INLINE BodyLanes bodiesAround(const SteerArgs& args, const AgentLanes& agents,
                                     const std::int32_t* rows) {
    if (args.ups.blocks != nullptr) return bodiesInFrames(args, agents, rows);
    return gatherRows<BodyLanes>(args.bodies, rows);
}

/// Another character for each lane.
struct Other {
    const std::int32_t* rows;
    Mask present;
    Mask hidden;  ///< by a wall

    // Left by the meeting.
    Mask seen;  ///< it affects a behaviour
    Float2 offset;
    Float feetZ;
};

/// True wherever meeting these could change anything, if there are no blockers and all are upright. It bounds
/// Preference::concerns() and the hard limit from half of each row, with no root or division to wait for.
THRONG_INLINE Mask mayMatter(const SteerArgs& args, const AgentLanes& agents, const std::int32_t* rows) {
    constexpr float kRounding = 1.01F;
    struct Motion {
        Float2 center;
        Float radius, weight;
        Float2 velocity, intent;
    };
    const auto other = gatherRows<Motion>(args.bodies, rows);
    const Preference& preference = agents.preference;
    const auto longest = [](const Float2& vector)
                             THRONG_INLINE_LAMBDA { return abs(vector.x) + abs(vector.y); };
    const Float2 offset = other.center - agents.body.center;
    const Float squared = lengthSquared(offset);
    const Float touching = (agents.body.radius + other.radius) * kRounding;
    const Float passing = touching * (1 + kPassingGap);
    const Float near = touching + max(touching * kNearGap, agents.topSpeed * (2 * kRounding * args.seconds));
    const Mask brakes =
        (squared - (passing + preference.standstillGap) * longest(offset)) * preference.perFollowing <
        dot(preference.desired, offset) * (kBrakingMargin * kRounding);

    const Float2 closing = agents.body.expected() - expectedVelocity(other.velocity, other.intent);
    const Float closingSquared = lengthSquared(closing);
    const Float ahead = dot(closing, offset);
    const Float aside = cross(closing, offset);
    const Mask collides = (ahead > -1e-3F * longest(closing) * near) &
                          (aside * aside <= passing * passing * max(closingSquared, 2e-6F)) &
                          (ahead <= closingSquared * preference.horizon * kRounding +
                                        touching * kHitAhead * longest(closing) + 1e-3F * near);
    return (squared < near * near) | brakes | collides;
}

class Neighborhood {
public:
    /// The blockers come first, and then the neighbours, nearest first.
    THRONG_NOINLINE Neighborhood(const SteerArgs& args, const AgentLanes& agents, Other* others,
                                 int blockerCount, int count)
        : behaviors(agents.body, agents.preference),
          topSpeed(agents.topSpeed),
          args_(args),
          agents_(agents),
          perSecond_(1 / args.seconds) {
        for (int i = 0; i < blockerCount; ++i) meetBlocker(others[i]);
        for (int i = blockerCount; i < count; ++i) meetNeighbor(others[i]);
    }

    Behaviors behaviors;
    SpeedLimits<kMostMet> limits;
    Float topSpeed;              ///< a blocker may shove it faster than it walks
    Float sight = 0.0F;          ///< the distance to the furthest that it has seen
    Float2 push = {0.0F, 0.0F};  ///< away from those that it overlaps
    Float resolve = 1.0F;        ///< how much of its aim an overlapping agent keeps
    Mask shoved = noLanes();     ///< a blocker could stop it in this step
    Mask overlaps = noLanes();
    Mask disturbed = noLanes();  ///< by someone who moves, or wants to
    Mask disperses = noLanes();  ///< it has yet to get clear of a heap

private:
    // Over the sum of the two radii.
    static constexpr float kDeepOverlap = 0.15F;          ///< beyond it, they only push each other apart
    static constexpr float kDiscouragingOverlap = 0.03F;  ///< at which an agent gives up its aim
    static constexpr float kToleratedOverlap = 0.003F;    ///< less is rounding
    static constexpr float kClearCourse = 0.08F;          ///< by which two who pass will miss
    static constexpr float kRetreatRisk = 0.04F;  ///< the most overlap if one who backs off stops dead
    static constexpr float kLeastGap = 0.02F;     ///< that a push aims at

    /// Of the speed at which another backs off, the share that one who insists counts on.
    static constexpr float kRetreatShare = 0.8F;

    /// The share of an overlap that a step removes. More would oscillate among six neighbours.
    static constexpr float kSeparationPerStep = 0.5F;
    static constexpr float kFastestSeparation = 30;  ///< per second

    THRONG_INLINE Encounter measure(Other& other, const BodyLanes& body, Mask present) {
        Encounter encounter(agents_.body, body, agents_.preference.horizon);
        if (const Mask coincides = present & encounter.coincides(); any(coincides)) {
            const Float2 parting = Encounter::partingDirection(gatherIds(args_, agents_.rows.lanes),
                                                               gatherIds(args_, other.rows));
            encounter.toward = select(coincides, parting, encounter.toward);
        }
        other.seen = present & agents_.avoids & ~other.hidden & agents_.preference.concerns(encounter) &
                     (encounter.distance <= max(agents_.type.range, encounter.touching * 2.0F));
        other.offset = encounter.offset;
        other.feetZ = body.z - body.halfHeight;
        sight = select(other.seen, max(sight, encounter.distance), sight);
        return encounter;
    }

    THRONG_NOINLINE void meetBlocker(Other& other) {
        const BodyLanes body = bodiesAround(args_, agents_, other.rows);
        const Encounter encounter = measure(other, body, other.present);
        disturbed |= other.seen | (other.present & (encounter.gap < 0.0F));
        std::int32_t solidGroups[kWidth];
        for (int lane = 0; lane < kWidth; ++lane)
            solidGroups[lane] = args_.types[args_.roles[other.rows[lane]] >> kRoleBits].solidGroups;
        // Between two solid characters, contacts do this.
        const Mask shoves = other.present & (((load(solidGroups) & agents_.body.groups) == 0) |
                                             ((agents_.type.solidGroups & body.groups) == 0));
        // A blocker shoves as fast as it moves, and no faster, so one that appears does not launch anyone.
        const Float fastest = max(length(body.velocity) * 1.25F, max(agents_.plan.maxSpeed, 60.0F));
        const Float hard = select(shoves, max(encounter.gap * perSecond_, -fastest), kInfinity);
        topSpeed = max(topSpeed, hard * -1.001F);
        shoved |= hard < topSpeed;
        limits.add(other.present, {encounter.toward, hard, min(hard, behaviors.meet(encounter, other.seen))},
                   topSpeed);
    }

    THRONG_INLINE void meetNeighbor(Other& other) {
        const BodyLanes body = bodiesAround(args_, agents_, other.rows);
        const AgentTypeOf<Float, Int>& type = agents_.type;
        const Int groups = select(body.has(kOnlySolid), body.groups & type.solidGroups, body.groups);
        Mask present = other.present & ((groups & type.avoidGroups) != 0) &
                       ((body.groups & type.ignoreGroups) == 0) & ~body.has(kIsBlocker) &
                       (abs(body.z - agents_.body.z) < body.halfHeight + agents_.body.halfHeight);
        const Encounter encounter = measure(other, body, present);
        // Each closes at most half the gap in a step. Standing still meets that, so capsules that are apart
        // stay apart however dense the crowd.
        Float hard = max(encounter.gap, 0.0F) * (0.5F * perSecond_);
        present &= other.seen | (hard < topSpeed);
        if (none(present)) return;
        if (args_.isLongStep)
            hard += max(dot(encounter.other.velocity, encounter.toward), 0.0F) * args_.leaderShare;
        if (args_.seconds > args_.stepSeconds)
            hard = max(hard + speedInRetreat(encounter), speedInPassing(encounter));

        if (any(agents_.isQuiet))
            disturbed |= present & (lengthSquared(body.velocity) + lengthSquared(body.intent) > 0.0F);
        const Mask intrudes = present & (encounter.gap < encounter.touching * -kToleratedOverlap);
        if (any(intrudes)) separate(encounter, intrudes);
        Mask fenced = present & ~deep_;
        if (const Mask leaves = present & agents_.body.has(kDispersalBits); any(leaves))
            fenced &= ~checkDispersal(encounter, leaves, other.rows);
        // It backs away from one who will not stop, unless contacts will stop that one.
        hard = select(other.seen & (body.weight >= kUnyielding) & ~body.has(kOnlySolid),
                      hard + min(dot(body.intent, encounter.toward), 0.0F), hard);
        limits.add(fenced,
                   {encounter.toward, hard, min(hard, behaviors.meet(encounter, other.seen & fenced))},
                   topSpeed);
    }

    /// The limit for a decision of several steps would have two who are passing brake hard. So while their
    /// courses are clear of each other, each may go on closing as fast as it does, within the limit for one
    /// step.
    [[nodiscard]] THRONG_INLINE Float speedInPassing(const Encounter& encounter) const {
        const Float2 closing = agents_.body.velocity - encounter.other.velocity;
        const Float aside = cross(closing, encounter.offset);
        const Float clear = encounter.touching * (1 + kClearCourse);
        const Float speed =
            min(dot(agents_.body.velocity, encounter.toward), encounter.gap * (0.5F / args_.stepSeconds));
        return select(aside * aside > clear * clear * lengthSquared(closing), speed, 0.0F);
    }

    /// That limit would also have a packed queue crawl as it backs off, so one who insists follows the other.
    [[nodiscard]] THRONG_INLINE Float speedInRetreat(const Encounter& encounter) const {
        const Float speed = clamp(dot(encounter.other.velocity, encounter.toward) * kRetreatShare, 0.0F,
                                  encounter.touching * (kRetreatRisk * perSecond_));
        return select(agents_.body.has(kInsists) & encounter.other.has(kGivesWay), speed, 0.0F);
    }

    THRONG_INLINE void separate(const Encounter& encounter, Mask lanes) {
        overlaps |= lanes;
        // The nearest come first, so one who is deep in another may shove the rest aside.
        deep_ |= lanes & (encounter.gap <= encounter.touching * -kDeepOverlap);
        const float rate = min(kSeparationPerStep * perSecond_, kFastestSeparation);
        const Float intrusion = encounter.touching * kLeastGap - encounter.gap;
        push = select(lanes, push - encounter.toward * (intrusion * encounter.share * rate), push);
        // One who counts on its leader runs into it now and then, and would stop the column if it gave up.
        const float discouraging = args_.isLongStep ? kDeepOverlap : kDiscouragingOverlap;
        resolve =
            select(lanes, min(resolve, max(1.0F + encounter.gap / (encounter.touching * discouraging), 0.0F)),
                   resolve);
    }

    /// Returns the lanes in which the other disperses too, and so is no obstacle.
    THRONG_INLINE Mask checkDispersal(const Encounter& encounter, Mask lanes, const std::int32_t* rows) {
        const Mask together = lanes & encounter.other.has(kDispersalBits);
        const Mask follows =
            together & (encounter.gap < encounter.touching) &
            (dot(encounter.toward, agents_.body.velocity) < 0.0F) &
            (dispersalRank(gatherIds(args_, rows)) < dispersalRank(gatherIds(args_, agents_.rows.lanes)));
        disperses |= follows | (together & (encounter.gap < encounter.touching * -kDiscouragingOverlap));
        return together;
    }

    const SteerArgs& args_;
    const AgentLanes& agents_;
    float perSecond_;
    Mask deep_ = noLanes();  ///< in another
};

}  // namespace throng::simd::THRONG_ISA
