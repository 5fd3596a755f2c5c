#pragma once

#include "io/fbx/document.hpp"
#include "io/level/formats.hpp"

namespace throng::io {

/// Through Assimp, with its faces split into triangles.
Result<Surface> readFbxMesh(const FbxMesh& mesh);

}  // namespace throng::io
