// Builds the 16-way bounding-box tree that holds a piece's triangles or a level's pieces.
#pragma once

#include <cstdint>
#include <span>

#include "core/base/memory.hpp"
#include "simd/collision/level_data.hpp"

namespace throng::detail {

struct TreeItem {
    std::int32_t min[3];
    std::int32_t max[3];
    std::int32_t entry;  ///< not negative; what a query reports
};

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
