// Sorts positions along the Morton curve on one thread, as finely as leaves need and no further.
//
// It is a stable radix sort from the top bit down. Each pass takes about as many bits as its range has
// items, so an even crowd needs one pass. Only cells that still hold more than a leaf are sorted again,
// and a cell whose keys are used up gets new ones from its own box.
#pragma once

#include "simd/spatial/build.hpp"
#include "throng/positions.hpp"

namespace throng::detail {

simd::KeyLattice keyLatticeOver(const simd::Box& box);

inline constexpr simd::Box kEmptyBox = {
    {kMaxSpatialCoordinate, kMaxSpatialCoordinate, kMaxSpatialCoordinate},
    {-kMaxSpatialCoordinate, -kMaxSpatialCoordinate, -kMaxSpatialCoordinate}};

/// Passes move keys and indices between two sides. They start on side 1 and end on side 0.
struct SortBuffers {
    std::uint32_t* keys[2];
    std::uint32_t* indices[2];
    std::uint32_t* spare;
    simd::Seam* seams;
};

/// Fills indices[0] and every seam but the first. It touches nothing past `count`.
void sortByKey(const simd::BuildKernels& kernels, const Positions& positions, const SortBuffers& buffers,
               std::uint32_t count);

/// The seam between two keys whose highest difference is this bit.
simd::Seam seamAtBit(int bit);

}  // namespace throng::detail
