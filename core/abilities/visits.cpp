// The pass in which characters act. Each takes what has come for it in one order: its timers' signals,
// others' commands, what it has looked up, its clips' events, and its waits that are over.
#include "core/abilities/fetching.hpp"
#include "core/abilities/passes.hpp"

namespace throng::detail::gameplay {
namespace {

using Phase = AbilityRecord::Phase;

Id characterOf(const Event& event) { return event.character.index; }

void markBusy(RangeWorker& worker) {
    State& state = worker.state;
    std::ranges::sort(worker.raised, {}, [](const Signal& own) { return std::pair(own.id, own.sequence); });
    std::ranges::sort(worker.inbox, {}, [](const CommandHeader& own) {
        return std::tuple(own.target, own.due, own.source, own.sequence);
    });
    for (const Signal& signal : worker.raised) state.busy.add(signal.id);
    for (const CommandHeader& header : worker.inbox) {
        state.busy.add(header.target);
        prefetch(state.workerOf(header.source).sent.all[header.command]);
    }
    for (const Lookup& lookup : worker.looked) state.busy.add(lookup.id);
    const std::span<const Event> events = state.worldEvents;
    auto event = std::ranges::lower_bound(events, worker.firstId, {}, characterOf);
    worker.progress.worldEvents = static_cast<std::uint32_t>(event - events.begin());
    for (; event != events.end() && characterOf(*event) < worker.endId; ++event) {
        if (isOfClip(*event)) state.busy.add(characterOf(*event));
    }
    worker.progress.nextId = worker.firstId;
    worker.isBusy = false;
}

/// The entries for one character of a list in the order of the ids. `next` only moves on.
template <class List, class IdOf>
auto entriesFor(Id id, const List& list, std::uint32_t& next, const IdOf& idOf) {
    while (next < list.size() && std::invoke(idOf, list[next]) < id) ++next;
    const std::uint32_t first = next;
    while (next < list.size() && std::invoke(idOf, list[next]) == id) ++next;
    return std::span(list).subspan(first, next - first);
}

/// Prefetches for the visits to come, in stages. Each is called with ascending ids.
class Fetcher {
public:
    explicit Fetcher(const RangeWorker& worker)
        : worker_(worker),
          state_(worker.state),
          ahead_(worker.progress),
          isReaction_(!state_.worldEvents.empty()) {}

    THRONG_FETCHER void heads(Id id) const {
        state_.activations.prefetchHead(id);
        prefetch(state_.alarms[id]);
        if (isReaction_) {
            state_.effects.prefetchHead(id);
            state_.live.prefetch({id});
        } else {
            prefetchHeads(state_, id);
            state_.ownGrants.prefetchHead(id);
        }
    }

    THRONG_FETCHER void lists(Id id) const {
        prefetchActivations(state_, id);
        if (isReaction_) return state_.worldInterface->expectClipEvent(id);
        state_.heldTags.prefetchList(id);
    }

    void steps(Id id) {
        if (isReaction_) return;
        const auto activations = state_.activations.of(id);
        if (!entriesFor(id, worker_.inbox, ahead_.headers, &CommandHeader::target).empty()) effects(id);
        if (!entriesFor(id, worker_.raised, ahead_.signals, &Signal::id).empty())
            state_.ownGrants.prefetchList(id);
        for (const Lookup& lookup : entriesFor(id, worker_.looked, ahead_.lookups, &Lookup::id))
            nextStep(id, activations[lookup.slot], lookup.found);
        for (const AbilityRecord& active : activations) {
            if (active.phase == Phase::Timer && active.clock <= worker_.now) nextStep(id, active, {});
        }
    }

private:
    THRONG_FETCHER void effects(Id id) const {
        state_.effects.prefetchList(id);
        state_.effects.prefetchTimers(id);
    }

    THRONG_FETCHER void nextStep(Id id, const AbilityRecord& active, Character found) const {
        const AbilityRule& rule = state_.book.abilities[active.ability];
        if (rule.steps.empty()) return;  // a later activation has the slot
        const StepRule& next = state_.book.steps[rule.steps.first + (active.step + 1U) % rule.steps.count];
        if (next.drives())
            state_.worldInterface->expectDrive(id, next.kind == StepKind::Seek ? found : Character());
        if (next.kind == StepKind::Activate) state_.ownGrants.prefetchList(id);
        if (next.kind == StepKind::Commit || next.kind == StepKind::Apply) effects(id);
    }

    const RangeWorker& worker_;
    const State& state_;
    RangeWorker::Progress ahead_;
    bool isReaction_;
};

class Visit {
public:
    Visit(RangeWorker& worker, Id id) : worker_(worker), state_(worker.state), id_(id) {
        worker.visited = id;
    }

    /// Returns false if the task has to stop. Another visit then goes on from there.
    bool run() {
        RangeWorker::Progress& done = worker_.progress;
        const auto raise = [&](const Signal& signal) {
            worker_.signal(signal);
            deliverSignals(worker_);
        };
        if (!takeEach(worker_.raised, done.signals, &Signal::id, raise) ||
            !takeEach(worker_.inbox, done.headers, &CommandHeader::target,
                      [&](const CommandHeader& header) { receive(worker_, header); }) ||
            !takeEach(worker_.looked, done.lookups, &Lookup::id,
                      [&](const Lookup& lookup) { use(lookup); }) ||
            !takeEach(state_.worldEvents, done.worldEvents, characterOf,
                      [&](const Event& event) { passOn(event); }))
            return false;
        for (Id slot = 0; (slot = review()) != kNoId;) {
            // What it has done to others comes first, and so does what they have done to it meanwhile.
            if (hasSent()) return worker_.isBusy = true;
            if (!mayGoOn(worker_, id_)) return false;
            resume(worker_, id_, slot);
            deliverSignals(worker_);
        }
        state_.busy.remove(id_);
        return true;
    }

private:
    /// Of a list in the order of the ids.
    template <class List, class IdOf, class Take>
    bool takeEach(const List& list, std::uint32_t& next, const IdOf& idOf, const Take& take) {
        for (; next < list.size() && std::invoke(idOf, list[next]) <= id_; ++next) {
            if (std::invoke(idOf, list[next]) != id_) continue;
            if (!mayGoOn(worker_, id_)) return false;
            take(list[next]);
        }
        return true;
    }

    [[nodiscard]] bool hasSent() const {
        return !worker_.box.headers.empty() && worker_.box.headers.back().source == id_;
    }

    void use(const Lookup& lookup) {
        if (!isAwaited(state_, lookup)) {
            if (lookup.plan.role == EngagePlan::Role::Bids) state_.worldInterface->slots().discard(lookup);
            return;
        }
        if (lookup.outcome != Lookup::Outcome::Contested) return finishLookup(worker_, lookup);
        list(worker_.deferred, lookup);
    }

    /// Once it has played or stopped a clip, the rest of the events are about an earlier one.
    void passOn(const Event& event) {
        const Array<ClipOrder>& orders = worker_.box.clipOrders;
        if (!isOfClip(event) || state_.activations.size(id_) == 0 ||
            (!orders.empty() && orders.back().targetData.owner.index == id_))
            return;
        if (const std::optional<ClipEventKind> kind = state_.worldInterface->meaningOf(event))
            notifyClipEvent(worker_, id_, event.clip, *kind);
    }

    /// Without the memory, it ends the activation and returns false.
    bool list(Array<Lookup>& lookups, const Lookup& lookup) {
        state_.activations.of(id_)[lookup.slot].phase = Phase::Listed;
        if (worker_.faults.allocate([&] { lookups.push_back(lookup); })) return true;
        endActivation(worker_, id_, lookup.slot, Ending::Failed);
        deliverSignals(worker_);
        return false;
    }

    /// Lists the steps that wait for another pass and sets the alarm. Returns the first wait to have ended.
    Id review() {
        const auto all = state_.activations.of(id_);
        const AbilityRecord* first = nullptr;
        bool searchesLater = false;
        for (Id slot = 0; slot < all.size(); ++slot) {
            const AbilityRecord& active = all[slot];
            if (active.phase == Phase::Timer) {
                if (first == nullptr ||
                    std::pair(active.clock, active.serial) < std::pair(first->clock, first->serial))
                    first = &active;
            } else if (active.phase == Phase::Search && state_.searchRoundsLeft == 0) {
                searchesLater = true;
            } else if (active.phase == Phase::Search || active.phase == Phase::Check ||
                       active.phase == Phase::Turn) {
                worker_.listsSearches |= active.phase == Phase::Search;
                const Id step = state_.book.abilities[active.ability].steps.first + active.step;
                if (!list(active.phase == Phase::Turn ? worker_.deferred : worker_.lookups,
                          {id_, slot, active.serial, step}))
                    return review();
            }
        }
        state_.alarms[id_] = searchesLater ? 0 : first != nullptr ? first->clock : kForever;
        return first != nullptr && first->clock <= worker_.now ? static_cast<Id>(first - all.data()) : kNoId;
    }

    RangeWorker& worker_;
    State& state_;
    Id id_;
};

}  // namespace

void markAlarms(RangeWorker& worker) {
    State& state = worker.state;
    const std::size_t end = std::min<std::size_t>(worker.endId, state.alarms.size());
    const Time now = worker.now;
    for (std::size_t first = worker.firstId; first < end; first += IdSet::kWordBits) {
        std::uint64_t word = 0;
        for (std::size_t i = 0; i < std::min<std::size_t>(IdSet::kWordBits, end - first); ++i) {
            if (i % 8 == 0) THRONG_PREFETCH(&state.alarms[first + i], 1024);
            word |= std::uint64_t{state.alarms[first + i] <= now} << i;
        }
        state.busy.words[first / IdSet::kWordBits] |= word;
    }
}

bool visitCharacters(RangeWorker& worker) {
    const State& state = worker.state;
    if (!std::exchange(worker.progress.hasMarked, true)) markBusy(worker);
    std::array<Id, kListed> room;
    Fetcher fetcher(worker);
    for (Id& next = worker.progress.nextId; next < worker.endId;) {
        const std::span<const Id> ids = state.busy.list(next, worker.endId, room);
        const std::size_t done = runPipelined(
            ids.size(), [&](std::size_t i) { return Visit(worker, ids[i]).run(); },
            [&](std::size_t i) THRONG_FETCHER_LAMBDA { fetcher.heads(ids[i]); },
            [&](std::size_t i) THRONG_FETCHER_LAMBDA { fetcher.lists(ids[i]); },
            [&](std::size_t i) THRONG_FETCHER_LAMBDA { fetcher.steps(ids[i]); });
        if (done == ids.size()) continue;
        next = ids[done];
        return false;
    }
    worker.raised.clear();
    worker.inbox.clear();
    worker.looked.clear();
    return true;
}

}  // namespace throng::detail::gameplay
