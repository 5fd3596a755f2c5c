// Loads levels, clips and scenes from files, whose paths are UTF-8. It is a library of its own, throng::io_c,
// which must be of the same build as throng::c. Its failures are in throng_last_error() too.
#ifndef THRONG_IO_H
#define THRONG_IO_H

#include "throng/throng.h"

#if defined(_WIN32) && defined(THRONG_BUILDING_IO_C_API)
#define THRONG_IO_API __declspec(dllexport)
#else
#define THRONG_IO_API THRONG_API
#endif

THRONG_BEGIN_C

typedef int32_t throng_file_up;
enum {
    THRONG_FILE_UP_DEFAULT = 0,  ///< an FBX file's own, and otherwise Y
    THRONG_FILE_UP_Y = 1,
    THRONG_FILE_UP_Z = 2,
};

/// Zero is the default of all but the size.
typedef struct throng_import_def {
    uint32_t size;
    throng_file_up up;
    double unit_cm;  ///< by default an FBX file's own, and otherwise 100
} throng_import_def;

/// Triangles, to bake or to draw.
typedef struct throng_level_mesh throng_level_mesh;

/// From an OBJ, glTF, GLB or FBX file. It lies as engines import it: the file's +X is yours, but your -X in a
/// left-handed space with Y up, such as Unity's. `nodes` is null for all, or patterns with commas between
/// them, such as "UCX_*,!*_door".
THRONG_IO_API throng_status throng_context_load_level_mesh(throng_context* context, const char* path,
                                                           const char* nodes, const throng_import_def* def,
                                                           throng_level_mesh** mesh);
/// Likewise, and bakes it.
THRONG_IO_API throng_status throng_context_load_piece(throng_context* context, const char* path,
                                                      const char* nodes, const throng_import_def* def,
                                                      throng_piece** piece);
THRONG_IO_API throng_status throng_level_mesh_vertex_count(const throng_level_mesh* mesh, uint32_t* vertices);
/// Three a triangle.
THRONG_IO_API throng_status throng_level_mesh_index_count(const throng_level_mesh* mesh, uint32_t* indices);
/// Vectors, and uint32_t in the winding of your space.
THRONG_IO_API throng_status throng_level_mesh_read(const throng_level_mesh* mesh, throng_output vertices,
                                                   throng_output indices);
THRONG_IO_API void throng_level_mesh_destroy(throng_level_mesh* mesh);

typedef int32_t throng_root_height;
enum {
    THRONG_ROOT_HEIGHT_DEFAULT = 0,  ///< kept, but for the hips of BVH and FBX
    THRONG_ROOT_HEIGHT_KEPT = 1,
    THRONG_ROOT_HEIGHT_DROPPED = 2,
};

/// Zero is the default of all but the size.
typedef struct throng_clip_import_def {
    uint32_t size;
    throng_file_up up;
    double unit_cm;     ///< by default an FBX file's own, and otherwise 100
    double start, end;  ///< seconds to trim to; an end of 0 is the animation's
    throng_root_height height;
    throng_bool drops_turning;
    throng_bool aligns;  ///< forward is the way that the root faces at the start, not the file's +Z
} throng_clip_import_def;

/// A glTF, GLB, FBX or BVH file, read once for any number of clips.
typedef struct throng_clip_file throng_clip_file;

THRONG_IO_API throng_status throng_context_open_clip_file(throng_context* context, const char* path,
                                                          throng_clip_file** file);
THRONG_IO_API throng_status throng_clip_file_count(const throng_clip_file* file, uint32_t* animations);
/// It is written as throng_world_tag_name() writes.
THRONG_IO_API throng_status throng_clip_file_name(const throng_clip_file* file, uint32_t index, char* text,
                                                  size_t capacity, size_t* needed);
/// Where a node is at a time of the clip, in the clip's axes: for a window's point. The other arguments are
/// those of throng_world_load_clip().
THRONG_IO_API throng_status throng_clip_file_locate_bone(const throng_clip_file* file, const char* bone,
                                                         double time, const char* animation, const char* root,
                                                         const throng_clip_import_def* def,
                                                         throng_vec3* position);
THRONG_IO_API void throng_clip_file_destroy(throng_clip_file* file);

/// Adds the root motion of the animation with this name, which may be null if the file has only one. A null
/// `root` is detected.
THRONG_IO_API throng_status throng_world_load_clip(throng_world* world, const throng_clip_file* file,
                                                   const char* animation, const char* root,
                                                   const throng_clip_import_def* def,
                                                   const throng_warp_def* windows, size_t window_count,
                                                   throng_clip* clip);

/// Plays a scene, with the hash that the command gives. So its level lies in Throng's axes, with the scene's
/// +X forward.
typedef struct throng_simulation throng_simulation;

/// From a scene, or a level with a wandering crowd. The crowds that have a count are scaled to `characters`,
/// unless that is 0.
THRONG_IO_API throng_status throng_context_load_simulation(throng_context* context, const char* path,
                                                           uint32_t characters,
                                                           throng_simulation** simulation);
/// Likewise from a scene's text, as from an engine's archive. The files that it names lie beside `path`.
THRONG_IO_API throng_status throng_context_parse_simulation(throng_context* context, const char* toml,
                                                            const char* path, uint32_t characters,
                                                            throng_simulation** simulation);
/// For every call on a world but the step. It is the simulation's, and lasts as long.
THRONG_IO_API throng_status throng_simulation_world(throng_simulation* simulation, throng_world** world);
/// Applies the events that are due, and steps the world once.
THRONG_IO_API throng_status throng_simulation_tick(throng_simulation* simulation);
THRONG_IO_API throng_status throng_simulation_ticks_done(const throng_simulation* simulation,
                                                         uint64_t* ticks);
THRONG_IO_API throng_status throng_simulation_tick_seconds(const throng_simulation* simulation,
                                                           float* seconds);
/// The present members of the crowd with this name, or for null of all. The array is the simulation's, and
/// lasts until its next tick or decoding.
THRONG_IO_API throng_status throng_simulation_characters(const throng_simulation* simulation,
                                                         const char* crowd,
                                                         const throng_character** characters, size_t* count);
THRONG_IO_API throng_status throng_simulation_find_clip(const throng_simulation* simulation, const char* name,
                                                        throng_clip* clip);
/// The triangles of its level, without its pieces.
THRONG_IO_API throng_status throng_simulation_level_mesh(const throng_simulation* simulation,
                                                         throng_level_mesh** mesh);
/// As throng_world_encode(), with how far the scene has come.
THRONG_IO_API throng_status throng_simulation_encode(throng_simulation* simulation, const uint8_t** bytes,
                                                     size_t* count);
THRONG_IO_API throng_status throng_simulation_decode(throng_simulation* simulation, const uint8_t* bytes,
                                                     size_t count);
THRONG_IO_API void throng_simulation_destroy(throng_simulation* simulation);

THRONG_END_C

#endif
