// Spawning, steering and reading characters.
#include "bindings/python/objects.hpp"

namespace throng::python {

namespace {

using List = std::span<const Character>;

void bindAction(WorldClass& world, const char* name, Status (World::*act)(List)) {
    world.def(
        name,
        [act](const PyWorld& self, const ArrayLike& characters) {
            const Characters who(characters);
            self.with([&](World& own) { return (own.*act)(who.all()); });
        },
        "characters"_a);
}

/// act(world, characters, values), for a value each or one for all.
template <class T, class Act>
void bindSetter(WorldClass& world, const char* name, const char* what, Act act) {
    world.def(
        name,
        [act, what](const PyWorld& self, const ArrayLike& characters, const ArrayLike& values) {
            const Characters who(characters);
            const Input<T> given(values, what, who.size());
            self.with([&](World& own) { return std::invoke(act, own, who.all(), given.each()); });
        },
        "characters"_a, nb::arg(what));
}

template <class Def>
void bindPoser(WorldClass& world, const char* name, Status (World::*pose)(List, const Def&),
               const char* help) {
    world.def(
        name,
        [pose](const PyWorld& self, const ArrayLike& characters, const ArrayLike& feet,
               const ArrayOrNone& velocities, const ArrayOrNone& yaws) {
            const Characters who(characters);
            const Input<Vec3d> at(feet, "feet", who.size());
            const Input<Vec3> moving(velocities, "velocities", who.size());
            const Input<float> facing(yaws, "yaws", who.size());
            self.with([&](World& own) {
                return (own.*pose)(who.all(), {at.each(), moving.each(), facing.each()});
            });
        },
        "characters"_a, "feet"_a, "velocities"_a = nb::none(), "yaws"_a = nb::none(), help);
}

template <bool kBlends = false, class T>
void bindReader(WorldClass& world, const char* name, Strided<T> ReadBuffers::* field) {
    const auto read = [field](const PyWorld& self, const ArrayLike& characters, float interpolation) {
        const Characters who(characters);
        std::vector<T> values(who.size());
        ReadBuffers buffers = {.interpolation = interpolation};
        buffers.*field = values;
        self.with([&](World& own) { return own.read(who.all(), buffers); });
        return toNumpy(std::move(values));
    };
    if constexpr (kBlends) {
        world.def(name, read, "characters"_a, "interpolation"_a = 1.0F,
                  "Blended from the last step's start, at 0, to its end.");
    } else {
        world.def(
            name,
            [read](const PyWorld& self, const ArrayLike& characters) { return read(self, characters, 1); },
            "characters"_a);
    }
}

void bindSpawning(WorldClass& world) {
    world
        .def(
            "add_type",
            [](const PyWorld& self, CharacterDef def) {
                return self.with([&](World& own) { return own.addType(def); });
            },
            "character"_a)
        .def(
            "spawn",
            [](const PyWorld& self, CharacterType type, const ArrayLike& feet, const ArrayOrNone& velocities,
               const ArrayOrNone& yaws, const ArrayOrNone& userBits) {
                const Input<Vec3d> at(feet, "feet");
                const Input<Vec3> moving(velocities, "velocities", at.size());
                const Input<float> facing(yaws, "yaws", at.size());
                const Input<std::uint64_t> bits(userBits, "user_bits", at.size());
                std::vector<Character> handles(at.size());
                self.with([&](World& own) {
                    return own.spawn({type, at.all(), moving.each(), facing.each(), bits.each()}, handles);
                });
                return toNumpy(std::move(handles));
            },
            "type"_a, "feet"_a, "velocities"_a = nb::none(), "yaws"_a = nb::none(),
            "user_bits"_a = nb::none(), "Returns a handle for each position.")
        .def(
            "__contains__",
            [](const PyWorld& self, std::uint64_t character) {
                return self.with(
                    [&](World& own) { return own.contains(std::bit_cast<Character>(character)); });
            },
            "character"_a);
    bindAction(world, "remove", &World::remove);
}

void bindDrives(WorldClass& world) {
    using Vectors = Strided<const Vec3>;
    bindSetter<Vec3>(world, "add_input", "inputs",
                     [](World& own, List who, Vectors inputs) { return own.addInput(who, inputs); });
    bindSetter<Vec3>(world, "hold_input", "inputs",
                     [](World& own, List who, Vectors inputs) { return own.holdInput(who, inputs); });
    bindSetter<Vec3>(world, "request_velocity", "velocities", &World::requestVelocity);
    bindSetter<Vec3>(world, "set_velocity", "velocities", &World::setVelocity);
    bindSetter<Vec3>(world, "add_force", "forces", &World::addForce);
    bindSetter<Vec3>(world, "add_impulse", "impulses",
                     [](World& own, List who, Vectors impulses) { return own.addImpulse(who, impulses); });
    bindSetter<Vec3>(world, "launch", "velocities",
                     [](World& own, List who, Vectors velocities) { return own.launch(who, velocities); });
    bindSetter<Rotator>(world, "set_rotation", "rotations", &World::setRotation);
    bindAction(world, "wander", &World::wander);
    const SeekDef defaults;
    world
        .def(
            "seek",
            [](const PyWorld& self, const ArrayLike& characters, const ArrayLike& goals,
               float arrivalRadius) {
                const Characters who(characters);
                const Input<Vec3d> given(goals, "goals", who.size());
                self.with([&](World& own) { return own.seek(who.all(), given.each(), {arrivalRadius}); });
            },
            "characters"_a, "goals"_a, "arrival_radius"_a = defaults.arrivalRadius)
        .def(
            "follow_route",
            [](const PyWorld& self, const ArrayLike& characters, const ArrayLike& waypoints,
               const ArrayOrNone& lengths, bool loops, float arrivalRadius, float waypointRadius) {
                const Characters who(characters);
                const Input<Vec3d> route(waypoints, "waypoints");
                const Input<std::uint32_t> shares(lengths, "lengths", who.size());
                self.with([&](World& own) {
                    return own.followRoute(
                        who.all(), {route.all(), shares.each(), loops, {arrivalRadius, waypointRadius}});
                });
            },
            "characters"_a, "waypoints"_a, "lengths"_a = nb::none(), "loops"_a = false,
            "arrival_radius"_a = defaults.arrivalRadius, "waypoint_radius"_a = defaults.waypointRadius,
            "`lengths` says how many waypoints are each one's; by default all follow all.");
}

}  // namespace

void bindCharacters(WorldClass& world) {
    bindSpawning(world);
    bindDrives(world);
    bindAction(world, "jump", &World::jump);
    bindAction(world, "stop_jumping", &World::stopJumping);
    bindAction(world, "crouch", &World::crouch);
    bindAction(world, "stand", &World::stand);
    bindAction(world, "release", &World::release);
    bindPoser(world, "teleport", &World::teleport, "Puts them there at once.");
    bindPoser(world, "set_host_poses", &World::setHostPoses,
              "For those whom you move: where they are at the end of the next step.");
    world.def(
        "set_mode",
        [](const PyWorld& self, const ArrayLike& characters, MovementMode mode) {
            const Characters who(characters);
            self.with([&](World& own) { return own.setMode(who.all(), mode); });
        },
        "characters"_a, "mode"_a);
    bindReader<true>(world, "feet", &ReadBuffers::feet);
    bindReader(world, "velocities", &ReadBuffers::velocities);
    bindReader<true>(world, "yaws", &ReadBuffers::yaws);
    bindReader<true>(world, "rotations", &ReadBuffers::rotations);
    bindReader(world, "modes", &ReadBuffers::modes);
    bindReader(world, "user_bits", &ReadBuffers::userBits);
    world.def(
        "asleep",
        [](const PyWorld& self, const ArrayLike& characters) {
            const Characters who(characters);
            std::vector<Flag> flags(who.size());
            self.with([&](World& own) {
                return own.read(who.all(), {.asleep = {reinterpret_cast<bool*>(flags.data()), flags.size()}});
            });
            return toNumpy(std::move(flags));
        },
        "characters"_a);
}

}  // namespace throng::python
