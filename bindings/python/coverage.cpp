// Measuring and compositing the caller's own images, in host memory or on a CUDA device.
#include "bindings/python/images.hpp"
#include "throng/composite.hpp"

namespace throng::python {

namespace {

using ChannelOrNone = std::optional<std::string_view>;

std::optional<Channel> anyChannel(const ChannelOrNone& name) {
    return name ? std::optional(channelOf(*name)) : std::nullopt;
}

Pixels compositeOf(const ArrayLike& pixels, const ArrayOrNone& range, const ArrayOrNone& cover,
                   const ArrayOrNone& outside, std::string_view channel,
                   std::optional<std::tuple<int, int>> size, const ChannelOrNone& rangeChannel,
                   const ArrayLike& tint, bool bgra, const std::optional<Pixels>& out) {
    const Image mask(pixels, "pixels", bgra), bounds(range, "range", bgra), over(cover, "cover", bgra),
        around(outside, "outside", bgra);
    const auto [width, height] = size.value_or(std::tuple(mask.view->width, mask.view->height));
    if (std::min(width, height) < 1 || std::max(width, height) > kMaxImageSide)
        refuse("the picture's sides must be from 1 to " + std::to_string(kMaxImageSide));
    Pixels bytes = outputOf(out, {height, width, 4});
    const MutableImageView output = {
        {bytes.data(), bytes.size()}, width, height, bgra ? PixelFormat::Bgra8 : PixelFormat::Rgba8};
    const auto color = oneOf<Vec3>(tint, "tint");
    const CompositeDef def = {*mask.view,
                              bounds.view,
                              over.view,
                              around.view,
                              channelOf(channel),
                              anyChannel(rangeChannel),
                              {color.x, color.y, color.z}};
    withoutGil([&] { return composite(def, output); });
    return bytes;
}

/// From an object with the CUDA Array Interface, as CuPy, Numba and PyTorch make.
DeviceImage deviceImageOf(const nb::object& value, const char* name, bool bgra) {
    if (!nb::hasattr(value, "__cuda_array_interface__"))
        refuse(std::string(name) + " must have a __cuda_array_interface__");
    const auto array = nb::cast<nb::dict>(value.attr("__cuda_array_interface__"));
    const auto shape = nb::cast<std::vector<std::int64_t>>(array["shape"]);
    const auto type = nb::cast<std::string>(array["typestr"]);
    const std::size_t bytes = type == "|u1" ? 1 : type == "<u2" || type == "<f2" ? 2 : 0;
    const PixelFormat format = formatOf(name, bytes > 0 ? type[1] : '?', bytes, shape, bgra);
    DeviceImage image = {std::bit_cast<const void*>(nb::cast<std::uintptr_t>(array["data"][0])),
                         sideOf(shape[1]), sideOf(shape[0]), format};
    if (array.contains("strides") && !array["strides"].is_none()) {
        const auto strides = nb::cast<std::vector<std::int64_t>>(array["strides"]);
        if (strides.size() != shape.size() || strides[0] <= 0 ||
            std::cmp_not_equal(strides[1], bytesPerPixel(format)) ||
            std::cmp_not_equal(strides.back(), bytes))
            refuse(std::string(name) + " must have packed pixels, in rows that run forward");
        image.pitch = strides[0];
    }
    return image;
}

struct PyScanner {
    /// Runs body(scanner) without the GIL, while other threads wait their turn.
    template <class Body>
    auto with(const Body& body) {
        return withoutGil([&] {
            const std::lock_guard lock(mutex);
            return body(native);
        });
    }

    std::mutex mutex;
    nb::object images;  ///< of the last scan, which must outlive it
    DeviceScanner native = check(DeviceScanner::create());
};

void bindScanner(nb::module_& module) {
    const CoverageThresholds thresholds;
    module.def(
        "cuda_device_name", [] { return check(cudaDeviceName()); },
        "Of this thread's current device. If Throng cannot use one, it raises the reason.");
    nb::class_<PyScanner>(module, "Scanner", "Measures images that are on a CUDA device, one at a time.")
        .def(nb::init<>())
        .def(
            "start",
            [](PyScanner& self, const nb::object& pixels, const nb::object& range, std::string_view channel,
               int grid, double reveal, double completion, const ChannelOrNone& rangeChannel, bool bgra,
               std::uintptr_t stream) {
                const DeviceImage mask = deviceImageOf(pixels, "pixels", bgra);
                const auto bounds =
                    range.is_none() ? std::nullopt : std::optional(deviceImageOf(range, "range", bgra));
                const CoverageDef def = {
                    channelOf(channel), anyChannel(rangeChannel), grid, {reveal, completion}};
                self.with([&](DeviceScanner& own) {
                    return own.start(mask, bounds, def, std::bit_cast<CUstream_st*>(stream));
                });
                self.images = nb::make_tuple(pixels, range);
            },
            "pixels"_a, "range"_a = nb::none(), "channel"_a = "r", "grid"_a = 0,
            "reveal"_a = thresholds.reveal, "completion"_a = thresholds.completion,
            "range_channel"_a = nb::none(), "bgra"_a = false, "stream"_a = 0,
            "Queues a scan of arrays that have a __cuda_array_interface__, on the stream that writes them.")
        .def(
            "poll", [](PyScanner& self) { return self.with([](DeviceScanner& own) { return own.poll(); }); },
            "The result, if the scan has finished.")
        .def("wait", [](PyScanner& self) { return self.with([](DeviceScanner& own) { return own.wait(); }); })
        .def(
            "upload_and_measure",
            [](PyScanner& self, const ArrayLike& pixels, const ArrayOrNone& range) {
                const Image image(pixels, "pixels"), bounds(range, "range");
                return self.with(
                    [&](DeviceScanner& own) { return own.uploadAndMeasure(*image.view, bounds.view); });
            },
            "pixels"_a, "range"_a = nb::none(),
            "Copies images to the device, scans them and waits: for checking a device.");
}

}  // namespace

void bindCoverage(nb::module_& module) {
    const CoverageThresholds thresholds;
    const auto [red, green, blue] = CompositeDef().tint;
    nb::class_<Coverage>(module, "Coverage")
        .def_ro("progress", &Coverage::progress)
        .def_ro("completed", &Coverage::completed)
        .def_ro("range_sum", &Coverage::rangeSum)
        .def_ro("hidden_sum", &Coverage::hiddenSum)
        .def_ro("nan_count", &Coverage::nanCount);
    module.def("composite", compositeOf, "pixels"_a, "range"_a = nb::none(), "cover"_a = nb::none(),
               "outside"_a = nb::none(), "channel"_a = "r", "size"_a = nb::none(),
               "range_channel"_a = nb::none(), "tint"_a = nb::make_tuple(red, green, blue), "bgra"_a = false,
               "out"_a.noconvert() = nb::none(),
               "The scratch card as it is seen, in RGBA or BGRA. `size` is a width and a height, by default "
               "the mask's.");
    module.def(
        "measure_coverage",
        [](const ArrayLike& pixels, const ArrayOrNone& range, std::string_view channel, int grid,
           double reveal, double completion, const ChannelOrNone& rangeChannel, bool bgra) {
            const Image image(pixels, "pixels", bgra), bounds(range, "range", bgra);
            const CoverageDef def = {
                channelOf(channel), anyChannel(rangeChannel), grid, {reveal, completion}};
            return withoutGil([&] { return measureCoverage(*image.view, bounds.view, def); });
        },
        "pixels"_a, "range"_a = nb::none(), "channel"_a = "r", "grid"_a = 0, "reveal"_a = thresholds.reveal,
        "completion"_a = thresholds.completion, "range_channel"_a = nb::none(), "bgra"_a = false);
    bindScanner(module);
}

}  // namespace throng::python
