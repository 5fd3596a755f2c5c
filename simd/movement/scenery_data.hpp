// What characters move through besides triangles: volumes, and what has changed in the level.
#pragma once

#include <cstdint>

#include "simd/collision/level_data.hpp"
#include "simd/movement/motion_data.hpp"

namespace throng::simd {

struct VolumeFace {
    Origin point;
    float normal[3];  ///< outward
};

/// Its points are anchored, as characters' positions are.
struct Volume {
    Origin low, high;  ///< the corners of its bounds
    std::int32_t firstFace, faceCount;
    bool fillsBounds;
    float friction;
    float terminalSpeed;
    bool water;
};

struct VolumeView {
    const TreeNode* nodes;  ///< over the volumes, in whole world centimetres; null if there are none
    const Volume* volumes;
    const VolumeFace* faces;
    float friction, terminalSpeed;  ///< outside them all
};

struct GravityVolume {
    Origin low, high;
    Origin point;
    float axis[3];  ///< a unit vector if distances are from a line through the point, and otherwise zero
    float up[3];    ///< if `pull` is 0
    float pull;     ///< 1 toward the point or line, and -1 away from it
    float radius;
};

struct GravityView {
    const TreeNode* nodes;  ///< as in VolumeView
    const GravityVolume* volumes;
};

/// How a piece has moved since the last step: a point p on it went to `to + rotation * (p - from)`.
struct Mover {
    double rotation[3][3];
    double from[3], to[3];
    std::int32_t piece;
    /// How many moves of pieces came before this one, and how many since, itself included. The count wraps.
    std::uint32_t movesBefore, movesSince;
};

struct ChangedBox {
    std::int32_t low[3], high[3];  ///< in whole world centimetres
};

struct ChangeView {
    const TreeNode* nodes;    ///< over the boxes; null if nothing has changed
    const ChangedBox* boxes;  ///< those that the movers swept come first, in the movers' order
    const Mover* movers;
    std::int32_t moverCount;
    bool everything;  ///< has changed, and the boxes are only the movers'
};

}  // namespace throng::simd
