#include "io/rules/rule_use.hpp"

#include <algorithm>

#include "io/base/files.hpp"
#include "io/rules/rule_keys.hpp"
#include "io/scene/members.hpp"
#include "throng/ability_system.hpp"

namespace throng::io {
namespace {

std::vector<const SceneEvent*> usesIn(const Scene& scene) {
    std::vector<const SceneEvent*> uses;
    for (const SceneCrowd& crowd : scene.crowds) {
        for (const SceneEvent& event : crowd.endowment) uses.push_back(&event);
    }
    for (const SceneEvent& event : scene.events) {
        if (usesRules(event.action)) uses.push_back(&event);
    }
    return uses;
}

bool namesTag(Action action) {
    return action == Action::AddTag || action == Action::RemoveTag || action == Action::Send;
}

/// Calls use(handle) if it was found.
template <class Kind, class Use>
Status with(const Result<Kind>& found, const Use& use) {
    return found ? use(*found) : found.status();
}

Status applyEffect(const RuleUse& use, std::span<const Character> members, std::span<const Character> sources,
                   AbilitySystem& abilities) {
    std::vector<CallerValues> values;
    for (const auto& [name, value] : use.values) {
        const Result<Tag> tag = abilities.findTag(name);
        THRONG_TRY(tag.status());
        values.push_back({*tag, forEach(members, value)});
    }
    return with(abilities.findEffect(use.name), [&](Effect effect) {
        return abilities.apply(members, {effect, sources, forEach(members, use.level), values});
    });
}

Status endAbility(std::span<const Character> members, Ability ability, AbilitySystem& abilities) {
    std::vector<ActivationStatus> active(kMaxActivations);
    std::vector<ActiveAbility> ending;
    for (const Character member : members) {
        const Result<std::size_t> count = abilities.readActivations(member, active);
        THRONG_TRY(count.status());
        for (const ActivationStatus& status : std::span(active).first(*count)) {
            if (status.ability == ability) ending.push_back(status.activation);
        }
    }
    return abilities.end(ending);
}

/// The one that sets it off, and the one by which it removes.
Status provideTagsOf(const SceneEvent& event, const Scene& scene, AbilitySystem& abilities) {
    if (event.action == Action::Remove && !event.use.name.empty())
        THRONG_TRY(provideTag(scene, event.use.name, abilities));
    const std::string& trigger = event.recurrence.on;
    if (trigger.empty()) return {};
    THRONG_TRY(provideTag(scene, trigger, abilities));
    return abilities.listen(*abilities.findTag(trigger));
}

}  // namespace

Status defineRules(const Scene& scene, std::vector<NamedClip> clips, std::span<const CharacterType> types,
                   AbilitySystem& abilities) {
    const std::vector<const SceneEvent*> uses = usesIn(scene);
    const Rules& rules = scene.rules;
    const std::string completion = scene.mask ? scene.mask->completedEvent : "";
    const bool namesTags = std::ranges::any_of(scene.events, [](const SceneEvent& event) {
        return !event.recurrence.on.empty() || (event.action == Action::Remove && !event.use.name.empty());
    });
    if (uses.empty() && !namesTags && scene.listenedTags.empty() && completion.empty() &&
        rules.tags.empty() && rules.immobilizingTags.empty() && rules.tagTraits.empty() &&
        rules.ownerOnlyTags.empty() && rules.serverOnlyTags.empty() && rules.cueHandlers.empty() &&
        rules.curves.empty() && rules.attributes.empty() && rules.effects.empty() && rules.abilities.empty())
        return {};
    THRONG_TRY(defineOwnRules(scene, std::move(clips), types, abilities));
    if (!completion.empty())
        THRONG_TRY(locate(provideTag(scene, completion, abilities), scene.source, lineFor(scene, {})));
    for (const SceneEvent* event : uses) {
        if (namesTag(event->action))
            THRONG_TRY(locate(provideTag(scene, event->use.name, abilities), scene.source, event->line));
        THRONG_TRY(locate(useRules(*event, {}, {}, abilities), scene.source, event->line));
    }
    for (const SceneEvent& event : scene.events)
        THRONG_TRY(locate(provideTagsOf(event, scene, abilities), scene.source, event.line));
    return {};
}

Status useRules(const SceneEvent& event, std::span<const Character> members,
                std::span<const Character> others, AbilitySystem& abilities) {
    const RuleUse& use = event.use;
    const std::vector<Character> assigned =
        use.others ? roundRobin(members, others) : std::vector<Character>();
    if (event.action == Action::ApplyEffect) return applyEffect(use, members, assigned, abilities);
    if (event.action == Action::RemoveEffect)
        return with(abilities.findEffect(use.name), [&](Effect /*known*/) {
            return abilities.removeEffects(members, {use.name}, use.count);
        });
    if (event.action == Action::SetAttribute) {
        return with(abilities.findAttribute(use.name), [&](Attribute attribute) {
            return abilities.setBase(members, attribute, forEach(members, use.value));
        });
    }
    if (namesTag(event.action)) {
        return with(abilities.findTag(use.name), [&](Tag tag) {
            if (event.action == Action::Send)
                return abilities.send(
                    members,
                    {.tag = tag, .instigators = assigned, .magnitudes = forEach(members, use.value)});
            const int count = std::max(use.count, 1);
            return event.action == Action::AddTag ? abilities.addTag(members, tag, count)
                                                  : abilities.removeTag(members, tag, count);
        });
    }
    return with(abilities.findAbility(use.name), [&](Ability ability) {
        switch (event.action) {
            case Action::Grant:
                return abilities.grant(members, ability, forEach(members, use.level));
            case Action::Revoke:
                return abilities.revoke(members, ability);
            case Action::Activate:
                return abilities.activate(members, ability, assigned);
            case Action::Cancel:
                return abilities.cancel(members, ability);
            default:
                return endAbility(members, ability, abilities);
        }
    });
}

}  // namespace throng::io
