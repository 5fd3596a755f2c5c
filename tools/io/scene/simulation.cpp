#include "throng/io/simulation.hpp"

#include <algorithm>
#include <utility>

#include "throng/io/arena.hpp"
#include "tools/io/base/files.hpp"
#include "tools/io/base/random.hpp"

namespace throng::io {
namespace {

/// What a scene built in code may get wrong and the world would not notice.
Status checkScene(const Scene& scene) {
    THRONG_TRY(locate(detail::checkRange("the tick rate", scene.tickRate, kMinTickRate, kMaxTickRate),
                      scene.source));
    THRONG_TRY(
        locate(detail::checkRange("the number of characters", scene.characterCount(), 0, kMaxCharacters),
               scene.source));
    for (const SceneEvent& event : scene.events) {
        THRONG_TRY(locate(detail::checkRange("an event's time", event.time, 0, kMaxEventTime), scene.source,
                          event.line));
        if (event.crowd && *event.crowd >= scene.crowds.size()) {
            return locate(
                detail::invalid("an event is for crowd ", *event.crowd, "; there are ", scene.crowds.size()),
                scene.source, event.line);
        }
    }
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
    if (crowd.drive == Drive::Wander) return world_.wander(members);
    if (crowd.drive == Drive::Input)
        return world_.holdInput(members, Strided<const Vec3>::repeat(crowd.input, count));
    return {};
}

std::span<const Character> Simulation::crowd(std::size_t index) const {
    return characters().subspan(crowdStarts_[index], crowdStarts_[index + 1] - crowdStarts_[index]);
}

Status Simulation::apply(const SceneEvent& event) {
    const std::span<const Character> members = event.crowd ? crowd(*event.crowd) : characters();
    if (event.action == Action::Jump) return world_.jump(members);
    return world_.holdInput(members, Strided<const Vec3>::repeat(event.input, members.size()));
}

Status Simulation::tick() {
    while (eventsDone_ < events_.size() &&
           firstTickAtOrAfter(events_[eventsDone_].time, tickRate_) <= ticksDone_) {
        const SceneEvent& event = events_[eventsDone_++];
        THRONG_TRY(locate(apply(event), source_, event.line));
    }
    THRONG_TRY(world_.step(tickSeconds_));
    ++ticksDone_;
    return {};
}

}  // namespace throng::io
