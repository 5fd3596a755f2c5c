// Activation, triggers, instancing and the steps that need no world.
#include <gmock/gmock.h>

#include "tests/support/party.hpp"

namespace throng::testing {
namespace {

using enum ModifierOp;
using ::testing::ElementsAre;

TEST(Abilities, RefusalsComeInOrderAndSayWhy) {
    Party party(rulesWith({instant("cost", Add, -30.0F, "Power"), granting("cooldown", "Cooling")},
                          {{.name = "a",
                            .tags = {"Skill.A"},
                            .requiredTags = {"Armed"},
                            .blockedTags = {"State"},
                            .cost = "cost",
                            .cooldown = "cooldown",
                            .check = {{"source.Health > 50"}},
                            .input = 3},
                           {.name = "guard", .blocks = {"Skill"}}}));
    const auto expectRefusal = [&](std::string_view why) {
        const Attempt attempt = party.activate("a");
        EXPECT_EQ(std::string(name(attempt.refusal))
                      .append(party.system.nameOf(attempt.tag))
                      .append(party.system.nameOf(attempt.attribute)),
                  why);
    };
    party.addTag("Cooling");
    party.addTag("State");
    party.setBase("Power", 29);
    party.setBase("Health", 50);
    party.grant("guard");
    const ActiveAbility guard = party.activate("guard").activation;
    must(party.system.blockInput(party.only(0), 3));
    expectRefusal("not_granted");
    party.grant("a");
    expectRefusal("cooldownCooling");
    party.removeTag("Cooling");
    expectRefusal("costPower");
    party.setBase("Power", 30);
    expectRefusal("blocked_by_ability_tagSkill");
    must(party.system.end({&guard, 1}));
    expectRefusal("has_blocked_tagState");
    party.removeTag("State");
    expectRefusal("lacks_required_tagArmed");
    party.addTag("Armed");
    expectRefusal("input_blocked");
    must(party.system.blockInput(party.only(0), 3, false));
    expectRefusal("check");
    party.setBase("Health", 51);
    Attempt asked = {Refusal::Limit};
    must(party.system.canActivate(party.only(0), must(party.system.findAbility("a")), {&asked, 1}));
    EXPECT_EQ(asked.refusal, Refusal::None);
    expectRefusal("none");
    expectRefusal("already_active");
}

TEST(Abilities, OwnTagsAndCancelOthers) {
    Party party(rulesWith({}, {{.name = "aim", .tags = {"Stance.Aim"}, .ownedTags = {"Aiming"}},
                               {.name = "sprint", .tags = {"Stance.Sprint"}, .cancels = {"Stance"}}}));
    party.grant("aim");
    party.grant("sprint");
    const ActiveAbility aim = party.activate("aim").activation;
    must(party.system.setCancellable({&aim, 1}, false));
    const ActiveAbility sprint = party.activate("sprint").activation;
    must(party.system.cancel(std::vector{aim, sprint}));
    EXPECT_EQ(party.count("Aiming"), 1U);
    must(party.system.setCancellable({&aim, 1}, true));
    party.activate("sprint");
    EXPECT_EQ(party.count("Aiming"), 0U);
    Attempt late;
    must(party.system.commit({&aim, 1}, {&late, 1}));
    EXPECT_EQ(late.refusal, Refusal::NotActive);
    must(party.system.revoke(party.only(0), must(party.system.findAbility("sprint"))));
    party.step(0);
    EXPECT_THAT(party.news(),
                ElementsAre("ability_activated aim", "ability_activated sprint", "ability_ended sprint",
                            "ability_activated sprint", "ability_ended aim", "ability_ended sprint"));
    EXPECT_EQ(party.system.events().back().ending, Ending::Early);
}

TEST(Abilities, ShareACooldownAndCommitInParts) {
    Party party(rulesWith({instant("cost", Add, -30.0F, "Power"), granting("cooldown", "Cooling", 1)},
                          {{.name = "a",
                            .cost = "cost",
                            .cooldown = "cooldown",
                            .steps = {{steps::Commit{CommitPart::Cost}},
                                      {steps::Wait{0.5F}},
                                      {steps::Commit{CommitPart::Cooldown}}}},
                           {.name = "b", .cooldown = "cooldown"}}));
    party.grant("a");
    party.grant("b");
    party.activate("a");
    EXPECT_EQ(party.count("Cooling"), 0U);
    party.step(0.25F, 5);
    EXPECT_EQ(party.current("Power"), 70);
    EXPECT_EQ(party.activate("b").refusal, Refusal::Cooldown);
    party.step(0.25F);
    EXPECT_EQ(party.activate("b").refusal, Refusal::None);
}

TEST(Abilities, EventsCarryPayloadsAndFireParentsTriggers) {
    Rules rules = rulesWith(
        {instant("harm", Add, SetByCaller{"Amount"})},
        {{.name = "thorns",
          .sourceRequiredTags = {"Melee"},
          .sourceBlockedTags = {"Ghost"},
          .targetRequiredTags = {"Spiky"},
          .targetBlockedTags = {"Asleep"},
          .triggers = {{"Event.Hit"}},
          .steps = {
              {steps::Apply{"harm", Recipient::Instigator, {}, {{"Amount", formula("-magnitude / 2")}}}}}}});
    rules.tags = {"Event.Hit.Sword"};
    Party party(rules);
    party.grant("thorns");
    const auto refusalOfHit = [&] {
        party.send("Event.Hit.Sword", 0, 1, 30);
        party.step(0);
        return party.system.events().front().refusal;
    };
    EXPECT_EQ(refusalOfHit(), Refusal::SourceTags);
    party.addTag("Melee", 1);
    EXPECT_EQ(refusalOfHit(), Refusal::TargetTags);
    party.addTag("Spiky");
    EXPECT_EQ(refusalOfHit(), Refusal::None);
    party.send("Event", 0, 1, 30);
    party.addTag("Asleep");
    EXPECT_EQ(refusalOfHit(), Refusal::TargetTags);
    party.addTag("Ghost", 1);
    EXPECT_EQ(refusalOfHit(), Refusal::SourceTags);
    EXPECT_EQ(party.activate("thorns").refusal, Refusal::None);
    EXPECT_EQ(party.current("Health", 1), 85);
}

TEST(Abilities, TagsTrigger) {
    using Kind = AbilityTrigger::Kind;
    Party party(rulesWith({granting("burn", "State.Burning", 1)},
                          {{.name = "added", .triggers = {{"State", Kind::TagAdded}}},
                           {.name = "present", .triggers = {{"State", Kind::TagPresent}}}}));
    party.apply("burn", 1);
    for (const std::size_t who : {0, 1}) {
        party.grant("added", who);
        party.grant("present", who);
    }
    party.apply("burn");
    EXPECT_EQ(party.activations(0).size(), 2U);
    EXPECT_EQ(party.activations(1).size(), 1U);
    party.step(1);
    ASSERT_EQ(party.activations(0).size(), 1U);
    EXPECT_EQ(party.system.nameOf(party.activations(0)[0].ability), "added");
    EXPECT_EQ(party.activations(1).size(), 0U);
}

TEST(Abilities, Instancing) {
    const std::vector<AbilityStep> strike = {{steps::Wait{1.0F}}, {steps::Apply{"hit", Recipient::Target}}};
    Party party(rulesWith({instant("hit", Add, -1.0F)},
                          {{.name = "again", .retriggers = true, .steps = strike},
                           {.name = "many", .instancing = Instancing::PerExecution, .steps = strike},
                           {.name = "stateless", .instancing = Instancing::None, .steps = {strike[1]}}}));
    for (const char* ability : {"again", "many", "stateless"}) party.grant(ability);
    party.activate("again", 0, 1);
    party.activate("many", 0, 2);
    party.activate("stateless", 0, 0);
    party.step(0.5F);
    party.activate("again");  // on the target that it kept
    party.activate("many", 0, 2);
    party.activate("many");
    party.activate("stateless");
    party.step(0.5F);
    EXPECT_EQ(party.current("Health", 1), 100);
    party.step(0.5F);
    EXPECT_EQ(party.current("Health", 0), 99);
    EXPECT_EQ(party.current("Health", 1), 99);
    EXPECT_EQ(party.current("Health", 2), 98);
    EXPECT_TRUE(party.activations().empty());
}

TEST(Abilities, RoundsOfWaitsNeverDrift) {
    for (const float tick : {1.0F / 60, 0.7F, 35.0F}) {
        Party party(rulesWith({instant("hit", Add, -1.0F)},
                              {{.name = "a",
                                .activatesOnGrant = true,
                                .steps = {{steps::Wait{0.11F}}, {steps::Apply{"hit"}}},
                                .rounds = 0},
                               {.name = "b",
                                .activatesOnGrant = true,
                                .steps = {{steps::Wait{0.1F, 1}}, {steps::Apply{"hit"}}},
                                .rounds = 7}}));
        party.grant("a");
        party.grant("b", 1);
        party.step(tick, static_cast<int>(35 / tick + 0.01F));
        EXPECT_EQ(party.current("Health", 0), 100 - 318);
        EXPECT_EQ(party.current("Health", 1), 93);
    }
}

TEST(Abilities, AWaitOutlastsAnEqualCooldownAtAnyTickRate) {
    for (const float tick : {1.0F / 60, 1.0F / 30, 0.5F}) {
        Party party(rulesWith(
            {instant("cost", Add, -1.0F), granting("cooldown", "Cooling", 0.11F)},
            {{.name = "hold",
              .activatesOnGrant = true,
              .steps = {{steps::Activate{"fire"}}, {steps::Wait{0.11F}}},
              .rounds = 0},
             {.name = "fire", .cost = "cost", .cooldown = "cooldown", .steps = {{steps::Commit{}}}}}));
        party.grant("fire");
        party.grant("hold");
        party.step(tick, static_cast<int>(5 / tick + 0.01F));
        EXPECT_EQ(party.current(), 100 - 46) << tick;
    }
}

TEST(Abilities, StartOnceForAGrantAndKeepTheirTargetThroughAnEvent) {
    EffectDef gift = granting("gift", "Gifted");
    gift.grantedAbilities = {{"present"}, {"eager"}};
    Party party(
        rulesWith({gift, instant("hit", Add, -1.0F)},
                  {{.name = "present",
                    .triggers = {{"Gifted", AbilityTrigger::Kind::TagPresent}},
                    .instancing = Instancing::PerExecution},
                   {.name = "eager", .activatesOnGrant = true, .instancing = Instancing::PerExecution},
                   {.name = "ambush",
                    .steps = {{steps::WaitForEvent{"Go"}}, {steps::Apply{"hit", Recipient::Target}}}}}));
    party.apply("gift");
    party.apply("gift");
    EXPECT_EQ(party.activations().size(), 2U);
    party.grant("ambush");
    party.activate("ambush", 0, 1);
    party.send("Go");
    EXPECT_EQ(party.current("Health", 1), 99);
}

TEST(Abilities, StepsFailAsTheyAreTold) {
    using enum AbilityStep::OnFailure;
    for (const auto& [onFailure, health] : {std::pair(End, 100.0F), {Continue, 98}, {SkipRest, 99}}) {
        Party party(rulesWith({instant("hit", Add, -1.0F)},
                              {{.name = "a",
                                .steps = {{steps::WaitForEvent{"Go"}},
                                          {steps::Require{.check = {{"magnitude"}}}, onFailure},
                                          {steps::Apply{"hit"}}},
                                .rounds = 2}}));
        party.grant("a");
        party.activate("a");
        party.send("Go", 0, {}, 0);
        party.send("Go", 0, {}, 1);
        party.step(0);
        EXPECT_EQ(party.current(), health);
        EXPECT_EQ(party.system.events().back().ending, onFailure == End ? Ending::Failed : Ending::Finished);
    }
}

TEST(Abilities, TalkThroughEventsAndReleaseTheirCues) {
    Party party(rulesWith({granting("curse", "Cursed")},
                          {{.name = "ask",
                            .steps = {{steps::Cue{"GameplayCue.Plea", true}},
                                      {steps::Send{"Ask"}},
                                      {steps::WaitForEvent{"Reply"}},
                                      {steps::Activate{"heal"}}}},
                           {.name = "answer",
                            .triggers = {{"Ask"}},
                            .steps = {{steps::Send{"Reply.Yes", Recipient::Instigator}}},
                            .reportsEvents = false},
                           {.name = "heal",
                            .steps = {{steps::RemoveEffect{"curse"}}, {steps::Cue{"GameplayCue.Glow"}}},
                            .reportsEvents = false}}));
    party.apply("curse");
    party.grant("ask");
    party.grant("heal");
    party.grant("answer", 1);
    must(party.system.listen(must(party.system.findTag("Reply"))));
    party.activate("ask", 0, 1);
    party.step(0);
    EXPECT_EQ(party.count("Cursed"), 0U);
    EXPECT_THAT(party.news(), ElementsAre("ability_activated ask", "cue_added GameplayCue.Plea",
                                          "cue_active GameplayCue.Plea", "gameplay_event Reply.Yes",
                                          "cue_executed GameplayCue.Glow", "cue_removed GameplayCue.Plea",
                                          "ability_ended ask"));
}

TEST(Abilities, AnEmptiedAttributeNamesWhoEmptiedIt) {
    for (const int modifiers : {1, 2}) {
        EffectDef poison = periodic("poison", -40.0F, 10, 1);
        poison.modifiers.resize(modifiers, poison.modifiers[0]);
        Rules rules = rulesWith({poison, instant("bounty", Add, 1.0F, "Power")},
                                {{.name = "die",
                                  .triggers = {{"Died"}},
                                  .steps = {{steps::Apply{"bounty", Recipient::Instigator}}}}});
        rules.attributes[0] = {.name = "Health", .base = 100, .min = 0.0F, .emptiedEvent = "Died"};
        Party party(rules);
        party.grant("die");
        party.apply("poison", 0, 2);
        party.step(1, 10);
        EXPECT_EQ(party.current(), 0);
        EXPECT_EQ(party.current("Power", 2), 101);
    }
}

TEST(Abilities, ARemovedCharactersIdStartsAfresh) {
    Party party(rulesWith(
        {periodic("poison", -1.0F, 10, 1), granting("mark", "Marked")},
        {{.name = "a", .steps = {{steps::Wait{1.0F}}, {steps::Apply{"mark", Recipient::Target}}}}}));
    for (const std::size_t who : {0, 1}) {
        party.grant("a", who);
        party.activate("a", who, 1 - who);
    }
    const ActiveEffect poison = party.apply("poison").active;
    must(party.system.remove(party.only(0)));
    must(party.system.spawn(std::span(party.characters).first(1)));
    party.grant("a");
    party.apply("poison");
    party.remove(poison);
    party.step(1);
    EXPECT_EQ(party.current(), 99);
    EXPECT_EQ(party.count("Marked", 0) + party.count("Marked", 1), 0U);
}

}  // namespace
}  // namespace throng::testing
