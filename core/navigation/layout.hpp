// The tiles' shapes under a quadtree, and the search for the place nearest to a point.
#pragma once

#include <memory>

#include "core/navigation/shape.hpp"

namespace throng::detail::nav {

using ShapePtr = std::shared_ptr<const TileShape>;

/// A place on the mesh.
struct Spot {
    std::int32_t tile = -1;
    std::uint32_t polygon = 0;
    Vec3d position;  ///< in the mesh's frame

    explicit operator bool() const { return tile >= 0; }
};

/// How far from a point a floor may lie.
struct Reach {
    double across = kHuge, below = kHuge, above = kHuge;
    double belowBeside = kHuge;  ///< for one that is not straight under it
    Rect tiles = kEverywhere;    ///< no others are worth a look
};

class Layout {
public:
    struct Entry {
        ShapePtr shape;
        Rect rect;
    };

    /// The shapes are indexed, have polygons and do not overlap.
    Layout(const Settings& bakedWith, std::span<const ShapePtr> shapes, Allocator& allocator);

    /// Calls visit(index) on the tiles that touch the rectangle.
    template <class Visit>
    void forEachTile(const Rect& rect, const Visit& visit) const {
        visitUnder(0, root_, rect, visit);
    }

    /// The nearest place among the polygons that pass accept(tile, polygon).
    template <class Accept>
    [[nodiscard]] Spot nearest(Vec3d point, const Reach& reach, const Accept& accept) const {
        Nearest found = {point, reach};
        found.home = tileAt(point);
        if (found.home >= 0) searchTile(found.home, found, accept);
        const bool isSettled =
            found.spot && entries[found.home].rect.holds(Rect::around(point, std::sqrt(found.score)));
        if (!isSettled) searchUnder(0, root_, found, accept);
        return found.spot;
    }
    [[nodiscard]] Spot nearest(Vec3d point, const Reach& reach) const;
    /// Where a point that counts as on the mesh is.
    [[nodiscard]] Spot locate(Vec3d point) const {
        return nearest(point, {settings.snap, settings.height + settings.storey, settings.height});
    }

    /// The same for a walker's feet, which get onto no floor that is well above them. Beside one that is well
    /// below, they are on top of something with no known way down.
    [[nodiscard]] Spot locateFeet(Vec3d feet) const {
        return nearest(feet, {settings.footing, settings.height + settings.storey, settings.storey,
                              settings.storey + settings.cell});
    }

    [[nodiscard]] Spot spotAt(std::int32_t tile, std::uint32_t polygon, Point at) const {
        const Entry& entry = entries[tile];
        const float z = entry.shape->heightAt(entry.shape->polygons[polygon], at);
        return {tile, polygon, {entry.rect.minX + at.x, entry.rect.minY + at.y, entry.shape->baseZ + z}};
    }
    [[nodiscard]] Point inTile(std::int32_t tile, Vec3d point) const {
        return {static_cast<float>(point.x - entries[tile].rect.minX),
                static_cast<float>(point.y - entries[tile].rect.minY)};
    }
    /// -1 if there is none.
    [[nodiscard]] std::int32_t tileAt(Vec3d point) const;
    [[nodiscard]] std::size_t memoryBytes() const;

    Settings settings;
    Array<Entry> entries;

private:
    /// 0 is nothing, a negative number the complement of a tile, and any other a fork.
    using Fork = std::array<std::int32_t, 4>;

    struct Nearest {
        Vec3d point;
        Reach reach;
        std::int32_t home = -1;
        Spot spot;
        double score = kHuge;  ///< its distance, squared

        [[nodiscard]] bool wants(double acrossSquared) const {
            return acrossSquared < score && acrossSquared <= reach.across * reach.across;
        }
    };

    template <class Visit>
    void visitUnder(std::int32_t fork, TileKey key, const Rect& rect, const Visit& visit) const {
        for (int which = 0; which < 4; ++which) {
            const std::int32_t child = forks_[fork][which];
            if (child == 0 || !key.child(which).rect(settings.tile).touches(rect)) continue;
            child < 0 ? visit(~child) : visitUnder(child, key.child(which), rect, visit);
        }
    }

    template <class Accept>
    void searchUnder(std::int32_t fork, TileKey key, Nearest& found, const Accept& accept) const {
        const Rect last = key.child(3).rect(settings.tile);
        const int first = (found.point.x >= last.minX ? 1 : 0) | (found.point.y >= last.minY ? 2 : 0);
        for (int turn = 0; turn < 4; ++turn) {
            const std::int32_t child = forks_[fork][first ^ turn];
            if (child == 0 || (child < 0 && ~child == found.home)) continue;
            const TileKey part = key.child(first ^ turn);
            const Rect rect = part.rect(settings.tile);
            if (!found.wants(rect.distanceSquared(found.point)) || !rect.touches(found.reach.tiles)) continue;
            child < 0 ? searchTile(~child, found, accept) : searchUnder(child, part, found, accept);
        }
    }

    template <class Accept>
    void searchTile(std::int32_t tile, Nearest& found, const Accept& accept) const {
        const TileShape& shape = *entries[tile].shape;
        const Point at = inTile(tile, found.point);
        const int middle = shape.bandOf(at.y);
        // Most points are inside a polygon, which makes the rest of the search short.
        for (const std::uint16_t polygon : shape.band(middle)) {
            if (!shape.polygons[polygon].holds(at) || !accept(tile, polygon)) continue;
            consider(tile, polygon, at, found);
            if (found.score == 0) return;
        }
        const float depth = shape.size / TileShape::kBands;
        for (const int step : {1, -1}) {
            for (int band = step > 0 ? middle : middle - 1; band >= 0 && band < TileShape::kBands;
                 band += step) {
                const float low = static_cast<float>(band) * depth;
                const float apart = std::max({low - at.y, at.y - low - depth, 0.0F});
                if (!found.wants(apart * apart)) break;
                for (const std::uint16_t index : shape.band(band)) {
                    const Trapezoid& polygon = shape.polygons[index];
                    const Point gap = {std::max({polygon.minX() - at.x, at.x - polygon.maxX(), 0.0F}),
                                       std::max({polygon.y0 - at.y, at.y - polygon.y1, 0.0F})};
                    if (found.wants(dot(gap, gap)) && accept(tile, index)) consider(tile, index, at, found);
                }
            }
        }
    }

    void consider(std::int32_t tile, std::uint32_t index, Point at, Nearest& found) const;

    TileKey root_;
    Array<Fork> forks_;
};

}  // namespace throng::detail::nav
