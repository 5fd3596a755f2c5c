// What the parts of a step share while a run of characters goes through it.
#pragma once

#include "simd/collision/nearby_triangles.hpp"
#include "simd/movement/frames.hpp"
#include "simd/movement/kernels.hpp"
#include "simd/movement/own_step.hpp"

namespace throng::simd::THRONG_ISA {

/// Characters that go through all their substeps together; their blocks fit the first-level cache.
inline constexpr int kChunkSize = 128;
inline constexpr float kShortestSubstep = 1e-6F;

THRONG_INLINE int laneOf(int i) { return i & (kBlockSize - 1); }

/// Characters are numbered from the chunk's first slot. A vector of them is named by its first.
struct Chunk {
    explicit Chunk(const MoveArgs& moveArgs)
        : tunings(moveArgs.types),
          jumps(moveArgs.types),
          tunings3d(moveArgs.types),
          turns(moveArgs.types),
          nearby(moveArgs.level),
          args(moveArgs) {}

    [[nodiscard]] THRONG_INLINE MotionBlock& blockOf(int i) const {
        return blocks[static_cast<unsigned>(i) / kBlockSize];
    }
    /// Null in a world that has none.
    [[nodiscard]] THRONG_INLINE ControlBlock* controlOf(int i) const {
        return args.control != nullptr ? args.control + (firstSlot + i) / kBlockSize : nullptr;
    }
    /// Likewise.
    [[nodiscard]] THRONG_INLINE const GravityBlock* gravityOf(int i) const {
        return blockAt(args.gravity, firstSlot + i);
    }
    /// Null if nobody wants them.
    [[nodiscard]] THRONG_INLINE BeforeMoveBlock* beforeOf(int i) const {
        return args.before != nullptr ? args.before + (firstSlot + i) / kBlockSize : nullptr;
    }
    /// ControlFlag.
    [[nodiscard]] THRONG_INLINE Int ordersOf(int first) const {
        return args.control != nullptr ? load(controlOf(first)->flags + laneOf(first)) : Int(0);
    }
    [[nodiscard]] THRONG_INLINE OwnStep stepOf(int first) const {
        return {args.steps, firstSlot + first, args.seconds};
    }
    /// Those who take a step.
    [[nodiscard]] THRONG_INLINE Mask used(int first) const {
        const Mask present = firstLanes(count - first);
        return args.steps == nullptr ? present : present & stepOf(first).isDue;
    }
    [[nodiscard]] THRONG_INLINE bool isFar(int i) const {
        return args.steps != nullptr && args.steps[(firstSlot + i) / kBlockSize].lod[laneOf(i)] == kFarLod;
    }

    LaneTunings tunings;
    LaneJumpTunings jumps;
    LaneTunings3d tunings3d;
    LaneTurnTunings turns;
    NearbyTriangles nearby;
    const MoveArgs& args;
    MoveTotals totals = {};
    std::uint32_t firstSlot = 0;
    MotionBlock* blocks = nullptr;
    int count = 0;

    alignas(64) float secondsLeft[kChunkSize];
    std::int32_t substeps[kChunkSize];
    std::int32_t news[kChunkSize];  ///< MoveNews, which says which of the following are set
    Impact landings[kChunkSize];
    Impact hits[kChunkSize];
    const Mover* bases[kChunkSize];
    float lostClimbs[kChunkSize];
    float leads[3][kChunkSize];  ///< Ride::lead over the step's length; set while any piece moves
};

}  // namespace throng::simd::THRONG_ISA
