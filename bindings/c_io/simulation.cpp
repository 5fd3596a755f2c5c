// Scenes.
#include "throng/io/simulation.hpp"

#include "bindings/c_io/import.hpp"
#include "throng/io/scene_file.hpp"

struct throng_simulation : throng::c::Object {
    throng_simulation(throng_context& owner, throng::io::Scene&& played)
        : Object(owner),
          scene(std::move(played)),
          native(std::make_shared<throng::io::Simulation>(
              throng::c::take(throng::io::Simulation::start(scene)))),
          world(throng::c::makeObject<throng_world>(owner,
                                                    std::shared_ptr<throng::World>(native, &native->world())),
                throng_world_destroy) {}

    throng::io::Scene scene;
    std::shared_ptr<throng::io::Simulation> native;
    std::unique_ptr<throng_world, void (*)(throng_world*)> world;
};

namespace throng::c {
namespace {

throng_simulation* startSimulation(throng_context& context, io::Scene scene, std::uint32_t characters) {
    if (characters != 0) check(io::scaleCrowds(scene, characters));
    scene.world.runtime = context.runtime;
    return makeObject<throng_simulation>(context, std::move(scene));
}

template <class Named>
std::size_t indexOfNamed(const std::vector<Named>& all, std::string_view kind, std::string_view name) {
    const auto found = std::ranges::find(all, name, &Named::name);
    if (found != all.end()) return found - all.begin();
    std::vector<std::string_view> names;
    names.reserve(all.size());
    for (const Named& one : all) names.push_back(one.name);
    refuse(THRONG_ERROR_INVALID_ARGUMENT, "the scene has no ", kind, " named ", quote(name),
           names.empty() ? "" : "; the nearest is " + quote(nearestWord(name, names)));
}

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

throng_status throng_context_load_simulation(throng_context* context, const char* path, uint32_t characters,
                                             throng_simulation** simulation) {
    return onContext(context, [&](Call& /*call*/) {
        throng_simulation*& made = need(simulation, "simulation");
        const std::filesystem::path file = pathOf(path);
        made = startSimulation(
            *context, io::isLevelFile(file) ? io::sceneOnLevel(file) : take(io::loadScene(file)), characters);
    });
}

throng_status throng_context_parse_simulation(throng_context* context, const char* toml, const char* path,
                                              uint32_t characters, throng_simulation** simulation) {
    return onContext(context, [&](Call& /*call*/) {
        throng_simulation*& made = need(simulation, "simulation");
        made =
            startSimulation(*context, take(io::parseScene(needText(toml, "toml"), pathOf(path))), characters);
    });
}

throng_status throng_simulation_world(throng_simulation* simulation, throng_world** world) {
    return on(simulation, "simulation",
              [&](Call& /*call*/) { need(world, "world") = simulation->world.get(); });
}

throng_status throng_simulation_tick(throng_simulation* simulation) {
    if (simulation == nullptr) return on(simulation, "simulation", [](Call& /*call*/) {});
    // The world outlasts the step, and keeps this alive, even if a callback destroys the simulation.
    io::Simulation& own = *simulation->native;
    return onStep(simulation->world.get(), [&](Call& /*call*/) { return own.tick(); });
}

throng_status throng_simulation_ticks_done(const throng_simulation* simulation, uint64_t* ticks) {
    return on(simulation, "simulation",
              [&](Call& /*call*/) { need(ticks, "ticks") = simulation->native->ticksDone(); });
}

throng_status throng_simulation_tick_seconds(const throng_simulation* simulation, float* seconds) {
    return on(simulation, "simulation",
              [&](Call& /*call*/) { need(seconds, "seconds") = simulation->native->tickSeconds(); });
}

throng_status throng_simulation_characters(const throng_simulation* simulation, const char* crowd,
                                           const throng_character** characters, size_t* count) {
    return on(simulation, "simulation", [&](Call& /*call*/) {
        const io::Simulation& own = *simulation->native;
        const Characters members = crowd != nullptr
                                       ? own.crowd(indexOfNamed(simulation->scene.crowds, "crowd", crowd))
                                       : own.characters();
        need(count, "count");
        need(characters, "the place for the array") =
            reinterpret_cast<const throng_character*>(members.data());
        *count = members.size();
    });
}

throng_status throng_simulation_find_clip(const throng_simulation* simulation, const char* name,
                                          throng_clip* clip) {
    return on(simulation, "simulation", [&](Call& /*call*/) {
        const std::size_t index = indexOfNamed(simulation->scene.clips, "clip", needText(name, "name"));
        need(clip, "clip") = alike<throng_clip>(simulation->native->clip(index));
    });
}

throng_status throng_simulation_level_mesh(const throng_simulation* simulation, throng_level_mesh** mesh) {
    return on(simulation, "simulation", [&](Call& call) {
        throng_level_mesh*& made = need(mesh, "mesh");
        made = makeObject<throng_level_mesh>(call.context, take(io::makeLevelMesh(simulation->scene)));
    });
}

throng_status throng_simulation_encode(throng_simulation* simulation, const uint8_t** bytes, size_t* count) {
    if (simulation == nullptr) return on(simulation, "simulation", [](Call& /*call*/) {});
    return lendBytes(simulation->world.get(), bytes, count,
                     [&](ByteSink& sink) { return simulation->native->encode(sink); });
}

throng_status throng_simulation_decode(throng_simulation* simulation, const uint8_t* bytes, size_t count) {
    return on(simulation, "simulation", [&](Call& /*call*/) {
        return simulation->native->decode(listOf<const std::uint8_t>(bytes, count, "bytes"));
    });
}

void throng_simulation_destroy(throng_simulation* simulation) { destroyObject(simulation); }
