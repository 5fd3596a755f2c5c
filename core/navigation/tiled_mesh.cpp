#include "core/navigation/tiled_mesh.hpp"

#include <numeric>

#include "core/navigation/pathfinder.hpp"

namespace throng::detail::nav {
namespace {

/// With its corners and borders, a tile's nodes then fit in 16 bits.

/// Just beyond one side of a tile, and short of its corners.
Rect stripBeside(const Rect& tile, Side side) {
    const Rect inner = tile.grown(-1), outer = tile.grown(1);
    if (side == kLeft) return {outer.minX, inner.minY, outer.minX, inner.maxY};
    if (side == kRight) return {outer.maxX, inner.minY, outer.maxX, inner.maxY};
    const double y = side == kDown ? outer.minY : outer.maxY;
    return {inner.minX, y, inner.maxX, y};
}

}  // namespace

Plan::Plan(const Settings& settings, std::span<const ShapePtr> shapes, std::span<const NavLink> hostLinks,
           Allocator& allocator)
    : layout(settings, shapes, allocator),
      firstNeighbors(1, 0, allocator),
      firstLinkEnds(shapes.size() + 1, 0, allocator),
      neighbors(allocator),
      linkEnds(allocator),
      links(allocator) {
    for (const Layout::Entry& entry : layout.entries) {
        for (const Side side : {kRight, kUp, kLeft, kDown})
            layout.forEachTile(stripBeside(entry.rect, side),
                               [&](std::int32_t tile) { neighbors.push_back({tile, side}); });
        firstNeighbors.push_back(static_cast<std::uint32_t>(neighbors.size()));
    }

    Array<Spot> ends(allocator);
    const auto add = [&](const Spot& from, const Spot& to, float extraCost, std::int32_t index, bool twoWay) {
        if (!from || !to ||
            std::max(firstLinkEnds[from.tile + 1], firstLinkEnds[to.tile + 1]) >= kMostLinkEndsInATile)
            return;
        const std::uint32_t first = firstLinkEnds[from.tile + 1]++;
        links.push_back({{from.tile, to.tile},
                         {first, firstLinkEnds[to.tile + 1]++},
                         static_cast<float>(length(to.position - from.position)) + extraCost,
                         index,
                         twoWay});
        ends.insert(ends.end(), {from, to});
    };
    for (std::size_t i = 0; i < hostLinks.size(); ++i) {
        const NavLink& link = hostLinks[i];
        add(layout.locate(link.from), layout.locate(link.to), link.extraCost, static_cast<std::int32_t>(i),
            link.twoWay);
    }
    for (const Layout::Entry& entry : layout.entries) {
        const Vec3d corner = {entry.rect.minX, entry.rect.minY, entry.shape->baseZ};
        const Reach reach = {settings.cell, settings.storey / 2, settings.storey / 2};
        for (const Drop& drop : entry.shape->drops) {
            add(layout.nearest(corner + widened(drop.from), reach),
                layout.nearest(corner + widened(drop.to), reach), settings.dropReach, kDropLink, false);
        }
    }
    std::partial_sum(firstLinkEnds.begin(), firstLinkEnds.end(), firstLinkEnds.begin());
    linkEnds.resize(ends.size());
    for (std::size_t i = 0; i < ends.size(); ++i) {
        const Spot& end = ends[i];
        linkEnds[firstLinkEnds[end.tile] + links[i / 2].nodes[i % 2]] = {
            layout.inTile(end.tile, end.position), end.polygon};
    }
}

bool Plan::isMetBy(std::size_t index, const Tile& tile) const {
    const auto isSameNeighbor = [&](const Adjacent& wanted, const Tile::Neighbor& had) {
        return layout.entries[wanted.tile].shape == had.shape;
    };
    const auto isSameEnd = [](const PolygonPoint& a, const PolygonPoint& b) {
        return a.polygon == b.polygon && a.at.x == b.at.x && a.at.y == b.at.y;
    };
    return tile.shape == layout.entries[index].shape.get() &&
           std::ranges::equal(neighborsOf(index), tile.neighbors, isSameNeighbor) &&
           std::ranges::equal(linkEndsOf(index), tile.linkEnds, isSameEnd);
}

TiledMesh::TiledMesh(const Context& bakedWith, Plan tilePlan, std::span<const TilePtr> planned)
    : context(bakedWith),
      plan(std::move(tilePlan)),
      sites(context.allocator),
      islandBounds(context.allocator),
      tiles_(context.allocator),
      siteOf_(context.allocator),
      islandOf_(context.allocator),
      linked_{Array<IslandPair>(context.allocator), Array<IslandPair>(context.allocator)},
      spare_(context.allocator) {
    std::uint32_t nodes = 0, islands = 0, ownNodes = 0;
    Rect bounds;
    Cost least = std::numeric_limits<Cost>::max();
    tiles_.reserve(planned.size());
    for (const TilePtr& tile : planned) {
        bounds = bounds.joined(plan.layout.entries[tiles_.size()].rect);
        tiles_.push_back({tile, nodes, islands});
        nodes += static_cast<std::uint32_t>(tile->nodes.size());
        ownNodes += tile->ownNodes;
        mostWindows = std::max(mostWindows, tile->windows.size());
        islands += tile->shape->islands;
        least = std::min(least, tile->shape->leastCost);
    }
    if (!planned.empty()) center = {(bounds.minX + bounds.maxX) / 2, (bounds.minY + bounds.maxY) / 2, 0};
    leastCost = std::min(static_cast<float>(least) * kPerCost, plan.links.empty() ? kNoWay : 1);
    siteOf_.resize(nodes);
    islandOf_.resize(islands);
    sites.reserve(ownNodes);
    numberSites();
    findIslands();
}

TiledMesh::~TiledMesh() = default;

void TiledMesh::numberSites() {
    const auto count = static_cast<std::int32_t>(tiles_.size());
    for (std::int32_t index = 0; index < count; ++index) {
        const Point corner = plan.layout.inTile(index, center) * -1;
        for (std::uint32_t node = 0; node < tile(index).ownNodes; ++node) {
            siteOf_[tiles_[index].firstNode + node] = static_cast<std::uint32_t>(sites.size());
            sites.push_back({corner + tile(index).nodes[node].at,
                             {index, -1},
                             {static_cast<std::uint16_t>(node), 0},
                             -1});
        }
    }
    for (std::int32_t index = 0; index < count; ++index) {
        const std::span<const Adjacent> neighbors = plan.neighborsOf(index);
        for (std::size_t slot = 0; slot < neighbors.size(); ++slot) {
            if (neighbors[slot].side == kRight || neighbors[slot].side == kUp) continue;
            const std::int32_t owner = neighbors[slot].tile;
            const std::span<const Adjacent> theirs = plan.neighborsOf(owner);
            const Tile::Neighbor& own = tile(index).neighbors[slot];
            const Tile::Neighbor& other =
                tile(owner).neighbors[std::ranges::find(theirs, index, &Adjacent::tile) - theirs.begin()];
            for (std::uint32_t i = 0; i < own.nodeCount; ++i) {
                const std::uint32_t site = sitesOf(owner)[other.firstNode + i];
                siteOf_[tiles_[index].firstNode + own.firstNode + i] = site;
                sites[site].tiles[1] = index;
                sites[site].nodes[1] = static_cast<std::uint16_t>(own.firstNode + i);
            }
        }
    }
    for (std::size_t i = 0; i < plan.links.size(); ++i) {
        Link& link = plan.links[i];
        for (int end = 0; end < 2; ++end) {
            link.nodes[end] = sitesOf(link.tiles[end])[link.nodes[end]];
            sites[link.nodes[end]].link = static_cast<std::int32_t>(i);
        }
    }
}

void TiledMesh::findIslands() {
    DisjointSets sets(islandOf_.size(), context.allocator);
    const auto partOf = [&](const Site& site, int which) {
        const Tile& in = tile(site.tiles[which]);
        return tiles_[site.tiles[which]].firstIsland +
               in.shape->polygons[in.nodes[site.nodes[which]].polygon].island;
    };
    for (const Site& site : sites) {
        if (site.tiles[1] >= 0) sets.join(partOf(site, 0), partOf(site, 1));
    }
    islandBounds.resize(sets.number());
    for (std::size_t index = 0; index < tiles_.size(); ++index) {
        const std::uint32_t first = tiles_[index].firstIsland;
        for (std::uint32_t part = first; part < first + tiles_[index].tile->shape->islands; ++part) {
            islandOf_[part] = sets.numberOf(part);
            islandBounds[islandOf_[part]] =
                islandBounds[islandOf_[part]].joined(plan.layout.entries[index].rect);
        }
    }
    for (const Link& link : plan.links) {
        const std::uint32_t from = islandOf_[partOf(sites[link.nodes[0]], 0)],
                            to = islandOf_[partOf(sites[link.nodes[1]], 0)];
        for (int backward = 0; backward < 2 && from != to; ++backward) {
            if (backward == 0 || link.twoWay) linked_[backward].emplace_back(from, to);
            if (backward == 1 || link.twoWay) linked_[backward].emplace_back(to, from);
        }
    }
    for (Array<IslandPair>& pairs : linked_) {
        std::ranges::sort(pairs);
        pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    }
}

void TiledMesh::spreadOverLinks(Array<std::uint32_t>& islands, std::span<std::uint8_t> isListed,
                                bool backward) const {
    const Array<IslandPair>& pairs = linked_[backward ? 1 : 0];
    for (std::size_t i = 0; i < islands.size(); ++i) {
        for (const IslandPair& pair :
             std::ranges::equal_range(pairs, std::uint32_t{islands[i]}, {}, &IslandPair::first)) {
            if (std::exchange(isListed[pair.second], 1) == 0) islands.push_back(pair.second);
        }
    }
}

Walk TiledMesh::trace(const Spot& from, Vec3d to, bool wantsWhereStopped) const {
    const Layout& all = plan.layout;
    std::int32_t index = from.tile;
    std::uint32_t polygon = from.polygon;
    Vec3d at = from.position;
    float cost = 0;
    // A line enters no tile twice.
    for (std::size_t left = tiles_.size();; --left) {
        const Point start = all.inTile(index, at);
        const Point along = {static_cast<float>(to.x - at.x), static_cast<float>(to.y - at.y)};
        const Stride stride = tile(index).walk(polygon, start, along);
        cost += stride.cost * along.length();
        if (stride.exit == nullptr || left == 0) {
            if (!wantsWhereStopped) {
                if (!stride.arrives) return {};
                const TileShape& shape = *tile(index).shape;
                const Trapezoid& last = shape.polygons[stride.polygon];
                if (std::max(to.z - shape.baseZ - last.minZ, last.maxZ + shape.baseZ - to.z) <=
                    all.settings.storey)
                    return {{}, cost, true, true};
            }
            const Spot end = all.spotAt(index, stride.polygon, start + along * stride.share);
            return {end, cost, stride.arrives,
                    stride.arrives && std::abs(end.position.z - to.z) <= all.settings.storey};
        }
        at = at + (to - at) * stride.share;
        index = plan.neighborsOf(index)[stride.exit->neighbor].tile;
        polygon = stride.exit->polygon;
    }
}

NavMeshStats TiledMesh::stats() const {
    NavMeshStats stats = {.tiles = static_cast<std::uint32_t>(tiles_.size()),
                          .nodes = static_cast<std::uint32_t>(sites.size()),
                          .links = static_cast<std::uint32_t>(plan.links.size())};
    stats.memoryBytes = sizeof(TiledMesh) + plan.layout.memoryBytes() + bytesHeld(plan.firstNeighbors) +
                        bytesHeld(plan.firstLinkEnds) + bytesHeld(plan.neighbors) + bytesHeld(plan.linkEnds) +
                        bytesHeld(plan.links) + bytesHeld(sites) + bytesHeld(islandBounds) +
                        bytesHeld(tiles_) + bytesHeld(siteOf_) + bytesHeld(islandOf_);
    if (landmarks) stats.memoryBytes += landmarks->memoryBytes();
    for (const PlacedTile& placed : tiles_) {
        stats.memoryBytes += placed.tile->memoryBytes();
        stats.polygons += static_cast<std::uint32_t>(placed.tile->shape->polygons.size());
        for (const Trapezoid& polygon : placed.tile->shape->polygons) stats.area += polygon.area();
    }
    return stats;
}

Owned<Pathfinder> TiledMesh::borrowPathfinder() const {
    const std::scoped_lock locked(spareLock_);
    if (spare_.empty()) {
        // So that returning it cannot fail.
        spare_.reserve(spare_.capacity() + 1);
        Owned<Pathfinder> made = makeOwned<Pathfinder>(context.allocator, context.allocator);
        made->reserve(*this);
        return made;
    }
    Owned<Pathfinder> spare = std::move(spare_.back());
    spare_.pop_back();
    return spare;
}

void TiledMesh::returnPathfinder(Owned<Pathfinder> pathfinder) const {
    const std::scoped_lock locked(spareLock_);
    spare_.push_back(std::move(pathfinder));
}

}  // namespace throng::detail::nav
