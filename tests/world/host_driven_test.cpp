// Characters that the host moves, and casts that meet characters.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/must.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/watch.hpp"

namespace throng::testing {
namespace {

/// Poses the first character.
void pose(Crowd& crowd, Vec3d feet, Vec3 velocity = {}) {
    must(crowd.world.setHostPoses(std::span(crowd.characters).first(1),
                                  {std::vector{feet}, std::vector{velocity}}));
}

TEST(HostDriven, StaysWhereItIsPutAndResumesOnRelease) {
    Crowd crowd(makeFloor());
    crowd.spawn({onFloor(0, 0)});
    crowd.hold({1, 0, 0});
    pose(crowd, {40, 0, -900}, {0, 0, 5});
    must(crowd.world.jump(crowd.characters));
    crowd.step();
    std::vector<Vec3d> halfway(1);
    must(crowd.world.read(crowd.characters, {.feet = halfway, .interpolation = 0.5F}));
    EXPECT_NEAR(halfway[0].x, 20, 1e-4);
    crowd.step(10);
    EXPECT_EQ(crowd[0].feet, (Vec3d{40, 0, -900}));
    EXPECT_EQ(crowd[0].velocity, (Vec3{0, 0, 5}));
    EXPECT_EQ(crowd[0].mode, MovementMode::HostDriven);

    pose(crowd, {0, 0, 300}, {0, 100, 0});
    must(crowd.world.release(crowd.characters));
    EXPECT_EQ(crowd[0].mode, MovementMode::Falling);
    crowd.step(120);
    EXPECT_TRUE(crowd[0].walking());
    EXPECT_GT(crowd[0].feet.y, 70);
    EXPECT_NEAR(crowd[0].velocity.x, 600, 0.1);
}

TEST(HostDriven, BlocksThoseWhoDoNotAvoidAndReportsTheContact) {
    for (const float tick : {kTick, 0.25F}) {
        Crowd crowd(makeFloor());
        crowd.spawn({onFloor(0, 0), onFloor(-400, 0)}, {.groups = 2});
        crowd.spawn({onFloor(0, -400)}, {.avoidance = {.ignoreGroups = 2}});
        must(crowd.world.holdInput(crowd.characters, std::vector<Vec3>{{}, {1, 0, 0}, {0, 1, 0}}));
        pose(crowd, onFloor(0, 0));
        crowd.step(static_cast<int>(2 / tick), tick);
        EXPECT_NEAR(crowd[1].feet.x, -68, 0.01);
        EXPECT_GT(crowd[2].feet.y, 400) << "it ignores the group";
        const std::span<const Event> events = crowd.world.events();
        ASSERT_EQ(events.size(), 1U);
        EXPECT_EQ(events[0], (Event{.kind = EventKind::Contact,
                                    .character = crowd.characters[0],
                                    .other = crowd.characters[1],
                                    .normal = {-1, 0, 0}}));
    }
}

TEST(HostDriven, PloughsThroughACrowdThatMakesWay) {
    for (const bool avoids : {false, true}) {
        Crowd crowd(makeFloor());
        crowd.spawn({onFloor(-600, 10)});
        std::vector<Vec3d> grid;
        for (int row = 0; row < 5; ++row) {
            for (int column = -2; column <= 2; ++column) grid.push_back(onFloor(row * 110, column * 110));
        }
        crowd.spawn(grid, {.avoids = avoids});
        int contacts = 0;
        for (int tick = 1; tick <= 300; ++tick) {
            pose(crowd, onFloor(-600 + 5 * tick, 10), {300, 0, 0});
            crowd.step();
            contacts += static_cast<int>(crowd.world.events().size());
            const std::vector<Snapshot> states = crowd.read();
            for (std::size_t i = 1; i < states.size(); ++i)
                ASSERT_GE(distanceBetween(states[0], states[i]), 67.9) << avoids;
        }
        EXPECT_EQ(contacts > 30, !avoids) << contacts << ": those who avoid step aside in time";
    }
}

TEST(HostDriven, ShovesNobodyAcrossTheBoundary) {
    Crowd crowd(makeFloor());
    crowd.spawn({onFloor(-100, 0), onFloor(0, 0)});
    must(crowd.world.setBoundary(std::vector<BoundaryEdge>{{{100, -500, 0}, {100, 500, 0}}}));
    for (int tick = 0; tick < 37; ++tick) {
        pose(crowd, onFloor(-100 + 5 * tick, 0), {300, 0, 0});
        crowd.step();
    }
    EXPECT_NEAR(crowd[1].feet.x, 90, 10);
}

TEST(HostDriven, CanBeRemovedAndRefusesBadPoses) {
    Crowd crowd(makeFloor());
    crowd.spawn({onFloor(0, 0), onFloor(300, 0), onFloor(-300, 0)});
    const auto two = std::span(crowd.characters).first(2);
    EXPECT_TRUE(isRefused(crowd.world.setHostPoses(two, {std::vector<Vec3d>{{}, {0, std::nan(""), 0}}}),
                          "position 1"));
    EXPECT_TRUE(crowd[0].walking());
    must(crowd.world.setHostPoses(two, {std::vector{onFloor(0, 0), onFloor(300, 0)}}));
    must(crowd.world.remove(two.first(1)));
    crowd.characters.erase(crowd.characters.begin());
    crowd.hold({1, 0, 0});
    crowd.step(90);
    EXPECT_NEAR(crowd[1].feet.x, 300 - 68, 0.01);
}

TEST(WorldCasts, MeetTheNearerOfTheLevelAndACapsule) {
    Mesh mesh = makeFloor();
    addBlock(mesh, {500, -500, 0}, {600, 500, 300});
    Crowd crowd(mesh, {.origin = Vec3d{1000, 2000, 0}});
    crowd.spawn({onFloor(0, 0), onFloor(800, 0)});
    crowd.spawn({onFloor(300, 0)}, {.radius = 50, .groups = 2});
    must(crowd.world.rebuildOctree());
    const Character asker = crowd.characters[0];
    const Vec3d eye = {0, 0, 100};
    const std::vector<Cast> casts = {
        {.origin = eye, .direction = {2, 0, 0}, .ignored = asker},
        {.origin = eye, .direction = {1, 0, 0}, .radius = 10, .groups = 1, .ignored = asker},
        {.origin = eye,
         .direction = {1, 0, 0},
         .radius = 20,
         .halfHeight = 60,
         .layers = 0,
         .groups = 1,
         .ignored = asker},
        {.origin = eye, .direction = {1, 0, 0}, .length = 249, .ignored = asker},
        {.origin = eye, .direction = {1, 0, 0}}};
    std::vector<CastHit> hits(casts.size());
    must(crowd.world.cast(casts, hits));
    EXPECT_NEAR(hits[0].distance, 250, 0.01);
    EXPECT_EQ(hits[0].character, crowd.characters[2]);
    EXPECT_EQ(hits[0].normal, (Vec3{-1, 0, 0}));
    EXPECT_NEAR(hits[1].distance, 490, 0.01);
    EXPECT_TRUE(hits[1].placement && !hits[1].character);
    EXPECT_NEAR(hits[2].distance, 800 - 34 - 20, 0.01);
    EXPECT_FALSE(hits[3]);
    EXPECT_EQ(hits[4].distance, 0);

    must(crowd.world.remove(std::span(crowd.characters).last(1)));
    const Character reborn = crowd.spawn({onFloor(0, 900)})[0];
    EXPECT_FALSE(crowd.world.characterInOctree(reborn.index)) << "the octree's is the removed one";
    crowd.characters.clear();
    crowd.step();
    EXPECT_EQ(crowd.world.characterInOctree(reborn.index), reborn);
}

}  // namespace
}  // namespace throng::testing
