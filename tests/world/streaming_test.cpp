// Pieces that come and go under a crowd.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/dice.hpp"
#include "tests/support/near.hpp"
#include "tests/support/runtimes.hpp"
#include "tests/support/watch.hpp"

namespace throng::testing {
namespace {

Piece makeTile() { return bakeBlock({0, 0, -20}, {1000, 1000, 0}); }

PlacementDef tileAt(int column, int row, std::uint32_t surface = 0) {
    return {{{1000.0 * column, 1000.0 * row, 0}}, surface};
}

TEST(Streaming, AChangeCostsOnlyThoseNearItTheirCache) {
    Crowd crowd(makeFloor(20000));
    crowd.spawnWanderers(2000, {});
    crowd.hold({});
    crowd.step(5);
    ASSERT_EQ(crowd.world.stats().solvedMoves, 0U);
    const Vec3d feet = crowd[0].feet;
    const Placement kerb =
        must(crowd.world.level().add(bakeBlock({-50, -50, 0}, {50, 50, 1}), {{{feet.x, feet.y, 0}}}));
    crowd.step();
    EXPECT_NEAR(crowd[0].feet.z, 1 + kFloorGap, 0.01);
    EXPECT_LT(crowd.world.stats().solvedMoves, 10U);
    crowd.step(3);
    must(crowd.world.level().move(kerb, {{feet.x, feet.y, 0}}));
    crowd.step();
    EXPECT_EQ(crowd.world.stats().solvedMoves, 0U) << "it did not really move";
}

TEST(Streaming, TheLevelAnswersAsBruteForceDoesThroughAnyChanges) {
    Dice dice(5);
    Level level = must(Level::create());
    const Piece block = bakeBlock({-40, -40, -40}, {40, 40, 0});
    std::vector<std::pair<Placement, Vec3d>> live;
    for (int change = 0; change < 6000; ++change) {
        const Vec3d spot = {dice.between(-2000, 2000), dice.between(-2000, 2000), dice.between(-500, 500)};
        const int choice = dice.below(10) + (change > 2500 && change < 5500 ? 3 : 0);
        const int which = live.empty() ? 0 : dice.below(static_cast<int>(live.size()));
        if (live.empty() || choice < 5) {
            live.emplace_back(must(level.add(block, {{spot}})), spot);
        } else if (choice < 8) {
            must(level.move(live[which].first, {live[which].second = spot}));
        } else {
            must(level.remove(live[which].first));
            live.erase(live.begin() + which);
        }
        if (live.empty() || change % 7 != 0) continue;

        const Vec3d target = live[dice.below(static_cast<int>(live.size()))].second;
        std::pair<Placement, Vec3d> top = {{}, {0, 0, -1e9}};
        double leastX = 1e9;
        for (const auto& [placement, at] : live) {
            leastX = std::min(leastX, at.x - 40);
            if (std::abs(at.x - target.x) <= 40 && std::abs(at.y - target.y) <= 40 && at.z > top.second.z)
                top = {placement, at};
        }
        const Cast down = {{target.x, target.y, 1000}, {0, 0, -1}};
        CastHit hit;
        must(level.cast({&down, 1}, {&hit, 1}));
        ASSERT_EQ(hit.placement, top.first) << change;
        ASSERT_EQ(level.bounds().min.x, leastX) << change;
    }
}

TEST(Streaming, TheFloorNamesEachTileInTurn) {
    Crowd crowd(must(Level::create()));
    for (int column = 0; column < 3; ++column)
        must(crowd.world.level().add(makeTile(), tileAt(column, 0, 10 + column)));
    crowd.spawn({onFloor(105, 500)}, {}, {600, 0, 0});
    crowd.hold(kForward);
    for (int tick = 0; tick < 250; ++tick) {
        crowd.step();
        ASSERT_EQ(crowd.get(&ReadBuffers::floors).surface,
                  10 + static_cast<std::uint32_t>(crowd[0].feet.x / 1000));
    }
    must(crowd.world.level().remove(crowd.get(&ReadBuffers::floors).placement));
    must(crowd.world.level().add(makeTile(), tileAt(5, 5, 99)));
    EXPECT_EQ(crowd.get(&ReadBuffers::floors), (Floor{{0, 0, 1}}));
    crowd.step();
    EXPECT_EQ(crowd.get(&ReadBuffers::floors), Floor());
}

TEST(Streaming, ThoseOverUnloadedGroundSleepUntilItIsBack) {
    Crowd crowd(must(Level::create()), {.sleepsOverUnloadedGround = true});
    Level& level = crowd.world.level();
    must(level.add(makeTile(), tileAt(0, 0)));
    const Placement second = must(level.add(makeTile(), tileAt(1, 0)));
    crowd.spawn({onFloor(1500, 500), onFloor(500, 500), onFloor(1500, 1500)});
    crowd.spawn({{1500, 500, 300}}, {.spawnMode = MovementMode::Flying});
    crowd.step();
    EXPECT_EQ(crowd.world.stats().asleep, 1U) << "one was spawned over nothing";

    must(level.remove(second));
    crowd.hold(kForward);
    Watch watch(crowd);
    watch.run(3);
    EXPECT_TRUE(isNear(crowd[0].feet, onFloor(1500, 500), 1e-4));
    EXPECT_TRUE(isNear(crowd[1].feet, onFloor(1015, 500), 10)) << "it walked to the edge";
    EXPECT_EQ(watch.count(EventKind::Stranded), 2U);
    EXPECT_FALSE(crowd.get(&ReadBuffers::asleep, 3));

    must(crowd.world.setActivation({std::vector{ActiveRegion::sphere({}, 1e5F)}}));
    must(level.add(makeTile(), {tileAt(1, 0).transform, 0, 0}));
    watch.step();
    EXPECT_EQ(crowd.world.stats().asleep, 3U) << "neither a region nor a piece on no layer wakes them";

    must(level.add(makeTile(), tileAt(1, 0)));
    watch.run(0.5);
    EXPECT_EQ(watch.count(EventKind::Resumed), 2U);
    EXPECT_TRUE(isNear(crowd[1].velocity, {600, 0, 0}));
    EXPECT_NEAR(crowd[1].feet.z, kFloorGap, 0.3);
    EXPECT_TRUE(isNear(crowd[2].feet, onFloor(1500, 1500), 1e-4));
}

TEST(Streaming, APitInsideAPieceIsStillAPit) {
    Mesh mesh;
    for (const double x : {-1000, 500}) addBlock(mesh, {x, -500, -20}, {x + 500, 500, 0});
    Crowd crowd(mesh, {.sleepsOverUnloadedGround = true});
    crowd.spawn({kOnFloor});
    Watch watch(crowd);
    watch.run(1);
    EXPECT_EQ(watch.count(EventKind::FellOut), 1U);
    EXPECT_EQ(watch.count(EventKind::Stranded), 0U);
}

TEST(Streaming, ASteadilyMovingPieceAllocatesNothing) {
    CountingAllocator memory;
    const Runtime runtime = {.allocator = &memory};
    Crowd crowd(makeFloor(), {.runtime = runtime, .sleepsOverUnloadedGround = true});
    std::vector<Placement> tiles(40);
    for (int i = 0; i < 40; ++i)
        tiles[i] = must(crowd.world.level().add(makeTile(), {{{0, 0, 300.0 * (i + 1)}}}));
    crowd.spawn({{500, 500, 300 + kFloorGap}});
    const auto play = [&](int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            for (int i = 0; i < 40; ++i)
                must(crowd.world.level().move(tiles[i], {{std::sin(tick + i), 0, 300.0 * (i + 1)}}));
            crowd.step();
        }
    };
    play(20);
    memory.allowed = memory.allocations;
    play(100);
    EXPECT_EQ(crowd.world.stats().memoryShortages, 0U);
}

TEST(Streaming, UnloadingTheLowestGroundDropsNobodyOut) {
    Crowd crowd(makeFloor(), {.sleepsOverUnloadedGround = true});
    const Placement valley = must(crowd.world.level().add(makeTile(), {{{4000, 0, -3000}}}));
    crowd.spawn({{4500, 500, -2000}}, {.spawnMode = MovementMode::Flying});
    crowd.step();
    must(crowd.world.level().remove(valley));
    crowd.step();
    EXPECT_EQ(crowd.world.stats().fellOut, 0U);
}

}  // namespace
}  // namespace throng::testing
