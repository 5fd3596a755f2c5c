// Flattens an FBX scene into one mesh in its rest pose.
#include <map>

#include "io/fbx/mesh.hpp"

namespace throng::io {
namespace {

Status atNode(const FbxNode& node, const Status& status) {
    return status ? status : fail(status.code(), "the node ", quote(node.name), ": ", status.message());
}

/// Reads only the meshes that are chosen, and each once. It counts before it places any.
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
                Result<Surface> surface = readFbxMesh(document.meshes[mesh]);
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
