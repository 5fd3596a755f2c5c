// Flattens a glTF scene into one mesh in its rest pose.
#include <algorithm>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "io/gltf/accessor.hpp"
#include "io/gltf/compression.hpp"
#include "io/gltf/transform.hpp"
#include "io/level/formats.hpp"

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

/// What a primitive draws. Many may draw the same.
struct Drawing {
    int positions, indices;  ///< accessors; `indices` is -1 for none
    int mode;

    friend auto operator<=>(const Drawing&, const Drawing&) = default;
};

struct DrawnSurface : Surface {
    int mesh = 0;  ///< the first to have it, for messages
};

/// Counts before it reads, and reads nothing twice, so that its cost follows the file and the result however
/// often nodes repeat a mesh or primitives share an accessor.
class SceneFlattener {
public:
    SceneFlattener(tinygltf::Model& model, ImportDef def, NodeFilter& filter)
        : model_(model), def_(std::move(def)), filter_(filter) {}

    Result<Mesh> flatten() && {
        THRONG_TRY(listNodes({Affine(), filter_.top()}));
        THRONG_TRY(readSurfaces());
        mesh_.indices.reserve(3 * triangles_);
        for (const int index : placed_) THRONG_TRY(within("nodes", index, addNode(index)));
        return std::move(mesh_);
    }

private:
    /// What a node hands down.
    struct Parent {
        Affine transform;
        NodeChoice choice;
    };

    struct MeshPlan {
        std::vector<const Surface*> surfaces;
        std::uint64_t triangles = 0;
    };

    /// Walks the tree with a stack of its own, so that no depth is too great.
    Status listNodes(const Parent& top) {
        const Result<std::vector<int>> roots = rootNodes(model_);
        THRONG_TRY(roots.status());
        transforms_.resize(model_.nodes.size());
        push(*roots, top);
        std::vector<bool> reached(model_.nodes.size());
        while (!pending_.empty()) {
            const auto [index, parent] = pending_.back();
            pending_.pop_back();
            THRONG_TRY(checkIndex(model_.nodes, index, "nodes"));
            if (reached[index]) return badFile("nodes[", index, "] is part of a cycle or has two parents");
            reached[index] = true;
            THRONG_TRY(within("nodes", index, listNode(index, parent)));
        }
        return {};
    }

    void push(const std::vector<int>& nodes, const Parent& parent) {
        for (std::size_t i = nodes.size(); i-- > 0;) pending_.emplace_back(nodes[i], parent);
    }

    Status listNode(int index, const Parent& parent) {
        const tinygltf::Node& node = model_.nodes[index];
        const Result<Affine> local = localTransform(node);
        THRONG_TRY(local.status());
        const Affine& transform = transforms_[index] = parent.transform * *local;
        const NodeChoice choice = filter_.choose(parent.choice, node.name);
        push(node.children, {transform, choice});
        if (node.mesh < 0) return {};

        THRONG_TRY(checkIndex(model_.meshes, node.mesh, "meshes"));
        if (filter_.choose(choice, node.name.empty() ? model_.meshes[node.mesh].name : "") !=
            NodeChoice::Taken)
            return {};
        const Result<std::size_t> instances = countMeshInstances(model_, node);
        if (!instances || *instances == 0) return instances.status();
        const auto [plan, isNew] = plans_.try_emplace(node.mesh);
        if (isNew) THRONG_TRY(within("meshes", node.mesh, planMesh(node.mesh, plan->second)));
        const std::uint64_t each = std::min<std::uint64_t>(plan->second.triangles, kMaxPieceTriangles + 1);
        triangles_ += each * *instances;
        THRONG_TRY(checkSceneTriangles(triangles_));
        if (each > 0) placed_.push_back(index);
        return {};
    }

    Status planMesh(int mesh, MeshPlan& plan) {
        for (tinygltf::Primitive& primitive : model_.meshes[mesh].primitives) {
            if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN)
                return badFile("glTF has no primitive mode ", primitive.mode);
            const auto position = primitive.attributes.find("POSITION");
            if (primitive.mode < TINYGLTF_MODE_TRIANGLES || position == primitive.attributes.end()) continue;
            if (plan.triangles > kMaxPieceTriangles) break;  // and the caller refuses it
            THRONG_TRY(decodeDraco(model_, primitive, decoded_));
            const Drawing drawing = {position->second, primitive.indices, primitive.mode};
            const Surface& surface = surfaces_.try_emplace(drawing, DrawnSurface{{}, mesh}).first->second;

            const int corners = drawing.indices >= 0 ? drawing.indices : drawing.positions;
            THRONG_TRY(checkIndex(model_.accessors, corners, "accessors"));
            const std::size_t count = model_.accessors[corners].count;
            if (count < 3) continue;
            plan.triangles += drawing.mode == TINYGLTF_MODE_TRIANGLES ? count / 3 : count - 2;
            plan.surfaces.push_back(&surface);
        }
        return {};
    }

    Status readSurfaces() {
        int last = -1;
        for (auto& [drawing, surface] : surfaces_) {
            if (std::exchange(last, drawing.positions) != drawing.positions) {
                Result<std::vector<double>> coordinates = readAccessor(model_, drawing.positions, 3);
                THRONG_TRY(within("meshes", surface.mesh, coordinates.status()));
                coordinates_ = *std::move(coordinates);
                renumbered_.assign(coordinates_.size() / 3, kUnused);
            }
            THRONG_TRY(within("meshes", surface.mesh, readSurface(drawing, surface)));
        }
        return {};
    }

    Status readSurface(const Drawing& drawing, Surface& surface) {
        Result<Indices> triangles = readTriangles(drawing, renumbered_.size());
        THRONG_TRY(triangles.status());
        surface.triangles.reserve(triangles->size());
        for (const std::size_t corner : *triangles) {
            if (renumbered_[corner] == kUnused) {
                renumbered_[corner] = static_cast<std::uint32_t>(surface.vertices.size());
                surface.vertices.push_back(
                    {coordinates_[3 * corner], coordinates_[3 * corner + 1], coordinates_[3 * corner + 2]});
            }
            surface.triangles.push_back(renumbered_[corner]);
        }
        for (const std::uint32_t corner : *triangles) renumbered_[corner] = kUnused;
        return {};
    }

    [[nodiscard]] Result<Indices> readTriangles(const Drawing& drawing, std::size_t vertexCount) const {
        const bool indexed = drawing.indices >= 0;
        Result<Indices> indices = indexed ? readIndexAccessor(model_, drawing.indices) : Indices(vertexCount);
        THRONG_TRY(indices.status());
        if (!indexed) std::iota(indices->begin(), indices->end(), 0);
        for (const std::uint32_t index : *indices) {
            if (index >= vertexCount) {
                return badFile("vertex index ", index, " is out of range; there are ", vertexCount,
                               " vertices");
            }
        }
        return triangleList(*std::move(indices), drawing.mode);
    }

    /// glTF places a skinned mesh by its joints alone, so it is left in its bind pose. A quantised one has
    /// its scale only in the skin, so it goes with the first joint.
    Result<Affine> placeOf(int index) {
        const int skin = model_.nodes[index].skin;
        if (skin < 0) return transforms_[index];
        if (skin >= std::ssize(model_.skins) || model_.skins[skin].joints.empty()) return Affine();
        if (!skinPlaces_.contains(skin)) {
            const int joint = model_.skins[skin].joints[0];
            THRONG_TRY(within("skins", skin, checkIndex(model_.nodes, joint, "nodes")));
            const Result<Affine> inverseBind = inverseBindOfFirstJoint(model_, model_.skins[skin]);
            THRONG_TRY(within("skins", skin, inverseBind.status()));
            skinPlaces_[skin] = transforms_[joint] * *inverseBind;
        }
        return skinPlaces_[skin];
    }

    Status addNode(int index) {
        const tinygltf::Node& node = model_.nodes[index];
        const Result<Affine> transform = placeOf(index);
        THRONG_TRY(transform.status());
        const Result<std::vector<Affine>> instances = meshInstances(model_, node);
        THRONG_TRY(instances.status());
        for (const Surface* surface : plans_.at(node.mesh).surfaces) {
            for (const Affine& instance : *instances)
                THRONG_TRY(
                    within("meshes", node.mesh, addSurface(mesh_, *surface, *transform * instance, def_)));
        }
        return {};
    }

    static constexpr std::uint32_t kUnused = ~std::uint32_t{0};

    tinygltf::Model& model_;
    ImportDef def_;
    NodeFilter& filter_;
    DracoMeshes decoded_;
    std::vector<std::pair<int, Parent>> pending_;
    std::vector<Affine> transforms_;  ///< of each node
    std::vector<int> placed_;         ///< the nodes with triangles
    std::map<int, Affine> skinPlaces_;
    std::map<int, MeshPlan> plans_;
    std::map<Drawing, DrawnSurface> surfaces_;  ///< so those that share their positions are together
    std::uint64_t triangles_ = 0;
    std::vector<double> coordinates_;  ///< of the accessor in hand
    Indices renumbered_;               ///< for each of its vertices, in the surface in hand
    Mesh mesh_;
};

}  // namespace

Result<LevelContents> loadGltfLevel(const std::filesystem::path& path, const ImportDef& def,
                                    NodeFilter& filter) {
    Result<tinygltf::Model> model = loadGltfModel(path, GltfPart::Geometry);
    THRONG_TRY(model.status());
    Result<Mesh> mesh = SceneFlattener(*model, def, filter).flatten();
    THRONG_TRY(locate(mesh.status(), path));
    return LevelContents{*std::move(mesh)};
}

}  // namespace throng::io
