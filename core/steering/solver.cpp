#include "core/steering/solver.hpp"

#include "core/level/geometry.hpp"
#include "core/spatial/octree_access.hpp"

namespace throng::detail {

static_assert(kMaxAvoidanceNeighbors == simd::kMostNeighbors);

AvoidanceSolver::AvoidanceSolver(const Context& context)
    : roles(context.allocator),
      bodies(context.allocator),
      plans(context.allocator),
      results(context.allocator),
      context_(context),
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

bool AvoidanceSolver::crossesBoundary(std::size_t place, Vec3 move) const {
    const float clearance = results[place].clearance;
    if (2 * (move.x * move.x + move.y * move.y) < clearance * clearance) return false;
    const simd::AgentBody& body = bodies[place];
    return crossesBoundary({body.x, body.y, body.z - body.halfHeight}, move, body.halfHeight);
}

bool AvoidanceSolver::crossesBoundary(Vec3 feet, Vec3 move, float halfHeight) const {
    return kernels_.crossesBoundary(OctreeAccess::view(boundary_), edges_.data(),
                                    {{feet.x, feet.y, feet.z}, {move.x, move.y}, halfHeight});
}

void AvoidanceSolver::reserve(std::size_t places) {
    reserveFor(roles, places + simd::kMaxWidth);
    reserveFor(bodies, places);
    reserveFor(plans, places);
    reserveFor(results, places);
}

void AvoidanceSolver::arrange(std::size_t places) {
    roles.assign(places + simd::kMaxWidth, 0);
    bodies.resize(places);
    plans.resize(places);
    results.resize(places);
}

void AvoidanceSolver::solve(const Scene& scene, float seconds) {
    constexpr std::size_t kSteerGrain = 512;
    const simd::SteerArgs args = {
        .ids = scene.crowd.ids().data(),
        .roles = roles.data(),
        .bodies = bodies.data(),
        .plans = plans.data(),
        .types = scene.types,
        .neighbors = scene.neighbors.lists(),
        .blockers = scene.blockers != nullptr ? OctreeAccess::view(*scene.blockers) : simd::Tree{},
        .placeOf = scene.neighbors.placeOf(),
        .boundary = OctreeAccess::view(boundary_),
        .edges = edges_.data(),
        .walls = scene.walls,
        .seconds = seconds,
        .results = results.data()};
    context_.inZone(zones::kSteer, bodies.size(), [&] {
        context_.forEachRange(bodies.size(), kSteerGrain, [&](std::size_t begin, std::size_t end) {
            kernels_.steer(args, static_cast<int>(begin), static_cast<int>(end));
        });
    });
}

}  // namespace throng::detail
