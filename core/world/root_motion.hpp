#pragma once

#include "core/base/memory.hpp"
#include "throng/world.hpp"

namespace throng::detail {

/// Steps a world's Animator, and turns its motions into the characters' velocities.
class RootMotionFeed {
public:
    explicit RootMotionFeed(Allocator& allocator) : moved_(allocator) {}

    /// Makes room for what is playing. May throw std::bad_alloc.
    void prepare(WorldState& world);
    /// Before avoidance. It completes even if it fails.
    Status feed(WorldState& world, float seconds);

private:
    template <class>
    friend struct Saved;

    Array<Character> moved_;  ///< in the last step: they have flags to take down
};

}  // namespace throng::detail
