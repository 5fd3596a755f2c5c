// Walkers as the avoidance kernel reads them: rows of 32-bit words, fetched four at a time into lanes.
#pragma once

#include <cstdint>

#include "simd/avoidance/agent_type.hpp"

namespace throng::simd {

enum AgentFlag : std::int32_t {
    // Of an agent in this step.
    kHasSettled = 1,     ///< as near its goal as it will get
    kMaySettle = 2,      ///< held up on its way there
    kTakesAnyPlace = 4,  ///< it settles even among those who are further from the goal
    kInsists = 8,        ///< it has waited long enough for others to give way
    kIdle = 16,          ///< it wants to stay where it is
    kOnlySolid = 32,     ///< it does not avoid, so only those who would collide with it see it
    kFollowsWall = 64,   ///< its desired velocity has been turned along a wall
    kAdvances = 128,     ///< it has just made progress
    kMayCircle = 256,    ///< it has yet to give up looking for a better place about its goal
    kIsBlocker = 512,    ///< it has already moved, and is met through the blockers' tree

    // What one step's steering leaves for the next. A world keeps these among a character's PursuitFlags.
    kGivesWay = 1 << 10,
    kKeepsRight = 1 << 11,  ///< it has a wall at its right hand
    kDispersalBits =
        63 << 12,            ///< while it walks out of a heap, the number of the direction that it has drawn
    kOpposed = 1 << 18,      ///< someone close ahead is heading the other way
    kNearArrived = 1 << 19,  ///< it is held up by those who have arrived at its goal, or by others who are
    kQueueBits = 255 << 20,  ///< 255 if it advances; otherwise one less than those whom it waits behind
    kCounterflowBits =
        7 << 28,  ///< 7 if someone is coming at it; otherwise one less than those whom it follows
    kQueued = -0x7FFFFFFF - 1,  ///< someone ahead of it in a queue holds it up
    kSteeringMemory = -(1 << 10),
};
inline constexpr int kDispersalShift = 12;
inline constexpr int kQueueShift = 20;
inline constexpr int kCounterflowShift = 28;

/// One who makes less than this share of its desired speed is held up.
inline constexpr float kCrawl = 0.3F;

/// One who heads at a wall more squarely than this follows it.
inline constexpr float kFacingCosine = 0.7F;

/// One who has backed off far enough takes right of way, by adding this to its wait.
inline constexpr float kRefusalSeconds = 10;

/// The distance to go of one without a goal, in cm.
inline constexpr float kEndless = 1e9F;

/// What neighbours read of an agent: one cache line.
template <class Number, class Word>
struct AgentBodyOf {
    Number x, y, radius, weight;
    Number velocityX, velocityY;
    Number intentX, intentY;  ///< the velocity that it asks others to allow for
    Number z, halfHeight;     ///< of the capsule's centre
    Word groups;
    Word flags;                 ///< AgentFlag
    Number headingX, headingY;  ///< a unit vector toward its goal or along its input; zero for neither
    Number toGo;                ///< to its goal; negated if it will not stop there
    Number priority;            ///< the longest wait of it and of those queued behind it, in seconds
};
struct alignas(64) AgentBody : AgentBodyOf<float, std::int32_t> {};

/// What only its own steering reads.
template <class Number, class Word>
struct AgentPlanOf {
    Number desiredX, desiredY;  ///< the velocity it wants to reach
    Number freeX, freeY;        ///< the velocity it would have after this step, if alone
    Number barrierX, barrierY;  ///< toward a wall or ledge that it lately met; zero for none
    Number barrierRoom, maxSpeed;
};
using AgentPlan = AgentPlanOf<float, std::int32_t>;

/// These share a word with kSteeringMemory.
enum SteeringFlag : std::int32_t {
    kReplacesFree = 1,  ///< the velocity replaces the free one
    kCrowdedOut = 2,    ///< it may settle, and touches one who has settled nearer the same goal
    kSeesBarrier = 4,   ///< its barrier is a wall that steering finds for itself
    kAtOnce = 8,        ///< it cannot wait for its acceleration
};

template <class Number, class Word>
struct SteeringOf {
    Number velocityX, velocityY;
    Word flags;             ///< SteeringFlag
    Number clearance;       ///< no boundary edge is nearer
    Number yieldX, yieldY;  ///< with kGivesWay, the velocity at which it would like to
    Number queuePriority;   ///< the highest of those who wait behind it
    Number unused;
};
using Steering = SteeringOf<float, std::int32_t>;

/// Steering replaces the one with the other.
union alignas(32) PlanOrSteering {
    AgentPlan plan;
    Steering steering;
};

struct Edge {
    float from[3], unused;
    float along[3], perFlatSquared;  ///< 1 / the square of its horizontal length
};

}  // namespace throng::simd
