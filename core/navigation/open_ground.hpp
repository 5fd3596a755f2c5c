#pragma once

#include "core/navigation/source.hpp"

namespace throng::detail::nav {

/// Bakes a tile of any size with no cells, if all it holds is level, rectangular floors of one cost each, and
/// walls around them. Returns whether that is so; if not, the shape is as it was.
bool bakeOpenGround(const BakeSource& source, TileShape& shape, Allocator& scratch);

}  // namespace throng::detail::nav
