#pragma once

#include <cstdint>

#include "simd/collision/level_data.hpp"
#include "simd/movement/motion_data.hpp"
#include "simd/target.hpp"

namespace throng::simd {

struct MoveArgs {
    MotionBlock* blocks;
    const MotionType* types;
    LevelView level;
    float seconds;
    float terminalSpeed;
    float fallOutZ;  ///< feet below this get kFellOut
    bool cacheContacts;
};

struct MoveTotals {
    double distance;
    std::uint32_t grounded, fellOut, moves, solvedMoves, trapped;
};

struct DriveArgs {
    MotionBlock* motion;
    DriveBlock* drive;
    float seconds;
    float center[2];  ///< of the area that wanderers keep to
    float halfSize[2];
};

struct PursuitArgs {
    MotionBlock* motion;
    PursuitBlock* pursuit;
    const MotionType* types;
    float seconds;
};

struct CenterArgs {
    const MotionBlock* blocks;
    Origin origin;
    float* out[3];  ///< padded to whole blocks
};

/// Kernels that take slots [begin, end) need `begin` to start a block, and touch only those blocks.
struct MovementKernels {
    /// Adds held input to the pending input, choosing wanderers' headings first.
    void (*drive)(const DriveArgs& args, std::uint32_t begin, std::uint32_t end);
    /// Adds the input that takes seekers to their goals, or gives others the velocity they requested.
    void (*pursue)(const PursuitArgs& args, std::uint32_t begin, std::uint32_t end);
    /// After the move, lists the slots that have raised a report and returns their count. `slots` has room
    /// for the whole blocks.
    int (*reviewPursuit)(const PursuitArgs& args, std::uint32_t begin, std::uint32_t end,
                         std::int32_t* slots);
    MoveTotals (*move)(const MoveArgs& args, std::uint32_t begin, std::uint32_t end);
    /// Writes capsule centres relative to the origin.
    void (*centers)(const CenterArgs& args, std::uint32_t begin, std::uint32_t end);
    /// Gives a newly placed character its mode and floor, without moving it.
    void (*findFooting)(const LevelView& level, const MotionType& type, MotionBlock& block, int lane);
    /// Whether a character fits there, on a floor and not shut inside a solid.
    bool (*canStand)(const LevelView& level, const MotionType& type, const float* anchor, const float* feet);
};

THRONG_DECLARE_KERNELS(MovementKernels, movementKernels)

}  // namespace throng::simd
