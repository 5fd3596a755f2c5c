// Paths against published lengths and Detour's.
#include "tests/navigation/real_levels.hpp"

#include <gtest/gtest.h>

#include "tests/navigation/grid_maps.hpp"
#include "tests/navigation/yards.hpp"
#include "tests/support/recast_peer.hpp"

namespace throng::testing {
namespace {

std::vector<float> lengthsOn(const GridMap& map) {
    std::vector<float> lengths(map.from.size());
    must(bakeMeshOf(map.mesh, {.radius = 2}).distances(map.from, map.to, lengths));
    return lengths;
}

TEST(GridMaps, PathsAreNearTheAnyAngleLengths) {
    const auto file = dataFile("paths/AcrosstheCape.map");
    if (!file) GTEST_SKIP() << kNoDataFiles;
    const GridMap map(*file, 0);
    const std::vector<float> lengths = lengthsOn(map);
    ASSERT_GT(lengths.size(), 100U);
    double sum = 0;
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        EXPECT_NEAR(lengths[i] / map.lengths[i], 1, 0.03) << "query " << i;
        sum += std::abs(lengths[i] / map.lengths[i] - 1);
    }
    EXPECT_LT(sum / static_cast<double>(lengths.size()), 0.01);
}

TEST(GridMaps, PathsAreNoLongerThanEightWayOnes) {
    const auto file = dataFile("paths/rmtst01.map");
    if (!file) GTEST_SKIP() << kNoDataFiles;
    const GridMap map(*file, 0.5);
    const std::vector<float> lengths = lengthsOn(map);
    ASSERT_GT(lengths.size(), 100U);
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        EXPECT_EQ(lengths[i] == kNoWay, map.lengths[i] == 0) << "query " << i;
        EXPECT_TRUE(map.lengths[i] == 0 || (lengths[i] <= map.lengths[i] + 0.1 &&
                                            lengths[i] >= across(map.from[i], map.to[i]) - 0.1))
            << "query " << i;
    }
}

class RealNavLevels : public ::testing::TestWithParam<NamedLevel> {};

#if defined(THRONG_WITH_RECAST)
TEST_P(RealNavLevels, PathsAreNoLongerThanDetours) {
    const std::optional<Mesh> mesh = GetParam().load();
    if (!mesh) GTEST_SKIP() << kNoDataFiles;
    const Level level = makeLevel(*mesh);
    const NavMesh ours = must(NavMesh::bake(level));
    const RecastPeer peer(*mesh, {}, NavMeshDef().cellSize);
    std::vector<Vec3d> ends(2000);
    must(level.scatter({}, 1, ends));
    std::erase_if(ends, [&](Vec3d end) { return !peer.covers(end); });
    double ourSum = 0, theirSum = 0;
    int shared = 0, onlyTheirs = 0;
    for (std::size_t i = 1; i < ends.size(); ++i) {
        const float theirs = peer.distance(ends[i - 1], ends[i]), own = wayLength(ours, ends[i - 1], ends[i]);
        if (theirs == kNoWay) continue;
        ++(own == kNoWay ? onlyTheirs : shared);
        ourSum += own == kNoWay ? 0 : own;
        theirSum += own == kNoWay ? 0 : theirs;
    }
    EXPECT_GT(shared, 50);
    EXPECT_LE(onlyTheirs, shared / 100);
    EXPECT_LE(ourSum, theirSum);
}
#else
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(RealNavLevels);
#endif

INSTANTIATE_TEST_SUITE_P(Files, RealNavLevels, ::testing::ValuesIn(kNavLevels),
                         [](const auto& level) { return level.param.name; });

}  // namespace
}  // namespace throng::testing
