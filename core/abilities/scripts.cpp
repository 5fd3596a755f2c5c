// Takes an ability's steps. Those that look at other characters are put aside for a pass of their own.
#include "core/abilities/operations.hpp"

namespace throng::detail::gameplay {
namespace {

using Phase = AbilityRecord::Phase;

const StepRule& stepOf(const Rulebook& book, const AbilityRecord& active) {
    return book.steps[book.abilities[active.ability].steps.first + active.step];
}

float valueOf(Worker& worker, Id id, const AbilityRecord& active, const Quantity& quantity) {
    if (quantity.code.empty()) return worker.state.book.scaled(quantity, active.level);
    return evaluateNow(worker, quantity,
                       operandsOf(worker.state, id, active.ability, active.level,
                                  {.target = active.target, .magnitude = active.magnitude}));
}

bool succeeds(Worker& worker, Status status) {
    const bool ok = status.ok();
    worker.faults.note(std::move(status));
    return ok;
}

/// One activation. Any step may end it or move it in memory, so it is looked up afresh each time.
class Script {
public:
    Script(Worker& worker, Id id, Id slot)
        : worker_(worker),
          state_(worker.state),
          book_(state_.book),
          id_(id),
          slot_(slot),
          serial_(active().serial),
          rule_(book_.abilities[active().ability]) {}

    void proceed() {
        while (isRunning()) {
            if (active().step == rule_.steps.count) {
                if (rule_.rounds != 0 && ++active().round == rule_.rounds) return end(Ending::Finished);
                active().step = 0;
            }
            ++worker_.stepsTaken;
            conclude(take(step()));
        }
    }

    void finish(const Lookup& lookup) {
        active().phase = Phase::Running;
        const bool succeeded = lookup.outcome == Lookup::Outcome::Succeeded;
        if (step().kind == StepKind::Pick || (step().kind == StepKind::Sweep && succeeded)) {
            setPayload(worker_, id_, active(),
                       {active().instigator, lookup.found, active().magnitude,
                        step().kind == StepKind::Sweep ? std::optional(lookup.place) : std::nullopt});
        }
        if (step().kind == StepKind::Engage) engage(lookup);
        if (lookup.outcome != Lookup::Outcome::None) conclude(succeeded);
        proceed();
    }

private:
    [[nodiscard]] AbilityRecord& active() const { return state_.activations.of(id_)[slot_]; }
    [[nodiscard]] const StepRule& step() const { return book_.steps[rule_.steps.first + active().step]; }
    [[nodiscard]] bool isRunning() const {
        const AbilityRecord& own = active();
        return own.serial == serial_ && own.phase == Phase::Running;
    }
    [[nodiscard]] TargetData targetData() const { return targetDataOf(state_, id_, active()); }
    void end(Ending ending) { endActivation(worker_, id_, slot_, ending); }

    /// Moves on from the step just taken, unless that waits or ended it.
    void conclude(bool succeeded) {
        if (!isRunning()) return;
        const AbilityStep::OnFailure next = succeeded ? AbilityStep::OnFailure::Continue : step().onFailure;
        if (next == AbilityStep::OnFailure::End) return end(Ending::Failed);
        active().step = static_cast<std::uint8_t>(
            next == AbilityStep::OnFailure::Continue ? active().step + 1 : rule_.steps.count);
    }

    bool waitFor(Phase phase) {
        active().phase = phase;
        return true;
    }

    /// Has the character visited at this time, or in the next pass of a step that has reached it.
    void setAlarm(Time time) {
        state_.alarms[id_] = std::min(state_.alarms[id_], time);
        if (worker_.outbox != nullptr || !state_.isInRounds || time > worker_.now) return;
        state_.busy.add(id_);
        state_.workerOf(id_).isBusy = true;
    }

    bool take(const StepRule& step) {
        if (step.kind == StepKind::Engage && state_.worldInterface->slots().turn(id_, serial_, worker_.now))
            return retakeIn(0);
        if (step.searches()) return startSearch(step);
        if (step.readsTarget && worker_.outbox != nullptr && active().target && active().target.index != id_)
            return waitFor(step.kind == StepKind::Require ? Phase::Check : Phase::Turn);
        if (step.drives()) return drive(step);
        switch (step.kind) {
            case StepKind::Commit:
                return commit(worker_, id_, slot_, step.part, active().clock).refusal == Refusal::None;
            case StepKind::Wait:
                return wait(step);
            case StepKind::WaitForEvent:
                return (state_.network != nullptr &&
                        state_.network->takeEarlyEvent(id_, active(), step.object)) ||
                       waitFor(Phase::Event);
            case StepKind::Require:
                return passesRequirement(worker_, id_, active(), step);
            case StepKind::Play:
                return play(step.play);
            case StepKind::FinishClip:
                return active().clip == 0 || waitFor(Phase::Clip);
            case StepKind::Activate: {
                const Refusal refusal = activate(worker_, id_, step.object, state_.payloadOf(id_, active()),
                                                 Cause::Call, active().clock)
                                            .refusal;
                return refusal == Refusal::None || refusal == Refusal::Remote;
            }
            case StepKind::Cue:
                return cue(step);
            case StepKind::Spawn:
                if (state_.isReplica(id_)) return true;
                state_.spawning.add(id_);
                return waitFor(Phase::Spawn);
            default:
                return act(step);
        }
    }

    bool wait(const StepRule& step) {
        float seconds = valueOf(worker_, id_, active(), step.quantity);
        if (step.spread > 0) seconds += static_cast<float>(state_.draw(id_)) * step.spread;
        active().clock += toTime(std::clamp(seconds, kShortestTimer, kLongestTimer));
        setAlarm(active().clock);
        return waitFor(Phase::Timer);
    }

    /// For an Engage step that is not over.
    bool retakeIn(float seconds) {
        active().clock = worker_.now + toTime(std::max(seconds, kShortestTimer));
        setAlarm(active().clock);
        return waitFor(Phase::Timer);
    }

    /// Only a round's workers take this step.
    void engage(const Lookup& lookup) {
        SlotKeeper& slots = state_.worldInterface->slots();
        active().clock = worker_.now;
        if (lookup.outcome != Lookup::Outcome::Succeeded) return slots.release(id_, serial_, worker_.now);
        setPayload(worker_, id_, active(), {active().instigator, lookup.found, active().magnitude});
        // The spread keeps those who began together from planning in the same step.
        if (const std::optional<float> seconds = slots.follow(lookup, worker_.now, worker_.outbox->pursuers))
            retakeIn(*seconds * static_cast<float>(0.8 + 0.4 * state_.draw(id_)));
    }

    bool play(const PlayRule& rule) {
        active().clip = 0;
        Change change(worker_, id_);
        for (Id slot = 0; slot < state_.activations.size(id_); ++slot) {
            AbilityRecord& other = state_.activations.of(id_)[slot];
            if (other.clip == 0) continue;
            other.clip = 0;
            endActivation(worker_, change, slot, Ending::Early);
        }
        settle(worker_, change);
        if (!isRunning() || !orderClip(worker_, {targetData(), rule.clip, &rule})) return false;
        active().setPlaying(rule.clip);
        return rule.until == steps::PlayUntil::Started ||
               waitFor(rule.until == steps::PlayUntil::WarpEnds ? Phase::Warp : Phase::Clip);
    }

    bool drive(const StepRule& step) {
        const TargetData aim = targetData();
        const bool needsAim = step.kind == StepKind::Seek || step.kind == StepKind::Navigate;
        if (needsAim && !aim.target && !aim.place) return false;
        if (book_.hasAttackSlots) state_.worldInterface->slots().leave(id_, worker_.now);
        if (worker_.outbox != nullptr)
            return state_.worldInterface->driveAlone(step, aim, worker_.outbox->pursuers) ||
                   waitFor(Phase::Turn);
        return succeeds(worker_, state_.worldInterface->drive(step, aim));
    }

    bool cue(const StepRule& step) {
        const std::uint64_t bit = std::uint64_t{1} << active().step;
        if (!step.lasts) {
            reportStepCue(worker_, AbilityEventKind::CueExecuted, id_, active(), step.object);
        } else if (const ActivationExtras extras = state_.extrasOf(id_, active());
                   (extras.lastingCues & bit) == 0) {
            if (!worker_.faults.allocate(
                    [&] { state_.setExtras(id_, active(), extras.lastingCues | bit, extras.place); }))
                return false;
            reportStepCue(worker_, AbilityEventKind::CueAdded, id_, active(), step.object);
            reportStepCue(worker_, AbilityEventKind::CueActive, id_, active(), step.object);
        }
        return true;
    }

    /// An Apply, RemoveEffect, Send or Remove, to one character.
    bool act(const StepRule& step) {
        const Payload payload = state_.payloadOf(id_, active());
        const Character recipient = step.recipient == Recipient::Owner    ? state_.live.at(id_)
                                    : step.recipient == Recipient::Target ? payload.target
                                                                          : payload.instigator;
        if (!state_.live.isLive(recipient)) return true;
        Act act;
        beginAct(worker_, id_, active(), act);
        if (step.kind == StepKind::Send && step.recipient == Recipient::Owner) {
            // An event for the owner passes on the ability's target.
            worker_.signal({Signal::Kind::Event,
                            id_,
                            step.object,
                            {recipient, payload.target, act.command.magnitude, payload.place}});
        } else {
            actOn(worker_, act, recipient);
        }
        return true;
    }

    bool startSearch(const StepRule& step) {
        if (step.search.usesTarget && !targetData().target && !targetData().place)
            return step.recipient == Recipient::Area;
        setAlarm(0);
        return waitFor(Phase::Search);
    }

    Worker& worker_;
    State& state_;
    const Rulebook& book_;
    Id id_, slot_;
    std::uint32_t serial_;
    const AbilityRule& rule_;
};

}  // namespace

void proceed(Worker& worker, Id id, Id slot) { Script(worker, id, slot).proceed(); }

void resume(Worker& worker, Id id, Id slot) {
    AbilityRecord& active = worker.state.activations.of(id)[slot];
    active.phase = Phase::Running;
    if (stepOf(worker.state.book, active).kind != StepKind::Engage) ++active.step;
    proceed(worker, id, slot);
}

bool isAwaited(const State& state, const Lookup& lookup) {
    const AbilityRecord& active = state.activations.of(lookup.id)[lookup.slot];
    return active.serial == lookup.serial && active.phase == Phase::Listed;
}

TargetData targetDataOf(const State& state, Id id, const AbilityRecord& active) {
    const Character target = active.target;
    return {state.live.at(id), state.live.isLive(target) ? target : Character(),
            state.extrasOf(id, active).place};
}

bool passesRequirement(Worker& worker, Id id, const AbilityRecord& active, const StepRule& step) {
    const State& state = worker.state;
    return state.book.passes(step.ownerTest, state.tagsOf(id)) &&
           (step.targetTest == kNoId || state.book.passes(step.targetTest, state.tagsOf(active.target))) &&
           (step.quantity.code.empty() || valueOf(worker, id, active, step.quantity) != 0);
}

void beginAct(Worker& worker, Id id, const AbilityRecord& active, Act& act) {
    const Rulebook& book = worker.state.book;
    const StepRule& step = stepOf(book, active);
    act.due = active.clock;
    act.command = {.step = book.abilities[active.ability].steps.first + active.step,
                   .source = worker.state.live.at(id),
                   .level = active.level,
                   .magnitude = step.kind == StepKind::Send ? valueOf(worker, id, active, step.quantity) : 0,
                   .place = worker.state.extrasOf(id, active).place,
                   .depth = worker.signalDepth};
    if (step.kind != StepKind::Apply) return;
    for (const CallerRule& caller : book.callers[step.callers])
        act.spec.callers.add({caller.tag, valueOf(worker, id, active, caller.magnitude)});
    beginSpec(worker, act.spec, step.object, act.command.source, active.level);
}

void finishLookup(Worker& worker, const Lookup& lookup) {
    Script(worker, lookup.id, lookup.slot).finish(lookup);
    deliverSignals(worker);
}

bool orderClip(Worker& worker, const ClipOrder& order) {
    if (worker.outbox == nullptr) return succeeds(worker, worker.state.worldInterface->carryOut(order));
    return worker.faults.allocate([&] { worker.outbox->clipOrders.push_back(order); });
}

void notifyClipEvent(Worker& worker, Id id, Clip clip, ClipEventKind kind) {
    const auto all = worker.state.activations.of(id);
    const auto active = std::ranges::find(all, clip, &AbilityRecord::playing);
    if (active == all.end()) return;
    const auto slot = static_cast<Id>(active - all.begin());
    if (kind != ClipEventKind::WarpEnded) active->clip = 0;
    if (kind == ClipEventKind::Interrupted) {
        endActivation(worker, id, slot, Ending::Early);
    } else if (active->phase == Phase::Warp ||
               (active->phase == Phase::Clip && kind == ClipEventKind::Ended)) {
        active->clock = worker.now;
        resume(worker, id, slot);
    }
    deliverSignals(worker);
}

void reportStepCue(Worker& worker, AbilityEventKind kind, Id id, const AbilityRecord& active, Id tag) {
    const State& state = worker.state;
    worker.report({.kind = kind,
                   .serial = active.serial,
                   .character = state.live.at(id),
                   .other = active.target,
                   .tag = tagHandle(tag),
                   .handler = tagHandle(state.book.tags.nearestWith(tag, kHandlesCues)),
                   .ability = handleOf<Ability>(active.ability),
                   .value = active.level,
                   .normalizedLevel = 1,
                   .place = worker.state.extrasOf(id, active).place});
}

}  // namespace throng::detail::gameplay
