// Changing a character's tags, and what tags and gameplay events trigger.
#include "core/abilities/operations.hpp"

namespace throng::detail::gameplay {
namespace {

constexpr int kWatched = kTriggers | kChangesMobility | kReportsGains | kReportsCounts;
/// So that adding the granted count cannot overflow.
constexpr std::int64_t kMaxLooseCount = 1 << 30;

HeldTag* findHeldTag(State& state, Id id, Id tag) {
    const std::size_t place = state.tagPlaces.find(state.heldTags, id, &HeldTag::tag, tag);
    return place < state.heldTags.size(id) ? &state.heldTags.of(id)[place] : nullptr;
}

void noteCount(Worker& worker, Id id, Id tag, std::uint32_t before, std::uint32_t after) {
    State& state = worker.state;
    const std::uint8_t uses = state.book.tags.uses(tag);
    const bool flipped = (before == 0) != (after == 0);
    if ((uses & (flipped ? kReportsGains | kReportsCounts : kReportsCounts)) != 0) {
        worker.report({.kind = AbilityEventKind::TagChanged,
                       .character = state.live.at(id),
                       .tag = tagHandle(tag),
                       .value = static_cast<float>(after),
                       .previous = static_cast<float>(before)});
    }
    if (flipped && (uses & kChangesMobility) != 0) state.remobilize(id);
    if (flipped && (uses & kTriggers) != 0)
        worker.signal({after != 0 ? Signal::Kind::TagGained : Signal::Kind::TagLost, id, tag});
}

void trigger(Worker& worker, const Signal& signal, Id ability) {
    if (grantOf(worker.state, signal.id, ability))
        activate(worker, signal.id, ability, signal.payload,
                 signal.kind == Signal::Kind::Event ? Cause::Event : Cause::Call, worker.now);
}

void deliverEvent(Worker& worker, const Signal& signal) {
    State& state = worker.state;
    const Rulebook& book = state.book;
    const Id id = signal.id;
    if (book.tags.nearestWith(signal.object, kReportsGains | kReportsCounts) != kNoTag) {
        worker.report({.kind = AbilityEventKind::GameplayEvent,
                       .character = state.live.at(id),
                       .other = signal.payload.instigator,
                       .tag = tagHandle(signal.object),
                       .value = signal.payload.magnitude,
                       .place = signal.payload.place});
    }
    // Only those that were already waiting hear it. A new activation has a later serial.
    const std::uint32_t lastSerial = state.holders[id].lastSerial;
    for (Id slot = 0; slot < state.activations.size(id); ++slot) {
        AbilityRecord& active = state.activations.of(id)[slot];
        if (active.phase != AbilityRecord::Phase::Event ||
            active.serial - lastSerial - 1 < state.holders[id].lastSerial - lastSerial ||
            !book.tags.isWithin(signal.object,
                                book.steps[book.abilities[active.ability].steps.first + active.step].object))
            continue;
        Payload payload = signal.payload;
        if (!payload.target || payload.target == state.live.at(id)) payload.target = active.target;
        setPayload(worker, id, active, payload);
        active.clock = worker.now;
        resume(worker, id, slot);
    }
    for (Id tag = signal.object; tag != kNoTag; tag = book.tags.parentOf(tag)) {
        for (const TriggerRule& rule : triggersOf(book, tag)) {
            if (rule.kind == AbilityTrigger::Kind::Event) trigger(worker, signal, rule.ability);
        }
    }
}

void deliverTagChange(Worker& worker, const Signal& signal) {
    State& state = worker.state;
    for (const TriggerRule& rule : triggersOf(state.book, signal.object)) {
        const bool isHeld = state.tagsOf(signal.id).count(state.book.tags, signal.object) != 0;
        const bool needsPresence = rule.kind == AbilityTrigger::Kind::TagPresent;
        if (signal.kind == Signal::Kind::TagGained) {
            if (needsPresence ? isHeld : rule.kind == AbilityTrigger::Kind::TagAdded)
                trigger(worker, signal, rule.ability);
        } else if (needsPresence && !isHeld) {
            Change change(worker, signal.id);
            cancelWhere(worker, change, [&](Id ability) { return ability == rule.ability; });
            settle(worker, change);
        }
    }
}

}  // namespace

std::span<const TriggerRule> triggersOf(const Rulebook& book, Id tag) {
    const auto found = std::ranges::equal_range(book.triggers.all(), tag, {}, &TriggerRule::tag);
    return {found.begin(), found.end()};
}

void provideTags(State& state, Id id, std::span<const Id> tags) {
    for (const Id tag : tags) {
        if (findHeldTag(state, id, tag) == nullptr)
            state.tagPlaces.append(state.heldTags, id, &HeldTag::tag, {tag, 0, 0});
    }
}

void changeTag(Worker& worker, Change& change, Id tag, std::int64_t loose, int granted) {
    State& state = worker.state;
    HeldTag* const held = findHeldTag(state, change.id, tag);
    if (held == nullptr ||
        (state.isReplica(change.id) && state.book.tags.visibilityOf(tag) == Visibility::Server))
        return;
    const std::uint32_t before = held->count();
    held->loose =
        static_cast<std::uint32_t>(std::clamp<std::int64_t>(held->loose + loose, 0, kMaxLooseCount));
    held->granted += granted;
    const std::uint32_t after = held->count();
    if (after == before) return;
    change.tagsChanged |= before == 0 || after == 0;
    state.forgetUnready(change.id);
    const TagTree& tree = state.book.tags;
    for (Id watched = tag; (watched = tree.nearestWith(watched, kWatched)) != kNoTag;
         watched = tree.parentOf(watched)) {
        const std::uint32_t count =
            tree.isLeaf(watched) ? after : state.tagsOf(change.id).count(tree, watched);
        noteCount(worker, change.id, watched, count - after + before, count);
    }
}

void announceGrant(Worker& worker, Id id, Id ability) {
    State& state = worker.state;
    state.forgetUnready(id);
    const AbilityRule& rule = state.book.abilities[ability];
    const bool starts =
        rule.activatesOnGrant || state.tagsOf(id).hasAny(state.book.tags, state.book.ids[rule.presenceTags]);
    if (starts && !grantOf(state, id, ability)) worker.signal({Signal::Kind::Granted, id, ability});
}

void deliverSignals(Worker& worker, std::size_t first) {
    const std::size_t end = worker.signals.size();
    for (std::size_t i = first; i < end; ++i) {
        const Signal signal = worker.signals[i];
        if (worker.outbox != nullptr && signal.id != worker.visited) {  // by way of a live capture
            worker.state.signal(signal);
            continue;
        }
        const bool isGrant = signal.kind == Signal::Kind::Granted,
                   isNear = signal.kind == Signal::Kind::Proximity;
        const ChainLink link(
            worker, isGrant || isNear ? worker.state.book.abilityNames : worker.state.book.tags.names(),
            signal.object);
        if (!link) break;
        const int outerDepth = std::exchange(worker.signalDepth, worker.chainDepth);
        if (isGrant) {
            trigger(worker, signal, signal.object);
        } else if (isNear) {
            // Another that has just started may block it.
            if (refusalNear(worker, signal.id, signal.object, signal.payload.target) == Refusal::None)
                start(worker, signal.id, signal.object, signal.payload,
                      *grantOf(worker.state, signal.id, signal.object), worker.now);
        } else if (signal.kind == Signal::Kind::Event) {
            deliverEvent(worker, signal);
        } else {
            deliverTagChange(worker, signal);
        }
        worker.signalDepth = outerDepth;
        deliverSignals(worker, end);
    }
    worker.signals.resize(first);
}

}  // namespace throng::detail::gameplay
