#pragma once

#include "simd/spatial/axes.hpp"
#include "simd/spatial/tree.hpp"
#include "simd/target.hpp"

namespace throng::simd {

inline constexpr int kKeyBits = 30;
inline constexpr int kMostCellBits = 13;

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

/// The part of a key that one pass of the sort goes by.
struct Digit {
    int shift;
    std::uint32_t mask;
};

/// Items on their way through one pass. With no `indices`, an item's index is its place.
struct SortPass {
    const std::uint32_t* keys;
    const std::uint32_t* indices;
    std::uint32_t* keysOut;
    std::uint32_t* indicesOut;
    Digit digit;
};

/// What all of a tree's objects have in common.
struct Likeness {
    bool groups, extents;
};

struct BuildKernels {
    /// Grows the box to hold the positions, ignoring NaN.
    void (*fit)(Axes positions, int count, Box& box);
    PositionReport (*makeKeys)(const KeyLattice& lattice, Axes positions, int count, std::uint32_t* keys);
    /// The bits in which some key differs from `reference`.
    std::uint32_t (*differingBits)(const std::uint32_t* keys, int count, std::uint32_t reference);
    /// The halves of a counting sort into a few large buckets. Neighbours bound for one bucket move together.
    void (*countBuckets)(const SortPass& pass, int begin, int end, std::uint32_t* counts);
    void (*fillBuckets)(const SortPass& pass, int begin, int end, std::uint32_t* cursors);
    /// A whole counting sort into up to 2^kMostCellBits small cells. Returns the size of the fullest.
    int (*sortIntoCells)(const SortPass& pass, int begin, int end);
    /// Where the first cell of more than kFanout sorted keys starts, or `count`.
    int (*findFullCell)(const std::uint32_t* keys, int count, int shift);
    /// Where a key differs from the one before it, sets the seam to `base` plus the highest such bit.
    /// Reads keys[-1].
    void (*markSeams)(const std::uint32_t* keys, int count, int base, Seam* seams);
    /// Cuts items [begin, end) into runs at their firmest seams, and returns the number of runs.
    int (*cutRuns)(const Seam* seams, int begin, int end, Link* runs);
    /// Fill in the boxes and groups of nodes whose `children` are set. They read kFanout items from each
    /// node's first child.
    void (*boundLeaves)(const Tree& tree, Likeness alike, int begin, int end);
    void (*boundNodes)(const Tree& tree, Likeness alike, int begin, int end);
};

THRONG_DECLARE_KERNELS(BuildKernels, buildKernels)

}  // namespace throng::simd
