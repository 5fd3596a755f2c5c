// One path at a time.
#pragma once

#include "core/navigation/landmarks.hpp"

namespace throng::detail::nav {

/// One thread's scratch. After reserve() it allocates nothing.
class Pathfinder {
public:
    explicit Pathfinder(Allocator& allocator)
        : search_(allocator),
          exits_(allocator),
          way_(allocator),
          islands_(allocator),
          isListed_(allocator),
          seeds_(allocator) {}

    void reserve(const TiledMesh& mesh, std::size_t goals = 1);

    /// Lists the islands that can be reached from a spot, for reaches() and bounds().
    void explore(const TiledMesh& mesh, const Spot& from);
    [[nodiscard]] bool reaches(const TiledMesh& mesh, std::int32_t tile, std::uint32_t polygon) const {
        return isListed_[mesh.islandOf(tile, polygon)] != 0;
    }
    [[nodiscard]] Rect bounds(const TiledMesh& mesh) const;

    struct Way {
        std::span<const Waypoint> points;  ///< after the start; valid until the next call
        Vec3d end;                         ///< even if the points stop short
        float cost = 0;
        bool arrives = false;
        std::uint32_t goal = 0;  ///< which it leads to, or nearest to
        std::uint32_t work = 0;  ///< sites settled
    };
    struct Wishes {
        bool wantsPartial = true;  ///< if no goal can be reached, the way to the place that is nearest to any
        std::size_t mostPoints = std::numeric_limits<std::size_t>::max();
        /// Weighs the estimate. Many ways over open ground are nearly equal, and this spares trying them all.
        float greed = 1.015F;
    };
    /// The way to the nearest of some goals.
    Way find(const Terrain& terrain, const Spot& from, std::span<const Vec3d> goals, const Wishes& wishes);

private:
    /// A site that the start sees.
    struct Exit {
        std::uint32_t site;
        float cost;
    };

    /// Returns whether any goal can be reached.
    bool plantSeeds(const TiledMesh& mesh, const Spot& from, std::span<const Vec3d> goals);
    void plantStandIn(const TiledMesh& mesh, std::span<const Vec3d> goals);
    /// Drops the waypoints that a straight walk can skip, and returns how many are left.
    std::size_t straighten(const Terrain& terrain, Spot from, float total, std::size_t count,
                           std::size_t limit);

    Search search_;
    Array<Exit> exits_;
    Array<Waypoint> way_;
    Array<std::uint32_t> islands_;
    Array<std::uint8_t> isListed_;
    Array<Seed> seeds_;  ///< beside the goals; those that cannot be reached are nowhere
};

}  // namespace throng::detail::nav
