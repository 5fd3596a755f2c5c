// Reads glTF accessors: packed, interleaved, quantised or sparse. Nothing is read outside a buffer.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/gltf/model.hpp"

namespace throng::io {

/// The components of every element in a row, `width` for each: 1 for SCALAR up to 4 for VEC4, or 16 for MAT4.
/// Normalised integers come out in [-1, 1] or [0, 1].
Result<std::vector<double>> readAccessor(const tinygltf::Model& model, int index, std::size_t width);

/// A SCALAR accessor of unsigned integers.
Result<std::vector<std::uint32_t>> readIndexAccessor(const tinygltf::Model& model, int index);

/// Gives the elements a buffer and a view of their own, and returns the new accessor's index. `type` and
/// `componentType` are tinygltf's constants.
int addAccessor(tinygltf::Model& model, std::span<const std::byte> elements, int type, int componentType);

}  // namespace throng::io
