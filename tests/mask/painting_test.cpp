// A Mask on the CPU, against the reference.
#include <algorithm>
#include <array>
#include <cmath>

#include "tests/mask/expect_refusal.hpp"
#include "tests/mask/reference.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/must.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

Mask makeMask(int width, int height, const Runtime& runtime = {}) {
    return must(Mask::create({runtime, width, height}));
}

void paint(Mask& mask, const Stamp& stamp) { must(mask.stamp({&stamp, 1})); }

void draw(Mask& mask, const Brush& brush, const std::vector<MaskPoint>& points,
          std::optional<ViewSize> view = {}, StrokeCursor* cursor = nullptr) {
    must(mask.stroke(std::array{Stroke{brush, points, cursor}}, view));
}

std::vector<PixelRect> dirtyRects(Mask& mask) {
    const std::span<const PixelRect> rects = mask.takeDirtyRects();
    return {rects.begin(), rects.end()};
}

TEST(Stamps, OfEveryShapeMatchTheReferenceOnEveryInstructionSet) {
    Dice dice(1);
    for (const auto [width, height, radius] : {std::array{1, 1, 2},
                                               {63, 65, 3},
                                               {64, 64, 20},
                                               {201, 133, 60},
                                               {130, 70, 3000},
                                               {32768, 2, 9000}}) {
        const Picture tip = noise(dice, {13, 6, PixelFormat::R8, 2});
        const Picture range = noise(dice, {37, 29});
        ReferenceMask reference(width, height);
        std::vector<Stamp> stamps;
        Bytes scalar;
        for (const Isa isa : supportedIsas()) {
            SCOPED_TRACE(std::string(name(isa)) + ", width " + std::to_string(width));
            Mask mask = must(Mask::create({{.isa = isa}, width, height, range.view()}));
            const BrushImage image = must(mask.addBrushImage(tip.view()));
            if (stamps.empty()) {
                stamps = randomStamps(dice, radius == 3 ? 400 : 16, mask, float(radius), image);
                for (const Stamp& stamp : stamps) reference.stamp(stamp, tip.view());
            }
            must(mask.stamp(stamps));
            const Bytes bytes = bytesOf(mask);
            if (scalar.empty()) scalar = bytes;
            EXPECT_EQ(reference.firstFault(bytes), "");
            EXPECT_TRUE(bytes == scalar);
            EXPECT_EQ(
                mask.coverage(),
                referenceCoverage({bytes, width, height, PixelFormat::R8, std::size_t(width)}, range.view()));
        }
        EXPECT_LT(reference.doubt(), 0.2) << "the reference must not allow just anything";
        EXPECT_NE(reference.firstFault(Bytes(scalar.size(), 0)), "");
    }
}

TEST(Stamps, AddTheRoundedStrength) {
    for (int percent = 1; percent <= 100; ++percent) {
        Mask mask = makeMask(1, 1);
        paint(mask, {{0.5F, 0.5F}, {9, 9}, float(percent / 100.0), BrushShape::SoftDisc});
        EXPECT_EQ(bytesOf(mask)[0], (255 * percent + 50) / 100) << percent;
    }
}

TEST(Stamps, OfNoSizeStillMarkAPixel) {
    Dice dice(2);
    for (int trial = 0; trial < 200; ++trial) {
        Mask mask = makeMask(4, 4);
        paint(mask,
              {{float(dice.below(17)) / 4, float(dice.between(0, 4))}, {0, 0}, 1, BrushShape::HardDisc});
        EXPECT_GT(mask.coverage().progress, 0);
    }
}

TEST(Stamps, AtTheLimitsOfSizeAndPlaceMatchTheReference) {
    for (const BrushShape shape : {BrushShape::Square, BrushShape::HardDisc, BrushShape::SoftDisc}) {
        Mask mask = makeMask(300, 5);
        ReferenceMask reference(300, 5);
        for (const float x :
             {-kMaxStampCoordinate, -65400.0F, 0.0F, 30000.0F, 65700.0F, kMaxStampCoordinate}) {
            const Stamp stamp = {{x, 2}, {kMaxStampRadius, kMaxStampRadius}, 0.2F, shape};
            paint(mask, stamp);
            reference.stamp(stamp);
        }
        EXPECT_EQ(reference.firstFault(bytesOf(mask)), "");
    }
}

TEST(Stamps, GiveTheSameBytesInAnyOrderBatchingAndNumberOfThreads) {
    Dice dice(3);
    Mask oneByOne = makeMask(1500, 1100);
    const Picture tip = noise(dice, {5, 5});
    // More than the bins hold at once.
    std::vector<Stamp> stamps =
        randomStamps(dice, 20000, oneByOne, 9, must(oneByOne.addBrushImage(tip.view())));
    for (const Stamp& stamp : stamps) paint(oneByOne, stamp);
    for (const int threads : {1, 2, 7}) {
        BackwardExecutor executor(threads);
        Mask mask = makeMask(1500, 1100, {&executor});
        must(mask.addBrushImage(tip.view()));
        std::ranges::reverse(stamps);
        const int runsBefore = executor.fullRuns();
        must(mask.stamp(stamps));
        EXPECT_GT(executor.fullRuns(), runsBefore);
        EXPECT_TRUE(bytesOf(mask) == bytesOf(oneByOne));
        EXPECT_EQ(mask.coverage(), oneByOne.coverage());
    }
}

TEST(Stamps, ThatOverflowTheBinsWithTilesAreAllPainted) {
    // Each touches 512 tiles, and adds 1: 255 * 0.01 * (1 - 0.6^2)^2, where it is strongest.
    Mask mask = makeMask(32768, 1);
    const Stamp faint = {{16384, 6.5F}, {65536, 10}, 0.01F};
    must(mask.stamp(Strided<const Stamp>::repeat(faint, 200)));
    EXPECT_TRUE(bytesOf(mask) == Bytes(32768, 200));
}

TEST(Strokes, StampEvenlyRoundCorners) {
    Mask mask = makeMask(100, 70);
    draw(mask, {8, 0.1F, BrushShape::SoftDisc, {}, 0.5F}, {{10, 10}, {16, 10}, {16, 10}, {16, 20}});
    ReferenceMask reference(100, 70);
    for (const MaskPoint due : {MaskPoint{10, 10}, {14, 10}, {16, 12}, {16, 16}, {16, 20}}) {
        reference.stamp({due, {4, 4}, 0.1F});
    }
    EXPECT_EQ(reference.firstFault(bytesOf(mask)), "");
}

TEST(Strokes, LeaveNoGapsHoweverFastThePointerMoves) {
    Dice dice(4);
    for (int trial = 0; trial < 60; ++trial) {
        Mask mask = makeMask(120, 90);
        const auto point = [&] { return MaskPoint{float(dice.between(0, 120)), float(dice.between(0, 90))}; };
        const MaskPoint from = point();
        const MaskPoint to = point();
        const float size = trial % 4 == 0 ? 3 : float(dice.between(3, 30));
        const float spacing = trial % 2 == 0 ? 0.25F : kMaxBrushSpacing;
        draw(mask, {size, 1, static_cast<BrushShape>(trial % 3), {}, spacing}, {from, to});
        const Bytes bytes = bytesOf(mask);
        const float length = std::hypot(to.x - from.x, to.y - from.y);
        for (int step = 0; float(step) <= length - size * spacing; ++step) {
            const float share = float(step) / length;
            const int at = int(std::lerp(from.y, to.y, share)) * 120 + int(std::lerp(from.x, to.x, share));
            ASSERT_GT(bytes[at], 0) << "trial " << trial << ", step " << step;
        }
    }
}

TEST(Strokes, DoNotDependOnHowTheirPointsArrive) {
    const std::vector<MaskPoint> points = {{5, 5}, {6, 5}, {90.3F, 41}, {90, 41}, {-30, 77}, {20, 20}};
    Mask whole = makeMask(100, 70);
    Mask piecemeal = makeMask(100, 70);
    draw(whole, {17}, points);
    StrokeCursor cursor;
    for (const MaskPoint& point : points) draw(piecemeal, {17}, {point}, {}, &cursor);
    EXPECT_GT(whole.coverage().progress, 0.01);
    EXPECT_EQ(bytesOf(piecemeal), bytesOf(whole));
}

TEST(Strokes, InAViewAreClampedAndScaledByAxis) {
    Mask mask = makeMask(100, 100);
    draw(mask, {40, 0.2F, BrushShape::HardDisc, {}, 0.5F}, {{360, -1e30F}, {5000, -7}}, ViewSize{400, 200});
    ReferenceMask reference(100, 100);
    for (const float x : {90.0F, 95.0F, 100.0F})
        reference.stamp({{x, 0}, {5, 10}, 0.2F, BrushShape::HardDisc});
    EXPECT_EQ(reference.firstFault(bytesOf(mask)), "");
}

TEST(DirtyRects, AreOneStampsBoundsAcrossTiles) {
    Mask mask = makeMask(300, 300);
    EXPECT_TRUE(mask.takeDirtyRects().empty());
    paint(mask, {{120, 130}});
    EXPECT_EQ(dirtyRects(mask), (std::vector<PixelRect>{{72, 82, 96, 96}}));
    paint(mask, {{-60, 0}});
    EXPECT_TRUE(mask.takeDirtyRects().empty());
    must(mask.reset());
    EXPECT_EQ(dirtyRects(mask), (std::vector<PixelRect>{{0, 0, 300, 300}}));
}

TEST(DirtyRects, AreDisjointAndKeepAHostsCopyUpToDate) {
    Dice dice(5);
    Mask mask = makeMask(333, 270);
    const BrushImage image = must(mask.addBrushImage(grey(1, 1, 255).view()));
    Bytes copy = bytesOf(mask);
    for (int frame = 0; frame < 20; ++frame) {
        must(mask.stamp(randomStamps(dice, 1 + frame, mask, 50, image)));
        const std::vector<PixelRect> rects = dirtyRects(mask);
        for (const PixelRect& a : rects) {
            must(mask.read(
                {std::span(copy).subspan(a.y * 333 + a.x), a.width, a.height, PixelFormat::R8, 333}, a));
            const auto overlaps = [&](const PixelRect& b) {
                return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
                       b.y < a.y + a.height;
            };
            EXPECT_EQ(std::ranges::count_if(rects, overlaps), 1);
        }
        ASSERT_TRUE(copy == bytesOf(mask)) << frame;
    }
}

TEST(Mask, LoadsAChannelRoundedToBytes) {
    Dice dice(6);
    Mask mask = makeMask(2100, 3);
    for (const PixelFormat format : kAllFormats) {
        const Picture image = noise(dice, {2100, 3, format, 1});
        must(mask.load(image.view(), Channel::Rgb));
        const Picture expected = grey(2100, 3, [&](int x, int y) {
            return int(std::lround(255 * valueAt(image.view(), Channel::Rgb, x, y, 2100, 3)));
        });
        EXPECT_TRUE(bytesOf(mask) == expected.bytes) << int(format);
        EXPECT_EQ(mask.coverage(), referenceCoverage(expected.view(), {}));
    }
}

TEST(Mask, KnowsTheCoverageOfAnyRegionThroughPaintingAndResets) {
    Dice dice(7);
    const Picture range = noise(dice, {270, 200});
    Mask mask = must(Mask::create({.width = 270, .height = 200, .range = range.view()}));
    const BrushImage image = must(mask.addBrushImage(range.view()));
    for (int trial = 0; trial < 40; ++trial) {
        must(trial % 10 == 9 ? mask.reset() : mask.stamp(randomStamps(dice, 9, mask, 90, image)));
        const PixelRect region = {dice.below(70), dice.below(70), 1 + dice.below(201), 1 + dice.below(131)};
        const auto cropped = [&](const Bytes& bytes) {
            return ImageView{std::span(bytes).subspan(region.y * 270 + region.x), region.width, region.height,
                             PixelFormat::R8, 270};
        };
        EXPECT_EQ(must(mask.coverage(region)),
                  referenceCoverage(cropped(bytesOf(mask)), cropped(range.bytes)));
        EXPECT_EQ(must(mask.coverage({0, 0, 270, 200})), mask.coverage());
    }
}

TEST(Mask, RefusesABadBatchWhole) {
    Mask mask = makeMask(50, 50);
    must(mask.addBrushImage(grey(2, 2, 1).view()));
    const BrushImage foreign = must(makeMask(9, 9).addBrushImage(grey(2, 2, 2).view()));
    const auto stampAfterOne = [&](const Stamp& bad) { return mask.stamp(std::array{Stamp{{9, 9}}, bad}); };
    expectRefusal(stampAfterOne({{NAN, 0}}), "stamp 1: the centre is (nan, 0)");
    expectRefusal(stampAfterOne({{0, 2e5F}}), "from -131072 to 131072");
    expectRefusal(stampAfterOne({{}, {-1, 1}}), "the radius in mask pixels is (-1, 1)");
    expectRefusal(stampAfterOne({.strength = 0}), "the strength is 0; it must be from 0.01 to 1");
    expectRefusal(stampAfterOne({.shape = BrushShape{4}}), "the shape 4 is unknown");
    expectRefusal(stampAfterOne({.shape = BrushShape::Image}), "is null", ErrorCode::StaleHandle);
    expectRefusal(stampAfterOne({.shape = BrushShape::Image, .image = foreign}), "another mask",
                  ErrorCode::StaleHandle);

    const std::vector<MaskPoint> sound = {{9, 9}};
    const std::vector<MaskPoint> endless = {{9, 9}, {INFINITY, 0}};
    StrokeCursor cursor;
    const auto strokeAfterOne = [&](const Stroke& bad, std::optional<ViewSize> view = {}) {
        return mask.stroke(std::array{Stroke{{}, sound, &cursor}, bad}, view);
    };
    expectRefusal(strokeAfterOne({{}, endless}), "stroke 1: point 1 is (inf, 0)");
    expectRefusal(strokeAfterOne({{}, endless}, ViewSize{9, 9}), "it must be finite");
    expectRefusal(strokeAfterOne({{0.5F}, sound}), "the brush size is 0.5");
    expectRefusal(strokeAfterOne({{.spacing = 0}, sound}), "the spacing is 0");
    expectRefusal(strokeAfterOne({{}, sound}, ViewSize{9, 0}), "the view is 9 x 0");
    expectRefusal(strokeAfterOne({{}, sound}, ViewSize{9, 1e-9F}), "the radius in mask pixels");

    EXPECT_FALSE(cursor.down);
    EXPECT_EQ(bytesOf(mask), Bytes(2500));
    EXPECT_TRUE(mask.takeDirtyRects().empty());
}

TEST(Mask, RefusesBadSizesBeforeTakingMemory) {
    CountingAllocator allocator;
    const Runtime runtime = {.allocator = &allocator};
    expectRefusal(Mask::create({runtime, 40000, 40000}).status(), "40000 x 40000", ErrorCode::LimitExceeded);
    expectRefusal(Mask::create({runtime, 32768, -1}).status(), "32768 x -1");
    expectRefusal(Mask::create({runtime, 32768, 32768, ImageView{{}, 8, 8}}).status(),
                  "the range has 0 bytes");
    EXPECT_EQ(allocator.allocations, 0U);

    Mask mask = makeMask(8, 8);
    Picture small = grey(7, 8, 255);
    expectRefusal(mask.load(small.view()), "the image is 7 x 8 pixels; it must be 8 x 8");
    expectRefusal(mask.read(small.writable()), "the output is 7 x 8");
    expectRefusal(mask.coverage({2, 0, 7, 8}).status(), "the region is 7 x 8 at (2, 0)");
    expectRefusal(mask.addBrushImage({{}, 4097, 1}).status(), "from 1 to 4096", ErrorCode::LimitExceeded);
}

TEST(Mask, AllocatesNothingToPaintAndSurvivesRunningOutOfMemory) {
    Dice dice(8);
    const Picture picture = noise(dice, {9, 9});
    CountingAllocator allocator;
    for (std::size_t allowed = 0;; ++allowed) {
        ASSERT_EQ(allocator.liveBytes, 0U);
        allocator.allocations = 0;
        allocator.allowed = allowed;
        Result<Mask> mask = Mask::create({{.allocator = &allocator}, 200, 200, picture.view()});
        const Result<BrushImage> image = mask ? mask->addBrushImage(picture.view()) : mask.status();
        if (!image) {
            ASSERT_EQ(image.status().code(), ErrorCode::OutOfMemory);
            continue;
        }
        // The allocator is now spent.
        must(mask->stamp(randomStamps(dice, 9000, *mask, 4, *image)));
        draw(*mask, {}, {{0, 0}, {200, 200}});
        EXPECT_FALSE(mask->takeDirtyRects().empty());
        must(mask->reset());
        EXPECT_GT(allowed, 5U);
        break;
    }
}

}  // namespace
}  // namespace throng::testing
