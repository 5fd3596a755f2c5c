// Meetings on which crowd libraries deadlock, explode or never settle.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/must.hpp"
#include "tests/support/watch.hpp"

namespace throng::testing {
namespace {

class CrowdCases : public ::testing::TestWithParam<int> {
protected:
    static float tick() { return 1.0F / static_cast<float>(GetParam()); }

    static void expectToSwap(const std::vector<Vec3d>& starts, double timeLimit) {
        std::vector<Vec3d> goals = starts;
        for (Vec3d& goal : goals) goal = onFloor(-goal.x, -goal.y);
        Crowd crowd(makeFloor());
        crowd.spawn(starts, kStroller);
        Watch watch(crowd, tick());
        EXPECT_TRUE(watch.seek(goals, timeLimit));
        EXPECT_EQ(watch.count(EventKind::Arrived), starts.size());
        EXPECT_GE(watch.closest, 65);
        EXPECT_LE(watch.fastest, kStroll * 1.01);
    }
};

TEST_P(CrowdCases, TwoSwapPlacesOnOneLine) { expectToSwap({onFloor(-500, 0), onFloor(500, 0)}, 10); }

TEST_P(CrowdCases, FourMeetOnACross) {
    expectToSwap({onFloor(-500, 0), onFloor(500, 0), onFloor(0, -500), onFloor(0, 500)}, 15);
}

TEST_P(CrowdCases, SixtyFourCrossACircle) {
    std::vector<Vec3d> starts(64);
    for (int i = 0; i < 64; ++i)
        starts[i] = onFloor(1000 * std::cos(radians(i * 5.625)), 1000 * std::sin(radians(i * 5.625)));
    expectToSwap(starts, 60);
}

TEST_P(CrowdCases, FiftyOnOnePointPartCalmly) {
    Crowd crowd(makeFloor());
    crowd.spawn(std::vector(50, onFloor(0, 0)), kStroller);
    crowd.spawn({onFloor(1500, 0)}, kStroller);
    Watch watch(crowd, tick());
    watch.run(5);
    EXPECT_GE(closestPair(watch.states), 67.9);
    EXPECT_LE(watch.fastest, kStroll * 1.001);
    EXPECT_EQ(watch.states.back().feet.x, 1500);
    watch.run(15);
    EXPECT_EQ(watch.speed, 0);
}

TEST_P(CrowdCases, FiveFromEachEndCrossABridge) {
    for (const double landing : {100.0, 600.0}) {
        Mesh mesh;
        addBlock(mesh, {-600, -100, -20}, {600, 100, 0});
        addBlock(mesh, {-1800, -landing, -20}, {-600, landing, 0});
        addBlock(mesh, {600, -landing, -20}, {1800, landing, 0});
        std::vector<Vec3d> starts;
        std::vector<Vec3d> goals;
        for (int i = 0; i < 10; ++i) {
            const int rank = i / 2;
            const double side = i % 2 == 0 ? 1 : -1;
            starts.push_back(onFloor(side * (700 + 100 * rank), 0));
            goals.push_back(onFloor(-side * (700 + 100 * rank), 0));
        }
        Crowd crowd(mesh);
        crowd.spawn(starts, kStroller);
        Watch watch(crowd, tick());
        EXPECT_TRUE(watch.seek(goals, 60)) << landing;
        EXPECT_GT(watch.lowest, -0.5);
        EXPECT_GE(watch.closest, 65);
    }
}

TEST_P(CrowdCases, FourHundredSettleAroundOneGoal) {
    std::vector<Vec3d> starts;
    for (int row = 0; row < 20; ++row) {
        for (int column = 0; column < 20; ++column)
            starts.push_back(onFloor(row * 120 - 900, column * 120 - 1140));
    }
    Crowd crowd(makeFloor());
    crowd.spawn(starts, kStroller);
    must(crowd.world.seek(crowd.characters, std::vector(400, onFloor(0, 0))));
    Watch watch(crowd, tick());
    watch.run(20);
    watch.fastest = 0;
    watch.run(5);
    EXPECT_GE(watch.closest, 68 - 3.4);
    EXPECT_LT(watch.fastest, 0.5);
    EXPECT_EQ(watch.count(EventKind::Arrived), 400U);
    // Packed as tightly as discs go, they would reach 714 from the goal.
    for (const Snapshot& state : watch.states) ASSERT_LT(distanceBetween(state, {}), 1100);
}

TEST_P(CrowdCases, AWalkerGetsThroughAnIdleLine) {
    for (const double aside : {0.0, 37.5}) {
        Crowd crowd(makeFloor());
        crowd.spawn({onFloor(-500, aside)}, kStroller);
        crowd.spawn({onFloor(0, -150), onFloor(0, -75), onFloor(0, 0), onFloor(0, 75), onFloor(0, 150)},
                    kStroller);
        Watch watch(crowd, tick());
        EXPECT_TRUE(watch.seek({onFloor(500, aside)}, 15));
        EXPECT_GE(watch.closest, 65);
    }
}

TEST_P(CrowdCases, TwoStreamsShareACorridor) {
    Mesh mesh = makeFloor();
    addBlock(mesh, {-1000, 150, 0}, {1000, 200, 300});
    addBlock(mesh, {-1000, -200, 0}, {1000, -150, 300});
    std::vector<Vec3d> starts;
    for (int rank = 0; rank < 6; ++rank) {
        for (const double y : {-90.0, 0.0, 90.0}) {
            starts.push_back(onFloor(300 + 110 * rank, y));
            starts.push_back(onFloor(-300 - 110 * rank, y));
        }
    }
    std::vector<Vec3d> goals = starts;
    for (Vec3d& goal : goals) goal.x += goal.x > 0 ? -2600 : 2600;
    Crowd crowd(mesh);
    crowd.spawn(starts, kStroller);
    must(crowd.world.seek(crowd.characters, goals));
    Watch watch(crowd, tick());
    watch.run(70);
    double shortest = 0;
    for (std::size_t i = 0; i < goals.size(); ++i)
        shortest = std::max(shortest, std::abs(watch.states[i].feet.x - goals[i].x));
    EXPECT_LT(shortest, 500);
    EXPECT_GE(watch.closest, 64);
}

TEST_P(CrowdCases, OneStreamBacksOutOfAPassageTooNarrowForTwo) {
    Mesh mesh = makeFloor();
    addBlock(mesh, {-300, 50, 0}, {300, 100, 300});
    addBlock(mesh, {-300, -100, 0}, {300, -50, 300});
    Crowd crowd(mesh);
    crowd.spawn({onFloor(-200, 0), onFloor(-300, 0), onFloor(200, 0), onFloor(300, 0)}, kStroller);
    must(crowd.world.seek(crowd.characters, std::vector{onFloor(1000, 0), onFloor(900, 0), onFloor(-1000, 0),
                                                        onFloor(-900, 0)}));
    Watch watch(crowd, tick());
    watch.run(30);
    EXPECT_GT(std::min(watch.states[0].feet.x, watch.states[1].feet.x), 800);
    EXPECT_GE(watch.closest, 65);
}

TEST_P(CrowdCases, AHundredFileThroughADoor) {
    Mesh mesh = makeFloor();
    addBlock(mesh, {0, 70, 0}, {30, 3000, 300});
    addBlock(mesh, {0, -3000, 0}, {30, -70, 300});
    std::vector<Vec3d> starts;
    for (int row = 0; row < 10; ++row) {
        for (int column = 0; column < 10; ++column)
            starts.push_back(onFloor(-200 - row * 90, column * 90 - 400));
    }
    Crowd crowd(mesh);
    crowd.spawn(starts, kStroller);
    const std::vector<Vec3d> route = {onFloor(15, 0), onFloor(1500, 0)};
    must(crowd.world.followRoute(crowd.characters, {route}));
    Watch watch(crowd, tick());
    while (watch.count(EventKind::Arrived) < 100 && watch.seconds < 150) watch.run(1);
    EXPECT_EQ(watch.count(EventKind::Arrived), 100U);
    EXPECT_GE(watch.closest, 64);
}

INSTANTIATE_TEST_SUITE_P(Hertz, CrowdCases, ::testing::Values(15, 60), ::testing::PrintToStringParamName());

}  // namespace
}  // namespace throng::testing
