// Avoidance without a world.
#include "throng/avoidance.hpp"

#include <atomic>

#include "core/base/change_lock.hpp"
#include "core/level/geometry.hpp"
#include "core/spatial/octree_access.hpp"
#include "core/steering/solver.hpp"
#include "throng/schema/avoidance.hpp"

namespace throng {
namespace detail {

struct AvoidanceState {
    AvoidanceState(const Context& resolved, int neighborCount)
        : context(resolved),
          solver(resolved),
          neighbors(resolved, neighborCount),
          types(resolved.allocator),
          tree(OctreeAccess::make(resolved)),
          centers(resolved.allocator),
          extents(resolved.allocator),
          groups(resolved.allocator) {}

    Context context;
    ChangeLock lock;
    AvoidanceSolver solver;
    NeighborSearch neighbors;      ///< each agent is a kind of its own
    Array<simd::AgentType> types;  ///< and a type
    Octree tree;

    // What the tree is built from.
    Array<float> centers;
    Array<Extent> extents;
    Array<std::uint32_t> groups;
};

namespace {

constexpr std::size_t kGrain = 4096;
constexpr float kMaxSize = 10000;
constexpr float kMaxAgentSpeed = 1e6F;

/// Calls check(name, value, low, high) on each number until it returns false.
template <class Check>
bool forEachNumber(const AvoidanceDef& def, const Check& check) {
    bool passes = true;
    forEachField(def, [&]<class T>(const Field<T>& field, T value) {
        if constexpr (std::is_signed_v<T>)
            passes = passes && check(field.member, value, field.low, field.high);
    });
    return passes;
}

template <class Check>
bool forEachNumber(const AvoidanceAgent& agent, const Check& check) {
    const auto parts = [&](const char* name, Vec3 vector, float limit) {
        return check(name, vector.x, -limit, limit) && check(name, vector.y, -limit, limit) &&
               check(name, vector.z, -limit, limit);
    };
    return parts("a part of feet", agent.feet, static_cast<float>(kMaxCoordinate)) &&
           parts("a part of velocity", agent.velocity, kMaxAgentSpeed) &&
           parts("a part of wish", agent.wish, kMaxAgentSpeed) &&
           check("radius", agent.radius, 1, kMaxSize) &&
           check("halfHeight", agent.halfHeight, agent.radius, kMaxSize) &&
           check("maxSpeed", agent.maxSpeed, 0, kMaxAgentSpeed) &&
           check("maxAcceleration", agent.maxAcceleration, 0, 1e9F) && forEachNumber(agent.def, check);
}

Status firstFault(const AvoidanceAgent& agent) {
    Status status;
    forEachNumber(agent, [&](const char* name, float value, float low, float high) {
        status = checkRange(name, value, low, high);
        return status.ok();
    });
    return status;
}

simd::NeighborQuery agentQuery(const AvoidanceAgent& agent, float seconds) {
    const float range =
        std::max(agent.def.range - agent.radius, 2 * std::max(agent.radius, agent.maxSpeed * seconds));
    return {agent.def.weight < simd::kUnyielding ? range : 0, 0,
            static_cast<std::int32_t>(agent.def.avoidGroups),
            static_cast<std::int32_t>(agent.def.ignoreGroups)};
}

Status rebuildTree(AvoidanceState& state, Strided<const AvoidanceAgent> agents, float seconds) {
    const std::size_t count = agents.size();
    state.centers.resize(3 * count);
    state.extents.resize(count);
    state.groups.resize(count);
    state.neighbors.queries.resize(count + 1);
    float* const centers = state.centers.data();
    std::atomic<bool> valid = true;
    state.context.forEachRange(count, kGrain, [&](std::size_t begin, std::size_t end) {
        const auto within = [](const char*, float value, float low, float high) {
            return value >= low && value <= high;
        };
        for (std::size_t i = begin; i < end; ++i) {
            const AvoidanceAgent agent = agents[i];
            if (!forEachNumber(agent, within)) valid = false;
            centers[i] = agent.feet.x;
            centers[count + i] = agent.feet.y;
            centers[2 * count + i] = agent.feet.z + agent.halfHeight;
            state.extents[i] = Extent::capsule(agent.radius, agent.halfHeight);
            state.groups[i] = agent.groups;
            state.neighbors.queries[i + 1] = agentQuery(agent, seconds);
        }
    });
    for (std::size_t i = 0; !valid && i < count; ++i) {
        if (const Status fault = firstFault(agents[i]); !fault)
            return invalid("agent ", i, ": ", fault.message());
    }
    return state.tree.rebuild(
        {.positions = Positions({centers, count}, {centers + count, count}, {centers + 2 * count, count}),
         .groups = state.groups,
         .extents = state.extents});
}

Vec3 capped(Vec3 vector, float longest) {
    vector.z = 0;
    const float squared = dot(vector, vector);
    return squared > longest * longest ? vector * (longest / std::sqrt(squared)) : vector;
}

/// Nothing is remembered between calls, so one who is held up insists at once, and earlier agents go first.
void describe(AvoidanceState& state, const AvoidanceAgent& agent, std::size_t index, float seconds) {
    const Vec3 desired = capped(agent.wish, agent.maxSpeed);
    const Vec3 free = agent.velocity + capped(desired - agent.velocity, agent.maxAcceleration * seconds);
    const bool yields = agent.def.weight < simd::kUnyielding;
    const Vec3 intent = yields ? desired : free;
    const Vec3 heading = headingOf(intent);
    const bool crawls = dot(agent.velocity, desired) < simd::kCrawl * dot(desired, desired);
    const std::uint32_t place = state.neighbors.placeOf()[index];
    state.types[index] = {.range = agent.def.range,
                          .horizon = agent.def.horizon,
                          .avoidGroups = static_cast<std::int32_t>(agent.def.avoidGroups),
                          .ignoreGroups = static_cast<std::int32_t>(agent.def.ignoreGroups),
                          .maxAcceleration = agent.maxAcceleration};
    state.solver.roles[place] = static_cast<std::int32_t>(index << simd::kRoleBits) |
                                (yields ? simd::kSeen | simd::kSteered | simd::kAvoids : simd::kSeen);
    state.solver.bodies[place] = {
        {.x = agent.feet.x,
         .y = agent.feet.y,
         .radius = agent.radius,
         .weight = std::min(agent.def.weight, simd::kUnyielding),
         .velocityX = agent.velocity.x,
         .velocityY = agent.velocity.y,
         .intentX = intent.x,
         .intentY = intent.y,
         .z = agent.feet.z + agent.halfHeight,
         .halfHeight = agent.halfHeight,
         .groups = static_cast<std::int32_t>(agent.groups),
         .flags = (heading == Vec3{} ? simd::kIdle : 0) | (crawls ? simd::kInsists : 0),
         .headingX = heading.x,
         .headingY = heading.y,
         .toGo = simd::kEndless,
         .priority = -static_cast<float>(index)}};
    state.solver.plans[place] = {.desiredX = desired.x,
                                 .desiredY = desired.y,
                                 .freeX = free.x,
                                 .freeY = free.y,
                                 .maxSpeed = agent.maxSpeed};
}

Vec3 velocityOf(const AvoidanceSolver& solver, std::size_t place, float seconds) {
    if ((solver.roles[place] & simd::kSteered) == 0)
        return {solver.plans[place].freeX, solver.plans[place].freeY, 0};
    const simd::Steering& steering = solver.results[place];
    const Vec3 velocity = {steering.velocityX, steering.velocityY, 0};
    return solver.crossesBoundary(place, velocity * seconds) ? Vec3{} : velocity;
}

}  // namespace
}  // namespace detail

using namespace detail;

Result<Avoidance> Avoidance::create(const Runtime& runtime, int neighbors) {
    return guarded([&]() -> Result<Avoidance> {
        THRONG_TRY(checkRange("neighbors", neighbors, 1, kMaxAvoidanceNeighbors));
        const Result<Context> context = Context::resolve(runtime);
        THRONG_TRY(context.status());
        return Avoidance(makeOwned<AvoidanceState>(context->allocator, *context, neighbors));
    });
}

Status Avoidance::setBoundary(Strided<const BoundaryEdge> edges) {
    THRONG_LOCK(state_->lock);
    return guarded([&] { return state_->solver.setBoundary(edges, {}); });
}

Status Avoidance::steer(Strided<const AvoidanceAgent> agents, float seconds, Strided<Vec3> velocities) {
    THRONG_LOCK(state_->lock);
    return guarded([&]() -> Status {
        const std::size_t count = agents.size();
        THRONG_TRY(checkRange("the step's length in seconds", seconds, kShortestSteering, 3600));
        THRONG_TRY(checkRange("the number of agents", count, 0, kMaxAgents));
        if (velocities.size() != count)
            return invalid("there are ", velocities.size(), " velocities for ", count, " agents");
        AvoidanceState& state = *state_;
        THRONG_TRY(rebuildTree(state, agents, seconds));
        state.neighbors.find(state.tree, count,
                             [](std::uint32_t id) { return static_cast<std::int32_t>(id + 1); });
        state.solver.arrange(count);
        state.types.resize(count);
        state.context.forEachRange(count, kGrain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) describe(state, agents[i], i, seconds);
        });
        state.solver.solve({state.tree, state.neighbors, state.types.data()}, seconds);
        state.context.forEachRange(count, kGrain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i)
                velocities.set(i, velocityOf(state.solver, state.neighbors.placeOf()[i], seconds));
        });
        return {};
    });
}

}  // namespace throng
