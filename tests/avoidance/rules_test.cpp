// Who avoids whom in a world, and where avoidance may not take them.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/must.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/watch.hpp"

namespace throng::testing {
namespace {

/// How far each of two strays from the line on which they walk at each other.
std::pair<double, double> straysHeadOn(const CharacterDef& first, const CharacterDef& second,
                                       double secondZ = 0) {
    Mesh mesh = makeFloor();
    if (secondZ > 0) addBlock(mesh, {-1000, -1000, secondZ - 10}, {1000, 1000, secondZ});
    Crowd crowd(mesh);
    crowd.spawn({onFloor(-400, 0)}, first);
    crowd.spawn({onFloor(400, 0) + Vec3d{0, 0, secondZ}}, second);
    must(crowd.world.holdInput(crowd.characters, std::vector<Vec3>{{1, 0, 0}, {-1, 0, 0}}));
    std::pair<double, double> strays;
    for (int tick = 0; tick < 360; ++tick) {
        crowd.step();
        strays = {std::max(strays.first, std::abs(crowd[0].feet.y)),
                  std::max(strays.second, std::abs(crowd[1].feet.y))};
    }
    EXPECT_GT(crowd[0].feet.x, 200);
    EXPECT_LT(crowd[1].feet.x, -200);
    return strays;
}

CharacterDef stroller(const AvoidanceDef& avoidance, std::uint32_t groups = 1) {
    CharacterDef def = kStroller;
    def.avoidance = avoidance;
    def.groups = groups;
    return def;
}

constexpr std::pair<double, double> kNeitherStrays;

TEST(AvoidanceRules, EqualsShareTheWayOutAndTheHeavierYieldsLess) {
    const auto [left, right] = straysHeadOn(kStroller, kStroller);
    EXPECT_NEAR(left, right, 0.01);
    EXPECT_GE(left + right, 68);
    const auto [heavy, light] = straysHeadOn(stroller({.weight = 4}), kStroller);
    EXPECT_GT(light, 2 * heavy);
    const auto [unyielding, other] =
        straysHeadOn(stroller({.weight = std::numeric_limits<float>::infinity()}), kStroller);
    EXPECT_EQ(unyielding, 0);
    EXPECT_GE(other, 67.9);
}

TEST(AvoidanceRules, MasksChooseWhomToHeedAndIgnoringWins) {
    const CharacterDef aloof = stroller({.avoidGroups = 4}, 1);
    const CharacterDef ignoring = stroller({.avoidGroups = 1, .ignoreGroups = 1}, 2);
    EXPECT_EQ(straysHeadOn(aloof, ignoring), kNeitherStrays);
    const auto [unheeding, heeding] = straysHeadOn(aloof, stroller({.avoidGroups = 1}, 2));
    EXPECT_EQ(unheeding, 0);
    EXPECT_GT(heeding, 60);
}

TEST(AvoidanceRules, ThoseWithoutItAndOtherStoreysAreNotSeen) {
    EXPECT_EQ(straysHeadOn(kStroller, {.maxWalkSpeed = kStroll}), kNeitherStrays);
    EXPECT_EQ(straysHeadOn(kStroller, kStroller, 200), kNeitherStrays);
}

TEST(AvoidanceRules, AloneItMovesAsItWouldWithout) {
    Mesh mesh = makeFloor();
    addBlock(mesh, {900, -2000, 0}, {1000, 2000, 300});
    addStairs(mesh, {200, 0, 0}, 2, 20, 30, 3000);
    const auto end = [&](bool avoids) {
        Crowd crowd(mesh);
        crowd.spawn({onFloor(0, 0)}, {.avoids = avoids});
        crowd.hold({1, 0.4F, 0});
        return crowd.trace(200).back().feet;
    };
    EXPECT_EQ(end(true), end(false));
}

TEST(AvoidanceRules, ItKeepsFromLedgesUnlessToldOtherwise) {
    Mesh mesh = makeFloor();
    addBlock(mesh, {-300, -2000, 0}, {300, 2000, 200});
    for (const float tick : {1.0F / 240, kTick, 0.2F}) {
        Crowd crowd(mesh);
        crowd.spawn({{0, -1900, 202.15}}, {.avoids = true});
        crowd.spawn({{0, 1000, 202.15}}, {.avoids = true, .avoidsLedges = false});
        crowd.hold({1, 1, 0});
        crowd.step(static_cast<int>(3 / tick), tick);
        EXPECT_NEAR(crowd[0].feet.x, 300, 12) << tick;
        EXPECT_GT(crowd[0].feet.y, -1000) << "it slides along the edge";
        EXPECT_GT(crowd[0].feet.z, 199.5);
        EXPECT_LT(crowd[1].feet.z, 3);
    }
}

TEST(AvoidanceRules, StairsAreNoLedge) {
    Mesh mesh = makeFloor();
    addStairs(mesh, {0, 0, 0}, 8, 30, 30, 400);
    Crowd crowd(mesh);
    crowd.spawn({{225, 0, 242.15}}, kStroller);
    crowd.hold({-1, 0, 0});
    EXPECT_NEAR(crowd.trace(200).back().feet.z, kFloorGap, 0.3);
}

TEST(AvoidanceRules, PushingApartGoesThroughCollision) {
    Mesh mesh = makeFloor();
    addSheet(mesh, {40, -1000, 0}, {0, 2000, 0}, {0, 0, 300});
    Crowd crowd(mesh);
    crowd.spawn(std::vector(30, onFloor(0, 0)), kStroller);
    Watch watch(crowd);
    watch.run(6);
    for (const Snapshot& state : watch.states) EXPECT_LE(state.feet.x, 6);
    EXPECT_GE(closestPair(watch.states), 67);
}

TEST(AvoidanceRules, NobodyCrossesTheBoundary) {
    // A pen of many short edges, with too many in it, and a slanted wall that deflects them at its side.
    std::vector<BoundaryEdge> pen(90);
    const auto corner = [](int i) {
        return Vec3d{200 * std::cos(radians(4 * i)), 200 * std::sin(radians(4 * i)), 0};
    };
    for (int i = 0; i < 90; ++i) pen[i] = {corner(i), corner((i + 1) % 90)};
    Mesh mesh = makeFloor();
    addSheet(mesh, {-100, 300, 0}, {500, -300, 0}, {0, 0, 300});
    Crowd crowd(mesh);
    must(crowd.world.setBoundary(pen));
    crowd.spawn(std::vector(40, onFloor(0, 0)), {.avoids = true});
    must(crowd.world.wander(crowd.characters));
    double furthest = 0;
    for (int tick = 0; tick < 400; ++tick) {
        crowd.step(1, tick < 300 ? kTick : 0.3F);
        for (const Snapshot& state : crowd.read()) furthest = std::max(furthest, distanceBetween(state, {}));
    }
    EXPECT_GT(furthest, 195);
    EXPECT_LE(furthest, 200);

    for (BoundaryEdge& edge : pen) edge.from.z = edge.to.z = 300;
    must(crowd.world.setBoundary(pen));
    crowd.step(120);
    EXPECT_GT(distanceBetween(crowd[0], {}) + distanceBetween(crowd[1], {}), 400) << "another storey's edges";
    pen[7].to.y = std::numeric_limits<double>::quiet_NaN();
    EXPECT_TRUE(isRefused(crowd.world.setBoundary(pen), "the end of boundary edge 7"));
}

}  // namespace
}  // namespace throng::testing
