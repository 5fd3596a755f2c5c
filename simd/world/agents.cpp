#include "simd/world/agents.hpp"

#include "simd/lanes/random.hpp"
#include "simd/movement/own_step.hpp"
#include "simd/movement/velocity.hpp"
#include "simd/world/turns.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// The part of an AgentType that publishing reads.
struct AgentTypeLanes {
    Float weight;
    Int role, groups, solidGroups;
};
using LaneAgentTypes = TypeLanes<AgentTypeLanes, AgentType>;

/// How long a wall or ledge is remembered after it was last touched, in seconds.
constexpr float kBarrierMemory = 1;
/// A move this far through a barrier's plane shows that it has ended, in cm.
constexpr float kPastBarrier = 0.1F;
/// The tangent of the angle from a wall's normal at which a seeker follows it.
constexpr float kWallSlant = 3;

/// The least share of its acceleration at which it takes up a decision.
constexpr float kGentlestSteering = 0.05F;

// Waiting, in seconds.
constexpr float kPatience = 1;           ///< after which it insists
constexpr float kCalmingSeconds = 0.7F;  ///< the longest that it must get on for its wait to end
constexpr float kHeadStart = 0.2F;       ///< at most; those who meet start together, and must not tie

/// It backs off by this many radii, and more for each second waited, so that one side gets out of a long
/// tunnel in the end.
constexpr float kLongestRetreat = 5;
constexpr float kRetreatGrowth = 0.2F;

/// It circles a crowded goal by at most this many radians, and this many radii without getting nearer.
constexpr float kCirclingArc = 3.14F;
constexpr float kCirclingSearch = 8;

static_assert(std::int32_t{kSteeringMemory} == kAvoidanceMemory &&
              std::int32_t{kQueueBits} == kQueueAdvances);

/// One vector of slots, and the part that each takes in this step.
struct Members {
    MotionBlock& motion;
    PursuitBlock& pursuit;
    const GravityBlock* gravity;
    const std::uint32_t* ids;
    int lane, count;
    Int flags;
    const AgentTypeLanes& type;
    const Tuning<Float>& tuning;
    Float3 center;
    Turns turns;
    OwnStep step;
    Mask isDistant;  ///< below the full level of detail, it is steered whenever it is due
    Mask avoids, takePart, dodges, eachStep, steered;

    THRONG_INLINE Members(const AgentArgs& args, LaneAgentTypes& types, LaneTunings& tunings,
                          std::uint32_t slot, std::uint32_t end)
        : motion(args.motion[slot / kBlockSize]),
          pursuit(args.pursuit[slot / kBlockSize]),
          gravity(blockAt(args.gravity, slot)),
          ids(args.ids + slot),
          lane(static_cast<int>(slot % kBlockSize)),
          count(static_cast<int>(end - slot)),
          flags(load(motion.flags + lane)),
          type(types.of(motion.type + lane)),
          tuning(tunings.paced(motion, lane)),
          center(centersOf(motion, gravity, lane, args.origin)),
          turns(args.turn, horizontal(center)),
          step(args.steps, slot, args.seconds),
          isDistant(step.lod != kFullLod),
          // Those have no contacts, and steering keeps them apart instead.
          avoids((type.role != 0) | (isDistant & (type.solidGroups != 0))),
          eachStep(firstLanes(0)) {
        if (args.steps != nullptr) {
            // One who waits is ahead of the others' clocks, and is seen where it is by those.
            const Float lag = lagOf(args.drive[slot / kBlockSize], lane, 1, args.seconds);
            Float3 ahead = load(motion.moved, lane) * lag;
            if (gravity != nullptr) ahead = framesOf(*gravity, lane).toWorld(ahead);
            center = select(step.isDue, center, center - ahead);
        }
        const Mask simulated = firstLanes(count) & ~hasFlag(flags, kHostDriven);
        const Mask maySteer = simulated & (step.lod <= args.lastAvoidingLod);
        // Those off the ground are seen, but cannot dodge; nor can those under root motion, or who never
        // yield.
        dodges =
            maySteer & avoids & ~hasAny(flags, kOffGround | kKeepsVelocity) & (type.weight < kUnyielding);
        if (args.blockers.cells != nullptr) {
            const Float speed = max(length(horizontal(load(motion.velocity, lane))), tuning.maxSpeed);
            eachStep = maySteer & step.isDue &
                       (areMarked(args.blockers, horizontal(center)) |
                        (speed * (2.0F * step.seconds) > kBlockerMargin));
        }
        // One who has been steered for a single step has no decision to keep to until its turn.
        eachStep |= dodges & step.isDue &
                    (isDistant | hasAny(load(pursuit.flags + lane), kDispersalBits) |
                     (~turns.nearCell & (load(pursuit.steeringRate + lane) < 0.0F)));
        takePart = eachStep | (simulated & ((type.role | type.solidGroups) != 0));
        steered = eachStep | (dodges & step.isDue & turns.nearCell);
    }

    [[nodiscard]] THRONG_INLINE Int loadIds() const {
        if (count >= kWidth) return load(ids);
        std::uint32_t some[kWidth] = {};
        for (int i = 0; i < count; ++i) some[i] = ids[i];
        return load(some);
    }
};

THRONG_INLINE void updateBarrier(const Members& members, const Tuning<Float>& tuning) {
    const int lane = members.lane;
    const Mask lanes = members.takePart & members.step.isDue;
    PursuitBlock& pursuit = members.pursuit;
    const Mask touches = (members.flags & (kBlocked | kOffGround)) == kBlocked;
    Float2 barrier = load(pursuit.barrier, lane);
    if (none(lanes & (touches | (lengthSquared(barrier) > 0.0F)))) return;
    const Float room =
        load(pursuit.barrierRoom + lane) - dot(horizontal(load(members.motion.moved, lane)), barrier);
    const Float age = load(pursuit.barrierAge + lane) + members.step.seconds;
    const Mask holds = ~touches & (lengthSquared(barrier) > 0.0F) & (room > -kPastBarrier) &
                       (room < tuning.radius) & (age < kBarrierMemory);
    barrier = select(touches, normalized(horizontal(load(members.motion.blockNormal, lane))) * -1.0F,
                     select(holds, barrier, Float2{0.0F, 0.0F}));
    storeWhere(lanes & (lengthSquared(barrier) > 0.0F), members.motion.rested + lane, kRestBroken);
    storeWhere(lanes, pursuit.barrier.x + lane, barrier.x);
    storeWhere(lanes, pursuit.barrier.y + lane, barrier.y);
    storeWhere(lanes, pursuit.barrierRoom + lane, select(holds, room, 0.0F));
    storeWhere(lanes, pursuit.barrierAge + lane, select(holds, age, 0.0F));
}

/// In its turn, keeps count of how long it has been held up.
THRONG_INLINE void updateWait(const Members& members, const Float2& velocity, const Float2& desired,
                              Float radius, float turnSeconds) {
    PursuitBlock& pursuit = members.pursuit;
    const int lane = members.lane;
    const Mask dodges = members.dodges & members.step.isDue & (members.isDistant | members.turns.inCell);
    if (none(dodges)) return;
    const Float seconds = select(members.isDistant, members.step.seconds, turnSeconds);
    const Float before = load(pursuit.hindered + lane);
    const Float progress = dot(velocity, desired);
    const Mask crawls = (progress < kCrawl * lengthSquared(desired)) |
                        ((before > 0.0F) & hasFlag(load(pursuit.flags + lane), kOpposed));
    if (none(dodges & (crawls | (before > 0.0F)))) return;
    const Float hindered = clamp(before + select(crawls, seconds, -seconds), 0.0F, kCalmingSeconds);
    const Float headStart = randomUnit(members.loadIds(), 0) * kHeadStart;
    Float waited = select(hindered > 0.0F, max(load(pursuit.waited + lane), headStart) + seconds, 0.0F);
    const Float queued = load(pursuit.queuePriority + lane);
    // One who is pinned while it tries to give way counts the ground that it would have lost.
    const Float2 yield = load(pursuit.yield, lane);
    const Mask pinned =
        hasFlag(load(pursuit.flags + lane), kOpposed) & (dot(velocity, yield) < 0.1F * lengthSquared(yield));
    const Float losing = select(pinned, length(yield), -progress / max(length(desired), 1.0F));
    const Float retreat =
        select(hindered > 0.0F, max(load(pursuit.retreat + lane) + losing * seconds, 0.0F), 0.0F);
    const Mask refuses = retreat > radius * (kLongestRetreat + waited * kRetreatGrowth);
    waited = select(refuses, max(waited, queued) + kRefusalSeconds, waited);
    storeWhere(dodges, pursuit.hindered + lane, hindered);
    storeWhere(dodges, pursuit.waited + lane, waited);
    storeWhere(dodges, pursuit.retreat + lane, select(refuses, 0.0F, retreat));
    storeWhere(dodges & (hindered > 0.0F), members.motion.rested + lane, kRestBroken);
}

THRONG_INLINE Float priorityOf(const Members& members) {
    const PursuitBlock& pursuit = members.pursuit;
    const int lane = members.lane;
    return select(members.dodges & (load(pursuit.hindered + lane) > 0.0F),
                  max(load(pursuit.waited + lane), load(pursuit.queuePriority + lane)), 0.0F);
}

/// A seeker that walks into a wall slides along it no faster than its heading slants. This sends it on
/// briskly to the point that is nearest its goal, and keeps it in touch so that it feels where the wall ends.
THRONG_INLINE Float2 alongWall(const Float2& desired, const Float2& toGoal, const Float2& barrier,
                               Float radius) {
    const Float2 tangent = rightOf(barrier);
    const Float slant = clamp(dot(toGoal, tangent) / radius, -kWallSlant, kWallSlant);
    return normalized(barrier + tangent * slant) * length(desired);
}

struct Agent {
    AgentBodyOf<Float, Int> body;
    AgentPlanOf<Float, Int> plan;
};

THRONG_INLINE Agent describe(const Members& members, const AgentArgs& args) {
    const Tuning<Float>& tuning = members.tuning;
    const int lane = members.lane;
    const PursuitBlock& pursuit = members.pursuit;
    const Float3& center = members.center;
    const Float2 velocity = horizontal(load(members.motion.velocity, lane));
    Float2 pending = horizontal(load(members.motion.input, lane));
    if (args.steps != nullptr)
        pending = select(members.step.isDue, pending, horizontal(load(members.motion.lastInput, lane)));
    const Intent input(pending);
    const Float least = select(hasFlag(members.flags, kFollowsRequest), 0.0F, tuning.minAnalogSpeed);
    Float2 desired = input.direction * max(tuning.maxSpeed * input.amount, least);
    const Mask dodges = members.dodges;
    const Float seconds = select(dodges & ~members.eachStep, Float(args.turn.seconds), members.step.seconds);
    const Mask propelled =
        (members.steered | (members.takePart & ~dodges)) & ~hasAny(members.flags, kMovesIn3d | kNoMode);
    Float2 free = velocity;
    if (any(propelled))
        free = select(propelled, ownVelocity(velocity, input, tuning, propelled, members.flags, seconds),
                      velocity);
    const Float2 barrier = load(pursuit.barrier, lane);

    const Int goalFlags = load(pursuit.flags + lane);
    Int flags = withFlag(goalFlags & kSteeringMemory, kOnlySolid, ~members.avoids);
    Float2 heading = select(dodges, input.direction, normalized(free));
    Float toGo = kEndless;
    Mask idle = lengthSquared(select(dodges, desired, free)) < 1.0F;
    Mask advances = dot(velocity, desired) > kCrawl * lengthSquared(desired);
    if (const Mask seeks = hasFlag(goalFlags, kSeeks); any(seeks)) {
        const Float2 toGoal = horizontal(towardGoal(members.motion, pursuit, members.gravity, lane));
        const Float distance = length(toGoal);
        const Mask stops = hasFlag(goalFlags, kStopsAtGoal) & (dodges | idle);
        heading = select(stops, toGoal * (1.0F / max(distance, kTiny)), heading);
        toGo = select(stops, distance, select(seeks & dodges, -distance - 1e-3F, kEndless));
        // A decision lasts longer than a step, and must not carry it past its goal.
        desired = select(stops & (seconds > args.seconds), capped(desired, distance / seconds), desired);
        // One who has arrived claims nothing, and so lets others shoulder past.
        idle |= stops & hasFlag(goalFlags, kHasReached) & (distance < tuning.radius);

        const Float stalled = load(pursuit.stalled + lane);
        advances &= ~seeks | (stalled < 0.5F);
        const Mask settled = hasFlag(goalFlags, kSettled);
        const Float lap = kCirclingArc * distance / max(tuning.maxSpeed, 1.0F);
        const Mask circles = stops & ~settled &
                             (stalled * tuning.maxSpeed < tuning.radius * kCirclingSearch) &
                             (load(pursuit.waited + lane) < lap);
        flags = withFlag(withFlag(flags, kHasSettled, settled), kMayCircle, circles);
        flags = withFlag(flags, kMaySettle, stops & (settled | (~circles & (stalled > kHeldUpSeconds))));
        flags = withFlag(flags, kTakesAnyPlace, hasFlag(goalFlags, kResigned));

        const Mask walled = seeks & dodges & (dot(barrier, input.direction) > kFacingCosine) &
                            (load(pursuit.barrierRoom + lane) < 1.0F);
        if (any(walled)) {
            desired = select(walled, alongWall(desired, toGoal, barrier, tuning.radius), desired);
            flags = withFlag(flags, kFollowsWall, walled);
            advances |= walled & (dot(velocity, desired) > kCrawl * lengthSquared(desired));
        }
    }
    updateWait(members, velocity, desired, tuning.radius, args.turn.seconds);
    const Float priority = priorityOf(members);
    flags = withFlag(withFlag(flags, kIdle, idle), kInsists, priority > kPatience);
    flags = withFlag(flags, kAdvances, advances);
    const Float2 intent = select(dodges,
                                 select(hasFlag(flags, kGivesWay), load(pursuit.yield, lane),
                                        select(idle, Float2{0.0F, 0.0F}, desired)),
                                 free);
    return {{center.x, center.y, tuning.radius, select(dodges, members.type.weight, kUnyielding), velocity.x,
             velocity.y, intent.x, intent.y, center.z, load(members.motion.halfHeight + lane),
             members.type.groups, flags, heading.x, heading.y, toGo, priority},
            {desired.x, desired.y, free.x, free.y, barrier.x, barrier.y,
             max(load(pursuit.barrierRoom + lane), 0.0F), tuning.maxSpeed}};
}

template <class Row, class Lanes>
THRONG_INLINE void storeConsecutiveRows(Row* first, const Lanes& lanes) {
    void* rows[kWidth];
    for (int lane = 0; lane < kWidth; ++lane) rows[lane] = first + lane;
    storeRows(rows, lanes);
}

/// Has these lanes' next move take them toward the velocity that was decided.
THRONG_INLINE void keepToDecision(MotionBlock& motion, const PursuitBlock& pursuit, int lane, Mask lanes,
                                  float seconds) {
    const Float rate = load(pursuit.steeringRate + lane);
    lanes &= rate > 0.0F;
    if (none(lanes)) return;
    const Float2 velocity = horizontal(load(motion.velocity, lane));
    const Float2 wanted = load(pursuit.steered, lane);
    const Float most = rate * seconds;
    const Float2 next = select(lengthSquared(wanted - velocity) <= most * most, wanted,
                               velocity + capped(wanted - velocity, most));
    store(motion.diversion, lane, select(lanes, next, load(motion.diversion, lane)));
    storeWhere(lanes, motion.flags + lane, load(motion.flags + lane) | kDiverted);
}

/// Stores what steering has decided for these lanes.
THRONG_INLINE void remember(MotionBlock& motion, PursuitBlock& pursuit, int lane, Mask lanes,
                            const SteeringOf<Float, Int>& steering, Float rate) {
    const Int flags = (load(pursuit.flags + lane) & ~kSteeringMemory) | (steering.flags & kSteeringMemory);
    const Mask diverts = hasFlag(steering.flags, kReplacesFree);
    storeWhere(lanes, pursuit.flags + lane, withFlag(flags, kKeptOut, hasFlag(steering.flags, kCrowdedOut)));
    storeWhere(lanes, pursuit.queuePriority + lane, steering.queuePriority);
    storeWhere(lanes, pursuit.yield.x + lane, steering.yieldX);
    storeWhere(lanes, pursuit.yield.y + lane, steering.yieldY);
    storeWhere(lanes, pursuit.steered.x + lane, select(diverts, steering.velocityX, 0.0F));
    storeWhere(lanes, pursuit.steered.y + lane, select(diverts, steering.velocityY, 0.0F));
    storeWhere(lanes, pursuit.steeringRate + lane, select(diverts, rate, 0.0F));
    const Mask isNull = (steering.flags == 0) &
                        (steering.queuePriority + abs(steering.yieldX) + abs(steering.yieldY) == 0.0F);
    storeWhere(lanes & ~isNull, motion.rested + lane, kRestBroken);
}

void markMovers(const AgentArgs& args, std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        const MotionBlock& motion = args.motion[slot / kBlockSize];
        const PursuitBlock& pursuit = args.pursuit[slot / kBlockSize];
        const auto lane = static_cast<int>(slot % kBlockSize);
        if (lane == 0) args.restingBlocks[slot / kBlockSize] = 1;
        if (lane == 0 && args.steps == nullptr) {
            prefetchAhead<6>(motion, motion.regionKind, motion.rested, motion.flags, motion.input.x,
                             motion.input.y, motion.velocity.x, motion.velocity.y);
            prefetchAhead<6>(pursuit, pursuit.flags);
        }
        const OwnStep step(args.steps, slot, 0);
        const Mask moves = firstLanes(static_cast<int>(end - slot)) &
                           (args.steps != nullptr ? step.isDue : ~areAtRest(args, motion, pursuit, lane));
        if (none(moves)) continue;
        args.restingBlocks[slot / kBlockSize] = 0;
        mark(args.movers, horizontal(centersOf(motion, blockAt(args.gravity, slot), lane, args.origin)),
             moves & (step.lod <= args.lastAvoidingLod));
    }
}

std::uint32_t publish(const AgentArgs& args, std::uint32_t begin, std::uint32_t end) {
    LaneTunings tunings(args.motionTypes);
    LaneAgentTypes types(args.agentTypes);
    std::uint32_t resting = 0;
    // One at rest is steered if a neighbour moves, and then needs its own neighbours. One who is not due
    // never is.
    const int reach = args.steps != nullptr ? 1 : 2;
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        MotionBlock& motion = args.motion[slot / kBlockSize];
        PursuitBlock& pursuit = args.pursuit[slot / kBlockSize];
        const auto lane = static_cast<int>(slot % kBlockSize);
        const Mask used = firstLanes(static_cast<int>(end - slot));
        store(args.roles + slot, Int(0));
        if (lane == 0) prefetchAhead(motion, motion.anchor, motion.feet, motion.halfHeight);
        if (args.movers.cells != nullptr && args.restingBlocks[slot / kBlockSize] != 0 &&
            !mayBeNearMarks(args.movers,
                            horizontal(centersOf(motion, blockAt(args.gravity, slot), lane, args.origin)),
                            used, reach)) {
            resting += countBits(bits(used));
            continue;
        }
        resting += countBits(bits(load(motion.rested + lane) >= args.longestCycle));
        if (lane == 0) {
            prefetchAhead(motion, motion.flags, motion.type, motion.velocity.x, motion.velocity.y,
                          motion.input.x, motion.input.y, motion.moved.x, motion.moved.y, motion.speedChange,
                          motion.diversion, motion.rested);
        }
        const Members members(args, types, tunings, slot, end);
        if (lane == kBlockSize - kWidth) {
            prefetchAhead(pursuit, pursuit.flags, pursuit.goalAnchor, pursuit.goal, pursuit.stalled,
                          pursuit.hindered, pursuit.waited, pursuit.queuePriority, pursuit.retreat,
                          pursuit.yield, pursuit.steered, pursuit.steeringRate, pursuit.barrier,
                          pursuit.barrierRoom, pursuit.barrierAge);
        }
        if (const Mask lapses = used & members.step.isDue & ~members.dodges & ~members.eachStep; any(lapses))
            remember(motion, pursuit, lane, lapses, {0.0F, 0.0F, 0, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F}, 0.0F);
        if (none(members.takePart)) continue;

        updateBarrier(members, members.tuning);
        const Agent agent = describe(members, args);
        for (int i = 0; i < kWidth; ++i) prefetch(args.bodies + slot + i, sizeof(AgentBody) * 3 * kBlockSize);
        storeConsecutiveRows(args.bodies + slot, agent.body);
        keepToDecision(motion, pursuit, lane, members.dodges & members.step.isDue & ~members.steered,
                       args.seconds);

        Int role = withFlag(withFlag(kSeen, kAvoids, members.dodges), kSteered, members.steered);
        if (any(members.steered)) {
            storeConsecutiveRows(args.plans + slot, agent.plan);
            const Float motions = abs(agent.body.velocityX) + abs(agent.body.velocityY) +
                                  abs(agent.plan.desiredX) + abs(agent.plan.desiredY);
            const Mask isQuiet =
                (motions == 0.0F) &
                ~hasAny(load(pursuit.flags + lane), kKeptOut | std::int32_t{kGivesWay | kDispersalBits});
            static_assert(kForReducedStep * int{kFarLod} == kForFarStep);
            const Int pace = select(members.isDistant, members.step.lod * kForReducedStep, kForOneStep);
            role = withFlag(role | select(members.eachStep, pace, 0), kIsQuiet, isQuiet);
        }
        store(args.roles + slot, select(members.takePart, (load(motion.type + lane) << kRoleBits) | role, 0));
    }
    return resting;
}

void divert(const AgentArgs& args, std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        const Int roles = load(args.roles + slot);
        const Mask steered = hasFlag(roles, kSteered);
        if (none(steered)) continue;
        MotionBlock& motion = args.motion[slot / kBlockSize];
        PursuitBlock& pursuit = args.pursuit[slot / kBlockSize];
        const auto lane = static_cast<int>(slot % kBlockSize);
        prefetchAhead<2>(motion, motion.flags, motion.type, motion.velocity.x, motion.velocity.y,
                         motion.diversion, motion.rested);
        prefetchAhead<2>(pursuit, pursuit.flags, pursuit.queuePriority, pursuit.yield, pursuit.steered,
                         pursuit.steeringRate, pursuit.barrierAge);
        const void* rows[kWidth];
        for (int i = 0; i < kWidth; ++i) rows[i] = args.plans + slot + i;
        const auto steering = loadRows<SteeringOf<Float, Int>>(rows);
        // The change is spread over the decision's steps, or speed would move in stairs.
        const Float most = wordOf(args.agentTypes, motion.type + lane, &AgentType::maxAcceleration);
        const Float2 change =
            Float2{steering.velocityX, steering.velocityY} - horizontal(load(motion.velocity, lane));
        const Float rate =
            clamp(length(change) * (1.01F / args.turn.seconds), most * kGentlestSteering, most);
        const Mask forOneStep = args.turn.length == kSteeringCycle ? steered : hasAny(roles, kForOwnStep);
        remember(motion, pursuit, lane, steered, steering,
                 select(forOneStep, Float(-1.0F), max(rate, kTiny)));
        // A wall that steering sees is forgotten, unless it is touched again.
        storeWhere(steered & hasFlag(steering.flags, kSeesBarrier), pursuit.barrierAge + lane,
                   max(load(pursuit.barrierAge + lane), kBarrierMemory - 0.1F));

        keepToDecision(motion, pursuit, lane, steered, args.seconds);
        const Mask atOnce = steered & hasFlag(steering.flags, kReplacesFree) &
                            (forOneStep | hasFlag(steering.flags, kAtOnce));
        storeWhere(atOnce, motion.flags + lane, load(motion.flags + lane) | kDiverted);
        storeWhere(atOnce, motion.diversion.x + lane, steering.velocityX);
        storeWhere(atOnce, motion.diversion.y + lane, steering.velocityY);
    }
}

}  // namespace

const AgentKernels agentKernels = {markMovers, publish, divert};

}  // namespace throng::simd::THRONG_ISA
