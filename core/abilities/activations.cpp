// Whether an ability may start, and starting, committing and ending it.
#include "core/abilities/operations.hpp"
#include "throng/spelling.hpp"

namespace throng::detail::gameplay {
namespace {

/// From the ability's first slot to a place beyond which it has none.
std::span<const AbilityRecord> slotsFor(const State& state, Id id, Id ability) {
    const auto rest = state.activations.of(id).subspan(
        state.activationPlaces.find(state.activations, id, &AbilityRecord::ability, ability));
    return rest.empty() || state.book.abilities[ability].instancing != Instancing::PerActor ? rest
                                                                                            : rest.first(1);
}

std::size_t placeOfOwnGrant(const State& state, Id id, Id ability) {
    return state.grantPlaces.find(state.ownGrants, id, &OwnGrant::ability, ability);
}

/// The first slot of this ability that is active, or idle; kNoId if there is none.
Id findSlot(const State& state, Id id, Id ability, bool isActive) {
    for (const AbilityRecord& record : slotsFor(state, id, ability)) {
        if (record.ability == ability && record.isActive() == isActive)
            return static_cast<Id>(&record - state.activations.of(id).data());
    }
    return kNoId;
}

void reportAbility(State& state, Id id, Id ability, AbilityEvent event) {
    if (!state.book.abilities[ability].reportsEvents) return;
    event.character = state.live.at(id);
    event.ability = handleOf<Ability>(ability);
    state.report(event);
}

Attempt checkPrice(State& state, Id id, const AbilityRule& rule, float level, CommitPart part) {
    const Rulebook& book = state.book;
    if (rule.cooldown != kNoId && part != CommitPart::Cost) {
        const Id tag =
            state.tagsOf(id).firstOf(book.tags, book.ids[book.effects[rule.cooldown].grantedTags], true);
        if (tag != kNoTag) return {Refusal::Cooldown, tagHandle(tag)};
    }
    if (rule.cost == kNoId || part == CommitPart::Cooldown) return {};
    Spec spec;
    beginSpec(state, spec, rule.cost, state.live.at(id), level);
    captureTarget(state, spec, id);
    computeModifiers(state, spec, id);
    const std::span<const ModifierRule> modifiers = book.modifiers[book.effects[rule.cost].modifiers];
    for (std::size_t i = 0; i < modifiers.size(); ++i) {
        const ModifierRule& modifier = modifiers[i];
        if (state.isReplica(id) && book.attributes[modifier.attribute].visibility == Visibility::Server)
            continue;
        if ((modifier.op == ModifierOp::Add || modifier.op == ModifierOp::AddFinal) &&
            state.cell(id, modifier.attribute).current + spec.magnitudes[i] < 0 &&
            qualifies(state, id, modifier, spec.sourceTags.all()))
            return {Refusal::Cost, {}, handleOf<Attribute>(modifier.attribute)};
    }
    return {};
}

/// The tag by which an active ability or effect blocks it; kNoTag if none does.
Id blockerOf(const State& state, Id id, const AbilityRule& rule) {
    if (rule.tags.empty() || !state.book.hasBlocks) return kNoTag;
    const Rulebook& book = state.book;
    const TagView own = book.viewOf(rule.tags);
    Id tag = kNoTag;
    for (const AbilityRecord& active : state.activations.of(id)) {
        if (tag == kNoTag && active.isActive())
            tag = own.firstOf(book.tags, book.ids[book.abilities[active.ability].blocks], true);
    }
    for (const ActiveRecord& record : state.effects.toScan(id, EffectTrait::BlocksAbilities)) {
        if (tag == kNoTag && record.inhibited == 0)
            tag = own.firstOf(book.tags, book.ids[book.effects[record.effect].blockedAbilities], true);
    }
    return tag;
}

Attempt checkTags(const State& state, Id id, const AbilityRule& rule, const Payload& payload, Cause cause) {
    if (const Id tag = blockerOf(state, id, rule); tag != kNoTag)
        return {Refusal::BlockedByAbilityTag, tagHandle(tag)};
    struct Container {
        Range tags;
        Character holder;
        bool isBlocking;
        Refusal refusal;
    };
    const Container containers[] = {{rule.blockedTags, state.live.at(id), true, Refusal::HasBlockedTag},
                                    {rule.requiredTags, state.live.at(id), false, Refusal::LacksRequiredTag},
                                    {rule.sourceBlockedTags, payload.instigator, true, Refusal::SourceTags},
                                    {rule.sourceRequiredTags, payload.instigator, false, Refusal::SourceTags},
                                    {rule.targetBlockedTags, payload.target, true, Refusal::TargetTags},
                                    {rule.targetRequiredTags, payload.target, false, Refusal::TargetTags}};
    for (const auto& [tags, holder, isBlocking, refusal] :
         std::span(containers).first(cause == Cause::Event ? 6 : 2)) {
        for (const Id tag : state.book.ids[tags]) {
            if ((state.tagsOf(holder).count(state.book.tags, tag) != 0) != isBlocking) continue;
            // A client leaves to the server what it is not told.
            const Visibility told = holder.index == id ? Visibility::Owner : Visibility::Everyone;
            if (isBlocking || !state.isReplica(id) || state.book.tags.narrowestWithin(tag) <= told)
                return {refusal, tagHandle(tag)};
        }
    }
    return {};
}

void backdate(State& state, const ActiveEffect& effect, Time start) {
    Change change(state, effect.owner.index);
    const Id slot = state.effects.slotOf(change.id, effect.serial);
    if (slot == kNoId) return;
    Time expiry = state.effects.of(change.id)[slot].expiry;
    if (expiry != kForever) expiry = std::max(expiry - (state.now - start), state.now);
    state.effects.setExpiry(change.id, slot, expiry);
    change.timersChanged = true;
    if (expiry == state.now) expire(state, change, slot);
    settle(state, change);
}

/// An idle one, with the memory that starting needs; kNoId if a limit is met.
Id provideSlot(State& state, Id id, Id ability) {
    const auto all = state.activations.of(id);
    if (all.size() >= kMaxActivations &&
        static_cast<std::size_t>(std::ranges::count_if(all, &AbilityRecord::isActive)) == kMaxActivations) {
        state.faults.noteWith([&] {
            return fail(ErrorCode::LimitExceeded, "ability ", quote(state.book.abilityNames[ability]),
                        ": character ", id, " already has ", kMaxActivations,
                        " activations, which is the limit");
        });
        return kNoId;
    }
    Id slot = findSlot(state, id, ability, false);
    const bool provided = state.faults.allocate([&] {
        provideTags(state, id, state.book.ids[state.book.abilities[ability].ownedTags]);
        if (slot == kNoId)
            slot = state.activationPlaces.append(state.activations, id, &AbilityRecord::ability, {ability});
    });
    return provided ? slot : kNoId;
}

}  // namespace

Attempt reportRefusal(State& state, Id id, Id ability, const Attempt& attempt) {
    reportAbility(state, id, ability,
                  {.kind = AbilityEventKind::AbilityRefused,
                   .refusal = attempt.refusal,
                   .serial = attempt.activation.serial,
                   .tag = attempt.tag,
                   .attribute = attempt.attribute});
    return attempt;
}

Id slotOfActivation(const State& state, const ActiveAbility& activation) {
    if (!state.live.isLive(activation.owner)) return kNoId;
    const auto all = state.activations.of(activation.owner.index);
    const auto found = std::ranges::find(all, activation.serial, &AbilityRecord::serial);
    return found != all.end() && found->isActive() ? static_cast<Id>(found - all.begin()) : kNoId;
}

std::optional<float> grantOf(const State& state, Id id, Id ability) {
    if (const std::size_t place = placeOfOwnGrant(state, id, ability); place < state.ownGrants.size(id))
        return state.ownGrants.of(id)[place].level;
    if (state.book.grants.size() == 0) return std::nullopt;
    for (const ActiveRecord& record : state.effects.toScan(id, EffectTrait::GrantsAbilities)) {
        for (const GrantRule& grant : state.book.grants[state.book.effects[record.effect].grants]) {
            if (grant.ability == ability && grant.end != GrantEnd::Keep && record.inhibited == 0)
                return record.level;
        }
    }
    return std::nullopt;
}

void grantOwn(State& state, Id id, Id ability, float level) {
    if (const std::size_t place = placeOfOwnGrant(state, id, ability); place < state.ownGrants.size(id)) {
        state.ownGrants.of(id)[place].level = level;
    } else {
        state.grantPlaces.append(state.ownGrants, id, &OwnGrant::ability, {ability, level});
    }
}

void revokeOwn(State& state, Id id, Id ability) {
    const std::size_t place = placeOfOwnGrant(state, id, ability);
    if (place == state.ownGrants.size(id)) return;
    state.ownGrants.erase(id, place);
    state.grantPlaces.forget(id);
}

void cancelUngranted(State& state, Change& change, Id ability) {
    if (grantOf(state, change.id, ability)) return;
    for (Id slot = 0; (slot = findSlot(state, change.id, ability, true)) != kNoId;)
        endActivation(state, change, slot, Ending::Early);
}

Operands operandsOf(const State& state, Id id, Id ability, float level, const Payload& payload) {
    return {state.book.abilityNames, ability, state.live.at(id), payload.target, level, 1, payload.magnitude};
}

Payload payloadFor(const State& state, Id id, Id ability, const Payload& given, Cause cause) {
    Payload payload = given;
    if (cause != Cause::Call || given.target ||
        state.book.abilities[ability].instancing != Instancing::PerActor)
        return payload;
    for (const AbilityRecord& last : slotsFor(state, id, ability)) {
        if (last.ability == ability && state.live.isLive(last.payload.target))
            payload.target = last.payload.target;
    }
    return payload;
}

Attempt checkActivation(State& state, Id id, Id ability, const Payload& payload, Cause cause) {
    const AbilityRule& rule = state.book.abilities[ability];
    const std::optional<float> level = grantOf(state, id, ability);
    if (!level) return {Refusal::NotGranted};
    Attempt attempt = checkPrice(state, id, rule, *level, CommitPart::Both);
    if (attempt.refusal == Refusal::None) attempt = checkTags(state, id, rule, payload, cause);
    if (attempt.refusal != Refusal::None) return attempt;
    if ((state.holders[id].blockedInputs & rule.inputBit) != 0) return {Refusal::InputBlocked};
    if (!rule.check.code.empty() && !(rule.checksSecrets && state.isReplica(id)) &&
        evaluateNow(state, rule.check, operandsOf(state, id, ability, *level, payload)) == 0)
        return {Refusal::Check};
    if (rule.instancing == Instancing::PerActor && !rule.retriggers &&
        findSlot(state, id, ability, true) != kNoId)
        return {Refusal::AlreadyActive};
    return {};
}

Attempt activate(State& state, Id id, Id ability, const Payload& given, Cause cause, Time due) {
    if (state.network != nullptr && !state.network->admits(id, ability)) return {Refusal::Remote};
    const ChainLink link(state, state.book.abilityNames, ability);
    const Payload payload = payloadFor(state, id, ability, given, cause);
    const Attempt attempt =
        link ? checkActivation(state, id, ability, payload, cause) : Attempt{Refusal::Limit};
    if (attempt.refusal != Refusal::None) return reportRefusal(state, id, ability, attempt);
    return start(state, id, ability, payload, *grantOf(state, id, ability), due);
}

Attempt start(State& state, Id id, Id ability, const Payload& payload, float level, Time due) {
    const Rulebook& book = state.book;
    const AbilityRule& rule = book.abilities[ability];
    Change change(state, id);
    Id slot = rule.instancing == Instancing::PerActor ? findSlot(state, id, ability, true) : kNoId;
    if (slot != kNoId) {
        endActivation(state, change, slot, Ending::Finished);
    } else {
        slot = provideSlot(state, id, ability);
        if (slot == kNoId) return reportRefusal(state, id, ability, {Refusal::Limit});
    }
    const std::uint32_t serial = state.nextSerial(id);
    state.activations.of(id)[slot] = {
        .ability = ability,
        .serial = serial,
        .phase = rule.steps.empty() ? AbilityRecord::Phase::Hosted : AbilityRecord::Phase::Running,
        .isCancellable = rule.isCancellable,
        .level = level,
        .clock = due,
        .payload = payload};
    reportAbility(state, id, ability,
                  {.kind = AbilityEventKind::AbilityActivated,
                   .serial = serial,
                   .other = payload.target,
                   .value = payload.magnitude,
                   .place = payload.place});
    if (state.network != nullptr) state.network->noteStart(id, state.activations.of(id)[slot]);
    for (const Id tag : book.ids[rule.ownedTags]) changeTag(state, change, tag, 0, 1);
    if (!rule.cancels.empty()) {
        cancelWhere(
            state, change,
            [&](Id other) {
                return book.viewOf(book.abilities[other].tags).hasAny(book.tags, book.ids[rule.cancels]);
            },
            slot);
    }
    settle(state, change);
    proceed(state, id, slot);
    return {.activation = {state.live.at(id), serial}};
}

Attempt commit(State& state, Id id, Id slot, CommitPart part, Time due) {
    const AbilityRecord active = state.activations.of(id)[slot];
    const AbilityRule& rule = state.book.abilities[active.ability];
    // The server may have paid already, and a replica then shows that.
    Attempt attempt = state.awaitsServer(id) ? Attempt() : checkPrice(state, id, rule, active.level, part);
    attempt.activation = {state.live.at(id), active.serial};
    if (attempt.refusal != Refusal::None) return reportRefusal(state, id, active.ability, attempt);
    reportAbility(state, id, active.ability,
                  {.kind = AbilityEventKind::AbilityCommitted, .serial = active.serial});
    for (const Id effect : {part == CommitPart::Cost ? kNoId : rule.cooldown,
                            part == CommitPart::Cooldown ? kNoId : rule.cost}) {
        if (effect == kNoId) continue;
        Spec spec;
        beginSpec(state, spec, effect, attempt.activation.owner, active.level);
        if (const ActiveEffect cooldown = apply(state, id, spec).active; cooldown && due < state.now)
            backdate(state, cooldown, due);
    }
    return attempt;
}

void endActivation(State& state, Change& change, Id slot, Ending ending) {
    const Rulebook& book = state.book;
    AbilityRecord& active = state.activations.of(change.id)[slot];
    const AbilityRule& rule = book.abilities[active.ability];
    active.phase = AbilityRecord::Phase::Idle;
    if (state.network != nullptr) state.network->noteEnd(change.id, active, ending);
    if (const Clip clip = std::exchange(active.clip, {}))
        state.faults.note(state.worldInterface->stop(state.live.at(change.id), clip));
    for (; active.lastingCues != 0; active.lastingCues &= active.lastingCues - 1) {
        const Id tag = book.steps[rule.steps.first + std::countr_zero(active.lastingCues)].object;
        reportStepCue(state, AbilityEventKind::CueRemoved, change.id, active, tag);
    }
    for (const Id tag : book.ids[rule.ownedTags]) changeTag(state, change, tag, 0, -1);
    reportAbility(state, change.id, active.ability,
                  {.kind = AbilityEventKind::AbilityEnded,
                   .ending = ending,
                   .serial = active.serial,
                   .other = active.payload.target});
}

void endActivation(State& state, Id id, Id slot, Ending ending) {
    Change change(state, id);
    endActivation(state, change, slot, ending);
    settle(state, change);
}

}  // namespace throng::detail::gameplay
