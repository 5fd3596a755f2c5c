// A crowd on a level, and the call that steps it.
#ifndef THRONG_C_WORLD_H
#define THRONG_C_WORLD_H

#include "throng/c/characters.h"

THRONG_BEGIN_C

// clang-format off: generated from core/schema/world.toml
typedef struct throng_world_def {
    uint32_t size;
    float gravity;  ///< Along the up axis, so zero or negative (your units/s^2)
    float terminal_speed;  ///< The fastest fall outside any volume (your units/s)
    /// Characters this far below the level return to where they spawned. Infinity turns this off (your units)
    float fall_out_depth;
    float fluid_friction;  ///< The drag on flyers outside any volume
    float max_substep;  ///< The longest substep of walking and falling (s)
    int32_t max_substeps;  ///< The most substeps in a step. The last takes all the time that is left
    int32_t avoidance_neighbors;  ///< How many of its nearest neighbours each character avoids
    uint64_t seed;  ///< Seeds all random choices, such as the headings of wanderers
    /// The octree and avoidance are most precise near this point, and movement does not depend on it (your
    /// units)
    throng_dvec3 origin;
    /// A character that would fall where no piece's bounds lie above or below it sleeps until a piece is
    /// added there
    throng_bool sleeps_over_unloaded_ground;
    /// Whether landings, hits, changes of mode, falls out of the level and contacts between solid characters
    /// are reported as events
    throng_bool movement_events;
    uint8_t padding_66, padding_67, padding_68, padding_69, padding_70, padding_71;
    /// The least number of times a second that each character chooses how to avoid the others. It chooses at
    /// most once a step (1/s)
    float avoidance_rate;
} throng_world_def;

THRONG_API throng_status throng_world_def_default(const throng_context* context, throng_world_def* def);
// clang-format on

/// Its level starts empty.
THRONG_API throng_status throng_world_create(throng_context* context, const throng_world_def* def,
                                             throng_world** world);
THRONG_API void throng_world_destroy(throng_world* world);

/// A fault in one character's custom motion or rules is returned once the step has completed.
THRONG_API throng_status throng_world_step(throng_world* world, float seconds);

typedef int32_t throng_event_kind;
enum {
    THRONG_EVENT_REACHED_WAYPOINT = 0,
    THRONG_EVENT_ARRIVED = 1,
    THRONG_EVENT_STUCK = 2,
    THRONG_EVENT_CONTACT = 3,
    THRONG_EVENT_ENTERED = 4,
    THRONG_EVENT_LEFT = 5,
    THRONG_EVENT_LANDED = 6,
    THRONG_EVENT_HIT = 7,
    THRONG_EVENT_MODE_CHANGED = 8,
    THRONG_EVENT_FELL_OUT = 9,
    THRONG_EVENT_STRANDED = 10,
    THRONG_EVENT_RESUMED = 11,
    THRONG_EVENT_WARP_OPENED = 12,
    THRONG_EVENT_WARP_LACKS_TARGET = 13,
    THRONG_EVENT_WARP_ENDED = 14,
    THRONG_EVENT_CLIP_ENDED = 15,
    THRONG_EVENT_CLIP_INTERRUPTED = 16,
    THRONG_EVENT_SOURCE_ENDED = 17,
    THRONG_EVENT_NO_WAY = 18,
    THRONG_EVENT_TOOK_LINK = 19,
    THRONG_EVENT_CONTACT_BEGAN = 20,
    THRONG_EVENT_CONTACT_ENDED = 21,
};

typedef struct throng_event {
    throng_event_kind kind;
    uint32_t waypoint;
    throng_character character, other;
    uint64_t user_bits, other_user_bits;
    throng_vec3 normal;
    float speed;
    throng_placement placement;
    uint32_t surface;
    throng_mode previous_mode, mode;
    uint32_t window;
    throng_clip clip;
    throng_source source;
} throng_event;

/// The last step's. The array is the world's, and lasts until this is called again.
THRONG_API throng_status throng_world_events(throng_world* world, const throng_event** events, size_t* count);

typedef struct throng_stats {
    uint32_t size;
    uint32_t characters, grounded, asleep, fell_out, moves, solved_moves, trapped, memory_shortages;
    uint64_t stamps;
    double distance;
    // In seconds.
    double drive, effects, animation, avoidance, movement, mask, spatial, activation;
    double navigation, contacts;
} throng_stats;

THRONG_API throng_status throng_world_stats(const throng_world* world, throng_stats* stats);

typedef int32_t throng_state_type;
enum {
    THRONG_STATE_FLOAT = 0,
    THRONG_STATE_INTEGER = 1,
    THRONG_STATE_DIGEST = 2,  ///< a hash of something longer
};

/// One field of one character. The set of fields may change between releases.
typedef struct throng_state_value {
    const char* phase;
    const char* name;
    const char* part;  ///< such as "x"; may be empty
    throng_state_type type;
    uint32_t character_index, bits;
} throng_state_value;

/// Shows all that the hash covers of each character, for finding where two worlds differ. A value lasts for
/// its call.
THRONG_API throng_status throng_world_visit_state(const throng_world* world,
                                                  void (*visit)(void* user, const throng_state_value* value),
                                                  void* user);

typedef int32_t throng_region_shape;
enum {
    THRONG_REGION_SPHERE = 0,  ///< of `radius` about `a`
    THRONG_REGION_BOX = 1,     ///< from `a` to `b`
    THRONG_REGION_NODE = 2,    ///< the smallest octree node that holds both
};

typedef struct throng_region {
    throng_dvec3 a, b;
    throng_region_shape shape;
    float radius;
    throng_character follows;  ///< if not null, the points are relative to its feet
} throng_region;

/// Characters in these groups sleep while they touch no region.
THRONG_API throng_status throng_world_set_activation(throng_world* world, const throng_region* regions,
                                                     size_t count, uint32_t groups);
/// Likewise, with the grid that THRONG_REGION_NODE chooses from. A null box covers the level.
THRONG_API throng_status throng_world_set_activation_on_grid(throng_world* world,
                                                             const throng_region* regions, size_t count,
                                                             uint32_t groups, const throng_box* box,
                                                             int32_t depth);
THRONG_API throng_status throng_world_clear_activation(throng_world* world);

typedef uint32_t throng_debug_flags;
enum {
    THRONG_DEBUG_CAPSULES = 1,  ///< coloured by mode, with the way that each faces
    THRONG_DEBUG_VELOCITIES = 2,
    THRONG_DEBUG_FLOORS = 4,
    THRONG_DEBUG_OCTREE = 8,  ///< its leaves
    THRONG_DEBUG_LEVEL_BOUNDS = 16,
    THRONG_DEBUG_NAV_MESH = 32,   ///< the polygons of each mesh that has been baked
    THRONG_DEBUG_NAV_AIMS = 64,   ///< from each navigator to what it heads for
    THRONG_DEBUG_CONTACTS = 128,  ///< from foot to foot, between solid characters that touch
};

typedef struct throng_line {
    throng_vec3 from, to;
    uint32_t color;  ///< 0xRRGGBBAA
} throng_line;

/// For those awake within `range` of `center`, and relative to it. The array is the world's, and lasts until
/// this is called again.
THRONG_API throng_status throng_world_debug_lines(throng_world* world, throng_debug_flags flags,
                                                  const throng_dvec3* center, float range,
                                                  const throng_line** lines, size_t* count);

// clang-format off: generated from core/schema/calls/world.toml
// NOLINTBEGIN(readability-identifier-naming): C's parameters
/// Equal on every machine, and in every language, for the same calls.
THRONG_API throng_status throng_world_state_hash(const throng_world* world, uint64_t* hash);
THRONG_API throng_status throng_world_origin(const throng_world* world, throng_dvec3* origin);
/// Moves nothing, but makes the octree and avoidance precise around this point.
THRONG_API throng_status throng_world_set_origin(throng_world* world, const throng_dvec3* origin);
/// Adds this to every position, for a host that rebases its own.
THRONG_API throng_status throng_world_shift(throng_world* world, const throng_dvec3* offset);
// NOLINTEND(readability-identifier-naming)
// clang-format on

THRONG_END_C

#endif
