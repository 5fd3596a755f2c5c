#pragma once

#include "simd/avoidance/agent_data.hpp"
#include "simd/spatial/neighbors.hpp"
#include "simd/target.hpp"

namespace throng::simd {

/// The most places that one call steers.
inline constexpr int kSteerGrain = 512;

/// Ids in all three trees are below 2^24. A tree of height 0 is empty.
struct SteerArgs {
    Tree crowd;  ///< of capsules. The agent at place p has row p
    int crowdSize;
    const std::int32_t* roles;   ///< AgentRole, by place, padded by a vector
    Tree blockers;               ///< capsules that have already made this step's move
    const std::uint32_t* rowOf;  ///< by id, in either tree
    const Agent* agents;
    Tree boundary;  ///< of boxes, with indices into `edges` as ids
    const Edge* edges;
    float seconds;
    int neighbors;
    Steering* results;  ///< by place
};

/// A horizontal move by feet that may stand `height` above or below an edge.
struct Stride {
    float from[3], move[2], height;
};

struct AvoidanceKernels {
    void (*steer)(const SteerArgs& args, int firstPlace, int endPlace);
    bool (*crossesBoundary)(const Tree& boundary, const Edge* edges, const Stride& stride);
};

THRONG_DECLARE_KERNELS(AvoidanceKernels, avoidanceKernels)

}  // namespace throng::simd
