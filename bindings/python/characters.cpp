// Reading characters.
#include "bindings/python/records.hpp"

namespace throng::python {

namespace {

template <class T>
auto readEach(const PyWorld& self, const ArrayLike& characters, Strided<T> ReadBuffers::* field,
              float interpolation = 1) {
    const Characters who(characters);
    std::vector<Stored<T>> values(who.size());
    ReadBuffers buffers = {.interpolation = interpolation};
    buffers.*field = elementsOf<T>(values);
    self.query([&](const World& own) { return own.read(who.all(), buffers); });
    return values;
}

template <bool kBlends = false, class T>
void bindReader(WorldClass& world, const char* name, Strided<T> ReadBuffers::* field) {
    const auto read = [field](const PyWorld& self, const ArrayLike& characters, float interpolation) {
        return toNumpy(readEach(self, characters, field, interpolation));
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

}  // namespace

void bindReaders(WorldClass& world) {
    bindReader<true>(world, "feet", &ReadBuffers::feet);
    bindReader(world, "velocities", &ReadBuffers::velocities);
    bindReader<true>(world, "yaws", &ReadBuffers::yaws);
    bindReader<true>(world, "rotations", &ReadBuffers::rotations);
    bindReader(world, "modes", &ReadBuffers::modes);
    bindReader(world, "user_bits", &ReadBuffers::userBits);
    bindReader(world, "control_rotations", &ReadBuffers::controlRotations);
    bindReader(world, "last_inputs", &ReadBuffers::lastInputs);
    bindReader(world, "pending_inputs", &ReadBuffers::pendingInputs);
    bindReader(world, "asleep", &ReadBuffers::asleep);
    bindReader(world, "crouched", &ReadBuffers::crouched);
    bindReader<true>(world, "gravity_directions", &ReadBuffers::gravityDirections);
    world
        .def(
            "__contains__",
            [](const PyWorld& self, std::uint64_t character) {
                return self.with([&](World& own) { return own.contains(characterOf(character)); });
            },
            "character"_a)
        .def(
            "custom_modes",
            [](const PyWorld& self, const ArrayLike& characters) {
                return readEach(self, characters, &ReadBuffers::customModes);
            },
            "characters"_a, "Each is false for one who is in none.")
        .def(
            "floors",
            [](const PyWorld& self, const ArrayLike& characters) {
                const std::vector<Floor> floors = readEach(self, characters, &ReadBuffers::floors);
                return Table(floors)
                    .field("normal", &Floor::normal)
                    .field("placement", &Floor::placement)
                    .field("surface", &Floor::surface)
                    .records();
            },
            "characters"_a, "What each stands on; all zero off the ground.");
}

}  // namespace throng::python
