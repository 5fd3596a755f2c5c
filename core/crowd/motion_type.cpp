#include "core/crowd/motion_type.hpp"

#include <algorithm>
#include <limits>

namespace throng::detail {
namespace {

float oneIf(bool on) { return on ? 1.0F : 0.0F; }

/// A negative rate turns at once.
float turnRate(float rate) { return rate < 0 ? 1e30F : rate; }

simd::Tuning<float> groundTuning(const CharacterDef& def, float gravity) {
    const auto drag = [&](float friction) {
        return def.brakingFrictionFactor * (def.useSeparateBrakingFriction ? def.brakingFriction : friction);
    };
    const float boost = def.airControlBoostMultiplier > 0 ? def.airControlBoostMultiplier : 1;
    return {.maxSpeed = def.maxWalkSpeed,
            .minAnalogSpeed = def.minAnalogWalkSpeed,
            .maxAcceleration = def.maxAcceleration,
            .brakingSubstep = def.brakingSubstep,
            .walkFriction = def.groundFriction,
            .walkBrakingDrag = drag(def.groundFriction),
            .walkBrakingDeceleration = def.brakingDecelerationWalking,
            .keepsHorizontalSpeed = oneIf(def.keepHorizontalSpeedOnRamps),
            .fallFriction = def.fallingLateralFriction,
            .fallBrakingDrag = drag(def.fallingLateralFriction),
            .fallBrakingDeceleration = def.brakingDecelerationFalling,
            .gravity = gravity,
            .airControl = def.airControl,
            .boostedAirControl = std::min(def.airControl * boost, 1.0F),
            .boostThresholdSquared = def.airControlBoostThreshold * def.airControlBoostThreshold,
            .jumpSpeed = def.jumpSpeed,
            .yawRate = def.orientToMovement ? turnRate(def.yawRate) : 0,
            .radius = def.radius,
            .stepHeight = def.stepHeight,
            .walkableZ = def.walkableFloorZ};
}

simd::Tuning3d<float> tuning3d(const CharacterDef& def) {
    // It swims once its centre is under. One that floats higher than that swims on where it floats, and
    // the rest of the gap keeps the mode from flickering.
    constexpr float kEnteringDepth = 0.5F;
    constexpr float kLeavingDepth = 0.48F;
    const bool separate = def.useSeparateBrakingFriction;
    return {.flySpeed = def.maxFlySpeed,
            .swimSpeed = def.maxSwimSpeed,
            .floatSpeed = def.maxFloatSpeed,
            .customSpeed = def.maxCustomSpeed,
            .flyBrakingDeceleration = def.brakingDecelerationFlying,
            .swimBrakingDeceleration = def.brakingDecelerationSwimming,
            .brakingDragPerFriction = separate ? 0 : def.brakingFrictionFactor,
            .fixedBrakingDrag = separate ? def.brakingFrictionFactor * def.brakingFriction : 0,
            .floatAcceleration = def.floatAcceleration,
            .floatDeceleration = def.floatDeceleration,
            .floatTurningBoost = def.floatTurningBoost,
            .buoyancy = def.buoyancy,
            .enteringDepth = def.canSwim ? kEnteringDepth : std::numeric_limits<float>::infinity(),
            .leavingDepth = def.canSwim ? kLeavingDepth / std::max(def.buoyancy, 1.0F)
                                        : std::numeric_limits<float>::infinity(),
            .waterExitHeight = def.waterExitHeight,
            .waterExitSpeed = def.waterExitSpeed,
            .standingHalfHeight = def.halfHeight};
}

simd::TurnTuning<float> turnTuning(const CharacterDef& def) {
    const bool turns = def.orientToMovement || def.turnTowardControl;
    const auto axis = [&](float Rotator::* angle, bool copies, float rate) {
        const float low = def.viewMin.*angle;
        const float high = def.viewMax.*angle;
        return simd::AxisTuning<float>{(low + high) / 2, (high - low) / 2, oneIf(copies),
                                       turns ? turnRate(rate) : 0};
    };
    return {.pitch = axis(&Rotator::pitch, def.copyControlPitch, def.pitchRate),
            .yaw = axis(&Rotator::yaw, def.copyControlYaw, def.yawRate),
            .roll = axis(&Rotator::roll, def.copyControlRoll, def.rollRate),
            .facesInput = oneIf(def.orientToMovement),
            .facesView = oneIf(def.turnTowardControl && !def.orientToMovement)};
}

simd::GaitTuning<float> gaitTuning(const CharacterDef& def) {
    const auto rateOf = [](float seconds) { return 1 / std::max(seconds, 1e-9F); };
    return {.tracks = oneIf(def.tracksGait),
            .strideLength = def.strideLength,
            .strideGain = def.strideGain,
            .smoothingRate = rateOf(def.gaitSmoothing),
            .blendInRate = rateOf(def.clipBlendIn),
            .blendOutRate = rateOf(def.clipBlendOut)};
}

}  // namespace

simd::MotionType toMotionType(const CharacterDef& def, float worldGravity) {
    constexpr float kLeastPerchRadius = 0.5F;
    const float gravity = worldGravity * def.gravityScale;
    return {.tuning = groundTuning(def, gravity),
            .halfHeight = def.halfHeight,
            .layers = def.collisionLayers,
            .keepsFromLedges = !def.canWalkOffLedges || (def.avoids && def.avoidsLedges),
            .turnsWithBase = def.turnWithBase,
            .perchRadius =
                def.perchThreshold > 0 ? std::max(def.radius - def.perchThreshold, kLeastPerchRadius) : 0,
            .perchHeight = def.perchExtraHeight,
            .gravityTurnRate = turnRate(def.gravityTurnRate),
            .jump = {static_cast<float>(def.jumpCount), def.jumpHoldTime,
                     def.gravityDuringJumpHold ? gravity : 0},
            .tuning3d = tuning3d(def),
            .turn = turnTuning(def),
            .gait = gaitTuning(def),
            .figure = {2 * def.halfHeight + def.radius, static_cast<std::int32_t>(def.groups)}};
}

CharacterDef crouchedForm(CharacterDef def) {
    def.halfHeight = std::clamp(def.crouchedHalfHeight, def.radius, def.halfHeight);
    def.maxWalkSpeed = def.maxCrouchSpeed;
    def.minAnalogWalkSpeed = std::min(def.minAnalogWalkSpeed, def.maxCrouchSpeed);
    def.canWalkOffLedges &= def.canWalkOffLedgesCrouched;
    def.jumpCount = 0;
    return def;
}

bool needsControlBlocks(const CharacterDef& def) {
    return def.jumpHoldTime > 0 || def.pitchRate != 0 || def.rollRate != 0;
}

}  // namespace throng::detail
