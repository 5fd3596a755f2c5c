// Advances gaits, and turns the characters that a camera sees into instances.
#pragma once

#include <cstddef>

#include "simd/animation/clip_data.hpp"
#include "simd/drawing/gait_data.hpp"
#include "simd/movement/gravity_data.hpp"
#include "simd/movement/type_data.hpp"

namespace throng::simd {

/// Who plays what.
struct PlayerView {
    const std::uint32_t* slots;  ///< by id: its slot plus one, or 0
    std::uint32_t idLimit;
    const PlayBlock* blocks;
    const PlayNotesBlock* notes;
    const ClipRow* clips;
};

struct GaitArgs {
    const MotionBlock* motion;
    const BeforeMoveBlock* before;  ///< null if no piece has moved
    const ReplicaBlock* replicas;   ///< null but on a client
    GaitBlock* gait;
    const std::uint32_t* ids;
    const MotionType* types;
    PlayerView players;
    const StepBlock* steps;  ///< may be null
    float seconds;
    float fastest;  ///< cm/s
};

/// From where a client has each character to where it draws it. All zeros for one that it does not smooth.
struct alignas(64) LagBlock {
    Column3 feet, up;  ///< in the world's axes
    float yaw[kBlockSize];
    Column2 tilt;
};

/// Those awake, or those asleep.
struct FigureView {
    const MotionBlock* motion;
    const ControlBlock* control;  ///< may be null, as may the next two
    const GaitBlock* gait;
    const GravityBlock* gravity;
    const std::uint32_t* ids;
    std::uint32_t count;
    float rewind;
    const DriveBlock* drive;  ///< null if everyone took the world's last step
    float stepSeconds;        ///< of that step
    const LagBlock* lags;     ///< null but in a client's cull
};

template <class Number, class Word>
struct GaitRowOf {
    Number phase, speed, forward, right;
    Word clip, clipGeneration;
    Number clipTime, clipWeight;
};
/// Laid out as a Gait is.
using GaitRow = GaitRowOf<float, std::int32_t>;

inline constexpr int kMostCullPlanes = 16;
inline constexpr int kMostBands = 8;
inline constexpr std::size_t kInstanceBytes = 64;

/// Which of 32 consecutive ids are in one band.
struct RankWord {
    std::uint32_t members;
    std::uint32_t before;  ///< how many come before them, in all bands
};

struct SeenBlock {
    std::uint32_t block, lanes;
};

/// What the search keeps of a block, so that those lines of it need not be read again.
struct alignas(64) SeenColumns {
    Column3 position;  ///< in the host's space
    std::int32_t type[kBlockSize];
};

/// Its planes, distances and eye are in the host's space, and relative to the origin.
struct CullArgs {
    const MotionType* types;
    Origin origin;
    int axes[3];         ///< the host's axis that holds each of ours
    float factors[3];    ///< from each of ours to that
    float turnSigns[3];  ///< likewise for a quaternion's axis
    float unitsPerCm;
    float planes[kMostCullPlanes][4];  ///< with normals of length 1, and the margin in their offsets
    int planeCount;
    float eye[3];
    float squaredBandEnds[kMostBands];
    int bandCount;
    float largestReach;  ///< cm, of any type
    std::int32_t groups;

    RankWord* ranks;  ///< `wordsInBand` for each band
    std::uint32_t wordsInBand;
    std::byte* instances;
    std::size_t stride;
    std::uint32_t capacity;
};

/// Those of one FigureView who are visible, in the order of storage.
struct Seen {
    SeenBlock* blocks;
    SeenColumns* columns;  ///< beside those
    /// Each one's bit in `ranks`, and then its place among the instances. There must be room for
    /// kSeenPadding more than the view has.
    std::uint32_t* places;
    std::uint32_t blockCount, count;
};
inline constexpr std::uint32_t kSeenPadding = 2 * kBlockSize;

struct DrawingKernels {
    /// After the move. `begin` must start a block.
    void (*advanceGaits)(const GaitArgs& args, std::uint32_t begin, std::uint32_t end);
    /// Writes kBlockSize rows.
    void (*readGaits)(const FigureView& view, std::uint32_t block, GaitRow* rows);

    // A cull is these three in turn.

    /// Fills `seen`, and adds them to the ranks' members.
    void (*findVisible)(const CullArgs& args, const FigureView& view, Seen& seen);
    /// Completes the ranks, and gives the number in each band.
    void (*countVisible)(const CullArgs& args, std::uint32_t* counts);
    void (*writeInstances)(const CullArgs& args, const FigureView& view, const Seen& seen);
};

THRONG_DECLARE_KERNELS(DrawingKernels, drawingKernels)

}  // namespace throng::simd
