#include "simd/spatial/build.hpp"

#include "simd/spatial/interleave.hpp"
#include "simd/spatial/sorting.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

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

/// Calls visit(first, lanes, words) for each vector of extents. `indexOf(item)` is an item's row.
template <class IndexOf, class Visit>
THRONG_INLINE void forEachExtents(InputRows extents, int count, const IndexOf& indexOf, const Visit& visit) {
    forEachVector(count, [&](int first, int lanes) THRONG_INLINE_LAMBDA {
        const void* rows[kWidth];
        THRONG_UNROLLED
        for (int lane = 0; lane < kWidth; ++lane) {
            const std::size_t row = indexOf(first + (lane < lanes ? lane : 0));
            rows[lane] = static_cast<const char*>(extents.first) + row * extents.strideBytes;
        }
        Float words[4];
        loadColumns(rows, 0, words);
        visit(first, lanes, words);
    });
}

ExtentReport checkExtents(InputRows extents, int begin, int end, float limit) {
    std::int32_t leading[4];
    std::memcpy(leading, extents.first, sizeof leading);
    Mask valid = firstLanes(kWidth), alike = valid;
    forEachExtents(
        extents, end - begin, [&](int item) THRONG_INLINE_LAMBDA { return begin + item; },
        [&](int /*first*/, int /*lanes*/, const Float(&words)[4]) THRONG_INLINE_LAMBDA {
            for (int word = 0; word < 4; ++word) {
                valid &= (words[word] >= 0.0F) & (words[word] <= limit);
                alike &= asInt(words[word]) == leading[word];
            }
        });
    return {all(valid), all(alike)};
}

/// With `IsPacked`, every stride is a word.
template <int Count, bool IsPacked>
void gatherColumns(const Gather* shared, const std::uint32_t* order, int begin, int end) {
    Gather columns[Count];
    for (int column = 0; column < Count; ++column) columns[column] = shared[column];
    const auto rowOf = [](InputRows rows, std::size_t index) THRONG_INLINE_LAMBDA {
        return static_cast<const char*>(rows.first) + index * (IsPacked ? sizeof(float) : rows.strideBytes);
    };
    const auto copy = [&](int item) THRONG_INLINE_LAMBDA {
        THRONG_UNROLLED
        for (const Gather& column : columns)
            std::memcpy(static_cast<float*>(column.to) + item, rowOf(column.from, order[item]),
                        sizeof(float));
    };
    int first = begin;
    for (; kWidth > 1 && first + kWidth <= end; first += kWidth) {
        // Nearly sorted input needs a line fetched for each that is written; shuffled input, one for each
        // item.
        constexpr int kAhead = 64;
        const std::uint32_t* const later = order + min(first + kAhead, end - kWidth);
        const int fetched = later[kWidth - 1] - later[0] + (1 << 15) > 1 << 16 ? kWidth : 1;
        for (int lane = 0; lane < fetched; ++lane) {
            THRONG_UNROLLED
            for (const Gather& column : columns) prefetch(rowOf(column.from, later[lane]));
        }
        std::int32_t words[Count][kWidth];
        THRONG_UNROLLED
        for (int column = 0; column < Count; ++column) {
            THRONG_UNROLLED
            for (int lane = 0; lane < kWidth; ++lane)
                std::memcpy(&words[column][lane], rowOf(columns[column].from, order[first + lane]),
                            sizeof(float));
        }
        // A vector store may alias any type.
        THRONG_UNROLLED
        for (int column = 0; column < Count; ++column)
            store(static_cast<std::int32_t*>(columns[column].to) + first, load(words[column]));
    }
    for (; first < end; ++first) copy(first);
}

void gatherWords(const Gather* columns, int count, const std::uint32_t* order, int begin, int end) {
    bool isPacked = true;
    for (int column = 0; column < count; ++column)
        isPacked &= columns[column].from.strideBytes == sizeof(float);
    if (isPacked && count >= 4) {
        gatherColumns<4, true>(columns, order, begin, end);
    } else {
        gatherColumns<3, false>(columns, order, begin, end);
    }
    for (int column = isPacked && count >= 4 ? 4 : 3; column < count; ++column)
        gatherColumns<1, false>(columns + column, order, begin, end);
}

void gatherExtents(InputRows extents, const std::uint32_t* order, int begin, int end,
                   const ObjectColumns& to) {
    float* const columns[4] = {to.halfSize[0], to.halfSize[1], to.halfSize[2], to.radius};
    forEachExtents(
        extents, end - begin, [&](int item) THRONG_INLINE_LAMBDA { return order[begin + item]; },
        [&](int first, int lanes, const Float(&words)[4]) THRONG_INLINE_LAMBDA {
            for (int word = 0; word < 4; ++word) storeSome(columns[word] + begin + first, lanes, words[word]);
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

struct Span {
    Float low, high;
};

/// A leaf to a lane. Its objects are read four at a time, so nothing is reduced across a vector. The last
/// four overlap those before them, which leaves lanes to mask only in a leaf of fewer.
class LeafLanes {
public:
    THRONG_INLINE LeafLanes(const Link* runs, int lanes) {
        const Int links = loadSome(runs, lanes);
        lengths_ = (links & (kFanout - 1)) + 1;
        for (int quad = 0; quad < kQuads; ++quad)
            store(firsts_[quad], (links >> kLinkShift) + min(max(lengths_ - 4, 0), 4 * quad));
    }

    /// Merges valueOf(words...) over the objects, with each one's word of each column.
    template <class ValueOf, class Merge, class... Word>
    THRONG_INLINE auto reduce(const ValueOf& valueOf, const Merge& merge, const Word*... columns) const {
        decltype(valueOf((static_cast<void>(columns), Float())...)) parts[4];
        THRONG_UNROLLED
        for (int quad = 0; quad < kQuads; ++quad) {
            [&](const auto&... quads) THRONG_INLINE_LAMBDA {
                THRONG_UNROLLED
                for (int part = 0; part < 4; ++part) {
                    const auto value = valueOf(quads.words[part]...);
                    parts[part] = quad == 0 ? value : merge(parts[part], value);
                }
            }(quadOf(columns, quad)...);
        }
        THRONG_UNROLLED
        for (int part = 1; part < 4; ++part)
            parts[0] = choose(lengths_ > part, merge(parts[0], parts[part]), parts[0]);
        return parts[0];
    }

private:
    static constexpr int kQuads = kFanout / 4;
    struct Quad {
        Float words[4];
    };

    THRONG_INLINE static Int choose(Mask mask, Int a, Int b) { return select(mask, a, b); }
    THRONG_INLINE static Span choose(Mask mask, const Span& a, const Span& b) {
        return {select(mask, a.low, b.low), select(mask, a.high, b.high)};
    }

    template <class Word>
    THRONG_INLINE Quad quadOf(const Word* column, int quad) const {
        const void* rows[kWidth];
        THRONG_UNROLLED
        for (int lane = 0; lane < kWidth; ++lane) rows[lane] = column + firsts_[quad][lane];
        Quad words;
        loadColumns(rows, 0, words.words);
        return words;
    }

    Int lengths_;
    std::uint32_t firsts_[kQuads][kWidth];
};

/// `first` is any of the objects.
THRONG_INLINE Span spanOf(const LeafLanes& leaves, const ObjectColumns& objects, bool areAlike, int first,
                          int axis) {
    const auto join = [](const Span& a, const Span& b)
                          THRONG_INLINE_LAMBDA { return Span{min(a.low, b.low), max(a.high, b.high)}; };
    Span span;
    Float reach = 0.0F;
    if (objects.radius == nullptr || areAlike) {
        span = leaves.reduce([](Float at) THRONG_INLINE_LAMBDA { return Span{at, at}; }, join,
                             objects.position[axis]);
        if (objects.radius == nullptr) return span;
        reach = objects.halfSize[axis][first] + objects.radius[first];
    } else {
        span = leaves.reduce(
            [](Float at, Float half, Float radius)
                THRONG_INLINE_LAMBDA { return Span{at - (half + radius), at + (half + radius)}; },
            join, objects.position[axis], objects.halfSize[axis], objects.radius);
    }
    // A few units in the last place wider, so that rounding never hides an object from a query.
    reach += (max(abs(span.low), abs(span.high)) + reach) * 1e-6F;
    return {span.low - reach, span.high + reach};
}

void boundLeaves(const Tree& tree, Likeness alike, int begin, int end) {
    const ObjectColumns objects = tree.objects;
    const NodeColumns nodes = tree.nodes;
    const int first = firstOf(nodes.children[begin]);
    for (int node = begin; node < end; node += kWidth) {
        const int lanes = min(end - node, kWidth);
        const LeafLanes leaves(nodes.children + node, lanes);
        for (int axis = 0; axis < 3; ++axis) {
            // The loads leap about too much for the hardware's prefetching. A leaf fills most of a line.
            THRONG_UNROLLED
            for (int line = 0; line < kWidth; ++line)
                prefetch(objects.position[axis] + firstOf(nodes.children[node]),
                         std::size_t{64} * (2 * kWidth + line));
            const Span span = spanOf(leaves, objects, alike.extents, first, axis);
            storeSome(nodes.min[axis] + node, lanes, span.low);
            storeSome(nodes.max[axis] + node, lanes, span.high);
        }
        storeSome(nodes.groups + node, lanes,
                  alike.groups ? lanesOf(objects.groups[first])
                               : leaves.reduce([](Float word) THRONG_INLINE_LAMBDA { return asInt(word); },
                                               [](Int a, Int b) THRONG_INLINE_LAMBDA { return a | b; },
                                               objects.groups));
    }
}

/// There is a tenth as many as there are leaves, and a vector would reach into another task's.
void boundNodes(const Tree& tree, Likeness /*alike*/, int begin, int end) {
    const NodeColumns nodes = tree.nodes;
    for (int node = begin; node < end; ++node) {
        const int first = firstOf(nodes.children[node]), last = first + lengthOf(nodes.children[node]);
        Box box = {{kInfinity, kInfinity, kInfinity}, {-kInfinity, -kInfinity, -kInfinity}};
        std::uint32_t groups = 0;
        for (int child = first; child < last; ++child) {
            THRONG_UNROLLED
            for (int axis = 0; axis < 3; ++axis) {
                box.min[axis] = min(box.min[axis], nodes.min[axis][child]);
                box.max[axis] = max(box.max[axis], nodes.max[axis][child]);
            }
            groups |= nodes.groups[child];
        }
        for (int axis = 0; axis < 3; ++axis) {
            nodes.min[axis][node] = box.min[axis];
            nodes.max[axis][node] = box.max[axis];
        }
        nodes.groups[node] = groups;
    }
}

}  // namespace

const BuildKernels buildKernels = {fit,         makeKeys,      checkExtents, sampleKeys, splitChunk,
                                   rangeOfKeys, sortIntoCells, findFullCell, markSeams,  cutRuns,
                                   gatherWords, gatherExtents, boundLeaves,  boundNodes};

}  // namespace throng::simd::THRONG_ISA
