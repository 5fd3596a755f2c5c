#include "core/level/facets.hpp"

#include <array>
#include <cmath>

#include "core/level/geometry.hpp"

namespace throng::detail {
namespace {

/// A triangle thinner than this, in cm, counts as having no area.
constexpr double kLeastAltitude = 1e-4;
/// Kernels hold vertices as floats relative to a character, which within this span, in cm, is good to 0.001.
constexpr double kPreciseSpan = 8192;
/// Longer edges, in grid units, would overflow when made relative.
constexpr double kLongestSpanUnits = 1 << 30;
/// Facets that cutting may always add; it may add half the input more. Past that, tiles get larger.
constexpr std::size_t kFreeFacets = 8192;

/// Convex: a triangle cut by at most six planes.
struct Polygon {
    std::array<Vec3d, 12> corners;
    std::size_t count = 0;

    void add(Vec3d corner) {
        if (count < corners.size()) corners[count++] = corner;
    }
    [[nodiscard]] Boundsd bounds() const {
        Boundsd box = kEmptyBounds;
        for (std::size_t i = 0; i < count; ++i) include(box, corners[i]);
        return box;
    }
};

std::array<Polygon, 2> cutAt(const Polygon& polygon, int axis, double plane) {
    std::array<Polygon, 2> sides;
    for (std::size_t i = 0; i < polygon.count; ++i) {
        const Vec3d from = polygon.corners[i];
        const Vec3d to = polygon.corners[(i + 1) % polygon.count];
        if (from[axis] <= plane) sides[0].add(from);
        if (from[axis] >= plane) sides[1].add(from);
        if ((from[axis] - plane) * (to[axis] - plane) >= 0) continue;
        Vec3d crossing = from + (to - from) * ((plane - from[axis]) / (to[axis] - from[axis]));
        crossing[axis] = plane;
        sides[0].add(crossing);
        sides[1].add(crossing);
    }
    return sides;
}

class FacetMaker {
public:
    FacetMaker(const Grid& grid, double tile, std::size_t budget, Array<Facet>& facets)
        : grid_(grid), tile_(tile), budget_(budget), facets_(facets) {}

    /// Returns whether the triangle has an area.
    bool add(Vec3d a, Vec3d b, Vec3d c) {
        const Vec3d areaVector = cross(b - a, c - a);
        const double twiceArea = length(areaVector);
        if (twiceArea <= kLeastAltitude * std::max({length(b - a), length(c - b), length(a - c)}))
            return false;
        const Vec3d normal = {areaVector.x / twiceArea, areaVector.y / twiceArea, areaVector.z / twiceArea};
        const Polygon triangle = {{a - grid_.origin, b - grid_.origin, c - grid_.origin}, 3};
        const std::size_t before = facets_.size();
        if (longestSide(triangle.bounds()) > tile_) {
            addInTiles(triangle, normal);
        } else {
            addFan(triangle, normal);
        }
        return facets_.size() > before;
    }

    [[nodiscard]] bool overBudget() const { return facets_.size() > budget_; }

private:
    /// Tiles lie on one lattice for the whole piece, so neighbours are cut at the same points.
    void addInTiles(const Polygon& polygon, Vec3d normal) {
        if (overBudget()) return;
        const Boundsd box = polygon.bounds();
        for (int axis = 0; axis < 3; ++axis) {
            const double plane = std::floor(box.center()[axis] / tile_ + 0.5) * tile_;
            if (plane <= box.min[axis] || plane >= box.max[axis]) continue;
            for (const Polygon& side : cutAt(polygon, axis, plane)) addInTiles(side, normal);
            return;
        }
        addFan(polygon, normal);
    }

    void addFan(const Polygon& polygon, Vec3d normal) {
        for (std::size_t i = 2; i < polygon.count; ++i) {
            const Facet facet = {
                {snap(polygon.corners[0]), snap(polygon.corners[i - 1]), snap(polygon.corners[i])},
                0,
                normal};
            if (facet.areaVector() != Vec3d{}) facets_.push_back(facet);
        }
    }

    [[nodiscard]] GridPoint snap(Vec3d point) const {
        GridPoint snapped;
        for (int axis = 0; axis < 3; ++axis) {
            snapped[axis] = static_cast<std::int32_t>(std::floor(point[axis] * grid_.unitsPerCm + 0.5));
        }
        return snapped;
    }

    Grid grid_;
    double tile_;
    std::size_t budget_;
    Array<Facet>& facets_;
};

}  // namespace

Result<std::size_t> makeFacets(const TrianglesDef& def, const Grid& grid, Array<Facet>& facets) {
    const std::size_t triangles = def.indices.size() / 3;
    facets.reserve(triangles);
    // NOLINTNEXTLINE(bugprone-float-loop-counter): doubling is exact
    for (double tile = kPreciseSpan; tile * grid.unitsPerCm <= kLongestSpanUnits; tile *= 2) {
        facets.clear();
        FacetMaker maker(grid, tile, triangles + triangles / 2 + kFreeFacets, facets);
        std::size_t kept = 0;
        for (std::size_t i = 0; i < triangles && !maker.overBudget(); ++i) {
            const auto vertex = [&](std::size_t corner) { return def.vertices[def.indices[3 * i + corner]]; };
            if (maker.add(vertex(0), vertex(1), vertex(2))) ++kept;
        }
        if (!maker.overBudget()) return kept;
    }
    return fail(ErrorCode::LimitExceeded, "too many of the triangles are over ",
                kLongestSpanUnits / grid.unitsPerCm, " cm long; divide them, or bake them as several pieces");
}

}  // namespace throng::detail
