#include "core/world/world_hold.hpp"

#include "core/mask/mask_access.hpp"
#include "core/world/world_access.hpp"
#include "core/world/world_state.hpp"

namespace throng::detail {

WorldHold::WorldHold(const WorldState& world, const char* call, ChangeHold::Use use)
    : world_(world.lock, call, use) {
    if (!world_ || world_.isAdmitted()) return;
    if (level_.emplace(world.levelState().lock, call, use) && world.trails.mask)
        mask_.emplace(MaskAccess::lockOf(*world.trails.mask), call, use);
}

const CrowdState& WorldAccess::crowdOf(const World& world) { return stateOf(world); }

std::array<Character, kMaxTouches> WorldAccess::touchesOf(const World& world, Character character) {
    return stateOf(world).contacts.touchesOf(stateOf(world), character.index);
}

ChangeLock& WorldAccess::lockOf(World& world) { return stateOf(world).lock; }

}  // namespace throng::detail
