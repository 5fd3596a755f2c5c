#include "io/scene/clip_keys.hpp"

#include <limits>

#include "io/rules/value_keys.hpp"
#include "io/scene/level_keys.hpp"
#include "io/scene/names.hpp"

namespace throng::io {
namespace {

constexpr double kLargeFactor = 1e6;

void readTranslationWarp(TableReader& table, SceneWarp& window) {
    WarpDef& warp = window.warp;
    readFlag(table, "warp_translation", warp.warpsTranslation);
    readFlag(table, "ignore_z", warp.ignoresZ);
    readFlag(table, "warp_to_feet", warp.warpsToFeet);
    readFloat(table, "max_speed_ratio", warp.maxSpeedRatio, 0, kLargeFactor);
    readFlag(table, "subtract_remaining_motion", warp.subtractsRemainingMotion);
    const Vec3 point = readVec3(table, "point", kMaxRootTravel);
    const std::optional<double> pointYaw = table.number("point_yaw", -360, 360);
    if (table.has("point"))
        warp.point = {point, pointYaw ? std::optional(static_cast<float>(*pointYaw)) : std::nullopt};
    if (pointYaw && !warp.point) table.refuse("point_yaw", "point_yaw needs a point");
    window.pointBone = table.text("point_bone").value_or("");
    if (warp.point && table.has("point_bone"))
        table.refuse("point_bone", "give point or point_bone, not both");
    readChoice<Easing>(table, "easing", warp.easing,
                       {{"linear", Easing::Linear},
                        {"cubic", Easing::Cubic},
                        {"sinusoidal", Easing::Sinusoidal},
                        {"quadratic_in_out", Easing::QuadraticInOut},
                        {"cubic_in_out", Easing::CubicInOut},
                        {"quartic_in_out", Easing::QuarticInOut},
                        {"quintic_in_out", Easing::QuinticInOut},
                        {"circular_in", Easing::CircularIn},
                        {"circular_out", Easing::CircularOut},
                        {"circular_in_out", Easing::CircularInOut},
                        {"exponential_in", Easing::ExponentialIn},
                        {"exponential_out", Easing::ExponentialOut},
                        {"exponential_in_out", Easing::ExponentialInOut}});
    warp.easingCurve = table.numbers("easing_curve", 100);
}

void readRotationWarp(TableReader& table, WarpDef& warp) {
    readFlag(table, "warp_rotation", warp.warpsRotation);
    readChoice<WarpAim>(table, "aim", warp.aim,
                        {{"target", WarpAim::Target},
                         {"facing", WarpAim::Facing},
                         {"opposite_target", WarpAim::OppositeTarget},
                         {"opposite_facing", WarpAim::OppositeFacing}});
    readChoice<WarpTurn>(table, "turn", warp.turn,
                         {{"slerp", WarpTurn::Slerp},
                          {"clamped_slerp", WarpTurn::ClampedSlerp},
                          {"constant_rate", WarpTurn::ConstantRate},
                          {"scale", WarpTurn::Scale}});
    readFloat(table, "turn_time_multiplier", warp.turnTimeMultiplier, 0, kLargeFactor);
    readFloat(table, "max_turn_rate", warp.maxTurnRate, 0, kLargeFactor);
}

Status readWarp(TableReader& table, SceneClip& clip) {
    SceneWarp& window = clip.warps.emplace_back();
    WarpDef& warp = window.warp;
    table.require("start");
    table.require("end");
    readFloat(table, "start", warp.start, -kMaxClipSeconds, kMaxClipSeconds);
    readFloat(table, "end", warp.end, -kMaxClipSeconds, std::numeric_limits<double>::infinity());
    if (warp.end < warp.start)
        table.refuse(
            "end", invalid("the window ends at ", warp.end, ", before it starts at ", warp.start).message());
    warp.target = table.text("target").value_or("");
    if (const Vec3 scale = readVec3(table, "scale", 1000); table.has("scale")) {
        warp.kind = WarpKind::Scale;
        warp.scale = scale;
    }
    if (warp.target.empty() != table.has("scale"))
        table.refuse("target", "a window needs 'target' or 'scale', and not both");
    readTranslationWarp(table, window);
    readRotationWarp(table, warp);
    if (!window.pointBone.empty() && clip.file.empty())
        table.refuse("point_bone", "point_bone applies only to a file");
    return table.finish();
}

template <class Named>
std::string readOwnName(TableReader& table, std::string_view kind, const std::vector<Named>& others) {
    table.require("name");
    std::string name = table.text("name").value_or("");
    if (table.findNamed(others, name))
        table.refuse("name", "another " + std::string(kind) + " is already named " + quote(name));
    return name;
}

Status readTarget(TableReader& table, const Scene& scene, SceneTarget& target) {
    target.position = table.vector("position", kMaxCoordinate).value_or(Vec3d());
    if (const std::optional<double> yaw = table.number("yaw", -360, 360))
        target.yaw = static_cast<float>(*yaw);
    target.crowd = readName(table, "crowd", "crowd", scene.crowds);
    target.piece = readName(table, "piece", "piece", scene.pieces);
    if (int{table.has("position")} + int{table.has("crowd")} + int{table.has("piece")} != 1)
        table.refuse("position", "a target needs one of 'position', 'crowd' and 'piece'");
    if (target.yaw && !table.has("position")) table.refuse("yaw", "yaw needs a position");
    TargetDef& options = target.options;
    readFollowing(table, options.tracking, options.offset, options.offsetFrame);
    readFloat(table, "yaw_offset", options.yawOffset, -360, 360);
    return table.finish();
}

}  // namespace

Status readClip(TableReader& table, Scene& scene) {
    SceneClip clip = {.name = readOwnName(table, "clip", scene.clips), .line = table.line()};
    ClipImportDef& def = clip.fileImport;
    clip.file = readImport(table, "file", scene, def.units);
    if (table.has("file")) {
        def.animation = table.text("animation").value_or("");
        def.root = table.text("root").value_or("");
        def.start = table.number("start", 0, kMaxClipSeconds).value_or(0);
        def.end = table.number("end", 0, kMaxClipSeconds);
        def.keepsHeight = table.boolean("keep_height");
        readFlag(table, "keep_turning", def.keepsTurning);
        readFlag(table, "align", def.aligns);
    } else {
        if (!table.has("times") || !table.has("positions"))
            table.refuse("file", "[[clip]] needs 'file', or 'times' and 'positions'");
        clip.track.times = table.numbers("times", kMaxClipSeconds);
        clip.track.positions = readVec3s(table, "positions", kMaxRootTravel);
        clip.track.yaws = table.numbers("yaws", kLargeFactor);
    }
    for (const std::string_view key : {"animation", "root", "start", "end", "keep_height", "keep_turning",
                                       "align", "times", "positions", "yaws"})
        table.refuseIfUnread(key, std::string(key) + (table.has("file") ? " does not go with a file"
                                                                        : " applies only to a file"));
    std::vector<TableReader> warps = table.tables("warp");
    THRONG_TRY(table.finish());
    for (TableReader& warp : warps) THRONG_TRY(readWarp(warp, clip));
    scene.clips.push_back(std::move(clip));
    return {};
}

Status readSource(TableReader& table, Scene& scene) {
    SceneSource entry;
    entry.name = readOwnName(table, "source", scene.sources);
    entry.line = table.line();
    SourceDef& def = entry.source;
    table.require("kind");
    readChoice<SourceKind>(table, "kind", def.kind,
                           {{"constant", SourceKind::Constant},
                            {"radial", SourceKind::Radial},
                            {"move_to", SourceKind::MoveTo},
                            {"jump", SourceKind::Jump}});
    readFloat(table, "duration", def.duration, 0, std::numeric_limits<double>::infinity());
    readFlag(table, "additive", def.additive);
    readInt(table, "priority", def.priority, std::numeric_limits<int>::min(),
            std::numeric_limits<int>::max());
    readFlag(table, "ignore_z", def.ignoresZ);
    readFlag(table, "lift_off_at_once", def.liftsOffAtOnce);
    readFlag(table, "partial_last_step", def.partialLastStep);
    def.timeCurve = table.numbers("time_curve", 100);
    if (def.kind == SourceKind::Radial) {
        readFloat(table, "radius", def.radius, 0, kMaxRootTravel);
        readFloat(table, "speed", def.speed, -kMaxSpeed, kMaxSpeed);
        def.distanceCurve = table.numbers("distance_curve", 100);
    } else if (def.kind == SourceKind::MoveTo) {
        def.target = table.text("target").value_or("");
        def.pathOffsets = readVec3s(table, "path_offsets", kMaxRootTravel);
    } else if (def.kind == SourceKind::Jump) {
        readFloat(table, "distance", def.distance, -kMaxRootTravel, kMaxRootTravel);
        readFloat(table, "height", def.height, -kMaxRootTravel, kMaxRootTravel);
    }
    for (const std::string_view key :
         {"radius", "speed", "distance_curve", "target", "path_offsets", "distance", "height"})
        table.refuseIfUnread(
            key, std::string(key) + " does not go with kind = " + quote(table.text("kind").value_or("")));

    def.finishVelocity = readVec3(table, "finish_velocity", kMaxSpeed);
    readFloat(table, "finish_speed", def.finishSpeed, 0, kMaxSpeed);
    if (table.has("finish_velocity")) def.finish = SourceFinish::Set;
    if (table.has("finish_speed") && std::exchange(def.finish, SourceFinish::Clamp) == SourceFinish::Set)
        table.refuse("finish_speed", "give finish_velocity or finish_speed, not both");
    scene.sources.push_back(std::move(entry));
    return table.finish();
}

Status readTargets(TableReader& table, const Scene& scene, std::vector<SceneTarget>& targets) {
    for (const std::string_view name : table.keys()) {
        SceneTarget& target = targets.emplace_back();
        target.name = name;
        if (std::optional<TableReader> own = table.hasTable(name) ? table.table(name) : std::nullopt) {
            THRONG_TRY(readTarget(*own, scene, target));
        } else {
            target.position = table.vector(name, kMaxCoordinate).value_or(Vec3d());
        }
    }
    return table.finish();
}

}  // namespace throng::io
