// The Moving AI Lab's grid maps as levels, with their published queries.
#pragma once

#include <filesystem>
#include <vector>

#include "throng/mesh.hpp"

namespace throng::testing {

struct GridMap {
    static constexpr double kCell = 100;

    /// Reads the .map file and the .scen beside it. A query's ends lie `offset` cells from their cells'
    /// corners.
    GridMap(const std::filesystem::path& file, double offset);

    Mesh mesh;  ///< a floor, and walls 3 m high
    std::vector<Vec3d> from, to;
    std::vector<double> lengths;  ///< 0 where there is no way
};

}  // namespace throng::testing
