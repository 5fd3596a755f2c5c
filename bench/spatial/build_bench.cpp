#include <algorithm>
#include <numeric>

#include "bench/spatial/peers.hpp"
#include "tests/support/must.hpp"

namespace throng::bench {
namespace {

Runner rebuilding(Octree& tree, const OctreeObjects& objects) {
    return {"", [&]() -> std::size_t {
                testing::must(tree.rebuild(objects));
                return 0;
            }};
}

void shuffled(benchmark::State& state, Crowd crowd) {
    const std::vector<Vec3> points = makeCrowd(crowd, state.range(0));
    Octree tree = serialTree();
    const OctreeObjects objects = {points};
    race(state, points.size(), rebuilding(tree, objects), {embreeBuild(points), nanoflannBuild(points)});
}

Bounds boxAround(const std::vector<Vec3>& points, float margin) {
    Bounds box = {points[0], points[0]};
    for (const Vec3 point : points) {
        for (int axis = 0; axis < 3; ++axis) {
            box.min[axis] = std::min(box.min[axis], point[axis] - margin);
            box.max[axis] = std::max(box.max[axis], point[axis] + margin);
        }
    }
    return box;
}

/// As a world calls it: one array an axis, ids and a fixed box. The arrays were sorted 16 ticks before the
/// first rebuild, and everyone moves up to 10 cm along each horizontal axis a tick. Embree builds from the
/// same points in the same order.
void moving(benchmark::State& state, Crowd crowd) {
    std::vector<Vec3> points = inMortonOrder(makeCrowd(crowd, state.range(0)));
    testing::Columns columns(points);
    std::vector<std::uint32_t> ids(points.size());
    std::iota(ids.begin(), ids.end(), 0);
    testing::Dice dice(2);
    std::vector<Vec3> steps(points.size());
    std::ranges::generate(steps, [&] { return dice.within({10, 10, 0}); });
    const auto advance = [&](float ticks) {
        for (std::size_t index = 0; index < points.size(); ++index) {
            points[index] = points[index] + steps[index] * ticks;
            columns.x[index] = points[index].x;
            columns.y[index] = points[index].y;
        }
    };
    const OctreeObjects objects = {
        .positions = columns.positions(), .ids = ids, .box = boxAround(points, 300)};
    advance(15);

    Octree tree = serialTree();
    Runner ours = rebuilding(tree, objects);
    ours.prepare = [&] { advance(1); };
    race(state, points.size(), ours, {embreeBuild(points)});
}

void hundredPoints(benchmark::State& state) {
    const std::vector<Vec3> points = makeCrowd(Crowd::Plain, 100);
    Octree tree = serialTree();
    while (state.KeepRunning()) testing::must(tree.rebuild({points}));
}

BENCHMARK_CAPTURE(shuffled, cube, Crowd::Cube)->Apply(atBothSizes);
BENCHMARK_CAPTURE(shuffled, plain, Crowd::Plain)->Apply(atBothSizes);
BENCHMARK_CAPTURE(moving, cube, Crowd::Cube)->Apply(atBothSizes);
BENCHMARK_CAPTURE(moving, plain, Crowd::Plain)->Apply(atBothSizes);
BENCHMARK_CAPTURE(moving, clusters, Crowd::Clusters)->Apply(atBothSizes);
BENCHMARK(hundredPoints);

}  // namespace
}  // namespace throng::bench
