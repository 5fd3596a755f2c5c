// The transforms of glTF nodes, in the file's own axes.
#pragma once

#include <span>
#include <vector>

#include "io/base/affine.hpp"
#include "io/gltf/model.hpp"

namespace throng::io {

/// Scales, rotates, then translates. An empty part changes nothing.
Result<Affine> compose(std::span<const double> translation, std::span<const double> rotation,
                       std::span<const double> scale);

/// From the node's space to its parent's.
Result<Affine> localTransform(const tinygltf::Node& node);

/// From a skinned mesh's space to that joint's.
Result<Affine> inverseBindOfFirstJoint(const tinygltf::Model& model, const tinygltf::Skin& skin);

/// Where the node's mesh stands in the node's space: once, unless it has EXT_mesh_gpu_instancing.
Result<std::vector<Affine>> meshInstances(const tinygltf::Model& model, const tinygltf::Node& node);
/// How many those are, without reading them.
Result<std::size_t> countMeshInstances(const tinygltf::Model& model, const tinygltf::Node& node);

}  // namespace throng::io
