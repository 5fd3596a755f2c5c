// What a renderer needs of a crowd: gaits, and the instances that a camera sees.
#ifndef THRONG_C_DRAWING_H
#define THRONG_C_DRAWING_H

#include "throng/c/base.h"

THRONG_BEGIN_C

// clang-format off: generated from core/schema/gait.toml
typedef struct throng_gait {
    float phase;  ///< Of the cycle of its legs, from 0 up to 1
    float speed;  ///< Over the ground that it stands on, smoothed (your units/s)
    float forward;  ///< With the next, the way that it walks along its own axes. Their length is 1
    float right;
    throng_clip clip;  ///< The one that it plays or is blending out of; null for none
    float clip_time;  ///< In the clip's seconds
    float clip_weight;  ///< From 0 to 1
} throng_gait;
// clang-format on

// clang-format off: generated from core/schema/calls/drawing.toml
// NOLINTBEGIN(readability-identifier-naming): C's parameters
/// How their legs and clips are posed, `rewind` of the last step before its end. `gaits` is of throng_gait.
THRONG_API throng_status throng_world_read_gaits(const throng_world* world,
                                                 const throng_character* characters, size_t count,
                                                 float rewind, throng_output gaits);
// NOLINTEND(readability-identifier-naming)
// clang-format on

/// A point is inside if dot(normal, point) + offset is not negative.
typedef struct throng_cull_plane {
    throng_vec3 normal;
    float offset;
} throng_cull_plane;

/// All zero but for its size, it sees everyone, in one band.
typedef struct throng_cull_def {
    uint32_t size;
    float rewind;         ///< the share of the last step to go back by
    throng_dvec3 origin;  ///< that the matrix, the planes, the eye and the instances are relative to
    /// None, or 16 floats with the translation in the last four. Its four side planes are used.
    throng_input view_projection;
    throng_input planes;     ///< up to 12 of throng_cull_plane, on top of those
    throng_input band_ends;  ///< up to 8 floats: each band's greatest distance from the eye, ascending
    throng_vec3 eye;
    /// A character is a sphere about its feet, whose radius is its height plus its own radius plus this.
    float margin;
    uint32_t groups;  ///< if not 0, only those in one of these are drawn
    throng_bool skips_sleepers;
} throng_cull_def;

/// One character for a vertex shader, as four vectors of four words. throng_gait describes most of them.
typedef struct throng_instance {
    throng_vec3 position;  ///< of its feet
    float phase;
    throng_quat orientation;
    float forward, right, speed, clip_weight;
    float clip_time;
    uint32_t clip, type, character;  ///< the indices of their handles; no clip has 0
} throng_instance;

/// A run of instances, in the order of the characters' indices.
typedef struct throng_draw_band {
    uint32_t first, count;
    uint32_t dropped;  ///< visible, but the buffer had no room for them
} throng_draw_band;

/// Writes a throng_instance for each character that is visible, the nearest band first, as far as there is
/// room. `bands` is of throng_draw_band, and needs one for each band.
THRONG_API throng_status throng_world_cull(const throng_world* world, const throng_cull_def* def,
                                           throng_output instances, throng_output bands);

THRONG_END_C

#endif
