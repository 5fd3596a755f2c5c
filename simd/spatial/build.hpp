#pragma once

#include <cstddef>

#include "simd/spatial/axes.hpp"
#include "simd/spatial/tree.hpp"
#include "simd/target.hpp"

namespace throng::simd {

inline constexpr int kKeyBits = 30;
inline constexpr int kMostCells = 1 << 13;
inline constexpr int kMostBuckets = 256;

/// Cubic cells over a box. A short axis gets fewer bits and joins the interleaving only at the levels
/// that cut it, so a flat crowd spends its whole key on x and y.
struct KeyLattice {
    Box box;
    float cellsPerUnit;
    int axes[3];  ///< longest first
    int bits[3];  ///< of those axes
    float limit;  ///< positions beyond it are refused
};

/// How firmly the curve is cut before an item: the higher, the larger the cell that ends there.
using Seam = std::uint32_t;

/// Every run but a batch's last few holds this many items on average, which bounds the tree's memory.
inline constexpr int kLeastMeanRun = 4;
inline constexpr int kSpareRuns = 4;
/// The most items that one call cuts into runs.
inline constexpr int kMostRunItems = 1 << 13;

struct KeyRange {
    std::uint32_t least, greatest;
};

/// The part of a key that one pass of the sort goes by: its cell is `(key >> shift) - first`.
struct Digit {
    int shift;
    std::uint32_t first;
    int cells;
};

struct SortPass {
    const std::uint32_t* keys;
    const std::uint32_t* indices;
    std::uint32_t* keysOut;
    std::uint32_t* indicesOut;
    std::uint32_t* spare;
    Digit digit;
};

/// Where the buckets meet.
struct Splitters {
    static constexpr std::uint32_t kGuesses = 2048;

    int count;
    std::uint32_t firstKeys[kMostBuckets + 1];  ///< ascending from 0; the one at `count` is above every key
    /// By `key >> shift`, or else the last: the first bucket that such a key can be in.
    std::uint8_t guesses[kGuesses];
    int shift;
};

/// The items of one chunk that are in one bucket.
struct Segment {
    std::uint32_t place;
    std::uint32_t before;  ///< the chunk's items in earlier buckets
};

/// Consecutive items, on their way to being grouped by bucket.
struct Chunk {
    std::uint32_t* keys;
    std::uint32_t* spare[2];  ///< as long as the keys. All three are overwritten
    int count;
    int firstIndex;
    std::uint32_t *keysOut, *indicesOut;
    int firstPlace;     ///< in those, from which it may write kMaxWidth more than its count
    Segment* segments;  ///< for each bucket, and one more
};

/// The caller's elements, with any stride and alignment.
struct InputRows {
    const void* first;
    std::size_t strideBytes;
};

/// A column of 32-bit words to be copied into the tree's order.
struct Gather {
    InputRows from;
    void* to;
};

struct ExtentReport {
    bool areValid;  ///< every number is from 0 to the limit
    bool areAlike;  ///< each is the same as that of row 0
};

/// What all of a tree's objects have in common.
struct Likeness {
    bool groups, extents;
};

struct BuildKernels {
    /// Grows the box to hold the positions, ignoring NaN.
    void (*fit)(Axes positions, int count, Box& box);
    PositionReport (*makeKeys)(const KeyLattice& lattice, Axes positions, int count, std::uint32_t* keys);
    ExtentReport (*checkExtents)(InputRows extents, int begin, int end, float limit);
    /// Lists the keys whose hash is below `odds`, out of 2^31. `found` has room for kMaxWidth more than
    /// `count`.
    int (*sampleKeys)(const std::uint32_t* keys, int count, std::int32_t odds, std::uint32_t* found);
    /// Items keep their order within a segment. It is quickest when a few buckets take most of them.
    void (*splitChunk)(const Splitters& splitters, const Chunk& chunk);
    KeyRange (*rangeOfKeys)(const std::uint32_t* keys, int count);
    /// A counting sort into up to kMostCells small cells. Returns the size of the fullest.
    int (*sortIntoCells)(const SortPass& pass, int count);
    /// Where the first cell of more than kFanout sorted keys starts, or `count`.
    int (*findFullCell)(const std::uint32_t* keys, int count, int shift);
    /// Where a key differs from the one before it, sets the seam to `base` plus the highest such bit.
    /// Reads keys[-1].
    void (*markSeams)(const std::uint32_t* keys, int count, int base, Seam* seams);
    /// Cuts items [begin, end) into runs at their firmest seams, and returns the number of runs. The seams
    /// may be read kMaxWidth past the end.
    int (*cutRuns)(const Seam* seams, int begin, int end, Link* runs);
    /// Copies the rows order[begin, end) of three columns or more to those places.
    void (*gatherWords)(const Gather* columns, int count, const std::uint32_t* order, int begin, int end);
    /// Copies the extents of order[begin, end) to those places.
    void (*gatherExtents)(InputRows extents, const std::uint32_t* order, int begin, int end,
                          const ObjectColumns& to);
    /// Fill in the boxes and groups of nodes whose `children` are set. A leaf may read three objects past its
    /// own; another node reads only its children.
    void (*boundLeaves)(const Tree& tree, Likeness alike, int begin, int end);
    void (*boundNodes)(const Tree& tree, Likeness alike, int begin, int end);
};

THRONG_DECLARE_KERNELS(BuildKernels, buildKernels)

}  // namespace throng::simd
