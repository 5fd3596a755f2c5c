#pragma once

#include <cstdint>

namespace throng::simd {

/// What part a character takes in avoidance; zero for none.
enum AgentRole : std::int32_t {
    kSeen = 1,     ///< by those who avoid
    kSteered = 2,  ///< it gets a Steering, and blockers stop it
    kAvoids = 4,
};
inline constexpr int kRoleBits = 3;

/// The weight of one who never yields.
inline constexpr float kUnyielding = 1e18F;

/// What a type of character brings to avoidance.
template <class Number, class Word>
struct AgentTypeOf {
    Number range, horizon, weight;
    Word role;  ///< AgentRole, of a walker
    Word avoidGroups, ignoreGroups, groups;
    Word solidGroups;  ///< 0 unless it is solid
    Number headway, maxAcceleration, walkableZ;
    Word layers;
};
using AgentType = AgentTypeOf<float, std::int32_t>;

}  // namespace throng::simd
