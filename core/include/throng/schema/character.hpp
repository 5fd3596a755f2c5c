// clang-format off: generated from core/schema by tools/schema/generate.py
#pragma once

#include "throng/character.hpp"
#include "throng/field.hpp"

namespace throng {

template <MaybeConst<CharacterDef> Def, class Visit>
void forEachField(Def& def, Visit&& visit) {
    visit(Field<float>{"radius", "radius", "radius", "cm",
              "The capsule's radius", 1, 10000},
          def.radius);
    visit(Field<float>{"halfHeight", "half_height", "half_height", "cm",
              "Half the capsule's height, including the cap", def.radius, 10000},
          def.halfHeight);
    visit(Field<float>{"stepHeight", "step_height", "step_height", "cm",
              "The highest step that it walks up or down", 0, 10000},
          def.stepHeight);
    visit(Field<float>{"walkableFloorZ", "walkable_floor_z", "walkable_floor_z", "",
              "The least upward part of a walkable floor's normal. 0.71 is a slope of 44.765 degrees", 0.01F, 1},
          def.walkableFloorZ);
    visit(Field<float>{"maxWalkSpeed", "max_walk_speed", "max_walk_speed", "cm/s",
              "The speed limit on the ground, under full input", 0, kMaxSpeed},
          def.maxWalkSpeed);
    visit(Field<float>{"minAnalogWalkSpeed", "min_analog_walk_speed", "min_analog_walk_speed", "cm/s",
              "The speed limit under the faintest input", 0, kMaxSpeed},
          def.minAnalogWalkSpeed);
    visit(Field<float>{"maxAcceleration", "max_acceleration", "max_acceleration", "cm/s^2",
              "The acceleration under full input", 0, 1000000000.0F},
          def.maxAcceleration);
    visit(Field<float>{"groundFriction", "ground_friction", "ground_friction", "1/s",
              "How fast a walker's velocity turns toward the input", 0, 10000},
          def.groundFriction);
    visit(Field<float>{"brakingDecelerationWalking", "braking_deceleration_walking", "braking_deceleration_walking", "cm/s^2",
              "Slows a walker that has no input or is above its speed limit", 0, 1000000000.0F},
          def.brakingDecelerationWalking);
    visit(Field<float>{"brakingDecelerationFalling", "braking_deceleration_falling", "braking_deceleration_falling", "cm/s^2",
              "Brakes the horizontal part of a fall", 0, 1000000000.0F},
          def.brakingDecelerationFalling);
    visit(Field<float>{"brakingFrictionFactor", "braking_friction_factor", "braking_friction_factor", "",
              "Multiplies the friction while it brakes", 0, 10000},
          def.brakingFrictionFactor);
    visit(Field<bool>{"useSeparateBrakingFriction", "use_separate_braking_friction", "use_separate_braking_friction", "",
              "It brakes with braking_friction in place of its mode's friction"},
          def.useSeparateBrakingFriction);
    visit(Field<float>{"brakingFriction", "braking_friction", "braking_friction", "1/s",
              "The friction while it brakes, with use_separate_braking_friction", 0, 10000},
          def.brakingFriction);
    visit(Field<float>{"brakingSubstep", "braking_substep", "braking_substep", "s",
              "The longest slice of time in which braking is computed", 0.0166F, 0.05F},
          def.brakingSubstep);
    visit(Field<float>{"gravityScale", "gravity_scale", "gravity_scale", "",
              "Multiplies the world's gravity", 0, 1000},
          def.gravityScale);
    visit(Field<float>{"jumpSpeed", "jump_speed", "jump_speed", "cm/s",
              "The upward speed at the start of a jump", 0, kMaxSpeed},
          def.jumpSpeed);
    visit(Field<float>{"airControl", "air_control", "air_control", "",
              "The share of max_acceleration that it has while falling", 0, 1},
          def.airControl);
    visit(Field<float>{"airControlBoostMultiplier", "air_control_boost_multiplier", "air_control_boost_multiplier", "",
              "Multiplies air_control below the threshold. 0 turns the boost off", 0, 10000},
          def.airControlBoostMultiplier);
    visit(Field<float>{"airControlBoostThreshold", "air_control_boost_threshold", "air_control_boost_threshold", "cm/s",
              "The horizontal speed below which air control is boosted", 0, kMaxSpeed},
          def.airControlBoostThreshold);
    visit(Field<float>{"fallingLateralFriction", "falling_lateral_friction", "falling_lateral_friction", "1/s",
              "The friction on the horizontal part of a fall", 0, 10000},
          def.fallingLateralFriction);
    visit(Field<bool>{"keepHorizontalSpeedOnRamps", "keep_horizontal_speed_on_ramps", "keep_horizontal_speed_on_ramps", "",
              "Its speed on a ramp is measured horizontally, not along the surface"},
          def.keepHorizontalSpeedOnRamps);
    visit(Field<bool>{"orientToMovement", "orient_to_movement", "orient_to_movement", "",
              "It turns toward its input"},
          def.orientToMovement);
    visit(Field<float>{"yawRate", "yaw_rate", "yaw_rate", "deg/s",
              "How fast it turns. A negative rate turns it at once", -1000000000.0F, 1000000000.0F},
          def.yawRate);
    visit(Field<std::uint32_t>{"collisionLayers", "collision_layers", "collision_layers", "",
              "It collides with pieces that share a bit with this"},
          def.collisionLayers);
    visit(Field<std::uint32_t>{"groups", "groups", "groups", "",
              "One bit for each group that it is in, for avoidance, contacts, queries and activation"},
          def.groups);
    visit(Field<bool>{"avoids", "avoids", "avoidance", "",
              "It makes way for others that avoid"},
          def.avoids);
    visit(Field<bool>{"avoidsLedges", "avoids_ledges", "avoid_ledges", "",
              "With avoids, it never walks off a drop, even under its own input"},
          def.avoidsLedges);
    visit(Field<float>{"avoidance.range", "avoidance_range", "avoidance_range", "cm",
              "It avoids others within this distance", 0, 100000},
          def.avoidance.range);
    visit(Field<float>{"avoidance.horizon", "avoidance_horizon", "avoidance_horizon", "s",
              "It avoids collisions that are due within this time", 0.01F, 100},
          def.avoidance.horizon);
    visit(Field<float>{"avoidance.weight", "avoidance_weight", "avoidance_weight", "",
              "Of two agents, each gives way in proportion to the other's weight. Infinity never gives way", 0, std::numeric_limits<float>::infinity()},
          def.avoidance.weight);
    visit(Field<std::uint32_t>{"avoidance.avoidGroups", "avoid_groups", "avoid_groups", "",
              "It avoids those in any of these groups"},
          def.avoidance.avoidGroups);
    visit(Field<std::uint32_t>{"avoidance.ignoreGroups", "ignore_groups", "ignore_groups", "",
              "It ignores those in any of these groups, even if they are also in an avoided one"},
          def.avoidance.ignoreGroups);
    visit(Field<MovementMode>{"spawnMode", "spawn_mode", "mode", "",
              "The mode that it starts in, which cannot be host-driven. Walking, falling and swimming give way to whichever suits the place"},
          def.spawnMode);
    visit(Field<float>{"mass", "mass", "mass", "kg",
              "Divides impulses and forces, and shares a push between solid characters. Nothing pushes an infinite mass", 0.001F, std::numeric_limits<float>::infinity()},
          def.mass);
    visit(Field<int>{"jumpCount", "jump_count", "jump_count", "",
              "The jumps between landings. Falling off something uses one", 0, kMaxJumpCount},
          def.jumpCount);
    visit(Field<float>{"jumpHoldTime", "jump_hold_time", "jump_hold_time", "s",
              "For how long a held jump keeps renewing its speed", 0, 60},
          def.jumpHoldTime);
    visit(Field<bool>{"gravityDuringJumpHold", "gravity_during_jump_hold", "gravity_during_jump_hold", "",
              "Gravity applies while a jump is held"},
          def.gravityDuringJumpHold);
    visit(Field<bool>{"canCrouch", "can_crouch", "can_crouch", "",
              "It crouches when asked to"},
          def.canCrouch);
    visit(Field<float>{"crouchedHalfHeight", "crouched_half_height", "crouched_half_height", "cm",
              "The half height while crouched. It is clamped between radius and half_height", 0, 10000},
          def.crouchedHalfHeight);
    visit(Field<float>{"maxCrouchSpeed", "max_crouch_speed", "max_crouch_speed", "cm/s",
              "Replaces max_walk_speed while crouched", 0, kMaxSpeed},
          def.maxCrouchSpeed);
    visit(Field<bool>{"canWalkOffLedges", "can_walk_off_ledges", "can_walk_off_ledges", "",
              "It walks off ledges. Otherwise they act as walls"},
          def.canWalkOffLedges);
    visit(Field<bool>{"canWalkOffLedgesCrouched", "can_walk_off_ledges_crouched", "can_walk_off_ledges_crouched", "",
              "It walks off ledges while crouched too, if it has can_walk_off_ledges"},
          def.canWalkOffLedgesCrouched);
    visit(Field<float>{"perchThreshold", "perch_threshold", "perch_threshold", "cm",
              "An edge this near the capsule's rim supports it only if the rest of it has a floor below. With 0, every edge does", 0, 10000},
          def.perchThreshold);
    visit(Field<float>{"perchExtraHeight", "perch_extra_height", "perch_extra_height", "cm",
              "The floor that perch_threshold asks for must be within step_height plus this", 0, 10000},
          def.perchExtraHeight);
    visit(Field<float>{"maxFlySpeed", "max_fly_speed", "max_fly_speed", "cm/s",
              "The speed limit while flying", 0, kMaxSpeed},
          def.maxFlySpeed);
    visit(Field<float>{"brakingDecelerationFlying", "braking_deceleration_flying", "braking_deceleration_flying", "cm/s^2",
              "Brakes a flyer", 0, 1000000000.0F},
          def.brakingDecelerationFlying);
    visit(Field<bool>{"canSwim", "can_swim", "can_swim", "",
              "It swims. Otherwise it walks and falls through water"},
          def.canSwim);
    visit(Field<float>{"maxSwimSpeed", "max_swim_speed", "max_swim_speed", "cm/s",
              "The speed limit while swimming", 0, kMaxSpeed},
          def.maxSwimSpeed);
    visit(Field<float>{"brakingDecelerationSwimming", "braking_deceleration_swimming", "braking_deceleration_swimming", "cm/s^2",
              "Brakes a swimmer", 0, 1000000000.0F},
          def.brakingDecelerationSwimming);
    visit(Field<float>{"buoyancy", "buoyancy", "buoyancy", "",
              "At 1 it is weightless under water. More floats, and less sinks", 0, 100},
          def.buoyancy);
    visit(Field<float>{"waterExitHeight", "water_exit_height", "water_exit_height", "cm",
              "The highest bank, above the surface, that it can hop onto", 0, 10000},
          def.waterExitHeight);
    visit(Field<float>{"waterExitSpeed", "water_exit_speed", "water_exit_speed", "cm/s",
              "The least upward speed of a hop out of water", 0, kMaxSpeed},
          def.waterExitSpeed);
    visit(Field<float>{"maxFloatSpeed", "max_float_speed", "max_float_speed", "cm/s",
              "The speed limit in the floating mode", 0, kMaxSpeed},
          def.maxFloatSpeed);
    visit(Field<float>{"floatAcceleration", "float_acceleration", "float_acceleration", "cm/s^2",
              "The acceleration in the floating mode", 0, 1000000000.0F},
          def.floatAcceleration);
    visit(Field<float>{"floatDeceleration", "float_deceleration", "float_deceleration", "cm/s^2",
              "Brakes it in the floating mode", 0, 1000000000.0F},
          def.floatDeceleration);
    visit(Field<float>{"floatTurningBoost", "float_turning_boost", "float_turning_boost", "1/s",
              "How fast its velocity turns toward the input in the floating mode", 0, 10000},
          def.floatTurningBoost);
    visit(Field<float>{"maxCustomSpeed", "max_custom_speed", "max_custom_speed", "cm/s",
              "The speed limit that a custom mode is given", 0, kMaxSpeed},
          def.maxCustomSpeed);
    visit(Field<bool>{"copyControlPitch", "copy_control_pitch", "copy_control_pitch", "",
              "Once it has a control rotation, it takes its pitch from that at once"},
          def.copyControlPitch);
    visit(Field<bool>{"copyControlYaw", "copy_control_yaw", "copy_control_yaw", "",
              "Once it has a control rotation, it takes its yaw from that at once"},
          def.copyControlYaw);
    visit(Field<bool>{"copyControlRoll", "copy_control_roll", "copy_control_roll", "",
              "Once it has a control rotation, it takes its roll from that at once"},
          def.copyControlRoll);
    visit(Field<bool>{"turnTowardControl", "turn_toward_control", "turn_toward_control", "",
              "It turns toward its control rotation at its rates, unless orient_to_movement is on"},
          def.turnTowardControl);
    visit(Field<float>{"pitchRate", "pitch_rate", "pitch_rate", "deg/s",
              "As yaw_rate, for pitch. 0 freezes the axis", -1000000000.0F, 1000000000.0F},
          def.pitchRate);
    visit(Field<float>{"rollRate", "roll_rate", "roll_rate", "deg/s",
              "As yaw_rate, for roll. 0 freezes the axis", -1000000000.0F, 1000000000.0F},
          def.rollRate);
    visit(Field<bool>{"turnWithBase", "turn_with_base", "turn_with_base", "",
              "A turning floor turns it and its control rotation"},
          def.turnWithBase);
    visit(Field<Rotator>{"viewMin", "view_min", "view_min", "deg",
              "The least pitch, yaw and roll of its control rotation", {-360, -360, -360}, {360, 360, 360}},
          def.viewMin);
    visit(Field<Rotator>{"viewMax", "view_max", "view_max", "deg",
              "The greatest pitch, yaw and roll of its control rotation. A span of 360 leaves the axis free", def.viewMin, {360, 360, 360}},
          def.viewMax);
    visit(Field<Rotator>{"lookScale", "look_scale", "look_scale", "",
              "Multiplies the pitch, yaw and roll of look input", {-10000, -10000, -10000}, {10000, 10000, 10000}},
          def.lookScale);
    visit(Field<bool>{"solid", "solid", "solid", "",
              "It blocks, and is blocked by, other solid characters. Otherwise they pass through each other"},
          def.solid);
    visit(Field<std::uint32_t>{"solidGroups", "solid_groups", "solid_groups", "",
              "Two solid characters collide if each is in one of these groups of the other"},
          def.solidGroups);
    visit(Field<bool>{"pushes", "pushes", "pushes", "",
              "With solid, it pushes and is pushed. Otherwise it only blocks and is blocked"},
          def.pushes);
    visit(Field<float>{"headway", "headway", "headway", "s",
              "With avoids, it keeps this many seconds behind whoever it follows, so that a dense crowd is slow", 0, 10},
          def.headway);
    visit(Field<float>{"speedSpread", "speed_spread", "speed_spread", "",
              "Each character's top speeds differ from these by its id, with this standard deviation as a share", 0, 0.35F},
          def.speedSpread);
    visit(Field<float>{"maxDropHeight", "max_drop_height", "max_drop_height", "cm",
              "The highest ledge that navigation may send it off. With 0 it keeps to what it can walk", 0, 100000},
          def.maxDropHeight);
    visit(Field<bool>{"tracksGait", "tracks_gait", "tracks_gait", "",
              "The world keeps its gait and the blend of its clip, for drawing"},
          def.tracksGait);
    visit(Field<float>{"strideLength", "stride_length", "stride_length", "cm",
              "The ground that it covers in one cycle of its gait, at the lowest speeds", 1, 100000},
          def.strideLength);
    visit(Field<float>{"strideGain", "stride_gain", "stride_gain", "s",
              "Its stride is longer by its smoothed speed times this", 0, 100},
          def.strideGain);
    visit(Field<float>{"gaitSmoothing", "gait_smoothing", "gait_smoothing", "s",
              "The time constant with which its gait follows its speed and direction", 0.001F, 100},
          def.gaitSmoothing);
    visit(Field<float>{"clipBlendIn", "clip_blend_in", "clip_blend_in", "s",
              "The time that the weight of a clip takes to rise to 1, or to give way to the next clip", 0, 100},
          def.clipBlendIn);
    visit(Field<float>{"clipBlendOut", "clip_blend_out", "clip_blend_out", "s",
              "The time that the weight of a clip takes to fall to 0 once it has ended or been stopped", 0, 100},
          def.clipBlendOut);
    visit(Field<float>{"gravityTurnRate", "gravity_turn_rate", "gravity_turn_rate", "deg/s",
              "How fast its capsule turns to a new direction of gravity. A negative rate turns it at once", -1000000000.0F, 1000000000.0F},
          def.gravityTurnRate);
}

/// The first is the defaults. Their places are their numbers in C.
inline constexpr std::array<Preset<CharacterDef>, 6> kCharacterPresets = {{
    {"character", [] { return CharacterDef(); }},
    {"third_person", CharacterDef::thirdPerson},
    {"third_person_soft_stop", CharacterDef::thirdPersonSoftStop},
    {"pedestrian", CharacterDef::pedestrian},
    {"floating_pawn", CharacterDef::floatingPawn},
    {"crowd", CharacterDef::crowd},
}};

}  // namespace throng
