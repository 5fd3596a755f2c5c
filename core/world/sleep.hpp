#pragma once

#include <optional>

#include "core/spatial/still_set.hpp"
#include "throng/morton.hpp"
#include "throng/world.hpp"

namespace throng::detail {

/// Puts to sleep the characters that leave the active regions, and wakes those that the regions reach.
class Sleep {
public:
    explicit Sleep(const Context& context);

    Status setActivation(WorldState& world, const ActivationDef& def);
    void clearActivation();

    /// After the move, and before the octree is rebuilt.
    void wakeThoseReached(WorldState& world);
    /// After the octree is rebuilt.
    void settleThoseLeft(WorldState& world);

    /// Wakes a sleeper without an event.
    void wake(WorldState& world, std::uint32_t id);
    /// For a sleeper that is about to wake or be removed.
    void forget(const WorldState& world, std::uint32_t id);

private:
    void placeRegions(const WorldState& world);
    Status findReached(const WorldState& world);
    Status settle(WorldState& world);

    bool active_ = false;
    bool groupsChanged_ = false;  ///< some sleepers may no longer be allowed to sleep
    std::uint32_t groups_ = 0;
    Array<ActiveRegion> regions_;
    std::optional<MortonGrid> grid_;  ///< relative to the world's origin, as all below is

    StillSet sleepers_;
    std::uint32_t sleepingWalkers_ = 0;

    // Scratch for a step.
    Array<Sphere> spheres_;
    Array<Bounds> boxes_;
    HitLists hits_;
    Array<std::uint32_t> ids_;
    Array<std::uint8_t> touched_;  ///< by id; all zero between steps
};

}  // namespace throng::detail
