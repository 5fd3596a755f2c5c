// The octree, alone or a world's.
#include "bindings/python/records.hpp"
#include "throng/activation.hpp"
#include "throng/geometry.hpp"

namespace throng::python {

namespace {

template <class Make>
auto makeEach(std::size_t count, const Make& make) {
    std::vector<decltype(make(count))> made(count);
    for (std::size_t i = 0; i < count; ++i) made[i] = make(i);
    return made;
}

std::vector<std::uint32_t> copied(std::span<const std::uint32_t> ids) { return {ids.begin(), ids.end()}; }

/// A world's tree is relative to its origin, which Python never sees.
struct Searched {
    explicit Searched(Home& home)
        : tree(home.ownOctree ? *home.ownOctree : home.world().octree()),
          origin(home.ownOctree ? Vec3d() : home.world().origin()) {}

    [[nodiscard]] Vec3 local(Vec3d point) const { return narrowed(point - origin); }
    [[nodiscard]] std::vector<Sphere> spheres(const Input<Vec3d>& centers, const Input<float>& radii) const {
        return makeEach(centers.size(),
                        [&](std::size_t i) { return Sphere{local(centers.all()[i]), radii.each()[i]}; });
    }
    [[nodiscard]] std::vector<Bounds> boxes(const Input<Vec3d>& mins, const Input<Vec3d>& maxes) const {
        return makeEach(mins.size(),
                        [&](std::size_t i) { return Bounds{local(mins.all()[i]), local(maxes.each()[i])}; });
    }

    const Octree& tree;
    Vec3d origin;
};

/// Flattens what find(searched, hits) lists into pairs of a query and an id.
template <class Find>
auto pairsOf(const PyOctree& self, const Find& find) {
    std::vector<std::uint32_t> queries, ids;
    self.run([&] {
        HitLists hits;
        check(find(Searched(*self.home), hits));
        for (std::uint32_t query = 0; query < hits.size(); ++query) {
            ids.insert(ids.end(), hits[query].begin(), hits[query].end());
            queries.resize(ids.size(), query);
        }
    });
    return std::tuple(toNumpy(std::move(queries)), toNumpy(std::move(ids)));
}

/// The arguments of a QueryFilter.
struct Filter {
    Filter(const ArrayLike& groups, const ArrayOrNone& ignored, std::size_t count)
        : masks(groups, "groups", count), ignoredIds(ignored, "ignored_ids", count) {}

    [[nodiscard]] QueryFilter native() const { return {masks.each(), ignoredIds.each()}; }

    Input<std::uint32_t> masks, ignoredIds;
};

void rebuildTree(const PyOctree& self, const ArrayLike& positions, const ArrayOrNone& radii,
                 const ArrayOrNone& groups, const ArrayOrNone& halfSizes, const ArrayOrNone& ids,
                 const ArrayOrNone& box) {
    if (!self.home->ownOctree) refuse("a world rebuilds its own octree");
    const Input<Vec3> points(positions, "positions");
    const Input<std::uint32_t> masks(groups, "groups", points.size()), names(ids, "ids", points.size());
    std::vector<Extent> extents(radii.is_none() && halfSizes.is_none() ? 0 : points.size());
    fillColumn(extents, &Extent::radius, radii, "radii");
    fillColumn(extents, &Extent::halfSize, halfSizes, "half_sizes");
    std::optional<Bounds> cut;
    if (const auto given = anyBox(box, "box")) cut = {narrowed(given->min), narrowed(given->max)};
    self.run([&] {
        return self.home->ownOctree->rebuild({.positions = points.all(),
                                              .ids = names.each(),
                                              .groups = masks.each(),
                                              .extents = extents,
                                              .box = cut});
    });
}

/// Room for the nearest objects to each of some queries.
struct Nearest {
    Nearest(std::size_t queries, int count)
        : shape{queries, static_cast<std::size_t>(count)}, found(queries) {
        if (count < 1 || count > kMaxNearest)
            refuse("count must be from 1 to " + std::to_string(kMaxNearest));
        ids.assign(queries * count, ~0U);
        distances.assign(ids.size(), kEndless);
    }

    auto toPython() {
        return std::tuple(toNumpy(std::move(ids), shape), toNumpy(std::move(distances), shape));
    }

    std::vector<std::size_t> shape;
    std::vector<std::uint32_t> found, ids;
    std::vector<float> distances;
};

auto findNearestTo(const PyOctree& self, const ArrayLike& points, int count, float maxDistance,
                   const ArrayLike& groups, const ArrayOrNone& ignored) {
    const Input<Vec3d> given(points, "points");
    const Filter filter(groups, ignored, given.size());
    Nearest room(given.size(), count);
    self.run([&] {
        const Searched in(*self.home);
        const auto local = makeEach(given.size(), [&](std::size_t i) { return in.local(given.all()[i]); });
        return in.tree.findNearest(local, {count, maxDistance}, {room.found, room.ids, room.distances},
                                   filter.native());
    });
    return room.toPython();
}

std::size_t sizeOf(const PyOctree& self) {
    return self.run([&] { return Searched(*self.home).tree.size(); });
}

auto findNeighborsIn(const PyOctree& self, int count, float maxDistance, const ArrayLike& groups) {
    Nearest room(sizeOf(self), count);
    const Input<std::uint32_t> masks(groups, "groups", room.found.size());
    self.run([&] {
        return Searched(*self.home)
            .tree.findNeighbors({count, maxDistance}, {room.found, room.ids, room.distances}, masks.each());
    });
    return room.toPython();
}

auto orderOf(const PyOctree& self) {
    auto [indices, ids] = self.run([&] {
        const Searched in(*self.home);
        return std::pair(copied(in.tree.order()), copied(in.tree.ids()));
    });
    return std::tuple(toNumpy(std::move(indices)), toNumpy(std::move(ids)));
}

struct PyActivation {
    std::mutex mutex;
    Activation native = check(Activation::create());
};

auto updateActivation(PyActivation& self, const PyOctree& tree, const ArrayOrNone& centers,
                      const ArrayLike& radii, const ArrayOrNone& mins, const ArrayOrNone& maxes,
                      std::uint32_t groups) {
    const Input<Vec3d> at(centers, "centers"), low(mins, "mins"), high(maxes, "maxes", low.size());
    const Input<float> reach(radii, "radii", at.size());
    if (mins.is_none() != maxes.is_none()) refuse("give both or neither of mins and maxes");
    auto [active, entered, left] = tree.run([&] {
        const Searched in(*tree.home);
        const std::lock_guard lock(self.mutex);
        check(self.native.update(
            in.tree, {.spheres = in.spheres(at, reach), .boxes = in.boxes(low, high), .mask = groups}));
        return std::tuple(copied(self.native.active()), copied(self.native.entered()),
                          copied(self.native.left()));
    });
    return std::tuple(toNumpy(std::move(active)), toNumpy(std::move(entered)), toNumpy(std::move(left)));
}

/// Binds a cast whose hits are returned as present(hits).
template <class Present>
void bindTreeCast(nb::class_<PyOctree>& tree, const char* name, Present present, const char* help) {
    tree.def(
        name,
        [present](const PyOctree& self, const ArrayLike& origins, const ArrayLike& directions, float length,
                  float radius, const ArrayLike& groups, const ArrayOrNone& ignored) {
            const Input<Vec3d> from(origins, "origins");
            const Input<Vec3> along(directions, "directions", from.size());
            const Filter filter(groups, ignored, from.size());
            std::vector<RayHit> hits(from.size());
            self.run([&] {
                const Searched in(*self.home);
                const auto rays = makeEach(from.size(), [&](std::size_t i) {
                    return Ray{in.local(from.all()[i]), along.each()[i], length, Extent::sphere(radius)};
                });
                return in.tree.cast(rays, hits, filter.native());
            });
            return present(hits);
        },
        "origins"_a, "directions"_a, "length"_a = kEndless, "radius"_a = 0.0F, "groups"_a = kAllGroups,
        "ignored_ids"_a = nb::none(), help);
}

}  // namespace

void bindOctree(nb::module_& module) {
    const auto anyGroup = "groups"_a = kAllGroups;
    const auto noIds = "ignored_ids"_a = nb::none();
    nb::class_<PyOctree> tree(module, "Octree",
                              "Points, spheres or boxes, whose ids are by default their indices.");
    tree.def(
            "__init__",
            [](PyOctree* self, int threads, std::string_view isa) {
                const auto home = std::make_shared<Home>(threads, isa);
                home->ownOctree = check(Octree::create(home->runtime));
                new (self) PyOctree{{home}};
            },
            nb::kw_only(), "threads"_a = 0, "isa"_a = "auto")
        .def("rebuild", rebuildTree, "positions"_a, "radii"_a = nb::none(), "groups"_a = nb::none(),
             "half_sizes"_a = nb::none(), "ids"_a = nb::none(), "box"_a = nb::none(),
             "An object is all that lies within its radius of its half sizes. `box` has the least and "
             "greatest corners of what is cut into cells; a fixed one keeps order() steady.")
        .def_prop_ro(
            "outside_count",
            [](const PyOctree& self) {
                return self.run([&] { return Searched(*self.home).tree.outsideCount(); });
            },
            "How many positions lay outside the last rebuild's box. Queries still find them.")
        .def("__len__", sizeOf)
        .def(
            "reserve",
            [](const PyOctree& self, std::size_t count, bool extents) {
                if (!self.home->ownOctree) refuse("a world rebuilds its own octree");
                self.run([&] { return self.home->ownOctree->reserve(count, extents); });
            },
            "count"_a, "extents"_a = false)
        .def_prop_ro("memory_bytes",
                     [](const PyOctree& self) {
                         return self.run([&] { return Searched(*self.home).tree.memoryBytes(); });
                     })
        .def("order", orderOf, "Each object's index in the last rebuild, and its id, along the Morton curve.")
        .def("find_neighbors", findNeighborsIn, "count"_a = 1, "max_distance"_a = kEndless, anyGroup,
             "As find_nearest(), for the nearest others to each object of the last rebuild.")
        .def(
            "find_in_spheres",
            [](const PyOctree& self, const ArrayLike& centers, const ArrayLike& radii,
               const ArrayLike& groups, const ArrayOrNone& ignored) {
                const Input<Vec3d> at(centers, "centers");
                const Input<float> reach(radii, "radii", at.size());
                const Filter filter(groups, ignored, at.size());
                return pairsOf(self, [&](const Searched& in, HitLists& hits) {
                    return in.tree.findInSpheres(in.spheres(at, reach), hits, filter.native());
                });
            },
            "centers"_a, "radii"_a, anyGroup, noIds,
            "For each hit, the query's index and the object's id, in that order.")
        .def(
            "find_in_boxes",
            [](const PyOctree& self, const ArrayLike& mins, const ArrayLike& maxes, const ArrayLike& groups,
               const ArrayOrNone& ignored) {
                const Input<Vec3d> low(mins, "mins"), high(maxes, "maxes", low.size());
                const Filter filter(groups, ignored, low.size());
                return pairsOf(self, [&](const Searched& in, HitLists& hits) {
                    return in.tree.findInBoxes(in.boxes(low, high), hits, filter.native());
                });
            },
            "mins"_a, "maxes"_a, anyGroup, noIds, "As find_in_spheres().")
        .def("find_nearest", findNearestTo, "points"_a, "count"_a = 1, "max_distance"_a = kEndless, anyGroup,
             noIds, "Ids and distances, a row a point. Past those found, distances are infinite.")
        .def(
            "find_in_cones",
            [](const PyOctree& self, const ArrayLike& apexes, const ArrayLike& directions,
               const ArrayLike& ranges, const ArrayLike& halfAngles, const ArrayLike& groups,
               const ArrayOrNone& ignored) {
                const Input<Vec3d> at(apexes, "apexes");
                std::vector<Cone> cones(at.size());
                fillColumn(cones, &Cone::direction, directions, "directions");
                fillColumn(cones, &Cone::range, ranges, "ranges");
                fillColumn(cones, &Cone::halfAngle, halfAngles, "half_angles");
                const Filter filter(groups, ignored, at.size());
                return pairsOf(self, [&](const Searched& in, HitLists& hits) {
                    for (std::size_t i = 0; i < cones.size(); ++i) cones[i].apex = in.local(at.all()[i]);
                    return in.tree.findInCones(cones, hits, filter.native());
                });
            },
            "apexes"_a, "directions"_a, "ranges"_a, "half_angles"_a, anyGroup, noIds, "As find_in_spheres().")
        .def(
            "find_pairs",
            [](const PyOctree& self, float distance, std::uint32_t mask) {
                return pairsOf(self, [&](const Searched& in, HitLists& hits) {
                    return in.tree.findPairs(distance, hits, mask);
                });
            },
            "distance"_a, "groups"_a = kAllGroups,
            "For each pair within the distance, one object's index in the rebuild and the other's greater "
            "id.");
    bindTreeCast(
        tree, "cast",
        [](const std::vector<RayHit>& hits) {
            return std::tuple(columnOf(hits, &RayHit::id), columnOf(hits, &RayHit::distance));
        },
        "Ids and distances, which are infinite for a miss.");
    bindTreeCast(
        tree, "cast_hits",
        [](const std::vector<RayHit>& hits) {
            return Table(hits)
                .field("id", &RayHit::id)
                .field("distance", &RayHit::distance)
                .field("normal", &RayHit::normal)
                .records();
        },
        "As cast(), with normals.");
    nb::class_<PyActivation>(module, "Activation",
                             "Which of a tree's objects touch any of some spheres and boxes.")
        .def(nb::init<>())
        .def("update", updateActivation, "tree"_a, "centers"_a = nb::none(), "radii"_a = 0.0F,
             "mins"_a = nb::none(), "maxes"_a = nb::none(), anyGroup,
             "The ids of those that do, of those that have entered since the last update, and of those that "
             "have left.");
}

}  // namespace throng::python
