// The queries of a mesh, with costs and links.
#include <gtest/gtest.h>

#include "tests/navigation/yards.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/refusal.hpp"

namespace throng::testing {
namespace {

constexpr Vec3d kHere = {-600, 0, 0}, kThere = {600, 0, 0};

/// Between two points that mirror each other across the yard's wall, round a jamb at `y`.
double roundTheJamb(double y, double radius) {
    const double toCorner = std::hypot(590, y);
    const double turn = std::atan2(y, 590) + std::asin(radius / toCorner);
    return 2 * (std::sqrt(toCorner * toCorner - radius * radius) + turn * radius) + 20;
}

TEST(NavQueries, APathIsTautAndClearOfTheWalls) {
    const NavMesh mesh = bakeMeshOf(makeWalledYard({-900, -700, 400, 600}));
    EXPECT_NEAR(wayLength(mesh, kHere, kThere), roundTheJamb(400, 34), 8);
    const std::vector<PathPoint> points = wayPoints(mesh, kHere, kThere);
    EXPECT_LT(across(points.front().position, kHere), 0.2);
    EXPECT_LT(across(points.back().position, kThere), 0.2);
    for (const auto& [at, link] : points)
        EXPECT_GT(across(at, {std::clamp(at.x, -10.0, 10.0), std::min(at.y, 400.0), 0}), 30);
}

TEST(NavQueries, APathRoundTheCornerOfALongHallIsTheShortest) {
    // No way from a landmark bends at that corner, which must not spoil the estimates there.
    Mesh mesh = makeFloor(6900);
    addBlock(mesh, {-6400, 0, 0}, {0, 30, 300});
    addBlock(mesh, {-30, 0, 0}, {0, 6400, 300});
    addBlock(mesh, {-6400, -2030, 0}, {6400, -2000, 300});
    addBlock(mesh, {2000, -2000, 0}, {2030, 6400, 300});
    const NavMesh nav = bakeMeshOf(mesh, {.radius = 19});
    Dice dice(5);
    for (int trial = 0; trial < 50; ++trial) {
        const Vec3d from = {-4100, dice.between(-1900, -100), 0}, to = {dice.between(100, 1900), 4000, 0};
        EXPECT_NEAR(wayLength(nav, from, to), across(from, {}) + across(to, {}), 60) << trial;
    }
}

TEST(NavQueries, WithNoWayAPathLeadsAsNearAsItCan) {
    const NavMesh mesh = bakeMeshOf(makeWalledYard({}));
    const std::vector<Vec3d> from = {kHere, kHere, {0, 5000, 0}},
                             to = {{600, 200, 0}, {-500, 9000, 0}, kHere};
    std::vector<Path> paths(3);
    std::vector<PathPoint> points(6);
    must(mesh.findPaths(from, to, paths, points));
    for (const Path& path : paths) EXPECT_FALSE(path.arrives);
    EXPECT_LT(across(points[1].position, {-45, 200, 0}), 5);
    EXPECT_LT(across(points[3].position, {-500, 965, 0}), 10);
    EXPECT_EQ(paths[2].pointCount, 0U);
}

TEST(NavQueries, AGoalMayTouchAWallButNotLieInIt) {
    Mesh level = makeFloor(1000);
    addBlock(level, {0, -300, 0}, {400, 300, 500});
    const NavMesh mesh = bakeMeshOf(level);
    const std::vector<Vec3d> goals = {{0, 0, 0}, {400, 100, 0}, {200, 300, 88}, {200, 0, 0}, {-300, 0, 900}};
    std::array<bool, 5> answers = {};
    must(mesh.reachable(Strided<const Vec3d>::repeat(kHere, 5), goals, answers));
    EXPECT_EQ(answers, (std::array{true, true, true, false, false}));
}

TEST(NavQueries, NoWayStartsBehindAThinWallOrOnTopOfOne) {
    Mesh mesh = makeFloor(500);
    addSheet(mesh, {470, -500, 0}, {0, 1000, 0}, {0, 0, 300});
    addBlock(mesh, {-300, -200, 0}, {-280, 200, 150});
    const NavMesh nav = bakeMeshOf(mesh, {.radius = 20});
    EXPECT_TRUE(hasWay(nav, {469, 0, 0}, {}));
    EXPECT_FALSE(hasWay(nav, {490.5, 0, 0}, {}));
    EXPECT_FALSE(hasWay(nav, {-285, 0, 150}, {}));
    EXPECT_TRUE(hasWay(nav, {-200, 0, 150}, {}));
}

TEST(NavQueries, FindsNearestPointsAndWalksStraight) {
    const NavMesh mesh = bakeMeshOf(makeWalledYard({400, 600}));
    std::vector<NavPoint> found(2);
    must(mesh.nearestPoints(std::vector<Vec3d>{{-20, 0, 50}, {-3000, 0, 0}}, 100, found));
    EXPECT_LT(across(found[0].position, {-45, 0, 0}), 3);
    EXPECT_NEAR(found[0].position.z, 0, 0.01);
    EXPECT_FALSE(found[1].found);
    must(mesh.walkStraight(std::vector<Vec3d>{kHere, {-600, 500, 0}},
                           std::vector<Vec3d>{kThere, {600, 500, 0}}, found));
    EXPECT_FALSE(found[0].found);
    EXPECT_LT(across(found[0].position, {-45, 0, 0}), 3);
    EXPECT_TRUE(found[1].found);
}

TEST(NavQueries, RandomPointsAreReachableNearAndEven) {
    const NavMesh mesh = bakeMeshOf(makeWalledYard({}));
    constexpr Vec3d kCenter = {-45, 0, 0};
    std::vector<NavPoint> points(2000);
    must(mesh.randomPoints(Strided<const Vec3d>::repeat(kCenter, points.size()), 800, 5, points));
    int inner = 0;
    for (const NavPoint& point : points) {
        ASSERT_TRUE(point.found && point.position.x < -40 && across(point.position, kCenter) < 801);
        inner += across(point.position, kCenter) < 400 ? 1 : 0;
    }
    EXPECT_NEAR(inner, 500, 60);
}

TEST(NavQueries, WhatIsReachableHasAPathThatCanBeWalkedStraight) {
    for (int seed = 0; seed < 4; ++seed) {
        Dice dice(seed);
        Mesh level = makeFloor(1500);
        const auto anywhere = [&] { return Vec3d{dice.between(-1400, 1400), dice.between(-1400, 1400), 0}; };
        for (int i = 0; i < 70; ++i)
            must(level.add(BoxDef{anywhere(),
                                  {dice.between(5, 250), dice.between(5, 60), 100},
                                  yawBy(dice.between(0, 90) * (i % 2))}));
        const Level solid = makeLevel(level);
        const NavMesh mesh = must(NavMesh::bake(solid, {.radius = seed % 2 == 0 ? 34.0F : 12.0F}));
        for (int i = 0; i < 200; ++i) {
            const Vec3d from = anywhere(), to = anywhere();
            bool isReachable = false;
            must(mesh.reachable({&from, 1}, {&to, 1}, {&isReachable, 1}));
            ASSERT_EQ(hasWay(mesh, from, to), isReachable);
            const std::vector<PathPoint> points = wayPoints(mesh, from, to);
            for (std::size_t leg = 1; leg < points.size(); ++leg) {
                const Vec3d start = points[leg - 1].position + Vec3d{0, 0, 50};
                const Vec3d along = points[leg].position - points[leg - 1].position;
                if (across(along, {}) < 1 || start.z > 60) continue;
                const Cast cast = {start,
                                   {static_cast<float>(along.x), static_cast<float>(along.y), 0},
                                   static_cast<float>(across(along, {})),
                                   seed % 2 == 0 ? 20.0F : 0.0F};
                CastHit hit;
                must(solid.cast({&cast, 1}, {&hit, 1}));
                EXPECT_TRUE(std::isinf(hit.distance)) << "seed " << seed << ", query " << i;
            }
        }
    }
}

TEST(NavCosts, APathGoesRoundDearGroundOrAcrossItWhicheverIsCheaper) {
    Level level = makeLevel(makeFloor(1500));
    must(level.add(bakeBlock({-200, -400, -10}, {200, 400, 1}), {.surface = 5}));
    const double round = 2 * std::hypot(400, 400) + 400;
    const auto lengthAt = [&](float cost) {
        return wayLength(must(NavMesh::bake(level, {}, {.surfaces = std::array{SurfaceCost{5, cost}}})),
                         kHere, kThere);
    };
    EXPECT_NEAR(lengthAt(1.5F), 1200, 20);
    EXPECT_NEAR(lengthAt(3), round, 50);
    EXPECT_NEAR(lengthAt(kNoWay), round + 60, 60);
}

TEST(NavCosts, AVolumeShutsADoorAndACheapRoadDrawsAPath) {
    const Mesh yard = makeWalledYard({-100, 100, 600, 800});
    const CostVolume barrier = {{{-2, -200, 0}, {2, 200, 100}}, kNoWay};
    EXPECT_NEAR(wayLength(bakeMeshOf(yard, {}, {.volumes = {&barrier, 1}}), kHere, kThere),
                roundTheJamb(600, 34), 10);

    const CostVolume road = {{{-4000, 500, 0}, {4000, 700, 100}}, 0.5F};
    const std::vector<PathPoint> points =
        wayPoints(bakeMeshOf(makeFloor(5000), {}, {.volumes = {&road, 1}}), {-3000, 0, 0}, {3000, 0, 0});
    ASSERT_GT(points.size(), 3U);
    // It meets the road at 30 degrees from the normal, by Snell's law.
    EXPECT_LT(across(points[1].position, {-3000 + 500 * std::tan(radians(30)), 500, 0}), 200);
    for (std::size_t i = 1; i + 1 < points.size(); ++i) EXPECT_NEAR(points[i].position.y, 600, 110);
}

TEST(NavLinks, LeadOneWayOrBothAndOnlyWhereTheyPay) {
    NavLink link = {{-200, 0, 0}, {200, 0, 0}};
    const NavMesh oneWay = bakeMeshOf(makeWalledYard({}), {}, {.links = {&link, 1}});
    EXPECT_NEAR(wayLength(oneWay, kHere, kThere), 1200, 1);
    EXPECT_EQ(wayPoints(oneWay, kHere, kThere).at(1).link, 0);
    EXPECT_FALSE(hasWay(oneWay, kThere, kHere));
    link.twoWay = true;
    EXPECT_TRUE(hasWay(bakeMeshOf(makeWalledYard({}), {}, {.links = {&link, 1}}), kThere, kHere));
    link.extraCost = 500;
    EXPECT_NEAR(wayLength(bakeMeshOf(makeWalledYard({400, 600}), {}, {.links = {&link, 1}}), kHere, kThere),
                roundTheJamb(400, 34), 8);
}

TEST(NavLinks, DropsAreFoundUpToTheirHeightAndNotOverRails) {
    Mesh level = makeFloor(1500);
    addBlock(level, {-900, -300, 0}, {-300, 300, 250});
    constexpr Vec3d kOnTop = {-600, 0, 250};
    EXPECT_FALSE(hasWay(bakeMeshOf(level), kOnTop, kThere));
    EXPECT_FALSE(hasWay(bakeMeshOf(level, {.maxDropHeight = 240}), kOnTop, kThere));
    const NavMesh mesh = bakeMeshOf(level, {.maxDropHeight = 260});
    EXPECT_NEAR(wayLength(mesh, kOnTop, kThere), 1200, 20);
    EXPECT_EQ(wayPoints(mesh, kOnTop, kThere).at(1).link, kDropLink);
    EXPECT_FALSE(hasWay(mesh, kThere, kOnTop));
    addBlock(level, {-305, -300, 250}, {-300, 300, 350});
    EXPECT_GT(wayLength(bakeMeshOf(level, {.maxDropHeight = 260}), kOnTop, kThere), 1400);
}

TEST(NavQueries, RefuseBadInput) {
    const NavMesh mesh = bakeMeshOf(makeFloor(300));
    const Vec3d nowhere = {std::nan(""), 0, 0};
    float length = 7;
    NavPoint point;
    std::vector<Path> paths(2);
    std::vector<PathPoint> points(3);
    EXPECT_TRUE(isRefused(mesh.distances({&kHere, 1}, {&nowhere, 1}, {&length, 1}), "goal 0"));
    EXPECT_TRUE(isRefused(mesh.distances({&kHere, 1}, {}, {&length, 1}), "0 goals for 1 queries"));
    EXPECT_TRUE(isRefused(mesh.nearestPoints({&kHere, 1}, -1, {&point, 1}), "range"));
    EXPECT_TRUE(isRefused(mesh.randomPoints({&nowhere, 1}, 1, 0, {&point, 1}), "start 0"));
    EXPECT_TRUE(isRefused(mesh.findPaths(std::array{kHere, kHere}, std::array{kHere, kHere}, paths, points),
                          "equally"));
    EXPECT_EQ(length, 7);
}

}  // namespace
}  // namespace throng::testing
