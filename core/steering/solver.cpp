#include "core/steering/solver.hpp"

#include <atomic>

#include "core/level/geometry.hpp"
#include "core/spatial/octree_access.hpp"

namespace throng::detail {

static_assert(kMaxAvoidanceNeighbors == simd::kMostNeighbors);

AvoidanceSolver::AvoidanceSolver(const Context& context)
    : context_(context),
      kernels_(simd::avoidanceKernels(context.target)),
      edges_(context.allocator),
      boundary_(OctreeAccess::make(context)) {}

Status AvoidanceSolver::setBoundary(Strided<const BoundaryEdge> edges, Vec3d origin) {
    if (edges.size() > kMaxAgents) {
        return fail(ErrorCode::LimitExceeded, "there are ", edges.size(), " boundary edges; the limit is ",
                    kMaxAgents);
    }
    Array<Vec3> starts(edges.size(), context_.allocator), ways(edges.size(), context_.allocator);
    for (std::size_t i = 0; i < edges.size(); ++i) {
        THRONG_TRY(checkPosition(edges[i].from, "the start of boundary edge ", i));
        THRONG_TRY(checkPosition(edges[i].to, "the end of boundary edge ", i));
        starts[i] = narrowed(edges[i].from - origin);
        ways[i] = narrowed(edges[i].to - origin) - starts[i];
    }
    return setEdges(starts, ways);
}

Status AvoidanceSolver::setEdges(Strided<const Vec3> starts, Strided<const Vec3> ways) {
    Array<simd::Edge> packed(starts.size(), context_.allocator);
    Array<Vec3> centers(starts.size(), context_.allocator);
    Array<Extent> extents(starts.size(), context_.allocator);
    for (std::size_t i = 0; i < starts.size(); ++i) {
        const Vec3 from = starts[i];
        const Vec3 along = ways[i];
        const float flatSquared = std::max(along.x * along.x + along.y * along.y, 1e-12F);
        packed[i] = {{from.x, from.y, from.z}, 0, {along.x, along.y, along.z}, 1 / flatSquared};
        centers[i] = from + along * 0.5F;
        extents[i] = Extent::box(Vec3{std::abs(along.x), std::abs(along.y), std::abs(along.z)} * 0.50001F);
    }
    THRONG_TRY(boundary_.rebuild({.positions = Strided<const Vec3>(centers), .extents = extents}));
    edges_ = std::move(packed);
    return {};
}

bool AvoidanceSolver::crossesBoundary(Vec3 feet, Vec3 move, float halfHeight, Vec3 up) const {
    return kernels_.crossesBoundary(
        OctreeAccess::view(boundary_), edges_.data(),
        {{feet.x, feet.y, feet.z}, {move.x, move.y}, halfHeight, {up.x, up.y, up.z}});
}

void AvoidanceSolver::reserve(Scratch& scratch, std::size_t rows) {
    scratch.reserve<simd::AgentBody, simd::PlanOrSteering, std::int32_t>(rows + simd::kMaxWidth);
}

void AvoidanceSolver::carve(Scratch& scratch, std::size_t rows) {
    scratch.carve(rows + simd::kMaxWidth, bodies, plans, roles);
}

void AvoidanceSolver::solve(const Octree& crowd, const Octree* blockers, simd::SteerArgs args) {
    args.crowd = OctreeAccess::view(crowd);
    args.crowdSize = static_cast<int>(crowd.size());
    args.roles = roles;
    args.bodies = bodies;
    args.plans = plans;
    if (blockers != nullptr) args.blockers = OctreeAccess::view(*blockers);
    args.boundary = OctreeAccess::view(boundary_);
    args.edges = edges_.data();
    // Smaller tasks fill their vectors less well, but most of a task may have no turn, and cores must not
    // wait for one.
    const bool hasTasksEnough =
        crowd.size() >= std::size_t{4} * context_.executor.threadCount() * simd::kSteerGrain;
    const std::size_t grain = hasTasksEnough ? simd::kSteerGrain : simd::kSteerGrain / 2;
    context_.inZone(zones::kSteer, crowd.size(), [&](Zone& zone) {
        std::atomic<std::uint64_t> steered = 0, fullLists = 0;
        context_.forEachRange(crowd.size(), grain, [&](std::size_t begin, std::size_t end) {
            const simd::SteerTotals totals =
                kernels_.steer(args, static_cast<int>(begin), static_cast<int>(end));
            if (context_.profiler == nullptr) return;
            steered += totals.steered;
            fullLists += totals.fullLists;
        });
        zone.slowItems = steered;
        zone.truncatedItems = fullLists;
    });
}

}  // namespace throng::detail
