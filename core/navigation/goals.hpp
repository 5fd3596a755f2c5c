// The goals that characters have been given. Equal ones are one goal, so that their followers share the work.
#pragma once

#include "core/navigation/meshes.hpp"

namespace throng::detail::nav {

/// A place, or a character.
struct Target {
    Vec3d point;  ///< in the meshes' frame; of a character, where its field last saw it
    Character character;
    bool isGone = false;  ///< likewise
};

/// The nearest of some targets, for one size of walker.
struct Goal {
    std::uint32_t mesh = 0;
    std::uint32_t first = 0, count = 0;  ///< of its targets
    std::uint32_t followers = 0;         ///< 0 if it is not in use
    std::int32_t field = -1;
    bool isQueued = false;  ///< for a field
};

class Goals {
public:
    explicit Goals(Allocator& allocator)
        : goals_(allocator),
          targets_(allocator),
          free_(allocator),
          queue_(allocator),
          buckets_(allocator),
          chains_(allocator) {}

    /// After this, adding and releasing cannot fail.
    void reserve(std::size_t moreGoals, std::size_t moreTargets);
    /// Closes the gaps that released goals have left among the targets, if those are many.
    void tidy();
    /// Finds the goal, or adds it. It must then be followed.
    std::uint32_t add(std::uint32_t mesh, std::span<const Target> targets);
    void follow(std::uint32_t index);
    /// Returns the field that is no longer needed, or -1.
    std::int32_t release(std::uint32_t index);

    /// The next that has earned a field of its own.
    std::optional<std::uint32_t> takeQueued();
    [[nodiscard]] bool hasQueue() const { return !queue_.empty(); }

    [[nodiscard]] std::size_t size() const { return goals_.size(); }
    [[nodiscard]] Goal& operator[](std::size_t index) { return goals_[index]; }
    [[nodiscard]] const Goal& operator[](std::size_t index) const { return goals_[index]; }
    [[nodiscard]] std::span<Target> targetsOf(const Goal& goal) {
        return {targets_.data() + goal.first, goal.count};
    }
    [[nodiscard]] std::span<const Target> targetsOf(const Goal& goal) const {
        return {targets_.data() + goal.first, goal.count};
    }
    /// At least as many as any goal has.
    [[nodiscard]] std::size_t mostTargets() const { return mostTargets_; }

    static void visitState(const Archive<Goals>& archive, std::size_t meshes);

private:
    static constexpr std::uint32_t kNone = ~0U;

    [[nodiscard]] std::uint32_t& bucketOf(std::uint32_t mesh, std::span<const Target> targets);
    void index(std::size_t room);

    Array<Goal> goals_;
    Array<Target> targets_;
    Array<std::uint32_t> free_;
    Array<std::uint32_t> queue_;  ///< the last is served first

    // Derived.
    std::size_t liveTargets_ = 0, mostTargets_ = 0;
    Array<std::uint32_t> buckets_, chains_;  ///< a hash table of the goals in use
};

}  // namespace throng::detail::nav
