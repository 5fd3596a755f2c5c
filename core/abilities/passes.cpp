// Running a pass in tasks, and the memory for that.
#include "core/abilities/passes.hpp"

namespace throng::detail::gameplay {
namespace {

constexpr std::size_t kMostWorkers = 96;
/// Elements of a shard's lists.
constexpr std::int32_t kSpareElements = 8;

/// How many more a task's array must hold.
template <class T>
constexpr std::size_t kSpare = sizeof(T) > 256 ? 4
                               : sizeof(T) > 4 ? 12
                                               : 128;

template <class Self, class Visit>
void forEachList(Self& state, const Visit& visit) {
    visit(state.heldTags);
    visit(state.ownGrants);
    visit(state.activations);
    visit(state.activationExtras);
    if (state.book.hasFollowers) visit(state.followers);
}

template <class Element>
std::int32_t countIn(const Lists<Element>& lists, std::size_t shard) {
    std::int32_t count = 0;
    for (const simd::ListHead& head : lists.heads().subspan(shard * kShardSize, kShardSize))
        count += head.count;
    return count;
}

/// Growing a shard is serial, so it should be rare.
template <class Element>
std::int32_t expectedGrowth(const State& /*state*/, const Lists<Element>& lists, std::size_t shard) {
    return countIn(lists, shard) / 2;
}

/// Activations are large, and most abilities have one at most.
std::int32_t expectedGrowth(const State& state, const Lists<AbilityRecord>& lists, std::size_t shard) {
    const std::int32_t count = countIn(lists, shard);
    return std::clamp((countIn(state.ownGrants, shard) * 3 / 4 - count) * 7 / 8, 0, 2 * count);
}

/// So that the next task gets further. It does no harm if this fails.
void provideRoom(RangeWorker& worker) {
    State& state = worker.state;
    try {
        RangeWorker::forEachArray(worker, []<class T>(Array<T>& array) {
            if (array.capacity() < array.size() + 2 * kSpare<T>)
                array.reserve(3 * array.size() + 4 * kSpare<T>);  // a range's counts vary widely by tick
        });
        for (std::size_t shard = worker.firstId / kShardSize; shard < worker.endId / kShardSize; ++shard) {
            state.effects.provide(shard);
            forEachList(state, [&](auto& lists) {
                if (!lists.hasRoom(shard, kSpareElements))
                    lists.provide(shard, kSpareElements + expectedGrowth(state, lists, shard));
            });
        }
    } catch (const std::bad_alloc&) {
        return;
    }
}

void repay(State& state) {
    for (RangeWorker& worker : state.ranges())
        RangeWorker::forEachArray(worker, [&](auto& array) { state.memory.repay(array); });
    state.effects.repay();
    forEachList(state, [&](auto& lists) { lists.repay(state.memory); });
}

/// Moves the workers' events back to the calling thread, before those that it has.
void takeBackEvents(State& state) {
    for (RangeWorker& worker : state.ranges().first(state.hasHandedOutEvents ? state.rangeCount : 0)) {
        state.pending.insert(state.pending.begin(), worker.pending.begin(), worker.pending.end());
        worker.pending.clear();
    }
    state.hasHandedOutEvents = false;
}

void beginPass(RangeWorker& worker, bool isInTask) {
    worker.progress = {};
    worker.isInTask = isInTask;
    worker.now = worker.state.now;
}

/// Returns whether all have finished without a fault.
bool runTasks(State& state, bool begins, PassBody body, const void* context) {
    std::atomic<bool> leavesSomething = false;
    state.memory.beginTasks();
    state.context.forEachTask(state.chosen.size(), [&](std::size_t task) {
        RangeWorker& worker = state.workers[state.chosen[task]];
        if (begins) beginPass(worker, true);
        if (!worker.progress.isDone) worker.progress.isDone = body(context, worker);
        if (!worker.progress.isDone || !worker.faults.isEmpty())
            leavesSomething.store(true, std::memory_order_relaxed);
    });
    if (state.memory.endTasks()) state.faults.allocate([&] { repay(state); });
    return !leavesSomething;
}

}  // namespace

bool hasRoom(const RangeWorker& worker, Id id) {
    const NetworkRole* const network = worker.state.network;
    bool hasAll = worker.state.effects.hasRoom(id) && (network == nullptr || !network->concerns(id));
    RangeWorker::forEachArray(worker, [&]<class T>(const Array<T>& array) {
        hasAll &= array.capacity() - array.size() >= kSpare<T>;
    });
    forEachList(worker.state,
                [&](const auto& lists) { hasAll &= lists.hasRoom(id / kShardSize, kSpareElements); });
    return hasAll;
}

void prepareWorkers(State& state) {
    const std::size_t idLimit = state.live.indexLimit();
    state.effects.cover(idLimit, state.now);
    forEachList(state, [&](auto& lists) { lists.cover(idLimit); });
    takeBackEvents(state);  // an aborted step leaves its own
    divideIds(state, idLimit);
}

void divideIds(State& state, std::size_t idLimit) {
    const std::size_t shards = shardsFor(idLimit);
    const std::size_t ids = kShardSize * std::max<std::size_t>((shards + kMostWorkers - 1) / kMostWorkers, 1);
    const std::size_t count = (idLimit + ids - 1) / ids;
    const auto endOf = [&](std::size_t i) {
        return static_cast<Id>(std::min((i + 1) * ids, shards * kShardSize));
    };
    if (count == state.rangeCount && ids == state.idsAWorker &&
        (count == 0 || state.workers[count - 1].endId == endOf(count - 1)))
        return;
    takeBackEvents(state);
    reserveFor(state.chosen, count);
    reserveFor(state.workers, count);
    while (state.workers.size() < count) state.workers.emplace_back(state, state.memory);
    state.rangeCount = count;
    state.idsAWorker = ids;
    for (std::size_t i = 0; i < count; ++i) {
        RangeWorker& worker = state.workers[i];
        worker.outbox = &worker.box;
        worker.firstId = static_cast<Id>(i * ids);
        worker.endId = endOf(i);
    }
}

void handOutEvents(State& state) {
    state.hasHandedOutEvents = true;
    state.faults.allocate([&] {
        for (const AbilityEvent& event : state.pending)
            state.workerOf(event.character.index).pending.push_back(event);
    });
    state.pending.clear();
}

void runChosen(State& state, bool usesTasks, PassBody body, const void* context) {
    if (usesTasks && runTasks(state, true, body, context)) return;
    // Those that stopped get more memory, and if there are several, a second try.
    const auto hasStopped = [&](Id chosen) { return usesTasks && !state.workers[chosen].progress.isDone; };
    for (const Id chosen : state.chosen) {
        if (hasStopped(chosen)) provideRoom(state.workers[chosen]);
    }
    if (std::ranges::count_if(state.chosen, hasStopped) > 1) runTasks(state, false, body, context);
    for (const Id chosen : state.chosen) {
        RangeWorker& worker = state.workers[chosen];
        if (!usesTasks) beginPass(worker, false);
        if (!worker.progress.isDone) {
            worker.isInTask = false;
            body(context, worker);
            if (usesTasks) provideRoom(worker);
        }
        if (!worker.faults.isEmpty()) state.faults.note(worker.faults.take());
    }
}

}  // namespace throng::detail::gameplay
