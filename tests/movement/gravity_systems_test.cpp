// Levels of detail, drawing and abilities, for characters whose gravity is not down.
#include <gtest/gtest.h>

#include "tests/movement/turned_world.hpp"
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
