// What the bake calls walkable.
#include <gtest/gtest.h>

#include "tests/navigation/yards.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

constexpr Vec3d kWest = {-300, 0, 0}, kEast = {300, 0, 0};

TEST(NavBake, ADoorWithTenToSpareIsOpenAndOneTooNarrowIsShut) {
    Dice dice(1);
    for (int trial = 0; trial < 24; ++trial) {
        const float radius = std::array{34.0F, 20.0F, 60.0F, 8.0F}[trial % 4];
        const double yaw = trial < 4 ? 0 : trial < 8 ? 45 : dice.between(0, 180);
        const Vec3d offset = {dice.between(-100, 100), dice.between(-100, 100), 0};
        const Vec3d ahead = Vec3d{std::cos(radians(yaw)), std::sin(radians(yaw)), 0} * 250;
        for (const double spare : {10.0, 0.0}) {
            const double half = radius + spare / 2;
            Level level = must(Level::create());
            must(level.add(must(Piece::bake(makeWalledYard({-half, half}, 400).triangles())),
                           {{offset, yawBy(yaw)}}));
            const NavMesh mesh = must(NavMesh::bake(level, {.radius = radius}));
            EXPECT_EQ(hasWay(mesh, offset - ahead, offset + ahead), spare > 0)
                << "radius " << radius << ", yaw " << yaw;
        }
    }
}

TEST(NavBake, HeedsTheStepHeight) {
    for (const auto& [rise, step, passes] : {std::tuple(45.0, 45.0F, true), std::tuple(46.0, 45.0F, false),
                                             std::tuple(20.0, 15.0F, false), std::tuple(70.0, 80.0F, true)}) {
        Mesh mesh = makeFloor(500);
        addBlock(mesh, {7, -500, 0}, {500, 500, rise});
        EXPECT_EQ(hasWay(bakeMeshOf(mesh, {.stepHeight = step}), kWest, {300, 0, rise}), passes) << rise;
    }
}

TEST(NavBake, HeedsTheSlopeLimit) {
    for (const auto& [degrees, limit, passes] :
         {std::tuple(44.0, 0.71F, true), std::tuple(46.0, 0.71F, false), std::tuple(55.0, 0.5F, true)}) {
        Mesh mesh;
        const double top = 200 * std::tan(radians(degrees));
        addSheet(mesh, {-500, -300, 0}, {400, 0, 0}, {0, 600, 0});
        addSheet(mesh, {-100, -300, 0}, {200, 0, top}, {0, 600, 0});
        addSheet(mesh, {100, -300, top}, {400, 0, 0}, {0, 600, 0});
        for (const float step : {45.0F, 5.0F})
            EXPECT_EQ(
                hasWay(bakeMeshOf(mesh, {.stepHeight = step, .walkableFloorZ = limit}), kWest, {300, 0, top}),
                passes)
                << degrees << ", " << step;
    }
}

TEST(NavBake, TakesSteepStairsButNoLadders) {
    for (const auto& [run, passes] : {std::pair(28.0, true), std::pair(10.0, false)}) {
        Mesh mesh = makeFloor(500);
        addStairs(mesh, {-6 * run, 0, 0}, 6, 40, run, 200);
        addBlock(mesh, {0, -100, 0}, {500, 100, 240});
        EXPECT_EQ(hasWay(bakeMeshOf(mesh), kWest, {300, 0, 240}), passes) << run;
    }
}

TEST(NavBake, HeedsCeilings) {
    for (const auto& [height, passes] : {std::pair(180.0, true), std::pair(177.0, false)}) {
        Mesh mesh = makeWalledYard({-100, 100}, 500);
        addBlock(mesh, {-10, -100, height}, {10, 100, 300});
        EXPECT_EQ(hasWay(bakeMeshOf(mesh), kWest, kEast), passes);
        EXPECT_TRUE(hasWay(bakeMeshOf(mesh, {.halfHeight = 60}), kWest, kEast));
    }
}

TEST(NavBake, KeepsARadiusFromTheSillOfAWindowThatIsTooLow) {
    Mesh mesh = makeFloor(500);
    addBlock(mesh, {0, -500, 0}, {60, 500, 40});
    addBlock(mesh, {0, -500, 200}, {60, 500, 300});
    NavPoint nearest;
    must(bakeMeshOf(mesh).nearestPoints(std::array{Vec3d{-5, 0, 0}}, 100, {&nearest, 1}));
    EXPECT_NEAR(nearest.position.x, -34, 4);
}

TEST(NavBake, LeavesRoomForTheLiftOfACapsuleOnARamp) {
    // On 30 degrees, the capsule's top is 176 + 34 (1 / cos 30 - 1) = 181.3 above the floor under its axis.
    Mesh mesh = makeSlope(30, 600);
    Dice dice(4);
    for (int trial = 0; trial < 8; ++trial) {
        const double ceiling = dice.between(250, 300), last = (ceiling - 181.3) / std::tan(radians(30.0));
        Mesh roofed = mesh;
        addSheet(roofed, {-600, -600, ceiling}, {1200, 0, 0}, {0, 1200, 0});
        NavPoint end;
        must(bakeMeshOf(roofed).walkStraight(std::array{Vec3d{}}, std::array{Vec3d{400, 0, 230}}, {&end, 1}));
        EXPECT_LE(end.position.x, last) << ceiling;
        EXPECT_GT(end.position.x, last - 30) << ceiling;
    }
}

TEST(NavBake, AWallWithNoThicknessStopsTheThinnestWalker) {
    Mesh mesh = makeFloor(500);
    addSheet(mesh, {-103, -500, 0}, {190, 1000, 0}, {0, 0, 200});
    EXPECT_FALSE(hasWay(bakeMeshOf(mesh, {.radius = 1}), kWest, kEast));
}

TEST(NavBake, KeepsStoreysApart) {
    Mesh mesh = makeFloor(1500);
    addStairs(mesh, {-900, 0, 0}, 10, 30, 30, 200);
    addBlock(mesh, {-600, -100, 280}, {1000, 100, 300});
    const NavMesh baked = bakeMeshOf(mesh);
    EXPECT_NEAR(wayLength(baked, {500, -500, 0}, {500, 500, 0}), 1000, 1);
    // Back to the first step, and along the bridge.
    EXPECT_NEAR(wayLength(baked, {500, 0, 0}, {500, 0, 300}), 2 * 1400 + 120, 120);
    EXPECT_NEAR(wayPoints(baked, {500, 0, 0}, {500, 0, 300}).back().position.z, 300, 0.1);
}

TEST(NavBake, PaysForATownAndNotForThePlaneAroundIt) {
    const auto town = [](double halfSize) {
        Mesh mesh = makeFloor(halfSize);
        for (int i = 0; i < 25; ++i) {
            const Vec3d corner = Vec3d{static_cast<double>(i % 5), std::floor(i / 5.0), 0} * 1000;
            addBlock(mesh, corner, corner + Vec3d{700, 600, 100});
        }
        return bakeMeshOf(mesh);
    };
    const NavMesh wide = town(1e5);
    // The plane alone is 24,000 tiles of the usual size.
    EXPECT_LT(wide.stats().tiles, 150U);
    EXPECT_LT(wide.stats().memoryBytes, 3 * town(5000).stats().memoryBytes);
    EXPECT_NEAR(wayLength(wide, {-9e4, -9e4, 0}, {9e4, -3e4, 0}), std::hypot(18e4, 6e4), 2);
    // The search may settle for a way that is 1.5% longer than the best.
    EXPECT_NEAR(wayLength(wide, {-9e4, 300, 0}, {9e4, 300, 0}), 18e4, 0.015 * 18e4);
}

TEST(NavBake, SeesAHoleAndAPostInOpenGround) {
    Mesh mesh;
    addSheet(mesh, {-2e4, -2e4, 0}, {4e4, 0, 0}, {0, 4e4, 0}, 100, 100);
    constexpr std::ptrdiff_t kHole = std::ptrdiff_t{6} * 7070;  // the cell from (8000, 8000)
    mesh.indices.erase(mesh.indices.begin() + kHole, mesh.indices.begin() + kHole + 6);
    addSheet(mesh, {-9000, -9100, 0}, {0, 200, 0}, {0, 0, 200});
    const NavMesh baked = bakeMeshOf(mesh);
    EXPECT_GT(wayLength(baked, {7900, 8200, 0}, {8500, 8200, 0}), 850);
    EXPECT_GT(wayLength(baked, {-9100, -9000, 0}, {-8900, -9000, 0}), 320);
}

TEST(NavBake, WorksFarFromZero) {
    constexpr Vec3d kFar = {5e7, -5e7, 3e6};
    Mesh mesh = makeWalledYard({400, 600});
    const float expected = wayLength(bakeMeshOf(mesh), kWest, kEast);
    translate(mesh, kFar);
    EXPECT_NEAR(wayLength(bakeMeshOf(mesh), kFar + kWest, kFar + kEast), expected, 5);
}

TEST(NavBake, HeedsCollisionLayers) {
    Level level = makeLevel(makeFloor(500));
    must(level.add(bakeBlock({-10, -500, 0}, {10, 500, 300}), {.layers = 2}));
    EXPECT_FALSE(hasWay(must(NavMesh::bake(level)), kWest, kEast));
    EXPECT_TRUE(hasWay(must(NavMesh::bake(level, {.collisionLayers = 1})), kWest, kEast));
}

TEST(NavBake, TakesAHostsMeshAsItIs) {
    Mesh host;
    addSheet(host, {-400, -50, 0}, {100, 0, 0}, {0, 500, 0});
    addSheet(host, {-300, 440, 0}, {600, 0, 0}, {0, 10, 0});
    addSheet(host, {300, -50, 0}, {100, 0, 0}, {0, 500, 0});
    Level level = makeLevel(makeFloor(1000));
    EXPECT_TRUE(isRefused(NavMesh::bake(level, {}, {.usesHostMesh = true}), "no piece whose layers are 0"));
    must(level.add(must(Piece::bake(host.triangles())), {.layers = 0}));
    EXPECT_NEAR(wayLength(must(NavMesh::bake(level, {}, {.usesHostMesh = true})), kWest, kEast),
                440 + 600 + 440, 40);
    EXPECT_NEAR(wayLength(must(NavMesh::bake(level)), kWest, kEast), 600, 1);
}

TEST(NavBake, GivesTheSameBitsEverywhere) {
    const Mesh terrain = makeTerrain(32);
    const auto lengthsOn = [&](const Runtime& runtime) {
        const Level level = makeLevel(terrain, runtime);
        std::vector<Vec3d> ends(101);
        must(level.scatter({}, 1, ends));
        std::vector<float> lengths(100);
        const NavMesh mesh = must(NavMesh::bake(level, {.maxDropHeight = 300}));
        must(mesh.distances({ends.data(), 100}, {&ends[1], 100}, lengths));
        return std::pair(lengths, mesh.stats().area);
    };
    BackwardExecutor backward(3);
    const auto expected = lengthsOn({.executor = &backward});
    for (const Isa isa : supportedIsas())
        EXPECT_EQ(lengthsOn({.executor = &serialExecutor(), .isa = isa}), expected);
}

TEST(NavBake, RefusesWhatItCannotBake) {
    const Level level = makeLevel(makeTerrain(32));
    EXPECT_TRUE(isRefused(NavMesh::bake(must(Level::create())), "no floor"));
    EXPECT_TRUE(isRefused(NavMesh::bake(makeLevel(makeSlope(60, 300))), "no floor"));
    EXPECT_TRUE(
        isRefused(NavMesh::bake(level, {}, {.maxTiles = 3}), "more than 3 tiles", ErrorCode::LimitExceeded));
    EXPECT_TRUE(isRefused(NavMesh::bake(level, {.radius = 400, .halfHeight = 400}), "raise the cell size",
                          ErrorCode::LimitExceeded));
    EXPECT_TRUE(isRefused(NavMesh::bake(level, {}, {.cellSize = std::nanf("")}), "cellSize"));
    EXPECT_TRUE(
        isRefused(NavMesh::bake(level, {}, {.surfaces = std::array{SurfaceCost{7, 0}}}), "surface 7"));
    EXPECT_TRUE(
        isRefused(NavMesh::bake(level, {}, {.surfaces = std::array{SurfaceCost{7, 2}, SurfaceCost{7, 3}}}),
                  "two costs"));
    EXPECT_TRUE(
        isRefused(NavMesh::bake(level, {}, {.links = std::array{NavLink{.extraCost = -1}}}), "link 0"));
}

TEST(NavBake, LeaksNothingWhenMemoryRunsOut) {
    CountingAllocator allocator;
    const Level level = makeLevel(makeWalledYard({-100, 100}, 200), {&serialExecutor(), &allocator});
    const std::size_t before = allocator.liveBytes;
    for (std::size_t more = 0;; more += 7) {
        allocator.allowed = allocator.allocations + more;
        const Result<NavMesh> mesh = NavMesh::bake(level);
        if (mesh) break;
        ASSERT_EQ(mesh.status().code(), ErrorCode::OutOfMemory);
        ASSERT_EQ(allocator.liveBytes, before);
    }
    EXPECT_EQ(allocator.liveBytes, before);
}

}  // namespace
}  // namespace throng::testing
