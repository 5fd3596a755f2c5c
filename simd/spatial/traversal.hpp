// The two ways down the tree. A search supplies the tests; each takes the index of a vector of nodes.
#pragma once

#include "simd/spatial/query.hpp"
#include "simd/spatial/runs.hpp"

namespace throng::simd::THRONG_ISA {

THRONG_INLINE Int lanesOf(std::uint32_t word) { return static_cast<std::int32_t>(word); }

THRONG_INLINE int compress(std::uint32_t* to, Int a, Mask keep) {
    return compress(reinterpret_cast<std::int32_t*>(to), a, keep);
}

/// Only a vector store may write floats as integers; a plain one would break the aliasing rules.
THRONG_INLINE int compress(float* to, Float a, Mask keep) {
    if constexpr (kWidth == 1) {
        store(to, a);
        return any(keep) ? 1 : 0;
    } else {
        return compress(reinterpret_cast<std::int32_t*>(to), asInt(a), keep);
    }
}

class FilterLanes {
public:
    THRONG_INLINE explicit FilterLanes(Filter filter)
        : mask_(lanesOf(filter.mask)),
          // Flipping the sign bit lets a signed comparison order unsigned numbers.
          firstSkipped_(lanesOf(filter.firstSkippedId) ^ kSignBit),
          skipped_(lanesOf(filter.skippedIds) ^ kSignBit) {}

    [[nodiscard]] THRONG_INLINE Mask inGroups(const std::uint32_t* groups) const {
        return (load(groups) & mask_) != 0;
    }
    template <class Columns>
    [[nodiscard]] THRONG_INLINE Mask passes(const Columns& objects, int place) const {
        return inGroups(objects.groups + place) & (load(objects.id + place) - firstSkipped_ >= skipped_);
    }

private:
    Int mask_, firstSkipped_, skipped_;
};

template <class Search>
bool visitRuns(const NodeColumns& nodes, const Link* runs, int count, int height, Search& search) {
    constexpr int kBatch = 96;
    Link below[kBatch + kFanout + kWidth];
    int next = 0;
    while (next < count) {
        int found = 0;
        const auto test = search.nodeTest();
        do {
            forEachVectorOf(runs[next], [&](int node, Mask live) THRONG_INLINE_LAMBDA {
                found += compress(below + found, load(nodes.children + node), live & test(node));
            });
        } while (++next < count && found <= kBatch);
        if (!(height == 1 ? search.visitLeaves(below, found)
                          : visitRuns(nodes, below, found, height - 1, search))) {
            return false;
        }
    }
    return true;
}

/// Hands search.visitLeaves() every leaf that passes search.nodeTest(), until it returns false. It goes a
/// level at a time, so the tests of one level overlap in the CPU and nothing branches on their outcomes.
template <class Search>
THRONG_INLINE bool visitAll(const Tree& tree, Search& search) {
    return visitRuns(tree.nodes, &tree.root, 1, tree.height, search);
}

/// Hands leaves to search.visitLeaf(), the child of least search.cost() first, and skips those that cost
/// more than search.bound, which the visits may lower. A node of infinite cost is never entered.
template <class Search>
void visitNearestFirst(const NodeColumns& nodes, Link run, int height, Search& search) {
    float costs[kFanout + kWidth];
    Link children[kFanout + kWidth];
    int count = 0;
    forEachVectorOf(run, [&](int node, Mask live) THRONG_INLINE_LAMBDA {
        const Float cost = search.cost(node);
        const Mask open = live & (cost <= search.bound) & (cost < kInfinity);
        compress(costs + count, cost, open);
        count += compress(children + count, load(nodes.children + node), open);
    });
    while (count > 0) {
        int best = 0;
        for (int child = 1; child < count; ++child) best = costs[child] < costs[best] ? child : best;
        if (costs[best] > search.bound) return;
        const Link chosen = children[best];
        costs[best] = costs[--count];
        children[best] = children[count];
        if (height == 1) {
            search.visitLeaf(chosen);
        } else {
            visitNearestFirst(nodes, chosen, height - 1, search);
        }
    }
}

}  // namespace throng::simd::THRONG_ISA
