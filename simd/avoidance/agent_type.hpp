#pragma once

#include <cstdint>

namespace throng::simd {

/// What part a character takes in avoidance; zero for none.
enum AgentRole : std::int32_t {
    kSeen = 1,     ///< by those who avoid
    kSteered = 2,  ///< it gets a Steering, and blockers stop it
    kAvoids = 4,

    // Of an agent in this step.
    kForOneStep = 8,       ///< it is near a blocker or in a heap, and is steered again in the next
    kIsQuiet = 16,         ///< it stands, and wants nothing else
    kForReducedStep = 32,  ///< it takes one step of that level of detail
    kForFarStep = 64,
    kForOwnStep = kForOneStep | kForReducedStep | kForFarStep,
};
inline constexpr int kRoleBits = 7;

/// The weight of one who never yields.
inline constexpr float kUnyielding = 1e18F;

/// What a type of character brings to avoidance.
template <class Number, class Word>
struct AgentTypeOf {
    Number weight;
    Word role;  ///< AgentRole, of a walker
    Word groups;
    Word solidGroups;  ///< 0 unless it is solid
    Number range, horizon;
    Word avoidGroups, ignoreGroups;
    Number headway, maxAcceleration, walkableZ;
    Word layers;
};
using AgentType = AgentTypeOf<float, std::int32_t>;

}  // namespace throng::simd
