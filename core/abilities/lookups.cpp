// The pass in which characters look at others: picks, sweeps, areas, and tests of a target. Nobody changes in
// it. A step on an area sends its commands from here.
#include "core/abilities/fetching.hpp"
#include "core/abilities/passes.hpp"
#include "core/abilities/searches.hpp"

namespace throng::detail::gameplay {
namespace {

using Outcome = Lookup::Outcome;

/// Ids that a task can find at once.
constexpr std::size_t kRoom = 4096;
/// An area with more than this may be cheaper to search among only those who have its tags.
constexpr std::size_t kMostTested = 256;

/// A pick tests the sight of this many of the nearest, and then of one in this many, up to the last.
constexpr std::size_t kNearestSighted = 16, kLastSighted = simd::kMostNearest;

Search searchOf(const State& state, const Lookup& lookup) {
    if (lookup.slot == kNoId) return {state.book.steps[lookup.step], {state.live.at(lookup.id)}};
    return {state.book.steps[lookup.step],
            targetDataOf(state, lookup.id, state.activations.of(lookup.id)[lookup.slot])};
}

/// One lookup. Its calls return Outcome::None if the task has to stop.
class Look {
public:
    /// Unless it `isThorough`, it gives up on one that is wide.
    Look(Worker& worker, bool isInTask, bool isThorough, Lookup& lookup)
        : worker_(worker),
          state_(worker.state),
          lookup_(lookup),
          search_(searchOf(state_, lookup)),
          isInTask_(isInTask),
          isThorough_(isThorough) {}

    Outcome run(std::uint32_t sequence) {
        const StepRule& step = search_.step;
        if (step.kind == StepKind::Require)
            return outcomeOf(passesRequirement(worker_, lookup_.id, active(), step));
        if (step.kind == StepKind::Sweep) return sweep();
        if (step.kind == StepKind::Engage) return engage();
        if (step.kind == StepKind::Pick && step.search.halfAngle == 180) {
            if (const Outcome outcome = pickAmongNearest(); outcome != Outcome::Wide || !isThorough_)
                return outcome;
        }
        std::array<Id, kRoom + simd::kIdSlack> room;
        std::span<Id> ids = std::span(room).first(kRoom);
        const std::size_t count = searches().findAll(search_, ids);
        hasFoundAnyone |= count > 0;
        if (count > kMostTested && step.targetTest != kNoId && !isThorough_) return Outcome::Wide;
        if (count > kRoom) {
            if (isInTask_) return Outcome::None;
            if (!worker_.faults.allocate([&] { ids = searches().roomFor(count); })) return Outcome::Failed;
            ids = ids.first(searches().findAll(search_, ids));
        }
        ids = ids.first(count);
        const bool testsSight = step.search.needsSight && step.kind != StepKind::Pick;
        const auto isLeftOut = [&](Id id) {
            return !passes(id) || (testsSight && !searches().sees(search_, id));
        };
        ids = ids.first(count - std::ranges::remove_if(ids, isLeftOut).size());
        return step.kind == StepKind::Pick ? pickNearestOf(ids) : send(ids, sequence);
    }

    [[nodiscard]] bool passes(Id id) const {
        return hasTagsFor(state_, search_.step, id) && searches().reaches(search_, id);
    }

    bool hasFoundAnyone = false;

private:
    static Outcome outcomeOf(bool succeeded) { return succeeded ? Outcome::Succeeded : Outcome::Failed; }
    [[nodiscard]] Searches& searches() const { return state_.worldInterface->searches(); }
    [[nodiscard]] const AbilityRecord& active() const {
        return state_.activations.of(lookup_.id)[lookup_.slot];
    }

    Outcome engage() {
        if (!searches().isTurned(lookup_.id))
            return outcomeOf(state_.worldInterface->slots().plan(lookup_, search_.targetData.target));
        worker_.faults.note(guarded([&] {
            return invalid("the character with index ", lookup_.id,
                           " cannot engage, since its gravity is not down");
        }));
        return Outcome::Failed;
    }

    Outcome sweep() {
        const Result<Vec3d> end = searches().sweep(search_, lookup_.found);
        if (end) lookup_.place = *end;
        worker_.faults.note(end.status());
        return outcomeOf(end.ok());
    }

    /// For each who has the tags in turn, from the nearest.
    bool isPicked(Id id) {
        if (!search_.step.search.needsSight) return true;
        const std::size_t rank = ++ranked_;
        return (rank <= kNearestSighted || rank % kNearestSighted == 0) && searches().sees(search_, id);
    }

    /// It takes a few, in case the first have the wrong tags or are hidden.
    Outcome pickAmongNearest() {
        std::array<Id, kLastSighted> room;
        const std::size_t counts[] = {search_.step.targetTest == kNoId ? 1U : 4U, kNearestSighted,
                                      kLastSighted};
        std::size_t tried = 0;
        for (const std::size_t wanted : std::span(counts).first(search_.step.search.needsSight ? 3 : 2)) {
            const std::span<const Id> all = searches().findNearest(search_, std::span(room).first(wanted));
            const std::span<const Id> ids = all.subspan(std::exchange(tried, all.size()));
            hasFoundAnyone |= !all.empty();
            for (const Id id : ids) {
                state_.live.prefetch({id});
                state_.heldTags.prefetchList(id);
            }
            const auto found = std::ranges::find_if(ids, [&](Id id) { return passes(id) && isPicked(id); });
            if (found != ids.end()) lookup_.found = state_.live.at(*found);
            if (found != ids.end() || all.size() < wanted || ranked_ == kLastSighted)
                return outcomeOf(found != ids.end());
        }
        return Outcome::Wide;
    }

    Outcome pickNearestOf(std::span<const Id> ids) {
        std::array<std::uint64_t, kLastSighted + 1> heap;  // a distance's bits above an id
        const std::size_t most = search_.step.search.needsSight ? kLastSighted : 1;
        auto end = heap.begin();
        for (const Id id : ids) {
            *end = std::uint64_t{std::bit_cast<std::uint32_t>(searches().distanceTo(search_, id))} << 32 | id;
            std::push_heap(heap.begin(), ++end);
            if (static_cast<std::size_t>(end - heap.begin()) > most) std::pop_heap(heap.begin(), end--);
        }
        std::sort_heap(heap.begin(), end);
        ranked_ = 0;
        const auto found = std::find_if(
            heap.begin(), end, [&](std::uint64_t entry) { return isPicked(static_cast<Id>(entry)); });
        if (found != end) lookup_.found = state_.live.at(static_cast<Id>(*found));
        return outcomeOf(found != end);
    }

    Outcome send(std::span<const Id> ids, std::uint32_t sequence) {
        if (ids.empty()) return Outcome::Succeeded;
        const Array<CommandHeader>& headers = worker_.outbox->headers;
        if (isInTask_ && headers.capacity() - headers.size() < ids.size()) return Outcome::None;
        Act act;
        beginAct(worker_, lookup_.id, active(), act);
        post(worker_, act, ids, sequence);
        return Outcome::Succeeded;
    }

    Worker& worker_;
    const State& state_;
    Lookup& lookup_;
    Search search_;
    bool isInTask_, isThorough_;
    std::size_t ranked_ = 0;
};

/// Returns false if the task has to stop.
bool lookUpOne(RangeWorker& worker, std::uint32_t place, std::optional<Id> wideTest) {
    Lookup& lookup = worker.looked[place];
    const StepRule& step = worker.state.book.steps[lookup.step];
    if (wideTest ? lookup.outcome != Outcome::Wide || step.targetTest != *wideTest
                 : !isAwaited(worker.state, lookup))
        return true;
    if (step.recipient == Recipient::Area && !mayGoOn(worker, lookup.id)) return false;
    // Where one was wide, the next of its step most likely is too.
    const Outcome outcome = lookup.step == worker.progress.wideStep
                                ? Outcome::Wide
                                : Look(worker, worker.isInTask, wideTest.has_value(), lookup).run(place);
    if (outcome == Outcome::None) return false;
    lookup.outcome = outcome;
    if (outcome == Outcome::Wide) worker.progress.wideStep = lookup.step;
    worker.wideLookups += outcome == Outcome::Wide ? 1 : 0;
    worker.wideLookups -= wideTest ? 1 : 0;
    worker.claims += step.claims && outcome == Outcome::Succeeded ? 1 : 0;
    return true;
}

/// The first time for all of them, and afterwards for those that are wide and have the test.
bool lookUp(RangeWorker& worker, std::optional<Id> wideTest) {
    const State& state = worker.state;
    RangeWorker::Progress& progress = worker.progress;
    if (!wideTest && !std::exchange(progress.hasBegun, true)) {
        worker.wideLookups = worker.claims = 0;
        std::ranges::sort(worker.looked, {}, [](const Lookup& own) { return std::pair(own.id, own.serial); });
    }
    const std::span<const Lookup> left = std::span(worker.looked).subspan(progress.lookups);
    const Searches* const searches =
        state.worldInterface != nullptr ? &state.worldInterface->searches() : nullptr;
    const std::size_t done = runPipelined(
        left.size(),
        [&](std::size_t i) {
            return lookUpOne(worker, progress.lookups + static_cast<std::uint32_t>(i), wideTest);
        },
        [&](std::size_t i) THRONG_FETCHER_LAMBDA {
            state.activations.prefetchHead(left[i].id);
            state.live.prefetch({left[i].id});
            if (state.book.steps[left[i].step].kind == StepKind::Apply) prefetchHeads(state, left[i].id);
        },
        [&](std::size_t i) THRONG_FETCHER_LAMBDA {
            prefetch(state.activations.of(left[i].id)[left[i].slot]);
            if (searches != nullptr) searches->expect(left[i].id);
        });
    progress.lookups += static_cast<std::uint32_t>(done);
    return done == left.size();
}

template <class Visit>
void forEachWide(State& state, const Visit& visit) {
    for (const RangeWorker& worker : state.ranges()) {
        if (worker.looked.empty() || worker.wideLookups == 0) continue;
        for (const Lookup& lookup : worker.looked) {
            if (lookup.outcome == Outcome::Wide) visit(lookup, state.book.steps[lookup.step].targetTest);
        }
    }
}

/// Whether the wide lookups with this test would find more than there are in all, to judge by a few of them.
bool isWorthFiltering(State& state, Id test, std::size_t count) {
    constexpr std::size_t kLookupsATrial = 4;
    constexpr std::size_t kMostTrials = 4;
    const Searches& searches = state.worldInterface->searches();
    const std::size_t trials = std::min(count / kLookupsATrial, kMostTrials);
    std::uint64_t hits = 0;
    std::size_t tried = 0;
    std::size_t seen = 0;
    forEachWide(state, [&](const Lookup& lookup, Id own) {
        if (own != test || tried == trials || seen++ != tried * count / trials) return;
        std::array<Id, simd::kIdSlack> slack;
        hits += searches.findAll(searchOf(state, lookup), std::span(slack).first(0));
        ++tried;
    });
    return hits * count > std::uint64_t{trials} * searches.population();
}

/// A test at a time. Returns how many there were.
std::size_t runWideLookups(State& state, bool mayUseTasks) {
    for (std::size_t total = 0;;) {
        Id test = kNoId;
        std::size_t count = 0;
        forEachWide(state, [&](const Lookup& /*lookup*/, Id own) {
            if (count == 0) test = own;
            count += own == test ? 1 : 0;
        });
        if (count == 0) return total;
        total += count;
        Searches& searches = state.worldInterface->searches();
        if (test != kNoId && isWorthFiltering(state, test, count))
            state.faults.note(guarded([&] { return searches.beginFilter(state, test); }));
        runPass(
            state, mayUseTasks,
            [](const RangeWorker& worker) { return worker.looked.empty() ? 0 : worker.wideLookups; },
            [&](RangeWorker& worker) { return lookUp(worker, test); });
        searches.endFilter();
    }
}

/// Of those who have picked one character and may change its tags, only the first goes on at once.
void findContests(State& state) {
    for (const bool marks : {true, false}) {
        for (RangeWorker& worker : state.ranges()) {
            if (worker.looked.empty() || worker.claims == 0) continue;
            for (Lookup& lookup : worker.looked) {
                if (lookup.outcome == Outcome::Succeeded && state.book.steps[lookup.step].claims &&
                    std::exchange(state.holders[lookup.found.index].isClaimed, marks) && marks)
                    lookup.outcome = Outcome::Contested;
            }
        }
    }
}

}  // namespace

void runLookups(State& state) {
    std::size_t count = 0;
    bool searches = false;
    for (RangeWorker& worker : state.ranges()) {
        if (worker.lookups.empty()) continue;
        count += worker.lookups.size();
        searches |= std::exchange(worker.listsSearches, false);
        worker.looked.swap(worker.lookups);
        state.faults.allocate([&] { worker.lookups.reserve(worker.looked.capacity()); });
    }
    state.context.inZone(zones::kAbilitySearches, count, [&](Zone& zone) {
        state.searchRoundsLeft -= searches ? 1 : 0;
        if (Status ready =
                searches ? state.worldInterface->searches().prepare(state.book.hasSweeps) : Status();
            !ready) {
            state.faults.note(std::move(ready));
            for (RangeWorker& worker : state.ranges()) {
                std::ranges::sort(worker.looked, {}, &Lookup::id);
                for (Lookup& lookup : worker.looked) lookup.outcome = Outcome::Failed;
            }
            return;
        }
        const bool mayUseTasks = state.book.functions.size() == 0;
        state.isReadOnly = true;
        runPass(
            state, mayUseTasks, [](const RangeWorker& worker) { return worker.looked.size(); },
            [](RangeWorker& worker) { return lookUp(worker, std::nullopt); });
        zone.slowItems = runWideLookups(state, mayUseTasks);
        state.isReadOnly = false;
        if (state.book.hasClaims) findContests(state);
    });
}

bool pickNow(RangeWorker& worker, Lookup& lookup) {
    Look look(worker, worker.isInTask, true, lookup);
    lookup.outcome = look.run(0);
    return look.hasFoundAnyone;
}

void settleContest(State& state, Lookup& lookup) {
    Look look(state, false, true, lookup);
    if (look.passes(lookup.found.index)) {
        lookup.outcome = Outcome::Succeeded;
    } else {
        lookup.found = {};
        lookup.outcome = look.run(0);
    }
}

}  // namespace throng::detail::gameplay
