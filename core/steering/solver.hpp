#pragma once

#include <span>

#include "core/base/context.hpp"
#include "core/base/memory.hpp"
#include "core/steering/zones.hpp"
#include "simd/avoidance/kernels.hpp"
#include "throng/avoidance.hpp"
#include "throng/octree.hpp"

namespace throng::detail {

/// Ids share a word with a distance in the neighbour search.
inline constexpr std::size_t kMaxAgents = std::size_t{1} << 24;
/// A shorter step moves nobody, in seconds.
inline constexpr float kShortestSteering = 1e-6F;

/// The rows that the avoidance kernel reads and writes, in the order of a crowd's tree. A step is
/// arrange(), then filling in the roles and agents of those who take part, then solve().
class AvoidanceSolver {
public:
    /// Throws std::bad_alloc.
    AvoidanceSolver(const Context& context, int neighbors);

    /// Edges are kept relative to `origin`, as agents are.
    Status setBoundary(Strided<const BoundaryEdge> edges, Vec3d origin);
    /// The same, from each edge's start relative to the origin and the way to its end.
    Status setEdges(Strided<const Vec3> starts, Strided<const Vec3> ways);
    [[nodiscard]] bool hasBoundary() const { return !edges_.empty(); }
    [[nodiscard]] std::size_t edgeCount() const { return edges_.size(); }
    /// Whether a row that has been steered would cross an edge with this move. The kernel heeds only the
    /// nearest few, so a move that could reach any is checked against all.
    [[nodiscard]] bool crossesBoundary(std::size_t row, Vec3 move) const;

    /// After this, a step with that many rows and ids below `idLimit` allocates nothing.
    void reserve(std::size_t rows, std::size_t idLimit);
    /// Gives each object of the tree a row and no role, and each blocker a row after those.
    void arrange(const Octree& crowd, std::span<const std::uint32_t> blockerIds, std::size_t idLimit);
    /// `blockers` may be null.
    void solve(const Octree& crowd, const Octree* blockers, float seconds);

    Array<std::uint32_t> rowOf;  ///< by id
    Array<std::int32_t> roles;
    Array<simd::Agent> agents;
    Array<simd::Steering> results;

    static void visitState(const Archive<AvoidanceSolver>& archive);

private:
    [[nodiscard]] std::size_t countFullLists(std::size_t begin, std::size_t end) const;

    Context context_;
    const simd::AvoidanceKernels& kernels_;
    int neighbors_;
    Array<simd::Edge> edges_;
    Octree boundary_;
};

}  // namespace throng::detail
