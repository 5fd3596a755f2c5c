// Walkers as the avoidance kernel reads them: rows of 32-bit words, fetched four at a time into lanes.
#pragma once

#include <cstdint>

namespace throng::simd {

/// What part an object of the crowd's tree takes; zero for none.
enum AgentRole : std::int32_t {
    kSeen = 1,     ///< by those who avoid
    kSteered = 2,  ///< it gets a Steering, and blockers stop it
    kAvoids = 4,
};

enum AgentFlag : std::int32_t {
    kHasSettled = 1,  ///< as near its goal as it will get
    kMaySettle = 2,   ///< held up on its way there
};

/// The weight of one who never yields.
inline constexpr float kUnyielding = 1e18F;

/// How much of the way from its velocity to its wish an agent shows to others. With none, an agent that
/// has been stopped would never ask the idle to make way.
inline constexpr float kShownWish = 0.3F;

/// Neighbours read only this much of an agent.
template <class Number>
struct AgentBody {
    Number x, y, z, radius;  ///< of the capsule's centre
    Number shownX, shownY, halfHeight, weight;
};

template <class Number, class Word>
struct AgentGoal {
    Number x, y;
    Word flags;  ///< AgentFlag
    Word id;
};

template <class Number, class Word>
struct AgentOf {
    AgentBody<Number> body;
    AgentGoal<Number, Word> goal;
    Number wishX, wishY;  ///< the velocity it wants to reach
    Number freeX, freeY;  ///< the velocity it would have after this step, if alone
    Number velocityX, velocityY, maxSpeed, maxAcceleration;
    Number range, horizon;
    Word avoidGroups, ignoreGroups;
    Number barrierX, barrierY;  ///< toward a wall or ledge that it lately met; zero for none
    Number barrierRoom;
    Number unused;
};
using Agent = AgentOf<float, std::int32_t>;

enum SteeringFlag : std::int32_t {
    kReplacesFree = 1,  ///< the velocity replaces the free one
    kCrowdedOut = 2,    ///< it may settle, and touches one who has settled nearer the same goal
};

template <class Number, class Word>
struct SteeringOf {
    Number velocityX, velocityY;
    Word flags;        ///< SteeringFlag
    Number clearance;  ///< no boundary edge is nearer
};
using Steering = SteeringOf<float, std::int32_t>;

struct Edge {
    float from[3], unused;
    float along[3], perFlatSquared;  ///< 1 / the square of its horizontal length
};

}  // namespace throng::simd
