// The candidates of a search for the nearest objects.
#pragma once

#include "simd/spatial/ranking.hpp"
#include "simd/spatial/traversal.hpp"

namespace throng::simd::THRONG_ISA {

struct Shortlist {
    /// Whoever adds candidates checks `size` against this at least once a leaf.
    static constexpr int kCapacity = 2 * kMostNearest + 128;
    static constexpr int kPadded = kCapacity + kFanout + kWidth + kRankBlock;

    /// Squared distances, and places in the object columns.
    struct Entries {
        float scores[kPadded];
        std::int32_t places[kPadded];
    };
    Entries candidates;
    Entries sorted;
    int size;

    /// Appends the chosen lanes after `count` candidates, and returns the new count.
    THRONG_INLINE int add(int count, Float scores, Int places, Mask keep) {
        compress(candidates.scores + count, scores, keep);
        return count + compress(candidates.places + count, places, keep);
    }

    /// Fills `sorted`, by score and then id.
    THRONG_INLINE void sort(const std::uint32_t* ids) {
        for (int item = 0; item < kRankBlock; item += kWidth)
            store(candidates.scores + size + item, kInfinity);
        std::int32_t ranks[kPadded];
        // Scores are never negative, so their bits order as they do.
        rank(size, ranks, [&](int other, int first) THRONG_INLINE_LAMBDA {
            return asInt(candidates.scores[other]) < asInt(load(candidates.scores + first));
        });
        if (!fillSorted(ranks)) sortWithTies(ids);
    }

    /// Drops all but the best `count`, which end up in order in both lists.
    THRONG_NOINLINE void keepBest(int count, const std::uint32_t* ids) {
        sort(ids);
        size = min(size, count);
        std::memcpy(candidates.scores, sorted.scores, size * sizeof(float));
        std::memcpy(candidates.places, sorted.places, size * sizeof(std::int32_t));
    }

private:
    THRONG_INLINE bool fillSorted(const std::int32_t* ranks) {
        return putInOrder(size, ranks, [&](int item, int place) THRONG_INLINE_LAMBDA {
            sorted.scores[place] = candidates.scores[item];
            sorted.places[place] = candidates.places[item];
        });
    }

    THRONG_NOINLINE void sortWithTies(const std::uint32_t* ids) {
        std::int32_t keys[kPadded];
        std::int32_t ranks[kPadded];
        for (int item = 0; item < size; ++item)
            keys[item] = static_cast<std::int32_t>(ids[candidates.places[item]]) ^ kSignBit;
        std::memset(keys + size, 0, kRankBlock * sizeof *keys);
        rank(size, ranks, [&](int other, int first) THRONG_INLINE_LAMBDA {
            const Float score = load(candidates.scores + first);
            const Int key = load(keys + first);
            const Mask laterId =
                (Int(keys[other]) < key) | ((Int(keys[other]) == key) & standsAfter(other, first));
            return (candidates.scores[other] < score) | ((candidates.scores[other] == score) & laterId);
        });
        fillSorted(ranks);
    }
};

}  // namespace throng::simd::THRONG_ISA
