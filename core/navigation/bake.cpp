// From a tile's triangles to its polygons.
#include "core/navigation/bake.hpp"

#include "core/navigation/open_ground.hpp"
#include "core/navigation/runs.hpp"

namespace throng::detail::nav {
namespace {

class PolygonMaker {
public:
    PolygonMaker(const Settings& settings, const Heightfield& field, TileShape& shape, Allocator& scratch)
        : settings_(settings), field_(field), shape_(shape), all_(field, settings, scratch), stack_(scratch) {
        hasOneCost_ = field.hasOneCost || std::ranges::all_of(all_.stripSpans, [&](std::int32_t span) {
                          return field.spans[span].cost == field.spans[all_.stripSpans[0]].cost;
                      });
    }

    /// Returns whether they fit.
    bool run() {
        for (std::size_t first = 0; first < all_.runs.size(); ++first) {
            if (all_.runs[first].polygon >= 0) continue;
            if (shape_.polygons.size() == TileShape::kMaxPolygons) return false;
            addPolygon(static_cast<std::int32_t>(first));
        }
        for (const Contact& contact : all_.contacts) addJoint(contact);
        if (!hasOneCost_) addCostCorners();
        return shape_.joints.size() <= 2 * TileShape::kMaxPolygons;
    }

private:
    /// Stacks runs for as long as each touches only the next and neither side bends.
    void addPolygon(std::int32_t first) {
        stack_.clear();
        for (Run* run = &all_.runs[first];; run = &all_.runs[all_.contacts[run->above[kLeft]].upper]) {
            run->polygon = static_cast<std::int32_t>(shape_.polygons.size());
            stack_.push_back(run);
            if (run->hasVertexAbove || run->above[kLeft] != run->above[kRight]) break;
            const Run& next = all_.runs[all_.contacts[run->above[kLeft]].upper];
            if (next.below[kLeft] != next.below[kRight]) break;
        }
        const Run& low = *stack_.front();
        const Run& high = *stack_.back();
        const float pixel = settings_.pixel, rows = static_cast<float>(stack_.size());
        Trapezoid polygon = {.y0 = static_cast<float>(low.y) * pixel,
                             .y1 = static_cast<float>(high.y + 1) * pixel,
                             .left = low.bottom[kLeft] * pixel,
                             .right = low.bottom[kRight] * pixel,
                             .leftSlope = (high.top[kLeft] - low.bottom[kLeft]) / rows,
                             .rightSlope = (high.top[kRight] - low.bottom[kRight]) / rows};
        polygon.seemsInside =
            field_.spans[all_.spanAt(low, (low.ends[kLeft] + low.ends[kRight]) / 2)].seemsInside;
        addHeights(polygon);
        addCosts(polygon);
        shape_.polygons.push_back(polygon);
    }

    [[nodiscard]] const Run& runAt(float y) const {
        const int row = static_cast<int>(y / settings_.pixel) - stack_[0]->y;
        return *stack_[std::clamp(row, 0, static_cast<int>(stack_.size()) - 1)];
    }

    [[nodiscard]] float floorAt(const Run& run, Point at) const {
        const int x =
            std::clamp(static_cast<int>(at.x / settings_.pixel), run.ends[kLeft], run.ends[kRight] - 1);
        const Span& span = field_.spans[all_.spanAt(run, x)];
        const auto rise = [&](int side, float along, int pixel) {
            const int cell = pixel / kCellPixels;
            const bool isPlane = std::abs(span.edges[side] + span.edges[side + 1] - 2 * span.z) < 1;
            const float offset = along / settings_.cell - static_cast<float>(cell) - 0.5F;
            return isPlane ? (span.edges[side + 1] - span.edges[side]) * std::clamp(offset, -1.0F, 1.0F) : 0;
        };
        return span.z + rise(kLeft, at.x, x) + rise(kDown, at.y, run.y);
    }

    void addHeights(Trapezoid& polygon) {
        constexpr float kCellsApart = 4;
        constexpr float kPlaneTolerance = 2;  ///< cm
        const auto samplesOver = [&](float length) {
            return static_cast<std::uint16_t>(length / (kCellsApart * settings_.cell) + 2);
        };
        const std::array<Point, 4> corners = polygon.corners();
        const int columns = samplesOver(std::max(corners[1].x - corners[0].x, corners[2].x - corners[3].x));
        const int rows =
            samplesOver(std::max((corners[3] - corners[0]).length(), (corners[2] - corners[1]).length()));
        const auto shareOf = [](int index, int count) {
            return static_cast<float>(index) / static_cast<float>(count - 1);
        };
        Array<float>& heights = shape_.heights;
        const std::size_t first = heights.size();
        for (int row = 0; row < rows; ++row) {
            const float y = polygon.y0 + (polygon.y1 - polygon.y0) * shareOf(row, rows);
            const float left = polygon.leftAt(y), width = polygon.rightAt(y) - left;
            const Run& run = runAt(y);
            for (int column = 0; column < columns; ++column)
                heights.push_back(floorAt(run, {left + width * shareOf(column, columns), y}));
        }

        const float ends[4] = {heights[first], heights[first + columns - 1],
                               heights[heights.size() - columns], heights.back()};
        bool isPlane = true;
        for (int row = 0; isPlane && row < rows; ++row) {
            const float left = ends[0] + (ends[2] - ends[0]) * shareOf(row, rows);
            const float right = ends[1] + (ends[3] - ends[1]) * shareOf(row, rows);
            for (int column = 0; isPlane && column < columns; ++column) {
                const float z = heights[first + static_cast<std::size_t>(row) * columns + column];
                isPlane = std::abs(left + (right - left) * shareOf(column, columns) - z) <= kPlaneTolerance;
            }
        }
        if (isPlane) {
            heights.resize(first);
            for (const float z : ends) heights.push_back(z);
        }
        polygon.firstHeight = static_cast<std::uint32_t>(first);
        polygon.columns = static_cast<std::uint16_t>(isPlane ? 2 : columns);
        polygon.rows = static_cast<std::uint16_t>(isPlane ? 2 : rows);
    }

    void addCosts(Trapezoid& polygon) {
        polygon.cost = field_.spans[all_.spanAt(*stack_[0], 0)].cost;
        if (hasOneCost_) return;
        const std::size_t first = shape_.costs.size();
        const CellRange cells(polygon, settings_.cell);
        for (int y = cells.y; y < cells.y + cells.rows; ++y) {
            const Run& run = runAt((static_cast<float>(y) + 0.5F) * settings_.cell);
            for (int x = cells.x; x < cells.x + cells.columns; ++x) {
                shape_.costs.push_back(field_.spans[all_.spanAt(run, x * kCellPixels)].cost);
                if (shape_.costs.back() != polygon.cost) polygon.cost = 0;
            }
        }
        polygon.firstCost = polygon.cost == 0 ? static_cast<std::uint32_t>(first) : 0;
        if (polygon.cost != 0) shape_.costs.resize(first);
    }

    void addJoint(const Contact& contact) {
        const Run& lower = all_.runs[contact.lower];
        const Run& upper = all_.runs[contact.upper];
        if (lower.polygon == upper.polygon) return;
        shape_.joints.push_back({static_cast<std::uint16_t>(lower.polygon),
                                 static_cast<std::uint16_t>(upper.polygon),
                                 std::max(lower.top[kLeft], upper.bottom[kLeft]) * settings_.pixel,
                                 std::min(lower.top[kRight], upper.bottom[kRight]) * settings_.pixel});
    }

    enum class Neighbor : std::uint8_t { NoDearer, DearerCorner, DearerSide };

    [[nodiscard]] Neighbor neighborOf(std::int32_t span) const {
        const SpanLinks& next = field_.next[span];
        const auto isDearer = [&](std::int32_t other) {
            return other >= 0 && field_.spans[other].cost > field_.spans[span].cost;
        };
        if (std::ranges::any_of(next, isDearer)) return Neighbor::DearerSide;
        for (const std::int32_t beside : {next[kLeft], next[kRight]}) {
            if (beside < 0) continue;
            if (isDearer(field_.next[beside][kDown]) || isDearer(field_.next[beside][kUp]))
                return Neighbor::DearerCorner;
        }
        return Neighbor::NoDearer;
    }

    /// On the cheaper side: at the corners of dear ground first, and then along its sides.
    void addCostCorners() {
        for (const auto& [wanted, cellsApart] :
             {std::pair(Neighbor::DearerCorner, 5.0F), std::pair(Neighbor::DearerSide, 10.0F)}) {
            for (const Run& run : all_.runs) {
                if (run.y % kCellPixels != kCellPixels / 2) continue;
                for (int x = (run.ends[kLeft] + 2) / kCellPixels * kCellPixels + 2; x < run.ends[kRight];
                     x += kCellPixels) {
                    if (neighborOf(all_.spanAt(run, x)) != wanted) continue;
                    addCostCorner(
                        run, Point{static_cast<float>(x), static_cast<float>(run.y) + 0.5F} * settings_.pixel,
                        cellsApart * settings_.cell);
                }
            }
        }
    }

    void addCostCorner(const Run& run, Point at, float apart) {
        const float z = floorAt(run, at);
        const bool isCrowded = std::ranges::any_of(shape_.costCorners, [&](const PolygonPoint& other) {
            const float otherZ = shape_.heights[shape_.polygons[other.polygon].firstHeight];
            return dot(other.at - at, other.at - at) < apart * apart &&
                   (other.polygon == static_cast<std::uint32_t>(run.polygon) ||
                    std::abs(otherZ - z) < settings_.height);
        });
        if (isCrowded || shape_.costCorners.size() == TileShape::kMaxPolygons) return;
        shape_.costCorners.push_back(
            {shape_.polygons[run.polygon].inside(at, 0.5F), static_cast<std::uint32_t>(run.polygon)});
    }

    const Settings& settings_;
    const Heightfield& field_;
    TileShape& shape_;
    Runs all_;
    Array<const Run*> stack_;  ///< of the polygon being made
    bool hasOneCost_ = true;
};

}  // namespace

void bakeTile(const BakeSource& source, TileShape& shape, Allocator& scratch) {
    const Settings& settings = source.settings;
    if (bakeOpenGround(source, shape, scratch) || shape.key.level > 0) return shape.index(settings, scratch);
    const Array<Triangle> triangles = source.gather(shape, scratch);
    const Heightfield field(source, shape, triangles, scratch);
    if (!PolygonMaker(settings, field, shape, scratch).run()) {
        const TileKey key = shape.key;
        shape = TileShape(shape.polygons.get_allocator().host());
        shape.key = key;
        shape.isTooDetailed = true;
    }
    shape.index(settings, scratch);
    if (settings.maxDropHeight > settings.stepHeight) findDrops(source, triangles, shape);
}

}  // namespace throng::detail::nav
