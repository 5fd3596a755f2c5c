// Moving the world's origin, and moving the whole world.
#include "core/world/world_state.hpp"

namespace throng {

using namespace detail;

namespace {

Status checkShift(const WorldState& world, Vec3d offset) {
    if (!isWithin(offset, 2 * kMaxCoordinate))
        return invalid("the offset is ", offset, "; each part must be finite and within ",
                       2 * kMaxCoordinate);
    THRONG_TRY(checkPosition(world.origin + offset, "once shifted, the origin"));
    if (!world.level.empty())
        THRONG_TRY(checkBox(shifted(world.level.bounds(), offset), "the shifted level"));
    const CharacterStore& store = world.characters;
    for (std::uint32_t id = 0; id < store.handles().indexLimit(); ++id) {
        if (!store.handles().at(id)) continue;
        THRONG_TRY(
            checkPosition(store.lane(id).feet() + offset, "once shifted, the character with index ", id));
        THRONG_TRY(checkPosition(store.record(id).spawnFeet + offset,
                                 "once shifted, the spawn point of the character with index ", id));
    }
    for (const BoundaryEdge& edge : world.crowding.boundary) {
        for (const Vec3d end : {edge.from, edge.to})
            THRONG_TRY(checkPosition(end + offset, "once shifted, a point of the boundary"));
    }
    return {};
}

}  // namespace

Status World::setOrigin(Vec3d origin) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setOrigin", origin);
    return guarded([&]() -> Status {
        WorldState& world = *state_;
        THRONG_TRY(checkPosition(origin, "the origin"));
        Result<Sleep::Rebased> sleepers = world.sleep.rebase(world, origin);
        THRONG_TRY(sleepers.status());
        THRONG_TRY(world.crowding.solver.setBoundary(world.crowding.boundary, origin));
        world.sleep.adopt(*sleepers);
        world.origin = origin;
        world.characters.forgetRegions();  // who rests apart depends on how positions round
        return world.rebuildOctree();
    });
}

Status World::shift(Vec3d offset) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::shift", offset);
    return guarded([&]() -> Status {
        WorldState& world = *state_;
        THRONG_TRY(checkShift(world, offset));
        Result<Volumes> volumes = world.volumes.shiftedBy(offset);
        if (!volumes) return fail(volumes.status().code(), "once shifted, ", volumes.status().message());
        Result<GravityVolumes> gravity = world.gravityVolumes.with(world.gravityVolumes.all(), offset);
        if (!gravity) return fail(gravity.status().code(), "once shifted, ", gravity.status().message());

        // What is kept relative to the origin stays as it is.
        world.origin = world.origin + offset;
        world.volumes = *std::move(volumes);
        world.gravityVolumes = *std::move(gravity);
        world.levelState().shift(offset);
        world.characters.shift(offset);
        for (const SystemEntry& system : world.systems) system->shift(offset);
        return {};
    });
}

}  // namespace throng
