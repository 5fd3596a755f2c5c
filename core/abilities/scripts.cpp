// Takes an ability's steps. Those that search the world are put aside, and run together in the next step.
#include "core/abilities/fetching.hpp"
#include "core/abilities/operations.hpp"

namespace throng::detail::gameplay {
namespace {

using Phase = AbilityRecord::Phase;

/// Searches that follow each other go this far in one step, and on in the next.
constexpr int kSearchRounds = 8;
constexpr std::size_t kSearchBatch = 4096;

/// One activation. Any step may end it or move it in memory, so it is looked up afresh each time.
class Script {
public:
    Script(State& state, Id id, Id slot)
        : state_(state),
          book_(state.book),
          self_{state.live.at(id), slot, state.activations.of(id)[slot].serial},
          rule_(book_.abilities[active().ability]) {}

    void proceed() {
        while (isRunning()) {
            if (active().step == rule_.steps.count) {
                if (rule_.rounds != 0 && ++active().round == rule_.rounds) return end(Ending::Finished);
                active().step = 0;
            }
            ++state_.stepsTaken;
            conclude(take(step()));
        }
    }

    [[nodiscard]] Search search(bool searchesAll) const {
        const StepRule& own = step();
        const bool fewWillDo = own.kind == StepKind::Pick && own.search.halfAngle == 180 && !searchesAll;
        return {own.kind == StepKind::Sweep ? Search::Kind::Sweep
                : fewWillDo                 ? Search::Kind::Nearest
                                            : Search::Kind::Area,
                &own.search, targetData(), own.targetTest, own.kind == StepKind::Pick};
    }

    /// With the results of its search, or without if that failed.
    void finishSearch(const Search& search, std::optional<std::size_t> results) {
        active().phase = Phase::Running;
        conclude(results && useResults(search, *results));
        proceed();
    }

private:
    [[nodiscard]] Id id() const { return self_.owner.index; }
    [[nodiscard]] AbilityRecord& active() const { return state_.activations.of(id())[self_.slot]; }
    [[nodiscard]] const StepRule& step() const { return book_.steps[rule_.steps.first + active().step]; }
    [[nodiscard]] bool isRunning() const { return isWaiting(state_, self_, Phase::Running); }
    [[nodiscard]] Character ifLive(Character character) const {
        return state_.live.isLive(character) ? character : Character();
    }
    [[nodiscard]] TargetData targetData() const {
        return {self_.owner, ifLive(active().payload.target), active().payload.place};
    }
    void end(Ending ending) { endActivation(state_, id(), self_.slot, ending); }
    float valueOf(const Quantity& quantity) {
        return evaluateNow(state_, quantity,
                           operandsOf(state_, id(), active().ability, active().level, active().payload));
    }

    /// Moves on from the step just taken, unless that waits or ended it.
    void conclude(bool succeeded) {
        if (!isRunning()) return;
        const AbilityStep::OnFailure next = succeeded ? AbilityStep::OnFailure::Continue : step().onFailure;
        if (next == AbilityStep::OnFailure::End) return end(Ending::Failed);
        active().step = static_cast<std::uint8_t>(
            next == AbilityStep::OnFailure::Continue ? active().step + 1 : rule_.steps.count);
    }

    bool succeeds(Status status) {
        const bool ok = status.ok();
        state_.faults.note(std::move(status));
        return ok;
    }

    bool waitFor(Phase phase) {
        active().phase = phase;
        return true;
    }

    bool take(const StepRule& step) {
        if (step.searches()) return startSearch(step);
        switch (step.kind) {
            case StepKind::Commit:
                return commit(state_, id(), self_.slot, step.part, active().clock).refusal == Refusal::None;
            case StepKind::Wait:
                return wait(step);
            case StepKind::WaitForEvent:
                return (state_.network != nullptr &&
                        state_.network->takeEarlyEvent(id(), active(), step.object)) ||
                       waitFor(Phase::Event);
            case StepKind::Require:
                return book_.passes(step.ownerTest, state_.tagsOf(id())) &&
                       book_.passes(step.targetTest, state_.tagsOf(active().payload.target)) &&
                       (step.quantity.code.empty() || valueOf(step.quantity) != 0);
            case StepKind::Play:
                return play(step.play);
            case StepKind::FinishClip:
                return !active().clip || waitFor(Phase::Clip);
            case StepKind::Activate: {
                const Refusal refusal = activate(state_, id(), step.object, Payload(active().payload),
                                                 Cause::Call, active().clock)
                                            .refusal;
                return refusal == Refusal::None || refusal == Refusal::Remote;
            }
            case StepKind::Seek:
                return (targetData().target || targetData().place) &&
                       succeeds(state_.worldInterface->seek(targetData(), step.search.radius));
            case StepKind::Navigate:
                return (targetData().target || targetData().place) &&
                       succeeds(state_.worldInterface->navigate(targetData(), step.search.radius));
            case StepKind::Wander:
                state_.worldInterface->wander(self_.owner);
                return true;
            case StepKind::Halt:
                state_.worldInterface->halt(self_.owner);
                return true;
            case StepKind::Cue:
                return cue(step);
            default: {
                const Payload& payload = active().payload;
                const Character recipient = step.recipient == Recipient::Owner    ? self_.owner
                                            : step.recipient == Recipient::Target ? payload.target
                                                                                  : payload.instigator;
                if (state_.live.isLive(recipient)) actOn(step, [&](const auto& act) { act(recipient); });
                return true;
            }
        }
    }

    bool wait(const StepRule& step) {
        float seconds = valueOf(step.quantity);
        if (step.spread > 0) seconds += static_cast<float>(state_.draw(id())) * step.spread;
        const Time due = active().clock + toTime(std::clamp(seconds, kShortestTimer, kLongestTimer));
        if (!state_.faults.allocate([&] { addAlarm(state_, {due, self_}); })) return false;
        active().clock = due;
        return waitFor(Phase::Timer);
    }

    bool play(const PlayRule& rule) {
        active().clip = {};
        Change change(state_, id());
        for (Id slot = 0; slot < state_.activations.size(id()); ++slot) {
            if (std::exchange(state_.activations.of(id())[slot].clip, {}))
                endActivation(state_, change, slot, Ending::Early);
        }
        settle(state_, change);
        if (!isRunning()) return false;
        if (!succeeds(state_.worldInterface->play(targetData(), rule, book_.texts[rule.warpTarget])))
            return false;
        active().clip = rule.clip;
        return rule.until == steps::PlayUntil::Started ||
               waitFor(rule.until == steps::PlayUntil::WarpEnds ? Phase::Warp : Phase::Clip);
    }

    bool cue(const StepRule& step) {
        const std::uint64_t bit = std::uint64_t{1} << active().step;
        if (!step.lasts) {
            reportStepCue(state_, AbilityEventKind::CueExecuted, id(), active(), step.object);
        } else if ((std::exchange(active().lastingCues, active().lastingCues | bit) & bit) == 0) {
            reportStepCue(state_, AbilityEventKind::CueAdded, id(), active(), step.object);
            reportStepCue(state_, AbilityEventKind::CueActive, id(), active(), step.object);
        }
        return true;
    }

    /// An Apply, RemoveEffect or Send. forEach(act) calls act(recipient) for each.
    template <class ForEach>
    void actOn(const StepRule& step, const ForEach& forEach) {
        if (step.kind == StepKind::Apply) {
            Spec spec;
            for (const CallerRule& caller : book_.callers[step.callers])
                spec.callers.add({caller.tag, valueOf(caller.magnitude)});
            beginSpec(state_, spec, step.object, self_.owner, active().level);
            forEach([&](Character recipient) { apply(state_, recipient.index, spec); });
        } else if (step.kind == StepKind::Send) {
            const float magnitude = valueOf(step.quantity);
            const Payload own = active().payload;
            forEach([&](Character recipient) {
                // An event for the owner passes on the ability's target.
                const Character target = step.recipient == Recipient::Owner ? own.target : recipient;
                state_.signal({Signal::Kind::Event,
                               recipient.index,
                               step.object,
                               {self_.owner, target, magnitude, own.place}});
            });
        } else {
            forEach([&](Character recipient) {
                Change change(state_, recipient.index);
                removeMatching(state_, change, {.effect = step.object}, book_.tests, 0);
                settle(state_, change);
            });
        }
    }

    bool startSearch(const StepRule& step, bool searchesAll = false) {
        if (step.search.usesTarget && !targetData().target && !targetData().place)
            return step.recipient == Recipient::Area;
        const Waiter waiter = {self_.owner, self_.slot, self_.serial, searchesAll};
        return state_.faults.allocate([&] { state_.searchers.push_back(waiter); }) && waitFor(Phase::Search);
    }

    bool useResults(const Search& search, std::size_t index) {
        WorldInterface& world = *state_.worldInterface;
        const StepRule& own = step();
        if (search.kind == Search::Kind::Sweep) {
            const TraceHit traceHit = world.traceHit(index);
            active().payload.target = traceHit.hit;
            active().payload.place = traceHit.place;
            return true;
        }
        std::span<const std::uint32_t> ids = world.found(index);
        const auto forEachFound = [&](const auto& act) {
            for (const std::uint32_t found : ids) {
                const Character character = world.characterFound(found);
                if (!character || !book_.passes(own.targetTest, state_.tagsOf(character.index))) continue;
                act(character);
                if (search.kind == Search::Kind::Nearest) break;
            }
        };
        if (own.kind != StepKind::Pick) {
            actOn(own, forEachFound);
            return true;
        }
        Character nearest;
        float distance = std::numeric_limits<float>::infinity();
        const auto consider = [&](Character character) {
            const float its = search.kind == Search::Kind::Nearest ? 0 : world.distanceTo(index, character);
            if (its < distance) std::tie(nearest, distance) = std::pair(character, its);
        };
        forEachFound(consider);
        if (!nearest && ids.size() == kNearestFound) {
            if (search.kind == Search::Kind::Nearest) return startSearch(own, true);
            // Earlier ones in the batch may have changed the tags of these few.
            const Result<std::span<const std::uint32_t>> all = world.foundBeyond(index, search);
            if (!succeeds(all.status())) return false;
            ids = *all;
            forEachFound(consider);
        }
        active().payload.target = nearest;
        active().payload.place.reset();
        return static_cast<bool>(nearest);
    }

    State& state_;
    const Rulebook& book_;
    Waiter self_;
    const AbilityRule& rule_;
};

/// For the next few waiters, and the first that each has found.
void prefetchResults(const State& state, std::span<const Waiter> waiters, std::size_t first) {
    const std::size_t count = std::min(kFetched, waiters.size() - first);
    for (std::size_t i = first; i < first + count; ++i) state.worldInterface->expectFound(i);
    prefetchHolders(state, ownersOf(waiters.subspan(first, count)));
}

void runSearches(State& state, std::span<const Waiter> waiters) {
    state.searches.clear();
    for (const Waiter& waiter : waiters)
        state.searches.push_back(Script(state, waiter.owner.index, waiter.slot).search(waiter.searchesAll));
    Status searched;
    state.context.inZone(zones::kAbilitySearches, waiters.size(), [&](Zone& zone) {
        searched = state.worldInterface->search(state.searches);
        zone.slowItems = std::ranges::count(waiters, true, &Waiter::searchesAll);
    });
    const bool hasResults = searched.ok();
    state.faults.note(std::move(searched));
    for (std::size_t i = 0; i < waiters.size(); ++i) {
        if (hasResults && i % kFetched == 0) prefetchResults(state, waiters, i);
        if (!isWaiting(state, waiters[i], Phase::Search)) continue;
        Script(state, waiters[i].owner.index, waiters[i].slot)
            .finishSearch(state.searches[i], hasResults ? std::optional(i) : std::nullopt);
        deliverSignals(state);
    }
}

}  // namespace

void proceed(State& state, Id id, Id slot) { Script(state, id, slot).proceed(); }

void resume(State& state, Id id, Id slot) {
    AbilityRecord& active = state.activations.of(id)[slot];
    active.phase = Phase::Running;
    ++active.step;
    proceed(state, id, slot);
}

void runAbilities(State& state) {
    ringAlarms(state);
    for (int round = 0; round < kSearchRounds && !state.searchers.empty(); ++round) {
        if (!state.faults.allocate(
                [&] { reserveFor(state.searches, std::min(state.searchers.size(), kSearchBatch)); }))
            return;
        state.searching.clear();
        state.searching.swap(state.searchers);
        for (std::span left = state.searching; !left.empty();) {
            const std::span batch = left.first(std::min(left.size(), kSearchBatch));
            left = left.subspan(batch.size());
            const auto ended = std::ranges::remove_if(
                batch, [&](const Waiter& waiter) { return !isWaiting(state, waiter, Phase::Search); });
            runSearches(state, batch.first(batch.size() - ended.size()));
        }
        ringAlarms(state);
    }
}

void notifyClipEvent(State& state, Id id, Clip clip, ClipEventKind kind) {
    const auto all = state.activations.of(id);
    const auto active = std::ranges::find(all, clip, &AbilityRecord::clip);
    if (active == all.end()) return;
    const auto slot = static_cast<Id>(active - all.begin());
    if (kind != ClipEventKind::WarpEnded) active->clip = {};
    if (kind == ClipEventKind::Interrupted) {
        endActivation(state, id, slot, Ending::Early);
    } else if (active->phase == Phase::Warp ||
               (active->phase == Phase::Clip && kind == ClipEventKind::Ended)) {
        active->clock = state.now;
        resume(state, id, slot);
    }
    deliverSignals(state);
}

void reportStepCue(State& state, AbilityEventKind kind, Id id, const AbilityRecord& active, Id tag) {
    state.report({.kind = kind,
                  .serial = active.serial,
                  .character = state.live.at(id),
                  .other = active.payload.target,
                  .tag = tagHandle(tag),
                  .handler = tagHandle(state.book.tags.nearestWith(tag, kHandlesCues)),
                  .ability = handleOf<Ability>(active.ability),
                  .value = active.level,
                  .normalizedLevel = 1,
                  .place = active.payload.place});
}

}  // namespace throng::detail::gameplay
