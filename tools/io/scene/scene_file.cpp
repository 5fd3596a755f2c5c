#include "throng/io/scene_file.hpp"

#include <algorithm>
#include <limits>

#include "core/base/angles.hpp"
#include "tools/io/base/files.hpp"
#include "tools/io/base/spelling.hpp"
#include "tools/io/scene/character_keys.hpp"
#include "tools/io/scene/mask_keys.hpp"
#include "tools/io/scene/order_keys.hpp"
#include "tools/io/scene/table_reader.hpp"

namespace throng::io {
namespace {

constexpr std::int64_t kLargestInteger = std::numeric_limits<std::int64_t>::max();

Result<BoxDef> readBox(TableReader& table) {
    BoxDef box;
    table.require("center");
    table.require("size");
    box.center = table.vector("center", kMaxCoordinate).value_or(Vec3d());
    box.halfSize = table.vector("size", kMaxPieceSize).value_or(Vec3d()) * 0.5;
    if (std::min({box.halfSize.x, box.halfSize.y, box.halfSize.z}) <= 0) {
        table.refuse("size", "size must be above 0 on every axis");
    }
    // Pitch raises the +X end, and then yaw turns it toward +Y.
    const double yaw = table.number("yaw", -360, 360).value_or(0) / 2;
    const double pitch = table.number("pitch", -90, 90).value_or(0) / 2;
    box.rotation = {detail::sinDegrees(yaw) * detail::sinDegrees(pitch),
                    -detail::cosDegrees(yaw) * detail::sinDegrees(pitch),
                    detail::sinDegrees(yaw) * detail::cosDegrees(pitch),
                    detail::cosDegrees(yaw) * detail::cosDegrees(pitch)};
    THRONG_TRY(table.finish());
    return box;
}

Status readLevel(TableReader& table, Scene& scene) {
    SceneLevel& level = scene.level;
    level.line = table.line("mesh");
    if (const std::optional<std::string> mesh = table.text("mesh")) {
        if (mesh->empty()) table.refuse("mesh", "mesh is empty; it must name a file");
        level.mesh = scene.source.parent_path() / std::u8string(mesh->begin(), mesh->end());
    }
    level.arena = table.choice<bool>("builtin", {{"arena", true}}).has_value();
    const ImportDef defaults;
    level.meshImport.up =
        table.choice<UpAxis>("up", {{"y", UpAxis::Y}, {"z", UpAxis::Z}}).value_or(defaults.up);
    level.meshImport.unitCm = table.number("unit_cm", kMinUnitCm, kMaxUnitCm).value_or(defaults.unitCm);
    std::vector<TableReader> boxes = table.tables("boxes");

    if (level.mesh.empty()) {
        if (!level.arena && boxes.empty()) table.refuse("mesh", "[level] needs 'mesh', 'builtin' or 'boxes'");
        if (level.meshImport.up != defaults.up) table.refuse("up", "up applies only to a mesh");
        if (level.meshImport.unitCm != defaults.unitCm)
            table.refuse("unit_cm", "unit_cm applies only to a mesh");
    } else if (level.arena) {
        table.refuse("builtin", "give mesh or builtin, not both");
    }
    THRONG_TRY(table.finish());
    for (TableReader& boxTable : boxes) {
        const Result<BoxDef> box = readBox(boxTable);
        THRONG_TRY(box.status());
        level.boxes.push_back(*box);
    }
    return {};
}

std::optional<std::size_t> findCrowd(const Scene& scene, std::string_view name) {
    const auto found = std::ranges::find(scene.crowds, name, &SceneCrowd::name);
    if (name.empty() || found == scene.crowds.end()) return std::nullopt;
    return found - scene.crowds.begin();
}

Status readCrowd(TableReader& table, Scene& scene) {
    SceneCrowd crowd{.line = table.line()};
    crowd.name = table.text("name").value_or("");
    if (const std::optional<std::size_t> twin = findCrowd(scene, crowd.name)) {
        table.refuse("name", "the crowd on line " + std::to_string(scene.crowds[*twin].line) +
                                 " is already named " + quote(crowd.name));
    }
    crowd.count = table.integer("count", 1, kMaxCharacters).value_or(0);
    crowd.positions = table.vectors("positions", kMaxCoordinate);
    if (table.has("count") == table.has("positions")) {
        table.refuse("count", table.has("count") ? "give count or positions, not both"
                                                 : "[[crowd]] needs 'count' or 'positions'");
    }
    crowd.orders = readCrowdOrders(table);
    crowd.character = readCharacter(table);
    crowd.velocity = readVec3(table, "velocity", kMaxSpeed);
    readFloat(table, "yaw", crowd.yaw, -360, 360);
    scene.crowds.push_back(std::move(crowd));
    return table.finish();
}

std::string unknownCrowd(const Scene& scene, std::string_view name) {
    std::vector<std::string_view> names;
    for (const SceneCrowd& crowd : scene.crowds) {
        if (!crowd.name.empty()) names.emplace_back(crowd.name);
    }
    return "no crowd is named " + quote(name) +
           (names.empty() ? "" : "; the nearest name is " + quote(nearestWord(name, names)));
}

std::optional<std::size_t> readCrowdName(TableReader& table, std::string_view key, const Scene& scene) {
    const std::optional<std::string> name = table.text(key);
    if (!name) return std::nullopt;
    const std::optional<std::size_t> crowd = findCrowd(scene, *name);
    if (!crowd) table.refuse(key, unknownCrowd(scene, *name));
    return crowd;
}

Status readRegion(TableReader& table, Scene& scene) {
    SceneRegion entry{.around = readCrowdName(table, "around", scene), .line = table.line()};
    const std::optional<Vec3d> center = table.vector("center", kMaxCoordinate);
    entry.region = ActiveRegion::sphere(center.value_or(Vec3d()), 0);
    readFloat(table, "radius", entry.region.radius, 0, kMaxCoordinate);
    int shapes = table.has("radius") ? 1 : 0;
    for (const auto& [key, shape] :
         {std::pair("box", ActiveRegion::Shape::Box), std::pair("node", ActiveRegion::Shape::Node)}) {
        const std::vector<Vec3d> points = table.vectors(key, kMaxCoordinate);
        if (!table.has(key)) continue;
        ++shapes;
        if (points.size() == 2) {
            entry.region = {shape, points[0], points[1]};
        } else {
            table.refuse(key, std::string(key) + " must be two points");
        }
    }
    if (shapes != 1) table.refuse("radius", "[[region]] needs one of 'radius', 'box' and 'node'");
    if (center && !table.has("radius")) table.refuse("center", "center needs a radius");
    scene.regions.push_back(entry);
    return table.finish();
}

Status readBoundary(TableReader& table, Scene& scene) {
    table.require("points");
    std::vector<Vec3d> points = table.vectors("points", kMaxCoordinate);
    if (points.size() == 1) table.refuse("points", "points needs at least two points");
    if (table.boolean("closed").value_or(false) && points.size() > 2) points.push_back(points.front());
    for (std::size_t i = 1; i < points.size(); ++i) scene.boundary.push_back({points[i - 1], points[i]});
    return table.finish();
}

Status readEvent(TableReader& table, Scene& scene) {
    SceneEvent event{.line = table.line()};
    table.require("time");
    table.require("do");
    event.time = table.number("time", 0, kMaxEventTime).value_or(0);
    event.crowd = readCrowdName(table, "crowd", scene);
    readAction(table, event);
    table.reserve({"clip", "targets", "effect"});
    scene.events.push_back(event);
    return table.finish();
}

Status readScene(TableReader& root, Scene& scene) {
    // Another version's keys would only be reported as unknown.
    if (const std::int64_t version = root.integer("version", 1, kLargestInteger).value_or(1); version != 1) {
        return locate(badFile("version is ", version, "; only 1 is supported"), scene.source,
                      root.line("version"));
    }
    WorldDef& world = scene.world;
    if (const std::optional<std::int64_t> seed = root.integer("seed", 0, kLargestInteger)) world.seed = *seed;
    scene.tickRate = root.number("tick_rate", kMinTickRate, kMaxTickRate).value_or(scene.tickRate);
    readFloat(root, "gravity", world.gravity, -kMaxSpeed, 0);
    readFloat(root, "terminal_speed", world.terminalSpeed, 0, kMaxSpeed);
    readFloat(root, "fall_out_depth", world.fallOutDepth, 0, std::numeric_limits<double>::infinity());
    world.avoidanceNeighbors = static_cast<int>(
        root.integer("avoidance_neighbors", 1, kMaxAvoidanceNeighbors).value_or(world.avoidanceNeighbors));

    std::optional<TableReader> level = root.table("level");
    std::optional<TableReader> mask = root.table("mask");
    std::vector<TableReader> crowds = root.tables("crowd");
    std::vector<TableReader> events = root.tables("event");
    std::vector<TableReader> regions = root.tables("region");
    std::vector<TableReader> boundaries = root.tables("boundary");
    root.reserve({"attributes", "clip", "effect"});
    if (!level) root.refuse("level", "the scene needs a [level]");
    if (crowds.empty()) root.refuse("crowd", "the scene needs a [[crowd]]");
    THRONG_TRY(root.finish());

    THRONG_TRY(readLevel(*level, scene));
    if (mask) THRONG_TRY(readMask(*mask, scene));
    for (TableReader& crowd : crowds) THRONG_TRY(readCrowd(crowd, scene));
    for (TableReader& event : events) THRONG_TRY(readEvent(event, scene));
    for (TableReader& region : regions) THRONG_TRY(readRegion(region, scene));
    for (TableReader& boundary : boundaries) THRONG_TRY(readBoundary(boundary, scene));
    return {};
}

Result<toml::table> parseToml(std::string_view text, const std::filesystem::path& source) {
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        return locate(badFile(error.description()), source, error.source().begin.line);
    }
}

}  // namespace

bool isSceneFile(const std::filesystem::path& path) { return lowerCaseExtension(path) == ".toml"; }

Result<Scene> parseScene(std::string_view toml, const std::filesystem::path& source) {
    return detail::guarded([&]() -> Result<Scene> {
        const Result<toml::table> document = parseToml(toml, source);
        THRONG_TRY(document.status());
        TableReader root(*document, source);
        Scene scene{.source = source};
        THRONG_TRY(readScene(root, scene));
        return scene;
    });
}

Result<Scene> loadScene(const std::filesystem::path& path) {
    const Result<std::string> text = detail::guarded([&] { return readText(path); });
    THRONG_TRY(text.status());
    return parseScene(*text, path);
}

}  // namespace throng::io
