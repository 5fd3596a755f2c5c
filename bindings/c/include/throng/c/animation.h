// Root motion and warping. A clip's own axes are those of the context's space.
#ifndef THRONG_C_ANIMATION_H
#define THRONG_C_ANIMATION_H

#include "throng/c/base.h"

THRONG_BEGIN_C

THRONG_HANDLE(throng_marker);
THRONG_HANDLE(throng_modifier);

typedef int32_t throng_warp_kind;
enum {
    THRONG_WARP_SKEW = 0,
    THRONG_WARP_SCALE = 1,
    THRONG_WARP_CUSTOM = 2,
};

typedef int32_t throng_warp_aim;
enum {
    THRONG_AIM_TARGET = 0,
    THRONG_AIM_FACING = 1,
    THRONG_AIM_OPPOSITE_TARGET = 2,
    THRONG_AIM_OPPOSITE_FACING = 3,
};

typedef int32_t throng_warp_turn;
enum {
    THRONG_TURN_SLERP = 0,
    THRONG_TURN_CLAMPED_SLERP = 1,
    THRONG_TURN_CONSTANT_RATE = 2,
    THRONG_TURN_SCALE = 3,
};

typedef int32_t throng_easing;
enum {
    THRONG_EASING_LINEAR = 0,
    THRONG_EASING_CUBIC = 1,
    THRONG_EASING_SINUSOIDAL = 2,
    THRONG_EASING_QUADRATIC_IN_OUT = 3,
    THRONG_EASING_CUBIC_IN_OUT = 4,
    THRONG_EASING_QUARTIC_IN_OUT = 5,
    THRONG_EASING_QUINTIC_IN_OUT = 6,
    THRONG_EASING_CIRCULAR_IN = 7,
    THRONG_EASING_CIRCULAR_OUT = 8,
    THRONG_EASING_CIRCULAR_IN_OUT = 9,
    THRONG_EASING_EXPONENTIAL_IN = 10,
    THRONG_EASING_EXPONENTIAL_OUT = 11,
    THRONG_EASING_EXPONENTIAL_IN_OUT = 12,
};

typedef struct throng_warp_def {
    uint32_t size;
    float start, end;
    const char* target;
    throng_warp_kind kind;
    throng_warp_aim aim;
    throng_warp_turn turn;
    throng_easing easing;
    throng_input easing_curve;  ///< float
    float max_speed_ratio, turn_time_multiplier, max_turn_rate;
    throng_vec3 scale, point;
    float point_yaw;
    throng_modifier modifier;
    throng_bool warps_translation, warps_rotation, ignores_z, warps_to_feet, subtracts_remaining_motion;
    throng_bool has_point, has_point_yaw;
} throng_warp_def;

THRONG_API throng_status throng_warp_def_default(const throng_context* context, throng_warp_def* def);
/// The root's keys: float times, vectors, and float yaws, which may be empty.
THRONG_API throng_status throng_world_add_clip(throng_world* world, throng_input times,
                                               throng_input positions, throng_input yaws,
                                               const throng_warp_def* windows, size_t window_count,
                                               throng_clip* clip);
/// Likewise, dropping the keys that a line passes within `tolerance` of, in centimetres and degrees. It is
/// otherwise 0.001.
THRONG_API throng_status throng_world_add_clip_with_tolerance(throng_world* world, throng_input times,
                                                              throng_input positions, throng_input yaws,
                                                              const throng_warp_def* windows,
                                                              size_t window_count, float tolerance,
                                                              throng_clip* clip);
/// A window with no clip, for throng_world_supply_motion().
THRONG_API throng_status throng_world_add_warp(throng_world* world, const throng_warp_def* def,
                                               throng_clip* warp);

/// One character's motion over a part of a step that lies in a custom window.
typedef struct throng_modified_motion {
    throng_character character;
    throng_clip clip;
    uint32_t window;
    float from, to, window_end;
    throng_vec3 remaining_translation, to_target;
    float remaining_turn;
    // These two are to be updated.
    throng_vec3 translation;
    float turn;
} throng_modified_motion;

/// `modify` is called on the stepping thread, where changes to the world give THRONG_ERROR_BUSY.
THRONG_API throng_status throng_world_add_modifier(throng_world* world,
                                                   void (*modify)(void* user, throng_modified_motion* motions,
                                                                  size_t count),
                                                   void* user, throng_modifier* modifier);

typedef struct throng_play_def {
    uint32_t size;
    float rate;
    throng_input start_times;  ///< float
    throng_bool loops, allows_turning;
} throng_play_def;

THRONG_API throng_status throng_play_def_default(const throng_context* context, throng_play_def* def);
THRONG_API throng_status throng_world_play(throng_world* world, const throng_character* characters,
                                           size_t count, throng_clip clip, const throng_play_def* def);

// clang-format off: generated from core/schema/root_delta.toml
/// One step's root motion from your own animation system.
typedef struct throng_root_delta {
    throng_vec3 translation;
    float turn;  ///< (deg)
    throng_clip warp;  ///< A window with no clip; null outside any window
    throng_vec3 remaining_translation;  ///< From the step's start to the window's end, as are the next two
    float remaining_turn;  ///< (deg)
    float remaining_seconds;  ///< (s)
} throng_root_delta;
// clang-format on

// clang-format off: generated from core/schema/playback.toml
typedef struct throng_playback {
    throng_clip clip;
    float time;  ///< In the clip's seconds
    float phase;  ///< From 0 to 1
    float rate;
    uint32_t active_windows;  ///< A bit each, as in the next two
    uint32_t disabled_windows;
    uint32_t ended_windows;
} throng_playback;
// clang-format on

typedef int32_t throng_tracking;
enum {
    THRONG_TRACKING_ALWAYS = 0,
    THRONG_TRACKING_UNTIL_WINDOW_OPENS = 1,
    THRONG_TRACKING_NEVER = 2,
};

typedef int32_t throng_offset_frame;
enum {
    THRONG_OFFSET_TARGET = 0,
    THRONG_OFFSET_TOWARD_OWNER = 1,
    THRONG_OFFSET_WORLD = 2,
};

/// Give one of `positions`, `characters` and `markers`.
typedef struct throng_target_def {
    uint32_t size;
    throng_tracking tracking;
    throng_input positions, yaws, characters, markers;
    throng_vec3 offset;
    throng_offset_frame offset_frame;
    float yaw_offset;
} throng_target_def;

THRONG_API throng_status throng_target_def_default(const throng_context* context, throng_target_def* def);
THRONG_API throng_status throng_world_set_targets(throng_world* world, const throng_character* characters,
                                                  size_t count, const char* name,
                                                  const throng_target_def* def);

typedef int32_t throng_source_kind;
enum {
    THRONG_SOURCE_CONSTANT = 0,
    THRONG_SOURCE_RADIAL = 1,
    THRONG_SOURCE_MOVE_TO = 2,
    THRONG_SOURCE_JUMP = 3,
};

typedef int32_t throng_source_finish;
enum {
    THRONG_FINISH_KEEP = 0,
    THRONG_FINISH_SET = 1,
    THRONG_FINISH_CLAMP = 2,
};

typedef struct throng_source_def {
    uint32_t size;
    throng_source_kind kind;
    throng_source_finish finish;
    int32_t priority;
    float duration, radius, speed, distance, height, finish_speed;
    throng_vec3 finish_velocity;
    const char* target;
    throng_input time_curve, distance_curve;  ///< float
    throng_input path_offsets;
    throng_bool additive, ignores_z, lifts_off_at_once, partial_last_step;
} throng_source_def;

THRONG_API throng_status throng_source_def_default(const throng_context* context, throng_source_def* def);
THRONG_API throng_status throng_world_add_source(throng_world* world, const throng_source_def* def,
                                                 throng_source* source);

/// A standalone animator, for characters that you move yourself: a world that takes only this header's calls,
/// throng_world_events() and throng_world_destroy(). A character is any {index, 1} that you choose.
THRONG_API throng_status throng_animator_create(throng_context* context, throng_world** world);
/// Steps a standalone animator. Each buffer has an element for each character index: vectors, float yaws, and
/// float half heights, which only windows that do not warp to the feet need.
THRONG_API throng_status throng_world_step_animator(throng_world* world, float seconds, throng_input feet,
                                                    throng_input yaws, throng_input half_heights);

typedef int32_t throng_root_motion_kind;
enum {
    THRONG_ROOT_MOTION_PLAYED = 0,    ///< by a clip, or supplied
    THRONG_ROOT_MOTION_OVERRIDE = 1,  ///< by a source that replaces the character's own velocity
    THRONG_ROOT_MOTION_ADDED = 2,     ///< by additive sources
};

/// How far a character should move in a step. It has at most one that is added, and one that is not.
typedef struct throng_root_motion {
    throng_character character;
    throng_vec3 translation;  ///< in world space
    float turn;
    throng_root_motion_kind kind;
    throng_bool ignores_z;  ///< an override leaves the vertical velocity alone
    throng_bool lifts_off_at_once, allows_turning;
} throng_root_motion;

/// Those of a standalone animator's last step. The array is the world's, and lasts until this is called
/// again.
THRONG_API throng_status throng_world_root_motions(throng_world* world, const throng_root_motion** motions,
                                                   size_t* count);

// clang-format off: generated from core/schema/calls/animation.toml
// NOLINTBEGIN(readability-identifier-naming): C's parameters
/// The next step's root motion from your own animation system, along each one's axes.
THRONG_API throng_status throng_world_supply_motion(throng_world* world, const throng_character* characters,
                                                    size_t count, const throng_root_delta* deltas);
THRONG_API throng_status throng_world_stop(throng_world* world, const throng_character* characters,
                                           size_t count);
/// `rates` is of float.
THRONG_API throng_status throng_world_set_play_rate(throng_world* world, const throng_character* characters,
                                                    size_t count, throng_input rates);
/// `times` is of float.
THRONG_API throng_status throng_world_set_play_time(throng_world* world, const throng_character* characters,
                                                    size_t count, throng_input times);
/// These windows, a bit each, do nothing until they next end.
THRONG_API throng_status throng_world_disable_windows(throng_world* world, const throng_character* characters,
                                                      size_t count, uint32_t windows);
/// All zero for one who plays nothing. `playbacks` is of throng_playback.
THRONG_API throng_status throng_world_read_playback(const throng_world* world,
                                                    const throng_character* characters, size_t count,
                                                    throng_output playbacks);
THRONG_API throng_status throng_world_remove_targets(throng_world* world, const throng_character* characters,
                                                     size_t count, const char* name);
/// A pose that you move and targets follow.
THRONG_API throng_status throng_world_add_marker(throng_world* world, const throng_dvec3* position, float yaw,
                                                 throng_marker* marker);
/// `yaws` is of float.
THRONG_API throng_status throng_world_move_markers(throng_world* world, const throng_marker* markers,
                                                   size_t count, throng_input positions, throng_input yaws);
THRONG_API throng_status throng_world_remove_marker(throng_world* world, throng_marker marker);
/// Each vector is a velocity, a point or a direction, by the source's kind.
THRONG_API throng_status throng_world_apply_source(throng_world* world, const throng_character* characters,
                                                   size_t count, throng_source source, throng_input vectors);
THRONG_API throng_status throng_world_remove_source(throng_world* world, const throng_character* characters,
                                                    size_t count, throng_source source);
/// A standalone animator drops all that it holds for these, without events.
THRONG_API throng_status throng_world_forget(throng_world* world, const throng_character* characters,
                                             size_t count);
// NOLINTEND(readability-identifier-naming)
// clang-format on

THRONG_END_C

#endif
