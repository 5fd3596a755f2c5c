// An effect's way onto a character: the checks, executing it, and what its application sets off.
#include "core/abilities/operations.hpp"
#include "throng/spelling.hpp"

namespace throng::detail::gameplay {
namespace {

bool isBlocked(Worker& worker, Id target, const Spec& spec) {
    State& state = worker.state;
    const Rulebook& book = state.book;
    if (!book.hasImmunities) return false;
    for (const ActiveRecord& record : state.effects.toScan(target, EffectTrait::GivesImmunity)) {
        for (const EffectQueryRule& query : book.effectQueries[book.effects[record.effect].immunities]) {
            if (record.inhibited != 0 || !book.matches(query, book.tests, spec.effect, spec.sourceTags.all()))
                continue;
            worker.report({.kind = AbilityEventKind::EffectBlocked,
                           .refusal = Refusal::Immune,
                           .serial = record.serial,
                           .character = state.live.at(target),
                           .other = spec.source,
                           .effect = handleOf<Effect>(spec.effect)});
            return true;
        }
    }
    return false;
}

/// Captures the target on the way.
Refusal screen(Worker& worker, Id target, Spec& spec) {
    State& state = worker.state;
    const Rulebook& book = state.book;
    const EffectRule& rule = book.effects[spec.effect];
    if (isBlocked(worker, target, spec)) return Refusal::Immune;
    if (rule.applicationTest != kNoId && !book.passes(rule.applicationTest, state.tagsOf(target)))
        return Refusal::ApplicationTags;
    if (rule.removalTest != kNoId && book.passes(rule.removalTest, state.tagsOf(target)))
        return Refusal::RemovalTags;
    if (const float chance = book.scaled(rule.chance, spec.level); chance < 1 && state.draw(target) >= chance)
        return Refusal::Chance;
    captureTarget(worker, spec, target);
    if (!rule.check.code.empty() && evaluate(worker, rule.check, operandsOf(state, spec, target)) == 0)
        return Refusal::Check;
    if (const float period = book.scaled(rule.period, spec.level);
        rule.isPeriodic && period < kShortestTimer) {
        worker.faults.noteWith([&] {
            return fail(ErrorCode::LimitExceeded, "effect ", quote(book.effectNames[spec.effect]),
                        ": its period is ", period, " at level ", spec.level, "; it must be at least ",
                        kShortestTimer);
        });
        return Refusal::Limit;
    }
    return Refusal::None;
}

void followApplication(Worker& worker, Change& change, const Spec& spec, std::uint32_t serial) {
    const Rulebook& book = worker.state.book;
    const EffectRule& rule = book.effects[spec.effect];
    for (const EffectQueryRule& query : book.effectQueries[rule.removes])
        removeMatching(worker, change, query, book.tests, 0, serial);
    if (!rule.cancelsWith.empty() || !rule.cancelsWithout.empty()) {
        cancelWhere(worker, change, [&](Id ability) {
            const TagView tags = book.viewOf(book.abilities[ability].tags);
            return (rule.cancelsWith.empty() || tags.hasAny(book.tags, book.ids[rule.cancelsWith])) &&
                   !tags.hasAny(book.tags, book.ids[rule.cancelsWithout]);
        });
    }
    queueFollowUps(worker, spec, rule.onApplication);
    settle(worker, change);
}

}  // namespace

void noteLoop(Worker& worker, const NameTable& names, Id culprit, std::string_view symptom) {
    worker.faults.noteWith([&] {
        return fail(ErrorCode::LimitExceeded, names.kind(), " ", quote(names[culprit]),
                    " is part of a loop: ", symptom);
    });
}

void ChainLink::breakChain(Worker& worker, const NameTable& names, Id culprit) {
    static_assert(kMaxChainDepth == 32 && kMaxChainLinks == 16384);
    worker.chainIsBroken = true;
    noteLoop(worker, names, culprit,
             worker.chainDepth > kMaxChainDepth ? "more than 32 things set each other off in a row"
                                                : "one thing set off more than 16384 others");
}

Application apply(Worker& worker, Id target, Spec& spec) {
    State& state = worker.state;
    const ChainLink link(worker, state.book.effectNames, spec.effect);
    if (!link) return {Refusal::Limit};
    if (state.awaitsServer(target)) return {Refusal::Remote};
    if (const Refusal refusal = screen(worker, target, spec); refusal != Refusal::None) return {refusal};
    const EffectRule& rule = state.book.effects[spec.effect];
    computeModifiers(worker, spec, target);
    if (!rule.isInstant) computeDuration(worker, spec, target);
    if (state.isReplica(target)) return state.network->predict(target, spec);
    Change change(worker, target);
    Application result;
    if (rule.isInstant) {
        execute(worker, change, spec, 1, 0);
    } else {
        result = attach(worker, change, spec);
    }
    const Id slot =
        rule.reportsEvents && result.active ? state.effects.slotOf(target, result.active.serial) : kNoId;
    if (rule.reportsEvents && result.refusal == Refusal::None) {
        worker.report(
            {.kind = AbilityEventKind::EffectApplied,
             .serial = result.active.serial,
             .character = state.live.at(target),
             .other = spec.source,
             .effect = handleOf<Effect>(spec.effect),
             .value = slot == kNoId ? 1 : static_cast<float>(state.effects.of(target)[slot].stacks)});
    }
    settle(worker, change);
    if (result.refusal == Refusal::None) followApplication(worker, change, spec, result.active.serial);
    return result;
}

void execute(Worker& worker, Change& change, Spec& spec, int stacks, std::uint32_t serial) {
    State& state = worker.state;
    const Rulebook& book = state.book;
    const EffectRule& rule = book.effects[spec.effect];
    bool acted = executeModifiers(worker, change, spec, stacks);
    for (const ExecutionRule& execution : book.executions[rule.executions]) {
        recapture(state, spec, change.id);
        const Results results = state.calculator.run(
            book, execution.results.code, operandsOf(state, spec, change.id, stacks), worker.faults);
        for (Id i = 0; i < execution.outputs.count; ++i) {
            const OutputRule& output = book.outputs[execution.outputs.first + i];
            acted |=
                executeModifier(worker, change, spec, output, stacked(rule, output.op, results[i], stacks));
        }
        if (!execution.followUps.empty() && results[execution.outputs.count] != 0)
            queueFollowUps(worker, spec, execution.followUps);
    }
    if (acted || !rule.cuesNeedSuccess)
        reportCues(worker, AbilityEventKind::CueExecuted, change.id, spec, stacks, serial);
}

void queueFollowUps(Worker& worker, const Spec& spec, Range followUps) {
    for (const FollowUpRule& followUp : worker.state.book.followUps[followUps]) {
        if (!worker.state.book.passes(followUp.sourceTest, {.listed = spec.sourceTags.all()})) continue;
        worker.faults.allocate([&] {
            Spec& next = worker.followUps.emplace_back();
            next.effect = followUp.effect;
            next.level = spec.level;
            next.source = spec.source;
            next.callers = spec.callers;
            next.sourceTags = spec.sourceTags;
        });
    }
}

void removeMatching(Worker& worker, Change& change, const EffectQueryRule& query, const TagTests& tests,
                    int stacks, std::uint32_t spared) {
    State& state = worker.state;
    change.retires = state.effects.indexOf(change.id) != nullptr;
    for (Id slot = 0; slot < state.effects.of(change.id).size();) {
        const std::size_t count = state.effects.of(change.id).size();
        const ActiveRecord& record = state.effects.of(change.id)[slot];
        if (record.serial != spared &&
            state.book.matches(query, tests, record.effect,
                               state.effects.tags(change.id, record, Side::OfSource)))
            removeStacks(worker, change, slot, stacks);
        if (state.effects.of(change.id).size() == count) ++slot;
    }
    if (std::exchange(change.retires, false)) state.effects.sweep(change.id);
}

float cueMagnitude(const Rulebook& book, const Spec& spec, const CueRule& cue, int stacks) {
    if (cue.modifier == kNoId) return spec.level;
    const EffectRule& rule = book.effects[spec.effect];
    return stacked(rule, book.modifiers[rule.modifiers.first + cue.modifier].op,
                   spec.magnitudes[cue.modifier], stacks);
}

float normalizedLevel(const CueRule& cue, float level) {
    const float range = cue.maxLevel - cue.minLevel;
    return range > 0 ? std::clamp((level - cue.minLevel) / range, 0.0F, 1.0F) : 1;
}

void reportCue(Worker& worker, AbilityEventKind kind, const CueRule& cue, const CueNote& note) {
    worker.report({.kind = kind,
                   .serial = note.serial,
                   .character = worker.state.live.at(note.id),
                   .other = note.source,
                   .tag = tagHandle(cue.tag),
                   .handler = tagHandle(worker.state.book.tags.nearestWith(cue.tag, kHandlesCues)),
                   .effect = handleOf<Effect>(note.effect),
                   .value = note.magnitude,
                   .normalizedLevel = normalizedLevel(cue, note.level)});
}

void reportCues(Worker& worker, AbilityEventKind kind, Id id, const Spec& spec, int stacks,
                std::uint32_t serial) {
    State& state = worker.state;
    for (const CueRule& cue : state.book.cues[state.book.effects[spec.effect].cues]) {
        const CueNote note = {id,          serial,     spec.effect,
                              spec.source, spec.level, cueMagnitude(state.book, spec, cue, stacks)};
        reportCue(worker, kind, cue, note);
        if (kind == AbilityEventKind::CueAdded) reportCue(worker, AbilityEventKind::CueActive, cue, note);
    }
}

}  // namespace throng::detail::gameplay
