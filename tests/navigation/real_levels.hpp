#pragma once

#include <optional>

#include "tests/support/data_files.hpp"
#include "tests/support/must.hpp"
#include "throng/io/level_file.hpp"

namespace throng::testing {

struct NamedLevel {
    const char* name;
    const char* file;
    double unitCm = 100;

    [[nodiscard]] std::optional<Mesh> load() const {
        const auto path = dataFile(file);
        return path ? std::optional(must(io::loadLevelMesh(*path, {.unitCm = unitCm}))) : std::nullopt;
    }
};

inline constexpr NamedLevel kNavLevels[] = {{"nav_test", "levels/recast/nav_test.obj"},
                                            {"undulating", "levels/recast/undulating.obj"},
                                            {"zdm2", "levels/zdm2/zdm2.glb"},
                                            {"godot", "levels/godot/level_mesh.obj"}};

}  // namespace throng::testing
