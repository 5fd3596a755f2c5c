// The hard cases of movement, with the level, the characters and their gravity all turned.
#include <gtest/gtest.h>

#include "tests/movement/turned_world.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/near.hpp"
#include "throng/geometry.hpp"

namespace throng::testing {
namespace {

Mesh plainFloor() { return makeFloor(); }

/// Three along Y, with their apexes at x = 300.
Mesh corners() {
    Mesh mesh = makeFloor();
    double y = -2000;
    for (const double degrees : {30, 90, 120}) {
        for (const double side : {-1, 1})
            addSheet(mesh, {300, y, 0},
                     Vec3d{-std::cos(radians(degrees / 2)), side * std::sin(radians(degrees / 2)), 0} * 600,
                     {0, 0, 300});
        y += 2000;
    }
    return mesh;
}

void walkIntoCorners(TurnedWorld& turned) {
    turned.spawn({{0, -2000, kFloorGap}, kOnFloor, {0, 2000, kFloorGap}});
    turned.hold(kForward);
    turned.step(120);
    EXPECT_NEAR(300 - turned[0].feet.x, 131.4 + 4.8, 4.9);
    EXPECT_NEAR(300 - turned[1].feet.x, 48.1 + 1.7, 1.8);
    EXPECT_NEAR(300 - turned[2].feet.x, 39.3 + 1.4, 1.5);
}

void standIdle(TurnedWorld& turned) {
    std::vector<Vec3d> feet;
    for (int i = 0; i < 32; ++i) {
        for (int j = 0; j < 32; ++j) feet.push_back({i * 170.0 - 2600, j * 170.0 - 2600, kFloorGap});
    }
    turned.spawn(feet);
    turned.step();
    const std::vector<Snapshot> before = turned.crowd.read();
    turned.crowd.step(600);
    const std::vector<Snapshot> after = turned.crowd.read();
    for (std::size_t i = 0; i < feet.size(); ++i)
        ASSERT_TRUE(after[i].walking() && after[i].feet == before[i].feet);
}

Mesh boxWall() {
    Mesh mesh = makeFloor(5000);
    for (int i = 0; i < 40; ++i) addBlock(mesh, {50, i * 100.0 - 200, 0}, {150, i * 100.0 - 100, 300});
    return mesh;
}

void slideAlongBoxes(TurnedWorld& turned) {
    turned.spawn({kOnFloor});
    turned.hold({0.70710678F, 0.70710678F, 0});
    turned.step(300);
    for (std::size_t tick = 120; tick < 300; ++tick) ASSERT_NEAR(turned.history[tick].speed(), 594.6, 5.9);
}

/// With a side wall at y = 200.
Mesh staircase() {
    Mesh mesh = makeFloor();
    addStairs(mesh, {100, 0, 0}, 10, 20, 30, 400);
    addBlock(mesh, {400, -200, 0}, {900, 200, 200});
    addBlock(mesh, {-200, 200, 0}, {900, 250, 600});
    return mesh;
}

template <int kRate>
void climbStairs(TurnedWorld& turned) {
    turned.spawn({kOnFloor, {0, 165, kFloorGap}}, {.maxWalkSpeed = 140});
    for (const float way : {1.0F, -1.0F}) {
        must(turned.world.holdInput(turned.crowd.characters,
                                    std::vector{turned.vector({way, 0, 0}), turned.vector({way, 0.2F, 0})}));
        turned.step(4 * kRate, 1.0F / kRate);
        for (const std::size_t who : {0, 1})
            EXPECT_NEAR(turned[who].feet.z, way > 0 ? 200 + kFloorGap : kFloorGap, 0.5);
    }
    EXPECT_TRUE(std::ranges::all_of(turned.history, &Snapshot::walking));
}

Mesh tiltedFaces() {
    Mesh mesh = makeFloor();
    for (const int side : {-1, 0, 1}) {
        addSheet(mesh, {200, side * 1000.0 - 300, 0}, {side * 80e-7, 0, 80}, {0, 600, 0});
        addSheet(mesh, {200 + side * 80e-7, side * 1000.0 - 300, 80}, {300, 0, 0}, {0, 600, 0});
    }
    return mesh;
}

void walkIntoFaces(TurnedWorld& turned) {
    for (const float speed : {200.0F, 1000.0F})
        turned.spawn({{0, -1000, kFloorGap}, kOnFloor, {0, 1000, kFloorGap}}, {.maxWalkSpeed = speed});
    turned.hold(kForward);
    turned.step(120);
    for (const Snapshot& state : turned.history)
        ASSERT_TRUE(state.feet.x < 167 && state.feet.z < kFloorGap + 0.5);
}

Mesh steepSlope() {
    Mesh mesh = makeFloor();
    addSheet(mesh, {100, -3000, 0}, {600 * std::cos(radians(55)), 0, 600 * std::sin(radians(55))},
             {0, 6000, 0});
    return mesh;
}

void pushIntoSlope(TurnedWorld& turned) {
    turned.spawn({kOnFloor});
    turned.hold({1, 1, 0});
    turned.step(150);
    EXPECT_GT(turned[0].feet.y, 1000);
    for (const Snapshot& state : turned.history) ASSERT_LT(state.feet.z, kFloorGap + 0.5);
}

void idleOnSlopesAt(TurnedWorld& turned, Vec3d place) {
    const std::size_t first = turned.crowd.characters.size();
    for (const double degrees : {10, 30, 44, 46}) {
        place.y += 1000;
        turned.add(makeSlope(degrees, 400), place);
        turned.spawn({place + Vec3d{0, 0, 34 / std::cos(radians(degrees)) - 34 + kFloorGap}});
    }
    turned.step(30);
    const std::array before = {turned[first].feet, turned[first + 1].feet, turned[first + 2].feet};
    EXPECT_FALSE(turned[first + 3].walking());
    must(turned.world.setMode(turned.crowd.only(first + 3), MovementMode::None));
    turned.crowd.step(3600);
    for (std::size_t i = 0; i < 3; ++i) EXPECT_TRUE(isNear(turned[first + i].feet, before[i], 0.1));
}

void idleOnSlopes(TurnedWorld& turned) { idleOnSlopesAt(turned, {0, 0, 1000}); }

Mesh fineWall() {
    Mesh mesh = makeFloor();
    addSheet(mesh, {50, -200, 0}, {0, 0, 400}, {0, 400, 0}, 16, 16);
    return mesh;
}

void jumpAtWall(TurnedWorld& turned) {
    turned.spawn({kOnFloor, {-1000, 0, kFloorGap}});
    turned.hold(kForward);
    turned.step(30);
    turned.jump();
    turned.step(60);
    for (std::size_t i = 0; i < turned.history.size(); i += 2)
        ASSERT_NEAR(turned.history[i].feet.z, turned.history[i + 1].feet.z, 0.2);
}

void rideLiftAndTurntable(TurnedWorld& turned) {
    const Piece deck = bakeBlock({-300, -300, -20}, {300, 300, 0});
    const Placement lift = turned.add(deck, {{0, 0, 500}}), table = turned.add(deck, {{1000, 0, 100}});
    turned.spawn({{0, 0, 500 + kFloorGap}, {1200, 0, 100 + kFloorGap}});
    for (int tick = 1; tick <= 400; ++tick) {
        const double height = 500 + 200 * std::sin(tick / 60.0);
        turned.move(lift, {{0, 0, height}});
        turned.move(table, {{1000, 0, 100}, yawBy(tick * 0.3)});
        turned.step();
        ASSERT_NEAR(turned[0].feet.z - height, kFloorGap, 0.1);
    }
    EXPECT_NEAR(turned[1].yaw, 120, 0.1);
}

void launchIntoTriangle(TurnedWorld& turned) {
    Mesh thin;
    addTriangle(thin, {500, -400, 0}, {500, 400, 0}, {500, 0, 900});
    turned.add(thin);
    turned.spawn({kOnFloor});
    must(turned.world.launch(turned.crowd.characters, std::vector{turned.vector({20000, 0, 100})}));
    turned.step(10, 0.1F);
    EXPECT_NEAR(turned[0].feet.x, 500 - 34, 1);
}

void passNeedles(TurnedWorld& turned) {
    Mesh mesh;
    addTriangle(mesh, {100, 36, 50}, {900, 36, 50}, {500, 36.001, 50});
    addTriangle(mesh, {300, -37, 50}, {300, -37, 50}, {600, -37, 90});
    addBlock(mesh, {-1000, 1000, 0}, {2000, 1100, 300});
    turned.add(mesh);
    turned.spawn({kOnFloor, {0, 980, kFloorGap}});
    turned.hold(kForward);
    turned.step(120);
    EXPECT_TRUE(isNear(turned[0].feet, {1117, 0, kFloorGap}, 0.2));
    EXPECT_NEAR(turned[1].feet.y, 1000 - 34, 0.5);
}

void actAtFarCorners(TurnedWorld& turned) {
    for (const double corner : {-8e5, 8e5}) idleOnSlopesAt(turned, {corner, corner, 1000});
    for (const double corner : {-8e5, 8e5}) {
        turned.add(boxWall(), {corner, corner, 0});
        turned.add(staircase(), {corner, corner, -1000});
        const auto slides = turned.spawn({{corner, corner, kFloorGap}});
        must(turned.world.holdInput(slides, std::vector{turned.vector({1, 1, 0})}));
        const auto climbs = turned.spawn({{corner, corner, kFloorGap - 1000}}, {.maxWalkSpeed = 140});
        must(turned.world.holdInput(climbs, std::vector{turned.vector(kForward)}));
    }
    turned.step(240);
    for (const std::size_t who : {8, 10}) {
        EXPECT_NEAR(turned[who].speed(), 594.6, 5.9);
        EXPECT_NEAR(turned[who + 1].feet.z, kFloorGap - 800, 0.5);
    }
}

/// A lift under a ceiling, a press, and a door against a wall. They stand on the slabs' diagonals, where
/// rounding could have a face push twice.
void beCrushed(TurnedWorld& turned) {
    const Piece slab = bakeBlock({-400, -400, -10}, {400, 400, 0}),
                leaf = bakeBlock({-10, -400, 0}, {0, 400, 400});
    turned.add(slab, {{0, 0, 310}});
    turned.add(leaf, {{210, -1500, 0}});
    const Placement lift = turned.add(slab, {{0, 0, 20}}), press = turned.add(slab, {{0, 1500, 300}});
    const Placement door = turned.add(leaf, {{-40, -1500, 0}});
    turned.spawn({{0, 0, 20 + kFloorGap}, {0, 1500, kFloorGap}, {50, -1500, kFloorGap}});
    for (int tick = 1; tick <= 180; ++tick) {
        const double closed = 200 * std::sin(radians(tick));
        turned.move(lift, {{0, 0, 20 + closed}});
        turned.move(press, {{0, 1500, 300 - closed}});
        turned.move(door, {{closed - 40, -1500, 0}});
        turned.step();
        ASSERT_TRUE(tick != 90 || turned.world.stats().trapped >= 3);
    }
    turned.step(30);
    EXPECT_NEAR(turned[0].feet.z, 20 + kFloorGap, 0.5);
    EXPECT_NEAR(turned[1].feet.z, kFloorGap, 0.5);
    EXPECT_LT(turned[2].feet.x, 200 - 33.5);
}

void spawnInsideThings(TurnedWorld& turned) {
    Mesh mesh;
    addBlock(mesh, {-100, -100, 0}, {100, 100, 50});
    addBlock(mesh, {500, -400, 100}, {1300, 400, 130});
    turned.add(mesh);
    turned.spawn({{0, 0, 1}, {900, 0, 60}});
    turned.step(30);
    EXPECT_NEAR(turned[0].feet.z, 50 + kFloorGap, 0.5);
    EXPECT_NEAR(turned[1].feet.z, 130 + kFloorGap, 0.5);
}

void playIntoSteepFace(TurnedWorld& turned) {
    turned.spawn({{200, 0, 200}});
    Animator& animator = turned.world.animator();
    const Clip run = must(animator.addClip(
        {.times = std::vector{0.0F, 1.0F}, .positions = std::vector{Vec3{}, Vec3{400, 0, 0}}}));
    must(animator.play(turned.crowd.characters, {.clip = run, .loops = true}));
    turned.step(120);
    EXPECT_TRUE(turned[0].walking());
    turned.jump();
    turned.step(10);
    EXPECT_GT(turned[0].feet.z, 40);
}

void crouchUpBeach(TurnedWorld& turned) {
    turned.add(makeSlope(15, 1500), {0, 0, 600});
    turned.flood({{-2000, -2000, 0}, {2000, 2000, 600}});
    turned.spawn({{-900, 0, 420}}, {.canCrouch = true});
    must(turned.world.crouch(turned.crowd.characters));
    turned.hold(kForward);
    turned.step(300);
    EXPECT_EQ(turned.history.front().mode, MovementMode::Swimming);
    EXPECT_TRUE(turned[0].walking() && turned[0].feet.x > 0 && turned.crowd.get(&ReadBuffers::crouched));
}

template <int kRate>
void holdJumps(TurnedWorld& turned) {
    const Placement lift = turned.add(bakeBlock({-300, -300, -20}, {300, 300, 0}), {{1000, 0, 100}});
    turned.spawn({kOnFloor, {1000, 0, 100 + kFloorGap}}, {.jumpHoldTime = 0.2F});
    for (int tick = 1; tick <= kRate; ++tick) {
        const double deck = 100 + 1500.0 * tick / kRate;
        turned.move(lift, {{1000, 0, deck}});
        if (tick == 2) turned.jump();
        turned.step(1, 1.0F / kRate);
        ASSERT_NEAR(turned[1].feet.z - deck, turned[0].feet.z, 1.6);
    }
}

constexpr Vec3d kFarAway = {5e7, -3e7, 1e6};

const GravityCase kHardCases[] = {{"Corners", corners, walkIntoCorners},
                                  {"Idle", plainFloor, standIdle},
                                  {"WallOfBoxes", boxWall, slideAlongBoxes},
                                  {"StairsAt30", staircase, climbStairs<30>},
                                  {"StairsAt60", staircase, climbStairs<60>},
                                  {"StairsAt240", staircase, climbStairs<240>},
                                  {"StairsAt1000", staircase, climbStairs<1000>},
                                  {"TiltedFaces", tiltedFaces, walkIntoFaces},
                                  {"SteepSlope", steepSlope, pushIntoSlope},
                                  {"IdleOnSlopes", plainFloor, idleOnSlopes},
                                  {"JumpAtAFineWall", fineWall, jumpAtWall},
                                  {"LiftAndTurntable", plainFloor, rideLiftAndTurntable},
                                  {"FarWall", boxWall, slideAlongBoxes, kFarAway},
                                  {"FarStairs", staircase, climbStairs<60>, kFarAway},
                                  {"ThinTriangle", plainFloor, launchIntoTriangle},
                                  {"Needles", plainFloor, passNeedles},
                                  {"FarCorners", plainFloor, actAtFarCorners},
                                  {"Crushed", plainFloor, beCrushed},
                                  {"SpawnedInside", plainFloor, spawnInsideThings},
                                  {"ClipOnASteepFace", steepSlope, playIntoSteepFace},
                                  {"CrouchedOnAShore", plainFloor, crouchUpBeach},
                                  {"HeldJumpAt10", plainFloor, holdJumps<10>},
                                  {"HeldJumpAt240", plainFloor, holdJumps<240>}};

class TurnedHardCase : public ::testing::TestWithParam<std::size_t> {};

TEST_P(TurnedHardCase, KeepsToTheUprightPath) { expectSameWhenTurned(kHardCases[GetParam()]); }

INSTANTIATE_TEST_SUITE_P(, TurnedHardCase, ::testing::Range<std::size_t>(0, std::size(kHardCases)),
                         [](const auto& one) { return std::string(kHardCases[one.param].name); });

}  // namespace
}  // namespace throng::testing
