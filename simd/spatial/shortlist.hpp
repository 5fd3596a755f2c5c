// The candidates of a search for the nearest objects.
#pragma once

#include "simd/spatial/ranking.hpp"
#include "simd/spatial/traversal.hpp"

namespace throng::simd::THRONG_ISA {

struct Shortlist {
    /// Whoever adds candidates checks `size` against this at least once a leaf.
    static constexpr int kCapacity = Vicinity::kCapacity;
    static_assert(kCapacity >= 2 * kMostNearest + 64);
    static constexpr int kPadded = kCapacity + kFanout + kWidth + kRankBlock;

    struct Entries {
        float scores[kPadded];  ///< squared distances
        std::uint32_t ids[kPadded];
    };
    Entries candidates = {};  ///< ranking reads whole vectors past `size`
    Entries sorted;
    int size;

    /// Appends the chosen lanes after `count` candidates, and returns the new count.
    THRONG_INLINE int add(int count, Float scores, Int ids, Mask keep) {
        compress(candidates.scores + count, scores, keep);
        return count + compress(candidates.ids + count, ids, keep);
    }

    /// Fills `sorted`, by score and then id.
    THRONG_INLINE void sort() {
        std::int32_t ranks[kPadded];
        // Scores are never negative, so their bits order as they do.
        rank(size, ranks, [&](int other, int first) THRONG_INLINE_LAMBDA {
            return asInt(candidates.scores[other]) < asInt(load(candidates.scores + first));
        });
        if (!fillSorted(ranks)) sortWithTies();
    }

    /// Drops all but the best `count`, which end up in order in both lists.
    THRONG_NOINLINE void keepBest(int count) {
        sort();
        size = min(size, count);
        std::memcpy(candidates.scores, sorted.scores, size * sizeof(float));
        std::memcpy(candidates.ids, sorted.ids, size * sizeof(std::uint32_t));
    }

private:
    THRONG_INLINE bool fillSorted(const std::int32_t* ranks) {
        return putInOrder(size, ranks, [&](int item, int place) THRONG_INLINE_LAMBDA {
            sorted.scores[place] = candidates.scores[item];
            sorted.ids[place] = candidates.ids[item];
        });
    }

    THRONG_NOINLINE void sortWithTies() {
        std::int32_t ranks[kPadded];
        rank(size, ranks, [&](int other, int first) THRONG_INLINE_LAMBDA {
            const Int score = asInt(candidates.scores[other]);
            const Int scores = asInt(load(candidates.scores + first));
            return (score < scores) | ((score == scores) & idsAfter(candidates.ids, other, first));
        });
        fillSorted(ranks);
    }
};

/// Past this many candidates, ranking them all costs more than a search that narrows as it goes.
THRONG_INLINE int tooManyFor(int wanted) { return 2 * wanted + 64; }

}  // namespace throng::simd::THRONG_ISA
