// Builds tags, attributes, effects and abilities from their stored forms, with the timers and caches that
// follow.
#include "core/abilities/operations.hpp"
#include "core/abilities/stored_forms.hpp"

namespace throng::detail::gameplay {
namespace {

using Wait = AbilityRecord::Phase;

/// Some 5,000 years.
constexpr Time kLatestTime = Time{1} << 60;
/// How far a script that searches may have fallen behind. It catches up a wait at a time.
constexpr Time kLongestLag = 86'400 * kSecond;

bool isMagnitude(float value) { return std::abs(value) <= kMaxMagnitude; }
bool isLevel(float level) { return std::abs(level) <= kMaxLevel; }

/// Gives the character's list convert(row) for each.
template <class T, class Row, class Convert>
void fillList(Lists<T>& lists, Id id, Rows<Row> rows, const Convert& convert) {
    if (rows.empty()) return;
    lists.reserve(id, rows.size());
    lists.append(id, rows.size());
    std::ranges::transform(rows, lists.of(id).begin(), convert);
}

class Loader {
public:
    explicit Loader(State& made) : state_(made), book_(made.book) {}

    void addHolder(Id id, const StoredHolder& stored) {
        state_.holders[id] = {stored.lastSerial, stored.draws, stored.blockedInputs};
        if (stored.isRemobilized) state_.remobilize(id);
        if (stored.isLeaving) state_.leaving.add(id);
        fillList(state_.heldTags, id, stored.tags, [&](const HeldTag& held) {
            return HeldTag{checkedTag(held.tag), held.loose, held.granted};
        });
        demand(stored.effects.size() <= kMaxActiveEffects, "a character has too many effects");
        for (const StoredEffect& effect : stored.effects) addEffect(id, effect);
        if (!stored.effects.empty()) state_.effects.arm(id);
        state_.effects.index(id);  // for finding the followers
        setAttributes(id, stored.attributes);
        fillList(state_.ownGrants, id, stored.grants, [&](const OwnGrant& grant) {
            demand(grant.ability < book_.abilities.size() && isLevel(grant.level), "a grant is unknown");
            return grant;
        });
        fillList(state_.activations, id, stored.activations, [&](const StoredActivation& own) {
            const AbilityRecord active = activationOf(own);
            if (active.phase == Wait::Spawn) state_.spawning.add(id);
            if (active.phase == Wait::Timer || active.phase == Wait::Search)
                state_.alarms[id] =
                    std::min(state_.alarms[id], active.phase == Wait::Timer ? active.clock : 0);
            return active;
        });
        for (std::size_t slot = 0; slot < stored.activations.size(); ++slot) {
            const StoredActivation& own = stored.activations[slot];
            state_.setExtras(id, state_.activations.of(id)[slot], own.lastingCues, own.place);
        }
    }

    /// Once everyone has their effects.
    void addFollowers(Id id, Rows<ActiveEffect> followers) {
        fillList(state_.followers, id, followers, [&](const ActiveEffect& own) {
            const Id target = own.owner.index;
            const Id slot = state_.live.isLive(own.owner) ? state_.effects.slotOf(target, own.serial) : kNoId;
            demand(slot != kNoId && book_.effects[state_.effects.of(target)[slot].effect].hasCode,
                   "an effect has nothing to follow");
            return Follower{own.owner, own.serial};
        });
    }

    /// `isLasting` for one that has been applied, and otherwise it has only been prepared.
    void loadSpec(const StoredSpec& stored, bool isLasting, Spec& spec) const {
        demand(stored.effect < book_.effects.size() && isLevel(stored.level), "an effect is unknown");
        const EffectRule& rule = book_.effects[stored.effect];
        demand(stored.captured.size() == (isLasting && !rule.hasCode ? 0 : rule.captures.count) &&
                   stored.magnitudes.size() == (isLasting && rule.hasCode ? rule.modifiers.count + 1 : 0),
               "an effect's numbers do not match its definition");
        spec.effect = stored.effect;
        spec.level = stored.level;
        spec.source = stored.source;
        bool fits = true;
        for (const auto& [tag, value] : stored.callers)
            fits &= isMagnitude(value) && spec.callers.add({checkedTag(tag), value});
        for (const Id tag : stored.sourceTags) fits &= spec.sourceTags.add(checkedTag(tag));
        for (const Id tag : stored.targetTags) fits &= spec.targetTags.add(checkedTag(tag));
        for (const float value : stored.captured) fits &= isMagnitude(value) && spec.captured.add(value);
        for (const float value : stored.magnitudes) fits &= isMagnitude(value) && spec.magnitudes.add(value);
        demand(fits, "an effect's numbers are out of range");
    }

private:
    [[nodiscard]] Id checkedTag(Id tag) const {
        demand(tag < book_.tags.names().size(), "a tag is unknown");
        return tag;
    }

    void addEffect(Id id, const StoredEffect& stored) {
        Spec spec;
        loadSpec(stored.spec, true, spec);
        const EffectRule& rule = book_.effects[spec.effect];
        const Time now = state_.now;
        demand(!rule.isInstant && stored.stacks > 0 && stored.expiry >= now, "an effect has ended");
        if (rule.isPeriodic)
            demand(book_.scaled(rule.period, spec.level) >= kShortestTimer && stored.nextExecution >= now &&
                       stored.nextExecution <= now + periodOf(book_, rule, spec.level) + kSecond,
                   "an effect is not due within its period");
        ActiveEffects& effects = state_.effects;
        const Id slot = effects.add(id, spec, stored.serial, now);
        ActiveRecord& record = effects.of(id)[slot];
        record.expiry = stored.expiry;
        record.stacks = stored.stacks;
        record.inhibited = stored.isInhibited ? 1 : 0;
        if (rule.isPeriodic) effects.setNextExecution(id, slot, stored.nextExecution);
        effects.plan(id, slot);
    }

    void setAttributes(Id id, Rows<StoredAttribute> attributes) {
        demand(attributes.size() == state_.columns.size(), "a character's attributes do not match the rules");
        for (Id attribute = 0; attribute < attributes.size(); ++attribute) {
            const auto& [isThere, base, current] = attributes[attribute];
            demand(isMagnitude(base) && isMagnitude(current), "an attribute is out of range");
            if (isThere) state_.cell(id, attribute) = {base, current, 1, 0};
        }
        for (Id attribute = 0; attribute < attributes.size(); ++attribute)
            restoreClamp(state_, id, attribute);
    }

    /// A script goes on from the step that it waits at without asking what that is.
    [[nodiscard]] bool waitsRightly(const AbilityRecord& active, const AbilityRule& rule) const {
        if (!active.isActive()) return active.clip == 0;
        if (active.phase == Wait::Hosted) return rule.steps.empty();
        if (active.step >= rule.steps.count || (rule.rounds != 0 && active.round >= rule.rounds))
            return false;
        const StepRule& step = book_.steps[rule.steps.first + active.step];
        switch (active.phase) {
            case Wait::Timer:
                return (step.kind == StepKind::Wait || step.kind == StepKind::Engage) &&
                       active.clock >= state_.now;
            case Wait::Event:
                return step.kind == StepKind::WaitForEvent;
            case Wait::Search:
                return step.searches() && active.clock >= state_.now - kLongestLag;
            case Wait::Spawn:
                return step.kind == StepKind::Spawn && active.clock >= state_.now - kLongestLag;
            case Wait::Warp:
            case Wait::Clip:
                return step.kind == StepKind::Play || step.kind == StepKind::FinishClip;
            default:
                return false;
        }
    }

    [[nodiscard]] AbilityRecord activationOf(const StoredActivation& stored) const {
        demand(stored.ability < book_.abilities.size(), "an ability is unknown");
        AbilityRecord active = {static_cast<std::uint16_t>(stored.ability),
                                static_cast<Wait>(stored.phase),
                                stored.step,
                                stored.serial,
                                stored.clock,
                                stored.instigator,
                                stored.target,
                                stored.magnitude,
                                stored.level,
                                stored.round};
        active.isCancellable = stored.isCancellable ? 1 : 0;
        active.setPlaying(stored.clip);
        const AbilityRule& rule = book_.abilities[active.ability];
        demand(isLevel(active.level) && isMagnitude(stored.magnitude) && active.clock >= 0 &&
                   active.clock <= 2 * kLatestTime && isWithin(stored.place.value_or(Vec3d()), kFarthest),
               "an ability's numbers are out of range");
        demand(waitsRightly(active, rule) && (active.isActive() || stored.lastingCues == 0),
               "an ability waits at a step that does not");
        for (std::uint64_t cues = stored.lastingCues; cues != 0; cues &= cues - 1) {
            const auto step = static_cast<Id>(std::countr_zero(cues));
            demand(step < rule.steps.count && book_.steps[rule.steps.first + step].kind == StepKind::Cue,
                   "an ability's cue is unknown");
        }
        return active;
    }

    State& state_;
    const Rulebook& book_;
};

}  // namespace

void loadAbilities(Rows<StoredHolder> holders, Rows<StoredSpec> specs, State& made) {
    demand(made.now >= 0 && made.now <= kLatestTime && std::abs(made.rounder.carried) <= 1,
           "its clock is out of range");
    if (made.hasRules) made.cover(made.live.indexLimit());

    Arena arena(made.allocator);
    const Rows<Id> ids = made.hasRules ? liveIndices(made.live, arena) : Rows<Id>();
    demand(holders.size() == ids.size(), "its abilities do not match its characters");
    Loader loader(made);
    for (std::size_t i = 0; i < ids.size(); ++i) loader.addHolder(ids[i], holders[i]);
    for (std::size_t i = 0; i < ids.size(); ++i) loader.addFollowers(ids[i], holders[i].followers);

    const Rows<Id> prepared = liveIndices(made.specHandles, arena);
    demand(specs.size() == prepared.size(), "its prepared effects do not match their handles");
    made.preparedSpecs.resize(made.specHandles.indexLimit());
    for (std::size_t i = 0; i < specs.size(); ++i)
        loader.loadSpec(specs[i], false, made.preparedSpecs[prepared[i]]);
    for (const AbilityEvent& event : made.pending) {
        demand(static_cast<int>(event.kind) < kAbilityEventKinds &&
                   event.character.index < made.live.indexLimit(),
               "an ability's event is unknown");
    }
}

}  // namespace throng::detail::gameplay
