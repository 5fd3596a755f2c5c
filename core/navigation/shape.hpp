// The walkable ground of one tile. It depends on nothing but the triangles around that tile.
#pragma once

#include <array>
#include <span>

#include "core/navigation/settings.hpp"

namespace throng::detail::nav {

enum Side : std::uint8_t { kLeft, kRight, kDown, kUp };  ///< -X, +X, -Y and +Y
inline constexpr int kSides = 4;

struct Point {
    float x = 0, y = 0;

    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend Point operator*(Point a, float scale) { return {a.x * scale, a.y * scale}; }
    friend float dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
    friend float cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
    [[nodiscard]] float length() const { return std::sqrt(x * x + y * y); }
};

/// The point of a segment that is nearest to another.
inline Point nearestOnSegment(Point point, Point from, Point to) {
    const Point along = to - from;
    return from +
           along * std::clamp(dot(point - from, along) / std::max(dot(along, along), 1e-12F), 0.0F, 1.0F);
}

/// Along the ground plane.
inline double groundDistance(Vec3d a, Vec3d b) {
    return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

inline Point flatOffset(Vec3d from, Vec3d to) {
    return {static_cast<float>(to.x - from.x), static_cast<float>(to.y - from.y)};
}

inline Vec3d movedBy(Vec3d point, Point offset) { return {point.x + offset.x, point.y + offset.y, point.z}; }

struct Rect {
    double minX = kHuge, minY = kHuge, maxX = -kHuge, maxY = -kHuge;

    static Rect of(const Boundsd& box) { return {box.min.x, box.min.y, box.max.x, box.max.y}; }
    static Rect around(Vec3d point, double range) {
        return Rect{point.x, point.y, point.x, point.y}.grown(range);
    }
    [[nodiscard]] Rect grown(double by) const { return {minX - by, minY - by, maxX + by, maxY + by}; }
    [[nodiscard]] Rect joined(const Rect& other) const {
        return {std::min(minX, other.minX), std::min(minY, other.minY), std::max(maxX, other.maxX),
                std::max(maxY, other.maxY)};
    }
    [[nodiscard]] Rect shared(const Rect& other) const {
        return {std::max(minX, other.minX), std::max(minY, other.minY), std::min(maxX, other.maxX),
                std::min(maxY, other.maxY)};
    }
    [[nodiscard]] bool touches(const Rect& other) const {
        return minX <= other.maxX && maxX >= other.minX && minY <= other.maxY && maxY >= other.minY;
    }
    [[nodiscard]] bool holds(const Rect& other) const {
        return minX <= other.minX && maxX >= other.maxX && minY <= other.minY && maxY >= other.maxY;
    }
    [[nodiscard]] double area() const { return (maxX - minX) * (maxY - minY); }
    [[nodiscard]] double distanceSquared(Vec3d point) const {
        const double x = std::max({minX - point.x, point.x - maxX, 0.0});
        const double y = std::max({minY - point.y, point.y - maxY, 0.0});
        return x * x + y * y;
    }
};

/// Covers every tile.
inline constexpr Rect kEverywhere = {-kHuge, -kHuge, kHuge, kHuge};

/// A square of the quadtree: 2^level tiles wide, from a corner that is a multiple of that.
struct TileKey {
    std::int32_t x = 0, y = 0, level = 0;

    friend auto operator<=>(const TileKey&, const TileKey&) = default;
    [[nodiscard]] TileKey child(int which) const {
        return {x + ((which & 1) << (level - 1)), y + ((which >> 1) << (level - 1)), level - 1};
    }
    [[nodiscard]] bool holds(const TileKey& other) const {
        return other.level <= level && ((other.x - x) >> level) == 0 && ((other.y - y) >> level) == 0;
    }
    [[nodiscard]] Rect rect(double tile) const {
        return {x * tile, y * tile, (x + (1 << level)) * tile, (y + (1 << level)) * tile};
    }
};

/// Rounding error that tests of a polygon's edges allow for, in cm.
inline constexpr float kSlop = 0.03F;

/// Every polygon has two sides along X, and meets others in its tile only by those. In cm from the tile's
/// corner.
struct Trapezoid {
    float y0, y1;
    float left, right;  ///< at y0
    float leftSlope, rightSlope;
    std::uint32_t firstHeight;
    std::uint16_t columns, rows;  ///< of heights, spread evenly between its sides; at least two each
    std::uint32_t firstCost;      ///< of the cells in its bounds, unless `cost` is set
    Cost cost;                    ///< 0 if that varies
    bool seemsInside;             ///< of a solid: the floor above it is seen from behind

    // Derived by TileShape::index().
    std::uint16_t island;
    float minZ, maxZ;

    [[nodiscard]] float leftAt(float y) const { return left + leftSlope * (y - y0); }
    [[nodiscard]] float rightAt(float y) const { return right + rightSlope * (y - y0); }
    [[nodiscard]] float minX() const { return std::min(left, leftAt(y1)); }
    [[nodiscard]] float maxX() const { return std::max(right, rightAt(y1)); }
    [[nodiscard]] std::array<Point, 4> corners() const {
        return {{{left, y0}, {right, y0}, {rightAt(y1), y1}, {leftAt(y1), y1}}};
    }
    [[nodiscard]] float area() const { return (y1 - y0) * (right - left + rightAt(y1) - leftAt(y1)) / 2; }
    [[nodiscard]] bool holds(Point point) const {
        return point.y >= y0 && point.y <= y1 && point.x >= leftAt(point.y) && point.x <= rightAt(point.y);
    }
    [[nodiscard]] Point nearest(Point point) const;
    /// Moves a point that is on or near an edge a little way inside.
    [[nodiscard]] Point inside(Point point, float inset) const;
};

/// The cells that a polygon's bounds touch.
struct CellRange {
    CellRange(const Trapezoid& polygon, float cell);

    int x, y, columns, rows;
};

/// Where the upper side of one polygon meets the lower side of another.
struct Joint {
    std::uint16_t lower, upper;
    float from, to;
};

/// A point in a polygon.
struct PolygonPoint {
    Point at;
    std::uint32_t polygon;
};

/// From the mesh's edge to the floor below it, which may be in another tile.
struct Drop {
    Vec3 from, to;
};

struct TileShape {
    static constexpr std::size_t kMaxPolygons = 8192;
    static constexpr int kBands = 32;

    explicit TileShape(Allocator& allocator)
        : polygons(allocator),
          joints(allocator),
          heights(allocator),
          costs(allocator),
          costCorners(allocator),
          drops(allocator),
          banded(allocator) {}

    /// Fills in what is derived.
    void index(const Settings& settings, Allocator& scratch);
    /// Whether index() and every query are safe on it, as they need not be on one from a file.
    [[nodiscard]] bool isSound(const Settings& settings) const;
    [[nodiscard]] std::size_t memoryBytes() const;

    /// Above baseZ.
    [[nodiscard]] float heightAt(const Trapezoid& polygon, Point point) const;
    /// The mean cost along a segment in a polygon.
    [[nodiscard]] float meanCost(const Trapezoid& polygon, Point from, Point to, float cell) const;
    [[nodiscard]] int bandOf(float y) const {
        return static_cast<int>(std::clamp(y * (kBands / size), 0.0F, kBands - 1.0F));
    }
    /// The polygons that reach into a band.
    [[nodiscard]] std::span<const std::uint16_t> band(int index) const {
        return {banded.data() + bandStarts[index], banded.data() + bandStarts[index + 1]};
    }

    TileKey key;
    double baseZ = 0;
    Array<Trapezoid> polygons;
    Array<Joint> joints;
    Array<float> heights;
    Array<Cost> costs;
    Array<PolygonPoint> costCorners;  ///< where a path may bend because the cost changes
    Array<Drop> drops;
    bool isTooDetailed = false;  ///< it needed over kMaxPolygons, and has none

    // Derived.
    float size = 0;
    std::uint32_t islands = 0;  ///< groups of polygons that are joined within the tile
    Cost leastCost = 0;
    bool hasOneCost = true;
    std::array<std::uint32_t, kBands + 1> bandStarts = {};
    Array<std::uint16_t> banded;
};

/// Sets of numbers that are merged, each known by its least member.
class DisjointSets {
public:
    DisjointSets(std::size_t count, Allocator& allocator);

    void join(std::uint32_t a, std::uint32_t b);
    /// Numbers the sets from 0 in the order of their least members, and returns their count. No join may
    /// follow.
    std::uint32_t number();
    [[nodiscard]] std::uint32_t numberOf(std::size_t member) const { return parents_[member]; }

private:
    std::uint32_t rootOf(std::uint32_t member);

    Array<std::uint32_t> parents_;
};

}  // namespace throng::detail::nav
