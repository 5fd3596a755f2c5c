// The part of following a way that every navigator does in every step.
#pragma once

#include "simd/movement/motion_data.hpp"

namespace throng::simd {

/// A face whose normal has a smaller Z is a wall, and no slanted riser.
inline constexpr float kLeastRiserZ = 0.05F;

/// How many times as long one at the far level of detail trusts its plan.
inline constexpr float kFarPlanScale = 3;

struct FollowArgs {
    const MotionBlock* motion;
    PursuitBlock* pursuit;
    const StepBlock* steps;  ///< may be null
    float seconds;
    float haste;          ///< how many times as fast as the clock the time to a plan runs out
    float heldUpSeconds;  ///< the longest that one who is held up goes without a plan
};

struct FollowCounts {
    int due, tracking;
};

struct FollowKernels {
    /// Counts down to each navigator's next plan. Lists the slots of those that are due for one, and of the
    /// others that track a character. `begin` must start a block, and the lists have room for whole blocks.
    FollowCounts (*countDown)(const FollowArgs& args, std::uint32_t begin, std::uint32_t end,
                              std::int32_t* due, std::int32_t* tracking);
};

THRONG_DECLARE_KERNELS(FollowKernels, followKernels)

}  // namespace throng::simd
