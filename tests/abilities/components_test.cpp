// Tag queries, each component of an effect, and the events that they raise.
#include <gmock/gmock.h>

#include "tests/support/party.hpp"
#include "tests/support/refusal.hpp"

namespace throng::testing {
namespace {

using enum ModifierOp;
using ::testing::ElementsAre;

TEST(Tags, Queries) {
    using enum TagQuery::Kind;
    Party party({.tags = {"A.B", "C", "D"}, .tagRedirects = {{"Older", "Old"}, {"Old", "C"}}});
    party.addTag("A.B");
    party.addTag("older");
    const std::pair<TagQuery, bool> cases[] = {
        {{}, false},
        {{All}, true},
        {{Any}, false},
        {{None}, true},
        {{All, {"A", "C"}}, true},
        {{All, {"A", "D"}}, false},
        {{Any, {"D", "a.b"}}, true},
        {{None, {"D", "A"}}, false},
        {{Any, {"A"}, {}, true}, false},
        {{All, {"C"}, {{None, {"D"}}, {Any, {"D"}, {{All, {"A"}}}}}}, true},
        {{Any, {}, {{None, {"C"}}, {}}}, false}};
    for (const auto& [query, expected] : cases) {
        bool matches = !expected;
        must(party.system.match(party.only(0), query, {&matches, 1}));
        EXPECT_EQ(matches, expected) << &query - &cases[0].first;
    }
    bool unused = false;
    EXPECT_TRUE(isRefused(party.system.match(party.only(0), {Any, {"A.C"}}, {&unused, 1}),
                          "the nearest name is 'A.B'"));
    party.addTag("A", 1);
    EXPECT_EQ(party.count("A.B", 1), 0U);
}

TEST(Tags, ListenersChooseWhatTheyHear) {
    Party party({.tags = {"A.B"}});
    must(party.system.listen(must(party.system.findTag("A"))));
    must(party.system.listen(must(party.system.findTag("A.B")), TagListening::EveryCount));
    for (int i = 0; i < 2; ++i) party.addTag("A.B");
    for (int i = 0; i < 3; ++i) party.removeTag("A.B");
    party.step(0);
    std::string heard;
    for (const AbilityEvent& event : party.system.events())
        heard.append(party.system.nameOf(event.tag))
            .append("=" + std::to_string(static_cast<int>(event.value)) + " ");
    EXPECT_EQ(heard, "A.B=1 A=1 A.B=2 A.B=1 A.B=0 A=0 ");
    party.step(0);
    EXPECT_TRUE(party.system.events().empty());
}

TEST(Components, TargetRequirements) {
    EffectDef def = lasting("e", Add, 10.0F);
    def.assetTags = {"Label"};
    def.grantedTags = {"Buffed"};
    def.applicationTags = {{"Alive"}};
    def.ongoingTags = {.forbidden = {"Silenced"}};
    def.removalTags = {{"Dead"}};
    Party party(rulesWith({def}));
    EXPECT_EQ(party.apply("e").refusal, Refusal::ApplicationTags);
    party.addTag("Alive");
    party.addTag("Silenced");
    party.apply("e");
    party.removeTag("Alive");
    EXPECT_TRUE(party.effects().at(0).inhibited);
    EXPECT_EQ(party.current() + static_cast<float>(party.count("Buffed")), 100);
    party.removeTag("Silenced");
    party.removeTag("Buffed");  // which is not loose
    EXPECT_EQ(party.current(), 110);
    EXPECT_EQ(party.count("Buffed"), 1U);
    EXPECT_EQ(party.count("Label"), 0U);
    party.addTag("Dead");
    party.addTag("Alive");
    EXPECT_TRUE(party.effects().empty());
    EXPECT_EQ(party.apply("e").refusal, Refusal::RemovalTags);
    EXPECT_EQ(party.count("Buffed"), 0U);
}

TEST(Components, ChanceAndCheck) {
    Party party(rulesWith({{.name = "maybe", .chance = {0.25F}},
                           {.name = "never", .chance = {0}},
                           {.name = "checked", .check = {{"level > 1"}}}}),
                4000);
    std::vector<Application> results(4000);
    must(party.system.apply(party.characters, {must(party.system.findEffect("maybe"))}, results));
    EXPECT_NEAR(static_cast<double>(std::ranges::count(results, Refusal::Chance, &Application::refusal)),
                3000, 110);  // 4 sigma
    EXPECT_EQ(party.apply("never").refusal, Refusal::Chance);
    EXPECT_EQ(party.apply("checked").refusal, Refusal::Check);
    EXPECT_EQ(party.apply("checked", 0, 0, 2).refusal, Refusal::None);
}

TEST(Components, ImmunityAndRemovalByQuery) {
    EffectDef venom = lasting("venom", Add, -1.0F);
    venom.assetTags = {"Poison.Venom"};
    Party party(
        rulesWith({venom,
                   granting("stun", "Stunned"),
                   lasting("sap", Add, -1.0F, kForever, "Power"),
                   {.name = "ward",
                    .duration = 1.0F,
                    .ongoingTags = {.forbidden = {"Stunned"}},
                    .immunities = {{.assetTags = {{"Poison"}}, .sourceTags = {.forbidden = {"Boss"}}}}},
                   {.name = "cleanse",
                    .duration = 1.0F,
                    .grantedTags = {"Stunned"},
                    .removes = {{.grantedTags = {{"Stunned"}}}, {.attribute = "Power"}}}}));
    const ActiveEffect ward = party.apply("ward").active;
    party.addTag("Boss", 1);
    EXPECT_EQ(party.apply("venom").refusal, Refusal::Immune);
    EXPECT_EQ(party.apply("venom", 0, 1).refusal, Refusal::None);
    party.apply("stun");
    EXPECT_EQ(party.apply("venom").refusal, Refusal::None);
    party.apply("sap");
    party.apply("cleanse");
    EXPECT_EQ(party.effects().size(), 4U);  // it spares itself
    EXPECT_EQ(party.current("Power"), 100);
    party.step(0);
    EXPECT_THAT(party.news(), ElementsAre("effect_blocked venom"));
    EXPECT_EQ(party.system.events()[0].serial, ward.serial);

    must(party.system.removeEffects(party.characters, {.sourceTags = {{"Boss"}}}));
    EXPECT_EQ(party.current(), 99);
    EXPECT_TRUE(isRefused(party.system.removeEffects(party.characters, {.sourceTags = {{"Poison"}}}),
                          "no rule asks a source"));
    EXPECT_TRUE(isRefused(party.system.removeEffects(party.characters, {}), "empty"));
}

TEST(Components, AdditionalEffects) {
    Party party(rulesWith({{.name = "e",
                            .duration = 1.0F,
                            .onApplication = {{"1"}, {"10", {{"Elite"}}}},
                            .onAnyEnd = {"100"},
                            .onExpiry = {"1000"},
                            .onEarlyEnd = {"10000"}},
                           instant("1", Add, 1.0F),
                           instant("10", Add, 10.0F),
                           instant("100", Add, 100.0F),
                           instant("1000", Add, 1000.0F),
                           instant("10000", Add, 10000.0F)}));
    party.addTag("Elite", 2);
    party.apply("e", 0, 2);
    party.remove(party.apply("e", 1).active);
    party.step(1);
    EXPECT_EQ(party.current("Health", 0), 100 + 1111);
    EXPECT_EQ(party.current("Health", 1), 100 + 10101);
}

TEST(Components, EffectsThatFollowOnAnEndKeepExactTime) {
    Party party(rulesWith({{.name = "tick", .duration = 0.3F, .onExpiry = {"tock"}},
                           {.name = "tock", .duration = 0.7F, .onExpiry = {"tick", "count"}},
                           instant("count", Add, 1.0F)}));
    party.apply("tick");
    party.step(500.1F);
    EXPECT_EQ(party.current(), 600);
    EXPECT_DOUBLE_EQ(party.effects().at(0).secondsLeft, 0.2);
}

TEST(Components, GrantedAbilities) {
    for (const GrantEnd end : {GrantEnd::Cancel, GrantEnd::LetFinish, GrantEnd::Keep}) {
        Party party(rulesWith({{.name = "e", .duration = 1.0F, .grantedAbilities = {{"a", end}}}},
                              {{.name = "a", .activatesOnGrant = true, .retriggers = true}}));
        party.apply("e", 0, 0, 3);
        EXPECT_EQ(party.activations().at(0).level, 3);
        party.step(1);
        EXPECT_EQ(party.activations().size(), end == GrantEnd::Cancel ? 0U : 1U);
        EXPECT_EQ(party.activate("a").refusal, end == GrantEnd::Keep ? Refusal::None : Refusal::NotGranted);
    }
}

TEST(Components, BlockingAndCancellingAbilities) {
    Party party(rulesWith({{.name = "stun",
                            .duration = 1.0F,
                            .blockedAbilities = {"Skill"},
                            .cancelsWith = {"Skill"},
                            .cancelsWithout = {"Skill.Passive"},
                            .uiText = "Seeing stars"}},
                          {{"slash", {"Skill.Slash"}}, {"aura", {"Skill.Passive"}}, {"talk"}}));
    for (const char* ability : {"slash", "aura", "talk"}) {
        party.grant(ability);
        party.activate(ability);
    }
    party.apply("stun");
    EXPECT_EQ(party.activations().size(), 2U);
    EXPECT_EQ(party.activate("slash").refusal, Refusal::BlockedByAbilityTag);
    party.step(1);
    EXPECT_EQ(party.activate("slash").refusal, Refusal::None);
    EXPECT_EQ(party.system.uiTextOf(must(party.system.findEffect("stun"))), "Seeing stars");
}

TEST(Components, CuesAndReportsOverAnEffectsLife) {
    EffectDef def = periodic("burn", -2.0F, 2, 1);
    def.stacking.type = Stacking::ByTarget;
    def.ongoingTags.forbidden = {"Wet"};
    def.cues = {{"GameplayCue.Fire.Small", "Health"}};
    def.cuesOnlyForFirstStack = def.reportsEvents = true;
    Rules rules = rulesWith({def});
    rules.cueHandlers = {"GameplayCue.Fire"};
    Party party(rules);
    party.apply("burn", 0, 1);
    party.apply("burn", 0, 1);
    party.step(1);
    EXPECT_THAT(party.news(),
                ElementsAre("cue_added GameplayCue.Fire.Small", "cue_active GameplayCue.Fire.Small",
                            "effect_applied burn", "effect_stacked burn", "effect_applied burn",
                            "cue_executed GameplayCue.Fire.Small"));
    const AbilityEvent executed = party.system.events().back();
    EXPECT_EQ(executed.value, -4);
    EXPECT_EQ(executed.other, party.characters[1]);
    EXPECT_EQ(party.system.nameOf(executed.handler), "GameplayCue.Fire");
    party.addTag("Wet");
    party.step(1);
    EXPECT_THAT(party.news(), ElementsAre("cue_removed GameplayCue.Fire.Small", "effect_removed burn"));
}

TEST(Components, CuesMayNeedSuccess) {
    EffectDef def = instant("e", Add, 1.0F);
    def.modifiers[0].targetTags = {{"Open"}};
    def.cues = {{"GameplayCue.Hit"}};
    def.cuesNeedSuccess = true;
    Rules rules = rulesWith({def});
    rules.attributes[0].reportsChanges = true;
    Party party(rules);
    party.addTag("Open", 1);
    must(party.system.apply(party.characters, {must(party.system.findEffect("e"))}));
    party.step(0);
    EXPECT_THAT(party.news(), ElementsAre("cue_executed GameplayCue.Hit", "attribute_changed Health"));
    EXPECT_EQ(party.system.events()[1].character, party.characters[1]);
    EXPECT_EQ(party.system.events()[1].previous, 100);
}

TEST(Components, RulesMayBeAddedWhileEffectsRun) {
    Party party(rulesWith({periodic("drain", -10.0F, kForever, 1)}));
    party.apply("drain");
    party.step(1);
    must(party.system.define({.attributes = {{"Vigour", 200, 0.0F, "Health"}}}));
    EXPECT_EQ(party.current("Vigour"), 90);
    party.step(1);
    EXPECT_EQ(party.current("Vigour"), 80);
}

TEST(Components, ACharacterIsDescribed) {
    EffectDef poison = periodic("poison", -2.5F, 5, 1);
    poison.stacking.type = Stacking::ByTarget;
    poison.grantedTags = {"State.Poisoned"};
    Party party(rulesWith({poison, lasting("rage", Multiply, 1.5F, kForever, "Power")},
                          {{.name = "rest", .steps = {{steps::Wait{2.0F}}}}}));
    party.apply("poison", 0, 2);
    party.apply("poison", 0, 2);
    party.apply("rage");
    party.grant("rest");
    party.activate("rest", 0, 1);
    party.step(1.25F);
    EXPECT_EQ(must(party.system.describe(party.characters[0])), R"(character 0 at 1.25 s
tags
  State.Poisoned
attributes
  Health 95
  Power 150 (base 100)
effects
  poison: level 1, 2 stacks, from character 2, 3.75 s left, next in 0.75 s
    Health add -5
  rage: level 1
    Power multiply 1.5
abilities
  rest: level 1
    active on character 1 at step 1, waiting for 0.75 s
)");
}

}  // namespace
}  // namespace throng::testing
