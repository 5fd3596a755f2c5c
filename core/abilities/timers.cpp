// Runs the effects' timers as if in order of time and then character, in three tiers. What changes only a
// character's own quiet attributes commutes with everything else, so each shard's task runs that first: the
// kernel for plain executions, and then the rest one at a time. The task runs what remains too, unless one
// character's timers can read another: then that runs in order on the stepping thread.
#include "core/abilities/fetching.hpp"
#include "core/abilities/passes.hpp"

namespace throng::detail::gameplay {
namespace {

/// An expiry gives way to an execution that is due within the tolerance.
Timer nextTimer(const State& state, Id id) {
    Timer timer = state.effects.earliest(id);
    if (timer.expires && state.effects.nextExecution(id, timer.slot) - timer.time <= kExpiryTolerance)
        timer.expires = false;
    return timer;
}

void advancePeriod(State& state, Id id, Id slot) {
    const ActiveRecord& record = state.effects.of(id)[slot];
    const Time period = periodOf(state.book, state.book.effects[record.effect], record.level);
    state.effects.setNextExecution(id, slot, state.effects.nextExecution(id, slot) + period);
}

std::size_t retiredCount(const State& state, Id id) {
    const EffectIndex* const index = state.effects.indexOf(id);
    return index == nullptr ? 0 : index->retired;
}

/// Whether it ends an effect in a long list, and sets off nothing that would meet the record if it stayed.
bool mayRetire(const State& state, Id id, const Timer& timer) {
    const EffectIndex* const index = state.effects.indexOf(id);
    if (index == nullptr || !timer.expires || index->has(EffectTrait::IsPeriodic) ||
        index->has(EffectTrait::WatchesTags) || state.book.functions.size() > 0)
        return false;
    const EffectRule& rule = state.book.effects[state.effects.of(id)[timer.slot].effect];
    return rule.stackExpiry == StackExpiry::ClearAll && rule.grants.empty() && rule.onAnyEnd.empty() &&
           rule.onExpiry.empty() && !rule.followsSource && !rule.followsTarget;
}

/// With `skips`, an execution does nothing but advance.
void fire(Worker& worker, Id id, const Timer& timer, bool skips, bool retires) {
    State& state = worker.state;
    Change change(worker, id);
    change.retires = retires;
    change.timersChanged = true;
    const ActiveRecord& record = state.effects.of(id)[timer.slot];
    if (timer.expires) {
        expire(worker, change, timer.slot);
    } else {
        advancePeriod(state, id, timer.slot);
    }
    if (!timer.expires && record.inhibited == 0 && !skips) {
        Spec spec;
        state.effects.load(id, timer.slot, spec);
        if (state.book.effects[spec.effect].recaptures) {
            recapture(state, spec, id);
            recomputeModifiers(worker, spec, id, timer.slot);
        }
        execute(worker, change, spec, record.stacks, record.serial);
    }
    settle(worker, change);
}

/// Fires all of a character's timers that are due at its earliest one's instant, and returns the next.
/// When several expire from the middle of a long list before `until`, it is closed up once for them all.
Timer fireInstant(Worker& worker, Id id, Time until, bool hasFired) {
    State& state = worker.state;
    constexpr std::size_t kMostCheaplyMoved = 64;
    Timer timer = nextTimer(state, id);
    worker.now = timer.time;
    // Each effect may execute and expire, and so may one that follows it. More means that they restart each
    // other.
    std::size_t allowed = 0;
    for (std::size_t fired = 0; timer.time == worker.now; ++fired) {
        const std::size_t count = state.effects.of(id).size();
        const std::size_t retired = retiredCount(state, id);
        allowed = std::max(allowed, kMaxChainDepth + 4 * (count - retired));
        if (fired >= allowed)
            noteLoop(worker, state.book.effectNames, state.effects.of(id)[timer.slot].effect,
                     "it keeps executing at one instant");
        const bool movesMany = std::min<std::size_t>(timer.slot, count - timer.slot) > kMostCheaplyMoved;
        const bool retires =
            retired > 0 || (movesMany && (hasFired || fired > 0) && mayRetire(state, id, timer));
        fire(worker, id, timer, fired >= allowed, retires);
        timer = nextTimer(state, id);
        if (!retires || (timer.time <= until && mayRetire(state, id, timer))) continue;
        state.effects.sweep(id);
        state.effects.arm(id);
        timer = nextTimer(state, id);
    }
    return timer;
}

/// They wait for the step's end.
void handOutSignals(Worker& worker) {
    for (Signal signal : worker.signals) {
        Array<Signal>& raised = worker.state.workerOf(signal.id).raised;
        signal.sequence = static_cast<std::uint32_t>(raised.size());
        worker.faults.allocate([&] { raised.push_back(signal); });
    }
    worker.signals.clear();
}

class ShardRunner {
public:
    ShardRunner(RangeWorker& worker, Id firstId, Time until)
        : worker_(worker), state_(worker.state), firstId_(firstId), until_(until) {}

    /// Returns false if the task has to stop. Running the shard again then finishes it.
    bool run(Time now, Cell* const* columns) {
        std::array<std::int32_t, kShardSize + simd::kMaxWidth> handedOver;
        std::array<simd::NotedExecution, kShardSize> noted;
        const std::size_t members = std::min(kShardSize, state_.holders.size() - firstId_);
        simd::TickArgs args = {.columns = columns,
                               .memberCount = static_cast<std::int32_t>((members + simd::kMaxWidth - 1) /
                                                                        simd::kMaxWidth * simd::kMaxWidth),
                               .handedOver = handedOver.data(),
                               .noted = noted.data(),
                               .notedRoom = static_cast<std::int32_t>(std::min(roomForCues(), noted.size()))};
        const bool isAlone = !worker_.isInTask || state_.context.executor.threadCount() == 1;
        const std::size_t end = isAlone ? state_.effects.shardCount() * kShardSize : worker_.endId;
        state_.effects.aim(firstId_ / kShardSize, now, until_, firstId_ + kShardSize < end, args);
        const simd::TickTotals totals = simd::effectKernels(state_.context.target).tick(args);

        for (const auto [member, slot] : std::span(noted).first(totals.noted))
            noteCue(firstId_ + member, slot - args.heads[member].first);
        const auto idAt = [&](std::size_t i) { return firstId_ + handedOver[i]; };
        const auto count = static_cast<std::size_t>(totals.handedOver);
        return count == runPipelined(
                            count, [&](std::size_t i) { return runCharacter(idAt(i)); },
                            [&](std::size_t i) THRONG_FETCHER_LAMBDA {
                                prefetchHeads(state_, idAt(i));
                                state_.effects.prefetchList(idAt(i));
                            },
                            [&](std::size_t i) THRONG_FETCHER_LAMBDA {
                                state_.effects.prefetchTimers(idAt(i));
                                state_.heldTags.prefetchList(idAt(i));
                            });
    }

private:
    [[nodiscard]] std::size_t roomForCues() const {
        return worker_.isInTask ? worker_.pending.capacity() - worker_.pending.size() : kShardSize;
    }

    bool runCharacter(Id id) {
        ++worker_.slowItems;
        worker_.visited = id;
        Timer timer = nextTimer(state_, id);
        while (timer.time <= until_ && runQuietly(id, timer)) timer = nextTimer(state_, id);
        if (std::exchange(hasRetired_, false)) finishExpiries(id);
        state_.effects.arm(id);
        if (timer.time <= until_ && state_.book.timersInteract) {
            state_.due[worker_.firstId + worker_.dueTimers++] = {
                static_cast<std::int32_t>(timer.time - until_), id};
            return true;
        }
        for (bool hasFired = false; timer.time <= until_; hasFired = true) {
            if (!mayGoOn(worker_, id)) return false;
            timer = fireInstant(worker_, id, until_, hasFired);
            handOutSignals(worker_);
        }
        return true;
    }

    void noteCue(Id id, Id slot) {
        const ActiveRecord& record = state_.effects.of(id)[slot];
        const CueRule& cue = state_.book.cues[state_.book.effects[record.effect].cues.first];
        reportCue(
            worker_, AbilityEventKind::CueExecuted, cue,
            {id, record.serial, record.effect, record.source, record.level,
             cue.modifier == kNoId ? record.level : state_.effects.magnitude(id, record, cue.modifier)});
    }

    bool runQuietly(Id id, const Timer& timer) {
        if (state_.effects.followsAnother(id)) return false;
        const ActiveRecord& record = state_.effects.of(id)[timer.slot];
        const EffectRule& rule = state_.book.effects[record.effect];
        Change change(worker_, id);
        if (timer.expires) {
            if (!rule.endsQuietly) return false;
            if (state_.effects.indexOf(id) != nullptr) {
                hasRetired_ = true;
                unsettled_ |= rule.aggregated;
                state_.effects.retire(id, timer.slot);
                return true;
            }
            change.dirty = rule.aggregated;
            state_.effects.erase(id, timer.slot);
        } else {
            if (record.inhibited == 0 && !executeQuietly(change, timer.slot, rule)) return false;
            advancePeriod(state_, id, timer.slot);
        }
        settleAttributes(worker_, change);
        return true;
    }

    /// Nothing reads a quiet attribute meanwhile, so a long list is closed up and settled once for them all.
    void finishExpiries(Id id) {
        state_.effects.sweep(id);
        Change change(worker_, id);
        change.dirty = std::exchange(unsettled_, {});
        settleAttributes(worker_, change);
    }

    bool executeQuietly(Change& change, Id slot, const EffectRule& rule) {
        if (!rule.executesQuietly || (!rule.cues.empty() && roomForCues() == 0)) return false;
        Spec spec;
        state_.effects.load(change.id, slot, spec);
        const bool acted = executeModifiers(worker_, change, spec, state_.effects.of(change.id)[slot].stacks);
        if (wouldEmpty(state_, change)) {
            for (Id attribute = 0; (attribute = change.rebased.first()) != kNoId;
                 change.rebased.remove(attribute))
                state_.cell(change.id, attribute).base = change.baseBefore[attribute];
            return false;
        }
        if (!rule.cues.empty() && (acted || !rule.cuesNeedSuccess)) noteCue(change.id, slot);
        return true;
    }

    RangeWorker& worker_;
    State& state_;
    Id firstId_;
    Time until_;
    // Of the character at hand.
    bool hasRetired_ = false;
    AttributeSet unsettled_;
};

void queueTimerCalls(State& state, std::span<const DueCharacter> due) {
    for (const DueCharacter& character : due) {
        const Timer timer = nextTimer(state, character.id);
        const ActiveRecord& record = state.effects.of(character.id)[timer.slot];
        if (timer.expires || record.inhibited != 0 || !state.book.effects[record.effect].calls) continue;
        Spec spec;
        state.effects.load(character.id, timer.slot, spec);
        queueCalls(state, spec, character.id, record.stacks);
    }
}

}  // namespace

bool runTimers(RangeWorker& worker, Time now, Time until) {
    State& state = worker.state;
    std::array<Cell*, kMaxAttributes> columns;
    for (Id attribute = 0; attribute < state.columns.size(); ++attribute)
        columns[attribute] = state.columns[attribute].data();
    for (Id& done = worker.progress.shards; worker.firstId + done * kShardSize < worker.endId; ++done) {
        const auto firstId = static_cast<Id>(worker.firstId + done * kShardSize);
        if (!ShardRunner(worker, firstId, until).run(now, columns.data())) return false;
    }
    worker.now = until;
    return true;
}

void runTimersInOrder(State& state, std::size_t count, Time until) {
    std::span<DueCharacter> due = std::span(state.due).first(count);
    if (!std::ranges::is_sorted(due)) std::ranges::sort(due);
    const CallBatch callBatch(state, state.book.functions.size() > 0, [&] { queueTimerCalls(state, due); });
    Array<DueCharacter>& again = state.dueAgain;  // a heap
    while (!due.empty() || !again.empty()) {
        Id id = 0;
        const bool isFirst = again.empty() || (!due.empty() && due.front() < again.front());
        if (isFirst) {
            id = due.front().id;
            due = due.subspan(1);
        } else {
            std::ranges::pop_heap(again, std::greater());
            id = again.back().id;
            again.pop_back();
        }
        const Timer timer = fireInstant(state, id, until, !isFirst);
        if (timer.time > until) continue;
        again.push_back({static_cast<std::int32_t>(timer.time - until), id});
        std::ranges::push_heap(again, std::greater());
    }
    handOutSignals(state);
}

}  // namespace throng::detail::gameplay
