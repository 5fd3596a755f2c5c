// Giving characters another direction of gravity.
#include "core/crowd/commands.hpp"
#include "core/movement/gravity_scatter.hpp"
#include "core/movement/scatter.hpp"
#include "core/world/world_access.hpp"
#include "core/world/world_state.hpp"
#include "throng/scatterer.hpp"

namespace throng {

using namespace detail;

namespace {

/// Its ground may now lie another way.
void wakeIfStranded(WorldState& world, std::uint32_t id) {
    if (world.characters.isAsleep(id) && world.characters.record(id).stranded) world.wake(id);
}

}  // namespace

void WorldState::prepareForGravity() {
    if (hasGravity()) return;
    characters.addGravityBlocks();
    if (contacts.isInUse()) contacts.prepareForSolids(*this, 0);
}

Status World::setGravityDirection(std::span<const Character> characters, Strided<const Vec3> directions) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setGravityDirection", characters, directions);
    const auto check = [&]() -> Status {
        THRONG_TRY(checkOneEach("directions", directions.size(), characters.size(), false));
        THRONG_TRY(checkGravityDirections(directions));
        if (!areAllDown(directions)) state_->prepareForGravity();
        return {};
    };
    return forEachLane(*state_, characters, Needs::Nothing, check,
                       [&](const Lane& lane, std::uint32_t id, std::size_t i) {
                           const Vec3 up = upAgainst(directions[i]);
                           if (lane.gravity == nullptr || lane.get(lane.gravity->ownUp) == up) return;
                           lane.set(lane.gravity->ownUp, up);
                           wakeIfStranded(*state_, id);
                       });
}

Status World::setGravityVolumes(Strided<const GravityVolume> volumes) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setGravityVolumes", volumes);
    return guarded([&]() -> Status {
        Result<GravityVolumes> made = state_->gravityVolumes.with(volumes);
        THRONG_TRY(made.status());
        if (!volumes.empty()) state_->prepareForGravity();
        if (std::ranges::equal(made->all(), state_->gravityVolumes.all())) return {};
        state_->gravityVolumes = *std::move(made);
        const CharacterBlocks& asleep = state_->characters.asleep;
        for (std::size_t slot = asleep.size(); slot-- > 0;) wakeIfStranded(*state_, asleep.ids[slot]);
        return {};
    });
}

Status World::scatterUnderGravity(const CharacterDef& character, std::uint64_t seed,
                                  Strided<const Vec3> directions, const Boundsd& area,
                                  Strided<Vec3d> feet) const {
    return guarded(
        [&] { return detail::scatterUnderGravity(*state_, character, seed, directions, area, feet); });
}

Result<Scatterer> Scatterer::create(const World& world) {
    return guarded([&]() -> Result<Scatterer> {
        const detail::CrowdState& crowd = detail::WorldAccess::crowdOf(world);
        return Scatterer(
            makeOwned<detail::ScattererState>(crowd.context.allocator, crowd.levelState(), &crowd));
    });
}

}  // namespace throng
