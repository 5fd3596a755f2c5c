#pragma once

#include "core/base/memory.hpp"
#include "throng/world.hpp"

namespace throng::detail {

/// Steps a world's Animator, and turns its motions into the characters' velocities.
class RootMotionFeed {
public:
    explicit RootMotionFeed(Allocator& allocator) : moved_(allocator) {}

    /// Whether there is anything to do. If so, it has made room for it, or thrown std::bad_alloc.
    bool prepare(WorldState& world);
    /// Before avoidance. It completes even if it fails.
    Status feed(WorldState& world, float seconds);

private:
    Array<Character> moved_;  ///< in the last step: they have flags to take down
};

}  // namespace throng::detail
