// Solid characters, and changes to a live character.
#ifndef THRONG_C_CONTACTS_H
#define THRONG_C_CONTACTS_H

#include "throng/c/base.h"

THRONG_BEGIN_C

// clang-format off: generated from core/schema/slid_move.toml
typedef struct throng_slid_move {
    throng_vec3 move;  ///< What is left of the move
    throng_vec3 normal;  ///< Of length 1, away from the first character that it met
    throng_character character;  ///< That one; null if it met nobody
} throng_slid_move;
// clang-format on

// clang-format off: generated from core/schema/traits.toml
typedef struct throng_character_traits {
    throng_character_type type;
    uint32_t groups;
    throng_bool solid;
    throng_bool avoids;
} throng_character_traits;
// clang-format on

// clang-format off: generated from core/schema/calls/contacts.toml
// NOLINTBEGIN(readability-identifier-naming): C's parameters
/// Slides each one's move along the solid characters in its way. It moves nobody, and ignores the level.
/// `results` is of throng_slid_move.
THRONG_API throng_status throng_world_slide_moves(const throng_world* world,
                                                  const throng_character* characters, size_t count,
                                                  throng_input moves, throng_output results);
/// Between two who are solid to or avoid each other, as a share of the smaller radius, up to 2.
THRONG_API throng_status throng_world_deepest_overlap(const throng_world* world, float* overlap);
THRONG_API throng_status throng_world_set_type(throng_world* world, const throng_character* characters,
                                               size_t count, throng_character_type type);
/// `groups` is of uint32_t.
THRONG_API throng_status throng_world_set_groups(throng_world* world, const throng_character* characters,
                                                 size_t count, throng_input groups);
THRONG_API throng_status throng_world_set_solid(throng_world* world, const throng_character* characters,
                                                size_t count, throng_bool solid);
THRONG_API throng_status throng_world_set_avoids(throng_world* world, const throng_character* characters,
                                                 size_t count, throng_bool avoids);
/// Their types, groups, solidity and avoidance, with what their tags change. `traits` is of
/// throng_character_traits.
THRONG_API throng_status throng_world_read_traits(const throng_world* world,
                                                  const throng_character* characters, size_t count,
                                                  throng_output traits);
// NOLINTEND(readability-identifier-naming)
// clang-format on

THRONG_END_C

#endif
