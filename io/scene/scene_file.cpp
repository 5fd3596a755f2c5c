#include "throng/io/scene_file.hpp"

#include <algorithm>
#include <limits>

#include "io/base/files.hpp"
#include "io/rules/rule_keys.hpp"
#include "io/scene/character_keys.hpp"
#include "io/scene/clip_keys.hpp"
#include "io/scene/event_keys.hpp"
#include "io/scene/field_keys.hpp"
#include "io/scene/level_keys.hpp"
#include "io/scene/lod_keys.hpp"
#include "io/scene/mask_keys.hpp"
#include "io/scene/mode_keys.hpp"
#include "io/scene/names.hpp"
#include "io/scene/navigation_keys.hpp"
#include "io/scene/order_keys.hpp"
#include "io/scene/spawn_keys.hpp"
#include "io/scene/table_reader.hpp"

namespace throng::io {
namespace {

constexpr std::int64_t kLargestInteger = std::numeric_limits<std::int64_t>::max();

Status readCrowd(TableReader& table, Scene& scene) {
    SceneCrowd crowd{.line = table.line()};
    crowd.name = table.text("name").value_or("");
    if (const std::optional<std::size_t> twin = table.findNamed(scene.crowds, crowd.name)) {
        table.refuse("name", "the crowd on line " + std::to_string(scene.crowds[*twin].line) +
                                 " is already named " + quote(crowd.name));
    }
    crowd.count = table.integer("count", 0, kMaxCharacters).value_or(0);
    crowd.positions = table.vectors("positions", kMaxCoordinate);
    if (table.has("count") == table.has("positions")) {
        table.refuse("count", table.has("count") ? "give count or positions, not both"
                                                 : "[[crowd]] needs 'count' or 'positions'");
    }
    crowd.maxCount = table.integer("max_count", 1, kMaxCharacters).value_or(crowd.maxCount);
    crowd.scatter = readScatter(table).value_or(ScatterDef());
    readFlag(table, "part_of_level", crowd.partOfLevel);
    crowd.orders = readCrowdOrders(table);
    crowd.character = readCharacter(table);
    readModeName(table, scene, crowd.character.spawnMode, crowd.customMode);
    crowd.controlRotation = readRotator(table, "control_rotation", 360);
    crowd.velocity = readVec3(table, "velocity", kMaxSpeed);
    readFloat(table, "yaw", crowd.yaw, -360, 360);
    crowd.gravityDirection = readDirection(table, "gravity_direction").value_or(kDown);
    crowd.endowment = readEndowment(table, scene);
    scene.crowds.push_back(std::move(crowd));
    return table.finish();
}

Status readRegion(TableReader& table, Scene& scene) {
    SceneRegion entry{.around = readName(table, "around", "crowd", scene.crowds), .line = table.line()};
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

Status readScene(TableReader& root, Scene& scene) {
    // Another version's keys would only be reported as unknown.
    if (const std::int64_t version = root.integer("version", 1, kLargestInteger).value_or(1); version != 1) {
        return locate(badFile("version is ", version, "; only 1 is supported"), scene.source,
                      root.line("version"));
    }
    scene.tickRate = root.number("tick_rate", kMinTickRate, kMaxTickRate).value_or(scene.tickRate);
    readFields(root, scene.world);

    std::optional<TableReader> level = root.table("level");
    std::optional<TableReader> mask = root.table("mask");
    std::optional<TableReader> navigation = root.table("navigation");
    std::optional<TableReader> lod = root.table("lod");
    std::vector<TableReader> crowds = root.tables("crowd");
    std::vector<TableReader> events = root.tables("event");
    std::vector<TableReader> regions = root.tables("region");
    std::vector<TableReader> boundaries = root.tables("boundary");
    std::vector<TableReader> pieces = root.tables("piece");
    std::vector<TableReader> volumes = root.tables("volume");
    std::vector<TableReader> gravityVolumes = root.tables("gravity_volume");
    std::vector<TableReader> modes = root.tables("mode");
    std::vector<TableReader> clips = root.tables("clip");
    std::vector<TableReader> sources = root.tables("source");
    RuleTables rules(root);
    if (!level && pieces.empty()) root.refuse("level", "the scene needs a [level] or a [[piece]]");
    THRONG_TRY(root.finish());

    if (level) THRONG_TRY(readLevel(*level, scene));
    for (TableReader& piece : pieces) THRONG_TRY(readPiece(piece, scene));
    for (TableReader& volume : volumes) THRONG_TRY(readVolume(volume, scene));
    for (TableReader& volume : gravityVolumes) THRONG_TRY(readGravityVolume(volume, scene));
    for (TableReader& mode : modes) THRONG_TRY(readMode(mode, scene));
    for (TableReader& clip : clips) THRONG_TRY(readClip(clip, scene));
    for (TableReader& source : sources) THRONG_TRY(readSource(source, scene));
    THRONG_TRY(rules.read(scene));
    if (mask) THRONG_TRY(readMask(*mask, scene));
    for (TableReader& crowd : crowds) THRONG_TRY(readCrowd(crowd, scene));
    for (std::size_t i = 0; i < crowds.size(); ++i)
        THRONG_TRY(readChase(crowds[i], scene, scene.crowds[i].orders));
    if (lod) THRONG_TRY(readLod(*lod, scene));
    if (navigation) THRONG_TRY(readNavigation(*navigation, scene));
    for (TableReader& event : events) {
        THRONG_TRY(readEvent(event, scene));
        THRONG_TRY(readChase(event, scene, scene.events.back().orders));
    }
    for (TableReader& region : regions) THRONG_TRY(readRegion(region, scene));
    for (TableReader& boundary : boundaries) THRONG_TRY(readBoundary(boundary, scene));
    return {};
}

}  // namespace

bool isSceneFile(const std::filesystem::path& path) { return lowerCaseExtension(path) == ".toml"; }

Result<Scene> parseScene(std::string_view toml, const std::filesystem::path& source) {
    return guarded([&]() -> Result<Scene> {
        const Result<toml::table> document = parseToml(toml, source);
        THRONG_TRY(document.status());
        TableReader root(*document, source);
        Scene scene{.source = source};
        THRONG_TRY(readScene(root, scene));
        return scene;
    });
}

Result<Scene> loadScene(const std::filesystem::path& path) {
    const Result<std::string> text = guarded([&] { return readText(path); });
    THRONG_TRY(text.status());
    return parseScene(*text, path);
}

}  // namespace throng::io
