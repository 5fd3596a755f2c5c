#pragma once

#include "simd/spatial/axes.hpp"
#include "simd/spatial/tree.hpp"
#include "simd/target.hpp"

namespace throng::simd {

inline constexpr int kKeyBits = 30;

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

struct BuildKernels {
    /// Grows the box to hold the positions, ignoring NaN.
    void (*fit)(Axes positions, int count, Box& box);
    PositionReport (*makeKeys)(const KeyLattice& lattice, Axes positions, int count, std::uint32_t* keys);
    /// The bits in which some key differs from `reference`.
    std::uint32_t (*differingBits)(const std::uint32_t* keys, int count, std::uint32_t reference);
    /// Where a key differs from the one before it, sets the seam to `base` plus the highest such bit.
    /// Reads keys[-1].
    void (*markSeams)(const std::uint32_t* keys, int count, int base, Seam* seams);
    /// Cuts items [begin, end) into runs at their firmest seams, and returns the number of runs.
    int (*cutRuns)(const Seam* seams, int begin, int end, Link* runs);
    /// Fill in the boxes and groups of nodes whose `children` are set.
    void (*boundLeaves)(const Tree& tree, int begin, int end);
    void (*boundNodes)(const Tree& tree, int begin, int end);
};

THRONG_DECLARE_KERNELS(BuildKernels, buildKernels)

}  // namespace throng::simd
