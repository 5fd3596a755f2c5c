// Gravity that is not down. docs/internals.md has the method.
#pragma once

#include "simd/movement/motion_data.hpp"

namespace throng::simd {

/// A world has none of these until it needs one. Each `up` is a unit vector in the world's axes, or zero for
/// +Z, which is never stored as itself.
struct alignas(64) GravityBlock {
    /// The capsule's axis. Every vector and angle of the other blocks is in the frame along it, but for
    /// anchors, goals, requested velocities and the held input of one who does not wander.
    Column3 up;
    Column3 shownUp;  ///< it changes smoothly, and the capsule keeps within about a degree of it
    Column3 swing;    ///< the change in that over the last step
    /// How far that turn took the feet, in the world's axes. It is no part of `moved`, which others take for
    /// walking, and contacts may take back.
    Column3 turnShift;
    Column3 ownUp;    ///< outside all volumes
    Column3 spawnUp;  ///< what that was at its spawn
};

/// Characters avoid and block each other while the cosine between their axes is at least this: 30 degrees.
inline constexpr float kLeastAlignment = 0.866F;

/// A part of a host's vector that is less than this share of it, once it is in a frame, is rounding.
inline constexpr float kRoundingShare = 1e-5F;

/// The capsules' axes, for kernels that know characters by id.
struct CrowdUps {
    const GravityBlock* blocks;  ///< null if everyone is upright
    const std::uint32_t* slots;
    std::uint32_t count;  ///< of slots
    float largestHalfHeight;
};

struct alignas(64) LeanBlock {
    Column3 up, shownUp;
    Column3 lag;  ///< to add to that, for an earlier moment
};

/// A batch of read-back. The angles come in each character's frame, and leave about the world's axes. Every
/// array has room for whole blocks.
struct ShownAngles {
    const LeanBlock* leans;
    float *pitches, *yaws, *rolls;
    float* ownYaws;  ///< gets those about the ups that are shown
    int count;
};

/// One character's place in the blocks.
struct BlocksOfOne {
    MotionBlock& motion;
    DriveBlock& drive;
    PursuitBlock& pursuit;
    GravityBlock& gravity;
    ControlBlock* control;    ///< may be null
    BeforeMoveBlock* before;  ///< likewise
    int lane;
};

}  // namespace throng::simd
