// The order of what characters do to each other within a step, and that threads do not change it.
#include <gmock/gmock.h>

#include "tests/support/animator_fixture.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/party.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

using enum ModifierOp;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

AbilityDef afterAWait(std::string name, float seconds, std::vector<AbilityStep> then) {
    then.insert(then.begin(), {steps::Wait{seconds}});
    return {.name = std::move(name), .tags = {"Attack"}, .steps = std::move(then), .reportsEvents = false};
}

AbilityStep onTarget(std::string effect) { return {steps::Apply{std::move(effect), Recipient::Target}}; }

EffectDef reported(EffectDef def) {
    def.reportsEvents = true;
    return def;
}

TEST(Commands, ArriveByDueTimeThenSourceThenSequence) {
    BackwardExecutor executor(3);
    Party party(rulesWith({reported(instant("add", Add, 1.0F)), reported(instant("double", Multiply, 2.0F))},
                          {afterAWait("early", 0.01F, {onTarget("add")}),
                           afterAWait("late", 0.02F, {onTarget("double"), onTarget("add")})}),
                2000, {&executor});
    for (const auto& [who, ability] :
         {std::pair(1900, "late"), {3, "late"}, {1200, "early"}, {700, "early"}}) {
        party.grant(ability, who);
        party.activate(ability, who, 1000);
    }
    party.step(0.05F);
    std::vector<std::uint32_t> sources;
    for (const AbilityEvent& event : party.system.events()) sources.push_back(event.other.index);
    EXPECT_THAT(sources, ElementsAre(700, 1200, 3, 3, 1900, 1900));
    EXPECT_EQ(party.current("Health", 1000), ((100 + 1 + 1) * 2 + 1) * 2 + 1);
}

TEST(Commands, OfOneRoundAllLandWithTheValuesThatTheirSourcesHad) {
    EffectDef stun = instant("stun", Add, formula("-source.Power / 10"));
    stun.cancelsWith = {"Attack"};
    Party party(
        rulesWith({stun, instant("tire", Override, 0.0F, "Power")},
                  {afterAWait("quick", 0.01F, {onTarget("stun"), {steps::Apply{"tire"}}}),
                   afterAWait("slow", 0.02F, {onTarget("stun")}),
                   afterAWait("flurry", 0.01F, {onTarget("stun"), {steps::Wait{0.01F}}, onTarget("stun")})}),
        4);
    for (const auto& [who, ability] : {std::pair(0, "quick"), {1, "slow"}, {2, "flurry"}, {3, "slow"}}) {
        party.grant(ability, who);
        party.activate(ability, who, who ^ 1);
    }
    party.step(0.05F);
    // The flurry's second blow is for a later round, by when it has been cancelled.
    for (std::size_t who = 0; who < 4; ++who) EXPECT_EQ(party.current("Health", who), 90) << who;
    EXPECT_EQ(party.current("Power", 0), 0);
}

TEST(Commands, HaveArrivedBeforeTheirSourceReadsItsTarget) {
    Party party(rulesWith(
        {granting("mark", "Marked"), instant("hit", Add, -30.0F),
         instant("copy", Override, SetByCaller{"Amount"})},
        {afterAWait(
            "combo", 0.01F,
            {onTarget("mark"),
             {steps::Require{.targetTags = {{"Marked"}}}},
             onTarget("hit"),
             {steps::Apply{.effect = "copy", .values = {{"Amount", formula("target.Health + 1")}}}}})}));
    party.grant("combo");
    party.activate("combo", 0, 1);
    party.step(0.05F);
    EXPECT_EQ(party.current("Health", 1), 70);
    EXPECT_EQ(party.current("Health", 0), 71);
}

TEST(Commands, ThatKeepCausingEachOtherEndInAnError) {
    for (const auto& [replies, symptom] : {std::pair(1, "more than 32 things"), {3, "more than 16384"}}) {
        const AbilityStep reply = {steps::Send{"Ping", Recipient::Instigator}};
        Party party(rulesWith({}, {afterAWait("serve", 0.01F, {{steps::Send{"Ping"}}}),
                                   {.name = "reply",
                                    .triggers = {{"Ping"}},
                                    .steps = std::vector(replies, reply),
                                    .reportsEvents = false}}));
        must(party.system.grant(party.characters, {1, 1}));
        party.grant("serve");
        party.activate("serve", 0, 1);
        EXPECT_THAT(party.system.step(0.05F).message(), HasSubstr(symptom));
        party.step(0.05F);
    }
}

/// An executor, and an allocator that counts the calls made from its tasks.
struct WatchedHost final : Executor, Allocator {
    [[nodiscard]] int threadCount() const override { return threads.threadCount(); }
    void run(std::uint32_t count, Task task, void* context) override {
        isRunning = true;
        threads.run(count, task, context);
        isRunning = false;
    }
    void* allocate(std::size_t bytes, std::size_t alignment) override {
        callsFromTasks += isRunning ? 1 : 0;
        return memory.allocate(bytes, alignment);
    }
    void deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
        callsFromTasks += isRunning ? 1 : 0;
        memory.deallocate(block, bytes, alignment);
    }

    BackwardExecutor threads{3};
    CountingAllocator memory;
    bool isRunning = false;
    std::atomic<int> callsFromTasks = 0;
};

TEST(Tasks, FinishACauseThatOutgrowsTheirMemoryWithoutTheHostsAllocator) {
    constexpr std::size_t kCount = 1100;
    constexpr std::size_t kFollowUps = 200;
    EffectDef burst = instant("burst", Add, 0.0F);
    burst.onApplication.assign(kFollowUps, {"buff"});
    const Rules rules =
        rulesWith({burst, reported(lasting("buff", Add, 1.0F, 1))},
                  {afterAWait("idle", 0.01F, {}), afterAWait("cast", 0.01F, {{steps::Apply{"burst"}}})});
    WatchedHost host;
    {
        Party party(rules, kCount, {&host, &host});
        for (const char* ability : {"idle", "cast"}) {
            for (const std::size_t who : {5, 600, 1099}) {
                party.grant(ability, who);
                party.activate(ability, who);
            }
            party.step(0.05F);
        }
        EXPECT_EQ(party.system.events().size(), 3 * kFollowUps);
        EXPECT_EQ(party.current("Health", 600), 100 + kFollowUps);
        EXPECT_LE(party.system.memoryBytes(), host.memory.liveBytes);
        party.step(2);
        EXPECT_EQ(party.current("Health", 600), 100);
    }
    EXPECT_GT(host.threads.fullRuns(), 0);
    EXPECT_EQ(host.callsFromTasks, 0);
    EXPECT_EQ(host.memory.liveBytes, 0U);
}

/// Every kind of step that reaches another character or the world.
Rules brawl(Clip clip) {
    const AreaDef standing = {.radius = 400, .tags = {.forbidden = {"Down"}}};
    constexpr auto kGoesOn = AbilityStep::OnFailure::Continue;
    EffectDef wound = instant("wound", Add, formula("-20 - source.Power / 10"));
    wound.onApplication = {{"poison"}};
    Rules rules = rulesWith(
        {wound, periodic("poison", -5.0F, 0.4F, 0.1F), granting("claim", "Claimed", 0.2F),
         instant("revive", Override, 100.0F)},
        {{.name = "fight",
          .tags = {"Attack"},
          .activatesOnGrant = true,
          .steps = {{steps::Wait{0.02F, 0.3F}},
                    {steps::Pick{{.radius = 400, .tags = {.forbidden = {"Claimed"}}}},
                     AbilityStep::OnFailure::SkipRest},
                    onTarget("claim"),
                    {steps::Seek{}},
                    {steps::Require{.check = {{"target.Health > 20"}}}, kGoesOn},
                    {steps::Play{.clip = "lunge", .until = steps::PlayUntil::WarpEnds, .warpTarget = "foe"}},
                    {steps::Apply{"wound", Recipient::Area, {.radius = 150, .halfAngle = 60}}},
                    {steps::Sweep{.length = 300, .radius = 20}},
                    {steps::RemoveEffect{"poison", Recipient::Target}},
                    {steps::Pick{standing}, kGoesOn},
                    {steps::Wander{}}},
          .rounds = 0},
         {.name = "fall",
          .cancels = {"Attack"},
          .ownedTags = {"Down"},
          .triggers = {{"Felled"}},
          .steps = {
              {steps::Halt{}}, {steps::Wait{0.1F}}, {steps::Apply{"revive"}}, {steps::Activate{"fight"}}}}});
    rules.attributes[0].min = 0.0F;
    rules.attributes[0].emptiedEvent = "Felled";
    rules.immobilizingTags = {"Down"};
    rules.clips = {{"lunge", clip}};
    return rules;
}

/// The state's hash, and then every tick's events and motions in their order.
std::vector<std::uint64_t> recordBrawl(const Runtime& runtime) {
    Crowd crowd(makeFloor(2500), {.runtime = runtime});
    crowd.spawnWanderers(1600, {});
    const WarpDef window = {0, 0.1F, "foe"};
    const Keys keys = Keys::ofMoves({{50, 0, 0}, {50, 0, 0}}, 0.1F);
    AbilitySystem& abilities = crowd.world.abilities();
    must(abilities.define(brawl(must(crowd.world.animator().addClip(keys.def({&window, 1}))))));
    for (const Ability ability : {Ability{0, 1}, Ability{1, 1}})
        must(abilities.grant(crowd.characters, ability));
    std::vector<std::uint64_t> record = {0};
    std::size_t falls = 0;
    for (int tick = 0; tick < 30; ++tick) {
        crowd.step(1, 1.0F / 30);
        EXPECT_TRUE(std::ranges::is_sorted(abilities.events(), {},
                                           [](const AbilityEvent& event) { return event.character.index; }));
        for (const AbilityEvent& event : abilities.events()) {
            record.insert(record.end(),
                          {event.character.index, event.other.index, static_cast<unsigned>(event.kind)});
            falls += event.kind == AbilityEventKind::AbilityActivated && event.ability.index == 1 ? 1 : 0;
        }
        for (const RootMotion& motion : crowd.world.animator().motions())
            record.push_back(motion.character.index);
    }
    EXPECT_GT(falls, 100U);
    record[0] = crowd.world.stateHash();
    return record;
}

TEST(Tasks, GiveABrawlTheSameBitsAndEventsOnAnyThreads) {
    WatchedHost host;
    EXPECT_TRUE(recordBrawl({&host, &host}) == recordBrawl({&serialExecutor()}));
    EXPECT_GT(host.threads.fullRuns(), 200);
    EXPECT_EQ(host.callsFromTasks, 0);
}

}  // namespace
}  // namespace throng::testing
