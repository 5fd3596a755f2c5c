// The life of a lasting effect: stacking, inhibition and removal, and following each change through.
#include "core/abilities/operations.hpp"
#include "throng/spelling.hpp"

namespace throng::detail::gameplay {
namespace {

void raiseCues(Worker& worker, AbilityEventKind kind, Id id, Id slot) {
    State& state = worker.state;
    const ActiveRecord& record = state.effects.of(id)[slot];
    if (state.book.effects[record.effect].cues.empty()) return;
    Spec spec;
    state.effects.load(id, slot, spec);
    reportCues(worker, kind, id, spec, record.stacks, record.serial);
}

void startPeriod(Worker& worker, Id id, Id slot, bool executesNow) {
    State& state = worker.state;
    const ActiveRecord& record = state.effects.of(id)[slot];
    const EffectRule& rule = state.book.effects[record.effect];
    if (rule.isPeriodic)
        state.effects.setNextExecution(
            id, slot, worker.now + (executesNow ? 0 : periodOf(state.book, rule, record.level)));
}

/// Gives or takes all that an effect holds only while it is not inhibited.
void setInForce(Worker& worker, Change& change, Id slot, bool isInForce) {
    State& state = worker.state;
    const Rulebook& book = state.book;
    const ActiveRecord& record = state.effects.of(change.id)[slot];
    const EffectRule& rule = book.effects[record.effect];
    for (const GrantRule& grant : book.grants[isInForce ? rule.grants : Range()]) {
        announceGrant(worker, change.id, grant.ability);
        if (grant.end == GrantEnd::Keep)
            worker.faults.allocate([&] { grantOwn(state, change.id, grant.ability, record.level); });
    }
    state.effects.setInhibited(change.id, slot, !isInForce);
    change.dirty |= rule.aggregated;
    state.effects.plan(change.id, slot);
    for (const Id tag : book.ids[rule.grantedTags]) changeTag(worker, change, tag, 0, isInForce ? 1 : -1);
    raiseCues(worker, isInForce ? AbilityEventKind::CueAdded : AbilityEventKind::CueRemoved, change.id, slot);
    for (const GrantRule& grant : book.grants[rule.grants]) {
        if (!isInForce && grant.end == GrantEnd::Cancel) cancelUngranted(worker, change, grant.ability);
    }
}

void remove(Worker& worker, Change& change, Id slot, Ending ending) {
    State& state = worker.state;
    const ActiveRecord& record = state.effects.of(change.id)[slot];
    const EffectRule& rule = state.book.effects[record.effect];
    if (record.inhibited == 0) setInForce(worker, change, slot, false);
    if (rule.reportsEvents) {
        AbilityEvent event = eventAbout(state, AbilityEventKind::EffectRemoved, change.id, record);
        event.ending = ending;
        worker.report(event);
    }
    if (const Range own = ending == Ending::Finished ? rule.onExpiry : rule.onEarlyEnd;
        own.count + rule.onAnyEnd.count > 0) {
        Spec spec;
        state.effects.load(change.id, slot, spec);
        queueFollowUps(worker, spec, own);
        queueFollowUps(worker, spec, rule.onAnyEnd);
    }
    change.retires ? state.effects.retire(change.id, slot) : state.effects.erase(change.id, slot);
    change.dirty |= rule.aggregated;
    change.timersChanged = true;
}

void setStacks(Worker& worker, Change& change, Id slot, int stacks) {
    State& state = worker.state;
    const ActiveRecord& record = state.effects.of(change.id)[slot];
    const EffectRule& rule = state.book.effects[record.effect];
    const int before = record.stacks;
    state.effects.setStacks(change.id, slot, stacks);
    change.dirty |= rule.aggregated;
    state.effects.plan(change.id, slot);
    if (!rule.reportsEvents || stacks == before) return;
    AbilityEvent event = eventAbout(state, AbilityEventKind::EffectStacked, change.id, record);
    event.previous = static_cast<float>(before);
    worker.report(event);
}

/// Its slot, if it still follows `id`.
Id slotOfFollower(const State& state, Id id, const Follower& follower) {
    const Id target = follower.target.index;
    const Id slot =
        state.live.isLive(follower.target) ? state.effects.slotOf(target, follower.serial) : kNoId;
    return slot != kNoId && (target == id || state.effects.of(target)[slot].source == state.live.at(id))
               ? slot
               : kNoId;
}

/// May throw std::bad_alloc. Those that have ended are dropped whenever the list is full.
void addFollower(State& state, Id id, const Follower& follower) {
    if (state.followers.room(id) == 0) {
        const auto all = state.followers.of(id);
        const auto ended = std::ranges::remove_if(
            all, [&](const Follower& other) { return slotOfFollower(state, id, other) == kNoId; });
        state.followers.truncate(id, all.size() - ended.size());
        state.followers.reserve(id, 1 + state.followers.size(id) / 4);
    }
    const Id place = state.followers.append(id);
    state.followers.of(id)[place] = follower;
}

/// May throw std::bad_alloc. `earlier` is the stack that the spec joins, if any.
void follow(State& state, Id id, const Spec& spec, std::uint32_t serial, const ActiveRecord* earlier) {
    const EffectRule& rule = state.book.effects[spec.effect];
    if (!rule.followsSource && !rule.followsTarget) return;
    const Follower follower = {state.live.at(id), serial};
    if (earlier == nullptr) addFollower(state, id, follower);
    const bool isNewSource =
        spec.source != follower.target && (earlier == nullptr || earlier->source != spec.source);
    if (rule.followsSource && isNewSource && state.live.isLive(spec.source))
        addFollower(state, spec.source.index, follower);
}

Application addToStack(Worker& worker, Change& change, const Spec& spec, Id slot) {
    State& state = worker.state;
    const Id id = change.id;
    const EffectRule& rule = state.book.effects[spec.effect];
    const ActiveRecord& record = state.effects.of(id)[slot];
    const bool overflows = record.stacks >= rule.stackLimit;
    if (overflows) queueFollowUps(worker, spec, rule.onOverflow);
    if (overflows && rule.deniesOverflow) {
        if (rule.clearsOnOverflow) remove(worker, change, slot, Ending::Early);
        return {Refusal::Overflow};
    }
    if (!worker.faults.allocate([&] {
            follow(state, id, spec, record.serial, &record);
            state.effects.replace(id, slot, spec, worker.now);
        }))
        return {Refusal::Limit};
    if (rule.stackDuration != StackDuration::Keep)
        state.effects.setExpiry(
            id, slot,
            later(rule.stackDuration == StackDuration::Extend ? record.expiry : worker.now,
                  durationOf(spec)));
    if (rule.restartsPeriod) startPeriod(worker, id, slot, rule.executesOnApplication);
    change.timersChanged = true;
    setStacks(worker, change, slot, record.stacks + (overflows ? 0 : 1));
    if (record.inhibited == 0 && !rule.cuesOnlyForFirstStack)
        raiseCues(worker, AbilityEventKind::CueAdded, id, slot);
    return {Refusal::None, {state.live.at(id), record.serial}};
}

/// One pass over the effects that watch the character's tags. Returns the last whose state it changed.
Id reviewEffects(Worker& worker, Change& change) {
    State& state = worker.state;
    const Rulebook& book = state.book;
    if (state.effects.toScan(change.id, EffectTrait::WatchesTags).empty()) return kNoId;
    Id changed = kNoId;
    for (Id slot = 0; slot < state.effects.of(change.id).size(); ++slot) {
        const ActiveRecord& record = state.effects.of(change.id)[slot];
        const EffectRule& rule = book.effects[record.effect];
        if (!rule.watchesTags) continue;
        change.dirty |= rule.aggregated;
        if (rule.readsTargetTags) {
            Spec spec;
            state.effects.load(change.id, slot, spec);
            recomputeModifiers(worker, spec, change.id, slot);
        }
        const TagView tags = state.tagsOf(change.id);
        if (rule.removalTest != kNoId && book.passes(rule.removalTest, tags)) {
            changed = record.effect;
            remove(worker, change, slot--, Ending::Early);
        } else if (const bool passes = book.passes(rule.ongoingTest, tags);
                   passes == (record.inhibited != 0)) {
            changed = record.effect;
            setInForce(worker, change, slot, passes);
            if (!passes || rule.afterInhibition == AfterInhibition::KeepPeriod) continue;
            startPeriod(worker, change.id, slot, rule.afterInhibition == AfterInhibition::ExecuteAndReset);
            change.timersChanged = true;
        }
    }
    return changed;
}

void settleTags(Worker& worker, Change& change) {
    for (int pass = 1; std::exchange(change.tagsChanged, false); ++pass) {
        const Id changed = reviewEffects(worker, change);
        if (pass < kMaxChainDepth || !change.tagsChanged) continue;
        change.tagsChanged = false;
        noteLoop(worker, worker.state.book.effectNames, changed, "its tags keep switching it on and off");
    }
}

void queueFollowed(Worker& worker, Change& change) {
    bool& isQueued = worker.state.holders[change.id].isInFollowed;
    if (!std::exchange(change.followed, {}).empty() && !isQueued)
        isQueued = worker.faults.allocate([&] { worker.followed.push_back(change.id); });
}

/// Returns the last effect whose captures had changed; kNoId if none had.
Id updateFollowers(Worker& worker, Id id) {
    State& state = worker.state;
    Id changed = kNoId;
    for (const Follower& follower : state.followers.of(id)) {
        const Id target = follower.target.index;
        const Id slot = slotOfFollower(state, id, follower);
        if (slot == kNoId) continue;
        Spec spec;
        state.effects.load(target, slot, spec);
        if (!recapture(state, spec, target)) continue;
        changed = spec.effect;
        recomputeModifiers(worker, spec, target, slot);
        Change change(worker, target);
        change.dirty = state.book.effects[spec.effect].aggregated;
        settleAttributes(worker, change);
        queueFollowed(worker, change);
    }
    return changed;
}

/// In passes, each of which takes a character once, so that those who follow each other can converge.
/// Inlined, it would double the frame of settle(), which a task's stack may hold 32 times.
#if defined(_MSC_VER)
__declspec(noinline)
#else
__attribute__((noinline))
#endif
void settleFollowers(Worker& worker) {
    constexpr int kMaxPasses = 256;
    Id changed = kNoId;
    for (int pass = 0; !worker.followed.empty(); ++pass) {
        if (pass == kMaxPasses)
            noteLoop(worker, worker.state.book.effectNames, changed, "its live captures do not settle");
        const std::size_t count = worker.followed.size();
        for (std::size_t i = 0; i < count; ++i) {
            worker.state.holders[worker.followed[i]].isInFollowed = false;
            const Id effect = pass < kMaxPasses ? updateFollowers(worker, worker.followed[i]) : kNoId;
            if (effect != kNoId) changed = effect;
        }
        worker.followed.erase(worker.followed.begin(),
                              worker.followed.begin() + static_cast<std::ptrdiff_t>(count));
    }
}

}  // namespace

Time durationOf(const Spec& spec) {
    constexpr float kInPlaceOfNone = 0.1F;
    const float seconds = spec.magnitudes.all().back();
    return toTime(seconds <= 0 ? kInPlaceOfNone : std::max(seconds, kShortestTimer));
}

AbilityEvent eventAbout(const State& state, AbilityEventKind kind, Id id, const ActiveRecord& record) {
    return {.kind = kind,
            .serial = record.serial,
            .character = state.live.at(id),
            .other = record.source,
            .effect = handleOf<Effect>(record.effect),
            .value = static_cast<float>(record.stacks)};
}

Application attach(Worker& worker, Change& change, const Spec& spec) {
    State& state = worker.state;
    const Id id = change.id;
    const Rulebook& book = state.book;
    const EffectRule& rule = book.effects[spec.effect];
    if (rule.stacking != Stacking::None) {
        if (const Id stack = state.effects.slotOfStack(id, spec.effect, spec.source); stack != kNoId)
            return addToStack(worker, change, spec, stack);
    }
    if (state.effects.of(id).size() == kMaxActiveEffects) {
        worker.faults.noteWith([&] {
            return fail(ErrorCode::LimitExceeded, "effect ", quote(book.effectNames[spec.effect]),
                        ": character ", id, " already has ", kMaxActiveEffects,
                        " active effects, which is the limit");
        });
        return {Refusal::Limit};
    }
    const std::uint32_t serial = state.nextSerial(id);
    Id slot = 0;
    if (!worker.faults.allocate([&] {
            provideTags(state, id, book.ids[rule.grantedTags]);
            follow(state, id, spec, serial, nullptr);
            state.effects.index(id);
            slot = state.effects.add(id, spec, serial, worker.now);
        }))
        return {Refusal::Limit};
    state.effects.setExpiry(id, slot, later(worker.now, durationOf(spec)));
    startPeriod(worker, id, slot, rule.executesOnApplication);
    state.effects.armNewest(id);
    change.dirty |= rule.aggregated;
    if (rule.ongoingTest == kNoId || book.passes(rule.ongoingTest, state.tagsOf(id)))
        setInForce(worker, change, slot, true);
    return {Refusal::None, {state.live.at(id), serial}};
}

void removeStacks(Worker& worker, Change& change, Id slot, int stacks) {
    if (worker.state.isReplica(change.id)) return;
    const int left = worker.state.effects.of(change.id)[slot].stacks - stacks;
    if (stacks == 0 || left <= 0) return remove(worker, change, slot, Ending::Early);
    setStacks(worker, change, slot, left);
}

void expire(Worker& worker, Change& change, Id slot) {
    State& state = worker.state;
    const ActiveRecord& record = state.effects.of(change.id)[slot];
    const StackExpiry policy = state.book.effects[record.effect].stackExpiry;
    if (policy == StackExpiry::ClearAll || (policy == StackExpiry::DropOne && record.stacks == 1))
        return remove(worker, change, slot, Ending::Finished);
    Spec spec;
    state.effects.load(change.id, slot, spec);
    state.effects.setExpiry(change.id, slot, later(record.expiry, durationOf(spec)));
    change.timersChanged = true;
    if (policy == StackExpiry::DropOne) setStacks(worker, change, slot, record.stacks - 1);
}

void settle(Worker& worker, Change& change) {
    State& state = worker.state;
    if (state.isReplica(change.id)) return;
    if (change.tagsChanged) settleTags(worker, change);
    settleAttributes(worker, change);
    if (std::exchange(change.timersChanged, false)) state.effects.arm(change.id);
    if (!change.followed.empty()) {
        queueFollowed(worker, change);
        settleFollowers(worker);
    }
    const std::size_t end = worker.followUps.size();
    if (end == change.firstFollowUp) return;
    for (std::size_t i = change.firstFollowUp; i < end; ++i) {
        Spec spec = worker.followUps[i];
        captureSource(state, spec);
        apply(worker, change.id, spec);
    }
    worker.followUps.resize(change.firstFollowUp);
}

}  // namespace throng::detail::gameplay
