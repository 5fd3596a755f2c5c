// Carries characters from movement's blocks to avoidance's rows, and the answers back.
#pragma once

#include "simd/avoidance/agent_data.hpp"
#include "simd/movement/motion_data.hpp"
#include "simd/movement/type_data.hpp"

namespace throng::simd {

/// What a type of character brings to avoidance.
template <class Number, class Word>
struct AgentTypeOf {
    Number range, horizon, weight;
    Word role;  ///< AgentRole, of a walker
    Word avoidGroups, ignoreGroups, groups, unused;
};
using AgentType = AgentTypeOf<float, std::int32_t>;

struct AgentArgs {
    MotionBlock* motion;
    PursuitBlock* pursuit;
    const std::uint32_t* ids;  ///< by slot
    const MotionType* motionTypes;
    const AgentType* agentTypes;
    Origin origin;
    float seconds;
    std::int32_t leastRole;  ///< kSteered if there are blockers, which stop everyone

    const std::uint32_t* rowOf;  ///< by id
    std::int32_t* roles;
    Agent* agents;
    const Steering* results;
};

/// `begin` must start a block. Host-driven characters are left out.
struct AgentKernels {
    void (*publish)(const AgentArgs& args, std::uint32_t begin, std::uint32_t end);
    void (*divert)(const AgentArgs& args, std::uint32_t begin, std::uint32_t end);
};

THRONG_DECLARE_KERNELS(AgentKernels, agentKernels)

}  // namespace throng::simd
