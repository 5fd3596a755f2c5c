// Characters as the movement kernels store them.
#pragma once

#include <cstdint>

#include "simd/collision/level_data.hpp"
#include "simd/target.hpp"

namespace throng::simd {

/// Characters are stored in blocks of this many. A block is all 32-bit columns, one cache line each.
inline constexpr int kBlockSize = kMaxWidth;

struct Column2 {
    float x[kBlockSize], y[kBlockSize];
};
struct Column3 {
    float x[kBlockSize], y[kBlockSize], z[kBlockSize];
};

/// A position is an anchor, which is an exact multiple of kAnchorSpacing, plus a small offset. That keeps
/// 0.0001 cm at any distance from zero with float arithmetic alone.
inline constexpr float kAnchorSpacing = 1024;
/// An offset past this takes a new anchor. It is over half the spacing, so that nobody dithers.
inline constexpr float kAnchorRange = 768;
/// In a turned frame, an offset's longest part can be its whole length, so anchors are closer.
inline constexpr float kTurnedAnchorSpacing = kAnchorSpacing / 2;

struct Origin {
    float anchor[3], offset[3];
};

enum MotionFlag : std::int32_t {
    // The mode. A walker has none of the first six, and others have one.
    kFalling = 1 << 0,
    kFlying = 1 << 1,
    kSwimming = 1 << 2,
    kFloating = 1 << 3,
    kCustomMode = 1 << 4,
    kNoMode = 1 << 5,
    kNavWalks = 1 << 6,    ///< when it is on the ground; it lasts through falls and swims
    kHostDriven = 1 << 7,  ///< the kernels leave it where it is, and its mode waits
    kModeBits = 0xFF,
    kMovesIn3d = kFlying | kSwimming | kFloating | kCustomMode,  ///< it moves in three dimensions
    kOffGround = kFalling | kMovesIn3d | kNoMode,
    kReportedModeBits = 0xFF00,  ///< the mode as the world's events last gave it

    kJumpRequested = 1 << 16,
    kJumpHeld = 1 << 17,
    kFellOut = 1 << 18,         ///< set by the kernel for the world to act on
    kFollowsRequest = 1 << 19,  ///< its input stands for a velocity, as a share of its top speed
    kDiverted = 1 << 20,        ///< for one step: it takes `diversion`, and leaves no ledge
    kBlocked = 1 << 21,         ///< its last substep met `blockNormal`
    kIgnoresInput = 1 << 22,
    kHopsOut = 1 << 23,        ///< of water, which does not take it back while it rises
    kPassesThrough = 1 << 24,  ///< the level, in its custom mode
    kOnEdge = 1 << 25,         ///< its floor's normal is that of a contact with an edge, not of a face
    kKeepsVelocity = 1 << 26,  ///< for one step: root motion has set it, across the ground at least
    kJumpsUsedBits = 15 << 27,
    kJumpState = kJumpHeld | kHopsOut | kJumpsUsedBits,  ///< what ends with a fall
    kRemembersContacts = -0x7FFFFFFF - 1,
};
inline constexpr int kReportedModeShift = 8;
inline constexpr int kJumpsUsedShift = 27;

/// What a character's cached region promises; see free_region.hpp.
enum RegionKind : std::int32_t { kNoRegion, kFloorRegion, kAirRegion, kRestRegion, kWallRegion };

/// In MotionBlock::rested before the move: it has been disturbed, so this step does not count.
inline constexpr float kRestBroken = -1e9F;

/// All zeros is a valid unused lane.
struct alignas(64) MotionBlock {
    Column3 anchor;
    Column3 feet;  ///< relative to the anchor
    Column3 velocity;
    Column3 input;                  ///< pending
    Column3 lastInput;              ///< consumed by the last step
    Column3 moved;                  ///< displacement over the last step
    Column3 floorNormal;            ///< of the plane that a walker moves in
    Column3 blockNormal;            ///< of a wall, or facing back from a guarded ledge
    Column2 diversion;              ///< a velocity
    float floorHeight[kBlockSize];  ///< of a walker's floor contact, above its feet
    float halfHeight[kBlockSize];
    float speedChange[kBlockSize];  ///< its top speeds are its type's times one plus this
    float yaw[kBlockSize];
    float turned[kBlockSize];  ///< over the last step
    std::int32_t flags[kBlockSize];
    std::int32_t type[kBlockSize];
    PlacementTag floorPlacement[kBlockSize];  ///< of a walker, or one that has just left the ground
    std::uint32_t movesSeen[kBlockSize];  ///< how many moves of pieces there had been when it was last placed

    // The contact cache. It never changes a result.
    std::int32_t regionKind[kBlockSize];
    Column3 regionOrigin;
    Column2 regionAhead;
    Column2 regionSides;
    float regionRadius[kBlockSize];
    float horizon[kBlockSize];  ///< how far the next region should try to reach
    float rested[kBlockSize];   ///< seconds of whole steps for which it has stood in its region
};

/// What the move covers up, for the stages after it.
struct alignas(64) BeforeMoveBlock {
    Column2 lastMove;  ///< in the step before
    // What pieces did to it before its own move. They are set only while any piece moves.
    Column3 carry;
    std::int32_t isShoved[kBlockSize];  ///< by a piece other than its floor
};

enum ControlFlag : std::int32_t {
    kHasView = 1,   ///< otherwise its control rotation is the way it faces
    kKicked = 2,    ///< `kick` and `thrust` are due
    kLaunched = 4,  ///< `kick` replaces its velocity
    kWantsToCrouch = 8,
    kCrouched = 16,  ///< its type is the crouched one, which follows the standing one in the table

    // Root motion's, for one step.
    kKeepsClimb = 32,  ///< with kKeepsVelocity: its vertical part too
    kAddsVelocity = 64,
    kTurnsWithRoot = 128,  ///< by `rootTurn`
    kTurnsOnlyWithRoot = 256,
    kRootMotionFlags = kKeepsClimb | kAddsVelocity | kTurnsWithRoot | kTurnsOnlyWithRoot,
};

/// What a plain crowd does without. A world has none of these until it needs one. Rotations are signed
/// degrees, with pitch in x, yaw in y and roll in z.
struct alignas(64) ControlBlock {
    std::int32_t flags[kBlockSize];
    Column3 view;
    Column3 look;                 ///< pending
    Column3 relativeInput;        ///< pending; X is along the view's yaw
    Column3 heldRelativeInput;    ///< likewise
    Column2 tilt;                 ///< the pitch and roll that it faces
    Column2 tilted;               ///< over the last step
    Column3 kick;                 ///< a change of velocity
    Column3 thrust;               ///< an acceleration
    float holdLeft[kBlockSize];   ///< seconds of a held jump
    float baseClimb[kBlockSize];  ///< the upward speed of the floor that a held jump left
    std::int32_t customMode[kBlockSize];
    Column3 addedVelocity;  ///< it moves at this on top of its own, which never takes it in
    float rootTurn[kBlockSize];
};

/// The low bit of DriveBlock::nextDraw.
inline constexpr std::int32_t kWandering = 1;

enum Lod : std::int32_t {
    kFullLod,
    kReducedLod,
    kFarLod,
    kPinnedLod = -1,  ///< within a step, before levels are chosen: it is to have the full one
};

inline constexpr float kNotDue = -1;
/// A character's own step may begin within the world's. Read-back takes the move before it to have been
/// alike, for up to this many times its length.
inline constexpr float kMostLag = 2;

/// What each character does in one step of a world in which some are below the full level of detail.
struct alignas(64) StepBlock {
    float seconds[kBlockSize];  ///< or kNotDue
    std::int32_t lod[kBlockSize];
};

/// Where a character's input comes from when the host gives none, and when it steps.
struct alignas(64) DriveBlock {
    Column3 heldInput;
    float untilTurn[kBlockSize];        ///< seconds
    std::int32_t nextDraw[kBlockSize];  ///< the random counter, which goes up in twos
    std::int32_t randomKey[kBlockSize];
    float untilStamp[kBlockSize];  ///< cm to walk before it next paints the world's mask

    // These are zero while it takes the world's steps.
    std::int32_t lod[kBlockSize];
    float lead[kBlockSize];         ///< seconds by which it is ahead of the world's clock
    float stepSeconds[kBlockSize];  ///< of its last step
    float stepsWaited[kBlockSize];  ///< of the world, since that one
};

enum PursuitFlag : std::int32_t {
    kSeeks = 1,
    kRequests = 2,                  ///< `goal` is a velocity
    kStopsAtGoal = 4,               ///< it is no waypoint
    kSettled = 8,                   ///< as near its goal as it will get, for now
    kKeptOut = 16,                  ///< by those who settled there first
    kResigned = 512,                ///< it is beside its goal, and has given up pushing for the very spot
    kAvoidanceMemory = -(1 << 10),  ///< see AgentFlag
    kQueueAdvances = 255 << 20,     ///< part of that: not 0 while those ahead of it get on

    // Reports. Each is raised for the world to take down, and a second flag keeps it from repeating.
    kJustReached = 32,
    kHasReached = 64,
    kJustStuck = 128,
    kIsStuck = 256,
};

/// A seeker that has made no progress for this long is held up.
inline constexpr float kHeldUpSeconds = 0.25F;

/// How navigation sets a seeker's goal.
enum Guidance : std::int32_t {
    kNearsLink = -1,  ///< as kGuided, and it keeps the full level of detail
    kUnguided,
    kGuided,
    kOnLink,
    kTracks,  ///< plus the index of a character, whose feet are its goal
};

/// Where a character is heading, and what avoidance remembers of it.
struct alignas(64) PursuitBlock {
    std::int32_t flags[kBlockSize];
    Column3 goalAnchor;
    Column3 goal;
    float reach[kBlockSize];          ///< the goal counts as reached within this distance
    float nearest[kBlockSize];        ///< its distance from the goal when it last made progress
    float stalled[kBlockSize];        ///< seconds since then
    float patience[kBlockSize];       ///< seconds stalled before it is stuck
    float hindered[kBlockSize];       ///< seconds for which it has lately got nowhere, up to a limit
    float waited[kBlockSize];         ///< seconds since `hindered` was last zero
    float retreat[kBlockSize];        ///< the ground that it has lost meanwhile
    float queuePriority[kBlockSize];  ///< see Steering
    Column2 yield;                    ///< likewise
    Column2 steered;                  ///< the velocity that it keeps to until it is next steered
    float steeringRate[kBlockSize];   ///< the acceleration toward that; 0 for none, and -1 if it was for one
                                      ///< step
    Column2 barrier;                  ///< toward the wall or ledge that it last met; zero for none
    float barrierRoom[kBlockSize];    ///< how far it has since moved away
    float barrierAge[kBlockSize];     ///< seconds

    // A navigator's goal is the next corner of its way. These four are zero for anyone else.
    std::int32_t guidance[kBlockSize];
    float beyond[kBlockSize];     ///< the cost of the way past `goal`; it arrives nowhere until this is 0
    float turnSpeed[kBlockSize];  ///< at which it reaches `goal`, unless this is 0
    float untilPlan[kBlockSize];  ///< seconds
};

}  // namespace throng::simd
