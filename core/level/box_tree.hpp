// Builds the 16-way bounding-box tree that holds a piece's triangles, or any other boxes that stay put.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "core/base/memory.hpp"
#include "core/level/geometry.hpp"
#include "simd/collision/level_data.hpp"

namespace throng::detail {

struct TreeItem {
    std::int32_t min[3];
    std::int32_t max[3];
    std::int32_t entry;  ///< not negative; what a query reports
};

inline constexpr std::int32_t kLeast = std::numeric_limits<std::int32_t>::min();
inline constexpr std::int32_t kMost = std::numeric_limits<std::int32_t>::max();
/// What a node's unused slots hold.
inline constexpr TreeItem kNoTreeItem = {{kMost, kMost, kMost}, {kLeast, kLeast, kLeast}, 0};

/// In whole world centimetres, with one to spare.
inline TreeItem worldItem(const Boundsd& box, std::int32_t entry) {
    TreeItem item = {.entry = entry};
    for (int axis = 0; axis < 3; ++axis) {
        item.min[axis] = static_cast<std::int32_t>(std::floor(box.min[axis])) - 1;
        item.max[axis] = static_cast<std::int32_t>(std::ceil(box.max[axis])) + 1;
    }
    return item;
}

/// The item's entry may be the ~index of a node.
inline void setChild(simd::TreeNode& node, int slot, const TreeItem& item) {
    for (int axis = 0; axis < 3; ++axis) {
        node.min[axis][slot] = item.min[axis];
        node.max[axis][slot] = item.max[axis];
    }
    node.child[slot] = item.entry;
}

/// Replaces `nodes` with a tree over the items, which it reorders. The tree is the same on every platform.
void buildBoxTree(std::span<TreeItem> items, Array<simd::TreeNode>& nodes);

/// Calls visit(entry) on every item's entry, in the order of the nodes. It is writable if they are.
template <class Nodes, class Visit>
void forEachTreeEntry(Nodes& nodes, Visit&& visit) {
    for (auto& node : nodes) {
        for (int slot = 0; slot < simd::kTreeFanout; ++slot) {
            if (node.child[slot] >= 0 && node.min[0][slot] <= node.max[0][slot]) visit(node.child[slot]);
        }
    }
}

}  // namespace throng::detail
