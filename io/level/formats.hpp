// The readers behind loadLevelMesh().
#pragma once

#include <cstdint>
#include <filesystem>

#include "io/base/affine.hpp"
#include "io/level/node_filter.hpp"
#include "throng/errors.hpp"
#include "throng/io/level_file.hpp"
#include "throng/level.hpp"

namespace throng::io {

// These leave LevelContents::nodes empty.
Result<LevelContents> loadObjLevel(const std::filesystem::path& path, const ImportDef& def,
                                   NodeFilter& filter);
Result<LevelContents> loadGltfLevel(const std::filesystem::path& path, const ImportDef& def,
                                    NodeFilter& filter);
Result<LevelContents> loadFbxLevel(const std::filesystem::path& path, const ImportDef& def,
                                   NodeFilter& filter);

/// Triangles as a file has them, with only the vertices that they use.
struct Surface {
    std::vector<Vec3d> vertices;
    std::vector<std::uint32_t> triangles;
};

/// Of all that a scene places.
Status checkSceneTriangles(std::uint64_t count);

/// `transform` is into the file's axes and units, and may mirror.
Status addSurface(Mesh& mesh, const Surface& surface, const Affine& transform, const ImportDef& def);

/// Adds a vertex given in the file's axes and units. Refuses NaN and what lies beyond kMaxCoordinate.
Status addFileVertex(Mesh& mesh, Vec3d vertex, const ImportDef& def);

/// Adds a triangle given in the file's order. The mirror into world space would turn it inside out.
inline void addFileTriangle(Mesh& mesh, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    mesh.indices.insert(mesh.indices.end(), {a, c, b});
}

}  // namespace throng::io
