// A plain descent of an octree, for queries that look up each character that they find.
#pragma once

#include "simd/spatial/tree.hpp"
#include "throng/math.hpp"

namespace throng::detail {

struct PlaceRun {
    int first, end;

    explicit PlaceRun(simd::Link link)
        : first(static_cast<int>(link >> simd::kLinkShift)),
          end(first + static_cast<int>(link & (simd::kFanout - 1)) + 1) {}
};

inline bool overlapsNode(const simd::NodeColumns& nodes, int node, const Bounds& box) {
    return nodes.min[0][node] <= box.max.x && nodes.max[0][node] >= box.min.x &&
           nodes.min[1][node] <= box.max.y && nodes.max[1][node] >= box.min.y &&
           nodes.min[2][node] <= box.max.z && nodes.max[2][node] >= box.min.z;
}

/// Calls visit(leaf) for each leaf that the box touches.
template <class Visit>
void forEachLeafIn(const simd::NodeColumns& nodes, simd::Link link, int height, const Bounds& box,
                   const Visit& visit) {
    const PlaceRun run(link);
    for (int node = run.first; height > 0 && node < run.end; ++node) {
        if (!overlapsNode(nodes, node, box)) continue;
        height == 1 ? visit(node) : forEachLeafIn(nodes, nodes.children[node], height - 1, box, visit);
    }
}

}  // namespace throng::detail
