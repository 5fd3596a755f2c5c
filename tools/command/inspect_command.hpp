// `throng inspect`: what a level or clip file holds, in the world's axes and units.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "throng/io/clip_file.hpp"

namespace throng::command {

struct InspectOptions {
    std::optional<std::filesystem::path> file;
    std::optional<io::UpAxis> up;
    std::optional<double> unitCm;
    std::vector<std::string> nodes;
    std::string root;
    bool json = false;
};

Status inspect(const InspectOptions& options);

}  // namespace throng::command
