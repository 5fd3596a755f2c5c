// Searches of a tree that is not empty. Nodes are only ever culled with room to spare, so a result depends
// on the objects alone and not on how they were grouped.
#pragma once

#include "simd/spatial/axes.hpp"
#include "simd/spatial/tree.hpp"
#include "simd/target.hpp"

namespace throng::simd {

/// Passes the objects that share a bit with `mask` and whose ids lie outside a range.
struct Filter {
    std::uint32_t mask;
    std::uint32_t firstSkippedId;
    std::uint32_t skippedIds;
};

/// A query about the surroundings of a point.
struct Ball {
    float center[3];
    float radius;
    Filter filter;
};

/// The points around a few queries, packed together.
struct Vicinity {
    static constexpr int kCapacity = 640;
    static constexpr int kPadded = kCapacity + kFanout + kMaxWidth;

    alignas(64) float position[3][kPadded];
    std::uint32_t id[kPadded];
    std::uint32_t groups[kPadded];
    int size;
};

/// Carries a vicinity from one ball of a batch to the next.
struct BallCache {
    Vicinity vicinity;
    const Ball* served;   ///< the vicinity serves the balls before this
    const Ball* planned;  ///< and those from there to this are to search alone
    float sideInRadii;    ///< how far apart balls may lie and still share
};
inline constexpr float kLeastSideInRadii = 2;

/// All that lies within `radius` of a box.
struct RoundedBox {
    Box core;
    float radius;
};

struct Sector {
    float apex[3];
    float axis[3];  ///< of length 1
    float range;
    float halfAngle;  ///< degrees
};

/// How far past its room an array of ids may be written.
inline constexpr int kIdSlack = 2 * kMaxWidth;
inline constexpr int kMostRankedIds = 128;

/// A search returns how many objects it found. If they fit in `room`, their ids are in `ids`.
struct OverlapKernels {
    /// For one ball of a batch that stops at `end`, taken in order. `room` is at least a Vicinity's capacity.
    int (*inBall)(const Tree& tree, const Ball* ball, const Ball* end, BallCache& cache, std::uint32_t* ids,
                  int room);
    int (*inBox)(const Tree& tree, const RoundedBox& box, Filter filter, std::uint32_t* ids, int room);
    int (*inSector)(const Tree& tree, const Sector& sector, Filter filter, std::uint32_t* ids, int room);
    /// Sorts up to kMostRankedIds ids.
    void (*sortFew)(std::uint32_t* ids, int count);
};

THRONG_DECLARE_KERNELS(OverlapKernels, overlapKernels)

inline constexpr int kMostNearest = 256;

/// Row r of the results starts at element r * count.
struct NearestJob {
    int count;
    float maxDistance;
    std::uint32_t* ids;
    float* distances;  ///< or null
    std::uint32_t* found;
};

/// The caller's mask for each row, with any stride and alignment.
struct RowMasks {
    const unsigned char* first;
    std::uint64_t strideBytes;
};

struct NearestKernels {
    /// The points' radii are zero.
    void (*toPoints)(const Tree& tree, const NearestJob& job, const Ball* points, int rows);
    /// For each object in those leaves, finds the nearest others by position. Its row is rows[its place].
    void (*toEachOther)(const Tree& tree, const NearestJob& job, const std::uint32_t* rows, RowMasks masks,
                        int firstLeaf, int endLeaf);
};

THRONG_DECLARE_KERNELS(NearestKernels, nearestKernels)

struct Sweep {
    float origin[3];
    float direction[3];  ///< of length 1
    float length;
    float halfSize[3];
    float radius;
};

struct SweepHit {
    int place;  ///< in the object columns; -1 for a miss
    float distance;
};

struct SweepKernels {
    SweepHit (*firstHit)(const Tree& tree, const Sweep& sweep, Filter filter);
};

THRONG_DECLARE_KERNELS(SweepKernels, sweepKernels)

}  // namespace throng::simd
