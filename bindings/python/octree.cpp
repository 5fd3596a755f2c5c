// The octree, alone or a world's.
#include "bindings/python/objects.hpp"

namespace throng::python {

namespace {

/// A world's tree is relative to its origin, which Python never sees.
struct Searched {
    explicit Searched(Home& home)
        : tree(home.ownOctree ? *home.ownOctree : home.world().octree()),
          origin(home.ownOctree ? Vec3d() : home.world().origin()) {}

    [[nodiscard]] Vec3 local(Vec3d point) const {
        const Vec3d offset = point - origin;
        return {static_cast<float>(offset.x), static_cast<float>(offset.y), static_cast<float>(offset.z)};
    }

    const Octree& tree;
    Vec3d origin;
};

template <class Make>
auto makeEach(std::size_t count, const Make& make) {
    std::vector<decltype(make(count))> made(count);
    for (std::size_t i = 0; i < count; ++i) made[i] = make(i);
    return made;
}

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

QueryFilter onlyIn(const std::uint32_t& groups, std::size_t count) {
    return {Strided<const std::uint32_t>::repeat(groups, count)};
}

void rebuildTree(const PyOctree& self, const ArrayLike& positions, const ArrayOrNone& radii,
                 const ArrayOrNone& groups) {
    if (!self.home->ownOctree) refuse("a world rebuilds its own octree");
    const Input<Vec3> points(positions, "positions");
    const Input<float> sizes(radii, "radii", points.size());
    const Input<std::uint32_t> masks(groups, "groups", points.size());
    const auto extents =
        makeEach(sizes.each().size(), [&](std::size_t i) { return Extent::sphere(sizes.each()[i]); });
    self.run([&] {
        return self.home->ownOctree->rebuild(
            {.positions = points.all(), .groups = masks.each(), .extents = extents});
    });
}

auto findNearestTo(const PyOctree& self, const ArrayLike& points, int count, float maxDistance,
                   std::uint32_t groups) {
    if (count < 1 || count > kMaxNearest) refuse("count must be from 1 to " + std::to_string(kMaxNearest));
    const Input<Vec3d> given(points, "points");
    const std::vector<std::size_t> shape = {given.size(), static_cast<std::size_t>(count)};
    std::vector<std::uint32_t> found(given.size()), ids(given.size() * count, ~0U);
    std::vector<float> distances(ids.size(), kEndless);
    self.run([&] {
        const Searched in(*self.home);
        const auto local = makeEach(given.size(), [&](std::size_t i) { return in.local(given.all()[i]); });
        return in.tree.findNearest(local, {count, maxDistance}, {found, ids, distances},
                                   onlyIn(groups, local.size()));
    });
    return std::tuple(toNumpy(std::move(ids), shape), toNumpy(std::move(distances), shape));
}

}  // namespace

void bindOctree(nb::module_& module) {
    const auto anyGroup = "groups"_a = kAllGroups;
    nb::class_<PyOctree>(module, "Octree", "Points or spheres, whose ids are their indices.")
        .def(
            "__init__",
            [](PyOctree* self, int threads, std::string_view isa) {
                const auto home = std::make_shared<Home>(threads, isa);
                home->ownOctree = check(Octree::create(home->runtime));
                new (self) PyOctree{{home}};
            },
            nb::kw_only(), "threads"_a = 0, "isa"_a = "auto")
        .def("rebuild", rebuildTree, "positions"_a, "radii"_a = nb::none(), "groups"_a = nb::none())
        .def("__len__",
             [](const PyOctree& self) { return self.run([&] { return Searched(*self.home).tree.size(); }); })
        .def(
            "find_in_spheres",
            [](const PyOctree& self, const ArrayLike& centers, const ArrayLike& radii, std::uint32_t groups) {
                const Input<Vec3d> at(centers, "centers");
                const Input<float> reach(radii, "radii", at.size());
                return pairsOf(self, [&](const Searched& in, HitLists& hits) {
                    const auto spheres = makeEach(at.size(), [&](std::size_t i) {
                        return Sphere{in.local(at.all()[i]), reach.each()[i]};
                    });
                    return in.tree.findInSpheres(spheres, hits, onlyIn(groups, at.size()));
                });
            },
            "centers"_a, "radii"_a, anyGroup,
            "For each hit, the query's index and the object's id, in that order.")
        .def(
            "find_in_boxes",
            [](const PyOctree& self, const ArrayLike& mins, const ArrayLike& maxes, std::uint32_t groups) {
                const Input<Vec3d> low(mins, "mins"), high(maxes, "maxes", low.size());
                return pairsOf(self, [&](const Searched& in, HitLists& hits) {
                    const auto boxes = makeEach(low.size(), [&](std::size_t i) {
                        return Bounds{in.local(low.all()[i]), in.local(high.each()[i])};
                    });
                    return in.tree.findInBoxes(boxes, hits, onlyIn(groups, low.size()));
                });
            },
            "mins"_a, "maxes"_a, anyGroup, "As find_in_spheres().")
        .def("find_nearest", findNearestTo, "points"_a, "count"_a = 1, "max_distance"_a = kEndless, anyGroup,
             "Ids and distances, a row a point. Past those found, distances are infinite.")
        .def(
            "cast",
            [](const PyOctree& self, const ArrayLike& origins, const ArrayLike& directions, float length,
               float radius, std::uint32_t groups) {
                const Input<Vec3d> from(origins, "origins");
                const Input<Vec3> along(directions, "directions", from.size());
                std::vector<RayHit> hits(from.size());
                self.run([&] {
                    const Searched in(*self.home);
                    const auto rays = makeEach(from.size(), [&](std::size_t i) {
                        return Ray{in.local(from.all()[i]), along.each()[i], length, Extent::sphere(radius)};
                    });
                    return in.tree.cast(rays, hits, onlyIn(groups, rays.size()));
                });
                return std::tuple(columnOf(hits, &RayHit::id), columnOf(hits, &RayHit::distance));
            },
            "origins"_a, "directions"_a, "length"_a = kEndless, "radius"_a = 0.0F, anyGroup,
            "Ids and distances, which are infinite for a miss.");
}

}  // namespace throng::python
