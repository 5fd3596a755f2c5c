#pragma once

#include "core/navigation/source.hpp"

namespace throng::detail::nav {

/// Fills an empty shape, which has its key. One above level 0 must be open ground.
void bakeTile(const BakeSource& source, TileShape& shape, Allocator& scratch);

/// Adds the places where a walker can step off the shape's edge to a floor below.
void findDrops(const BakeSource& source, std::span<const Triangle> triangles, TileShape& shape);

}  // namespace throng::detail::nav
