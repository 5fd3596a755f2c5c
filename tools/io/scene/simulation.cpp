#include "throng/io/simulation.hpp"

#include <algorithm>
#include <utility>

#include "throng/io/arena.hpp"
#include "tools/io/base/files.hpp"
#include "tools/io/base/random.hpp"
#include "tools/io/scene/mask_keys.hpp"

namespace throng::io {
namespace {

Status checkGoals(const Orders& orders, const SceneCrowd& crowd) {
    if (orders.drive != Drive::Seek || orders.goals.size() == 1 || orders.goals.size() == crowd.size())
        return {};
    return detail::invalid("there are ", orders.goals.size(), " goals for ", crowd.size(),
                           " characters; give one, or one each");
}

/// What the world would not notice, or only once an event came due.
Status checkScene(const Scene& scene) {
    THRONG_TRY(locate(detail::checkRange("the tick rate", scene.tickRate, kMinTickRate, kMaxTickRate),
                      scene.source));
    THRONG_TRY(
        locate(detail::checkRange("the number of characters", scene.characterCount(), 0, kMaxCharacters),
               scene.source));
    const auto checkCrowd = [&](std::string_view what, std::optional<std::size_t> crowd, std::size_t line) {
        if (!crowd || *crowd < scene.crowds.size()) return Status();
        return locate(detail::invalid(what, " is for crowd ", *crowd, "; there are ", scene.crowds.size()),
                      scene.source, line);
    };
    for (const SceneEvent& event : scene.events) {
        THRONG_TRY(locate(detail::checkRange("an event's time", event.time, 0, kMaxEventTime), scene.source,
                          event.line));
        THRONG_TRY(checkCrowd("an event", event.crowd, event.line));
        for (std::size_t crowd = 0; event.action == Action::Order && crowd < scene.crowds.size(); ++crowd) {
            if (event.crowd.value_or(crowd) != crowd) continue;
            THRONG_TRY(locate(checkGoals(event.orders, scene.crowds[crowd]), scene.source, event.line));
        }
    }
    for (const SceneCrowd& crowd : scene.crowds)
        THRONG_TRY(locate(checkGoals(crowd.orders, crowd), scene.source, crowd.line));
    for (const SceneRegion& region : scene.regions)
        THRONG_TRY(checkCrowd("a region", region.around, region.line));
    return {};
}

Result<Level> bakeLevel(const Mesh& mesh, const Runtime& runtime) {
    Result<Level> level = Level::create(runtime);
    if (!level || mesh.indices.empty()) return level;
    const Result<Piece> piece = Piece::bake(mesh.triangles(), runtime.allocator);
    THRONG_TRY(piece.status());
    THRONG_TRY(level->add(*piece).status());
    return level;
}

Result<World> makeWorld(const Scene& scene) {
    const Result<Mesh> mesh = makeLevelMesh(scene);
    THRONG_TRY(mesh.status());
    Result<Level> level = bakeLevel(*mesh, scene.world.runtime);
    THRONG_TRY(locate(level.status(), scene.source, scene.level.line));
    Result<World> world = World::create(*std::move(level), scene.world);
    THRONG_TRY(locate(world.status(), scene.source));
    THRONG_TRY(layMask(scene, *world));
    return world;
}

Status addShapes(Mesh& mesh, const Scene& scene) {
    if (scene.level.arena) {
        const Result<Mesh> arena = makeArena(scene.characterCount(), scene.world.seed);
        THRONG_TRY(arena.status());
        THRONG_TRY(mesh.add(arena->triangles()));
    }
    for (const BoxDef& box : scene.level.boxes) THRONG_TRY(mesh.add(box));
    return {};
}

}  // namespace

Result<Mesh> makeLevelMesh(const Scene& scene) {
    const SceneLevel& level = scene.level;
    Result<Mesh> mesh = level.mesh.empty() ? Mesh() : loadLevelMesh(level.mesh, level.meshImport);
    if (!mesh) return level.mesh == scene.source ? mesh : locate(mesh.status(), scene.source, level.line);
    THRONG_TRY(locate(addShapes(*mesh, scene), scene.source, level.line));
    return mesh;
}

Result<Simulation> Simulation::start(const Scene& scene) {
    return detail::guarded([&]() -> Result<Simulation> {
        THRONG_TRY(checkScene(scene));
        Result<World> world = makeWorld(scene);
        THRONG_TRY(world.status());
        Simulation simulation(*std::move(world), scene);
        for (std::size_t i = 0; i < scene.crowds.size(); ++i) {
            const SceneCrowd& crowd = scene.crowds[i];
            THRONG_TRY(
                locate(simulation.spawn(crowd, deriveSeed(scene.world.seed, i)), scene.source, crowd.line));
        }
        THRONG_TRY(locate(simulation.world_.setBoundary(scene.boundary), scene.source));
        THRONG_TRY(locate(simulation.activate(scene.regions), scene.source));
        return simulation;
    });
}

Simulation::Simulation(World world, const Scene& scene)
    : world_(std::move(world)),
      source_(scene.source),
      tickRate_(scene.tickRate),
      tickSeconds_(static_cast<float>(1 / scene.tickRate)),
      events_(scene.events) {
    std::ranges::stable_sort(events_, {}, &SceneEvent::time);
}

Status Simulation::spawn(const SceneCrowd& crowd, std::uint64_t seed) {
    const std::size_t count = crowd.size();
    characters_.resize(characters_.size() + count);
    crowdStarts_.push_back(characters_.size());
    glides_.emplace_back();
    if (count == 0) return {};

    const Result<CharacterType> type = world_.addType(crowd.character);
    THRONG_TRY(type.status());
    std::vector<Vec3d> feet = crowd.positions;
    if (feet.empty()) {
        feet.resize(count);
        THRONG_TRY(world_.level().scatter(crowd.character, seed, feet));
    }
    const std::span<Character> members = std::span(characters_).last(count);
    THRONG_TRY(world_.spawn({.type = *type,
                             .feet = feet,
                             .velocities = Strided<const Vec3>::repeat(crowd.velocity, count),
                             .yaws = Strided<const float>::repeat(crowd.yaw, count)},
                            members));
    return give(glides_.size() - 1, crowd.orders);
}

Status Simulation::activate(std::span<const SceneRegion> regions) {
    if (regions.empty()) return {};
    std::vector<ActiveRegion> all;
    for (const SceneRegion& entry : regions) {
        const Character nobody;
        for (const Character member : entry.around ? crowd(*entry.around) : std::span(&nobody, 1))
            all.emplace_back(entry.region).follows = member;
    }
    return world_.setActivation({.regions = all});
}

Status Simulation::give(std::size_t crowdIndex, const Orders& orders) {
    const std::span<const Character> members = crowd(crowdIndex);
    const std::size_t count = members.size();
    if (orders.drive == Drive::Host) {
        glides_[crowdIndex] = orders.velocity;
        return glide(members, orders.velocity, 0);
    }
    if (std::exchange(glides_[crowdIndex], std::nullopt)) THRONG_TRY(world_.release(members));
    switch (orders.drive) {
        case Drive::Wander:
            return world_.wander(members);
        case Drive::Seek:
            return world_.seek(members,
                               orders.goals.size() == 1 ? Strided<const Vec3d>::repeat(orders.goals[0], count)
                                                        : orders.goals,
                               orders.seek);
        case Drive::Route:
            return world_.followRoute(
                members, {.waypoints = orders.waypoints, .loops = orders.loops, .seek = orders.seek});
        case Drive::Velocity:
            return world_.requestVelocity(members, Strided<const Vec3>::repeat(orders.velocity, count));
        default: {
            const Vec3 input = orders.drive == Drive::Input ? orders.input : Vec3();
            return world_.holdInput(members, Strided<const Vec3>::repeat(input, count));
        }
    }
}

Status Simulation::glide(std::span<const Character> members, Vec3 velocity, float seconds) {
    feet_.resize(members.size());
    THRONG_TRY(world_.read(members, {.feet = feet_}));
    for (Vec3d& feet : feet_) feet = feet + Vec3d{velocity.x, velocity.y, velocity.z} * seconds;
    return world_.setHostPoses(members, {feet_, Strided<const Vec3>::repeat(velocity, members.size())});
}

std::span<const Character> Simulation::crowd(std::size_t index) const {
    return characters().subspan(crowdStarts_[index], crowdStarts_[index + 1] - crowdStarts_[index]);
}

Status Simulation::apply(const SceneEvent& event) {
    if (event.action == Action::Jump) return world_.jump(event.crowd ? crowd(*event.crowd) : characters());
    if (event.crowd) return give(*event.crowd, event.orders);
    for (std::size_t index = 0; index < glides_.size(); ++index) THRONG_TRY(give(index, event.orders));
    return {};
}

Status Simulation::tick() {
    return detail::guarded([&]() -> Status {
        while (eventsDone_ < events_.size() &&
               firstTickAtOrAfter(events_[eventsDone_].time, tickRate_) <= ticksDone_) {
            const SceneEvent& event = events_[eventsDone_++];
            THRONG_TRY(locate(apply(event), source_, event.line));
        }
        for (std::size_t index = 0; index < glides_.size(); ++index) {
            if (glides_[index]) THRONG_TRY(glide(crowd(index), *glides_[index], tickSeconds_));
        }
        THRONG_TRY(world_.step(tickSeconds_));
        ++ticksDone_;
        return {};
    });
}

}  // namespace throng::io
