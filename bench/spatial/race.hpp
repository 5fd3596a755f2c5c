// The crowds and trees that the spatial benchmarks race on.
#pragma once

#include <vector>

#include "bench/race.hpp"
#include "tests/spatial/point_sets.hpp"
#include "throng/octree.hpp"

namespace throng::bench {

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
