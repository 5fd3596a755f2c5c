// Random rules and operations, against the plain model and on every instruction set and executor.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/abilities/plain_model.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/party.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

constexpr int kActors = 3;

void expectAlike(const Party& party, const PlainModel& model, const Rules& rules) {
    for (int who = 0; who < kActors; ++who) {
        for (const AttributeDef& attribute : rules.attributes) {
            ASSERT_NEAR(party.base(attribute.name, who), model.actors[who].bases.at(attribute.name), 1e-3)
                << attribute.name;
            ASSERT_NEAR(party.current(attribute.name, who), model.current(who, attribute.name), 1e-3)
                << attribute.name;
        }
        for (const char* tag : {"A", "A.x", "B", "B.y"})
            ASSERT_EQ(party.count(tag, who), model.count(who, tag)) << tag;
        ASSERT_EQ(party.activations(who).size(), model.actors[who].castings.size());
        const std::vector<EffectStatus> effects = party.effects(who);
        ASSERT_EQ(effects.size(), model.actors[who].effects.size());
        auto plain = model.actors[who].effects.begin();
        for (const EffectStatus& effect : effects) {
            const auto left = [&](std::int64_t time) {
                return std::min(static_cast<double>(time - model.now) / 1000, 1e9);
            };
            ASSERT_EQ(party.system.nameOf(effect.effect), plain->def->name);
            ASSERT_EQ(effect.stacks, plain->stacks);
            ASSERT_EQ(effect.inhibited, plain->inhibited);
            ASSERT_NEAR(std::min(effect.secondsLeft, 1e9), left(plain->end), 1e-9);
            ASSERT_NEAR(std::min(effect.untilExecution, 1e9), left((plain++)->next), 1e-9);
        }
    }
}

void doSomething(Dice& dice, Party& party, PlainModel& model, const Rules& rules, std::vector<int>& cues) {
    const int who = dice.below(kActors);
    const int other = dice.below(kActors);
    const int roll = dice.below(20);
    if (roll < 6) {
        const std::string effect = std::to_string(dice.below(14));
        ASSERT_EQ(party.apply(effect, who, other).refusal, model.apply(effect, who, other));
    } else if (const auto effects = party.effects(who); roll < 9 && !effects.empty()) {
        const int place = dice.below(static_cast<int>(effects.size()));
        party.remove(effects[place].active, other);
        model.removeStacks(who, place, other);
    } else if (const std::string& tag = rules.tags[dice.below(4)]; roll < 12) {
        other == 0 ? party.addTag(tag, who) : party.removeTag(tag, who);
        model.changeTag(who, tag, other == 0 ? 1 : -1);
    } else if (roll < 13) {
        const std::string& attribute = rules.attributes[dice.below(4)].name;
        const auto base = static_cast<float>(dice.below(200));
        party.setBase(attribute, base, who);
        model.setBase(who, attribute, base);
    } else if (roll < 15) {
        const AbilityDef& ability = rules.abilities[dice.below(2)];
        ASSERT_EQ(party.activate(ability.name, who, other).refusal, model.activate(ability, who, other));
    } else {
        const int milliseconds = dice.below(60) == 0 ? 80000 : 50 * dice.below(30);
        party.step(static_cast<float>(milliseconds) / 1000);
        model.step(milliseconds);
        for (const AbilityEvent& event : party.system.events())
            cues[event.character.index] += event.kind == AbilityEventKind::CueExecuted ? 1 : 0;
        ASSERT_EQ(cues[who], model.actors[who].cues);
    }
}

TEST(RandomRules, AgreeWithThePlainModel) {
    const std::vector<Isa> isas = supportedIsas();
    for (std::uint64_t seed = 1; seed <= 16; ++seed) {
        Dice dice(seed);
        const Rules rules = randomRules(dice);
        Party party(rules, kActors, {.isa = isas[seed % isas.size()]});
        PlainModel model(rules, kActors);
        for (const AbilityDef& ability : rules.abilities)
            must(party.system.grant(party.characters, must(party.system.findAbility(ability.name))));
        std::vector<int> cues(kActors);
        for (int operation = 0; operation < 150; ++operation) {
            SCOPED_TRACE("seed " + std::to_string(seed) + ", operation " + std::to_string(operation));
            ASSERT_NO_FATAL_FAILURE(doSomething(dice, party, model, rules, cues));
            ASSERT_NO_FATAL_FAILURE(expectAlike(party, model, rules));
        }
    }
}

/// Of the state and every event. Reporting every attribute's changes keeps all timers on the stepping thread.
std::uint64_t hashOfCrowd(std::uint64_t seed, std::size_t count, const Runtime& runtime,
                          bool isSerial = false) {
    Dice dice(seed);
    Rules rules = randomRules(dice);
    for (AttributeDef& attribute : rules.attributes) attribute.reportsChanges = isSerial;
    Party party(rules, count, runtime);
    must(party.system.grant(party.characters, Ability{1, 1}));
    std::uint64_t hash = 0;
    for (int tick = 0; tick < 16; ++tick) {
        std::vector<Character> targets;
        std::vector<Character> sources;
        for (std::size_t i = dice.below(3); i < count; i += 1 + dice.below(3)) {
            targets.push_back(party.characters[i]);
            sources.push_back(party.characters[dice.below(static_cast<int>(count))]);
        }
        must(tick % 8 == 7 ? party.system.activate(targets, Ability{1, 1}, sources)
                           : party.system.apply(
                                 targets, {Effect{static_cast<std::uint32_t>(dice.below(14)), 1}, sources}));
        party.step(static_cast<float>(1 + dice.below(200)) / 1000);
        for (const AbilityEvent& event : party.system.events()) {
            if (event.kind != AbilityEventKind::AttributeChanged)
                hash = (hash * 31 + event.character.index) * 31 + std::uint64_t{event.serial} * 16 +
                       static_cast<int>(event.kind);
        }
    }
    return hash ^ party.system.stateHash();
}

TEST(SameEffects, OnEveryInstructionSetAndInEveryTier) {
    // The scalar kernel's result on x86-64, which holds other machines to the same bits.
    constexpr std::uint64_t kHashOnEveryMachine = 509607195180094130U;
    std::uint64_t all = 0;
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        const std::uint64_t serial = hashOfCrowd(seed, 37 * seed, {.isa = Isa::Scalar}, true);
        for (const Isa isa : supportedIsas())
            EXPECT_EQ(hashOfCrowd(seed, 37 * seed, {.isa = isa}), serial) << seed << ' ' << name(isa);
        all ^= serial;
    }
    EXPECT_EQ(all, kHashOnEveryMachine);
}

TEST(RandomRules, GiveTheSameBitsOnAnyNumberOfThreads) {
    BackwardExecutor executor(3);
    EXPECT_EQ(hashOfCrowd(3, 9000, {&executor}), hashOfCrowd(3, 9000, {&serialExecutor()}, true));
    EXPECT_GT(executor.fullRuns(), 0);
}

}  // namespace
}  // namespace throng::testing
