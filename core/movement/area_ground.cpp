#include "core/movement/area_ground.hpp"

#include <array>

#include "throng/geometry.hpp"

namespace throng::detail {
namespace {

/// Each of a box's six faces adds one corner at most, and rounding a few more.
struct ClippedPolygon {
    std::array<Vec3d, 16> corners;
    std::size_t count = 0;

    /// Keeps where side * (coordinate - limit) is not negative.
    [[nodiscard]] ClippedPolygon within(int axis, double limit, double side) const {
        ClippedPolygon kept;
        for (std::size_t i = 0; i < count && kept.count + 2 <= corners.size(); ++i) {
            const Vec3d from = corners[i], to = corners[(i + 1) % count];
            const double fromDepth = side * (from[axis] - limit), toDepth = side * (to[axis] - limit);
            if (fromDepth >= 0) kept.corners[kept.count++] = from;
            if (fromDepth * toDepth < 0)
                kept.corners[kept.count++] = from + (to - from) * (fromDepth / (fromDepth - toDepth));
        }
        return kept;
    }
};

}  // namespace

void AreaGround::add(Vec3d a, Vec3d b, Vec3d c) {
    ClippedPolygon polygon = {{a, b, c}, 3};
    for (int axis = 0; axis < 3 && polygon.count > 0; ++axis)
        polygon = polygon.within(axis, box_.min[axis], 1).within(axis, box_.max[axis], -1);
    for (std::size_t i = 2; i < polygon.count; ++i) {
        const Vec3d corner = polygon.corners[0];
        const Vec3d first = polygon.corners[i - 1] - corner, second = polygon.corners[i] - corner;
        if (const double area = length(cross(first, second)); area > 0)
            parts_.push_back({corner, first, second, (parts_.empty() ? 0 : parts_.back().area) + area});
    }
}

Vec3d AreaGround::pointAt(double share, double u, double v) const {
    const Part& part = *std::ranges::lower_bound(parts_, share * parts_.back().area, {}, &Part::area);
    return u + v <= 1 ? part.corner + part.first * u + part.second * v
                      : part.corner + part.first * (1 - u) + part.second * (1 - v);
}

void AreaGround::addLattice(double spacing, Array<Vec3d>& points) const {
    const double rowSpacing = spacing * std::sqrt(0.75);
    for (const auto& [corner, first, second, sum] : parts_) {
        Boundsd bounds = {corner, corner};
        for (const Vec3d edge : {first, second}) include(bounds, corner + edge);
        bounds = shifted(bounds, box_.min * -1);
        const double determinant = cross(first, second).z;
        if (determinant == 0) continue;
        // The slack keeps a point on an edge, which may so come twice.
        constexpr double kSlack = 1e-9;
        for (auto row = static_cast<std::int64_t>(bounds.min.y / rowSpacing);
             static_cast<double>(row) * rowSpacing <= bounds.max.y; ++row) {
            const double stagger = row % 2 == 0 ? 0 : 0.5;
            for (auto column = static_cast<std::int64_t>(bounds.min.x / spacing);
                 static_cast<double>(column) * spacing <= bounds.max.x; ++column) {
                const Vec3d offset = box_.min - corner +
                                     Vec3d{(static_cast<double>(column) + stagger) * spacing,
                                           static_cast<double>(row) * rowSpacing, 0};
                const double u = cross(offset, second).z / determinant;
                const double v = cross(first, offset).z / determinant;
                if (u >= -kSlack && v >= -kSlack && u + v <= 1 + kSlack)
                    points.push_back(corner + first * u + second * v);
            }
        }
    }
}

}  // namespace throng::detail
