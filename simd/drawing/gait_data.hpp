// Gaits as the kernels store them.
#pragma once

#include "simd/movement/motion_data.hpp"

namespace throng::simd {

/// Each gain is the change over the last step. All zeros stands, and shows no clip.
struct alignas(64) GaitBlock {
    float phase[kBlockSize], phaseGain[kBlockSize];  ///< before the offset that its id gives it
    Column2 velocity, velocityGain;                  ///< smoothed, along its own axes

    /// A row of the animator's. While it is 0, so is all that follows.
    std::int32_t clip[kBlockSize];
    float time[kBlockSize], timeGain[kBlockSize];
    float weight[kBlockSize], weightGain[kBlockSize];
    // These let a clip run on while it blends out, when it has no player.
    float length[kBlockSize];
    float loop[kBlockSize];  ///< the length of the part that repeats, which ends with the clip; 0 for none
    float rate[kBlockSize];
};

/// What a client shows of the server's characters in one step, which is not in their lanes. It is all zeros
/// for the others.
struct alignas(64) ReplicaBlock {
    Column2 walked;  ///< in its frame
    std::int32_t falls[kBlockSize];
    std::int32_t clip[kBlockSize];  ///< a row of the animator's, or 0
    float clipPhase[kBlockSize];
};

}  // namespace throng::simd
