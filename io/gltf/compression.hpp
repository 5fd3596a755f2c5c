// Turns compressed glTF into plain accessors. Each decoder's library is optional, and neither is asked for
// more memory than the compressed bytes can fill.
#pragma once

#include <map>
#include <span>
#include <utility>

#include "io/gltf/model.hpp"

namespace throng::io {

/// Whether this build has meshoptimizer.
bool readsMeshopt();

/// Decodes the buffer views that positions, indices, instances and animations use.
Status decodeMeshopt(tinygltf::Model& model);

/// Puts back what checkGltfDocument() hid from tinygltf.
void restoreDracoIndices(tinygltf::Model& model);

/// From a buffer view and an attribute in it, to the accessors of the positions and indices.
using DracoMeshes = std::map<std::pair<int, int>, std::pair<int, int>>;

/// Points a primitive that has positions at plain accessors, unless it has them already.
Status decodeDraco(tinygltf::Model& model, tinygltf::Primitive& primitive, DracoMeshes& decoded);

/// An extension's member, or `absent`.
inline int wholeNumberIn(const tinygltf::Value& object, const char* name, int absent = -1) {
    return object.Has(name) ? object.Get(name).GetNumberAsInt() : absent;
}

inline Result<std::span<const unsigned char>> bytesInBuffer(const tinygltf::Model& model, int buffer,
                                                            std::size_t offset, std::size_t length) {
    THRONG_TRY(checkIndex(model.buffers, buffer, "buffers"));
    const std::span<const unsigned char> all = model.buffers[buffer].data;
    if (offset + length <= all.size()) return all.subspan(offset, length);
    return badFile("the compressed data ends at byte ", offset + length, " of a buffer of ", all.size());
}

}  // namespace throng::io
