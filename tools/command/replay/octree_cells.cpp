#include "tools/command/replay/octree_cells.hpp"

#include "core/spatial/octree_access.hpp"

namespace throng::command {
namespace {

void addRun(simd::Link run, std::vector<std::uint32_t>& nodes) {
    for (std::uint32_t i = 0; i <= run % simd::kFanout; ++i) nodes.push_back((run >> simd::kLinkShift) + i);
}

bool overlapFromAbove(const Boundsd& a, const Boundsd& b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

}  // namespace

std::vector<Cell> listCells(const World& world, const std::optional<Boundsd>& focus, std::size_t most) {
    const simd::Tree tree = detail::OctreeAccess::view(world.octree());
    const auto boxOf = [&](std::uint32_t node) {
        const auto corner = [&](float* const* columns) {
            return world.origin() + Vec3d{columns[0][node], columns[1][node], columns[2][node]};
        };
        return Boundsd{corner(tree.nodes.min), corner(tree.nodes.max)};
    };
    std::vector<Cell> cells;
    std::vector<std::uint32_t> level, next;
    if (tree.height > 0) addRun(tree.root, level);
    for (int depth = 0; !level.empty(); ++depth, level.swap(next)) {
        next.clear();
        std::size_t children = 0;
        for (const std::uint32_t node : level) children += tree.nodes.children[node] % simd::kFanout + 1;
        const bool opensAll = cells.size() + children <= (focus ? most / 2 : most);
        for (const std::uint32_t node : level) {
            const bool hasRoom = cells.size() + next.size() + simd::kFanout <= most;
            if (depth + 1 < tree.height &&
                (opensAll || (hasRoom && focus && overlapFromAbove(boxOf(node), *focus)))) {
                addRun(tree.nodes.children[node], next);
            } else {
                cells.push_back({boxOf(node), depth});
            }
        }
    }
    return cells;
}

}  // namespace throng::command
