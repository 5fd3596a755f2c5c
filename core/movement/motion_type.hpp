// From the public forms of a character's definition and position to the kernels' forms.
#pragma once

#include <algorithm>
#include <cmath>

#include "simd/movement/motion_data.hpp"
#include "throng/character.hpp"
#include "throng/math.hpp"

namespace throng::detail {

/// The definition must be valid.
inline simd::MotionType toMotionType(const CharacterDef& def, float gravity) {
    const auto drag = [&](float friction) {
        return def.brakingFrictionFactor * (def.useSeparateBrakingFriction ? def.brakingFriction : friction);
    };
    constexpr float kInstantYawRate = 1e30F;
    const float yawRate = def.yawRate < 0 ? kInstantYawRate : def.yawRate;
    const float boost = def.airControlBoostMultiplier > 0 ? def.airControlBoostMultiplier : 1;
    return {.tuning = {.maxSpeed = def.maxWalkSpeed,
                       .minAnalogSpeed = def.minAnalogWalkSpeed,
                       .maxAcceleration = def.maxAcceleration,
                       .brakingSubstep = def.brakingSubstep,
                       .walkFriction = def.groundFriction,
                       .walkBrakingDrag = drag(def.groundFriction),
                       .walkBrakingDeceleration = def.brakingDecelerationWalking,
                       .keepsHorizontalSpeed = def.keepHorizontalSpeedOnRamps ? 1.0F : 0.0F,
                       .fallFriction = def.fallingLateralFriction,
                       .fallBrakingDrag = drag(def.fallingLateralFriction),
                       .fallBrakingDeceleration = def.brakingDecelerationFalling,
                       .gravity = gravity * def.gravityScale,
                       .airControl = def.airControl,
                       .boostedAirControl = std::min(def.airControl * boost, 1.0F),
                       .boostThresholdSquared = def.airControlBoostThreshold * def.airControlBoostThreshold,
                       .jumpSpeed = def.jumpSpeed,
                       .yawRate = def.orientToMovement ? yawRate : 0,
                       .radius = def.radius,
                       .stepHeight = def.stepHeight,
                       .walkableZ = def.walkableFloorZ},
            .halfHeight = def.halfHeight,
            .layers = def.collisionLayers,
            .keepsFromLedges = def.avoids && def.avoidsLedges};
}

struct AnchoredPosition {
    float anchor[3];
    float offset[3];

    explicit AnchoredPosition(Vec3d position) {
        for (int axis = 0; axis < 3; ++axis) {
            const double nearest =
                std::floor(position[axis] / simd::kAnchorSpacing + 0.5) * simd::kAnchorSpacing;
            anchor[axis] = static_cast<float>(nearest);
            offset[axis] = static_cast<float>(position[axis] - nearest);
        }
    }

    [[nodiscard]] Vec3 anchorPart() const { return {anchor[0], anchor[1], anchor[2]}; }
    [[nodiscard]] Vec3 offsetPart() const { return {offset[0], offset[1], offset[2]}; }
};

}  // namespace throng::detail
