// Pieces, placements and scattering, seen through the characters that stand on them.
#include "throng/level.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tests/support/crowd.hpp"
#include "tests/support/must.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

Piece slab(Vec3d halfSize = {500, 500, 10}) {
    return must(Piece::bake(BoxDef{{0, 0, -halfSize.z}, halfSize}));
}

Level levelOf(const Piece& piece, const PlacementDef& def = {}) {
    Level level = must(Level::create());
    must(level.add(piece, def));
    return level;
}

TEST(Piece, RefusesBadTriangles) {
    const std::vector<Vec3d> vertices = {{0, 0, 0}, {100, 0, 0}, {0, 100, 0}, {0, kNan, 0}, {7e7, 0, 0}};
    const auto bake = [&](const std::vector<std::uint32_t>& indices) {
        return Piece::bake(TrianglesDef{vertices, indices});
    };
    EXPECT_TRUE(isRefused(bake({}), "no triangles"));
    EXPECT_TRUE(isRefused(bake({0, 1}), "2 indices"));
    EXPECT_TRUE(isRefused(bake({0, 1, 5}), "5"));
    EXPECT_TRUE(isRefused(bake({0, 1, 3}), "vertex 3"));
    EXPECT_TRUE(isRefused(bake({0, 1, 1}), "any area"));
    EXPECT_TRUE(isRefused(bake({0, 4, 2}), "the limit for one piece", ErrorCode::LimitExceeded));
    EXPECT_EQ(must(bake({0, 1, 2, 0, 1, 1})).triangleCount(), 1U);
}

TEST(Piece, RefusesBadBoxesAndHeightfields) {
    EXPECT_TRUE(isRefused(Piece::bake(BoxDef{{}, {1, -1, 1}}), "half size is -1"));
    EXPECT_TRUE(isRefused(Piece::bake(BoxDef{{}, {1, 1, 1}, {0, 0, 0, 0}}), "rotation"));
    std::vector<float> heights(6);
    EXPECT_TRUE(isRefused(Piece::bake(HeightfieldDef{{}, 100, 100, 2, 2, heights}), "6 heights"));
    EXPECT_TRUE(isRefused(Piece::bake(HeightfieldDef{{}, 0, 100, 2, 3, heights}), "X spacing"));
    heights[4] = std::numeric_limits<float>::infinity();
    EXPECT_TRUE(isRefused(Piece::bake(HeightfieldDef{{}, 100, 100, 2, 3, heights}), "sample 4"));
}

TEST(Piece, StaysCompactWithHugeGroundAndDenseProps) {
    Mesh mesh = makeTerrain(64);
    addSheet(mesh, {-8e5, -8e5, -2000}, {16e5, 0, 0}, {0, 16e5, 0});
    CountingAllocator allocator;
    {
        const Piece piece = must(Piece::bake(mesh.triangles(), &allocator));
        EXPECT_LE(allocator.liveBytes, 256 * mesh.triangleCount() + (1U << 20));
        EXPECT_NEAR(static_cast<double>(piece.memoryBytes()), static_cast<double>(allocator.liveBytes), 256);
    }
    EXPECT_EQ(allocator.liveBytes, 0U);
}

TEST(Level, AHeightfieldRisesAlongItsRows) {
    const std::vector<float> heights = {0, 0, 0, 300, 300, 300};  // 3 in 4
    Crowd crowd(levelOf(must(Piece::bake(HeightfieldDef{{1000, 0, 50}, 200, 400, 3, 2, heights}))));
    EXPECT_EQ(crowd.world.level().bounds(), (Boundsd{{1000, 0, 50}, {1400, 400, 350}}));
    crowd.spawn({{1200, 200, 400}});
    crowd.step(60);
    // A ball on a slope rests r (1 / cos - 1) above the ground beneath its centre.
    EXPECT_NEAR(crowd[0].feet.z, 200 + 34 * 0.25 + kFloorGap, 0.3);
}

TEST(Level, PlacementsMoveAndTurnOnePiece) {
    const Piece plank = slab({500, 50, 10});
    Level level = levelOf(plank, {{{0, 0, 100}}});
    must(level.add(plank, {{{5000, 0, 300}, {0, 0, 1, 1}}}));
    must(level.add(plank, {{{9000, 0, 0}, {1, 0, 0, 0}}}));  // upside down
    EXPECT_EQ(level.triangleCount(), 36U);
    Crowd crowd(std::move(level));
    crowd.spawn({{450, 0, 400}, {5000, 450, 400}, {9000, 0, 400}, {5450, 0, 400}});
    crowd.step(60);
    EXPECT_NEAR(crowd[0].feet.z, 100 + kFloorGap, 0.01);
    EXPECT_NEAR(crowd[1].feet.z, 300 + kFloorGap, 0.01);
    EXPECT_NEAR(crowd[2].feet.z, 20 + kFloorGap, 0.01);
    EXPECT_FALSE(crowd[3].walking());
}

TEST(Level, ManyPiecesUnderOneCapsuleAreAllMet) {
    const Piece tile = slab({2, 2, 1});
    Level level = must(Level::create());
    for (int row = 0; row < 20; ++row) {
        for (int column = 0; column < 80; ++column) must(level.add(tile, {{{4.0 * column, 4.0 * row, 0}}}));
    }
    must(level.add(slab({5, 100, 100}), {{{300, 40, 200}}}));
    Crowd crowd(std::move(level));
    crowd.spawn({{10, 40, kFloorGap}});
    crowd.hold({1, 0, 0});
    for (const Snapshot& state : crowd.trace(60)) ASSERT_NEAR(state.feet.z, kFloorGap, 0.01);
    EXPECT_NEAR(crowd[0].feet.x, 295 - 34, 0.2);
}

TEST(Level, LayersChooseWhoCollides) {
    Level level = levelOf(slab(), {.layers = 1});
    must(level.add(slab(), {.transform = {{0, 0, 300}}, .layers = 2}));
    Crowd crowd(std::move(level));
    crowd.spawn({{0, 0, 400}}, {.collisionLayers = 3});
    crowd.spawn({{0, 0, 400}}, {.collisionLayers = 1});
    crowd.step(90);
    EXPECT_NEAR(crowd[0].feet.z, 300 + kFloorGap, 0.01);
    EXPECT_NEAR(crowd[1].feet.z, kFloorGap, 0.01);
}

TEST(Level, ChangesBetweenStepsReachCachedContacts) {
    Crowd crowd(makeFloor());
    Level& level = crowd.world.level();
    const Placement roof = must(level.add(slab(), {{{0, 0, 300}}}));
    crowd.spawn({{0, 0, 300 + kFloorGap}});
    crowd.step(10);
    must(level.remove(roof));
    EXPECT_TRUE(isRefused(level.remove(roof), "the placement", ErrorCode::StaleHandle));
    EXPECT_EQ(level.bounds().max.z, 0);
    crowd.step(60);
    EXPECT_NEAR(crowd[0].feet.z, kFloorGap, 0.01);

    crowd.hold({1, 0, 0});
    crowd.step(30);
    const double wall = crowd[0].feet.x + 60;
    must(level.add(slab({10, 500, 100}), {{{wall + 10, 0, 200}}}));
    crowd.step(30);
    EXPECT_NEAR(crowd[0].feet.x, wall - 34, 0.2);
}

TEST(Level, ARefusedPlacementChangesNothing) {
    Level level = levelOf(slab());
    const Boundsd bounds = level.bounds();
    EXPECT_TRUE(isRefused(level.add(slab(), {{{kNan, 0, 0}}}), "translation"));
    EXPECT_TRUE(isRefused(level.add(slab(), {{{kMaxCoordinate, 0, 0}}}), "corner"));
    EXPECT_EQ(level.bounds(), bounds);
    EXPECT_EQ(level.triangleCount(), 12U);
}

TEST(Scatter, SpreadsByAreaOverGroundWithRoom) {
    Mesh mesh;
    addSheet(mesh, {0, 0, 0}, {3000, 0, 0}, {0, 2000, 0});
    addSheet(mesh, {5000, 0, 700}, {1000, 0, 0}, {0, 2000, 0}, 20, 20);
    addSheet(mesh, {10000, 0, 0}, {2000, 0, 3000}, {0, 2000, 0});    // too steep
    addSheet(mesh, {20000, 0, 0}, {2000, 0, 0}, {0, 2000, 0});       // too low a ceiling
    addSheet(mesh, {19900, -100, 150}, {0, 2200, 0}, {2200, 0, 0});  // which faces down
    std::vector<Vec3d> feet(4000);
    must(makeLevel(mesh).scatter({}, 1, feet));
    double onLarge = 0;
    for (const Vec3d spot : feet) {
        ASSERT_LE(spot.x, 6000);
        ASSERT_NEAR(spot.z, (spot.x <= 3000 ? 0 : 700) + kFloorGap, 0.01);
        onLarge += spot.x <= 3000 ? 1 : 0;
    }
    EXPECT_NEAR(onLarge / 4000, 0.75, 0.03);

    std::vector<Vec3d> others(feet.size());
    must(makeLevel(mesh).scatter({}, 2, others));
    EXPECT_TRUE(others != feet);
}

TEST(Scatter, AvoidsTheGroundInsideSolids) {
    Mesh mesh = makeFloor(1000);
    addBlock(mesh, {-800, -800, -10}, {800, 800, 500});
    std::vector<Vec3d> feet(500);
    must(makeLevel(mesh).scatter({}, 1, feet));
    for (const Vec3d spot : feet)
        ASSERT_TRUE(spot.z > 500 || std::max(std::abs(spot.x), std::abs(spot.y)) > 800)
            << spot.x << ", " << spot.y << ", " << spot.z;
}

TEST(Scatter, RefusesALevelWithNowhereToStand) {
    std::vector<Vec3d> feet(1);
    EXPECT_TRUE(isRefused(makeLevel(makeSlope(60)).scatter({}, 1, feet), "stand"));
    EXPECT_TRUE(isRefused(must(Level::create()).scatter({}, 1, feet), "stand"));
}

}  // namespace
}  // namespace throng::testing
