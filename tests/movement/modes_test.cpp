// Flying, the floating pawn, no mode, custom modes and nav-walking.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/near.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/watch.hpp"

namespace throng::testing {
namespace {

constexpr CharacterDef kFlyer = {.spawnMode = MovementMode::Flying};
constexpr CharacterDef kNavWalker = {.spawnMode = MovementMode::NavWalking};

Mesh makeWalledFloor() {
    Mesh mesh = makeFloor();
    addBlock(mesh, {300, -3000, 0}, {400, 3000, 1000});
    return mesh;
}

TEST(Flying, ClimbsAtItsTopSpeedAndSlidesAlongWalls) {
    Crowd crowd(makeWalledFloor());
    crowd.spawn({kOnFloor}, kFlyer);
    crowd.hold({0, 3, 4});
    crowd.step(30);
    EXPECT_TRUE(isNear(crowd[0].velocity, {0, 360, 480}));
    must(crowd.world.setVelocity(crowd.characters, crowd.each(Vec3{})));
    crowd.hold({1, 1, 0});
    crowd.step(120);
    EXPECT_NEAR(crowd[0].feet.x, 265.9, 0.01);
    EXPECT_NEAR(crowd[0].velocity.x, 0, 0.01);
    EXPECT_GT(crowd[0].velocity.y, 550);
    EXPECT_EQ(crowd.world.stats().grounded, 0U);
}

TEST(Flying, StepsOverWhatAWalkerCouldAndNoMore) {
    for (const double height : {40, 60}) {
        Mesh mesh = makeFloor();
        addBlock(mesh, {200, -500, 0}, {2000, 500, height});
        Crowd crowd(mesh);
        crowd.spawn({kOnFloor}, kFlyer);
        crowd.hold(kForward);
        crowd.step(60);
        EXPECT_TRUE(height == 40 ? isNear(crowd[0].velocity, {600, 0, 0})
                                 : isNear(crowd[0].feet, {165.9, 0, kFloorGap}));
        EXPECT_LT(crowd[0].feet.z, 43);
    }
}

TEST(Flying, DoesNotClimbATessellatedWall) {
    Mesh mesh = makeFloor();
    addSheet(mesh, {200, -500, 0}, {0, 1000, 0}, {0, 0, 1000}, 4, 100);
    Crowd crowd(mesh);
    crowd.spawn({{0, 0, 100}}, {.radius = 15, .halfHeight = 15, .spawnMode = MovementMode::Flying});
    crowd.hold(kForward);
    crowd.step(120);
    EXPECT_TRUE(isNear(crowd[0].feet, {184.9, 0, 100}));
}

TEST(Flying, AndFloatingSeekGoalsInThreeDimensions) {
    for (const CharacterDef& def : {kFlyer, CharacterDef::floatingPawn()}) {
        Crowd crowd(makeFloor());
        crowd.spawn({kOnFloor}, def);
        must(crowd.world.seek(crowd.characters, crowd.each(Vec3d{100, -200, 900})));
        Watch watch(crowd);
        watch.run(5);
        EXPECT_TRUE(isNear(crowd[0].feet, {100, -200, 900}, 0.1));
        EXPECT_EQ(watch.count(EventKind::Arrived), 1U);
    }
}

TEST(Floating, TakesItsVelocityFromTheRealDisplacement) {
    Crowd crowd(makeWalledFloor());
    crowd.spawn({{255.9, 0, 300}}, CharacterDef::floatingPawn(), {1200, 0, 0});
    crowd.hold(kForward);
    crowd.step();
    EXPECT_TRUE(isNear(crowd[0].velocity, {600, 0, 0}, 0.1));
}

TEST(NoMode, HoldsStillWhateverItIsTold) {
    Crowd crowd(makeFloor());
    crowd.spawn({{0, 0, 500}}, {}, {100, 0, 0});
    must(crowd.world.setMode(crowd.characters, MovementMode::None));
    crowd.hold(kForward);
    must(crowd.world.jump(crowd.characters));
    must(crowd.world.launch(crowd.characters, crowd.each(Vec3{0, 0, 900})));
    crowd.step(10);
    EXPECT_EQ(crowd[0].mode, MovementMode::None);
    EXPECT_EQ(crowd[0].feet, (Vec3d{0, 0, 500}));
    EXPECT_EQ(crowd[0].velocity, Vec3());

    must(crowd.world.setMode(crowd.characters, MovementMode::Walking));
    crowd.step();
    EXPECT_EQ(crowd[0].mode, MovementMode::Falling);
    EXPECT_NEAR(crowd[0].velocity.z, -980 * kTick, 0.01);
    EXPECT_TRUE(isRefused(crowd.world.setMode(crowd.characters, MovementMode::Custom), "the mode is custom"));
}

TEST(Modes, WaitWhileTheHostDrives) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor}, kFlyer);
    must(crowd.world.setHostPoses(crowd.characters, {crowd.each(Vec3d{0, 0, 700})}));
    crowd.step();
    must(crowd.world.release(crowd.characters));
    crowd.step(10);
    EXPECT_EQ(crowd[0].mode, MovementMode::Flying);
    EXPECT_EQ(crowd[0].feet.z, 700);
}

/// Follows the input at full speed, and keeps what it was last given.
struct Rail {
    std::vector<Character> seen;
    std::vector<Vec3> blockedBy;
    int calls = 0;
    float factor = 1;

    static void update(void* context, const CustomBatch& batch) {
        Rail& rail = *static_cast<Rail*>(context);
        ++rail.calls;
        rail.seen.assign(batch.characters.begin(), batch.characters.end());
        rail.blockedBy.assign(batch.blockedBy.begin(), batch.blockedBy.end());
        for (std::size_t i = 0; i < batch.inputs.size(); ++i)
            batch.velocities[i] = batch.inputs[i] * (batch.maxSpeeds[i] * rail.factor);
    }
};

TEST(CustomMode, IsCalledOnceAStepOnItsOwnInIdOrder) {
    Crowd crowd(makeFloor());
    crowd.spawnWanderers(600, {});
    Rail rails[3];
    std::vector<Character> members[2];
    for (std::size_t i = 0; i < 600; i += 3) members[i % 2].push_back(crowd.characters[i]);
    for (int i = 0; i < 3; ++i) {
        const CustomMode mode = must(crowd.world.addMode({Rail::update, &rails[i]}));
        if (i < 2) must(crowd.world.setMode(members[i], mode));
    }
    crowd.step(5);
    for (int i = 0; i < 2; ++i) {
        EXPECT_EQ(rails[i].calls, 5);
        EXPECT_EQ(rails[i].seen, members[i]);
    }
    EXPECT_EQ(rails[2].calls, 0);
    EXPECT_EQ(crowd.get(&ReadBuffers::customModes, 3).index, 1U);
    EXPECT_FALSE(crowd.get(&ReadBuffers::customModes, 1));
}

TEST(CustomMode, CollidesUnlessItOptsOut) {
    Rail rail;
    Crowd crowd(makeWalledFloor());
    crowd.spawn({{0, 0, 100}}, {.maxCustomSpeed = 450});
    crowd.hold(kForward);
    Watch watch(crowd);
    must(crowd.world.setMode(crowd.characters, must(crowd.world.addMode({Rail::update, &rail}))));
    watch.run(1);
    EXPECT_TRUE(isNear(crowd[0].feet, {265.9, 0, 100}));
    EXPECT_TRUE(isNear(rail.blockedBy.at(0), {-1, 0, 0}));

    must(crowd.world.setMode(crowd.characters, must(crowd.world.addMode({Rail::update, &rail, false}))));
    watch.run(4);
    EXPECT_TRUE(isNear(crowd[0].feet, {265.9 + 1800, 0, 100}));
    ASSERT_EQ(watch.count(EventKind::ModeChanged), 2U);
    EXPECT_EQ(watch.events.back().previousMode, MovementMode::Custom);
}

TEST(CustomMode, ABadVelocityIsReportedAndTheStepCompletes) {
    Rail rail = {.factor = NAN};
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor, kOnFloor});
    crowd.hold(kForward);
    must(crowd.world.setMode(crowd.only(1), must(crowd.world.addMode({Rail::update, &rail}))));
    EXPECT_TRUE(
        isRefused(crowd.world.step(kTick), "custom mode 0 gave the character with index 1 the velocity"));
    EXPECT_GT(crowd[0].feet.x, 0);
    EXPECT_EQ(crowd[1].feet.x, 0);
    EXPECT_TRUE(isRefused(crowd.world.addMode({}), "no update function"));
    EXPECT_TRUE(isRefused(crowd.world.setMode(crowd.characters, CustomMode{7, 1}), "the mode",
                          ErrorCode::StaleHandle));
}

TEST(NavWalking, PassesThroughWallsAndStopsWhereTheFloorEnds) {
    Crowd crowd(makeWalledFloor());
    crowd.spawn({kOnFloor}, kNavWalker);
    crowd.hold(kForward);
    Watch watch(crowd);
    watch.run(7);
    EXPECT_TRUE(isNear(crowd[0].feet, {2999.7, 0, kFloorGap}, 0.31));
    EXPECT_EQ(watch.speed, 0);
    EXPECT_TRUE(watch.events.empty());
    EXPECT_EQ(crowd[0].mode, MovementMode::NavWalking);
    EXPECT_EQ(crowd.world.stats().grounded, 1U);
}

TEST(NavWalking, ClimbsStairsAndRampsOverTheGroundBeneathThem) {
    Mesh mesh = makeFloor();
    addStairs(mesh, {200, 0, 0}, 10, 20, 30, 400);
    addSheet(mesh, {500, -200, 200}, {400, 0, -200}, {0, 400, 0});
    for (const float seconds : {1 / 144.0F, 0.05F, 0.3F}) {
        Crowd crowd(mesh);
        crowd.spawn({kOnFloor}, kNavWalker, {600, 0, 0});
        crowd.hold(kForward);
        double time = 0;
        for (const Snapshot& state : crowd.trace(static_cast<int>(2 / seconds), seconds)) {
            const double x = state.feet.x;
            EXPECT_NEAR(x, 600 * std::exchange(time, time + seconds), 0.1);
            if (std::abs(std::remainder(x - 200, 30)) < 0.01) continue;  // on a riser
            const double ground = x < 200 || x > 900 ? 0
                                  : x < 500          ? 20 * std::ceil((x - 200) / 30)
                                                     : (900 - x) / 2;
            EXPECT_NEAR(state.feet.z, ground + kFloorGap, 0.25) << x;
        }
    }
}

TEST(NavWalking, StaysOnTheTerrainAndOffTheFullPathMoreThanWalkingDoes) {
    const Mesh terrain = makeTerrain(48);
    std::uint32_t solved[2] = {};
    for (const int nav : {0, 1}) {
        Crowd crowd(terrain);
        crowd.spawnWanderers(200, nav == 1 ? kNavWalker : CharacterDef());
        for (int tick = 0; tick < 120; ++tick) {
            crowd.step();
            solved[nav] += crowd.world.stats().solvedMoves;
        }
        for (const Snapshot& state : nav == 1 ? crowd.read() : std::vector<Snapshot>()) {
            const Cast down = {state.feet, {0, 0, -1}};
            CastHit hit;
            must(crowd.world.level().cast({&down, 1}, {&hit, 1}));
            EXPECT_NEAR(hit.distance, kFloorGap, 0.25);
        }
    }
    EXPECT_LT(solved[1], solved[0]);
}

TEST(NavWalking, LastsThroughAJumpAndGivesWayToWalking) {
    Crowd crowd(makeSlope(30));
    crowd.spawn({{0, 0, 10}}, kNavWalker);
    crowd.step();
    EXPECT_TRUE(isNear(crowd[0].feet, kOnFloor));
    must(crowd.world.jump(crowd.characters));
    crowd.step(20);
    EXPECT_EQ(crowd[0].mode, MovementMode::Falling);
    crowd.step(60);
    EXPECT_EQ(crowd[0].mode, MovementMode::NavWalking);

    must(crowd.world.setMode(crowd.characters, MovementMode::Walking));
    crowd.step();
    EXPECT_TRUE(crowd[0].walking());
    EXPECT_TRUE(isNear(crowd[0].feet, {0, 0, 34 / std::cos(radians(30)) - 34 + kFloorGap}, 0.3));
}

}  // namespace
}  // namespace throng::testing
