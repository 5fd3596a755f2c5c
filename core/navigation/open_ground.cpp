#include "core/navigation/open_ground.hpp"

#include "core/navigation/clipping.hpp"

namespace throng::detail::nav {
namespace {

constexpr double kFlatness = 0.01;  ///< cm

/// The triangles at one height that face one way.
struct Sheet {
    double z;
    bool facesUp;
    Cost cost;
    double area = 0;
    Vec3d moment;  ///< about the tile's corner
};

/// Gives up at the first triangle that rules out open ground.
class Survey final : public TriangleVisitor {
public:
    Survey(const Rect& rect, Allocator& scratch) : sheets(scratch), rect_(rect) {}

    bool visit(const LevelTriangle& triangle) override {
        Boundsd bounds = kEmptyBounds;
        for (const Vec3d corner : triangle.corners) include(bounds, corner);
        if (bounds.size().z <= kFlatness) return addFloor(triangle);
        if (bounds.size().x <= kFlatness) return addWall(0, bounds.min.x);
        return bounds.size().y <= kFlatness && addWall(1, bounds.min.y);
    }

    /// Whether each sheet fills `floor`, and no wall stands inside that.
    [[nodiscard]] bool isOpen() const {
        for (int axis = 0; axis < 2; ++axis) {
            const double low = axis == 0 ? floor.minX : floor.minY,
                         high = axis == 0 ? floor.maxX : floor.maxY;
            for (const double wall : std::span(walls_[axis], wallCounts_[axis])) {
                if (wall > low + kFlatness && wall < high - kFlatness) return false;
            }
        }
        constexpr double kLeastHole = 50;  ///< cm^2
        const Vec3d center = {(floor.minX + floor.maxX) / 2 - rect_.minX,
                              (floor.minY + floor.maxY) / 2 - rect_.minY, 0};
        // The centroid shows up a half that is covered twice.
        return std::ranges::all_of(sheets, [&](const Sheet& sheet) {
            return std::abs(sheet.area - floor.area()) < kLeastHole &&
                   groundDistance(sheet.moment * (1 / sheet.area), center) < 1;
        });
    }

    Array<Sheet> sheets;
    Rect floor;

private:
    bool addWall(int axis, double at) {
        const std::span known(walls_[axis], wallCounts_[axis]);
        if (std::ranges::any_of(known, [&](double wall) { return std::abs(wall - at) <= kFlatness; }))
            return true;
        if (known.size() == 2) return false;
        walls_[axis][wallCounts_[axis]++] = at;
        return true;
    }

    bool addFloor(const LevelTriangle& triangle) {
        constexpr std::size_t kMostSheets = 8;
        ClippedTriangle part(triangle.corners);
        part.keepBetween(0, rect_.minX, rect_.maxX);
        part.keepBetween(1, rect_.minY, rect_.maxY);
        double area = 0;
        Vec3d moment;
        for (std::size_t i = 2; i < part.count; ++i) {
            const Vec3d a = part.corners[0], b = part.corners[i - 1], c = part.corners[i];
            const double fanArea = std::abs(cross(b - a, c - a).z) / 2;
            area += fanArea;
            moment = moment + ((a + b + c) * (1.0 / 3) - Vec3d{rect_.minX, rect_.minY, 0}) * fanArea;
        }
        if (area == 0) return true;
        for (const Vec3d corner : std::span(part.corners.data(), part.count))
            floor = floor.joined(Rect::around(corner, 0));
        const double z = triangle.corners[0].z;
        auto sheet = std::ranges::find_if(sheets, [&](const Sheet& known) {
            return std::abs(known.z - z) <= kFlatness && known.facesUp == triangle.facesUp;
        });
        if (sheet == sheets.end()) sheet = sheets.insert(sheet, {z, triangle.facesUp, triangle.cost});
        sheet->area += area;
        sheet->moment = sheet->moment + moment;
        return sheet->cost == triangle.cost && sheets.size() <= kMostSheets;
    }

    Rect rect_;
    double walls_[2][2] = {};
    std::size_t wallCounts_[2] = {};
};

/// Returns whether every sheet still has one cost.
bool applyVolumes(const BakeSource& source, const Rect& rect, std::span<Sheet> sheets) {
    for (const CostVolume& volume : source.options.volumes) {
        const Boundsd& box = volume.box;
        if (!Rect::of(box).touches(rect)) continue;
        for (Sheet& sheet : sheets) {
            if (sheet.z < box.min.z - source.settings.stepHeight || sheet.z > box.max.z) continue;
            if (!Rect::of(box).holds(rect)) return false;
            sheet.cost = toCost(volume.cost);
        }
    }
    return true;
}

}  // namespace

bool bakeOpenGround(const BakeSource& source, TileShape& shape, Allocator& scratch) {
    const Settings& settings = source.settings;
    const Rect tile = shape.key.rect(settings.tile);
    const Rect rect = tile.grown(settings.margin);
    Survey survey(rect, scratch);
    if (!source.forEachTriangle(rect, scratch, survey)) return false;
    if (!survey.isOpen() || !applyVolumes(source, rect, survey.sheets)) return false;
    const Rect floor = survey.floor.grown(settings.usesHostMesh ? 0 : -settings.erosion).shared(tile);
    if (survey.sheets.empty() || floor.minX >= floor.maxX || floor.minY >= floor.maxY) return true;

    std::ranges::sort(survey.sheets, [](const Sheet& a, const Sheet& b) {
        return std::pair(a.z, a.facesUp) > std::pair(b.z, b.facesUp);
    });
    shape.baseZ = survey.sheets[0].z;
    double ceiling = kHuge;
    for (const Sheet& sheet : survey.sheets) {
        const double headroom = std::exchange(ceiling, sheet.z) - sheet.z;
        if (headroom < settings.height + kFloorGap || sheet.cost == 0) continue;
        const Trapezoid polygon = {.y0 = static_cast<float>(floor.minY - tile.minY),
                                   .y1 = static_cast<float>(floor.maxY - tile.minY),
                                   .left = static_cast<float>(floor.minX - tile.minX),
                                   .right = static_cast<float>(floor.maxX - tile.minX),
                                   .firstHeight = static_cast<std::uint32_t>(shape.heights.size()),
                                   .columns = 2,
                                   .rows = 2,
                                   .cost = sheet.cost};
        if (polygon.y0 >= polygon.y1) continue;
        shape.polygons.push_back(polygon);
        shape.heights.resize(shape.heights.size() + 4, static_cast<float>(sheet.z - shape.baseZ));
    }
    return true;
}

}  // namespace throng::detail::nav
