#include "io/scene/placer.hpp"

#include <algorithm>
#include <map>

#include "io/base/files.hpp"
#include "io/scene/level_center.hpp"
#include "io/scene/scene_mover.hpp"
#include "throng/geometry.hpp"
#include "throng/random.hpp"

namespace throng::io {
namespace {

bool isTurned(Vec3 gravity) { return gravity.x != 0 || gravity.y != 0 || gravity.z > 0; }
bool hasBody(const CharacterDef& character) { return character.solid || character.avoids; }

}  // namespace

std::uint64_t Placer::seedOf(std::size_t crowd) const { return randomBits(seed_, crowd); }

bool Placer::followsGravity(std::size_t crowd, const ScatterDef& def) const {
    return !def.around && !def.keepOut && !def.canReach &&
           (hasGravityVolumes_ || isTurned(crowds_[crowd].gravityDirection));
}

bool Placer::isPlanned(std::size_t crowd) const {
    const SceneCrowd& own = crowds_[crowd];
    return own.positions.empty() && own.count > 0 && !followsGravity(crowd, own.scatter);
}

Status Placer::noRoom(std::size_t crowd, std::size_t room) const {
    const SceneCrowd& own = crowds_[crowd];
    const ScatterDef& def = own.scatter;
    std::string ground = def.area ? "the area from " : "the level";
    if (def.area) {
        appendText(ground, def.area->min);
        appendText(ground += " to ", def.area->max);
    }
    std::string limits = def.keepOut ? " outside keep_out" : "";
    if (def.canReach) appendText(limits += " with a way to ", *def.canReach);
    if (followsGravity(crowd, def)) {
        limits += " against the crowd's gravity";
    } else if (hasGravityVolumes_) {
        limits += " where gravity is down (which around, keep_out and can_reach need)";
    }
    if (room == 0)
        return fail(ErrorCode::LimitExceeded, ground, " has nowhere to stand", limits,
                    ": it holds no free, walkable ground with room for a capsule of radius ",
                    own.character.radius, " and half height ", own.character.halfHeight, " cm");
    return fail(ErrorCode::LimitExceeded, ground, " has room", limits, " for only ", room, " of the crowd's ",
                own.count, " characters, who may not overlap");
}

Result<std::vector<Vec3d>> Placer::findRoom(World& world, std::size_t crowd, const ScatterDef& def,
                                            std::uint64_t seed, std::size_t count) {
    const SceneCrowd& own = crowds_[crowd];
    std::vector<Vec3d> feet(count);
    const auto place = [&]() -> Result<std::size_t> {
        if (followsGravity(crowd, def)) {
            constexpr Vec3d kToFloor = {2 * kFloorGap, 2 * kFloorGap, 2 * kFloorGap};
            const Boundsd area =
                def.area ? Boundsd{def.area->min - kToFloor, def.area->max + kToFloor} : Boundsd();
            return scatterer_.placeUnderGravity(own.character, seed, own.gravityDirection, area, feet);
        }
        if (isTurned(own.gravityDirection))
            return invalid(
                "around, keep_out and can_reach need gravity that is down; give area or positions");
        if (!def.canReach) return scatterer_.place(own.character, seed, feet, def);
        THRONG_TRY(world.navigation().bake(types_[crowd]));
        const Result<NavMesh> mesh = world.navigation().mesh(types_[crowd]);
        THRONG_TRY(mesh.status());
        return scatterer_.place(own.character, seed, feet, def, &*mesh);
    };
    const Result<std::size_t> room = place();
    THRONG_TRY(room.status());
    feet.resize(*room);
    return feet;
}

Result<std::vector<Vec3d>> Placer::gather(World& world, std::size_t crowd, const ScatterDef& def,
                                          const std::optional<Boundsd>& gathering, std::uint64_t seed,
                                          std::size_t count) {
    if (!gathering || !goesAnywhere(def)) return findRoom(world, crowd, def, seed, count);
    Result<std::vector<Vec3d>> feet = findRoom(world, crowd, {gathering}, seed, count);
    if (!feet || feet->size() == count) return feet;
    if (followsGravity(crowd, def)) return findRoom(world, crowd, def, seed, count);
    const ScatterDef outward = {.around = (gathering->min + gathering->max) * 0.5};
    const Result<std::vector<Vec3d>> further =
        findRoom(world, crowd, outward, randomBits(seed, 1), count - feet->size());
    THRONG_TRY(further.status());
    feet->insert(feet->end(), further->begin(), further->end());
    return feet;
}

Status Placer::occupyStarts(const Scene& scene) {
    scatterer_.reset();
    for (std::size_t i = 0; i < crowds_.size(); ++i)
        THRONG_TRY(
            locate(scatterer_.occupy(crowds_[i].character, starts_[i]), scene.source, crowds_[i].line));
    return {};
}

Status Placer::planStart(const Scene& scene, World& world, SpawnStats& stats) {
    seed_ = scene.world.seed;
    const Result<std::optional<Boundsd>> gathering = gatheringArea(scene, world.level(), scatterer_);
    THRONG_TRY(gathering.status());
    gathering_ = *gathering;
    stats.isGathered = gathering_.has_value();
    for (std::size_t i = 0; i < crowds_.size(); ++i) starts_[i] = crowds_[i].positions;
    if (std::ranges::none_of(crowds_, [](const SceneCrowd& own) { return own.positions.empty(); })) return {};
    THRONG_TRY(occupyStarts(scene));
    for (std::size_t i = 0; i < crowds_.size(); ++i) {
        if (!isPlanned(i)) continue;
        const SceneCrowd& own = crowds_[i];
        Result<std::vector<Vec3d>> feet = gather(world, i, own.scatter, gathering_, seedOf(i), own.count);
        THRONG_TRY(locate(feet.status(), scene.source, own.line));
        if (feet->size() < own.count) return planTightStart(scene, world, stats);
        starts_[i] = *std::move(feet);
    }
    return {};
}

/// Random spots leave gaps that a later crowd cannot use. So the crowds that ask for particular ground go
/// first, and the others of each size are placed as one, the widest first.
Status Placer::planTightStart(const Scene& scene, World& world, SpawnStats& stats) {
    gathering_.reset();
    stats.isGathered = false;
    for (std::size_t i = 0; i < crowds_.size(); ++i) starts_[i] = crowds_[i].positions;
    THRONG_TRY(occupyStarts(scene));
    using Size = std::tuple<float, float, float, std::uint32_t>;
    std::map<Size, std::vector<std::size_t>, std::greater<>> bySize;
    for (std::size_t i = 0; i < crowds_.size(); ++i) {
        if (!isPlanned(i)) continue;
        const SceneCrowd& own = crowds_[i];
        const CharacterDef& body = own.character;
        if (goesAnywhere(own.scatter) && hasBody(body)) {
            bySize[{body.radius, body.halfHeight, body.walkableFloorZ, body.collisionLayers}].push_back(i);
            continue;
        }
        Result<std::vector<Vec3d>> feet = findRoom(world, i, own.scatter, seedOf(i), own.count);
        THRONG_TRY(locate(feet && feet->size() < own.count ? noRoom(i, feet->size()) : feet.status(),
                          scene.source, own.line));
        starts_[i] = *std::move(feet);
    }
    for (const auto& [size, alike] : bySize) {
        const SceneCrowd& first = crowds_[alike.front()];
        std::size_t count = 0;
        for (const std::size_t i : alike) count += crowds_[i].count;
        Result<std::vector<Vec3d>> feet = findRoom(world, alike.front(), {}, seedOf(alike.front()), count);
        THRONG_TRY(locate(feet.status(), scene.source, first.line));
        if (feet->size() < count) {
            // The level is full. A scene that asked for no particular ground still plays.
            stats.overlapping += count - feet->size();
            feet->resize(count);
            THRONG_TRY(occupyStarts(scene));
            THRONG_TRY(locate(scatterer_.scatter(first.character, seedOf(alike.front()), *feet), scene.source,
                              first.line));
        }
        for (const std::size_t i : alike) {
            const std::span<const Vec3d> own = std::span(*feet).last(crowds_[i].count);
            starts_[i].assign(own.begin(), own.end());
            feet->resize(feet->size() - own.size());
        }
    }
    return {};
}

Result<std::vector<Vec3d>> Placer::takeStart(World& world, std::size_t crowd, SpawnStats& stats) {
    const SceneCrowd& own = crowds_[crowd];
    if (!starts_[crowd].empty() || own.count == 0) return std::exchange(starts_[crowd], {});
    Result<std::vector<Vec3d>> feet = gather(world, crowd, own.scatter, gathering_, seedOf(crowd), own.count);
    if (!feet || feet->size() == own.count) return feet;
    const std::size_t placed = feet->size();
    if (!goesAnywhere(own.scatter)) return noRoom(crowd, placed);
    stats.overlapping += own.count - placed;
    feet->resize(own.count);
    THRONG_TRY(
        world.scatterUnderGravity(withoutBody(own.character), randomBits(seedOf(crowd), 2),
                                  Strided<const Vec3>::repeat(own.gravityDirection, own.count - placed), {},
                                  std::span(*feet).subspan(placed)));
    return feet;
}

Status Placer::occupyAll(const Simulation& simulation) {
    const std::span<const Character> everyone = simulation.characters();
    std::vector<Vec3d> feet(everyone.size());
    std::vector<CharacterTraits> traits(everyone.size());
    THRONG_TRY(simulation.world().read(everyone, {.feet = feet}));
    THRONG_TRY(simulation.world().readTraits(everyone, traits));
    std::vector<std::vector<Vec3d>> bySize(crowds_.size());
    for (std::size_t i = 0; i < everyone.size(); ++i) {
        if (!traits[i].solid && !traits[i].avoids) continue;
        std::size_t crowd = *simulation.crowdOf(everyone[i]);
        if (types_[crowd] != traits[i].type) {
            const auto taken = std::ranges::find(types_, traits[i].type);
            if (taken != types_.end()) crowd = taken - types_.begin();
        }
        bySize[crowd].push_back(feet[i]);
    }
    for (std::size_t crowd = 0; crowd < crowds_.size(); ++crowd) {
        CharacterDef body = crowds_[crowd].character;
        body.solid = true;
        THRONG_TRY(scatterer_.occupy(body, bySize[crowd]));
    }
    return {};
}

Result<std::vector<Vec3d>> Placer::placeWave(Simulation& simulation, std::size_t crowd, const ScatterDef& def,
                                             Vec3d shift, std::uint64_t seed, std::size_t count) {
    scatterer_.reset();
    // Under another gravity the world knows who is there, and which way up.
    if (hasBody(crowds_[crowd].character) && !followsGravity(crowd, def)) THRONG_TRY(occupyAll(simulation));
    return gather(simulation.world(), crowd, def, SceneMover(shift).moved(gathering_), seed, count);
}

void putVacantFirst(std::vector<Vec3d>& positions, std::span<const Vec3d> standing, double reach) {
    std::multimap<GridCell, Vec3d> cells;
    for (const Vec3d feet : standing) cells.emplace(gridCellOf(feet, 2 * reach), feet);
    std::ranges::stable_partition(positions, [&](Vec3d at) {
        for (const Vec3d corner : {Vec3d{-1, -1, 0}, Vec3d{-1, 1, 0}, Vec3d{1, -1, 0}, Vec3d{1, 1, 0}}) {
            const auto [first, end] = cells.equal_range(gridCellOf(at + corner * reach, 2 * reach));
            if (std::any_of(first, end, [&](const auto& entry) { return length(entry.second - at) < reach; }))
                return false;
        }
        return true;
    });
}

}  // namespace throng::io
