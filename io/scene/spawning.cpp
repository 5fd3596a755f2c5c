// How a Simulation's characters come and go.
#include <algorithm>
#include <map>

#include "io/base/files.hpp"
#include "io/rules/rule_use.hpp"
#include "io/scene/environment.hpp"
#include "io/scene/members.hpp"
#include "io/scene/placer.hpp"
#include "io/scene/recurring_events.hpp"
#include "io/scene/scene_mover.hpp"
#include "throng/ability_system.hpp"
#include "throng/geometry.hpp"
#include "throng/io/simulation.hpp"
#include "throng/random.hpp"

namespace throng::io {

Status Simulation::spawnCrowds(const Scene& scene) {
    Result<Scatterer> scatterer = Scatterer::create(world_);
    THRONG_TRY(scatterer.status());
    placer_ = std::make_unique<Placer>(*std::move(scatterer), crowds_, types_, !scene.gravityVolumes.empty());
    THRONG_TRY(placer_->planStart(scene, world_, spawnStats_));
    const auto start = [&](std::size_t i) -> Status {
        const Result<std::vector<Vec3d>> feet = placer_->takeStart(world_, i, spawnStats_);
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
    if (std::ranges::count(events_, Action::Spawn, &SceneEvent::action) == 0) placer_.reset();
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

Result<std::vector<Vec3d>> Simulation::placesOfWave(const SceneEvent& event, std::size_t count) {
    const std::size_t index = *event.crowd;
    const SceneCrowd& own = crowds_[index];
    const SceneMover sinceStart(shift_);
    std::vector<Vec3d> posts =
        event.positions.empty() && !event.scatter ? sinceStart.moved(own.positions) : event.positions;
    if (posts.empty()) {
        const std::uint64_t key = randomBits(seed_, crowds_.size() + (&event - events_.data()));
        Result<std::vector<Vec3d>> feet =
            placer_->placeWave(*this, index, event.scatter.value_or(sinceStart.moved(own.scatter)), shift_,
                               randomBits(key, ticksDone_), count);
        if (feet) spawnStats_.leftOut += count - feet->size();
        return feet;
    }
    if (count >= posts.size()) return posts;
    feet_.resize(crowd(index).size());
    THRONG_TRY(world_.read(crowd(index), {.feet = feet_}));
    putVacantFirst(posts, feet_, 2 * own.character.radius);
    posts.resize(count);
    return posts;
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

    const Result<std::vector<Vec3d>> feet = placesOfWave(event, count);
    THRONG_TRY(feet.status());
    const Result<std::span<const Character>> members = spawn(index, *feet);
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
    recurring_->hear(events_, world_.abilities(), *roster_, ticksDone_ + 1);
    if (hasChanged) THRONG_TRY(followMembers());
    // Their kind has given them the crowd's tags, effects and abilities, which may have given them a drive.
    for (auto& [index, members] : summoned) {
        std::erase_if(members, [&](Character member) { return !world_.contains(member); });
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
