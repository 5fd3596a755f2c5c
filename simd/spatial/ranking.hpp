// Sorting a few dozen items without a branch on their values: each counts the items that precede it.
#pragma once

#include "simd/lanes/tally.hpp"
#include "simd/spatial/unpadded.hpp"

namespace throng::simd::THRONG_ISA {

/// Items ranked in one sweep. Arrays of items and ranks need this much padding.
inline constexpr int kRankBlock = kWidth == 1 ? 1 : kWidth == 8 ? 24 : 16;

/// `precedes(other, first)` tells which items of the vector at `first` come after item `other`.
template <class Precedes>
THRONG_INLINE void rank(int count, std::int32_t* ranks, const Precedes& precedes) {
    constexpr int kVectors = kRankBlock / kWidth;
    for (int first = 0; first < count; first += kRankBlock) {
        Int tallies[kVectors];
        for (Int& tally : tallies) tally = 0;
        for (int other = 0; other < count; ++other) {
            for (int vector = 0; vector < kVectors; ++vector) {
                tallies[vector] = incrementWhere(precedes(other, first + vector * kWidth), tallies[vector]);
            }
        }
        for (int vector = 0; vector < kVectors; ++vector)
            store(&ranks[first + vector * kWidth], tallies[vector]);
    }
}

/// Calls put(item, its rank) for each. Returns false if some shared a rank, which lowers the ranks' sum.
template <class Put>
THRONG_INLINE bool putInOrder(int count, const std::int32_t* ranks, const Put& put) {
    int sum = 0;
    for (int item = 0; item < count; ++item) {
        sum += ranks[item];
        put(item, ranks[item]);
    }
    return sum == count * (count - 1) / 2;
}

/// Which ids of the vector at `first` come after id `other`. Equal ids keep their order.
THRONG_INLINE Mask idsAfter(const std::uint32_t* ids, int other, int first) {
    const Int key = static_cast<std::int32_t>(ids[other]) ^ kSignBit;
    const Int keys = load(ids + first) ^ kSignBit;
    return (key < keys) | ((key == keys) & (Int(other - first) < laneIndex()));
}

}  // namespace throng::simd::THRONG_ISA
