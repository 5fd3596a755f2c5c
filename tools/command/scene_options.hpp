// How every command chooses its scene.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

#include "throng/io/scene.hpp"

namespace throng::command {

struct SceneOptions {
    std::optional<std::filesystem::path> file;  ///< a scene or a bare level; nothing means the default scene
    std::optional<std::size_t> characters;
    std::optional<io::UpAxis> up;  ///< for a bare level
    std::optional<double> unitCm;  ///< likewise
};

Result<io::Scene> chooseScene(const SceneOptions& options);

}  // namespace throng::command
