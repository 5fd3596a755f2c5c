// Making a world.
#include "bindings/python/objects.hpp"

namespace throng::python {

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
