#pragma once

#include "core/abilities/state.hpp"
#include "core/crowd/crowd_state.hpp"
#include "simd/spatial/query.hpp"
#include "throng/octree.hpp"

namespace throng::detail::gameplay {

/// A Pick, a Sweep or a step on an area.
struct Search {
    const StepRule& step;
    TargetData targetData;
};

/// Whether one whom a step has found passes its test of tags. The octree may still hold one who has been
/// removed.
inline bool hasTagsFor(const State& state, const StepRule& step, Id id) {
    return id < state.live.indexLimit() && state.live.at(id) &&
           (step.targetTest == kNoId || state.book.passes(step.targetTest, state.tagsOf(id)));
}

/// The groups that a search finds, for an owner who is in these.
inline std::uint32_t maskFor(const SearchRule& rule, std::uint32_t own) {
    return rule.groups & (rule.allegiance == Allegiance::Foes      ? ~own
                          : rule.allegiance == Allegiance::Friends ? own
                                                                   : kAllGroups);
}

/// Runs abilities' searches on the crowd's octree. Where many ask for the same tags over wide areas, they
/// search a second octree, of only those who have them. Const calls may run in tasks, while nobody changes.
class Searches {
public:
    explicit Searches(CrowdState& crowd) : crowd_(crowd) {}

    /// Brings the octree up to date.
    Status prepare(bool sweeps);
    /// Prefetches for one that is about to search.
    THRONG_FETCHER void expect(Id owner) const {
        const simd::MotionBlock& motion = crowd_.characters.lane(owner).motion;
        prefetchAll(motion.anchor, motion.feet, motion.halfHeight, motion.type, motion.yaw);
    }

    /// Returns where it ends.
    Result<Vec3d> sweep(const Search& search, Character& hit) const;
    /// Fills `ids` with the nearest, whatever their tags, and returns those that there are.
    [[nodiscard]] std::span<const Id> findNearest(const Search& search, std::span<Id> ids) const;
    /// Returns how many are in its area, whatever their tags. If they fit in `ids`, they are there in any
    /// order. That must be followed by simd::kIdSlack more.
    [[nodiscard]] std::size_t findAll(const Search& search, std::span<Id> ids) const;
    /// From its centre to the character's capsule.
    [[nodiscard]] float distanceTo(const Search& search, Id id) const;
    [[nodiscard]] bool isTurned(Id id) const {
        return crowd_.hasGravity() && crowd_.characters.lane(id).isTurned();
    }
    /// Of one who has been found. The octree has only a rounded box around a capsule that is turned.
    [[nodiscard]] bool reaches(const Search& search, Id id) const {
        return !isTurned(id) || distanceTo(search, id) <= search.step.search.radius;
    }
    /// Whether the level leaves a line from its centre to the character's centre, or from head to head.
    [[nodiscard]] bool sees(const Search& search, Id id) const;
    /// Sets bit (i % 8) of the mark of each character who may have someone in the area of proximity trigger
    /// i, whatever their tags. It passes over whole parts of the octree that have nobody near.
    void markNear(State& state) const;

    /// Until endFilter(), searches pass over those who fail this test of tags. May throw std::bad_alloc.
    Status beginFilter(const State& state, Id test);
    void endFilter() { isFiltering_ = false; }
    [[nodiscard]] std::size_t population() const { return crowd_.octree.size(); }
    /// For findAll() on the stepping thread. May throw std::bad_alloc.
    std::span<Id> roomFor(std::size_t count);

private:
    struct PassingCharacter {
        Vec3 position;
        Extent extent;
        std::uint32_t id, groups;
    };

    [[nodiscard]] const Octree& octree() const {
        return isFiltering_ && filteredTree_ ? *filteredTree_ : crowd_.octree;
    }
    [[nodiscard]] Vec3d centerOf(const Search& search) const;
    [[nodiscard]] std::uint32_t maskOf(const Search& search) const;
    [[nodiscard]] simd::Ball ballOf(const Search& search) const;

    CrowdState& crowd_;
    Array<Id> found_{crowd_.context.allocator};
    Array<std::uint8_t> passes_{crowd_.context.allocator};  ///< by place in the world's octree
    Array<PassingCharacter> passing_{crowd_.context.allocator};
    std::optional<Octree> filteredTree_;
    bool isFiltering_ = false;
};

}  // namespace throng::detail::gameplay
