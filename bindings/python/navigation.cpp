// Navigation meshes of their own, and the calls of navigation that take or give lists of their own shape.
#include <nanobind/stl/variant.h>

#include "bindings/python/generated.hpp"
#include "throng/scatterer.hpp"

namespace throng::python {

template <>
struct Layout<Quat> {
    using Number = double;
};

namespace {

/// A NavMeshDef that owns its lists.
struct PyNavMeshDef : NavMeshDef {
    [[nodiscard]] NavMeshDef view() const {
        NavMeshDef def = *this;
        def.surfaces = ownSurfaces;
        def.volumes = ownVolumes;
        def.links = ownLinks;
        return def;
    }

    std::vector<SurfaceCost> ownSurfaces;
    std::vector<CostVolume> ownVolumes;
    std::vector<NavLink> ownLinks;
};

void give(const PyWorld& self, const std::vector<CostVolume>& volumes) {
    self.with([&](World& world) { return world.navigation().setCostVolumes(volumes); });
}
void give(const PyWorld& self, const std::vector<NavLink>& links) {
    self.with([&](World& world) { return world.navigation().setLinks(links); });
}
void give(PyNavMeshDef& def, const std::vector<CostVolume>& volumes) { def.ownVolumes = volumes; }
void give(PyNavMeshDef& def, const std::vector<NavLink>& links) { def.ownLinks = links; }

void setSurfaceCosts(PyNavMeshDef& def, const ArrayLike& surface, const ArrayOrNone& cost) {
    std::vector<SurfaceCost> surfaces(Input<std::uint32_t>(surface, "surface").size());
    fillColumn(surfaces, &SurfaceCost::surface, surface, "surface");
    fillColumn(surfaces, &SurfaceCost::cost, cost, "cost");
    def.ownSurfaces = std::move(surfaces);
}

template <class Self>
void setCostVolumes(Self& self, const ArrayLike& least, const ArrayLike& greatest, const ArrayLike& cost) {
    const Input<Vec3d> low(least, "min");
    const Input<Vec3d> high(greatest, "max", low.size());
    std::vector<CostVolume> volumes(low.size());
    for (std::size_t i = 0; i < volumes.size(); ++i) volumes[i].box = {low.all()[i], high.each()[i]};
    fillColumn(volumes, &CostVolume::cost, cost, "cost");
    give(self, volumes);
}

template <class Self>
void setLinks(Self& self, const ArrayLike& starts, const ArrayLike& ends,
              const std::variant<std::string, std::vector<std::string>>& kind, const ArrayOrNone& twoWay,
              const ArrayOrNone& extraCost, std::optional<Clip> clip, const ArrayOrNone& optional) {
    std::vector<NavLink> links(Input<Vec3d>(starts, "starts").size(), {.clip = clip.value_or(Clip())});
    fillColumn(links, &NavLink::from, starts, "starts");
    fillColumn(links, &NavLink::to, ends, "ends");
    fillColumn(links, &NavLink::twoWay, twoWay, "two_way");
    fillColumn(links, &NavLink::extraCost, extraCost, "extra_cost");
    fillColumn(links, &NavLink::optional, optional, "optional");
    const auto* kinds = std::get_if<std::vector<std::string>>(&kind);
    if (kinds != nullptr && kinds->size() != links.size())
        refuse("kind must be one name, or one for each link");
    for (std::size_t i = 0; i < links.size(); ++i) {
        links[i].kind =
            static_cast<LinkKind>(choose("kind", kinds != nullptr ? (*kinds)[i] : std::get<std::string>(kind),
                                         {"jump", "ladder", "animation", "host"}));
    }
    give(self, links);
}

template <class Self>
void bindLists(nb::class_<Self>& type) {
    type.def("set_cost_volumes", setCostVolumes<Self>, "min"_a, "max"_a, "cost"_a,
             "Boxes, by their least and greatest corners. They replace the earlier ones.");
    type.def("set_links", setLinks<Self>, "starts"_a, "ends"_a, "kind"_a = "jump", "two_way"_a = nb::none(),
             "extra_cost"_a = nb::none(), "clip"_a = nb::none(), "optional"_a = nb::none(),
             "Replaces the earlier ones. A kind is jump, ladder, animation or host.");
}

PyNavMesh meshOf(const PyWorld& self, CharacterType type) {
    return {{self.home}, self.query([&](const World& world) { return world.navigation().mesh(type); })};
}

using OptionalDef = std::optional<PyNavMeshDef>;

Result<NavMesh> bakeLevel(const Level& level, const std::optional<CharacterDef>& walker,
                          const OptionalDef& def) {
    return NavMesh::bake(level, walker.value_or(CharacterDef()), def ? def->view() : NavMeshDef());
}

void bakePieces(PyNavMesh* self, const std::vector<Piece>& pieces, const std::optional<CharacterDef>& walker,
                const OptionalDef& def, const ArrayOrNone& positions, const ArrayOrNone& rotations,
                const ArrayOrNone& surfaces, const ArrayOrNone& layers, int threads, std::string_view isa) {
    std::vector<Transform> transforms(pieces.size());
    fillColumn(transforms, &Transform::translation, positions, "positions");
    fillColumn(transforms, &Transform::rotation, rotations, "rotations");
    std::vector<PlacementDef> placements(pieces.size());
    fillColumn(placements, &PlacementDef::surface, surfaces, "surfaces");
    fillColumn(placements, &PlacementDef::layers, layers, "layers");
    const auto home = std::make_shared<Home>(threads, isa);
    const NavMesh mesh = withoutGil([&] {
        Level level = check(Level::create(home->runtime));
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            placements[i].transform = transforms[i];
            check(level.add(pieces[i], placements[i]));
        }
        return bakeLevel(level, walker, def);
    });
    new (self) PyNavMesh{{home}, mesh};
}

std::tuple<Records, Records> findPaths(const PyNavMesh& self, const ArrayLike& starts,
                                       const ArrayLike& goals) {
    const Input<Vec3d> from(starts, "starts");
    const Input<Vec3d> to(goals, "goals", from.size());
    std::vector<Path> paths(from.size());
    std::vector<PathPoint> points;
    // Nearly all paths fit in the first share.
    std::size_t share = 0;
    for (std::size_t longest = 32; longest > share;) {
        share = longest;
        points.resize(share * paths.size());
        self.query([&](const NavMesh& mesh) { return mesh.findPaths(from.all(), to.each(), paths, points); });
        for (const Path& path : paths) longest = std::max<std::size_t>(longest, path.pointCount);
    }
    std::size_t kept = 0;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        for (std::size_t point = 0; point < paths[i].pointCount; ++point)
            points[kept++] = points[i * share + point];
    }
    points.resize(kept);
    return {recordsOf(paths), recordsOf(points)};
}

Records polygonsOf(const PyNavMesh& self) {
    std::vector<NavPolygon> polygons(self.native.stats().polygons);
    self.query([&](const NavMesh& mesh) { return mesh.readPolygons(polygons); });
    return recordsOf(polygons);
}

NumpyArray<double> placeCrowd(const PyWorld& self, std::size_t count, const std::optional<CharacterDef>& def,
                              std::uint64_t seed, const ArrayOrNone& area, const ArrayOrNone& keepOut,
                              const ArrayOrNone& around, double density, const ArrayOrNone& canReach,
                              const PyNavMesh* mesh, const ArrayOrNone& occupied) {
    const auto anyPoint = [](const ArrayOrNone& point, const char* name) {
        return point.is_none() ? std::nullopt : std::optional(oneOf<Vec3d>(point, name));
    };
    const CharacterDef character = def.value_or(CharacterDef());
    const ScatterDef limits = {anyBox(area, "area"), anyBox(keepOut, "keep_out"), anyPoint(around, "around"),
                               density, anyPoint(canReach, "can_reach")};
    const Input<Vec3d> others(occupied, "occupied");
    std::vector<Vec3d> feet(checkedCount(count));
    feet.resize(self.with([&](World& own) {
        Scatterer scatterer = check(Scatterer::create(own));
        check(scatterer.occupy(character, others.all()));
        return scatterer.place(character, seed, feet, limits, mesh != nullptr ? &mesh->native : nullptr);
    }));
    return toNumpy(std::move(feet));
}

void bindMeshStructs(nb::module_& module) {
    nb::class_<PyNavMeshDef> def(module, "NavMeshDef",
                                 "The settings, costs and links that a NavMesh is baked with.");
    def.def(
           "__init__", [](PyNavMeshDef* self, const nb::kwargs& fields) { construct(self, {}, fields); },
           "fields"_a)
        .def_rw("cell_size", &PyNavMeshDef::cellSize)
        .def_rw("max_tiles", &PyNavMeshDef::maxTiles)
        .def_rw("uses_host_mesh", &PyNavMeshDef::usesHostMesh)
        .def("set_surface_costs", setSurfaceCosts, "surface"_a, "cost"_a = nb::none(),
             "Replaces the earlier ones.");
    bindLists(def);
    nb::class_<NavMeshStats>(module, "NavMeshStats")
        .def_ro("tiles", &NavMeshStats::tiles)
        .def_ro("polygons", &NavMeshStats::polygons)
        .def_ro("nodes", &NavMeshStats::nodes)
        .def_ro("links", &NavMeshStats::links)
        .def_ro("area", &NavMeshStats::area)
        .def_ro("memory_bytes", &NavMeshStats::memoryBytes);
}

}  // namespace

nb::class_<PyNavMesh> bindNavigation(nb::module_& module, WorldClass& world) {
    const char* const pathsHelp = "Returns the paths, and all their points, one path after another.";
    const auto walker = "walker"_a = nb::none();
    const auto settings = "settings"_a = nb::none();
    bindMeshStructs(module);
    nb::class_<PyNavMesh> mesh(
        module, "NavMesh",
        "Where one size of character can stand. It never changes, and threads may query it at once.");
    mesh.def("__init__", bakePieces, "pieces"_a, walker, settings, nb::kw_only(), "positions"_a = nb::none(),
             "rotations"_a = nb::none(), "surfaces"_a = nb::none(), "layers"_a = nb::none(), "threads"_a = 0,
             "isa"_a = "auto", "Bakes the pieces, each of which is placed as by World.add_piece().")
        .def("find_paths", findPaths, "starts"_a, "goals"_a, pathsHelp)
        .def("polygons", polygonsOf)
        .def_prop_ro("stats", [](const PyNavMesh& self) { return self.native.stats(); });
    bindLists(world);
    world
        .def(
            "bake_nav_mesh",
            [](const PyWorld& self, const std::optional<CharacterDef>& size, const OptionalDef& def) {
                return PyNavMesh{{self.home}, self.query([&](const World& own) {
                                     return bakeLevel(own.level(), size, def);
                                 })};
            },
            walker, settings,
            "Bakes the level as it is now. It neither uses nor changes the world's own navigation.")
        .def("place", placeCrowd, "count"_a, "character"_a = nb::none(), "seed"_a = 1, nb::kw_only(),
             "area"_a = nb::none(), "keep_out"_a = nb::none(), "around"_a = nb::none(),
             "density"_a = kDefaultScatterDensity, "can_reach"_a = nb::none(), "mesh"_a = nb::none(),
             "occupied"_a = nb::none(),
             "As scatter_in_area(), with the limits that a scene's crowd can have. Nobody overlaps, so it "
             "may return "
             "fewer spots. `can_reach` needs their `mesh`.")
        .def("nav_mesh", meshOf, "type"_a,
             "The mesh of a type that has been baked. Later changes leave it as it is.")
        .def(
            "find_paths",
            [](const PyWorld& self, CharacterType type, const ArrayLike& starts, const ArrayLike& goals) {
                return findPaths(meshOf(self, type), starts, goals);
            },
            "type"_a, "starts"_a, "goals"_a, pathsHelp)
        .def(
            "nav_polygons",
            [](const PyWorld& self, CharacterType type) { return polygonsOf(meshOf(self, type)); }, "type"_a,
            "The mesh of a type that has been baked.");
    return mesh;
}

}  // namespace throng::python
