#include "core/navigation/shape.hpp"

#include <numeric>

namespace throng::detail::nav {

Point Trapezoid::nearest(Point point) const {
    if (holds(point)) return point;
    const std::array<Point, 4> at = corners();
    Point best;
    float least = kNoWay;
    for (std::size_t i = 0; i < at.size(); ++i) {
        const Point onSide = nearestOnSegment(point, at[i], at[(i + 1) % at.size()]);
        const float distance = dot(onSide - point, onSide - point);
        if (distance >= least) continue;
        least = distance;
        best = onSide;
    }
    return best;
}

Point Trapezoid::inside(Point point, float inset) const {
    const auto between = [inset](float value, float low, float high) {
        const float room = std::min(inset, (high - low) / 2);
        return std::max(std::min(value, high - room), low + room);
    };
    const float y = between(point.y, y0, y1);
    return {between(point.x, leftAt(y), rightAt(y)), y};
}

CellRange::CellRange(const Trapezoid& polygon, float cell)
    : x(static_cast<int>((polygon.minX() + kSlop) / cell)),
      y(static_cast<int>((polygon.y0 + kSlop) / cell)),
      columns(std::max(static_cast<int>((polygon.maxX() - kSlop) / cell) - x, 0) + 1),
      rows(std::max(static_cast<int>((polygon.y1 - kSlop) / cell) - y, 0) + 1) {}

void TileShape::index(const Settings& settings, Allocator& scratch) {
    size = settings.tile * static_cast<float>(1 << key.level);
    DisjointSets sets(polygons.size(), scratch);
    for (const Joint& joint : joints) sets.join(joint.lower, joint.upper);
    islands = sets.number();

    leastCost = std::numeric_limits<Cost>::max();
    hasOneCost = true;
    bandStarts = {};
    for (const Cost cost : costs) leastCost = std::min(leastCost, cost);
    for (std::size_t i = 0; i < polygons.size(); ++i) {
        Trapezoid& polygon = polygons[i];
        polygon.island = static_cast<std::uint16_t>(sets.numberOf(i));
        const auto [low, high] = std::ranges::minmax(
            std::span(heights).subspan(polygon.firstHeight, std::size_t{polygon.columns} * polygon.rows));
        polygon.minZ = low;
        polygon.maxZ = high;
        if (polygon.cost != 0) leastCost = std::min(leastCost, polygon.cost);
        hasOneCost = hasOneCost && polygon.cost != 0 && polygon.cost == polygons[0].cost;
        for (int at = bandOf(polygon.y0); at <= bandOf(polygon.y1); ++at) ++bandStarts[at];
    }
    std::partial_sum(bandStarts.begin(), bandStarts.end(), bandStarts.begin());
    banded.resize(bandStarts.back());
    for (std::size_t i = polygons.size(); i-- > 0;) {
        for (int at = bandOf(polygons[i].y0); at <= bandOf(polygons[i].y1); ++at)
            banded[--bandStarts[at]] = static_cast<std::uint16_t>(i);
    }
}

bool TileShape::isSound(const Settings& settings) const {
    constexpr std::int32_t kFarthestTile = 1 << 23;
    if (key.level < 0 || key.level > kMaxTileLevel || ((key.x | key.y) & ((1 << key.level) - 1)) != 0)
        return false;
    if (std::min(key.x, key.y) < -kFarthestTile || std::max(key.x, key.y) >= kFarthestTile) return false;
    const float width = settings.tile * static_cast<float>(1 << key.level);
    const auto isInTile = [&](Point at) {
        return at.x >= -1 && at.x <= width + 1 && at.y >= 0 && at.y <= width;
    };
    const auto isSoundPolygon = [&](const Trapezoid& polygon) {
        if (!std::ranges::all_of(polygon.corners(), isInTile) || polygon.y0 >= polygon.y1) return false;
        const CellRange cells(polygon, settings.cell);
        return polygon.columns >= 2 && polygon.rows >= 2 &&
               polygon.firstHeight + std::size_t{polygon.columns} * polygon.rows <= heights.size() &&
               (polygon.cost != 0 ||
                polygon.firstCost + static_cast<std::size_t>(cells.columns) * cells.rows <= costs.size());
    };
    const auto isSoundJoint = [&](const Joint& joint) {
        return joint.lower < polygons.size() && joint.upper < polygons.size() &&
               polygons[joint.lower].y1 == polygons[joint.upper].y0 && isInTile({joint.from, 0}) &&
               isInTile({joint.to, 0});
    };
    const auto isSoundCorner = [&](const PolygonPoint& corner) {
        return corner.polygon < polygons.size() && isInTile(corner.at);
    };
    const auto isFinite = [](double z) { return std::abs(z) <= 4 * kMaxCoordinate; };
    const auto isSoundDrop = [](const Drop& drop) {
        return isWithin(drop.from, 1e9F) && isWithin(drop.to, 1e9F);
    };
    return isFinite(baseZ) && polygons.size() <= kMaxPolygons && joints.size() <= 2 * kMaxPolygons &&
           costCorners.size() <= kMaxPolygons && std::ranges::all_of(polygons, isSoundPolygon) &&
           std::ranges::all_of(joints, isSoundJoint) && std::ranges::all_of(heights, isFinite) &&
           std::ranges::count(costs, 0) == 0 && std::ranges::all_of(costCorners, isSoundCorner) &&
           std::ranges::all_of(drops, isSoundDrop);
}

std::size_t TileShape::memoryBytes() const {
    return sizeof(TileShape) + bytesHeld(polygons) + bytesHeld(joints) + bytesHeld(heights) +
           bytesHeld(costs) + bytesHeld(costCorners) + bytesHeld(drops) + bytesHeld(banded);
}

float TileShape::heightAt(const Trapezoid& polygon, Point point) const {
    if (polygon.minZ == polygon.maxZ) return polygon.minZ;
    const float left = polygon.leftAt(point.y);
    const float u =
        std::clamp((point.x - left) / std::max(polygon.rightAt(point.y) - left, kSlop), 0.0F, 1.0F) *
        static_cast<float>(polygon.columns - 1);
    const float v = std::clamp((point.y - polygon.y0) / (polygon.y1 - polygon.y0), 0.0F, 1.0F) *
                    static_cast<float>(polygon.rows - 1);
    const int column = std::min(static_cast<int>(u), polygon.columns - 2);
    const int row = std::min(static_cast<int>(v), polygon.rows - 2);
    const float* below =
        &heights[polygon.firstHeight + static_cast<std::size_t>(row) * polygon.columns + column];
    const float* above = below + polygon.columns;
    const float across = u - static_cast<float>(column);
    const float low = below[0] + (below[1] - below[0]) * across;
    const float high = above[0] + (above[1] - above[0]) * across;
    return low + (high - low) * (v - static_cast<float>(row));
}

float TileShape::meanCost(const Trapezoid& polygon, Point from, Point to, float cell) const {
    if (polygon.cost != 0) return static_cast<float>(polygon.cost) * kPerCost;
    const CellRange cells(polygon, cell);
    const Point along = (to - from) * (1 / cell);
    const int samples = static_cast<int>(std::max(std::abs(along.x), std::abs(along.y))) + 1;
    const Point stride = along * (1 / static_cast<float>(samples));
    Point at = from * (1 / cell) + stride * 0.5F;
    std::uint32_t sum = 0;
    for (int i = 0; i < samples; ++i, at = at + stride) {
        const int x = std::clamp(static_cast<int>(at.x) - cells.x, 0, cells.columns - 1);
        const int y = std::clamp(static_cast<int>(at.y) - cells.y, 0, cells.rows - 1);
        sum += costs[polygon.firstCost + static_cast<std::size_t>(y) * cells.columns + x];
    }
    return static_cast<float>(sum) * kPerCost / static_cast<float>(samples);
}

DisjointSets::DisjointSets(std::size_t count, Allocator& allocator) : parents_(count, allocator) {
    std::iota(parents_.begin(), parents_.end(), 0U);
}

std::uint32_t DisjointSets::rootOf(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
}

void DisjointSets::join(std::uint32_t a, std::uint32_t b) {
    a = rootOf(a);
    b = rootOf(b);
    parents_[std::max(a, b)] = std::min(a, b);
}

std::uint32_t DisjointSets::number() {
    std::uint32_t count = 0;
    for (std::size_t i = 0; i < parents_.size(); ++i)
        parents_[i] = parents_[i] == i ? count++ : parents_[parents_[i]];
    return count;
}

}  // namespace throng::detail::nav
