// Avoidance for agents that the host moves itself.
#include "bindings/python/records.hpp"

namespace throng::python {

namespace {

struct PyAvoidance : Resident {};

NumpyArray<float> steerAgents(const PyAvoidance& self, const ArrayLike& feet, const ArrayLike& velocities,
                              const ArrayLike& desired, float seconds, const ArrayOrNone& radii,
                              const ArrayOrNone& halfHeights, const ArrayOrNone& maxSpeeds,
                              const ArrayOrNone& maxAccelerations, const ArrayOrNone& groups,
                              const ArrayOrNone& ranges, const ArrayOrNone& horizons,
                              const ArrayOrNone& weights, const ArrayOrNone& avoidGroups,
                              const ArrayOrNone& ignoreGroups) {
    std::vector<AvoidanceAgent> agents(Input<Vec3>(feet, "feet").size());
    fillColumn(agents, &AvoidanceAgent::feet, feet, "feet");
    fillColumn(agents, &AvoidanceAgent::velocity, velocities, "velocities");
    fillColumn(agents, &AvoidanceAgent::wish, desired, "desired_velocities");
    fillColumn(agents, &AvoidanceAgent::radius, radii, "radii");
    fillColumn(agents, &AvoidanceAgent::halfHeight, halfHeights, "half_heights");
    fillColumn(agents, &AvoidanceAgent::maxSpeed, maxSpeeds, "max_speeds");
    fillColumn(agents, &AvoidanceAgent::maxAcceleration, maxAccelerations, "max_accelerations");
    fillColumn(agents, &AvoidanceAgent::groups, groups, "groups");
    std::vector<AvoidanceDef> defs(agents.size());
    fillColumn(defs, &AvoidanceDef::range, ranges, "ranges");
    fillColumn(defs, &AvoidanceDef::horizon, horizons, "horizons");
    fillColumn(defs, &AvoidanceDef::weight, weights, "weights");
    fillColumn(defs, &AvoidanceDef::avoidGroups, avoidGroups, "avoid_groups");
    fillColumn(defs, &AvoidanceDef::ignoreGroups, ignoreGroups, "ignore_groups");
    for (std::size_t i = 0; i < agents.size(); ++i) agents[i].def = defs[i];
    std::vector<Vec3> steered(agents.size());
    self.run([&] { return self.home->ownAvoidance->steer(agents, seconds, steered); });
    return toNumpy(std::move(steered));
}

}  // namespace

void bindAvoidance(nb::module_& module) {
    nb::class_<PyAvoidance>(module, "Avoidance", "Avoidance for agents that you move yourself.")
        .def(
            "__init__",
            [](PyAvoidance* self, int neighbors, int threads, std::string_view isa) {
                const auto home = std::make_shared<Home>(threads, isa);
                home->ownAvoidance = check(Avoidance::create(home->runtime, neighbors));
                new (self) PyAvoidance{{home}};
            },
            nb::kw_only(), "neighbors"_a = kDefaultAvoidanceNeighbors, "threads"_a = 0, "isa"_a = "auto")
        .def(
            "set_boundary",
            [](const PyAvoidance& self, const ArrayLike& starts, const ArrayLike& ends) {
                self.run([&, edges = edgesOf(starts, ends)] {
                    return self.home->ownAvoidance->setBoundary(edges);
                });
            },
            "starts"_a, "ends"_a)
        .def("steer", steerAgents, "feet"_a, "velocities"_a, "desired_velocities"_a, "seconds"_a,
             nb::kw_only(), "radii"_a = nb::none(), "half_heights"_a = nb::none(),
             "max_speeds"_a = nb::none(), "max_accelerations"_a = nb::none(), "groups"_a = nb::none(),
             "ranges"_a = nb::none(), "horizons"_a = nb::none(), "weights"_a = nb::none(),
             "avoid_groups"_a = nb::none(), "ignore_groups"_a = nb::none(),
             "The horizontal velocity at which each should move. What is left out is the default "
             "character's.");
}

}  // namespace throng::python
