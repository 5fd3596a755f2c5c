// The geometry that characters collide with.
#ifndef THRONG_C_LEVEL_H
#define THRONG_C_LEVEL_H

#include "throng/c/base.h"

THRONG_BEGIN_C

/// Baked triangles, which never change. Bake on any thread. It may be destroyed while it is placed.
typedef struct throng_piece throng_piece;

/// Three indices a triangle. Both sides collide, but characters are scattered only on fronts, by the
/// winding of the context's space; `flips` reverses that.
THRONG_API throng_status throng_piece_bake_triangles(throng_context* context, throng_input vertices,
                                                     const uint32_t* indices, size_t index_count,
                                                     throng_bool flips, throng_piece** piece);
THRONG_API throng_status throng_piece_bake_box(throng_context* context, const throng_box* box,
                                               throng_piece** piece);

/// Sample (column, row) lies at corner + column * column_step + row * row_step, raised by heights[row *
/// columns + column].
typedef struct throng_heightfield {
    throng_dvec3 corner, column_step, row_step;
    uint32_t columns, rows;
    throng_input heights;  ///< float
} throng_heightfield;

THRONG_API throng_status throng_piece_bake_heightfield(throng_context* context,
                                                       const throng_heightfield* heightfield,
                                                       throng_piece** piece);
THRONG_API throng_status throng_piece_bounds(const throng_piece* piece, throng_box* bounds);
/// Counts the triangles that have an area, and its memory.
THRONG_API throng_status throng_piece_size(const throng_piece* piece, uint64_t* triangles, uint64_t* bytes);
THRONG_API void throng_piece_destroy(throng_piece* piece);

typedef struct throng_placement_def {
    uint32_t size;
    uint32_t surface, layers;
    throng_transform transform;
} throng_placement_def;

THRONG_API throng_status throng_placement_def_default(const throng_context* context,
                                                      throng_placement_def* def);
/// The piece must be of the world's context. `placement` may be null.
THRONG_API throng_status throng_world_add_piece(throng_world* world, const throng_piece* piece,
                                                const throng_placement_def* def, throng_placement* placement);
THRONG_API throng_status throng_world_placement_of(const throng_world* world, throng_placement placement,
                                                   throng_placement_def* def);
/// To where it is at the end of the next step, which carries and pushes characters unless it `teleports`.
THRONG_API throng_status throng_world_move_piece(throng_world* world, throng_placement placement,
                                                 const throng_transform* transform, throng_bool teleports);

typedef struct throng_volume {
    throng_box box;
    float fluid_friction, terminal_speed;
    throng_bool water;
} throng_volume;

/// Water, with an empty box.
THRONG_API throng_status throng_volume_default(const throng_context* context, throng_volume* volume);
THRONG_API throng_status throng_world_set_volumes(throng_world* world, const throng_volume* volumes,
                                                  size_t count);
/// The same, but each is the convex hull of its share of `points`, or its box if that is none. `lengths`
/// is of uint32_t.
THRONG_API throng_status throng_world_set_convex_volumes(throng_world* world, const throng_volume* volumes,
                                                         size_t count, throng_input points,
                                                         throng_input lengths);

/// Which way a volume pulls. An axis is the line through its point along its direction.
typedef int32_t throng_gravity_kind;
enum {
    THRONG_GRAVITY_CONSTANT = 0,
    THRONG_GRAVITY_TOWARD_POINT = 1,
    THRONG_GRAVITY_AWAY_FROM_POINT = 2,
    THRONG_GRAVITY_TOWARD_AXIS = 3,
    THRONG_GRAVITY_AWAY_FROM_AXIS = 4,
};

// clang-format off: generated from core/schema/gravity_volume.toml
/// It gives its direction to the characters whose centres it holds. Of several, the last in the list does.
typedef struct throng_gravity_volume {
    throng_gravity_kind kind;
    throng_dvec3 point;
    throng_vec3 direction;  ///< Of constant gravity, or of the axis. Its length does not matter
    float radius;  ///< It reaches this far from the point or axis. 0 is no limit (your units)
    throng_box box;  ///< It reaches only into this. One with no size is no limit
} throng_gravity_volume;
// clang-format on

/// Edges that those who avoid never cross: two vectors each.
THRONG_API throng_status throng_world_set_boundary(throng_world* world, throng_input ends);

// clang-format off: generated from core/schema/cast.toml
/// A ray; with a radius, a sphere; with a half height as well, an upright capsule.
typedef struct throng_cast {
    throng_dvec3 origin;  ///< Of the shape's centre
    throng_vec3 direction;  ///< Of any length but zero
    float length;  ///< (your units)
    float radius;  ///< (your units)
    float half_height;  ///< From the centre to the tip; zero, or at least the radius (your units)
    uint32_t layers;  ///< It meets pieces that share a bit
    uint32_t groups;  ///< It meets characters that share a bit
    throng_character ignored;  ///< Such as the one who asks
} throng_cast;

THRONG_API throng_status throng_cast_default(const throng_context* context, throng_cast* cast);
// clang-format on

// clang-format off: generated from core/schema/cast_hit.toml
typedef struct throng_cast_hit {
    /// How far the shape travelled: infinite for a miss, and 0 if it began touching (your units)
    double distance;
    throng_vec3 normal;  ///< Of length 1, toward the shape
    uint32_t surface;  ///< The placement's
    throng_placement placement;
    throng_character character;
} throng_cast_hit;
// clang-format on

// clang-format off: generated from core/schema/calls/level.toml
// NOLINTBEGIN(readability-identifier-naming): C's parameters
/// Replaces the earlier ones.
THRONG_API throng_status throng_world_set_gravity_volumes(throng_world* world,
                                                          const throng_gravity_volume* volumes, size_t count);
/// A random place to stand for each direction of gravity, which the gravity volumes override. An area with no
/// size is everywhere.
THRONG_API throng_status throng_world_scatter_under_gravity(const throng_world* world,
                                                            const throng_character_def* def, uint64_t seed,
                                                            throng_input directions, const throng_box* area,
                                                            throng_output feet);
/// Finds the first triangle or capsule that each cast meets.
THRONG_API throng_status throng_world_cast(const throng_world* world, const throng_cast* casts, size_t count,
                                           throng_cast_hit* hits);
THRONG_API throng_status throng_world_remove_piece(throng_world* world, throng_placement placement);
THRONG_API throng_status throng_world_contains_piece(const throng_world* world, throng_placement placement,
                                                     throng_bool* contained);
THRONG_API throng_status throng_world_level_bounds(const throng_world* world, throng_box* bounds);
/// Counts a piece once for each placement.
THRONG_API throng_status throng_world_level_triangle_count(const throng_world* world, uint64_t* triangles);
// NOLINTEND(readability-identifier-naming)
// clang-format on

THRONG_END_C

#endif
