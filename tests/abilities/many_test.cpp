// Characters with very many effects or tags, and crowds that search for a rare tag.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "core/abilities/lists.hpp"
#include "tests/abilities/plain_model.hpp"
#include "tests/snapshot/all_systems.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/party.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/snapshot.hpp"

namespace throng::testing {
namespace {

/// Random rules whose lists grow long, with magnitudes of all sizes, so that some sums round.
Rules churningRules(Dice& dice, bool reports) {
    Rules rules = randomRules(dice);
    for (EffectDef& effect : rules.effects) {
        effect.removes.clear();
        if (dice.below(4) != 0) effect.removalTags = {};
    }
    rules.attributes.push_back({.name = "Wide", .base = 1, .keepsOnlyWorstPenalty = dice.below(3) == 0});
    for (const ModifierOp op :
         {ModifierOp::Add, ModifierOp::Multiply, ModifierOp::Divide, ModifierOp::AddFinal}) {
        EffectDef& effect = rules.effects.emplace_back(
            lasting("wide" + std::to_string(static_cast<int>(op)), op, formula("level"), 0, "Wide"));
        effect.duration = formula("0.1 + abs(level) - floor(abs(level))");
        effect.modifiers[0].channel = dice.below(2);
        if (op == ModifierOp::Divide) effect.stacking = {.type = Stacking::BySource, .limit = 2};
    }
    for (AttributeDef& attribute : rules.attributes) attribute.reportsChanges = reports;
    return rules;
}

/// One tick's calls on the first two characters, from all the others.
void churn(Dice& dice, Roster& roster, const Rules& rules, int widestExponent) {
    for (int i = dice.below(24); i > 0; --i) {
        const std::size_t who = dice.below(2);
        const std::size_t source = dice.below(static_cast<int>(roster.characters.size()));
        const std::size_t effect =
            dice.below(2) == 0 ? dice.below(14) : rules.effects.size() - 1 - dice.below(4);
        const auto level = static_cast<float>(std::ldexp(dice.between(-1, 1), -dice.below(widestExponent)));
        roster.apply(rules.effects[effect].name, who, source, level);
        if (const auto effects = dice.below(6) == 0 ? roster.effects(who) : std::vector<EffectStatus>();
            !effects.empty())
            roster.remove(effects[dice.below(static_cast<int>(effects.size()))].active, dice.below(2));
    }
    if (dice.below(8) == 0) roster.addTag(rules.tags[dice.below(4)], dice.below(2));
    if (dice.below(2) == 0) roster.removeTag(rules.tags[dice.below(4)], dice.below(2));
    roster.activate("1", dice.below(2), dice.below(2));
}

float churnSeconds(Dice& dice) {
    return dice.below(50) == 0 ? 45 : static_cast<float>(1 + dice.below(60)) / 1000;
}

TEST(ManyEffects, GiveTheSameBitsAsAPassOverThemAll) {
    // Of a build that had no index, and went through the whole list for every change.
    constexpr std::uint64_t kHashWithoutAnIndex = 15294015293427505449U;
    for (const bool reports : {false, true}) {
        std::uint64_t hash = 0;
        std::size_t longest = 0;
        for (std::uint64_t seed = 1; seed <= 12; ++seed) {
            Dice dice(seed);
            const Rules rules = churningRules(dice, reports);
            Party party(rules, 40);
            must(party.system.grant(party.characters, Ability{1, 1}));
            for (int tick = 0; tick < 120; ++tick) {
                churn(dice, party, rules, seed % 2 == 0 ? 4 : 60);
                hash = hash * 31 + party.system.stateHash();
                party.step(churnSeconds(dice));
                longest = std::max(longest, party.effects().size());
            }
        }
        EXPECT_GT(longest, 100);
        EXPECT_EQ(hash, kHashWithoutAnIndex);
    }
}

/// One's level is its magnitude, and gives its duration.
Rules rankedRules(std::uint64_t seed) {
    Rules rules = rulesWith({});
    rules.attributes = {{.name = "Product", .base = 100},
                        {.name = "Overridden", .lastOverrideWins = seed % 2 == 0},
                        {.name = "Slowed", .base = 100, .keepsOnlyWorstPenalty = true}};
    for (const auto& [op, attribute] : {std::pair(ModifierOp::Compound, "Product"),
                                        {ModifierOp::Override, "Overridden"},
                                        {ModifierOp::Multiply, "Slowed"},
                                        {ModifierOp::Compound, "Slowed"}}) {
        EffectDef& effect = rules.effects.emplace_back(
            lasting(std::to_string(rules.effects.size()), op, formula("level"), 0, attribute));
        effect.duration = formula("0.1 + 1000 * level - floor(1000 * level)");
        if (seed % 3 == 0) effect.stacking = {.type = Stacking::BySource, .limit = 3};
    }
    if (seed % 4 == 0)
        rules.effects[2].stacking = {.type = Stacking::BySource, .expiry = StackExpiry::DropOne};
    for (AttributeDef& attribute : rules.attributes) attribute.reportsChanges = true;
    return rules;
}

TEST(ManyEffects, ReportProductsOverridesAndPenaltiesAsAPassWould) {
    // Of a build that made a pass for every removal, and closed the list up each time.
    constexpr std::uint64_t kHashOfPasses = 18210781787283662090U;
    std::uint64_t hash = 0;
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        Dice dice(seed);
        Party party(rankedRules(seed), 200);
        for (int tick = 0; tick < 100; ++tick) {
            for (int i = tick < 60 ? 30 : 0; i > 0; --i) {
                const double level = seed == 7 && dice.below(400) == 0 ? 0 : dice.between(0.9, 1.1);
                const int effect = dice.below(4);
                const std::size_t source = dice.below(200);
                party.apply(std::to_string(effect), dice.below(2), source, static_cast<float>(level));
            }
            if (const auto effects = party.effects(); !effects.empty())
                party.remove(effects[dice.below(static_cast<int>(effects.size()))].active, 1);
            party.step(tick == 70 && seed == 5 ? 2 : kTick);
            for (const AbilityEvent& event : party.system.events())
                hash = hash * 31 + std::bit_cast<std::uint32_t>(event.value) + event.serial;
            hash = hash * 31 + party.system.stateHash();
            if (tick == 59) {
                EXPECT_GT(party.effects().size(), 300);
            }
        }
    }
    EXPECT_EQ(hash, kHashOfPasses);
}

TEST(ManyEffects, MultiplyInOrderWhereTheLastBitShows) {
    // The final addition takes away nearly all of the product, so the roundings in it reach the float.
    Party party(rulesWith({lasting("times", ModifierOp::Compound, formula("level")),
                           lasting("less", ModifierOp::AddFinal, formula("level"))}),
                1);
    Dice dice(1);
    std::vector<std::pair<ActiveEffect, float>> factors;
    for (int round = 0; round < 300; ++round) {
        while (factors.size() < 200) {
            const auto factor = static_cast<float>(dice.between(0.9, 1.1));
            factors.emplace_back(party.apply("times", 0, {}, factor).active, factor);
        }
        const auto gone = factors.begin() + dice.below(200);
        party.remove(gone->first);
        factors.erase(gone);
        double product = 1;
        for (const auto& [effect, factor] : factors) product *= factor;
        const auto most = static_cast<float>(100 * product);
        ASSERT_EQ(party.current(), most);
        const ActiveEffect less = party.apply("less", 0, {}, -most).active;
        ASSERT_EQ(party.current(), static_cast<float>(100 * product - most));
        party.remove(less);
    }
}

TEST(ManyEffects, AndManyTagsGoOnAlikeAfterARestore) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        Dice dice(seed);
        Rules rules = churningRules(dice, seed == 1);
        for (int tag = 0; tag < 200; ++tag) rules.tags.push_back("Perk." + std::to_string(tag));
        Crowd crowd(makeFloor());
        crowd.spawnWanderers(40, {});
        must(crowd.world.abilities().define(rules));
        Roster roster(crowd.world.abilities(), crowd.characters);
        const auto play = [&](std::uint64_t key) {
            Dice own(key);
            for (int tick = 0; tick < 40; ++tick) {
                crowd.step(1, static_cast<float>(1 + own.below(60)) / 1000);
                churn(own, roster, rules, 4);
                for (int i = 0; i < 2; ++i) roster.addTag("Perk." + std::to_string(own.below(200)));
            }
            return crowd.world.stateHash();
        };
        play(1);
        ASSERT_GT(roster.effects().size(), 32);
        throng::Snapshot snapshot = must(throng::Snapshot::create());
        must(snapshot.save(crowd.world));
        const Bytes file = encoded(crowd.world);
        const std::uint64_t expected = play(2);
        must(snapshot.restore(crowd.world));
        EXPECT_EQ(play(2), expected);
        must(decodeSnapshot(crowd.world, file));
        EXPECT_EQ(play(2), expected);
    }
}

TEST(ManyEffects, ComeAndGoWithoutAllocatingOnceSteady) {
    CountingAllocator allocator;
    Party party(rulesWith({lasting("boost", ModifierOp::Add, formula("level"), 1)}), 1,
                {.allocator = &allocator});
    const std::vector<Character> targets(40, party.characters[0]);
    std::size_t before = 0;
    for (int tick = 0; tick < 600; ++tick) {
        if (tick == 400) before = allocator.allocations;
        party.step(kTick);
        must(party.system.apply(targets, {{0, 1}}));
    }
    EXPECT_EQ(party.current(), 100 + 40 * 60);
    EXPECT_EQ(allocator.allocations, before);
}

TEST(ManyRules, DefinedOneAtATimeAllocateInProportion) {
    const auto allocationsFor = [](int count) {
        CountingAllocator allocator;
        Party party(rulesWith({}), 1, {.allocator = &allocator});
        const std::size_t before = allocator.allocations;
        for (int i = 0; i < count; ++i)
            must(
                party.system.define({.effects = {granting(std::to_string(i), "Perk." + std::to_string(i))}}));
        party.apply("7");
        EXPECT_EQ(party.count("Perk.7"), 1);
        return allocator.allocations - before;
    };
    // A copy of the earlier rules would take one for each of their arrays.
    EXPECT_LT(allocationsFor(1000), 5 * 1000);
}

TEST(ManyRules, TriggerInOrderWhenDefinedOneAtATime) {
    Party party({.tags = {"A", "B", "C"}}, 1);
    for (int i = 0; i < 9; ++i) {
        must(party.system.define(
            {.abilities = {{.name = std::to_string(i), .triggers = {{std::string(1, "CBA"[i % 3])}}}}}));
        party.grant(std::to_string(i));
    }
    party.send("B");
    std::vector<std::uint32_t> started;
    for (const ActivationStatus& status : party.activations()) started.push_back(status.ability.index);
    EXPECT_THAT(started, ::testing::ElementsAre(1, 4, 7));
}

TEST(ManyRules, ThatAreRefusedOrRunOutOfMemoryLeaveNoTrace) {
    const auto play = [](std::uint64_t seed, bool fails) {
        Dice dice(seed);
        const Rules rules = churningRules(dice, false);
        CountingAllocator allocator;
        Party party({.tags = rules.tags}, 40, {.allocator = &allocator});
        Rules bad = rules;
        for (const std::string& tag : rules.tags) bad.tags.push_back(tag + ".Child");
        bad.tagRedirects = {{"Old", rules.tags[0]}};
        bad.immobilizingTags = bad.serverOnlyTags = rules.tags;
        bad.cueHandlers = {"Elsewhere"};
        if (fails) {
            EXPECT_FALSE(party.system.define(bad));
            for (std::size_t more = 0;; ++more) {
                allocator.allowed = allocator.allocations + more;
                if (party.system.define(rules)) break;
            }
            allocator.allowed = ~std::size_t{0};
        } else {
            must(party.system.define(rules));
        }
        EXPECT_FALSE(party.system.knowsTag("Old") || party.system.knowsTag(bad.tags.back()));
        must(party.system.grant(party.characters, Ability{1, 1}));
        for (int tick = 0; tick < 30; ++tick, party.step(kTick)) churn(dice, party, rules, 4);
        return party.system.stateHash();
    };
    for (std::uint64_t seed = 1; seed <= 4; ++seed) EXPECT_EQ(play(seed, true), play(seed, false)) << seed;
}

TEST(ManyTags, AreEachCounted) {
    constexpr int kTags = 700;
    Rules rules;
    for (int tag = 0; tag < kTags; ++tag) rules.tags.push_back("Perk." + std::to_string(tag));
    Party party(rules, 2);
    Dice dice(1);
    std::vector<std::uint32_t> counts(kTags);
    for (int i = 0; i < 4000; ++i) {
        const int tag = dice.below(kTags);
        const bool adds = dice.below(3) != 0;
        for (const std::size_t who : {0, 1})
            adds ? party.addTag(rules.tags[tag], who) : party.removeTag(rules.tags[tag], who);
        counts[tag] = adds ? counts[tag] + 1 : std::max(counts[tag], 1U) - 1;
    }
    for (int tag = 0; tag < kTags; ++tag) ASSERT_EQ(party.count(rules.tags[tag], 1), counts[tag]) << tag;
}

TEST(ManyAbilities, AreEachGrantedAndStartedOnce) {
    constexpr int kAbilities = 120;
    Rules rules;
    for (int i = 0; i < kAbilities; ++i)
        rules.abilities.push_back(
            {.name = std::to_string(i),
             .instancing = i % 3 == 0 ? Instancing::PerExecution : Instancing::PerActor});
    Party party(rules, 1);
    Dice dice(1);
    std::vector<int> running(kAbilities, -1);  // -1: not granted
    for (int i = 0; i < 3000; ++i) {
        const int which = dice.below(kAbilities);
        const Ability ability = {static_cast<std::uint32_t>(which), 1};
        int& count = running[which];
        if (const int roll = dice.below(10); roll < 3) {
            must(party.system.grant(party.characters, ability));
            count = std::max(count, 0);
        } else if (roll < 5) {
            must(roll == 3 ? party.system.revoke(party.characters, ability)
                           : party.system.cancel(party.characters, ability));
            count = roll == 3 ? -1 : std::min(count, 0);
        } else {
            const Refusal expected = count < 0                     ? Refusal::NotGranted
                                     : count > 0 && which % 3 != 0 ? Refusal::AlreadyActive
                                                                   : Refusal::None;
            ASSERT_EQ(party.activate(std::to_string(which)).refusal, expected) << i;
            count += expected == Refusal::None ? 1 : 0;
        }
    }
    for (const ActivationStatus& status : party.activations()) --running[status.ability.index];
    EXPECT_THAT(running, ::testing::Each(::testing::AnyOf(0, -1)));
}

TEST(ManyEffects, AreRemovedByAQuery) {
    Party party(rulesWith({lasting("up", ModifierOp::Add, formula("level"), 5),
                           lasting("down", ModifierOp::Add, -1.0F, 1)}),
                1);
    for (int level = 1; level <= 100; ++level) {
        party.apply("up", 0, {}, static_cast<float>(level));
        party.apply("down");
    }
    must(party.system.removeEffects(party.characters, {"down"}));
    EXPECT_EQ(party.current(), 100 + 5050);
    party.step(2);
    EXPECT_THAT(party.effects(), ::testing::SizeIs(100));
    party.apply("down");
    must(party.system.removeEffects(party.characters, {"up"}));
    EXPECT_EQ(party.current(), 99);
    party.step(2);
    EXPECT_THAT(party.effects(), ::testing::IsEmpty());
}

TEST(ManyEffects, EachExecuteAsOftenAsOneAlone) {
    for (const std::size_t count : {100, 1000}) {
        Party party(rulesWith({periodic("drip", 1.0F, 2, 0.25F)}), 1);
        for (std::size_t i = 0; i < count; ++i, party.step(0.001F)) party.apply("drip");
        party.step(kTick, 130);
        EXPECT_EQ(party.current(), 100 + 8 * count);
        EXPECT_THAT(party.effects(), ::testing::IsEmpty());
    }
}

/// How many elements change their address, for each one that is added to 200 lists by turns.
double movesAnElement(std::uint32_t length) {
    constexpr std::uint32_t kLists = 200;
    detail::gameplay::Lists<int> lists(allocatorOrHeap(nullptr));
    std::vector<const int*> places(kLists);
    double moves = 0;
    for (std::uint32_t round = 0; round < length; ++round) {
        for (std::uint32_t id = 0; id < kLists; ++id) {
            lists.reserve(id, 1);
            lists.append(id);
            moves += std::exchange(places[id], lists.of(id).data()) != lists.of(id).data() ? round : 0;
        }
    }
    return moves / kLists / length;
}

TEST(ListsThatGrowSideBySide, AreMovedNoMoreForBeingLonger) {
    EXPECT_LT(movesAnElement(2000), 1.5 * movesAnElement(200));
}

TEST(ListsThatShareStorage, KeepTheirElementsAsOthersPushThem) {
    constexpr int kLists = 600;
    detail::gameplay::Lists<int> lists(allocatorOrHeap(nullptr));
    std::vector<std::vector<int>> plain(kLists);
    Dice dice(1);
    for (int change = 0; change < 30000; ++change) {
        // A few are long, among them the first and the last of a shard.
        const int id = dice.below(3) == 0 ? std::array{0, 1, 300, 511}[dice.below(4)] : dice.below(kLists);
        std::vector<int>& own = plain[id];
        if (dice.below(5) < 2 && !own.empty()) {
            const int place = dice.below(static_cast<int>(own.size()));
            own.erase(own.begin() + place);
            lists.erase(id, place);
        } else {
            own.push_back(change);
            lists.reserve(id, 1);
            const std::uint32_t place = lists.append(id);
            lists.of(id)[place] = change;
        }
    }
    for (int id = 0; id < kLists; ++id) ASSERT_TRUE(std::ranges::equal(lists.of(id), plain[id])) << id;
}

/// Everyone picks the nearest of the few who are hurt, and sends it an event.
struct Healers {
    Healers(std::size_t count, std::size_t hurt, const AreaDef& area, std::vector<AbilityStep> then = {})
        : crowd(makeFloor(100 * std::sqrt(count)), {.runtime = {.allocator = &allocator}}) {
        then.insert(then.begin(), {steps::Pick{area}});
        then.push_back({steps::WaitForEvent{"Never"}});
        must(crowd.world.abilities().define(
            rulesWith({granting("claim", "Claimed")}, {{.name = "heal", .steps = then}})));
        crowd.spawnWanderers(count, {});
        crowd.hold({});
        Roster roster(crowd.world.abilities(), crowd.characters);
        for (std::size_t who = 0; who < hurt; ++who) roster.addTag("Hurt", who);
        must(roster.system.grant(crowd.characters, {0, 1}));
        must(roster.system.activate(crowd.characters, {0, 1}));
        crowd.step();
    }
    [[nodiscard]] Character targetOf(std::size_t who) {
        const auto active = Roster(crowd.world.abilities(), {crowd.characters[who]}).activations();
        return active.empty() ? Character() : active[0].target;
    }

    CountingAllocator allocator;
    Crowd crowd;
};

TEST(ARareTag, IsFoundAsByBruteForce) {
    for (const auto& [hurt, radius] : {std::pair(0, 5000.0F), {1, 2500.0F}, {20, 900.0F}, {20, 5000.0F}}) {
        Healers healers(600, hurt, {.radius = radius, .tags = {{"Hurt"}}});
        const std::vector<Snapshot> all = healers.crowd.read();
        for (std::size_t who = 0; who < all.size(); ++who) {
            Character nearest;
            double least = radius + CharacterDef().radius;
            for (std::size_t other = 0; other < static_cast<std::size_t>(hurt); ++other) {
                const double distance = distanceBetween(all[who], all[other]);
                if (other != who && distance < least)
                    std::tie(nearest, least) = std::pair(healers.crowd.characters[other], distance);
            }
            ASSERT_EQ(healers.targetOf(who), nearest) << who << " of " << hurt;
        }
    }
}

TEST(ARareTag, IsClaimedOnceByThoseWhoPickTogether) {
    Healers healers(600, 30, {.radius = 1e4, .tags = {{"Hurt"}, {"Claimed"}}},
                    {{steps::Apply{"claim", Recipient::Target}}});
    const Roster roster(healers.crowd.world.abilities(), healers.crowd.characters);
    for (std::size_t who = 0; who < 30; ++who) EXPECT_EQ(roster.count("Claimed", who), 1) << who;
}

TEST(ARareTag, TakesMemoryInProportionToTheCrowd) {
    for (const float halfAngle : {180.0F, 90.0F}) {
        const AreaDef area = {.radius = 1e5, .halfAngle = halfAngle, .tags = {{"Hurt"}}};
        EXPECT_LT(Healers(3000, 5, area).allocator.liveBytes, 15 * Healers(300, 5, area).allocator.liveBytes);
    }
}

}  // namespace
}  // namespace throng::testing
