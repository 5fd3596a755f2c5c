// Abilities that wait for a time. Only those due soon are kept in order.
#include "core/abilities/fetching.hpp"
#include "core/abilities/operations.hpp"

namespace throng::detail::gameplay {
namespace {

/// An object, so that the heap's functions inline it.
constexpr auto kIsLater = [](const Alarm& a, const Alarm& b) {
    if (a.time != b.time) return a.time > b.time;
    return std::pair(a.waiter.owner.index, a.waiter.serial) >
           std::pair(b.waiter.owner.index, b.waiter.serial);
};

/// Short enough for a large crowd's heap to stay in the cache, and long enough that the rest are seldom read.
constexpr Time kLookAhead = kSecond / 16;

std::span<Alarm> heapOf(State& state) { return std::span(state.alarms).first(state.soonAlarms); }

/// As std::pop_heap, but the way down takes no branch.
Alarm popAlarm(State& state) {
    const std::span<Alarm> heap = heapOf(state);
    const Alarm first = heap.front();
    std::size_t hole = 0;
    for (std::size_t child = 1; child + 2 < heap.size(); child = 2 * hole + 1) {
        child += kIsLater(heap[child], heap[child + 1]) ? 1 : 0;
        heap[std::exchange(hole, child)] = heap[child];
    }
    if (const std::size_t child = 2 * hole + 1; child + 1 < heap.size())
        heap[std::exchange(hole, child)] = heap[child];
    heap[hole] = heap.back();
    std::ranges::push_heap(heap.first(hole + 1), kIsLater);
    state.alarms[--state.soonAlarms] = state.alarms.back();
    state.alarms.pop_back();
    return first;
}

/// For one that is not in the heap.
void admitIfSoon(State& state, Alarm& alarm) {
    if (alarm.time > state.alarmHorizon) return;
    std::swap(alarm, state.alarms[state.soonAlarms++]);
    std::ranges::push_heap(heapOf(state), kIsLater);
}

void advanceHorizon(State& state) {
    state.alarmHorizon = state.now + kLookAhead;
    for (Alarm& alarm : std::span(state.alarms).subspan(state.soonAlarms)) admitIfSoon(state, alarm);
}

void ring(State& state, const Waiter& waiter) {
    if (!isWaiting(state, waiter, AbilityRecord::Phase::Timer)) return;
    resume(state, waiter.owner.index, waiter.slot);
    deliverSignals(state);
}

}  // namespace

bool isWaiting(const State& state, const Waiter& waiter, AbilityRecord::Phase phase) {
    if (!state.live.isLive(waiter.owner)) return false;
    const AbilityRecord& active = state.activations.of(waiter.owner.index)[waiter.slot];
    return active.serial == waiter.serial && active.phase == phase;
}

/// Those of abilities that have ended are dropped whenever the heap is full.
void addAlarm(State& state, const Alarm& alarm) {
    Array<Alarm>& alarms = state.alarms;
    if (alarms.size() == alarms.capacity()) {
        std::erase_if(alarms, [&](const Alarm& other) {
            return !isWaiting(state, other.waiter, AbilityRecord::Phase::Timer);
        });
        orderAlarms(state);
        reserveFor(alarms, alarms.size() + alarms.size() / 4 + 1);
    }
    alarms.push_back(alarm);
    admitIfSoon(state, alarms.back());
}

void ringAlarms(State& state) {
    if (state.now > state.alarmHorizon) advanceHorizon(state);
    const auto isDue = [&] { return state.soonAlarms > 0 && state.alarms.front().time <= state.now; };
    while (isDue()) {
        Time times[kFetched];
        Waiter waiters[kFetched];
        std::size_t count = 0;
        for (; count < kFetched && isDue(); ++count) {
            const Alarm alarm = popAlarm(state);
            times[count] = alarm.time;
            waiters[count] = alarm.waiter;
        }
        prefetchHolders(state, ownersOf({waiters, count}));
        for (std::size_t i = 0; i < count; ++i) {
            // One that has rung may have set an alarm that comes before the rest.
            while (isDue() && kIsLater({times[i], waiters[i]}, state.alarms.front()))
                ring(state, popAlarm(state).waiter);
            ring(state, waiters[i]);
        }
    }
}

void orderAlarms(State& state) {
    state.soonAlarms = 0;
    advanceHorizon(state);
}

}  // namespace throng::detail::gameplay
