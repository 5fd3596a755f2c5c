// The calls of navigation that take or give lists of their own shape.
#include <nanobind/stl/variant.h>

#include "bindings/python/generated.hpp"

namespace throng::python {
namespace {

void setCostVolumes(const PyWorld& self, const ArrayLike& least, const ArrayLike& greatest,
                    const ArrayLike& cost) {
    const Input<Vec3d> low(least, "min");
    const Input<Vec3d> high(greatest, "max", low.size());
    std::vector<CostVolume> volumes(low.size());
    for (std::size_t i = 0; i < volumes.size(); ++i) volumes[i].box = {low.all()[i], high.each()[i]};
    fillColumn(volumes, &CostVolume::cost, cost, "cost");
    self.with([&](World& world) { return world.navigation().setCostVolumes(volumes); });
}

void setLinks(const PyWorld& self, const ArrayLike& starts, const ArrayLike& ends,
              const std::variant<std::string, std::vector<std::string>>& kind, const ArrayOrNone& twoWay,
              const ArrayOrNone& extraCost, std::optional<Clip> clip) {
    std::vector<NavLink> links(Input<Vec3d>(starts, "starts").size(), {.clip = clip.value_or(Clip())});
    fillColumn(links, &NavLink::from, starts, "starts");
    fillColumn(links, &NavLink::to, ends, "ends");
    fillColumn(links, &NavLink::twoWay, twoWay, "two_way");
    fillColumn(links, &NavLink::extraCost, extraCost, "extra_cost");
    const auto* kinds = std::get_if<std::vector<std::string>>(&kind);
    if (kinds != nullptr && kinds->size() != links.size())
        refuse("kind must be one name, or one for each link");
    for (std::size_t i = 0; i < links.size(); ++i) {
        links[i].kind =
            static_cast<LinkKind>(choose("kind", kinds != nullptr ? (*kinds)[i] : std::get<std::string>(kind),
                                         {"jump", "ladder", "animation", "host"}));
    }
    self.with([&](World& world) { return world.navigation().setLinks(links); });
}

std::tuple<Records, Records> findPaths(const PyWorld& self, CharacterType type, const ArrayLike& starts,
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
        self.query([&](const World& world) {
            return world.navigation().findPaths(type, from.all(), to.each(), paths, points);
        });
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

Records navPolygons(const PyWorld& self, CharacterType type) {
    const NavMesh mesh = self.query([&](const World& world) { return world.navigation().mesh(type); });
    std::vector<NavPolygon> polygons(mesh.stats().polygons);
    check(mesh.readPolygons(polygons));
    return recordsOf(polygons);
}

}  // namespace

void bindNavigation(WorldClass& world) {
    world.def("set_cost_volumes", setCostVolumes, "min"_a, "max"_a, "cost"_a,
              "Boxes, by their least and greatest corners. They replace the earlier ones.");
    world.def("set_links", setLinks, "starts"_a, "ends"_a, "kind"_a = "jump", "two_way"_a = nb::none(),
              "extra_cost"_a = nb::none(), "clip"_a = nb::none(),
              "Replaces the earlier ones. A kind is jump, ladder, animation or host.");
    world.def("find_paths", findPaths, "type"_a, "starts"_a, "goals"_a,
              "Returns the paths, and all their points, one path after another.");
    world.def("nav_polygons", navPolygons, "type"_a, "The mesh of a type that has been baked.");
}

}  // namespace throng::python
