// Changing a live character's traits, and what that means to each system.
#include "core/world/world_state.hpp"

namespace throng {

using namespace detail;

namespace {

template <class ChangeOf>
Status changeTraits(WorldState& world, std::span<const Character> characters, const Status& checked,
                    const ChangeOf& changeOf) {
    return guarded([&]() -> Status {
        THRONG_TRY(world.checkLive(characters));
        THRONG_TRY(checked);
        world.traits.change(characters, changeOf);
        return {};
    });
}

}  // namespace

void WorldState::prepareFor(const CharacterDef& type, std::size_t more) {
    if (type.avoids || crowding.isNeeded()) crowding.reserve(scratch, characters.handles().indexLimit(more));
    if (type.solid || contacts.isInUse()) contacts.prepareForSolids(*this, more);
}

void WorldState::countChange(const CharacterTraits& before, const CharacterTraits& after) {
    crowding.avoiders += std::size_t{after.avoids} - std::size_t{before.avoids};
    if (after.solid) contacts.putToUse();
}

Status World::setType(std::span<const Character> characters, CharacterType type) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setType", characters, type);
    return changeTraits(*state_, characters, state_->traits.checkType(type),
                        [&](std::size_t) { return TraitChange{.type = type}; });
}

Status World::setGroups(std::span<const Character> characters, Strided<const std::uint32_t> groups) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setGroups", characters, groups);
    return changeTraits(*state_, characters, checkOneEach("groups", groups.size(), characters.size(), false),
                        [&](std::size_t i) { return TraitChange{.groups = groups[i]}; });
}

Status World::setSolid(std::span<const Character> characters, bool solid) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setSolid", characters, solid);
    return changeTraits(*state_, characters, {}, [&](std::size_t) { return TraitChange{.solid = solid}; });
}

Status World::setAvoids(std::span<const Character> characters, bool avoids) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setAvoids", characters, avoids);
    return changeTraits(*state_, characters, {}, [&](std::size_t) { return TraitChange{.avoids = avoids}; });
}

Status World::readTraits(std::span<const Character> characters, Strided<CharacterTraits> traits) const {
    return guarded([&]() -> Status {
        THRONG_TRY(state_->checkLive(characters));
        THRONG_TRY(checkOneEach("traits", traits.size(), characters.size(), false));
        for (std::size_t i = 0; i < characters.size(); ++i)
            traits.set(i, state_->traits.of(characters[i].index));
        return {};
    });
}

}  // namespace throng
