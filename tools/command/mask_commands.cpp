#include "tools/command/mask_commands.hpp"

#include <algorithm>
#include <charconv>

#include "io/base/files.hpp"
#include "io/mask/range_check.hpp"
#include "throng/composite.hpp"
#include "throng/io/image_file.hpp"
#include "tools/command/formats/reports.hpp"
#include "tools/command/workers.hpp"

namespace throng::command {
namespace {

namespace fs = std::filesystem;

/// An image that the user may have named: checked first, and decoded once all else has been checked.
class InputImage {
public:
    Status check(const std::optional<fs::path>& path, int maxSide = kMaxImageSide) {
        path_ = path.value_or("");
        return path ? keep(io::ImageFile::open(*path, maxSide), file_) : Status();
    }
    Status decode() { return file_ ? keep(file_->decode(), image_) : Status(); }

    [[nodiscard]] std::optional<PixelSize> size() const {
        return file_ ? std::optional(PixelSize{file_->width(), file_->height()}) : std::nullopt;
    }
    [[nodiscard]] std::optional<ImageView> view() const {
        return image_ ? std::optional(image_->view()) : std::nullopt;
    }
    /// For a range or a brush, once it is decoded.
    [[nodiscard]] Result<Channel> shapeChannel(std::optional<Channel> named) const {
        Result<Channel> channel = image_ ? io::shapeChannelOf(*image_, named) : Channel::Red;
        THRONG_TRY(io::locate(channel.status(), path_));
        return channel;
    }
    /// For a range, which may be finer than what samples it.
    [[nodiscard]] Status checkCounts(const Coverage& coverage) const {
        return io::locate(io::checkRangeCounts(coverage), path_);
    }

private:
    template <class T>
    static Status keep(Result<T> result, std::optional<T>& place) {
        THRONG_TRY(result.status());
        place = *std::move(result);
        return {};
    }

    fs::path path_;
    std::optional<io::ImageFile> file_;
    std::optional<io::Image> image_;
};

/// Fills in where the work will be done, and why. `auto` takes a device only if `deviceHelps`.
Status chooseBackend(MaskBackend wanted, bool deviceHelps, MaskSummary& summary) {
    if (wanted == MaskBackend::Cpu) return {};
    if (wanted == MaskBackend::Auto && !deviceHelps) {
        summary.backendNote = "sending an image to a device costs more than scanning it";
        return {};
    }
    const Result<std::string> device = cudaDeviceName();
    summary.onDevice = device.ok();
    summary.backendNote = device ? *device : device.status().message();
    return wanted == MaskBackend::Cuda ? device.status() : Status();
}

Status print(const MaskSummary& summary, const MaskOptions& options) {
    return writeStandardOutput(options.json ? jsonReport(summary) : textReport(summary));
}

Status checkPictures(const PaintOptions& options) {
    std::vector<fs::path> inputs;
    for (const auto& input :
         {options.strokes, options.range, options.brushImage, options.cover, options.outside}) {
        if (input) inputs.push_back(*input);
    }
    THRONG_TRY(checkOutputs({{"--mask", options.mask}, {"--composite", options.composite}}, inputs));
    if (options.composite || (!options.cover && !options.outside)) return {};
    return invalid("--cover and --outside have no effect without --composite");
}

/// Paints a stroke at a time, and notes the one that completes the mask.
Status replay(const std::vector<io::PointerSample>& samples, const Brush& brush, const PaintOptions& options,
              Mask& mask, MaskSummary::Replay& summary) {
    const PixelSize size = options.view.value_or(PixelSize{mask.width(), mask.height()});
    const ViewSize view = {static_cast<float>(size.width), static_cast<float>(size.height)};
    const auto brushAt = [&](std::size_t i) {
        Brush own = brush;
        own.size = samples[i].size.value_or(brush.size);
        own.strength = samples[i].strength.value_or(brush.strength);
        return own;
    };
    std::vector<Stroke> parts;
    for (std::size_t next = 0; next < samples.size();) {
        StrokeCursor cursor;
        parts.clear();
        do {
            const io::PointerSample& sample = samples[next];
            const Result<Stamp> stamp =
                mapToMask(brushAt(next), sample.point, view, mask.width(), mask.height());
            THRONG_TRY(io::locate(stamp.status(), *options.strokes, sample.line));
            parts.push_back({brushAt(next), {&sample.point, 1}, &cursor});
            ++next;
        } while (next < samples.size() && !samples[next].startsStroke);
        THRONG_TRY(mask.stroke(parts, view));
        ++summary.strokes;
        if (mask.takeEvents().completed) summary.completingStroke = summary.strokes;
    }
    return {};
}

Status writePng(const io::Image& image, OutputFile& file) {
    const Result<std::string> bytes = io::encodePng(image.view());
    return bytes ? file.write(*bytes) : bytes.status();
}

/// Neither file appears until both have been written.
Status writePictures(const Mask& mask, CompositeDef def, const PaintOptions& options,
                     const Runtime& runtime) {
    if (!options.mask && !options.composite) return {};
    Result<std::optional<OutputFile>> maskFile = openOutput(options.mask);
    THRONG_TRY(maskFile.status());
    Result<std::optional<OutputFile>> compositeFile = openOutput(options.composite);
    THRONG_TRY(compositeFile.status());
    const Result<io::Image> pixels = pixelsOf(mask);
    THRONG_TRY(pixels.status());
    if (*maskFile) THRONG_TRY(writePng(*pixels, **maskFile));
    if (*compositeFile) {
        Result<io::Image> picture = io::Image::create(mask.width(), mask.height(), PixelFormat::Rgba8);
        THRONG_TRY(picture.status());
        def.mask = pixels->view();
        THRONG_TRY(composite(def, picture->writable(), runtime));
        THRONG_TRY(writePng(*picture, **compositeFile));
    }
    return commitAll({&*maskFile, &*compositeFile});
}

}  // namespace

std::optional<PixelSize> parsePixelSize(std::string_view text) {
    const auto side = [](std::string_view digits) {
        int number = 0;
        const char* const end = digits.data() + digits.size();
        const bool whole = std::from_chars(end - digits.size(), end, number).ptr == end;
        return whole && number <= kMaxImageSide ? number : 0;
    };
    const std::size_t cross = text.find_first_of("xX");
    const PixelSize size = {side(text.substr(0, cross)),
                            side(cross == std::string_view::npos ? text : text.substr(cross + 1))};
    return size.width >= 1 && size.height >= 1 ? std::optional(size) : std::nullopt;
}

Status measure(const CoverageOptions& options) {
    const Result<std::unique_ptr<Executor>> workers = startWorkers(options.threads);
    THRONG_TRY(workers.status());
    MaskSummary summary;
    InputImage mask;
    InputImage range;
    THRONG_TRY(chooseBackend(options.backend, false, summary));
    THRONG_TRY(mask.check(options.mask));
    THRONG_TRY(range.check(options.range));
    THRONG_TRY(mask.decode());
    THRONG_TRY(range.decode());

    const Result<Channel> rangeChannel = range.shapeChannel(options.namedRangeChannel());
    THRONG_TRY(rangeChannel.status());
    const CoverageDef def = {options.channel.value_or(Channel::Red), *rangeChannel, options.grid,
                             options.thresholds};
    const auto scan = [&]() -> Result<Coverage> {
        if (!summary.onDevice) {
            return measureCoverage(*mask.view(), range.view(), def, {workers->get(), nullptr, options.isa});
        }
        Result<DeviceScanner> scanner = DeviceScanner::create();
        return scanner ? scanner->uploadAndMeasure(*mask.view(), range.view(), def) : scanner.status();
    };
    const Result<Coverage> coverage = scan();
    THRONG_TRY(coverage.status());
    THRONG_TRY(range.checkCounts(*coverage));
    summary.coverage = *coverage;
    summary.width = mask.size()->width;
    summary.height = mask.size()->height;
    return print(summary, options);
}

Status paint(const PaintOptions& options) {
    const Result<std::unique_ptr<Executor>> workers = startWorkers(options.threads);
    THRONG_TRY(workers.status());
    THRONG_TRY(checkPictures(options));
    MaskSummary summary;
    THRONG_TRY(chooseBackend(options.backend, true, summary));
    const Result<std::vector<io::PointerSample>> samples = io::loadStrokes(*options.strokes);
    THRONG_TRY(samples.status());
    InputImage range, tip, cover, outside;
    THRONG_TRY(range.check(options.range));
    THRONG_TRY(tip.check(options.brushImage, kMaxBrushImageSide));
    THRONG_TRY(cover.check(options.cover));
    THRONG_TRY(outside.check(options.outside));
    for (InputImage* image : {&range, &tip, &cover, &outside}) THRONG_TRY(image->decode());

    const Result<Channel> rangeChannel = range.shapeChannel(options.namedRangeChannel());
    THRONG_TRY(rangeChannel.status());
    const Result<Channel> tipChannel = tip.shapeChannel(options.channel);
    THRONG_TRY(tipChannel.status());

    MaskDef def = {.runtime = {workers->get(), nullptr, options.isa},
                   .range = range.view(),
                   .rangeChannel = *rangeChannel,
                   .thresholds = options.thresholds,
                   .backend = summary.onDevice ? options.backend : MaskBackend::Cpu};
    const PixelSize size = options.size.value_or(range.size().value_or(PixelSize{def.width, def.height}));
    summary.width = def.width = size.width;
    summary.height = def.height = size.height;
    Result<Mask> mask = Mask::create(def);
    THRONG_TRY(mask.status());
    THRONG_TRY(range.checkCounts(mask->coverage()));
    if (!mask->fallbackReason().empty()) {
        summary.onDevice = false;
        summary.backendNote = mask->fallbackReason();
    }
    Brush brush = options.brush;
    if (tip.view()) {
        const Result<BrushImage> image = mask->addBrushImage(*tip.view(), *tipChannel);
        THRONG_TRY(image.status());
        brush.shape = BrushShape::Image;
        brush.image = *image;
    }

    THRONG_TRY(replay(*samples, brush, options, *mask, summary.replay.emplace(MaskSummary::Replay{})));
    THRONG_TRY(writePictures(*mask,
                             {{}, range.view(), cover.view(), outside.view(), Channel::Red, def.rangeChannel},
                             options, def.runtime));
    summary.coverage = mask->coverage();
    return print(summary, options);
}

Result<io::Image> pixelsOf(const Mask& mask) {
    Result<io::Image> pixels = io::Image::create(mask.width(), mask.height(), PixelFormat::R8);
    if (pixels) THRONG_TRY(mask.read(pixels->writable()));
    return pixels;
}

Status writeMaskFile(const Mask& mask, OutputFile& file) {
    const Result<io::Image> pixels = pixelsOf(mask);
    THRONG_TRY(pixels.status());
    return writePng(*pixels, file);
}

}  // namespace throng::command
