// The life of a lasting effect: stacking, inhibition and removal, and following each change through.
#include "core/abilities/operations.hpp"
#include "throng/spelling.hpp"

namespace throng::detail::gameplay {
namespace {

void raiseCues(State& state, AbilityEventKind kind, Id id, Id slot) {
    const ActiveRecord& record = state.effects.of(id)[slot];
    if (state.book.effects[record.effect].cues.empty()) return;
    Spec spec;
    state.effects.load(id, slot, spec);
    reportCues(state, kind, id, spec, record.stacks, record.serial);
}

void startPeriod(State& state, Id id, Id slot, bool executesNow) {
    const ActiveRecord& record = state.effects.of(id)[slot];
    const EffectRule& rule = state.book.effects[record.effect];
    if (rule.isPeriodic)
        state.effects.setNextExecution(
            id, slot, state.now + (executesNow ? 0 : periodOf(state.book, rule, record.level)));
}

/// Gives or takes all that an effect holds only while it is not inhibited.
void setInForce(State& state, Change& change, Id slot, bool isInForce) {
    const Rulebook& book = state.book;
    const ActiveRecord& record = state.effects.of(change.id)[slot];
    const EffectRule& rule = book.effects[record.effect];
    for (const GrantRule& grant : book.grants[isInForce ? rule.grants : Range()]) {
        announceGrant(state, change.id, grant.ability);
        if (grant.end == GrantEnd::Keep)
            state.faults.allocate([&] { grantOwn(state, change.id, grant.ability, record.level); });
    }
    state.effects.setInhibited(change.id, slot, !isInForce);
    change.dirty |= rule.aggregated;
    state.effects.plan(change.id, slot);
    for (const Id tag : book.ids[rule.grantedTags]) changeTag(state, change, tag, 0, isInForce ? 1 : -1);
    raiseCues(state, isInForce ? AbilityEventKind::CueAdded : AbilityEventKind::CueRemoved, change.id, slot);
    for (const GrantRule& grant : book.grants[rule.grants]) {
        if (!isInForce && grant.end == GrantEnd::Cancel) cancelUngranted(state, change, grant.ability);
    }
}

void remove(State& state, Change& change, Id slot, Ending ending) {
    const ActiveRecord& record = state.effects.of(change.id)[slot];
    const EffectRule& rule = state.book.effects[record.effect];
    if (record.inhibited == 0) setInForce(state, change, slot, false);
    if (rule.reportsEvents) {
        AbilityEvent event = eventAbout(state, AbilityEventKind::EffectRemoved, change.id, record);
        event.ending = ending;
        state.report(event);
    }
    if (const Range own = ending == Ending::Finished ? rule.onExpiry : rule.onEarlyEnd;
        own.count + rule.onAnyEnd.count > 0) {
        Spec spec;
        state.effects.load(change.id, slot, spec);
        queueFollowUps(state, spec, own);
        queueFollowUps(state, spec, rule.onAnyEnd);
    }
    change.retires ? state.effects.retire(change.id, slot) : state.effects.erase(change.id, slot);
    change.dirty |= rule.aggregated;
    change.timersChanged = true;
}

void setStacks(State& state, Change& change, Id slot, int stacks) {
    const ActiveRecord& record = state.effects.of(change.id)[slot];
    const EffectRule& rule = state.book.effects[record.effect];
    const int before = record.stacks;
    state.effects.setStacks(change.id, slot, stacks);
    change.dirty |= rule.aggregated;
    state.effects.plan(change.id, slot);
    if (!rule.reportsEvents || stacks == before) return;
    AbilityEvent event = eventAbout(state, AbilityEventKind::EffectStacked, change.id, record);
    event.previous = static_cast<float>(before);
    state.report(event);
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

Application addToStack(State& state, Change& change, const Spec& spec, Id slot) {
    const Id id = change.id;
    const EffectRule& rule = state.book.effects[spec.effect];
    const ActiveRecord& record = state.effects.of(id)[slot];
    const bool overflows = record.stacks >= rule.stackLimit;
    if (overflows) queueFollowUps(state, spec, rule.onOverflow);
    if (overflows && rule.deniesOverflow) {
        if (rule.clearsOnOverflow) remove(state, change, slot, Ending::Early);
        return {Refusal::Overflow};
    }
    if (!state.faults.allocate([&] {
            follow(state, id, spec, record.serial, &record);
            state.effects.replace(id, slot, spec, state.now);
        }))
        return {Refusal::Limit};
    if (rule.stackDuration != StackDuration::Keep)
        state.effects.setExpiry(
            id, slot,
            later(rule.stackDuration == StackDuration::Extend ? record.expiry : state.now, durationOf(spec)));
    if (rule.restartsPeriod) startPeriod(state, id, slot, rule.executesOnApplication);
    change.timersChanged = true;
    setStacks(state, change, slot, record.stacks + (overflows ? 0 : 1));
    if (record.inhibited == 0 && !rule.cuesOnlyForFirstStack)
        raiseCues(state, AbilityEventKind::CueAdded, id, slot);
    return {Refusal::None, {state.live.at(id), record.serial}};
}

/// One pass over the effects that watch the character's tags. Returns the last whose state it changed.
Id reviewEffects(State& state, Change& change) {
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
            recomputeModifiers(state, spec, change.id, slot);
        }
        const TagView tags = state.tagsOf(change.id);
        if (rule.removalTest != kNoId && book.passes(rule.removalTest, tags)) {
            changed = record.effect;
            remove(state, change, slot--, Ending::Early);
        } else if (const bool passes = book.passes(rule.ongoingTest, tags);
                   passes == (record.inhibited != 0)) {
            changed = record.effect;
            setInForce(state, change, slot, passes);
            if (!passes || rule.afterInhibition == AfterInhibition::KeepPeriod) continue;
            startPeriod(state, change.id, slot, rule.afterInhibition == AfterInhibition::ExecuteAndReset);
            change.timersChanged = true;
        }
    }
    return changed;
}

void settleTags(State& state, Change& change) {
    for (int pass = 1; std::exchange(change.tagsChanged, false); ++pass) {
        const Id changed = reviewEffects(state, change);
        if (pass < kMaxChainDepth || !change.tagsChanged) continue;
        change.tagsChanged = false;
        noteLoop(state, state.book.effectNames, changed, "its tags keep switching it on and off");
    }
}

void queueFollowed(State& state, Change& change) {
    bool& isQueued = state.holders[change.id].isInFollowed;
    if (!std::exchange(change.followed, {}).empty() && !isQueued)
        isQueued = state.faults.allocate([&] { state.followed.push_back(change.id); });
}

/// Returns the last effect whose captures had changed; kNoId if none had.
Id updateFollowers(State& state, Id id) {
    Id changed = kNoId;
    for (const Follower& follower : state.followers.of(id)) {
        const Id target = follower.target.index;
        const Id slot = slotOfFollower(state, id, follower);
        if (slot == kNoId) continue;
        Spec spec;
        state.effects.load(target, slot, spec);
        if (!recapture(state, spec, target)) continue;
        changed = spec.effect;
        recomputeModifiers(state, spec, target, slot);
        Change change(state, target);
        change.dirty = state.book.effects[spec.effect].aggregated;
        settleAttributes(state, change);
        queueFollowed(state, change);
    }
    return changed;
}

/// In passes, each of which takes a character once, so that those who follow each other can converge.
void settleFollowers(State& state) {
    constexpr int kMaxPasses = 256;
    Id changed = kNoId;
    for (int pass = 0; !state.followed.empty(); ++pass) {
        if (pass == kMaxPasses)
            noteLoop(state, state.book.effectNames, changed, "its live captures do not settle");
        const std::size_t count = state.followed.size();
        for (std::size_t i = 0; i < count; ++i) {
            state.holders[state.followed[i]].isInFollowed = false;
            const Id effect = pass < kMaxPasses ? updateFollowers(state, state.followed[i]) : kNoId;
            if (effect != kNoId) changed = effect;
        }
        state.followed.erase(state.followed.begin(),
                             state.followed.begin() + static_cast<std::ptrdiff_t>(count));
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

Application attach(State& state, Change& change, const Spec& spec) {
    const Id id = change.id;
    const Rulebook& book = state.book;
    const EffectRule& rule = book.effects[spec.effect];
    if (rule.stacking != Stacking::None) {
        if (const Id stack = state.effects.slotOfStack(id, spec.effect, spec.source); stack != kNoId)
            return addToStack(state, change, spec, stack);
    }
    if (state.effects.of(id).size() == kMaxActiveEffects) {
        state.faults.noteWith([&] {
            return fail(ErrorCode::LimitExceeded, "effect ", quote(book.effectNames[spec.effect]),
                        ": character ", id, " already has ", kMaxActiveEffects,
                        " active effects, which is the limit");
        });
        return {Refusal::Limit};
    }
    const std::uint32_t serial = state.nextSerial(id);
    Id slot = 0;
    if (!state.faults.allocate([&] {
            provideTags(state, id, book.ids[rule.grantedTags]);
            follow(state, id, spec, serial, nullptr);
            state.effects.index(id);
            slot = state.effects.add(id, spec, serial, state.now);
        }))
        return {Refusal::Limit};
    state.effects.setExpiry(id, slot, later(state.now, durationOf(spec)));
    startPeriod(state, id, slot, rule.executesOnApplication);
    state.effects.armNewest(id);
    change.dirty |= rule.aggregated;
    if (rule.ongoingTest == kNoId || book.passes(rule.ongoingTest, state.tagsOf(id)))
        setInForce(state, change, slot, true);
    return {Refusal::None, {state.live.at(id), serial}};
}

void removeStacks(State& state, Change& change, Id slot, int stacks) {
    if (state.isReplica(change.id)) return;
    const int left = state.effects.of(change.id)[slot].stacks - stacks;
    if (stacks == 0 || left <= 0) return remove(state, change, slot, Ending::Early);
    setStacks(state, change, slot, left);
}

void expire(State& state, Change& change, Id slot) {
    const ActiveRecord& record = state.effects.of(change.id)[slot];
    const StackExpiry policy = state.book.effects[record.effect].stackExpiry;
    if (policy == StackExpiry::ClearAll || (policy == StackExpiry::DropOne && record.stacks == 1))
        return remove(state, change, slot, Ending::Finished);
    Spec spec;
    state.effects.load(change.id, slot, spec);
    state.effects.setExpiry(change.id, slot, later(record.expiry, durationOf(spec)));
    change.timersChanged = true;
    if (policy == StackExpiry::DropOne) setStacks(state, change, slot, record.stacks - 1);
}

void settle(State& state, Change& change) {
    if (state.isReplica(change.id)) return;
    if (change.tagsChanged) settleTags(state, change);
    settleAttributes(state, change);
    if (std::exchange(change.timersChanged, false)) state.effects.arm(change.id);
    if (!change.followed.empty()) {
        queueFollowed(state, change);
        settleFollowers(state);
    }
    const std::size_t end = state.followUps.size();
    if (end == change.firstFollowUp) return;
    for (std::size_t i = change.firstFollowUp; i < end; ++i) {
        Spec spec = state.followUps[i];
        captureSource(state, spec);
        apply(state, change.id, spec);
    }
    state.followUps.resize(change.firstFollowUp);
}

}  // namespace throng::detail::gameplay
