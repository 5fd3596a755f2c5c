// What a Mask does whichever canvas holds its pixels: checks, batches, totals, events and dirty rectangles.
#include "throng/mask.hpp"

#include "core/mask/brush.hpp"
#include "core/mask/canvas.hpp"
#include "core/mask/mask_access.hpp"
#include "core/mask/zones.hpp"

namespace throng {
namespace detail {

struct MaskState {
    MaskState(const Context& resolved, const MaskDef& def)
        : context(resolved),
          grid{def.width, def.height},
          thresholds(def.thresholds),
          dirty(resolved.allocator, grid),
          stroked(resolved.allocator),
          brushImages(resolved.allocator),
          brushBytes(resolved.allocator),
          fallbackReason(resolved.allocator) {
        stroked.reserve(StampBins::kMaxStamps);
    }

    [[nodiscard]] PixelRect whole() const { return {0, 0, grid.width, grid.height}; }
    [[nodiscard]] StampTarget target() const { return {grid.width, grid.height, brushImages}; }

    [[nodiscard]] Sampler sampler(const ImageView& image, Channel channel, int columns, int rows) const {
        return {simd::maskKernels(context.target), image, channel, columns, rows};
    }

    Status recount() {
        const Result<CoverageSums> counted = canvas->sum(whole());
        if (counted) sums = *counted;
        return counted.status();
    }

    Status load(const ImageView& image, Channel channel) {
        THRONG_TRY(canvas->load(sampler(image, channel, grid.width, grid.height)));
        dirty.mark(whole());
        return recount();
    }

    /// They have been checked.
    Status paint(Strided<const Stamp> stamps) {
        for (std::size_t first = 0; first < stamps.size(); first += StampBins::kMaxStamps) {
            const std::size_t count = std::min(stamps.size() - first, StampBins::kMaxStamps);
            const auto* const start =
                reinterpret_cast<const std::byte*>(stamps.first()) + first * stamps.strideBytes();
            const Result<std::uint64_t> fall = canvas->paint(
                {reinterpret_cast<const Stamp*>(start), count, stamps.strideBytes()}, target(), dirty);
            THRONG_TRY(fall.status());
            sums.hidden -= *fall * simd::kLevelsPerByte;
        }
        return {};
    }

    Context context;
    TileGrid grid;
    CoverageThresholds thresholds;
    DirtyTiles dirty;
    Array<Stamp> stroked;  ///< those that stroke() has yet to paint; it never grows
    Array<StoredBrushImage> brushImages;
    Array<std::uint8_t> brushBytes;
    Array<char> fallbackReason;
    Owned<Canvas> canvas;
    CoverageSums sums;
    CoverageWatcher watcher;
    Journal* journal = nullptr;  ///< its world's, while that is being recorded
    ChangeLock lock;
};

namespace {

constexpr std::size_t kMaxBrushBytes = std::size_t{1} << 30;

/// A hash of the pixels, never 0, by which a handle from another mask is recognised without global state.
std::uint32_t generationOf(std::span<const std::uint8_t> pixels, int width) {
    auto hash = static_cast<std::uint32_t>(width);
    for (const std::uint8_t pixel : pixels) hash = (hash * 16777619U) ^ pixel;
    return hash << 1 | 1;
}

Status openCanvas(const MaskDef& def, MaskState& mask) {
    std::optional<Sampler> range;
    if (def.range) range.emplace(mask.sampler(*def.range, def.rangeChannel, def.width, def.height));
    const CanvasDef canvas = {mask.context, mask.grid, range ? &*range : nullptr, revealByte(def.thresholds)};
    const auto adopt = [&](Result<Owned<Canvas>> opened) -> Status {
        THRONG_TRY(opened.status());
        mask.canvas = *std::move(opened);
        return mask.recount();
    };
    if (def.backend != MaskBackend::Cpu) {
        // The count runs a kernel, so it also shows that the device works.
        Status onDevice = adopt(makeCudaCanvas(canvas));
        if (onDevice || def.backend == MaskBackend::Cuda) return onDevice;
        mask.fallbackReason.assign(onDevice.message().begin(), onDevice.message().end());
    }
    return adopt(makeCpuCanvas(canvas));
}

Status checkRegion(const PixelRect& region, const TileGrid& grid) {
    if (region.x >= 0 && region.y >= 0 && region.width >= 1 && region.height >= 1 &&
        region.width <= grid.width - region.x && region.height <= grid.height - region.y) {
        return {};
    }
    return invalid("the region is ", region.width, " x ", region.height, " at (", region.x, ", ", region.y,
                   "); it must hold a pixel and lie inside the mask's ", grid.width, " x ", grid.height);
}

Status checkFits(std::string_view what, const ImageView& image, const PixelRect& rect) {
    if (image.width == rect.width && image.height == rect.height) return {};
    return invalid(what, " is ", image.width, " x ", image.height, " pixels; it must be ", rect.width, " x ",
                   rect.height);
}

}  // namespace

void MaskAccess::setJournal(Mask& mask, Journal* journal) { mask.state_->journal = journal; }

ChangeLock& MaskAccess::lockOf(const Mask& mask) { return mask.state_->lock; }

CoverageThresholds MaskAccess::thresholdsOf(const Mask& mask) { return mask.state_->thresholds; }

Result<StoredMask> MaskAccess::describe(const Mask& mask, Arena& arena) {
    const MaskState& state = *mask.state_;
    const std::size_t count = static_cast<std::size_t>(mask.width()) * mask.height();
    const bool isFull = state.sums.range == count * kCoverageUnit;
    const std::span<std::uint8_t> range = arena.make<std::uint8_t>(isFull ? 0 : count);
    if (!isFull) THRONG_TRY(state.canvas->readRange(range.data()));
    const auto imageOf = [&](const StoredBrushImage& image) {
        return StoredGrey{
            image.width, image.height,
            ByteView(state.brushBytes).subspan(image.offset, std::size_t{image.width} * image.height)};
    };
    return StoredMask{
        {mask.width(), mask.height(), range}, state.thresholds, arena.map(state.brushImages, imageOf)};
}

Status MaskAccess::restore(Mask& mask, ByteView pixels) {
    MaskState& state = *mask.state_;
    THRONG_TRY(state.load({pixels, mask.width(), mask.height()}, Channel::Red));
    if (!mask.coverage().completed) state.watcher.rearm();
    return {};
}

}  // namespace detail

using namespace detail;

Result<Mask> Mask::create(const MaskDef& def) {
    return guarded([&]() -> Result<Mask> {
        const Result<Context> context = Context::resolve(def.runtime);
        THRONG_TRY(context.status());
        THRONG_TRY(checkImageSides("the mask", def.width, def.height));
        if (def.range) THRONG_TRY(checkImage("the range", *def.range, def.rangeChannel));
        THRONG_TRY(checkThresholds(def.thresholds));
        if (def.backend > MaskBackend::Cuda) return invalid("the back end ", int(def.backend), " is unknown");

        Owned<MaskState> state = makeOwned<MaskState>(context->allocator, *context, def);
        THRONG_TRY(openCanvas(def, *state));
        return Mask(std::move(state));
    });
}

int Mask::width() const { return state_->grid.width; }
int Mask::height() const { return state_->grid.height; }
MaskBackend Mask::backend() const { return deviceImage() ? MaskBackend::Cuda : MaskBackend::Cpu; }
std::string_view Mask::fallbackReason() const {
    return {state_->fallbackReason.data(), state_->fallbackReason.size()};
}

Result<BrushImage> Mask::addBrushImage(const ImageView& image, Channel channel) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(state_->journal, "Mask::addBrushImage", image, channel);
    return guarded([&]() -> Result<BrushImage> {
        MaskState& mask = *state_;
        THRONG_TRY(checkImageSides("the brush image", image.width, image.height, kMaxBrushImageSide));
        THRONG_TRY(checkImage("the brush image", image, channel));
        const std::size_t offset = mask.brushBytes.size();
        const std::size_t width = image.width;
        const std::size_t total = offset + width * image.height;
        if (total > kMaxBrushBytes) {
            return fail(ErrorCode::LimitExceeded, "the brush images would hold ", total,
                        " pixels; the limit is ", kMaxBrushBytes);
        }

        reserveFor(mask.brushImages, mask.brushImages.size() + 1);
        Array<std::uint8_t> bytes(total, mask.context.allocator);
        std::copy_n(mask.brushBytes.data(), offset, bytes.data());
        const Sampler sampler = mask.sampler(image, channel, image.width, image.height);
        for (int y = 0; y < image.height; ++y) sampler.readBytes(y, &bytes[offset + y * width]);
        THRONG_TRY(mask.canvas->setBrushImages(bytes));
        mask.brushBytes.swap(bytes);
        const std::uint32_t generation =
            generationOf(std::span(mask.brushBytes).subspan(offset), image.width);
        mask.brushImages.push_back({static_cast<std::uint32_t>(offset),
                                    static_cast<std::uint16_t>(image.width),
                                    static_cast<std::uint16_t>(image.height), generation});
        return BrushImage{static_cast<std::uint32_t>(mask.brushImages.size() - 1), generation};
    });
}

Status Mask::check(const Brush& brush, std::optional<ViewSize> view) const {
    return guarded([&]() -> Status {
        if (view) THRONG_TRY(checkView(*view));
        return checkBrush(brush, view, state_->target());
    });
}

Status Mask::stamp(Strided<const Stamp> stamps) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(state_->journal, "Mask::stamp", stamps);
    return guarded([&]() -> Status {
        THRONG_TRY(checkStamps(stamps, state_->target()));
        Status status;
        state_->context.inZone(zones::kStamp, stamps.size(), [&] { status = state_->paint(stamps); });
        return status;
    });
}

Status Mask::stroke(std::span<const Stroke> strokes, std::optional<ViewSize> view) {
    THRONG_LOCK(state_->lock);
    return guarded([&]() -> Status {
        THRONG_TRY(checkStrokes(strokes, view, state_->target()));
        Array<Stamp>& waiting = state_->stroked;
        Status status;
        const auto flush = [&] {
            if (status) status = state_->paint(waiting);
            waiting.clear();
        };
        for (const Stroke& path : strokes) {
            StrokeCursor own;
            StrokeCursor& cursor = path.cursor != nullptr ? *path.cursor : own;
            for (std::size_t i = 0; i < path.points.size(); ++i) {
                drag(cursor, stampOf(path.brush, path.points[i], view, width(), height()), path.brush.spacing,
                     [&](const Stamp& due) {
                         const Recorded recorded(state_->journal, "Mask::stamp",
                                                 Strided<const Stamp>(&due, 1));
                         if (waiting.size() == StampBins::kMaxStamps) flush();
                         waiting.push_back(due);
                     });
            }
        }
        flush();
        return status;
    });
}

Status Mask::reset() {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(state_->journal, "Mask::reset");
    return guarded([&]() -> Status {
        MaskState& mask = *state_;
        THRONG_TRY(mask.canvas->clear());
        mask.dirty.mark(mask.whole());
        mask.sums.hidden = revealByte(mask.thresholds) > 0 ? mask.sums.range : 0;
        mask.watcher.rearm();
        return {};
    });
}

Status Mask::load(const ImageView& image, Channel channel) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(state_->journal, "Mask::load", image, channel);
    return guarded([&]() -> Status {
        MaskState& mask = *state_;
        THRONG_TRY(checkImage("the image", image, channel));
        THRONG_TRY(checkFits("the image", image, mask.whole()));
        return mask.load(image, channel);
    });
}

Coverage Mask::coverage() const {
    const StandardFloatMode floatMode;
    return coverageOf(state_->sums, state_->thresholds);
}

Result<Coverage> Mask::coverage(const PixelRect& region) const {
    return guarded([&]() -> Result<Coverage> {
        THRONG_TRY(checkRegion(region, state_->grid));
        const Result<CoverageSums> sums = state_->canvas->sum(region);
        THRONG_TRY(sums.status());
        return coverageOf(*sums, state_->thresholds);
    });
}

CoverageEvents Mask::takeEvents() {
    const ChangeHold held(state_->lock, __func__);
    if (!held) return {};
    return state_->watcher.observe(coverage());
}

std::span<const PixelRect> Mask::takeDirtyRects() {
    const ChangeHold held(state_->lock, __func__);
    if (!held) return {};
    return state_->dirty.take();
}

Status Mask::read(const MutableImageView& output, const std::optional<PixelRect>& region) const {
    return guarded([&]() -> Status {
        const PixelRect rect = region.value_or(state_->whole());
        THRONG_TRY(checkRegion(rect, state_->grid));
        THRONG_TRY(checkImage("the output", readOnly(output)));
        THRONG_TRY(checkFits("the output", readOnly(output), rect));
        if (output.format != PixelFormat::R8) return invalid("the output's format must be R8");
        return state_->canvas->read(rect, output.bytes.data(), pitchOf(output));
    });
}

std::optional<DeviceImage> Mask::deviceImage() const { return state_->canvas->deviceImage(); }

}  // namespace throng
