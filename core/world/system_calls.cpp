// The world's calls that a system answers.
#include "core/contacts/queries.hpp"
#include "core/mask/mask_access.hpp"
#include "core/world/world_state.hpp"

namespace throng {

using namespace detail;

Status World::seek(std::span<const Character> characters, Strided<const Vec3d> goals, const SeekDef& def) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::seek", characters, goals, def);
    return state_->afterDrive(characters,
                              guarded([&] { return state_->pursuit.seek(*state_, characters, goals, def); }));
}

Status World::followRoute(std::span<const Character> characters, const RouteDef& def) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::followRoute", characters, def);
    return state_->afterDrive(characters,
                              guarded([&] { return state_->pursuit.followRoute(*state_, characters, def); }));
}

Status World::setBoundary(Strided<const BoundaryEdge> edges) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setBoundary", edges);
    return guarded([&]() -> Status {
        Crowding& crowding = state_->crowding;
        if (edges.size() <= kMaxAgents) reserveFor(crowding.boundary, edges.size());
        THRONG_TRY(crowding.solver.setBoundary(edges, state_->origin));
        crowding.boundary.resize(edges.size());
        for (std::size_t i = 0; i < edges.size(); ++i) crowding.boundary[i] = edges[i];
        return {};
    });
}

Status World::setHostPoses(std::span<const Character> characters, const HostPoses& poses) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setHostPoses", characters, poses);
    return guarded([&]() -> Status {
        WorldState& world = *state_;
        THRONG_TRY(checkPoses(poses.feet, poses.velocities, poses.yaws, characters.size()));
        THRONG_TRY(world.checkLive(characters));
        const std::size_t added = std::ranges::count_if(characters, [&](Character character) {
            return !world.characters.lane(character.index).has(simd::kHostDriven);
        });
        if (added > 0) {
            THRONG_TRY(world.hostDriven.reserve(added));
            world.crowding.reserve(world.scratch, world.characters.handles().indexLimit());
        }
        for (const Character character : characters) {
            if (world.characters.isAsleep(character.index)) world.sleep.wake(world, character.index);
        }
        world.hostDriven.setPoses(world, characters, poses);
        return {};
    });
}

Status World::release(std::span<const Character> characters) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::release", characters);
    return guarded([&] { return state_->hostDriven.release(*state_, characters); });
}

Result<CustomMode> World::addMode(const CustomModeDef& def) {
    THRONG_LOCK(state_->lock);
    return guarded([&] {
        Defined defined(&state_->journal, &Fingerprints::modes, "World::addMode", def);
        return defined.keepIfOk(state_->customModes.add(def));
    });
}

Status World::setActivation(const ActivationDef& def) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setActivation", def);
    return guarded([&] { return state_->sleep.setActivation(*state_, def); });
}

void World::clearActivation() {
    const ChangeHold held(state_->lock, __func__);
    if (!held) return held.noteIgnored();
    const Recorded recorded(&state_->journal, "World::clearActivation");
    state_->sleep.clearActivation();
}

Status World::setVolumes(Strided<const Volume> volumes) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setVolumes", volumes);
    return guarded([&]() -> Status {
        Result<Volumes> made = state_->volumes.with(volumes);
        THRONG_TRY(made.status());
        state_->volumes = *std::move(made);
        return {};
    });
}

AbilitySystem& World::abilities() { return state_->abilities; }
const AbilitySystem& World::abilities() const { return state_->abilities; }
Animator& World::animator() { return state_->animator; }
const Animator& World::animator() const { return state_->animator; }

Status World::setMask(Mask&& mask, const TrailDef& def) {
    THRONG_LOCK(state_->lock);
    return guarded([&]() -> Status {
        WorldState& world = *state_;
        if (def.completedEvent && world.abilities.nameOf(def.completedEvent).empty())
            return staleHandle(def.completedEvent, "the completion event's tag");
        THRONG_TRY(world.trails.start(world, std::move(mask), def));
        if (world.journal.isRecording) world.journal.recordMask(world);
        return {};
    });
}

std::optional<Mask> World::takeMask() {
    const ChangeHold held(state_->lock, __func__);
    if (!held) {
        held.noteIgnored();
        return std::nullopt;
    }
    const Recorded recorded(&state_->journal, "World::takeMask");
    if (state_->trails.mask) MaskAccess::setJournal(*state_->trails.mask, nullptr);
    return std::exchange(state_->trails.mask, std::nullopt);
}
Mask* World::mask() { return state_->trails.mask ? &*state_->trails.mask : nullptr; }
const Mask* World::mask() const { return state_->trails.mask ? &*state_->trails.mask : nullptr; }

const Octree& World::octree() const { return state_->octree; }

Status World::rebuildOctree() {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::rebuildOctree");
    return guarded([&] { return state_->rebuildOctree(); });
}

Character World::characterInOctree(std::uint32_t id) const { return state_->characterInOctree(id); }

Status World::read(std::span<const Character> characters, const ReadBuffers& buffers) const {
    return guarded([&] { return state_->read(characters, buffers); });
}

Status World::slideMoves(std::span<const Character> characters, Strided<const Vec3> moves,
                         Strided<SlidMove> results) const {
    return guarded([&] { return detail::slideMoves(*state_, characters, moves, results); });
}

float World::deepestOverlap() const { return detail::deepestOverlap(*state_); }

Status World::cast(Strided<const Cast> casts, Strided<CastHit> hits) const {
    return guarded([&] { return state_->cast(casts, hits); });
}

}  // namespace throng
