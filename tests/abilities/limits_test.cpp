// Bad rules and arguments, loops, and memory.
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/party.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

using enum ModifierOp;
constexpr ErrorCode kLimit = ErrorCode::LimitExceeded;

TEST(AbilityLimits, BadRulesAreRefusedWhole) {
    Party party(rulesWith({instant("hit", Add, -1.0F)}));
    const auto expectRefused = [&](Rules rules, std::string_view words) {
        rules.attributes.push_back({"New"});
        EXPECT_TRUE(isRefused(party.system.define(rules), words));
        EXPECT_FALSE(party.system.findAttribute("New"));
    };
    const auto effect = [&](const EffectDef& def, std::string_view words) {
        expectRefused({.effects = {def}}, words);
    };
    const auto ability = [&](const AbilityDef& def, std::string_view words) {
        expectRefused({.abilities = {def}}, words);
    };
    effect(periodic("e", 1.0F, 1, 1e-9F), "effect 'e': the period is 1e-09; it must be from 0.001");
    effect(lasting("e", Add, 1.0F, 0), "the duration is 0");
    effect(lasting("e", Add, 1.0F, NAN), "the duration is nan");
    effect(instant("e", Add, NAN), "modifier 1: the value is nan");
    effect(instant("e", Add, 1.0F, "Helth"), "no attribute is named 'Helth'; the nearest name is 'Health'");
    effect(instant("HIT", Add, 1.0F), "effect 'HIT': another has that name");
    effect({.name = "e", .grantedTags = {"A"}}, "it needs a duration to have granted tags");
    effect({.name = "e", .assetTags = {"A..B"}}, "has an empty part");
    effect({.name = "e", .assetTags = {"A,B"}}, "comma");
    effect({.name = "e", .chance = {2}}, "the chance is 2");
    effect({.name = "e", .cues = {{"Fire"}}}, "not under GameplayCue");
    effect({.name = "e", .duration = 1.0F, .executions = {{}}}, "only an instant or periodic effect");
    effect({.name = "e", .executions = {{{{"1", "2"}}, {{"Health"}}}}}, "2 formulas for 1 results");
    ability({.name = "a", .cooldown = "hit"}, "must have a duration and grant a tag");
    ability({.name = "a", .steps = {{steps::Commit{}}}, .rounds = 0}, "steps that repeat must wait");
    ability({.name = "a", .steps = {{steps::Commit{}}, {steps::Sweep{}}}},
            "ability 'a': step 2: it needs a world");
    ability({.name = "a", .instancing = Instancing::None, .steps = {{steps::Wait{}}}}, "not instanced");
    expectRefused({.effects = {instant("e", Add, SetByCaller{"X"})},
                   .abilities = {{.name = "a", .steps = {{steps::Apply{"e"}}}}}},
                  "step 1: the effect 'e' needs a value for 'X'");
    expectRefused({.attributes = {{"A", 0, "B"}, {"B", 0, 0.0F, "A"}}}, "its bounds form a loop");
    expectRefused({.attributes = {{"A", 0, 2.0F, 1.0F}}}, "above its max");
    expectRefused({.curves = {{"c", {1, 1}, {2, 3}}}}, "keys must ascend");
    expectRefused({.tagRedirects = {{"A", "B"}, {"B", "A"}}}, "form a loop");
    expectRefused({.tags = {"State.Stun"}, .tagsMustBeListed = true, .immobilizingTags = {"State.Stnu"}},
                  "the nearest name is 'State.Stun'");
}

TEST(AbilityLimits, BadCallsChangeNothing) {
    Party party(rulesWith({instant("hit", Add, -1.0F)}));
    AbilitySystem& system = party.system;
    const std::uint64_t before = system.stateHash();
    const Effect hit = must(system.findEffect("hit"));
    const std::vector<Character> stale = {party.characters[0], {1, 3}};
    const std::vector<float> bad = {1, 1, NAN};
    EXPECT_TRUE(isRefused(system.apply(stale, {hit}), "character 1 of the list", ErrorCode::StaleHandle));
    EXPECT_TRUE(
        isRefused(system.apply(party.characters, {Effect{1, 1}}), "the effect", ErrorCode::StaleHandle));
    EXPECT_TRUE(
        isRefused(system.apply(party.characters, {hit, stale}), "there are 2 sources for 3 characters"));
    EXPECT_TRUE(isRefused(system.apply(party.characters, {hit, {}, bad}), "element 2 of the levels is nan"));
    EXPECT_TRUE(
        isRefused(system.apply(party.only(0), std::vector<EffectSpec>(1)), "spec 0", ErrorCode::StaleHandle));
    EXPECT_TRUE(isRefused(system.setBase(party.characters, {0, 1}, bad), "element 2 of the bases"));
    EXPECT_TRUE(isRefused(system.addTag(party.characters, {0, 1}), "the tag", ErrorCode::StaleHandle));
    EXPECT_TRUE(isRefused(system.step(-1), "the step's length"));
    EXPECT_EQ(system.stateHash(), before);
}

TEST(AbilityLimits, LoopsEndInAnError) {
    Rules rules = rulesWith(
        {{.name = "ping", .onApplication = {{"pong"}, {"pong"}}},
         {.name = "pong", .onApplication = {{"ping"}, {"ping"}}},
         {.name = "shy", .duration = 1.0F, .grantedTags = {"Seen"}, .ongoingTags = {.forbidden = {"Seen"}}},
         lasting("greedy", Add, FromAttribute{"Health"}),
         {.name = "rabbit", .duration = 0.001F, .onExpiry = {"rabbit", "rabbit"}},
         {.name = "quick", .duration = 1.0F, .period = Scalable{1, "inverse"}},
         instant("nan", Add, formula("0 / 0"))},
        {{.name = "echo",
          .triggers = {{"Echo"}},
          .steps = {{steps::Send{"Echo", Recipient::Owner}}, {steps::Send{"Echo", Recipient::Owner}}}},
         {.name = "nest", .instancing = Instancing::PerExecution, .steps = {{steps::Activate{"nest"}}}},
         {.name = "hold", .instancing = Instancing::PerExecution}});
    rules.curves = {{"inverse", {1, 2}, {1, 1e-7F}}};
    Party party(rules);
    EXPECT_TRUE(isRefused(party.tryApply("ping"), "effect 'ping' is part of a loop: more than 32", kLimit));
    EXPECT_TRUE(isRefused(party.tryApply("shy"), "effect 'shy' is part of a loop", kLimit));
    EXPECT_TRUE(isRefused(party.tryApply("greedy", 1), "effect 'greedy' is part of a loop", kLimit));
    EXPECT_TRUE(isRefused(party.tryApply("quick", 0, 2), "its period is 1e-07 at level 2", kLimit));
    EXPECT_TRUE(isRefused(party.tryApply("nan"), "effect 'nan': a calculation gave NaN"));
    for (const char* ability : {"echo", "nest"}) {
        party.grant(ability, 2);
        EXPECT_TRUE(isRefused(party.system.activate(party.only(2), must(party.system.findAbility(ability))),
                              "part of a loop", kLimit));
    }
    party.grant("hold", 2);
    EXPECT_TRUE(isRefused(
        party.system.activate(std::vector(300, party.characters[2]), must(party.system.findAbility("hold"))),
        "already has 256 activations", kLimit));
    party.apply("rabbit", 2);
    EXPECT_TRUE(isRefused(party.system.step(0.013F), "already has 4096 active effects", kLimit));
    EXPECT_EQ(party.effects(2).size(), kMaxActiveEffects);
    EXPECT_EQ(party.current(), 100);
}

TEST(AbilityLimits, SoDoExecutionsThatRestartAndChainsThatBranch) {
    EffectDef burn = {.name = "burn",
                      .duration = 5.0F,
                      .period = Scalable{1},
                      .executions = {{{{"1"}}, {}, {{"burn"}}}},
                      .stacking = {Stacking::ByTarget}};
    Rules rules = rulesWith({burn, {"30"}});
    for (int depth = 0; depth < 30; ++depth) {
        const std::string next = std::to_string(depth + 1);
        rules.effects.push_back({.name = std::to_string(depth), .onApplication = {{next}, {next}}});
    }
    Party party(rules);
    EXPECT_TRUE(isRefused(party.tryApply("0"), "more than 16384 others", kLimit));
    party.apply("20");
    party.apply("burn");
    EXPECT_TRUE(
        isRefused(party.system.step(0.5F), "effect 'burn' is part of a loop: it keeps executing", kLimit));
    party.step(0.25F);
}

TEST(AbilityLimits, ValuesSaturate) {
    EffectDef def = periodic("e", -1e20F, 10, 1);
    def.modifiers[0].op = Multiply;
    Party party(rulesWith({def}));
    party.apply("e");
    party.step(3);
    EXPECT_EQ(party.current(), -kMaxMagnitude);
}

Rules busyRules() {
    EffectDef poison = periodic("poison", FromAttribute{"Power"}, 0.5F, 0.1F);
    poison.grantedTags = {"Poisoned"};
    poison.cues = {{"GameplayCue.Poison"}};
    poison.onExpiry = {"weak"};
    return rulesWith({poison, lasting("weak", Add, formula("-source.Health / 1e9"), 0.2F, "Power")},
                     {{.name = "a",
                       .ownedTags = {"Busy"},
                       .activatesOnGrant = true,
                       .steps = {{steps::Wait{0.25F}}, {steps::Apply{"poison"}}},
                       .rounds = 0}});
}

TEST(AbilityLimits, ASteadyStepAllocatesNothing) {
    CountingAllocator allocator;
    Party party(busyRules(), 1500, {.allocator = &allocator});
    must(party.system.grant(party.characters, must(party.system.findAbility("a"))));
    party.step(0.05F, 30);
    const std::size_t before = allocator.allocations;
    party.step(0.05F, 20);
    EXPECT_EQ(allocator.allocations, before);
    EXPECT_GT(party.system.activeEffectCount(), 3000U);
}

TEST(AbilityLimits, RunningOutOfMemoryLeavesEverythingConsistent) {
    bool ranOut = true;
    for (std::size_t more = 0; ranOut; ++more) {
        CountingAllocator allocator;
        {
            Party party(busyRules(), 20, {.allocator = &allocator});
            allocator.allowed = allocator.allocations + more;
            std::vector<Status> results = {
                party.system.grant(party.characters, must(party.system.findAbility("a")))};
            for (int tick = 0; tick < 5; ++tick) results.push_back(party.system.step(0.2F));
            ranOut = false;
            for (const Status& result : results) {
                ranOut |= !result;
                EXPECT_TRUE(result || result.code() == ErrorCode::OutOfMemory) << result.message();
            }
            allocator.allowed = std::numeric_limits<std::size_t>::max();
            must(party.system.revoke(party.characters, must(party.system.findAbility("a"))));
            party.step(2);
            for (std::size_t who = 0; who < 20; ++who) {
                ASSERT_EQ(party.count("Poisoned", who) + party.count("Busy", who) + party.effects(who).size(),
                          0U)
                    << more;
                ASSERT_EQ(party.current("Power", who), 100) << more;
            }
        }
        EXPECT_EQ(allocator.liveBytes, 0U);
    }
}

TEST(AbilityLimits, ASimpleEffectTakesAtMost64Bytes) {
    constexpr std::size_t kCharacters = 20480;
    CountingAllocator allocator;
    Party party(rulesWith({periodic("e", -1.0F, 100, 1)}), kCharacters, {.allocator = &allocator});
    const auto applyToAll = [&] {
        must(party.system.apply(party.characters, {must(party.system.findEffect("e"))}));
        party.step(0.1F);
    };
    applyToAll();
    const std::size_t withOne = allocator.liveBytes;
    for (std::size_t more = 1; more <= 10; ++more) {
        applyToAll();
        EXPECT_LE(allocator.liveBytes - withOne, 64 * more * kCharacters) << more;
    }
    EXPECT_LE(party.system.memoryBytes(), allocator.liveBytes);
    EXPECT_GE(party.system.memoryBytes(), allocator.liveBytes - 20 * kCharacters);  // handles and rules
}

}  // namespace
}  // namespace throng::testing
