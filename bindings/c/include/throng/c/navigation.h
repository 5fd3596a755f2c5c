// Finding the way: orders, costs, links and queries.
#ifndef THRONG_C_NAVIGATION_H
#define THRONG_C_NAVIGATION_H

#include "throng/c/animation.h"
#include "throng/c/characters.h"
#include "throng/c/level.h"

THRONG_BEGIN_C

/// Where one size of character can stand. It never changes and needs no world, and any number of threads may
/// query it at once.
typedef struct throng_nav_mesh throng_nav_mesh;

typedef int32_t throng_link_kind;
enum {
    THRONG_LINK_JUMP = 0,
    THRONG_LINK_LADDER = 1,
    THRONG_LINK_ANIMATION = 2,
    THRONG_LINK_HOST = 3,
};

typedef int32_t throng_nav_state;
enum {
    THRONG_NAV_NONE = 0,
    THRONG_NAV_WAITING = 1,
    THRONG_NAV_ON_ITS_WAY = 2,
    THRONG_NAV_NO_WAY = 3,
    THRONG_NAV_ON_LINK = 4,
};

// clang-format off: generated from core/schema/navigate.toml
typedef struct throng_navigate_def {
    uint32_t size;
    throng_bool nearest;  ///< Each goes to the nearest of all the goals, by the cost of the way
    /// It has arrived within this distance of a place, or of a chased character's capsule (your units)
    float arrival_radius;
    float stuck_seconds;  ///< It is stuck after this long without getting nearer (s)
    float spread;  ///< The farthest from a corner that one of a crowd rounds it (your units)
} throng_navigate_def;

THRONG_API throng_status throng_navigate_def_default(const throng_context* context, throng_navigate_def* def);
// clang-format on

// clang-format off: generated from core/schema/navigation.toml
typedef struct throng_navigation_def {
    uint32_t size;
    /// The width of the columns in which floors are found. Their edges are found to a quarter of it (your
    /// units)
    float cell_size;
    int32_t max_tiles;  ///< A mesh that needs more tiles is refused
    /// Bakes from the pieces whose layers are 0, and takes them as a navigation mesh
    throng_bool uses_host_mesh;
    float congestion_weight;  ///< Multiplies the cost of the delay in a crowd. 0 turns that off
    int32_t rebake_budget;  ///< The tiles of each mesh that a step rebakes
    int32_t search_budget;  ///< The nodes that a step's searches settle, besides one for every two characters
    /// The memory for the fields of shared goals. Beyond it, each follower searches alone
    int32_t field_megabytes;
} throng_navigation_def;

THRONG_API throng_status throng_navigation_def_default(const throng_context* context,
                                                       throng_navigation_def* def);
// clang-format on

// clang-format off: generated from core/schema/nav_progress.toml
typedef struct throng_nav_progress {
    throng_nav_state state;
    throng_dvec3 aim;  ///< What it heads straight for
    float remaining;  ///< The cost of the rest of its way; infinite while it waits (your units)
} throng_nav_progress;
// clang-format on

// clang-format off: generated from core/schema/surface_cost.toml
/// A centimetre over this surface counts as `cost` centimetres. Other ground costs 1.
typedef struct throng_surface_cost {
    uint32_t surface;  ///< As a placement has it
    float cost;  ///< From 0.125 to 1000, or infinite
} throng_surface_cost;

THRONG_API throng_status throng_surface_cost_default(const throng_context* context,
                                                     throng_surface_cost* cost);
// clang-format on

// clang-format off: generated from core/schema/cost_volume.toml
/// Gives the floors in its box this cost, whatever their surface. Of several, the last in the list does.
typedef struct throng_cost_volume {
    throng_box box;
    float cost;
} throng_cost_volume;

THRONG_API throng_status throng_cost_volume_default(const throng_context* context,
                                                    throng_cost_volume* volume);
// clang-format on

// clang-format off: generated from core/schema/nav_link.toml
/// A way that is not walked.
typedef struct throng_nav_link {
    throng_dvec3 from;
    throng_dvec3 to;
    throng_link_kind kind;
    throng_bool two_way;
    float extra_cost;  ///< Added to its length (your units)
    throng_clip clip;  ///< For an animated link
    /// It is left out while an end is off the mesh, as before its ground streams in. Otherwise such a link is
    /// refused
    throng_bool optional;
} throng_nav_link;
// clang-format on

// clang-format off: generated from core/schema/path.toml
typedef struct throng_path {
    throng_bool arrives;  ///< Otherwise it leads as near as it can, or has no points if it starts nowhere
    float length;  ///< Along the ground plane (your units)
    uint32_t point_count;  ///< With both ends, and with those that there was no room for
} throng_path;
// clang-format on

// clang-format off: generated from core/schema/path_point.toml
typedef struct throng_path_point {
    throng_dvec3 position;
    /// The place in its list of a link that leads to the next point; -1 for none, and -2 for a drop
    int32_t link;
} throng_path_point;
// clang-format on

// clang-format off: generated from core/schema/nav_point.toml
typedef struct throng_nav_point {
    throng_dvec3 position;
    throng_bool found;
} throng_nav_point;
// clang-format on

// clang-format off: generated from core/schema/nav_polygon.toml
typedef struct throng_nav_polygon {
    throng_dvec3 a;  ///< The first of its corners, which are in order
    throng_dvec3 b;
    throng_dvec3 c;
    throng_dvec3 d;
    uint32_t island;  ///< Equal for those between which one can walk
} throng_nav_polygon;
// clang-format on

// clang-format off: generated from core/schema/calls/navigation.toml
// NOLINTBEGIN(readability-identifier-naming): C's parameters
/// Replaces their drive: each finds its way to a goal. Give one goal, one each, or several with `nearest`.
THRONG_API throng_status throng_world_navigate(throng_world* world, const throng_character* characters,
                                               size_t count, throng_input goals,
                                               const throng_navigate_def* def);
/// The same, to characters wherever they go. `targets` is of throng_character.
THRONG_API throng_status throng_world_chase(throng_world* world, const throng_character* characters,
                                            size_t count, throng_input targets,
                                            const throng_navigate_def* def);
THRONG_API throng_status throng_world_configure_navigation(throng_world* world,
                                                           const throng_navigation_def* def);
/// Replaces the earlier ones.
THRONG_API throng_status throng_world_set_surface_costs(throng_world* world,
                                                        const throng_surface_cost* surfaces, size_t count);
/// Replaces the earlier ones.
THRONG_API throng_status throng_world_set_cost_volumes(throng_world* world, const throng_cost_volume* volumes,
                                                       size_t count);
/// Replaces the earlier ones.
THRONG_API throng_status throng_world_set_links(throng_world* world, const throng_nav_link* links,
                                                size_t count);
/// Bakes a type's mesh now, as its first order would. The queries need that.
THRONG_API throng_status throng_world_bake_navigation(throng_world* world, throng_character_type type);
/// Whether the meshes have yet to catch up with a change of the level.
THRONG_API throng_status throng_world_is_rebaking(const throng_world* world, throng_bool* rebaking);
/// `progress` is of throng_nav_progress.
THRONG_API throng_status throng_world_read_navigation(const throng_world* world,
                                                      const throng_character* characters, size_t count,
                                                      throng_output progress);
/// Along the ground plane; infinite where there is no way. `lengths` is of float.
THRONG_API throng_status throng_world_path_lengths(const throng_world* world, throng_character_type type,
                                                   throng_input starts, throng_input goals,
                                                   throng_output lengths);
/// `answers` is of throng_bool.
THRONG_API throng_status throng_world_reachable(const throng_world* world, throng_character_type type,
                                                throng_input starts, throng_input goals,
                                                throng_output answers);
/// The nearest place on the mesh within the range. `nearest` is of throng_nav_point.
THRONG_API throng_status throng_world_nearest_nav_points(const throng_world* world,
                                                         throng_character_type type, throng_input points,
                                                         float range, throng_output nearest);
/// Places within the radius that can be reached from each start. `points` is of throng_nav_point.
THRONG_API throng_status throng_world_random_nav_points(const throng_world* world, throng_character_type type,
                                                        throng_input starts, float radius, uint64_t seed,
                                                        throng_output points);
/// How far a straight walk gets. `ends` is of throng_nav_point.
THRONG_API throng_status throng_world_walk_straight(const throng_world* world, throng_character_type type,
                                                    throng_input starts, throng_input goals,
                                                    throng_output ends);
/// Along the ground plane; infinite where there is no way. `lengths` is of float.
THRONG_API throng_status throng_nav_mesh_distances(const throng_nav_mesh* mesh, throng_input starts,
                                                   throng_input goals, throng_output lengths);
/// `answers` is of throng_bool.
THRONG_API throng_status throng_nav_mesh_reachable(const throng_nav_mesh* mesh, throng_input starts,
                                                   throng_input goals, throng_output answers);
/// The nearest place on the mesh within the range. `nearest` is of throng_nav_point.
THRONG_API throng_status throng_nav_mesh_nearest_points(const throng_nav_mesh* mesh, throng_input points,
                                                        float range, throng_output nearest);
/// Places within the radius that can be reached from each start. `points` is of throng_nav_point.
THRONG_API throng_status throng_nav_mesh_random_points(const throng_nav_mesh* mesh, throng_input starts,
                                                       float radius, uint64_t seed, throng_output points);
/// How far a straight walk gets. `ends` is of throng_nav_point.
THRONG_API throng_status throng_nav_mesh_walk_straight(const throng_nav_mesh* mesh, throng_input starts,
                                                       throng_input goals, throng_output ends);
// NOLINTEND(readability-identifier-naming)
// clang-format on

/// `paths` is of throng_path. `points` is of throng_path_point, and may be empty; each path has an equal
/// share.
THRONG_API throng_status throng_world_find_paths(const throng_world* world, throng_character_type type,
                                                 throng_input starts, throng_input goals, throng_output paths,
                                                 throng_output points);
/// Writes as many of a type's polygons as there is room for, and says how many it has.
THRONG_API throng_status throng_world_nav_polygons(const throng_world* world, throng_character_type type,
                                                   throng_nav_polygon* polygons, size_t capacity,
                                                   size_t* needed);

// NOLINTBEGIN(readability-identifier-naming): C's parameters
/// Bakes the pieces, which are pointers. Give a placement for each, or none. Of `def`, it uses cell_size,
/// max_tiles and uses_host_mesh. `walker` and `def` may be null.
THRONG_API throng_status throng_nav_mesh_create(
    throng_context* context, throng_input pieces, const throng_placement_def* placements,
    size_t placement_count, const throng_character_def* walker, const throng_navigation_def* def,
    const throng_surface_cost* surfaces, size_t surface_count, const throng_cost_volume* volumes,
    size_t volume_count, const throng_nav_link* links, size_t link_count, throng_nav_mesh** mesh);
/// Likewise for the world's level as it is now. It neither uses nor changes the world's own navigation.
THRONG_API throng_status throng_world_bake_nav_mesh(
    const throng_world* world, const throng_character_def* walker, const throng_navigation_def* def,
    const throng_surface_cost* surfaces, size_t surface_count, const throng_cost_volume* volumes,
    size_t volume_count, const throng_nav_link* links, size_t link_count, throng_nav_mesh** mesh);

/// As throng_world_scatter_in_area, but nobody overlaps: `placed` says how many of the first of `feet` found
/// room. Their feet are outside `keep_out`. They fill the least square about `around` that has free ground
/// for them at `density` a square metre. A way on `mesh` leads from each to `can_reach`. Each of those
/// pointers may be null.
THRONG_API throng_status throng_world_place(const throng_world* world, const throng_character_def* def,
                                            uint64_t seed, const throng_box* area, const throng_box* keep_out,
                                            const throng_dvec3* around, double density,
                                            const throng_nav_mesh* mesh, const throng_dvec3* can_reach,
                                            throng_input occupied, throng_output feet, size_t* placed);
// NOLINTEND(readability-identifier-naming)

/// The mesh of a type that has been baked, as it is now. It is yours to destroy, and later changes leave it
/// as it is.
THRONG_API throng_status throng_world_nav_mesh(const throng_world* world, throng_character_type type,
                                               throng_nav_mesh** mesh);
THRONG_API void throng_nav_mesh_destroy(throng_nav_mesh* mesh);

/// As throng_world_find_paths().
THRONG_API throng_status throng_nav_mesh_find_paths(const throng_nav_mesh* mesh, throng_input starts,
                                                    throng_input goals, throng_output paths,
                                                    throng_output points);
/// As throng_world_nav_polygons().
THRONG_API throng_status throng_nav_mesh_polygons(const throng_nav_mesh* mesh, throng_nav_polygon* polygons,
                                                  size_t capacity, size_t* needed);

typedef struct throng_nav_stats {
    uint32_t size;
    uint32_t tiles, polygons;
    uint32_t nodes;  ///< that searches visit
    uint32_t links;  ///< with drops, and without those left out
    double area;     ///< in your units, squared
    uint64_t memory_bytes;
} throng_nav_stats;

THRONG_API throng_status throng_nav_mesh_stats(const throng_nav_mesh* mesh, throng_nav_stats* stats);

THRONG_END_C

#endif
