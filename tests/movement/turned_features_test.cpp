// Each feature does in a turned world what it does in an upright one.
#include <gtest/gtest.h>

#include "tests/movement/turned_world.hpp"
#include "tests/support/near.hpp"
#include "throng/geometry.hpp"

namespace throng::testing {
namespace {

/// With a block ahead, and a low roof behind.
Mesh yard() {
    Mesh mesh = makeFloor();
    addBlock(mesh, {1200, -500, 0}, {1400, 500, 600});
    addBlock(mesh, {-900, -300, 120}, {-300, 300, 200});
    return mesh;
}

void inYard(void (*play)(TurnedWorld&)) { expectSameWhenTurned({"", yard, play}); }

Event firstOf(const TurnedWorld& turned, EventKind kind) {
    const auto found = std::ranges::find(turned.events, kind, &Event::kind);
    EXPECT_NE(found, turned.events.end()) << name(kind);
    return found != turned.events.end() ? *found : Event();
}

TEST(TurnedWorld, MovesInEveryMode) {
    inYard([](TurnedWorld& turned) {
        using enum MovementMode;
        turned.flood({{-500, 1000, 0}, {900, 2000, 500}});
        for (const MovementMode mode : {Walking, NavWalking, Flying, Floating, None}) {
            CharacterDef def = CharacterDef::thirdPerson();
            def.spawnMode = mode;
            turned.spawn({{0, 0, 150}, {0, 1500, 150}}, def, {0, -100, 50});
        }
        const CustomModeDef rising = {[](void* context, const CustomBatch& batch) {
                                          for (std::size_t i = 0; i < batch.inputs.size(); ++i)
                                              batch.velocities[i] =
                                                  batch.inputs[i] * 500 +
                                                  static_cast<TurnedWorld*>(context)->vector({0, 0, 20});
                                      },
                                      &turned};
        const CustomMode mode = must(turned.world.addMode(rising));
        must(turned.world.setMode(turned.spawn({kOnFloor}), mode));
        for (const Vec3 input : {Vec3{1, 0.1F, 0}, Vec3{0.3F, -0.5F, 0.6F}, Vec3{0, 0, -1}, Vec3{}}) {
            turned.hold(input);
            turned.step(input.x == 1 ? 150 : 40);
        }
    });
}

TEST(TurnedWorld, TakesPushesAndReportsImpacts) {
    inYard([](TurnedWorld& turned) {
        World& world = turned.world;
        turned.spawn({kOnFloor}, {.canCrouch = true});
        const std::span<const Character> one = turned.crowd.characters;
        must(world.addImpulse(one, std::vector{turned.vector({2e4F, 0, 5e4F})}));
        turned.step(20);
        must(world.addForce(one, std::vector{turned.vector({0, 1e6F, 0})}));
        turned.step(60);
        must(world.launch(one, std::vector{turned.vector({1500, 0, 500})}, {.replacesVertical = true}));
        turned.step(90);
        EXPECT_TRUE(isNear(firstOf(turned, EventKind::Landed).normal, {0, 0, 1}));
        EXPECT_TRUE(isNear(firstOf(turned, EventKind::Hit).normal, {-1, 0, 0}));
        EXPECT_TRUE(
            isNear(turned.upright(widened(turned.crowd.get(&ReadBuffers::floors).normal)), {0, 0, 1}));

        must(world.teleport(one, {std::vector{turned.point(kOnFloor)},
                                  std::vector{turned.vector({-300, 0, 0})}, std::vector{turned.yaw(40)}}));
        must(world.crouch(one));
        for (int tick = 0; tick < 120; ++tick) {
            must(world.addInput(one, std::vector{turned.vector({-1, 0, 0})}));
            turned.step();
        }
        EXPECT_TRUE(isNear(turned.upright(widened(turned.crowd.get(&ReadBuffers::lastInputs))), {-1, 0, 0}));
        must(world.stand(one));
        must(world.setVelocity(one, std::vector{turned.vector({0, 400, 900})}));
        turned.step(10);
        EXPECT_TRUE(turned.crowd.get(&ReadBuffers::crouched));
    });
}

TEST(TurnedWorld, FallsOutAlongItsGravityAndFollowsAShift) {
    inYard([](TurnedWorld& turned) {
        turned.spawn({{2900, 0, kFloorGap}});
        turned.hold(kForward);
        for (int tick = 0; tick < 600 && turned.world.stats().fellOut == 0; ++tick) turned.crowd.step();
        EXPECT_TRUE(isNear(turned[0].feet, {2900, 0, kFloorGap}, 0.1));
        turned.hold({-1, 0, 0});
        must(turned.world.shift(turned.point({700.3, -9000, 41}) - turned.point({})));
        turned.step(200);
    });
}

TEST(TurnedWorld, LooksAndWalksRelativeToTheLook) {
    inYard([](TurnedWorld& turned) {
        turned.spawn({kOnFloor});
        must(turned.world.holdInput(turned.crowd.characters, std::vector{Vec3{1, 0.5F, 0}},
                                    {.relativeToControl = true}));
        for (int tick = 0; tick < 90; ++tick) {
            must(turned.world.addLook(turned.crowd.characters, std::vector{Rotator{0.5F, 1, 0}}));
            turned.step();
        }
        const auto forwardOf = [&](Rotator r) {
            const double pitch = radians(r.pitch), yaw = radians(r.yaw);
            return turned.upright(
                {std::cos(pitch) * std::cos(yaw), std::cos(pitch) * std::sin(yaw), std::sin(pitch)});
        };
        const Rotator view = turned.crowd.get(&ReadBuffers::controlRotations);
        const Rotator facing = turned.crowd.get(&ReadBuffers::rotations);
        EXPECT_TRUE(isNear(forwardOf(view), {0, std::sqrt(0.5), std::sqrt(0.5)}, 1e-3));
        EXPECT_TRUE(isNear(forwardOf(facing), {0, 1, 0}, 1e-3));
        must(turned.world.addLook(turned.crowd.characters, std::vector{Rotator{0, 70, 0}}));
        turned.step();
        must(turned.world.setRotation(turned.crowd.characters, {&facing, 1}));
        EXPECT_NEAR(turned[0].yaw, 90, 0.01);
        must(turned.world.setControlRotation(turned.crowd.characters, {&view, 1}));
        turned.step(20);
    });
}

TEST(TurnedWorld, SeeksAndFollows) {
    inYard([](TurnedWorld& turned) {
        turned.spawn({kOnFloor, kOnFloor, kOnFloor}, CharacterDef::thirdPerson());
        const std::vector goals = {turned.point({600, 400, 0}), turned.point({100, 700, 0})};
        must(turned.world.seek(turned.crowd.only(0), {goals.data(), 1}));
        must(turned.world.followRoute(turned.crowd.only(1), {goals}));
        must(turned.world.requestVelocity(turned.crowd.only(2), std::vector{turned.vector({50, -200, 99})}));
        turned.step(240);
        EXPECT_TRUE(isNear(turned[1].feet, {100, 700, kFloorGap}, 10));
        firstOf(turned, EventKind::Arrived);
    });
}

TEST(TurnedWorld, WarpsToTargets) {
    inYard([](TurnedWorld& turned) {
        Animator& animator = turned.world.animator();
        turned.spawn({kOnFloor, kOnFloor, kOnFloor, {300, -400, kFloorGap}});
        const WarpDef window = {.end = 1, .target = "mark"};
        const Clip lunge = must(animator.addClip({std::vector{0.0F, 1.0F},
                                                  std::vector{Vec3{}, Vec3{200, 0, 0}},
                                                  std::vector{0.0F, 20.0F},
                                                  {&window, 1}}));
        const std::vector place = {turned.point({400, 300, kFloorGap})};
        must(animator.setTargets(
            turned.crowd.only(0), "mark",
            {.positions = place, .yaws = std::vector{turned.yaw(70)}, .offset = {-50, 0, 0}}));
        must(animator.setTargets(
            turned.crowd.only(1), "mark",
            {.positions = place, .offset = turned.vector({0, 80, 0}), .offsetFrame = OffsetFrame::World}));
        must(animator.setTargets(turned.crowd.only(2), "mark",
                                 {.characters = turned.crowd.only(3),
                                  .offset = {100, 0, 0},
                                  .offsetFrame = OffsetFrame::TowardOwner}));
        must(animator.play(std::span(turned.crowd.characters).first(3), {lunge}));
        turned.step(60);
        EXPECT_NEAR(turned[0].yaw, 70, 0.1);
        EXPECT_TRUE(isNear(turned[1].feet, {400, 380, kFloorGap}, 0.2));
        EXPECT_TRUE(isNear(turned[2].feet, {240, -320, kFloorGap}, 0.2));
    });
}

TEST(TurnedWorld, ObeysSources) {
    inYard([](TurnedWorld& turned) {
        Animator& animator = turned.world.animator();
        const auto apply = [&](const SourceDef& def, const std::vector<Vec3d>& vectors) {
            const std::span<const Character> one = turned.spawn({kOnFloor});
            must(animator.setTargets(one, "mark",
                                     {.positions = std::vector{turned.point({300, 400, 100})},
                                      .offset = {100, 0, 0},
                                      .offsetFrame = OffsetFrame::TowardOwner}));
            must(animator.applySource(one, must(animator.addSource(def)), vectors));
        };
        apply({.additive = true, .finish = SourceFinish::Set, .finishVelocity = turned.vector({0, 900, 0})},
              {widened(turned.vector({200, 0, 0}))});
        apply({.kind = SourceKind::Radial, .ignoresZ = true}, {turned.point({-100, -50, 80})});
        apply({.kind = SourceKind::MoveTo, .target = "mark"}, {});
        apply({.kind = SourceKind::Jump}, {});
        turned.step(100);
    });
}

TEST(TurnedWorld, Avoids) {
    inYard([](TurnedWorld& turned) {
        turned.spawn({{0, 1000, kFloorGap}, {800, 1020, kFloorGap}, {0, -1000, kFloorGap}},
                     {.maxWalkSpeed = 200, .avoids = true});
        const BoundaryEdge edge = {turned.point({400, -2000, 0}), turned.point({400, -600, 0})};
        must(turned.world.setBoundary({&edge, 1}));
        must(turned.world.holdInput(
            turned.crowd.characters,
            std::vector{turned.vector(kForward), turned.vector({-1, 0, 0}), turned.vector(kForward)}));
        for (int tick = 0; tick < 240; ++tick) {
            turned.step();
            ASSERT_GT(length(turned[0].feet - turned[1].feet), 67);
        }
        EXPECT_GT(turned[0].feet.x, turned[1].feet.x);
        EXPECT_LT(turned[2].feet.x, 400);
    });
}

TEST(TurnedWorld, BlocksAndPushes) {
    inYard([](TurnedWorld& turned) {
        turned.spawn({kOnFloor,
                      {300, 20, kFloorGap},
                      {0, 1000, kFloorGap},
                      {300, 1020, kFloorGap},
                      {10, -1000, 500},
                      {0, -1000, kFloorGap}},
                     {.solid = true});
        must(turned.world.holdInput(turned.crowd.only(0), std::vector{turned.vector(kForward)}));
        for (int tick = 0; tick < 90; ++tick) {
            must(turned.world.setHostPoses(turned.crowd.only(2),
                                           {std::vector{turned.point({tick * 5.0, 1000, kFloorGap})},
                                            std::vector{turned.vector({300, 0, 0})}}));
            turned.step();
            ASSERT_LT(turned.world.deepestOverlap(), 0.1);
        }
        EXPECT_GT(length(turned[1].feet - Vec3d{300, 20, kFloorGap}), 5);
        EXPECT_NEAR(firstOf(turned, EventKind::Contact).normal.z, 0, 1e-3);
        EXPECT_GT(firstOf(turned, EventKind::ContactBegan).normal.x, 0.8);
    });
}

TEST(TurnedWorld, AnswersCastsAndSlides) {
    inYard([](TurnedWorld& turned) {
        turned.spawn({kOnFloor, {300, 0, kFloorGap}}, {.solid = true});
        turned.step();
        const auto distanceFrom = [&](Vec3d from, Vec3 way) {
            const Cast ray = {.origin = turned.point(from),
                              .direction = turned.vector(way),
                              .length = 200,
                              .layers = 0,
                              .groups = 1};
            CastHit hit;
            must(turned.world.cast({&ray, 1}, {&hit, 1}));
            return hit.distance;
        };
        EXPECT_NEAR(distanceFrom({0, 100, 50}, {0, -1, 0}), 66, 0.05);
        EXPECT_NEAR(distanceFrom({0, 0, 300}, {0, 0, -1}), 300 - 176 - kFloorGap, 0.05);
        EXPECT_TRUE(std::isinf(distanceFrom({35, 100, 50}, {0, -1, 0})));
        SlidMove slid;
        must(turned.world.slideMoves(turned.crowd.only(0), std::vector{turned.vector({400, 0, 0})},
                                     {&slid, 1}));
        EXPECT_TRUE(isNear(turned.upright(widened(slid.normal)), {-1, 0, 0}));
        EXPECT_TRUE(isNear(turned.upright(widened(slid.move)), {232, 0, 0}, 0.5));
    });
}

}  // namespace
}  // namespace throng::testing
