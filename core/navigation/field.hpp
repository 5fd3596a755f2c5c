// The cost to one goal from everywhere, which all who have that goal share.
#pragma once

#include <atomic>

#include "core/navigation/goals.hpp"

namespace throng::detail::nav {

/// All that a field's contents follow from, besides its goal and the terrain.
struct FieldRecord {
    std::int32_t goal = -1;
    std::uint32_t version = 0;       ///< new whenever it starts afresh
    std::uint32_t work = 0;          ///< done since then
    std::uint32_t awaitedSteps = 0;  ///< for which it goes on growing
    float idleSeconds = 0;           ///< since it last grew
    bool isWhole = false;
    bool hasStandIns = false;  ///< for the islands that have no way to the goal
};

class CostField {
public:
    explicit CostField(Allocator& allocator)
        : search_(allocator),
          seeds_(allocator),
          firstInTile_(allocator),
          nextInTile_(allocator),
          hasWay_(allocator),
          islands_(allocator),
          standIns_(allocator) {}

    /// Whether it holds this version. No record has version 0.
    [[nodiscard]] bool holds(std::uint32_t version) const { return version_ == version; }
    void forget() { version_ = 0; }
    /// Empties it. After this it allocates nothing.
    void start(const TiledMesh& mesh, const FieldRecord& record, std::size_t targets);
    /// Goes on until it has done this much work in all, and returns whether it is whole.
    bool growTo(const Terrain& terrain, std::span<const Target> targets, std::uint32_t work);
    [[nodiscard]] std::uint32_t work() const { return work_; }

    /// The rest needs this.
    [[nodiscard]] bool isSeeded() const { return isSeeded_; }
    [[nodiscard]] bool hasWayFrom(std::uint32_t island) const { return hasWay_[island] != 0; }

    struct Choice {
        float cost = kNoWay;
        std::int32_t site = -1;  ///< the first on the way, or -1 if that is straight
        std::uint32_t seed = 0;  ///< a target's place, or past them for a stand-in
        bool isFinal = false;    ///< otherwise the field has yet to get this far
    };
    [[nodiscard]] Choice chooseFrom(const Terrain& terrain, const Spot& from) const;
    [[nodiscard]] const Seed& seed(std::uint32_t index) const { return seeds_[index]; }
    std::size_t trace(const TiledMesh& mesh, std::uint32_t site, std::span<Waypoint> way) const {
        return search_.trace(mesh, seeds_, site, way);
    }

    /// What its followers lacked in this step. Tasks set them.
    mutable std::uint8_t wasAwaited = 0, lackedStandIns = 0;

private:
    struct StandIn {
        Spot spot;
        double distance = kHuge;
    };

    void plant(const Terrain& terrain, const Seed& seed);
    void plantTarget(const Terrain& terrain, const Target& target);
    void considerStandIns(const TiledMesh& mesh, std::int32_t tile, std::span<const Target> targets);

    Search search_;
    Array<Seed> seeds_;
    Array<std::int32_t> firstInTile_, nextInTile_;  ///< lists of seeds
    Array<std::uint8_t> hasWay_;                    ///< by island
    Array<std::uint32_t> islands_;                  ///< that have
    Array<StandIn> standIns_;                       ///< by island, if they are wanted
    std::uint32_t version_ = 0, work_ = 0;
    std::size_t targetsDone_ = 0, tilesDone_ = 0, islandsDone_ = 0;
    bool isSeeded_ = false;
};

}  // namespace throng::detail::nav
