// Characters as the movement kernels store them.
#pragma once

#include <cstdint>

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

struct Origin {
    float anchor[3], offset[3];
};

enum MotionFlag : std::int32_t {
    kFalling = 1,  ///< otherwise walking
    kJumpRequested = 2,
    kFellOut = 4,         ///< set by the kernel for the world to act on
    kFollowsRequest = 8,  ///< its input stands for a velocity, as a share of its top speed
    kDiverted = 16,       ///< for one step: it takes `diversion`, and leaves no ledge
    kBlocked = 32,        ///< its last substep met `blockNormal`
    kHostDriven = 64,     ///< the kernels leave it where it is
};

/// What a character's cached region promises; see free_region.hpp.
enum RegionKind : std::int32_t { kNoRegion, kFloorRegion, kAirRegion, kRestRegion };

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
    float yaw[kBlockSize];
    float turned[kBlockSize];  ///< over the last step
    std::int32_t flags[kBlockSize];
    std::int32_t type[kBlockSize];

    // The contact cache. It never changes a result.
    std::int32_t regionKind[kBlockSize];
    Column3 regionOrigin;
    Column2 regionAhead;
    float regionRadius[kBlockSize];
    float horizon[kBlockSize];  ///< how far the next region should try to reach
};

/// The low bit of DriveBlock::nextDraw.
inline constexpr std::int32_t kWandering = 1;

/// Where a character's input comes from when the host gives none.
struct alignas(64) DriveBlock {
    Column3 heldInput;
    float untilTurn[kBlockSize];        ///< seconds
    std::int32_t nextDraw[kBlockSize];  ///< the random counter, which goes up in twos
    std::int32_t randomKey[kBlockSize];
    float untilStamp[kBlockSize];  ///< cm to walk before it next paints the world's mask
};

enum PursuitFlag : std::int32_t {
    kSeeks = 1,
    kRequests = 2,     ///< `goal` is a velocity
    kStopsAtGoal = 4,  ///< it is no waypoint
    kSettled = 8,      ///< as near its goal as it will get, for now
    kKeptOut = 16,     ///< by those who settled there first
    kResigned = 512,   ///< it is beside its goal, and has given up pushing for the very spot
    kGivesWay = 1024,  ///< it backs out of a deadlock
    kTriesLeft = 2048,
    kAvoidanceMemory = kGivesWay | kTriesLeft,

    // Reports. Each is raised for the world to take down, and a second flag keeps it from repeating.
    kJustReached = 32,
    kHasReached = 64,
    kJustStuck = 128,
    kIsStuck = 256,
};

/// A seeker that has made no progress for this long is held up.
inline constexpr float kHeldUpSeconds = 0.25F;

/// Where a character is heading, and what avoidance remembers of it.
struct alignas(64) PursuitBlock {
    std::int32_t flags[kBlockSize];
    Column3 goalAnchor;
    Column3 goal;
    float reach[kBlockSize];        ///< the goal counts as reached within this distance
    float nearest[kBlockSize];      ///< its distance from the goal when it last made progress
    float stalled[kBlockSize];      ///< seconds since then
    float patience[kBlockSize];     ///< seconds stalled before it is stuck
    float hindered[kBlockSize];     ///< seconds for which it has lately got nowhere
    Column2 barrier;                ///< toward the wall or ledge that it last met; zero for none
    float barrierRoom[kBlockSize];  ///< how far it has since moved away
    float barrierAge[kBlockSize];   ///< seconds
};

/// The tunables that are read a character to a lane, as floats or as Floats.
template <class Number>
struct Tuning {
    Number maxSpeed;
    Number minAnalogSpeed;
    Number maxAcceleration;
    Number brakingSubstep;

    Number walkFriction;
    Number walkBrakingDrag;
    Number walkBrakingDeceleration;
    Number keepsHorizontalSpeed;  ///< 0 or 1

    Number fallFriction;
    Number fallBrakingDrag;
    Number fallBrakingDeceleration;
    Number gravity;

    Number airControl;
    Number boostedAirControl;
    Number boostThresholdSquared;
    Number jumpSpeed;

    Number yawRate;  ///< 0 if the character does not turn toward its input
    Number radius;
    Number stepHeight;
    Number walkableZ;
};

struct MotionType {
    Tuning<float> tuning;
    float halfHeight;
    std::uint32_t layers;
    bool keepsFromLedges;
};

}  // namespace throng::simd
