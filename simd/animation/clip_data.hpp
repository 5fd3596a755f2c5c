// Clips, windows, targets and those who play them, as the animation kernels read them.
#pragma once

#include <cstdint>

#include "simd/target.hpp"

namespace throng::simd {

/// Every track ends in two keys at infinity, so that any key can be read together with the next.
struct RootKey {
    float time, x, y, z, yaw;
    float flatPath, path;  ///< the length of the track up to here, seen from above and in full
    float yawPath;         ///< likewise the degrees turned, either way
};

/// A root's pose or its motion, as floats or as Floats.
template <class Number>
struct RootPoseOf {
    Number x, y, z, yaw;
};
using RootPose = RootPoseOf<float>;

/// Values spaced evenly from 0 to 1, in a shared table. The last is there twice.
template <class Word>
struct CurveOf {
    Word first;
    Word intervals;  ///< -1 for no curve
};
using Curve = CurveOf<std::int32_t>;
inline constexpr Curve kNoCurve = {0, -1};

enum WindowFlag : std::int32_t {
    kWarpsTranslation = 1 << 0,
    kWarpsRotation = 1 << 1,
    kScales = 1 << 2,
    kCallsModifier = 1 << 3,
    kKeepsZ = 1 << 4,
    kWarpsCenter = 1 << 5,
    kHasWarpPoint = 1 << 6,
    kFacesTarget = 1 << 7,
    kFacesAway = 1 << 8,
    kTurnsEvenly = 1 << 9,
    kTurnsWithinRate = 1 << 10,
    kTurnsWithClip = 1 << 11,
    kLimitsSpeed = 1 << 12,
};

inline constexpr std::int32_t kNoTarget = -1;

/// What only some windows need, and so is read only for them.
template <class Number, class Word>
struct WindowOptionsOf {
    /// The root's goal in the target's frame; or for kScales, the factors.
    RootPoseOf<Number> offset;
    Number maxSpeedRatio, maxTurnRate;
    CurveOf<Word> easing;
};

template <class Number, class Word>
struct WindowCoreOf {
    RootPoseOf<Number> endPose;
    Number end;
    Word flags;
    Word target;  ///< the index of its name, or kNoTarget
    Number turnTimeMultiplier;
    Number endPath;  ///< as RootKey's; flat with kKeepsZ
    Number endYawPath;
    Number unused[2];
};

struct Window : WindowCoreOf<float, std::int32_t> {
    WindowOptionsOf<float, std::int32_t> options;
};

struct ClipRow {
    float length;
    RootPose endPose;
    std::int32_t firstWindow, windowCount;
    /// A time, times the rate, picks a bucket, which holds the index of the key at or before its start.
    std::int32_t firstBucket;
    float bucketRate;
    float loopStart;  ///< the time of its first key, before which the root is still
};

enum TargetFlag : std::int32_t {
    kTargetIsSet = 1,
    kTargetHasYaw = 2,
    kTargetHasOffset = 4,
    kOffsetTowardOwner = 8,
    kOffsetInWorld = 16,
    kTargetRevision = 256,  ///< is added whenever it moves
};

/// Adding this to a coordinate and taking it off again leaves the nearest multiple of 1024.
inline constexpr double kCoarseRounder = 0x1.8p62;

/// A position is a multiple of 1024 plus the rest, so that differences keep their precision in floats.
struct TargetRow {
    float coarse[3], fine[3];
    float yaw;
    std::int32_t flags;
};

struct TargetPlace {
    std::int32_t id, row;
};

/// The targets of one name. They are by character index, unless it has places.
struct TargetTable {
    const TargetRow* rows;
    const RootPose* offsets;
    const TargetPlace* places;  ///< by id
    std::int32_t count;         ///< 0 if it has places
    std::int32_t placeCount;
};

struct ClipTables {
    const ClipRow* clips;
    const RootKey* keys;
    const std::int32_t* buckets;
    const Window* windows;
    const float* windowStarts;  ///< beside `windows`
    const float* curves;
    const TargetTable* targets;
};

inline constexpr int kPlayersPerBlock = kMaxWidth;

struct PoseColumns {
    float x[kPlayersPerBlock], y[kPlayersPerBlock], z[kPlayersPerBlock], yaw[kPlayersPerBlock];
};

enum PlayFlag : std::int32_t {
    kPlays = 1 << 0,
    kLoops = 1 << 1,
    kAllowsTurning = 1 << 2,
    kUnplaced = 1 << 3,  ///< its time or direction has been set, so its pose, edge and windows are stale
    kSupplied = 1 << 4,  ///< by the host. Its time counts up to 0 at the window's end
    kRenewed = 1 << 5,   ///< supplied for this step
    kParked = 1 << 6,    ///< part of the way through a step, for a modifier to be called
    kHasEvents = 1 << 7,
    kFinished = 1 << 8,
};

/// What every step reads. Window masks have a bit for each window of the clip. All zeros is an unused lane.
struct alignas(64) PlayBlock {
    std::int32_t flags[kPlayersPerBlock];
    std::int32_t id[kPlayersPerBlock], generation[kPlayersPerBlock];
    float time[kPlayersPerBlock];
    float owed[kPlayersPerBlock];  ///< seconds that rounding has kept out of `time`
    float rate[kPlayersPerBlock];
    PoseColumns pose;              ///< at `time`
    float edge[kPlayersPerBlock];  ///< the next time at which a window or the clip starts or ends
    std::int32_t open[kPlayersPerBlock];
    std::int32_t started[kPlayersPerBlock];
    std::int32_t disabled[kPlayersPerBlock];
    // Copies from its clip's row.
    std::int32_t firstWindow[kPlayersPerBlock];
    std::int32_t firstBucket[kPlayersPerBlock];
    float bucketRate[kPlayersPerBlock];
};

/// What few steps read.
struct alignas(64) PlayNotesBlock {
    std::int32_t clip[kPlayersPerBlock];
    // The step's events, as window masks.
    std::int32_t opened[kPlayersPerBlock], lacked[kPlayersPerBlock], ended[kPlayersPerBlock];

    // Easing toward a target.
    std::int32_t easedWindow[kPlayersPerBlock];  ///< its bit, or 0
    std::int32_t easedRevision[kPlayersPerBlock];
    float easedFrom[kPlayersPerBlock];  ///< the time at which it began
    PoseColumns easedWay;  ///< from there to the goal, in world space; the yaw is the time it holds for

    PoseColumns suppliedEnd, suppliedStep;  ///< its poses at the window's end and at the step's

    // A parked lane's step so far.
    float secondsLeft[kPlayersPerBlock];
    float parkedTo[kPlayersPerBlock];
    std::int32_t windowsLeft[kPlayersPerBlock];  ///< the lowest is the one that it waits on
    PoseColumns sum, part, remaining, toTarget;
};

}  // namespace throng::simd
