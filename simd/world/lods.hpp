// Chooses each character's level of detail, and with it when and how far it steps.
#pragma once

#include "simd/avoidance/agent_type.hpp"
#include "simd/movement/gravity_data.hpp"
#include "simd/movement/motion_data.hpp"
#include "simd/movement/scenery_data.hpp"
#include "simd/movement/type_data.hpp"

namespace throng::simd {

/// One of the two levels below the full one.
struct LodBand {
    float distance;  ///< from which it applies
    float seconds;   ///< between two turns
    float phase;     ///< how far its cycle of turns has come, from 0 to 1
};

struct Viewpoint {
    float x, y, z;  ///< relative to the origin
};

struct LodArgs {
    MotionBlock* motion;
    DriveBlock* drive;
    const PursuitBlock* pursuit;
    const GravityBlock* gravity;  ///< may be null
    StepBlock* steps;
    const MotionType* types;
    const AgentType* agentTypes;
    Origin origin;
    ChangeView changes;
    const Viewpoint* viewpoints;
    std::int32_t viewpointCount;
    std::int32_t groups;
    LodBand reduced, far;
    float seconds;
};

/// `begin` must start a block.
struct LodKernels {
    /// Lists the slots that a change of the level may touch, and returns their count. `slots` has room for
    /// the whole blocks.
    int (*findDisturbed)(const LodArgs& args, std::uint32_t begin, std::uint32_t end, std::int32_t* slots);
    /// Writes the steps. Returns whether anyone's differs from the world's.
    bool (*schedule)(const LodArgs& args, std::uint32_t begin, std::uint32_t end);
};

THRONG_DECLARE_KERNELS(LodKernels, lodKernels)

}  // namespace throng::simd
