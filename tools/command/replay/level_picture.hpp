#pragma once

#include "throng/mesh.hpp"
#include "tools/command/replay/replay.hpp"

namespace throng::command {

Boundsd boundsOf(const Mesh& mesh);

/// A shaded plan, with walls as bright lines and 0 for no ground. Ceilings face down, and are left out.
Picture drawFromAbove(const Mesh& mesh, const Boundsd& area, int longerSide);

}  // namespace throng::command
