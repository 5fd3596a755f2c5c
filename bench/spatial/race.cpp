#include "bench/spatial/race.hpp"

#include <algorithm>

#include "tests/support/must.hpp"

namespace throng::bench {

std::vector<Vec3> makeCrowd(Crowd crowd, std::size_t count) {
    testing::Dice dice(1);
    std::vector<Vec3> centers(crowd == Crowd::Clusters ? 8 : 1);
    if (crowd == Crowd::Clusters)
        std::ranges::generate(centers, [&] { return dice.within({1e6F, 1e6F, 0}); });
    const auto share = static_cast<float>(count) / static_cast<float>(centers.size());
    std::vector<Vec3> points(count);
    for (Vec3& point : points) {
        if (crowd == Crowd::Cube) {
            point = dice.within(50 * std::cbrt(share));
        } else {
            point = dice.within(100 * std::sqrt(share));
            point.z = 500 * std::sin(point.x / 3000) * std::cos(point.y / 4000);
            point = point + centers[dice.below(centers.size())];
        }
    }
    return points;
}

std::vector<Vec3> inMortonOrder(const std::vector<Vec3>& points) {
    Octree tree = serialTree();
    testing::must(tree.rebuild({points}));
    std::vector<Vec3> sorted;
    for (const std::uint32_t index : tree.order()) sorted.push_back(points[index]);
    return sorted;
}

Octree serialTree() { return testing::must(Octree::create({&serialExecutor()})); }

void atBothSizes(benchmark::internal::Benchmark* benchmark) {
    benchmark->Arg(100'000)->Arg(1'000'000)->Iterations(7)->UseManualTime()->Unit(benchmark::kMillisecond);
}

}  // namespace throng::bench
