// clang-format off: generated from core/schema by tools/schema/generate.py
#include "bindings/c/defs.hpp"
#include "throng/ability_system.hpp"
#include "throng/animator.hpp"
#include "throng/level.hpp"
#include "throng/nav_mesh.hpp"
#include "throng/navigation.hpp"
#include "throng/world.hpp"

using namespace throng;
using namespace throng::c;

throng_status throng_cast_default(const throng_context* context, throng_cast* cast) {
    return giveDefaults<Cast>(context, cast);
}

throng_status throng_character_def_default(const throng_context* context, throng_character_def* def) {
    return giveDefaults<CharacterDef>(context, def);
}

throng_status throng_cost_volume_default(const throng_context* context, throng_cost_volume* volume) {
    return giveDefaults<CostVolume>(context, volume);
}

throng_status throng_lod_def_default(const throng_context* context, throng_lod_def* def) {
    return giveDefaults<LodDef>(context, def);
}

throng_status throng_navigate_def_default(const throng_context* context, throng_navigate_def* def) {
    return giveDefaults<NavigateDef>(context, def);
}

throng_status throng_navigation_def_default(const throng_context* context, throng_navigation_def* def) {
    return giveDefaults<NavigationDef>(context, def);
}

throng_status throng_seek_def_default(const throng_context* context, throng_seek_def* def) {
    return giveDefaults<SeekDef>(context, def);
}

throng_status throng_surface_cost_default(const throng_context* context, throng_surface_cost* cost) {
    return giveDefaults<SurfaceCost>(context, cost);
}

throng_status throng_world_def_default(const throng_context* context, throng_world_def* def) {
    return giveDefaults<WorldDef>(context, def);
}

throng_status throng_world_find_tag(const throng_world* world, const char* name, throng_tag* tag) {
    return on(world, "world", [&](Call& /*call*/) {
        throng_tag& result = need(tag, "tag");
        const auto ownName = needText(name, "name");
        result = alike<throng_tag>(take(world->abilities().findTag(ownName)));
    });
}

throng_status throng_world_find_attribute(const throng_world* world, const char* name,
                                          throng_attribute* attribute) {
    return on(world, "world", [&](Call& /*call*/) {
        throng_attribute& result = need(attribute, "attribute");
        const auto ownName = needText(name, "name");
        result = alike<throng_attribute>(take(world->abilities().findAttribute(ownName)));
    });
}

throng_status throng_world_find_effect(const throng_world* world, const char* name, throng_effect* effect) {
    return on(world, "world", [&](Call& /*call*/) {
        throng_effect& result = need(effect, "effect");
        const auto ownName = needText(name, "name");
        result = alike<throng_effect>(take(world->abilities().findEffect(ownName)));
    });
}

throng_status throng_world_find_ability(const throng_world* world, const char* name,
                                        throng_ability* ability) {
    return on(world, "world", [&](Call& /*call*/) {
        throng_ability& result = need(ability, "ability");
        const auto ownName = needText(name, "name");
        result = alike<throng_ability>(take(world->abilities().findAbility(ownName)));
    });
}

throng_status throng_world_knows_tag(const throng_world* world, const char* name, throng_bool* known) {
    return on(world, "world", [&](Call& /*call*/) {
        throng_bool& result = need(known, "known");
        const auto ownName = needText(name, "name");
        result = static_cast<throng_bool>(take(world->abilities().knowsTag(ownName)));
    });
}

throng_status throng_world_attribute_count(const throng_world* world, uint32_t* attributes) {
    return on(world, "world", [&](Call& /*call*/) {
        uint32_t& result = need(attributes, "attributes");
        result = static_cast<uint32_t>(take(world->abilities().attributeCount()));
    });
}

throng_status throng_world_effect_ui_text(const throng_world* world, throng_effect effect, char* text,
                                          size_t capacity, size_t* needed) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownEffect = alike<Effect>(effect);
        giveText(take(world->abilities().uiTextOf(ownEffect)), text, capacity, needed);
    });
}

throng_status throng_world_describe(const throng_world* world, throng_character character, char* text,
                                    size_t capacity, size_t* needed) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacter = alike<Character>(character);
        giveText(take(world->abilities().describe(ownCharacter)), text, capacity, needed);
    });
}

throng_status throng_world_count_tag(const throng_world* world, const throng_character* characters,
                                     size_t count, throng_tag tag, throng_bool exact, throng_output counts) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownTag = alike<Tag>(tag);
        const auto ownCounts = outputOf<std::uint32_t>(counts, count, "counts");
        const auto ownExact = exact != 0;
        check(world->abilities().countTag(ownCharacters, ownTag, ownCounts, ownExact));
    });
}

throng_status throng_world_listen(throng_world* world, throng_tag tag, throng_listening listening) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownTag = alike<Tag>(tag);
        const auto ownListening = enumOf<TagListening>(listening);
        check(world->abilities().listen(ownTag, ownListening));
    });
}

throng_status throng_world_set_attribute(throng_world* world, const throng_character* characters,
                                         size_t count, throng_attribute attribute, throng_input bases) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownAttribute = alike<Attribute>(attribute);
        const auto ownBases = spread(call.floats<float>(bases, "bases"), count);
        check(world->abilities().setBase(ownCharacters, ownAttribute, ownBases));
    });
}

throng_status throng_world_remove_attribute(throng_world* world, const throng_character* characters,
                                            size_t count, throng_attribute attribute) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownAttribute = alike<Attribute>(attribute);
        check(world->abilities().removeAttribute(ownCharacters, ownAttribute));
    });
}

throng_status throng_world_read_attribute(const throng_world* world, const throng_character* characters,
                                          size_t count, throng_attribute attribute, throng_output current,
                                          throng_output base, throng_output present) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownAttribute = alike<Attribute>(attribute);
        const FloatOutput<float> hostCurrent(current, count, "current");
        const auto ownCurrent = call.room<float>(hostCurrent.size());
        const FloatOutput<float> hostBase(base, count, "base");
        const auto ownBase = call.room<float>(hostBase.size());
        const auto ownPresent = outputOf<bool>(present, count, "present");
        check(world->abilities().read(ownCharacters, ownAttribute, {ownCurrent, ownBase, ownPresent}));
        for (std::size_t i = 0; i < ownCurrent.size(); ++i) hostCurrent.set(i, ownCurrent[i]);
        for (std::size_t i = 0; i < ownBase.size(); ++i) hostBase.set(i, ownBase[i]);
    });
}

throng_status throng_world_release_specs(throng_world* world, const throng_effect_spec* specs, size_t count) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownSpecs = listOf<const EffectSpec>(specs, count, "specs");
        check(world->abilities().release(ownSpecs));
    });
}

throng_status throng_world_remove_active_effects(throng_world* world, const throng_lasting* effects,
                                                 size_t count, int32_t stacks) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownEffects = listOf<const ActiveEffect>(effects, count, "effects");
        const auto ownStacks = stacks;
        check(world->abilities().removeEffects(ownEffects, ownStacks));
    });
}

throng_status throng_world_grant_at_levels(throng_world* world, const throng_character* characters,
                                           size_t count, throng_ability ability, throng_input levels) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownAbility = alike<Ability>(ability);
        const auto ownLevels = spread(call.floats<float>(levels, "levels"), count);
        check(world->abilities().grant(ownCharacters, ownAbility, ownLevels));
    });
}

throng_status throng_world_revoke(throng_world* world, const throng_character* characters, size_t count,
                                  throng_ability ability) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownAbility = alike<Ability>(ability);
        check(world->abilities().revoke(ownCharacters, ownAbility));
    });
}

throng_status throng_world_block_input(throng_world* world, const throng_character* characters, size_t count,
                                       int32_t input, throng_bool blocked) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownInput = input;
        const auto ownBlocked = blocked != 0;
        check(world->abilities().blockInput(ownCharacters, ownInput, ownBlocked));
    });
}

throng_status throng_world_cancel(throng_world* world, const throng_character* characters, size_t count,
                                  throng_ability ability) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownAbility = alike<Ability>(ability);
        check(world->abilities().cancel(ownCharacters, ownAbility));
    });
}

throng_status throng_world_set_cancellable(throng_world* world, const throng_lasting* activations,
                                           size_t count, throng_bool cancellable) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownActivations = listOf<const ActiveAbility>(activations, count, "activations");
        const auto ownCancellable = cancellable != 0;
        check(world->abilities().setCancellable(ownActivations, ownCancellable));
    });
}

throng_status throng_world_ability_seconds(const throng_world* world, double* seconds) {
    return on(world, "world", [&](Call& /*call*/) {
        double& result = need(seconds, "seconds");
        result = static_cast<double>(take(world->abilities().seconds()));
    });
}

throng_status throng_world_active_effect_count(const throng_world* world, uint64_t* effects) {
    return on(world, "world", [&](Call& /*call*/) {
        uint64_t& result = need(effects, "effects");
        result = static_cast<uint64_t>(take(world->abilities().activeEffectCount()));
    });
}

throng_status throng_world_ability_memory_bytes(const throng_world* world, uint64_t* bytes) {
    return on(world, "world", [&](Call& /*call*/) {
        uint64_t& result = need(bytes, "bytes");
        result = static_cast<uint64_t>(take(world->abilities().memoryBytes()));
    });
}

throng_status throng_world_ability_state_hash(const throng_world* world, uint64_t* hash) {
    return on(world, "world", [&](Call& /*call*/) {
        uint64_t& result = need(hash, "hash");
        result = static_cast<uint64_t>(take(world->abilities().stateHash()));
    });
}

throng_status throng_world_remove_ability_owners(throng_world* world, const throng_character* characters,
                                                 size_t count) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        check(world->abilities().remove(ownCharacters));
    });
}

throng_status throng_world_supply_motion(throng_world* world, const throng_character* characters,
                                         size_t count, const throng_root_delta* deltas) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownDeltas = recordsOf<RootDelta>(call, deltas, count, "deltas");
        check(world->animator().supply(ownCharacters, ownDeltas));
    });
}

throng_status throng_world_stop(throng_world* world, const throng_character* characters, size_t count) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        check(world->animator().stop(ownCharacters));
    });
}

throng_status throng_world_set_play_rate(throng_world* world, const throng_character* characters,
                                         size_t count, throng_input rates) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownRates = spread(call.floats<float>(rates, "rates"), count);
        check(world->animator().setRate(ownCharacters, ownRates));
    });
}

throng_status throng_world_set_play_time(throng_world* world, const throng_character* characters,
                                         size_t count, throng_input times) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownTimes = spread(call.floats<float>(times, "times"), count);
        check(world->animator().setTime(ownCharacters, ownTimes));
    });
}

throng_status throng_world_disable_windows(throng_world* world, const throng_character* characters,
                                           size_t count, uint32_t windows) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownWindows = windows;
        check(world->animator().disableWindows(ownCharacters, ownWindows));
    });
}

throng_status throng_world_read_playback(const throng_world* world, const throng_character* characters,
                                         size_t count, throng_output playbacks) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto hostPlaybacks = outputOf<throng_playback>(playbacks, count, "playbacks");
        const auto ownPlaybacks = call.room<Playback>(hostPlaybacks.size());
        check(world->animator().read(ownCharacters, ownPlaybacks));
        for (std::size_t i = 0; i < ownPlaybacks.size(); ++i) hostPlaybacks.set(i, toHost<throng_playback>(call.space, ownPlaybacks[i]));
    });
}

throng_status throng_world_remove_targets(throng_world* world, const throng_character* characters,
                                          size_t count, const char* name) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownName = needText(name, "name");
        check(world->animator().removeTargets(ownCharacters, ownName));
    });
}

throng_status throng_world_add_marker(throng_world* world, const throng_dvec3* position, float yaw,
                                      throng_marker* marker) {
    return on(world, "world", [&](Call& call) {
        throng_marker& result = need(marker, "marker");
        const auto ownPosition = call.space.in(need(position, "position"));
        const auto ownYaw = yaw;
        result = alike<throng_marker>(take(world->animator().addMarker(ownPosition, ownYaw)));
    });
}

throng_status throng_world_move_markers(throng_world* world, const throng_marker* markers, size_t count,
                                        throng_input positions, throng_input yaws) {
    return on(world, "world", [&](Call& call) {
        const auto ownMarkers = listOf<const Marker>(markers, count, "markers");
        const auto ownPositions = spread(call.all<double>(positions, "positions"), count);
        const auto ownYaws = spread(call.floats<float>(yaws, "yaws"), count);
        check(world->animator().moveMarkers(ownMarkers, ownPositions, ownYaws));
    });
}

throng_status throng_world_remove_marker(throng_world* world, throng_marker marker) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownMarker = alike<Marker>(marker);
        check(world->animator().removeMarker(ownMarker));
    });
}

throng_status throng_world_apply_source(throng_world* world, const throng_character* characters, size_t count,
                                        throng_source source, throng_input vectors) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownSource = alike<Source>(source);
        const auto ownVectors = spread(call.all<double>(vectors, "vectors"), count);
        check(world->animator().applySource(ownCharacters, ownSource, ownVectors));
    });
}

throng_status throng_world_remove_source(throng_world* world, const throng_character* characters,
                                         size_t count, throng_source source) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownSource = alike<Source>(source);
        check(world->animator().removeSource(ownCharacters, ownSource));
    });
}

throng_status throng_world_forget(throng_world* world, const throng_character* characters, size_t count) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        check(world->animator().forget(ownCharacters));
    });
}

throng_status throng_world_add_type(throng_world* world, const throng_character_def* def,
                                    throng_character_type* type) {
    return on(world, "world", [&](Call& call) {
        throng_character_type& result = need(type, "type");
        const auto ownDef = load<CharacterDef>(call.space, def, "def").native;
        result = alike<throng_character_type>(take(world->native().addType(ownDef)));
    });
}

throng_status throng_world_remove(throng_world* world, const throng_character* characters, size_t count) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        check(world->native().remove(ownCharacters));
    });
}

throng_status throng_world_add_look(throng_world* world, const throng_character* characters, size_t count,
                                    throng_input turns) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownTurns = spread(call.floats<Rotator>(turns, "turns"), count);
        check(world->native().addLook(ownCharacters, ownTurns));
    });
}

throng_status throng_world_set_control_rotation(throng_world* world, const throng_character* characters,
                                                size_t count, throng_input rotations) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownRotations = spread(call.floats<Rotator>(rotations, "rotations"), count);
        check(world->native().setControlRotation(ownCharacters, ownRotations));
    });
}

throng_status throng_world_set_rotation(throng_world* world, const throng_character* characters, size_t count,
                                        throng_input rotations) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownRotations = spread(call.floats<Rotator>(rotations, "rotations"), count);
        check(world->native().setRotation(ownCharacters, ownRotations));
    });
}

throng_status throng_world_wander(throng_world* world, const throng_character* characters, size_t count) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        check(world->native().wander(ownCharacters));
    });
}

throng_status throng_world_seek(throng_world* world, const throng_character* characters, size_t count,
                                throng_input goals, const throng_seek_def* def) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownGoals = spread(call.all<double>(goals, "goals"), count);
        const auto ownDef = load<SeekDef>(call.space, def, "def").native;
        check(world->native().seek(ownCharacters, ownGoals, ownDef));
    });
}

throng_status throng_world_request_velocity(throng_world* world, const throng_character* characters,
                                            size_t count, throng_input velocities) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownVelocities = spread(call.all<float>(velocities, "velocities"), count);
        check(world->native().requestVelocity(ownCharacters, ownVelocities));
    });
}

throng_status throng_world_add_impulse(throng_world* world, const throng_character* characters, size_t count,
                                       throng_input impulses, throng_bool ignores_mass) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownImpulses = spread(call.all<float>(impulses, "impulses"), count);
        const auto ownIgnoresMass = ignores_mass != 0;
        check(world->native().addImpulse(ownCharacters, ownImpulses, {ownIgnoresMass}));
    });
}

throng_status throng_world_add_force(throng_world* world, const throng_character* characters, size_t count,
                                     throng_input forces) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownForces = spread(call.all<float>(forces, "forces"), count);
        check(world->native().addForce(ownCharacters, ownForces));
    });
}

throng_status throng_world_launch(throng_world* world, const throng_character* characters, size_t count,
                                  throng_input velocities, throng_bool replaces_horizontal,
                                  throng_bool replaces_vertical) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownVelocities = spread(call.all<float>(velocities, "velocities"), count);
        const auto ownReplacesHorizontal = replaces_horizontal != 0;
        const auto ownReplacesVertical = replaces_vertical != 0;
        check(world->native().launch(ownCharacters, ownVelocities, {ownReplacesHorizontal, ownReplacesVertical}));
    });
}

throng_status throng_world_set_velocity(throng_world* world, const throng_character* characters, size_t count,
                                        throng_input velocities) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownVelocities = spread(call.all<float>(velocities, "velocities"), count);
        check(world->native().setVelocity(ownCharacters, ownVelocities));
    });
}

throng_status throng_world_set_gravity_direction(throng_world* world, const throng_character* characters,
                                                 size_t count, throng_input directions) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownDirections = spread(call.all<float>(directions, "directions", Measure::Direction), count);
        check(world->native().setGravityDirection(ownCharacters, ownDirections));
    });
}

throng_status throng_world_teleport(throng_world* world, const throng_character* characters, size_t count,
                                    throng_input feet, throng_input velocities, throng_input yaws) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownFeet = spread(call.all<double>(feet, "feet"), count);
        const auto ownVelocities = spread(call.all<float>(velocities, "velocities"), count);
        const auto ownYaws = spread(call.floats<float>(yaws, "yaws"), count);
        check(world->native().teleport(ownCharacters, {ownFeet, ownVelocities, ownYaws}));
    });
}

throng_status throng_world_set_host_poses(throng_world* world, const throng_character* characters,
                                          size_t count, throng_input feet, throng_input velocities,
                                          throng_input yaws) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownFeet = spread(call.all<double>(feet, "feet"), count);
        const auto ownVelocities = spread(call.all<float>(velocities, "velocities"), count);
        const auto ownYaws = spread(call.floats<float>(yaws, "yaws"), count);
        check(world->native().setHostPoses(ownCharacters, {ownFeet, ownVelocities, ownYaws}));
    });
}

throng_status throng_world_set_mode(throng_world* world, const throng_character* characters, size_t count,
                                    throng_mode mode) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownMode = enumOf<MovementMode>(mode);
        check(world->native().setMode(ownCharacters, ownMode));
    });
}

throng_status throng_world_set_custom_mode(throng_world* world, const throng_character* characters,
                                           size_t count, throng_custom_mode mode) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownMode = alike<CustomMode>(mode);
        check(world->native().setMode(ownCharacters, ownMode));
    });
}

throng_status throng_world_slide_moves(const throng_world* world, const throng_character* characters,
                                       size_t count, throng_input moves, throng_output results) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownMoves = spread(call.all<float>(moves, "moves"), count);
        const auto hostResults = outputOf<throng_slid_move>(results, count, "results");
        const auto ownResults = call.room<SlidMove>(hostResults.size());
        check(world->native().slideMoves(ownCharacters, ownMoves, ownResults));
        for (std::size_t i = 0; i < ownResults.size(); ++i) hostResults.set(i, toHost<throng_slid_move>(call.space, ownResults[i]));
    });
}

throng_status throng_world_deepest_overlap(const throng_world* world, float* overlap) {
    return on(world, "world", [&](Call& /*call*/) {
        float& result = need(overlap, "overlap");
        result = static_cast<float>(take(world->native().deepestOverlap()));
    });
}

throng_status throng_world_set_type(throng_world* world, const throng_character* characters, size_t count,
                                    throng_character_type type) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownType = alike<CharacterType>(type);
        check(world->native().setType(ownCharacters, ownType));
    });
}

throng_status throng_world_set_groups(throng_world* world, const throng_character* characters, size_t count,
                                      throng_input groups) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownGroups = spread(viewOf<const std::uint32_t>(groups, "groups"), count);
        check(world->native().setGroups(ownCharacters, ownGroups));
    });
}

throng_status throng_world_set_solid(throng_world* world, const throng_character* characters, size_t count,
                                     throng_bool solid) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownSolid = solid != 0;
        check(world->native().setSolid(ownCharacters, ownSolid));
    });
}

throng_status throng_world_set_avoids(throng_world* world, const throng_character* characters, size_t count,
                                      throng_bool avoids) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownAvoids = avoids != 0;
        check(world->native().setAvoids(ownCharacters, ownAvoids));
    });
}

throng_status throng_world_read_traits(const throng_world* world, const throng_character* characters,
                                       size_t count, throng_output traits) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto hostTraits = outputOf<throng_character_traits>(traits, count, "traits");
        const auto ownTraits = call.room<CharacterTraits>(hostTraits.size());
        check(world->native().readTraits(ownCharacters, ownTraits));
        for (std::size_t i = 0; i < ownTraits.size(); ++i) hostTraits.set(i, toHost<throng_character_traits>(call.space, ownTraits[i]));
    });
}

throng_status throng_world_isa(const throng_world* world, throng_isa* isa) {
    return on(world, "world", [&](Call& /*call*/) {
        throng_isa& result = need(isa, "isa");
        result = static_cast<throng_isa>(take(world->native().isa()));
    });
}

throng_status throng_world_read_gaits(const throng_world* world, const throng_character* characters,
                                      size_t count, float rewind, throng_output gaits) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownRewind = rewind;
        const auto hostGaits = outputOf<throng_gait>(gaits, count, "gaits");
        const auto ownGaits = call.room<Gait>(hostGaits.size());
        check(world->native().readGaits(ownCharacters, ownRewind, ownGaits));
        for (std::size_t i = 0; i < ownGaits.size(); ++i) hostGaits.set(i, toHost<throng_gait>(call.space, ownGaits[i]));
    });
}

throng_status throng_world_set_gravity_volumes(throng_world* world, const throng_gravity_volume* volumes,
                                               size_t count) {
    return on(world, "world", [&](Call& call) {
        const auto ownVolumes = recordsOf<GravityVolume>(call, volumes, count, "volumes");
        check(world->native().setGravityVolumes(ownVolumes));
    });
}

throng_status throng_world_scatter_under_gravity(const throng_world* world, const throng_character_def* def,
                                                 uint64_t seed, throng_input directions,
                                                 const throng_box* area, throng_output feet) {
    return on(world, "world", [&](Call& call) {
        const auto ownDirections = call.all<float>(directions, "directions", Measure::Direction);
        [[maybe_unused]] const std::size_t count = ownDirections.size();
        const auto ownDef = load<CharacterDef>(call.space, def, "def").native;
        const auto ownSeed = seed;
        const auto ownArea = call.space.in(need(area, "area"));
        const VectorOutput hostFeet(call.space, feet, count, "feet", Measure::Length);
        const auto ownFeet = call.room<Vec3d>(hostFeet.size());
        check(world->native().scatterUnderGravity(ownDef, ownSeed, ownDirections, ownArea, ownFeet));
        for (std::size_t i = 0; i < ownFeet.size(); ++i) hostFeet.set(i, ownFeet[i]);
    });
}

throng_status throng_world_cast(const throng_world* world, const throng_cast* casts, size_t count,
                                throng_cast_hit* hits) {
    return on(world, "world", [&](Call& call) {
        const auto ownCasts = recordsOf<Cast>(call, casts, count, "casts");
        const auto hostHits = Strided<throng_cast_hit>(listOf<throng_cast_hit>(hits, count, "hits"));
        const auto ownHits = call.room<CastHit>(hostHits.size());
        check(world->native().cast(ownCasts, ownHits));
        for (std::size_t i = 0; i < ownHits.size(); ++i) hostHits.set(i, toHost<throng_cast_hit>(call.space, ownHits[i]));
    });
}

throng_status throng_world_remove_piece(throng_world* world, throng_placement placement) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownPlacement = alike<Placement>(placement);
        check(world->native().level().remove(ownPlacement));
    });
}

throng_status throng_world_contains_piece(const throng_world* world, throng_placement placement,
                                          throng_bool* contained) {
    return on(world, "world", [&](Call& /*call*/) {
        throng_bool& result = need(contained, "contained");
        const auto ownPlacement = alike<Placement>(placement);
        result = static_cast<throng_bool>(take(world->native().level().contains(ownPlacement)));
    });
}

throng_status throng_world_level_bounds(const throng_world* world, throng_box* bounds) {
    return on(world, "world", [&](Call& call) {
        throng_box& result = need(bounds, "bounds");
        result = call.space.out(take(world->native().level().bounds()));
    });
}

throng_status throng_world_level_triangle_count(const throng_world* world, uint64_t* triangles) {
    return on(world, "world", [&](Call& /*call*/) {
        uint64_t& result = need(triangles, "triangles");
        result = static_cast<uint64_t>(take(world->native().level().triangleCount()));
    });
}

throng_status throng_world_set_viewpoints(throng_world* world, throng_input viewpoints,
                                          const throng_lod_def* def) {
    return on(world, "world", [&](Call& call) {
        const auto ownViewpoints = call.all<double>(viewpoints, "viewpoints");
        [[maybe_unused]] const std::size_t count = ownViewpoints.size();
        const auto ownDef = load<LodDef>(call.space, def, "def").native;
        check(world->native().setViewpoints(ownViewpoints, ownDef));
    });
}

throng_status throng_world_read_lods(const throng_world* world, const throng_character* characters,
                                     size_t count, throng_output lods) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto hostLods = outputOf<throng_character_lod>(lods, count, "lods");
        const auto ownLods = call.room<CharacterLod>(hostLods.size());
        check(world->native().readLods(ownCharacters, ownLods));
        for (std::size_t i = 0; i < ownLods.size(); ++i) hostLods.set(i, toHost<throng_character_lod>(call.space, ownLods[i]));
    });
}

throng_status throng_world_navigate(throng_world* world, const throng_character* characters, size_t count,
                                    throng_input goals, const throng_navigate_def* def) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownGoals = call.all<double>(goals, "goals");
        const auto ownDef = load<NavigateDef>(call.space, def, "def").native;
        check(world->native().navigate(ownCharacters, ownGoals, ownDef));
    });
}

throng_status throng_world_chase(throng_world* world, const throng_character* characters, size_t count,
                                 throng_input targets, const throng_navigate_def* def) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto ownTargets = viewOf<const Character>(targets, "targets");
        const auto ownDef = load<NavigateDef>(call.space, def, "def").native;
        check(world->native().chase(ownCharacters, ownTargets, ownDef));
    });
}

throng_status throng_world_configure_navigation(throng_world* world, const throng_navigation_def* def) {
    return on(world, "world", [&](Call& call) {
        const auto ownDef = load<NavigationDef>(call.space, def, "def").native;
        check(world->native().navigation().configure(ownDef));
    });
}

throng_status throng_world_set_surface_costs(throng_world* world, const throng_surface_cost* surfaces,
                                             size_t count) {
    return on(world, "world", [&](Call& call) {
        const auto ownSurfaces = recordsOf<SurfaceCost>(call, surfaces, count, "surfaces");
        check(world->native().navigation().setSurfaceCosts(ownSurfaces));
    });
}

throng_status throng_world_set_cost_volumes(throng_world* world, const throng_cost_volume* volumes,
                                            size_t count) {
    return on(world, "world", [&](Call& call) {
        const auto ownVolumes = recordsOf<CostVolume>(call, volumes, count, "volumes");
        check(world->native().navigation().setCostVolumes(ownVolumes));
    });
}

throng_status throng_world_set_links(throng_world* world, const throng_nav_link* links, size_t count) {
    return on(world, "world", [&](Call& call) {
        const auto ownLinks = recordsOf<NavLink>(call, links, count, "links");
        check(world->native().navigation().setLinks(ownLinks));
    });
}

throng_status throng_world_bake_navigation(throng_world* world, throng_character_type type) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto ownType = alike<CharacterType>(type);
        check(world->native().navigation().bake(ownType));
    });
}

throng_status throng_world_is_rebaking(const throng_world* world, throng_bool* rebaking) {
    return on(world, "world", [&](Call& /*call*/) {
        throng_bool& result = need(rebaking, "rebaking");
        result = static_cast<throng_bool>(take(world->native().navigation().isRebaking()));
    });
}

throng_status throng_world_read_navigation(const throng_world* world, const throng_character* characters,
                                           size_t count, throng_output progress) {
    return on(world, "world", [&](Call& call) {
        const auto ownCharacters = listOf<const Character>(characters, count, "characters");
        const auto hostProgress = outputOf<throng_nav_progress>(progress, count, "progress");
        const auto ownProgress = call.room<NavProgress>(hostProgress.size());
        check(world->native().navigation().read(ownCharacters, ownProgress));
        for (std::size_t i = 0; i < ownProgress.size(); ++i) hostProgress.set(i, toHost<throng_nav_progress>(call.space, ownProgress[i]));
    });
}

throng_status throng_world_path_lengths(const throng_world* world, throng_character_type type,
                                        throng_input starts, throng_input goals, throng_output lengths) {
    return on(world, "world", [&](Call& call) {
        const auto ownStarts = call.all<double>(starts, "starts");
        [[maybe_unused]] const std::size_t count = ownStarts.size();
        const auto ownType = alike<CharacterType>(type);
        const auto ownGoals = spread(call.all<double>(goals, "goals"), count);
        const FloatOutput<float> hostLengths(lengths, count, "lengths");
        const auto ownLengths = call.room<float>(hostLengths.size());
        check(world->native().navigation().distances(ownType, ownStarts, ownGoals, ownLengths));
        for (std::size_t i = 0; i < ownLengths.size(); ++i) hostLengths.set(i, call.space.out(ownLengths[i]));
    });
}

throng_status throng_world_reachable(const throng_world* world, throng_character_type type,
                                     throng_input starts, throng_input goals, throng_output answers) {
    return on(world, "world", [&](Call& call) {
        const auto ownStarts = call.all<double>(starts, "starts");
        [[maybe_unused]] const std::size_t count = ownStarts.size();
        const auto ownType = alike<CharacterType>(type);
        const auto ownGoals = spread(call.all<double>(goals, "goals"), count);
        const auto ownAnswers = outputOf<bool>(answers, count, "answers");
        check(world->native().navigation().reachable(ownType, ownStarts, ownGoals, ownAnswers));
    });
}

throng_status throng_world_nearest_nav_points(const throng_world* world, throng_character_type type,
                                              throng_input points, float range, throng_output nearest) {
    return on(world, "world", [&](Call& call) {
        const auto ownPoints = call.all<double>(points, "points");
        [[maybe_unused]] const std::size_t count = ownPoints.size();
        const auto ownType = alike<CharacterType>(type);
        const auto ownRange = call.space.in(range);
        const auto hostNearest = outputOf<throng_nav_point>(nearest, count, "nearest");
        const auto ownNearest = call.room<NavPoint>(hostNearest.size());
        check(world->native().navigation().nearestPoints(ownType, ownPoints, ownRange, ownNearest));
        for (std::size_t i = 0; i < ownNearest.size(); ++i) hostNearest.set(i, toHost<throng_nav_point>(call.space, ownNearest[i]));
    });
}

throng_status throng_world_random_nav_points(const throng_world* world, throng_character_type type,
                                             throng_input starts, float radius, uint64_t seed,
                                             throng_output points) {
    return on(world, "world", [&](Call& call) {
        const auto ownStarts = call.all<double>(starts, "starts");
        [[maybe_unused]] const std::size_t count = ownStarts.size();
        const auto ownType = alike<CharacterType>(type);
        const auto ownRadius = call.space.in(radius);
        const auto ownSeed = seed;
        const auto hostPoints = outputOf<throng_nav_point>(points, count, "points");
        const auto ownPoints = call.room<NavPoint>(hostPoints.size());
        check(world->native().navigation().randomPoints(ownType, ownStarts, ownRadius, ownSeed, ownPoints));
        for (std::size_t i = 0; i < ownPoints.size(); ++i) hostPoints.set(i, toHost<throng_nav_point>(call.space, ownPoints[i]));
    });
}

throng_status throng_world_walk_straight(const throng_world* world, throng_character_type type,
                                         throng_input starts, throng_input goals, throng_output ends) {
    return on(world, "world", [&](Call& call) {
        const auto ownStarts = call.all<double>(starts, "starts");
        [[maybe_unused]] const std::size_t count = ownStarts.size();
        const auto ownType = alike<CharacterType>(type);
        const auto ownGoals = spread(call.all<double>(goals, "goals"), count);
        const auto hostEnds = outputOf<throng_nav_point>(ends, count, "ends");
        const auto ownEnds = call.room<NavPoint>(hostEnds.size());
        check(world->native().navigation().walkStraight(ownType, ownStarts, ownGoals, ownEnds));
        for (std::size_t i = 0; i < ownEnds.size(); ++i) hostEnds.set(i, toHost<throng_nav_point>(call.space, ownEnds[i]));
    });
}

throng_status throng_nav_mesh_distances(const throng_nav_mesh* mesh, throng_input starts, throng_input goals,
                                        throng_output lengths) {
    return on(mesh, "mesh", [&](Call& call) {
        const auto ownStarts = call.all<double>(starts, "starts");
        [[maybe_unused]] const std::size_t count = ownStarts.size();
        const auto ownGoals = spread(call.all<double>(goals, "goals"), count);
        const FloatOutput<float> hostLengths(lengths, count, "lengths");
        const auto ownLengths = call.room<float>(hostLengths.size());
        check(mesh->native.distances(ownStarts, ownGoals, ownLengths));
        for (std::size_t i = 0; i < ownLengths.size(); ++i) hostLengths.set(i, call.space.out(ownLengths[i]));
    });
}

throng_status throng_nav_mesh_reachable(const throng_nav_mesh* mesh, throng_input starts, throng_input goals,
                                        throng_output answers) {
    return on(mesh, "mesh", [&](Call& call) {
        const auto ownStarts = call.all<double>(starts, "starts");
        [[maybe_unused]] const std::size_t count = ownStarts.size();
        const auto ownGoals = spread(call.all<double>(goals, "goals"), count);
        const auto ownAnswers = outputOf<bool>(answers, count, "answers");
        check(mesh->native.reachable(ownStarts, ownGoals, ownAnswers));
    });
}

throng_status throng_nav_mesh_nearest_points(const throng_nav_mesh* mesh, throng_input points, float range,
                                             throng_output nearest) {
    return on(mesh, "mesh", [&](Call& call) {
        const auto ownPoints = call.all<double>(points, "points");
        [[maybe_unused]] const std::size_t count = ownPoints.size();
        const auto ownRange = call.space.in(range);
        const auto hostNearest = outputOf<throng_nav_point>(nearest, count, "nearest");
        const auto ownNearest = call.room<NavPoint>(hostNearest.size());
        check(mesh->native.nearestPoints(ownPoints, ownRange, ownNearest));
        for (std::size_t i = 0; i < ownNearest.size(); ++i) hostNearest.set(i, toHost<throng_nav_point>(call.space, ownNearest[i]));
    });
}

throng_status throng_nav_mesh_random_points(const throng_nav_mesh* mesh, throng_input starts, float radius,
                                            uint64_t seed, throng_output points) {
    return on(mesh, "mesh", [&](Call& call) {
        const auto ownStarts = call.all<double>(starts, "starts");
        [[maybe_unused]] const std::size_t count = ownStarts.size();
        const auto ownRadius = call.space.in(radius);
        const auto ownSeed = seed;
        const auto hostPoints = outputOf<throng_nav_point>(points, count, "points");
        const auto ownPoints = call.room<NavPoint>(hostPoints.size());
        check(mesh->native.randomPoints(ownStarts, ownRadius, ownSeed, ownPoints));
        for (std::size_t i = 0; i < ownPoints.size(); ++i) hostPoints.set(i, toHost<throng_nav_point>(call.space, ownPoints[i]));
    });
}

throng_status throng_nav_mesh_walk_straight(const throng_nav_mesh* mesh, throng_input starts,
                                            throng_input goals, throng_output ends) {
    return on(mesh, "mesh", [&](Call& call) {
        const auto ownStarts = call.all<double>(starts, "starts");
        [[maybe_unused]] const std::size_t count = ownStarts.size();
        const auto ownGoals = spread(call.all<double>(goals, "goals"), count);
        const auto hostEnds = outputOf<throng_nav_point>(ends, count, "ends");
        const auto ownEnds = call.room<NavPoint>(hostEnds.size());
        check(mesh->native.walkStraight(ownStarts, ownGoals, ownEnds));
        for (std::size_t i = 0; i < ownEnds.size(); ++i) hostEnds.set(i, toHost<throng_nav_point>(call.space, ownEnds[i]));
    });
}

throng_status throng_world_rebuild_octree(throng_world* world) {
    return on(world, "world", [&](Call& /*call*/) {
        check(world->native().rebuildOctree());
    });
}

throng_status throng_world_state_hash(const throng_world* world, uint64_t* hash) {
    return on(world, "world", [&](Call& /*call*/) {
        uint64_t& result = need(hash, "hash");
        result = static_cast<uint64_t>(take(world->native().stateHash()));
    });
}

throng_status throng_world_origin(const throng_world* world, throng_dvec3* origin) {
    return on(world, "world", [&](Call& call) {
        throng_dvec3& result = need(origin, "origin");
        result = call.space.out(take(world->native().origin()));
    });
}

throng_status throng_world_set_origin(throng_world* world, const throng_dvec3* origin) {
    return on(world, "world", [&](Call& call) {
        const auto ownOrigin = call.space.in(need(origin, "origin"));
        check(world->native().setOrigin(ownOrigin));
    });
}

throng_status throng_world_shift(throng_world* world, const throng_dvec3* offset) {
    return on(world, "world", [&](Call& call) {
        const auto ownOffset = call.space.in(need(offset, "offset"));
        check(world->native().shift(ownOffset));
    });
}
