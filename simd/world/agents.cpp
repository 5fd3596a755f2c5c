#include "simd/world/agents.hpp"

#include "simd/lanes/random.hpp"
#include "simd/movement/velocity.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

using AgentTypeLanes = AgentTypeOf<Float, Int>;

/// How long a wall or ledge is remembered after it was last touched, in seconds.
constexpr float kBarrierMemory = 1;
/// A move this far through a barrier's plane shows that it has ended, in cm.
constexpr float kPastBarrier = 0.1F;
/// The tangent of the angle from a wall's normal at which a seeker follows it.
constexpr float kWallSlant = 3;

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

/// One vector of slots and the rows of those that take part.
struct Members {
    MotionBlock& motion;
    PursuitBlock& pursuit;
    int lane;
    Int flags;
    const AgentTypeLanes& type;
    Int role;
    Mask takePart;
    std::int32_t ids[kWidth];

    THRONG_INLINE Members(const AgentArgs& args, TypeLanes<AgentTypeLanes, AgentType>& types,
                          std::uint32_t slot, std::uint32_t end)
        : motion(args.motion[slot / kBlockSize]),
          pursuit(args.pursuit[slot / kBlockSize]),
          lane(static_cast<int>(slot % kBlockSize)),
          flags(load(motion.flags + lane)),
          type(types.of(motion.type + lane)) {
        // Those off the ground are seen, but cannot dodge; nor can those under root motion, or who never
        // yield.
        const Mask dodges = ~hasAny(flags, kOffGround | kKeepsVelocity) & (type.weight < kUnyielding);
        role = withFlag(select(dodges, type.role, 0), kSeen, (type.role | type.solidGroups) != 0) |
               args.leastRole;
        takePart = firstLanes(static_cast<int>(end - slot)) & ~hasFlag(flags, kHostDriven) & (role != 0);
        for (std::uint32_t i = 0; i < kWidth; ++i)
            ids[i] = static_cast<std::int32_t>(args.ids[slot + i < end ? slot + i : slot]);
    }
};

THRONG_INLINE void updateBarrier(const Members& members, const Tuning<Float>& tuning, float seconds) {
    const int lane = members.lane;
    PursuitBlock& pursuit = members.pursuit;
    const Mask touches = (members.flags & (kBlocked | kOffGround)) == kBlocked;
    Float2 barrier = load(pursuit.barrier, lane);
    if (none(members.takePart & (touches | (lengthSquared(barrier) > 0.0F)))) return;
    const Float room =
        load(pursuit.barrierRoom + lane) - dot(horizontal(load(members.motion.moved, lane)), barrier);
    const Float age = load(pursuit.barrierAge + lane) + seconds;
    const Mask holds = ~touches & (lengthSquared(barrier) > 0.0F) & (room > -kPastBarrier) &
                       (room < tuning.radius) & (age < kBarrierMemory);
    barrier = select(touches, normalized(horizontal(load(members.motion.blockNormal, lane))) * -1.0F,
                     select(holds, barrier, Float2{0.0F, 0.0F}));
    storeWhere(members.takePart, pursuit.barrier.x + lane, barrier.x);
    storeWhere(members.takePart, pursuit.barrier.y + lane, barrier.y);
    storeWhere(members.takePart, pursuit.barrierRoom + lane, select(holds, room, 0.0F));
    storeWhere(members.takePart, pursuit.barrierAge + lane, select(holds, age, 0.0F));
}

/// Keeps count of how long it has been held up, and returns its priority.
THRONG_INLINE Float updateWait(const Members& members, const Float2& velocity, const Float2& desired,
                               Float radius, float seconds) {
    PursuitBlock& pursuit = members.pursuit;
    const int lane = members.lane;
    const Float before = load(pursuit.hindered + lane);
    const Float progress = dot(velocity, desired);
    const Mask crawls = (progress < kCrawl * lengthSquared(desired)) |
                        ((before > 0.0F) & hasFlag(load(pursuit.flags + lane), kOpposed));
    const Mask dodges = members.takePart & hasFlag(members.role, kAvoids);
    if (none(dodges & (crawls | (before > 0.0F)))) return 0.0F;
    const Float hindered =
        clamp(before + select(crawls, Float(seconds), Float(-seconds)), 0.0F, kCalmingSeconds);
    const Float headStart = randomUnit(load(members.ids), 0) * kHeadStart;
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
    return select(dodges & (hindered > 0.0F), max(waited, queued), 0.0F);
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

THRONG_INLINE Agent describe(const Members& members, const Tuning<Float>& tuning, const AgentArgs& args) {
    const int lane = members.lane;
    const PursuitBlock& pursuit = members.pursuit;
    const Float3 center = centersOf(members.motion, lane, args.origin);
    const Float2 velocity = horizontal(load(members.motion.velocity, lane));
    const Intent input(horizontal(load(members.motion.input, lane)));
    const Float least = select(hasFlag(members.flags, kFollowsRequest), 0.0F, tuning.minAnalogSpeed);
    Float2 desired = input.direction * max(tuning.maxSpeed * input.amount, least);
    const Mask coasts = hasAny(members.flags, kMovesIn3d | kNoMode);
    const Float2 free =
        select(coasts, velocity,
               ownVelocity(velocity, input, tuning, members.takePart & ~coasts, members.flags, args.seconds));
    const Mask dodges = hasFlag(members.role, kAvoids);
    const Float2 barrier = load(pursuit.barrier, lane);

    const Int goalFlags = load(pursuit.flags + lane);
    Int flags = withFlag(goalFlags & kSteeringMemory, kOnlySolid, members.type.role == 0);
    Float2 heading = select(dodges, input.direction, normalized(free));
    Float toGo = kEndless;
    Mask idle = lengthSquared(select(dodges, desired, free)) < 1.0F;
    Mask advances = dot(velocity, desired) > kCrawl * lengthSquared(desired);
    if (const Mask seeks = hasFlag(goalFlags, kSeeks); any(seeks)) {
        const Float2 toGoal = horizontal(towardGoal(members.motion, pursuit, lane));
        const Float distance = length(toGoal);
        const Mask stops = hasFlag(goalFlags, kStopsAtGoal) & (dodges | idle);
        heading = select(stops, toGoal * (1.0F / max(distance, kTiny)), heading);
        toGo = select(stops, distance, select(seeks & dodges, -distance - 1e-3F, kEndless));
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
    const Float priority = updateWait(members, velocity, desired, tuning.radius, args.seconds);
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

/// Rows lie in the octree's order, which storage only approaches. So a vector's rows are looked up one stage
/// ahead of fetching them, and that one ahead of using them.
template <class... Rows>
THRONG_INLINE void prefetchRows(const AgentArgs& args, std::uint32_t slot, std::uint32_t end,
                                const Rows*... rows) {
    constexpr std::uint32_t kStage = 2 * kBlockSize;
    if (slot + 2 * kStage + kWidth > end) return;
    for (std::uint32_t i = slot; i < slot + kWidth; ++i) {
        prefetch(args.placeOf + args.ids[i + 2 * kStage]);
        const std::uint32_t place = args.placeOf[args.ids[i + kStage]];
        (prefetch(rows + place), ...);
    }
}

void publish(const AgentArgs& args, std::uint32_t begin, std::uint32_t end) {
    LaneTunings tunings(args.motionTypes);
    TypeLanes<AgentTypeLanes, AgentType> types(args.agentTypes);
    AgentBody discarded;
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        const Members members(args, types, slot, end);
        const MotionBlock& motion = members.motion;
        prefetchAhead(motion, motion.flags, motion.type);
        if (none(members.takePart)) continue;
        if (members.lane == 0) {
            prefetchAhead(motion, motion.anchor, motion.feet, motion.velocity.x, motion.velocity.y,
                          motion.input.x, motion.input.y, motion.moved.x, motion.moved.y, motion.halfHeight,
                          motion.speedChange);
        }
        const PursuitBlock& pursuit = members.pursuit;
        if (members.lane == kBlockSize - kWidth) {
            prefetchAhead(pursuit, pursuit.flags, pursuit.goalAnchor, pursuit.goal, pursuit.stalled,
                          pursuit.hindered, pursuit.waited, pursuit.queuePriority, pursuit.retreat,
                          pursuit.yield, pursuit.barrier, pursuit.barrierRoom, pursuit.barrierAge);
        }
        prefetchRows(args, slot, end, args.bodies, args.plans);
        const Tuning<Float>& tuning = tunings.paced(members.motion, members.lane);
        updateBarrier(members, tuning, args.seconds);

        void* bodies[kWidth];
        void* plans[kWidth];
        for (int lane = 0; lane < kWidth; ++lane) bodies[lane] = plans[lane] = &discarded;
        const Spilled roles((load(motion.type + members.lane) << kRoleBits) | members.role);
        for (std::uint32_t lanes = bits(members.takePart); lanes != 0;) {
            const int lane = popLane(lanes);
            const std::uint32_t place = args.placeOf[members.ids[lane]];
            bodies[lane] = args.bodies + place;
            plans[lane] = args.plans + place;
            args.roles[place] = roles[lane];
        }
        const Agent agent = describe(members, tuning, args);
        storeRows(bodies, agent.body);
        storeRows(plans, agent.plan);
    }
}

void divert(const AgentArgs& args, std::uint32_t begin, std::uint32_t end) {
    TypeLanes<AgentTypeLanes, AgentType> types(args.agentTypes);
    const Steering unsteered = {};
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        const Members members(args, types, slot, end);
        prefetchAhead<4>(members.motion, members.motion.flags, members.motion.type);
        if (none(members.takePart)) continue;
        prefetchAhead<4>(members.motion, members.motion.diversion);
        prefetchAhead<4>(members.pursuit, members.pursuit.flags, members.pursuit.queuePriority,
                         members.pursuit.yield, members.pursuit.barrierAge);
        prefetchRows(args, slot, end, args.results);
        const void* rows[kWidth];
        for (const void*& row : rows) row = &unsteered;
        for (std::uint32_t lanes = bits(members.takePart & hasFlag(members.role, kSteered)); lanes != 0;) {
            const int lane = popLane(lanes);
            rows[lane] = args.results + args.placeOf[members.ids[lane]];
        }
        const auto steering = loadRows<SteeringOf<Float, Int>>(rows);
        const int lane = members.lane;
        store(members.motion.diversion, lane, {steering.velocityX, steering.velocityY});
        store(members.motion.flags + lane,
              withFlag(members.flags, kDiverted, hasFlag(steering.flags, kReplacesFree)));
        PursuitBlock& pursuit = members.pursuit;
        const Int flags =
            (load(pursuit.flags + lane) & ~kSteeringMemory) | (steering.flags & kSteeringMemory);
        storeWhere(members.takePart, pursuit.flags + lane,
                   withFlag(flags, kKeptOut, hasFlag(steering.flags, kCrowdedOut)));
        storeWhere(members.takePart, pursuit.queuePriority + lane, steering.queuePriority);
        storeWhere(members.takePart, pursuit.yield.x + lane, steering.yieldX);
        storeWhere(members.takePart, pursuit.yield.y + lane, steering.yieldY);
        // A wall that steering sees is forgotten, unless it is touched again.
        storeWhere(hasFlag(steering.flags, kSeesBarrier), pursuit.barrierAge + lane,
                   max(load(pursuit.barrierAge + lane), kBarrierMemory - 0.1F));
    }
}

}  // namespace

const AgentKernels agentKernels = {publish, divert};

}  // namespace throng::simd::THRONG_ISA
