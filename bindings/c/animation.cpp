// Clips, warps, targets and sources.
#include "bindings/c/defs.hpp"
#include "bindings/c/shared.hpp"

namespace throng::c {

template <class Map>
void mirror(throng_warp_def& c, WarpDef& def, const Map& map) {
    map.same(c.start, def.start);
    map.same(c.end, def.end);
    map.same(c.kind, def.kind);
    map.same(c.aim, def.aim);
    map.same(c.turn, def.turn);
    map.same(c.easing, def.easing);
    map.same(c.max_speed_ratio, def.maxSpeedRatio);
    map.same(c.turn_time_multiplier, def.turnTimeMultiplier);
    map.same(c.max_turn_rate, def.maxTurnRate);
    map.same(c.scale, def.scale);
    map.same(c.modifier, def.modifier);
    map.same(c.warps_translation, def.warpsTranslation);
    map.same(c.warps_rotation, def.warpsRotation);
    map.same(c.ignores_z, def.ignoresZ);
    map.same(c.warps_to_feet, def.warpsToFeet);
    map.same(c.subtracts_remaining_motion, def.subtractsRemainingMotion);
}

template <class Map>
void mirror(throng_play_def& c, PlayDef& def, const Map& map) {
    map.same(c.rate, def.rate);
    map.same(c.loops, def.loops);
    map.same(c.allows_turning, def.allowsTurning);
}

template <class Map>
void mirror(throng_target_def& c, TargetDef& def, const Map& map) {
    map.length(c.offset, def.offset);
    map.same(c.tracking, def.tracking);
    map.same(c.offset_frame, def.offsetFrame);
    map.same(c.yaw_offset, def.yawOffset);
}

template <class Map>
void mirror(throng_source_def& c, SourceDef& def, const Map& map) {
    map.length(c.radius, def.radius);
    map.length(c.speed, def.speed);
    map.length(c.distance, def.distance);
    map.length(c.height, def.height);
    map.length(c.finish_speed, def.finishSpeed);
    map.length(c.finish_velocity, def.finishVelocity);
    map.same(c.kind, def.kind);
    map.same(c.finish, def.finish);
    map.same(c.priority, def.priority);
    map.same(c.duration, def.duration);
    map.same(c.additive, def.additive);
    map.same(c.ignores_z, def.ignoresZ);
    map.same(c.lifts_off_at_once, def.liftsOffAtOnce);
    map.same(c.partial_last_step, def.partialLastStep);
}

namespace {

template <class T>
std::vector<T> copyOf(Strided<const T> values) {
    std::vector<T> copy(values.size());
    for (std::size_t i = 0; i < copy.size(); ++i) copy[i] = values[i];
    return copy;
}

WarpDef warpOf(Call& call, const throng_warp_def* def) {
    auto [given, own] = load<WarpDef>(call.space, def, "a window");
    if (given.target != nullptr) own.target = given.target;
    own.easingCurve = copyOf(call.floats<float>(given.easing_curve, "easing_curve"));
    own.scale = call.space.reorderIn(own.scale);
    if (given.has_point != 0)
        own.point = WarpPoint{call.space.in(given.point),
                              given.has_point_yaw != 0 ? std::optional(given.point_yaw) : std::nullopt};
    return own;
}

void modifyByHost(void* context, const ModifierBatch& batch) {
    const Callback& callback = *static_cast<const Callback*>(context);
    inCallback(*callback.world, [&](Call& call) {
        const auto motions = call.make(batch.subjects.size(), [&](std::size_t i) {
            const ModifierBatch::Subject& own = batch.subjects[i];
            return throng_modified_motion{alike<throng_character>(own.character),
                                          alike<throng_clip>(own.clip),
                                          own.window,
                                          own.from,
                                          own.to,
                                          own.windowEnd,
                                          call.space.out(own.remainingTranslation),
                                          call.space.out(own.toTarget),
                                          own.remainingTurn,
                                          call.space.out(batch.translations[i]),
                                          batch.turns[i]};
        });
        callback.modify(callback.user, motions.data(), motions.size());
        for (std::size_t i = 0; i < motions.size(); ++i) {
            batch.translations[i] = call.space.in(motions[i].translation);
            batch.turns[i] = motions[i].turn;
        }
    });
}

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

throng_status throng_warp_def_default(const throng_context* context, throng_warp_def* def) {
    return giveDefaults<WarpDef>(context, def);
}

throng_status throng_world_add_clip(throng_world* world, throng_input times, throng_input positions,
                                    throng_input yaws, const throng_warp_def* windows, size_t window_count,
                                    throng_clip* clip) {
    return throng_world_add_clip_with_tolerance(world, times, positions, yaws, windows, window_count,
                                                ClipDef().tolerance, clip);
}

throng_status throng_world_add_clip_with_tolerance(throng_world* world, throng_input times,
                                                   throng_input positions, throng_input yaws,
                                                   const throng_warp_def* windows, size_t window_count,
                                                   float tolerance, throng_clip* clip) {
    return on(world, "world", [&](Call& call) {
        throng_clip& added = need(clip, "clip");
        check(checkRange("the number of windows", window_count, 0, kMaxClipWindows));
        std::vector<WarpDef> warps;
        warps.reserve(window_count);
        for (std::size_t i = 0; i < window_count; ++i)
            warps.push_back(warpOf(call, sizedAt(windows, i, "a window")));
        added = alike<throng_clip>(take(world->animator().addClip(
            {call.floats<float>(times, "times"), call.all<float>(positions, "positions"),
             call.floats<float>(yaws, "yaws"), warps, tolerance})));
    });
}

throng_status throng_world_add_warp(throng_world* world, const throng_warp_def* def, throng_clip* warp) {
    return on(world, "world", [&](Call& call) {
        throng_clip& added = need(warp, "warp");
        added = alike<throng_clip>(take(world->animator().addWarp(warpOf(call, def))));
    });
}

throng_status throng_world_add_modifier(throng_world* world,
                                        void (*modify)(void* user, throng_modified_motion* motions,
                                                       size_t count),
                                        void* user, throng_modifier* modifier) {
    return on(world, "world", [&](Call& /*call*/) {
        need(modify, "modify");
        throng_modifier& added = need(modifier, "modifier");
        Callback& callback = world->callbacks.emplace_back(Callback{world, nullptr, modify, user});
        added = alike<throng_modifier>(take(world->animator().addModifier({modifyByHost, &callback})));
    });
}

throng_status throng_play_def_default(const throng_context* context, throng_play_def* def) {
    return giveDefaults<PlayDef>(context, def);
}

throng_status throng_world_play(throng_world* world, const throng_character* characters, size_t count,
                                throng_clip clip, const throng_play_def* def) {
    return onEach(world, characters, count, [&](Call& call, Characters who) {
        auto [given, own] = load<PlayDef>(call.space, def);
        own.clip = alike<Clip>(clip);
        own.startTimes = call.floats<float>(given.start_times, count, "start_times");
        return world->animator().play(who, own);
    });
}

throng_status throng_target_def_default(const throng_context* context, throng_target_def* def) {
    return giveDefaults<TargetDef>(context, def);
}

throng_status throng_world_set_targets(throng_world* world, const throng_character* characters, size_t count,
                                       const char* name, const throng_target_def* def) {
    return onEach(world, characters, count, [&](Call& call, Characters who) {
        auto [given, own] = load<TargetDef>(call.space, def);
        own.positions = call.points(given.positions, count, "positions");
        own.yaws = call.floats<float>(given.yaws, count, "yaws");
        own.characters = each<Character>(given.characters, count, "the targets' characters");
        own.markers = each<Marker>(given.markers, count, "markers");
        return world->animator().setTargets(who, needText(name, "name"), own);
    });
}

throng_status throng_source_def_default(const throng_context* context, throng_source_def* def) {
    return giveDefaults<SourceDef>(context, def);
}

throng_status throng_world_add_source(throng_world* world, const throng_source_def* def,
                                      throng_source* source) {
    return on(world, "world", [&](Call& call) {
        throng_source& added = need(source, "source");
        auto [given, own] = load<SourceDef>(call.space, def);
        if (given.target != nullptr) own.target = given.target;
        own.timeCurve = copyOf(call.floats<float>(given.time_curve, "time_curve"));
        own.distanceCurve = copyOf(call.floats<float>(given.distance_curve, "distance_curve"));
        own.pathOffsets = copyOf(call.all<float>(given.path_offsets, "path_offsets"));
        added = alike<throng_source>(take(world->animator().addSource(own)));
    });
}

throng_status throng_animator_create(throng_context* context, throng_world** world) {
    return on(context, "context", [&](Call& /*call*/) {
        throng_world*& made = need(world, "world");
        made = makeObject<throng_world>(*context, take(Animator::create(context->runtime)));
    });
}

throng_status throng_world_step_animator(throng_world* world, float seconds, throng_input feet,
                                         throng_input yaws, throng_input half_heights) {
    return onStep(world, [&](Call& call) {
        return world->animator().step(
            seconds, {call.all<double>(feet, "feet"), call.floats<float>(yaws, feet.count, "yaws"),
                      spread(call.lengths(half_heights, "half_heights"), feet.count)});
    });
}

throng_status throng_world_root_motions(throng_world* world, const throng_root_motion** motions,
                                        size_t* count) {
    return on(world, "world", [&](Call& call) {
        publish(world->animator().motions(), world->motions, motions, count, [&](const RootMotion& own) {
            return throng_root_motion{alike<throng_character>(own.character),
                                      call.space.out(own.translation),
                                      own.turn,
                                      static_cast<throng_root_motion_kind>(own.kind),
                                      own.ignoresZ,
                                      own.liftsOffAtOnce,
                                      own.allowsTurning};
        });
    });
}
