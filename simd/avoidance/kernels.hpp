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

/// Each agent has a row, in any order. A tree of height 0 is empty.
struct SteerArgs {
    Tree crowd;  ///< of capsules. It may list some who have no row any more
    const std::int32_t*
        kinds;  ///< by place, and padded: kHidden for those and any others to leave out. May be null
    int crowdSize, rowCount;
    const std::uint32_t* rowOf;  ///< by id
    const std::uint32_t* ids;    ///< by row, as are the next three
    const std::int32_t* roles;   ///< AgentRole, under a row of `types`
    const AgentBody* bodies;
    PlanOrSteering* plans;  ///< of those with kSteered
    const AgentType* types;
    int neighborCount;
    float furthest;    ///< the greatest gap to a neighbour
    bool lacksBodies;  ///< of some who are listed, whose roles are then 0
    Tree blockers;     ///< capsules that have already made this step's move
    Tree boundary;     ///< of boxes, with indices into `edges` as ids
    const Edge* edges;
    Walls walls;
    float seconds;        ///< until an agent is steered again
    float stepSeconds;    ///< the same, with kForOneStep
    float lodSeconds[2];  ///< and with kForReducedStep and kForFarStep; 0 if nobody has those
    bool isLongStep;      ///< one of those two
    float leaderShare;    ///< of the speed at which a neighbour moves away, that an agent counts on
    CrowdUps ups;  ///< a body's centre is in the world's axes, and all else of an agent in its own frame
};

/// A horizontal move by feet that may stand `height` above or below an edge.
struct Stride {
    float from[3], move[2], height;
    float up[3];  ///< of the frame that the move is in; zero for the world's
};

inline constexpr int kSteerGrain = 512;

struct SteerTotals {
    int steered;
    int fullLists;  ///< of neighbours
};

struct AvoidanceKernels {
    /// Of the crowd's tree; kSteerGrain at most.
    SteerTotals (*steer)(const SteerArgs& args, int firstPlace, int endPlace);
    bool (*crossesBoundary)(const Tree& boundary, const Edge* edges, const Stride& stride);
};

THRONG_DECLARE_KERNELS(AvoidanceKernels, avoidanceKernels)

}  // namespace throng::simd
