// Times our work and its peers' in turn within each iteration, so that all meet the same machine.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/spatial/point_sets.hpp"
#include "throng/octree.hpp"

namespace throng::bench {

struct Runner {
    std::string name;
    /// Returns a count of what it found, or zero if it finds nothing by nature. Empty if not installed.
    std::function<std::size_t()> run;
    std::function<void()> prepare;  ///< not timed
};

/// Reports `ns` an item for us, and for each peer `x_<name>`: how many times as long it took. Both are
/// medians. Fails if a peer found a different number of things.
void race(benchmark::State& state, std::size_t items, const Runner& ours, const std::vector<Runner>& peers);

enum class Crowd : std::uint8_t {
    Cube,      ///< one point in 1 m^3
    Plain,     ///< one in 4 m^2, on hills 10 m high
    Clusters,  ///< eight such plains, spread over 20 km
};

/// In random order.
std::vector<Vec3> makeCrowd(Crowd crowd, std::size_t count);
std::vector<Vec3> inMortonOrder(const std::vector<Vec3>& points);
Octree serialTree();

/// Runs a benchmark at 100,000 and 1,000,000 points.
void atBothSizes(benchmark::internal::Benchmark* benchmark);

}  // namespace throng::bench
