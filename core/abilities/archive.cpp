// The state of tags, attributes, effects and abilities. state.cpp hashes it, and loader.cpp checks a file's.
#include "core/abilities/stored_forms.hpp"
#include "throng/world.hpp"

namespace throng::detail {

THRONG_SHAPE(gameplay::CallerValue, tag, value);
THRONG_SHAPE(gameplay::StoredSpec, effect, level, source, callers, sourceTags, targetTags, captured,
             magnitudes);
THRONG_SHAPE(gameplay::StoredEffect, serial, spec, stacks, isInhibited, expiry, nextExecution);
THRONG_SHAPE(gameplay::StoredAttribute, isPresent, base, current);
THRONG_SHAPE(gameplay::HeldTag, tag, loose, granted);
THRONG_SHAPE(gameplay::OwnGrant, ability, level);
THRONG_SHAPE(gameplay::StoredActivation, ability, serial, phase, step, isCancellable, round, level, clip,
             clock, lastingCues, instigator, target, magnitude, place);
THRONG_SHAPE(gameplay::StoredHolder, lastSerial, draws, blockedInputs, isRemobilized, attributes, tags,
             effects, followers, grants, activations, isLeaving);
THRONG_SHAPE(gameplay::ProximityPause, until, triggers);
THRONG_SHAPE(gameplay::StoredSearcher, owner, slot, serial, searchesAll);

namespace gameplay {
namespace {

StoredSpec describeSpec(const Spec& spec, bool keepsNumbers, Arena& arena) {
    StoredSpec stored = {spec.effect,
                         spec.level,
                         spec.source,
                         arena.copy(spec.callers.all()),
                         arena.copy(spec.sourceTags.all()),
                         arena.copy(spec.targetTags.all())};
    if (!keepsNumbers) return stored;
    stored.captured = arena.copy(spec.captured.all());
    stored.magnitudes = arena.copy(spec.magnitudes.all());
    return stored;
}

Rows<StoredEffect> describeEffects(const State& state, Id id, Arena& arena) {
    Id slot = 0;
    return arena.map(state.effects.of(id), [&](const ActiveRecord& record) {
        Spec spec;
        state.effects.load(id, slot, spec);
        return StoredEffect{
            record.serial, describeSpec(spec, state.book.effects[record.effect].hasCode, arena),
            record.stacks, record.inhibited != 0,
            record.expiry, state.effects.nextExecution(id, slot++)};
    });
}

/// Without those that have ended, which stay until their room is needed.
Rows<ActiveEffect> describeFollowers(const State& state, Id id, Arena& arena) {
    const std::span<ActiveEffect> followers = arena.make<ActiveEffect>(state.followers.size(id));
    std::size_t count = 0;
    for (const auto& [target, serial] : state.followers.of(id)) {
        if (state.live.isLive(target) && state.effects.slotOf(target.index, serial) != kNoId)
            followers[count++] = {target, serial};
    }
    return followers.first(count);
}

StoredActivation describeActivation(const AbilityRecord& active, const ActivationExtras& extras) {
    return {active.ability,
            active.serial,
            static_cast<std::uint8_t>(active.phase),
            active.step,
            active.isCancellable != 0,
            active.round,
            active.level,
            active.playing(),
            active.clock,
            extras.lastingCues,
            active.instigator,
            active.target,
            active.magnitude,
            extras.place};
}

StoredHolder describeHolder(const State& state, Id id, Arena& arena) {
    const Holder& holder = state.holders[id];
    const auto attributeOf = [&](const Array<Cell>& column) {
        const Cell& cell = column[id];
        return isPresent(cell) ? StoredAttribute{true, cell.base, cell.current} : StoredAttribute{false};
    };
    return {holder.lastSerial,
            holder.draws,
            holder.blockedInputs,
            state.remobilized.has(id),
            arena.map(state.columns, attributeOf),
            state.heldTags.of(id),
            describeEffects(state, id, arena),
            describeFollowers(state, id, arena),
            state.ownGrants.of(id),
            arena.map(state.activations.of(id),
                      [&](const AbilityRecord& active) {
                          return describeActivation(active, state.extrasOf(id, active));
                      }),
            state.leaving.has(id)};
}

Rows<StoredSearcher> describeSearchers(const State& state, Arena& arena) {
    Array<StoredSearcher> all(state.allocator);
    for (Id id = 0; id < state.live.indexLimit(); ++id) {
        const auto own = state.activations.of(id);
        for (Id slot = 0; slot < own.size(); ++slot) {
            if (own[slot].phase == AbilityRecord::Phase::Search)
                all.push_back({state.live.at(id), slot, own[slot].serial});
        }
    }
    return arena.copy<StoredSearcher>(all);
}

TagListening listeningOf(const State& state, Id tag) {
    const std::uint8_t uses = state.book.tags.uses(tag);
    return (uses & kReportsCounts) != 0  ? TagListening::EveryCount
           : (uses & kReportsGains) != 0 ? TagListening::GainedOrLost
                                         : TagListening::Nothing;
}

/// What each tag reports is kept in the rules, which a snapshot lacks.
void visitListening(const Archive<State>& archive) {
    const State& state = archive.source();
    const auto tags = static_cast<Id>(state.book.tags.names().size());
    const auto list = [&](std::span<TagListening> all) {
        for (Id tag = 0; tag < tags; ++tag) all[tag] = listeningOf(state, tag);
        return all;
    };
    const auto loaded =
        archive.stored("listening", [&] { return list(archive.arena().make<TagListening>(tags)); });
    if (archive.isLoading()) {
        demand(loaded.size() == tags, "its tags do not match the rules");
        archive.target().savedListening.assign(loaded.begin(), loaded.end());
    } else if (archive.isReserving() && !archive.isRestoring()) {
        reserveFor(archive.target().savedListening, tags);
    } else if (archive.isCopying() && !archive.isRestoring()) {
        archive.target().savedListening.resize(tags);
        list(archive.target().savedListening);
    } else if (archive.isCopying()) {
        for (Id tag = 0; tag < state.savedListening.size(); ++tag)
            archive.target().book.tags.listen(tag, state.savedListening[tag]);
    }
}

}  // namespace

void ActiveEffects::visitState(const Archive<ActiveEffects>& archive) {
    archive.visit(&ActiveEffects::lists_, &ActiveEffects::details_);
    archive.copied(&ActiveEffects::sharedRows_, &ActiveEffects::wakes_, &ActiveEffects::deadlines_,
                   &ActiveEffects::epochs_);
    if (!archive.isCopying()) return;
    for (const auto& index : archive.target().indexes_) {
        if (index) index->invalidate();
    }
    archive.target().isRestored_ = true;
}

void State::visitState(const Archive<State>& archive) {
    const State& state = archive.source();
    ArchivePass& pass = archive.pass();
    archive.byCharacter(throng::Phase::Effects, "proximity_pauses", &State::proximityPauses);
    if (archive.isHashing() && pass.visitor != nullptr) return state.show(*pass.visitor);
    if (archive.isHashing()) pass.hash = state.hash(pass.hash);

    archive.unhashed("now", &State::now);
    archive.part(&State::rounder).unhashed("carried", &StepRounder::carried);
    archive.unhashed("events", &State::pending);
    archive.handles("specHandles", &State::specHandles, ~Id{0});
    visitListening(archive);
    archive.copied(&State::holders, &State::preparedSpecs, &State::alarms, &State::published);
    for (const auto set : {&State::remobilized, &State::spawning, &State::leaving, &State::busy})
        archive.part(set).copied(&IdSet::words);
    if (archive.isCopying()) {
        for (RangeWorker& worker : archive.target().workers) worker.pending.clear();  // of an aborted step
        archive.target().unready.clear();
    }
    archive.copiedEach(
        &State::columns, [&] { return Array<Cell>(archive.target().allocator); },
        [](const Archive<Array<Cell>>& column) { column.copied(std::identity()); });
    archive.visit(&State::heldTags, &State::effects, &State::followers, &State::ownGrants,
                  &State::activations, &State::activationExtras);
    for (const auto places : {&State::tagPlaces, &State::grantPlaces, &State::activationPlaces})
        archive.part(places).visit(&Places::tables);
    if (!archive.isSaving() && !archive.isLoading()) return;

    Arena& arena = archive.arena();
    const auto holders = archive.stored("holders", [&] {
        return arena.map(state.hasRules ? liveIndices(state.live, arena) : Rows<Id>(),
                         [&](Id id) { return describeHolder(state, id, arena); });
    });
    const auto specs = archive.stored("specs", [&] {
        return arena.map(liveIndices(state.specHandles, arena),
                         [&](Id index) { return describeSpec(state.preparedSpecs[index], true, arena); });
    });
    // A load finds them by their phases.
    archive.stored("searchers", [&] { return describeSearchers(state, arena); });
    if (!archive.isLoading()) return;

    State& made = archive.target();
    made.book = state.book;
    made.hasRules = state.hasRules;
    made.columns.resize(state.columns.size(), Array<Cell>(made.allocator));
    loadAbilities(holders, specs, made);
}

}  // namespace gameplay
}  // namespace throng::detail
