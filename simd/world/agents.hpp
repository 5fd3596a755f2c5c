// Carries characters from movement's blocks to avoidance's rows, and the answers back.
#pragma once

#include "simd/avoidance/agent_data.hpp"
#include "simd/movement/gravity_data.hpp"
#include "simd/movement/type_data.hpp"

namespace throng::simd {

inline constexpr int kMostStepsPerTurn = 16;
inline constexpr std::int32_t kSteeringCycle = 720720;  ///< divisible by any number of steps

/// Avoidance decides at a rate of its own. The ground is divided into large cells, each with its time in a
/// cycle, so that every step does a share of the work and neighbours decide together.
struct SteeringTurn {
    std::int32_t start, length;  ///< the part of kSteeringCycle that this step covers
    float seconds;               ///< of a whole cycle
};

/// A grid over the ground that repeats every kMarkedSide cells.
struct CellMarks {
    std::int8_t* cells;  ///< null if it is not in use
    float perCm;
};
inline constexpr int kMarkedSide = 128;

[[maybe_unused]] static constexpr int markedCell(int x, int y) {
    return (y & (kMarkedSide - 1)) * kMarkedSide + (x & (kMarkedSide - 1));
}

/// Those within this gap of a blocker are steered in every step, in cm.
inline constexpr float kBlockerMargin = 100;

struct AgentArgs {
    MotionBlock* motion;
    PursuitBlock* pursuit;
    const std::uint32_t* ids;  ///< by slot
    const MotionType* motionTypes;
    const AgentType* agentTypes;
    Origin origin;
    const DriveBlock* drive;
    const StepBlock* steps;  ///< may be null
    Lod lastAvoidingLod;
    float seconds;
    SteeringTurn turn;
    float longestCycle;  ///< steps that take this many seconds give every cell a turn
    float furthest;      ///< the greatest gap between neighbours
    CellMarks blockers;
    CellMarks movers;  ///< of all who are not at rest, or with `steps` of all who are due. Neighbours are
                       ///< never two cells apart
    std::int8_t* restingBlocks;  ///< with `movers`: whether none of a block is among them

    // By slot, in whole blocks.
    std::int32_t* roles;
    AgentBody* bodies;
    PlanOrSteering* plans;
    const GravityBlock* gravity;  ///< may be null
};

/// `begin` must start a block. Host-driven characters get no role.
struct AgentKernels {
    void (*markMovers)(const AgentArgs& args, std::uint32_t begin, std::uint32_t end);
    /// Also keeps those who are not to be steered to their last decision. Returns how many are at rest.
    std::uint32_t (*publish)(const AgentArgs& args, std::uint32_t begin, std::uint32_t end);
    void (*divert)(const AgentArgs& args, std::uint32_t begin, std::uint32_t end);
};

THRONG_DECLARE_KERNELS(AgentKernels, agentKernels)

}  // namespace throng::simd
