#include "bench/spatial/race.hpp"

#include <algorithm>
#include <chrono>

#include "tests/support/must.hpp"

namespace throng::bench {
namespace {

struct Lap {
    double seconds;
    double found;
};

Lap lapOf(const Runner& runner) {
    if (runner.prepare) runner.prepare();
    const auto start = std::chrono::steady_clock::now();
    const std::size_t found = runner.run();
    return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
            static_cast<double>(found)};
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

}  // namespace

void race(benchmark::State& state, std::size_t items, const Runner& ours, const std::vector<Runner>& peers) {
    const double found = lapOf(ours).found;
    for (const Runner& peer : peers) {
        // Libraries may disagree about a point exactly on a boundary.
        if (peer.run && std::abs(lapOf(peer).found - found) > 1e-4 * found) {
            return state.SkipWithError((peer.name + " found something else").c_str());
        }
    }
    std::vector<double> seconds;
    std::vector<std::vector<double>> ratios(peers.size());
    while (state.KeepRunning()) {
        seconds.push_back(lapOf(ours).seconds);
        state.SetIterationTime(seconds.back());
        for (std::size_t peer = 0; peer < peers.size(); ++peer) {
            if (peers[peer].run) ratios[peer].push_back(lapOf(peers[peer]).seconds / seconds.back());
        }
    }
    state.counters["ns"] = 1e9 * median(seconds) / static_cast<double>(items);
    if (found != 0) state.counters["found"] = found / static_cast<double>(items);
    for (std::size_t peer = 0; peer < peers.size(); ++peer) {
        if (peers[peer].run) state.counters["x_" + peers[peer].name] = median(ratios[peer]);
    }
}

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
