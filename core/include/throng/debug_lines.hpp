// A world as lines to draw.
#pragma once

#include <cstdint>
#include <limits>

#include "throng/memory.hpp"
#include "throng/world.hpp"

namespace throng {

/// What to draw, of those who are awake within `range` of `center`.
struct DebugDef {
    Vec3d center;
    float range = std::numeric_limits<float>::infinity();
    bool capsules = true;  ///< coloured by mode, with the way that each faces
    bool velocities = false;
    bool floors = false;
    bool octree = false;  ///< its leaves
    bool levelBounds = false;
    bool navMesh = false;   ///< the polygons of each mesh that has been baked
    bool navAims = false;   ///< from each navigator to what it heads for
    bool contacts = false;  ///< from foot to foot, between solid characters that touch
};

struct DebugLine {
    Vec3 from, to;            ///< relative to DebugDef::center
    std::uint32_t color = 0;  ///< 0xRRGGBBAA
};

/// Replaces the lines. They show the world as of the last step or rebuildOctree().
Status makeDebugLines(const World& world, const DebugDef& def, Array<DebugLine>& lines);

}  // namespace throng
