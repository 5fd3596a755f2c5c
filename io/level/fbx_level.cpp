// Flattens an FBX scene into one mesh in its rest pose.
#include <map>

#include "io/fbx/document.hpp"
#include "io/level/formats.hpp"
#include "io/level/polygon.hpp"

namespace throng::io {
namespace {

Status atNode(const FbxNode& node, const Status& status) {
    return status ? status : fail(status.code(), "the node ", quote(node.name), ": ", status.message());
}

/// With only the vertices that its faces use.
Result<Surface> surfaceOf(const FbxMesh& mesh) {
    if (mesh.coordinates.size() % 3 != 0)
        return badFile("its mesh has ", mesh.coordinates.size(), " coordinates, and needs three a vertex");
    constexpr std::uint32_t kUnused = ~0U;
    std::vector<std::uint32_t> places(mesh.coordinates.size() / 3, kUnused), face;
    Surface surface;
    Triangulator triangulator;
    for (const double corner : mesh.corners) {
        const double index = corner < 0 ? -1 - corner : corner;
        if (!(index < static_cast<double>(places.size())) || index != std::floor(index))
            return badFile("its mesh has ", places.size(), " vertices, and a face names vertex ", index);
        const auto vertex = static_cast<std::size_t>(index);
        if (places[vertex] == kUnused) {
            places[vertex] = static_cast<std::uint32_t>(surface.vertices.size());
            const double* const xyz = &mesh.coordinates[3 * vertex];
            surface.vertices.push_back({xyz[0], xyz[1], xyz[2]});
        }
        face.push_back(places[vertex]);
        if (corner >= 0) continue;
        THRONG_TRY(checkFaceCorners(face.size()));
        if (face.size() >= 3) {
            for (const Triangulator::Triangle& triangle : triangulator.split(surface.vertices, face))
                surface.triangles.insert(surface.triangles.end(), triangle.begin(), triangle.end());
        }
        face.clear();
    }
    if (!face.empty()) return badFile("the last face of its mesh has no end");
    return surface;
}

/// Splits only the meshes that are chosen, and each once. It counts before it places any.
Result<Mesh> flattenFbx(const FbxDocument& document, const ImportDef& def, NodeFilter& filter) {
    std::vector<NodeChoice> choices;
    std::map<std::size_t, Surface> surfaces;  // by mesh
    std::uint64_t triangles = 0;
    const NodeChoice top = filter.top();
    for (const FbxNode& node : document.nodes) {
        choices.push_back(filter.choose(node.parent == kNoParent ? top : choices[node.parent], node.name));
        if (choices.back() != NodeChoice::Taken) continue;
        for (const std::size_t mesh : node.meshes) {
            if (!surfaces.contains(mesh)) {
                Result<Surface> surface = surfaceOf(document.meshes[mesh]);
                THRONG_TRY(atNode(node, surface.status()));
                surfaces[mesh] = *std::move(surface);
            }
            triangles += surfaces[mesh].triangles.size() / 3;
            THRONG_TRY(checkSceneTriangles(triangles));
        }
    }

    const FileSpace space = document.space.under(def);
    const ImportDef units = {def.up, space.unitCm};
    std::vector<FbxPose> poses;
    Mesh level;
    level.indices.reserve(3 * triangles);
    for (const FbxNode& node : document.nodes) {
        const FbxPose parent = node.parent == kNoParent ? FbxPose{space.toGltfAxes} : poses[node.parent];
        poses.push_back(parent.ofChild(node.transform.local(), node.transform.inheritance));
        if (choices[poses.size() - 1] != NodeChoice::Taken) continue;
        const Affine transform = poses.back().whole() * node.transform.geometric();
        for (const std::size_t mesh : node.meshes)
            THRONG_TRY(atNode(node, addSurface(level, surfaces[mesh], transform, units)));
    }
    return level;
}

}  // namespace

Result<LevelContents> loadFbxLevel(const std::filesystem::path& path, const ImportDef& def,
                                   NodeFilter& filter) {
    const Result<FbxDocument> document = loadFbxDocument(path, FbxPart::Meshes);
    THRONG_TRY(document.status());
    Result<Mesh> mesh = flattenFbx(*document, def, filter);
    THRONG_TRY(locate(mesh.status(), path));
    return LevelContents{*std::move(mesh)};
}

}  // namespace throng::io
