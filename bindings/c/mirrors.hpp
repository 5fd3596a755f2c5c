// clang-format off: generated from core/schema by tools/schema/generate.py
#pragma once

#include "throng/throng.h"
#include "throng/animator.hpp"
#include "throng/avoidance.hpp"
#include "throng/cast.hpp"
#include "throng/character.hpp"
#include "throng/contacts.hpp"
#include "throng/drawing.hpp"
#include "throng/gravity.hpp"
#include "throng/lod.hpp"
#include "throng/nav_mesh.hpp"
#include "throng/navigation.hpp"
#include "throng/traits.hpp"
#include "throng/world.hpp"

namespace throng::c {

template <class Map>
void mirror(throng_avoidance_def& c, AvoidanceDef& def, const Map& map) {
    map.length(c.range, def.range);
    map.same(c.horizon, def.horizon);
    map.same(c.weight, def.weight);
    map.same(c.avoid_groups, def.avoidGroups);
    map.same(c.ignore_groups, def.ignoreGroups);
}

template <class Map>
void mirror(throng_cast& c, Cast& def, const Map& map) {
    map.length(c.origin, def.origin);
    map.direction(c.direction, def.direction);
    map.length(c.length, def.length);
    map.length(c.radius, def.radius);
    map.length(c.half_height, def.halfHeight);
    map.same(c.layers, def.layers);
    map.same(c.groups, def.groups);
    map.same(c.ignored, def.ignored);
}

template <class Map>
void mirror(throng_cast_hit& c, CastHit& def, const Map& map) {
    map.length(c.distance, def.distance);
    map.direction(c.normal, def.normal);
    map.same(c.placement, def.placement);
    map.same(c.surface, def.surface);
    map.same(c.character, def.character);
}

template <class Map>
void mirror(throng_character_lod& c, CharacterLod& def, const Map& map) {
    map.same(c.level, def.level);
    map.same(c.lead, def.lead);
}

template <class Map>
void mirror(throng_cost_volume& c, CostVolume& def, const Map& map) {
    map.length(c.box, def.box);
    map.same(c.cost, def.cost);
}

template <class Map>
void mirror(throng_gait& c, Gait& def, const Map& map) {
    map.same(c.phase, def.phase);
    map.length(c.speed, def.speed);
    map.same(c.forward, def.forward);
    map.same(c.right, def.right);
    map.same(c.clip, def.clip);
    map.same(c.clip_time, def.clipTime);
    map.same(c.clip_weight, def.clipWeight);
}

template <class Map>
void mirror(throng_gravity_volume& c, GravityVolume& def, const Map& map) {
    map.same(c.kind, def.kind);
    map.length(c.point, def.point);
    map.direction(c.direction, def.direction);
    map.length(c.radius, def.radius);
    map.length(c.box, def.box);
}

template <class Map>
void mirror(throng_nav_link& c, NavLink& def, const Map& map) {
    map.length(c.from, def.from);
    map.length(c.to, def.to);
    map.same(c.kind, def.kind);
    map.same(c.two_way, def.twoWay);
    map.length(c.extra_cost, def.extraCost);
    map.same(c.clip, def.clip);
    map.same(c.optional, def.optional);
}

template <class Map>
void mirror(throng_nav_point& c, NavPoint& def, const Map& map) {
    map.length(c.position, def.position);
    map.same(c.found, def.found);
}

template <class Map>
void mirror(throng_nav_polygon& c, NavPolygon& def, const Map& map) {
    map.length(c.a, def.a);
    map.length(c.b, def.b);
    map.length(c.c, def.c);
    map.length(c.d, def.d);
    map.same(c.island, def.island);
}

template <class Map>
void mirror(throng_nav_progress& c, NavProgress& def, const Map& map) {
    map.same(c.state, def.state);
    map.length(c.aim, def.aim);
    map.length(c.remaining, def.remaining);
}

template <class Map>
void mirror(throng_path& c, Path& def, const Map& map) {
    map.same(c.arrives, def.arrives);
    map.length(c.length, def.length);
    map.same(c.point_count, def.pointCount);
}

template <class Map>
void mirror(throng_path_point& c, PathPoint& def, const Map& map) {
    map.length(c.position, def.position);
    map.same(c.link, def.link);
}

template <class Map>
void mirror(throng_playback& c, Playback& def, const Map& map) {
    map.same(c.clip, def.clip);
    map.same(c.time, def.time);
    map.same(c.phase, def.phase);
    map.same(c.rate, def.rate);
    map.same(c.active_windows, def.activeWindows);
    map.same(c.disabled_windows, def.disabledWindows);
    map.same(c.ended_windows, def.endedWindows);
}

template <class Map>
void mirror(throng_root_delta& c, RootDelta& def, const Map& map) {
    map.length(c.translation, def.translation);
    map.same(c.turn, def.turn);
    map.same(c.warp, def.warp);
    map.length(c.remaining_translation, def.remainingTranslation);
    map.same(c.remaining_turn, def.remainingTurn);
    map.same(c.remaining_seconds, def.remainingSeconds);
}

template <class Map>
void mirror(throng_slid_move& c, SlidMove& def, const Map& map) {
    map.length(c.move, def.move);
    map.direction(c.normal, def.normal);
    map.same(c.character, def.character);
}

template <class Map>
void mirror(throng_surface_cost& c, SurfaceCost& def, const Map& map) {
    map.same(c.surface, def.surface);
    map.same(c.cost, def.cost);
}

template <class Map>
void mirror(throng_character_traits& c, CharacterTraits& def, const Map& map) {
    map.same(c.type, def.type);
    map.same(c.groups, def.groups);
    map.same(c.solid, def.solid);
    map.same(c.avoids, def.avoids);
}

template <class Map>
void mirror(throng_character_def& c, CharacterDef& def, const Map& map) {
    map.length(c.radius, def.radius);
    map.length(c.half_height, def.halfHeight);
    map.length(c.step_height, def.stepHeight);
    map.same(c.walkable_floor_z, def.walkableFloorZ);
    map.length(c.max_walk_speed, def.maxWalkSpeed);
    map.length(c.min_analog_walk_speed, def.minAnalogWalkSpeed);
    map.length(c.max_acceleration, def.maxAcceleration);
    map.same(c.ground_friction, def.groundFriction);
    map.length(c.braking_deceleration_walking, def.brakingDecelerationWalking);
    map.length(c.braking_deceleration_falling, def.brakingDecelerationFalling);
    map.same(c.braking_friction_factor, def.brakingFrictionFactor);
    map.same(c.use_separate_braking_friction, def.useSeparateBrakingFriction);
    map.same(c.braking_friction, def.brakingFriction);
    map.same(c.braking_substep, def.brakingSubstep);
    map.same(c.gravity_scale, def.gravityScale);
    map.length(c.jump_speed, def.jumpSpeed);
    map.same(c.air_control, def.airControl);
    map.same(c.air_control_boost_multiplier, def.airControlBoostMultiplier);
    map.length(c.air_control_boost_threshold, def.airControlBoostThreshold);
    map.same(c.falling_lateral_friction, def.fallingLateralFriction);
    map.same(c.keep_horizontal_speed_on_ramps, def.keepHorizontalSpeedOnRamps);
    map.same(c.orient_to_movement, def.orientToMovement);
    map.same(c.yaw_rate, def.yawRate);
    map.same(c.collision_layers, def.collisionLayers);
    map.same(c.groups, def.groups);
    map.same(c.avoids, def.avoids);
    map.same(c.avoids_ledges, def.avoidsLedges);
    mirror(c.avoidance, def.avoidance, map);
    map.same(c.spawn_mode, def.spawnMode);
    map.same(c.mass, def.mass);
    map.same(c.jump_count, def.jumpCount);
    map.same(c.jump_hold_time, def.jumpHoldTime);
    map.same(c.gravity_during_jump_hold, def.gravityDuringJumpHold);
    map.same(c.can_crouch, def.canCrouch);
    map.length(c.crouched_half_height, def.crouchedHalfHeight);
    map.length(c.max_crouch_speed, def.maxCrouchSpeed);
    map.same(c.can_walk_off_ledges, def.canWalkOffLedges);
    map.same(c.can_walk_off_ledges_crouched, def.canWalkOffLedgesCrouched);
    map.length(c.perch_threshold, def.perchThreshold);
    map.length(c.perch_extra_height, def.perchExtraHeight);
    map.length(c.max_fly_speed, def.maxFlySpeed);
    map.length(c.braking_deceleration_flying, def.brakingDecelerationFlying);
    map.same(c.can_swim, def.canSwim);
    map.length(c.max_swim_speed, def.maxSwimSpeed);
    map.length(c.braking_deceleration_swimming, def.brakingDecelerationSwimming);
    map.same(c.buoyancy, def.buoyancy);
    map.length(c.water_exit_height, def.waterExitHeight);
    map.length(c.water_exit_speed, def.waterExitSpeed);
    map.length(c.max_float_speed, def.maxFloatSpeed);
    map.length(c.float_acceleration, def.floatAcceleration);
    map.length(c.float_deceleration, def.floatDeceleration);
    map.same(c.float_turning_boost, def.floatTurningBoost);
    map.length(c.max_custom_speed, def.maxCustomSpeed);
    map.same(c.copy_control_pitch, def.copyControlPitch);
    map.same(c.copy_control_yaw, def.copyControlYaw);
    map.same(c.copy_control_roll, def.copyControlRoll);
    map.same(c.turn_toward_control, def.turnTowardControl);
    map.same(c.pitch_rate, def.pitchRate);
    map.same(c.roll_rate, def.rollRate);
    map.same(c.turn_with_base, def.turnWithBase);
    map.same(c.view_min, def.viewMin);
    map.same(c.view_max, def.viewMax);
    map.same(c.look_scale, def.lookScale);
    map.same(c.solid, def.solid);
    map.same(c.solid_groups, def.solidGroups);
    map.same(c.pushes, def.pushes);
    map.same(c.headway, def.headway);
    map.same(c.speed_spread, def.speedSpread);
    map.length(c.max_drop_height, def.maxDropHeight);
    map.same(c.tracks_gait, def.tracksGait);
    map.length(c.stride_length, def.strideLength);
    map.same(c.stride_gain, def.strideGain);
    map.same(c.gait_smoothing, def.gaitSmoothing);
    map.same(c.clip_blend_in, def.clipBlendIn);
    map.same(c.clip_blend_out, def.clipBlendOut);
    map.same(c.gravity_turn_rate, def.gravityTurnRate);
}

template <class Map>
void mirror(throng_lod_def& c, LodDef& def, const Map& map) {
    map.length(c.reduced_distance, def.reducedDistance);
    map.length(c.far_distance, def.farDistance);
    map.same(c.reduced_rate, def.reducedRate);
    map.same(c.far_rate, def.farRate);
    map.same(c.far_avoidance, def.farAvoidance);
    map.same(c.groups, def.groups);
}

template <class Map>
void mirror(throng_navigate_def& c, NavigateDef& def, const Map& map) {
    map.same(c.nearest, def.nearest);
    map.length(c.arrival_radius, def.arrivalRadius);
    map.same(c.stuck_seconds, def.stuckSeconds);
    map.length(c.spread, def.spread);
}

template <class Map>
void mirror(throng_navigation_def& c, NavigationDef& def, const Map& map) {
    map.length(c.cell_size, def.cellSize);
    map.same(c.max_tiles, def.maxTiles);
    map.same(c.uses_host_mesh, def.usesHostMesh);
    map.same(c.congestion_weight, def.congestionWeight);
    map.same(c.rebake_budget, def.rebakeBudget);
    map.same(c.search_budget, def.searchBudget);
    map.same(c.field_megabytes, def.fieldMegabytes);
}

template <class Map>
void mirror(throng_seek_def& c, SeekDef& def, const Map& map) {
    map.length(c.arrival_radius, def.arrivalRadius);
    map.length(c.waypoint_radius, def.waypointRadius);
    map.same(c.stuck_seconds, def.stuckSeconds);
}

template <class Map>
void mirror(throng_world_def& c, WorldDef& def, const Map& map) {
    map.same(c.seed, def.seed);
    map.length(c.origin, def.origin);
    map.length(c.gravity, def.gravity);
    map.length(c.terminal_speed, def.terminalSpeed);
    map.length(c.fall_out_depth, def.fallOutDepth);
    map.same(c.avoidance_neighbors, def.avoidanceNeighbors);
    map.same(c.fluid_friction, def.fluidFriction);
    map.same(c.max_substep, def.maxSubstep);
    map.same(c.max_substeps, def.maxSubsteps);
    map.same(c.sleeps_over_unloaded_ground, def.sleepsOverUnloadedGround);
    map.same(c.movement_events, def.movementEvents);
    map.same(c.avoidance_rate, def.avoidanceRate);
}

}  // namespace throng::c
