#include "core/navigation/tile.hpp"

#include <numeric>
#include <tuple>

namespace throng::detail::nav {
namespace {

/// Nodes stand this far off the corners that they are for, so that no line between them grazes one, in cm.
constexpr float kNodeInset = 0.5F;
/// The most room that is measured beside a corner, in cm.
constexpr float kMostRoom = 600;
constexpr float kBorderNodesPerTile = 4;

/// Where two tiles' polygons meet, along their border. The first of each pair is of the left or lower tile.
struct Opening {
    double from, to;
    std::uint16_t polygons[2];
    std::uint16_t islands[2];
};

/// The border between two tiles. Both work it out alike.
class Border {
public:
    Border(const Layout& layout, std::int32_t low, std::int32_t high, bool runsAlongY, Allocator& scratch)
        : openings(scratch), layout_(layout), tiles_{low, high}, runsAlongY_(runsAlongY) {
        Array<Opening> sides[2] = {stretchesOf(0, scratch), stretchesOf(1, scratch)};
        for (const Opening& a : sides[0]) {
            for (const Opening& b : sides[1]) {
                const Opening opening = {std::max(a.from, b.from),
                                         std::min(a.to, b.to),
                                         {a.polygons[0], b.polygons[0]},
                                         {a.islands[0], b.islands[0]}};
                if (opening.to - opening.from < layout.settings.pixel / 4) continue;
                // Erosion has parted whatever a walker cannot step between, so only storeys remain to be
                // told.
                const double middle = (opening.from + opening.to) / 2;
                if (std::abs(spotOn(0, opening, middle).position.z - spotOn(1, opening, middle).position.z) <=
                    layout.settings.storey)
                    openings.push_back(opening);
            }
        }
        std::ranges::sort(openings, {}, [](const Opening& opening) {
            return std::tuple(opening.islands[0], opening.islands[1], opening.from, opening.polygons[0],
                              opening.polygons[1]);
        });
    }

    /// Calls add(opening, along, room, gap) for each node. `room` is signed, and `gap` counts the unbroken
    /// stretches.
    template <class Add>
    void forEachNode(const Add& add) const {
        const TileShape& a = *layout_.entries[tiles_[0]].shape;
        const TileShape& b = *layout_.entries[tiles_[1]].shape;
        const bool hasOneCost = a.hasOneCost && b.hasOneCost;
        const double spacing =
            std::min(a.size, b.size) / (hasOneCost ? kBorderNodesPerTile : 3 * kBorderNodesPerTile);
        const double start = std::max(startOf(0), startOf(1)), stop = start + std::min(a.size, b.size);
        int gap = 0;
        for (std::size_t first = 0, end = 1; first < openings.size(); first = end++, ++gap) {
            while (end < openings.size() &&
                   std::ranges::equal(openings[end].islands, openings[first].islands) &&
                   std::abs(openings[end].from - openings[end - 1].to) < kSlop)
                ++end;
            const double from = openings[first].from, to = openings[end - 1].to, length = to - from;
            std::size_t at = first;
            const auto addAt = [&](double along, double room) {
                while (at + 1 < end && openings[at].to < along) ++at;
                add(openings[at], along, static_cast<float>(std::clamp<double>(room, -kMostRoom, kMostRoom)),
                    gap);
            };
            if (length < 2 * layout_.settings.cell) {
                addAt((from + to) / 2, 0);
                continue;
            }
            // An end at a wall has a node; one at the tile's corner is half a spacing from the nearest.
            const bool wallFirst = from > start + kSlop, wallLast = to < stop - kSlop;
            const double open = (wallFirst ? 0 : 0.5) + (wallLast ? 0 : 0.5);
            const double parts = std::max(std::ceil(length / spacing - open - 0.25), open == 0 ? 1.0 : 0.0);
            const double stride = length / (parts + open);
            for (int i = 0; i <= static_cast<int>(parts); ++i) {
                const bool isFirst = wallFirst && i == 0, isLast = wallLast && i == static_cast<int>(parts);
                const double along = from + (i + (wallFirst ? 0 : 0.5)) * stride;
                addAt(std::clamp(along, from + kNodeInset, to - kNodeInset), isFirst  ? length
                                                                             : isLast ? -length
                                                                                      : 0);
            }
        }
    }

    [[nodiscard]] Point pointOn(int which, double along) const {
        const float across = which == 0 ? layout_.entries[tiles_[0]].shape->size : 0;
        const auto local = static_cast<float>(along - startOf(which));
        return runsAlongY_ ? Point{across, local} : Point{local, across};
    }
    [[nodiscard]] double startOf(int which) const {
        const Rect& rect = layout_.entries[tiles_[which]].rect;
        return runsAlongY_ ? rect.minY : rect.minX;
    }

    Array<Opening> openings;

private:
    [[nodiscard]] Spot spotOn(int which, const Opening& opening, double along) const {
        return layout_.spotAt(tiles_[which], opening.polygons[which], pointOn(which, along));
    }

    /// The sides of one tile's polygons that lie on the border.
    [[nodiscard]] Array<Opening> stretchesOf(int which, Allocator& scratch) const {
        const TileShape& shape = *layout_.entries[tiles_[which]].shape;
        const float border = which == 0 ? shape.size : 0;
        Array<Opening> stretches(scratch);
        for (std::size_t i = 0; i < shape.polygons.size(); ++i) {
            const Trapezoid& polygon = shape.polygons[i];
            const auto add = [&](float from, float to) {
                stretches.push_back({startOf(which) + from,
                                     startOf(which) + to,
                                     {static_cast<std::uint16_t>(i)},
                                     {polygon.island}});
            };
            if (!runsAlongY_) {
                if ((which == 0 ? polygon.y1 : polygon.y0) == border)
                    add(polygon.leftAt(border), polygon.rightAt(border));
            } else if (which == 0 ? polygon.right == border && polygon.rightSlope == 0
                                  : polygon.left == border && polygon.leftSlope == 0) {
                add(polygon.y0, polygon.y1);
            }
        }
        return stretches;
    }

    const Layout& layout_;
    std::int32_t tiles_[2];
    bool runsAlongY_;
};

/// The bearings in which a node does not look, above it and below it: a path that came from there would not
/// bend round its corner.
struct Blind {
    float low[2] = {2, 2}, high[2] = {2, 2};

    Blind() = default;
    /// The walls leave the corner in these directions.
    Blind(Point wall, Point otherWall, Point outward) {
        constexpr float kLeeway = 0.02F;
        for (int half = 0; half < 2; ++half) {
            const float sign = half == 0 ? 1 : -1;
            const float a = -wall.y * sign, b = -otherWall.y * sign;
            if (a <= 0 && b <= 0) continue;
            const float beside = outward.x > 0 ? 2 : -2;
            const auto bearing = [&](Point along, float depth) {
                const float exact = Window::bearingOf(along * -1);
                return depth < 0 ? beside : exact;
            };
            low[half] = std::min(bearing(wall, a), bearing(otherWall, b)) + kLeeway;
            high[half] = std::max(bearing(wall, a), bearing(otherWall, b)) - kLeeway;
        }
    }

    [[nodiscard]] bool hides(Point direction) const {
        const int half = direction.y > 0 ? 0 : 1;
        const float bearing = Window::bearingOf(direction);
        return bearing > low[half] && bearing < high[half];
    }
};

/// Counting sort: replaces `items` by the values in order of key, and returns where each key's start.
template <class Item>
Array<std::uint32_t> groupByKey(const Array<std::pair<std::uint32_t, Item>>& keyed, std::size_t keys,
                                Array<Item>& items) {
    Array<std::uint32_t> starts(keys + 1, 0, keyed.get_allocator());
    for (const auto& entry : keyed) ++starts[entry.first];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    items.resize(keyed.size());
    for (std::size_t i = keyed.size(); i-- > 0;) items[--starts[keyed[i].first]] = keyed[i].second;
    return starts;
}

class Connector {
public:
    Connector(const Layout& layout, std::int32_t index, Tile& tile, Allocator& scratch)
        : layout_(layout),
          index_(index),
          shape_(*tile.shape),
          tile_(tile),
          scratch_(scratch),
          portals_(scratch),
          notes_(scratch),
          windows_(scratch),
          beams_(scratch) {}

    void run(std::span<const Adjacent> neighbors) {
        for (const PolygonPoint& end : tile_.linkEnds) addNode(NodeKind::LinkEnd, end);
        for (const PolygonPoint& corner : shape_.costCorners) addNode(NodeKind::CostCorner, corner);
        for (const Joint& joint : shape_.joints) {
            portals_.push_back({sideKey(joint.lower, kUp), {joint.from, joint.to, joint.upper, -1}});
            portals_.push_back({sideKey(joint.upper, kDown), {joint.from, joint.to, joint.lower, -1}});
            addCorner(joint, kLeft);
            addCorner(joint, kRight);
        }
        tile_.ownNodes = static_cast<std::uint32_t>(tile_.nodes.size());
        for (const Adjacent& neighbor : neighbors) addBorder(neighbor);

        const std::size_t polygons = shape_.polygons.size();
        tile_.lists.resize(polygons + 1);
        const Array<std::uint32_t> portalStarts =
            groupByKey(portals_, (polygons + 1) * kSides, tile_.portals);
        for (std::size_t i = 0; i <= polygons; ++i)
            std::copy_n(&portalStarts[i * kSides], kSides, tile_.lists[i].portals);
        for (std::size_t node = 0; node < tile_.nodes.size(); ++node) look(static_cast<std::uint16_t>(node));
        const Array<std::uint32_t> windowStarts = groupByKey(windows_, polygons, tile_.windows);
        for (std::size_t i = 0; i <= polygons; ++i) tile_.lists[i].windows = windowStarts[i];
        addEdges();
        for (Node& node : tile_.nodes) {
            if (node.kind != NodeKind::Corner) continue;
            const Stride stride = tile_.walk(node.polygon, node.at, node.room);
            if (stride.exit == nullptr) node.room = node.room * stride.share;
        }
    }

private:
    struct Note {
        Blind blind;
        int gap = -1;  ///< equal for the nodes of one stretch of border
    };
    struct Beam {
        std::uint32_t polygon;
        float low, high;
    };

    static std::uint32_t sideKey(std::uint32_t polygon, Side side) { return polygon * kSides + side; }

    void addNode(NodeKind kind, const PolygonPoint& marker, Point room = {}, const Note& note = {{}, -1}) {
        const float z = shape_.heightAt(shape_.polygons[marker.polygon], marker.at);
        tile_.nodes.push_back({marker.at, z, room, static_cast<std::uint16_t>(marker.polygon), kind});
        notes_.push_back(note);
    }

    /// Adds a node at one end of a joint, if the mesh's edge bends away there.
    void addCorner(const Joint& joint, Side side) {
        const Trapezoid& lower = shape_.polygons[joint.lower];
        const Trapezoid& upper = shape_.polygons[joint.upper];
        const bool isLeft = side == kLeft;
        const Point at = {isLeft ? joint.from : joint.to, lower.y1};
        const Point level = {isLeft ? -1.0F : 1.0F, 0};
        const auto wallOf = [&](const Trapezoid& polygon, float up) {
            if (std::abs((isLeft ? polygon.leftAt(at.y) : polygon.rightAt(at.y)) - at.x) > kSlop)
                return level;
            const Point along = Point{isLeft ? polygon.leftSlope : polygon.rightSlope, 1} * up;
            return along * (1 / along.length());
        };
        const Point down = wallOf(lower, -1), up = wallOf(upper, 1);
        if (cross(down, up) * level.x < 2e-5F) return;
        const Point across = Point{down.y - up.y, up.x - down.x} * level.x;
        const Point outward = across * (1 / across.length());
        const std::uint16_t polygon = outward.y > 0 ? joint.upper : joint.lower;
        addNode(NodeKind::Corner,
                {shape_.polygons[polygon].inside(at + outward * kNodeInset, 2 * kSlop), polygon},
                outward * kMostRoom, {{down, up, outward}, -1});
    }

    void addBorder(const Adjacent& neighbor) {
        const bool runsAlongY = neighbor.side == kLeft || neighbor.side == kRight;
        const int own = neighbor.side == kRight || neighbor.side == kUp ? 0 : 1;
        const Border border(layout_, own == 0 ? index_ : neighbor.tile, own == 0 ? neighbor.tile : index_,
                            runsAlongY, scratch_);
        const auto slot = static_cast<std::int16_t>(tile_.neighbors.size());
        for (const Opening& opening : border.openings) {
            portals_.push_back(
                {sideKey(opening.polygons[own], neighbor.side),
                 {static_cast<float>(opening.from - border.startOf(own)),
                  static_cast<float>(opening.to - border.startOf(own)), opening.polygons[1 - own], slot}});
        }
        const auto first = static_cast<std::uint32_t>(tile_.nodes.size());
        border.forEachNode([&](const Opening& opening, double along, float room, int gap) {
            const std::uint16_t polygon = opening.polygons[own];
            addNode(NodeKind::Border,
                    {shape_.polygons[polygon].inside(border.pointOn(own, along), 2 * kSlop), polygon},
                    runsAlongY ? Point{0, room} : Point{room, 0}, {{}, static_cast<int>(first) + gap});
        });
        const auto end = static_cast<std::uint32_t>(tile_.nodes.size());
        tile_.neighbors.push_back({nullptr, neighbor.side, first, end - first});
        if (own == 0) tile_.ownNodes = end;
    }

    void addWindow(std::uint16_t node, const Beam& beam) {
        windows_.push_back({beam.polygon,
                            {node, static_cast<std::int16_t>(beam.low * Window::kScale - 1.5F),
                             static_cast<std::int16_t>(beam.high * Window::kScale + 1.5F)}});
    }

    /// Follows what a node sees, upward and then downward, through the tile's portals.
    void look(std::uint16_t index) {
        const Node& node = tile_.nodes[index];
        const Blind& blind = notes_[index].blind;
        addWindow(index, {node.polygon, -1, 1});
        for (int half = 0; half < 2; ++half) {
            const bool isBlind = blind.low[half] < blind.high[half];
            beams_.assign(1, {node.polygon, -1, isBlind ? std::min(blind.low[half], 1.0F) : 1});
            if (isBlind) beams_.push_back({node.polygon, std::max(blind.high[half], -1.0F), 1});
            while (!beams_.empty()) {
                const Beam beam = beams_.back();
                beams_.pop_back();
                const Trapezoid& polygon = shape_.polygons[beam.polygon];
                const float y = (half == 0 ? polygon.y1 : polygon.y0) - node.at.y;
                for (const Portal& portal : tile_.portalsOf(beam.polygon, half == 0 ? kUp : kDown)) {
                    const Beam beyond = {portal.polygon,
                                         std::max(beam.low, Window::bearingOf({portal.from - node.at.x, y})),
                                         std::min(beam.high, Window::bearingOf({portal.to - node.at.x, y}))};
                    if (portal.neighbor >= 0 || beyond.low >= beyond.high) continue;
                    addWindow(index, beyond);
                    beams_.push_back(beyond);
                }
            }
        }
    }

    void addEdges() {
        Array<std::pair<std::uint32_t, Edge>> edges(scratch_);
        for (std::uint32_t a = 0; a < tile_.nodes.size(); ++a) {
            const Node& node = tile_.nodes[a];
            for (const Window& window : tile_.windowsOf(node.polygon)) {
                const std::uint32_t b = window.node;
                if (b >= a) break;
                const Point along = node.at - tile_.nodes[b].at;
                if (!window.shows(along) || (notes_[a].gap >= 0 && notes_[a].gap == notes_[b].gap)) continue;
                if (notes_[b].blind.hides(along) || notes_[a].blind.hides(along * -1)) continue;
                const float cost = tile_.costBetween(node.polygon, node.at, tile_.nodes[b].at);
                edges.push_back({a, {b, cost}});
                edges.push_back({b, {a, cost}});
            }
        }
        const Array<std::uint32_t> starts = groupByKey(edges, tile_.nodes.size(), tile_.edges);
        tile_.firstEdges.assign(starts.begin(), starts.end());
    }

    const Layout& layout_;
    std::int32_t index_;
    const TileShape& shape_;
    Tile& tile_;
    Allocator& scratch_;
    Array<std::pair<std::uint32_t, Portal>> portals_;  ///< by polygon and side
    Array<Note> notes_;                                ///< beside the nodes
    Array<std::pair<std::uint32_t, Window>> windows_;  ///< by polygon
    Array<Beam> beams_;
};

}  // namespace

void connectTile(const Layout& layout, std::int32_t index, std::span<const Adjacent> neighbors,
                 std::span<const PolygonPoint> linkEnds, Tile& tile, Allocator& scratch) {
    tile.shape = layout.entries[index].shape.get();
    tile.cell = layout.settings.cell;
    tile.linkEnds.assign(linkEnds.begin(), linkEnds.end());
    Connector(layout, index, tile, scratch).run(neighbors);
}

Stride Tile::walk(std::uint32_t polygon, Point from, Point along) const {
    const float perY = along.y == 0 ? 0 : 1 / along.y;
    const float endY = from.y + along.y;
    const bool goesUp = along.y > 0;
    Stride stride = {polygon, 0, 0, nullptr, false};
    for (;;) {
        const Trapezoid& at = shape->polygons[stride.polygon];
        const float bound = goesUp ? at.y1 : at.y0;
        const bool leaves = along.y != 0 && (goesUp ? endY > bound + kSlop : endY < bound - kSlop);
        const float y = leaves ? bound : endY;
        float share = leaves ? std::max((bound - from.y) * perY, stride.share) : 1;
        float where = from.x + along.x * share;
        int side = goesUp ? kUp : kDown;
        const bool isLeft = where < at.leftAt(y) - kSlop;
        const bool meetsSide = isLeft || where > at.rightAt(y) + kSlop;
        if (meetsSide) {
            const float gap = (isLeft ? at.leftAt(from.y) : at.rightAt(from.y)) - from.x;
            const float closing = along.x - (isLeft ? at.leftSlope : at.rightSlope) * along.y;
            share = closing == 0 ? stride.share : std::clamp(gap / closing, stride.share, share);
            where = from.y + along.y * share;
            side = isLeft ? kLeft : kRight;
        }
        const float cost = at.cost != 0
                               ? static_cast<float>(at.cost) * kPerCost
                               : shape->meanCost(at, from + along * stride.share, from + along * share, cell);
        stride.cost += cost * (share - stride.share);
        stride.share = share;
        stride.arrives = !leaves && !meetsSide;
        if (stride.arrives) return stride;
        const std::span<const Portal> ways = portalsOf(stride.polygon, side);
        const auto way = std::ranges::find_if(ways, [where](const Portal& portal) {
            return where >= portal.from - kSlop && where <= portal.to + kSlop;
        });
        if (way == ways.end()) return stride;
        if (way->neighbor >= 0) {
            stride.exit = &*way;
            return stride;
        }
        stride.polygon = way->polygon;
    }
}

std::size_t Tile::memoryBytes() const {
    return sizeof(Tile) + bytesHeld(neighbors) + bytesHeld(linkEnds) + bytesHeld(lists) + bytesHeld(portals) +
           bytesHeld(windows) + bytesHeld(nodes) + bytesHeld(firstEdges) + bytesHeld(edges);
}

}  // namespace throng::detail::nav
