#include "io/scene/level_center.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "io/base/files.hpp"
#include "io/scene/scene_mover.hpp"
#include "throng/geometry.hpp"
#include "throng/io/simulation.hpp"

namespace throng::io {
namespace {

double halfWidthBetween(Vec3d a, Vec3d b) { return std::max(std::abs(a.x - b.x), std::abs(a.y - b.y)); }

/// Where there are walls: a point for each few metres, so that neither a large triangle nor a fine statue
/// weighs more.
std::vector<Vec3d> wallsOf(const Mesh& mesh) {
    constexpr double kCellCm = 400, kSteepestFloorZ = 0.7;
    std::map<GridCell, Vec3d> cells;
    for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
        const Vec3d a = mesh.vertices[mesh.indices[i]], b = mesh.vertices[mesh.indices[i + 1]],
                    c = mesh.vertices[mesh.indices[i + 2]];
        const Vec3d normal = cross(b - a, c - a), middle = (a + b + c) * (1.0 / 3);
        if (std::abs(normal.z) < kSteepestFloorZ * length(normal))
            cells.try_emplace(gridCellOf(middle, kCellCm), middle);
    }
    std::vector<Vec3d> points;
    points.reserve(cells.size());
    for (const auto& [cell, point] : cells) points.push_back(point);
    return points;
}

/// The middle of the square of this half width that has the most walls, by mean shift. On a level with none,
/// its own.
Result<Vec3d> middleOfBuildings(const Scene& scene, const Level& level, double halfWidth) {
    const Result<Mesh> mesh = makeLevelMesh(scene);
    THRONG_TRY(mesh.status());
    const std::vector<Vec3d> walls = wallsOf(*mesh);
    Vec3d middle = (level.bounds().min + level.bounds().max) * 0.5;
    halfWidth = std::max(halfWidth, 5000.0);
    std::map<GridCell, std::size_t> counts;
    std::size_t most = 0;
    for (const Vec3d wall : walls) {
        if (++counts[gridCellOf(wall, halfWidth)] <= most) continue;
        ++most;
        middle = wall;
    }
    constexpr int kShifts = 30;
    for (int shift = 0; shift < kShifts; ++shift) {
        Vec3d sum;
        double count = 0;
        for (const Vec3d wall : walls) {
            if (halfWidthBetween(wall, middle) > halfWidth) continue;
            sum = sum + (wall - middle);
            ++count;
        }
        if (count > 0) middle = middle + sum * (1 / count);
    }
    return middle;
}

struct MainGround {
    Vec3d center;
    double area = 0;  ///< m^2 from which the centre can be reached
};

/// The indices of the points from which a way leads to the goal.
Result<std::vector<std::size_t>> thoseWithAWay(const NavMesh& mesh, const std::vector<Vec3d>& points,
                                               Vec3d goal) {
    const auto answers = std::make_unique<bool[]>(points.size());
    THRONG_TRY(mesh.reachable(points, Strided<const Vec3d>::repeat(goal, points.size()),
                              {answers.get(), points.size()}));
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (answers[i]) indices.push_back(i);
    }
    return indices;
}

Result<double> areaWithAWay(const NavMesh& mesh, Vec3d goal) {
    std::vector<NavPolygon> polygons(mesh.stats().polygons);
    THRONG_TRY(mesh.readPolygons(polygons));
    std::vector<Vec3d> middles;
    middles.reserve(polygons.size());
    for (const auto& [a, b, c, d, island] : polygons) middles.push_back((a + b + c + d) * 0.25);
    const Result<std::vector<std::size_t>> joined = thoseWithAWay(mesh, middles, goal);
    THRONG_TRY(joined.status());
    double area = 0;
    for (const std::size_t i : *joined) {
        const auto& [a, b, c, d, island] = polygons[i];
        area += std::abs(cross(c - a, d - b).z) / 2e4;
    }
    return area;
}

/// Of spots around the buildings, the most that are joined by ways, so that no roof or pit is taken for the
/// middle.
Result<MainGround> findMainGround(const Scene& scene, const CharacterDef& walker) {
    constexpr std::size_t kSpots = 256;
    constexpr double kSpotsASquareMetre = 0.04;
    const Result<Level> level = makeLevel(scene);
    THRONG_TRY(level.status());
    const Result<Vec3d> middle = middleOfBuildings(scene, *level, 0);
    THRONG_TRY(middle.status());
    const NavigationDef& settings = scene.navigation.def;
    const Result<NavMesh> mesh =
        NavMesh::bake(*level, walker, {settings.cellSize, static_cast<std::uint32_t>(settings.maxTiles)});
    THRONG_TRY(mesh.status());
    Result<Scatterer> scatterer = Scatterer::create(*level);
    THRONG_TRY(scatterer.status());
    std::vector<Vec3d> spots(kSpots);
    const Result<std::size_t> found =
        scatterer->place(withoutBody(walker), 1, spots, {.around = *middle, .density = kSpotsASquareMetre});
    THRONG_TRY(found.status());
    spots.resize(*found);

    std::vector<std::size_t> largest;
    std::vector<bool> isTried(spots.size());
    for (std::size_t i = 0; i < spots.size(); ++i) {
        if (isTried[i]) continue;
        Result<std::vector<std::size_t>> joined = thoseWithAWay(*mesh, spots, spots[i]);
        THRONG_TRY(joined.status());
        for (const std::size_t other : *joined) isTried[other] = true;
        if (joined->size() > largest.size()) largest = *std::move(joined);
    }
    if (largest.empty()) return invalid("the level has no ground for the scene's crowds to walk on");
    Vec3d mean;
    for (const std::size_t i : largest) mean = mean + spots[i] * (1 / static_cast<double>(largest.size()));
    const Vec3d spot =
        spots[std::ranges::min(largest, {}, [&](std::size_t i) { return length(spots[i] - mean); })];
    NavPoint center;
    THRONG_TRY(mesh->nearestPoints({&spot, 1}, kNoWay, {&center, 1}));
    const Result<double> area = areaWithAWay(*mesh, center.position);
    THRONG_TRY(area.status());
    return MainGround{center.position, *area};
}

/// Crowds and pieces keep their indices.
void dropPartsOfLevel(Scene& scene) {
    for (ScenePiece& piece : scene.pieces) piece.loaded = piece.loaded && !piece.partOfLevel;
    for (SceneCrowd& crowd : scene.crowds) {
        if (!crowd.partOfLevel) continue;
        crowd.count = 0;
        crowd.positions.clear();
    }
    std::erase_if(scene.events, [&](const SceneEvent& event) {
        const bool isForPiece = event.action >= Action::Load && event.action <= Action::Move;
        return event.partOfLevel ||
               (isForPiece && event.piece < scene.pieces.size() && scene.pieces[event.piece].partOfLevel) ||
               (event.crowd && *event.crowd < scene.crowds.size() && scene.crowds[*event.crowd].partOfLevel);
    });
}

Status moveToMainGround(Scene& scene, bool mayShrink) {
    const auto largest = std::ranges::max_element(scene.crowds, {}, &SceneCrowd::size);
    Scene bare = {
        .source = scene.source, .world = scene.world, .level = scene.level, .navigation = scene.navigation};
    const Result<MainGround> ground =
        findMainGround(bare, largest != scene.crowds.end() ? largest->character : CharacterDef());
    THRONG_TRY(locate(ground.status(), scene.level.mesh));
    SceneMover(ground->center - *scene.center).move(scene);
    // What these kept them out of has gone.
    for (SceneCrowd& crowd : scene.crowds) crowd.scatter.keepOut.reset();
    for (SceneEvent& event : scene.events) {
        if (event.scatter) event.scatter->keepOut.reset();
    }

    double wanted = 0;
    for (const SceneCrowd& crowd : scene.crowds)
        wanted += crowd.positions.empty() ? static_cast<double>(crowd.count) / crowd.scatter.density : 0;
    if (!mayShrink || wanted <= ground->area / 2) return {};
    const double count = static_cast<double>(scene.scalableCount()) * ground->area / 2 / wanted;
    const std::vector<SceneCrowd> before = scene.crowds;
    THRONG_TRY(scaleCrowds(scene, std::max<std::size_t>(static_cast<std::size_t>(count), 1)));
    // No side of a fight is lost.
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (before[i].count > 0 && scene.crowds[i].count == 0) scene.crowds[i].count = 1;
    }
    return {};
}

}  // namespace

Result<std::optional<Boundsd>> gatheringArea(const Scene& scene, const Level& level, Scatterer& scatterer) {
    std::size_t count = 0;
    const SceneCrowd* first = nullptr;
    for (const SceneCrowd& crowd : scene.crowds) {
        if (!scene.gathers || !crowd.positions.empty() || crowd.count == 0 || !goesAnywhere(crowd.scatter))
            continue;
        count += crowd.count;
        if (first == nullptr) first = &crowd;
    }
    const double needed = static_cast<double>(count) * 1e4 / kDefaultScatterDensity;
    const Boundsd whole = level.bounds();
    if (count == 0 || needed >= whole.size().x * whole.size().y) return std::optional<Boundsd>();

    const Result<Vec3d> middle = middleOfBuildings(scene, level, std::sqrt(needed) / 2);
    THRONG_TRY(middle.status());
    // A few thousand spots measure the ground as well as a million.
    std::vector<Vec3d> spots(std::clamp<std::size_t>(count, 64, 4096));
    const double density =
        kDefaultScatterDensity * static_cast<double>(spots.size()) / static_cast<double>(count);
    const Result<std::size_t> found =
        scatterer.place(withoutBody(first->character), scene.world.seed, spots,
                        {.around = *middle, .density = std::max(density, kMinScatterDensity)});
    THRONG_TRY(locate(found.status(), scene.source, first->line));
    double halfWidth = 0;
    for (const Vec3d spot : std::span(spots).first(*found))
        halfWidth = std::max(halfWidth, halfWidthBetween(spot, *middle));
    if (*found < spots.size() || halfWidth >= 0.98 * std::max(halfWidthBetween(whole.min, *middle),
                                                              halfWidthBetween(whole.max, *middle)))
        return std::optional<Boundsd>();
    return std::optional(
        Boundsd{{middle->x - halfWidth, middle->y - halfWidth, whole.min.z},
                {middle->x + halfWidth, middle->y + halfWidth, whole.max.z + first->character.radius}});
}

Status replaceLevel(Scene& scene, const std::filesystem::path& level, const ImportDef& def, bool mayShrink) {
    return guarded([&]() -> Status {
        if (scene.recording) return locate(invalid("a recording has its own level"), scene.source);
        // Read first, so that a fault in it is not laid at the scene's door.
        THRONG_TRY(loadLevelMesh(level, def).status());
        Scene changed = scene;
        changed.level = {
            .mesh = level, .meshImport = def, .surface = scene.level.surface, .layers = scene.level.layers};
        changed.gathers = true;
        dropPartsOfLevel(changed);
        if (changed.center) THRONG_TRY(moveToMainGround(changed, mayShrink));
        scene = std::move(changed);
        return {};
    });
}

}  // namespace throng::io
