// A world that plays a scene.
#include "bindings/python/objects.hpp"
#include "throng/io/level_file.hpp"
#include "throng/io/scene_file.hpp"

namespace throng::python {

namespace {

struct PySimulation : PyWorld {
    std::shared_ptr<const io::Scene> scene;
};

PySimulation play(io::Scene scene, std::optional<std::size_t> characters, int threads, std::string_view isa,
                  bool profiles) {
    PySimulation made = {{{std::make_shared<Home>(threads, isa, profiles)}}};
    scene.world.runtime = made.home->runtime;
    if (characters) check(io::scaleCrowds(scene, *characters));
    made.home->simulation = made.run([&] { return io::Simulation::start(scene); });
    made.scene = std::make_shared<const io::Scene>(std::move(scene));
    return made;
}

io::Scene sceneAt(const std::optional<std::filesystem::path>& path) {
    if (!path) return io::defaultScene();
    return io::isLevelFile(*path) ? io::sceneOnLevel(*path) : check(io::loadScene(*path));
}

/// `what` is the kind of thing that the list holds, such as "crowd".
template <class List>
std::size_t indexOfNamed(const List& list, const char* what, std::string_view name) {
    const auto found = std::ranges::find(list, name, &List::value_type::name);
    if (found == list.end())
        refuse(std::string("the scene has no ") + what + " named '" + std::string(name) + "'");
    return found - list.begin();
}

auto trianglesOfScene(const PySimulation& self, std::optional<std::string_view> piece) {
    const io::Scene& scene = *self.scene;
    const std::size_t index = piece ? indexOfNamed(scene.pieces, "piece", *piece) : 0;
    Mesh mesh =
        withoutGil([&] { return piece ? io::makePieceMesh(scene, index) : io::makeLevelMesh(scene); });
    const std::size_t count = mesh.triangleCount();
    return std::tuple(toNumpy(std::move(mesh.vertices)), toNumpy(std::move(mesh.indices), {count, 3}));
}

}  // namespace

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
                return listOf(self.home->simulation->crowd(indexOfNamed(self.scene->crowds, "crowd", name)));
            },
            "name"_a)
        .def_prop_ro("tick_seconds",
                     [](const PySimulation& self) { return self.home->simulation->tickSeconds(); })
        .def(
            "clip",
            [](const PySimulation& self, std::string_view name) {
                return self.home->simulation->clip(indexOfNamed(self.scene->clips, "clip", name));
            },
            "name"_a)
        .def(
            "placement",
            [](const PySimulation& self, std::string_view piece) {
                const std::size_t index = indexOfNamed(self.scene->pieces, "piece", piece);
                return self.run<true>([&] { return self.home->simulation->placement(index); });
            },
            "piece"_a, "It is false while the piece is unloaded.")
        .def("triangles", trianglesOfScene, "piece"_a = nb::none(),
             "The vertices and the triangles' indices of the level, or of a piece in its own frame.");
}

}  // namespace throng::python
