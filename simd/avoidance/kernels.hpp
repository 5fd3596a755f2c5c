#pragma once

#include "simd/avoidance/agent_data.hpp"
#include "simd/collision/level_data.hpp"
#include "simd/spatial/neighbors.hpp"
#include "simd/target.hpp"

namespace throng::simd {

/// The level, for positions that are relative to `origin`.
struct Walls {
    LevelView level;
    double origin[3];
};

/// Agents are by place in the crowd's tree. A tree of height 0 is empty.
struct SteerArgs {
    const std::uint32_t* ids;
    const std::int32_t* roles;  ///< AgentRole, under a row of `types`; padded by a vector
    const AgentBody* bodies;
    const AgentPlan* plans;
    const AgentType* types;
    NeighborLists neighbors;
    Tree blockers;                 ///< capsules that have already made this step's move
    const std::uint32_t* placeOf;  ///< by id
    Tree boundary;                 ///< of boxes, with indices into `edges` as ids
    const Edge* edges;
    Walls walls;
    float seconds;
    Steering* results;
};

/// A horizontal move by feet that may stand `height` above or below an edge.
struct Stride {
    float from[3], move[2], height;
};

struct AvoidanceKernels {
    /// `firstPlace` is a multiple of kMaxWidth.
    void (*steer)(const SteerArgs& args, int firstPlace, int endPlace);
    bool (*crossesBoundary)(const Tree& boundary, const Edge* edges, const Stride& stride);
};

THRONG_DECLARE_KERNELS(AvoidanceKernels, avoidanceKernels)

}  // namespace throng::simd
