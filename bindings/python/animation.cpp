// Adding clips, warps and motion sources.
#include "bindings/python/objects.hpp"
#include "throng/io/clip_file.hpp"

namespace throng::python {

void bindAnimation(WorldClass& world) {
    const auto windows = "warps"_a = nb::tuple();
    world
        .def(
            "add_clip",
            [](const PyWorld& self, const ArrayLike& times, const ArrayLike& positions,
               const ArrayOrNone& yaws, const std::vector<WarpDef>& warps, float tolerance) {
                const Input<float> keys(times, "times"), turns(yaws, "yaws");
                const Input<Vec3> path(positions, "positions");
                return self.with([&](World& own) {
                    return own.animator().addClip({keys.all(), path.all(), turns.all(), warps, tolerance});
                });
            },
            "times"_a, "positions"_a, "yaws"_a = nb::none(), windows, "tolerance"_a = ClipDef().tolerance,
            "From the root's keys, without those that a line passes within the tolerance of.")
        .def(
            "load_clip",
            [](const PyWorld& self, const std::filesystem::path& path, const std::string& animation,
               std::optional<double> unitCm, const std::vector<WarpDef>& warps) {
                return self.with([&](World& own) {
                    return own.animator().addClip(
                        check(io::loadRootTrack(path,
                                                {.units = {.unitCm = unitCm.value_or(io::ImportDef().unitCm)},
                                                 .animation = animation,
                                                 .trustsUnit = unitCm.has_value()}))
                            .def(warps));
                });
            },
            "path"_a, "animation"_a = "", "unit_cm"_a = nb::none(), windows,
            "From a glTF, GLB or BVH file, by default in metres.")
        .def(
            "add_warp",
            [](const PyWorld& self, WarpDef warp) {
                return self.with([&](World& own) { return own.animator().addWarp(warp); });
            },
            "warp"_a, "A window with no clip, for supply_motion().")
        .def(
            "add_source",
            [](const PyWorld& self, SourceDef def) {
                return self.with([&](World& own) { return own.animator().addSource(def); });
            },
            "source"_a);
}

}  // namespace throng::python
