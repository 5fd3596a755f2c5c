#pragma once

#include "core/crowd/crowd_state.hpp"

namespace throng::detail {

/// Finds room for the characters that abilities spawn: clear of the level, of those in the octree and of each
/// other. Its calls may throw std::bad_alloc.
class SpawnPlaces {
public:
    struct Request {
        CharacterType type;
        Vec3d feet, eye;         ///< of the centre. They are put where its eye can see
        double innerRadius = 0;  ///< of whoever stands there
        double radius = 0;
        std::size_t count = 0;
        double yaw = 0;  ///< at which the search starts
        Vec3 ownUp;      ///< theirs, in the stored form
    };

    explicit SpawnPlaces(const CrowdState& crowd)
        : crowd_(crowd), taken_(crowd.context.allocator), buckets_(crowd.context.allocator) {}

    /// Forgets the places that it has given out, once the octree has those who took them.
    void clear() { taken_.clear(); }
    /// Replaces the list with as many as it finds, nearest first.
    void find(const Request& request, Array<Vec3d>& feet);

private:
    struct Taken {
        Vec3d center;
        Extent extent;
        std::uint32_t next;  ///< in its bucket
    };

    [[nodiscard]] std::size_t bucketOf(Vec3d point, int cellsX, int cellsY) const;
    [[nodiscard]] bool isOccupied(Vec3d center, const Extent& extent) const;
    /// On the floor below a point; for one that flies, at the height of the centre.
    [[nodiscard]] std::optional<Vec3d> feetAt(const Request& request, Vec3d offset, Vec3 storedUp) const;

    const CrowdState& crowd_;
    Array<Taken> taken_;
    Array<std::uint32_t> buckets_;  ///< a hash grid of those
};

}  // namespace throng::detail
