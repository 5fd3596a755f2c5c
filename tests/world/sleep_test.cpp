// Activation regions in a world.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "tests/support/must.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"
#include "tests/support/watch.hpp"
#include "throng/octree.hpp"

namespace throng::testing {
namespace {

std::vector<bool> sleepers(const Crowd& crowd) {
    const std::size_t count = crowd.characters.size();
    const auto flags = std::make_unique<bool[]>(count);
    must(crowd.world.read(crowd.characters, {.asleep = {flags.get(), count}}));
    std::vector<bool> asleep(flags.get(), flags.get() + count);
    return asleep;
}

TEST(Sleep, ExactlyThoseOutsideAMovingRegionSleepAndEachChangeIsReported) {
    Crowd crowd(makeFloor());
    crowd.spawnWanderers(9001, {});  // enough to fill and reuse several of the sleepers' trees
    std::vector<bool> wasAsleep(9001, false);
    for (int tick = 0; tick < 24; ++tick) {
        const Vec3d center = {1500 * std::cos(tick * 1.1), 1500 * std::sin(tick * 0.7), 90};
        const float radius = tick % 8 == 7 ? 3000 : 1200;
        must(crowd.world.setActivation({std::vector(2, ActiveRegion::sphere(center, radius))}));
        const std::vector<Snapshot> before = crowd.read();
        crowd.step();
        const std::vector<Snapshot> after = crowd.read();
        const std::vector<bool> asleep = sleepers(crowd);
        std::vector<Event> changes;
        for (std::size_t i = 0; i < asleep.size(); ++i) {
            const double gap = distanceBetween(after[i], {center}) - radius - 34;
            ASSERT_TRUE(std::abs(gap) < 0.01 || asleep[i] == (gap > 0)) << i << " in tick " << tick;
            ASSERT_TRUE(!wasAsleep[i] ||
                        (after[i].feet == before[i].feet && after[i].velocity == before[i].velocity));
            if (asleep[i] != wasAsleep[i])
                changes.push_back({asleep[i] ? EventKind::Left : EventKind::Entered, crowd.characters[i]});
        }
        ASSERT_TRUE(std::ranges::equal(crowd.world.events(), changes));
        ASSERT_EQ(crowd.world.stats().asleep, std::ranges::count(asleep, true));
        ASSERT_EQ(crowd.world.stats().moves, std::ranges::count(wasAsleep, false));
        ASSERT_EQ(crowd.world.stats().grounded, 9001U);
        wasAsleep = asleep;
    }
}

TEST(Sleep, ASleeperGoesOnAsIfNoTimeHadPassed) {
    const auto walk = [](int ticksAsleep) {
        Crowd crowd(makeTerrain(24));
        crowd.spawnWanderers(37, {});
        crowd.step(19);
        if (ticksAsleep > 0) must(crowd.world.setActivation({}));
        crowd.step(1 + std::max(ticksAsleep - 1, 0));
        crowd.world.clearActivation();
        crowd.step(ticksAsleep > 0 ? 101 : 100);
        return crowd.world.stateHash();
    };
    EXPECT_EQ(walk(50), walk(0));
}

TEST(Sleep, ANodeRegionWakesAllWhoTouchTheNode) {
    // The points' node is the second of four along X, the third along Y and the lowest along Z.
    Crowd crowd(makeFloor());
    crowd.spawn({onFloor(260, 590), onFloor(530, 500), onFloor(540, 500), onFloor(300, 360)});
    must(crowd.world.setActivation(
        {.regions = std::vector{ActiveRegion::node({300, 400, 50}, {400, 500, 100})},
         .gridBox = Boundsd{{}, {1000, 800, 700}},
         .gridDepth = 4}));
    crowd.step();
    EXPECT_EQ(sleepers(crowd), (std::vector{false, false, true, true}));
}

TEST(Sleep, SleepersAreInNobodysWayAndSomeNeverSleep) {
    Crowd crowd(makeFloor());
    crowd.spawn({onFloor(-300, 0)}, {.groups = 2, .avoids = true});
    crowd.spawn({onFloor(0, 0), onFloor(0, 900), onFloor(0, -900)}, kStroller);
    must(crowd.world.setActivation({.groups = 1}));
    crowd.step();
    must(crowd.world.setHostPoses(std::span(crowd.characters).last(1), {std::vector{onFloor(0, -900)}}));
    must(crowd.world.remove(std::span(crowd.characters).subspan(2, 1)));
    crowd.characters.erase(crowd.characters.begin() + 2);
    crowd.hold({1, 0, 0});
    crowd.step(60);
    EXPECT_EQ(sleepers(crowd), (std::vector{false, true, false}));
    EXPECT_EQ(crowd.world.octree().size(), 2U);
    EXPECT_GT(crowd[0].feet.x, 200);
    EXPECT_EQ(crowd[0].feet.y, 0);
}

TEST(Sleep, ARegionFollowsItsCharacterUntilThatIsRemoved) {
    Crowd crowd(makeFloor());
    crowd.spawn({onFloor(0, 0), onFloor(1000, 0)});
    const auto player = std::span(crowd.characters).first(1);
    const std::vector regions = {ActiveRegion::around(player[0], 500)};
    must(crowd.world.setActivation({regions}));
    must(crowd.world.holdInput(player, std::vector<Vec3>{{1, 0, 0}}));
    crowd.step(30);
    EXPECT_EQ(sleepers(crowd), (std::vector{false, true}));
    crowd.step(40);
    EXPECT_EQ(crowd.world.stats().asleep, 0U);
    must(crowd.world.remove(player));
    crowd.step();
    EXPECT_EQ(crowd.world.stats().asleep, 1U);
    EXPECT_TRUE(
        isRefused(crowd.world.setActivation({regions}), "region 0: the character", ErrorCode::StaleHandle));
    EXPECT_TRUE(
        isRefused(crowd.world.setActivation({std::vector{ActiveRegion::sphere({}, -1)}}), "radius is -1"));
}

TEST(Sleep, AStepCompletesHoweverSoonMemoryRunsOut) {
    for (std::size_t spare = 0;; ++spare) {
        CountingAllocator allocator;
        Crowd crowd(makeFloor(), {.runtime = {.allocator = &allocator}});
        crowd.spawnWanderers(50, {.avoids = true});
        must(crowd.world.setActivation({std::vector{ActiveRegion::box({-3000, -3000, 0}, {0, 3000, 100})}}));
        allocator.allowed = allocator.allocations + spare;
        crowd.step();
        const bool wasShort = crowd.world.stats().memoryShortages > 0;
        allocator.allowed = std::numeric_limits<std::size_t>::max();
        crowd.step();
        const std::vector<bool> asleep = sleepers(crowd);
        for (std::size_t i = 0; i < asleep.size(); ++i) ASSERT_EQ(asleep[i], crowd[i].feet.x > 34) << spare;
        if (wasShort) continue;
        EXPECT_GT(spare, 5U);
        break;
    }
}

}  // namespace
}  // namespace throng::testing
