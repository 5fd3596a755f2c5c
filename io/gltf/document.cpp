#include "io/gltf/document.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>

#include "io/base/files.hpp"
#include "io/gltf/extensions.hpp"

namespace throng::io {
namespace {

using Json = nlohmann::json;

enum class Kind : std::uint8_t { Object, Array, Index, Size, Number, Boolean, Text };

struct Property {
    std::string_view path;  ///< "[]" stands for any element
    Kind kind;
};

/// Everything that is read. The rest is dropped.
constexpr Property kProperties[] = {
    {"asset", Kind::Object},
    {"asset.version", Kind::Text},
    {"extensionsRequired", Kind::Array},
    {"extensionsRequired[]", Kind::Text},
    {"scene", Kind::Index},
    {"scenes", Kind::Array},
    {"scenes[]", Kind::Object},
    {"scenes[].nodes", Kind::Array},
    {"scenes[].nodes[]", Kind::Index},
    {"nodes", Kind::Array},
    {"nodes[]", Kind::Object},
    {"nodes[].name", Kind::Text},
    {"nodes[].mesh", Kind::Index},
    {"nodes[].skin", Kind::Index},
    {"nodes[].children", Kind::Array},
    {"nodes[].children[]", Kind::Index},
    {"nodes[].matrix", Kind::Array},
    {"nodes[].matrix[]", Kind::Number},
    {"nodes[].translation", Kind::Array},
    {"nodes[].translation[]", Kind::Number},
    {"nodes[].rotation", Kind::Array},
    {"nodes[].rotation[]", Kind::Number},
    {"nodes[].scale", Kind::Array},
    {"nodes[].scale[]", Kind::Number},
    {"nodes[].extensions", Kind::Object},
    {"nodes[].extensions.EXT_mesh_gpu_instancing", Kind::Object},
    {"nodes[].extensions.EXT_mesh_gpu_instancing.attributes", Kind::Object},
    {"nodes[].extensions.EXT_mesh_gpu_instancing.attributes.TRANSLATION", Kind::Index},
    {"nodes[].extensions.EXT_mesh_gpu_instancing.attributes.ROTATION", Kind::Index},
    {"nodes[].extensions.EXT_mesh_gpu_instancing.attributes.SCALE", Kind::Index},
    {"skins", Kind::Array},
    {"skins[]", Kind::Object},
    {"skins[].inverseBindMatrices", Kind::Index},
    {"skins[].joints", Kind::Array},
    {"skins[].joints[]", Kind::Index},
    {"meshes", Kind::Array},
    {"meshes[]", Kind::Object},
    {"meshes[].name", Kind::Text},
    {"meshes[].primitives", Kind::Array},
    {"meshes[].primitives[]", Kind::Object},
    {"meshes[].primitives[].mode", Kind::Index},
    {"meshes[].primitives[].indices", Kind::Index},
    {"meshes[].primitives[].attributes", Kind::Object},
    {"meshes[].primitives[].attributes.POSITION", Kind::Index},
    {"meshes[].primitives[].extensions", Kind::Object},
    {"meshes[].primitives[].extensions.KHR_draco_mesh_compression", Kind::Object},
    {"meshes[].primitives[].extensions.KHR_draco_mesh_compression.bufferView", Kind::Index},
    {"meshes[].primitives[].extensions.KHR_draco_mesh_compression.attributes", Kind::Object},
    {"meshes[].primitives[].extensions.KHR_draco_mesh_compression.attributes.POSITION", Kind::Index},
    {"animations", Kind::Array},
    {"animations[]", Kind::Object},
    {"animations[].name", Kind::Text},
    {"animations[].channels", Kind::Array},
    {"animations[].channels[]", Kind::Object},
    {"animations[].channels[].sampler", Kind::Index},
    {"animations[].channels[].target", Kind::Object},
    {"animations[].channels[].target.node", Kind::Index},
    {"animations[].channels[].target.path", Kind::Text},
    {"animations[].channels[].target.extensions", Kind::Object},
    {"animations[].channels[].target.extensions.KHR_animation_pointer", Kind::Object},
    {"animations[].channels[].target.extensions.KHR_animation_pointer.pointer", Kind::Text},
    {"animations[].samplers", Kind::Array},
    {"animations[].samplers[]", Kind::Object},
    {"animations[].samplers[].input", Kind::Index},
    {"animations[].samplers[].output", Kind::Index},
    {"animations[].samplers[].interpolation", Kind::Text},
    {"accessors", Kind::Array},
    {"accessors[]", Kind::Object},
    {"accessors[].bufferView", Kind::Index},
    {"accessors[].byteOffset", Kind::Size},
    {"accessors[].componentType", Kind::Index},
    {"accessors[].normalized", Kind::Boolean},
    {"accessors[].count", Kind::Index},
    {"accessors[].type", Kind::Text},
    {"accessors[].sparse", Kind::Object},
    {"accessors[].sparse.count", Kind::Index},
    {"accessors[].sparse.indices", Kind::Object},
    {"accessors[].sparse.indices.bufferView", Kind::Index},
    {"accessors[].sparse.indices.byteOffset", Kind::Index},
    {"accessors[].sparse.indices.componentType", Kind::Index},
    {"accessors[].sparse.values", Kind::Object},
    {"accessors[].sparse.values.bufferView", Kind::Index},
    {"accessors[].sparse.values.byteOffset", Kind::Index},
    {"bufferViews", Kind::Array},
    {"bufferViews[]", Kind::Object},
    {"bufferViews[].buffer", Kind::Index},
    {"bufferViews[].byteOffset", Kind::Size},
    {"bufferViews[].byteLength", Kind::Size},
    {"bufferViews[].byteStride", Kind::Size},
    {"bufferViews[].extensions", Kind::Object},
    {"bufferViews[].extensions.EXT_meshopt_compression", Kind::Object},
    {"bufferViews[].extensions.EXT_meshopt_compression.buffer", Kind::Index},
    {"bufferViews[].extensions.EXT_meshopt_compression.byteOffset", Kind::Index},
    {"bufferViews[].extensions.EXT_meshopt_compression.byteLength", Kind::Index},
    {"bufferViews[].extensions.EXT_meshopt_compression.byteStride", Kind::Index},
    {"bufferViews[].extensions.EXT_meshopt_compression.count", Kind::Index},
    {"bufferViews[].extensions.EXT_meshopt_compression.mode", Kind::Text},
    {"bufferViews[].extensions.EXT_meshopt_compression.filter", Kind::Text},
    {"buffers", Kind::Array},
    {"buffers[]", Kind::Object},
    {"buffers[].uri", Kind::Text},
    {"buffers[].byteLength", Kind::Size},
    {"buffers[].extensions", Kind::Object},
    {"buffers[].extensions.EXT_meshopt_compression", Kind::Object},
    {"buffers[].extensions.EXT_meshopt_compression.fallback", Kind::Boolean},
};

/// JSON has one kind of number, so 3.0 is an index too.
bool isWholeUpTo(const Json& value, double limit) {
    if (!value.is_number()) return false;
    const auto number = value.get<double>();
    return number >= 0 && number <= limit &&
           number == static_cast<double>(static_cast<std::uint64_t>(number));
}

/// What the value should have been, or nothing if it is right.
std::string_view mismatch(const Json& value, Kind kind) {
    switch (kind) {
        case Kind::Object:
            return value.is_object() ? "" : "an object";
        case Kind::Array:
            return value.is_array() ? "" : "an array";
        case Kind::Index:
            return isWholeUpTo(value, std::numeric_limits<int>::max()) ? ""
                                                                       : "a whole number from 0 to 2^31 - 1";
        case Kind::Size:
            return isWholeUpTo(value, 0x1p48) ? "" : "a whole number from 0 to 2^48";
        case Kind::Number:
            return value.is_number() ? "" : "a number";
        case Kind::Boolean:
            return value.is_boolean() ? "" : "true or false";
        default:
            return value.is_string() ? "" : "a string";
    }
}

const Property* findProperty(std::string_view path) {
    const auto* found = std::ranges::find(kProperties, path, &Property::path);
    return found == std::end(kProperties) ? nullptr : found;
}

/// Checks `value` and what it holds, and erases what is not in kProperties. `where` is the path with
/// its indices, for messages.
Status prune(Json& value, const Property& property, const std::string& where) {
    if (const std::string_view wanted = mismatch(value, property.kind); !wanted.empty()) {
        return badFile(where, " is ",
                       value.is_structured() ? std::string("an ") + value.type_name() : quote(value.dump()),
                       "; it must be ", wanted);
    }
    if (property.kind == Kind::Index || property.kind == Kind::Size) value = value.get<std::uint64_t>();
    if (property.kind == Kind::Array) {
        const Property& element = *findProperty(std::string(property.path) + "[]");
        for (std::size_t i = 0; i < value.size(); ++i) {
            THRONG_TRY(prune(value[i], element, where + "[" + std::to_string(i) + "]"));
        }
    } else if (property.kind == Kind::Object) {
        for (auto member = value.begin(); member != value.end();) {
            const std::string suffix = (where.empty() ? "" : ".") + member.key();
            const bool plainKey = member.key().find_first_of(".[") == std::string::npos;
            if (const Property* known =
                    plainKey ? findProperty(std::string(property.path) + suffix) : nullptr) {
                THRONG_TRY(prune(*member++, *known, where + suffix));
            } else {
                member = value.erase(member);
            }
        }
    }
    return {};
}

/// Channels without a node animate other things, and tinygltf refuses them. Those whose pointer leads to a
/// node's transform get that node, and the rest are dropped. Returns whether there were pointers, and all
/// were dropped.
bool resolvePointers(Json& animations) {
    const Json::json_pointer place("/target/extensions/KHR_animation_pointer/pointer");
    bool hasPointers = false, movesNodes = false;
    for (Json& animation : animations) {
        if (!animation.contains("channels")) continue;
        for (Json& channel : animation["channels"]) {
            if (!channel.contains(place)) continue;
            hasPointers = true;
            const std::optional<int> node = nodeMovedBy(channel[place].get<std::string>());
            movesNodes = movesNodes || node;
            channel["target"] = node ? Json{{"node", *node}, {"path", kPointerPath}} : Json::object();
        }
        std::erase_if(animation["channels"].get_ref<Json::array_t&>(), [](const Json& channel) {
            return channel.contains("target") && !channel["target"].contains("node");
        });
    }
    return hasPointers && !movesNodes;
}

/// An extension that a file uses and does not require comes with a fallback, such as a plain copy of the
/// geometry.
Status checkExtensions(Json& root, GltfPart part) {
    if (part == GltfPart::Animations && !root.contains("animations")) return {};
    const bool pointsElsewhere = part == GltfPart::Animations && resolvePointers(root["animations"]);
    for (const Json& required : root["extensionsRequired"]) {
        const auto name = required.get<std::string>();
        if (name != kAnimationPointer || !pointsElsewhere) THRONG_TRY(checkRequiredExtension(name, part));
    }
    return {};
}

/// Khronos took the extension over under another name, and only added to it.
void renameMeshopt(Json& root) {
    for (const char* list : {"buffers", "bufferViews"}) {
        if (!root.contains(list) || !root[list].is_array()) continue;
        for (Json& item : root[list]) {
            if (!item.contains("extensions") || !item["extensions"].contains(kRatifiedMeshopt)) continue;
            Json extension = std::move(item["extensions"][kRatifiedMeshopt]);
            item["extensions"][kMeshopt] = std::move(extension);
        }
    }
}

/// tinygltf refuses indices with no buffer view, so they pass through it inside the extension.
void hideDracoIndices(Json& root) {
    if (!root.contains("meshes")) return;
    for (Json& mesh : root["meshes"]) {
        if (!mesh.contains("primitives")) continue;
        for (Json& primitive : mesh["primitives"]) {
            if (!primitive.contains("indices") || !primitive.contains("extensions") ||
                !primitive["extensions"].contains(kDraco))
                continue;
            primitive["extensions"][kDraco]["indices"] = primitive["indices"];
            primitive.erase("indices");
        }
    }
}

Result<Json> parse(std::string_view text) {
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();  // "[json.exception...] parse error at line 3, ..."
        const bool cutOff = message.find("end of input") != std::string_view::npos ||
                            message.find("missing closing quote") != std::string_view::npos;
        const std::size_t start = message.find("] ") + 2;
        return badFile("not valid JSON: ", message.substr(start, message.find("; last read") - start),
                       cutOff ? "; is the file cut off?" : "");
    }
}

}  // namespace

std::vector<std::string> gltfBufferUris(std::string_view json) {
    Result<Json> root = parse(json);
    std::vector<std::string> uris;
    if (!root || !root->contains("buffers")) return uris;
    for (const Json& buffer : (*root)["buffers"]) {
        if (buffer.contains("uri") && buffer["uri"].is_string())
            uris.push_back(buffer["uri"].get<std::string>());
    }
    return uris;
}

Result<GltfDocument> checkGltfDocument(std::string_view json, GltfPart part) {
    Result<Json> parsed = parse(json);
    THRONG_TRY(parsed.status());
    Json& root = *parsed;
    if (!root.contains("asset") || !root["asset"].contains("version")) {
        return badFile("not glTF: asset.version is missing");
    }
    if (const Json& version = root["asset"]["version"];
        version.is_string() && !version.get<std::string>().starts_with("2")) {
        return badFile("this is glTF version ", quote(version.get<std::string>()), "; only 2 is supported");
    }
    root.erase(part == GltfPart::Geometry ? "animations" : "meshes");
    // Skins matter only for their quantised meshes.
    const auto required = root.find("extensionsRequired");
    if (part != GltfPart::Geometry || required == root.end() ||
        std::count(required->begin(), required->end(), Json("KHR_mesh_quantization")) == 0)
        root.erase("skins");
    renameMeshopt(root);
    THRONG_TRY(prune(root, {"", Kind::Object}, ""));
    hideDracoIndices(root);
    THRONG_TRY(checkExtensions(root, part));

    GltfDocument document;
    for (const Json& buffer : root["buffers"]) {
        if (!buffer.contains("byteLength"))
            return badFile("buffers[", document.buffers.size(), "] has no byteLength");
        const bool isFallback =
            buffer.value(Json::json_pointer("/extensions") / kMeshopt / "fallback", false);
        document.buffers.push_back(
            {buffer.value("uri", ""), buffer["byteLength"].get<std::size_t>(), isFallback});
    }
    root.erase("buffers");
    document.json = root.dump();
    return document;
}

}  // namespace throng::io
