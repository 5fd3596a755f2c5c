// How every command chooses its scene.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

#include "throng/io/scene.hpp"
#include "tools/command/mask_commands.hpp"

namespace throng::command {

struct SceneOptions {
    std::optional<std::filesystem::path> file;  ///< a scene, a level or a recording; by default the battle
    std::optional<std::size_t> characters;
    std::optional<io::UpAxis> up;                ///< for a bare level, or `level`
    std::optional<double> unitCm;                ///< likewise
    std::optional<std::filesystem::path> level;  ///< in place of the scene's
    std::optional<MaskBackend> backend;
    std::optional<PixelSize> maskSize;
    bool needsCrowd = true;
    std::vector<std::string> nodes;  ///< as `up`
    bool isScaledLater = false;      ///< so it keeps its proportions on a small level
};

Result<io::Scene> chooseScene(const SceneOptions& options);

/// A scene that has no mask gets the default.
void resizeMask(io::Scene& scene, PixelSize size);
/// For CUDA, a scene that has no mask gets the default.
void chooseMaskBackend(io::Scene& scene, MaskBackend backend);

/// A recording is played to its end unless fewer are wanted, and never further.
std::uint64_t ticksOf(const io::Scene& scene, std::optional<std::uint64_t> wanted, std::uint64_t usual);

/// How many characters have positions of their own, and so are not scaled.
std::size_t placedCount(const io::Scene& scene);

/// The scene and level as a shell would take them, each word after a space.
std::string argumentsFor(const SceneOptions& options);

/// Such as "wanderers who pass through each other".
std::string workloadOf(const io::Scene& scene);
/// Such as "battle.toml on the arena".
std::string titleOf(const io::Scene& scene);
std::string levelName(const io::Scene& scene);

}  // namespace throng::command
