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

/// A capsule and how it moves, in centimetres, seconds and degrees. The defaults are modelled
/// on Unreal's character.
struct CharacterDef {
    // clang-format off: generated from core/schema/character.toml
    float radius = 34;  ///< The capsule's radius (cm)
    float halfHeight = 88;  ///< Half the capsule's height, including the cap (cm)
    float stepHeight = 45;  ///< The highest step that it walks up or down (cm)
    /// The least upward part of a walkable floor's normal. 0.71 is a slope of 44.765 degrees
    float walkableFloorZ = 0.71F;
    float maxWalkSpeed = 600;  ///< The speed limit on the ground, under full input (cm/s)
    float minAnalogWalkSpeed = 0;  ///< The speed limit under the faintest input (cm/s)
    float maxAcceleration = 2048;  ///< The acceleration under full input (cm/s^2)
    float groundFriction = 8;  ///< How fast a walker's velocity turns toward the input (1/s)
    /// Slows a walker that has no input or is above its speed limit (cm/s^2)
    float brakingDecelerationWalking = 2048;
    float brakingDecelerationFalling = 0;  ///< Brakes the horizontal part of a fall (cm/s^2)
    float brakingFrictionFactor = 2;  ///< Multiplies the friction while it brakes
    /// It brakes with brakingFriction in place of its mode's friction
    bool useSeparateBrakingFriction = false;
    float brakingFriction = 0;  ///< The friction while it brakes, with useSeparateBrakingFriction (1/s)
    float brakingSubstep = 1.0F / 33;  ///< The longest slice of time in which braking is computed (s)
    float gravityScale = 1;  ///< Multiplies the world's gravity
    float jumpSpeed = 420;  ///< The upward speed at the start of a jump (cm/s)
    float airControl = 0.05F;  ///< The share of maxAcceleration that it has while falling
    /// Multiplies airControl below the threshold. 0 turns the boost off
    float airControlBoostMultiplier = 2;
    float airControlBoostThreshold = 25;  ///< The horizontal speed below which air control is boosted (cm/s)
    float fallingLateralFriction = 0;  ///< The friction on the horizontal part of a fall (1/s)
    /// Its speed on a ramp is measured horizontally, not along the surface
    bool keepHorizontalSpeedOnRamps = true;
    bool orientToMovement = false;  ///< It turns toward its input
    float yawRate = 360;  ///< How fast it turns. A negative rate turns it at once (deg/s)
    std::uint32_t collisionLayers = ~0U;  ///< It collides with pieces that share a bit with this
    /// One bit for each group that it is in, for avoidance, contacts, queries and activation
    std::uint32_t groups = 1;
    bool avoids = false;  ///< It makes way for others that avoid
    bool avoidsLedges = true;  ///< With avoids, it never walks off a drop, even under its own input
    AvoidanceDef avoidance;  ///< How it avoids. The masks also choose which host-driven characters block it
    /// The mode that it starts in, which cannot be host-driven. Walking, falling and swimming give way to
    /// whichever suits the place
    MovementMode spawnMode = MovementMode::Walking;
    /// Divides impulses and forces, and shares a push between solid characters. Nothing pushes an infinite
    /// mass (kg)
    float mass = 100;
    int jumpCount = 1;  ///< The jumps between landings. Falling off something uses one
    float jumpHoldTime = 0;  ///< For how long a held jump keeps renewing its speed (s)
    bool gravityDuringJumpHold = true;  ///< Gravity applies while a jump is held
    bool canCrouch = false;  ///< It crouches when asked to
    /// The half height while crouched. It is clamped between radius and halfHeight (cm)
    float crouchedHalfHeight = 40;
    float maxCrouchSpeed = 300;  ///< Replaces maxWalkSpeed while crouched (cm/s)
    bool canWalkOffLedges = true;  ///< It walks off ledges. Otherwise they act as walls
    /// It walks off ledges while crouched too, if it has canWalkOffLedges
    bool canWalkOffLedgesCrouched = false;
    /// An edge this near the capsule's rim supports it only if the rest of it has a floor below. With 0,
    /// every edge does (cm)
    float perchThreshold = 0;
    /// The floor that perchThreshold asks for must be within stepHeight plus this (cm)
    float perchExtraHeight = 40;
    float maxFlySpeed = 600;  ///< The speed limit while flying (cm/s)
    float brakingDecelerationFlying = 0;  ///< Brakes a flyer (cm/s^2)
    bool canSwim = true;  ///< It swims. Otherwise it walks and falls through water
    float maxSwimSpeed = 300;  ///< The speed limit while swimming (cm/s)
    float brakingDecelerationSwimming = 0;  ///< Brakes a swimmer (cm/s^2)
    float buoyancy = 1;  ///< At 1 it is weightless under water. More floats, and less sinks
    float waterExitHeight = 40;  ///< The highest bank, above the surface, that it can hop onto (cm)
    float waterExitSpeed = 420;  ///< The least upward speed of a hop out of water (cm/s)
    float maxFloatSpeed = 1200;  ///< The speed limit in the floating mode (cm/s)
    float floatAcceleration = 4000;  ///< The acceleration in the floating mode (cm/s^2)
    float floatDeceleration = 8000;  ///< Brakes it in the floating mode (cm/s^2)
    float floatTurningBoost = 8;  ///< How fast its velocity turns toward the input in the floating mode (1/s)
    float maxCustomSpeed = 600;  ///< The speed limit that a custom mode is given (cm/s)
    bool copyControlPitch = false;  ///< Once it has a control rotation, it takes its pitch from that at once
    bool copyControlYaw = true;  ///< Once it has a control rotation, it takes its yaw from that at once
    bool copyControlRoll = false;  ///< Once it has a control rotation, it takes its roll from that at once
    /// It turns toward its control rotation at its rates, unless orientToMovement is on
    bool turnTowardControl = false;
    float pitchRate = 0;  ///< As yawRate, for pitch. 0 freezes the axis (deg/s)
    float rollRate = 0;  ///< As yawRate, for roll. 0 freezes the axis (deg/s)
    bool turnWithBase = true;  ///< A turning floor turns it and its control rotation
    /// The least pitch, yaw and roll of its control rotation (deg)
    Rotator viewMin = {-89.9F, -180, -89.9F};
    /// The greatest pitch, yaw and roll of its control rotation. A span of 360 leaves the axis free (deg)
    Rotator viewMax = {89.9F, 180, 89.9F};
    Rotator lookScale = {1, 1, 1};  ///< Multiplies the pitch, yaw and roll of look input
    /// It blocks, and is blocked by, other solid characters. Otherwise they pass through each other
    bool solid = false;
    /// Two solid characters collide if each is in one of these groups of the other
    std::uint32_t solidGroups = ~0U;
    bool pushes = true;  ///< With solid, it pushes and is pushed. Otherwise it only blocks and is blocked
    /// With avoids, it keeps this many seconds behind whoever it follows, so that a dense crowd is slow (s)
    float headway = 0;
    /// Each character's top speeds differ from these by its id, with this standard deviation as a share
    float speedSpread = 0;
    /// The highest ledge that navigation may send it off. With 0 it keeps to what it can walk (cm)
    float maxDropHeight = 0;
    bool tracksGait = false;  ///< The world keeps its gait and the blend of its clip, for drawing
    /// The ground that it covers in one cycle of its gait, at the lowest speeds (cm)
    float strideLength = 110;
    float strideGain = 0.35F;  ///< Its stride is longer by its smoothed speed times this (s)
    /// The time constant with which its gait follows its speed and direction (s)
    float gaitSmoothing = 0.12F;
    /// The time that the weight of a clip takes to rise to 1, or to give way to the next clip (s)
    float clipBlendIn = 0.1F;
    /// The time that the weight of a clip takes to fall to 0 once it has ended or been stopped (s)
    float clipBlendOut = 0.2F;
    /// How fast its capsule turns to a new direction of gravity. A negative rate turns it at once (deg/s)
    float gravityTurnRate = 360;

    /// Modelled on Unreal's third-person template.
    static CharacterDef thirdPerson();

    /// Third person with no braking friction, so that it slides to a stop.
    static CharacterDef thirdPersonSoftStop();

    /// A person who walks, queues and passes doors as measured crowds do; solid and avoiding.
    static CharacterDef pedestrian();

    /// A pawn that spawns floating and copies no axis of its control rotation.
    static CharacterDef floatingPawn();

    /// Third person, solid and avoiding.
    static CharacterDef crowd();
    // clang-format on
};

/// Names the first field that is out of range.
Status validate(const CharacterDef& def);

}  // namespace throng
