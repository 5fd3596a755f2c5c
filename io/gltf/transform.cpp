#include "io/gltf/transform.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "io/base/quaternion.hpp"
#include "io/gltf/accessor.hpp"

namespace throng::io {
namespace {

using Numbers = std::span<const double>;

Status checkLength(std::string_view what, Numbers numbers, std::size_t length) {
    if (numbers.empty() || numbers.size() == length) return {};
    return badFile("its ", what, " has ", numbers.size(), " numbers; it must have ", length);
}

Affine affineOf(Numbers matrix) {
    const auto column = [&](std::size_t at) { return Vec3d{matrix[at], matrix[at + 1], matrix[at + 2]}; };
    return {column(0), column(4), column(8), column(12)};
}

/// Null for a node that has none.
const tinygltf::Value* instanceAttributesOf(const tinygltf::Node& node) {
    const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
    const bool has = extension != node.extensions.end() && extension->second.Has("attributes");
    return has ? &extension->second.Get("attributes") : nullptr;
}

}  // namespace

Result<Affine> compose(Numbers translation, Numbers rotation, Numbers scale) {
    Affine affine;
    if (!rotation.empty()) {
        const Quaternion turn = {rotation[0], rotation[1], rotation[2], rotation[3]};
        if (!(lengthOf(turn) > 0)) return badFile("the rotation is not a unit quaternion");
        affine = rotationBy(turn);
    }
    if (!scale.empty()) affine = {affine.x * scale[0], affine.y * scale[1], affine.z * scale[2]};
    if (!translation.empty()) affine.origin = {translation[0], translation[1], translation[2]};
    return affine;
}

Result<Affine> localTransform(const tinygltf::Node& node) {
    THRONG_TRY(checkLength("matrix", node.matrix, 16));
    THRONG_TRY(checkLength("translation", node.translation, 3));
    THRONG_TRY(checkLength("rotation", node.rotation, 4));
    THRONG_TRY(checkLength("scale", node.scale, 3));
    if (node.matrix.empty()) return compose(node.translation, node.rotation, node.scale);
    return affineOf(node.matrix);
}

Result<Affine> inverseBindOfFirstJoint(const tinygltf::Model& model, const tinygltf::Skin& skin) {
    if (skin.inverseBindMatrices < 0) return Affine();
    const Result<std::vector<double>> matrices = readAccessor(model, skin.inverseBindMatrices, 16);
    THRONG_TRY(matrices.status());
    if (matrices->empty()) return badFile("it has no inverse bind matrices");
    return affineOf(*matrices);
}

Result<std::vector<Affine>> meshInstances(const tinygltf::Model& model, const tinygltf::Node& node) {
    const tinygltf::Value* const attributes = instanceAttributesOf(node);
    if (attributes == nullptr) return std::vector<Affine>(1);

    struct Attribute {
        const char* name;
        std::size_t width;
        std::vector<double> values;

        [[nodiscard]] Numbers at(std::size_t i) const {
            return values.empty() ? Numbers() : Numbers(values).subspan(i * width, width);
        }
    } parts[] = {{"TRANSLATION", 3}, {"ROTATION", 4}, {"SCALE", 3}};

    std::size_t count = 1;
    for (Attribute& part : parts) {
        if (!attributes->Has(part.name)) continue;
        Result<std::vector<double>> values =
            readAccessor(model, attributes->Get(part.name).GetNumberAsInt(), part.width);
        THRONG_TRY(values.status());
        part.values = *std::move(values);
        count = part.values.size() / part.width;
    }
    for (const Attribute& part : parts) THRONG_TRY(checkLength(part.name, part.values, count * part.width));

    std::vector<Affine> instances;
    for (std::size_t i = 0; i < count; ++i) {
        const Result<Affine> instance = compose(parts[0].at(i), parts[1].at(i), parts[2].at(i));
        THRONG_TRY(instance.status());
        instances.push_back(*instance);
    }
    return instances;
}

Result<std::size_t> countMeshInstances(const tinygltf::Model& model, const tinygltf::Node& node) {
    const tinygltf::Value* const attributes = instanceAttributesOf(node);
    std::optional<std::size_t> most;
    for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
        if (attributes == nullptr || !attributes->Has(name)) continue;
        const int accessor = attributes->Get(name).GetNumberAsInt();
        THRONG_TRY(checkIndex(model.accessors, accessor, "accessors"));
        most = std::max(most.value_or(0), model.accessors[accessor].count);
    }
    return most.value_or(1);
}

}  // namespace throng::io
