#pragma once

#include <cmath>

#include "core/base/context.hpp"
#include "core/base/memory.hpp"
#include "core/spatial/neighbor_search.hpp"
#include "core/steering/zones.hpp"
#include "simd/avoidance/kernels.hpp"
#include "throng/avoidance.hpp"
#include "throng/octree.hpp"

namespace throng::detail {

inline constexpr std::size_t kMaxAgents = std::size_t{1} << simd::kNeighborIdBits;
/// A shorter step moves nobody, in seconds.
inline constexpr float kShortestSteering = 1e-6F;

/// A horizontal unit vector, or zero.
inline Vec3 headingOf(Vec3 velocity) {
    const float speed = std::sqrt(velocity.x * velocity.x + velocity.y * velocity.y);
    return speed > 1e-3F ? Vec3{velocity.x / speed, velocity.y / speed, 0} : Vec3{};
}

/// The rows that the avoidance kernel reads and writes, by place in a crowd's tree. A step is arrange(), then
/// filling in the roles, bodies and plans of those who take part, then solve().
class AvoidanceSolver {
public:
    /// Throws std::bad_alloc.
    explicit AvoidanceSolver(const Context& context);

    /// Edges are kept relative to `origin`, as agents are.
    Status setBoundary(Strided<const BoundaryEdge> edges, Vec3d origin);
    /// The same, from each edge's start relative to the origin and the way to its end.
    Status setEdges(Strided<const Vec3> starts, Strided<const Vec3> ways);
    [[nodiscard]] bool hasBoundary() const { return !edges_.empty(); }
    [[nodiscard]] std::size_t edgeCount() const { return edges_.size(); }
    /// Whether one who has been steered would cross an edge with this move. The kernel considers only the
    /// nearest few, so a move that could reach any is checked against all.
    [[nodiscard]] bool crossesBoundary(std::size_t place, Vec3 move) const;
    /// The same for anyone, whose feet are relative to the origin.
    [[nodiscard]] bool crossesBoundary(Vec3 feet, Vec3 move, float halfHeight) const;

    /// After this, a step with that many places allocates nothing.
    void reserve(std::size_t places);
    /// Gives each place a row and no role.
    void arrange(std::size_t places);

    struct Scene {
        const Octree& crowd;
        NeighborSearch& neighbors;  ///< current for that tree
        const simd::AgentType* types;
        const Octree* blockers = nullptr;
        simd::Walls walls = {};
    };
    void solve(const Scene& scene, float seconds);

    Array<std::int32_t> roles;
    Array<simd::AgentBody> bodies;
    Array<simd::AgentPlan> plans;
    Array<simd::Steering> results;

    static void visitState(const Archive<AvoidanceSolver>& archive);

private:
    Context context_;
    const simd::AvoidanceKernels& kernels_;
    Array<simd::Edge> edges_;
    Octree boundary_;
};

}  // namespace throng::detail
