// Masks and trails.
#include "bindings/python/images.hpp"
#include "bindings/python/records.hpp"

namespace throng::python {

template <>
struct Layout<MaskPoint> {
    using Number = float;
};

template <>
struct Layout<PixelRect> {
    using Number = int;
};

namespace {

Mask& maskIn(Home& home) {
    if (home.ownMask) return *home.ownMask;
    if (home.world().mask() == nullptr)
        check(Status(ErrorCode::StaleHandle, "the world's mask has been removed"));
    return *home.world().mask();
}

/// With an image, that is its shape.
Brush brushOf(float size, float strength, std::string_view shape, std::optional<BrushImage> image,
              float spacing) {
    const auto named = static_cast<BrushShape>(choose("shape", shape, {"square", "hard_disc", "soft_disc"}));
    return {size, strength, image ? BrushShape::Image : named, image.value_or(BrushImage()), spacing};
}

/// x, y, width and height.
using RectOrNone = std::optional<std::tuple<int, int, int, int>>;

PixelRect rectIn(const Mask& mask, const RectOrNone& region) {
    const auto [x, y, width, height] = region.value_or(std::tuple(0, 0, mask.width(), mask.height()));
    return {x, y, width, height};
}

Pixels pixelsOf(const PyMask& self, const RectOrNone& region, const std::optional<Pixels>& out) {
    const PixelRect whole = self.run([&] { return rectIn(maskIn(*self.home), {}); });
    const PixelRect rect =
        region ? std::apply([](auto... numbers) { return PixelRect{numbers...}; }, *region) : whole;
    // A region that does not fit is for read() to refuse.
    const int width = std::clamp(rect.width, 1, whole.width),
              height = std::clamp(rect.height, 1, whole.height);
    Pixels bytes = outputOf(out, {height, width});
    self.run([&] { return maskIn(*self.home).read({{bytes.data(), bytes.size()}, width, height}, rect); });
    return bytes;
}

nb::typed<nb::dict, nb::str, nb::any> cudaArrayOf(const PyMask& self) {
    const std::optional<DeviceImage> image = self.run([&] { return maskIn(*self.home).deviceImage(); });
    if (!image) throw nb::attribute_error("a mask on the CPU has no __cuda_array_interface__");
    nb::dict array;
    array["version"] = 3;
    array["typestr"] = "|u1";
    array["shape"] = nb::make_tuple(image->height, image->width);
    array["strides"] = nb::make_tuple(pitchOf(*image), 1);
    array["data"] = nb::make_tuple(std::bit_cast<std::uintptr_t>(image->pixels), true);
    return array;
}

MaskBackend backendOf(std::string_view name) {
    return static_cast<MaskBackend>(choose("backend", name, {"auto", "cpu", "cuda"}));
}

void bindPainting(nb::class_<PyMask>& mask) {
    const Brush brush;
    mask.def(
            "stamp",
            [](const PyMask& self, const ArrayLike& points, const ArrayLike& size, const ArrayLike& strength,
               std::string_view shape, std::optional<BrushImage> image, const ArrayOrNone& radii) {
                const Input<MaskPoint> centers(points, "points");
                const Input<float> sizes(size, "size", centers.size());
                const Brush tip = brushOf(0, 0, shape, image, 0);
                std::vector<Stamp> stamps(centers.size());
                for (std::size_t i = 0; i < stamps.size(); ++i) {
                    const float radius = sizes.each()[i] / 2;
                    stamps[i] = {.center = centers.all()[i],
                                 .radius = {radius, radius},
                                 .shape = tip.shape,
                                 .image = tip.image};
                }
                fillColumn(stamps, &Stamp::radius, radii, "radii");
                fillColumn(stamps, &Stamp::strength, strength, "strength");
                self.run([&] { return maskIn(*self.home).stamp(stamps); });
            },
            "points"_a, "size"_a = brush.size, "strength"_a = brush.strength, "shape"_a = "soft_disc",
            "image"_a = nb::none(), "radii"_a = nb::none(),
            "Each point is (x, y), in pixels. Each may have its own size and strength, or in place of a size "
            "its radii across and down.")
        .def(
            "stroke",
            [](const PyMask& self, const ArrayLike& points, float size, float strength,
               std::string_view shape, float spacing, std::optional<BrushImage> image,
               std::optional<std::tuple<float, float>> view, StrokeCursor* cursor) {
                const Input<MaskPoint> path(points, "points");
                const Stroke stroke = {brushOf(size, strength, shape, image, spacing), path.all(), cursor};
                const auto shown =
                    view ? std::optional(ViewSize{get<0>(*view), get<1>(*view)}) : std::nullopt;
                self.run([&] { return maskIn(*self.home).stroke({&stroke, 1}, shown); });
            },
            "points"_a, "size"_a = brush.size, "strength"_a = brush.strength, "shape"_a = "soft_disc",
            "spacing"_a = brush.spacing, "image"_a = nb::none(), "view"_a = nb::none(),
            "cursor"_a = nb::none(),
            "With a view's width and height, the points and the size are in its units. A cursor carries the "
            "stroke on from the last call.")
        .def(
            "add_brush_image",
            [](const PyMask& self, const ArrayLike& pixels, std::string_view channel, bool bgra) {
                const Image image(pixels, "pixels", bgra);
                return self.run(
                    [&] { return maskIn(*self.home).addBrushImage(*image.view, channelOf(channel)); });
            },
            "pixels"_a, "channel"_a = "r", "bgra"_a = false)
        .def("reset", [](const PyMask& self) { self.run([&] { return maskIn(*self.home).reset(); }); })
        .def(
            "load",
            [](const PyMask& self, const ArrayLike& pixels, std::string_view channel, bool bgra) {
                const Image image(pixels, "pixels", bgra);
                self.run([&] { return maskIn(*self.home).load(*image.view, channelOf(channel)); });
            },
            "pixels"_a, "channel"_a = "r", "bgra"_a = false);
}

}  // namespace

void bindMasks(nb::module_& module) {
    const CoverageThresholds thresholds;
    const auto reveal = "reveal"_a = thresholds.reveal;
    const auto completion = "completion"_a = thresholds.completion;
    bindHandle<BrushImage>(module, "BrushImage");
    nb::class_<StrokeCursor>(module, "StrokeCursor",
                             "Where a stroke has got to. Make a new one when the pointer is lifted.")
        .def(nb::init<>());

    nb::class_<PyMask> mask(module, "Mask",
                            "Bytes that are painted with brushes, and always know their coverage.");
    mask.def(
            "__init__",
            [](PyMask* self, int width, int height, const ArrayOrNone& range, std::string_view backend,
               double revealAt, double completeAt, int threads, std::string_view isa,
               std::string_view rangeChannel, bool bgra) {
                const Image bounds(range, "range", bgra);
                const auto home = std::make_shared<Home>(threads, isa);
                home->ownMask = check(Mask::create({home->runtime,
                                                    width,
                                                    height,
                                                    bounds.view,
                                                    channelOf(rangeChannel),
                                                    {revealAt, completeAt},
                                                    backendOf(backend)}));
                new (self) PyMask{{home}};
            },
            "width"_a, "height"_a, nb::kw_only(), "range"_a = nb::none(), "backend"_a = "cpu", reveal,
            completion, "threads"_a = 0, "isa"_a = "auto", "range_channel"_a = "r", "bgra"_a = false)
        .def_prop_ro(
            "size",
            [](const PyMask& self) {
                return self.run(
                    [&] { return std::tuple(maskIn(*self.home).width(), maskIn(*self.home).height()); });
            },
            "Its width and height.")
        .def_prop_ro("__cuda_array_interface__", cudaArrayOf,
                     "The pixels of a mask on a device, to be read between calls.")
        .def_prop_ro(
            "fallback_reason",
            [](const PyMask& self) {
                return self.run([&] { return std::string(maskIn(*self.home).fallbackReason()); });
            },
            "Why the backend \"auto\" took the CPU; otherwise empty.")
        .def_prop_ro("backend",
                     [](const PyMask& self) {
                         return self.run([&] { return maskIn(*self.home).backend(); }) == MaskBackend::Cuda
                                    ? "cuda"
                                    : "cpu";
                     })
        .def(
            "coverage",
            [](const PyMask& self, const RectOrNone& region) {
                return self.run([&] {
                    const Mask& own = maskIn(*self.home);
                    return region ? check(own.coverage(rectIn(own, region))) : own.coverage();
                });
            },
            "region"_a = nb::none(), "A region is x, y, width and height.")
        .def("pixels", pixelsOf, "region"_a = nb::none(), "out"_a.noconvert() = nb::none())
        .def(
            "take_events",
            [](const PyMask& self) {
                const CoverageEvents events = self.run([&] { return maskIn(*self.home).takeEvents(); });
                return std::tuple(events.progressChanged, events.completed);
            },
            "Whether its progress has changed since the last call, and whether it has been completed.")
        .def(
            "take_dirty_rects",
            [](const PyMask& self) {
                return toNumpy(self.run([&] {
                    const std::span<const PixelRect> rects = maskIn(*self.home).takeDirtyRects();
                    return std::vector(rects.begin(), rects.end());
                }));
            },
            "Regions, a row each, that hold every pixel changed since the last call.");
    bindPainting(mask);
}

void bindTrails(WorldClass& world) {
    const Brush brush;
    world
        .def(
            "set_mask",
            [](const PyWorld& self, int width, int height, float size, float strength, std::string_view shape,
               std::uint32_t groups, std::string_view backend, float spacing, const ArrayOrNone& image,
               const ArrayOrNone& range, double revealAt, double completeAt, const ArrayOrNone& area,
               std::optional<std::string_view> completedEvent, std::string_view imageChannel,
               std::string_view rangeChannel, bool bgra) {
                const Image tip(image, "image", bgra), bounds(range, "range", bgra);
                const std::optional<Boundsd> painted = anyBox(area, "area");
                const MaskDef def = {self.home->runtime,
                                     width,
                                     height,
                                     bounds.view,
                                     channelOf(rangeChannel),
                                     {revealAt, completeAt},
                                     backendOf(backend)};
                self.with([&](World& own) {
                    Mask mask = check(Mask::create(def));
                    const auto added =
                        tip.view
                            ? std::optional(check(mask.addBrushImage(*tip.view, channelOf(imageChannel))))
                            : std::nullopt;
                    TrailDef trail = {.brush = brushOf(size, strength, shape, added, spacing),
                                      .groups = groups};
                    trail.area = painted;
                    if (completedEvent)
                        trail.completedEvent = check(own.abilities().findTag(*completedEvent));
                    return own.setMask(std::move(mask), trail);
                });
                return PyMask{{self.home}};
            },
            "width"_a, "height"_a, "size"_a = brush.size, "strength"_a = brush.strength,
            "shape"_a = "soft_disc", "groups"_a = ~0U, "backend"_a = "cpu", "spacing"_a = brush.spacing,
            "image"_a = nb::none(), "range"_a = nb::none(), "reveal"_a = CoverageThresholds().reveal,
            "completion"_a = CoverageThresholds().completion, "area"_a = nb::none(),
            "completed_event"_a = nb::none(), "image_channel"_a = "r", "range_channel"_a = "r",
            "bgra"_a = false,
            "Has characters paint a new mask over an area, by default the level's present bounds. The "
            "brush's size is in centimetres.")
        .def(
            "remove_mask", [](const PyWorld& self) { self.with([](World& own) { own.takeMask(); }); },
            "Ends the painting, and destroys the mask.")
        .def_prop_ro("mask", [](const PyWorld& self) {
            return self.with([](World& own) { return own.mask() != nullptr; })
                       ? std::optional(PyMask{{self.home}})
                       : std::nullopt;
        });
}

}  // namespace throng::python
