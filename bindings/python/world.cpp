// Worlds and scenes.
#include "bindings/python/objects.hpp"
#include "throng/io/level_file.hpp"
#include "throng/io/scene_file.hpp"

namespace throng::python {

namespace {

struct PySimulation : PyWorld {
    std::vector<std::string> crowdNames;
};

PySimulation play(io::Scene scene, std::optional<std::size_t> characters, int threads, std::string_view isa,
                  bool profiles) {
    PySimulation made = {{{std::make_shared<Home>(threads, isa, profiles)}}};
    scene.world.runtime = made.home->runtime;
    if (characters) check(io::scaleCrowds(scene, *characters));
    for (const io::SceneCrowd& crowd : scene.crowds) made.crowdNames.push_back(crowd.name);
    made.home->simulation = made.run([&] { return io::Simulation::start(scene); });
    return made;
}

io::Scene sceneAt(const std::optional<std::filesystem::path>& path) {
    if (!path) return io::defaultScene();
    return io::isLevelFile(*path) ? io::sceneOnLevel(*path) : check(io::loadScene(*path));
}

void bindSimulation(nb::module_& module) {
    const auto characters = "characters"_a = nb::none();
    const auto listOf = [](std::span<const Character> list) {
        return toNumpy(std::vector(list.begin(), list.end()));
    };
    nb::class_<PySimulation, PyWorld>(module, "Simulation",
                                      "A world that plays a scene or a bare level; by default the battle.",
                                      traversesKept<PySimulation>())
        .def(
            "__init__",
            [](PySimulation* self, const std::optional<std::filesystem::path>& path,
               std::optional<std::size_t> count, int threads, std::string_view isa, bool profiles) {
                new (self) PySimulation(play(sceneAt(path), count, threads, isa, profiles));
            },
            "path"_a = nb::none(), nb::kw_only(), characters, "threads"_a = 0, "isa"_a = "auto",
            "profiles"_a = false)
        .def_static(
            "from_text",
            [](std::string_view toml, std::optional<std::size_t> count, int threads, std::string_view isa,
               bool profiles) {
                return play(check(io::parseScene(toml, "scene")), count, threads, isa, profiles);
            },
            "toml"_a, nb::kw_only(), characters, "threads"_a = 0, "isa"_a = "auto", "profiles"_a = false)
        .def(
            "tick",
            [](const PySimulation& self, std::uint64_t count) {
                for (; count > 0; --count) {
                    self.run([&] { return self.home->simulation->tick(); });
                    if (PyErr_CheckSignals() != 0) throw nb::python_error();
                }
            },
            "count"_a = 1, "Applies the scene's events that are due, and steps.")
        .def_prop_ro("ticks_done",
                     [](const PySimulation& self) {
                         return self.run([&] { return self.home->simulation->ticksDone(); });
                     })
        .def_prop_ro(
            "characters",
            [listOf](const PySimulation& self) { return listOf(self.home->simulation->characters()); },
            nb::rv_policy::automatic)
        .def(
            "crowd",
            [listOf](const PySimulation& self, std::string_view name) {
                const auto found = std::ranges::find(self.crowdNames, name);
                if (found == self.crowdNames.end())
                    refuse("the scene has no crowd named '" + std::string(name) + "'");
                return listOf(self.home->simulation->crowd(found - self.crowdNames.begin()));
            },
            "name"_a);
}

}  // namespace

WorldClass bindWorld(nb::module_& module) {
    const WorldDef defaults;
    WorldClass world(module, "World",
                     "A crowd on a level, which starts empty. Threads that share one take turns.",
                     traversesKept<PyWorld>());
    world
        .def(
            "__init__",
            [](PyWorld* self, std::uint64_t seed, int threads, std::string_view isa, float gravity,
               float fallOutDepth, bool sleeps, bool events, float terminalSpeed, float fluidFriction,
               float maxSubstep, int maxSubsteps, int neighbors, float avoidanceRate,
               const ArrayOrNone& origin, bool profiles) {
                const auto home = std::make_shared<Home>(threads, isa, profiles);
                const WorldDef def = {
                    .runtime = home->runtime,
                    .seed = seed,
                    .origin = origin.is_none() ? std::nullopt : std::optional(oneOf<Vec3d>(origin, "origin")),
                    .gravity = gravity,
                    .terminalSpeed = terminalSpeed,
                    .fallOutDepth = fallOutDepth,
                    .avoidanceNeighbors = neighbors,
                    .fluidFriction = fluidFriction,
                    .maxSubstep = maxSubstep,
                    .maxSubsteps = maxSubsteps,
                    .sleepsOverUnloadedGround = sleeps,
                    .movementEvents = events,
                    .avoidanceRate = avoidanceRate};
                home->ownWorld = check(World::create(check(Level::create(def.runtime)), def));
                new (self) PyWorld{{home}};
            },
            nb::kw_only(), "seed"_a = defaults.seed, "threads"_a = 0, "isa"_a = "auto",
            "gravity"_a = defaults.gravity, "fall_out_depth"_a = defaults.fallOutDepth,
            "sleeps_over_unloaded_ground"_a = false, "movement_events"_a = true,
            "terminal_speed"_a = defaults.terminalSpeed, "fluid_friction"_a = defaults.fluidFriction,
            "max_substep"_a = defaults.maxSubstep, "max_substeps"_a = defaults.maxSubsteps,
            "avoidance_neighbors"_a = defaults.avoidanceNeighbors,
            "avoidance_rate"_a = defaults.avoidanceRate, "origin"_a = nb::none(), "profiles"_a = false)
        .def("__len__", [](const PyWorld& self) { return self.with([](World& own) { return own.size(); }); })
        .def_prop_rw(
            "origin",
            [](const PyWorld& self) { return tupleOf(self.with([](World& own) { return own.origin(); })); },
            [](const PyWorld& self, const ArrayLike& origin) {
                self.with([at = oneOf<Vec3d>(origin, "origin")](World& own) { return own.setOrigin(at); });
            },
            "The octree and avoidance are most precise near it.")
        .def_prop_ro(
            "isa",
            [](const PyWorld& self) { return name(self.query([](const World& own) { return own.isa(); })); })
        .def_prop_ro(
            "octree", [](const PyWorld& self) { return PyOctree{{self.home}}; },
            "Those awake, as of the last step.")
        .def(
            "characters_in_octree",
            [](const PyWorld& self, const ArrayLike& ids) {
                const Input<std::uint32_t> given(ids, "ids");
                std::vector<Character> found(given.size());
                self.with([&](World& own) {
                    std::ranges::transform(given.all(), found.begin(),
                                           [&](std::uint32_t id) { return own.characterInOctree(id); });
                });
                return toNumpy(std::move(found));
            },
            "ids"_a);
    bindSimulation(module);
    return world;
}

}  // namespace throng::python
