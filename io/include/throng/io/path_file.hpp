// Reads queries for paths: a CSV file with a start and a goal in each row.
#pragma once

#include <filesystem>
#include <vector>

#include "throng/math.hpp"
#include "throng/status.hpp"

namespace throng::io {

struct PathQueries {
    std::vector<Vec3d> from, to;
};

/// The columns are x, y, z, to_x, to_y and to_z, in any order; others are passed over. A failure's message
/// starts with the path and the line.
Result<PathQueries> loadPathQueries(const std::filesystem::path& path);

}  // namespace throng::io
