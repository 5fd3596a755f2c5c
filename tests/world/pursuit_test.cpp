// Goals, routes and requested velocities, and the events that they raise.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/must.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/watch.hpp"

namespace throng::testing {
namespace {

TEST(Pursuit, ASeekerStopsOnItsGoalWithoutOvershootAndSaysSoOnce) {
    for (const float tick : {1.0F / 240, kTick, 0.3F}) {
        Crowd crowd(makeFloor());
        crowd.characters.resize(1);
        must(crowd.world.spawn({must(crowd.world.addType({})),
                                std::vector{onFloor(0, 0)},
                                {},
                                {},
                                std::vector<std::uint64_t>{77}},
                               crowd.characters));
        Watch watch(crowd, tick);
        while (watch.seconds < 3.5) {
            must(crowd.world.seek(crowd.characters,
                                  std::vector{onFloor(1200, 0)}));  // repeating it is harmless
            watch.step();
            ASSERT_LE(watch.states[0].feet.x, 1200.05);
        }
        EXPECT_NEAR(watch.states[0].feet.x, 1200, 0.1) << tick;
        EXPECT_EQ(watch.speed, 0);
        EXPECT_NEAR(watch.fastest, 600, 0.1);
        EXPECT_EQ(watch.events, (std::vector<Event>{{EventKind::Arrived, crowd.characters[0], 77}}));
    }
}

TEST(Pursuit, AWallOrAnotherStoreyMakesItStuck) {
    Mesh mesh = makeFloor();
    addBlock(mesh, {100, -500, 0}, {200, 500, 300});
    Crowd crowd(mesh);
    crowd.spawn({onFloor(0, 0), onFloor(0, 1000)});
    must(crowd.world.seek(crowd.characters, std::vector<Vec3d>{onFloor(900, 0), {0, 1000, 400}},
                          {.stuckSeconds = 2}));
    Watch watch(crowd);
    watch.run(1.9);
    EXPECT_EQ(watch.count(EventKind::Stuck), 0U);
    watch.run(8);
    EXPECT_EQ(watch.count(EventKind::Arrived), 0U);
    EXPECT_EQ(watch.all(EventKind::Stuck), (std::vector<Event>{{EventKind::Stuck, crowd.characters[1]},
                                                               {EventKind::Stuck, crowd.characters[0]}}));
}

TEST(Pursuit, EachFollowsItsOwnRouteInOrder) {
    Crowd crowd(makeFloor());
    crowd.spawn({onFloor(0, 0), onFloor(0, -900)});
    const std::vector<Vec3d> points = {onFloor(500, 0), onFloor(500, 500), onFloor(0, 500),
                                       onFloor(2500, -900)};
    must(crowd.world.followRoute(crowd.characters, {points, std::vector<std::uint32_t>{3, 1}}));
    Watch watch(crowd);
    watch.run(6);
    const Character first = crowd.characters[0];
    EXPECT_EQ(watch.events, (std::vector<Event>{{EventKind::ReachedWaypoint, first, 0, 0},
                                                {EventKind::ReachedWaypoint, first, 0, 1},
                                                {EventKind::Arrived, first, 0, 2},
                                                {EventKind::Arrived, crowd.characters[1]}}));
    EXPECT_LT(distanceBetween(watch.states[0], {points[2]}), 0.1);
    EXPECT_LT(distanceBetween(watch.states[1], {points[3]}), 0.1);
}

TEST(Pursuit, ALoopGoesOnUntilAnotherDriveTakesOver) {
    Crowd crowd(makeFloor());
    crowd.spawn({onFloor(0, 0)});
    const std::vector<Vec3d> points = {onFloor(400, 0), onFloor(400, 400), onFloor(0, 0)};
    must(crowd.world.followRoute(crowd.characters, {.waypoints = points, .loops = true}));
    Watch watch(crowd);
    watch.run(10);
    ASSERT_GE(watch.events.size(), 9U);
    for (std::uint32_t i = 0; i < watch.events.size(); ++i)
        EXPECT_EQ(watch.events[i], (Event{EventKind::ReachedWaypoint, crowd.characters[0], 0, i % 3}));
    crowd.hold({});
    watch.run(1);
    EXPECT_EQ(watch.speed, 0);
}

TEST(Pursuit, ARequestIsReachedAtFullAccelerationAndDroppedToAtOnce) {
    Crowd crowd(makeFloor());
    crowd.spawn({onFloor(0, 0)});
    const auto request = [&](Vec3 velocity) {
        must(crowd.world.requestVelocity(crowd.characters, std::vector{velocity}));
    };
    request({0, 300, 50});
    const std::vector<Snapshot> trace = crowd.trace(12);
    for (int tick = 1; tick <= 12; ++tick)
        EXPECT_NEAR(trace[tick].velocity.y, std::min(2048.0 * tick / 60, 300.0), 1e-3);
    request({100, 0, 0});
    EXPECT_NEAR(crowd.trace(1).back().velocity.x, 100, 1e-3);
    EXPECT_EQ(crowd[0].velocity.y, 0);
    request({9000, 0, 0});
    EXPECT_NEAR(crowd.trace(30).back().speed(), 600, 1e-3);
}

TEST(Pursuit, BadOrdersAreRefusedWhole) {
    Crowd crowd(makeFloor());
    crowd.spawn({onFloor(0, 0), onFloor(0, 200)});
    World& world = crowd.world;
    const std::uint64_t hash = world.stateHash();
    const std::vector<Vec3d> good = {{1, 2, 3}, {4, 5, 6}};
    const std::vector<Vec3d> bad = {{1, 2, 3}, {std::nan(""), 0, 0}};
    EXPECT_TRUE(isRefused(world.seek(crowd.characters, bad), "goal 1 is (nan"));
    EXPECT_TRUE(isRefused(world.seek(crowd.characters, good, {.arrivalRadius = -1}), "arrivalRadius is -1"));
    EXPECT_TRUE(isRefused(world.followRoute(crowd.characters, {bad}), "waypoint 1"));
    EXPECT_TRUE(isRefused(world.followRoute(crowd.characters, {}), "number of waypoints is 0"));
    EXPECT_TRUE(isRefused(world.followRoute(crowd.characters, {good, std::vector<std::uint32_t>{2, 0}}),
                          "route 1 has no"));
    EXPECT_TRUE(isRefused(world.followRoute(crowd.characters, {good, std::vector<std::uint32_t>{2, 1}}),
                          "add up to 3"));
    EXPECT_EQ(world.stateHash(), hash);
}

}  // namespace
}  // namespace throng::testing
