// Starts abilities when someone is near. Only those whom the broad phase has marked are looked at, and of
// those only the ones whose ability could start search the octree.
#include "core/abilities/passes.hpp"
#include "core/abilities/searches.hpp"

namespace throng::detail::gameplay {
namespace {

std::uint32_t pauseBitOf(Id trigger) { return 1U << trigger % 32; }

/// It notes a refusal that lasts until the character's tags, grants or activations change.
bool isReady(Worker& worker, Id id, Id trigger) {
    State& state = worker.state;
    const Refusal refusal = refusalNear(worker, id, state.book.proximities[trigger].ability, {});
    const bool lasts = refusal == Refusal::NotGranted || refusal == Refusal::AlreadyActive ||
                       refusal == Refusal::Cooldown || refusal == Refusal::HasBlockedTag ||
                       refusal == Refusal::LacksRequiredTag;
    // No other trigger may share its bit, and a client changes its replicas in other ways.
    if (lasts && trigger < 8 && trigger + 8 >= state.book.proximities.size() && !state.isReplica(id))
        state.unready[id] |= static_cast<std::uint8_t>(1U << trigger);
    return refusal == Refusal::None;
}

/// Returns false, having changed nothing, if the task has to stop.
bool lookAround(RangeWorker& worker, Id id) {
    State& state = worker.state;
    const Rulebook& book = state.book;
    const ProximityPause pause = state.proximityPauses[id];
    const std::uint32_t paused = pause.until > worker.now ? pause.triggers : 0;
    const std::size_t firstSignal = worker.raised.size();
    for (Id i = 0; i < book.proximities.size(); ++i) {
        const auto [ability, pick] = book.proximities[i];
        if ((state.nearMarks[id] >> i % 8 & 1) == 0 || (paused & pauseBitOf(i)) != 0 ||
            !isReady(worker, id, i))
            continue;
        Lookup lookup = {id, kNoId, 0, pick};
        const bool hasFoundAnyone = mayGoOn(worker, id) && pickNow(worker, lookup);
        if (lookup.outcome == Lookup::Outcome::None) {
            worker.raised.resize(firstSignal);
            state.proximityPauses[id] = pause;
            return false;
        }
        if (lookup.found && (!book.abilities[ability].check.readsTarget ||
                             refusalNear(worker, id, ability, lookup.found) == Refusal::None)) {
            const Signal signal = {Signal::Kind::Proximity, id, ability, {.target = lookup.found}, i};
            worker.isBusy |= worker.faults.allocate([&] { worker.raised.push_back(signal); });
        } else if (hasFoundAnyone) {
            pauseProximity(worker, id, i);
        }
    }
    return true;
}

bool lookAroundMarked(RangeWorker& worker) {
    const std::span<std::uint8_t> marks = worker.state.nearMarks;
    Id& first = worker.progress.nextId;
    for (first = std::max(first, worker.firstId); first < worker.endId; first += sizeof(std::uint64_t)) {
        std::uint64_t word = 0;
        std::memcpy(&word, &marks[first], sizeof word);
        for (Id id = first; word != 0 && id < first + sizeof word; ++id) {
            if (marks[id] != 0 && !lookAround(worker, id)) return false;
            marks[id] = 0;
        }
    }
    return true;
}

}  // namespace

void pauseProximity(Worker& worker, Id id, Id trigger, Time least) {
    ProximityPause& pause = worker.state.proximityPauses[id];
    const Time until = worker.now + least + least * (id * 0x9E3779B9U >> 24) / 256;
    if (pause.until <= worker.now) pause = {until};
    pause.triggers |= pauseBitOf(trigger);
}

void runProximityTriggers(State& state) {
    Searches& searches = state.worldInterface->searches();
    if (Status ready = searches.prepare(false); !ready) return state.faults.note(std::move(ready));
    searches.markNear(state);
    state.isReadOnly = true;
    runPass(state, state.book.functions.size() == 0, scanningWork, lookAroundMarked);
    state.isReadOnly = false;
}

}  // namespace throng::detail::gameplay
