// Painting and coverage, on the CPU or CUDA. Lengths are in pixels, but for a world's trails.
#ifndef THRONG_C_MASK_H
#define THRONG_C_MASK_H

#include "throng/c/base.h"

THRONG_BEGIN_C

typedef int32_t throng_pixel_format;
enum {
    THRONG_PIXELS_R8 = 0,
    THRONG_PIXELS_RGBA8 = 1,
    THRONG_PIXELS_BGRA8 = 2,
    THRONG_PIXELS_RGBA16F = 3,
    THRONG_PIXELS_R16 = 4,
    THRONG_PIXELS_RGBA16 = 5,
    THRONG_PIXELS_BC1 = 6,  ///< this and the next two are blocks of 4 x 4 pixels, in host memory
    THRONG_PIXELS_BC3 = 7,
    THRONG_PIXELS_BC4 = 8,
};

typedef int32_t throng_channel;
enum {
    THRONG_CHANNEL_RED = 0,
    THRONG_CHANNEL_GREEN = 1,
    THRONG_CHANNEL_BLUE = 2,
    THRONG_CHANNEL_ALPHA = 3,
    THRONG_CHANNEL_RGB = 4,
    THRONG_CHANNEL_RGBA = 5,
};

typedef int32_t throng_backend;
enum {
    THRONG_BACKEND_AUTO = 0,
    THRONG_BACKEND_CPU = 1,
    THRONG_BACKEND_CUDA = 2,
};

typedef int32_t throng_brush_shape;
enum {
    THRONG_BRUSH_SQUARE = 0,
    THRONG_BRUSH_HARD_DISC = 1,
    THRONG_BRUSH_SOFT_DISC = 2,
    THRONG_BRUSH_IMAGE = 3,
};

THRONG_HANDLE(throng_brush_image);

/// Pixels of yours. All zero is no image.
typedef struct throng_image {
    void* pixels;
    size_t bytes;
    size_t pitch;  ///< from one row of pixels or blocks to the next; 0: they are packed
    int32_t width, height;
    throng_pixel_format format;
    throng_channel channel;  ///< that gives a pixel its value
} throng_image;

typedef struct throng_rect {
    int32_t x, y, width, height;
} throng_rect;

typedef struct throng_coverage {
    double progress;
    uint64_t range_sum, hidden_sum, nan_count;
    throng_bool completed;
} throng_coverage;

typedef struct throng_mask throng_mask;

typedef struct throng_mask_def {
    uint32_t size;
    int32_t width, height;
    throng_backend backend;
    double reveal, completion;
    throng_image range;
} throng_mask_def;

THRONG_API throng_status throng_mask_def_default(const throng_context* context, throng_mask_def* def);
THRONG_API throng_status throng_mask_create(throng_context* context, const throng_mask_def* def,
                                            throng_mask** mask);
THRONG_API void throng_mask_destroy(throng_mask* mask);
/// Never THRONG_BACKEND_AUTO.
THRONG_API throng_status throng_mask_backend(const throng_mask* mask, throng_backend* backend);
/// Why THRONG_BACKEND_AUTO took the CPU; otherwise empty. It is written as throng_world_tag_name() writes.
THRONG_API throng_status throng_mask_fallback_reason(const throng_mask* mask, char* text, size_t capacity,
                                                     size_t* needed);
THRONG_API throng_status throng_mask_size(const throng_mask* mask, int32_t* width, int32_t* height);
THRONG_API throng_status throng_mask_add_brush_image(throng_mask* mask, const throng_image* image,
                                                     throng_brush_image* brush_image);

typedef struct throng_brush_def {
    uint32_t size;
    float width, strength, spacing;
    throng_brush_shape shape;
    throng_brush_image image;
} throng_brush_def;

/// Carries a stroke from one call to the next. Zero it when the pointer is lifted.
typedef struct throng_stroke_cursor {
    double until_next;
    float x, y;
    throng_bool down;
} throng_stroke_cursor;

THRONG_API throng_status throng_brush_def_default(const throng_context* context, throng_brush_def* def);
/// Each point is two floats.
THRONG_API throng_status throng_mask_stamp(throng_mask* mask, const throng_brush_def* brush,
                                           throng_input points);
/// Likewise, with each stamp's own radii, which are two floats for across and down, and its float strength.
/// Where a buffer is empty, the brush gives the value.
THRONG_API throng_status throng_mask_stamp_with_radii(throng_mask* mask, const throng_brush_def* brush,
                                                      throng_input points, throng_input radii,
                                                      throng_input strengths);
/// The points and the brush are in a view of this size, or for zeros in pixels. A null cursor makes it a
/// whole stroke.
THRONG_API throng_status throng_mask_stroke(throng_mask* mask, const throng_brush_def* brush,
                                            throng_input points, float view_width, float view_height,
                                            throng_stroke_cursor* cursor);
THRONG_API throng_status throng_mask_reset(throng_mask* mask);
THRONG_API throng_status throng_mask_load(throng_mask* mask, const throng_image* image);
// In these two a null region is the whole mask.
THRONG_API throng_status throng_mask_read(const throng_mask* mask, const throng_rect* region,
                                          const throng_image* output);
THRONG_API throng_status throng_mask_coverage(const throng_mask* mask, const throng_rect* region,
                                              throng_coverage* coverage);
THRONG_API throng_status throng_mask_take_events(throng_mask* mask, throng_bool* progress_changed,
                                                 throng_bool* completed);
/// The array is the mask's, and lasts until this is called again.
THRONG_API throng_status throng_mask_take_dirty_rects(throng_mask* mask, const throng_rect** rects,
                                                      size_t* count);

/// How characters paint. The mask's columns run forward and its rows right.
typedef struct throng_trail_def {
    uint32_t size;
    float width, strength, spacing;  ///< of the brush; the width is in your units
    throng_brush_shape shape;
    uint32_t groups;
    throng_box area;  ///< all zero: the level's present bounds
    throng_image brush_image;
    throng_tag completed_event;
} throng_trail_def;

THRONG_API throng_status throng_trail_def_default(const throng_context* context, throng_trail_def* def);
/// Gives the world a new mask, in place of any other. `mask` may be null; it is the world's, and needs no
/// destroying.
THRONG_API throng_status throng_world_set_mask(throng_world* world, const throng_mask_def* def,
                                               const throng_trail_def* trail, throng_mask** mask);

/// Ends the painting, and destroys the world's mask.
THRONG_API throng_status throng_world_remove_mask(throng_world* world);

typedef struct throng_coverage_def {
    uint32_t size;
    int32_t grid;
    double reveal, completion;
} throng_coverage_def;

THRONG_API throng_status throng_coverage_def_default(const throng_context* context, throng_coverage_def* def);
/// Scans your own image on the CPU. The range may be null.
THRONG_API throng_status throng_measure_coverage(throng_context* context, const throng_image* mask,
                                                 const throng_image* range, const throng_coverage_def* def,
                                                 throng_coverage* coverage);
/// The scratch card as it is seen. All but the mask and the output may be null.
THRONG_API throng_status throng_composite(throng_context* context, const throng_image* mask,
                                          const throng_image* range, const throng_image* cover,
                                          const throng_image* outside, const throng_image* output);
/// Likewise, with the cover's tint, each part from 0 to 1. It is otherwise 0.55.
THRONG_API throng_status throng_composite_tinted(throng_context* context, const throng_image* mask,
                                                 const throng_image* range, const throng_image* cover,
                                                 const throng_image* outside, float red, float green,
                                                 float blue, const throng_image* output);

/// Scans render targets on a CUDA device, one at a time.
typedef struct throng_scanner throng_scanner;

/// Set either `pixels`, in device memory, or `texture`, a cudaTextureObject_t.
typedef struct throng_device_image {
    const void* pixels;
    size_t pitch;
    uint64_t texture;
    int32_t width, height;
    throng_pixel_format format;
    throng_channel channel;
} throng_device_image;

/// Of this thread's current device, or why Throng cannot use one. It is written as throng_world_tag_name()
/// writes.
THRONG_API throng_status throng_cuda_device_name(throng_context* context, char* text, size_t capacity,
                                                 size_t* needed);
/// The pixels of a mask on a device, to be read between calls. On the CPU it is all zero.
THRONG_API throng_status throng_mask_device_image(const throng_mask* mask, throng_device_image* image);

THRONG_API throng_status throng_scanner_create(throng_context* context, throng_scanner** scanner);
THRONG_API void throng_scanner_destroy(throng_scanner* scanner);
/// Queues a scan on a cudaStream_t. The range may be null.
THRONG_API throng_status throng_scanner_start(throng_scanner* scanner, const throng_device_image* mask,
                                              const throng_device_image* range,
                                              const throng_coverage_def* def, void* stream);
/// Writes the coverage if the scan has `finished`, which it has if this `waits`.
THRONG_API throng_status throng_scanner_collect(throng_scanner* scanner, throng_bool waits,
                                                throng_coverage* coverage, throng_bool* finished);

/// Copies your images to the device, scans them and waits: for checking a device. The range may be null.
THRONG_API throng_status throng_scanner_upload_and_measure(throng_scanner* scanner, const throng_image* mask,
                                                           const throng_image* range,
                                                           const throng_coverage_def* def,
                                                           throng_coverage* coverage);

THRONG_END_C

#endif
