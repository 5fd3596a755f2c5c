#include "io/fbx/fbx_model.hpp"

#ifdef THRONG_WITH_ASSIMP

#include <assimp/config.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <map>

#include "io/fbx/screening.hpp"
#include "io/gltf/accessor.hpp"
#include "io/level/polygon.hpp"

namespace throng::io {
namespace {

/// In the names of the nodes that Assimp makes of another's pivots, after that one's name.
constexpr std::string_view kPivotMark = "_$AssimpFbx$_";

/// Versions of Assimp differ in the types.
double settingOf(const aiScene& scene, const char* name, double absent) {
    std::int32_t whole = 0;
    float narrow = 0;
    double wide = 0;
    if (scene.mMetaData == nullptr) return absent;
    if (scene.mMetaData->Get(name, whole)) return whole;
    if (scene.mMetaData->Get(name, narrow)) return narrow;
    return scene.mMetaData->Get(name, wide) ? wide : absent;
}

Result<FileSpace> spaceOf(const aiScene& scene) {
    FileSpace space = {{{}, {}, {}}, settingOf(scene, "UnitScaleFactor", 1)};
    if (!(space.unitCm >= kMinUnitCm && space.unitCm <= kMaxUnitCm))
        return badFile("its unit is ", space.unitCm, " cm; it must be from ", kMinUnitCm, " to ", kMaxUnitCm);
    Vec3d* const columns[] = {&space.toGltfAxes.x, &space.toGltfAxes.y, &space.toGltfAxes.z};
    const std::string names[] = {"CoordAxis", "UpAxis", "FrontAxis"};
    for (int axis = 0; axis < 3; ++axis) {
        const double own = settingOf(scene, names[axis].c_str(), axis);
        if (!(own >= 0 && own <= 2) || *columns[static_cast<int>(own)] != Vec3d())
            return badFile("its ", names[axis], " is ", own,
                           "; the three axes must be 0, 1 and 2 in some order");
        (*columns[static_cast<int>(own)])[axis] =
            settingOf(scene, (names[axis] + "Sign").c_str(), 1) < 0 ? -1 : 1;
    }
    return space;
}

int addFloats(tinygltf::Model& model, std::span<const float> values, int type) {
    return addAccessor(model, std::as_bytes(values), type, TINYGLTF_COMPONENT_TYPE_FLOAT);
}

tinygltf::Primitive primitiveOf(tinygltf::Model& model, const aiMesh& mesh) {
    std::vector<Vec3d> vertices;
    std::vector<float> coordinates;
    for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
        vertices.push_back({vertex.x, vertex.y, vertex.z});
        coordinates.insert(coordinates.end(), {vertex.x, vertex.y, vertex.z});
    }
    Triangulator triangulator;
    std::vector<Triangulator::Triangle> triangles;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices < 3) continue;
        const auto parts = triangulator.split(vertices, {face.mIndices, face.mNumIndices});
        triangles.insert(triangles.end(), parts.begin(), parts.end());
    }
    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.attributes["POSITION"] = addFloats(model, coordinates, TINYGLTF_TYPE_VEC3);
    primitive.indices = addAccessor(model, std::as_bytes(std::span(triangles)), TINYGLTF_TYPE_SCALAR,
                                    TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
    return primitive;
}

Status checkFaces(const aiMesh& mesh) {
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces))
        THRONG_TRY(checkFaceCorners(face.mNumIndices));
    return {};
}

class FbxConverter {
public:
    explicit FbxConverter(const aiScene& scene) : scene_(scene) {}

    Result<ModelFile> convert() && {
        const Result<FileSpace> space = spaceOf(scene_);
        THRONG_TRY(space.status());
        file_.space = *space;
        for (const aiMesh* mesh : std::span(scene_.mMeshes, scene_.mNumMeshes)) {
            THRONG_TRY(checkFaces(*mesh));
            primitives_.push_back(primitiveOf(file_.model, *mesh));
        }
        addNodes();
        for (const aiAnimation* animation : std::span(scene_.mAnimations, scene_.mNumAnimations))
            addAnimation(*animation);
        return std::move(file_);
    }

private:
    /// Without the root, in which later versions of Assimp put their own change of axes.
    void addNodes() {
        const auto adopt = [&](const aiNode& parent) {
            std::vector<int> children;
            for (const aiNode* child : std::span(parent.mChildren, parent.mNumChildren)) {
                children.push_back(static_cast<int>(sources_.size()));
                sources_.push_back(child);
            }
            return children;
        };
        adopt(*scene_.mRootNode);
        for (std::size_t i = 0; i < sources_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
            const aiNode& source = *sources_[i];
            tinygltf::Node& node = file_.model.nodes.emplace_back();
            const std::string name = source.mName.C_Str();
            nodesByName_.emplace(name, i);
            if (name.find(kPivotMark) == std::string::npos) node.name = name;
            for (unsigned cell = 0; cell < 16; ++cell)
                node.matrix.push_back(source.mTransformation[cell % 4][cell / 4]);
            if (source.mNumMeshes > 0)
                node.mesh = meshOf({source.mMeshes, source.mMeshes + source.mNumMeshes});
            node.children = adopt(source);
        }
        for (const aiNode* source : sources_) {
            const std::string name = source->mName.C_Str();
            const auto owner = nodesByName_.find(name.substr(0, name.find(kPivotMark)));
            file_.owners.push_back(owner != nodesByName_.end() ? owner->second
                                                               : static_cast<int>(file_.owners.size()));
        }
    }

    int meshOf(const std::vector<unsigned>& parts) {
        const auto [place, isNew] = meshes_.try_emplace(parts, static_cast<int>(file_.model.meshes.size()));
        if (isNew) {
            tinygltf::Mesh& mesh = file_.model.meshes.emplace_back();
            for (const unsigned part : parts) mesh.primitives.push_back(primitives_[part]);
        }
        return place->second;
    }

    void addAnimation(const aiAnimation& source) {
        file_.model.animations.emplace_back().name = source.mName.C_Str();
        ticksPerSecond_ = source.mTicksPerSecond;
        for (const aiNodeAnim* channel : std::span(source.mChannels, source.mNumChannels)) {
            const auto found = nodesByName_.find(channel->mNodeName.C_Str());
            if (found == nodesByName_.end()) continue;
            const int node = found->second;
            std::vector<aiQuatKey> rotations(channel->mRotationKeys,
                                             channel->mRotationKeys + channel->mNumRotationKeys);
            if (file_.owners[node] == node) foldPivotsInto(node, rotations);
            addChannel<aiVectorKey>(node, "translation", {channel->mPositionKeys, channel->mNumPositionKeys});
            addChannel<aiQuatKey>(node, "rotation", rotations);
            addChannel<aiVectorKey>(node, "scale", {channel->mScalingKeys, channel->mNumScalingKeys});
        }
    }

    /// Keys of a node itself hold its whole transform, although Assimp has also spread that over its pivots.
    /// So those must change nothing while the keys play.
    void foldPivotsInto(int node, std::span<aiQuatKey> rotations) {
        for (const aiNode* pivot = sources_[node]->mParent; pivot != scene_.mRootNode;
             pivot = pivot->mParent) {
            const int index = nodesByName_.at(pivot->mName.C_Str());
            if (index == node || file_.owners[index] != node) break;
            const aiVectorKey none;
            addChannel<aiVectorKey>(index, "translation", {&none, 1});  // and so its matrix does not apply
            if (!std::string_view(pivot->mName.C_Str()).ends_with("_PostRotation")) continue;
            // FBX applies the inverse of a post-rotation. The pivot has that, but the keys have the rotation
            // itself.
            const aiQuaternion inverse(aiMatrix3x3(pivot->mTransformation));
            for (aiQuatKey& key : rotations) key.mValue = key.mValue * inverse * inverse;
        }
    }

    template <class Key>
    void addChannel(int node, const char* path, std::span<const Key> keys) {
        if (keys.empty()) return;
        constexpr bool kIsRotation = std::is_same_v<Key, aiQuatKey>;
        std::vector<float> times, values;
        for (const Key& key : keys) {
            // A take keeps a key that lies a hair before its start.
            times.push_back(static_cast<float>(std::clamp(key.mTime / ticksPerSecond_, 0.0, 1e30)));
            values.insert(values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
            if constexpr (kIsRotation) values.push_back(key.mValue.w);
        }
        tinygltf::Animation& animation = file_.model.animations.back();
        tinygltf::AnimationChannel& channel = animation.channels.emplace_back();
        channel.sampler = static_cast<int>(animation.samplers.size());
        channel.target_node = node;
        channel.target_path = path;
        tinygltf::AnimationSampler& sampler = animation.samplers.emplace_back();
        sampler.input = addFloats(file_.model, times, TINYGLTF_TYPE_SCALAR);
        sampler.output =
            addFloats(file_.model, values, kIsRotation ? TINYGLTF_TYPE_VEC4 : TINYGLTF_TYPE_VEC3);
    }

    const aiScene& scene_;
    ModelFile file_;
    std::vector<const aiNode*> sources_;           ///< for each node
    double ticksPerSecond_ = 1;                    ///< of the animation in hand
    std::vector<tinygltf::Primitive> primitives_;  ///< for each of Assimp's meshes
    std::map<std::vector<unsigned>, int> meshes_;  ///< by those, so that instances share one
    std::map<std::string, int> nodesByName_;
};

Result<ModelFile> importFbx(std::string bytes, GltfPart part) {
    const Result<std::string> screened = screenFbx(std::move(bytes), part);
    THRONG_TRY(screened.status());
    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);  // without them it animates wrongly
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_STRICT_MODE,
                             true);  // or it drops a damaged mesh in silence
    const aiScene* const scene = importer.ReadFileFromMemory(screened->data(), screened->size(), 0, "fbx");
    if (scene == nullptr || scene->mRootNode == nullptr)
        return badFile("not valid FBX: ", importer.GetErrorString());
    return FbxConverter(*scene).convert();
}

}  // namespace

Result<ModelFile> loadFbxModel(const std::filesystem::path& path, GltfPart part) {
    Result<std::string> bytes = readBytes(path);
    THRONG_TRY(bytes.status());
    Result<ModelFile> file = importFbx(*std::move(bytes), part);
    THRONG_TRY(locate(file.status(), path));
    return file;
}

}  // namespace throng::io

#else

throng::Result<throng::io::ModelFile> throng::io::loadFbxModel(const std::filesystem::path& path,
                                                               GltfPart /*part*/) {
    return locate(lacksLibrary("it is an FBX file", "Assimp", "THRONG_WITH_ASSIMP"), path);
}

#endif
