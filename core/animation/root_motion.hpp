#pragma once

#include "core/base/memory.hpp"
#include "core/crowd/crowd_state.hpp"

namespace throng::detail {

struct ClipRequest;

/// Steps a world's Animator, and turns its motions into the characters' velocities.
class RootMotionFeed : public System {
public:
    RootMotionFeed(Allocator& allocator, AnimatorState& animator)
        : animator_(animator), moved_(allocator), movedBefore_(allocator) {}

    /// Makes room for what is playing. May throw std::bad_alloc.
    void prepare(CrowdState& crowd);
    /// As AnimatorState::carryOut(). It fills in their locality, so that a task's players are neighbours in
    /// memory.
    void carryOut(const CrowdState& crowd, std::span<ClipRequest> requests);
    /// Before avoidance. It completes even if it fails.
    Status feed(CrowdState& crowd, float seconds);

    void removeCharacter(CrowdState& crowd, std::uint32_t id) override;
    void shift(Vec3d offset) override;
    static void visitState(const Archive<RootMotionFeed>& archive, const Archive<CrowdState>& crowd);

private:
    /// Of the motions from `begin` up to `end`, which are of whole characters.
    void applyMotions(CrowdState& crowd, std::size_t begin, std::size_t end, float seconds);

    AnimatorState& animator_;
    Array<Character> moved_;        ///< in the last step: they have flags to take down
    Array<Character> movedBefore_;  ///< scratch
};

}  // namespace throng::detail
