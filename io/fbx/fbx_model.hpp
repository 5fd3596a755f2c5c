#pragma once

#include "io/gltf/model.hpp"

namespace throng::io {

inline bool isFbxFile(const std::filesystem::path& path) { return lowerCaseExtension(path) == ".fbx"; }

/// Reads a binary or ASCII FBX file through Assimp. A node's pivots, offsets and geometric transform become
/// nodes with no names. A failure's message starts with the path.
Result<ModelFile> loadFbxModel(const std::filesystem::path& path, GltfPart part);

}  // namespace throng::io
