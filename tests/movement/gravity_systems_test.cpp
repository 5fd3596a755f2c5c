// Levels of detail, drawing and abilities, for characters whose gravity is not down.
#include <gtest/gtest.h>

#include "tests/movement/turned_world.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/near.hpp"
#include "tests/support/party.hpp"
#include "tests/support/refusal.hpp"
#include "throng/geometry.hpp"

namespace throng::testing {
namespace {

Crowd wanderersOnAPlanet() {
    Crowd crowd(makePlanet(2000));
    crowd.pullToCenter();
    CharacterDef def = CharacterDef::crowd();
    def.tracksGait = def.orientToMovement = true;
    crowd.spawnWanderersUnderGravity(100, def);
    return crowd;
}

void watchFromAbove(Crowd& crowd) {
    must(crowd.world.setViewpoints(std::vector{Vec3d{0, 0, 2000}},
                                   {.reducedDistance = 1500, .farDistance = 3000}));
}

TEST(GravityAndDetail, DistantCharactersAreShownGoingSmoothlyRoundAPlanet) {
    Crowd crowd = wanderersOnAPlanet();
    watchFromAbove(crowd);
    crowd.step(60);
    std::vector<Snapshot> before = crowd.read();
    double distance = 0;
    for (int tick = 0; tick < 180; ++tick) {
        crowd.step();
        const std::vector<Snapshot> now = crowd.read();
        for (std::size_t i = 0; i < now.size(); ++i) {
            ASSERT_TRUE(now[i].walking());
            ASSERT_NEAR(length(now[i].feet), 2000, 8);
            ASSERT_LT(length(now[i].feet - before[i].feet), 15);
            ASSERT_TRUE(isNear(crowd.get(&ReadBuffers::gravityDirections, i),
                               now[i].feet * (-1 / length(now[i].feet)), 0.02));
            distance += length(now[i].feet - before[i].feet);
        }
        before = now;
    }
    EXPECT_GT(distance / 100 / 3, 300);
}

Instance instanceOf(const Crowd& crowd, float rewind) {
    Instance instance;
    DrawBand band;
    must(crowd.world.cull({.rewind = rewind}, {&instance, 1}, {&band, 1}));
    return instance;
}

TEST(GravityAndDetail, ALongStepThatIsCutShortShowsNoJump) {
    for (int wait = 60; wait < 80; wait += 4) {
        Crowd crowd(makePlanet(2000));
        crowd.pullToCenter();
        crowd.spawn({{0, 0, 2003}}, {.tracksGait = true});
        must(crowd.world.holdInput(crowd.characters, crowd.each(kForward), {.relativeToControl = true}));
        must(crowd.world.setViewpoints(std::vector{Vec3d{0, 0, 1e5}}));
        crowd.step(wait);
        const Instance before = instanceOf(crowd, 0);
        const Vec3 down = crowd.get(&ReadBuffers::gravityDirections);
        must(crowd.world.level().add(bakeBlock({-3000, 100, -3000}, {3000, 110, 3000}), {}));
        crowd.step();
        const Instance after = instanceOf(crowd, 1);
        EXPECT_TRUE(isNear(after.position, widened(before.position), 0.1));
        EXPECT_TRUE(isNear(crowd.get(&ReadBuffers::gravityDirections, 0, 0), widened(down), 1e-3));
        EXPECT_NEAR(std::remainder(after.phase - before.phase, 1.0), 0, 1e-3);
        EXPECT_NEAR(after.speed, before.speed, 0.1);
    }
}

TEST(GravityAndDrawing, AFlyerTurnsAboutItsCenterAndItsLegsStayStill) {
    Crowd crowd(makeFloor());
    crowd.spawn({{0, 0, 500}}, {.spawnMode = MovementMode::Flying, .tracksGait = true});
    must(crowd.world.setGravityDirection(crowd.characters, crowd.each(kForward)));
    for (int tick = 0; tick < 20; ++tick) {
        crowd.step();
        const Vec3d feet = crowd.get(&ReadBuffers::feet, 0, 0.5F);
        const Vec3 down = crowd.get(&ReadBuffers::gravityDirections, 0, 0.5F);
        ASSERT_TRUE(isNear(feet - widened(down) * 88, {0, 0, 588}, 0.2));
        ASSERT_TRUE(isNear(instanceOf(crowd, 0.5F).position, feet));
        ASSERT_EQ(instanceOf(crowd, 0).speed, 0);
    }
    EXPECT_TRUE(isNear(crowd[0].feet, {88, 0, 588}));
}

TEST(GravityAndDrawing, TheLeanOfAHostsCharacterIsInterpolated) {
    Crowd crowd(makePlanet(2000));
    crowd.pullToCenter();
    crowd.spawn({{0, 0, 2000}});
    must(crowd.world.setHostPoses(crowd.characters, {std::vector{Vec3d{560, 0, 1920}}}));
    crowd.step();
    EXPECT_TRUE(isNear(crowd.get(&ReadBuffers::gravityDirections, 0, 0), {0, 0, -1}, 1e-4));
    EXPECT_TRUE(isNear(crowd.get(&ReadBuffers::gravityDirections), {-0.28, 0, -0.96}, 1e-4));
    crowd.step();
    EXPECT_TRUE(isNear(crowd.get(&ReadBuffers::gravityDirections, 0, 0), {-0.28, 0, -0.96}, 1e-4));
}

TEST(GravityAndDrawing, EveryRotationIsReadBackAsItWasSet) {
    Crowd crowd = wanderersOnAPlanet();
    crowd.step(20);  // so that capsules lag behind what is shown
    Dice dice(5);
    std::vector<Rotator> given(crowd.characters.size()), read(given.size());
    for (Rotator& rotation : given) {
        const Vec3 angles =
            narrowed({dice.between(-85, 85), dice.between(-179, 179), dice.between(-179, 179)});
        rotation = {angles.x, angles.y, angles.z};
    }
    given[0] = {90, 0, 30};
    must(crowd.world.setRotation(crowd.characters, given));
    must(crowd.world.read(crowd.characters, {.rotations = read}));
    for (std::size_t i = 0; i < given.size(); ++i)
        EXPECT_TRUE(isNear(read[i], {given[i].pitch, given[i].yaw, given[i].roll})) << i;
}

TEST(GravityAndDrawing, InstancesAreWhereReadBackHasThem) {
    Crowd crowd = wanderersOnAPlanet();
    watchFromAbove(crowd);
    crowd.step(50);
    std::vector<Instance> instances(crowd.characters.size());
    DrawBand band;
    must(crowd.world.cull({.rewind = 0.25F}, instances, {&band, 1}));
    ASSERT_EQ(band.count, instances.size());
    double forward = 0;
    for (const Instance& instance : instances) {
        const Vec3d axis = {instance.orientation[0], instance.orientation[1], instance.orientation[2]};
        const auto turned = [&](Vec3d v) {
            return v + cross(axis, cross(axis, v) + v * instance.orientation[3]) * 2;
        };
        const Rotator facing = crowd.get(&ReadBuffers::rotations, instance.character, 0.75F);
        const double pitch = radians(facing.pitch), yaw = radians(facing.yaw);
        EXPECT_TRUE(isNear(instance.position, crowd.get(&ReadBuffers::feet, instance.character, 0.75F)));
        EXPECT_TRUE(isNear(crowd.get(&ReadBuffers::gravityDirections, instance.character, 0.75F),
                           turned({0, 0, -1}), 1e-3));
        EXPECT_TRUE(isNear(
            turned({1, 0, 0}),
            {std::cos(pitch) * std::cos(yaw), std::cos(pitch) * std::sin(yaw), std::sin(pitch)}, 1e-3));
        forward += instance.forward;
    }
    EXPECT_GT(forward, 80);
}

TEST(GravityAndAbilities, AreasAndSummonsFollowTheOwnersAxes) {
    expectSameWhenTurned(
        {"", [] { return makeFloor(); },
         [](TurnedWorld& turned) {
             Rules rules = rulesWith(
                 {instant("cut", ModifierOp::Add, -10.0F)},
                 {{.name = "slash",
                   .steps = {{steps::Apply{.effect = "cut", .to = Recipient::Area, .area = {200, 45}}}}},
                  {.name = "summon", .steps = {{steps::Spawn{"imp", 5}}}}});
             rules.kinds = {{.name = "imp", .type = must(turned.world.addType({}))}};
             must(turned.world.abilities().define(rules));
             turned.spawn({kOnFloor, {232, 0, kFloorGap}, {236, 0, kFloorGap}, {-150, 0, kFloorGap}});
             Roster roster(turned.world.abilities(), turned.crowd.characters);
             for (const char* ability : {"slash", "summon"}) {
                 roster.grant(ability);
                 roster.activate(ability);
             }
             turned.step();
             for (const std::size_t who : {1, 2, 3})
                 EXPECT_EQ(roster.current("Health", who), who == 1 ? 90 : 100);
             for (const AbilityEvent& event : turned.world.abilities().events()) {
                 if (event.kind == AbilityEventKind::Spawned)
                     turned.crowd.characters.push_back(event.character);
             }
             ASSERT_EQ(turned.crowd.characters.size(), 9U);
             for (std::size_t who = 4; who < 9; ++who) {
                 EXPECT_TRUE(turned[who].walking());
                 EXPECT_NEAR(turned[who].feet.z, kFloorGap, 0.3);
             }
         }});
}

TEST(GravityAndAbilities, EngagingIsRefused) {
    TurnedWorld turned({{1, 0, 0}}, makeFloor());
    must(turned.world.abilities().define(rulesWith({}, {{.name = "fight", .steps = {{steps::Engage{}}}}})));
    turned.spawn({kOnFloor});
    Roster roster(turned.world.abilities(), turned.crowd.characters);
    roster.grant("fight");
    roster.activate("fight");
    EXPECT_TRUE(isRefused(turned.world.step(kTick), "cannot engage, since its gravity is not down"));
}

}  // namespace
}  // namespace throng::testing
