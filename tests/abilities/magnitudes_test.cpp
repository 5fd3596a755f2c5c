// Formulas, a host's functions, callers' values, captures and attributes' hooks.
#include <gmock/gmock.h>

#include "tests/support/party.hpp"
#include "tests/support/refusal.hpp"

namespace throng::testing {
namespace {

using enum ModifierOp;

float valueOf(const Magnitude& magnitude) {
    Rules rules =
        rulesWith({instant("e", Override, magnitude), lasting("buff", Add, 5.0F, kForever, "Power")});
    rules.tags = {"State.Hot", "State.Cold"};
    rules.curves = {{"double", {0, 1000}, {0, 2000}}};
    rules.attributes.push_back({"Move speed", 3});
    Party party(rules);
    party.setBase("Power", 40, 1);
    party.apply("buff", 1);
    party.addTag("State.Hot", 1);
    party.apply("e", 0, 1, 7);
    return party.current();
}

TEST(Magnitudes, Formulas) {
    const std::pair<const char*, float> cases[] = {
        {"1 + 2 * 3 - 8 / 4 / 2", 6},
        {"-(1 + 2) * -level", 21},
        {"10 - 3 - 2 + .5e1", 10},
        {"source.Power - target.Power", -55},
        {"base(source.Power) + 100 * snapshot(bonus(source.power))", 540},
        {"min(3, 4) + max(3, 4) + abs(-1) + floor(2.9) + sqrt(16) + clamp(9, 0, 5)", 19},
        {"if(has(source, State) and not has(target, State.Hot), 1, 2)", 1},
        {"not 1 < 2 or 3 >= 4", 0},
        {"(1 <= 1) + (2 > 1) + (1 == 1) + (1 != 1)", 3},
        {"curve(double, target.'Move speed')", 6},
        {"if(0, 0 / 0, 4)", 4},
        {"1 / 0", kMaxMagnitude}};
    for (const auto& [text, expected] : cases) EXPECT_EQ(valueOf(formula(text)), expected) << text;
}

TEST(Magnitudes, CurvesComeBeforeAnAttributesScalingAndAfterACalculations) {
    EXPECT_EQ(
        valueOf(FromAttribute{.attribute = "Power", .curve = "double", .scaling = {{3}, {1}, {1, "double"}}}),
        3 * (90 + 1) + 14);
    EXPECT_EQ(valueOf(Calculated{{{"45"}}, {{3}, {1}, {2}}, "double"}), 2 * (3 * 46 + 2));
}

TEST(Magnitudes, BadFormulasSayWhy) {
    const std::pair<std::string, const char*> cases[] = {{"1 +", "expected a value at the end"},
                                                         {"(1", "expected ')'"},
                                                         {"1 2", "expected an operator at '2'"},
                                                         {"Health", "source.Name"},
                                                         {"source.Helth", "the nearest name is 'Health'"},
                                                         {"sin(1)", "no function 'sin'"},
                                                         {"stacks", "only to an effect's executions"},
                                                         {"magnitude", "only to hooks"},
                                                         {"has(me, A)", "source or target"},
                                                         {"1e999", "expected a number"},
                                                         {std::string(100000, '('), "nests more than 32"},
                                                         {"", "expected a value"}};
    for (const auto& [text, words] : cases) {
        const Status status =
            must(AbilitySystem::create()).define(rulesWith({instant("e", Add, formula(text))}));
        EXPECT_TRUE(isRefused(status, words));
        EXPECT_TRUE(isRefused(status, "effect 'e': modifier 1: the formula "));
    }
}

TEST(Magnitudes, TheCallerSetsThemAndFollowUpsInherit) {
    Party party(rulesWith({{.name = "fuse", .duration = SetByCaller{"Data.Time"}, .onExpiry = {"blast"}},
                           instant("blast", Add, SetByCaller{"Data.Damage"})}));
    const std::vector<float> times = {1, 2, -3};
    const std::vector<float> damages = {-10, -20, -30};
    const CallerValues values[] = {{must(party.system.findTag("Data.Time")), times},
                                   {must(party.system.findTag("Data.Damage")), damages}};
    must(party.system.apply(party.characters,
                            {.effect = must(party.system.findEffect("fuse")), .values = values}));
    EXPECT_EQ(party.effects(2)[0].secondsLeft, 0.1);
    party.step(1);
    EXPECT_EQ(party.current("Health", 0), 90);
    EXPECT_EQ(party.current("Health", 1), 100);
    EXPECT_EQ(party.current("Health", 2), 70);

    EXPECT_TRUE(isRefused(party.tryApply("blast"),
                          "effect 'blast': the caller gave no value for 'Data.Damage', so 0 was used"));
    EXPECT_EQ(party.current(), 90);
}

/// Multiplies its first input by minus a tenth, and notes each batch's size.
void tenthOff(void* sizes, const CalculationBatch& batch) {
    static_cast<std::vector<std::size_t>*>(sizes)->push_back(batch.targets.size());
    for (std::size_t row = 0; row < batch.targets.size(); ++row)
        batch.results[row * batch.resultCount] = -0.1F * batch.inputs[row * batch.inputCount];
}

TEST(Magnitudes, AHostsFunctionIsCalledOnBatches) {
    std::vector<std::size_t> sizes;
    const Calculation calculation = {{"target.Health", "level"}, tenthOff, &sizes};
    Party party(rulesWith({instant("hit", Add, Calculated{calculation}),
                           {.name = "burn",
                            .duration = 1.0F,
                            .period = Scalable{1},
                            .executesOnApplication = false,
                            .executions = {{calculation, {{"Health"}}}}}},
                          {{.name = "a", .check = {{"source.Health - 81"}, tenthOff, &sizes}}}),
                50);
    std::vector<Character> targets = party.characters;
    targets.push_back(targets[0]);  // whose second row was rehearsed with a Health that no longer holds
    must(party.system.apply(targets, {must(party.system.findEffect("hit"))}));
    EXPECT_EQ(party.current("Health", 0), 81);
    EXPECT_EQ(party.current("Health", 49), 90);

    const Ability ability = must(party.system.findAbility("a"));
    std::vector<Attempt> attempts(50);
    must(party.system.grant(party.characters, ability));
    must(party.system.activate(party.characters, ability, {}, attempts));
    EXPECT_EQ(attempts[0].refusal, Refusal::Check);
    EXPECT_EQ(attempts[1].refusal, Refusal::None);

    must(party.system.apply(party.characters, {must(party.system.findEffect("burn"))}));
    party.step(1);
    EXPECT_EQ(party.current("Health", 49), 81);
    EXPECT_THAT(sizes, ::testing::ElementsAre(51, 1, 50, 50));
}

TEST(Magnitudes, TargetCapturesAndChainsOfLiveOnes) {
    Party party(rulesWith({lasting("echo", Override, FromAttribute{"Power"}, kForever, "Power"),
                           lasting("live", Add, FromAttribute{"Power", Side::OfTarget}),
                           lasting("fixed", Add, FromAttribute{"Power", Side::OfTarget, true}, 1)}));
    party.apply("echo", 1, 2);
    const ActiveEffect echo = party.apply("echo", 0, 1).active;
    party.apply("live");
    party.apply("fixed");
    party.setBase("Power", 7, 2);
    EXPECT_EQ(party.current(), 207);
    party.step(1);
    EXPECT_EQ(party.current(), 107);
    party.remove(echo);
    party.setBase("Power", 8, 2);
    EXPECT_EQ(party.current(), 200);
}

TEST(Magnitudes, ThoseWhoFollowEachOtherConverge) {
    Party party(rulesWith({lasting("rally", Add, formula("0.05 * source.Power"), kForever, "Power")}), 8);
    for (std::size_t pair = 0; pair < 64; ++pair) {
        if (pair / 8 != pair % 8) party.apply("rally", pair / 8, pair % 8);
    }
    for (std::size_t who = 0; who < 8; ++who)
        EXPECT_NEAR(party.current("Power", who), 100 / (1 - 7 * 0.05), 1e-3);
}

TEST(Magnitudes, FormulasFollowTheTargetsTags) {
    const Magnitude wetness = formula("if(has(target, Wet), 10, 1)");
    Party party(rulesWith({periodic("shock", wetness, 9, 1), lasting("charge", Add, wetness, 9, "Power")}));
    party.apply("shock");
    party.apply("charge");
    party.step(1);
    party.addTag("Wet");
    EXPECT_EQ(party.current("Power"), 110);
    party.step(1);
    EXPECT_EQ(party.current(), 111);
}

TEST(Magnitudes, FiltersChooseTheModifiersThatCount) {
    EffectDef gear = lasting("gear", Add, 1.0F, kForever, "Power");
    gear.assetTags = {"Kind.Gear"};
    Party party(rulesWith(
        {gear, lasting("aura", Add, 10.0F, kForever, "Power"),
         instant("bySource", Override, FromAttribute{.attribute = "Power", .sourceFilter = {"Kind"}}),
         instant("byTarget", Override, FromAttribute{.attribute = "Power", .targetFilter = {"Kind"}})}));
    party.addTag("Kind.Gear", 1);
    party.apply("gear");
    party.apply("aura", 0, 1);
    party.apply("aura", 0, 2);
    party.addTag("Kind");
    party.apply("gear");
    party.apply("bySource");
    EXPECT_EQ(party.current(), 112);
    party.apply("byTarget");
    EXPECT_EQ(party.current(), 101);
}

TEST(Magnitudes, ModifiersMayNeedTags) {
    EffectDef def = lasting("e", Add, 1.0F);
    def.modifiers[0].sourceTags = {{"Strong"}};
    def.modifiers.push_back({.attribute = "Health", .magnitude = 10.0F, .targetTags = {{"Weak"}}});
    Party party(rulesWith({def}));
    party.addTag("Strong", 1);
    party.apply("e", 0, 1);
    party.apply("e", 0, 2);
    party.removeTag("Strong", 1);
    EXPECT_EQ(party.current(), 101);
    party.addTag("Weak");
    EXPECT_EQ(party.current(), 121);
    party.removeTag("Weak");
    EXPECT_EQ(party.current(), 101);
}

TEST(Magnitudes, HooksVetoAndSpendAMetaAttribute) {
    Party party({.attributes = {{"Health", 100, 0.0F},
                                {"Shield", 25},
                                {.name = "Damage",
                                 .allowsModifier = {{"not has(target, Invulnerable)"}},
                                 .afterModifier = {{{"-min(target.Shield, magnitude)",
                                                     "-max(0, target.Damage - target.Shield)"}},
                                                   {{"Shield"}, {"Health"}}},
                                 .isMeta = true}},
                 .effects = {instant("hit", Add, 20.0F, "Damage")}});
    party.apply("hit");
    party.apply("hit");
    party.addTag("Invulnerable");
    party.apply("hit");
    EXPECT_EQ(party.current("Shield"), 0);
    EXPECT_EQ(party.current("Health"), 85);
    EXPECT_EQ(party.current("Damage"), 0);
}

TEST(Magnitudes, AnAttributeThatIsLackingIsSkipped) {
    EffectDef def = periodic("e", 1.0F, 10, 1);
    def.modifiers[0].attribute = "Mana";
    Party party({.attributes = {{.name = "Mana", .base = 5, .everyoneHasIt = false}}, .effects = {def}});
    party.apply("e");
    party.step(2);
    EXPECT_EQ(party.current("Mana"), 0);
    party.setBase("Mana", 10);
    party.step(2);
    EXPECT_EQ(party.current("Mana"), 12);
    const Attribute mana = must(party.system.findAttribute("Mana"));
    must(party.system.removeAttribute(party.only(0), mana));
    party.step(2);
    bool present = true;
    must(party.system.read(party.only(0), mana, {.present = {&present, 1}}));
    EXPECT_FALSE(present);
}

}  // namespace
}  // namespace throng::testing
