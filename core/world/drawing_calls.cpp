// What a renderer asks of a world.
#include "core/world/world_state.hpp"

namespace throng {

Status World::readGaits(std::span<const Character> characters, float rewind, Strided<Gait> gaits) const {
    return guarded([&] { return detail::Gaits::read(*state_, characters, rewind, gaits); });
}

Status World::cull(const CullDef& def, Strided<Instance> instances, Strided<DrawBand> bands) const {
    return guarded([&] { return state_->culler.cull(*state_, def, instances, bands); });
}

}  // namespace throng
