#pragma once

#include "core/base/memory.hpp"
#include "core/level/facets.hpp"
#include "simd/collision/level_data.hpp"

namespace throng::detail {

struct TreeItem;

struct BakedPiece {
    explicit BakedPiece(Allocator& allocator)
        : triangles(allocator), nodes(allocator), steepNodes(allocator) {}

    /// Once it has its triangles and nodes. Avoidance looks for walls alone, and among hills would otherwise
    /// have to visit the ground. `items` is scratch.
    void buildSteepTree(Array<TreeItem>& items);
    /// See simd::PlacedPiece.
    [[nodiscard]] const simd::TreeNode* steepTree() const {
        if (!steepNodes.empty()) return steepNodes.data();
        return hasSteepTriangles ? nodes.data() : nullptr;
    }

    Grid grid;
    Boundsd bounds;
    std::size_t sourceTriangles = 0;
    std::uint64_t fingerprint =
        0;  ///< of the caller's triangles, so it does not depend on how they are baked
    Array<simd::PackedTriangle> triangles;
    Array<simd::TreeNode> nodes;
    Array<simd::TreeNode> steepNodes;  ///< empty unless steep triangles are the fewer
    bool hasSteepTriangles = false;
};

}  // namespace throng::detail
