#include <algorithm>
#include <numeric>

#include "tests/spatial/brute_force.hpp"
#include "tests/spatial/helpers.hpp"

namespace throng::testing {
namespace {

Ids listOf(const HitLists& hits, std::size_t query = 0) { return {hits[query].begin(), hits[query].end()}; }

Ids within(const Octree& tree, Sphere sphere, const QueryFilter& filter = {}) {
    HitLists hits;
    must(tree.findInSpheres({&sphere, 1}, hits, filter));
    return listOf(hits);
}

RayHit castAt(const Octree& tree, const Ray& ray) {
    RayHit hit;
    must(tree.cast({&ray, 1}, {&hit, 1}));
    return hit;
}

Ids countTo(std::size_t count) {
    Ids ids(count);
    std::iota(ids.begin(), ids.end(), 0);
    return ids;
}

const Vec3 kLine[] = {{40, 0, 0}, {50, 0, 0}, {60, 0, 0}};

TEST(OctreeQuery, BoundariesAreIncluded) {
    const Octree tree = treeOf({kLine});
    EXPECT_EQ(within(tree, {{}, 50}), (Ids{0, 1}));

    HitLists hits;
    const Bounds boxes[] = {{{50, 0, 0}, {60, 0, 0}}};
    must(tree.findInBoxes(boxes, hits));
    EXPECT_EQ(listOf(hits), (Ids{1, 2}));

    const Cone cones[] = {{{}, {1, 0, 0}, 50, 0},
                          {{50, 0, 0}, {3, 0, 0}, 99, 0},
                          {{50, 0, 0}, {0, 1, 0}, 10, 90},
                          {{50, 0, 0}, {1, 0, 0}, 10, 180}};
    must(tree.findInCones(cones, hits));
    EXPECT_EQ(listOf(hits, 0), (Ids{0, 1}));
    EXPECT_EQ(listOf(hits, 1), (Ids{1, 2}));
    EXPECT_EQ(listOf(hits, 2), (Ids{0, 1, 2}));
    EXPECT_EQ(listOf(hits, 3), (Ids{0, 1, 2}));

    must(tree.findPairs(10, hits));
    EXPECT_EQ(listOf(hits, 0), Ids{1});
    EXPECT_EQ(listOf(hits, 1), Ids{2});
    EXPECT_EQ(listOf(hits, 2), Ids{});
}

TEST(OctreeQuery, NearestOrdersByDistanceThenId) {
    const Ids ids = {0xfffffff0, 9, 3};
    const Octree tree = treeOf({kLine, ids});
    Ids found(3);
    Ids nearest(9, 77);
    std::vector<float> distances(9, 77);
    must(tree.findNearest(kLine, {3, 10}, {found, nearest, distances}));
    EXPECT_EQ(found, (Ids{2, 3, 2}));
    EXPECT_EQ(nearest, (Ids{ids[0], 9, 77, 9, 3, ids[0], 3, 9, 77}));
    EXPECT_EQ(distances, (std::vector<float>{0, 10, 77, 0, 10, 10, 0, 10, 77}));

    nearest.resize(3);
    must(tree.findNeighbors({1}, {found, nearest}));
    EXPECT_EQ(nearest, (Ids{9, 3, 9}));
}

TEST(OctreeQuery, NeighborsOnALatticeBreakTiesById) {
    constexpr std::uint32_t kSide = 40;
    std::vector<Vec3> points;
    for (std::uint32_t y = 0; y < kSide; ++y) {
        for (std::uint32_t x = 0; x < kSide; ++x)
            points.push_back({static_cast<float>(x), static_cast<float>(y), 0});
    }
    Ids found(points.size());
    Ids nearest(6 * points.size());
    must(treeOf({points}).findNeighbors({6}, {found, nearest}));
    for (std::uint32_t id = kSide; id < kSide * (kSide - 1); ++id) {
        if (id % kSide == 0 || id % kSide == kSide - 1) continue;
        const auto row = std::span(nearest).subspan(std::size_t{6} * id, 6);
        ASSERT_EQ(Ids(row.begin(), row.end()),
                  (Ids{id - kSide, id - 1, id + 1, id + kSide, id - kSide - 1, id - kSide + 1}));
    }
}

TEST(OctreeQuery, FindsTenThousandCopiesOfAPoint) {
    for (const bool withFarPoint : {false, true}) {
        std::vector<Vec3> points(10000, Vec3{5, 6, 7});
        if (withFarPoint) points.push_back({1e6F, 1e6F, 0});
        const Octree tree = treeOf({points});
        EXPECT_EQ(within(tree, {{5, 6, 7}, 0.01F}), countTo(10000));

        Ids found(points.size());
        Ids nearest(2 * points.size());
        must(tree.findNeighbors({2}, {found, nearest}));
        EXPECT_EQ(Ids(nearest.begin(), nearest.begin() + 8), (Ids{1, 2, 0, 2, 0, 1, 0, 1}));
        EXPECT_EQ(Ids(nearest.end() - 2, nearest.end()), (Ids{0, 1}));
    }
}

TEST(OctreeQuery, ShapesMayShareAnId) {
    const Ids owners = {8, 2, 8};
    const Octree tree = treeOf({kLine, owners});
    EXPECT_EQ(within(tree, {{}, 99}), (Ids{2, 8, 8}));
    EXPECT_EQ(within(tree, {{}, 99}, {.ignoredIds = Ids{8}}), Ids{2});
}

TEST(OctreeQuery, CastsAgainstCharacters) {
    const Vec3 centers[] = {{1000, 0, 88}, {500, 0, 88}};
    const Extent character = Extent::capsule(34, 88);
    const Octree tree =
        treeOf({.positions = centers, .extents = Strided<const Extent>::repeat(character, 2)});
    const auto expectHit = [&](const Ray& ray, std::uint32_t id, float distance, Vec3 normal) {
        const RayHit hit = castAt(tree, ray);
        EXPECT_EQ(hit.id, id);
        EXPECT_NEAR(hit.distance, distance, 1e-3);
        EXPECT_NEAR(dot(hit.normal, normal), 1, 1e-6);
    };
    expectHit({{0, 0, 100}, {2, 0, 0}}, 1, 466, {-1, 0, 0});
    expectHit({{1000, 0, 300}, {0, 0, -1}}, 0, 124, {0, 0, 1});
    // 30 above the cylinder's top, the cap's radius is 16.
    expectHit({{0, 0, 172}, {1, 0, 0}}, 1, 484, {-16.0F / 34, 0, 30.0F / 34});
    expectHit({{0, 30, 88}, {1, 0, 0}, 999, Extent::sphere(16)}, 1, 460, {-0.8F, 0.6F, 0});
    expectHit({{2000, 0, 180}, {-1, 0, 0}, 999, character}, 0, 932, {1, 0, 0});
    expectHit({{500, 10, 88}, {1, 0, 0}}, 1, 0, {0, 1, 0});
    EXPECT_FALSE(castAt(tree, {{0, 0, 100}, {1, 0, 0}, 465}));
    EXPECT_FALSE(castAt(tree, {{0, 0, 177}, {1, 0, 0}}));
    EXPECT_FALSE(castAt(tree, {{0, 0, 100}, {-1, 0, 0}}));
}

TEST(OctreeQuery, RaysHitBothSidesOfAFlatBox) {
    const Vec3 centers[] = {{0.1F, 0, 0}};
    const Extent pane[] = {Extent::box({0, 50, 50})};
    const Octree tree = treeOf({.positions = centers, .extents = pane});
    EXPECT_EQ(castAt(tree, {{-70, -7, 3}, {7, 1, 2}}).normal, (Vec3{-1, 0, 0}));
    EXPECT_EQ(castAt(tree, {{70, -7, 3}, {-7, 1, 2}}).normal, (Vec3{1, 0, 0}));
}

TEST(OctreeQuery, AnEmptyTreeFindsNothing) {
    const Octree tree = must(Octree::create());
    EXPECT_EQ(within(tree, {{}, 99}), Ids{});
    EXPECT_FALSE(castAt(tree, {{}, {1, 0, 0}}));
    Ids found(3, 7);
    Ids nearest(3);
    must(tree.findNearest(kLine, {}, {found, nearest}));
    EXPECT_EQ(found, Ids(3, 0));
    EXPECT_TRUE(tree.findNeighbors({}, {}).ok());
}

TEST(OctreeQuery, MatchesBruteForceOnEveryLayout) {
    Dice dice(10);
    for (const Layout layout : kLayouts) {
        for (const bool withExtents : {false, true}) {
            const Scene scene(layout, 701, withExtents, dice);
            const Octree tree = treeOf(scene.objects());
            for (const Audit audit : kAudits)
                EXPECT_EQ(audit(scene, tree, dice), "") << static_cast<int>(layout);
        }
    }
}

TEST(OctreeQuery, MatchesBruteForceAfterAThreadedBuild) {
    Dice dice(11);
    for (const Layout layout : {Layout::OutOfBounds, Layout::Nested}) {
        const Scene scene(layout, 33001, false, dice);
        EXPECT_EQ(auditSpheres(scene, treeOf(scene.objects()), dice), "");
    }
}

TEST(OctreeQuery, GivesTheSameBitsOnEveryRuntimeAndInEveryBox) {
    Dice dice(12);
    for (const Layout layout : kLayouts) {
        Scene scene(layout, 1201, dice.below(2) == 0, dice);
        const Ids expected = transcript(scene, treeOf(scene.objects()), dice);
        scene.box = Bounds{{-77, -900, 0}, {3000, 50, 9}};
        for (const Runtime& runtime : everyRuntime()) {
            EXPECT_TRUE(transcript(scene, treeOf(scene.objects(), runtime), dice) == expected)
                << name(runtime.isa);
        }
    }
}

TEST(OctreeQuery, ThreadsShareATree) {
    Dice dice(13);
    const Scene scene(Layout::Flat, 1201, true, dice);
    const Octree tree = treeOf(scene.objects());
    Ids results[3];
    {
        std::vector<std::jthread> threads;
        for (Ids& result : results) threads.emplace_back([&] { result = transcript(scene, tree, dice); });
    }
    for (const Ids& result : results) EXPECT_TRUE(result == transcript(scene, tree, dice));
}

TEST(OctreeQuery, ATreeSurvivesGrowthAndARefusedRebuild) {
    Dice dice(14);
    const Scene scene(Layout::Random, 300, false, dice);
    Octree tree = treeOf(scene.objects());
    const Ids before = transcript(scene, tree, dice);
    must(tree.reserve(1000, true));
    EXPECT_FALSE(tree.rebuild({std::vector<Vec3>(5000, Vec3{kNan, 0, 0})}).ok());
    EXPECT_TRUE(transcript(scene, tree, dice) == before);
}

TEST(OctreeQuery, RefusesBadQueriesByIndex) {
    const Octree tree = treeOf({kLine});
    HitLists hits;
    must(tree.findPairs(10, hits));
    const Sphere spheres[] = {{{}, 1}, {{}, -1}};
    const Bounds boxes[] = {{{1, 0, 0}, {}}};
    const Cone cones[] = {{{}, {1, 0, 0}, 5, 181}};
    const Ray rays[] = {{{}, {1, 0, 0}}, {}};
    const Vec3 points[] = {{}, {}, {0, kNan, 0}};
    RayHit rayHits[2];
    Ids three(3);
    EXPECT_TRUE(isRefused(tree.findInSpheres(spheres, hits), "sphere 1's radius is -1"));
    EXPECT_TRUE(isRefused(tree.findInSpheres({spheres, 1}, hits, {three}), "3 masks"));
    EXPECT_TRUE(isRefused(tree.findInBoxes(boxes, hits), "box 0"));
    EXPECT_TRUE(isRefused(tree.findInCones(cones, hits), "cone 0's half angle is 181"));
    EXPECT_TRUE(isRefused(tree.findPairs(kNan, hits), "distance is nan"));
    EXPECT_TRUE(isRefused(tree.cast(rays, rayHits), "ray 1's direction is zero"));
    EXPECT_TRUE(isRefused(tree.findNearest(points, {}, {three, three}), "point 2"));
    EXPECT_TRUE(isRefused(tree.findNearest(kLine, {0}, {three, three}), "nearest objects is 0"));
    EXPECT_TRUE(isRefused(tree.findNeighbors({2}, {three, three}), "3 ids to fill; there must be 6"));
    EXPECT_EQ(listOf(hits, 1), Ids{2});
}

TEST(OctreeQuery, ListsAllocateOnlyToGrow) {
    CountingAllocator allocator;
    const Octree tree = treeOf({kLine}, {.allocator = &allocator});
    const std::size_t treeBytes = allocator.liveBytes;
    for (std::size_t granted = 0; granted < 3; ++granted) {
        HitLists hits;
        allocator.allowed = allocator.allocations + granted;
        EXPECT_EQ(tree.findPairs(10, hits).code(), ErrorCode::OutOfMemory);
        EXPECT_EQ(hits.size(), 0U);

        allocator.allowed += 3;
        must(tree.findPairs(10, hits));
        allocator.allowed = 0;
        must(tree.findPairs(10, hits));
        EXPECT_EQ(listOf(hits, 1), Ids{2});
    }
    EXPECT_EQ(allocator.liveBytes, treeBytes);
}

}  // namespace
}  // namespace throng::testing
