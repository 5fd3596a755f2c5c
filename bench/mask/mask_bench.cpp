// Scans and stamps at 8192 x 8192, on one thread.
#include <algorithm>
#include <cstring>

#include "bench/mask/opencv_peer.hpp"
#include "bench/mask/pure_read.hpp"
#include "bench/race.hpp"
#include "core/base/context.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/must.hpp"
#include "throng/mask.hpp"

namespace throng::bench {
namespace {

using testing::must;

constexpr int kSide = 8192;
constexpr std::size_t kPixels = std::size_t{kSide} * kSide;

class Noise {
public:
    Noise(PixelFormat format, std::uint64_t state)
        : bytes_(kPixels * bytesPerPixel(format)), format_(format) {
        // Half floats are kept between 0 and 1.
        const std::uint64_t keep = format == PixelFormat::Rgba16F ? 0x3bff3bff3bff3bff : ~std::uint64_t{0};
        for (std::size_t at = 0; at < bytes_.size(); at += sizeof state) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            const std::uint64_t word = (state ^ state >> 32) & keep;
            std::memcpy(&bytes_[at], &word, sizeof word);
        }
    }

    [[nodiscard]] ImageView view() const { return {bytes_, kSide, kSide, format_}; }

private:
    std::vector<std::uint8_t> bytes_;
    PixelFormat format_;
};

/// In bytes.
std::size_t scanHidden(const ImageView& mask, const std::optional<ImageView>& range, Isa isa = Isa::Auto) {
    return must(measureCoverage(mask, range, {}, {&serialExecutor(), nullptr, isa})).hiddenSum /
           (kCoverageUnit / 255);
}

/// `ns` is for a pixel. `opencv` makes each of its passes over the whole image, and `opencv_bands` keeps a
/// few rows in the cache through all of them.
void scan(benchmark::State& state, PixelFormat format, bool ranged, Isa isa) {
    if (!isSupported(isa)) return state.SkipWithError("this CPU lacks the instruction set");
    const Noise maskPixels(format, 1);
    const Noise rangePixels(ranged ? format : PixelFormat::R8, 2);
    const ImageView mask = maskPixels.view();
    const std::optional<ImageView> range = ranged ? std::optional(rangePixels.view()) : std::nullopt;

    const std::size_t hidden = scanHidden(mask, range);
    const simd::PureRead& widest = simd::pureRead(must(detail::Context::resolve({})).target);
    std::vector<Runner> peers = {
        {"read", [&] {
             benchmark::DoNotOptimize(
                 widest.read(mask.bytes.data(), ranged ? range->bytes.data() : nullptr, mask.bytes.size()));
             return hidden;  // it has no answer of its own to compare
         }}};
#if defined(THRONG_WITH_OPENCV)
    if (format != PixelFormat::Rgba16F) {
        peers.push_back({"opencv", openCvScan(mask, ranged ? &*range : nullptr, kSide)});
        peers.push_back({"opencv_bands", openCvScan(mask, ranged ? &*range : nullptr, 8)});
    }
#endif
    race(state, kPixels, {"", [&] { return scanHidden(mask, range, isa); }}, peers);
    state.counters.erase("found");
}

/// Stamps at random places, `batch` to a call, with the new coverage after each call. `ns` is for a stamp,
/// and `x_scan` is how many of them take as long as one full scan.
void stamp(benchmark::State& state, bool ranged, float radius, std::size_t batch) {
    constexpr std::size_t kStamps = 4096;
    const Noise pixels(PixelFormat::R8, 1);
    const Noise rangePixels(PixelFormat::R8, 2);
    const std::optional<ImageView> range = ranged ? std::optional(rangePixels.view()) : std::nullopt;
    Mask mask = must(Mask::create({{&serialExecutor()}, kSide, kSide, range}));
    testing::Dice dice(1);
    std::vector<Stamp> stamps(kStamps);
    const auto scatter = [&] {
        for (Stamp& each : stamps) {
            each = {{float(dice.between(0, kSide)), float(dice.between(0, kSide))}, {radius, radius}};
        }
    };
    const auto paint = [&] {
        for (std::size_t first = 0; first < kStamps; first += batch) {
            must(mask.stamp({&stamps[first], batch}));
            benchmark::DoNotOptimize(mask.coverage());
        }
        return std::size_t{0};
    };
    const auto scanOnce = [&] {
        benchmark::DoNotOptimize(scanHidden(pixels.view(), range));
        return std::size_t{0};
    };
    race(state, kStamps, {"", paint, scatter}, {{"scan", scanOnce}});
    state.counters["x_scan"].value *= kStamps;
}

void laps(benchmark::internal::Benchmark* benchmark) {
    benchmark->Iterations(15)->UseManualTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(scan, r8, PixelFormat::R8, false, Isa::Auto)->Apply(laps);
BENCHMARK_CAPTURE(scan, r8_range, PixelFormat::R8, true, Isa::Auto)->Apply(laps);
BENCHMARK_CAPTURE(scan, rgba8, PixelFormat::Rgba8, false, Isa::Auto)->Apply(laps);
BENCHMARK_CAPTURE(scan, rgba8_range, PixelFormat::Rgba8, true, Isa::Auto)->Apply(laps);
BENCHMARK_CAPTURE(scan, rgba16f, PixelFormat::Rgba16F, false, Isa::Auto)->Apply(laps);
#if defined(THRONG_X86)
BENCHMARK_CAPTURE(scan, r8_range_avx2, PixelFormat::R8, true, Isa::Avx2)->Apply(laps);
BENCHMARK_CAPTURE(scan, rgba8_avx2, PixelFormat::Rgba8, false, Isa::Avx2)->Apply(laps);
#endif
BENCHMARK_CAPTURE(stamp, size96, false, 48, 1)->Apply(laps);
BENCHMARK_CAPTURE(stamp, size96_range, true, 48, 1)->Apply(laps);
BENCHMARK_CAPTURE(stamp, size8_batched, false, 4, 4096)->Apply(laps);

}  // namespace
}  // namespace throng::bench
