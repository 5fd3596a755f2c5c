// Rays and sweeps, against plain double-precision geometry.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/dice.hpp"
#include "tests/support/levels.hpp"
#include "tests/support/must.hpp"
#include "tests/support/reference_geometry.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

std::vector<CastHit> castAll(const Level& level, const std::vector<Cast>& casts) {
    std::vector<CastHit> hits(casts.size());
    must(level.cast(casts, hits));
    return hits;
}

Vec3d centerAt(const Cast& cast, double travelled) {
    const Vec3d direction = {cast.direction.x, cast.direction.y, cast.direction.z};
    return cast.origin + direction * (travelled / std::sqrt(dot(direction, direction)));
}

/// From the shape's surface, on the way between two points of its path, to the nearest triangle. For a
/// capsule it is exact only where the two are one.
double gapAlong(const std::vector<Triangle>& triangles, const Cast& cast, double from, double to) {
    const double halfAxis = std::max(cast.halfHeight - cast.radius, 0.0F);
    const Vec3d up = {0, 0, halfAxis};
    const Vec3d a = centerAt(cast, from);
    const Vec3d b = centerAt(cast, to);
    double least = 1e9;
    for (const Triangle& triangle : triangles) {
        least = std::min(least, distance(b - up, b + up, triangle));
        for (const double share : {-1.0, 0.0, 1.0})
            least = std::min(least, distance(a + up * share, b + up * share, triangle));
    }
    return least - cast.radius;
}

TEST(LevelCasts, StopAtTheFirstTriangleOfPlacedPiecesOnEveryInstructionSet) {
    Dice dice(5);
    const auto point = [&](double reach) {
        return Vec3d{dice.between(-reach, reach), dice.between(-reach, reach), dice.between(-reach, reach)};
    };
    Mesh soup;
    for (int i = 0; i < 60; ++i) {
        const Vec3d corner = point(600);
        addTriangle(soup, corner, corner + point(400), corner + point(400));
    }
    // One copy where it is, and one far away and turned a quarter about X.
    const Vec3d far = {5e7, -3e7, 1e6};
    std::vector<Triangle> triangles = trianglesOf(soup);
    for (Triangle triangle : trianglesOf(soup)) {
        for (Vec3d& corner : triangle) corner = far + Vec3d{corner.x, -corner.z, corner.y};
        triangles.push_back(triangle);
    }
    std::vector<Cast> casts(240);
    for (std::size_t i = 0; i < casts.size(); ++i) {
        const Vec3d from = point(1200);
        const Vec3d toward = point(400) - from;
        const float radius = i % 3 == 0 ? 0 : static_cast<float>(dice.between(1, 80));
        casts[i] = {i % 2 == 0 ? from : from + far,
                    {static_cast<float>(toward.x), i % 7 == 0 ? 0 : static_cast<float>(toward.y),
                     static_cast<float>(toward.z)},
                    2000,
                    radius,
                    i % 3 == 2 ? 2.5F * radius : 0};
    }
    const auto hitsOn = [&](Isa isa) {
        Level level = makeLevel(soup, {.isa = isa});
        must(level.add(must(Piece::bake(soup.triangles())), {{far, {1, 0, 0, 1}}, 9}));
        return castAll(level, casts);
    };
    const std::vector<CastHit> hits = hitsOn(Isa::Scalar);
    for (const Isa isa : supportedIsas()) EXPECT_TRUE(hitsOn(isa) == hits) << name(isa);

    int met = 0;
    for (std::size_t i = 0; i < casts.size(); ++i) {
        const Cast& cast = casts[i];
        const double end = hits[i] ? hits[i].distance : cast.length;
        if (end > 0.05) {
            ASSERT_GT(gapAlong(triangles, cast, 0, end - 0.05), cast.radius > 0 ? -0.003 : 0) << i;
        }
        if (!hits[i]) continue;
        ++met;
        ASSERT_LT(gapAlong(triangles, cast, end, end), 0.003) << i;
        ASSERT_EQ(hits[i].surface, i % 2 == 0 ? 0U : 9U);
        ASSERT_NEAR(dot(hits[i].normal, hits[i].normal), 1, 1e-4);
        ASSERT_TRUE(end == 0 || dot(hits[i].normal, cast.direction) < 0);
    }
    EXPECT_GT(met, 100);
    EXPECT_LT(met, 230);
}

TEST(LevelCasts, NoRaySlipsThroughAnEdgeOrAVertex) {
    Mesh terrain;
    addSheet(terrain, {-1000, -1000, 0}, {2000, 30, 0}, {-30, 2000, 0}, 17, 13);
    for (Vec3d& vertex : terrain.vertices) vertex.z = 20 * std::sin(vertex.x) * std::cos(vertex.y);
    const Level level = makeLevel(terrain);
    std::vector<Cast> casts;
    for (const Triangle& triangle : trianglesOf(terrain)) {
        for (const Vec3d target : {triangle[0], (triangle[0] + triangle[1]) * 0.5}) {
            if (std::max(std::abs(target.x), std::abs(target.y)) > 900) continue;
            for (const Vec3 way : {Vec3{0, 0, -1}, Vec3{0.125F, -0.25F, -1}})
                casts.push_back({target - Vec3d{way.x, way.y, way.z} * 1e5, way});
        }
    }
    const std::vector<CastHit> hits = castAll(level, casts);
    for (std::size_t i = 0; i < casts.size(); ++i)
        ASSERT_LE(hits[i].distance, 1e5 * std::sqrt(dot(casts[i].direction, casts[i].direction)) + 0.1) << i;
}

TEST(LevelCasts, HeedLengthAndLayersAndNameThePlacement) {
    Level level = must(Level::create());
    EXPECT_FALSE(castAll(level, {{{}, {1, 0, 0}}})[0]);
    const Piece box = must(Piece::bake(BoxDef{{}, {50, 50, 50}}));
    const Placement gone = must(level.add(box, {{{100, 0, 0}}}));
    const Placement near = must(level.add(box, {{{300, 0, 0}}, 4, 1}));
    const Placement beyond = must(level.add(box, {{{600, 0, 0}}, 5, 2}));
    must(level.remove(gone));
    const Vec3 ahead = {1, 0, 0};
    const std::vector<CastHit> hits = castAll(
        level,
        {{{}, ahead}, {.direction = ahead, .layers = 2}, {{}, ahead, 249}, {{240, 0, 0}, {0, 1, 0}, 10, 20}});
    EXPECT_EQ(hits[0], (CastHit{hits[0].distance, {-1, 0, 0}, near, 4}));
    EXPECT_NEAR(hits[0].distance, 250, 1e-3);
    EXPECT_EQ(hits[1].placement, beyond);
    EXPECT_FALSE(hits[2]);
    EXPECT_EQ(hits[3].distance, 0);

    std::vector<CastHit> two(2);
    EXPECT_TRUE(isRefused(level.cast(std::vector<Cast>{{{}, ahead}, {}}, two), "cast 1: the direction"));
    EXPECT_TRUE(isRefused(level.cast(std::vector<Cast>(2, {{}, ahead, 1, 20, 10}), two), "halfHeight is 10"));
    EXPECT_TRUE(isRefused(level.cast({}, two), "2 hits to fill for 0"));
}

}  // namespace
}  // namespace throng::testing
