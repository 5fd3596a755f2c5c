#pragma once

#include "core/crowd/crowd_state.hpp"
#include "simd/drawing/kernels.hpp"

namespace throng::detail {

namespace zones {
inline constexpr ZoneSite kGait = {"gait", "animation", "characters"};
}

[[nodiscard]] simd::FigureView figuresOf(const CrowdState& crowd, const CharacterBlocks& blocks,
                                         float rewind);

/// Advances, reads and stores the crowd's gait blocks, if it has any.
class Gaits : public System {
public:
    explicit Gaits(Allocator& allocator) : beforeMove_(allocator) {}

    /// Where the move is to note how pieces have carried each character; null if that is not needed. May
    /// throw std::bad_alloc.
    [[nodiscard]] simd::BeforeMoveBlock* beforeMove(const CrowdState& crowd);
    /// Once nothing more will move anyone in this step. `replicas` may be null.
    static void advance(CrowdState& crowd, const simd::MoveArgs& move, const simd::PlayerView& players,
                        const simd::ReplicaBlock* replicas);
    static Status read(const CrowdState& crowd, std::span<const Character> characters, float rewind,
                       Strided<Gait> gaits);

    static void visitState(const Archive<Gaits>& archive, const Archive<CrowdState>& crowd);

private:
    Array<simd::BeforeMoveBlock> beforeMove_;
};

}  // namespace throng::detail
