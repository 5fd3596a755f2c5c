#pragma once

#include "simd/lanes/lanes.hpp"
#include "simd/spatial/tree.hpp"
#include "simd/spatial/unpadded.hpp"

namespace throng::simd::THRONG_ISA {

THRONG_INLINE int firstOf(Link run) { return static_cast<int>(run >> kLinkShift); }
THRONG_INLINE int lengthOf(Link run) { return static_cast<int>(run & (kFanout - 1)) + 1; }
THRONG_INLINE Link linkTo(int first, int length) {
    return static_cast<Link>(first << kLinkShift | (length - 1));
}

/// Calls body(index, liveLanes) for each vector of a run. Wide vectors always cover the longest run:
/// an idle vector costs less than a mispredicted branch.
template <class Body>
THRONG_INLINE void forEachVectorOf(Link run, const Body& body) {
    const int first = firstOf(run);
    const int length = lengthOf(run);
    const Int end = length;
    for (int offset = 0; offset < (kWidth >= 8 ? kFanout : length); offset += kWidth) {
        body(first + offset, laneIndex() + offset < end);
    }
}

}  // namespace throng::simd::THRONG_ISA
