#include "core/net/properties.hpp"

#include "core/abilities/operations.hpp"
#include "core/world/world_state.hpp"

namespace throng::detail::net {
namespace {

using namespace gameplay;

bool isRunBy(const Audience& audience, const AbilityRecord& active) {
    return std::ranges::find(audience.runs, active.serial) != audience.runs.end();
}

void gatherTags(const State& state, Id id, const Audience& audience, Properties& properties) {
    for (const HeldTag& held : state.heldTags.of(id)) {
        std::uint32_t count = held.count();
        if (count == 0 || state.book.tags.visibilityOf(held.tag) > audience.clearance) continue;
        for (const AbilityRecord& active :
             state.activations.of(id).first(audience.runs.empty() ? 0 : state.activations.size(id))) {
            if (count == 0 || !active.isActive() || !isRunBy(audience, active)) continue;
            const std::span<const Id> owned = state.book.ids[state.book.abilities[active.ability].ownedTags];
            count -= static_cast<std::uint32_t>(std::ranges::count(owned, held.tag));
        }
        if (count != 0) properties.push_back({.kind = Property::Kind::Tag, .key = held.tag, .count = count});
    }
}

void gatherEffects(const State& state, Id id, const Audience& audience, Properties& properties) {
    const auto records = state.effects.of(id);
    for (Id slot = 0; slot < records.size(); ++slot) {
        const ActiveRecord& record = records[slot];
        if (audience.seesEffects && state.book.effects[record.effect].visibility <= audience.clearance) {
            properties.push_back({.kind = Property::Kind::Effect,
                                  .key = record.serial,
                                  .effect = record.effect,
                                  .other = record.source,
                                  .value = record.level,
                                  .count = record.stacks,
                                  .isOff = record.inhibited != 0,
                                  .expiry = record.expiry});
        }
        if (record.inhibited != 0 || state.book.effects[record.effect].cues.empty()) continue;
        Spec spec;
        state.effects.load(id, slot, spec);
        addCues(state.book, spec, record.stacks, record.serial, audience.clearance, properties);
    }
}

void gatherStepCues(const State& state, Id id, const Audience& audience, Properties& properties) {
    for (const AbilityRecord& active : state.activations.of(id)) {
        if (active.hasExtras == 0 || isRunBy(audience, active)) continue;
        const ActivationExtras extras = state.extrasOf(id, active);
        for (std::uint64_t steps = extras.lastingCues; steps != 0; steps &= steps - 1) {
            const auto step = static_cast<Id>(std::countr_zero(steps));
            properties.push_back(
                {.kind = Property::Kind::Cue,
                 .key = active.serial,
                 .part = step,
                 .ability = active.ability,
                 .tag = state.book.steps[state.book.abilities[active.ability].steps.first + step].object,
                 .other = active.target,
                 .value = active.level,
                 .basis = 1,
                 .place = extras.place});
            if (!censorCue(state.book, audience.clearance, properties.back())) properties.pop_back();
        }
    }
}

void gatherGrants(const State& state, Id id, Properties& properties) {
    const auto add = [&](Id ability) {
        if (const std::optional<float> level = grantOf(state, id, ability))
            properties.push_back({.kind = Property::Kind::Grant, .key = ability, .value = *level});
    };
    for (const OwnGrant& grant : state.ownGrants.of(id)) add(grant.ability);
    for (const ActiveRecord& record : state.effects.of(id)) {
        for (const GrantRule& grant : state.book.grants[state.book.effects[record.effect].grants])
            add(grant.ability);
    }
}

}  // namespace

void gatherProperties(const WorldState& world, Id id, const Audience& audience, Properties& properties) {
    const State& state = world.abilityState();
    properties.clear();
    if (state.hasRules) {
        for (Id attribute = 0; attribute < state.columns.size(); ++attribute) {
            if (const Cell& cell = state.cell(id, attribute);
                isPresent(cell) && state.book.attributes[attribute].visibility <= audience.clearance)
                properties.push_back({.key = attribute, .value = cell.current, .basis = cell.base});
        }
        gatherTags(state, id, audience, properties);
        gatherEffects(state, id, audience, properties);
        gatherStepCues(state, id, audience, properties);
    }
    if (audience.isOwner) {
        gatherGrants(state, id, properties);
        properties.push_back({.kind = Property::Kind::Input,
                              .count = state.hasRules ? state.holders[id].blockedInputs : 0,
                              .isOff = world.characters.record(id).ignoresInput});
    }
    sortProperties(properties);
    properties.erase(std::unique(properties.begin(), properties.end()),
                     properties.end());  // an ability may be granted twice
}

std::size_t mostObservedProperties(const WorldState& world, Id id) {
    const State& state = world.abilityState();
    if (!state.hasRules) return 0;
    std::size_t most = state.columns.size() + state.heldTags.size(id);
    for (const ActiveRecord& record : state.effects.of(id))
        most += 1 + state.book.effects[record.effect].cues.count;
    for (const AbilityRecord& active : state.activations.of(id))
        most += std::popcount(state.extrasOf(id, active).lastingCues);
    return most;
}

void addCues(const Rulebook& book, const Spec& spec, int stacks, std::uint32_t serial, Visibility clearance,
             Properties& properties) {
    std::uint32_t part = 0;
    for (const CueRule& cue : book.cues[book.effects[spec.effect].cues]) {
        properties.push_back({.kind = Property::Kind::Cue,
                              .key = serial,
                              .part = part++,
                              .effect = spec.effect,
                              .tag = cue.tag,
                              .other = spec.source,
                              .value = cueMagnitude(book, spec, cue, stacks),
                              .basis = normalizedLevel(cue, spec.level)});
        if (!censorCue(book, clearance, properties.back())) properties.pop_back();
    }
}

Property cueOf(const AbilityEvent& event) {
    return {.kind = Property::Kind::Cue,
            .effect = event.effect ? event.effect.index : kNoId,
            .ability = event.ability ? event.ability.index : kNoId,
            .tag = event.tag.index,
            .other = event.other,
            .value = event.value,
            .basis = event.normalizedLevel,
            .place = event.place};
}

bool censorCue(const Rulebook& book, Visibility clearance, Property& cue) {
    if (cue.effect != kNoId && book.effects[cue.effect].visibility > clearance) {
        const EffectRule& effect = book.effects[cue.effect];
        for (const CueRule& rule : book.cues[effect.cues]) {
            if (rule.tag == cue.tag && rule.modifier != kNoId &&
                book.attributes[book.modifiers[effect.modifiers.first + rule.modifier].attribute].visibility >
                    clearance)
                cue.value = 0;
        }
    }
    return book.tags.visibilityOf(cue.tag) <= clearance;
}

void sortProperties(Properties& properties) {
    if (!std::ranges::is_sorted(properties, {}, &Property::name))
        std::ranges::sort(properties, {}, &Property::name);
}

Property& provideProperty(Properties& properties, const Property& named) {
    const auto place = std::ranges::lower_bound(properties, named.name(), {}, &Property::name);
    return place != properties.end() && place->name() == named.name() ? *place
                                                                      : *properties.insert(place, named);
}

}  // namespace throng::detail::net
