// Coverage and the composite of images in host memory, against the reference.
#include <cmath>
#include <cstring>

#include "tests/mask/expect_refusal.hpp"
#include "tests/mask/reference.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/must.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

void expectReference(const Picture& mask, const std::optional<Picture>& range, const CoverageDef& def) {
    const std::optional<ImageView> weights = range ? std::optional(range->view()) : std::nullopt;
    const Coverage expected = referenceCoverage(mask.view(), weights, def);
    for (const Isa isa : supportedIsas()) {
        EXPECT_EQ(must(measureCoverage(mask.view(), weights, def, {.isa = isa})), expected)
            << name(isa) << ", format " << int(mask.format) << ", channel " << int(def.channel) << ", "
            << mask.width << " x " << mask.height << ", grid " << def.grid;
    }
}

TEST(Coverage, OfEveryFormatAndChannelAtOddPitchesAndAddresses) {
    Dice dice(1);
    for (const PixelFormat format : kAllFormats) {
        for (const Channel channel : kAllChannels) {
            const Picture mask = noise(dice, {131, 7, format, 5, 3});
            expectReference(mask, {}, {channel});
            expectReference(mask, noise(dice, {131, 7, format, 0, 1}), {channel});
            expectReference(mask, noise(dice, {131, 3, PixelFormat::Bgra8}), {channel});
        }
    }
}

TEST(Coverage, OfRowsOfEveryLengthAroundAVectorAndARun) {
    Dice dice(2);
    for (const PixelFormat format : kAllFormats) {
        for (const int width : {1, 2, 3, 4, 15, 16, 17, 63, 64, 65, 128, 2047, 2048, 2049, 4099}) {
            expectReference(noise(dice, {width, 2, format}), noise(dice, {width, 2, format}), {});
        }
    }
}

TEST(Coverage, SamplesRangesOfOtherSizesAndGridsAtCentres) {
    Dice dice(3);
    for (int trial = 0; trial < 100; ++trial) {
        const auto picture = [&] {
            return noise(dice, {1 + dice.below(90), 1 + dice.below(40), kAllFormats[dice.below(9) % 6],
                                std::size_t(dice.below(9))});
        };
        const Picture mask = picture();
        expectReference(mask, picture(),
                        {kAllChannels[dice.below(6)],
                         kAllChannels[dice.below(6)],
                         trial % 2 == 0 ? 0 : 8 + dice.below(60),
                         {dice.below(101) / 100.0, 0.5}});
    }
}

TEST(Coverage, SamplesTheRightPixelsAtTheLargestSide) {
    Dice dice(4);
    for (const int side : {3, 10923, 32767}) {
        expectReference(noise(dice, {kMaxImageSide, 1}), noise(dice, {side, 1}), {});
        expectReference(noise(dice, {1, side}), noise(dice, {1, kMaxImageSide}), {});
    }
}

TEST(Coverage, RevealsFromTheThresholdExactly) {
    const auto progress = [](int byte, double reveal) {
        return must(measureCoverage(grey(9, 9, byte).view(), {}, {.thresholds = {reveal}})).progress;
    };
    EXPECT_EQ(progress(229, 0.9), 229.0 / 255);
    EXPECT_EQ(progress(230, 0.9), 1);
    EXPECT_EQ(progress(51, 0.2F), 1);
    EXPECT_EQ(progress(50, 0.2F), 50.0 / 255);
    EXPECT_EQ(progress(0, 0), 1);
    EXPECT_EQ(progress(254, 1), 254.0 / 255);
}

TEST(Coverage, CompletesFromTheThresholdExactly) {
    for (const int revealed : {64, 65}) {
        const Picture mask = grey(100, 1, [&](int x, int) { return x < revealed ? 255 : 0; });
        EXPECT_EQ(must(measureCoverage(mask.view())).completed, revealed == 65);
    }
}

TEST(Coverage, ReadsHalfFloatsToSixteenBitsAndCountsNans) {
    const Picture halves = everyHalfFloat();
    for (const Channel channel : kAllChannels) expectReference(halves, halves, {channel});
    EXPECT_EQ(must(measureCoverage(halves.view(), {}, {Channel::Rgba})).nanCount, 2 * 1023U);

    for (std::size_t half = 0; half <= 0x3c00; half += 4) {
        const ImageView pixel = {std::span(halves.bytes).subspan(2 * half), 1, 1, PixelFormat::Rgba16F};
        ASSERT_NEAR(must(measureCoverage(pixel, {}, {.thresholds = {1}})).progress, halfToDouble(int(half)),
                    1.0 / 65535);
    }
}

TEST(Coverage, SumsPastThirtyTwoBitsOnAnyNumberOfThreads) {
    const Picture mask = grey(8192, 2100, 1);
    const std::uint64_t pixels = mask.bytes.size();
    ASSERT_GT(254 * pixels, std::uint64_t{1} << 32);
    const Coverage expected = {1.0 / 255, false, pixels * kCoverageUnit,
                               pixels * 254 * (kCoverageUnit / 255)};
    for (const int threads : {1, 2, 7}) {
        BackwardExecutor executor(threads);
        CountingAllocator allocator;
        EXPECT_EQ(must(measureCoverage(mask.view(), {}, {}, {&executor, &allocator})), expected);
        EXPECT_GT(executor.fullRuns(), 0);
        EXPECT_EQ(allocator.allocations, 0U);
    }
}

TEST(Coverage, RefusesWhatItCannotRead) {
    const Bytes bytes(100);
    const ImageView sound = {bytes, 10, 10};
    const auto refusal = [&](const ImageView& mask, const CoverageDef& def = {}) {
        return measureCoverage(mask, {}, def).status();
    };
    expectRefusal(refusal({bytes, 0, 10}), "the mask is 0 x 10 pixels");
    expectRefusal(refusal({bytes, 32769, 1}), "from 1 to 32768", ErrorCode::LimitExceeded);
    expectRefusal(refusal({bytes, 10, 10, PixelFormat::Rgba8}), "has 100 bytes");
    expectRefusal(refusal({bytes, 10, 10, PixelFormat::R8, 11}), "need 109");
    expectRefusal(refusal({bytes, 10, 10, PixelFormat::R8, 9}), "a pitch of 9");
    expectRefusal(refusal({bytes, 10, 3, PixelFormat::R8, std::size_t{1} << 63}), "a pitch of");
    expectRefusal(refusal({bytes, 1, 1, PixelFormat{9}}), "unknown format 9");
    expectRefusal(refusal(sound, {Channel{6}}), "unknown channel 6");
    expectRefusal(refusal(sound, {.grid = 7}), "the grid is 7; it must be from 8");
    expectRefusal(refusal(sound, {.thresholds = {NAN}}), "the reveal threshold is nan");
    expectRefusal(refusal(sound, {.thresholds = {0.9, 1.5}}), "the completion threshold is 1.5");
    expectRefusal(measureCoverage(sound, ImageView{bytes, 11, 10}).status(), "the range has 100 bytes");
}

TEST(Composite, IsAGreyCoverByDefault) {
    Picture output = {2, 1, PixelFormat::Rgba8, 0, 0, Bytes(8)};
    must(composite({grey(2, 1, [](int x, int) { return 100 * x; }).view()}, output.writable()));
    EXPECT_EQ(output.bytes, (Bytes{140, 140, 140, 255, 140, 140, 140, 155}));
}

TEST(Composite, RoundsTheFormulaAndWritesOnlyPixels) {
    Dice dice(5);
    for (const int width : {1, 19, 512, 531}) {
        const Picture mask = noise(dice, {width, 9});
        const Picture range = noise(dice, {40, 5, PixelFormat::Rgba16F, 3, 1});
        const Picture cover = noise(dice, {width, 9, PixelFormat::Bgra8});
        const Picture outside = noise(dice, {7, 20, PixelFormat::Rgba16});
        const CompositeDef def = {mask.view(),  range.view(), cover.view(),   outside.view(),
                                  Channel::Red, Channel::Rgb, {0.2F, 1, 0.7F}};
        const Picture blank =
            noise(dice, {width, 9, width == 19 ? PixelFormat::Bgra8 : PixelFormat::Rgba8, 3, 1});

        Picture scalar = blank;
        must(composite(def, scalar.writable(), {.isa = Isa::Scalar}));
        EXPECT_LT(compositeError(def, scalar.view()), 0.501);
        EXPECT_EQ(std::memcmp(&scalar.bytes[1 + 4 * width], &blank.bytes[1 + 4 * width], 3), 0);
        for (const Isa isa : supportedIsas()) {
            Picture output = blank;
            must(composite(def, output.writable(), {.isa = isa}));
            EXPECT_EQ(output.bytes, scalar.bytes) << name(isa);
        }
    }
}

TEST(Composite, IsRightOnSeveralThreads) {
    Dice dice(6);
    const Picture mask = noise(dice, {50, 50});
    Picture output = noise(dice, {600, 450, PixelFormat::Rgba8});
    BackwardExecutor executor(2);
    must(composite({mask.view()}, output.writable(), {&executor}));
    EXPECT_GT(executor.fullRuns(), 0);
    EXPECT_LT(compositeError({mask.view()}, output.view()), 0.501);
}

TEST(Composite, RefusesBadInputs) {
    Picture mask = grey(2, 2, 0);
    Picture output = {1, 1, PixelFormat::Rgba8, 0, 0, Bytes(4)};
    expectRefusal(composite({mask.view()}, mask.writable()), "must be Rgba8 or Bgra8");
    expectRefusal(composite({.mask = mask.view(), .tint = {0, 2, 0}}, output.writable()), "the tint is 2");
    expectRefusal(composite({.mask = mask.view(), .cover = ImageView()}, output.writable()),
                  "the cover is 0 x 0");
    EXPECT_EQ(output.bytes, Bytes(4));
}

}  // namespace
}  // namespace throng::testing
