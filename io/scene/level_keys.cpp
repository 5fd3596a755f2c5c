#include "io/scene/level_keys.hpp"

#include "io/scene/environment.hpp"
#include "io/scene/names.hpp"
#include "throng/geometry.hpp"

namespace throng::io {
namespace {

Quat readBoxRotation(TableReader& table) {
    const double yaw = table.number("yaw", -360, 360).value_or(0);
    const double pitch = table.number("pitch", -90, 90).value_or(0);
    return toQuat({pitch, yaw, table.number("roll", -360, 360).value_or(0)});
}

Result<SphereDef> readSphere(TableReader& table) {
    table.require("radius");
    const SphereDef sphere = {
        table.vector("center", kMaxCoordinate).value_or(Vec3d()),
        table.number("radius", 0.01, kMaxPieceSize / 2).value_or(0),
        static_cast<int>(table.integer("divisions", 1, 256).value_or(SphereDef().divisions))};
    THRONG_TRY(table.finish());
    return sphere;
}

Result<BoxDef> readBox(TableReader& table) {
    BoxDef box;
    table.require("center");
    table.require("size");
    box.center = table.vector("center", kMaxCoordinate).value_or(Vec3d());
    box.halfSize = table.vector("size", kMaxPieceSize).value_or(Vec3d()) * 0.5;
    if (std::min({box.halfSize.x, box.halfSize.y, box.halfSize.z}) <= 0) {
        table.refuse("size", "size must be above 0 on every axis");
    }
    box.rotation = readBoxRotation(table);
    THRONG_TRY(table.finish());
    return box;
}

/// Finishes the table. `needs` says what it must have, if it has no shape at all.
Status readShape(TableReader& table, const Scene& scene, SceneLevel& shape, const std::string& needs) {
    shape.line = table.line("mesh");
    shape.mesh = readImport(table, "mesh", scene, shape.meshImport);
    shape.meshImport.nodes = table.texts("nodes");
    if (shape.mesh.empty() && table.has("nodes")) table.refuse("nodes", "nodes applies only to a mesh");
    readWord(table, "surface", shape.surface);
    readWord(table, "layers", shape.layers);
    std::vector<TableReader> boxes = table.tables("boxes");
    std::vector<TableReader> spheres = table.tables("spheres");

    if (shape.mesh.empty() && !shape.arena && boxes.empty() && spheres.empty()) table.refuse("mesh", needs);
    if (!shape.mesh.empty() && shape.arena) table.refuse("builtin", "give mesh or builtin, not both");
    THRONG_TRY(table.finish());
    for (TableReader& boxTable : boxes) {
        const Result<BoxDef> box = readBox(boxTable);
        THRONG_TRY(box.status());
        shape.boxes.push_back(*box);
    }
    for (TableReader& sphereTable : spheres) {
        const Result<SphereDef> sphere = readSphere(sphereTable);
        THRONG_TRY(sphere.status());
        shape.spheres.push_back(*sphere);
    }
    return {};
}

}  // namespace

std::filesystem::path readImport(TableReader& table, std::string_view key, const Scene& scene,
                                 ImportDef& def) {
    const std::optional<std::string> file = table.text(key);
    const ImportDef defaults;
    const std::optional<UpAxis> up = table.choice<UpAxis>("up", {{"y", UpAxis::Y}, {"z", UpAxis::Z}});
    def = ImportDef::of(up, table.number("unit_cm", kMinUnitCm, kMaxUnitCm));
    if (file) {
        if (file->empty()) table.refuse(key, std::string(key) + " is empty; it must name a file");
        return beside(scene.source, *file);
    }
    if (def.up != defaults.up) table.refuse("up", "up applies only to a " + std::string(key));
    if (def.unitCm != defaults.unitCm)
        table.refuse("unit_cm", "unit_cm applies only to a " + std::string(key));
    return {};
}

Status readLevel(TableReader& table, Scene& scene) {
    scene.level.arena = table.choice<bool>("builtin", {{"arena", true}}).has_value();
    scene.center = table.vector("center", kMaxCoordinate);
    return readShape(table, scene, scene.level, "[level] needs 'mesh', 'builtin' or 'boxes'");
}

PieceMotion readPieceMotion(TableReader& table) {
    constexpr double kFastestSpin = 1e5;
    const auto rate = [&](std::string_view key) {
        return table.number(key, -kFastestSpin, kFastestSpin).value_or(0);
    };
    PieceMotion motion;
    motion.velocity = table.vector("velocity", kMaxSpeed).value_or(Vec3d());
    motion.spin = {rate("pitch_rate"), rate("yaw_rate"), rate("roll_rate")};
    motion.sway = table.vector("sway", kMaxCoordinate).value_or(Vec3d());
    motion.swayPeriod =
        table.number("sway_period", kMinSwayPeriod, kMaxEventTime).value_or(motion.swayPeriod);
    if (table.has("sway") != table.has("sway_period"))
        table.refuse(table.has("sway") ? "sway" : "sway_period", "give sway and sway_period together");
    return motion;
}

Status readPiece(TableReader& table, Scene& scene) {
    const auto angle = [&](std::string_view key) { return table.number(key, -360, 360).value_or(0); };
    ScenePiece piece = {.name = table.text("name").value_or("")};
    if (table.findNamed(scene.pieces, piece.name))
        table.refuse("name", "another piece is already named " + quote(piece.name));
    piece.position = table.vector("position", kMaxCoordinate).value_or(Vec3d());
    piece.angles = {angle("pitch"), angle("yaw"), angle("roll")};
    piece.motion = readPieceMotion(table);
    piece.loaded = table.boolean("loaded").value_or(true);
    readFlag(table, "part_of_level", piece.partOfLevel);
    THRONG_TRY(readShape(table, scene, piece.shape, "[[piece]] needs 'mesh' or 'boxes'"));
    scene.pieces.push_back(std::move(piece));
    return {};
}

Boundsd readCorners(TableReader& table) {
    table.require("box");
    const std::vector<Vec3d> corners = table.vectors("box", kMaxCoordinate);
    if (corners.size() != 2) table.refuse("box", "box must be two points");
    Boundsd box;
    for (int axis = 0; corners.size() == 2 && axis < 3; ++axis) {
        box.min[axis] = std::min(corners[0][axis], corners[1][axis]);
        box.max[axis] = std::max(corners[0][axis], corners[1][axis]);
    }
    return box;
}

Status readVolume(TableReader& table, Scene& scene) {
    SceneVolume volume = {{.fluidFriction = scene.world.fluidFriction,
                           .terminalSpeed = scene.world.terminalSpeed,
                           .rotation = readBoxRotation(table)},
                          table.vectors("hull", kMaxCoordinate)};
    if (!table.has("hull") || table.has("box")) volume.box = readCorners(table);
    for (const std::string key : {"box", "pitch", "yaw", "roll"}) {
        if (table.has("hull") && table.has(key)) table.refuse(key, "give hull or " + key + ", not both");
    }
    if (table.has("hull") && (volume.points.size() < 4 || volume.points.size() > kMaxHullPoints))
        table.refuse("hull", "hull must be 4 to " + std::to_string(kMaxHullPoints) + " points");
    volume.water = table.boolean("water").value_or(true);
    readFloat(table, "fluid_friction", volume.fluidFriction, 0, kMaxFluidFriction);
    readFloat(table, "terminal_speed", volume.terminalSpeed, 0, kMaxSpeed);
    scene.volumes.push_back(volume);
    return table.finish();
}

std::optional<Vec3> readDirection(TableReader& table, std::string_view key) {
    const std::optional<Vec3d> given = table.vector(key, kMaxCoordinate);
    if (!given) return std::nullopt;
    if (narrowed(*given) == Vec3()) table.refuse(key, std::string(key) + " must not be zero");
    return narrowed(*given);
}

Status readGravityVolume(TableReader& table, Scene& scene) {
    using enum GravityKind;
    table.require("kind");
    const auto kind = table.choice<GravityKind>("kind", {{"constant", Constant},
                                                         {"toward_point", TowardPoint},
                                                         {"away_from_point", AwayFromPoint},
                                                         {"toward_axis", TowardAxis},
                                                         {"away_from_axis", AwayFromAxis}});
    GravityVolume volume = {kind.value_or(TowardPoint),
                            table.vector("point", kMaxCoordinate).value_or(Vec3d()),
                            readDirection(table, "direction").value_or(Vec3())};
    if (volume.kind != TowardPoint && volume.kind != AwayFromPoint) {
        table.require("direction");
    } else if (table.has("direction")) {
        table.refuse("direction", "direction goes only with constant gravity or an axis");
    }
    readFloat(table, "radius", volume.radius, 0.01, 4 * kMaxCoordinate);
    if (table.has("box")) volume.box = readCorners(table);
    table.refuseIfUnread("box", {});  // so that a misspelling is told of it
    if (table.has("box") && volume.box.min == volume.box.max) table.refuse("box", "box has no size");
    scene.gravityVolumes.push_back(volume);
    return table.finish();
}

}  // namespace throng::io
