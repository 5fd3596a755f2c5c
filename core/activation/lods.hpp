// Levels of detail.
//
// A distant character takes one long step that puts it ahead of the world's clock, and then waits for the
// world to catch up. Read-back shows it as far along that step as the world has come.
#pragma once

#include "core/activation/zones.hpp"
#include "core/crowd/crowd_state.hpp"
#include "simd/world/lods.hpp"

namespace throng::detail {

class Lods : public System {
public:
    explicit Lods(Allocator& allocator) : viewpoints_(allocator), relative_(allocator) {}

    /// May throw std::bad_alloc.
    Status setViewpoints(CrowdState& crowd, Strided<const Vec3d> viewpoints, const LodDef& def);
    static Status read(const CrowdState& crowd, std::span<const Character> characters,
                       Strided<CharacterLod> lods);

    /// It has viewpoints, or someone has yet to return to the world's step.
    [[nodiscard]] bool isInUse(const CrowdState& crowd) const {
        return !viewpoints_.empty() || crowd.lodStepSeconds > 0;
    }
    /// Takes one who is ahead back to where read-back shows it, so that it is due in the next step.
    static void cutShort(CrowdState& crowd, std::uint32_t id);
    /// Just before schedule(): takes it back likewise, and it takes that step at the full level.
    static void pin(CrowdState& crowd, std::uint32_t id);
    /// Fills crowd.steps.
    void schedule(CrowdState& crowd, float seconds);

    void reserveCharacters(const CrowdState& crowd, std::size_t more) override;
    void shift(Vec3d offset) override;
    static void visitState(const Archive<Lods>& archive, const Archive<CrowdState>& crowd);

private:
    [[nodiscard]] simd::LodArgs argsFor(CrowdState& crowd, float seconds);

    Array<Vec3d> viewpoints_;
    LodDef def_;
    float reducedPhase_ = 0, farPhase_ = 0;  ///< see simd::LodBand
    Array<simd::Viewpoint> relative_;        ///< scratch
};

}  // namespace throng::detail
