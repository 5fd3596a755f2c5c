// Characters that find their way.
#include <gtest/gtest.h>

#include "tests/navigation/walkers.hpp"
#include "tests/support/animator_fixture.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/pedestrians.hpp"
#include "tests/support/refusal.hpp"
#include "throng/ability_system.hpp"

namespace throng::testing {
namespace {

using enum EventKind;

constexpr Vec3d kStart = {-600, 0, kFloorGap}, kFinish = {600, 0, 0};

/// One searches alone, and twelve share a field.
class Following : public ::testing::TestWithParam<int> {
protected:
    void muster(Walkers& walkers, const CharacterDef& def = {}, Vec3d at = kStart) const {
        walkers.spawn(std::vector<Vec3d>(GetParam(), at), def);
    }
    [[nodiscard]] static int all() { return GetParam(); }
};
INSTANTIATE_TEST_SUITE_P(Followers, Following, ::testing::Values(1, 12));

TEST_P(Following, GoesRoundAWallWithoutTouchingItAndStopsOnTheGoal) {
    Walkers walkers(makeWalledYard({400, 800}));
    muster(walkers);
    walkers.sendAllTo(kFinish);
    // The way is 1,490 long, at 600 a second.
    EXPECT_TRUE(walkers.runUntilArrived(all(), 3.8));
    walkers.run(1);
    EXPECT_EQ(walkers.counts[Arrived], all());
    EXPECT_EQ(
        walkers.counts[Hit] + walkers.counts[Stuck] + walkers.counts[NoWay] + walkers.counts[ReachedWaypoint],
        0);
    for (const Snapshot& state : walkers.read()) EXPECT_LT(across(state.feet, kFinish), 1);
}

TEST_P(Following, PassesEveryDoorThatTheBakeCallsOpen) {
    Dice dice(2);
    for (int trial = 0; trial < 6; ++trial) {
        const double y = dice.between(200, 500), half = 34 + dice.between(2, 5);
        Level level = must(Level::create());
        must(level.add(must(Piece::bake(makeWalledYard({y - half, y + half}, 900).triangles())),
                       {{{}, yawBy(dice.between(-40, 40))}}));
        Walkers walkers(std::move(level));
        muster(walkers);
        walkers.sendAllTo(kFinish);
        EXPECT_TRUE(walkers.runUntilArrived(all(), 6, trial % 2 == 0 ? kTick : 0.1F) ||
                    walkers.counts[NoWay] == all())
            << trial;
    }
}

TEST_P(Following, WithNoWayHearsSoAtOnceAndGoesAsNearAsItCan) {
    Walkers walkers(makeWalledYard({}));
    muster(walkers);
    walkers.sendAllTo({600, 300, 0});
    walkers.run(kTick);
    EXPECT_EQ(walkers.counts[NoWay], all());
    walkers.run(5);
    EXPECT_EQ(walkers.counts[NoWay], all());
    EXPECT_EQ(walkers.counts[Arrived] + walkers.counts[Stuck], 0);
    EXPECT_EQ(walkers.progress().state, NavState::NoWay);
    EXPECT_LT(across(walkers[0].feet, {-45, 300, 0}), 5);
}

TEST_P(Following, AGoalInsideAThinWallHasNoWayButOneOnItsFaceHas) {
    for (const double side : {-1.0, 1.0}) {
        Walkers walkers(makeWalledYard({700, 900}));
        muster(walkers, {}, {600 * side, 0, kFloorGap});
        walkers.sendAllTo({0, 0, 0});
        walkers.run(3);
        EXPECT_EQ(walkers.counts[NoWay], all());
        EXPECT_EQ(walkers.counts[Arrived], 0);
        EXPECT_LT(across(walkers[0].feet, {45 * side, 0, 0}), 5);
        walkers.sendAllTo({10 * side, 300, 0});
        EXPECT_TRUE(walkers.runUntilArrived(all(), 3));
        EXPECT_EQ(walkers.counts[NoWay], all());
    }
}

TEST_P(Following, ComesBackFromOverTheSideOfAStaircase) {
    Mesh mesh = makeFloor(1000);
    for (int i = 0; i < 8; ++i) addBlock(mesh, {29.0 * i, -60, 0}, {29.0 * (i + 1), 60, 17.0 * (i + 1)});
    Walkers walkers(mesh);
    muster(walkers, {.radius = 42, .canWalkOffLedges = false}, {101, -90.7, 69.8});
    walkers.sendAllTo(kStart);
    EXPECT_TRUE(walkers.runUntilArrived(all(), 3));
}

TEST_P(Following, CarriesOnAfterATeleportOrALaunch) {
    Walkers walkers(makeWalledYard({700, 900}));
    muster(walkers);
    walkers.sendAllTo(kFinish);
    ASSERT_TRUE(walkers.runUntilArrived(all(), 6));
    must(walkers.world.teleport(walkers.characters, {.feet = walkers.each(Vec3d{-300, -800, 200})}));
    walkers.run(1.5);
    must(walkers.world.launch(walkers.characters, walkers.each(Vec3{-500, -900, 400}), {true, true}));
    walkers.run(8);
    for (const Snapshot& state : walkers.read()) EXPECT_LT(across(state.feet, kFinish), 1);
    EXPECT_EQ(walkers.counts[NoWay], 0);
}

TEST_P(Following, ChoosesTheNearestGoalByTheWayThere) {
    Walkers walkers(makeWalledYard({800, 950}));
    muster(walkers, {}, {-100, -500, kFloorGap});
    const std::vector<Vec3d> goals = {{100, -500, 0}, {-900, 0, 0}, {0, 0, 0}};
    must(walkers.world.navigate(walkers.characters, std::span(goals).first(2), {.nearest = true}));
    ASSERT_TRUE(walkers.runUntilArrived(all(), 4));
    EXPECT_LT(across(walkers[0].feet, goals[1]), 11);
}

TEST_P(Following, ChasesACharacterRoundAWallAndThenAnother) {
    Walkers walkers(makeWalledYard({700, 900}));
    muster(walkers);
    const std::vector<Character> chasers = walkers.characters;
    walkers.spawn({{-300, 300, kFloorGap}, {900, -900, kFloorGap}}, {.maxWalkSpeed = 450});
    const std::vector<Character> quarry(walkers.characters.end() - 2, walkers.characters.end());
    must(walkers.world.navigate({&quarry[0], 1}, {&kFinish, 1}));
    must(walkers.world.chase(chasers, quarry, {.nearest = true}));
    walkers.run(6);
    EXPECT_LT(across(walkers[0].feet, kFinish), 5);
    must(walkers.world.remove({&quarry[0], 1}));
    walkers.characters = chasers;
    walkers.run(4);
    EXPECT_LT(across(walkers[0].feet, {900, -900, 0}), 5);
    must(walkers.world.remove({&quarry[1], 1}));
    walkers.run(1);
    EXPECT_EQ(walkers.counts[NoWay], all());
}

TEST_P(Following, WaitsAtAGateAndTakesAnotherWayWhenThatShuts) {
    Walkers walkers(makeWalledYard({-100, 100, 700, 900}));
    Level& level = walkers.world.level();
    const Piece gate = bakeBlock({-10, -100, 0}, {10, 100, 300});
    const Placement middle = must(level.add(gate));
    const Placement side = must(level.add(gate, {{{0, 800, 0}}}));
    muster(walkers);
    walkers.sendAllTo(kFinish);
    walkers.run(2);
    EXPECT_EQ(walkers.counts[NoWay], all());
    must(level.remove(middle));
    ASSERT_TRUE(walkers.runUntilArrived(all(), 3));

    // The other gate slides across, and counts once it has stopped.
    for (int tick = 1; tick <= 20; ++tick) {
        must(level.move(side, {{0, 800.0 - 40 * tick, 0}}));
        walkers.run(kTick);
    }
    walkers.run(0.5);
    EXPECT_FALSE(walkers.world.navigation().isRebaking());
    walkers.sendAllTo(kStart);
    walkers.run(0.2);
    EXPECT_GT(walkers.progress().aim.y, 650);
    EXPECT_TRUE(walkers.runUntilArrived(2 * all(), 5));
}

TEST_P(Following, GetsOverASlantedRiserAtAStroll) {
    Mesh mesh;
    addSheet(mesh, {-1000, -300, 0}, {1000, 0, 0}, {0, 600, 0});
    addSheet(mesh, {0, -300, 0}, {18, 0, 35}, {0, 600, 0});
    addSheet(mesh, {18, -300, 35}, {1000, 0, 0}, {0, 600, 0});
    Walkers walkers(mesh);
    muster(walkers, {.maxWalkSpeed = 100}, {-100, 0, kFloorGap});
    walkers.sendAllTo({200, 0, 35});
    EXPECT_TRUE(walkers.runUntilArrived(all(), 6));
    EXPECT_EQ(walkers.counts[NoWay], 0);
}

TEST_P(Following, HopsOverSpikesToGetOntoTheMesh) {
    Mesh mesh = makeFloor(500);
    for (int y = -500; y <= 500; y += 36) {
        const Vec3d foot = {480, 1.0 * y, 0}, tip = foot + Vec3d{0, 0, 20};
        const Vec3d base[] = {{-3, -3, 0}, {3, -3, 0}, {3, 3, 0}, {-3, 3, 0}};
        for (int i = 0; i < 4; ++i) addTriangle(mesh, foot + base[i], foot + base[(i + 1) % 4], tip);
    }
    Walkers walkers(mesh);
    muster(walkers, {.radius = 20, .stepHeight = 30, .maxWalkSpeed = 200}, {498, -14, kFloorGap});
    walkers.sendAllTo({});
    EXPECT_TRUE(walkers.runUntilArrived(all(), 6));
}

TEST_P(Following, IsStuckAtALinkThatKeepsFailing) {
    Walkers walkers(makeWalledYard({}));
    must(walkers.world.navigation().setLinks(std::array{NavLink{{-150, 0, 0}, {150, 0, 0}, LinkKind::Jump}}));
    muster(walkers);
    walkers.sendAllTo(kFinish);
    walkers.run(10);
    EXPECT_GT(walkers.counts[TookLink], 2 * all());
    EXPECT_GE(walkers.counts[Stuck], all());
}

TEST_P(Following, IsStuckIfItIsThrownBackAgainAndAgain) {
    Walkers walkers(makeWalledYard({400, 600}));
    muster(walkers);
    walkers.sendAllTo(kFinish);
    for (int tick = 0; tick < 1200; ++tick) {
        walkers.run(kTick);
        if (walkers[0].feet.x < 100 || !walkers[0].walking()) continue;
        must(walkers.world.launch(walkers.characters, walkers.each(Vec3{-300, -500, 1200}), {true, true}));
    }
    EXPECT_EQ(walkers.counts[Arrived], 0);
    EXPECT_GE(walkers.counts[Stuck], all());
}

TEST_P(Following, KeepsOffDearGround) {
    Walkers walkers(makeFloor(1500));
    must(walkers.world.navigation().setCostVolumes(
        std::array{CostVolume{{{-200, -400, 0}, {200, 400, 10}}, 10}}));
    muster(walkers);
    walkers.sendAllTo(kFinish);
    for (const Snapshot& state : walkers.trace(240))
        EXPECT_FALSE(std::abs(state.feet.x) < 170 && std::abs(state.feet.y) < 370);
    EXPECT_LT(across(walkers[0].feet, kFinish), 1);
}

/// A pit across the way, and a tower beyond it.
Mesh makePitAndTower() {
    Mesh mesh;
    addBlock(mesh, {-1000, -500, -100}, {-150, 500, 0});
    addBlock(mesh, {150, -500, -100}, {1000, 500, 0});
    addBlock(mesh, {600, -200, 0}, {1000, 200, 400});
    return mesh;
}

TEST_P(Following, JumpsClimbsAndDrops) {
    for (const bool avoids : {false, true}) {
        Walkers walkers(makePitAndTower());
        must(walkers.world.navigation().setLinks(
            std::array{NavLink{{-200, 300, 0}, {200, 300, 0}, LinkKind::Jump, true},
                       NavLink{{550, 0, 0}, {660, 0, 400}, LinkKind::Ladder}}));
        walkers.spawn(ranks({-500, 0, 0}, all(), 4), {.avoids = avoids, .maxDropHeight = 450});
        walkers.sendAllTo({850, 0, 400}, {.arrivalRadius = 150});
        ASSERT_TRUE(walkers.runUntilArrived(all(), 30)) << avoids;
        EXPECT_EQ(walkers.counts[TookLink], 2 * all());
        walkers.sendAllTo(kStart, {.arrivalRadius = 150});
        EXPECT_TRUE(walkers.runUntilArrived(2 * all(), 30)) << avoids;
        EXPECT_EQ(walkers.counts[FellOut], 0);
    }
}

TEST_P(Following, PlaysAWarpedClipOverALink) {
    Walkers walkers(makePitAndTower());
    const std::array windows = {WarpDef{.start = 0, .end = 1, .target = "link"}};
    const Clip leap = must(walkers.world.animator().addClip(Keys::straight(250).def(windows)));
    must(walkers.world.navigation().setLinks(std::array{
        NavLink{.from = {-200, 0, 0}, .to = {200, 0, 0}, .kind = LinkKind::Animation, .clip = leap}}));
    muster(walkers);
    walkers.sendAllTo({400, 300, 0});
    EXPECT_TRUE(walkers.runUntilArrived(all(), 4));
    EXPECT_EQ(walkers.counts[ClipEnded], all());
    EXPECT_TRUE(walkers[0].walking());
}

TEST_P(Following, HandsALinkToTheHost) {
    Walkers walkers(makePitAndTower());
    must(walkers.world.navigation().setLinks(std::array{NavLink{{-200, 0, 0}, {200, 0, 0}, LinkKind::Host}}));
    muster(walkers);
    walkers.sendAllTo({400, 300, 0});
    walkers.run(5);
    EXPECT_EQ(walkers.counts[TookLink], all());
    EXPECT_EQ(walkers.progress().state, NavState::OnLink);
    must(walkers.world.teleport(walkers.characters, {.feet = walkers.each(Vec3d{200, 0, kFloorGap})}));
    EXPECT_TRUE(walkers.runUntilArrived(all(), 2));
    EXPECT_EQ(walkers.counts[Stuck], 0);
}

TEST_P(Following, AnotherDriveTakesOverAndARepeatedOrderChangesNothing) {
    Walkers once(makeWalledYard({400, 600})), often(makeWalledYard({400, 600}));
    muster(once);
    muster(often);
    once.sendAllTo(kFinish);
    for (int tick = 0; tick < 40; ++tick) {
        often.sendAllTo(kFinish);
        often.step();
        once.step();
    }
    EXPECT_EQ(once.world.stateHash(), often.world.stateHash());
    must(once.world.seek(once.characters, once.each(kStart)));
    EXPECT_TRUE(once.runUntilArrived(all(), 2));
    EXPECT_EQ(once.progress().state, NavState::None);
}

TEST(NavCrowds, ACrowdUsesACorridorsWidth) {
    Mesh mesh = makeFloor(2500);
    addBlock(mesh, {-2500, 300, 0}, {0, 2500, 300});
    addBlock(mesh, {600, -2500, 0}, {700, 2500, 300});
    addBlock(mesh, {-2500, -400, 0}, {600, -300, 300});
    Walkers walkers(mesh);
    walkers.spawn(ranks({-1200, 0, 0}, 72, 6));
    walkers.sendAllTo({300, 2300, 0});
    std::vector<double> nearest(72, 1e9);
    for (int tick = 0; tick < 300; ++tick) {
        walkers.step();
        const std::vector<Snapshot> states = walkers.read();
        for (std::size_t i = 0; i < states.size(); ++i)
            nearest[i] = std::min(nearest[i], across(states[i].feet, {0, 300, 0}));
    }
    std::ranges::sort(nearest);
    EXPECT_GT(nearest.front(), 36);
    EXPECT_GT(nearest[64] - nearest[7], 100);
}

TEST(NavCrowds, PeopleRoundACornerNoSlowerThanAlongItsOuterWall) {
    // RiMEA's test 15, in a smaller hall.
    const auto timeBy = [](Experiment::Way way) {
        return Experiment{1.0F / 20}.walkCorridor(way, 150, 1000, 1000).seconds;
    };
    const double seconds = timeBy(Experiment::Way::Corner);
    EXPECT_GT(seconds, timeBy(Experiment::Way::Inner));
    EXPECT_LT(seconds, timeBy(Experiment::Way::Outer));
}

TEST(NavCrowds, ACrowdSpillsOverToASecondGate) {
    const auto toTheFarGate = [](float weight) {
        Walkers walkers(makeWalledYard({-75, 75, 1500, 1650}, 3000));
        must(walkers.world.navigation().configure({.congestionWeight = weight}));
        CharacterDef def = CharacterDef::crowd();
        def.maxWalkSpeed = 300;
        walkers.spawn(ranks({-900, 0, 0}, 160, 10, 110), def);
        walkers.sendAllTo({2000, 0, 0});
        std::vector<bool> isFar(160);
        for (int turn = 0; turn < 100; ++turn) {
            walkers.run(0.2, 1.0F / 30);
            const std::vector<Snapshot> states = walkers.read();
            for (std::size_t i = 0; i < states.size(); ++i)
                isFar[i] = isFar[i] || (states[i].feet.x < 0 && states[i].feet.y > 1000);
        }
        return std::ranges::count(isFar, true);
    };
    EXPECT_LT(toTheFarGate(0), 5);
    EXPECT_GT(toTheFarGate(1), 25);
}

TEST(NavCrowds, CongestionChangesNothingWhereThereIsOneWay) {
    const auto feetAfterQueuing = [](float weight) {
        Walkers walkers(makeWalledYard({-75, 75}, 3000));
        must(walkers.world.navigation().configure({.congestionWeight = weight}));
        walkers.spawn(ranks({-200, 0, 0}, 100, 10, 100), CharacterDef::crowd());
        walkers.sendAllTo({2800, 0, 0});
        walkers.run(8, 1.0F / 30);
        std::vector<Vec3d> feet;
        for (const Snapshot& state : walkers.read()) feet.push_back(state.feet);
        return feet;
    };
    EXPECT_EQ(feetAfterQueuing(1), feetAfterQueuing(0));
}

TEST(NavCrowds, ACrowdComesToRestOutsideARoomThatIsFullOrShut) {
    for (const double door : {0.0, 80.0}) {
        Mesh mesh = makeFloor(3000);
        for (const double side : {-1.0, 1.0}) {
            addBlock(mesh, {-230, 215 * side - 15, 0}, {230, 215 * side + 15, 300});
            addBlock(mesh, {-230, side < 0 ? -200 : door, 0}, {-200, side < 0 ? -door : 200, 300});
        }
        addBlock(mesh, {200, -200, 0}, {230, 200, 300});
        Walkers walkers(mesh);
        walkers.spawn(ranks({-600, 0, 0}, 50, 10, 120), CharacterDef::crowd());
        walkers.sendAllTo({0, 0, 0});
        walkers.run(60, 1.0F / 30);
        const std::vector<Snapshot> before = walkers.read();
        walkers.run(3, 1.0F / 30);
        for (std::size_t i = 0; i < before.size(); ++i)
            EXPECT_LT(across(walkers[i].feet, before[i].feet), 10) << door;
        EXPECT_EQ(walkers.counts[door > 0 ? Arrived : NoWay], 50);
    }
}

TEST(NavCrowds, AQueueUsesTheWidthOfADoorThatItsGoalIsToOneSideOf) {
    Walkers walkers(makeWalledYard({-100, 100}, 3000));
    walkers.spawn(ranks({-100, 0, 0}, 144, 12, 65), CharacterDef::pedestrian());
    walkers.sendAllTo({2500, 2000, 0});
    const auto throughAfter = [&](double seconds) {
        walkers.run(seconds, 1.0F / 30);
        return std::ranges::count_if(walkers.read(), [](const Snapshot& state) { return state.feet.x > 0; });
    };
    const auto early = throughAfter(5);
    // Experiments give 1.9 people a metre a second, and this allows a fifth less.
    EXPECT_GT(static_cast<double>(throughAfter(35) - early) / (2 * 35), 1.52);
    EXPECT_EQ(walkers.counts[Stuck], 0);
}

TEST(NavCrowds, AJamAtAWideGateHeadsThroughItsMiddle) {
    Mesh mesh = makeFloor(7000);
    addBlock(mesh, {0, 300, 0}, {400, 7000, 300});
    addBlock(mesh, {0, -7000, 0}, {400, -300, 300});
    Walkers walkers(mesh);
    CharacterDef def = CharacterDef::crowd();
    def.maxWalkSpeed = 300;
    walkers.spawn(ranks({-150, 0, 0}, 300, 25, 110), def);
    walkers.sendAllTo({6000, 0, 0});
    walkers.run(10);
    int flanking = 0, converging = 0;
    for (std::size_t i = 0; i < walkers.characters.size(); ++i) {
        const Vec3d feet = walkers[i].feet;
        if (feet.x > -150 || std::abs(feet.y) < 400 || across(feet, {}) > 850) continue;
        ++flanking;
        converging += std::abs(walkers.progress(i).aim.y) < 42 ? 1 : 0;
    }
    EXPECT_GT(flanking, 10);
    // A sixth of random lanes lie there. One who was walking freely at its last plan still has its lane.
    EXPECT_GT(converging, 0.4 * flanking);
    walkers.run(10);
    // In lanes that cross before the gate, 146 pass.
    EXPECT_GT(std::ranges::count_if(walkers.read(), [](const Snapshot& state) { return state.feet.x > 400; }),
              160);
}

TEST(NavCrowds, SizesTakeTheDoorsThatFitThem) {
    Walkers walkers(makeWalledYard({-45, 45, 600, 800}));
    walkers.spawn({kStart});
    walkers.spawn({kStart}, {.radius = 70});
    walkers.sendAllTo(kFinish);
    walkers.run(0.1);
    EXPECT_LT(walkers.progress(0).aim.y, 50);
    EXPECT_GT(walkers.progress(1).aim.y, 600);
    EXPECT_TRUE(walkers.runUntilArrived(2, 5));
}

TEST(NavOrders, AnAbilityNavigatesAndChases) {
    Walkers walkers(makeWalledYard({400, 600}));
    walkers.spawn({kStart, kFinish + kOnFloor});
    AbilitySystem& abilities = walkers.world.abilities();
    Rules rules;
    rules.abilities.push_back({.name = "hunt", .steps = {{steps::Navigate{}}}});
    must(abilities.define(rules));
    const Ability hunt = must(abilities.findAbility("hunt"));
    must(abilities.grant(walkers.only(0), hunt));
    must(abilities.activate(walkers.only(0), hunt, walkers.only(1)));
    EXPECT_TRUE(walkers.runUntilArrived(1, 4));
    EXPECT_LT(across(walkers[0].feet, kFinish), 80);
}

TEST(NavOrders, ARefusedOrderChangesNothing) {
    Walkers walkers(makeFloor(500));
    walkers.spawn({kOnFloor, kOnFloor, kOnFloor});
    walkers.spawn({kOnFloor}, {.radius = 600, .halfHeight = 600});
    World& world = walkers.world;
    const std::uint64_t before = world.stateHash();
    const auto three = std::span(walkers.characters).first(3);
    EXPECT_TRUE(isRefused(world.navigate(three, std::array{Vec3d{0, std::nan(""), 0}}), "goal 0"));
    EXPECT_TRUE(isRefused(world.navigate(three, std::array{kStart, kStart}), "2 goals for 3 characters"));
    EXPECT_TRUE(isRefused(world.navigate(three, {}, {.nearest = true}), "0 goals"));
    EXPECT_TRUE(isRefused(world.navigate(three, {&kStart, 1}, {.spread = -1}), "spread"));
    EXPECT_TRUE(isRefused(world.chase(three, std::array{Character()}), "target 0", ErrorCode::StaleHandle));
    EXPECT_TRUE(
        isRefused(world.navigate(walkers.characters, {&kStart, 1}), "cell size", ErrorCode::LimitExceeded));
    EXPECT_TRUE(isRefused(world.navigation().mesh({0, 1}), "no navigation mesh yet"));
    EXPECT_TRUE(isRefused(world.navigation().setLinks(std::array{NavLink{.kind = LinkKind::Animation}}),
                          "link 0", ErrorCode::StaleHandle));
    EXPECT_EQ(world.stateHash(), before);

    Walkers cliff(makeSlope(70, 300));
    cliff.spawn({kOnFloor});
    EXPECT_TRUE(isRefused(cliff.world.navigate(cliff.characters, {&kStart, 1}), "no floor"));
}

}  // namespace
}  // namespace throng::testing
