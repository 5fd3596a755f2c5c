// An FBX file's records, checked and cut down before Assimp sees them.
//
// Assimp allocates whatever an array's header claims, recurses and adds keys without a limit, and fails on
// faults in materials and skins that collision never uses.
#pragma once

#include <string>

#include "io/gltf/document.hpp"

namespace throng::io {

/// Takes a file's bytes, and returns them with the records that `part` does not need renamed, so that Assimp
/// passes over them. Its own memory follows the number of objects.
Result<std::string> screenFbx(std::string file, GltfPart part);

}  // namespace throng::io
