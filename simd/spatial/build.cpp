#include "simd/spatial/build.hpp"

#include "simd/spatial/interleave.hpp"
#include "simd/spatial/runs.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

THRONG_INLINE std::uint32_t reduceOr(Int a) {
    std::uint32_t merged = 0;
    const Spilled spilled(a);
    for (const std::int32_t lane : spilled.lanes) merged |= static_cast<std::uint32_t>(lane);
    return merged;
}

void fit(Axes positions, int count, Box& box) {
    Float low[3] = {box.min[0], box.min[1], box.min[2]};
    Float high[3] = {box.max[0], box.max[1], box.max[2]};
    forEachVector(count, [&](int first, int lanes) THRONG_INLINE_LAMBDA {
        for (int axis = 0; axis < 3; ++axis) {
            const Float position = loadSome(positions.axis[axis] + first, lanes);
            low[axis] = min(position, low[axis]);
            high[axis] = max(position, high[axis]);
        }
    });
    for (int axis = 0; axis < 3; ++axis) {
        box.min[axis] = reduceMin(low[axis]);
        box.max[axis] = reduceMax(high[axis]);
    }
}

PositionReport makeKeys(const KeyLattice& shared, Axes positions, int count, std::uint32_t* keys) {
    const KeyLattice lattice = shared;
    const float* columns[3];
    Float low[3];
    Float high[3];
    Int lastCell[3];
    for (int rank = 0; rank < 3; ++rank) {
        columns[rank] = positions.axis[lattice.axes[rank]];
        low[rank] = lattice.box.min[lattice.axes[rank]];
        high[rank] = lattice.box.max[lattice.axes[rank]];
        lastCell[rank] = (1 << lattice.bits[rank]) - 1;
    }
    // From the lowest bit up: levels that cut three axes, then two, then only the longest.
    const int solidLevels = lattice.bits[2];
    const int planarLevels = lattice.bits[1];
    PositionReport report = {0, false};
    forEachVector(count, [&](int first, int lanes) THRONG_INLINE_LAMBDA {
        Int cell[3];
        Float position[3];
        Mask inside = firstLanes(kWidth);
        for (int rank = 0; rank < 3; ++rank) {
            position[rank] = loadSome(columns[rank] + first, lanes);
            const Float clamped = clamp(position[rank], low[rank], high[rank]);
            inside &= clamped == position[rank];
            cell[rank] = min(truncateInRange((clamped - low[rank]) * lattice.cellsPerUnit), lastCell[rank]);
        }
        const Int linear = cell[0] >> planarLevels;
        const Int planar = interleave((cell[0] & lastCell[1]) >> solidLevels, cell[1] >> solidLevels);
        const Int solid = interleave(cell[0] & lastCell[2], cell[1] & lastCell[2], cell[2]);
        storeSome(keys + first, lanes,
                  linear << (2 * planarLevels + solidLevels) | planar << (3 * solidLevels) | solid);
        if (all(inside)) return;
        report.outside += countSome(~inside, lanes);
        for (const Float coordinate : position) report.refused |= !all(abs(coordinate) <= lattice.limit);
    });
    return report;
}

std::uint32_t differingBits(const std::uint32_t* keys, int count, std::uint32_t reference) {
    Int differing = 0;
    forEachVector(count, [&](int first, int lanes) THRONG_INLINE_LAMBDA {
        differing = differing | (loadSome(keys + first, lanes) ^ static_cast<std::int32_t>(reference));
    });
    return reduceOr(differing);
}

/// Calls together(first, bucket) for each block of keys that share a bucket, and alone(item, bucket) for the
/// rest.
template <class Together, class Alone>
THRONG_INLINE void forEachBucketed(const SortPass& pass, int begin, int end, const Together& together,
                                   const Alone& alone) {
    const auto bucketOf = [&](int item) { return pass.keys[item] >> pass.digit.shift & pass.digit.mask; };
    int first = begin;
    for (; first + kMaxWidth <= end; first += kMaxWidth) {
        Int differing = 0;
        for (int item = first; item < first + kMaxWidth; item += kWidth) {
            differing = differing | (load(pass.keys + item) ^ static_cast<std::int32_t>(pass.keys[first]));
        }
        if (all(differing >> pass.digit.shift == 0)) {
            together(first, bucketOf(first));
        } else {
            for (int item = first; item < first + kMaxWidth; ++item) alone(item, bucketOf(item));
        }
    }
    for (; first < end; ++first) alone(first, bucketOf(first));
}

void countBuckets(const SortPass& shared, int begin, int end, std::uint32_t* counts) {
    const SortPass pass = shared;
    forEachBucketed(
        pass, begin, end, [&](int /*first*/, std::uint32_t bucket) { counts[bucket] += kMaxWidth; },
        [&](int /*item*/, std::uint32_t bucket) { ++counts[bucket]; });
}

void fillBuckets(const SortPass& shared, int begin, int end, std::uint32_t* cursors) {
    const SortPass pass = shared;
    const auto together = [&](int first, std::uint32_t bucket) THRONG_INLINE_LAMBDA {
        std::uint32_t place = cursors[bucket];
        for (int item = first; item < first + kMaxWidth; item += kWidth, place += kWidth) {
            store(pass.keysOut + place, load(pass.keys + item));
            store(pass.indicesOut + place,
                  pass.indices != nullptr ? load(pass.indices + item) : laneIndex() + item);
        }
        cursors[bucket] = place;
    };
    forEachBucketed(pass, begin, end, together, [&](int item, std::uint32_t bucket) THRONG_INLINE_LAMBDA {
        const std::uint32_t place = cursors[bucket]++;
        pass.keysOut[place] = pass.keys[item];
        pass.indicesOut[place] = pass.indices != nullptr ? pass.indices[item] : item;
    });
}

int sortIntoCells(const SortPass& shared, int begin, int end) {
    const SortPass pass = shared;
    const auto cellOf = [&](std::uint32_t key) { return key >> pass.digit.shift & pass.digit.mask; };
    const auto cells = static_cast<int>(pass.digit.mask + 1);
    std::uint32_t cursors[1 << kMostCellBits];
    std::memset(cursors, 0, max(cells, kWidth) * sizeof *cursors);

    // Neighbours often share a cell, and each would wait for the other's count. Going through the range
    // as four strands keeps four counts in flight.
    const int strand = (end - begin) / 4;
    for (int item = begin; item < begin + strand; ++item) {
        for (int part = 0; part < 4; ++part) ++cursors[cellOf(pass.keys[item + part * strand])];
        // The scatter to come would miss the cache in an order that no prefetcher follows.
        prefetch((item % 2 == 0 ? pass.keysOut : pass.indicesOut) + begin +
                 std::ptrdiff_t{4} * (item - begin));
    }
    for (int item = begin + 4 * strand; item < end; ++item) ++cursors[cellOf(pass.keys[item])];

    Int fullest = 0;
    for (int cell = 0; cell < cells; cell += kWidth) fullest = max(fullest, load(cursors + cell));
    std::uint32_t next = begin;
    for (int cell = 0; cell < cells; ++cell) {
        const std::uint32_t count = cursors[cell];
        cursors[cell] = next;
        next += count;
    }
    for (int item = begin; item < end; ++item) {
        const std::uint32_t key = pass.keys[item];
        const std::uint32_t place = cursors[cellOf(key)]++;
        pass.keysOut[place] = key;
        pass.indicesOut[place] = pass.indices[item];
    }
    return static_cast<int>(reduceMax(toFloat(fullest)));
}

void markSeams(const std::uint32_t* keys, int count, int base, Seam* seams) {
    forEachVector(count, [&](int first, int lanes) THRONG_INLINE_LAMBDA {
        const Int differing = loadSome(keys + first, lanes) ^ loadSome(keys + first - 1, lanes);
        // The exponent is the highest bit, once the next bit is cleared so that rounding cannot carry.
        const Int highestBit = (asInt(toFloat(differing & (differing >> 1 ^ -1))) >> 23) - 127;
        storeSome(seams + first, lanes,
                  select(differing == 0, loadSome(seams + first, lanes), highestBit + base));
    });
}

/// The length of the longest run that ends at the firmest seam within reach.
THRONG_INLINE int runLength(const Seam* following) {
    // Positive floats order as their bits do, so reduceMin finds the seam and its place at once.
    constexpr std::int32_t kNormalFloat = 0x40000000;
    Float best = kInfinity;
    for (int offset = 0; offset < kFanout; offset += kWidth) {
        const Int place = Int(kNormalFloat - offset) - laneIndex();
        best = min(best, asFloat(place - (load(following + offset) << kLinkShift)));
    }
    return ((kNormalFloat - std::bit_cast<std::int32_t>(reduceMin(best))) & (kFanout - 1)) + 1;
}

int cutRuns(const Seam* seams, int begin, int end, Link* runs) {
    int count = 0;
    int first = begin;
    while (end - first > kFanout) {
        const int earliestEnd = begin + kLeastMeanRun * (count + 2 - kSpareRuns);
        const int next = max(first + runLength(seams + first + 1), earliestEnd);
        runs[count++] = linkTo(first, next - first);
        first = next;
    }
    runs[count] = linkTo(first, end - first);
    return count + 1;
}

struct Span {
    Float low, high;
};

/// `spanOf(axis, index)` gives the children's reach along an axis.
template <class SpanOf>
THRONG_INLINE void bound(const NodeColumns nodes, const std::uint32_t* childGroups, int begin, int end,
                         const SpanOf& spanOf) {
    for (int node = begin; node < end; ++node) {
        Float low[3] = {kInfinity, kInfinity, kInfinity};
        Float high[3] = {-kInfinity, -kInfinity, -kInfinity};
        Int groups = 0;
        forEachVectorOf(nodes.children[node], [&](int index, Mask live) THRONG_INLINE_LAMBDA {
            for (int axis = 0; axis < 3; ++axis) {
                const Span span = spanOf(axis, index);
                low[axis] = min(select(live, span.low, kInfinity), low[axis]);
                high[axis] = max(select(live, span.high, -kInfinity), high[axis]);
            }
            groups = groups | select(live, load(childGroups + index), Int(0));
        });
        for (int axis = 0; axis < 3; ++axis) {
            nodes.min[axis][node] = reduceMin(low[axis]);
            nodes.max[axis][node] = reduceMax(high[axis]);
        }
        nodes.groups[node] = reduceOr(groups);
    }
}

void boundLeaves(const Tree& tree, int begin, int end) {
    const ObjectColumns objects = tree.objects;
    if (objects.radius == nullptr) {
        return bound(tree.nodes, objects.groups, begin, end, [&](int axis, int index) THRONG_INLINE_LAMBDA {
            const Float position = load(objects.position[axis] + index);
            return Span{position, position};
        });
    }
    bound(tree.nodes, objects.groups, begin, end, [&](int axis, int index) THRONG_INLINE_LAMBDA {
        const Float position = load(objects.position[axis] + index);
        const Float reach = load(objects.halfSize[axis] + index) + load(objects.radius + index);
        // A few units in the last place wider, so that rounding never hides an object from a query.
        const Float padded = reach + (abs(position) + reach) * 1e-6F;
        return Span{position - padded, position + padded};
    });
}

void boundNodes(const Tree& tree, int begin, int end) {
    const NodeColumns nodes = tree.nodes;
    bound(nodes, nodes.groups, begin, end, [&](int axis, int index) THRONG_INLINE_LAMBDA {
        return Span{load(nodes.min[axis] + index), load(nodes.max[axis] + index)};
    });
}

}  // namespace

const BuildKernels buildKernels = {fit,           makeKeys,  differingBits, countBuckets, fillBuckets,
                                   sortIntoCells, markSeams, cutRuns,       boundLeaves,  boundNodes};

}  // namespace throng::simd::THRONG_ISA
