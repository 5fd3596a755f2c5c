// The AbilitySystem's calls on abilities and gameplay events.
#include "core/abilities/calls/checks.hpp"

namespace throng {

using namespace detail;
using namespace detail::gameplay;

namespace {

Status checkAbilityCall(const State& state, std::span<const Character> characters, Ability ability) {
    THRONG_TRY(checkLive(state, characters));
    return checkKnown(state.book.abilityNames, ability);
}

/// Calls act(id, slot, active) for each that has not ended.
template <class Act>
Status forEachActivation(State& state, std::span<const ActiveAbility> activations, const Act& act) {
    return guarded([&] {
        return actOnEach(state, activations.size(), [&](std::size_t i) {
            const Id id = activations[i].owner.index;
            if (const Id slot = slotOfActivation(state, activations[i]); slot != kNoId)
                act(id, slot, state.activations.of(id)[slot]);
        });
    });
}

/// Sets each result to attempt(id, payload).
template <class Try>
Status attemptEach(State& state, std::span<const Character> characters, Ability ability,
                   Strided<const Character> targets, Strided<Attempt> results, const Try& attempt) {
    THRONG_TRY(checkAbilityCall(state, characters, ability));
    THRONG_TRY(checkOthers(state, "targets", targets, characters.size()));
    THRONG_TRY(checkOneEach("results", results.size(), characters.size(), true));
    const auto payloadOf = [&](std::size_t i) {
        return payloadFor(state, characters[i].index, ability.index,
                          {.target = elementOr(targets, i, Character())}, Cause::Call);
    };
    const Quantity& check = state.book.abilities[ability.index].check;
    const CallBatch callBatch(state, check.calls && characters.size() > 1, [&] {
        for (std::size_t i = 0; i < characters.size(); ++i) {
            const std::optional<float> level = grantOf(state, characters[i].index, ability.index);
            if (!level) continue;
            Operands operands = operandsOf(state, characters[i].index, ability.index, *level, payloadOf(i));
            Captured room;
            observe(state, check, operands, room);
            state.calculator.queueCalls(state.book, check, operands);
        }
    });
    return actOnEach(state, characters.size(), [&](std::size_t i) {
        const Attempt result = attempt(characters[i].index, payloadOf(i));
        if (!results.empty()) results.set(i, result);
    });
}

}  // namespace

Status AbilitySystem::grant(std::span<const Character> characters, Ability ability,
                            Strided<const float> levels) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "AbilitySystem::grant", characters, ability, levels);
    return guarded([&]() -> Status {
        State& state = *state_;
        THRONG_TRY(checkAbilityCall(state, characters, ability));
        THRONG_TRY(checkNumbers("levels", levels, characters.size(), true, kMaxLevel));
        for (const Character character : characters) state.ownGrants.expect(character.index);
        return actOnEach(state, characters.size(), [&](std::size_t i) {
            const Id id = characters[i].index;
            announceGrant(state, id, ability.index);
            state.faults.allocate([&] { grantOwn(state, id, ability.index, elementOr(levels, i, 1.0F)); });
        });
    });
}

Status AbilitySystem::revoke(std::span<const Character> characters, Ability ability) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "AbilitySystem::revoke", characters, ability);
    return guarded([&]() -> Status {
        State& state = *state_;
        THRONG_TRY(checkAbilityCall(state, characters, ability));
        return changeEach(state, characters, [&](Change& change, std::size_t /*i*/) {
            revokeOwn(state, change.id, ability.index);
            cancelUngranted(state, change, ability.index);
        });
    });
}

Status AbilitySystem::activate(std::span<const Character> characters, Ability ability,
                               Strided<const Character> targets, Strided<Attempt> results) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "AbilitySystem::activate", characters, ability, targets,
                            results);
    return guarded([&] {
        return attemptEach(
            *state_, characters, ability, targets, results, [&](Id id, const Payload& payload) {
                return gameplay::activate(*state_, id, ability.index, payload, Cause::Call, state_->now);
            });
    });
}

Status AbilitySystem::canActivate(std::span<const Character> characters, Ability ability,
                                  Strided<Attempt> results) {
    // It changes nothing, but it shares scratch and the calculator with the calls that do.
    const MotionCallback callback(nullptr);
    if (callback.isInside(*state_->lock)) state_->lock->admitNext();
    THRONG_LOCK(*state_->lock);
    return guarded([&] {
        return attemptEach(*state_, characters, ability, {}, results, [&](Id id, const Payload& payload) {
            return checkActivation(*state_, id, ability.index, payload, Cause::Call);
        });
    });
}

Status AbilitySystem::send(std::span<const Character> recipients, const GameplayEventDef& def) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "AbilitySystem::send", recipients, def);
    return guarded([&]() -> Status {
        State& state = *state_;
        const std::size_t count = recipients.size();
        THRONG_TRY(checkLive(state, recipients));
        THRONG_TRY(checkKnown(state.book.tags.names(), def.tag));
        THRONG_TRY(checkOthers(state, "instigators", def.instigators, count));
        THRONG_TRY(checkOthers(state, "targets", def.targets, count));
        THRONG_TRY(checkNumbers("magnitudes", def.magnitudes, count, true));
        THRONG_TRY(checkOneEach("places", def.places.size(), count, true));
        THRONG_TRY(checkPositions("place ", def.places));
        return actOnEach(state, count, [&](std::size_t i) {
            state.signal({Signal::Kind::Event,
                          recipients[i].index,
                          def.tag.index,
                          {elementOr(def.instigators, i, Character()),
                           elementOr(def.targets, i, recipients[i]), elementOr(def.magnitudes, i, 0.0F),
                           def.places.empty() ? std::nullopt : std::optional(def.places[i])}});
        });
    });
}

Status AbilitySystem::blockInput(std::span<const Character> characters, int input, bool blocked) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "AbilitySystem::blockInput", characters, input, blocked);
    return guarded([&]() -> Status {
        THRONG_TRY(checkLive(*state_, characters));
        THRONG_TRY(checkRange("the input", input, 0, kMaxAbilityInputs - 1));
        if (!state_->hasRules) return invalid("no rules have been defined");
        for (const Character character : characters) {
            std::uint32_t& inputs = state_->holders[character.index].blockedInputs;
            inputs = blocked ? inputs | 1U << input : inputs & ~(1U << input);
        }
        return {};
    });
}

Status AbilitySystem::commit(std::span<const ActiveAbility> activations, Strided<Attempt> results,
                             CommitPart part) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "AbilitySystem::commit", activations, results, part);
    return guarded([&]() -> Status {
        State& state = *state_;
        THRONG_TRY(checkOneEach("results", results.size(), activations.size(), true));
        return actOnEach(state, activations.size(), [&](std::size_t i) {
            const Id slot = slotOfActivation(state, activations[i]);
            const Attempt result =
                slot == kNoId ? Attempt{Refusal::NotActive}
                              : gameplay::commit(state, activations[i].owner.index, slot, part, state.now);
            if (!results.empty()) results.set(i, result);
        });
    });
}

Status AbilitySystem::end(std::span<const ActiveAbility> activations) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "AbilitySystem::end", activations);
    return forEachActivation(*state_, activations, [&](Id id, Id slot, const AbilityRecord& /*active*/) {
        endActivation(*state_, id, slot, Ending::Finished);
    });
}

Status AbilitySystem::cancel(std::span<const ActiveAbility> activations) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "AbilitySystem::cancel", activations);
    return forEachActivation(*state_, activations, [&](Id id, Id slot, const AbilityRecord& active) {
        if (active.isCancellable != 0) endActivation(*state_, id, slot, Ending::Early);
    });
}

Status AbilitySystem::cancel(std::span<const Character> characters, Ability ability) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "AbilitySystem::cancelAbility", characters, ability);
    return guarded([&]() -> Status {
        THRONG_TRY(checkAbilityCall(*state_, characters, ability));
        return changeEach(*state_, characters, [&](Change& change, std::size_t /*i*/) {
            cancelWhere(*state_, change, [&](Id other) { return other == ability.index; });
        });
    });
}

Status AbilitySystem::setCancellable(std::span<const ActiveAbility> activations, bool cancellable) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "AbilitySystem::setCancellable", activations, cancellable);
    return forEachActivation(*state_, activations, [&](Id /*id*/, Id /*slot*/, AbilityRecord& active) {
        active.isCancellable = cancellable ? 1 : 0;
    });
}

Result<std::size_t> AbilitySystem::readActivations(Character character,
                                                   std::span<ActivationStatus> activations) const {
    return guarded([&]() -> Result<std::size_t> {
        THRONG_TRY(checkLive(*state_, {&character, 1}));
        std::size_t count = 0;
        for (const AbilityRecord& active : state_->activations.of(character.index)) {
            if (!active.isActive() || ++count > activations.size()) continue;
            const Payload payload = state_->payloadOf(character.index, active);
            activations[count - 1] = {{character, active.serial},
                                      handleOf<Ability>(active.ability),
                                      payload.target,
                                      payload.instigator,
                                      active.level,
                                      payload.magnitude,
                                      payload.place,
                                      active.step};
        }
        return count;
    });
}

}  // namespace throng
