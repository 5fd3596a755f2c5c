// What characters move through: pieces, volumes, the boundary and active regions, and casts against them.
#include "bindings/python/files.hpp"
#include "bindings/python/generated.hpp"
#include "throng/io/arena.hpp"
#include "throng/scatterer.hpp"

namespace throng::python {

namespace {

template <class Def>
Piece bakeFreely(const Def& def) {
    return withoutGil([&] { return Piece::bake(def); });
}

/// Turns each triangle's front to the back.
void flip(std::vector<std::uint32_t>& indices) {
    for (std::size_t i = 0; i + 2 < indices.size(); i += 3) std::swap(indices[i], indices[i + 2]);
}

/// A field whose columns and rows, at a spacing of 1 from a corner of zero, are moved to lie along these
/// steps.
Piece bakeAlong(const HeightfieldDef& unit, Vec3d corner, Vec3d across, Vec3d down) {
    return withoutGil([&] {
        Mesh mesh;
        check(mesh.add(unit));
        for (Vec3d& vertex : mesh.vertices)
            vertex = corner + across * vertex.x + down * vertex.y + Vec3d{0, 0, vertex.z};
        if (cross(across, down).z < 0) flip(mesh.indices);
        return Piece::bake(mesh.triangles());
    });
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
            "sphere",
            [](const ArrayLike& center, double radius, int divisions) {
                Mesh mesh;
                check(mesh.add(SphereDef{oneOf<Vec3d>(center, "center"), radius, divisions}));
                return bakeFreely(mesh.triangles());
            },
            "center"_a, "radius"_a, "divisions"_a = SphereDef().divisions,
            "It has 20 triangles times the square of `divisions`.")
        .def_static(
            "triangles",
            [](const ArrayLike& vertices, const ArrayLike& indices, bool flips) {
                const Input<Vec3d> points(vertices, "vertices");
                const auto corners = packedAs<std::uint32_t>(indices, "indices");
                std::vector<std::uint32_t> order(corners.data(), corners.data() + corners.size());
                if (flips) flip(order);
                return bakeFreely(TrianglesDef{points.all(), order});
            },
            "vertices"_a, "indices"_a, "flips"_a = false,
            "Characters are scattered only on the side that (b - a) x (c - a) points to; `flips` reverses "
            "that.")
        .def_static(
            "heightfield",
            [](const ArrayLike& heights, const ArrayLike& corner, const ArrayLike& spacing,
               const ArrayOrNone& columnStep, const ArrayOrNone& rowStep) {
                const Input<double> steps(spacing, "spacing", 2);
                const auto grid = packedAs<float>(heights, "heights");
                if (grid.ndim() != 2) refuse("heights must have the shape (rows, columns)");
                const auto start = oneOf<Vec3d>(corner, "corner");
                const auto columns = static_cast<std::uint32_t>(grid.shape(1)),
                           rows = static_cast<std::uint32_t>(grid.shape(0));
                const Strided<const float> samples(grid.data(), grid.size());
                const double x = steps.each()[0], y = steps.each()[1];
                if (columnStep.is_none() && rowStep.is_none())
                    return bakeFreely(HeightfieldDef{start, x, y, columns, rows, samples});
                return bakeAlong(
                    {{}, 1, 1, columns, rows, samples}, start,
                    columnStep.is_none() ? Vec3d{x, 0, 0} : oneOf<Vec3d>(columnStep, "column_step"),
                    rowStep.is_none() ? Vec3d{0, y, 0} : oneOf<Vec3d>(rowStep, "row_step"));
            },
            "heights"_a, "corner"_a = nb::make_tuple(0, 0, 0), "spacing"_a = 100.0,
            "column_step"_a = nb::none(), "row_step"_a = nb::none(),
            "Columns run along +X and rows along +Y. The spacing is one number, or one for each. A step, "
            "which is a vector, takes the place of its axis and spacing.")
        .def_static(
            "load",
            [](const std::filesystem::path& path, std::optional<std::string_view> up,
               std::optional<double> unitCm, const std::vector<std::string>& nodes) {
                return check(
                    Piece::bake(check(io::loadLevelMesh(path, importDefOf(up, unitCm, nodes))).triangles()));
            },
            "path"_a, "up"_a = nb::none(), "unit_cm"_a = nb::none(), "nodes"_a = nb::make_tuple(),
            nb::call_guard<nb::gil_scoped_release>(),
            "From an OBJ, glTF, GLB or FBX file. By default Y is up and the unit a metre, unless an FBX file "
            "has its own. `nodes` are patterns for names, such as 'UCX_*' or '!Grass*'.")
        .def_static(
            "arena",
            [](std::size_t characters, std::uint64_t seed) {
                return check(Piece::bake(check(io::makeArena(characters, seed)).triangles()));
            },
            "characters"_a, "seed"_a = 1, nb::call_guard<nb::gil_scoped_release>(),
            "The built-in level, with room for this many.")
        .def_prop_ro("bounds", [](const Piece& self) { return tupleOf(self.bounds()); })
        .def_prop_ro("memory_bytes", &Piece::memoryBytes)
        .def_prop_ro("triangle_count", &Piece::triangleCount);
}

Quat quatOf(const ArrayLike& rotation) {
    const auto q = packedAs<double>(rotation, "rotation");
    if (q.size() != 4) refuse("rotation must be a quaternion: x, y, z and w");
    return {q.data()[0], q.data()[1], q.data()[2], q.data()[3]};
}

Transform transformOf(const ArrayLike& position, const ArrayLike& rotation) {
    return {oneOf<Vec3d>(position, "position"), quatOf(rotation)};
}

NumpyArray<double> scatterInArea(const PyWorld& self, std::size_t count,
                                 const std::optional<CharacterDef>& def, std::uint64_t seed,
                                 const ArrayOrNone& area, const ArrayOrNone& occupied) {
    const CharacterDef character = def.value_or(CharacterDef());
    const std::optional<Boundsd> box = anyBox(area, "area");
    const Input<Vec3d> others(occupied, "occupied");
    std::vector<Vec3d> feet(checkedCount(count));
    self.with([&](World& own) {
        Scatterer scatterer = check(Scatterer::create(own.level()));
        check(scatterer.occupy(character, others.all()));
        return scatterer.scatter(character, seed, feet, box);
    });
    return toNumpy(std::move(feet));
}

void bindPlacements(WorldClass& world) {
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
            "placement_of",
            [](const PyWorld& self, Placement placement) {
                const PlacementDef def =
                    self.query([&](const World& own) { return own.level().placementOf(placement); });
                const Quat& turn = def.transform.rotation;
                return std::tuple(tupleOf(def.transform.translation),
                                  std::tuple(turn.x, turn.y, turn.z, turn.w), def.surface, def.layers);
            },
            "placement"_a, "Its position, rotation, surface and layers.")
        .def(
            "scatter",
            [](const PyWorld& self, std::size_t count, const std::optional<CharacterDef>& def,
               std::uint64_t seed) {
                std::vector<Vec3d> feet(checkedCount(count));
                self.with([&](World& own) {
                    return own.level().scatter(def.value_or(CharacterDef()), seed, feet);
                });
                return toNumpy(std::move(feet));
            },
            "count"_a, "character"_a = nb::none(), "seed"_a = 1,
            "Spots on the level where such a character can stand.")
        .def("scatter_in_area", scatterInArea, "count"_a, "character"_a = nb::none(), "seed"_a = 1,
             "area"_a = nb::none(), "occupied"_a = nb::none(),
             "Likewise inside a box, by its least and greatest corners. Characters that are solid or avoid "
             "also keep clear of others of their size whose feet are at `occupied`.")
        .def_prop_ro("level_bounds", [](const PyWorld& self) {
            return tupleOf(self.with([](World& own) { return own.level().bounds(); }));
        });
}

/// Binds a cast whose hits are returned as present(hits).
template <class Present>
void bindCast(WorldClass& world, const char* name, Present present, const char* help) {
    world.def(
        name,
        [present](const PyWorld& self, const ArrayLike& origins, const ArrayLike& directions,
                  const ArrayLike& length, const ArrayLike& radius, const ArrayLike& layers,
                  const ArrayLike& groups, const ArrayLike& halfHeight, const ArrayOrNone& ignored) {
            std::vector<Cast> casts(Input<Vec3d>(origins, "origins").size());
            fillColumn(casts, &Cast::origin, origins, "origins");
            fillColumn(casts, &Cast::direction, directions, "directions");
            fillColumn(casts, &Cast::length, length, "length");
            fillColumn(casts, &Cast::radius, radius, "radius");
            fillColumn(casts, &Cast::layers, layers, "layers");
            fillColumn(casts, &Cast::groups, groups, "groups");
            fillColumn(casts, &Cast::halfHeight, halfHeight, "half_height");
            fillColumn(casts, &Cast::ignored, ignored, "ignored");
            std::vector<CastHit> hits(casts.size());
            self.query([&](const World& own) { return own.cast(casts, hits); });
            return present(hits);
        },
        "origins"_a, "directions"_a, "length"_a = kEndless, "radius"_a = 0.0F, "layers"_a = ~0U,
        "groups"_a = ~0U, "half_height"_a = 0.0F, "ignored"_a = nb::none(), help);
}

void bindCasts(WorldClass& world) {
    bindCast(
        world, "cast",
        [](const std::vector<CastHit>& hits) {
            return std::tuple(columnOf(hits, &CastHit::distance), columnOf(hits, &CastHit::normal),
                              columnOf(hits, &CastHit::character));
        },
        "Distances, which are infinite for a miss, normals, and the characters met.");
    bindCast(
        world, "cast_hits", [](const std::vector<CastHit>& hits) { return recordsOf(hits); },
        "As cast(), with the placement and surface that each met.");
}

NumpyArray<double> scatterUnderGravity(const PyWorld& self, std::size_t count,
                                       const std::optional<CharacterDef>& def, std::uint64_t seed,
                                       const ArrayLike& direction, const ArrayOrNone& area) {
    std::vector<Vec3d> feet(checkedCount(count));
    const Input<Vec3> directions(direction, "directions", feet.size());
    const Boundsd box = anyBox(area, "area").value_or(Boundsd());
    self.with([&](World& own) {
        return own.scatterUnderGravity(def.value_or(CharacterDef()), seed, directions.each(), box, feet);
    });
    return toNumpy(std::move(feet));
}

void bindGravity(nb::module_& module, WorldClass& world) {
    const auto down = nb::make_tuple(0, 0, -1);
    nb::class_<GravityVolume>(
        module, "GravityVolume",
        "A kind is constant, toward_point, away_from_point, toward_axis or away_from_axis. It reaches "
        "`radius` from its point or axis, and only into `box`.")
        .def(
            "__init__",
            [](GravityVolume* self, const std::string& kind, const ArrayLike& point,
               const ArrayLike& direction, float radius, const ArrayOrNone& box) {
                const auto chosen =
                    choose("kind", kind,
                           {"constant", "toward_point", "away_from_point", "toward_axis", "away_from_axis"});
                new (self) GravityVolume{static_cast<GravityKind>(chosen), oneOf<Vec3d>(point, "point"),
                                         oneOf<Vec3>(direction, "direction"), radius,
                                         anyBox(box, "box").value_or(Boundsd())};
            },
            "kind"_a, "point"_a = nb::make_tuple(0, 0, 0), "direction"_a = down, "radius"_a = 0.0F,
            "box"_a = nb::none());
    world
        .def(
            "set_gravity_volumes",
            [](const PyWorld& self, const std::vector<GravityVolume>& volumes) {
                self.with([&](World& own) { return own.setGravityVolumes(volumes); });
            },
            "volumes"_a, "Replaces the earlier ones.")
        .def("scatter_under_gravity", scatterUnderGravity, "count"_a, "character"_a = nb::none(),
             "seed"_a = 1, "directions"_a = down, "area"_a = nb::none(),
             "Spots where such a character can stand, with this gravity or that of the gravity volumes.");
}

struct PyVolume : Volume {
    std::vector<Vec3d> points;  ///< of its hull
};

PyVolume hullVolume(const ArrayLike& points, bool water, float friction, float speed) {
    const Input<Vec3d> given(points, "points");
    if (given.size() == 0) refuse("points is empty");
    PyVolume volume = {{{}, water, friction, speed}};
    for (std::size_t i = 0; i < given.size(); ++i) volume.points.push_back(given.all()[i]);
    return volume;
}

void bindVolumes(nb::module_& module, WorldClass& world) {
    const Volume defaults;
    const auto water = "water"_a = defaults.water;
    const auto friction = "fluid_friction"_a = defaults.fluidFriction;
    const auto speed = "terminal_speed"_a = defaults.terminalSpeed;
    nb::class_<PyVolume>(module, "Volume",
                         "A box of water, or of air with its own friction and terminal speed.")
        .def(
            "__init__",
            [](PyVolume* self, const ArrayLike& min, const ArrayLike& max, bool isWater, float drag,
               float fastest, const ArrayLike& rotation) {
                new (self) PyVolume{{{oneOf<Vec3d>(min, "min"), oneOf<Vec3d>(max, "max")},
                                     isWater,
                                     drag,
                                     fastest,
                                     quatOf(rotation)}};
            },
            "min"_a, "max"_a, water, friction, speed, "rotation"_a = nb::make_tuple(0, 0, 0, 1))
        .def_static("hull", hullVolume, "points"_a, water, friction, speed, "The convex hull of the points.");
    bindGravity(module, world);
    world
        .def(
            "set_volumes",
            [](const PyWorld& self, const std::vector<PyVolume>& given) {
                std::vector<Volume> volumes(given.begin(), given.end());
                for (std::size_t i = 0; i < given.size(); ++i) volumes[i].hull = given[i].points;
                self.with([&](World& own) { return own.setVolumes(volumes); });
            },
            "volumes"_a, "Replaces the earlier ones.")
        .def(
            "set_boundary",
            [](const PyWorld& self, const ArrayLike& starts, const ArrayLike& ends) {
                self.with([edges = edgesOf(starts, ends)](World& own) { return own.setBoundary(edges); });
            },
            "starts"_a, "ends"_a, "Replaces the edges that those who avoid never cross.");
}

template <ActiveRegion::Shape kShape>
ActiveRegion regionBetween(const ArrayLike& a, const ArrayLike& b, std::uint64_t follows) {
    return {kShape, oneOf<Vec3d>(a, "a"), oneOf<Vec3d>(b, "b"), 0, characterOf(follows)};
}

void bindRegions(nb::module_& module, WorldClass& world) {
    using enum ActiveRegion::Shape;
    const auto follows = "follows"_a = 0;
    nb::class_<ActiveRegion>(module, "Region",
                             "If it follows a character, its points are relative to that one's feet.")
        .def_static(
            "sphere",
            [](const ArrayLike& center, float radius, std::uint64_t followed) {
                return ActiveRegion{
                    Sphere, oneOf<Vec3d>(center, "center"), {}, radius, characterOf(followed)};
            },
            "center"_a, "radius"_a, follows)
        .def_static(
            "around",
            [](std::uint64_t character, float radius) {
                return ActiveRegion::around(characterOf(character), radius);
            },
            "character"_a, "radius"_a)
        .def_static("box", regionBetween<Box>, "a"_a, "b"_a, follows, "With these opposite corners.")
        .def_static("node", regionBetween<Node>, "a"_a, "b"_a, follows,
                    "The smallest octree node that holds both.");
    world.def(
        "set_activation",
        [](const PyWorld& self, const std::vector<ActiveRegion>& regions, std::uint32_t groups,
           const ArrayOrNone& gridBox, int gridDepth) {
            const ActivationDef def = {regions, groups, anyBox(gridBox, "grid_box"), gridDepth};
            self.with([&](World& own) { return own.setActivation(def); });
        },
        "regions"_a, "groups"_a = ~0U, "grid_box"_a = nb::none(), "grid_depth"_a = ActivationDef().gridDepth,
        "Characters in these groups sleep while they touch no region. A node is of the grid, which by "
        "default covers the level.");
}

}  // namespace

std::optional<Boundsd> anyBox(const ArrayOrNone& corners, const char* name) {
    if (corners.is_none()) return {};
    const Input<Vec3d> given(corners, name);
    if (given.size() != 2) refuse(std::string(name) + " must be a box's least and greatest corners");
    return Boundsd{given.all()[0], given.all()[1]};
}

std::vector<BoundaryEdge> edgesOf(const ArrayLike& starts, const ArrayLike& ends) {
    std::vector<BoundaryEdge> edges(Input<Vec3d>(starts, "starts").size());
    fillColumn(edges, &BoundaryEdge::from, starts, "starts");
    fillColumn(edges, &BoundaryEdge::to, ends, "ends");
    return edges;
}

void bindLevel(nb::module_& module, WorldClass& world) {
    bindPiece(module);
    bindPlacements(world);
    bindCasts(world);
    bindVolumes(module, world);
    bindRegions(module, world);
}

}  // namespace throng::python
