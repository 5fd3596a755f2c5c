#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/animation/clip_data.hpp"

namespace throng::simd {

inline constexpr int kPlayChunkSize = 256;

/// Where a run of players are.
struct alignas(64) PlayChunk {
    double feet[3][kPlayChunkSize];
    float yaw[kPlayChunkSize];
    float halfHeight[kPlayChunkSize];
    float seconds[kPlayChunkSize];
    /// Each one's yaw and motion are in the frame along this unit vector, unless all are upright.
    float up[3][kPlayChunkSize];
    bool hasUps = false;
};

/// Memory that the caller will soon need, which the kernel prefetches a little at a time.
struct Stream {
    const void* first;
    std::size_t bytesPerPlayer;
};

/// Laid out as a RootMotion is.
template <class Number, class Word>
struct MotionOf {
    Word id, generation;
    RootPoseOf<Number> motion;  ///< in world axes
    Word options, unused;
};
using MotionRow = MotionOf<float, std::int32_t>;
inline constexpr std::int32_t kMotionAllowsTurning = 1 << 24;

struct PlayArgs {
    ClipTables tables;
    PlayBlock* blocks;  ///< the chunk's
    PlayNotesBlock* notes;
    int count;
    int blocksAhead;  ///< from the first to the end of the array, which may be prefetched
    int ownBlocks;    ///< those of them that no other task writes, which may be read
    Stream streams[2];
    MotionRow* motions;  ///< for whole blocks
    bool resumes;        ///< only parked lanes go on, and only their motions are written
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
    void (*play)(const PlayArgs& args, const PlayChunk& chunk);
    void (*evaluateSources)(const SourceArgs& args, SourceUse* uses, int count);
};

THRONG_DECLARE_KERNELS(AnimationKernels, animationKernels)

}  // namespace throng::simd
