#include "core/mask/brush.hpp"

#include <limits>

#include "core/base/error.hpp"
#include "core/mask/images.hpp"

namespace throng {
namespace detail {
namespace {

constexpr float kLargest = std::numeric_limits<float>::max();

bool isWithin(MaskPoint point, float low, float high) {
    return point.x >= low && point.x <= high && point.y >= low && point.y <= high;
}

Status checkPoint(std::string_view what, MaskPoint point, float low, float high) {
    if (isWithin(point, low, high)) return {};
    if (high == kLargest) return invalid(what, " is (", point.x, ", ", point.y, "); it must be finite");
    return invalid(what, " is (", point.x, ", ", point.y, "); each part must be from ", low, " to ", high);
}

bool hasKnownTip(const Stamp& stamp, const StampTarget& target) {
    if (stamp.shape != BrushShape::Image) return stamp.shape < BrushShape::Image;
    return stamp.image.index < target.images.size() &&
           stamp.image.generation == target.images[stamp.image.index].generation;
}

/// As checkStamp(), without making a Status for each of a large batch.
bool isSound(const Stamp& stamp, const StampTarget& target) {
    return isWithin(stamp.center, -kMaxStampCoordinate, kMaxStampCoordinate) &&
           isWithin(stamp.radius, 0, kMaxStampRadius) && stamp.strength >= kMinBrushStrength &&
           stamp.strength <= 1 && hasKnownTip(stamp, target);
}

Status checkNumbers(const Stamp& stamp) {
    THRONG_TRY(checkPoint("the centre", stamp.center, -kMaxStampCoordinate, kMaxStampCoordinate));
    THRONG_TRY(checkPoint("the radius in mask pixels", stamp.radius, 0, kMaxStampRadius));
    THRONG_TRY(checkRange("the strength", stamp.strength, kMinBrushStrength, 1));
    return stamp.shape <= BrushShape::Image ? Status()
                                            : invalid("the shape ", int(stamp.shape), " is unknown");
}

Status checkStamp(const Stamp& stamp, const StampTarget& target) {
    THRONG_TRY(checkNumbers(stamp));
    if (hasKnownTip(stamp, target)) return {};
    return fail(ErrorCode::StaleHandle, "the brush image is null or from another mask");
}

Status checkBrushSize(float size) {
    if (size >= 1 && size <= kLargest) return {};
    return invalid("the brush size is ", size, "; it must be finite and at least 1");
}

Status checkStroke(const Stroke& stroke, const std::optional<ViewSize>& view, const StampTarget& target) {
    THRONG_TRY(checkBrush(stroke.brush, view, target));
    if (const StrokeCursor* cursor = stroke.cursor; cursor != nullptr && cursor->down) {
        THRONG_TRY(checkPoint("the cursor", cursor->last, -kMaxStampCoordinate, kMaxStampCoordinate));
        THRONG_TRY(checkRange("the cursor's distance to the next stamp", cursor->untilNext, 0, 1));
    }
    const float limit = view ? kLargest : kMaxStampCoordinate;
    for (std::size_t i = 0; i < stroke.points.size(); ++i) {
        if (isWithin(stroke.points[i], -limit, limit)) continue;
        return checkPoint("point " + std::to_string(i), stroke.points[i], -limit, limit);
    }
    return {};
}

Status numbered(std::string_view what, std::size_t index, const Status& fault) {
    return fail(fault.code(), what, " ", index, ": ", fault.message());
}

/// In 1/256 of a pixel, to the nearest. The offset makes truncation round down.
std::int32_t toFixed(float pixels) {
    constexpr std::int32_t kOffset = 1 << 28;
    return static_cast<std::int32_t>(double{pixels} * 256 + (kOffset + 0.5)) - kOffset;
}

/// Covers the pixels whose centres lie in [center - radius, center + radius).
simd::StampAxis placeAxis(float center, float radius, BrushShape shape, int pixels) {
    const std::int32_t middle = toFixed(center);
    const std::int32_t reach = toFixed(std::max(radius, leastRadius(shape)));
    simd::StampAxis axis = {std::max((middle - reach + 127) >> 8, 0),
                            std::min((middle + reach + 127) >> 8, pixels), 0, 0};
    if (shape == BrushShape::Square || axis.begin >= axis.end) return axis;
    // Rounded up, so that a pixel centre exactly on a disc's rim is outside it.
    axis.step = static_cast<std::int32_t>(0x1p38 / reach) + 1;
    axis.start = static_cast<std::int32_t>(std::int64_t{axis.begin * 256 + 128 - middle} * axis.step >> 8);
    return axis;
}

}  // namespace

Status checkView(const ViewSize& view) {
    if (isWithin({view.width, view.height}, std::numeric_limits<float>::min(), kLargest)) return {};
    return invalid("the view is ", view.width, " x ", view.height, "; each side must be finite and above 0");
}

Status checkBrush(const Brush& brush, const std::optional<ViewSize>& view, const StampTarget& target) {
    THRONG_TRY(checkBrushSize(brush.size));
    THRONG_TRY(checkRange("the spacing", brush.spacing, kMinBrushSpacing, kMaxBrushSpacing));
    return checkStamp(stampOf(brush, {}, view, target.width, target.height), target);
}

Status checkStamps(Strided<const Stamp> stamps, const StampTarget& target) {
    for (std::size_t i = 0; i < stamps.size(); ++i) {
        if (!isSound(stamps[i], target)) return numbered("stamp", i, checkStamp(stamps[i], target));
    }
    return {};
}

Status checkStrokes(std::span<const Stroke> strokes, const std::optional<ViewSize>& view,
                    const StampTarget& target) {
    if (view) THRONG_TRY(checkView(*view));
    for (std::size_t i = 0; i < strokes.size(); ++i) {
        if (const Status fault = checkStroke(strokes[i], view, target); !fault)
            return numbered("stroke", i, fault);
    }
    return {};
}

bool place(const Stamp& stamp, const StampTarget& target, simd::PlacedStamp& placed) {
    placed = {placeAxis(stamp.center.x, stamp.radius.x, stamp.shape, target.width),
              placeAxis(stamp.center.y, stamp.radius.y, stamp.shape, target.height),
              // The slack undoes a float's rounding, so that 0.9 adds round(229.5) = 230.
              static_cast<std::int32_t>(double{stamp.strength} * (255 * 256) + 0.004),
              stamp.shape == BrushShape::SoftDisc ? simd::Falloff::Soft : simd::Falloff::Hard};
    if (stamp.shape == BrushShape::Image) {
        const StoredBrushImage& image = target.images[stamp.image.index];
        placed.falloff = simd::Falloff::Image;
        placed.imageOffset = image.offset;
        placed.imageWidth = image.width;
        placed.imageHeight = image.height;
    }
    return placed.x.begin < placed.x.end && placed.y.begin < placed.y.end;
}

Stamp stampOf(const Brush& brush, MaskPoint point, const std::optional<ViewSize>& view, int maskWidth,
              int maskHeight) {
    const float radius = brush.size / 2;
    if (!view) return {point, {radius, radius}, brush.strength, brush.shape, brush.image};
    const auto scaled = [&](float x, float y) {
        return MaskPoint{
            static_cast<float>(std::min<double>(double{x} * maskWidth / view->width, kLargest)),
            static_cast<float>(std::min<double>(double{y} * maskHeight / view->height, kLargest))};
    };
    return {scaled(std::clamp(point.x, 0.0F, view->width), std::clamp(point.y, 0.0F, view->height)),
            scaled(radius, radius), brush.strength, brush.shape, brush.image};
}

}  // namespace detail

Result<Stamp> mapToMask(const Brush& brush, MaskPoint pointer, ViewSize view, int maskWidth, int maskHeight) {
    using namespace detail;
    return guarded([&]() -> Result<Stamp> {
        THRONG_TRY(checkImageSides("the mask", maskWidth, maskHeight));
        THRONG_TRY(checkView(view));
        THRONG_TRY(checkBrushSize(brush.size));
        THRONG_TRY(checkPoint("the pointer", pointer, -kLargest, kLargest));
        const Stamp stamp = stampOf(brush, pointer, view, maskWidth, maskHeight);
        THRONG_TRY(checkNumbers(stamp));
        return stamp;
    });
}

}  // namespace throng
