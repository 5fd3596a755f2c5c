// Adding characters to a world, steering them and reading them back.
#ifndef THRONG_C_CHARACTERS_H
#define THRONG_C_CHARACTERS_H

#include "throng/c/base.h"

THRONG_BEGIN_C

THRONG_HANDLE(throng_character_type);
THRONG_HANDLE(throng_custom_mode);

typedef int32_t throng_mode;
enum {
    THRONG_MODE_WALKING = 0,
    THRONG_MODE_FALLING = 1,
    THRONG_MODE_HOST_DRIVEN = 2,
    THRONG_MODE_FLYING = 3,
    THRONG_MODE_SWIMMING = 4,
    THRONG_MODE_FLOATING = 5,
    THRONG_MODE_NAV_WALKING = 6,
    THRONG_MODE_CUSTOM = 7,
    THRONG_MODE_NONE = 8,
};

// clang-format off: generated from core/schema/avoidance.toml
typedef struct throng_avoidance_def {
    float range;  ///< It avoids others within this distance (your units)
    float horizon;  ///< It avoids collisions that are due within this time (s)
    /// Of two agents, each gives way in proportion to the other's weight. Infinity never gives way
    float weight;
    uint32_t avoid_groups;  ///< It avoids those in any of these groups
    /// It ignores those in any of these groups, even if they are also in an avoided one
    uint32_t ignore_groups;
} throng_avoidance_def;
// clang-format on

// clang-format off: generated from core/schema/character.toml
typedef struct throng_character_def {
    uint32_t size;
    float radius;  ///< The capsule's radius (your units)
    float half_height;  ///< Half the capsule's height, including the cap (your units)
    float step_height;  ///< The highest step that it walks up or down (your units)
    float max_walk_speed;  ///< The speed limit on the ground, under full input (your units/s)
    float min_analog_walk_speed;  ///< The speed limit under the faintest input (your units/s)
    float max_acceleration;  ///< The acceleration under full input (your units/s^2)
    /// Slows a walker that has no input or is above its speed limit (your units/s^2)
    float braking_deceleration_walking;
    float braking_deceleration_falling;  ///< Brakes the horizontal part of a fall (your units/s^2)
    float jump_speed;  ///< The upward speed at the start of a jump (your units/s)
    /// The horizontal speed below which air control is boosted (your units/s)
    float air_control_boost_threshold;
    /// The half height while crouched. It is clamped between radius and half_height (your units)
    float crouched_half_height;
    float max_crouch_speed;  ///< Replaces max_walk_speed while crouched (your units/s)
    /// An edge this near the capsule's rim supports it only if the rest of it has a floor below. With 0,
    /// every edge does (your units)
    float perch_threshold;
    /// The floor that perch_threshold asks for must be within step_height plus this (your units)
    float perch_extra_height;
    float max_fly_speed;  ///< The speed limit while flying (your units/s)
    float braking_deceleration_flying;  ///< Brakes a flyer (your units/s^2)
    float max_swim_speed;  ///< The speed limit while swimming (your units/s)
    float braking_deceleration_swimming;  ///< Brakes a swimmer (your units/s^2)
    float water_exit_height;  ///< The highest bank, above the surface, that it can hop onto (your units)
    float water_exit_speed;  ///< The least upward speed of a hop out of water (your units/s)
    float max_float_speed;  ///< The speed limit in the floating mode (your units/s)
    float float_acceleration;  ///< The acceleration in the floating mode (your units/s^2)
    float float_deceleration;  ///< Brakes it in the floating mode (your units/s^2)
    float max_custom_speed;  ///< The speed limit that a custom mode is given (your units/s)
    /// The least upward part of a walkable floor's normal. 0.71 is a slope of 44.765 degrees
    float walkable_floor_z;
    float ground_friction;  ///< How fast a walker's velocity turns toward the input (1/s)
    float braking_friction_factor;  ///< Multiplies the friction while it brakes
    float braking_friction;  ///< The friction while it brakes, with use_separate_braking_friction (1/s)
    float braking_substep;  ///< The longest slice of time in which braking is computed (s)
    float gravity_scale;  ///< Multiplies the world's gravity
    float air_control;  ///< The share of max_acceleration that it has while falling
    /// Multiplies air_control below the threshold. 0 turns the boost off
    float air_control_boost_multiplier;
    float falling_lateral_friction;  ///< The friction on the horizontal part of a fall (1/s)
    float yaw_rate;  ///< How fast it turns. A negative rate turns it at once (deg/s)
    /// Divides impulses and forces, and shares a push between solid characters. Nothing pushes an infinite
    /// mass (kg)
    float mass;
    float jump_hold_time;  ///< For how long a held jump keeps renewing its speed (s)
    float buoyancy;  ///< At 1 it is weightless under water. More floats, and less sinks
    float float_turning_boost;  ///< How fast its velocity turns toward the input in the floating mode (1/s)
    float pitch_rate;  ///< As yaw_rate, for pitch. 0 freezes the axis (deg/s)
    float roll_rate;  ///< As yaw_rate, for roll. 0 freezes the axis (deg/s)
    int32_t jump_count;  ///< The jumps between landings. Falling off something uses one
    uint32_t collision_layers;  ///< It collides with pieces that share a bit with this
    /// One bit for each group that it is in, for avoidance, contacts, queries and activation
    uint32_t groups;
    /// The mode that it starts in, which cannot be host-driven. Walking, falling and swimming give way to
    /// whichever suits the place
    throng_mode spawn_mode;
    throng_rotator view_min;  ///< The least pitch, yaw and roll of its control rotation (deg)
    /// The greatest pitch, yaw and roll of its control rotation. A span of 360 leaves the axis free (deg)
    throng_rotator view_max;
    throng_rotator look_scale;  ///< Multiplies the pitch, yaw and roll of look input
    /// How it avoids. The masks also choose which host-driven characters block it
    throng_avoidance_def avoidance;
    /// It brakes with braking_friction in place of its mode's friction
    throng_bool use_separate_braking_friction;
    /// Its speed on a ramp is measured horizontally, not along the surface
    throng_bool keep_horizontal_speed_on_ramps;
    throng_bool orient_to_movement;  ///< It turns toward its input
    throng_bool avoids;  ///< It makes way for others that avoid
    throng_bool avoids_ledges;  ///< With avoids, it never walks off a drop, even under its own input
    throng_bool gravity_during_jump_hold;  ///< Gravity applies while a jump is held
    throng_bool can_crouch;  ///< It crouches when asked to
    throng_bool can_walk_off_ledges;  ///< It walks off ledges. Otherwise they act as walls
    /// It walks off ledges while crouched too, if it has can_walk_off_ledges
    throng_bool can_walk_off_ledges_crouched;
    throng_bool can_swim;  ///< It swims. Otherwise it walks and falls through water
    throng_bool copy_control_pitch;  ///< Once it has a control rotation, it takes its pitch from that at once
    throng_bool copy_control_yaw;  ///< Once it has a control rotation, it takes its yaw from that at once
    throng_bool copy_control_roll;  ///< Once it has a control rotation, it takes its roll from that at once
    /// It turns toward its control rotation at its rates, unless orient_to_movement is on
    throng_bool turn_toward_control;
    throng_bool turn_with_base;  ///< A turning floor turns it and its control rotation
    uint8_t padding_251;
    /// It blocks, and is blocked by, other solid characters. Otherwise they pass through each other
    throng_bool solid;
    uint32_t solid_groups;  ///< Two solid characters collide if each is in one of these groups of the other
    throng_bool pushes;  ///< With solid, it pushes and is pushed. Otherwise it only blocks and is blocked
    /// With avoids, it keeps this many seconds behind whoever it follows, so that a dense crowd is slow (s)
    float headway;
    /// Each character's top speeds differ from these by its id, with this standard deviation as a share
    float speed_spread;
    /// The highest ledge that navigation may send it off. With 0 it keeps to what it can walk (your units)
    float max_drop_height;
    throng_bool tracks_gait;  ///< The world keeps its gait and the blend of its clip, for drawing
    /// The ground that it covers in one cycle of its gait, at the lowest speeds (your units)
    float stride_length;
    float stride_gain;  ///< Its stride is longer by its smoothed speed times this (s)
    float gait_smoothing;  ///< The time constant with which its gait follows its speed and direction (s)
    /// The time that the weight of a clip takes to rise to 1, or to give way to the next clip (s)
    float clip_blend_in;
    /// The time that the weight of a clip takes to fall to 0 once it has ended or been stopped (s)
    float clip_blend_out;
    /// How fast its capsule turns to a new direction of gravity. A negative rate turns it at once (deg/s)
    float gravity_turn_rate;
} throng_character_def;

typedef int32_t throng_preset;
enum {
    THRONG_PRESET_CHARACTER = 0,
    THRONG_PRESET_THIRD_PERSON = 1,
    THRONG_PRESET_THIRD_PERSON_SOFT_STOP = 2,
    THRONG_PRESET_PEDESTRIAN = 3,
    THRONG_PRESET_FLOATING_PAWN = 4,
    THRONG_PRESET_CROWD = 5,
};

THRONG_API throng_status throng_character_def_default(const throng_context* context,
                                                      throng_character_def* def);
// clang-format on

THRONG_API throng_status throng_character_def_preset(const throng_context* context, throng_preset preset,
                                                     throng_character_def* def);
/// Fills all of `feet` with spots on the level where such a character can stand.
THRONG_API throng_status throng_world_scatter(const throng_world* world, const throng_character_def* def,
                                              uint64_t seed, throng_output feet);
/// Likewise inside `area`, which may be null. Characters that are solid or avoid also keep clear of others of
/// their size whose feet are at the points in `occupied`, while there is room.
THRONG_API throng_status throng_world_scatter_in_area(const throng_world* world,
                                                      const throng_character_def* def, uint64_t seed,
                                                      const throng_box* area, throng_input occupied,
                                                      throng_output feet);

typedef struct throng_spawn_def {
    uint32_t size;
    throng_character_type type;
    throng_input feet;  ///< each capsule's end in the direction of its gravity; the rest may be empty
    throng_input velocities;
    throng_input yaws;       ///< float
    throng_input user_bits;  ///< uint64_t
    throng_input gravity_directions;
} throng_spawn_def;

THRONG_API throng_status throng_world_spawn(throng_world* world, const throng_spawn_def* def,
                                            throng_character* characters, size_t count);
THRONG_API throng_bool throng_world_contains(const throng_world* world, throng_character character);

typedef uint32_t throng_input_flags;
enum {
    THRONG_INPUT_RELATIVE_TO_CONTROL = 1,
    THRONG_INPUT_FORCED = 2,
};

/// Directions, for the next step. Length 1 is full input in any units.
THRONG_API throng_status throng_world_add_input(throng_world* world, const throng_character* characters,
                                                size_t count, throng_input inputs, throng_input_flags flags);

// clang-format off: generated from core/schema/seek.toml
typedef struct throng_seek_def {
    uint32_t size;
    float arrival_radius;  ///< It has arrived within this distance of the goal (your units)
    float waypoint_radius;  ///< It heads for the next waypoint within this distance of one (your units)
    float stuck_seconds;  ///< It is stuck after this long without getting nearer (s)
    throng_bool loops;  ///< A route starts again after its last waypoint
} throng_seek_def;

THRONG_API throng_status throng_seek_def_default(const throng_context* context, throng_seek_def* def);
// clang-format on

/// Replaces their drive: this input is added before every step.
THRONG_API throng_status throng_world_hold_input(throng_world* world, const throng_character* characters,
                                                 size_t count, throng_input inputs, throng_input_flags flags);
/// Replaces their drive. `lengths` is a uint32_t each, for how many of the waypoints are that character's; if
/// it is empty, all follow all.
THRONG_API throng_status throng_world_follow_route(throng_world* world, const throng_character* characters,
                                                   size_t count, throng_input waypoints, throng_input lengths,
                                                   const throng_seek_def* def);

typedef int32_t throng_action;
enum {
    THRONG_ACTION_JUMP = 0,
    THRONG_ACTION_STOP_JUMPING = 1,
    THRONG_ACTION_CROUCH = 2,
    THRONG_ACTION_STAND = 3,
    THRONG_ACTION_IGNORE_INPUT = 4,
    THRONG_ACTION_HEED_INPUT = 5,
    THRONG_ACTION_RELEASE = 6,  ///< from being host-driven
};

THRONG_API throng_status throng_world_act(throng_world* world, const throng_character* characters,
                                          size_t count, throng_action action);

/// Everyone awake in one custom mode. Each array has `count` elements.
typedef struct throng_mode_batch {
    size_t count;
    const throng_character* characters;
    const uint64_t* user_bits;
    const throng_dvec3* feet;
    const throng_vec3* inputs;
    const float* max_speeds;
    const throng_vec3* blocked_by;
    throng_vec3* velocities;  ///< to be updated
    float seconds;
} throng_mode_batch;

/// `update` is called once a step on the stepping thread, where changes to the world give THRONG_ERROR_BUSY.
THRONG_API throng_status
throng_world_add_custom_mode(throng_world* world, void (*update)(void* user, const throng_mode_batch* batch),
                             void* user, throng_bool collides, throng_custom_mode* mode);

typedef struct throng_floor {
    throng_vec3 normal;
    uint32_t surface;
    throng_placement placement;
} throng_floor;

typedef struct throng_read_def {
    uint32_t size;
    float rewind;  ///< the share of the last step to go back by, for blending: 0 is its end and 1 its start
    throng_output feet, velocities, last_inputs, pending_inputs;
    throng_output orientations;  ///< throng_quat, which turns forward to the way that it faces
    throng_output yaws;          ///< float
    throng_output rotations, control_rotations;  ///< throng_rotator
    throng_output modes;                         ///< throng_mode
    throng_output custom_modes;                  ///< throng_custom_mode
    throng_output floors;                        ///< throng_floor
    throng_output user_bits;                     ///< uint64_t
    throng_output asleep, crouched;              ///< throng_bool
    throng_output gravity_directions;
} throng_read_def;

THRONG_API throng_status throng_world_read(const throng_world* world, const throng_character* characters,
                                           size_t count, const throng_read_def* def);

// clang-format off: generated from core/schema/calls/characters.toml
// NOLINTBEGIN(readability-identifier-naming): C's parameters
THRONG_API throng_status throng_world_add_type(throng_world* world, const throng_character_def* def,
                                               throng_character_type* type);
THRONG_API throng_status throng_world_remove(throng_world* world, const throng_character* characters,
                                             size_t count);
/// `turns` is of throng_rotator.
THRONG_API throng_status throng_world_add_look(throng_world* world, const throng_character* characters,
                                               size_t count, throng_input turns);
/// `rotations` is of throng_rotator.
THRONG_API throng_status throng_world_set_control_rotation(throng_world* world,
                                                           const throng_character* characters, size_t count,
                                                           throng_input rotations);
/// `rotations` is of throng_rotator.
THRONG_API throng_status throng_world_set_rotation(throng_world* world, const throng_character* characters,
                                                   size_t count, throng_input rotations);
/// Replaces their drive: full input on a new random heading every 1 to 3 s.
THRONG_API throng_status throng_world_wander(throng_world* world, const throng_character* characters,
                                             size_t count);
/// Replaces their drive: each heads straight for its goal and stops on it.
THRONG_API throng_status throng_world_seek(throng_world* world, const throng_character* characters,
                                           size_t count, throng_input goals, const throng_seek_def* def);
/// Replaces their drive: each takes up this velocity as fast as it can.
THRONG_API throng_status throng_world_request_velocity(throng_world* world,
                                                       const throng_character* characters, size_t count,
                                                       throng_input velocities);
THRONG_API throng_status throng_world_add_impulse(throng_world* world, const throng_character* characters,
                                                  size_t count, throng_input impulses,
                                                  throng_bool ignores_mass);
THRONG_API throng_status throng_world_add_force(throng_world* world, const throng_character* characters,
                                                size_t count, throng_input forces);
THRONG_API throng_status throng_world_launch(throng_world* world, const throng_character* characters,
                                             size_t count, throng_input velocities,
                                             throng_bool replaces_horizontal, throng_bool replaces_vertical);
THRONG_API throng_status throng_world_set_velocity(throng_world* world, const throng_character* characters,
                                                   size_t count, throng_input velocities);
/// The way that they fall outside all gravity volumes. Their capsules turn to it.
THRONG_API throng_status throng_world_set_gravity_direction(throng_world* world,
                                                            const throng_character* characters, size_t count,
                                                            throng_input directions);
/// Puts them there at once. Empty velocities and yaws stay as they are. `yaws` is of float.
THRONG_API throng_status throng_world_teleport(throng_world* world, const throng_character* characters,
                                               size_t count, throng_input feet, throng_input velocities,
                                               throng_input yaws);
/// For the player, or anyone else whom you move: where they are to be at the end of the next step. `yaws` is
/// of float.
THRONG_API throng_status throng_world_set_host_poses(throng_world* world, const throng_character* characters,
                                                     size_t count, throng_input feet, throng_input velocities,
                                                     throng_input yaws);
THRONG_API throng_status throng_world_set_mode(throng_world* world, const throng_character* characters,
                                               size_t count, throng_mode mode);
THRONG_API throng_status throng_world_set_custom_mode(throng_world* world, const throng_character* characters,
                                                      size_t count, throng_custom_mode mode);
// NOLINTEND(readability-identifier-naming)
// clang-format on

THRONG_END_C

#endif
