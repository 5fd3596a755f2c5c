// Checking stamps and strokes, and turning them into the kernels' integers.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "simd/mask/kernels.hpp"
#include "throng/brush.hpp"

namespace throng::detail {

struct StoredBrushImage {
    std::uint32_t offset;
    std::uint16_t width, height;
    std::uint32_t generation;  ///< of its handle
};

/// What a stamp is placed on.
struct StampTarget {
    int width, height;
    std::span<const StoredBrushImage> images;
};

Status checkView(const ViewSize& view);
/// The view has been checked.
Status checkBrush(const Brush& brush, const std::optional<ViewSize>& view, const StampTarget& target);
Status checkStamps(Strided<const Stamp> stamps, const StampTarget& target);
Status checkStrokes(std::span<const Stroke> strokes, const std::optional<ViewSize>& view,
                    const StampTarget& target);

/// The rest take what has been checked.
inline float leastRadius(BrushShape shape) { return shape == BrushShape::Square ? 0.5F : 0.75F; }

/// False if the stamp covers no pixel of the mask.
bool place(const Stamp& stamp, const StampTarget& target, simd::PlacedStamp& placed);

/// The brush at a point, in mask pixels.
Stamp stampOf(const Brush& brush, MaskPoint point, const std::optional<ViewSize>& view, int maskWidth,
              int maskHeight);

/// Calls emit(stamp) for the stamps that are due on the way from the cursor to `to`, and moves the cursor.
/// Distance is measured in the brush's own size along each axis.
template <class Emit>
void drag(StrokeCursor& cursor, const Stamp& to, float spacing, const Emit& emit) {
    if (!cursor.down) {
        cursor = {true, to.center, spacing};
        return emit(to);
    }
    const MaskPoint from = cursor.last;
    const double dx = double{to.center.x} - from.x;
    const double dy = double{to.center.y} - from.y;
    const double across = dx / (2 * std::max(to.radius.x, leastRadius(to.shape)));
    const double down = dy / (2 * std::max(to.radius.y, leastRadius(to.shape)));
    const double length = std::sqrt(across * across + down * down);
    // A stamp that is due at the very end must not be lost to rounding.
    constexpr double kSlack = 1e-6;
    Stamp stamp = to;
    double along = cursor.untilNext;
    while (length > 0 && along <= length + kSlack) {
        const double share = std::min(along / length, 1.0);
        stamp.center = {static_cast<float>(from.x + dx * share), static_cast<float>(from.y + dy * share)};
        emit(stamp);
        along += spacing;
    }
    cursor = {true, to.center, along - length};
}

}  // namespace throng::detail
