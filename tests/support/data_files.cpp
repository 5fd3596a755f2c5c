#include "tests/support/data_files.hpp"

namespace throng::testing {

std::optional<std::filesystem::path> dataFile(std::string_view relativePath) {
    std::filesystem::path path = (std::filesystem::path(THRONG_DATA_DIR) / relativePath).lexically_normal();
    if (!std::filesystem::exists(path)) return std::nullopt;
    return path;
}

}  // namespace throng::testing
