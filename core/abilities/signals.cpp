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

void noteCount(State& state, Id id, Id tag, std::uint32_t before, std::uint32_t after) {
    const std::uint8_t uses = state.book.tags.uses(tag);
    const bool flipped = (before == 0) != (after == 0);
    if ((uses & (flipped ? kReportsGains | kReportsCounts : kReportsCounts)) != 0) {
        state.report({.kind = AbilityEventKind::TagChanged,
                      .character = state.live.at(id),
                      .tag = tagHandle(tag),
                      .value = static_cast<float>(after),
                      .previous = static_cast<float>(before)});
    }
    if (flipped && (uses & kChangesMobility) != 0) state.remobilize(id);
    if (flipped && (uses & kTriggers) != 0)
        state.signal({after != 0 ? Signal::Kind::TagGained : Signal::Kind::TagLost, id, tag});
}

void trigger(State& state, const Signal& signal, Id ability) {
    if (grantOf(state, signal.id, ability))
        activate(state, signal.id, ability, signal.payload,
                 signal.kind == Signal::Kind::Event ? Cause::Event : Cause::Call, state.now);
}

void deliverEvent(State& state, const Signal& signal) {
    const Rulebook& book = state.book;
    const Id id = signal.id;
    if (book.tags.nearestWith(signal.object, kReportsGains | kReportsCounts) != kNoTag) {
        state.report({.kind = AbilityEventKind::GameplayEvent,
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
        const Character target = std::exchange(active.payload, signal.payload).target;
        if (!active.payload.target || active.payload.target == state.live.at(id))
            active.payload.target = target;
        active.clock = state.now;
        resume(state, id, slot);
    }
    for (Id tag = signal.object; tag != kNoTag; tag = book.tags.parentOf(tag)) {
        for (const TriggerRule& rule : triggersOf(book, tag)) {
            if (rule.kind == AbilityTrigger::Kind::Event) trigger(state, signal, rule.ability);
        }
    }
}

void deliverTagChange(State& state, const Signal& signal) {
    for (const TriggerRule& rule : triggersOf(state.book, signal.object)) {
        const bool isHeld = state.tagsOf(signal.id).count(state.book.tags, signal.object) != 0;
        const bool needsPresence = rule.kind == AbilityTrigger::Kind::TagPresent;
        if (signal.kind == Signal::Kind::TagGained) {
            if (needsPresence ? isHeld : rule.kind == AbilityTrigger::Kind::TagAdded)
                trigger(state, signal, rule.ability);
        } else if (needsPresence && !isHeld) {
            Change change(state, signal.id);
            cancelWhere(state, change, [&](Id ability) { return ability == rule.ability; });
            settle(state, change);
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

void changeTag(State& state, Change& change, Id tag, std::int64_t loose, int granted) {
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
    const TagTree& tree = state.book.tags;
    for (Id watched = tag; (watched = tree.nearestWith(watched, kWatched)) != kNoTag;
         watched = tree.parentOf(watched)) {
        const std::uint32_t count =
            tree.isLeaf(watched) ? after : state.tagsOf(change.id).count(tree, watched);
        noteCount(state, change.id, watched, count - after + before, count);
    }
}

void announceGrant(State& state, Id id, Id ability) {
    const AbilityRule& rule = state.book.abilities[ability];
    const bool starts =
        rule.activatesOnGrant || state.tagsOf(id).hasAny(state.book.tags, state.book.ids[rule.presenceTags]);
    if (starts && !grantOf(state, id, ability)) state.signal({Signal::Kind::Granted, id, ability});
}

void deliverSignals(State& state, std::size_t first) {
    const std::size_t end = state.signals.size();
    for (std::size_t i = first; i < end; ++i) {
        const Signal signal = state.signals[i];
        const bool isGrant = signal.kind == Signal::Kind::Granted;
        const ChainLink link(state, isGrant ? state.book.abilityNames : state.book.tags.names(),
                             signal.object);
        if (!link) break;
        if (isGrant) {
            trigger(state, signal, signal.object);
        } else if (signal.kind == Signal::Kind::Event) {
            deliverEvent(state, signal);
        } else {
            deliverTagChange(state, signal);
        }
        deliverSignals(state, end);
    }
    state.signals.resize(first);
}

}  // namespace throng::detail::gameplay
