#pragma once

#include "core/base/change_lock.hpp"
#include "throng/world.hpp"

namespace throng::detail {

struct CrowdState;

/// For the parts of the library that sit above the world.
struct WorldAccess {
    static WorldState& stateOf(World& world) { return *world.state_; }
    static const WorldState& stateOf(const World& world) { return *world.state_; }
    static const CrowdState& crowdOf(const World& world);
    /// The solid characters that a live one touched in the last step, among nulls.
    static std::array<Character, kMaxTouches> touchesOf(const World& world, Character character);
    static ChangeLock& lockOf(World& world);
};

}  // namespace throng::detail
