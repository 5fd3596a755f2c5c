// The standalone animator, and adding clips, warps and motion sources.
#include "bindings/python/files.hpp"
#include "bindings/python/records.hpp"
#include "throng/io/clip_file.hpp"

namespace throng::python {

namespace {

Records rootMotionsOf(const PyAnimator& self) {
    const auto motions =
        self.with([](Animator& own) { return std::vector(own.motions().begin(), own.motions().end()); });
    return Table(motions)
        .field("character", &RootMotion::character)
        .field("translation", &RootMotion::translation)
        .field("turn", &RootMotion::turn)
        .field("kind", &RootMotion::kind, {"played", "override", "added"})
        .field("ignores_z", &RootMotion::ignoresZ)
        .field("lifts_off_at_once", &RootMotion::liftsOffAtOnce)
        .field("allows_turning", &RootMotion::allowsTurning)
        .records();
}

NumpyArray<std::uint64_t> handlesOf(const ArrayLike& indices) {
    const Input<std::uint32_t> given(indices, "indices");
    std::vector<Character> handles(given.size());
    std::ranges::transform(given.all(), handles.begin(),
                           [](std::uint32_t index) { return Character{index, 1}; });
    return toNumpy(std::move(handles));
}

nb::class_<Standalone<Animator>> bindAnimator(nb::module_& module) {
    using Self = Standalone<Animator>;
    return nb::class_<Self>(module, "Animator",
                            "Root motion and motion warping for characters that you move yourself.",
                            traversesKept<Self>())
        .def(
            "__init__",
            [](Self* self, int threads, std::string_view isa) {
                const auto home = std::make_shared<Home>(threads, isa);
                home->ownAnimator = check(Animator::create(home->runtime));
                new (self) Self{{home}};
            },
            nb::kw_only(), "threads"_a = 0, "isa"_a = "auto")
        .def_static("characters", handlesOf, "indices"_a,
                    "The handles of those who have these rows in the arrays that step() takes.")
        .def("root_motions", rootMotionsOf, "How far each should move in the last step, in world space.");
}

}  // namespace

AnimatorClasses bindAnimation(nb::module_& module, WorldClass& world) {
    AnimatorClasses classes = {world, bindAnimator(module)};
    const auto windows = "warps"_a = nb::tuple();
    classes
        .def(
            "add_clip",
            [](const PyAnimator& self, const ArrayLike& times, const ArrayLike& positions,
               const ArrayOrNone& yaws, const std::vector<WarpDef>& warps, float tolerance) {
                const Input<float> keys(times, "times"), turns(yaws, "yaws");
                const Input<Vec3> path(positions, "positions");
                return self.with([&](Animator& own) {
                    return own.addClip({keys.all(), path.all(), turns.all(), warps, tolerance});
                });
            },
            "times"_a, "positions"_a, "yaws"_a = nb::none(), windows, "tolerance"_a = ClipDef().tolerance,
            "From the root's keys, without those that a line passes within the tolerance of.")
        .def(
            "load_clip",
            [](const PyAnimator& self, const std::filesystem::path& path, const std::string& animation,
               std::optional<double> unitCm, const std::vector<WarpDef>& warps, const std::string& root,
               std::optional<std::string_view> up, std::optional<bool> keepsHeight) {
                const io::ClipImportDef def = {.units = importDefOf(up, unitCm),
                                               .animation = animation,
                                               .root = root,
                                               .keepsHeight = keepsHeight};
                return self.with([&](Animator& own) {
                    return own.addClip(check(io::loadRootTrack(path, def)).def(warps));
                });
            },
            "path"_a, "animation"_a = "", "unit_cm"_a = nb::none(), windows, nb::kw_only(), "root"_a = "",
            "up"_a = nb::none(), "keep_height"_a = nb::none(),
            "From a glTF, GLB, FBX or BVH file. By default it is in metres, unless an FBX file has its own "
            "unit.")
        .def(
            "add_warp",
            [](const PyAnimator& self, WarpDef warp) {
                return self.with([&](Animator& own) { return own.addWarp(warp); });
            },
            "warp"_a, "A window with no clip, for supply_motion().")
        .def(
            "add_source",
            [](const PyAnimator& self, SourceDef def) {
                return self.with([&](Animator& own) { return own.addSource(def); });
            },
            "source"_a);
    return classes;
}

}  // namespace throng::python
