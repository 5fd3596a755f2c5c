#include "throng/io/level_file.hpp"

#include <limits>

#include "io/base/files.hpp"
#include "io/level/formats.hpp"
#include "throng/geometry.hpp"

namespace throng::io {
namespace {

std::string someOf(const std::vector<std::string>& names) {
    constexpr std::size_t kMost = 12;
    std::string text;
    for (std::size_t i = 0; i < std::min(names.size(), kMost); ++i)
        text += (i > 0 ? ", " : "") + quote(names[i]);
    return names.size() > kMost ? text + " and " + std::to_string(names.size() - kMost) + " more" : text;
}

Status noTriangles(const ImportDef& def, const std::vector<std::string>& names) {
    if (def.nodes.empty()) return badFile("the file has no triangles");
    return badFile("the choice of nodes, ", someOf(def.nodes), ", leaves no triangles; the file names ",
                   names.empty() ? "none" : someOf(names));
}

}  // namespace

Status addFileVertex(Mesh& mesh, Vec3d vertex, const ImportDef& def) {
    if (!isWithin(vertex, std::numeric_limits<double>::max())) {
        return badFile("the vertex ", vertex, " is not finite");
    }
    const Vec3d turned =
        def.up == UpAxis::Y ? Vec3d{vertex.x, vertex.z, vertex.y} : Vec3d{vertex.x, -vertex.y, vertex.z};
    const Vec3d position = turned * def.unitCm;
    if (!isWithin(position, kMaxCoordinate)) {
        return badFile("the vertex ", vertex, ", at ", def.unitCm, " cm a unit, lies beyond the limit of ",
                       kMaxCoordinate, " cm");
    }
    mesh.vertices.push_back(position);
    return {};
}

Status checkSceneTriangles(std::uint64_t count) {
    if (count <= kMaxPieceTriangles) return {};
    return badFile("the scene is larger than the limit of ", kMaxPieceTriangles, " triangles");
}

Status addSurface(Mesh& mesh, const Surface& surface, const Affine& transform, const ImportDef& def) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const Vec3d& vertex : surface.vertices)
        THRONG_TRY(addFileVertex(mesh, transform.point(vertex), def));
    const std::size_t swap = transform.mirrors() ? 1 : 0;
    const std::vector<std::uint32_t>& triangles = surface.triangles;
    for (std::size_t i = 0; i < triangles.size(); i += 3)
        addFileTriangle(mesh, first + triangles[i], first + triangles[i + 1 + swap],
                        first + triangles[i + 2 - swap]);
    return {};
}

bool isLevelFile(const std::filesystem::path& path) {
    const std::string extension = lowerCaseExtension(path);
    return extension == ".obj" || extension == ".gltf" || extension == ".glb" || extension == ".fbx";
}

Result<LevelContents> loadLevelContents(const std::filesystem::path& path, const ImportDef& def) {
    return guarded([&]() -> Result<LevelContents> {
        THRONG_TRY(locate(checkRange("the unit in cm", def.unitCm, kMinUnitCm, kMaxUnitCm), path));
        if (!isLevelFile(path))
            return locate(badFile("a level must be a .obj, .gltf, .glb or .fbx file"), path);
        NodeFilter filter(def.nodes);
        const std::string extension = lowerCaseExtension(path);
        const auto load = extension == ".obj"   ? loadObjLevel
                          : extension == ".fbx" ? loadFbxLevel
                                                : loadGltfLevel;
        Result<LevelContents> level = load(path, def, filter);
        THRONG_TRY(level.status());
        level->nodes.assign(filter.names().begin(), filter.names().end());
        if (level->mesh.indices.empty()) return locate(noTriangles(def, level->nodes), path);
        return level;
    });
}

Result<Mesh> loadLevelMesh(const std::filesystem::path& path, const ImportDef& def) {
    return guarded([&]() -> Result<Mesh> {
        Result<LevelContents> level = loadLevelContents(path, def);
        THRONG_TRY(level.status());
        return std::move(level->mesh);
    });
}

}  // namespace throng::io
