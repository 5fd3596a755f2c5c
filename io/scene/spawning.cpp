// How a Simulation's characters come and go.
#include <algorithm>
#include <map>

#include "io/base/files.hpp"
#include "io/rules/rule_use.hpp"
#include "io/scene/environment.hpp"
#include "io/scene/level_center.hpp"
#include "io/scene/members.hpp"
#include "io/scene/recurring_events.hpp"
#include "io/scene/scene_mover.hpp"
#include "throng/ability_system.hpp"
#include "throng/geometry.hpp"
#include "throng/io/simulation.hpp"
#include "throng/random.hpp"

namespace throng::io {
namespace {

/// Tells the scatterer of all who are solid or avoid now.
Status occupyAll(Scatterer& scatterer, const Simulation& simulation, std::span<const SceneCrowd> crowds,
                 std::span<const CharacterType> types) {
    const std::span<const Character> everyone = simulation.characters();
    std::vector<Vec3d> feet(everyone.size());
    std::vector<CharacterTraits> traits(everyone.size());
    THRONG_TRY(simulation.world().read(everyone, {.feet = feet}));
    THRONG_TRY(simulation.world().readTraits(everyone, traits));
    std::vector<std::vector<Vec3d>> bySize(crowds.size());
    for (std::size_t i = 0; i < everyone.size(); ++i) {
        if (!traits[i].solid && !traits[i].avoids) continue;
        std::size_t crowd = *simulation.crowdOf(everyone[i]);
        if (types[crowd] != traits[i].type) {
            const auto taken = std::ranges::find(types, traits[i].type);
            if (taken != types.end()) crowd = taken - types.begin();
        }
        bySize[crowd].push_back(feet[i]);
    }
    for (std::size_t crowd = 0; crowd < crowds.size(); ++crowd) {
        CharacterDef body = crowds[crowd].character;
        body.solid = true;
        THRONG_TRY(scatterer.occupy(body, bySize[crowd]));
    }
    return {};
}

Status noRoom(const SceneCrowd& crowd, std::size_t room) {
    const ScatterDef& def = crowd.scatter;
    std::string ground = def.area ? "the area from " : "the level";
    if (def.area) {
        appendText(ground, def.area->min);
        appendText(ground += " to ", def.area->max);
    }
    std::string limits = def.keepOut ? " outside keep_out" : "";
    if (def.canReach) appendText(limits += " with a way to ", *def.canReach);
    if (room == 0)
        return fail(ErrorCode::LimitExceeded, ground, " has nowhere to stand", limits,
                    ": it holds no free, walkable ground with room for a capsule of radius ",
                    crowd.character.radius, " and half height ", crowd.character.halfHeight, " cm");
    return fail(ErrorCode::LimitExceeded, ground, " has room", limits, " for only ", room, " of the crowd's ",
                crowd.count, " characters, who may not overlap");
}

}  // namespace

Status Simulation::findRoom(Scatterer& scatterer, std::size_t crowdIndex, const ScatterDef& def,
                            std::uint64_t seed, std::vector<Vec3d>& feet) {
    const SceneCrowd& own = crowds_[crowdIndex];
    const Vec3 gravity = own.gravityDirection;
    const bool isTurned = gravity.x != 0 || gravity.y != 0 || gravity.z > 0;
    if (def.around || def.keepOut || def.canReach) {
        if (isTurned)
            return invalid(
                "around, keep_out and can_reach need gravity that is down; give area or positions");
    } else if (isTurned || environment_->hasGravityVolumes()) {
        constexpr Vec3d kToFloor = {2 * kFloorGap, 2 * kFloorGap, 2 * kFloorGap};
        const Boundsd area =
            def.area ? Boundsd{def.area->min - kToFloor, def.area->max + kToFloor} : Boundsd();
        return world_.scatterUnderGravity(own.character, seed,
                                          Strided<const Vec3>::repeat(gravity, feet.size()), area, feet);
    }
    std::optional<NavMesh> mesh;
    if (def.canReach) {
        THRONG_TRY(world_.navigation().bake(types_[crowdIndex]));
        const Result<NavMesh> baked = world_.navigation().mesh(types_[crowdIndex]);
        THRONG_TRY(baked.status());
        mesh = *baked;
    }
    const Result<std::size_t> room = scatterer.place(own.character, seed, feet, def, mesh ? &*mesh : nullptr);
    if (room) feet.resize(*room);
    return room.status();
}

Result<std::vector<Vec3d>> Simulation::startingPlaces(Scatterer& scatterer, std::size_t crowdIndex,
                                                      const std::optional<Boundsd>& gathering) {
    const SceneCrowd& own = crowds_[crowdIndex];
    if (!own.positions.empty() || own.count == 0) return own.positions;
    const std::uint64_t seed = randomBits(seed_, crowdIndex);
    const bool isFree = goesAnywhere(own.scatter);
    std::vector<Vec3d> feet(own.count);
    THRONG_TRY(findRoom(scatterer, crowdIndex, isFree ? ScatterDef{gathering} : own.scatter, seed, feet));
    if (feet.size() < own.count && !isFree) return noRoom(own, feet.size());

    if (feet.size() < own.count && gathering) {
        std::vector<Vec3d> further(own.count - feet.size());
        const ScatterDef outward = {.around = (gathering->min + gathering->max) * 0.5};
        THRONG_TRY(findRoom(scatterer, crowdIndex, outward, randomBits(seed, 1), further));
        feet.insert(feet.end(), further.begin(), further.end());
    }
    // The level is full. A scene that asked for no particular ground still plays, and its crowd pushes apart.
    const std::size_t placed = feet.size();
    spawnStats_.overlapping += own.count - placed;
    feet.resize(own.count);
    THRONG_TRY(
        scatterer.scatter(withoutBody(own.character), randomBits(seed, 2), std::span(feet).subspan(placed)));
    return feet;
}

Status Simulation::spawnCrowds(const Scene& scene) {
    Result<Scatterer> scatterer = Scatterer::create(world_.level());
    THRONG_TRY(scatterer.status());
    const Result<std::optional<Boundsd>> gathering = gatheringArea(scene, world_.level(), *scatterer);
    THRONG_TRY(gathering.status());
    spawnStats_.isGathered = gathering->has_value();
    if (std::ranges::any_of(crowds_, [](const SceneCrowd& own) { return own.positions.empty(); })) {
        for (const SceneCrowd& own : crowds_) {
            if (!own.positions.empty())
                THRONG_TRY(locate(scatterer->occupy(own.character, own.positions), source_, own.line));
        }
    }
    const auto start = [&](std::size_t i) -> Status {
        const Result<std::vector<Vec3d>> feet = startingPlaces(*scatterer, i, *gathering);
        THRONG_TRY(feet.status());
        for (const Vec3d at : *feet)
            spawnStats_.start = joined(spawnStats_.start.value_or(Boundsd{at, at}), {at, at});
        THRONG_TRY(spawn(i, *feet).status());
        // Those that it chases may be yet to come.
        return ordersOf(i).drive == Drive::Navigate ? Status() : give(i, crowd(i));
    };
    for (std::size_t i = 0; i < crowds_.size(); ++i) THRONG_TRY(locate(start(i), source_, crowds_[i].line));
    for (std::size_t i = 0; i < crowds_.size(); ++i) {
        if (ordersOf(i).drive == Drive::Navigate)
            THRONG_TRY(locate(give(i, crowd(i)), source_, crowds_[i].line));
    }
    for (std::size_t i = 0; i < crowds_.size(); ++i) THRONG_TRY(endow(i, crowd(i)));
    roster_->markStart();
    worldSize_ = world_.size();
    return {};
}

Result<std::span<const Character>> Simulation::spawn(std::size_t crowdIndex, std::span<const Vec3d> feet) {
    if (feet.empty()) return std::span<const Character>();
    const SceneCrowd& own = crowds_[crowdIndex];
    std::vector<Character> members(feet.size());
    THRONG_TRY(world_.spawn({.type = types_[crowdIndex],
                             .feet = feet,
                             .velocities = forEach(members, own.velocity),
                             .yaws = forEach(members, own.yaw),
                             .gravityDirections = forEach(members, own.gravityDirection)},
                            members));
    roster_->add(crowdIndex, members);
    THRONG_TRY(prepare(crowdIndex, members));
    return crowd(crowdIndex).last(members.size());
}

Status Simulation::prepare(std::size_t crowdIndex, std::span<const Character> members) {
    const SceneCrowd& own = crowds_[crowdIndex];
    if (own.controlRotation)
        THRONG_TRY(world_.setControlRotation(members, forEach(members, *own.controlRotation)));
    return own.customMode ? world_.setMode(members, environment_->mode(*own.customMode)) : Status();
}

Status Simulation::endow(std::size_t crowdIndex, std::span<const Character> members) {
    for (const SceneEvent& event : crowds_[crowdIndex].endowment)
        THRONG_TRY(locate(useRules(event, members, {}, world_.abilities()), source_, event.line));
    return {};
}

Status Simulation::spawnWave(const SceneEvent& event) {
    const std::size_t index = *event.crowd;
    const SceneCrowd& own = crowds_[index];
    const bool refills = event.refills || (!event.count && event.positions.empty());
    const std::size_t limit = refills ? own.size() : own.maxCount;
    std::size_t count =
        std::min(limit - std::min(limit, crowd(index).size()), kMaxCharacters - world_.size());
    count = std::min(count, event.positions.empty() ? event.count.value_or(count) : event.positions.size());
    if (count == 0) return {};

    const SceneMover sinceStart(shift_);
    std::vector<Vec3d> feet =
        event.positions.empty() && !event.scatter ? sinceStart.moved(own.positions) : event.positions;
    const bool isScattered = feet.empty();
    if (event.positions.empty() && !isScattered) count = std::min(count, feet.size());
    feet.resize(count);
    if (isScattered) {
        // The level may have changed since the last wave.
        Result<Scatterer> scatterer = Scatterer::create(world_.level());
        THRONG_TRY(scatterer.status());
        if (own.character.solid || own.character.avoids)
            THRONG_TRY(occupyAll(*scatterer, *this, crowds_, types_));
        const std::uint64_t key = randomBits(seed_, crowds_.size() + (&event - events_.data()));
        THRONG_TRY(findRoom(*scatterer, index, event.scatter.value_or(sinceStart.moved(own.scatter)),
                            randomBits(key, ticksDone_), feet));
        spawnStats_.leftOut += count - feet.size();
    }
    const Result<std::span<const Character>> members = spawn(index, feet);
    THRONG_TRY(members.status());
    THRONG_TRY(give(index, *members));
    THRONG_TRY(endow(index, *members));
    noteNewMembers(index);
    return followMembers();
}

Status Simulation::remove(const SceneEvent& event) {
    const std::span<const Character> members = event.crowd ? crowd(*event.crowd) : characters();
    std::vector<Vec3d> feet(members.size());
    std::vector<std::uint32_t> tagCounts(members.size(), 1);
    THRONG_TRY(world_.read(members, {.feet = feet}));
    if (!event.use.name.empty()) {
        const Result<Tag> tag = world_.abilities().findTag(event.use.name);
        THRONG_TRY(tag ? world_.abilities().countTag(members, *tag, tagCounts) : tag.status());
    }
    const auto isInArea = [&](Vec3d at) {
        if (!event.scatter || !event.scatter->area) return true;
        const auto& [least, greatest] = *event.scatter->area;
        // As when they are scattered, the area may hold their floor.
        return at.x >= least.x && at.x <= greatest.x && at.y >= least.y && at.y <= greatest.y &&
               at.z >= least.z && at.z <= greatest.z + 2 * kFloorGap;
    };
    std::vector<Character> chosen;
    for (std::size_t i = 0; i < members.size() && chosen.size() < event.count.value_or(members.size()); ++i) {
        if (tagCounts[i] > 0 && isInArea(feet[i])) chosen.push_back(members[i]);
    }
    THRONG_TRY(world_.remove(chosen));
    return followMembers();
}

Status Simulation::followAbilities() {
    if (replayer_) {
        roster_->follow(characters());
        return {};
    }
    recurring_->hear(events_, world_.abilities(), *roster_, ticksDone_ + 1);
    std::map<std::size_t, std::vector<Character>> summoned;  // by crowd
    bool hasChanged = false;
    for (const AbilityEvent& event : world_.abilities().events()) {
        hasChanged =
            hasChanged || event.kind == AbilityEventKind::Removed || event.kind == AbilityEventKind::Spawned;
        // Any later kinds are the host's own.
        if (event.kind == AbilityEventKind::Spawned && event.serial < crowds_.size() && summons_ &&
            roster_->find(event.character) == nullptr)
            summoned[event.serial].push_back(event.character);
    }
    for (const auto& [index, members] : summoned) roster_->add(index, members);
    if (hasChanged) THRONG_TRY(followMembers());
    // Their kind has given them the crowd's tags, effects and abilities, which may have given them a drive.
    for (const auto& [index, members] : summoned) {
        THRONG_TRY(prepare(index, members));
        if (ordersOf(index).drive != Drive::Idle) THRONG_TRY(give(index, members));
        noteNewMembers(index);
    }
    return {};
}

Status Simulation::followMembers() {
    roster_->prune(world_);
    worldSize_ = world_.size();
    const bool regionsFollow =
        std::ranges::any_of(regions_, [](const SceneRegion& region) { return region.around.has_value(); });
    return regionsFollow ? activate() : Status();
}

void Simulation::noteNewMembers(std::size_t crowdIndex) {
    for (std::size_t chaser = 0; chaser < crowds_.size(); ++chaser) {
        if (std::ranges::count(ordersOf(chaser).chase, crowdIndex) > 0 &&
            std::ranges::count(staleChasers_, chaser) == 0)
            staleChasers_.push_back(chaser);
    }
}

Status Simulation::renewChases() {
    const auto ticksBetween = static_cast<std::uint64_t>(std::max(tickRate_ / 4, 1.0));
    if (ticksDone_ % ticksBetween != 0) return {};
    for (; !staleChasers_.empty(); staleChasers_.pop_back()) {
        const std::size_t chaser = staleChasers_.back();
        if (!ordersOf(chaser).chase.empty()) THRONG_TRY(give(chaser, crowd(chaser)));
    }
    return {};
}

}  // namespace throng::io
