// `throng path`: bakes a level's navigation mesh, and finds ways over it.
#pragma once

#include <vector>

#include "tools/command/scene_options.hpp"

namespace throng::command {

struct PathOptions {
    SceneOptions scene;
    std::vector<double> from, to;
    std::optional<std::filesystem::path> queries;
    CharacterDef walker;
    std::optional<int> threads;
    Isa isa = Isa::Auto;
    bool json = false;
};

Status findPaths(const PathOptions& options);

}  // namespace throng::command
