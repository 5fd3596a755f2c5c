#pragma once

#include <cstdint>

#include "simd/collision/level_data.hpp"
#include "simd/movement/gravity_data.hpp"
#include "simd/movement/scenery_data.hpp"
#include "simd/movement/type_data.hpp"
#include "simd/target.hpp"

namespace throng::simd {

struct Impact {
    float normal[3];
    float speed;  ///< into the surface
    PlacementTag placement;
};

enum MoveNews : std::int32_t {
    kLanded = 1,
    kHit = 2,
    kCarried = 4,
    kCaught = 8,
    kDisplaced = 16,  ///< across the ground, by a moving piece
};

/// Of a character that has news, has fallen out, or is not in the mode last reported.
struct MoveReport {
    std::uint32_t slot;
    std::int32_t news;
    std::int32_t flags;  ///< as the move left them
    Impact landing, hit;
};

/// A box that those with another gravity fall out of, by `depth` along it.
struct FallOutBox {
    float center[3], halfSize[3];
    float depth;
};

struct MoveArgs {
    MotionBlock* blocks;
    ControlBlock* control;  ///< may be null
    const MotionType* types;
    LevelView level;
    std::int32_t pieceLimit;  ///< the length of level.pieces
    ChangeView changes;
    VolumeView volumes;
    float seconds;
    float longestSubstep;
    std::int32_t maxSubsteps;
    float fallOutZ;     ///< feet below this get kFellOut
    float fastestBase;  ///< the most speed that a moving floor passes on
    bool cacheContacts;
    MoveReport* reports;      ///< room for one a slot; a call lists its own from its first slot's place
    BeforeMoveBlock* before;  ///< may be null
    const StepBlock* steps;   ///< likewise
    GravityBlock* gravity;    ///< likewise
    FallOutBox fallOutBox;
};

/// What turning capsules needs beyond their move.
struct TurnArgs {
    DriveBlock* drive;
    PursuitBlock* pursuit;
    GravityView volumes;
};

struct alignas(64) ShiftBlock {
    Column3 by;                        ///< a walker takes only the horizontal part
    std::int32_t metWall[kBlockSize];  ///< set to 1 for those whom the level stopped or turned
};

struct MoveTotals {
    double distance;
    std::uint32_t grounded, fellOut, moves, solvedMoves, trapped, reports;
};

struct ControlArgs {
    MotionBlock* motion;
    ControlBlock* control;
    const MotionType* types;
    float seconds;
    float fastestKick;  ///< the most speed that an impulse or a launch leaves
};

struct DriveArgs {
    MotionBlock* motion;
    DriveBlock* drive;
    const StepBlock* steps;  ///< may be null
    float seconds;
    const GravityBlock* gravity;  ///< may be null
    float center[3];              ///< of the box that wanderers keep to
    float halfSize[3];
};

struct PursuitArgs {
    MotionBlock* motion;
    PursuitBlock* pursuit;
    const MotionType* types;
    const StepBlock* steps;  ///< may be null
    float seconds;
    const GravityBlock* gravity;  ///< may be null
};

struct CenterArgs {
    const MotionBlock* blocks;
    const GravityBlock* gravity;  ///< may be null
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
    /// Turns the view, adds the input that is relative to it, and applies impulses, forces and launches.
    void (*control)(const ControlArgs& args, std::uint32_t begin, std::uint32_t end);
    MoveTotals (*move)(const MoveArgs& args, std::uint32_t begin, std::uint32_t end);
    /// After the move, takes these slots a little further through the level. It changes no velocity.
    void (*shift)(const MoveArgs& args, std::uint32_t begin, std::uint32_t end, ShiftBlock* shifts);
    /// The same for one, and it writes no other lane. Returns whether it met a wall.
    bool (*shiftOne)(const MoveArgs& args, MotionBlock& block, int lane, const float* by);
    /// Writes capsule centres relative to the origin.
    void (*centers)(const CenterArgs& args, std::uint32_t begin, std::uint32_t end);
    /// Has a newly placed character walk, fall or swim as suits the place, unless it is in another mode.
    /// It is not moved, unless it was `justPlaced` where it must pass through a triangle to get clear.
    void (*findFooting)(const LevelView& level, const VolumeView& volumes, const MotionType& type,
                        MotionBlock& block, const GravityBlock* gravity, int lane, bool justPlaced);
    /// Only that move, for one that keeps its footing.
    void (*leaveSolids)(const LevelView& level, const MotionType& type, MotionBlock& block,
                        const GravityBlock* gravity, int lane);
    /// Whether a character fits there, on a floor and not shut inside a solid. The feet are in the world's
    /// axes, and `up` is in its stored form, or null.
    bool (*canStand)(const LevelView& level, const MotionType& type, const float* anchor, const float* feet,
                     const float* up);

    // For a world with gravity blocks. Each `up` is in its stored form.

    /// After the move, turns the capsules toward their gravity. `begin` may be any slot.
    void (*turn)(const MoveArgs& move, const TurnArgs& args, std::uint32_t begin, std::uint32_t end);
    /// Turns one about its feet at once, whatever is in the way.
    void (*standAlong)(const BlocksOfOne& own, const float* up);
    /// Replaces `up` with that of the volume at a point, if there is one.
    void (*findUp)(const GravityView& volumes, const float* anchor, const float* offset, float* up);
    void (*showAngles)(const ShownAngles& batch);
};

THRONG_DECLARE_KERNELS(MovementKernels, movementKernels)

}  // namespace throng::simd
