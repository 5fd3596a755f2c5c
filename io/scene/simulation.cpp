#include "throng/io/simulation.hpp"

#include <algorithm>
#include <utility>

#include "io/base/files.hpp"
#include "io/rules/rule_use.hpp"
#include "io/scene/environment.hpp"
#include "io/scene/lod_keys.hpp"
#include "io/scene/mask_keys.hpp"
#include "io/scene/members.hpp"
#include "io/scene/placer.hpp"
#include "io/scene/progress.hpp"
#include "io/scene/recurring_events.hpp"
#include "io/scene/scene_animations.hpp"
#include "io/scene/scene_checks.hpp"
#include "io/scene/scene_mover.hpp"

namespace throng::io {
namespace {

Result<World> makeWorld(const Scene& scene, Environment& environment) {
    Result<Level> level = environment.build(scene);
    THRONG_TRY(level.status());
    Result<World> world = World::create(*std::move(level), scene.world);
    THRONG_TRY(locate(world.status(), scene.source));
    THRONG_TRY(locate(environment.configure(scene, *world), scene.source));
    return world;
}

Status teleport(World& world, std::span<const Character> members, const SceneEvent& event) {
    const auto yaw = static_cast<float>(event.yaw.value_or(0));
    const std::vector<Vec3d> feet = roundRobin<Vec3d>(members, event.positions);
    TeleportDef def = {feet};
    if (event.yaw) def.yaws = forEach(members, yaw);
    if (event.velocity) def.velocities = forEach(members, *event.velocity);
    return world.teleport(members, def);
}

Status changeTraits(World& world, std::span<const Character> members, CharacterType type,
                    const TraitChange& change) {
    if (type) THRONG_TRY(world.setType(members, type));
    if (change.groups) THRONG_TRY(world.setGroups(members, forEach(members, *change.groups)));
    if (change.solid) THRONG_TRY(world.setSolid(members, *change.solid));
    return change.avoids ? world.setAvoids(members, *change.avoids) : Status();
}

/// An action from Jump to SetMode.
Status act(World& world, const Environment& environment, std::span<const Character> members,
           const SceneEvent& event) {
    const Vec3 vector = {static_cast<float>(event.vector.x), static_cast<float>(event.vector.y),
                         static_cast<float>(event.vector.z)};
    const Rotator rotation = {vector.x, vector.y, vector.z};
    switch (event.action) {
        case Action::Jump:
            return world.jump(members);
        case Action::StopJumping:
            return world.stopJumping(members);
        case Action::Crouch:
            return world.crouch(members);
        case Action::Stand:
            return world.stand(members);
        case Action::IgnoreInput:
            return world.ignoreInput(members);
        case Action::HeedInput:
            return world.ignoreInput(members, false);
        case Action::AddInput:
            return world.addInput(members, forEach(members, event.orders.input),
                                  {event.orders.relativeToControl, event.forced});
        case Action::Look:
            return world.addLook(members, forEach(members, rotation));
        case Action::SetControlRotation:
            return world.setControlRotation(members, forEach(members, rotation));
        case Action::SetRotation:
            return world.setRotation(members, forEach(members, rotation));
        case Action::SetVelocity:
            return world.setVelocity(members, forEach(members, vector));
        case Action::Impulse:
            return world.addImpulse(members, forEach(members, vector), event.impulse);
        case Action::Force:
            return world.addForce(members, forEach(members, vector));
        case Action::Launch:
            return world.launch(members, forEach(members, vector), event.launch);
        case Action::Teleport:
            return teleport(world, members, event);
        case Action::SetGravity:
            return world.setGravityDirection(members, forEach(members, vector));
        default:
            return event.customMode ? world.setMode(members, environment.mode(*event.customMode))
                                    : world.setMode(members, event.mode);
    }
}

bool repeats(const SceneEvent& event) {
    return event.duration > 0 && (event.action == Action::AddInput || event.action == Action::Look ||
                                  event.action == Action::Force || event.action == Action::Activate);
}

Status setUpNavigation(const Scene& scene, const SceneAnimations& animations, Navigation& navigation) {
    const SceneNavigation& own = scene.navigation;
    std::vector<NavLink> links = own.links;
    for (std::size_t i = 0; i < links.size(); ++i) {
        const std::optional<std::size_t> clip = i < own.linkClips.size() ? own.linkClips[i] : std::nullopt;
        links[i].clip = clip && *clip < scene.clips.size() ? animations.clip(*clip) : Clip();
    }
    THRONG_TRY(navigation.configure(own.def));
    THRONG_TRY(navigation.setSurfaceCosts(own.surfaces));
    THRONG_TRY(navigation.setCostVolumes(own.volumes));
    return navigation.setLinks(links);
}

}  // namespace

Result<Level> makeLevel(const Scene& scene) {
    return guarded([&] { return Environment().build(scene); });
}

Result<Mesh> makeLevelMesh(const Scene& scene) { return makeShapeMesh(scene, scene.level); }

Result<Mesh> makePieceMesh(const Scene& scene, std::size_t index) {
    return makeShapeMesh(scene, scene.pieces[index].shape);
}

Result<Simulation> Simulation::start(const Scene& scene) {
    return guarded([&]() -> Result<Simulation> {
        if (scene.recording) return replay(scene);
        THRONG_TRY(checkScene(scene));
        auto environment = std::make_unique<Environment>();
        Result<World> world = makeWorld(scene, *environment);
        THRONG_TRY(world.status());
        Simulation simulation(*std::move(world), std::move(environment), scene);
        THRONG_TRY(simulation.animations_->load(scene, simulation.world_.animator()));
        THRONG_TRY(simulation.addTypes(scene));
        THRONG_TRY(defineRules(scene, simulation.animations_->namedClips(scene), simulation.types_,
                               simulation.world_.abilities()));
        THRONG_TRY(layMask(scene, simulation.world_));
        THRONG_TRY(locate(setUpNavigation(scene, *simulation.animations_, simulation.world_.navigation()),
                          scene.source, scene.navigation.line));
        THRONG_TRY(simulation.spawnCrowds(scene));
        THRONG_TRY(locate(simulation.world_.setBoundary(scene.boundary), scene.source));
        THRONG_TRY(locate(simulation.activate(), scene.source));
        return simulation;
    });
}

Result<Simulation> Simulation::replay(const Scene& scene) {
    Result<Replayer> replayer = Replayer::open(scene.recording->bytes, scene.world.runtime,
                                               scene.mask ? scene.mask->mask.backend : MaskBackend::Cpu);
    THRONG_TRY(locate(replayer.status(), scene.source));
    Result<World> world = replayer->start();
    THRONG_TRY(locate(world.status(), scene.source));
    Simulation simulation(*std::move(world), std::make_unique<Environment>(), scene);
    simulation.replayer_ = *std::move(replayer);
    simulation.roster_->follow(simulation.characters());
    return simulation;
}

Simulation::Simulation(World world, std::unique_ptr<Environment> environment, const Scene& scene)
    : world_(std::move(world)),
      environment_(std::move(environment)),
      animations_(std::make_unique<SceneAnimations>()),
      source_(scene.source),
      tickRate_(scene.tickRate),
      tickSeconds_(static_cast<float>(1 / scene.tickRate)),
      crowds_(scene.crowds),
      regions_(scene.regions),
      seed_(scene.world.seed),
      summons_(scene.summons() && scene.rules.kinds.empty()),
      orderShifts_(scene.crowds.size()),
      roster_(std::make_unique<Roster>(scene.crowds.size())),
      orders_(scene.crowds.size()),
      hostVelocities_(scene.crowds.size()),
      events_(scene.events),
      fingerprint_(fingerprintOf(scene)),
      recording_(scene.recording),
      lod_(scene.recording ? std::nullopt : scene.lod) {
    std::ranges::stable_sort(events_, {}, &SceneEvent::time);
    recurring_ = std::make_unique<RecurringEvents>(events_, tickRate_);
}

Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Status Simulation::addTypes(const Scene& scene) {
    std::vector<bool> isTaken(scene.crowds.size(), scene.spawns());
    for (const SceneEvent& event : scene.events) {
        if (event.typeOf) isTaken[*event.typeOf] = true;
    }
    for (std::size_t i = 0; i < scene.crowds.size(); ++i) {
        const SceneCrowd& crowd = scene.crowds[i];
        const bool isUsed = crowd.size() > 0 || isTaken[i] ||
                            std::ranges::count(scene.tagTypes, crowd.name, &SceneTagType::crowd) > 0;
        const Result<CharacterType> type = isUsed ? world_.addType(crowd.character) : CharacterType();
        THRONG_TRY(locate(type.status(), scene.source, crowd.line));
        types_.push_back(*type);
    }
    return {};
}

Status Simulation::activate() {
    if (regions_.empty()) return {};
    std::vector<ActiveRegion> all;
    for (const SceneRegion& entry : SceneMover(shift_).moved(regions_)) {
        const Character nobody;
        for (const Character member : entry.around ? crowd(*entry.around) : std::span(&nobody, 1))
            all.emplace_back(entry.region).follows = member;
    }
    return world_.setActivation({.regions = all});
}

const Orders& Simulation::ordersOf(std::size_t crowdIndex) const {
    return orders_[crowdIndex] == 0 ? crowds_[crowdIndex].orders : events_[orders_[crowdIndex] - 1].orders;
}

Status Simulation::navigate(std::size_t crowdIndex, std::span<const Character> members,
                            const Orders& orders) {
    NavigateDef def = orders.navigate;
    def.nearest = def.nearest || !orders.chase.empty() || orders.goals.size() != crowds_[crowdIndex].size();
    if (orders.chase.empty() && def.nearest) return world_.navigate(members, orders.goals, def);
    if (orders.chase.empty()) return world_.navigate(members, roundRobin<Vec3d>(members, orders.goals), def);
    std::vector<Character> quarry;
    for (const std::size_t chased : orders.chase)
        quarry.insert(quarry.end(), crowd(chased).begin(), crowd(chased).end());
    return quarry.empty() ? world_.holdInput(members, forEach(members, Vec3()))
                          : world_.chase(members, quarry, def);
}

Status Simulation::give(std::size_t crowdIndex, std::span<const Character> members) {
    const Orders orders = SceneMover(shift_ - orderShifts_[crowdIndex]).moved(ordersOf(crowdIndex));
    if (orders.drive == Drive::Host) {
        hostVelocities_[crowdIndex] = orders.velocity;
        return moveHostDriven(members, orders.velocity, 0);
    }
    if (std::exchange(hostVelocities_[crowdIndex], std::nullopt)) THRONG_TRY(world_.release(members));
    switch (orders.drive) {
        case Drive::Wander:
            return world_.wander(members);
        case Drive::Seek:
            return world_.seek(members, roundRobin<Vec3d>(members, orders.goals), orders.seek);
        case Drive::Route:
            return world_.followRoute(
                members, {.waypoints = orders.waypoints, .loops = orders.loops, .seek = orders.seek});
        case Drive::Navigate:
            return navigate(crowdIndex, members, orders);
        case Drive::Velocity:
            return world_.requestVelocity(members, forEach(members, orders.velocity));
        default: {
            const Vec3 input = orders.drive == Drive::Input ? orders.input : Vec3();
            return world_.holdInput(members, forEach(members, input),
                                    {.relativeToControl = orders.relativeToControl});
        }
    }
}

Status Simulation::moveHostDriven(std::span<const Character> members, Vec3 velocity, float seconds) {
    feet_.resize(members.size());
    THRONG_TRY(world_.read(members, {.feet = feet_}));
    for (Vec3d& feet : feet_) feet = feet + Vec3d{velocity.x, velocity.y, velocity.z} * seconds;
    return world_.setHostPoses(members, {feet_, forEach(members, velocity)});
}

std::span<const Character> Simulation::characters() const {
    return replayer_ ? replayer_->characters() : roster_->all();
}

std::span<const Character> Simulation::crowd(std::size_t index) const {
    return replayer_ ? characters() : roster_->crowd(index);
}

std::optional<std::uint64_t> Simulation::idOf(Character character) const {
    const Roster::Entry* const entry = roster_->find(character);
    return entry != nullptr ? std::optional(entry->id) : std::nullopt;
}

std::optional<std::size_t> Simulation::crowdOf(Character character) const {
    const Roster::Entry* const entry = roster_->find(character);
    return entry != nullptr ? std::optional<std::size_t>(entry->crowd) : std::nullopt;
}

std::uint64_t Simulation::idLimit() const { return roster_->idLimit(); }

std::size_t Simulation::indexLimit() const {
    return replayer_ ? replayer_->info().indexLimit : roster_->indexLimit();
}

Placement Simulation::placement(std::size_t piece) const { return environment_->placement(piece); }

Clip Simulation::clip(std::size_t index) const { return animations_->clip(index); }

Status Simulation::apply(const SceneEvent& event) {
    if (!isForCrowd(event.action)) {
        THRONG_TRY(environment_->apply(event, world_, static_cast<double>(ticksDone_) / tickRate_));
        if (event.action == Action::Shift) shift_ = shift_ + event.vector;
        return {};
    }
    if (event.action == Action::Spawn) return spawnWave(event);
    if (event.action == Action::Remove) return remove(event);
    const std::size_t end = event.crowd ? *event.crowd + 1 : crowds_.size();
    for (std::size_t index = event.crowd.value_or(0); index < end; ++index) {
        if (event.action == Action::Order) {
            orders_[index] = &event - events_.data() + 1;
            orderShifts_[index] = shift_;
            THRONG_TRY(give(index, crowd(index)));
        } else if (event.action == Action::Change) {
            THRONG_TRY(changeTraits(world_, crowd(index),
                                    event.typeOf ? types_[*event.typeOf] : CharacterType(), event.change));
        } else if (event.action < Action::Play) {
            THRONG_TRY(act(world_, *environment_, crowd(index), event));
        } else if (usesRules(event.action)) {
            const auto others = event.use.others ? crowd(*event.use.others) : std::span<const Character>();
            THRONG_TRY(useRules(event, crowd(index), others, world_.abilities()));
        } else {
            THRONG_TRY(animations_->apply(event, crowd(index), *this, *environment_));
        }
    }
    return {};
}

Status Simulation::applyDueEvents() {
    const auto applyAt = [&](std::size_t index) {
        return locate(apply(events_[index]), source_, events_[index].line);
    };
    std::erase_if(lasting_, [&](std::size_t index) {
        return firstTickAtOrAfter(events_[index].time + events_[index].duration, tickRate_) <= ticksDone_;
    });
    for (const std::size_t index : lasting_) THRONG_TRY(applyAt(index));
    while (eventsDone_ < events_.size() &&
           firstTickAtOrAfter(events_[eventsDone_].time, tickRate_) <= ticksDone_) {
        const std::size_t index = eventsDone_++;
        if (events_[index].recurrence) continue;
        if (repeats(events_[index])) lasting_.push_back(index);
        THRONG_TRY(applyAt(index));
    }
    for (const std::size_t index : recurring_->takeDue(events_, ticksDone_)) THRONG_TRY(applyAt(index));
    return {};
}

Status Simulation::tick() {
    return guarded([&]() -> Status {
        // The host may have removed some of the scene's characters.
        if (!replayer_ && world_.size() != worldSize_) THRONG_TRY(followMembers());
        THRONG_TRY(applyDueEvents());
        THRONG_TRY(locate(renewChases(), source_));
        THRONG_TRY(environment_->advance(world_, static_cast<double>(ticksDone_ + 1) / tickRate_));
        for (std::size_t index = 0; index < hostVelocities_.size(); ++index) {
            if (hostVelocities_[index])
                THRONG_TRY(moveHostDriven(crowd(index), *hostVelocities_[index], tickSeconds_));
        }
        if (lod_) {
            const auto viewers = lod_->around ? crowd(*lod_->around) : std::span<const Character>();
            THRONG_TRY(locate(placeViewpoints(*lod_, shift_, viewers, world_, feet_), source_, lod_->line));
        }
        const Status stepped = replayer_ ? replayer_->tick(world_) : world_.step(tickSeconds_);
        // A step that fails is still completed.
        const Status followed = followAbilities();
        THRONG_TRY(locate(stepped ? followed : stepped, source_));
        ++ticksDone_;
        return {};
    });
}

}  // namespace throng::io
