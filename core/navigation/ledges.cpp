// Keeps the mesh a radius away from where the floor ends.
#include <bit>

#include "core/navigation/heightfield.hpp"

namespace throng::detail::nav {
namespace {

/// A void is a pixel with no floor. Bits below this are the cell's own, and the rest those just beyond each
/// side.
constexpr int kBeyond = kCellPixels * kCellPixels;

class LedgeEraser {
public:
    LedgeEraser(Heightfield& field, const Settings& settings, Allocator& scratch)
        : field_(field),
          reach_(settings.reach + 1),
          width_(2 * reach_ + 1),
          area_(static_cast<std::size_t>(width_) * width_),
          stamps_((kBeyond + kSides) * area_, 0, scratch),
          joined_(kJoinedStamps * area_, scratch) {
        const float radius = settings.erosion / settings.pixel;
        // A disc, a row at a time.
        for (int y = 0, x = static_cast<int>(radius); x >= 0;) {
            if (static_cast<float>(x * x + y * y) >= radius * radius) {
                --x;
                continue;
            }
            for (const int row : {-y, y}) {
                for (int i = 0; i < kCellPixels; ++i) {
                    for (int j = 0; j < kCellPixels; ++j) addRow(i * kCellPixels + j, j, i + row, x);
                    addRow(kBeyond + kLeft, -1, i + row, x);
                    addRow(kBeyond + kRight, kCellPixels, i + row, x);
                    addRow(kBeyond + kDown, i, row - 1, x);
                    addRow(kBeyond + kUp, i, row + kCellPixels, x);
                }
            }
            ++y;
        }
    }

    void eraseAround(std::int32_t span) {
        const std::uint32_t voids = voidsOf(span);
        if (voids == 0) return;
        const std::uint16_t* center = stampOf(voids) + area_ / 2;
        // Along a straight ledge, each span is the nearest to those in line with it.
        const auto goesOn = [&](int side) {
            const SpanLinks& next = field_.next[span];
            return next[side] >= 0 && next[side + 1] >= 0 && voidsOf(next[side]) == voids &&
                   voidsOf(next[side + 1]) == voids;
        };
        const std::uint32_t own = voids & kAllPixels;
        if (own == (own & 0xF) * 0x1111 && goesOn(kDown)) return clear(span, center, kLeft, 1);
        if (own == (own & 0x1111) * 0xF && goesOn(kLeft)) return clear(span, center, kDown, width_);
        // It spreads only along the floor, so that other storeys are left alone.
        along(span, center, kDown, width_,
              [&](std::int32_t row, const std::uint16_t* at) { clear(row, at, kLeft, 1); });
        along(span, center, kLeft, 1,
              [&](std::int32_t column, const std::uint16_t* at) { clear(column, at, kDown, width_); });
    }

private:
    static constexpr std::size_t kJoinedStamps = 64;

    void addRow(int stamp, int centerX, int y, int halfWidth) {
        const int from = centerX - halfWidth + reach_ * kCellPixels, end = from + 2 * halfWidth + 1;
        y += reach_ * kCellPixels;
        std::uint16_t* cells = &stamps_[stamp * area_ + static_cast<std::size_t>(y / kCellPixels) * width_];
        for (int x = from / kCellPixels * kCellPixels; x < end; x += kCellPixels) {
            const int pixels = (1 << std::min(end - x, kCellPixels)) - (1 << std::max(from - x, 0));
            cells[x / kCellPixels] |= static_cast<std::uint16_t>(pixels << (y % kCellPixels * kCellPixels));
        }
    }

    /// None unless the floor ends at a side. A capsule bridges smaller holes.
    [[nodiscard]] std::uint32_t voidsOf(std::int32_t index) const {
        std::uint32_t voids = 0;
        for (int side = 0; side < kSides; ++side)
            voids |= (field_.next[index][side] == kNoSpan ? 1U : 0U) << (kBeyond + side);
        const Span& span = field_.spans[index];
        return voids == 0 || span.cost == 0 ? 0 : voids | (span.covered ^ kAllPixels);
    }

    const std::uint16_t* stampOf(std::uint32_t voids) {
        const std::size_t slot = (voids * 0x9E3779B1U >> 16) % kJoinedStamps;
        std::uint16_t* stamp = &joined_[slot * area_];
        if (std::exchange(joinedVoids_[slot], voids) == voids) return stamp;
        std::fill_n(stamp, area_, 0);
        for (; voids != 0; voids &= voids - 1) {
            const std::uint16_t* from = &stamps_[std::countr_zero(voids) * area_];
            for (std::size_t i = 0; i < area_; ++i) stamp[i] |= from[i];
        }
        return stamp;
    }

    /// Calls visit(span, pixels) on a span and on those in line with it, both ways.
    template <class Visit>
    void along(std::int32_t start, const std::uint16_t* pixels, int side, std::ptrdiff_t stride,
               const Visit& visit) const {
        visit(start, pixels);
        for (const int sign : {-1, 1}) {
            std::int32_t index = start;
            for (int step = 1; step <= reach_ && pixels[stride * sign * step] != 0; ++step) {
                index = field_.next[index][side + (sign + 1) / 2];
                if (index < 0) break;
                visit(index, pixels + stride * sign * step);
            }
        }
    }

    void clear(std::int32_t start, const std::uint16_t* pixels, int side, std::ptrdiff_t stride) const {
        along(start, pixels, side, stride, [&](std::int32_t index, const std::uint16_t* at) {
            field_.free[index] &= static_cast<std::uint16_t>(~*at);
        });
    }

    Heightfield& field_;
    int reach_, width_;
    std::size_t area_;
    Array<std::uint16_t> stamps_;  ///< the pixels that each void clears, in the cells around
    Array<std::uint16_t> joined_;  ///< a cache of those of several
    std::array<std::uint32_t, kJoinedStamps> joinedVoids_ = {};
};

}  // namespace

void erodeLedges(Heightfield& field, const Settings& settings, Allocator& scratch) {
    LedgeEraser eraser(field, settings, scratch);
    const auto count = static_cast<std::int32_t>(field.next.size());
    for (std::int32_t span = 0; span < count; ++span) {
        const SpanLinks& next = field.next[span];
        if ((next[0] | next[1] | next[2] | next[3]) < 0) eraser.eraseAround(span);
    }
}

}  // namespace throng::detail::nav
