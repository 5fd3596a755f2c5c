// What a character is: its handle, its tunables and its movement mode.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "throng/avoidance.hpp"
#include "throng/handle.hpp"
#include "throng/math.hpp"
#include "throng/status.hpp"

namespace throng {

inline constexpr std::size_t kMaxCharacters = std::size_t{1} << 24;
inline constexpr float kMaxSpeed = 1e6F;  ///< cm/s
inline constexpr float kMaxStepSeconds = 3600;

/// Indices count from 0 in spawn order until a character is removed.
using Character = Handle<struct CharacterTag>;

/// A CharacterDef that a world has accepted, shared by any number of characters.
using CharacterType = Handle<struct CharacterTypeTag>;

enum class MovementMode : std::uint8_t {
    Walking,
    Falling,
    HostDriven,
    Flying,
    Swimming,
    Floating,    ///< a pawn with no gravity, that speeds up and stops briskly
    NavWalking,  ///< a cheap walk that follows the floor under its centre, through walls
    Custom,      ///< see CustomModeDef
    None,        ///< it stays where it is
};

/// In lower case, such as "walking" or "host_driven".
std::string_view name(MovementMode mode);

/// A walker's feet hover this far above its floor, in centimetres.
inline constexpr float kFloorGap = 2.15F;

inline constexpr int kMaxJumpCount = 15;

/// The look scales of Unreal's older input system.
inline constexpr Rotator kLegacyLookScale = {-2.5F, 2.5F, 1};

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

    /// Walking, falling and swimming give way to whichever suits the place. Not HostDriven or Custom.
    MovementMode spawnMode = MovementMode::Walking;
    float mass = 100;  ///< kilograms, for impulses and forces

    int jumpCount = 1;       ///< between landings; falling off something uses one
    float jumpHoldTime = 0;  ///< for how long a held jump keeps renewing its speed
    bool gravityDuringJumpHold = true;

    bool canCrouch = false;
    float crouchedHalfHeight = 40;  ///< kept between the radius and halfHeight
    float maxCrouchSpeed = 300;

    bool canWalkOffLedges = true;
    bool canWalkOffLedgesCrouched = false;
    /// An edge within this distance of the capsule's rim bears it only if there is a floor under the rest of
    /// it, within stepHeight + perchExtraHeight. 0: every edge does.
    float perchThreshold = 0;
    float perchExtraHeight = 40;

    float maxFlySpeed = 600;
    float brakingDecelerationFlying = 0;

    bool canSwim = true;  ///< otherwise it walks and falls through water
    float maxSwimSpeed = 300;
    float brakingDecelerationSwimming = 0;
    float buoyancy = 1;          ///< 1 is weightless under water; more floats
    float waterExitHeight = 40;  ///< the highest bank, above the surface, that it can hop onto
    float waterExitSpeed = 420;  ///< the least upward speed of that hop

    float maxFloatSpeed = 1200;
    float floatAcceleration = 4000;
    float floatDeceleration = 8000;
    float floatTurningBoost = 8;

    float maxCustomSpeed = 600;

    // Once it has a control rotation, it takes these axes from it at once.
    bool copyControlPitch = false;
    bool copyControlYaw = true;
    bool copyControlRoll = false;
    bool turnTowardControl = false;  ///< at its rates; orientToMovement wins
    float pitchRate = 0;             ///< as yawRate; 0 freezes the axis
    float rollRate = 0;
    bool turnWithBase = true;  ///< a turning floor turns it, and its control rotation

    /// The limits of its control rotation. A range of 360 leaves the axis free.
    Rotator viewMin = {-89.9F, -180, -89.9F};
    Rotator viewMax = {89.9F, 180, 89.9F};
    Rotator lookScale = {1, 1, 1};

    /// Modelled on Unreal's third-person template.
    static CharacterDef thirdPerson();
    /// The same with no braking friction, so that it slides to a stop.
    static CharacterDef thirdPersonSoftStop();
    static CharacterDef floatingPawn();
};

/// Names the first field that is out of range.
Status validate(const CharacterDef& def);

}  // namespace throng
