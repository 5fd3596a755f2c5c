#include "bench/race.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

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

}  // namespace throng::bench
