// A step is a series of passes. In each, a worker changes only its own characters, or nobody changes and it
// may read anyone. So neither the order of the workers nor their threads can change a result.
#pragma once

#include "core/abilities/operations.hpp"

namespace throng::detail::gameplay {

/// Whether a task may take one more cause on this character, and has the memory for all that usually follows.
[[nodiscard]] bool hasRoom(const RangeWorker& worker, Id id);
/// If not, the task stops and leaves the rest of its range to the stepping thread, which may allocate.
[[nodiscard]] inline bool mayGoOn(const RangeWorker& worker, Id id) {
    return !worker.isInTask || hasRoom(worker, id);
}

/// Before a step. May throw std::bad_alloc.
void prepareWorkers(State& state);
/// Gives the workers their ranges, of the ids below this. May throw std::bad_alloc.
void divideIds(State& state, std::size_t idLimit);
/// Moves the calling thread's events to the workers, after those that they have.
void handOutEvents(State& state);

/// Returns false if its task has to stop.
using PassBody = bool (*)(const void* context, RangeWorker& worker);
/// For the workers in State::chosen.
void runChosen(State& state, bool usesTasks, PassBody body, const void* context);

/// Calls body(worker), as a PassBody, for each whose workOf(worker) is not zero. That counts roughly the
/// characters that it has to visit. Without `mayUseTasks` they run in order.
template <class WorkOf, class Body>
void runPass(State& state, bool mayUseTasks, const WorkOf& workOf, const Body& body) {
    constexpr std::size_t kLeastForTasks = 32;
    handOutEvents(state);
    state.chosen.clear();
    std::size_t work = 0;
    for (Id i = 0; i < state.rangeCount; ++i) {
        const std::size_t own = workOf(state.workers[i]);
        if (own > 0) state.chosen.push_back(i);
        work += own;
    }
    const auto run = [&](RangeWorker& worker) -> bool { return body(worker); };
    const PassBody call = [](const void* context, RangeWorker& worker) {
        return (*static_cast<decltype(&run)>(context))(worker);
    };
    runChosen(state, mayUseTasks && state.chosen.size() > 1 && work >= kLeastForTasks, call, &run);
}

/// Of a pass that reads something of everyone.
inline std::size_t scanningWork(const RangeWorker& worker) { return (worker.endId - worker.firstId) / 16; }

/// Whether abilities may run in tasks.
[[nodiscard]] inline bool areIndependent(const State& state) { return !state.book.abilitiesInteract; }

// visits.cpp

/// Marks the range's characters whose alarms have come.
void markAlarms(RangeWorker& worker);
/// Takes each of the range's busy characters through all that has come for it. It is a PassBody.
bool visitCharacters(RangeWorker& worker);

// lookups.cpp

/// Gives every listed lookup its outcome, and leaves it in `looked`.
void runLookups(State& state);
/// On the stepping thread: keeps what a contested pick found if that still has the tags, or else picks again.
void settleContest(State& state, Lookup& lookup);
/// While nobody changes: gives a Pick its outcome, which is None if the task has to stop. Returns whether
/// anyone was in its area, whatever their tags and whether or not they were in sight.
bool pickNow(RangeWorker& worker, Lookup& lookup);

// proximity.cpp

/// Raises a signal for each ability that is to start because someone is near.
void runProximityTriggers(State& state);

}  // namespace throng::detail::gameplay
