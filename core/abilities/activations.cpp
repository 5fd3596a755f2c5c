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

void reportAbility(Worker& worker, Id id, Id ability, AbilityEvent event) {
    if (!worker.state.book.abilities[ability].reportsEvents) return;
    event.character = worker.state.live.at(id);
    event.ability = handleOf<Ability>(ability);
    worker.report(event);
}

Attempt checkPrice(Worker& worker, Id id, const AbilityRule& rule, float level, CommitPart part) {
    State& state = worker.state;
    const Rulebook& book = state.book;
    if (rule.cooldown != kNoId && part != CommitPart::Cost) {
        const Id tag =
            state.tagsOf(id).firstOf(book.tags, book.ids[book.effects[rule.cooldown].grantedTags], true);
        if (tag != kNoTag) return {Refusal::Cooldown, tagHandle(tag)};
    }
    if (rule.cost == kNoId || part == CommitPart::Cooldown) return {};
    Spec spec;
    beginSpec(worker, spec, rule.cost, state.live.at(id), level);
    captureTarget(worker, spec, id);
    computeModifiers(worker, spec, id);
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

void backdate(Worker& worker, const ActiveEffect& effect, Time start) {
    State& state = worker.state;
    Change change(worker, effect.owner.index);
    const Id slot = state.effects.slotOf(change.id, effect.serial);
    if (slot == kNoId) return;
    Time expiry = state.effects.of(change.id)[slot].expiry;
    if (expiry != kForever) expiry = std::max(expiry - (worker.now - start), worker.now);
    state.effects.setExpiry(change.id, slot, expiry);
    change.timersChanged = true;
    if (expiry == worker.now) expire(worker, change, slot);
    settle(worker, change);
}

/// An idle one, with the memory that starting needs; kNoId if a limit is met.
Id provideSlot(Worker& worker, Id id, Id ability) {
    State& state = worker.state;
    const auto all = state.activations.of(id);
    if (all.size() >= kMaxActivations &&
        static_cast<std::size_t>(std::ranges::count_if(all, &AbilityRecord::isActive)) == kMaxActivations) {
        worker.faults.noteWith([&] {
            return fail(ErrorCode::LimitExceeded, "ability ", quote(state.book.abilityNames[ability]),
                        ": character ", id, " already has ", kMaxActivations,
                        " activations, which is the limit");
        });
        return kNoId;
    }
    Id slot = findSlot(state, id, ability, false);
    for (Id other = 0; slot == kNoId && Places::isShort(all.size()) && other < all.size(); ++other) {
        const AbilityRecord& record = all[other];
        if (!record.isActive() && (!state.live.isLive(record.target) ||
                                   state.book.abilities[record.ability].instancing != Instancing::PerActor))
            slot = other;
    }
    const bool provided = worker.faults.allocate([&] {
        provideTags(state, id, state.book.ids[state.book.abilities[ability].ownedTags]);
        if (slot == kNoId)
            slot = state.activationPlaces.append(state.activations, id, &AbilityRecord::ability,
                                                 {static_cast<std::uint16_t>(ability)});
    });
    return provided ? slot : kNoId;
}

}  // namespace

Attempt reportRefusal(Worker& worker, Id id, Id ability, const Attempt& attempt) {
    reportAbility(worker, id, ability,
                  {.kind = AbilityEventKind::AbilityRefused,
                   .refusal = attempt.refusal,
                   .serial = attempt.activation.serial,
                   .tag = attempt.tag,
                   .attribute = attempt.attribute});
    return attempt;
}

void setPayload(Worker& worker, Id id, AbilityRecord& active, const Payload& payload) {
    State& state = worker.state;
    active.instigator = payload.instigator;
    active.target = payload.target;
    active.magnitude = payload.magnitude;
    if (active.hasExtras != 0 || payload.place)
        worker.faults.allocate(
            [&] { state.setExtras(id, active, state.extrasOf(id, active).lastingCues, payload.place); });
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

void cancelUngranted(Worker& worker, Change& change, Id ability) {
    if (grantOf(worker.state, change.id, ability)) return;
    for (Id slot = 0; (slot = findSlot(worker.state, change.id, ability, true)) != kNoId;)
        endActivation(worker, change, slot, Ending::Early);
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
        if (last.ability == ability && state.live.isLive(last.target)) payload.target = last.target;
    }
    return payload;
}

Attempt checkActivation(Worker& worker, Id id, Id ability, const Payload& payload, Cause cause) {
    State& state = worker.state;
    const AbilityRule& rule = state.book.abilities[ability];
    const std::optional<float> level = grantOf(state, id, ability);
    if (!level) return {Refusal::NotGranted};
    Attempt attempt = checkPrice(worker, id, rule, *level, CommitPart::Both);
    if (attempt.refusal == Refusal::None) attempt = checkTags(state, id, rule, payload, cause);
    if (attempt.refusal != Refusal::None) return attempt;
    if ((state.holders[id].blockedInputs & rule.inputBit) != 0) return {Refusal::InputBlocked};
    if (!rule.check.code.empty() && !(rule.checksSecrets && state.isReplica(id)) &&
        !(cause == Cause::Proximity && rule.check.readsTarget && !payload.target) &&
        evaluateNow(worker, rule.check, operandsOf(state, id, ability, *level, payload)) == 0)
        return {Refusal::Check};
    if (rule.instancing == Instancing::PerActor && !rule.retriggers &&
        findSlot(state, id, ability, true) != kNoId)
        return {Refusal::AlreadyActive};
    return {};
}

Refusal refusalNear(Worker& worker, Id id, Id ability, Character target) {
    const State& state = worker.state;
    if (state.network != nullptr && !state.network->admits(id, ability)) return Refusal::Remote;
    if (findSlot(state, id, ability, true) != kNoId) return Refusal::AlreadyActive;
    return checkActivation(worker, id, ability, {.target = target}, Cause::Proximity).refusal;
}

Attempt activate(Worker& worker, Id id, Id ability, const Payload& given, Cause cause, Time due) {
    State& state = worker.state;
    if (state.network != nullptr && !state.network->admits(id, ability)) return {Refusal::Remote};
    const ChainLink link(worker, state.book.abilityNames, ability);
    const Payload payload = payloadFor(state, id, ability, given, cause);
    const Attempt attempt =
        link ? checkActivation(worker, id, ability, payload, cause) : Attempt{Refusal::Limit};
    if (attempt.refusal != Refusal::None) return reportRefusal(worker, id, ability, attempt);
    return start(worker, id, ability, payload, *grantOf(state, id, ability), due);
}

Attempt start(Worker& worker, Id id, Id ability, const Payload& payload, float level, Time due) {
    State& state = worker.state;
    const Rulebook& book = state.book;
    const AbilityRule& rule = book.abilities[ability];
    Change change(worker, id);
    Id slot = rule.instancing == Instancing::PerActor ? findSlot(state, id, ability, true) : kNoId;
    if (slot != kNoId) {
        endActivation(worker, change, slot, Ending::Finished);
    } else {
        slot = provideSlot(worker, id, ability);
        if (slot == kNoId) return reportRefusal(worker, id, ability, {Refusal::Limit});
    }
    const std::uint32_t serial = state.nextSerial(id);
    AbilityRecord& active = state.activations.of(id)[slot];
    state.setExtras(id, active, 0, std::nullopt);
    active = {.ability = static_cast<std::uint16_t>(ability),
              .phase = rule.steps.empty() ? AbilityRecord::Phase::Hosted : AbilityRecord::Phase::Running,
              .serial = serial,
              .clock = due,
              .level = level};
    active.isCancellable = rule.isCancellable ? 1 : 0;
    setPayload(worker, id, active, payload);
    reportAbility(worker, id, ability,
                  {.kind = AbilityEventKind::AbilityActivated,
                   .serial = serial,
                   .other = payload.target,
                   .value = payload.magnitude,
                   .place = payload.place});
    if (state.network != nullptr) state.network->noteStart(id, active);
    for (const Id tag : book.ids[rule.ownedTags]) changeTag(worker, change, tag, 0, 1);
    if (!rule.cancels.empty()) {
        cancelWhere(
            worker, change,
            [&](Id other) {
                return book.viewOf(book.abilities[other].tags).hasAny(book.tags, book.ids[rule.cancels]);
            },
            slot);
    }
    settle(worker, change);
    proceed(worker, id, slot);
    return {.activation = {state.live.at(id), serial}};
}

Attempt commit(Worker& worker, Id id, Id slot, CommitPart part, Time due) {
    State& state = worker.state;
    const AbilityRecord active = state.activations.of(id)[slot];
    const AbilityRule& rule = state.book.abilities[active.ability];
    // The server may have paid already, and a replica then shows that.
    Attempt attempt = state.awaitsServer(id) ? Attempt() : checkPrice(worker, id, rule, active.level, part);
    attempt.activation = {state.live.at(id), active.serial};
    if (attempt.refusal != Refusal::None) return reportRefusal(worker, id, active.ability, attempt);
    reportAbility(worker, id, active.ability,
                  {.kind = AbilityEventKind::AbilityCommitted, .serial = active.serial});
    for (const Id effect : {part == CommitPart::Cost ? kNoId : rule.cooldown,
                            part == CommitPart::Cooldown ? kNoId : rule.cost}) {
        if (effect == kNoId) continue;
        Spec spec;
        beginSpec(worker, spec, effect, attempt.activation.owner, active.level);
        if (const ActiveEffect cooldown = apply(worker, id, spec).active; cooldown && due < worker.now)
            backdate(worker, cooldown, due);
    }
    return attempt;
}

void endActivation(Worker& worker, Change& change, Id slot, Ending ending) {
    State& state = worker.state;
    const Rulebook& book = state.book;
    AbilityRecord& active = state.activations.of(change.id)[slot];
    const AbilityRule& rule = book.abilities[active.ability];
    active.phase = AbilityRecord::Phase::Idle;
    state.forgetUnready(change.id);
    if (state.network != nullptr) state.network->noteEnd(change.id, active, ending);
    if (book.hasAttackSlots) state.worldInterface->slots().release(change.id, active.serial, worker.now);
    // It would otherwise start and fail in every step, as for a foe that is seen but cannot be reached.
    if (ending == Ending::Failed && rule.proximity != kNoId && (worker.outbox != nullptr || state.isInRounds))
        pauseProximity(worker, change.id, rule.proximity, kSecond / 2);
    if (active.clip != 0) orderClip(worker, {{state.live.at(change.id)}, active.playing()});
    active.clip = 0;
    for (std::uint64_t cues = state.extrasOf(change.id, active).lastingCues; cues != 0; cues &= cues - 1) {
        const Id tag = book.steps[rule.steps.first + std::countr_zero(cues)].object;
        reportStepCue(worker, AbilityEventKind::CueRemoved, change.id, active, tag);
    }
    state.setExtras(change.id, active, 0, std::nullopt);
    for (const Id tag : book.ids[rule.ownedTags]) changeTag(worker, change, tag, 0, -1);
    reportAbility(worker, change.id, active.ability,
                  {.kind = AbilityEventKind::AbilityEnded,
                   .ending = ending,
                   .serial = active.serial,
                   .other = active.target});
}

void endActivation(Worker& worker, Id id, Id slot, Ending ending) {
    Change change(worker, id);
    endActivation(worker, change, slot, ending);
    settle(worker, change);
}

}  // namespace throng::detail::gameplay
