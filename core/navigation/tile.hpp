// A tile's shape joined to its neighbours', and the graph that searches run on.
//
// The nodes are the places where a shortest path may bend or leave the tile. Each polygon lists the nodes
// that see into it, with the angles at which they do, so finding what a point sees takes no walk over the
// mesh.
#pragma once

#include "core/navigation/layout.hpp"

namespace throng::detail::nav {

/// An opening in a polygon's side, from one X or Y to another.
struct Portal {
    float from, to;
    std::uint16_t polygon;
    std::int16_t neighbor;  ///< which tile that is in, or -1 for this one
};

/// A node sees into a polygon between two bearings.
struct Window {
    static constexpr float kScale = 32000;

    std::uint16_t node;
    std::int16_t low, high;

    /// From -1 along -X to 1 along +X, whichever way Y goes.
    static float bearingOf(Point direction) {
        return direction.x / std::max(std::abs(direction.x) + std::abs(direction.y), 1e-12F);
    }
    [[nodiscard]] bool shows(Point fromNode) const {
        const float sum = std::abs(fromNode.x) + std::abs(fromNode.y), x = fromNode.x * kScale;
        return static_cast<bool>(static_cast<int>(x >= static_cast<float>(low) * sum) &
                                 static_cast<int>(x <= static_cast<float>(high) * sum));
    }
};

enum class NodeKind : std::uint8_t { Corner, CostCorner, LinkEnd, Border };

struct Node {
    Point at;
    float z;
    Point room;  ///< away from its corner, as far as the ground is open
    std::uint16_t polygon;
    NodeKind kind;
};

struct Edge {
    std::uint32_t to;
    float cost;
};

/// Where a straight walk within one tile ends.
struct Stride {
    std::uint32_t polygon;
    float share;         ///< of the way
    float cost;          ///< times the length of the whole way
    const Portal* exit;  ///< into another tile, or null
    bool arrives;
};

struct Tile {
    struct Neighbor {
        ShapePtr shape;  ///< null until the tile is adopted
        Side side;
        std::uint32_t firstNode = 0, nodeCount = 0;  ///< those on the border with it, which it lists alike
    };
    /// Where a polygon's lists start. The next polygon's end them.
    struct Lists {
        std::uint32_t portals[kSides];
        std::uint32_t windows;
    };

    explicit Tile(Allocator& allocator)
        : neighbors(allocator),
          linkEnds(allocator),
          lists(allocator),
          portals(allocator),
          windows(allocator),
          nodes(allocator),
          firstEdges(allocator),
          edges(allocator) {}

    [[nodiscard]] std::span<const Portal> portalsOf(std::uint32_t polygon, int side) const {
        const std::uint32_t end =
            side + 1 == kSides ? lists[polygon + 1].portals[0] : lists[polygon].portals[side + 1];
        return {portals.data() + lists[polygon].portals[side], portals.data() + end};
    }
    [[nodiscard]] std::span<const Window> windowsOf(std::uint32_t polygon) const {
        return {windows.data() + lists[polygon].windows, windows.data() + lists[polygon + 1].windows};
    }
    [[nodiscard]] std::span<const Edge> edgesOf(std::uint32_t node) const {
        return {edges.data() + firstEdges[node], edges.data() + firstEdges[node + 1]};
    }
    [[nodiscard]] Stride walk(std::uint32_t polygon, Point from, Point along) const;
    /// Of the straight way between two points that see each other.
    [[nodiscard]] float costBetween(std::uint32_t polygon, Point from, Point to) const {
        const float length = (to - from).length();
        if (shape->hasOneCost) return length * static_cast<float>(shape->leastCost) * kPerCost;
        const Stride stride = walk(polygon, from, to - from);
        return length * (stride.cost + (1 - stride.share) * static_cast<float>(shape->leastCost) * kPerCost);
    }
    [[nodiscard]] std::size_t memoryBytes() const;

    const TileShape* shape = nullptr;  ///< its mesh's layout owns it
    float cell = 0;
    Array<Neighbor> neighbors;
    Array<PolygonPoint> linkEnds;  ///< they are the first nodes

    Array<Lists> lists;
    Array<Portal> portals;
    Array<Window> windows;
    /// Those on the left and lower borders come last, and belong to the neighbours there.
    Array<Node> nodes;
    std::uint32_t ownNodes = 0;
    Array<std::uint32_t> firstEdges;
    Array<Edge> edges;
};

/// A tile beside another.
struct Adjacent {
    std::int32_t tile;
    Side side;

    friend bool operator==(const Adjacent&, const Adjacent&) = default;
};

/// Fills an empty tile. The neighbours are in the order right, up, left, down.
void connectTile(const Layout& layout, std::int32_t index, std::span<const Adjacent> neighbors,
                 std::span<const PolygonPoint> linkEnds, Tile& tile, Allocator& scratch);

}  // namespace throng::detail::nav
