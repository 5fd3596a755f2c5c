// Types, spawning, drives and actions.
#include "bindings/c/defs.hpp"
#include "throng/scatterer.hpp"
#include "throng/schema/character.hpp"

namespace throng::c {

namespace {

InputDef inputDefOf(throng_input_flags flags) {
    check(checkRange("flags", flags, 0, THRONG_INPUT_RELATIVE_TO_CONTROL | THRONG_INPUT_FORCED));
    return {(flags & THRONG_INPUT_RELATIVE_TO_CONTROL) != 0, (flags & THRONG_INPUT_FORCED) != 0};
}

Status act(World& world, Characters who, throng_action action) {
    switch (action) {
        case THRONG_ACTION_JUMP:
            return world.jump(who);
        case THRONG_ACTION_STOP_JUMPING:
            return world.stopJumping(who);
        case THRONG_ACTION_CROUCH:
            return world.crouch(who);
        case THRONG_ACTION_STAND:
            return world.stand(who);
        case THRONG_ACTION_IGNORE_INPUT:
        case THRONG_ACTION_HEED_INPUT:
            return world.ignoreInput(who, action == THRONG_ACTION_IGNORE_INPUT);
        case THRONG_ACTION_RELEASE:
            return world.release(who);
        default:
            return invalid("the action ", action, " is unknown");
    }
}

void updateHostMode(void* context, const CustomBatch& batch) {
    const Callback& callback = *static_cast<const Callback*>(context);
    inCallback(*callback.world, [&](Call& call) {
        const std::size_t count = batch.characters.size();
        const auto outward = [&](const auto& values, auto... measure) {
            return call.make(count, [&](std::size_t i) { return call.space.out(values[i], measure...); })
                .data();
        };
        const throng_mode_batch host = {count,
                                        reinterpret_cast<const throng_character*>(batch.characters.data()),
                                        batch.userBits.data(),
                                        outward(batch.feet),
                                        outward(batch.inputs, Measure::Direction),
                                        outward(batch.maxSpeeds),
                                        outward(batch.blockedBy, Measure::Direction),
                                        outward(batch.velocities),
                                        batch.seconds};
        callback.updateMode(callback.user, &host);
        for (std::size_t i = 0; i < count; ++i) batch.velocities[i] = call.space.in(host.velocities[i]);
    });
}

/// scatter(call, character, spots) finds a place for each of `feet`.
template <class Scatter>
throng_status fillFeet(const throng_world* world, const throng_character_def* def, const throng_output& feet,
                       const Scatter& scatter) {
    return on(world, "world", [&](Call& call) {
        const VectorOutput output(call.space, feet, feet.count, "feet", Measure::Length);
        const auto spots = call.room<Vec3d>(feet.count);
        check(scatter(call, load<CharacterDef>(call.space, def).native, spots));
        output.fill(spots);
    });
}

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

throng_status throng_character_def_preset(const throng_context* context, throng_preset preset,
                                          throng_character_def* def) {
    return on(context, "context", [&](Call& call) {
        check(checkRange("the preset", preset, 0, kCharacterPresets.size() - 1));
        writeSized(def, "def", toHost<throng_character_def>(call.space, kCharacterPresets[preset].make()));
    });
}

throng_status throng_world_scatter(const throng_world* world, const throng_character_def* def, uint64_t seed,
                                   throng_output feet) {
    return fillFeet(world, def, feet,
                    [&](Call& /*call*/, const CharacterDef& character, std::span<Vec3d> spots) {
                        return world->native().level().scatter(character, seed, spots);
                    });
}

throng_status throng_world_scatter_in_area(const throng_world* world, const throng_character_def* def,
                                           uint64_t seed, const throng_box* area, throng_input occupied,
                                           throng_output feet) {
    return fillFeet(world, def, feet, [&](Call& call, const CharacterDef& character, std::span<Vec3d> spots) {
        Scatterer scatterer = take(Scatterer::create(world->native().level()));
        check(scatterer.occupy(character, call.all<double>(occupied, "occupied")));
        return scatterer.scatter(character, seed, spots,
                                 area != nullptr ? std::optional(call.space.in(*area)) : std::nullopt);
    });
}

throng_status throng_world_spawn(throng_world* world, const throng_spawn_def* def,
                                 throng_character* characters, size_t count) {
    return on(world, "world", [&](Call& call) {
        const throng_spawn_def given = readSized(def, "def");
        return world->native().spawn(
            {alike<CharacterType>(given.type), call.points(given.feet, count, "feet"),
             call.vectors(given.velocities, count, "velocities"),
             call.floats<float>(given.yaws, count, "yaws"),
             each<std::uint64_t>(given.user_bits, count, "user_bits"),
             call.vectors(given.gravity_directions, count, "gravity_directions", Measure::Direction)},
            listOf<Character>(characters, count, "characters"));
    });
}

throng_bool throng_world_contains(const throng_world* world, throng_character character) {
    const World* const whole = world != nullptr ? world->whole() : nullptr;
    return whole != nullptr && whole->contains(alike<Character>(character));
}

throng_status throng_world_add_input(throng_world* world, const throng_character* characters, size_t count,
                                     throng_input inputs, throng_input_flags flags) {
    return onEach(world, characters, count, [&](Call& call, Characters who) {
        return world->native().addInput(who, call.vectors(inputs, count, "inputs", Measure::Direction),
                                        inputDefOf(flags));
    });
}

throng_status throng_world_hold_input(throng_world* world, const throng_character* characters, size_t count,
                                      throng_input inputs, throng_input_flags flags) {
    return onEach(world, characters, count, [&](Call& call, Characters who) {
        return world->native().holdInput(who, call.vectors(inputs, count, "inputs", Measure::Direction),
                                         inputDefOf(flags));
    });
}

throng_status throng_world_follow_route(throng_world* world, const throng_character* characters, size_t count,
                                        throng_input waypoints, throng_input lengths,
                                        const throng_seek_def* def) {
    return onEach(world, characters, count, [&](Call& call, Characters who) {
        const auto given = load<SeekDef>(call.space, def);
        return world->native().followRoute(
            who, {call.all<double>(waypoints, "waypoints"), each<std::uint32_t>(lengths, count, "lengths"),
                  given.c.loops != 0, given.native});
    });
}

throng_status throng_world_act(throng_world* world, const throng_character* characters, size_t count,
                               throng_action action) {
    return onEach(world, characters, count,
                  [&](Call& /*call*/, Characters who) { return act(world->native(), who, action); });
}

throng_status throng_world_add_custom_mode(throng_world* world,
                                           void (*update)(void* user, const throng_mode_batch* batch),
                                           void* user, throng_bool collides, throng_custom_mode* mode) {
    return on(world, "world", [&](Call& /*call*/) {
        need(update, "update");
        throng_custom_mode& added = need(mode, "mode");
        Callback& callback = world->callbacks.emplace_back(Callback{world, update, nullptr, user});
        added = alike<throng_custom_mode>(
            take(world->native().addMode({updateHostMode, &callback, collides != 0})));
    });
}
