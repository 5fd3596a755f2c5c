#pragma once

#include <optional>

#include "core/activation/zones.hpp"
#include "core/crowd/crowd_state.hpp"
#include "core/spatial/still_set.hpp"
#include "throng/morton.hpp"

namespace throng::detail {

/// Puts to sleep the characters that leave the active regions, and wakes those that the regions reach.
/// Those whom the level has left without ground sleep too, until it is back.
class Sleep : public System {
public:
    explicit Sleep(const Context& context);

    Status setActivation(CrowdState& crowd, const ActivationDef& def);
    void clearActivation();

    /// Before the move: strands those without ground, and wakes those whose ground has come or is moving, and
    /// those whom a piece has run into.
    void followLevel(CrowdState& crowd);
    /// After the move, and before the octree is rebuilt.
    void wakeThoseReached(CrowdState& crowd);
    /// After the octree is rebuilt.
    void settleThoseLeft(CrowdState& crowd);

    /// Wakes a sleeper without an event.
    void wake(CrowdState& crowd, std::uint32_t id);
    /// Also for a sleeper that is about to wake.
    void removeCharacter(CrowdState& crowd, std::uint32_t id) override;

    /// For a sleeper whose mode has been set.
    void noteFooting(bool wasOnGround, bool isOnGround) {
        sleepingWalkers_ += int{isOnGround} - int{wasOnGround};
    }

    /// What depends on the world's origin, made ready for a new one.
    struct Rebased {
        StillSet sleepers, stranded;
        std::optional<MortonGrid> grid;
    };
    [[nodiscard]] Result<Rebased> rebase(const CrowdState& crowd, Vec3d origin) const;
    void adopt(Rebased& rebased);
    /// For an origin that shifts along with everything else.
    void shift(Vec3d offset) override;

    static void visitState(const Archive<Sleep>& archive, const Archive<CrowdState>& crowd);

private:
    /// There must be room among the sleepers.
    void putToSleep(CrowdState& crowd, std::uint32_t id, bool stranded);
    Status wakeThoseDisturbed(CrowdState& crowd);
    [[nodiscard]] static bool isBeingPushed(const CrowdState& crowd, const ConstLane& lane);
    Status strand(CrowdState& crowd);
    Status findReached(const CrowdState& crowd);
    Status settle(CrowdState& crowd);

    bool active_ = false;
    bool groupsChanged_ = false;  ///< some sleepers may no longer be allowed to sleep
    std::uint32_t groups_ = 0;
    Array<ActiveRegion> regions_;
    Boundsd gridBox_;
    int gridDepth_ = 0;
    std::optional<MortonGrid> grid_;  ///< relative to the world's origin, as all below is

    StillSet sleepers_, stranded_;
    int sleepingWalkers_ = 0;

    // Scratch for a step.
    Array<Sphere> spheres_;
    Array<Bounds> boxes_;
    HitLists hits_;
    Array<std::uint32_t> ids_;
    Array<std::uint8_t> touched_;     ///< by id; all zero between steps
    Array<std::uint8_t> groundless_;  ///< by slot
};

}  // namespace throng::detail
