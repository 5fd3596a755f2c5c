#pragma once

#include <cmath>

#include "core/base/context.hpp"
#include "core/base/scratch.hpp"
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

/// The rows that the avoidance kernel reads and writes, one for each agent. A step is carve(), then
/// filling in every role, the bodies of those who take part and the plans of those who are steered, then
/// solve().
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
    /// Whether this move would cross an edge. The feet are relative to the origin, and the move is in the
    /// frame along a stored up.
    [[nodiscard]] bool crossesBoundary(Vec3 feet, Vec3 move, float halfHeight, Vec3 up = {}) const;

    /// The kernel considers only the nearest few edges, so a move that could reach any is checked against
    /// all.
    [[nodiscard]] static bool mayCross(float clearance, Vec3 move) {
        return 2 * (move.x * move.x + move.y * move.y) >= clearance * clearance;
    }

    /// After this, a step with that many rows allocates nothing.
    static void reserve(Scratch& scratch, std::size_t rows);
    /// With room for whole blocks.
    void carve(Scratch& scratch, std::size_t rows);

    /// It fills in the trees, the boundary and its own rows.
    void solve(const Octree& crowd, const Octree* blockers, simd::SteerArgs args);

    std::int32_t* roles = nullptr;
    simd::AgentBody* bodies = nullptr;
    simd::PlanOrSteering* plans = nullptr;

    static void visitState(const Archive<AvoidanceSolver>& archive);

private:
    Context context_;
    const simd::AvoidanceKernels& kernels_;
    Array<simd::Edge> edges_;
    Octree boundary_;
};

}  // namespace throng::detail
