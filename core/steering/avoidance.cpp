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
    AvoidanceState(const Context& resolved, int neighbors)
        : context(resolved),
          solver(resolved),
          scratch(resolved.allocator),
          neighborCount(neighbors),
          ids(resolved.allocator),
          types(resolved.allocator),
          tree(OctreeAccess::make(resolved)),
          centers(resolved.allocator),
          extents(resolved.allocator),
          groups(resolved.allocator) {}

    Context context;
    ChangeLock lock;
    AvoidanceSolver solver;
    Scratch scratch;
    int neighborCount;
    Array<std::uint32_t> ids;      ///< 0, 1, 2...: an agent's id is its row
    Array<simd::AgentType> types;  ///< one for each agent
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

Status rebuildTree(AvoidanceState& state, Strided<const AvoidanceAgent> agents) {
    const std::size_t count = agents.size();
    state.centers.resize(3 * count);
    state.extents.resize(count);
    state.groups.resize(count);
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
    state.ids[index] = static_cast<std::uint32_t>(index);
    state.types[index] = {.range = agent.def.range,
                          .horizon = agent.def.horizon,
                          .avoidGroups = static_cast<std::int32_t>(agent.def.avoidGroups),
                          .ignoreGroups = static_cast<std::int32_t>(agent.def.ignoreGroups),
                          .maxAcceleration = agent.maxAcceleration};
    state.solver.roles[index] = static_cast<std::int32_t>(index << simd::kRoleBits) |
                                (yields ? simd::kSeen | simd::kSteered | simd::kAvoids : simd::kSeen);
    state.solver.bodies[index] = {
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
    state.solver.plans[index].plan = {.desiredX = desired.x,
                                      .desiredY = desired.y,
                                      .freeX = free.x,
                                      .freeY = free.y,
                                      .maxSpeed = agent.maxSpeed};
}

Vec3 velocityOf(const AvoidanceSolver& solver, const AvoidanceAgent& agent, std::size_t row, float seconds) {
    if ((solver.roles[row] & simd::kSteered) == 0)
        return {solver.plans[row].plan.freeX, solver.plans[row].plan.freeY, 0};
    const simd::Steering& steering = solver.plans[row].steering;
    const Vec3 velocity = {steering.velocityX, steering.velocityY, 0};
    const bool crosses = AvoidanceSolver::mayCross(steering.clearance, velocity * seconds) &&
                         solver.crossesBoundary(agent.feet, velocity * seconds, agent.halfHeight);
    return crosses ? Vec3{} : velocity;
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
        THRONG_TRY(rebuildTree(state, agents));
        state.solver.carve(state.scratch, count);
        state.ids.resize(count);
        state.types.resize(count);
        state.context.forEachRange(count, kGrain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) describe(state, agents[i], i, seconds);
        });
        state.solver.solve(state.tree, nullptr,
                           {.rowOf = state.ids.data(),
                            .ids = state.ids.data(),
                            .types = state.types.data(),
                            .neighborCount = state.neighborCount,
                            .furthest = std::numeric_limits<float>::infinity(),
                            .seconds = seconds,
                            .stepSeconds = seconds});
        state.context.forEachRange(count, kGrain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i)
                velocities.set(i, velocityOf(state.solver, agents[i], i, seconds));
        });
        return {};
    });
}

}  // namespace throng
