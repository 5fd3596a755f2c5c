// A whole navigation mesh: tiles that are shared with earlier versions of it, and what joins them.
#pragma once

#include <mutex>

#include "core/base/context.hpp"
#include "core/navigation/tile.hpp"

namespace throng::detail::nav {

class Landmarks;
class Pathfinder;
using TilePtr = std::shared_ptr<const Tile>;

inline constexpr std::uint32_t kMostLinkEndsInATile = 4096;

/// A link whose ends are on the mesh.
struct Link {
    std::int32_t tiles[2];
    std::uint32_t nodes[2];  ///< in those tiles, until the mesh numbers them
    float cost;
    std::int32_t index;  ///< among the host's, or kDropLink
    bool twoWay;
};

/// All that a mesh needs besides its tiles, and from which those follow.
struct Plan {
    Plan(const Settings& settings, std::span<const ShapePtr> shapes, std::span<const NavLink> hostLinks,
         Allocator& allocator);

    [[nodiscard]] std::span<const Adjacent> neighborsOf(std::size_t tile) const {
        return {neighbors.data() + firstNeighbors[tile], neighbors.data() + firstNeighbors[tile + 1]};
    }
    [[nodiscard]] std::span<const PolygonPoint> linkEndsOf(std::size_t tile) const {
        return {linkEnds.data() + firstLinkEnds[tile], linkEnds.data() + firstLinkEnds[tile + 1]};
    }
    /// Whether a tile of another mesh is just what this plan would make.
    [[nodiscard]] bool isMetBy(std::size_t index, const Tile& tile) const;

    Layout layout;
    Array<std::uint32_t> firstNeighbors, firstLinkEnds;  ///< by tile
    Array<Adjacent> neighbors;
    Array<PolygonPoint> linkEnds;
    Array<Link> links;
};

/// A straight walk over the mesh.
struct Walk {
    Spot end;
    float cost;
    bool reachesEnd;  ///< as seen from above
    bool arrives;     ///< on the right storey, too
};

class TiledMesh {
public:
    /// A node of the whole graph. One on a border is in two tiles.
    struct Site {
        Point at;  ///< from `center`, for estimates
        std::int32_t tiles[2];
        std::uint16_t nodes[2];
        std::int32_t link;  ///< that it is an end of, or -1
    };

    TiledMesh(const Context& bakedWith, Plan tilePlan, std::span<const TilePtr> planned);
    ~TiledMesh();

    [[nodiscard]] const Layout& layout() const { return plan.layout; }
    [[nodiscard]] const Settings& settings() const { return plan.layout.settings; }
    [[nodiscard]] const Tile& tile(std::int32_t index) const { return *tiles_[index].tile; }
    [[nodiscard]] const TilePtr& sharedTile(std::int32_t index) const { return tiles_[index].tile; }
    /// By a tile's own number for each.
    [[nodiscard]] const std::uint32_t* sitesOf(std::int32_t tile) const {
        return siteOf_.data() + tiles_[tile].firstNode;
    }
    [[nodiscard]] std::uint32_t islandOf(std::int32_t tile, std::uint32_t polygon) const {
        return islandOf_[tiles_[tile].firstIsland + tiles_[tile].tile->shape->polygons[polygon].island];
    }
    [[nodiscard]] std::uint32_t islandOf(const Spot& spot) const { return islandOf(spot.tile, spot.polygon); }
    [[nodiscard]] const Node& nodeOf(const Site& site) const {
        return tile(site.tiles[0]).nodes[site.nodes[0]];
    }
    [[nodiscard]] Vec3d positionOf(std::int32_t tile, const Node& node) const {
        const Layout::Entry& entry = plan.layout.entries[tile];
        return {entry.rect.minX + node.at.x, entry.rect.minY + node.at.y, entry.shape->baseZ + node.z};
    }
    [[nodiscard]] Spot spotOf(const Site& site) const {
        return {site.tiles[0], nodeOf(site).polygon, positionOf(site.tiles[0], nodeOf(site))};
    }

    [[nodiscard]] Walk walk(const Spot& from, Vec3d to) const { return trace(from, to, true); }
    /// Of the straight way, or kNoWay.
    [[nodiscard]] float straightCost(const Spot& from, Vec3d to) const {
        const Walk traced = trace(from, to, false);
        return traced.arrives ? traced.cost : kNoWay;
    }

    /// Adds to `islands` those that links lead to from them, or with `backward` those that lead to them. Each
    /// that is listed has a 1 in `isListed`. There must be room for all.
    void spreadOverLinks(Array<std::uint32_t>& islands, std::span<std::uint8_t> isListed,
                         bool backward) const;

    [[nodiscard]] NavMeshStats stats() const;

    /// Scratch for one thread's queries. May throw std::bad_alloc.
    [[nodiscard]] Owned<Pathfinder> borrowPathfinder() const;
    void returnPathfinder(Owned<Pathfinder> pathfinder) const;

    Context context;
    Plan plan;
    Array<Site> sites;
    Array<Rect> islandBounds;
    Owned<Landmarks> landmarks;  ///< null in a world, which makes its own a little at a time
    Vec3d center;
    float leastCost = 1;
    std::size_t mostWindows = 0;  ///< in any tile

private:
    struct PlacedTile {
        TilePtr tile;
        std::uint32_t firstNode, firstIsland;
    };
    using IslandPair = std::pair<std::uint32_t, std::uint32_t>;

    [[nodiscard]] Walk trace(const Spot& from, Vec3d to, bool wantsWhereStopped) const;
    void numberSites();
    void findIslands();

    Array<PlacedTile> tiles_;
    Array<std::uint32_t> siteOf_, islandOf_;
    Array<IslandPair> linked_[2];  ///< sorted: from and to, and then to and from

    mutable std::mutex spareLock_;
    mutable Array<Owned<Pathfinder>> spare_;
};

using MeshPtr = std::shared_ptr<const TiledMesh>;

struct MeshAccess {
    static NavMesh wrap(MeshPtr mesh, Vec3d origin) { return {std::move(mesh), origin}; }
};

}  // namespace throng::detail::nav
