// What a character is: its handle, its tunables and its movement mode.
#pragma once

#include <cstdint>
#include <string_view>

#include "throng/avoidance.hpp"
#include "throng/handle.hpp"
#include "throng/status.hpp"

namespace throng {

/// Indices count from 0 in spawn order until a character is removed.
using Character = Handle<struct CharacterTag>;

/// A CharacterDef that a world has accepted, shared by any number of characters.
using CharacterType = Handle<struct CharacterTypeTag>;

enum class MovementMode : std::uint8_t { Walking, Falling, HostDriven };

/// "walking", "falling" or "host_driven".
std::string_view name(MovementMode mode);

/// A walker's feet hover this far above its floor, in centimetres.
inline constexpr float kFloorGap = 2.15F;

/// An upright capsule and how it moves, in centimetres, seconds and degrees. The defaults are modelled
/// on Unreal's character.
struct CharacterDef {
    float radius = 34;
    float halfHeight = 88;  ///< includes the cap, so at least the radius
    float stepHeight = 45;
    float walkableFloorZ = 0.71F;  ///< the least upward part of a floor's normal: 44.765 degrees

    float maxWalkSpeed = 600;
    float minAnalogWalkSpeed = 0;  ///< the speed limit under the faintest input
    float maxAcceleration = 2048;
    float groundFriction = 8;  ///< per second: how fast velocity turns toward the input

    float brakingDecelerationWalking = 2048;
    float brakingDecelerationFalling = 0;
    float brakingFrictionFactor = 2;
    bool useSeparateBrakingFriction = false;  ///< brake with brakingFriction, not the mode's friction
    float brakingFriction = 0;
    float brakingSubstep = 1.0F / 33;

    float gravityScale = 1;
    float jumpSpeed = 420;
    float airControl = 0.05F;             ///< the share of maxAcceleration left while falling
    float airControlBoostMultiplier = 2;  ///< applies below the threshold
    float airControlBoostThreshold = 25;  ///< a horizontal speed
    float fallingLateralFriction = 0;

    bool keepHorizontalSpeedOnRamps = true;  ///< otherwise speed is measured along the surface
    bool orientToMovement = false;           ///< turn toward the input
    float yawRate = 360;                     ///< degrees a second; negative turns at once

    std::uint32_t collisionLayers = ~0U;  ///< collides with pieces that share a bit
    std::uint32_t groups = 1;             ///< one bit a group, for avoidance, queries and activation

    /// Whether it and others that do make way for each other. Otherwise they pass through each other.
    bool avoids = false;
    bool avoidsLedges = true;  ///< with `avoids`: it never walks off a drop, even of its own will
    AvoidanceDef avoidance;    ///< its masks also choose which host-driven characters block it

    /// Modelled on Unreal's third-person template.
    static CharacterDef thirdPerson();
};

/// Names the first field that is out of range.
Status validate(const CharacterDef& def);

}  // namespace throng
