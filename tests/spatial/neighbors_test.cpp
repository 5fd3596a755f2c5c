// The neighbour lists that avoidance and contacts share, against a look at every pair.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/spatial/neighbor_search.hpp"
#include "tests/spatial/point_sets.hpp"
#include "tests/support/must.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

struct Capsules {
    std::vector<Vec3> centers;
    std::vector<Extent> extents;
    std::vector<std::uint32_t> groups;
    std::vector<simd::NeighborQuery> queries = {{}};  ///< each has its own, after that of the hidden

    Capsules(int count, float side, bool mixed) {
        Dice dice(count);
        const auto roll = [&](float low, float high) { return dice.between(low, high); };
        for (int i = 0; i < count; ++i) {
            const float radius = mixed ? roll(10, i % 50 == 0 ? 300 : 60) : 34;
            centers.push_back({roll(0, side), roll(0, side), mixed ? roll(0, 400) : 88});
            extents.push_back(Extent::capsule(radius, radius + 54));
            groups.push_back(mixed ? 1U + i % 7 : 1U);
            queries.push_back(
                mixed ? simd::NeighborQuery{i % 9 == 0 ? 0 : roll(1, 600), roll(0, 50), 3, i % 3 == 0 ? 4 : 0}
                      : simd::NeighborQuery{466, 0, -1, 0});
        }
    }

    [[nodiscard]] static std::int32_t kindOf(std::uint32_t id) {
        return id % 11 == 5 ? simd::kHidden : static_cast<std::int32_t>(id) + 1;
    }
    [[nodiscard]] double gap(std::size_t a, std::size_t b) const {
        return std::hypot(double{centers[a].x} - centers[b].x, double{centers[a].y} - centers[b].y) -
               extents[a].radius - extents[b].radius;
    }
    [[nodiscard]] bool sees(std::uint32_t a, std::uint32_t b) const {
        const simd::NeighborQuery& query = queries[kindOf(a)];
        const double heights = extents[a].radius + extents[b].radius + 108 + query.rangeZ;
        return a != b && kindOf(b) != simd::kHidden && query.range > 0 && gap(a, b) <= query.range &&
               std::abs(centers[a].z - centers[b].z) < heights && (groups[b] & query.groups) != 0 &&
               (groups[b] & query.ignoredGroups) == 0;
    }
};

struct NeighborIds {
    std::vector<std::uint32_t> ids;
    float clearance;

    bool operator==(const NeighborIds&) const = default;
};

std::vector<NeighborIds> neighborsOf(const Capsules& capsules, int length, Isa isa) {
    Octree tree = must(Octree::create());
    must(tree.rebuild({.positions = Strided<const Vec3>(capsules.centers),
                       .groups = capsules.groups,
                       .extents = capsules.extents}));
    detail::NeighborSearch search(must(detail::Context::resolve({.isa = isa})), length);
    search.queries.assign(capsules.queries.begin(), capsules.queries.end());
    search.find(tree, tree.size(), Capsules::kindOf);
    std::vector<NeighborIds> lists(tree.size());
    for (int place = 0; place < static_cast<int>(tree.size()); ++place) {
        NeighborIds& list = lists[tree.ids()[place]];
        list.clearance = search.lists().clearances[place];
        for (std::ptrdiff_t k = 0; k < length; ++k) {
            const int other =
                search.lists().places[simd::firstNeighborOf(place, length) + k * simd::kMaxWidth];
            if (other != place) list.ids.push_back(tree.ids()[other]);
        }
    }
    return lists;
}

void expectNearest(const Capsules& capsules, std::uint32_t id, const NeighborIds& list, std::size_t length) {
    const double diameter = 2 * capsules.extents[id].radius;
    std::vector<double> gaps;
    for (std::uint32_t other = 0; other < capsules.centers.size(); ++other) {
        if (!capsules.sees(id, other)) continue;
        gaps.push_back(capsules.gap(id, other));
        if (std::ranges::count(list.ids, other) == 0) {
            ASSERT_GE(gaps.back(), list.clearance) << id;
        }
    }
    std::ranges::sort(gaps);
    const bool inHeap = gaps.size() >= simd::kHeapSize && gaps[simd::kHeapSize - 1] < -0.09375 * diameter;
    ASSERT_EQ(list.clearance == simd::kInHeap, inHeap) << id;
    ASSERT_EQ(list.ids.size(), inHeap ? 0 : std::min(gaps.size(), length)) << id;
    ASSERT_EQ(std::set(list.ids.begin(), list.ids.end()).size(), list.ids.size());
    for (std::size_t k = 0; k < list.ids.size(); ++k) {
        ASSERT_TRUE(capsules.sees(id, list.ids[k]));
        ASSERT_LE(capsules.gap(id, list.ids[k]) + diameter,
                  1.063 * std::max(gaps[k] + diameter, diameter / 4));
    }
}

TEST(Neighbors, AreTheNearestThatPassTheQueryOnEveryInstructionSet) {
    for (const Capsules& capsules :
         {Capsules(1, 10, false), Capsules(700, 5000, false), Capsules(901, 4000, true),
          Capsules(500, 900, false), Capsules(333, 700, true)}) {
        for (const int length : {3, 10, 16}) {
            const std::vector<NeighborIds> lists = neighborsOf(capsules, length, Isa::Scalar);
            for (std::uint32_t id = 0; id < lists.size(); ++id)
                ASSERT_NO_FATAL_FAILURE(expectNearest(capsules, id, lists[id], length));
            for (const Isa isa : supportedIsas())
                EXPECT_TRUE(neighborsOf(capsules, length, isa) == lists) << name(isa);
        }
    }
}

}  // namespace
}  // namespace throng::testing
