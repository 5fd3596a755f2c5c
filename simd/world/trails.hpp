// Counts down the distance to each character's next stamp.
#pragma once

#include "simd/world/agents.hpp"

namespace throng::simd {

struct TrailArgs {
    const MotionBlock* motion;
    DriveBlock* drive;
    const AgentType* types;
    std::int32_t groups;
    const StepBlock* steps;  ///< may be null
};

struct TrailKernels {
    /// Takes the last step's walk from DriveBlock::untilStamp. `begin` must start a block.
    void (*countDown)(const TrailArgs& args, std::uint32_t begin, std::uint32_t end);
};

THRONG_DECLARE_KERNELS(TrailKernels, trailKernels)

}  // namespace throng::simd
