// Carries characters from movement's blocks to avoidance's rows, and the answers back.
#pragma once

#include "simd/avoidance/agent_data.hpp"
#include "simd/movement/motion_data.hpp"
#include "simd/movement/type_data.hpp"

namespace throng::simd {

struct AgentArgs {
    MotionBlock* motion;
    PursuitBlock* pursuit;
    const std::uint32_t* ids;  ///< by slot
    const MotionType* motionTypes;
    const AgentType* agentTypes;
    Origin origin;
    float seconds;
    std::int32_t leastRole;  ///< kSteered if there are blockers, which stop everyone

    const std::uint32_t* placeOf;  ///< by id
    std::int32_t* roles;
    AgentBody* bodies;
    AgentPlan* plans;
    const Steering* results;
};

/// `begin` must start a block. Host-driven characters are left out.
struct AgentKernels {
    void (*publish)(const AgentArgs& args, std::uint32_t begin, std::uint32_t end);
    void (*divert)(const AgentArgs& args, std::uint32_t begin, std::uint32_t end);
};

THRONG_DECLARE_KERNELS(AgentKernels, agentKernels)

}  // namespace throng::simd
