// A glTF file's JSON, checked and cut down before tinygltf sees it.
//
// tinygltf takes a mistyped property for an absent one, which would silently move geometry; fails on
// faults in materials that collision never uses; and refuses the indices of a compressed mesh.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "throng/status.hpp"

namespace throng::io {

struct GltfBufferSource {
    std::string uri;  ///< empty for a GLB's own chunk
    std::size_t byteLength = 0;
    bool isFallback = false;  ///< only for readers without meshopt
};

struct GltfDocument {
    std::string json;  ///< the scene graph and the chosen part, without the buffers
    std::vector<GltfBufferSource> buffers;
};

/// Nodes and buffers are always read. A fault in a part that is not read does no harm.
enum class GltfPart : std::uint8_t { Geometry, Animations };

Result<GltfDocument> checkGltfDocument(std::string_view json, GltfPart part);

/// Those that it has, whatever else is wrong with it.
std::vector<std::string> gltfBufferUris(std::string_view json);

}  // namespace throng::io
