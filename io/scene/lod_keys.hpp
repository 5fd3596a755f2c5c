#pragma once

#include "io/scene/table_reader.hpp"
#include "throng/io/scene.hpp"

namespace throng::io {

/// After the crowds.
Status readLod(TableReader& table, Scene& scene);

/// Before each tick. `viewers` are the living members of the crowd that `around` names, and `shift` is how
/// far the world has been shifted.
Status placeViewpoints(const SceneLod& lod, Vec3d shift, std::span<const Character> viewers, World& world,
                       std::vector<Vec3d>& scratch);

}  // namespace throng::io
