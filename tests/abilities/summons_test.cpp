// Abilities that spawn and remove characters.
#include <gmock/gmock.h>

#include "tests/abilities/battlefield.hpp"
#include "tests/snapshot/all_systems.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"
#include "tests/support/session.hpp"
#include "throng/recording.hpp"
#include "throng/snapshot.hpp"

namespace throng::testing {
namespace {

/// Imps last for a second.
Rules summoning(CharacterType type, const steps::Spawn& step) {
    Rules rules = rulesWith(
        {lasting("rage", ModifierOp::Add, formula("source.Power"), kForever, "Power")},
        {{.name = "summon", .steps = {{step}}},
         {.name = "fade", .activatesOnGrant = true, .steps = {{steps::Wait{1.0F}}, {steps::Remove{}}}},
         {.name = "banish", .steps = {{steps::Remove{Recipient::Area, {.groups = 2}}}}},
         {.name = "leave", .steps = {{steps::Remove{}}}}});
    rules.kinds = {{.name = "unused", .type = type},
                   {"imp", type, 77, SpawnDrive::Idle, {{"Health", 30}}, {"Summoned"}, {"rage"}, {"fade"}}};
    return rules;
}

Battlefield fieldOfSummoners(const Mesh& mesh, const std::vector<Vec3d>& feet, const steps::Spawn& step,
                             const Runtime& runtime = {}) {
    Battlefield field(mesh, {.runtime = runtime});
    must(field.abilities().define(summoning(must(field.world.addType(soldierOf(2))), step)));
    field.muster(feet, soldierOf(1), {"summon", "banish", "leave"});
    return field;
}

TEST(Summons, ComeWithWhatTheirKindGivesAndGo) {
    Battlefield field =
        fieldOfSummoners(makeFloor(), {at(0), at(2000)}, {.kind = "imp", .count = 3, .joinsOwner = true});
    field.roster().activate("summon", 0, 1);
    const std::vector<AbilityEvent> spawned = field.watch(AbilityEventKind::Spawned);
    ASSERT_EQ(spawned.size(), 3);
    for (const AbilityEvent& event : spawned) {
        EXPECT_EQ(std::tuple(event.userBits, event.serial, event.other),
                  std::tuple(77, 1, field.characters[0]));
        EXPECT_EQ(event.place, field.feetOf(event.character));
        EXPECT_LT(length(*event.place), 200);
        const Roster imp(field.abilities(), {event.character});
        EXPECT_EQ(std::tuple(imp.current("Health"), imp.current("Power"), imp.count("Summoned")),
                  std::tuple(30, 200, 1));
        EXPECT_EQ(imp.activations().at(0).instigator, field.characters[0]);
        EXPECT_EQ(imp.activations().at(0).target, field.characters[1]);
        CharacterTraits traits;
        must(field.world.readTraits(imp.characters, {&traits, 1}));
        EXPECT_EQ(traits.groups, 1);
    }
    EXPECT_THAT(field.watch(AbilityEventKind::Removed, 59), ::testing::IsEmpty());
    const std::vector<AbilityEvent> removed = field.watch(AbilityEventKind::Removed);
    ASSERT_EQ(removed.size(), 3);
    for (std::size_t i = 0; i < removed.size(); ++i) {
        EXPECT_EQ(std::pair(removed[i].character, removed[i].userBits),
                  std::pair(spawned[i].character, std::uint64_t{77}));
        EXPECT_FALSE(field.world.contains(removed[i].character));
    }
    EXPECT_EQ(field.world.size(), 2);
}

TEST(Summons, StandOnClearGroundOnTheOwnersSideOfWallsAndLedges) {
    // A terrace with a wall across it, and a crate.
    const Mesh mesh = floorWith({{{-300, -300, 0}, {900, 300, 500}},
                                 {{200, -300, 500}, {205, 300, 900}},
                                 {{-200, 100, 500}, {-80, 220, 700}}});
    Battlefield field = fieldOfSummoners(mesh, {at(0, 0, 500), at(100, 0, 500)},
                                         {.kind = "imp", .count = 100, .radius = 800});
    for (const std::size_t who : {0, 1}) field.roster().activate("summon", who);
    const std::vector<AbilityEvent> spawned = field.watch(AbilityEventKind::Spawned);
    EXPECT_GT(spawned.size(), 10);
    must(field.world.rebuildOctree());
    EXPECT_EQ(field.world.deepestOverlap(), 0);
    field.step(20);
    for (const AbilityEvent& event : spawned) {
        EXPECT_NEAR(event.place->z, 500, 30);
        EXPECT_LE(event.place->x, 200 - 42);
        EXPECT_FALSE(event.place->x > -200 && event.place->x < -80 && event.place->y > 100 &&
                     event.place->y < 220);
        EXPECT_LT(length(field.feetOf(event.character) - *event.place), 15);
    }
}

TEST(Summons, FailWhereThereIsNoRoom) {
    Battlefield field =
        fieldOfSummoners(floorWith({{{-10, -10, 0}, {10, 10, 2000}}}), {at(0, 0, 2000)}, {"imp"});
    field.roster().activate("summon");
    EXPECT_THAT(field.watch(AbilityEventKind::AbilityEnded),
                ::testing::ElementsAre(::testing::Field(&AbilityEvent::ending, Ending::Failed)));
    EXPECT_EQ(field.world.size(), 1);
}

TEST(Summons, AnAreaRemovesThemAndASteadyComingAndGoingAllocatesNothing) {
    CountingAllocator allocator;
    Battlefield field =
        fieldOfSummoners(makeFloor(), {at(0)}, {.kind = "imp", .count = 8}, {.allocator = &allocator});
    std::size_t before = 0;
    for (int round = 0; round < 8; ++round) {
        if (round == 6) before = allocator.allocations;
        field.roster().activate("summon");
        field.step(2);
        EXPECT_EQ(field.world.size(), 9);
        field.roster().activate("banish");
        EXPECT_EQ(field.watch(AbilityEventKind::Removed).size(), 8);
    }
    EXPECT_EQ(allocator.allocations, before);
}

TEST(Summons, ThatAreOrderedBetweenStepsAreInSnapshotsAndRecordings) {
    const auto make = [] {
        return fieldOfSummoners(makeFloor(), {at(0), at(900)}, {.kind = "imp", .count = 2});
    };
    Battlefield field = make(), loaded = make();
    must(startRecording(field.world));
    field.roster().activate("summon");
    field.roster().activate("leave", 1);
    must(decodeSnapshot(loaded.world, encoded(field.world)));
    field.step(3);
    loaded.step(3);
    EXPECT_EQ(loaded.world.size(), 3);
    EXPECT_EQ(loaded.world.stateHash(), field.world.stateHash());

    ByteKeeper recording;
    must(flushRecording(field.world, recording));
    Replayer replayer = must(Replayer::open(recording.bytes));
    World replayed = must(replayer.start());
    for (int tick = 0; tick < 3; ++tick) must(replayer.tick(replayed));
    EXPECT_EQ(replayed.stateHash(), field.world.stateHash());
}

TEST(Summons, ComeAndGoOnClientsOnlyAsTheServerSays) {
    Session session({.link = {4}, .furnish = [](World& world, Rules& rules) {
                         rules = summoning(must(world.addType(soldierOf(2))), {.kind = "imp", .count = 3});
                     }});
    Player& owner = session.join(session.spawn());
    const Player& watcher = session.watch();
    for (const char* const name : {"summon", "leave"}) session.roster().grant(name);
    session.step(40);
    const Character hero = owner.client.fromServer(session.characters[0]);
    const auto sizesAfter = [&](int ticks) {
        session.step(ticks);
        return std::vector{session.world.size(), owner.world.size(), watcher.world.size()};
    };
    const auto predict = [&](const char* name) {
        return must(owner.client.activate(hero, must(session.world.abilities().findAbility(name)))).refusal;
    };
    using ::testing::ElementsAre;
    ASSERT_EQ(predict("summon"), Refusal::None);
    EXPECT_THAT(sizesAfter(2), ElementsAre(1, 1, 1));
    EXPECT_THAT(sizesAfter(20), ElementsAre(4, 4, 4));
    EXPECT_THAT(sizesAfter(60), ElementsAre(1, 1, 1));
    ASSERT_EQ(predict("leave"), Refusal::None);
    EXPECT_THAT(sizesAfter(2), ElementsAre(1, 1, 1));
    EXPECT_THAT(sizesAfter(20), ElementsAre(0, 0, 0));
    EXPECT_EQ(watcher.log.of(NetEventKind::Vanished).size(), 4);
}

TEST(Summons, BadKindsAreRefused) {
    Battlefield field(makeFloor());
    EXPECT_TRUE(isRefused(field.abilities().define(summoning({3, 1}, {"imp"})), "kind 'unused'",
                          ErrorCode::StaleHandle));
    const CharacterType type = must(field.world.addType({}));
    EXPECT_TRUE(isRefused(field.abilities().define(summoning(type, {"ipm"})), "'imp'"));
    EXPECT_TRUE(isRefused(field.abilities().define(summoning(type, {"imp", 0})), "the count is 0"));
    must(field.abilities().define(summoning(type, {"imp"})));
}

}  // namespace
}  // namespace throng::testing
