// The readers behind loadLevelMesh().
#pragma once

#include <cstdint>
#include <filesystem>

#include "io/level/node_filter.hpp"
#include "throng/errors.hpp"
#include "throng/io/level_file.hpp"
#include "throng/level.hpp"

namespace throng::io {

// These leave LevelContents::nodes empty.
Result<LevelContents> loadObjLevel(const std::filesystem::path& path, const ImportDef& def,
                                   NodeFilter& filter);
/// glTF or FBX.
Result<LevelContents> loadModelLevel(const std::filesystem::path& path, const ImportDef& def,
                                     NodeFilter& filter);

/// Adds a vertex given in the file's axes and units. Refuses NaN and what lies beyond kMaxCoordinate.
Status addFileVertex(Mesh& mesh, Vec3d vertex, const ImportDef& def);

/// Adds a triangle given in the file's order. The mirror into world space would turn it inside out.
inline void addFileTriangle(Mesh& mesh, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    mesh.indices.insert(mesh.indices.end(), {a, c, b});
}

}  // namespace throng::io
