// The rules that the network tests share, and a duel under them.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/near.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/session.hpp"

namespace throng::testing {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

/// With more abilities of the test's own.
inline Rules arenaRules(std::vector<AbilityDef> abilities = {}) {
    EffectDef cost = instant("cost", ModifierOp::Add, -30.0F, "Power");
    cost.cues = {{"GameplayCue.Spent"}};
    EffectDef shield = lasting("shield", ModifierOp::Add, 50.0F, 2);
    shield.grantedTags = {"State.Shielded"};
    shield.cues = {{"GameplayCue.Shield"}};
    shield.reportsEvents = true;
    EffectDef poison = periodic("poison", -1.0F, 1.5F, 0.25F);
    poison.stacking = {.type = Stacking::ByTarget, .limit = 3};
    poison.grantedTags = {"State.Poisoned"};
    poison.reportsEvents = true;
    Rules rules = rulesWith(
        {cost, shield, poison, granting("cooldown", "Cooldown", 1), instant("hit", ModifierOp::Add, -10.0F),
         instant("rest", ModifierOp::Override, 100.0F, "Power"),
         lasting("haste", ModifierOp::Multiply, 2.0F, 3, "Speed")},
        std::move(abilities));
    rules.attributes[0].reportsChanges = true;
    rules.attributes.push_back({.name = "Speed", .base = 1, .role = AttributeRole::SpeedScale});
    rules.abilities.push_back({.name = "guard",
                               .ownedTags = {"State.Guarding"},
                               .blockedTags = {"State.Silenced"},
                               .cost = "cost",
                               .cooldown = "cooldown",
                               .steps = {{steps::Commit{}},
                                         {steps::Apply{"shield"}},
                                         {steps::Wait{0.5F}},
                                         {steps::Cue{"GameplayCue.Done"}}}});
    return rules;
}

inline void grantAll(Session& session, std::size_t who) {
    for (const AbilityDef& ability : session.def.rules.abilities) session.roster().grant(ability.name, who);
}

/// Character 0 is the owner's and has every ability. Character 1 is the server's. The other client only
/// watches.
struct Duel : Session {
    explicit Duel(SessionDef given, const ClientDef& own = {})
        : Session(std::move(given)), owner(join(spawn(), own)), watcher(watch()) {
        spawn(300, 300);
        grantAll(*this, 0);
        step(6 * (def.link.delay + def.link.jitter) + 12);
        hero = owner.client.fromServer(characters[0]);
    }

    Roster predicted() { return owner.rosterOf(characters); }
    Roster watched() { return watcher.rosterOf(characters); }
    [[nodiscard]] std::span<const Character> mine() const { return {&hero, 1}; }
    Attempt activate(std::string_view ability, Character target = {}) {
        return must(owner.client.activate(hero, must(world.abilities().findAbility(ability)), target));
    }
    [[nodiscard]] LinkStats stats() const { return must(server.stats(owner.connection)); }
    /// The names of the tags of these events.
    [[nodiscard]] std::vector<std::string_view> tagsOf(const Log& side, AbilityEventKind kind) const {
        std::vector<std::string_view> tags;
        for (const AbilityEvent& event : side.of(kind)) tags.push_back(world.abilities().nameOf(event.tag));
        return tags;
    }

    Player& owner;
    Player& watcher;
    Character hero;  ///< in the owner's world
};

inline Vec3d drawnFeet(const Player& player, Character remote) {
    const Character own = player.client.fromServer(remote);
    Vec3d feet;
    must(player.client.read({&own, 1}, {.feet = {&feet, 1}}));
    return feet;
}

}  // namespace throng::testing
