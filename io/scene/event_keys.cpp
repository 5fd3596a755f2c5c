#include "io/scene/event_keys.hpp"

#include <limits>

#include "io/rules/rule_keys.hpp"
#include "io/rules/rule_use.hpp"
#include "io/scene/clip_keys.hpp"
#include "io/scene/level_keys.hpp"
#include "io/scene/mode_keys.hpp"
#include "io/scene/names.hpp"
#include "io/scene/order_keys.hpp"
#include "io/scene/scene_checks.hpp"
#include "io/scene/spawn_keys.hpp"
#include "io/scene/trait_keys.hpp"
#include "throng/geometry.hpp"

namespace throng::io {
namespace {

/// What `do` says, and the one key that it cannot do without.
struct ActionSyntax {
    Action action = Action::Order;
    Drive drive = Drive::Idle;
    std::string_view needs;
    double limit = 0;  ///< of that key, if it is SceneEvent::vector
};

/// The keys that only some deeds have, but for those of the drives.
constexpr std::string_view kDeedKeys[] = {"crowd",
                                          "duration",
                                          "forced",
                                          "look",
                                          "rotation",
                                          "velocity",
                                          "impulse",
                                          "ignore_mass",
                                          "force",
                                          "replace_horizontal",
                                          "replace_vertical",
                                          "positions",
                                          "position",
                                          "pitch",
                                          "yaw",
                                          "roll",
                                          "mode",
                                          "piece",
                                          "pitch_rate",
                                          "yaw_rate",
                                          "roll_rate",
                                          "sway",
                                          "sway_period",
                                          "teleport",
                                          "origin",
                                          "offset",
                                          "clip",
                                          "rate",
                                          "start_time",
                                          "random_start",
                                          "allow_turning",
                                          "targets",
                                          "target",
                                          "source",
                                          "point",
                                          "direction",
                                          "effect",
                                          "tag",
                                          "attribute",
                                          "ability",
                                          "level",
                                          "from",
                                          "at",
                                          "values",
                                          "stacks",
                                          "count",
                                          "value",
                                          "magnitude",
                                          "type",
                                          "groups",
                                          "solid",
                                          "avoidance",
                                          "refill",
                                          "area",
                                          "keep_out",
                                          "around",
                                          "density",
                                          "can_reach",
                                          "gravity_direction"};

ActionSyntax readDeed(TableReader& table) {
    constexpr Drive kNone = Drive::Idle;
    return table
        .choice<ActionSyntax>("do",
                              {{"input", {Action::Order, Drive::Input, "input"}},
                               {"jump", {Action::Jump}},
                               {"idle", {Action::Order, Drive::Idle}},
                               {"wander", {Action::Order, Drive::Wander}},
                               {"seek", {Action::Order, Drive::Seek}},
                               {"navigate", {Action::Order, Drive::Navigate}},
                               {"velocity", {Action::Order, Drive::Velocity}},
                               {"host", {Action::Order, Drive::Host}},
                               {"stop_jumping", {Action::StopJumping}},
                               {"crouch", {Action::Crouch}},
                               {"stand", {Action::Stand}},
                               {"ignore_input", {Action::IgnoreInput}},
                               {"heed_input", {Action::HeedInput}},
                               {"add_input", {Action::AddInput, Drive::Input, "input"}},
                               {"look", {Action::Look, kNone, "look", 360}},
                               {"set_control_rotation", {Action::SetControlRotation, kNone, "rotation", 360}},
                               {"set_rotation", {Action::SetRotation, kNone, "rotation", 360}},
                               {"set_velocity", {Action::SetVelocity, kNone, "velocity", kMaxSpeed}},
                               {"impulse", {Action::Impulse, kNone, "impulse", kMaxPush}},
                               {"force", {Action::Force, kNone, "force", kMaxPush}},
                               {"launch", {Action::Launch, kNone, "velocity", kMaxSpeed}},
                               {"teleport", {Action::Teleport, kNone, "positions"}},
                               {"set_gravity", {Action::SetGravity, kNone, "gravity_direction"}},
                               {"mode", {Action::SetMode, kNone, "mode"}},
                               {"change", {Action::Change}},
                               {"spawn", {Action::Spawn, kNone, "crowd"}},
                               {"remove", {Action::Remove}},
                               {"play", {Action::Play, kNone, "clip"}},
                               {"stop", {Action::Stop}},
                               {"set_rate", {Action::SetRate, kNone, "rate"}},
                               {"disable_warps", {Action::DisableWarps}},
                               {"set_targets", {Action::SetTargets, kNone, "targets"}},
                               {"remove_target", {Action::RemoveTargets, kNone, "target"}},
                               {"source", {Action::ApplySource, kNone, "source"}},
                               {"remove_source", {Action::RemoveSource, kNone, "source"}},
                               {"apply", {Action::ApplyEffect, kNone, "effect"}},
                               {"remove_effect", {Action::RemoveEffect, kNone, "effect"}},
                               {"add_tag", {Action::AddTag, kNone, "tag"}},
                               {"remove_tag", {Action::RemoveTag, kNone, "tag"}},
                               {"set_attribute", {Action::SetAttribute, kNone, "attribute"}},
                               {"grant", {Action::Grant, kNone, "ability"}},
                               {"revoke", {Action::Revoke, kNone, "ability"}},
                               {"activate", {Action::Activate, kNone, "ability"}},
                               {"cancel", {Action::Cancel, kNone, "ability"}},
                               {"end", {Action::End, kNone, "ability"}},
                               {"send", {Action::Send, kNone, "tag"}},
                               {"load", {Action::Load, kNone, "piece"}},
                               {"unload", {Action::Unload, kNone, "piece"}},
                               {"move", {Action::Move, kNone, "piece"}},
                               {"set_origin", {Action::SetOrigin, kNone, "origin", kMaxCoordinate}},
                               {"shift", {Action::Shift, kNone, "offset", kMaxCoordinate}}})
        .value_or(ActionSyntax{Action::Order, Drive::Input});
}

void readPlay(TableReader& table, const Scene& scene, SceneEvent& event) {
    event.clip = readName(table, "clip", "clip", scene.clips).value_or(0);
    readFloat(table, "rate", event.play.rate, -kMaxPlayRate, kMaxPlayRate);
    readFlag(table, "loop", event.play.loops);
    readFlag(table, "allow_turning", event.play.allowsTurning);
    readFlag(table, "random_start", event.startsAtRandom);
    if (const std::optional<double> time = table.number("start_time", 0, kMaxClipSeconds))
        event.startTime = static_cast<float>(*time);
    if (event.startTime && event.startsAtRandom)
        table.refuse("start_time", "give start_time or random_start, not both");
}

void readSourceUse(TableReader& table, const Scene& scene, SceneEvent& event) {
    const std::optional<std::size_t> index = readName(table, "source", "source", scene.sources);
    if (!index) return;
    event.source = *index;
    const SourceDef& def = scene.sources[*index].source;
    if (event.action == Action::RemoveSource || !def.target.empty()) return;
    constexpr std::string_view kVectorKeys[] = {"velocity", "point", "point", "direction"};  // by SourceKind
    const std::string_view key = kVectorKeys[static_cast<int>(def.kind)];
    if (def.kind != SourceKind::Jump) table.require(key);
    event.vector =
        table.vector(key, def.kind == SourceKind::Constant ? kMaxSpeed : kMaxCoordinate).value_or(Vec3d());
}

void readOptions(TableReader& table, const Scene& scene, SceneEvent& event) {
    const auto isOn = [&](std::string_view key) { return table.boolean(key).value_or(false); };
    switch (event.action) {
        case Action::AddInput:
            event.forced = isOn("forced");
            [[fallthrough]];
        case Action::Look:
        case Action::Force:
            event.duration = table.number("duration", 0, kMaxEventTime).value_or(0);
            break;
        case Action::Impulse:
            event.impulse.ignoresMass = isOn("ignore_mass");
            break;
        case Action::Launch:
            event.launch = {isOn("replace_horizontal"), isOn("replace_vertical")};
            break;
        case Action::Teleport:
            event.positions = table.vectors("positions", kMaxCoordinate);
            event.yaw = table.number("yaw", -360, 360);
            if (table.has("velocity")) event.velocity = readVec3(table, "velocity", kMaxSpeed);
            break;
        case Action::SetGravity:
            event.vector = widened(readDirection(table, "gravity_direction").value_or(kDown));
            break;
        case Action::SetMode:
            readModeName(table, scene, event.mode, event.customMode);
            break;
        case Action::Change:
            event.typeOf = readName(table, "type", "crowd", scene.crowds);
            event.change = readTraitChange(table);
            break;
        case Action::Spawn:
            readWave(table, event);
            break;
        case Action::Remove:
            readRemoval(table, event);
            break;
        case Action::Move:
            if (const std::optional<Vec3d> position = table.vector("position", kMaxCoordinate))
                event.positions = {*position};
            event.pitch = table.number("pitch", -360, 360);
            event.yaw = table.number("yaw", -360, 360);
            event.roll = table.number("roll", -360, 360);
            event.motion = readPieceMotion(table);
            event.teleports = isOn("teleport");
            break;
        case Action::SetRate:
            readFloat(table, "rate", event.play.rate, -kMaxPlayRate, kMaxPlayRate);
            break;
        case Action::RemoveTargets:
            event.targets = {{.name = table.text("target").value_or("")}};
            break;
        case Action::ApplySource:
        case Action::RemoveSource:
            readSourceUse(table, scene, event);
            break;
        default:
            break;
    }
}

Recurrence readRecurrence(TableReader& table, const Scene& scene) {
    Recurrence recurrence = {
        table.number("every", 1 / kMaxTickRate, kMaxEventTime).value_or(0),
        static_cast<std::uint64_t>(
            table.integer("times", 1, std::numeric_limits<std::int64_t>::max()).value_or(0)),
        table.text("on").value_or(""), readName(table, "on_crowd", "crowd", scene.crowds)};
    if (table.hasText("on") && recurrence.on.empty()) table.refuse("on", "on is empty; it must name a tag");
    if (table.has("on_crowd") && !table.has("on")) table.refuse("on_crowd", "on_crowd needs 'on'");
    if (table.has("times") && !recurrence) table.refuse("times", "times needs 'every' or 'on'");
    if (table.has("duration") && recurrence)
        table.refuse("duration", "duration goes with neither 'every' nor 'on'");
    return recurrence;
}

}  // namespace

Status readEvent(TableReader& table, Scene& scene) {
    SceneEvent event{.line = table.line()};
    if (!table.has("on")) table.require("time");
    table.require("do");
    event.time = table.number("time", 0, kMaxEventTime).value_or(0);
    event.recurrence = readRecurrence(table, scene);
    readFlag(table, "part_of_level", event.partOfLevel);
    const ActionSyntax syntax = readDeed(table);
    event.action = syntax.action;
    if (isForCrowd(event.action)) event.crowd = readName(table, "crowd", "crowd", scene.crowds);
    if (event.action == Action::Play) {
        readPlay(table, scene, event);  // whose `loop` is not a route's
    } else {
        event.orders = readOrders(table, "do", syntax.drive);
    }
    if (!syntax.needs.empty()) table.require(syntax.needs);
    if (syntax.limit > 0) event.vector = table.vector(syntax.needs, syntax.limit).value_or(Vec3d());
    if (syntax.needs == "piece") event.piece = readName(table, "piece", "piece", scene.pieces).value_or(0);
    readOptions(table, scene, event);
    if (usesRules(event.action)) {
        event.use.name = table.text(syntax.needs).value_or("");
        readRuleUse(table, scene, event);
    }
    const bool takesTargets = event.action == Action::Play || event.action == Action::SetTargets ||
                              event.action == Action::ApplySource;
    std::optional<TableReader> targets = takesTargets ? table.table("targets") : std::nullopt;
    const std::string misplaced = " does not go with do = " + quote(table.text("do").value_or(""));
    for (const std::string_view key : kDeedKeys) table.refuseIfUnread(key, std::string(key) + misplaced);
    THRONG_TRY(table.finish());
    if (targets) THRONG_TRY(readTargets(*targets, scene, event.targets));
    scene.events.push_back(std::move(event));
    return {};
}

}  // namespace throng::io
