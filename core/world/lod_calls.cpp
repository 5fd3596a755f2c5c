// The calls of levels of detail, and who is exempt from them.
#include "core/world/world_state.hpp"

namespace throng {

using namespace detail;

void WorldState::scheduleSteps(float seconds) {
    // These are told what to do in each of the world's steps.
    const auto pin = [&](Character character) { Lods::pin(*this, character.index); };
    animatorState().sources.forEachUser(pin);
    if (animatorState().hasSupplied) animatorState().players.forEachSupplied(pin);
    if (hooks != nullptr) hooks->pinNetworked();
    lods.schedule(*this, seconds);
}

Status World::setViewpoints(Strided<const Vec3d> viewpoints, const LodDef& def) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setViewpoints", viewpoints, def);
    return guarded([&] { return state_->lods.setViewpoints(*state_, viewpoints, def); });
}

Status World::readLods(std::span<const Character> characters, Strided<CharacterLod> lods) const {
    return guarded([&] { return Lods::read(*state_, characters, lods); });
}

}  // namespace throng
