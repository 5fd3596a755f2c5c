// A step: the timers, and then rounds of passes until the abilities have nothing left to do.
#include "core/abilities/fetching.hpp"
#include "core/abilities/passes.hpp"

namespace throng::detail::gameplay {
namespace {

/// Searches that follow each other go this far in one step, and on in the next.
constexpr int kSearchRounds = 8;

/// Movement goes by the start of the step, so that an effect holds it for all of its duration.
void applyMobility(RangeWorker& worker) {
    State& state = worker.state;
    std::array<Id, kListed> room;
    for (Id next = worker.firstId; state.worldInterface != nullptr && next < worker.endId;)
        state.worldInterface->applyMobility(state.remobilized.list(next, worker.endId, room));
}

bool ringAlarms(RangeWorker& worker) {
    if (!worker.progress.hasMarked && worker.state.book.abilities.size() > 0) markAlarms(worker);
    return visitCharacters(worker);
}

/// Returns how many characters' timers are left to run in order, at the start of State::due.
std::size_t runShards(State& state, Time until, bool isFirst, bool ringsAlarms, Zone& zone) {
    runPass(state, true, scanningWork, [&](RangeWorker& worker) {
        if (!std::exchange(worker.progress.hasBegun, true)) {
            worker.slowItems = worker.dueTimers = 0;
            if (isFirst) applyMobility(worker);
        }
        return runTimers(worker, state.now, until) && (!ringsAlarms || ringAlarms(worker));
    });
    std::size_t count = 0;
    if (state.context.profiler == nullptr && !state.book.timersInteract) return count;
    for (const RangeWorker& worker : state.ranges()) {
        zone.slowItems += worker.slowItems;
        for (std::size_t i = 0; i < worker.dueTimers; ++i) state.due[count++] = state.due[worker.firstId + i];
    }
    return count;
}

/// In the order of the characters.
void takeDeferredSteps(State& state) {
    deliverSignals(state);
    for (RangeWorker& worker : state.ranges()) {
        std::ranges::sort(worker.deferred, {},
                          [](const Lookup& own) { return std::pair(own.id, own.serial); });
        for (Lookup& lookup : worker.deferred) {
            if (!isAwaited(state, lookup)) continue;
            if (lookup.outcome == Lookup::Outcome::Contested) settleContest(state, lookup);
            finishLookup(state, lookup);
        }
        worker.deferred.clear();
    }
}

/// What the workers have left to do.
struct Backlog {
    explicit Backlog(State& state) {
        std::ptrdiff_t pursuers = 0;
        for (RangeWorker& worker : state.ranges()) {
            commands |= !worker.box.commands.all.empty();
            visits |= worker.isBusy || !worker.looked.empty();
            lookups |= !worker.lookups.empty();
            clipOrders |= !worker.box.clipOrders.empty();
            deferred |= !worker.deferred.empty();
            if (worker.box.pursuers != 0) pursuers += std::exchange(worker.box.pursuers, 0);
        }
        if (pursuers != 0) state.worldInterface->addPursuers(pursuers);
    }

    bool commands = false, visits = false, lookups = false, clipOrders = false, deferred = false;
};

void runRounds(State& state) {
    const auto visitingWork = [](const RangeWorker& worker) {
        return worker.inbox.size() + worker.looked.size() + (worker.isBusy ? 1 : 0);
    };
    state.isInRounds = true;
    while (true) {
        const Backlog backlog(state);
        if (backlog.commands) {
            routeCommands(state);
        } else {
            state.causes = 0;
            state.consequences.clear();
        }
        if (backlog.commands || backlog.visits) {
            runPass(state, areIndependent(state), visitingWork, visitCharacters);
        } else if (backlog.lookups) {
            runLookups(state);
        } else if (backlog.clipOrders) {
            state.worldInterface->carryOutClipOrders(state.ranges());
        } else if (backlog.deferred || !state.signals.empty()) {
            takeDeferredSteps(state);
        } else {
            break;
        }
    }
    state.isInRounds = false;
}

/// For the profiler.
std::uint64_t takeStepCount(State& state) {
    std::uint64_t count = std::exchange(state.stepsTaken, 0);
    for (RangeWorker& worker : state.ranges()) count += std::exchange(worker.stepsTaken, 0);
    return count;
}

/// By character, and then in the order in which they happened.
bool publishEvents(RangeWorker& worker) {
    State& state = worker.state;
    const std::span events = std::span(state.published).subspan(worker.firstEvent, worker.pending.size());
    const auto idOf = [](const AbilityEvent& event) { return event.character.index; };
    if (std::ranges::is_sorted(worker.pending, {}, idOf)) {
        std::ranges::copy(worker.pending, events.begin());
    } else {
        Array<std::uint64_t>& order = worker.eventOrder;
        order.clear();
        for (const AbilityEvent& event : worker.pending)
            order.push_back(std::uint64_t{idOf(event)} << 32 | order.size());
        std::ranges::sort(order);
        for (std::size_t i = 0; i < order.size(); ++i)
            events[i] = worker.pending[static_cast<std::uint32_t>(order[i])];
    }
    worker.pending.clear();
    if (state.worldInterface != nullptr) state.worldInterface->addUserBits(events);
    return true;
}

}  // namespace

void State::prepareStep() {
    if (!hasRules) return;
    effects.indexIfRestored();
    prepareWorkers(*this);
    if (book.proximities.size() > 0) {
        const std::size_t ids = shardsFor(live.indexLimit()) * kShardSize;
        nearMarks.resize(ids, 0);
        unready.resize(ids, 0);
        proximityPauses.resize(ids, {});
    }
    if (!book.timersInteract) return;
    due.resize(shardsFor(live.indexLimit()) * kShardSize);
    reserveFor(dueAgain, due.size());
}

void State::step(float seconds) {
    const Time until = now + rounder(seconds);
    if (!hasRules) {
        now = until;
        return;
    }
    searchRoundsLeft = kSearchRounds;
    const bool hasAbilities = book.abilities.size() > 0;
    // Unless they can read others, a character's abilities need not wait for everyone's timers.
    const bool sharesPass = !book.timersInteract && areIndependent(*this);
    bool isFirst = true;
    do {
        const Time end = std::min(until, now + kLongestSlice);
        std::size_t left = 0;
        context.inZone(zones::kEffectTimers, holders.size(), [&](Zone& zone) {
            left = runShards(*this, end, isFirst, sharesPass && end == until, zone);
        });
        context.inZone(zones::kOrderedTimers, left, [&] { runTimersInOrder(*this, left, end); });
        now = end;
        isFirst = false;
    } while (now < until);
    context.inZone(zones::kAbilitySteps, hasAbilities ? holders.size() : 0, [&](Zone& zone) {
        if (!sharesPass) runPass(*this, areIndependent(*this), scanningWork, ringAlarms);
        if (book.proximities.size() > 0) runProximityTriggers(*this);
        runRounds(*this);
        if (context.profiler != nullptr) zone.items = takeStepCount(*this);
    });
    searchRoundsLeft = 0;
}

void State::react(std::span<const Event> events) {
    if (events.empty()) return;
    worldEvents = events;
    const auto share = [&](const RangeWorker& worker) -> std::size_t {
        const bool hasSome =
            worker.endId > events.front().character.index && worker.firstId <= events.back().character.index;
        return hasSome ? (events.size() + rangeCount - 1) / rangeCount : 0;
    };
    runPass(*this, areIndependent(*this), share, visitCharacters);
    worldEvents = {};
    runRounds(*this);
}

void State::publish() {
    handOutEvents(*this);
    const bool hasRoom = faults.allocate([&] {
        std::size_t count = 0;
        for (RangeWorker& worker : ranges()) {
            worker.firstEvent = std::exchange(count, count + worker.pending.size());
            reserveFor(worker.eventOrder, worker.pending.capacity());
        }
        reserveFor(published, count);
        published.resize(count);
    });
    if (hasRoom) {
        constexpr std::size_t kEventsAVisit = 8;
        const auto work = [](const RangeWorker& worker) {
            return (worker.pending.size() + kEventsAVisit - 1) / kEventsAVisit;
        };
        runPass(*this, true, work, publishEvents);
    } else {
        published.clear();
        for (RangeWorker& worker : ranges()) worker.pending.clear();
    }
    hasHandedOutEvents = false;
}

}  // namespace throng::detail::gameplay
