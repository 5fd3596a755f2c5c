// The calls of navigation, and what joins it to the drives and the animator.
#include "throng/navigation.hpp"

#include "core/world/world_state.hpp"

namespace throng {

using namespace detail;

namespace {

Result<nav::Walker> walkerOfType(const WorldState& world, CharacterType type) {
    THRONG_TRY(world.traits.checkType(type));
    return nav::Walker::of(world.typeDefs[world.typeRows[type.index]]);
}

nav::Navigators::StaysPaused unlessEngaged(WorldState& world) {
    return [&world](std::uint32_t id) { return world.abilityFeed.slots().noteOrder(id); };
}

template <class Query>
Status queryMesh(const Result<NavMesh>& mesh, const Query& query) {
    return mesh ? query(*mesh) : mesh.status();
}

}  // namespace

Status WorldState::stepNavigation(float seconds) {
    Status fault = navigators.step(seconds);
    for (const auto& [id, clip, target] : navigators.clipRequests()) {
        const Character character = characters.handles().at(id);
        Status played = lock.admit(animator).setTargets({&character, 1}, "link",
                                                        {.positions = Strided<const Vec3d>(&target, 1)});
        if (played) played = lock.admit(animator).play({&character, 1}, {.clip = clip});
        if (played)
            navigators.setCrossingTime(
                id, animatorState().clips.row(static_cast<std::int32_t>(clip.index)).length);
        keepFirst(fault, std::move(played));
    }
    return fault;
}

Status World::navigate(std::span<const Character> characters, Strided<const Vec3d> goals,
                       const NavigateDef& def) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::navigate", characters, goals, def);
    return navigateCharacters(state_->navigators, state_->pursuit, characters, goals, {}, def,
                              unlessEngaged(*state_));
}

Status World::chase(std::span<const Character> characters, Strided<const Character> targets,
                    const NavigateDef& def) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::chase", characters, targets, def);
    return navigateCharacters(state_->navigators, state_->pursuit, characters, {}, targets, def,
                              unlessEngaged(*state_));
}

Navigation& World::navigation() { return state_->navigation; }
const Navigation& World::navigation() const { return state_->navigation; }

Status Navigation::configure(const NavigationDef& def) {
    THRONG_LOCK(world_.lock);
    const Recorded recorded(&world_.journal, "Navigation::configure", def);
    return guarded([&] { return world_.navigators.configure(def); });
}

Status Navigation::setSurfaceCosts(Strided<const SurfaceCost> surfaces) {
    THRONG_LOCK(world_.lock);
    const Recorded recorded(&world_.journal, "Navigation::setSurfaceCosts", surfaces);
    return guarded(
        [&] { return world_.navigators.setList({.surfaces = surfaces}, &nav::MeshOptions::surfaces); });
}

Status Navigation::setCostVolumes(Strided<const CostVolume> volumes) {
    THRONG_LOCK(world_.lock);
    const Recorded recorded(&world_.journal, "Navigation::setCostVolumes", volumes);
    return guarded(
        [&] { return world_.navigators.setList({.volumes = volumes}, &nav::MeshOptions::volumes); });
}

Status Navigation::setLinks(Strided<const NavLink> links) {
    THRONG_LOCK(world_.lock);
    const Recorded recorded(&world_.journal, "Navigation::setLinks", links);
    return guarded([&]() -> Status {
        for (std::size_t i = 0; i < links.size(); ++i) {
            const Status known = links[i].kind == LinkKind::Animation
                                     ? world_.animatorState().clips.check(links[i].clip, true)
                                     : Status();
            if (!known) return fail(known.code(), "link ", i, ": ", known.message());
        }
        return world_.navigators.setList({.links = links}, &nav::MeshOptions::links);
    });
}

Status Navigation::bake(CharacterType type) {
    THRONG_LOCK(world_.lock);
    const Recorded recorded(&world_.journal, "Navigation::bake", type);
    return guarded([&]() -> Status {
        const Result<nav::Walker> walker = walkerOfType(world_, type);
        THRONG_TRY(walker.status());
        return world_.navigators.meshes.add(world_.levelState(), {&*walker, 1});
    });
}

bool Navigation::isRebaking() const { return world_.navigators.meshes.isBehind(world_.levelState()); }

Status Navigation::read(std::span<const Character> characters, Strided<NavProgress> progress) const {
    return guarded([&]() -> Status {
        THRONG_TRY(world_.checkLive(characters));
        THRONG_TRY(checkOneEach("places for progress", progress.size(), characters.size(), false));
        for (std::size_t i = 0; i < characters.size(); ++i)
            progress.set(i, world_.navigators.progressOf(characters[i].index));
        return {};
    });
}

Result<NavMesh> Navigation::mesh(CharacterType type) const {
    return guarded([&]() -> Result<NavMesh> {
        const Result<nav::Walker> walker = walkerOfType(world_, type);
        THRONG_TRY(walker.status());
        const nav::Meshes& meshes = world_.navigators.meshes;
        const std::optional<std::uint32_t> index = meshes.find(*walker);
        if (!index)
            return invalid(
                "the type has no navigation mesh yet; bake one, or give one of its characters a goal");
        return nav::MeshAccess::wrap(meshes[*index], meshes.origin());
    });
}

Status Navigation::findPaths(CharacterType type, Strided<const Vec3d> from, Strided<const Vec3d> to,
                             Strided<Path> paths, Strided<PathPoint> points) const {
    return queryMesh(mesh(type), [&](const NavMesh& own) { return own.findPaths(from, to, paths, points); });
}

Status Navigation::distances(CharacterType type, Strided<const Vec3d> from, Strided<const Vec3d> to,
                             Strided<float> lengths) const {
    return queryMesh(mesh(type), [&](const NavMesh& own) { return own.distances(from, to, lengths); });
}

Status Navigation::reachable(CharacterType type, Strided<const Vec3d> from, Strided<const Vec3d> to,
                             Strided<bool> answers) const {
    return queryMesh(mesh(type), [&](const NavMesh& own) { return own.reachable(from, to, answers); });
}

Status Navigation::nearestPoints(CharacterType type, Strided<const Vec3d> points, float range,
                                 Strided<NavPoint> nearest) const {
    return queryMesh(mesh(type),
                     [&](const NavMesh& own) { return own.nearestPoints(points, range, nearest); });
}

Status Navigation::randomPoints(CharacterType type, Strided<const Vec3d> from, float radius,
                                std::uint64_t seed, Strided<NavPoint> points) const {
    return queryMesh(mesh(type),
                     [&](const NavMesh& own) { return own.randomPoints(from, radius, seed, points); });
}

Status Navigation::walkStraight(CharacterType type, Strided<const Vec3d> from, Strided<const Vec3d> to,
                                Strided<NavPoint> ends) const {
    return queryMesh(mesh(type), [&](const NavMesh& own) { return own.walkStraight(from, to, ends); });
}

}  // namespace throng
