#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <string_view>
#include <vector>

#include "io/base/files.hpp"
#include "io/gltf/document.hpp"

namespace throng::io {

/// Reads a .gltf or .glb file and its buffers, and never its images. The model's indices are not yet
/// checked: follow them with checkIndex(). A failure's message starts with the path.
Result<tinygltf::Model> loadGltfModel(const std::filesystem::path& path, GltfPart part);

/// The files that its buffers name. None if it cannot be read, or is a pipe, which can be read only once.
std::vector<std::filesystem::path> gltfBufferFiles(const std::filesystem::path& path);

/// `arrayName` is what the file calls the array, such as "nodes".
template <class T>
Status checkIndex(const std::vector<T>& array, int index, std::string_view arrayName) {
    if (index >= 0 && static_cast<std::size_t>(index) < array.size()) return {};
    return badFile(arrayName, "[", index, "] is out of range; the file has ", array.size());
}

/// The failure with "nodes[3]: " or the like before its message. Success passes through.
inline Status within(std::string_view arrayName, int index, const Status& status) {
    return status ? status : fail(status.code(), arrayName, "[", index, "]: ", status.message());
}

}  // namespace throng::io
