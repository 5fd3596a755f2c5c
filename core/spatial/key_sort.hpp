// Sorts positions along the Morton curve, as finely as leaves need and no further.
//
// It is a stable radix sort from the top bit down. Each pass takes about as many bits as its range has
// items, so an even crowd needs one pass, or two when it is shared among threads. Only cells that still
// hold more than a leaf are sorted again, and a cell whose keys are used up gets new ones from its own box.
#pragma once

#include "core/base/context.hpp"
#include "core/base/memory.hpp"
#include "simd/spatial/build.hpp"
#include "throng/positions.hpp"

namespace throng::detail {

simd::KeyLattice keyLatticeOver(const simd::Box& box);

inline constexpr simd::Box kEmptyBox = {
    {kMaxSpatialCoordinate, kMaxSpatialCoordinate, kMaxSpatialCoordinate},
    {-kMaxSpatialCoordinate, -kMaxSpatialCoordinate, -kMaxSpatialCoordinate}};

/// Passes move keys and indices between two sides; the result ends on side 0.
struct SortBuffers {
    std::uint32_t* keys[2];
    std::uint32_t* indices[2];
    simd::Seam* seams;
    std::uint32_t* histograms;  ///< histogramWords() long
};

std::size_t histogramWords(std::size_t count);

/// The side on which sortByKey() expects the keys, chosen so that the result needs no copying.
int firstSide(std::size_t count);

/// Fills indices[0] and the seams.
void sortByKey(const Context& context, const Positions& positions, const SortBuffers& buffers);

}  // namespace throng::detail
