#pragma once

#include "core/integration/navigate.hpp"

namespace throng::detail {

struct SavedDrive {
    enum class Kind : std::uint8_t { Idle, Input, RelativeInput, Wander, Seek, Route, Velocity, Navigate };

    Kind kind = Kind::Idle;
    Vec3d vector;  ///< the input, goal or velocity
    float arrivalRadius = 0, stuckSeconds = 0;
};

/// Drives that have been put aside, to be taken up again. Routes and orders to navigate stay with their
/// systems.
class SavedDrives {
public:
    SavedDrives(CrowdState& crowd, Pursuit& pursuit, nav::Navigators& navigators)
        : crowd_(crowd), pursuit_(pursuit), navigators_(navigators), drives_(crowd.context.allocator) {}

    /// What drives it now; without the goal, if it navigates. A route reads as a Seek.
    [[nodiscard]] static SavedDrive describe(const ConstLane& lane);

    // These two may throw std::bad_alloc.
    void cover(std::size_t idLimit);
    /// In place of any that was saved before.
    void save(std::uint32_t id);

    void restore(std::uint32_t id);
    void drop(std::uint32_t id);
    void shift(Vec3d offset);
    static void visitState(const Archive<SavedDrives>& archive);

private:
    CrowdState& crowd_;
    Pursuit& pursuit_;
    nav::Navigators& navigators_;
    Array<SavedDrive> drives_;  ///< by id
};

}  // namespace throng::detail
