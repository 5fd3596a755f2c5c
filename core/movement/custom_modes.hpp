#pragma once

#include "core/base/memory.hpp"
#include "core/crowd/crowd_state.hpp"

namespace throng::detail {

/// The host's movement modes, and the batches that they are called on.
class CustomModes : public System {
public:
    explicit CustomModes(Allocator& allocator);

    Result<CustomMode> add(const CustomModeDef& def);
    /// Refuses a stale handle. After this, `more` characters may enter the mode without a step allocating.
    Status expect(const CrowdState& crowd, CustomMode mode, std::size_t more);
    [[nodiscard]] bool collides(CustomMode mode) const { return defs_[mode.index].collides; }

    [[nodiscard]] bool isInUse() const { return mostMembers_ > 0; }
    /// Before the move. Names the first character that was given an invalid velocity, having stopped them
    /// all.
    Status update(CrowdState& crowd, float seconds);

    static void visitState(const Archive<CustomModes>& archive, const Archive<CrowdState>& crowd);

private:
    void reserve(std::size_t count, std::size_t idLimit);
    /// Lists those awake in a custom mode, by mode and then by id.
    void listMembers(const CrowdState& crowd);
    void gather(const CrowdState& crowd, std::span<const std::uint32_t> ids);

    Array<CustomModeDef> defs_;
    std::size_t mostMembers_ = 0;  ///< that there could be

    // Scratch for a step.
    Array<std::uint64_t> present_;  ///< a bit for each id; all zero between steps
    Array<std::uint32_t> members_;
    Array<std::uint32_t> ends_;  ///< by mode: where its members end
    Array<Character> characters_;
    Array<std::uint64_t> userBits_;
    Array<Vec3d> feet_;
    Array<Vec3> inputs_, blockedBy_, velocities_;
    Array<float> maxSpeeds_;
};

}  // namespace throng::detail
