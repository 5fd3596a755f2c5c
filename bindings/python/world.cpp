// Pieces, worlds and scenes.
#include "bindings/python/objects.hpp"
#include "throng/io/arena.hpp"
#include "throng/io/level_file.hpp"
#include "throng/io/scene_file.hpp"

namespace throng::python {

namespace {

template <class Def>
Piece bakeFreely(const Def& def) {
    const nb::gil_scoped_release released;
    return check(Piece::bake(def));
}

io::ImportDef importDefOf(std::string_view up, double unitCm) {
    return {static_cast<io::UpAxis>(choose("up", up, {"y", "z"})), unitCm};
}

void bindPiece(nb::module_& module) {
    nb::class_<Piece>(module, "Piece",
                      "Baked triangles, which never change. Any number of worlds may place it.")
        .def_static(
            "box",
            [](const ArrayLike& min, const ArrayLike& max) {
                const Boundsd box = {oneOf<Vec3d>(min, "min"), oneOf<Vec3d>(max, "max")};
                return bakeFreely(BoxDef{box.center(), box.size() * 0.5});
            },
            "min"_a, "max"_a)
        .def_static(
            "triangles",
            [](const ArrayLike& vertices, const ArrayLike& indices) {
                const Input<Vec3d> points(vertices, "vertices");
                const auto corners = packedAs<std::uint32_t>(indices, "indices");
                return bakeFreely(TrianglesDef{points.all(), {corners.data(), corners.size()}});
            },
            "vertices"_a, "indices"_a)
        .def_static(
            "heightfield",
            [](const ArrayLike& heights, const ArrayLike& corner, double spacing) {
                const auto grid = packedAs<float>(heights, "heights");
                if (grid.ndim() != 2) refuse("heights must have the shape (rows, columns)");
                return bakeFreely(HeightfieldDef{oneOf<Vec3d>(corner, "corner"),
                                                 spacing,
                                                 spacing,
                                                 static_cast<std::uint32_t>(grid.shape(1)),
                                                 static_cast<std::uint32_t>(grid.shape(0)),
                                                 {grid.data(), grid.size()}});
            },
            "heights"_a, "corner"_a = nb::make_tuple(0, 0, 0), "spacing"_a = 100.0,
            "Columns run along +X and rows along +Y.")
        .def_static(
            "load",
            [](const std::filesystem::path& path, std::string_view up, double unitCm) {
                return check(
                    Piece::bake(check(io::loadLevelMesh(path, importDefOf(up, unitCm))).triangles()));
            },
            "path"_a, "up"_a = "y", "unit_cm"_a = 100.0, nb::call_guard<nb::gil_scoped_release>(),
            "From an OBJ, glTF or GLB file.")
        .def_static(
            "arena",
            [](std::size_t characters, std::uint64_t seed) {
                return check(Piece::bake(check(io::makeArena(characters, seed)).triangles()));
            },
            "characters"_a, "seed"_a = 1, nb::call_guard<nb::gil_scoped_release>(),
            "The built-in level, with room for this many.")
        .def_prop_ro("triangle_count", &Piece::triangleCount);
    bindHandle<Placement>(module, "Placement");
}

void bindReports(nb::module_& module) {
    nb::class_<Event>(module, "Event", "Fields that its kind has no use for are zero.")
        .def_prop_ro("kind", [](const Event& event) { return name(event.kind); })
        .def_prop_ro("character", numberOf(&Event::character))
        .def_prop_ro("other", numberOf(&Event::other))
        .def_prop_ro("normal", tupleOf(&Event::normal))
        .def_ro("user_bits", &Event::userBits)
        .def_ro("other_user_bits", &Event::otherUserBits)
        .def_ro("waypoint", &Event::waypoint)
        .def_ro("speed", &Event::speed)
        .def_ro("placement", &Event::placement)
        .def_ro("surface", &Event::surface)
        .def_ro("previous_mode", &Event::previousMode)
        .def_ro("mode", &Event::mode)
        .def_ro("clip", &Event::clip)
        .def_ro("window", &Event::window);
    nb::class_<StepStats>(module, "Stats", "What the last step did.")
        .def_ro("grounded", &StepStats::grounded)
        .def_ro("asleep", &StepStats::asleep)
        .def_ro("fell_out", &StepStats::fellOut)
        .def_ro("trapped", &StepStats::trapped)
        .def_ro("distance", &StepStats::distance)
        .def_prop_ro("phase_seconds", [](const StepStats& stats) {
            std::map<std::string_view, double> seconds;
            for (const Phase phase : kAllPhases)
                seconds[name(phase)] = stats.phaseSeconds[static_cast<std::size_t>(phase)];
            return seconds;
        });
}

Transform transformOf(const ArrayLike& position, const ArrayLike& rotation) {
    const auto q = packedAs<double>(rotation, "rotation");
    if (q.size() != 4) refuse("rotation must be a quaternion: x, y, z and w");
    return {oneOf<Vec3d>(position, "position"), {q.data()[0], q.data()[1], q.data()[2], q.data()[3]}};
}

void bindLevel(WorldClass& world) {
    const auto position = "position"_a = nb::make_tuple(0, 0, 0);
    const auto rotation = "rotation"_a = nb::make_tuple(0, 0, 0, 1);
    world
        .def(
            "add_piece",
            [](const PyWorld& self, const Piece& piece, const ArrayLike& at, const ArrayLike& turn,
               std::uint32_t surface, std::uint32_t layers) {
                const PlacementDef def = {transformOf(at, turn), surface, layers};
                return self.with([&](World& own) { return own.level().add(piece, def); });
            },
            "piece"_a, position, rotation, "surface"_a = 0, "layers"_a = 1)
        .def(
            "move_piece",
            [](const PyWorld& self, Placement placement, const ArrayLike& at, const ArrayLike& turn,
               bool teleport) {
                const Transform to = transformOf(at, turn);
                self.with([&](World& own) {
                    return teleport ? own.level().teleport(placement, to) : own.level().move(placement, to);
                });
            },
            "placement"_a, position, rotation, "teleport"_a = false,
            "The next step carries and pushes characters, unless it teleports.")
        .def(
            "remove_piece",
            [](const PyWorld& self, Placement placement) {
                self.with([&](World& own) { return own.level().remove(placement); });
            },
            "placement"_a)
        .def(
            "scatter",
            [](const PyWorld& self, std::size_t count, const std::optional<CharacterDef>& def,
               std::uint64_t seed) {
                if (count > kMaxCharacters)
                    refuse("count may be " + std::to_string(kMaxCharacters) + " at most");
                std::vector<Vec3d> feet(count);
                self.with([&](World& own) {
                    return own.level().scatter(def.value_or(CharacterDef()), seed, feet);
                });
                return toNumpy(std::move(feet));
            },
            "count"_a, "character"_a = nb::none(), "seed"_a = 1,
            "Spots on the level where such a character can stand.")
        .def(
            "cast",
            [](const PyWorld& self, const ArrayLike& origins, const ArrayLike& directions, float length,
               float radius, std::uint32_t layers, std::uint32_t groups) {
                const Input<Vec3d> from(origins, "origins");
                const Input<Vec3> along(directions, "directions", from.size());
                std::vector<Cast> casts(from.size());
                for (std::size_t i = 0; i < casts.size(); ++i)
                    casts[i] = {from.all()[i], along.each()[i], length, radius, 0, layers, groups};
                std::vector<CastHit> hits(casts.size());
                self.with([&](World& own) { return own.cast(casts, hits); });
                return std::tuple(columnOf(hits, &CastHit::distance), columnOf(hits, &CastHit::normal),
                                  columnOf(hits, &CastHit::character));
            },
            "origins"_a, "directions"_a, "length"_a = kEndless, "radius"_a = 0.0F, "layers"_a = ~0U,
            "groups"_a = ~0U, "Distances, which are infinite for a miss, normals, and the characters met.");
}

struct PySimulation : PyWorld {
    std::vector<std::string> crowdNames;
};

PySimulation play(io::Scene scene, std::optional<std::size_t> characters, int threads, std::string_view isa) {
    PySimulation made = {{{std::make_shared<Home>(threads, isa)}}};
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
                                      "A world that plays a scene or a bare level; by default the battle.")
        .def(
            "__init__",
            [](PySimulation* self, const std::optional<std::filesystem::path>& path,
               std::optional<std::size_t> count, int threads,
               std::string_view isa) { new (self) PySimulation(play(sceneAt(path), count, threads, isa)); },
            "path"_a = nb::none(), nb::kw_only(), characters, "threads"_a = 0, "isa"_a = "auto")
        .def_static(
            "from_text",
            [](std::string_view toml, std::optional<std::size_t> count, int threads, std::string_view isa) {
                return play(check(io::parseScene(toml, "scene")), count, threads, isa);
            },
            "toml"_a, nb::kw_only(), characters, "threads"_a = 0, "isa"_a = "auto")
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
    bindPiece(module);
    bindHandle<Clip>(module, "Clip");
    bindReports(module);
    const WorldDef defaults;
    WorldClass world(module, "World",
                     "A crowd on a level, which starts empty. Threads that share one take turns.");
    world
        .def(
            "__init__",
            [](PyWorld* self, std::uint64_t seed, int threads, std::string_view isa, float gravity,
               float fallOutDepth, bool sleeps, bool events) {
                const auto home = std::make_shared<Home>(threads, isa);
                const WorldDef def = {.runtime = home->runtime,
                                      .seed = seed,
                                      .gravity = gravity,
                                      .fallOutDepth = fallOutDepth,
                                      .sleepsOverUnloadedGround = sleeps,
                                      .movementEvents = events};
                home->ownWorld = check(World::create(check(Level::create(def.runtime)), def));
                new (self) PyWorld{{home}};
            },
            nb::kw_only(), "seed"_a = defaults.seed, "threads"_a = 0, "isa"_a = "auto",
            "gravity"_a = defaults.gravity, "fall_out_depth"_a = defaults.fallOutDepth,
            "sleeps_over_unloaded_ground"_a = false, "movement_events"_a = true)
        .def(
            "step",
            [](const PyWorld& self, float seconds) {
                self.with([&](World& own) { return own.step(seconds); });
            },
            "seconds"_a)
        .def(
            "events",
            [](const PyWorld& self) {
                return self.with(
                    [](World& own) { return std::vector(own.events().begin(), own.events().end()); });
            },
            "The last step's.")
        .def("state_hash",
             [](const PyWorld& self) { return self.with([](World& own) { return own.stateHash(); }); })
        .def("__len__", [](const PyWorld& self) { return self.with([](World& own) { return own.size(); }); })
        .def_prop_ro("stats",
                     [](const PyWorld& self) { return self.with([](World& own) { return own.stats(); }); })
        .def_prop_ro("isa", [](const PyWorld& self) { return name(self.home->world().isa()); })
        .def_prop_ro(
            "octree", [](const PyWorld& self) { return PyOctree{{self.home}}; },
            "Those awake, as of the last step.")
        .def("rebuild_octree",
             [](const PyWorld& self) { self.with([](World& own) { return own.rebuildOctree(); }); })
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
            "ids"_a)
        .def(
            "shift",
            [](const PyWorld& self, const ArrayLike& offset) {
                self.with([by = oneOf<Vec3d>(offset, "offset")](World& own) { return own.shift(by); });
            },
            "offset"_a, "Adds this to every position.");
    bindLevel(world);
    bindSimulation(module);
    return world;
}

}  // namespace throng::python
