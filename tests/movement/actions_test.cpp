// Jumping, crouching, ledges, perching, impulses, launches, teleports and substeps.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/near.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/watch.hpp"

namespace throng::testing {
namespace {

Crowd standing(const CharacterDef& def = {}, const Mesh& mesh = makeFloor(), Vec3d feet = kOnFloor) {
    Crowd crowd(mesh);
    crowd.spawn({feet}, def);
    return crowd;
}

/// Presses and releases, and returns whether the next tick was a jump's first.
bool jumps(Crowd& crowd) {
    must(crowd.world.jump(crowd.characters));
    must(crowd.world.stopJumping(crowd.characters));
    crowd.step();
    return std::abs(crowd[0].velocity.z - (420 - 980 * kTick)) < 0.01;
}

/// A floor, and a platform 500 above it that ends at x = 0.
Mesh makeCliff() {
    Mesh mesh = makeFloor();
    addBlock(mesh, {-1000, -1000, 0}, {0, 1000, 500});
    return mesh;
}
constexpr double kCliffTop = 500 + kFloorGap;

TEST(Jump, CountsJumpsUntilItLands) {
    Crowd crowd = standing({.jumpCount = 3});
    for (int round = 0; round < 2; ++round) {
        for (int press = 0; press < 4; ++press) {
            EXPECT_EQ(jumps(crowd), press < 3) << press;
            crowd.step(10);
        }
        crowd.step(120);
    }
    Crowd grounded = standing({.jumpCount = 0});
    EXPECT_FALSE(jumps(grounded));
}

TEST(Jump, FallingOffSomethingCostsOne) {
    for (const int count : {1, 2}) {
        Crowd crowd = standing({.jumpCount = count}, makeFloor(), {0, 0, 1000});
        crowd.step(5);
        EXPECT_EQ(jumps(crowd), count == 2);
        crowd.step(5);
        EXPECT_FALSE(jumps(crowd));
    }
}

TEST(Jump, AHoldEndsAtItsLimitAtAnyTickRate) {
    for (const float seconds : {1 / 144.0F, 1 / 30.0F, 0.11F, 0.3F}) {
        Crowd crowd = standing({.jumpCount = 2, .jumpHoldTime = 0.25F, .gravityDuringJumpHold = false});
        for (int tick = 0; static_cast<float>(tick) * seconds < 0.25F; ++tick) {
            must(crowd.world.jump(crowd.characters));  // as a host that passes on the button's state does
            crowd.step(1, seconds);
        }
        const Snapshot state = crowd[0];
        EXPECT_NEAR(state.feet.z - kFloorGap + state.velocity.z * state.velocity.z / 1960, 420 * 0.25 + 90,
                    0.05)
            << seconds;
    }
}

TEST(Crouch, FitsUnderALintelAndStandsOnceThereIsRoom) {
    Mesh mesh = makeFloor();
    addBlock(mesh, {200, -500, 100}, {600, 500, 300});
    Crowd crowd = standing({.canCrouch = true}, mesh);
    crowd.hold(kForward);
    crowd.step(60);
    EXPECT_NEAR(crowd[0].feet.x, 165.9, 0.1);

    must(crowd.world.crouch(crowd.characters));
    crowd.step(40);
    EXPECT_TRUE(isNear(crowd[0].velocity, {300, 0, 0}));
    EXPECT_NEAR(crowd[0].feet.z, kFloorGap, 0.01);
    EXPECT_FALSE(jumps(crowd));

    must(crowd.world.stand(crowd.characters));
    while (crowd.get(&ReadBuffers::crouched) && crowd[0].feet.x < 1000) crowd.step();
    EXPECT_GT(crowd[0].feet.x, 634);
    EXPECT_LT(crowd[0].feet.x, 650);
    EXPECT_TRUE(jumps(crowd));
}

TEST(Crouch, InTheAirKeepsTheCentreAsNearlyAsThereIsRoom) {
    const CharacterDef weightless = {.gravityScale = 0, .canCrouch = true};
    Crowd crowd = standing(weightless, makeFloor(), {0, 0, 200});
    must(crowd.world.crouch(crowd.characters));
    crowd.step();
    EXPECT_EQ(crowd[0].feet.z, 248);
    const Cast down = {{0, 0, 1000}, {0, 0, -1}};
    CastHit hit;
    must(crowd.world.cast({&down, 1}, {&hit, 1}));
    EXPECT_NEAR(hit.distance, 1000 - 328, 0.01);

    must(crowd.world.level().add(bakeBlock({-100, -100, 340}, {100, 100, 400})));
    must(crowd.world.stand(crowd.characters));
    crowd.step();
    EXPECT_FALSE(crowd.get(&ReadBuffers::crouched));
    EXPECT_NEAR(crowd[0].feet.z, 340 - 176 - 0.1, 0.01);
}

TEST(Crouch, IsRefusedUnlessTheTypeCan) {
    Crowd crowd = standing({.canCrouch = true});
    crowd.spawn({kOnFloor});
    EXPECT_TRUE(isRefused(crowd.world.crouch(crowd.characters),
                          "character 1 of the list is of a type whose canCrouch"));
    crowd.step();
    EXPECT_FALSE(crowd.get(&ReadBuffers::crouched));
}

TEST(Ledges, AGuardedWalkerFollowsTheEdge) {
    for (const bool crouched : {false, true}) {
        Crowd crowd =
            standing({.canCrouch = true, .canWalkOffLedges = crouched}, makeCliff(), {-100, -900, kCliffTop});
        if (crouched) must(crowd.world.crouch(crowd.characters));
        crowd.hold({1, 1, 0});
        Watch watch(crowd);
        watch.run(2.5);
        EXPECT_GT(watch.lowest, 500);
        EXPECT_GT(crowd[0].feet.y, -400);
        EXPECT_TRUE(watch.events.empty()) << "a ledge is not hit";
    }
}

TEST(Ledges, AGuardedWalkerKeepsToTheOpenSideOfAStaircase) {
    Mesh mesh = makeFloor();
    for (int i = 0; i < 20; ++i) addBlock(mesh, {29.0 * i, 0, 0}, {29.0 * (i + 1), 200, 17.0 * (i + 1)});
    Crowd crowd =
        standing({.radius = 42, .maxWalkSpeed = 200, .canWalkOffLedges = false}, mesh, {-60, 30, kFloorGap});
    crowd.hold({1, -0.2F, 0});
    double furthest = 0;
    for (int tick = 0; tick < 240; ++tick) {
        crowd.step();
        furthest = std::max(furthest, -crowd[0].feet.y);
    }
    EXPECT_GT(crowd[0].feet.z, 150);
    EXPECT_LT(furthest, 42 / 3 + 3);
}

/// The furthest out over an edge at x = 0 that a slow walker gets before it falls.
double overhang(const CharacterDef& def, const Mesh& mesh) {
    Crowd crowd = standing(def, mesh, {-20, 0, kCliffTop});
    crowd.hold(kForward * 0.05F);
    double furthest = 0;
    for (const Snapshot& state : crowd.trace(200)) {
        if (!state.walking()) break;
        furthest = state.feet.x;
    }
    return furthest;
}

TEST(Perch, AnEdgeOutsideTheStandingRadiusHoldsOnlyOverAShortDrop) {
    EXPECT_GT(overhang({}, makeCliff()), 33);
    EXPECT_NEAR(overhang({.perchThreshold = 20}, makeCliff()), 14, 0.6);
    Mesh terrace = makeCliff();
    addBlock(terrace, {0, -1000, 0}, {500, 1000, 425});
    EXPECT_GT(overhang({.perchThreshold = 20}, terrace), 33);
    EXPECT_NEAR(overhang({.perchThreshold = 20, .perchExtraHeight = 20}, terrace), 14, 0.6);
}

TEST(Perch, AFallOntoTheRimSlipsOff) {
    for (const float threshold : {0.0F, 20.0F}) {
        Crowd crowd = standing({.perchThreshold = threshold}, makeCliff(), {18, 0, 600});
        crowd.step(240);
        EXPECT_TRUE(crowd[0].walking());
        EXPECT_EQ(crowd[0].feet.z > 400, threshold == 0);
    }
}

TEST(Impulse, SumsWithForcesOverMass) {
    Crowd crowd = standing({.gravityScale = 0, .mass = 50}, makeFloor(), {0, 0, 500});
    must(crowd.world.addImpulse(crowd.characters, crowd.each(Vec3{5000, 0, 0})));
    must(crowd.world.addImpulse(crowd.characters, crowd.each(Vec3{20, 30, 0}), {.ignoresMass = true}));
    must(crowd.world.addForce(crowd.characters, crowd.each(Vec3{0, 0, 15000})));
    EXPECT_EQ(crowd[0].velocity, Vec3());
    crowd.step(2, 0.1F);
    EXPECT_TRUE(isNear(crowd[0].velocity, {120, 30, 30}));
}

TEST(Impulse, LiftsAWalkerOnlyIfItOutweighsAStepOfGravity) {
    for (const float upward : {16.0F, 17.0F}) {
        Crowd crowd = standing();
        must(crowd.world.addImpulse(crowd.characters, crowd.each(Vec3{0, 0, upward}), {.ignoresMass = true}));
        crowd.step();
        EXPECT_EQ(crowd[0].walking(), upward == 16);
    }
    Crowd crowd = standing();
    must(crowd.world.addImpulse(crowd.characters, crowd.each(Vec3{0, 0, 10000})));
    must(crowd.world.jump(crowd.characters));
    crowd.step();
    EXPECT_NEAR(crowd[0].velocity.z, 520 - 980 * kTick, 0.01);
}

TEST(Impulse, MovesOneWhoAvoidsToo) {
    Crowd crowd = standing(kStroller);
    crowd.spawn({onFloor(0, 80)}, kStroller);
    must(crowd.world.addImpulse(crowd.only(0), std::vector<Vec3>{{0, -1e5F, 0}}));
    crowd.step();
    EXPECT_LT(crowd[0].velocity.y, -600);
}

TEST(Launch, AddsOrReplacesEachPartAndTheLastCallWins) {
    for (int parts = 0; parts < 4; ++parts) {
        const LaunchDef def = {(parts & 1) != 0, (parts & 2) != 0};
        Crowd crowd(makeFloor());
        crowd.spawn({{0, 0, 500}}, {.gravityScale = 0, .spawnMode = MovementMode::Flying}, {100, 0, 50});
        must(crowd.world.launch(crowd.characters, crowd.each(Vec3{9, 9, 9})));
        must(crowd.world.launch(crowd.characters, crowd.each(Vec3{0, 200, 300}), def));
        must(crowd.world.addImpulse(crowd.characters, crowd.each(Vec3{1e4F, 0, 0})));
        crowd.step();
        EXPECT_EQ(crowd[0].mode, MovementMode::Falling);
        EXPECT_TRUE(isNear(crowd[0].velocity,
                           {def.replacesHorizontal ? 0.0 : 100, 200, def.replacesVertical ? 300.0 : 350}));
    }
}

TEST(Teleport, KeepsTheVelocityAndLeavesNothingToBlend) {
    Crowd crowd = standing({}, makeCliff(), onFloor(500, 0));
    crowd.hold({0, 1, 0});
    must(crowd.world.addLook(crowd.characters, crowd.each(Rotator{})));
    crowd.step(30);
    must(crowd.world.teleport(crowd.characters,
                              {.feet = crowd.each(Vec3d{-500, 0, kCliffTop}), .yaws = crowd.each(70.0F)}));
    EXPECT_TRUE(isNear(crowd.get(&ReadBuffers::feet, 0, 0), {-500, 0, kCliffTop}));
    crowd.step();
    EXPECT_TRUE(isNear(crowd[0].feet, {-500, 10, kCliffTop}));
    EXPECT_EQ(crowd[0].yaw, 70);
    EXPECT_NEAR(crowd.world.stats().distance, 10, 0.01);

    must(crowd.world.teleport(crowd.characters, {crowd.each(Vec3d{500, 0, 300}), crowd.each(Vec3{})}));
    EXPECT_EQ(crowd[0].mode, MovementMode::Falling);
    EXPECT_EQ(crowd[0].velocity, Vec3());
    EXPECT_TRUE(
        isRefused(crowd.world.teleport(crowd.characters, {crowd.each(Vec3d{2e9, 0, 0})}), "position 0 is"));
}

TEST(Substeps, FollowTheWorldsLimits) {
    Crowd whole(makeFloor(), {.maxSubstep = 0.02F, .maxSubsteps = 3});
    Crowd parts(makeFloor(), {.maxSubstep = 1});
    for (Crowd* crowd : {&whole, &parts}) {
        crowd->spawn({kOnFloor});
        crowd->hold(kForward);
    }
    whole.step(1, 0.14F);
    EXPECT_EQ(whole.world.stats().moves, 3U);
    for (const float seconds : {0.02F, 0.02F, 0.1F}) parts.step(1, seconds);
    EXPECT_TRUE(isNear(whole[0].feet, parts[0].feet, 1e-4));
    EXPECT_TRUE(isRefused(World::create(makeLevel(makeFloor()), {.maxSubsteps = 0}), "maxSubsteps is 0"));
}

TEST(Ledges, AGuardedWalkerFallsWithItsFloor) {
    for (int degrees = 0; degrees < 360; degrees += 7) {
        Crowd crowd(makeFloor());
        const Placement deck = must(crowd.world.level().add(bakeBlock({-900, -900, 480}, {900, 900, 500})));
        crowd.spawn({{0, 0, kCliffTop}}, {.canWalkOffLedges = false});
        crowd.hold({static_cast<float>(std::cos(radians(degrees))),
                    static_cast<float>(std::sin(radians(degrees))), 0});
        crowd.step(30);
        must(crowd.world.level().remove(deck));
        crowd.step();
        EXPECT_EQ(crowd[0].mode, MovementMode::Falling) << degrees;
        EXPECT_NEAR(crowd[0].speed(), 600, 0.1) << degrees;
    }
}

TEST(Jump, StaysHeldThroughATeleportBeforeItsStep) {
    Crowd crowd = standing({.jumpHoldTime = 0.5F, .gravityDuringJumpHold = false});
    must(crowd.world.jump(crowd.characters));
    must(crowd.world.teleport(crowd.characters, {crowd.each(onFloor(100, 0))}));
    crowd.step(20);
    EXPECT_EQ(crowd[0].velocity.z, 420);
}

TEST(Jump, M18AHeldJumpIsAsHighAtEveryRate) {
    // It climbs at a mean of 420 - 980 / 120, and then coasts from 420 - 980 / 60.
    for (const auto& [hold, height] : {std::pair{0.2F, 165.50}, {0.25F, 186.09}, {0.005F, 90.0}}) {
        for (const int rate : {10, 24, 30, 60, 144, 240}) {
            Crowd crowd(makeFloor());
            crowd.spawn({kOnFloor}, {.jumpHoldTime = hold});
            must(crowd.world.jump(crowd.characters));
            double apex = 0;
            for (const Snapshot& state : crowd.trace(rate * 6 / 10, 1.0F / static_cast<float>(rate)))
                apex = state.feet.z - kFloorGap + state.velocity.z * state.velocity.z / (2 * 980);
            EXPECT_NEAR(apex, height, 0.05) << hold << " s at " << rate << " Hz";
        }
    }
}

}  // namespace
}  // namespace throng::testing
