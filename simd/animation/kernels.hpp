#pragma once

#include <cstdint>

#include "simd/animation/clip_data.hpp"

namespace throng::simd {

inline constexpr int kPlayChunkSize = 256;

/// Where a run of players are, and how they should move.
struct alignas(64) PlayChunk {
    double feet[3][kPlayChunkSize];
    float yaw[kPlayChunkSize];
    float halfHeight[kPlayChunkSize];
    float seconds[kPlayChunkSize];
    PoseColumns motion[kPlayChunkSize / kPlayersPerBlock];  ///< in world space
};

struct PlayArgs {
    ClipTables tables;
    PlayBlock* blocks;  ///< the chunk's
    PlayNotesBlock* notes;
    int count;
    int blocksAhead;     ///< from the first to the end of the array, for prefetching
    const char* output;  ///< where the caller will write each block's results, for prefetching
    int outputBytesPerBlock;
    bool resumes;  ///< only parked lanes go on, and only their motions are meaningful
};

enum SourceFlag : std::int32_t {
    kConstantSource = 1,
    kRadialSource = 2,
    kMoveToSource = 4,
    kJumpSource = 8,
    kActsForWholeSteps = 16,
};

template <class Number, class Word>
struct SourceTypeOf {
    Word flags;
    Number duration, reach, size;  ///< Radial: the radius and the speed. Jump: the distance and the height
    CurveOf<Word> timeCurve;
    CurveOf<Word>
        shapeCurve;  ///< Radial: over the distance. MoveTo: the offsets' X, which their Y and Z follow
};
using SourceType = SourceTypeOf<float, std::int32_t>;

/// One use of a source in one step. The kernel replaces x, y and z with the displacement.
template <class Number, class Word>
struct SourceUseOf {
    /// Constant: the velocity. Radial: from the point to the character. MoveTo: from the start to the goal.
    /// Jump: the direction.
    Number x, y, z;
    Word type;
    Number goneX, goneY, goneZ;  ///< MoveTo: from the start to the character
    Number elapsed;
};
using SourceUse = SourceUseOf<float, std::int32_t>;

struct SourceArgs {
    const SourceType* types;
    const float* curves;
    float seconds;
};

struct AnimationKernels {
    /// Advances each player by its seconds, or until it parks.
    void (*play)(const PlayArgs& args, PlayChunk& chunk);
    void (*evaluateSources)(const SourceArgs& args, SourceUse* uses, int count);
};

THRONG_DECLARE_KERNELS(AnimationKernels, animationKernels)

}  // namespace throng::simd
