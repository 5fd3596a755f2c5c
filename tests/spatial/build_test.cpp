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
    std::vector<Extent> extents(203);
    for (const Extent bad : {inverted, Extent::sphere(kNan), Extent::box({0, 2e12F, 0})}) {
        extents[202] = bad;
        EXPECT_TRUE(isRefused(tree.rebuild({.positions = points, .extents = extents}), "extent 202"));
    }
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

/// Runs tasks backward, and keeps how many each call had.
struct BarrierLog final : Executor {
    [[nodiscard]] int threadCount() const override { return 16; }
    void run(std::uint32_t count, Task task, void* context) override {
        tasks.push_back(count);
        while (count > 0) task(context, --count);
    }

    std::vector<std::uint32_t> tasks;
};

TEST(OctreeBuild, ACrowdTakesFourRoundsOfManyTasksWhereverItStands) {
    Dice dice(9);
    BarrierLog log;
    treeOf({makePoints(Layout::Flat, 4000, dice)}, {&log});
    EXPECT_TRUE(log.tasks.empty());
    // In the second box the crowd is a speck.
    for (const float reach : {1e3F, 1e5F}) {
        log.tasks.clear();
        treeOf({.positions = makePoints(Layout::Flat, 20000, dice),
                .box = Bounds{{-1e3F, -1e3F, 0}, {reach, reach, 0}}},
               {&log});
        ASSERT_EQ(log.tasks.size(), 4U);
        EXPECT_GE(std::ranges::min(log.tasks), 32U);
    }
}

/// The box around the objects below these nodes. Each node's own must be that, give or take its margin.
Bounds walk(const Octree& tree, OctreeRange nodes, std::uint32_t& nextObject) {
    constexpr Bounds kNothing = {{1e9F, 1e9F, 1e9F}, {-1e9F, -1e9F, -1e9F}};
    const auto include = [](Bounds& box, Vec3 low, Vec3 high) {
        for (int axis = 0; axis < 3; ++axis) {
            box.min[axis] = std::min(box.min[axis], low[axis]);
            box.max[axis] = std::max(box.max[axis], high[axis]);
        }
    };
    Bounds all = kNothing;
    for (std::uint32_t index = nodes.first; index < nodes.first + nodes.count; ++index) {
        const OctreeNode node = tree.node(index);
        const bool isLeaf = index < tree.leafCount();
        Bounds box = isLeaf ? kNothing : walk(tree, node.children, nextObject);
        if (isLeaf && node.children.first != nextObject)
            ADD_FAILURE() << "leaf " << index << " is out of order";
        for (std::uint32_t left = isLeaf ? node.children.count : 0; left > 0; --left) {
            const OctreeObject object = tree.object(nextObject++);
            const float radius = object.extent.radius;
            const Vec3 reach = object.extent.halfSize + Vec3{radius, radius, radius};
            include(box, object.position - reach, object.position + reach);
        }
        for (int axis = 0; axis < 3; ++axis) {
            for (const float margin :
                 {box.min[axis] - node.box.min[axis], node.box.max[axis] - box.max[axis]}) {
                if (margin < 0 || margin > 0.02F)
                    ADD_FAILURE() << "node " << index << " is off by " << margin;
            }
        }
        include(all, box.min, box.max);
    }
    return all;
}

TEST(OctreeBuild, EveryObjectIsCopiedOnceUnderTightBoxes) {
    Dice dice(10);
    Octree tree = treeOf({});
    for (const Layout layout : kLayouts) {
        for (const std::size_t count : {4095, 4096, 9001}) {
            const std::vector<Vec3> points = makePoints(layout, count, dice);
            const Columns columns(points);
            Ids ids(count), groups(count);
            std::iota(ids.rbegin(), ids.rend(), 7);
            std::ranges::generate(groups, [&] { return 1U << dice.below(32); });
            // The same capsule for all, and then for all but the last.
            std::vector<Extent> extents(count, Extent::capsule(30, 90));
            for (const Extent last : {extents[0], Extent::box({5, 70, 1})}) {
                extents.back() = last;
                must(tree.rebuild({columns.positions(), ids, groups, extents, kSetBox}));
                for (std::size_t place = 0; place < count; ++place) {
                    const OctreeObject object = tree.object(place);
                    const std::uint32_t index = tree.order()[place];
                    ASSERT_TRUE(object.id == ids[index] && object.position == points[index] &&
                                object.groups == groups[index] &&
                                object.extent.halfSize == extents[index].halfSize &&
                                object.extent.radius == extents[index].radius)
                        << place;
                }
                std::uint32_t reached = 0;
                walk(tree, tree.topNodes(), reached);
                ASSERT_EQ(reached, count);
            }
        }
    }
}

/// Each spot has a chance of being sampled, and then floods the sample.
TEST(OctreeBuild, HalfOfACrowdMayShareOneSpot) {
    Dice dice(11);
    std::vector<Vec3> points = makePoints(Layout::Flat, 4200, dice);
    BarrierLog log;
    Octree tree = treeOf({}, {&log});
    int flooded = 0;
    for (int trial = 0; trial < 300; ++trial) {
        std::fill_n(points.begin(), 2100, dice.within(1000));
        log.tasks.clear();
        must(tree.rebuild({.positions = points, .box = kSetBox}));
        flooded += log.tasks.size() == 1 ? 1 : 0;
        std::uint32_t reached = 0;
        walk(tree, tree.topNodes(), reached);
        ASSERT_EQ(reached, points.size());
    }
    EXPECT_GT(flooded, 0);
    EXPECT_LT(flooded, 20);
}

}  // namespace
}  // namespace throng::testing
