#include <algorithm>
#include <numeric>

#include "tests/spatial/helpers.hpp"
#include "throng/morton.hpp"

namespace throng::testing {
namespace {

Ids orderOf(const Octree& tree) { return {tree.order().begin(), tree.order().end()}; }

TEST(OctreeBuild, OrderIsOnePermutationOnEveryRuntime) {
    Dice dice(3);
    for (const Layout layout : kLayouts) {
        for (const std::size_t count : {0, 1, 17, 1001, 40003}) {
            const std::vector<Vec3> points = makePoints(layout, count, dice);
            const Columns columns(points);
            Ids order = orderOf(treeOf({.positions = points, .box = kSetBox}));
            for (const Runtime& runtime : everyRuntime()) {
                EXPECT_EQ(orderOf(treeOf({.positions = columns.positions(), .box = kSetBox}, runtime)),
                          order);
            }
            Ids indices(count);
            std::iota(indices.begin(), indices.end(), 0);
            std::ranges::sort(order);
            EXPECT_EQ(order, indices);
        }
    }
}

TEST(OctreeBuild, OrderIsWithinALeafOfMortonOrder) {
    const Bounds box = {{-1024, -1024, -1024}, {1024, 1024, 1024}};
    Dice dice(4);
    const std::vector<Vec3> points = makePoints(Layout::Random, 50000, dice);
    Ids codes(points.size());
    must(must(MortonGrid::create({box})).encode(points, codes));
    const Ids order = orderOf(treeOf({.positions = points, .box = box}));
    for (std::size_t place = 16; place < order.size(); ++place) {
        ASSERT_LE(codes[order[place - 16]], codes[order[place]]) << place;
    }
}

TEST(OctreeBuild, AFarPointDoesNotCoarsenTheOrder) {
    Dice dice(5);
    std::vector<Vec3> points = makePoints(Layout::Flat, 40000, dice);
    points.push_back({1e11F, 1e11F, 1e11F});
    const Ids order = orderOf(treeOf({points}));
    double path = 0;
    for (std::size_t place = 1; place < 40000; ++place) {
        const Vec3 step = points[order[place]] - points[order[place - 1]];
        path += std::sqrt(dot(step, step));
    }
    // Neighbours stand 10 apart, and a random step is about 1,000.
    EXPECT_LT(path / 40000, 25);
}

TEST(OctreeBuild, SortedInputStaysInPlace) {
    Dice dice(6);
    const std::vector<Vec3> points = makePoints(Layout::Flat, 40000, dice);
    std::vector<Vec3> sorted;
    for (const std::uint32_t index : orderOf(treeOf({points}))) sorted.push_back(points[index]);
    EXPECT_TRUE(std::ranges::is_sorted(orderOf(treeOf({sorted}))));
}

TEST(OctreeBuild, CountsPositionsOutsideItsBox) {
    const Vec3 points[] = {{1000, 0, 0}, {1001, 0, 0}, {0, 0, -2000}};
    EXPECT_EQ(treeOf({.positions = points, .box = kSetBox}).outsideCount(), 2U);
    EXPECT_EQ(treeOf({points}).outsideCount(), 0U);
}

TEST(OctreeBuild, ARefusalLeavesTheTreeAsItWas) {
    Dice dice(7);
    Octree tree = treeOf({makePoints(Layout::Random, 100, dice)});
    const Ids before = orderOf(tree);

    std::vector<Vec3> points = makePoints(Layout::Random, 203, dice);
    const Ids tooFew(5);
    const Extent inverted = Extent::capsule(34, 20);
    EXPECT_TRUE(isRefused(tree.rebuild({points, tooFew}), "5 ids"));
    EXPECT_TRUE(isRefused(tree.rebuild({.positions = points, .groups = tooFew}), "5 group masks"));
    EXPECT_TRUE(isRefused(
        tree.rebuild({.positions = points, .extents = Strided<const Extent>::repeat(inverted, 203)}),
        "extent 0"));
    EXPECT_TRUE(isRefused(tree.rebuild({.positions = points, .box = Bounds{{1, 0, 0}, {}}}), "box"));
    EXPECT_TRUE(isRefused(tree.reserve(kMaxOctreeObjects + 1), "limit", ErrorCode::LimitExceeded));
    for (const float bad : {kNan, std::numeric_limits<float>::infinity(), -2e12F}) {
        points[201].y = bad;
        EXPECT_TRUE(isRefused(tree.rebuild({points}), "position 201"));
        EXPECT_TRUE(isRefused(tree.rebuild({.positions = points, .box = kSetBox}), "position 201"));
    }
    const Vec3 onlyNan[] = {{kNan, kNan, kNan}};
    EXPECT_TRUE(isRefused(tree.rebuild({onlyNan}), "position 0"));
    EXPECT_EQ(orderOf(tree), before);
}

TEST(OctreeBuild, AllocatesNothingOnceReserved) {
    CountingAllocator allocator;
    {
        Octree tree = must(Octree::create({.allocator = &allocator}));
        must(tree.reserve(40000));
        EXPECT_EQ(tree.memoryBytes(), allocator.liveBytes);
        allocator.allowed = allocator.allocations;
        Dice dice(8);
        for (const Layout layout : kLayouts)
            EXPECT_TRUE(tree.rebuild({makePoints(layout, 40000, dice)}).ok());

        const Ids before = orderOf(tree);
        EXPECT_EQ(tree.rebuild({makePoints(Layout::Flat, 40001, dice)}).code(), ErrorCode::OutOfMemory);
        EXPECT_EQ(orderOf(tree), before);
        EXPECT_EQ(Octree::create({.allocator = &allocator}).status().code(), ErrorCode::OutOfMemory);
    }
    EXPECT_EQ(allocator.liveBytes, 0U);
}

TEST(OctreeBuild, OnlyLargeInputsLeaveTheCallingThread) {
    BackwardExecutor executor(2);
    Dice dice(9);
    Octree tree = treeOf({makePoints(Layout::Flat, 10000, dice)}, {&executor});
    EXPECT_EQ(executor.fullRuns(), 0);
    must(tree.rebuild({makePoints(Layout::Flat, 40000, dice)}));
    EXPECT_GT(executor.fullRuns(), 0);
}

}  // namespace
}  // namespace throng::testing
