#include "tools/command/replay/octree_cells.hpp"

#include "throng/geometry.hpp"
#include "throng/octree.hpp"

namespace throng::command {
namespace {

void addRun(OctreeRange run, std::vector<std::uint32_t>& nodes) {
    for (std::uint32_t i = 0; i < run.count; ++i) nodes.push_back(run.first + i);
}

bool overlapFromAbove(const Boundsd& a, const Boundsd& b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

}  // namespace

std::vector<Cell> listCells(const World& world, const std::optional<Boundsd>& focus, std::size_t most) {
    constexpr std::size_t kMostChildren = 16;
    const Octree& tree = world.octree();
    const auto boxOf = [&](std::uint32_t node) {
        const Bounds box = tree.node(node).box;
        return shifted({widened(box.min), widened(box.max)}, world.origin());
    };
    std::vector<Cell> cells;
    std::vector<std::uint32_t> level, next;
    addRun(tree.topNodes(), level);
    for (int depth = 0; !level.empty(); ++depth, level.swap(next)) {
        next.clear();
        std::size_t children = 0;
        for (const std::uint32_t node : level) children += tree.node(node).children.count;
        const bool opensAll = cells.size() + children <= (focus ? most / 2 : most);
        for (const std::uint32_t node : level) {
            const bool hasRoom = cells.size() + next.size() + kMostChildren <= most;
            if (node >= tree.leafCount() &&
                (opensAll || (hasRoom && focus && overlapFromAbove(boxOf(node), *focus)))) {
                addRun(tree.node(node).children, next);
            } else {
                cells.push_back({boxOf(node), depth});
            }
        }
    }
    return cells;
}

}  // namespace throng::command
