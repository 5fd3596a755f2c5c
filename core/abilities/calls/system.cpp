// Creating an AbilitySystem, its rules and names, and stepping it.
#include "core/abilities/calls/checks.hpp"
#include "core/abilities/rules/transaction.hpp"
#include "throng/spelling.hpp"

namespace throng {

using namespace detail;
using namespace detail::gameplay;

namespace {

template <class Kind>
Result<Kind> found(const NameTable& names, std::string_view name, Id id) {
    return guarded([&]() -> Result<Kind> {
        if (id == kNoId) return invalid(names.unknown(name));
        return handleOf<Kind>(id);
    });
}

template <class Kind>
std::string_view nameIn(const NameTable& names, Kind handle) {
    return isKnown(names, handle) ? names[handle.index] : std::string_view();
}

Status checkAlone(const State& state, std::string_view call) {
    return state.worldInterface == nullptr
               ? Status()
               : invalid("a world's abilities refuse ", call, "(); call the world's");
}

/// Without a world there are no types, and traits mean nothing.
Status checkTypes(const State& state, const std::vector<TagTraits>& all) {
    for (const auto& [tag, change] : all) {
        if (change.type == CharacterType() || state.worldInterface == nullptr) continue;
        if (const Status known = state.worldInterface->checkType(change.type); !known)
            return fail(known.code(), "the traits of tag ", quote(tag), ": ", known.message());
    }
    return {};
}

Status checkKinds(const State& state, const std::vector<CharacterKind>& kinds) {
    for (const CharacterKind& kind : kinds) {
        const Status known =
            state.worldInterface != nullptr ? state.worldInterface->checkType(kind.type) : Status();
        if (!known) return fail(known.code(), "kind ", quote(kind.name), ": ", known.message());
    }
    return {};
}

Status checkClips(const State& state, const std::vector<NamedClip>& clips) {
    for (const NamedClip& clip : clips) {
        const Status known = state.worldInterface != nullptr ? state.worldInterface->checkClip(clip.clip)
                                                             : invalid("it needs a world");
        if (!known) return fail(known.code(), "clip ", quote(clip.name), ": ", known.message());
    }
    return {};
}

}  // namespace

std::string_view name(Refusal refusal) {
    constexpr std::string_view kNames[] = {"none",
                                           "immune",
                                           "application_tags",
                                           "removal_tags",
                                           "chance",
                                           "overflow",
                                           "not_granted",
                                           "cooldown",
                                           "cost",
                                           "blocked_by_ability_tag",
                                           "has_blocked_tag",
                                           "lacks_required_tag",
                                           "source_tags",
                                           "target_tags",
                                           "input_blocked",
                                           "already_active",
                                           "not_active",
                                           "check",
                                           "limit",
                                           "remote",
                                           "security"};
    static_assert(std::size(kNames) == static_cast<std::size_t>(Refusal::Security) + 1);
    return refusal <= Refusal::Security ? kNames[static_cast<int>(refusal)] : "unknown";
}

std::string_view name(AbilityEventKind kind) {
    constexpr std::string_view kNames[] = {"tag_changed",
                                           "attribute_changed",
                                           "effect_applied",
                                           "effect_stacked",
                                           "effect_removed",
                                           "effect_blocked",
                                           "cue_executed",
                                           "cue_added",
                                           "cue_active",
                                           "cue_removed",
                                           "ability_activated",
                                           "ability_refused",
                                           "ability_committed",
                                           "ability_ended",
                                           "gameplay_event",
                                           "spawned",
                                           "removed"};
    static_assert(std::size(kNames) == kAbilityEventKinds);
    return static_cast<int>(kind) < kAbilityEventKinds ? kNames[static_cast<int>(kind)] : "unknown";
}

Result<AbilitySystem> AbilitySystem::create(const Runtime& runtime, std::uint64_t seed) {
    return guarded([&]() -> Result<AbilitySystem> {
        const Result<Context> context = Context::resolve(runtime);
        THRONG_TRY(context.status());
        return AbilitySystem(makeOwned<State>(context->allocator, *context, seed));
    });
}

Status AbilitySystem::define(const Rules& rules) {
    THRONG_LOCK(*state_->lock);
    return guarded([&]() -> Status {
        State& state = *state_;
        THRONG_TRY(checkClips(state, rules.clips));
        THRONG_TRY(checkTypes(state, rules.tagTraits));
        THRONG_TRY(checkKinds(state, rules.kinds));
        const Id firstNew = state.book.attributes.size();
        Transaction transaction(state.book);
        THRONG_TRY(transaction.compile(rules, state.worldInterface != nullptr));
        Defined defined(state.journal, &Fingerprints::rules, "AbilitySystem::define", rules);
        state.cover(state.live.indexLimit());
        Array<Array<Cell>> added(state.allocator);
        while (added.size() < rules.attributes.size())
            added.emplace_back(state.holders.size(), kAbsentCell, state.allocator);
        reserveFor(state.columns, state.book.attributes.size());

        for (Array<Cell>& column : added) state.columns.push_back(std::move(column));
        transaction.keep();
        state.hasRules = true;
        state.unready.clear();
        defined.keep();
        for (Id id = 0; id < state.live.indexLimit(); ++id) {
            if (state.live.at(id)) state.initialize(id, firstNew);
        }
        return state.faults.take();
    });
}

Result<Tag> AbilitySystem::findTag(std::string_view name) const {
    return found<Tag>(state_->book.tags.names(), name, state_->book.tags.find(name));
}
Result<Attribute> AbilitySystem::findAttribute(std::string_view name) const {
    return found<Attribute>(state_->book.attributeNames, name, state_->book.attributeNames.find(name));
}
Result<Effect> AbilitySystem::findEffect(std::string_view name) const {
    return found<Effect>(state_->book.effectNames, name, state_->book.effectNames.find(name));
}
Result<Ability> AbilitySystem::findAbility(std::string_view name) const {
    return found<Ability>(state_->book.abilityNames, name, state_->book.abilityNames.find(name));
}

bool AbilitySystem::knowsTag(std::string_view name) const { return state_->book.tags.find(name) != kNoId; }

std::size_t AbilitySystem::attributeCount() const { return state_->book.attributes.size(); }

std::string_view AbilitySystem::nameOf(Tag tag) const { return nameIn(state_->book.tags.names(), tag); }
std::string_view AbilitySystem::nameOf(Attribute attribute) const {
    return nameIn(state_->book.attributeNames, attribute);
}
std::string_view AbilitySystem::nameOf(Effect effect) const {
    return nameIn(state_->book.effectNames, effect);
}
std::string_view AbilitySystem::nameOf(Ability ability) const {
    return nameIn(state_->book.abilityNames, ability);
}
std::string_view AbilitySystem::uiTextOf(Effect effect) const {
    const Rulebook& book = state_->book;
    return isKnown(book.effectNames, effect) ? book.texts[book.effects[effect.index].uiText]
                                             : std::string_view();
}

std::span<const AbilityEvent> AbilitySystem::events() const { return state_->published; }
double AbilitySystem::seconds() const { return toSeconds(state_->now); }
std::size_t AbilitySystem::activeEffectCount() const { return state_->effects.count(); }
std::size_t AbilitySystem::memoryBytes() const { return state_->memoryBytes(); }
std::uint64_t AbilitySystem::stateHash() const {
    const StandardFloatMode floatMode;
    return state_->hash(0);
}

Status AbilitySystem::spawn(std::span<Character> handles) {
    THRONG_LOCK(*state_->lock);
    return guarded([&]() -> Status {
        State& state = *state_;
        THRONG_TRY(checkAlone(state, "spawn"));
        if (handles.size() > kMaxCharacters - state.live.liveCount()) {
            return fail(ErrorCode::LimitExceeded, "there would be ", state.live.liveCount() + handles.size(),
                        " characters; the limit is ", kMaxCharacters);
        }
        state.ownCharacters.reserve(handles.size());
        if (state.hasRules) state.cover(state.live.indexLimit(handles.size()));
        for (Character& handle : handles) {
            handle = state.ownCharacters.issue();
            if (state.hasRules) state.initialize(handle.index);
        }
        return state.faults.take();
    });
}

Status AbilitySystem::remove(std::span<const Character> characters) {
    THRONG_LOCK(*state_->lock);
    return guarded([&]() -> Status {
        THRONG_TRY(checkAlone(*state_, "remove"));
        THRONG_TRY(checkLive(*state_, characters));
        for (const Character character : characters) {
            if (!state_->live.isLive(character)) continue;  // it may be listed twice
            state_->forget(character.index);
            state_->ownCharacters.retire(character);
        }
        return {};
    });
}

Status AbilitySystem::step(float seconds) {
    THRONG_LOCK(*state_->lock);
    return guarded([&]() -> Status {
        THRONG_TRY(checkAlone(*state_, "step"));
        THRONG_TRY(checkRange("the step's length in seconds", seconds, 0, kMaxStepSeconds));
        state_->prepareStep();
        state_->step(seconds);
        state_->publish();
        return state_->faults.take();
    });
}

}  // namespace throng
