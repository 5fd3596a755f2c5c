// The bridge to gpu/: the canvas on a device, and scans of the caller's device images.
#include <cstddef>

#include "core/mask/canvas.hpp"
#include "core/mask/zones.hpp"
#include "gpu/device.hpp"

namespace throng {
namespace detail {

struct DeviceScannerState {
    std::unique_ptr<gpu::Scanner> scanner;
    std::optional<CoverageThresholds> pending;  ///< of the scan whose result has not been collected
};

namespace {

// gpu/ builds by itself, so it declares these again.
static_assert(sizeof(gpu::Stamp) == sizeof(simd::PlacedStamp) &&
              offsetof(gpu::Stamp, imageHeight) == offsetof(simd::PlacedStamp, imageHeight));
static_assert(sizeof(gpu::TileWork) == sizeof(TileWork) && gpu::kTileSide == simd::kTileSide);
static_assert(gpu::kFullLevel == simd::kFullLevel);

Status statusOf(const gpu::Outcome& outcome) {
    using Kind = gpu::Outcome::Kind;
    if (outcome.ok()) return {};
    if (outcome.kind == Kind::Unavailable)
        return fail(ErrorCode::Unsupported, "cannot use CUDA: ", outcome.cause);
    if (outcome.kind == Kind::BadImage) return invalid(outcome.subject, ": ", outcome.cause);
    // The subject is the call's source text; its name is enough.
    const std::string_view call = outcome.subject;
    return fail(outcome.kind == Kind::OutOfMemory ? ErrorCode::OutOfMemory : ErrorCode::DeviceFailure,
                "CUDA failed in ", call.substr(0, call.find('(')), ": ", outcome.cause);
}

gpu::Region regionOf(const PixelRect& rect) { return {rect.x, rect.y, rect.width, rect.height}; }

CoverageSums sumsOf(const gpu::Sums& sums) { return {sums.range, sums.hidden, sums.nans}; }

class CudaCanvas final : public Canvas {
public:
    CudaCanvas(const CanvasDef& def, StampBins&& bins, std::unique_ptr<gpu::Canvas> device)
        : context_(def.context), grid_(def.grid), bins_(std::move(bins)), device_(std::move(device)) {}

    /// Converts and sends a band of rows at a time, so the host never holds a second image.
    Status upload(gpu::Plane plane, const Sampler& image) {
        constexpr int kBandBytes = 1 << 22;
        const int bandRows = std::min(kBandBytes / grid_.width, grid_.height);
        const std::size_t width = grid_.width;
        Array<std::uint8_t> band(bandRows * width, context_.allocator);
        for (int top = 0; top < grid_.height; top += bandRows) {
            const int rows = std::min(bandRows, grid_.height - top);
            context_.forEachRange(rows, 16, [&](std::size_t begin, std::size_t end) {
                for (std::size_t y = begin; y < end; ++y)
                    image.readBytes(top + static_cast<int>(y), &band[y * width]);
            });
            THRONG_TRY(statusOf(device_->upload(plane, {0, top, grid_.width, rows}, band.data())));
        }
        return {};
    }

    Status clear() override { return statusOf(device_->clear()); }
    Status load(const Sampler& image) override { return upload(gpu::Plane::Mask, image); }

    Status setBrushImages(std::span<const std::uint8_t> bytes) override {
        return statusOf(device_->setBrushImages(bytes.data(), bytes.size()));
    }

    Result<std::uint64_t> paint(Strided<const Stamp> stamps, const StampTarget& target,
                                DirtyTiles& dirty) override {
        std::uint64_t fall = 0;
        bins_.clear();
        for (std::size_t i = 0; i < stamps.size(); ++i) {
            simd::PlacedStamp placed;
            if (!place(stamps[i], target, placed)) continue;
            dirty.mark(boundsOf(placed));
            while (!bins_.add(placed)) THRONG_TRY(emptyBins(fall));
        }
        if (!bins_.empty()) THRONG_TRY(emptyBins(fall));
        return fall;
    }

    [[nodiscard]] Result<CoverageSums> sum(const PixelRect& region) const override {
        gpu::Sums sums = {};
        THRONG_TRY(statusOf(device_->scan(regionOf(region), sums)));
        return sumsOf(sums);
    }

    Status read(const PixelRect& region, std::uint8_t* bytes, std::size_t pitch) const override {
        return statusOf(device_->download(regionOf(region), bytes, pitch));
    }

    [[nodiscard]] std::optional<DeviceImage> deviceImage() const override {
        const gpu::Surface surface = device_->surface();
        return DeviceImage{surface.pixels, surface.width, surface.height, PixelFormat::R8, surface.pitch};
    }

private:
    /// Paints what they hold, and adds to the fall.
    Status emptyBins(std::uint64_t& fall) {
        const StampBatch batch = bins_.sort();
        const gpu::Batch lists = {batch.stamps.data(), batch.stamps.size(),  batch.tiles.data(),
                                  batch.tiles.size(),  batch.entries.data(), batch.entries.size()};
        gpu::Outcome sent;
        // Waiting for the copy keeps its time out of the kernel's.
        context_.inZone(zones::kSendStamps, batch.stamps.size(),
                        [&] { sent = device_->send(lists, context_.profiler != nullptr); });
        THRONG_TRY(statusOf(sent));
        std::uint64_t own = 0;
        THRONG_TRY(statusOf(device_->paint(own)));
        fall += own;
        bins_.clear();
        return {};
    }

    Context context_;
    TileGrid grid_;
    StampBins bins_;
    std::unique_ptr<gpu::Canvas> device_;
};

Result<gpu::Surface> surfaceOf(std::string_view what, const DeviceImage& image, Channel channel) {
    THRONG_TRY(checkImageLayout(what, image.width, image.height, image.format, image.pitch));
    THRONG_TRY(checkChannel(what, channel));
    if (isCompressed(image.format))
        return fail(ErrorCode::Unsupported, what, " is compressed, and a device scans only plain pixels");
    if ((image.pixels == nullptr) == (image.texture == 0)) {
        return invalid(what, " must have either pixels or a texture; it has ",
                       image.texture == 0 ? "neither" : "both");
    }
    const simd::PixelReading reading = readingOf(image.format, channel);
    return gpu::Surface{static_cast<const std::uint8_t*>(image.pixels),
                        pitchOf(image),
                        image.width,
                        image.height,
                        image.texture,
                        static_cast<gpu::Encoding>(reading.encoding),
                        reading.keep,
                        static_cast<std::uint32_t>(reading.scale),
                        static_cast<std::uint32_t>(reading.bias)};
}

Result<gpu::Surface> surfaceOf(std::string_view what, const ImageView& image, Channel channel) {
    THRONG_TRY(checkImage(what, image, channel));
    return surfaceOf(
        what, DeviceImage{image.bytes.data(), image.width, image.height, image.format, image.pitch}, channel);
}

template <class Image>
Result<gpu::Scan> planScan(const DeviceScannerState& state, const Image& mask,
                           const std::optional<Image>& range, const CoverageDef& def) {
    if (state.pending) return invalid("the last scan's result has not been collected; call poll() or wait()");
    const Result<gpu::Surface> values = surfaceOf("the mask", mask, def.channel);
    THRONG_TRY(values.status());
    const Result<gpu::Surface> weights =
        range ? surfaceOf("the range", *range, def.rangeChannel.value_or(def.channel)) : gpu::Surface();
    THRONG_TRY(weights.status());
    THRONG_TRY(checkCoverageDef(def));
    return gpu::Scan{*values, *weights, def.grid != 0 ? def.grid : mask.width,
                     def.grid != 0 ? def.grid : mask.height,
                     static_cast<std::uint32_t>(revealLevel(def.thresholds))};
}

Status noScan() { return invalid("no scan has been started"); }

}  // namespace

Result<Owned<Canvas>> makeCudaCanvas(const CanvasDef& def) {
    StampBins bins(def.context.allocator, def.grid);
    std::unique_ptr<gpu::Canvas> device;
    THRONG_TRY(statusOf(gpu::openCanvas({def.grid.width, def.grid.height, def.range != nullptr,
                                         def.revealByte, StampBins::kMaxStamps, bins.maxEntries()},
                                        device)));
    Owned<Canvas> canvas =
        makeCanvas<CudaCanvas>(def.context.allocator, def, std::move(bins), std::move(device));
    if (def.range != nullptr)
        THRONG_TRY(static_cast<CudaCanvas&>(*canvas).upload(gpu::Plane::Range, *def.range));
    return canvas;
}

}  // namespace detail

using namespace detail;

Result<std::string> cudaDeviceName() {
    return guarded([]() -> Result<std::string> {
        gpu::DeviceName name;
        THRONG_TRY(statusOf(gpu::findDevice(name)));
        return std::string(name.text);
    });
}

Result<DeviceScanner> DeviceScanner::create(Allocator* allocator) {
    return guarded([&]() -> Result<DeviceScanner> {
        Owned<DeviceScannerState> state = makeOwned<DeviceScannerState>(allocatorOrHeap(allocator));
        THRONG_TRY(statusOf(gpu::openScanner(state->scanner)));
        return DeviceScanner(std::move(state));
    });
}

Status DeviceScanner::start(const DeviceImage& mask, const std::optional<DeviceImage>& range,
                            const CoverageDef& def, CUstream_st* stream) {
    return guarded([&]() -> Status {
        const Result<gpu::Scan> scan = planScan(*state_, mask, range, def);
        THRONG_TRY(scan.status());
        THRONG_TRY(statusOf(state_->scanner->start(*scan, stream)));
        state_->pending = def.thresholds;
        return {};
    });
}

Result<std::optional<Coverage>> DeviceScanner::poll() {
    return guarded([&]() -> Result<std::optional<Coverage>> {
        if (!state_->pending) return noScan();
        bool finished = false;
        if (Status failure = statusOf(state_->scanner->poll(finished)); !failure) {
            state_->pending.reset();
            return failure;
        }
        if (!finished) return std::optional<Coverage>();
        const Result<Coverage> coverage = wait();
        THRONG_TRY(coverage.status());
        return std::optional(*coverage);
    });
}

Result<Coverage> DeviceScanner::wait() {
    return guarded([&]() -> Result<Coverage> {
        if (!state_->pending) return noScan();
        const CoverageThresholds thresholds = *std::exchange(state_->pending, std::nullopt);
        gpu::Sums sums = {};
        THRONG_TRY(statusOf(state_->scanner->wait(sums)));
        return coverageOf(sumsOf(sums), thresholds);
    });
}

Result<Coverage> DeviceScanner::uploadAndMeasure(const ImageView& mask, const std::optional<ImageView>& range,
                                                 const CoverageDef& def) {
    return guarded([&]() -> Result<Coverage> {
        const Result<gpu::Scan> scan = planScan(*state_, mask, range, def);
        THRONG_TRY(scan.status());
        gpu::Sums sums = {};
        THRONG_TRY(statusOf(state_->scanner->uploadAndScan(*scan, sums)));
        return coverageOf(sumsOf(sums), def.thresholds);
    });
}

}  // namespace throng
