// The worked numbers of docs/effects.md, and the hard cases of timers and clamps.
#include <gmock/gmock.h>

#include "tests/support/party.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

using enum ModifierOp;
using ::testing::ElementsAre;

float aggregateOf(const std::vector<std::pair<ModifierOp, float>>& modifiers,
                  const AttributeDef& health = {"Health", 100}) {
    Rules rules = {.attributes = {health}};
    for (const auto& [op, value] : modifiers)
        rules.effects.push_back(lasting(std::to_string(rules.effects.size()), op, value));
    Party party(rules);
    for (const EffectDef& effect : rules.effects) party.apply(effect.name);
    EXPECT_EQ(party.base(), 100);
    return party.current();
}

TEST(WorkedEffects, Aggregate) {
    EXPECT_EQ(aggregateOf({{Add, 20}, {Multiply, 1.5}, {Multiply, 1.5}}), 240);
    EXPECT_EQ(aggregateOf({{Multiply, 0.5}, {Multiply, 0.5}}), 0);
    EXPECT_FLOAT_EQ(aggregateOf({{Multiply, 1.1}, {Multiply, 0.5}}), 60);
    EXPECT_NEAR(aggregateOf({{Divide, 2}, {Divide, 2}}), 33.333, 0.001);
    EXPECT_EQ(aggregateOf({{Divide, 0.5}, {Divide, 0.5}}), 100);
    EXPECT_EQ(
        aggregateOf(
            {{Add, 20}, {Multiply, 1.5}, {Divide, 2}, {Compound, 1.5}, {Compound, 1.5}, {AddFinal, 10}}),
        212.5);
    EXPECT_EQ(aggregateOf({{Add, 20}, {Override, 5}, {Override, 9}}), 5);
    EXPECT_EQ(aggregateOf({{Add, 20}, {Override, 5}, {Override, 9}},
                          {.name = "Health", .base = 100, .lastOverrideWins = true}),
              9);
    EXPECT_EQ(aggregateOf({{Add, 20}, {Add, -30}, {Add, -10}, {Add, 5}, {Multiply, 0.5}, {Multiply, 0.75}},
                          {.name = "Health", .base = 100, .keepsOnlyWorstPenalty = true}),
              47.5);
}

TEST(WorkedEffects, InstantOnesChangeTheBase) {
    EffectDef twice = instant("twice", Multiply, 1.5F);
    twice.modifiers.push_back(twice.modifiers[0]);
    twice.modifiers.push_back({"Health", Divide, 0.0F});
    Party party(rulesWith({lasting("boost", Multiply, 1.5F, 1), instant("hit", Add, -40.0F), twice}));
    party.apply("boost");
    EXPECT_FALSE(party.apply("hit").active);
    EXPECT_EQ(party.base(), 60);
    EXPECT_EQ(party.current(), 90);
    party.step(1);
    EXPECT_EQ(party.current(), 60);
    party.apply("twice", 1);
    EXPECT_EQ(party.base("Health", 1), 225);
}

TEST(WorkedEffects, StacksScaleModifiers) {
    const auto threeOf = [](ModifierOp op, float value, bool scales = true) {
        EffectDef def = lasting("e", op, value);
        def.stacking = {.type = Stacking::ByTarget, .scalesModifiers = scales};
        Party party(rulesWith({def}));
        const ActiveEffect first = party.apply("e").active;
        party.apply("e");
        EXPECT_EQ(party.apply("e").active, first);
        return party.current();
    };
    EXPECT_EQ(threeOf(Add, 10), 130);
    EXPECT_FLOAT_EQ(threeOf(Multiply, 1.2F), 160);
    EXPECT_FLOAT_EQ(threeOf(Multiply, 0.8F), 40);
    EXPECT_EQ(threeOf(Compound, 2), 800);
    EXPECT_EQ(threeOf(Override, 7), 7);
    EXPECT_EQ(threeOf(Add, 10, false), 110);
}

TEST(WorkedEffects, ChannelsRunInOrder) {
    EffectDef def = lasting("e", Multiply, 1.5F);
    def.modifiers.insert(def.modifiers.begin(), {"Health", Multiply, 1.5F, 1});
    Party party(rulesWith(
        {def, instant("read", Override, FromAttribute{.attribute = "Health", .lastChannel = 0}, "Power")}));
    party.apply("e");
    party.apply("read");
    EXPECT_EQ(party.current(), 225);
    EXPECT_EQ(party.current("Power"), 150);
}

TEST(WorkedEffects, AttributeBasedMagnitudes) {
    for (const auto& [part, expected] :
         {std::pair(AttributePart::Current, 113.0F), {AttributePart::Base, 93}, {AttributePart::Bonus, 33}}) {
        Party party(rulesWith(
            {lasting("buff", Add, 10.0F, kForever, "Power"),
             instant("e", Override,
                     FromAttribute{.attribute = "Power", .part = part, .scaling = {{2}, {5}, {3}}})}));
        party.setBase("Power", 40, 1);
        party.apply("buff", 1);
        party.apply("e", 0, 1);
        EXPECT_EQ(party.current(), expected);
    }
}

TEST(WorkedEffects, SnapshotsAndLiveCaptures) {
    for (const bool snapshot : {true, false}) {
        Party party(
            rulesWith({lasting("e", Override, FromAttribute{.attribute = "Power", .snapshot = snapshot})}));
        party.setBase("Power", 50, 1);
        EffectSpec spec;
        must(party.system.prepare({must(party.system.findEffect("e")), party.only(1)}, {&spec, 1}));
        party.setBase("Power", 70, 1);
        must(party.system.apply(party.only(0), {&spec, 1}));
        must(party.system.release({&spec, 1}));
        EXPECT_EQ(party.current(), snapshot ? 50 : 70);
        party.setBase("Power", 90, 1);
        EXPECT_EQ(party.current(), snapshot ? 50 : 90);
        must(party.system.remove(party.only(1)));
        party.setBase("Health", 1);
        EXPECT_EQ(party.current(), snapshot ? 50 : 90);
    }
}

TEST(WorkedEffects, Curves) {
    const auto atLevels = [](Interpolation interpolation) {
        Rules rules = rulesWith({instant("e", Override, Scalable{2, "Fire.Damage"})});
        rules.curves = {{"Fire.Damage", {1, 5, 10}, {10, 30, 80}, interpolation}};
        Party party(rules);
        std::vector<float> values;
        for (const float level : {3.0F, 7.0F, 20.0F, 5.0F, 0.0F}) {
            party.apply("e", 0, 0, level);
            values.push_back(party.current());
        }
        return values;
    };
    EXPECT_THAT(atLevels(Interpolation::Linear), ElementsAre(40, 100, 160, 60, 20));
    EXPECT_THAT(atLevels(Interpolation::Constant), ElementsAre(20, 60, 160, 60, 20));
    // Hermite's basis, with a slope of 70/9 at the middle key.
    EXPECT_THAT(atLevels(Interpolation::Cubic),
                ::testing::Pointwise(::testing::FloatNear(1e-4F),
                                     {2 * (20 - 0.125F * 4 * 70 / 9),
                                      2 * (30 + 0.352F * 50 + 0.144F * 5 * 70 / 9), 160.0F, 60.0F, 20.0F}));
}

float healthAfter(float duration, float period, bool executesOnApplication, float tick,
                  const Runtime& runtime = {}) {
    EffectDef def = periodic("e", -10.0F, duration, period);
    def.executesOnApplication = executesOnApplication;
    Party party(rulesWith({def}), 1, runtime);
    party.step(tick);
    party.apply("e");
    EXPECT_EQ(party.current(), 100);
    party.step(tick, static_cast<int>(duration / tick) + 3);
    EXPECT_TRUE(party.effects().empty());
    return party.current();
}

TEST(WorkedEffects, CountsOfExecutions) {
    EXPECT_EQ(healthAfter(5, 1, true, 0.25F), 40);
    EXPECT_EQ(healthAfter(5, 1, false, 0.25F), 50);
    EXPECT_EQ(healthAfter(4.5F, 1, true, 0.25F), 50);
    EXPECT_EQ(healthAfter(4.5F, 1, false, 0.25F), 60);
    EXPECT_EQ(healthAfter(1, 0.33336F, false, 0.25F), 70);
    EXPECT_EQ(healthAfter(1, 0.3334F, false, 0.25F), 80);
}

TEST(WorkedEffects, CountsNeverDependOnTheTick) {
    for (const Isa isa : supportedIsas()) {
        for (const auto& [duration, period] : {std::pair(30.0F, 3.0F), {10.5F, 1.0F}, {1.0F, 0.1F}}) {
            for (const float tick : {1.0F / 144, 1.0F / 61, 1.0F / 60, 0.7F, 60.0F})
                EXPECT_EQ(healthAfter(duration, period, false, tick, {.isa = isa}), 0)
                    << duration << ' ' << tick;
        }
    }
    for (const float period : {70.0F, 80.0F, 400.0F, 86400.0F}) {
        for (const float tick : {period / 24.5F, 3600.0F})
            EXPECT_EQ(healthAfter(10 * period, period, false, tick), 0) << period;
    }
}

TEST(WorkedEffects, AnExecutionFallsInTheTickThatReachesIt) {
    for (const int rate : {24, 60, 61, 144, 1000}) {
        Party party(rulesWith({periodic("e", -1.0F, kForever, 1)}));
        party.apply("e");
        for (int second = 0; second < 3; ++second) {
            party.step(1.0F / static_cast<float>(rate), rate - 1);
            EXPECT_EQ(party.current(), 100 - second) << rate;
            party.step(1.0F / static_cast<float>(rate));
            EXPECT_EQ(party.current(), 99 - second) << rate;
        }
    }
}

TEST(WorkedEffects, InhibitionPolicies) {
    const auto tenthsOf = [](AfterInhibition policy) {
        EffectDef def = periodic("e", -10.0F, 5, 1);
        def.afterInhibition = policy;
        def.ongoingTags.forbidden = {"Paused"};
        Party party(rulesWith({def, granting("pause", "Paused", 1.7F)}));
        party.apply("e");
        std::vector<int> tenths;
        for (int tenth = 1; tenth <= 60; ++tenth) {
            const float before = party.current();
            party.step(0.1F);
            if (tenth == 15) party.apply("pause");
            if (party.current() != before) tenths.push_back(tenth);
        }
        // One long step comes to the same.
        party.apply("e", 1);
        party.step(1.5F);
        party.apply("pause", 1);
        party.step(10);
        EXPECT_EQ(party.current("Health", 1), party.current());
        return tenths;
    };
    EXPECT_THAT(tenthsOf(AfterInhibition::KeepPeriod), ElementsAre(10, 40, 50));
    EXPECT_THAT(tenthsOf(AfterInhibition::ResetPeriod), ElementsAre(10, 42));
    EXPECT_THAT(tenthsOf(AfterInhibition::ExecuteAndReset), ElementsAre(10, 32, 42));
}

/// The seconds at which the stack shrinks, once it has been applied three times, this far apart.
std::vector<int> shrinkings(const StackingDef& stacking, int apart, float* overflows = nullptr) {
    Party party(
        rulesWith({{.name = "e", .duration = 5.0F, .stacking = stacking}, instant("overflow", Add, 1.0F)}));
    const auto stacks = [&] { return party.effects().empty() ? 0 : party.effects()[0].stacks; };
    std::vector<int> seconds;
    for (int second = 0, before = 0; second < 25; ++second, party.step(1)) {
        if (second % apart == 0 && second <= 2 * apart) party.apply("e");
        if (stacks() < before) seconds.push_back(second);
        before = stacks();
    }
    if (overflows != nullptr) *overflows = party.current() - 100;
    return seconds;
}

TEST(WorkedEffects, StackDurations) {
    constexpr Stacking kType = Stacking::ByTarget;
    EXPECT_THAT(shrinkings({kType}, 2), ElementsAre(9));
    EXPECT_THAT(shrinkings({kType, 0, StackDuration::Keep}, 2), ElementsAre(5));
    EXPECT_THAT(shrinkings({kType, -1, StackDuration::Extend}, 2), ElementsAre(15));
    EXPECT_THAT(shrinkings({.type = kType, .expiry = StackExpiry::DropOne}, 2), ElementsAre(9, 14, 19));
    EXPECT_THAT(shrinkings({.type = kType, .expiry = StackExpiry::RefreshOnly}, 2), ElementsAre());
}

TEST(WorkedEffects, Overflow) {
    for (const auto& [denies, clears, end] :
         {std::tuple(false, false, 7), {true, false, 6}, {true, true, 2}, {false, true, 7}}) {
        float overflows = 0;
        EXPECT_THAT(shrinkings({.type = Stacking::ByTarget,
                                .limit = 2,
                                .overflowEffects = {"overflow"},
                                .deniesOverflow = denies,
                                .clearsOnOverflow = clears},
                               1, &overflows),
                    ElementsAre(end));
        EXPECT_EQ(overflows, 1);
    }
}

TEST(WorkedEffects, StacksBySourceOrTarget) {
    for (const Stacking type : {Stacking::BySource, Stacking::ByTarget}) {
        Party party(
            rulesWith({{.name = "e", .duration = 5.0F, .stacking = {type, 2}, .grantedTags = {"T"}}}));
        for (int i = 0; i < 6; ++i) party.apply("e", 0, 1 + i % 2);
        EXPECT_EQ(party.effects().size(), type == Stacking::BySource ? 2U : 1U);
        EXPECT_EQ(party.count("T"), party.effects().size());
        for (const EffectStatus& status : party.effects()) EXPECT_EQ(status.stacks, 2);
    }
}

TEST(WorkedEffects, TagCounts) {
    Party party({.tags = {"A.B", "A.C"}});
    for (const char* tag : {"A.B", "a.b", "A.C"}) party.addTag(tag);
    EXPECT_EQ(party.count("A"), 3U);
    party.removeTag("A.B");
    party.removeTag("A");
    EXPECT_EQ(party.count("A"), 2U);
    EXPECT_EQ(party.count("A", 0, true), 0U);
    for (int i = 0; i < 3; ++i) party.removeTag("A.B");
    party.addTag("A.B");
    EXPECT_EQ(party.count("A.B"), 1U);
}

TEST(WorkedEffects, CostsAreCheckedAgainOnCommit) {
    for (const float left : {30.0F, 29.0F}) {
        Party party(rulesWith({instant("cost", Add, -30.0F, "Power"), granting("cooldown", "Cooling", 1)},
                              {{.name = "a", .cost = "cost", .cooldown = "cooldown"}}));
        party.setBase("Power", 30);
        party.grant("a");
        const ActiveAbility activation = party.activate("a").activation;
        EXPECT_EQ(party.current("Power"), 30);
        party.setBase("Power", left);
        Attempt result;
        must(party.system.commit({&activation, 1}, {&result, 1}));
        EXPECT_EQ(result.refusal, left == 30 ? Refusal::None : Refusal::Cost);
        EXPECT_EQ(party.current("Power"), left == 30 ? 0 : 29);
        EXPECT_EQ(party.count("Cooling"), left == 30 ? 1U : 0U);
        EXPECT_EQ(party.activations().size(), 1U);
    }
}

TEST(WorkedEffects, CueLevels) {
    Party party(rulesWith({{.name = "e", .cues = {{"GameplayCue.Fire", "", 1, 5}}}}));
    party.apply("e", 0, 0, 2);
    party.apply("e", 0, 0, 9);
    party.step(0);
    ASSERT_EQ(party.system.events().size(), 2U);
    EXPECT_EQ(party.system.events()[0].normalizedLevel, 0.25F);
    EXPECT_EQ(party.system.events()[1].normalizedLevel, 1);
    EXPECT_EQ(party.system.events()[1].value, 9);
}

TEST(WorkedEffects, ClampsActOnceAfterAllModifiers) {
    EffectDef both = instant("both", Add, 10.0F);
    both.modifiers.push_back({"MaxHealth", Add, 10.0F});
    Party party({.attributes = {{"Health", 100, 0.0F, "MaxHealth"}, {"MaxHealth", 100}},
                 .effects = {both, lasting("frail", Add, -50.0F, 1, "MaxHealth")}});
    party.apply("both");
    EXPECT_EQ(party.current(), 110);
    party.apply("frail");
    party.step(1);
    EXPECT_EQ(party.current(), 60);
    EXPECT_EQ(party.current("MaxHealth"), 110);
}

TEST(WorkedEffects, AClampLeavesModifiersAloneAndCapturesBypassIt) {
    Party party({.attributes = {{"Health", 100, 0.0F, 300.0F}, {"Power"}},
                 .effects = {lasting("e", Add, 500.0F, 2),
                             instant("read", Override, FromAttribute{"Health"}, "Power")}});
    party.apply("e");
    party.apply("read");
    EXPECT_EQ(party.current(), 300);
    EXPECT_EQ(party.current("Power"), 600);
    party.step(2);
    EXPECT_EQ(party.current(), 100);
}

TEST(WorkedEffects, OneMayBeRemovedByItsOwnExecution) {
    for (const float tick : {0.25F, 20.0F}) {
        EffectDef own = periodic("own", -10.0F, 10, 1);
        own.executions = {{{{"target.Health <= 70"}}, {}, {{"cure"}}}};
        EffectDef other = periodic("other", 1.0F, 10, 1);
        other.modifiers[0].attribute = "Power";
        Party party(rulesWith({own, other, {.name = "cure", .removes = {{"own"}}}}));
        for (const char* effect : {"other", "own", "other"}) party.apply(effect);
        party.step(tick, 50);
        EXPECT_EQ(party.current(), 70);
        EXPECT_EQ(party.current("Power"), 120);
    }
}

}  // namespace
}  // namespace throng::testing
