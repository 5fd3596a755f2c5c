// The kernels that put a rebuild's keys in order; build.hpp says what each does.
#pragma once

#include "simd/spatial/build.hpp"
#include "simd/spatial/traversal.hpp"

namespace throng::simd::THRONG_ISA {

inline int sampleKeys(const std::uint32_t* keys, int count, std::int32_t odds, std::uint32_t* found) {
    int sampled = 0;
    forEachVector(count, [&](int first, int lanes) THRONG_INLINE_LAMBDA {
        const Int key = loadSome(keys + first, lanes);
        const Int hash = ((key ^ key >> 15) + 0x2545F491) * 0x2C1B3C6D >> 1;
        sampled += compress(found + sampled, key, (hash < odds) & firstLanes(lanes));
    });
    return sampled;
}

THRONG_INLINE int bucketOf(const Splitters& splitters, std::uint32_t key) {
    int bucket =
        splitters.guesses[min(static_cast<int>(key >> splitters.shift), int{Splitters::kGuesses - 1})];
    bucket += key >= splitters.firstKeys[bucket + 1] ? 1 : 0;
    while (key >= splitters.firstKeys[bucket + 1]) ++bucket;
    return bucket;
}

/// The bucket that a few evenly spaced keys show to hold a good share of them, or -1.
inline int commonBucket(const Splitters& splitters, const std::uint32_t* keys, int count) {
    constexpr int kProbes = 8;
    if (kWidth == 1 || count < 4 * kProbes) return -1;
    int buckets[kProbes];
    const std::ptrdiff_t apart = count / kProbes;
    for (int probe = 0; probe < kProbes; ++probe)
        buckets[probe] = bucketOf(splitters, keys[probe * apart + apart / 2]);
    int best = 0;  // its votes, above the bucket
    for (const int bucket : buckets) {
        int votes = 0;
        for (const int other : buckets) votes += other == bucket ? 1 : 0;
        best = max(best, votes * kMostBuckets + bucket);
    }
    return best / kMostBuckets >= 3 ? best % kMostBuckets : -1;
}

inline void splitChunk(const Splitters& splitters, const Chunk& shared) {
    const Chunk chunk = shared;
    std::uint32_t* const keys = chunk.keys;
    std::uint32_t* const indices = chunk.spare[0];
    Segment* const segments = chunk.segments;
    std::memset(segments, 0, (splitters.count + 1) * sizeof *segments);
    int left = chunk.count;
    int place = chunk.firstPlace;

    // A bucket that takes much of the chunk is picked out a vector at a time, and the rest close up. For now
    // a segment's `before` is its own count.
    bool isNumbered = false;
    for (int bucket = 0; (bucket = commonBucket(splitters, keys, left)) >= 0; isNumbered = true) {
        const Int low = lanesOf(splitters.firstKeys[bucket]), high = lanesOf(splitters.firstKeys[bucket + 1]);
        const int start = place;
        int kept = 0;
        forEachVector(left, [&](int first, int lanes) THRONG_INLINE_LAMBDA {
            const Int key = loadSome(keys + first, lanes);
            const Int index =
                isNumbered ? loadSome(indices + first, lanes) : laneIndex() + (chunk.firstIndex + first);
            const Mask inside = ~(key < low) & (key < high);
            const Mask taken = inside & firstLanes(lanes);
            compress(chunk.keysOut + place, key, taken);
            place += compress(chunk.indicesOut + place, index, taken);
            if (lanes == kWidth) {
                compress(keys + kept, key, ~inside);
                kept += compress(indices + kept, index, ~inside);
                return;
            }
            const Spilled lastKeys(key), lastIndices(index);
            for (std::uint32_t rest = bits(~inside & firstLanes(lanes)); rest != 0; ++kept) {
                const int lane = popLane(rest);
                keys[kept] = lastKeys[lane];
                indices[kept] = lastIndices[lane];
            }
        });
        segments[bucket] = {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(place - start)};
        left = kept;
    }

    // The rest take a counting sort.
    std::uint32_t* const buckets = chunk.spare[1];
    std::uint32_t cursors[kMostBuckets];
    std::memset(cursors, 0, splitters.count * sizeof *cursors);
    for (int item = 0; item < left; ++item) ++cursors[buckets[item] = bucketOf(splitters, keys[item])];
    std::uint32_t before = 0;
    for (int bucket = 0; bucket < splitters.count; ++bucket) {
        const Segment picked = segments[bucket];
        const std::uint32_t count = cursors[bucket];
        segments[bucket] = {picked.before != 0 ? picked.place : place, before};
        before += picked.before + count;
        cursors[bucket] = place;
        place += static_cast<int>(count);
    }
    segments[splitters.count].before = before;
    for (int item = 0; item < left; ++item) {
        const std::uint32_t to = cursors[buckets[item]]++;
        chunk.keysOut[to] = keys[item];
        chunk.indicesOut[to] = isNumbered ? indices[item] : chunk.firstIndex + item;
    }
}

inline KeyRange rangeOfKeys(const std::uint32_t* keys, int count) {
    Int least = lanesOf(keys[0]), greatest = least;
    forEachVector(count, [&](int first, int lanes) THRONG_INLINE_LAMBDA {
        const Int key = loadSome(keys + first, lanes);
        least = min(least, key);
        greatest = max(greatest, key);
    });
    const Spilled lows(least), highs(greatest);
    int low = lows[0], high = highs[0];
    for (int lane = 1; lane < kWidth; ++lane) {
        low = min(low, lows[lane]);
        high = max(high, highs[lane]);
    }
    return {static_cast<std::uint32_t>(low), static_cast<std::uint32_t>(high)};
}

inline int sortIntoCells(const SortPass& shared, int count) {
    const SortPass pass = shared;
    const auto cellOf = [&](std::uint32_t key) { return (key >> pass.digit.shift) - pass.digit.first; };
    const int cells = pass.digit.cells;
    std::uint32_t cursors[kMostCells + kWidth];
    std::memset(cursors, 0, (cells + kWidth) * sizeof *cursors);

    // Each item's rank in its cell comes with the counts, and its place in a pass of its own. The scatter is
    // then quickest, since its stores know early where they go.
    constexpr int kLine = 16;
    for (int first = 0; first < count; first += kLine) {
        // The scatter would miss the cache in an order that no prefetcher follows.
        prefetch(pass.keysOut + first);
        prefetch(pass.indicesOut + first);
        const auto rank = [&](int item)
                              THRONG_INLINE_LAMBDA { pass.spare[item] = cursors[cellOf(pass.keys[item])]++; };
        if (first + kLine <= count) {
            THRONG_UNROLLED
            for (int item = 0; item < kLine; ++item) rank(first + item);
        } else {
            for (int item = first; item < count; ++item) rank(item);
        }
    }

    Int fullest = 0;
    for (int cell = 0; cell < cells; cell += kWidth) fullest = max(fullest, load(cursors + cell));
    std::uint32_t next = 0;
    THRONG_UNROLLED
    for (int cell = 0; cell < cells; ++cell) {
        const std::uint32_t held = cursors[cell];
        cursors[cell] = next;
        next += held;
    }
    THRONG_UNROLLED
    for (int item = 0; item < count; ++item) pass.spare[item] += cursors[cellOf(pass.keys[item])];
    THRONG_UNROLLED
    for (int item = 0; item < count; ++item) {
        const std::uint32_t place = pass.spare[item];
        pass.keysOut[place] = pass.keys[item];
        pass.indicesOut[place] = pass.indices[item];
    }
    return static_cast<int>(reduceMax(toFloat(fullest)));
}

inline int findFullCell(const std::uint32_t* keys, int count, int shift) {
    int first = 0;
    const auto opensFullCell = [&](Int key, Int later)
                                   THRONG_INLINE_LAMBDA { return bits(((key ^ later) >> shift) == 0); };
    for (; first + kFanout < count; first += kWidth) {
        const int lanes = min(count - kFanout - first, kWidth);
        std::uint32_t found =
            opensFullCell(load(keys + first), loadSome(keys + first + kFanout, lanes)) & ((1U << lanes) - 1);
        if (found != 0) return first + popLane(found);
    }
    return count;
}

inline void markSeams(const std::uint32_t* keys, int count, int base, Seam* seams) {
    forEachVector(count, [&](int first, int lanes) THRONG_INLINE_LAMBDA {
        const Int differing = loadSome(keys + first, lanes) ^ loadSome(keys + first - 1, lanes);
        // The exponent is the highest bit, once the next bit is cleared so that rounding cannot carry.
        const Int highestBit = (asInt(toFloat(differing & (differing >> 1 ^ -1))) >> 23) - 127;
        storeSome(seams + first, lanes,
                  select(differing == 0, loadSome(seams + first, lanes), highestBit + base));
    });
}

}  // namespace throng::simd::THRONG_ISA
