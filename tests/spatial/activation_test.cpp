#include "throng/activation.hpp"

#include <set>

#include "tests/spatial/helpers.hpp"
#include "throng/morton.hpp"

namespace throng::testing {
namespace {

Ids copyOf(std::span<const std::uint32_t> ids) { return {ids.begin(), ids.end()}; }

TEST(Activation, ANodeRegionWakesAllThatTouchItsNode) {
    // The node runs from (250, 400, 0) to (500, 600, 175).
    const MortonGrid grid = must(MortonGrid::create({{{}, {1000, 800, 700}}, 4}));
    const NodeRegion region[] = {{{300, 400, 50}, {400, 500, 100}}};
    const Vec3 positions[] = {{260, 590, 170}, {500, 600, 175}, {501, 500, 100}, {530, 500, 100}};
    const Extent extents[] = {{}, {}, {}, Extent::capsule(34, 88)};
    Activation activation = must(Activation::create());
    must(activation.update(treeOf({.positions = positions, .extents = extents}),
                           {.nodes = region, .grid = &grid}));
    EXPECT_EQ(copyOf(activation.active()), (Ids{0, 1, 3}));
    EXPECT_EQ(copyOf(activation.entered()), (Ids{0, 1, 3}));
    EXPECT_TRUE(activation.left().empty());

    must(activation.update(treeOf({}), {.nodes = region, .grid = &grid}));
    EXPECT_EQ(copyOf(activation.left()), (Ids{0, 1, 3}));
    EXPECT_TRUE(activation.active().empty());
}

TEST(Activation, FollowsOverlappingRegionsOverAMovingCrowd) {
    Dice dice(20);
    std::vector<Vec3> points = makePoints(Layout::Flat, 6000, dice);
    Ids groups(points.size());
    for (std::uint32_t& group : groups) group = 1U << dice.below(3);
    Activation activation = must(Activation::create());
    std::set<std::uint32_t> active;
    for (int tick = 0; tick < 6; ++tick) {
        // Whole coordinates keep the reference's arithmetic exact.
        for (Vec3& point : points)
            point = {std::floor(point.x + dice.between(-50, 50)), std::floor(point.y), 0};
        const auto shift = static_cast<float>(100 * tick);
        const Sphere spheres[] = {{{shift, 0, 0}, 900}, {{0, -shift, 0}, 200}};
        const Bounds boxes[] = {{{-900, shift, -1}, {-200, 900, 1}}};
        must(activation.update(treeOf({.positions = points, .groups = groups}),
                               {.spheres = spheres, .boxes = boxes, .mask = 3}));

        Ids entered;
        Ids left;
        for (std::uint32_t id = 0; id < points.size(); ++id) {
            const Vec3 point = points[id];
            bool inside = point.x >= -900 && point.x <= -200 && point.y >= shift && point.y <= 900;
            for (const auto& [center, radius] : spheres)
                inside |= dot(point - center, point - center) <= radius * radius;
            if (inside && groups[id] != 4) {
                if (active.insert(id).second) entered.push_back(id);
            } else if (active.erase(id) != 0) {
                left.push_back(id);
            }
        }
        EXPECT_EQ(copyOf(activation.active()), Ids(active.begin(), active.end()));
        EXPECT_EQ(copyOf(activation.entered()), entered);
        EXPECT_EQ(copyOf(activation.left()), left);
    }
}

TEST(Activation, ARefusedUpdateChangesNothing) {
    Dice dice(21);
    CountingAllocator allocator;
    const Octree tree = treeOf({makePoints(Layout::Flat, 500, dice)}, {.allocator = &allocator});
    Activation activation = must(Activation::create(&allocator));
    const Sphere small[] = {{{}, 300}};
    must(activation.update(tree, {small}));
    const Ids before = copyOf(activation.active());

    const MortonGrid grid = must(MortonGrid::create({kSetBox}));
    const NodeRegion nodes[] = {{}, {{kNan, 0, 0}, {}}};
    const Bounds inverted[] = {{{1, 1, 1}, {}}};
    EXPECT_TRUE(isRefused(activation.update(tree, {.nodes = nodes}), "need a grid"));
    EXPECT_TRUE(isRefused(activation.update(tree, {.nodes = nodes, .grid = &grid}), "node region 1"));
    EXPECT_TRUE(isRefused(activation.update(tree, {small, inverted}), "box 0"));

    const Sphere large[] = {{{}, 5000}, {{}, 600}};
    for (allocator.allowed = allocator.allocations; !activation.update(tree, {large}); ++allocator.allowed) {
        EXPECT_EQ(copyOf(activation.active()), before);
        EXPECT_EQ(copyOf(activation.entered()), before);
    }
    EXPECT_EQ(activation.entered().size(), 500 - before.size());

    allocator.allowed = 0;
    must(activation.update(tree, {small}));
    EXPECT_EQ(activation.left().size(), 500 - before.size());
}

}  // namespace
}  // namespace throng::testing
