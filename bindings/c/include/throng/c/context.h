// What the host lends to Throng, and the space in which the two talk.
#ifndef THRONG_C_CONTEXT_H
#define THRONG_C_CONTEXT_H

#include "throng/c/base.h"

THRONG_BEGIN_C

typedef int32_t throng_axis;
enum {
    THRONG_AXIS_X = 1,
    THRONG_AXIS_Y = 2,
    THRONG_AXIS_Z = 3,
    THRONG_AXIS_MINUS_X = -1,
    THRONG_AXIS_MINUS_Y = -2,
    THRONG_AXIS_MINUS_Z = -3,
};

/// How a triangle's corners run when it is seen from the front.
typedef int32_t throng_winding;
enum {
    THRONG_WINDING_CROSS_PRODUCT = 0,  ///< whichever way makes (b - a) x (c - a) point to the front
    THRONG_WINDING_CLOCKWISE = 1,
    THRONG_WINDING_COUNTERCLOCKWISE = 2,
};

/// Which of your axes point which way, in either handedness.
typedef struct throng_space {
    double centimetres;  ///< in one of your units
    throng_axis forward, right, up;
    throng_winding winding;
} throng_space;

/// Centimetres; forward is +X, right +Y and up +Z; counterclockwise.
THRONG_API throng_space throng_space_unreal(void);
/// Metres; +Z, +X and +Y; clockwise.
THRONG_API throng_space throng_space_unity(void);
/// Metres; -Z, +X and +Y; clockwise.
THRONG_API throng_space throng_space_godot(void);
/// Godot's axes, for models that face +Z as glTF's do; counterclockwise.
THRONG_API throng_space throng_space_gltf(void);

typedef int32_t throng_isa;
enum {
    THRONG_ISA_AUTO = 0,
    THRONG_ISA_SCALAR = 1,
    THRONG_ISA_SSE4 = 2,
    THRONG_ISA_AVX2 = 3,
    THRONG_ISA_AVX512 = 4,
    THRONG_ISA_NEON = 5,
};

typedef int32_t throng_log_level;
enum {
    THRONG_LOG_INFO = 0,
    THRONG_LOG_WARNING = 1,  ///< a step met a limit or a mask fell back to the CPU, and the call went on
    THRONG_LOG_ERROR = 2,    ///< a call failed
};

/// One run of a kernel, or one task of that run. The texts are static. The counts are final at its end.
typedef struct throng_zone {
    const char* name;
    const char* phase;
    uint64_t items, slow_items, truncated_items;
    throng_bool is_task;
} throng_zone;

/// Each function may be null, and gets `user` first.
typedef struct throng_context_def {
    uint32_t size;
    throng_isa isa;
    throng_space space;  ///< by default Throng's own: Unreal's unit and axes, wound by the cross product
    void* user;

    /// Calls task(data, i) for each i below `count`, on any threads, and returns when all have. If it may be
    /// called from one of your jobs, it must run tasks itself while it waits. Tasks never wait, and need 128
    /// KiB of stack.
    void (*run_tasks)(void* user, uint32_t count, void (*task)(void* data, uint32_t index), void* data);
    /// With run_tasks, how many tasks it runs at once. Without, how many of oneTBB's threads to use: 0 for
    /// one a core, or only the caller's in a build without oneTBB.
    int32_t threads;

    /// Give both or neither. They are called on the threads that call Throng. The alignment is 64 at most.
    void* (*allocate)(void* user, size_t bytes, size_t alignment);
    void (*deallocate)(void* user, void* memory, size_t bytes, size_t alignment);

    void (*log)(void* user, throng_log_level level, const char* message);

    /// Give both or neither. They are called on the threads that do the work, and nest on each.
    void (*begin_zone)(void* user, const throng_zone* zone);
    void (*end_zone)(void* user, const throng_zone* zone);
} throng_context_def;

THRONG_API throng_status throng_context_def_default(throng_context_def* def);
THRONG_API throng_status throng_context_create(const throng_context_def* def, throng_context** context);
/// It lasts until all that was made from it is destroyed too. Like every destroy function, this takes null.
THRONG_API void throng_context_destroy(throng_context* context);

// clang-format off: generated from core/schema/calls/context.toml
// NOLINTBEGIN(readability-identifier-naming): C's parameters
/// The instruction set in use; never THRONG_ISA_AUTO.
THRONG_API throng_status throng_world_isa(const throng_world* world, throng_isa* isa);
// NOLINTEND(readability-identifier-naming)
// clang-format on

THRONG_END_C

#endif
