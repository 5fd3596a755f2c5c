// The public helpers that no system's tests reach.
#include <gtest/gtest.h>

#include "tests/support/must.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/arena.hpp"
#include "throng/hash.hpp"
#include "throng/octree.hpp"
#include "throng/random.hpp"

namespace throng::testing {
namespace {

TEST(Helpers, AnArenaThatIsResetAllocatesNothingForTheSameCalls) {
    CountingAllocator allocator;
    Arena arena(allocator);
    const auto frame = [&] {
        for (const std::vector<std::size_t>& sizes :
             {std::vector<std::size_t>{100'000, 50'000, 200'000}, {150'000, 7}}) {
            std::vector<std::span<std::size_t>> spans;
            for (const std::size_t size : sizes)
                std::ranges::fill(spans.emplace_back(arena.allocate<std::size_t>(size)), size);
            for (const std::span<std::size_t> span : spans)
                EXPECT_EQ(std::ranges::count(span, span.size()), std::ssize(span));
            arena.reset();
        }
    };
    frame();
    const std::size_t before = allocator.allocations;
    frame();
    EXPECT_EQ(allocator.allocations, before);
}

TEST(Helpers, HashedWordsTakeAnyNumber) {
    const auto hashWithOneAt = [](int place) {
        HashedWords words;
        for (int i = 0; i < 1000; ++i) words.add(i == place ? 1 : 0);
        return words.hash(0);
    };
    for (const int place : {0, 255, 256, 999}) EXPECT_NE(hashWithOneAt(place), hashWithOneAt(-1)) << place;
    EXPECT_EQ(hashBytes("", 0), 0xEF46DB3751D8E999U);  // XXH64's published value
}

TEST(Helpers, AnOctreesNodesHoldEachObjectOnce) {
    Octree tree = must(Octree::create());
    EXPECT_EQ(tree.topNodes().count + tree.leafCount(), 0U);
    std::vector<Vec3> points(1000);
    for (std::size_t i = 0; i < 3 * points.size(); ++i)
        points[i / 3][static_cast<int>(i % 3)] = static_cast<float>(1000 * randomUnit(1, i));
    must(tree.rebuild({Strided<const Vec3>(points)}));

    std::vector<int> visits(points.size());
    std::vector<OctreeNode> open = {{{{0, 0, 0}, {1000, 1000, 1000}}, tree.topNodes()}};
    const auto holds = [](const Bounds& box, Vec3 point) {
        const Vec3 above = point - box.min, below = box.max - point;
        return std::min({above.x, above.y, above.z, below.x, below.y, below.z}) >= 0;
    };
    while (!open.empty()) {
        const auto [box, children] = open.back();
        open.pop_back();
        for (std::uint32_t index = children.first; index < children.first + children.count; ++index) {
            const OctreeNode node = tree.node(index);
            EXPECT_TRUE(holds(box, node.box.min) && holds(box, node.box.max));
            if (index >= tree.leafCount()) open.push_back(node);
            for (std::uint32_t i = 0; index < tree.leafCount() && i < node.children.count; ++i) {
                const OctreeObject object = tree.object(node.children.first + i);
                EXPECT_TRUE(object.position == points.at(object.id) && holds(node.box, object.position));
                ++visits[object.id];
            }
        }
    }
    EXPECT_EQ(visits, std::vector<int>(points.size(), 1));
}

}  // namespace
}  // namespace throng::testing
