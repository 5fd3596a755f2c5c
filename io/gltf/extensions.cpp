#include "io/gltf/extensions.hpp"

#include <algorithm>

#include "io/base/files.hpp"
#include "io/base/numbers.hpp"

namespace throng::io {
namespace {

/// What follows the vendor's prefix in those that change only how a model looks or sounds.
constexpr std::string_view kLooks[] = {"materials_",  "texture_",   "lights_", "packing_",
                                       "techniques_", "technique_", "audio",   "xmp"};
constexpr std::string_view kImplemented[] = {"KHR_mesh_quantization", "EXT_mesh_gpu_instancing", kDraco,
                                             kMeshopt, kRatifiedMeshopt};

}  // namespace

Status checkRequiredExtension(std::string_view name, GltfPart part) {
    const std::string_view subject = name.substr(name.find('_') + 1);
    const bool isHarmless =
        std::ranges::any_of(kLooks, [&](std::string_view start) { return subject.starts_with(start); }) ||
        std::ranges::count(kImplemented, name) > 0 ||
        (part == GltfPart::Geometry ? name == kAnimationPointer : name == "KHR_node_visibility");
    return isHarmless ? Status() : unsupportedExtension(name, part);
}

Status unsupportedExtension(std::string_view name, GltfPart part) {
    const std::string_view what = part == GltfPart::Geometry ? "geometry" : "animation";
    return badFile("the ", what, " needs the extension ", quote(name),
                   ", which is not supported; export it without");
}

std::optional<int> nodeMovedBy(std::string_view pointer) {
    constexpr std::string_view kNodes = "/nodes/";
    if (!pointer.starts_with(kNodes)) return std::nullopt;
    pointer.remove_prefix(kNodes.size());
    const std::string_view index = pointer.substr(0, pointer.find('/'));
    for (const std::string_view part : {"/translation", "/rotation", "/scale", "/matrix"}) {
        if (pointer.substr(index.size()).starts_with(part)) return parseNumber<int>(index);
    }
    return std::nullopt;
}

}  // namespace throng::io
