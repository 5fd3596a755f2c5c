#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace throng::testing {

/// The path of a real input file, such as "levels/zdm2/zdm2.glb", or nothing if it is absent.
std::optional<std::filesystem::path> dataFile(std::string_view relativePath);

/// What a test or benchmark says when it skips for want of one.
inline constexpr std::string_view kNoDataFiles = "the real input files are absent; see THRONG_DATA_DIR";

}  // namespace throng::testing
