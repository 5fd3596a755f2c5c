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
            prefetchAhead(columns[rank] + first);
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
        if (all((differing >> pass.digit.shift) == 0)) {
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

int findFullCell(const std::uint32_t* keys, int count, int shift) {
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

void markSeams(const std::uint32_t* keys, int count, int base, Seam* seams) {
    forEachVector(count, [&](int first, int lanes) THRONG_INLINE_LAMBDA {
        const Int differing = loadSome(keys + first, lanes) ^ loadSome(keys + first - 1, lanes);
        // The exponent is the highest bit, once the next bit is cleared so that rounding cannot carry.
        const Int highestBit = (asInt(toFloat(differing & (differing >> 1 ^ -1))) >> 23) - 127;
        storeSome(seams + first, lanes,
                  select(differing == 0, loadSome(seams + first, lanes), highestBit + base));
    });
}

int cutRuns(const Seam* seams, int begin, int end, Link* runs) {
    // Each word is a seam above its place, so the greatest is the last of the firmest. They are compared
    // four at a time first, which leaves little for the loop in which each run waits for the last.
    constexpr int kPlaceBits = 14;
    static_assert(kMostRunItems + 2 * kMaxWidth <= 1 << kPlaceBits && kFanout == 16);
    std::int32_t firmest[kMostRunItems + kWidth];
    const int items = end - begin;
    for (int item = 0; item + 3 < items; item += kWidth) {
        const auto word = [&](int at) THRONG_INLINE_LAMBDA {
            return load(seams + begin + at) << kPlaceBits | (laneIndex() + at);
        };
        store(firmest + item, max(max(word(item), word(item + 1)), max(word(item + 2), word(item + 3))));
    }
    int count = 0;
    int first = 0;
    while (items - first > kFanout) {
        const std::int32_t* ahead = firmest + first + 1;
        const int seam = max(max(ahead[0], ahead[4]), max(ahead[8], ahead[12])) & ((1 << kPlaceBits) - 1);
        const int next = max(seam, kLeastMeanRun * (count + 2 - kSpareRuns));
        runs[count++] = linkTo(begin + first, next - first);
        first = next;
    }
    runs[count] = linkTo(begin + first, items - first);
    return count + 1;
}

/// A run to a lane. Its children are read four at a time, so nothing is reduced across a vector.
class RunLanes {
public:
    THRONG_INLINE RunLanes(const Link* runs, int lanes)
        : lengths_((loadSome(runs, lanes) & (kFanout - 1)) + 1) {
        for (int lane = 0; lane < kWidth; ++lane) firsts_[lane] = firstOf(runs[lane < lanes ? lane : 0]);
    }

    /// Calls visit(live, words...) for each child, with its word of each column.
    template <class Visit, class... Word>
    THRONG_INLINE void forEachChild(const Visit& visit, const Word*... columns) const {
        for (int first = 0; first < kFanout && (kWidth >= 8 || any(lengths_ > first)); first += 4) {
            [&](const auto&... quads) THRONG_INLINE_LAMBDA {
                for (int child = 0; child < 4; ++child)
                    visit(lengths_ > first + child, quads.words[child]...);
            }(quadOf(columns + first)...);
        }
    }

private:
    struct Quad {
        Float words[4];
    };

    template <class Word>
    THRONG_INLINE Quad quadOf(const Word* column) const {
        const void* rows[kWidth];
        for (int lane = 0; lane < kWidth; ++lane) rows[lane] = column + firsts_[lane];
        Quad quad;
        loadColumns(rows, 0, quad.words);
        return quad;
    }

    Int lengths_;
    std::ptrdiff_t firsts_[kWidth];
};

struct Span {
    Float low = kInfinity, high = -kInfinity;

    THRONG_INLINE void include(Mask live, Float from, Float to) {
        low = select(live, min(low, from), low);
        high = select(live, max(high, to), high);
    }
};

/// `spanOf(runs, axis)` gives the children's reach along an axis.
template <class SpanOf>
THRONG_INLINE void bound(const NodeColumns nodes, const std::uint32_t* childGroups, Likeness alike, int begin,
                         int end, const SpanOf& spanOf) {
    for (int node = begin; node < end; node += kWidth) {
        const int lanes = min(end - node, kWidth);
        const RunLanes runs(nodes.children + node, lanes);
        for (int axis = 0; axis < 3; ++axis) {
            const Span span = spanOf(runs, axis);
            storeSome(nodes.min[axis] + node, lanes, span.low);
            storeSome(nodes.max[axis] + node, lanes, span.high);
        }
        Int groups = alike.groups ? static_cast<std::int32_t>(childGroups[firstOf(nodes.children[node])]) : 0;
        if (!alike.groups) {
            runs.forEachChild(
                [&](Mask live, Float word)
                    THRONG_INLINE_LAMBDA { groups = select(live, groups | asInt(word), groups); },
                childGroups);
        }
        storeSome(nodes.groups + node, lanes, groups);
    }
}

void boundLeaves(const Tree& tree, Likeness alike, int begin, int end) {
    const ObjectColumns objects = tree.objects;
    const int first = firstOf(tree.nodes.children[begin]);
    bound(tree.nodes, objects.groups, alike, begin, end,
          [&](const RunLanes& runs, int axis) THRONG_INLINE_LAMBDA {
              Span span;
              Float reach = 0.0F;
              if (objects.radius == nullptr || alike.extents) {
                  runs.forEachChild([&](Mask live, Float at)
                                        THRONG_INLINE_LAMBDA { span.include(live, at, at); },
                                    objects.position[axis]);
                  if (objects.radius == nullptr) return span;
                  reach = objects.halfSize[axis][first] + objects.radius[first];
              } else {
                  runs.forEachChild(
                      [&](Mask live, Float at, Float half, Float radius) THRONG_INLINE_LAMBDA {
                          span.include(live, at - (half + radius), at + (half + radius));
                      },
                      objects.position[axis], objects.halfSize[axis], objects.radius);
              }
              // A few units in the last place wider, so that rounding never hides an object from a query.
              reach += (max(abs(span.low), abs(span.high)) + reach) * 1e-6F;
              return Span{span.low - reach, span.high + reach};
          });
}

void boundNodes(const Tree& tree, Likeness alike, int begin, int end) {
    const NodeColumns nodes = tree.nodes;
    bound(nodes, nodes.groups, alike, begin, end, [&](const RunLanes& runs, int axis) THRONG_INLINE_LAMBDA {
        Span span;
        runs.forEachChild([&](Mask live, Float low, Float high)
                              THRONG_INLINE_LAMBDA { span.include(live, low, high); },
                          nodes.min[axis], nodes.max[axis]);
        return span;
    });
}

}  // namespace

const BuildKernels buildKernels = {fit,         makeKeys,      differingBits, countBuckets,
                                   fillBuckets, sortIntoCells, findFullCell,  markSeams,
                                   cutRuns,     boundLeaves,   boundNodes};

}  // namespace throng::simd::THRONG_ISA
