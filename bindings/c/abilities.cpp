// Rules, and their use on characters.
#include "bindings/c/defs.hpp"
#include "bindings/c/shared.hpp"
#include "throng/ability_system.hpp"
#include "throng/io/rules_file.hpp"

namespace throng::c {

throng_outcome hostOutcome(const Application& own) {
    return {static_cast<throng_refusal>(own.refusal), alike<throng_lasting>(own.active)};
}

throng_outcome hostOutcome(const Attempt& own) {
    return {static_cast<throng_refusal>(own.refusal), alike<throng_lasting>(own.activation),
            alike<throng_tag>(own.tag), alike<throng_attribute>(own.attribute)};
}

namespace {

template <class Kind>
std::string_view nameOfKnown(const throng_world& world, Kind handle, const char* what) {
    const std::string_view text = world.abilities().nameOf(handle);
    if (text.empty()) refuse(THRONG_ERROR_STALE_HANDLE, what, " is null or from elsewhere");
    return text;
}

template <class Kind, class Handle>
throng_status giveName(const throng_world* world, Handle handle, const char* what, char* text,
                       std::size_t capacity, std::size_t* needed) {
    return on(world, "world", [&](Call& /*call*/) {
        giveText(nameOfKnown(*world, alike<Kind>(handle), what), text, capacity, needed);
    });
}

void calculateByHost(void* context, const CalculationBatch& batch) {
    const Callback& callback = *static_cast<const Callback*>(context);
    const throng_calculation_batch host = {batch.targets.size(),
                                           batch.inputCount,
                                           batch.resultCount,
                                           reinterpret_cast<const throng_character*>(batch.sources.data()),
                                           reinterpret_cast<const throng_character*>(batch.targets.data()),
                                           batch.inputs.data(),
                                           batch.results.data()};
    inCallback(*callback.world, [&](Call& /*call*/) { callback.calculate(callback.user, &host); });
}

ApplyDef applyDefOf(Call& call, const throng_apply_def* def, std::size_t count) {
    const throng_apply_def given = readSized(def, "def");
    const auto values =
        call.convert(given.values, given.value_count, "values", [&](const throng_caller_values& entry) {
            return CallerValues{alike<Tag>(entry.tag),
                                call.floats<float>(entry.values, count, "a caller's values")};
        });
    return {alike<Effect>(given.effect), each<Character>(given.sources, count, "sources"),
            call.floats<float>(given.levels, count, "levels"), values};
}

/// A call that meets a limit still completes, so outcomes are handed over unless it wrote none.
template <class Own, class Act>
Status withOutcomes(Call& call, const throng_output& outcomes, std::size_t count, const Act& act) {
    const auto output = outputOf<throng_outcome>(outcomes, count, "outcomes");
    const auto unwritten = enumOf<Refusal>(-1);
    const auto own = call.make(output.size(), [&](std::size_t /*i*/) { return Own{unwritten}; });
    Status status = act(Strided<Own>(own));
    for (std::size_t i = 0; i < own.size(); ++i) {
        if (own[i].refusal != unwritten) output.set(i, hostOutcome(own[i]));
    }
    return status;
}

throng_ability_event hostEvent(const Space& space, const AbilityEvent& event) {
    return {static_cast<throng_ability_event_kind>(event.kind),
            static_cast<throng_refusal>(event.refusal),
            static_cast<throng_ending>(event.ending),
            event.serial,
            alike<throng_character>(event.character),
            alike<throng_character>(event.other),
            event.userBits,
            alike<throng_tag>(event.tag),
            alike<throng_tag>(event.handler),
            alike<throng_attribute>(event.attribute),
            alike<throng_effect>(event.effect),
            alike<throng_ability>(event.ability),
            space.out(event.place.value_or(Vec3d())),
            event.value,
            event.previous,
            event.normalizedLevel,
            event.place.has_value()};
}

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

throng_status throng_world_add_calculation(throng_world* world, const char* name,
                                           void (*calculate)(void* user,
                                                             const throng_calculation_batch* batch),
                                           void* user) {
    return on(world, "world", [&](Call& /*call*/) {
        const std::string_view text = needText(name, "name");
        need(calculate, "calculate");
        if (std::ranges::count(world->calculations, text, &io::NamedFunction::name) > 0)
            refuse(THRONG_ERROR_INVALID_ARGUMENT, "there is already a calculation named '", text, "'");
        Callback& callback =
            world->callbacks.emplace_back(Callback{world, nullptr, nullptr, user, calculate});
        world->calculations.push_back({std::string(text), calculateByHost, &callback});
    });
}

throng_status throng_world_define_rules(throng_world* world, const char* toml, const char* path,
                                        const throng_named_clip* clips, size_t clip_count) {
    return on(world, "world", [&](Call& /*call*/) {
        std::vector<NamedClip> named;
        for (const throng_named_clip& entry : listOf<const throng_named_clip>(clips, clip_count, "clips"))
            named.push_back({std::string(needText(entry.name, "a clip's name")), alike<Clip>(entry.clip)});
        const std::filesystem::path source(
            reinterpret_cast<const char8_t*>(path != nullptr ? path : "rules"));
        return io::defineRules(needText(toml, "toml"), source, std::move(named), world->abilities(),
                               world->calculations);
    });
}

throng_status throng_world_tag_name(const throng_world* world, throng_tag tag, char* text, size_t capacity,
                                    size_t* needed) {
    return giveName<Tag>(world, tag, "the tag", text, capacity, needed);
}

throng_status throng_world_attribute_name(const throng_world* world, throng_attribute attribute, char* text,
                                          size_t capacity, size_t* needed) {
    return giveName<Attribute>(world, attribute, "the attribute", text, capacity, needed);
}

throng_status throng_world_effect_name(const throng_world* world, throng_effect effect, char* text,
                                       size_t capacity, size_t* needed) {
    return giveName<Effect>(world, effect, "the effect", text, capacity, needed);
}

throng_status throng_world_ability_name(const throng_world* world, throng_ability ability, char* text,
                                        size_t capacity, size_t* needed) {
    return giveName<Ability>(world, ability, "the ability", text, capacity, needed);
}

throng_status throng_world_match(const throng_world* world, const throng_character* characters, size_t count,
                                 const char* query, throng_output matches) {
    return onEach(world, characters, count, [&](Call& /*call*/, Characters who) {
        return world->abilities().match(who, take(io::parseTagQuery(needText(query, "query"))),
                                        outputOf<bool>(matches, count, "matches"));
    });
}

throng_status throng_world_change_tag(throng_world* world, const throng_character* characters, size_t count,
                                      throng_tag tag, int32_t change) {
    return onEach(world, characters, count, [&](Call& /*call*/, Characters who) {
        AbilitySystem& system = world->abilities();
        return change >= 0 ? system.addTag(who, alike<Tag>(tag), change)
                           : system.removeTag(who, alike<Tag>(tag), -std::max(change, -INT32_MAX));
    });
}

throng_status throng_world_apply_effect(throng_world* world, const throng_character* characters, size_t count,
                                        const throng_apply_def* def, throng_output outcomes) {
    return onEach(world, characters, count, [&](Call& call, Characters who) {
        const ApplyDef own = applyDefOf(call, def, count);
        return withOutcomes<Application>(
            call, outcomes, count, [&](auto results) { return world->abilities().apply(who, own, results); });
    });
}

throng_status throng_world_prepare_specs(throng_world* world, const throng_apply_def* def,
                                         throng_effect_spec* specs, size_t count) {
    return on(world, "world", [&](Call& call) {
        return world->abilities().prepare(applyDefOf(call, def, count),
                                          listOf<EffectSpec>(specs, count, "specs"));
    });
}

throng_status throng_world_apply_specs(throng_world* world, const throng_character* characters, size_t count,
                                       throng_input specs, throng_output outcomes) {
    return onEach(world, characters, count, [&](Call& call, Characters who) {
        return withOutcomes<Application>(call, outcomes, count, [&](auto results) {
            return world->abilities().apply(who, each<EffectSpec>(specs, count, "specs"), results);
        });
    });
}

throng_status throng_world_remove_effect(throng_world* world, const throng_character* characters,
                                         size_t count, throng_effect effect, int32_t stacks) {
    return onEach(world, characters, count, [&](Call& /*call*/, Characters who) {
        return world->abilities().removeEffects(
            who, {.effect = std::string(nameOfKnown(*world, alike<Effect>(effect), "the effect"))}, stacks);
    });
}

throng_status throng_world_remove_effects_matching(throng_world* world, const throng_character* characters,
                                                   size_t count, const char* query, int32_t stacks) {
    return onEach(world, characters, count, [&](Call& /*call*/, Characters who) {
        return world->abilities().removeEffects(who, take(io::parseEffectQuery(needText(query, "query"))),
                                                stacks);
    });
}

throng_status throng_world_read_effects(const throng_world* world, throng_character character,
                                        throng_effect_status* effects, size_t capacity, size_t* count) {
    return on(world, "world", [&](Call& call) {
        const auto output = listOf<throng_effect_status>(effects, capacity, "effects");
        const auto own = call.room<EffectStatus>(std::min(capacity, kMaxActiveEffects));
        need(count, "count") = take(world->abilities().readEffects(alike<Character>(character), own));
        checkRoom(capacity, *count, "effects");
        std::ranges::transform(own.first(*count), output.begin(), [](const EffectStatus& status) {
            return throng_effect_status{status.secondsLeft,
                                        status.untilExecution,
                                        alike<throng_lasting>(status.active),
                                        alike<throng_effect>(status.effect),
                                        alike<throng_character>(status.source),
                                        status.level,
                                        status.stacks,
                                        status.inhibited};
        });
    });
}

throng_status throng_world_grant(throng_world* world, const throng_character* characters, size_t count,
                                 throng_ability ability, float level) {
    return onEach(world, characters, count, [&](Call& /*call*/, Characters who) {
        return world->abilities().grant(who, alike<Ability>(ability),
                                        Strided<const float>::repeat(level, count));
    });
}

throng_status throng_world_activate(throng_world* world, const throng_character* characters, size_t count,
                                    throng_ability ability, throng_input targets, throng_output outcomes) {
    return onEach(world, characters, count, [&](Call& call, Characters who) {
        return withOutcomes<Attempt>(call, outcomes, count, [&](auto results) {
            return world->abilities().activate(who, alike<Ability>(ability),
                                               each<Character>(targets, count, "targets"), results);
        });
    });
}

throng_status throng_world_can_activate(throng_world* world, const throng_character* characters, size_t count,
                                        throng_ability ability, throng_output outcomes) {
    return onEach(world, characters, count, [&](Call& call, Characters who) {
        return withOutcomes<Attempt>(call, outcomes, count, [&](auto results) {
            return world->abilities().canActivate(who, alike<Ability>(ability), results);
        });
    });
}

throng_status throng_world_commit(throng_world* world, const throng_lasting* activations, size_t count,
                                  throng_output outcomes) {
    return throng_world_commit_part(world, activations, count, THRONG_COMMIT_BOTH, outcomes);
}

throng_status throng_world_commit_part(throng_world* world, const throng_lasting* activations, size_t count,
                                       throng_commit_part part, throng_output outcomes) {
    return on(world, "world", [&](Call& call) {
        return withOutcomes<Attempt>(call, outcomes, count, [&](auto results) {
            return world->abilities().commit(listOf<const ActiveAbility>(activations, count, "activations"),
                                             results, enumOf<CommitPart>(part));
        });
    });
}

throng_status throng_world_end(throng_world* world, const throng_lasting* activations, size_t count,
                               throng_bool cancels) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto own = listOf<const ActiveAbility>(activations, count, "activations");
        return cancels != 0 ? world->abilities().cancel(own) : world->abilities().end(own);
    });
}

throng_status throng_world_read_activations(const throng_world* world, throng_character character,
                                            throng_activation_status* activations, size_t capacity,
                                            size_t* count) {
    return on(world, "world", [&](Call& call) {
        const AbilitySystem& system = world->abilities();
        const auto output = listOf<throng_activation_status>(activations, capacity, "activations");
        need(count, "count") = take(system.readActivations(alike<Character>(character), {}));
        checkRoom(capacity, *count, "activations");
        const auto own = call.room<ActivationStatus>(*count);
        take(system.readActivations(alike<Character>(character), own));
        std::ranges::transform(own, output.begin(), [&](const ActivationStatus& status) {
            return throng_activation_status{call.space.out(status.place.value_or(Vec3d())),
                                            alike<throng_lasting>(status.activation),
                                            alike<throng_ability>(status.ability),
                                            alike<throng_character>(status.target),
                                            alike<throng_character>(status.instigator),
                                            status.level,
                                            status.magnitude,
                                            status.step,
                                            status.place.has_value()};
        });
    });
}

throng_status throng_world_send(throng_world* world, const throng_character* characters, size_t count,
                                const throng_send_def* def) {
    return onEach(world, characters, count, [&](Call& call, Characters who) {
        const throng_send_def given = readSized(def, "def");
        return world->abilities().send(
            who, {alike<Tag>(given.tag), each<Character>(given.instigators, count, "instigators"),
                  each<Character>(given.targets, count, "targets"),
                  call.floats<float>(given.magnitudes, count, "magnitudes"),
                  call.points(given.places, count, "places")});
    });
}

throng_status throng_world_ability_events(throng_world* world, const throng_ability_event** events,
                                          size_t* count) {
    return on(world, "world", [&](Call& call) {
        publish(world->abilities().events(), world->abilityEvents, events, count,
                [&](const AbilityEvent& event) { return hostEvent(call.space, event); });
    });
}

throng_status throng_ability_system_create(throng_context* context, uint64_t seed, throng_world** world) {
    return on(context, "context", [&](Call& /*call*/) {
        throng_world*& made = need(world, "world");
        made = makeObject<throng_world>(*context, take(AbilitySystem::create(context->runtime, seed)));
    });
}

throng_status throng_world_spawn_ability_owners(throng_world* world, throng_character* characters,
                                                size_t count) {
    return on(world, "world", [&](Call& /*call*/) {
        return world->abilities().spawn(listOf<Character>(characters, count, "characters"));
    });
}

throng_status throng_world_step_abilities(throng_world* world, float seconds) {
    return onStep(world, [&](Call& /*call*/) { return world->abilities().step(seconds); });
}
