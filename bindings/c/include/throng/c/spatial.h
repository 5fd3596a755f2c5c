// The octree, Morton codes and avoidance, each of which works without a world.
#ifndef THRONG_C_SPATIAL_H
#define THRONG_C_SPATIAL_H

#include "throng/c/characters.h"

THRONG_BEGIN_C

typedef struct throng_octree throng_octree;

THRONG_API throng_status throng_octree_create(throng_context* context, throng_octree** tree);
THRONG_API void throng_octree_destroy(throng_octree* tree);
/// Those awake, as of the last step. It is the world's, to query only, and its ids are the characters'
/// indices.
THRONG_API throng_status throng_world_octree(throng_world* world, const throng_octree** tree);
/// Takes uint32_t ids. One who has since been removed is null.
THRONG_API throng_status throng_world_characters_in_octree(const throng_world* world, throng_input ids,
                                                           throng_output characters);

/// All but `positions` may be empty. An object is all that lies within its radius of its box.
typedef struct throng_objects {
    uint32_t size;
    throng_input positions, half_sizes;
    throng_input radii;        ///< float
    throng_input ids, groups;  ///< uint32_t; by default the index, and 1
    /// With `has_box`, the box to cut into cells, in place of the one that fits the positions. It changes no
    /// query's result. It saves a pass, and keeps the order steady from one rebuild to the next.
    throng_box box;
    throng_bool has_box;
} throng_objects;

THRONG_API throng_status throng_octree_rebuild(throng_octree* tree, const throng_objects* objects);
/// After this, rebuilding with up to this many objects allocates nothing in the tree.
THRONG_API throng_status throng_octree_reserve(throng_octree* tree, uint32_t objects, throng_bool extents);
/// Counts its objects and its memory.
THRONG_API throng_status throng_octree_size(const throng_octree* tree, uint32_t* objects, uint64_t* bytes);
/// How many positions lay outside the box given to the last rebuild. Queries still find them.
THRONG_API throng_status throng_octree_outside_count(const throng_octree* tree, uint32_t* outside);
/// Writes each object's uint32_t index in the last rebuild and its id, along the Morton curve. Rebuilding is
/// quickest in this order.
THRONG_API throng_status throng_octree_order(const throng_octree* tree, throng_output indices,
                                             throng_output ids);

/// A list of ids for each query of a batch. Keep it between batches, one to a thread.
typedef struct throng_hits throng_hits;

THRONG_API throng_status throng_hits_create(throng_context* context, throng_hits** hits);
THRONG_API void throng_hits_destroy(throng_hits* hits);
/// Ascending, and valid until the next batch.
THRONG_API throng_status throng_hits_get(const throng_hits* hits, size_t query, const uint32_t** ids,
                                         size_t* count);

/// Each is a uint32_t a query, or empty. A filter may be null.
typedef struct throng_filter {
    throng_input groups, ignored_ids;
} throng_filter;

// Radii, ranges and half angles are floats.
THRONG_API throng_status throng_octree_find_in_spheres(const throng_octree* tree, throng_input centers,
                                                       throng_input radii, const throng_filter* filter,
                                                       throng_hits* hits);
THRONG_API throng_status throng_octree_find_in_boxes(const throng_octree* tree, const throng_box* boxes,
                                                     size_t count, const throng_filter* filter,
                                                     throng_hits* hits);
THRONG_API throng_status throng_octree_find_in_cones(const throng_octree* tree, throng_input apexes,
                                                     throng_input directions, throng_input ranges,
                                                     throng_input half_angles, const throng_filter* filter,
                                                     throng_hits* hits);
/// List i holds the i-th object's partners that have greater ids.
THRONG_API throng_status throng_octree_find_pairs(const throng_octree* tree, float distance, uint32_t groups,
                                                  throng_hits* hits);
/// Writes a uint32_t a point to `found`, and from element i * `most` on, point i's uint32_t ids and float
/// distances.
THRONG_API throng_status throng_octree_find_nearest(const throng_octree* tree, throng_input points,
                                                    int32_t most, float max_distance,
                                                    const throng_filter* filter, throng_output found,
                                                    throng_output ids, throng_output distances);
/// Likewise, and much more quickly, for the nearest others to each object of the last rebuild, from position
/// to position. `groups` is a uint32_t each, or empty.
THRONG_API throng_status throng_octree_find_neighbors(const throng_octree* tree, int32_t most,
                                                      float max_distance, throng_input groups,
                                                      throng_output found, throng_output ids,
                                                      throng_output distances);

typedef struct throng_ray_hit {
    float distance;  ///< infinite for a miss
    uint32_t id;
    throng_vec3 normal;
} throng_ray_hit;

/// Rays, or with a radius spheres. `hits` is of throng_ray_hit.
THRONG_API throng_status throng_octree_cast(const throng_octree* tree, throng_input origins,
                                            throng_input directions, float length, float radius,
                                            const throng_filter* filter, throng_output hits);

/// Writes a uint64_t for each position's cell of 2^depth a side. Cells are counted forward, right and up,
/// from bit 0.
THRONG_API throng_status throng_morton_encode(throng_context* context, const throng_box* box, int32_t depth,
                                              throng_input positions, throng_output codes);
THRONG_API throng_status throng_morton_decode(throng_context* context, const throng_box* box, int32_t depth,
                                              throng_input codes, throng_output centers);
/// The box of the smallest node that holds another box. Its level is 0 for the root, and `depth` for a cell.
THRONG_API throng_status throng_morton_node_holding(throng_context* context, const throng_box* box,
                                                    int32_t depth, const throng_box* held, int32_t* level,
                                                    uint64_t* code, throng_box* node);

// The same on the ground plane, with two bits a level and a depth of up to 30. Positions are still vectors.
THRONG_API throng_status throng_morton_encode_2d(throng_context* context, const throng_box* box,
                                                 int32_t depth, throng_input positions, throng_output codes);
THRONG_API throng_status throng_morton_decode_2d(throng_context* context, const throng_box* box,
                                                 int32_t depth, throng_input codes, throng_output centers);
THRONG_API throng_status throng_morton_node_holding_2d(throng_context* context, const throng_box* box,
                                                       int32_t depth, const throng_box* held, int32_t* level,
                                                       uint64_t* code, throng_box* node);

/// Which of a tree's objects touch any of some regions, and which have entered and left since the last
/// update.
typedef struct throng_activation throng_activation;

typedef int32_t throng_activity;
enum {
    THRONG_ACTIVITY_ACTIVE = 0,
    THRONG_ACTIVITY_ENTERED = 1,
    THRONG_ACTIVITY_LEFT = 2,
};

THRONG_API throng_status throng_activation_create(throng_context* context, throng_activation** activation);
THRONG_API void throng_activation_destroy(throng_activation* activation);
/// The regions are spheres, with a float radius each, and boxes.
THRONG_API throng_status throng_activation_update(throng_activation* activation, const throng_octree* tree,
                                                  throng_input centers, throng_input radii,
                                                  const throng_box* boxes, size_t count, uint32_t groups);
/// Ascending, and valid until the next update.
THRONG_API throng_status throng_activation_get(const throng_activation* activation, throng_activity activity,
                                               const uint32_t** ids, size_t* count);

/// For agents that you move yourself.
typedef struct throng_avoidance throng_avoidance;

typedef struct throng_agent {
    throng_vec3 feet, velocity, wish;
    float radius, half_height, max_speed, max_acceleration;
    uint32_t groups;
    throng_avoidance_def def;
} throng_agent;

THRONG_API throng_status throng_agent_default(const throng_context* context, throng_agent* agent);
THRONG_API throng_status throng_avoidance_create(throng_context* context, int32_t neighbors,
                                                 throng_avoidance** avoidance);
THRONG_API void throng_avoidance_destroy(throng_avoidance* avoidance);
/// Two vectors an edge.
THRONG_API throng_status throng_avoidance_set_boundary(throng_avoidance* avoidance, throng_input ends);
THRONG_API throng_status throng_avoidance_steer(throng_avoidance* avoidance, const throng_agent* agents,
                                                size_t count, float seconds, throng_output velocities);

// clang-format off: generated from core/schema/calls/spatial.toml
// NOLINTBEGIN(readability-identifier-naming): C's parameters
/// For queries that must see who has been spawned, removed or posed since the last step.
THRONG_API throng_status throng_world_rebuild_octree(throng_world* world);
// NOLINTEND(readability-identifier-naming)
// clang-format on

THRONG_END_C

#endif
