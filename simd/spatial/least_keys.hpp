// Keeps the least few of a stream of keys in each lane, with sorting networks and so without a branch.
#pragma once

#include "simd/lanes/lanes.hpp"
#include "simd/spatial/neighbors.hpp"

namespace throng::simd::THRONG_ISA {

inline constexpr std::int32_t kNoKey = ~kSignBit;

// A key is a coarse measure above an id. Its top byte has four bits of the measure's exponent and four of its
// mantissa, and so counts steps of at most 6% from 2 up.
inline constexpr float kGreatestMeasure = 120000;
inline constexpr int kStepShift = 19;

THRONG_INLINE Int keyOf(Float measure, Int id) {
    const Int step = (asInt(max(measure, 2.0F)) << (kNeighborIdBits - kStepShift)) & (-1 << kNeighborIdBits);
    return step ^ (id ^ kSignBit);
}
THRONG_INLINE Int idOf(Int key) { return key & ((1 << kNeighborIdBits) - 1); }
THRONG_INLINE Int stepOf(Int key) { return (key ^ kSignBit) >> kNeighborIdBits; }
/// Where a step starts.
THRONG_INLINE Float measureAt(Int step) { return asFloat((step << kStepShift) + asInt(Float(2.0F))); }

template <int Count>
struct LeastKeys {
    static constexpr int kBatch = 8;

    Int keys[Count];  ///< ascending

    THRONG_INLINE LeastKeys() {
        for (Int& key : keys) key = kNoKey;
    }

    THRONG_INLINE void offer(Int key) {
        THRONG_UNROLLED
        for (int i = Count - 1; i > 0; --i) keys[i] = min(keys[i], max(keys[i - 1], key));
        keys[0] = min(keys[0], key);
    }

    /// Half the work of offering them one by one. The batch is left sorted.
    THRONG_INLINE void offer(Int (&batch)[kBatch]) {
        static_assert(Count >= kBatch && Count <= 2 * kBatch);
        // Batcher's odd-even merge sort.
        constexpr int kPairs[19][2] = {{0, 1}, {2, 3}, {4, 5}, {6, 7}, {0, 2}, {1, 3}, {4, 6},
                                       {5, 7}, {1, 2}, {5, 6}, {0, 4}, {1, 5}, {2, 6}, {3, 7},
                                       {2, 4}, {3, 5}, {1, 2}, {3, 4}, {5, 6}};
        THRONG_UNROLLED
        for (int i = 0; i < 10; ++i) order(batch[kPairs[i][0]], batch[kPairs[i][1]]);
        THRONG_UNROLLED
        for (int i = 10; i < 19; ++i) order(batch[kPairs[i][0]], batch[kPairs[i][1]]);

        // This leaves the least of both lists, rising and then falling.
        THRONG_UNROLLED
        for (int i = 0; i < kBatch; ++i) keys[Count - 1 - i] = min(keys[Count - 1 - i], batch[i]);
        // A bitonic merge of 16, in which those before the first key would never move.
        constexpr int kMissing = 2 * kBatch - Count;
        THRONG_UNROLLED
        for (int stage = 3; stage >= 0; --stage) {
            THRONG_UNROLLED
            for (int i = 0; i < Count; ++i) {
                if (((i + kMissing) >> stage & 1) == 0) order(keys[i], keys[i + (1 << stage)]);
            }
        }
    }

private:
    THRONG_INLINE static void order(Int& low, Int& high) {
        const Int least = min(low, high);
        high = max(low, high);
        low = least;
    }
};

}  // namespace throng::simd::THRONG_ISA
