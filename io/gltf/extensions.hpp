// Which of glTF's extensions a reader of geometry and root motion can do without.
#pragma once

#include <optional>
#include <string_view>

#include "io/gltf/document.hpp"

namespace throng::io {

inline constexpr const char* kDraco = "KHR_draco_mesh_compression";
inline constexpr const char* kMeshopt = "EXT_meshopt_compression";
inline constexpr const char* kRatifiedMeshopt = "KHR_meshopt_compression";
inline constexpr std::string_view kAnimationPointer = "KHR_animation_pointer";
/// The path that a channel has in the checked document if that extension moves its node.
inline constexpr std::string_view kPointerPath = "pointer";

/// Refuses one that a file requires, unless it is implemented or known not to change this part.
Status checkRequiredExtension(std::string_view name, GltfPart part);

/// For one that is not implemented, and that this part depends on.
Status unsupportedExtension(std::string_view name, GltfPart part);

/// The node whose transform a JSON pointer such as "/nodes/3/translation" leads into.
std::optional<int> nodeMovedBy(std::string_view pointer);

}  // namespace throng::io
