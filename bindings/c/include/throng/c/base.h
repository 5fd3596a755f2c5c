// Statuses, numbers, buffers and handles.
#ifndef THRONG_C_BASE_H
#define THRONG_C_BASE_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(THRONG_BUILDING_C_API)
#define THRONG_API __declspec(dllexport)
#elif defined(_WIN32)
#define THRONG_API __declspec(dllimport)
#else
#define THRONG_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define THRONG_BEGIN_C extern "C" {
#define THRONG_END_C }
#else
#define THRONG_BEGIN_C
#define THRONG_END_C
#endif

/// Names something inside a world. All zero is null; one that has been removed is recognised as stale.
#define THRONG_HANDLE(name)         \
    typedef struct name {           \
        uint32_t index, generation; \
    } name

THRONG_BEGIN_C

typedef int32_t throng_status;
enum {
    THRONG_OK = 0,
    THRONG_ERROR_INVALID_ARGUMENT = 1,  ///< null, NaN, out of range, or buffers whose sizes disagree
    THRONG_ERROR_STALE_HANDLE = 2,
    THRONG_ERROR_LIMIT_EXCEEDED = 3,
    THRONG_ERROR_OUT_OF_MEMORY = 4,
    THRONG_ERROR_UNSUPPORTED = 5,
    THRONG_ERROR_BAD_FILE = 6,
    THRONG_ERROR_DEVICE_FAILURE = 7,
    THRONG_ERROR_BUFFER_TOO_SMALL = 8,
    THRONG_ERROR_EXCEPTION = 9,     ///< one of the host's functions threw
    THRONG_ERROR_OTHER_LEVEL = 10,  ///< than a snapshot was made for
    THRONG_ERROR_OTHER_DEFINITIONS = 11,
    THRONG_ERROR_BUSY = 12,  ///< a step, or another call on the object, has not returned
};

/// major * 1,000,000 + minor * 1,000 + patch
THRONG_API uint32_t throng_version(void);

/// Why this thread's last failed call failed, in UTF-8. It quotes values in centimetres, with X forward and Z
/// up.
THRONG_API const char* throng_last_error(void);
/// For a library that adds calls to this one.
THRONG_API void throng_set_last_error(const char* message);

typedef uint8_t throng_bool;

typedef struct throng_vec3 {
    float x, y, z;
} throng_vec3;
typedef struct throng_dvec3 {
    double x, y, z;
} throng_dvec3;
/// All zero counts as no rotation.
typedef struct throng_quat {
    float x, y, z, w;
} throng_quat;
/// Positive looks up, turns right and rolls clockwise.
typedef struct throng_rotator {
    float pitch, yaw, roll;
} throng_rotator;
/// Any two opposite corners going in; the least and the greatest coming out.
typedef struct throng_box {
    throng_dvec3 min, max;
} throng_box;
typedef struct throng_transform {
    throng_dvec3 position;
    throng_quat rotation;
} throng_transform;

/// Elements of yours to read: an array, or one field of an array of structs. They need no alignment. Where a
/// call wants one for each character, one alone serves for all. All zero is an empty buffer.
typedef struct throng_input {
    const void* data;
    size_t count;
    uint32_t stride;  ///< bytes from one to the next; 0: they are packed
    /// Each float of a number, point, vector, rotator or quaternion is a double. Other elements refuse it.
    throng_bool doubles;
} throng_input;

/// Likewise to write. An empty one is skipped, and any other must have room for all.
typedef struct throng_output {
    void* data;
    size_t count;
    uint32_t stride;
    throng_bool doubles;
} throng_output;

typedef struct throng_context throng_context;
typedef struct throng_world throng_world;

THRONG_HANDLE(throng_character);
THRONG_HANDLE(throng_placement);
THRONG_HANDLE(throng_clip);
THRONG_HANDLE(throng_source);
THRONG_HANDLE(throng_tag);

THRONG_END_C

#endif
