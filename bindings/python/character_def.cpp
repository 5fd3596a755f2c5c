// CharacterDef and Mode.
#include "bindings/python/objects.hpp"

namespace throng::python {

void bindCharacterDef(nb::module_& module) {
    nb::enum_<MovementMode>(module, "Mode", nb::is_arithmetic())
        .value("WALKING", MovementMode::Walking)
        .value("FALLING", MovementMode::Falling)
        .value("HOST_DRIVEN", MovementMode::HostDriven)
        .value("FLYING", MovementMode::Flying)
        .value("SWIMMING", MovementMode::Swimming)
        .value("FLOATING", MovementMode::Floating)
        .value("NAV_WALKING", MovementMode::NavWalking)
        .value("CUSTOM", MovementMode::Custom)
        .value("NONE", MovementMode::None);
    bindHandle<CharacterType>(module, "CharacterType");

    nb::class_<CharacterDef> type(module, "CharacterDef", "An upright capsule and how it moves.");
    type.def(
            "__init__",
            [](CharacterDef* self, std::string_view preset, const nb::kwargs& fields) {
                const CharacterDef presets[] = {{},
                                                CharacterDef::thirdPerson(),
                                                CharacterDef::thirdPersonSoftStop(),
                                                CharacterDef::floatingPawn()};
                construct(
                    self,
                    presets[choose("preset", preset,
                                   {"character", "third_person", "third_person_soft_stop", "floating_pawn"})],
                    fields);
            },
            "preset"_a = "character", "fields"_a)
        .def_rw("radius", &CharacterDef::radius)
        .def_rw("half_height", &CharacterDef::halfHeight)
        .def_rw("step_height", &CharacterDef::stepHeight)
        .def_rw("walkable_floor_z", &CharacterDef::walkableFloorZ)
        .def_rw("max_walk_speed", &CharacterDef::maxWalkSpeed)
        .def_rw("min_analog_walk_speed", &CharacterDef::minAnalogWalkSpeed)
        .def_rw("max_acceleration", &CharacterDef::maxAcceleration)
        .def_rw("ground_friction", &CharacterDef::groundFriction)
        .def_rw("braking_deceleration_walking", &CharacterDef::brakingDecelerationWalking)
        .def_rw("braking_deceleration_falling", &CharacterDef::brakingDecelerationFalling)
        .def_rw("braking_friction_factor", &CharacterDef::brakingFrictionFactor)
        .def_rw("use_separate_braking_friction", &CharacterDef::useSeparateBrakingFriction)
        .def_rw("braking_friction", &CharacterDef::brakingFriction)
        .def_rw("braking_substep", &CharacterDef::brakingSubstep)
        .def_rw("gravity_scale", &CharacterDef::gravityScale)
        .def_rw("jump_speed", &CharacterDef::jumpSpeed)
        .def_rw("air_control", &CharacterDef::airControl)
        .def_rw("air_control_boost_multiplier", &CharacterDef::airControlBoostMultiplier)
        .def_rw("air_control_boost_threshold", &CharacterDef::airControlBoostThreshold)
        .def_rw("falling_lateral_friction", &CharacterDef::fallingLateralFriction)
        .def_rw("keep_horizontal_speed_on_ramps", &CharacterDef::keepHorizontalSpeedOnRamps)
        .def_rw("orient_to_movement", &CharacterDef::orientToMovement)
        .def_rw("yaw_rate", &CharacterDef::yawRate)
        .def_rw("collision_layers", &CharacterDef::collisionLayers)
        .def_rw("groups", &CharacterDef::groups)
        .def_rw("avoids", &CharacterDef::avoids)
        .def_rw("avoids_ledges", &CharacterDef::avoidsLedges)
        .def_rw("spawn_mode", &CharacterDef::spawnMode)
        .def_rw("mass", &CharacterDef::mass)
        .def_rw("jump_count", &CharacterDef::jumpCount)
        .def_rw("jump_hold_time", &CharacterDef::jumpHoldTime)
        .def_rw("gravity_during_jump_hold", &CharacterDef::gravityDuringJumpHold)
        .def_rw("can_crouch", &CharacterDef::canCrouch)
        .def_rw("crouched_half_height", &CharacterDef::crouchedHalfHeight)
        .def_rw("max_crouch_speed", &CharacterDef::maxCrouchSpeed)
        .def_rw("can_walk_off_ledges", &CharacterDef::canWalkOffLedges)
        .def_rw("can_walk_off_ledges_crouched", &CharacterDef::canWalkOffLedgesCrouched)
        .def_rw("perch_threshold", &CharacterDef::perchThreshold)
        .def_rw("perch_extra_height", &CharacterDef::perchExtraHeight)
        .def_rw("max_fly_speed", &CharacterDef::maxFlySpeed)
        .def_rw("braking_deceleration_flying", &CharacterDef::brakingDecelerationFlying)
        .def_rw("can_swim", &CharacterDef::canSwim)
        .def_rw("max_swim_speed", &CharacterDef::maxSwimSpeed)
        .def_rw("braking_deceleration_swimming", &CharacterDef::brakingDecelerationSwimming)
        .def_rw("buoyancy", &CharacterDef::buoyancy)
        .def_rw("water_exit_height", &CharacterDef::waterExitHeight)
        .def_rw("water_exit_speed", &CharacterDef::waterExitSpeed)
        .def_rw("max_float_speed", &CharacterDef::maxFloatSpeed)
        .def_rw("float_acceleration", &CharacterDef::floatAcceleration)
        .def_rw("float_deceleration", &CharacterDef::floatDeceleration)
        .def_rw("float_turning_boost", &CharacterDef::floatTurningBoost)
        .def_rw("max_custom_speed", &CharacterDef::maxCustomSpeed)
        .def_rw("copy_control_pitch", &CharacterDef::copyControlPitch)
        .def_rw("copy_control_yaw", &CharacterDef::copyControlYaw)
        .def_rw("copy_control_roll", &CharacterDef::copyControlRoll)
        .def_rw("turn_toward_control", &CharacterDef::turnTowardControl)
        .def_rw("pitch_rate", &CharacterDef::pitchRate)
        .def_rw("roll_rate", &CharacterDef::rollRate)
        .def_rw("turn_with_base", &CharacterDef::turnWithBase);

    const auto avoidance = [&]<class T>(const char* name, T AvoidanceDef::* field) {
        type.def_prop_rw(
            name, [field](const CharacterDef& def) { return def.avoidance.*field; },
            [field](CharacterDef& def, T value) { def.avoidance.*field = value; });
    };
    avoidance("avoidance_range", &AvoidanceDef::range);
    avoidance("avoidance_horizon", &AvoidanceDef::horizon);
    avoidance("avoidance_weight", &AvoidanceDef::weight);
    avoidance("avoid_groups", &AvoidanceDef::avoidGroups);
    avoidance("ignore_groups", &AvoidanceDef::ignoreGroups);

    using Angles = std::tuple<float, float, float>;
    const auto angles = [&](const char* name, Rotator CharacterDef::* field) {
        type.def_prop_rw(
            name,
            [field](const CharacterDef& def) {
                return Angles((def.*field).pitch, (def.*field).yaw, (def.*field).roll);
            },
            [field](CharacterDef& def, const Angles& value) {
                def.*field = {get<0>(value), get<1>(value), get<2>(value)};
            });
    };
    angles("view_min", &CharacterDef::viewMin);
    angles("view_max", &CharacterDef::viewMax);
    angles("look_scale", &CharacterDef::lookScale);
}

}  // namespace throng::python
