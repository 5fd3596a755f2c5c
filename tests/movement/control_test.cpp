// The control rotation, the way characters face, and input that is relative, ignored or forced.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/near.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/watch.hpp"

namespace throng::testing {
namespace {

Crowd controlled(const CharacterDef& def = {}) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor}, def);
    return crowd;
}

void look(Crowd& crowd, Rotator turn) { must(crowd.world.addLook(crowd.characters, crowd.each(turn))); }
Rotator viewOf(const Crowd& crowd) { return crowd.get(&ReadBuffers::controlRotations); }
Rotator facingOf(const Crowd& crowd) { return crowd.get(&ReadBuffers::rotations); }

TEST(Control, LookSumsUntilAStepAndIgnoresItsLength) {
    Crowd crowd = controlled();
    look(crowd, {-10, 20, 0});
    look(crowd, {-20, -50, 5});
    EXPECT_EQ(viewOf(crowd), Rotator());
    crowd.step(1, 0.3F);
    EXPECT_EQ(viewOf(crowd), (Rotator{330, 330, 5}));
    EXPECT_EQ(facingOf(crowd), (Rotator{0, -30, 0}));
    crowd.step();
    EXPECT_EQ(viewOf(crowd), (Rotator{330, 330, 5}));
}

TEST(Control, StartsAsTheWayItFacesAndIsScaled) {
    Crowd crowd = controlled({.lookScale = kLegacyLookScale});
    must(crowd.world.setRotation(crowd.characters, crowd.each(Rotator{0, 90, 0})));
    EXPECT_EQ(viewOf(crowd).yaw, 90);
    look(crowd, {4, 4, 4});
    crowd.step();
    EXPECT_EQ(viewOf(crowd), (Rotator{350, 100, 4}));
}

TEST(Control, KeepsToTheViewLimits) {
    Crowd crowd = controlled();
    look(crowd, {120, 725, -100});
    crowd.step();
    EXPECT_TRUE(isNear(viewOf(crowd), {89.9, 5, 270.1}));

    Crowd backward = controlled({.viewMin = {-10, 120, 0}, .viewMax = {10, 240, 0}});
    for (const auto& [asked, allowed] :
         {std::pair(170.0F, 170), {-170.0F, 190}, {-100.0F, 240}, {30.0F, 120}}) {
        must(backward.world.setControlRotation(backward.characters, backward.each(Rotator{-40, asked, 9})));
        backward.step();
        EXPECT_TRUE(isNear(viewOf(backward), {350, static_cast<double>(allowed), 0}));
    }
}

TEST(Control, CopiesEachChosenAxisInTheSameTick) {
    for (int axes = 0; axes < 8; ++axes) {
        const auto has = [&](int axis) { return (axes >> axis & 1) != 0; };
        Crowd crowd =
            controlled({.copyControlPitch = has(0), .copyControlYaw = has(1), .copyControlRoll = has(2)});
        look(crowd, {-20, 40, 60});
        crowd.step();
        const Vec3d copied = {has(0) ? -20.0 : 0, has(1) ? 40.0 : 0, has(2) ? 60.0 : 0};
        EXPECT_TRUE(isNear(facingOf(crowd), copied));
        EXPECT_TRUE(isNear(crowd.get(&ReadBuffers::rotations, 0, 0.5F), copied * 0.5));
    }
}

TEST(Control, RelativeInputFollowsThisTicksYawAlone) {
    Crowd crowd = controlled();
    must(crowd.world.addInput(crowd.characters, crowd.each(Vec3{1, 0.5F, 0}), {.relativeToControl = true}));
    EXPECT_TRUE(isNear(crowd.get(&ReadBuffers::pendingInputs), {1, 0.5, 0}));
    look(crowd, {60, 90, 0});
    crowd.step();
    EXPECT_TRUE(isNear(crowd.get(&ReadBuffers::lastInputs), {-0.5, 1, 0}));
    EXPECT_EQ(crowd.get(&ReadBuffers::pendingInputs), Vec3());

    must(crowd.world.holdInput(crowd.characters, crowd.each(kForward), {.relativeToControl = true}));
    look(crowd, {0, 90, 0});
    crowd.step(60);
    EXPECT_TRUE(isNear(crowd[0].velocity, {-600, 0, 0}, 0.1));
    crowd.hold({});
    crowd.step();
    EXPECT_EQ(crowd.get(&ReadBuffers::lastInputs), Vec3());
}

TEST(Control, TurnsTowardTheControlRotationTheShortWayAtItsRate) {
    Crowd crowd =
        controlled({.yawRate = 120, .copyControlYaw = false, .turnTowardControl = true, .pitchRate = 60});
    look(crowd, {30, 350, 0});
    crowd.step(2);
    EXPECT_TRUE(isNear(facingOf(crowd), {0, -4, 0})) << "a walker stays upright";
    must(crowd.world.setMode(crowd.characters, MovementMode::Flying));
    crowd.step(10);
    EXPECT_TRUE(isNear(facingOf(crowd), {10, -10, 0}));
    must(crowd.world.setMode(crowd.characters, MovementMode::Walking));
    crowd.step(4);
    EXPECT_TRUE(isNear(facingOf(crowd), {6, -10, 0}));
}

TEST(Control, OrientingToMovementWinsAndPitchesAFlyer) {
    Crowd crowd = controlled({.orientToMovement = true,
                              .yawRate = -1,
                              .spawnMode = MovementMode::Flying,
                              .copyControlYaw = false,
                              .turnTowardControl = true,
                              .pitchRate = -1});
    look(crowd, {-30, -30, 0});
    crowd.hold({0, 1, 1});
    crowd.step();
    EXPECT_TRUE(isNear(facingOf(crowd), {45, 90, 0}));
    crowd.hold({});
    crowd.step();
    EXPECT_TRUE(isNear(facingOf(crowd), {45, 90, 0}));
}

TEST(Control, IgnoredInputIsDroppedUnlessForced) {
    Crowd crowd = controlled();
    must(crowd.world.seek(crowd.characters, crowd.each(onFloor(1000, 0)), {.stuckSeconds = 0.5F}));
    must(crowd.world.ignoreInput(crowd.characters));
    must(crowd.world.addInput(crowd.characters, crowd.each(kForward)));
    EXPECT_EQ(crowd.get(&ReadBuffers::pendingInputs), Vec3());
    Watch watch(crowd);
    watch.run(1);
    EXPECT_EQ(watch.fastest, 0);
    EXPECT_TRUE(watch.events.empty());

    must(crowd.world.addInput(crowd.characters, crowd.each(Vec3{0, 1, 0}), {.forced = true}));
    crowd.step();
    EXPECT_TRUE(isNear(crowd[0].velocity, {0, 34.133, 0}));
    must(crowd.world.ignoreInput(crowd.characters, false));
    crowd.step(240);
    EXPECT_TRUE(isNear(crowd[0].feet, onFloor(1000, 0), 0.1));
}

TEST(Control, RefusesBadValuesAndChangesNothing) {
    Crowd crowd = controlled();
    World& world = crowd.world;
    const std::uint64_t before = world.stateHash();
    EXPECT_TRUE(
        isRefused(world.addLook(crowd.characters, crowd.each(Rotator{0, NAN, 0})), "look 0 is (0, nan, 0)"));
    EXPECT_TRUE(isRefused(world.setControlRotation(crowd.characters, {}), "0 rotators for 1 characters"));
    EXPECT_TRUE(isRefused(world.holdInput(crowd.characters, crowd.each(kForward), {.forced = true}),
                          "cannot be forced"));
    EXPECT_TRUE(
        isRefused(world.addType({.viewMin = {10, 0, 0}, .viewMax = {5, 0, 0}}), "viewMax.pitch is 5"));
    must(world.addType({.jumpHoldTime = 1}));
    EXPECT_EQ(world.stateHash(), before);
}

}  // namespace
}  // namespace throng::testing
