#include "core/level/box_tree.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace throng::detail {
namespace {

using simd::kTreeFanout;
using Items = std::span<TreeItem>;

constexpr int kBins = 16;
/// From here down groups are simply halved, which bounds the depth whatever the input.
constexpr int kLastCostedDepth = simd::kMaxTreeDepth - 9;

struct Box {
    std::int32_t min[3] = {kMost, kMost, kMost};
    std::int32_t max[3] = {kLeast, kLeast, kLeast};

    void include(const std::int32_t* low, const std::int32_t* high) {
        for (int axis = 0; axis < 3; ++axis) {
            min[axis] = std::min(min[axis], low[axis]);
            max[axis] = std::max(max[axis], high[axis]);
        }
    }
    [[nodiscard]] double side(int axis) const { return static_cast<double>(max[axis]) - min[axis]; }
    [[nodiscard]] double halfArea() const {
        return side(0) * side(1) + side(1) * side(2) + side(2) * side(0);
    }
};

std::int32_t center(const TreeItem& item, int axis) { return item.min[axis] / 2 + item.max[axis] / 2; }

/// Sorts items into kBins slices of the span of their centres along one axis.
struct Binning {
    int axis = 0;
    double start = 0;
    double binsPerUnit = 0;

    [[nodiscard]] int binOf(const TreeItem& item) const {
        return static_cast<int>((center(item, axis) - start) * binsPerUnit);
    }
};

struct Cut {
    Binning binning;
    int firstRightBin = 0;  ///< 0: the items cannot be told apart
    double cost = std::numeric_limits<double>::infinity();
};

/// The surface-area heuristic, counting whole nodes because a query tests a node's children at once.
double costOf(const Box& box, std::size_t count) {
    const std::size_t nodes = (count + kTreeFanout - 1) / kTreeFanout;
    return box.halfArea() * static_cast<double>(nodes);
}

Cut cheapestCut(Items items, const Binning& binning) {
    std::array<Box, kBins> boxes;
    std::array<std::size_t, kBins> counts = {};
    for (const TreeItem& item : items) {
        const int bin = binning.binOf(item);
        boxes[bin].include(item.min, item.max);
        ++counts[bin];
    }
    std::array<Box, kBins> fromHereOn = boxes;
    for (int bin = kBins - 2; bin > 0; --bin)
        fromHereOn[bin].include(fromHereOn[bin + 1].min, fromHereOn[bin + 1].max);

    Cut best{binning};
    Box left;
    std::size_t leftCount = 0;
    for (int bin = 1; bin < kBins; ++bin) {
        left.include(boxes[bin - 1].min, boxes[bin - 1].max);
        leftCount += counts[bin - 1];
        if (leftCount == 0 || leftCount == items.size()) continue;
        const double cost = costOf(left, leftCount) + costOf(fromHereOn[bin], items.size() - leftCount);
        if (cost < best.cost) best = {binning, bin, cost};
    }
    return best;
}

/// Divides the items in two, and returns the size of the first part.
std::size_t divide(Items items, int depth) {
    if (depth > kLastCostedDepth) return items.size() / 2;
    Box centers;
    for (const TreeItem& item : items) {
        const std::int32_t point[3] = {center(item, 0), center(item, 1), center(item, 2)};
        centers.include(point, point);
    }
    const double widest = std::max({centers.side(0), centers.side(1), centers.side(2)});
    Cut best;
    for (int axis = 0; axis < 3; ++axis) {
        if (centers.side(axis) * 4 < widest) continue;  // a cut across the thin way seldom wins
        const Cut cut = cheapestCut(
            items, {axis, static_cast<double>(centers.min[axis]), kBins / (centers.side(axis) + 1)});
        if (cut.cost < best.cost) best = cut;
    }
    if (best.firstRightBin == 0) return items.size() / 2;

    // Not std::partition, whose order differs between standard libraries.
    std::size_t leftCount = 0;
    for (TreeItem& item : items) {
        if (best.binning.binOf(item) < best.firstRightBin) std::swap(item, items[leftCount++]);
    }
    return leftCount;
}

std::int32_t buildNode(Items items, int depth, Array<simd::TreeNode>& nodes) {
    // A group that fits in one node is never divided: that would only make more nodes.
    std::array<Items, kTreeFanout> groups = {items};
    std::size_t groupCount = 1;
    while (groupCount < kTreeFanout) {
        Items& largest = *std::max_element(groups.begin(), groups.begin() + groupCount,
                                           [](Items a, Items b) { return a.size() < b.size(); });
        if (largest.size() <= kTreeFanout) break;
        const std::size_t leftCount = divide(largest, depth);
        groups[groupCount++] = largest.subspan(leftCount);
        largest = largest.first(leftCount);
    }

    const auto index = static_cast<std::int32_t>(nodes.size());
    nodes.emplace_back();
    int used = 0;
    std::size_t spare = kTreeFanout - groupCount;
    for (const Items group : std::span(groups).first(groupCount)) {
        if (group.size() <= spare + 1) {
            for (const TreeItem& item : group) setChild(nodes[index], used++, item);
            spare = spare + 1 - group.size();
            continue;
        }
        Box box;
        for (const TreeItem& item : group) box.include(item.min, item.max);
        const std::int32_t child = ~buildNode(group, depth + 1, nodes);  // which moves the nodes
        setChild(nodes[index], used++,
                 {{box.min[0], box.min[1], box.min[2]}, {box.max[0], box.max[1], box.max[2]}, child});
    }
    while (used < kTreeFanout) setChild(nodes[index], used++, kNoTreeItem);
    return index;
}

}  // namespace

void buildBoxTree(std::span<TreeItem> items, Array<simd::TreeNode>& nodes) {
    nodes.clear();
    buildNode(items, 1, nodes);
}

}  // namespace throng::detail
