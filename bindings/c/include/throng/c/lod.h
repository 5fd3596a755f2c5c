// Levels of detail: how often, and how fully, a character is simulated.
#ifndef THRONG_C_LOD_H
#define THRONG_C_LOD_H

#include "throng/c/base.h"

THRONG_BEGIN_C

typedef int32_t throng_lod;
enum {
    THRONG_LOD_FULL = 0,
    THRONG_LOD_REDUCED = 1,
    THRONG_LOD_FAR = 2,
};

// clang-format off: generated from core/schema/lod.toml
typedef struct throng_lod_def {
    uint32_t size;
    float reduced_distance;  ///< Characters this far from every viewpoint have the reduced level (your units)
    float far_distance;  ///< Characters this far from every viewpoint have the far level (your units)
    float reduced_rate;  ///< Steps a second at the reduced level (1/s)
    float far_rate;  ///< Steps a second at the far level (1/s)
    /// Characters avoid each other at the far level. Without it they cost less, but gather in heaps, which
    /// part at the reduced level
    throng_bool far_avoidance;
    uint32_t groups;  ///< Only characters in one of these groups ever leave the full level
} throng_lod_def;

THRONG_API throng_status throng_lod_def_default(const throng_context* context, throng_lod_def* def);
// clang-format on

// clang-format off: generated from core/schema/character_lod.toml
typedef struct throng_character_lod {
    throng_lod level;
    float lead;  ///< How far its last step has taken it ahead of the world's clock (s)
} throng_character_lod;
// clang-format on

// clang-format off: generated from core/schema/calls/lod.toml
// NOLINTBEGIN(readability-identifier-naming): C's parameters
/// Characters far from all of these are simulated in less detail. With none, everyone returns to the full
/// level.
THRONG_API throng_status throng_world_set_viewpoints(throng_world* world, throng_input viewpoints,
                                                     const throng_lod_def* def);
/// `lods` is of throng_character_lod.
THRONG_API throng_status throng_world_read_lods(const throng_world* world, const throng_character* characters,
                                                size_t count, throng_output lods);
// NOLINTEND(readability-identifier-naming)
// clang-format on

THRONG_END_C

#endif
