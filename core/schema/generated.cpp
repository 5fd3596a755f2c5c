// clang-format off: generated from core/schema by tools/schema/generate.py
#include "throng/shape.hpp"
#include "throng/animator.hpp"
#include "throng/cast.hpp"
#include "throng/gravity.hpp"
#include "throng/nav_mesh.hpp"
#include "throng/schema.hpp"

namespace throng {

static_assert(kDefaultAvoidanceNeighbors == 10);
static_assert(kDefaultAvoidanceRate == 15);
static_assert(kDefaultFluidFriction == 0.3F);
static_assert(kDefaultTerminalSpeed == 4000);
static_assert(kMaxAvoidanceNeighbors == 16);
static_assert(kMaxCoordinate == 1000000000.0F);
static_assert(kMaxFluidFriction == 10000);
static_assert(kMaxJumpCount == 15);
static_assert(kMaxSpeed == 1000000);
static_assert(kMaxStepSeconds == 3600);
static_assert(kMaxSubsteps == 1000);
static_assert(kMinSubstep == 0.0001F);
static_assert(kMaxNavCellSize == 200);
static_assert(kMinNavCellSize == 5);

CharacterDef CharacterDef::thirdPerson() {
    CharacterDef def;
    def.radius = 42;
    def.halfHeight = 96;
    def.maxWalkSpeed = 500;
    def.minAnalogWalkSpeed = 20;
    def.jumpSpeed = 700;
    def.airControl = 0.35F;
    def.brakingDecelerationWalking = 2000;
    def.brakingDecelerationFalling = 1500;
    def.yawRate = 500;
    def.orientToMovement = true;
    def.copyControlYaw = false;
    return def;
}

CharacterDef CharacterDef::thirdPersonSoftStop() {
    CharacterDef def = thirdPerson();
    def.useSeparateBrakingFriction = true;
    def.brakingFrictionFactor = 1;
    return def;
}

CharacterDef CharacterDef::pedestrian() {
    CharacterDef def;
    def.radius = 19;
    def.halfHeight = 86;
    def.stepHeight = 25;
    def.mass = 75;
    def.maxWalkSpeed = 134;
    def.speedSpread = 0.194F;
    def.maxAcceleration = 1200;
    def.headway = 0.43F;
    def.orientToMovement = true;
    def.copyControlYaw = false;
    def.avoids = true;
    def.solid = true;
    return def;
}

CharacterDef CharacterDef::floatingPawn() {
    CharacterDef def;
    def.spawnMode = MovementMode::Floating;
    def.copyControlYaw = false;
    return def;
}

CharacterDef CharacterDef::crowd() {
    CharacterDef def = thirdPerson();
    def.avoids = true;
    def.solid = true;
    return def;
}

namespace detail {

THRONG_SHAPE(AvoidanceDef, range, horizon, weight, avoidGroups, ignoreGroups);
THRONG_SHAPE(Cast, origin, direction, length, radius, halfHeight, layers, groups, ignored);
THRONG_SHAPE(CharacterDef, radius, halfHeight, stepHeight, walkableFloorZ, maxWalkSpeed, minAnalogWalkSpeed,
             maxAcceleration, groundFriction, brakingDecelerationWalking, brakingDecelerationFalling,
             brakingFrictionFactor, useSeparateBrakingFriction, brakingFriction, brakingSubstep, gravityScale,
             jumpSpeed, airControl, airControlBoostMultiplier, airControlBoostThreshold,
             fallingLateralFriction, keepHorizontalSpeedOnRamps, orientToMovement, yawRate, collisionLayers,
             groups, avoids, avoidsLedges, avoidance, spawnMode, mass, jumpCount, jumpHoldTime,
             gravityDuringJumpHold, canCrouch, crouchedHalfHeight, maxCrouchSpeed, canWalkOffLedges,
             canWalkOffLedgesCrouched, perchThreshold, perchExtraHeight, maxFlySpeed,
             brakingDecelerationFlying, canSwim, maxSwimSpeed, brakingDecelerationSwimming, buoyancy,
             waterExitHeight, waterExitSpeed, maxFloatSpeed, floatAcceleration, floatDeceleration,
             floatTurningBoost, maxCustomSpeed, copyControlPitch, copyControlYaw, copyControlRoll,
             turnTowardControl, pitchRate, rollRate, turnWithBase, viewMin, viewMax, lookScale, solid,
             solidGroups, pushes, headway, speedSpread, maxDropHeight, tracksGait, strideLength, strideGain,
             gaitSmoothing, clipBlendIn, clipBlendOut, gravityTurnRate);
THRONG_SHAPE(CostVolume, box, cost);
THRONG_SHAPE(GravityVolume, kind, point, direction, radius, box);
THRONG_SHAPE(LodDef, reducedDistance, farDistance, reducedRate, farRate, farAvoidance, groups);
THRONG_SHAPE(NavLink, from, to, kind, twoWay, extraCost, clip, optional);
THRONG_SHAPE(NavigateDef, nearest, arrivalRadius, stuckSeconds, spread);
THRONG_SHAPE(NavigationDef, cellSize, maxTiles, usesHostMesh, congestionWeight, rebakeBudget, searchBudget,
             fieldMegabytes);
THRONG_SHAPE(RootDelta, translation, turn, warp, remainingTranslation, remainingTurn, remainingSeconds);
THRONG_SHAPE(SeekDef, arrivalRadius, waypointRadius, stuckSeconds);
THRONG_SHAPE(SurfaceCost, surface, cost);
THRONG_SHAPE(WorldDef, runtime, seed, origin, gravity, terminalSpeed, fallOutDepth, contactCaches,
             avoidanceNeighbors, fluidFriction, maxSubstep, maxSubsteps, sleepsOverUnloadedGround,
             movementEvents, avoidanceRate);

}  // namespace detail
}  // namespace throng
