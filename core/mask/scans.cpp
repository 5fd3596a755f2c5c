// Passes over whole images in host memory: coverage and the composite.
#include <atomic>
#include <bit>

#include "core/base/context.hpp"
#include "core/mask/images.hpp"
#include "core/mask/sums.hpp"
#include "throng/composite.hpp"

namespace throng {

using namespace detail;

namespace {

using simd::kLevelRun;

/// Rows in a task, for about this many cells.
std::size_t rowGrain(int columns, std::size_t cells) { return (cells + columns - 1) / columns; }

struct Scan {
    const simd::MaskKernels& kernels;
    Sampler mask;
    std::optional<Sampler> range;
    int columns;
    CoverageThresholds thresholds;

    [[nodiscard]] CoverageSums sumRows(int begin, int end) const {
        if (isOneByteOfFour()) return sumOneByteOfFour(begin, end);
        const bool bytes = mask.isPlainBytes() && (!range || range->isPlainBytes());
        CoverageSums sums;
        // Rows that share a row of the range go together, so that it is resampled and decoded once.
        for (int top = begin, bottom = begin + 1; top < end; top = bottom++) {
            while (range && bottom < end && range->rowUnder(bottom) == range->rowUnder(top)) ++bottom;
            bytes ? addBytes(top, bottom, sums) : addLevels(top, bottom, sums);
        }
        return sums;
    }

    /// Whether both images keep their value in the same byte of a four-byte pixel, and can be read in place.
    [[nodiscard]] bool isOneByteOfFour() const {
        const auto suits = [&](const Sampler& image) {
            return image.reading().encoding == simd::Encoding::FourBytes && image.isInPlace() &&
                   image.reading().keep == mask.reading().keep;
        };
        return range && suits(mask) && suits(*range) && std::popcount(mask.reading().keep) == 8;
    }

    /// Reads the two images side by side, which memory serves faster than one after the other.
    [[nodiscard]] CoverageSums sumOneByteOfFour(int begin, int end) const {
        const auto keep = static_cast<std::uint32_t>(mask.reading().keep);
        CoverageSums sums;
        for (int y = begin; y < end; ++y) {
            sums.add(
                kernels.sumByteRun(mask.row(y), range->row(y), 4 * columns, revealByte(thresholds), keep),
                simd::kLevelsPerByte);
        }
        return sums;
    }

    void addBytes(int top, int bottom, CoverageSums& sums) const {
        alignas(64) std::uint8_t scratch[2][kMaxImageSide];
        const std::uint8_t* weights = range ? range->pixels(0, top, columns, scratch[0]) : nullptr;
        for (int y = top; y < bottom; ++y) {
            const std::uint8_t* values = mask.pixels(0, y, columns, scratch[1]);
            sums.add(kernels.sumByteRun(values, weights, columns, revealByte(thresholds), ~0U),
                     simd::kLevelsPerByte);
        }
    }

    void addLevels(int top, int bottom, CoverageSums& sums) const {
        alignas(64) std::uint8_t scratch[8 * kLevelRun];
        alignas(64) std::int32_t weights[kLevelRun];
        const std::int32_t reveal = revealLevel(thresholds);
        for (int x = 0; x < columns; x += kLevelRun) {
            const int count = std::min(columns - x, kLevelRun);
            const std::uint32_t rangeNans = range ? range->readLevels(x, top, count, weights) : 0;
            for (int y = top; y < bottom; ++y) {
                const simd::PixelSums run =
                    kernels.sumPixelRun(mask.reading(), mask.pixels(x, y, count, scratch),
                                        range ? weights : nullptr, count, reveal);
                sums.add(run.levels, 1);
                sums.nans += run.nans + rangeNans;
            }
        }
    }
};

/// One of the composite's inputs: a channel of an image, or a constant.
struct Layer {
    std::optional<Sampler> sampler;
    std::int32_t fallback = 0;
};

constexpr int kLayers = 8;

/// The layers are the mask, the range, the cover's colours and the outside's.
void compositeRows(const simd::MaskKernels& kernels, const Layer* layers, simd::CompositeRun run,
                   const MutableImageView& output, std::size_t begin, std::size_t end) {
    constexpr int kRun = 512;  // all the layers stay in the first-level cache
    alignas(64) std::int32_t levels[kLayers][kRun];
    for (int i = 0; i < kLayers; ++i) std::fill_n(levels[i], kRun, layers[i].fallback);
    run.mask = levels[0];
    run.range = levels[1];
    for (int colour = 0; colour < 3; ++colour) {
        run.cover[colour] = levels[2 + colour];
        run.outside[colour] = levels[5 + colour];
    }
    for (std::size_t y = begin; y < end; ++y) {
        for (int x = 0; x < output.width; x += kRun) {
            const int count = std::min(output.width - x, kRun);
            for (int i = 0; i < kLayers; ++i) {
                if (layers[i].sampler)
                    layers[i].sampler->readLevels(x, static_cast<int>(y), count, levels[i]);
            }
            kernels.composite(run, count, &output.bytes[y * pitchOf(output) + 4 * std::size_t(x)]);
        }
    }
}

Status checkComposite(const CompositeDef& def, const MutableImageView& output) {
    THRONG_TRY(checkImage("the mask", def.mask, def.channel));
    if (def.range) THRONG_TRY(checkImage("the range", *def.range, def.rangeChannel.value_or(def.channel)));
    if (def.cover) THRONG_TRY(checkImage("the cover", *def.cover));
    if (def.outside) THRONG_TRY(checkImage("the outside image", *def.outside));
    for (const float part : def.tint) THRONG_TRY(checkRange("a part of the tint", part, 0, 1));
    THRONG_TRY(checkImage("the output", readOnly(output)));
    if (output.format == PixelFormat::Rgba8 || output.format == PixelFormat::Bgra8) return {};
    return invalid("the output's format must be Rgba8 or Bgra8");
}

}  // namespace

Result<Coverage> measureCoverage(const ImageView& mask, const std::optional<ImageView>& range,
                                 const CoverageDef& def, const Runtime& runtime) {
    return guarded([&]() -> Result<Coverage> {
        const Result<Context> context = Context::resolve(runtime);
        const Channel rangeChannel = def.rangeChannel.value_or(def.channel);
        THRONG_TRY(context.status());
        THRONG_TRY(checkImage("the mask", mask, def.channel));
        if (range) THRONG_TRY(checkImage("the range", *range, rangeChannel));
        THRONG_TRY(checkCoverageDef(def));

        const simd::MaskKernels& kernels = simd::maskKernels(context->target);
        const int columns = def.grid != 0 ? def.grid : mask.width;
        const int rows = def.grid != 0 ? def.grid : mask.height;
        Scan scan = {
            kernels, Sampler(kernels, mask, def.channel, columns, rows), {}, columns, def.thresholds};
        if (range) scan.range.emplace(kernels, *range, rangeChannel, columns, rows);

        std::atomic<std::uint64_t> rangeSum = 0, hiddenSum = 0, nans = 0;
        context->forEachRange(rows, rowGrain(columns, 1 << 20), [&](std::size_t begin, std::size_t end) {
            const CoverageSums sums = scan.sumRows(static_cast<int>(begin), static_cast<int>(end));
            rangeSum += sums.range;
            hiddenSum += sums.hidden;
            nans += sums.nans;
        });
        return coverageOf({rangeSum, hiddenSum, nans}, def.thresholds);
    });
}

Status composite(const CompositeDef& def, const MutableImageView& output, const Runtime& runtime) {
    return guarded([&]() -> Status {
        const Result<Context> context = Context::resolve(runtime);
        THRONG_TRY(context.status());
        THRONG_TRY(checkComposite(def, output));

        const simd::MaskKernels& kernels = simd::maskKernels(context->target);
        Layer layers[kLayers];
        const auto setLayer = [&](int index, const std::optional<ImageView>& image, Channel channel,
                                  std::int32_t fallback) {
            if (image) layers[index].sampler.emplace(kernels, *image, channel, output.width, output.height);
            layers[index].fallback = fallback;
        };
        setLayer(0, def.mask, def.channel, 0);
        setLayer(1, def.range, def.rangeChannel.value_or(def.channel), simd::kFullLevel);
        simd::CompositeRun run = {};
        for (int place = 0; place < 3; ++place) {
            const int colour = output.format == PixelFormat::Bgra8 ? 2 - place : place;
            setLayer(2 + place, def.cover, static_cast<Channel>(colour), simd::kFullLevel);
            setLayer(5 + place, def.outside, static_cast<Channel>(colour), 0);
            run.tint[place] = def.tint[colour];
        }
        context->forEachRange(output.height, rowGrain(output.width, 1 << 17),
                              [&](std::size_t begin, std::size_t end) {
                                  compositeRows(kernels, layers, run, output, begin, end);
                              });
        return {};
    });
}

}  // namespace throng
