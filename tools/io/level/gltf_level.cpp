// Flattens a glTF scene into one mesh, in its rest pose.
#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "tools/io/gltf/accessor.hpp"
#include "tools/io/gltf/transform.hpp"
#include "tools/io/level/formats.hpp"

namespace throng::io {
namespace {

using Indices = std::vector<std::uint32_t>;

/// Three indices a triangle, from a list, a strip or a fan.
Result<Indices> triangleList(Indices indices, int mode) {
    if (mode == TINYGLTF_MODE_TRIANGLES) {
        if (indices.size() % 3 == 0) return indices;
        return badFile("a list of triangles has ", indices.size(), " corners, which is no multiple of 3");
    }
    Indices list;
    for (std::size_t i = 2; i < indices.size(); ++i) {
        if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
            list.insert(list.end(), {indices[0], indices[i - 1], indices[i]});
        } else {
            const std::size_t odd = i % 2;  // every other triangle of a strip runs backward
            list.insert(list.end(), {indices[i - 2 + odd], indices[i - 1 - odd], indices[i]});
        }
    }
    return list;
}

/// The default scene's nodes, or with no scenes, every node that is no other's child.
Result<std::vector<int>> rootNodes(const tinygltf::Model& model) {
    if (!model.scenes.empty()) {
        const int scene = std::max(model.defaultScene, 0);
        THRONG_TRY(checkIndex(model.scenes, scene, "scenes"));
        return model.scenes[scene].nodes;
    }
    std::vector<int> roots(model.nodes.size());
    std::iota(roots.begin(), roots.end(), 0);
    for (const tinygltf::Node& node : model.nodes) {
        for (const int child : node.children) {
            THRONG_TRY(checkIndex(model.nodes, child, "nodes"));
            roots[child] = -1;
        }
    }
    std::erase(roots, -1);
    if (roots.empty() && !model.nodes.empty()) return badFile("the nodes form a cycle");
    return roots;
}

class SceneFlattener {
public:
    SceneFlattener(const tinygltf::Model& model, const ImportDef& def) : model_(model), def_(def) {}

    /// Walks the tree with a stack of its own, so that no depth is too great.
    Result<Mesh> flatten() && {
        const Result<std::vector<int>> roots = rootNodes(model_);
        THRONG_TRY(roots.status());
        push(*roots, {});
        std::vector<bool> reached(model_.nodes.size());
        while (!pending_.empty()) {
            const auto [index, parent] = pending_.back();
            pending_.pop_back();
            THRONG_TRY(checkIndex(model_.nodes, index, "nodes"));
            if (reached[index]) return badFile("nodes[", index, "] is part of a cycle or has two parents");
            reached[index] = true;
            THRONG_TRY(within("nodes", index, addNode(model_.nodes[index], parent)));
        }
        return std::move(mesh_);
    }

private:
    void push(const std::vector<int>& nodes, const Affine& parent) {
        for (std::size_t i = nodes.size(); i-- > 0;) pending_.emplace_back(nodes[i], parent);
    }

    Status addNode(const tinygltf::Node& node, const Affine& parent) {
        const Result<Affine> local = localTransform(node);
        THRONG_TRY(local.status());
        const Affine transform = parent * *local;
        push(node.children, transform);
        if (node.mesh < 0) return {};

        THRONG_TRY(checkIndex(model_.meshes, node.mesh, "meshes"));
        Result<std::vector<Affine>> instances = meshInstances(model_, node);
        THRONG_TRY(instances.status());
        for (Affine& instance : *instances) instance = transform * instance;
        for (const tinygltf::Primitive& primitive : model_.meshes[node.mesh].primitives) {
            THRONG_TRY(within("meshes", node.mesh, addPrimitive(primitive, *instances)));
        }
        return {};
    }

    Status addPrimitive(const tinygltf::Primitive& primitive, const std::vector<Affine>& instances) {
        if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN)
            return badFile("glTF has no primitive mode ", primitive.mode);
        const auto position = primitive.attributes.find("POSITION");
        if (primitive.mode < TINYGLTF_MODE_TRIANGLES || position == primitive.attributes.end()) return {};

        const Result<std::vector<double>> coordinates = readAccessor(model_, position->second, 3);
        THRONG_TRY(coordinates.status());
        const std::size_t vertexCount = coordinates->size() / 3;
        const Result<Indices> triangles = readTriangles(primitive, vertexCount);
        THRONG_TRY(triangles.status());
        if (mesh_.triangleCount() + instances.size() * (triangles->size() / 3) > kMaxPieceTriangles ||
            mesh_.vertices.size() + instances.size() * vertexCount > 3 * kMaxPieceTriangles) {
            return badFile("the scene is larger than the limit of ", kMaxPieceTriangles, " triangles");
        }
        for (const Affine& instance : instances) THRONG_TRY(addInstance(*coordinates, *triangles, instance));
        return {};
    }

    [[nodiscard]] Result<Indices> readTriangles(const tinygltf::Primitive& primitive,
                                                std::size_t vertexCount) const {
        const bool indexed = primitive.indices >= 0;
        Result<Indices> indices =
            indexed ? readIndexAccessor(model_, primitive.indices) : Indices(vertexCount);
        THRONG_TRY(indices.status());
        if (!indexed) std::iota(indices->begin(), indices->end(), 0);
        for (const std::uint32_t index : *indices) {
            if (index >= vertexCount) {
                return badFile("vertex index ", index, " is out of range; there are ", vertexCount,
                               " vertices");
            }
        }
        return triangleList(*std::move(indices), primitive.mode);
    }

    Status addInstance(const std::vector<double>& coordinates, const Indices& triangles,
                       const Affine& transform) {
        const auto first = static_cast<std::uint32_t>(mesh_.vertices.size());
        for (std::size_t i = 0; i < coordinates.size(); i += 3) {
            const Vec3d vertex{coordinates[i], coordinates[i + 1], coordinates[i + 2]};
            THRONG_TRY(addFileVertex(mesh_, transform.point(vertex), def_));
        }
        const std::size_t swap = transform.mirrors() ? 1 : 0;
        for (std::size_t i = 0; i < triangles.size(); i += 3) {
            addFileTriangle(mesh_, first + triangles[i], first + triangles[i + 1 + swap],
                            first + triangles[i + 2 - swap]);
        }
        return {};
    }

    const tinygltf::Model& model_;
    ImportDef def_;
    Mesh mesh_;
    std::vector<std::pair<int, Affine>> pending_;  ///< nodes, each with its parent's transform
};

}  // namespace

Result<Mesh> loadGltfLevel(const std::filesystem::path& path, const ImportDef& def) {
    const Result<tinygltf::Model> model = loadGltfModel(path, GltfPart::Geometry);
    THRONG_TRY(model.status());
    Result<Mesh> mesh = SceneFlattener(*model, def).flatten();
    THRONG_TRY(locate(mesh.status(), path));
    return mesh;
}

}  // namespace throng::io
