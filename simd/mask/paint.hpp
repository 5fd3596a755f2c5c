// Stamping one tile. A vector holds kBytes pixels of a row, four to a lane, and is worked out as four Ints:
// the k-th has each lane's k-th pixel. What depends on the column alone stays in registers down a strip.
#pragma once

#include "simd/mask/sums.hpp"

namespace throng::simd::THRONG_ISA {

/// The square of one radius, as squareOf() gives it.
inline constexpr std::int32_t kUnitSquare = 1 << 29;
inline constexpr std::int32_t kFullShape = 1 << 15;

THRONG_INLINE std::int32_t offsetAt(const StampAxis& axis, int pixel) {
    return static_cast<std::int32_t>(axis.start + std::int64_t{pixel - axis.begin} * axis.step);
}

template <class Integer>
THRONG_INLINE Integer squareOf(Integer offset) {
    const Integer length = max(offset, Integer(0) - offset) >> 15;
    return (length * length) >> 1;
}

template <class Integer>
THRONG_INLINE Integer amountOf(Integer gain, Integer shape) {
    return (gain * shape + (1 << 22)) >> 23;
}

/// Squares and discs.
template <Falloff Kind>
class DiscStrip {
public:
    THRONG_INLINE DiscStrip(const PlacedStamp& stamp, int left, const std::uint8_t* /*brushImages*/)
        : rows_(stamp.y), gain_(stamp.gain), full_(amountOf(stamp.gain, kFullShape)) {
        for (int k = 0; k < 4; ++k) {
            const Int column = (laneIndex() << 2) + (left + k - stamp.x.begin);
            const Mask covered = (column >= 0) & (column < stamp.x.end - stamp.x.begin);
            room_[k] = select(covered, kUnitSquare - squareOf(stamp.x.start + column * stamp.x.step), Int(0));
        }
    }

    THRONG_INLINE Int amounts(int y) const {
        const Int used = squareOf(offsetAt(rows_, y));
        return amount(room_[0], used) | amount(room_[1], used) << 8 | amount(room_[2], used) << 16 |
               amount(room_[3], used) << 24;
    }

private:
    THRONG_INLINE Int amount(Int room, Int used) const {
        if constexpr (Kind == Falloff::Hard) return select(room > used, full_, Int(0));
        const Int inside = max(room - used, Int(0)) >> 14;
        return amountOf(gain_, (inside * inside) >> 15);
    }

    StampAxis rows_;
    Int gain_;
    Int full_;
    Int room_[4];  ///< 1 - (the column's offset)^2
};

class ImageStrip {
public:
    THRONG_INLINE ImageStrip(const PlacedStamp& stamp, int left, const std::uint8_t* brushImages)
        : stamp_(stamp),
          image_(brushImages + stamp.imageOffset),
          begin_(max(stamp.x.begin - left, 0)),
          end_(min(stamp.x.end - left, kBytes)) {
        for (int i = begin_; i < end_; ++i) columns_[i] = texelAt(stamp.x, left + i, stamp.imageWidth);
    }

    THRONG_INLINE Int amounts(int y) {
        const std::int32_t row = texelAt(stamp_.y, y, stamp_.imageHeight);
        if (row == row_) return amounts_;
        row_ = row;
        const std::uint8_t* source = image_ + std::ptrdiff_t{row} * stamp_.imageWidth;
        std::uint8_t gathered[kBytes] = {};
        for (int i = begin_; i < end_; ++i) gathered[i] = source[columns_[i]];

        constexpr std::int32_t kShapePerByte = 32897;  // 256 * kFullShape / 255
        const Int texels = loadBytes(gathered);
        amounts_ = 0;
        for (int shift = 0; shift < 32; shift += 8) {
            const Int shape = ((texels >> shift & 255) * kShapePerByte) >> 8;
            amounts_ = amounts_ | amountOf(Int(stamp_.gain), shape) << shift;
        }
        return amounts_;
    }

private:
    static THRONG_INLINE std::int32_t texelAt(const StampAxis& axis, int pixel, std::int32_t texels) {
        return (min(max((offsetAt(axis, pixel) >> 15) + 32768, 0), 65535) * texels) >> 16;
    }

    const PlacedStamp& stamp_;
    const std::uint8_t* image_;
    int begin_, end_;
    std::int32_t columns_[kBytes];
    std::int32_t row_ = -1;
    Int amounts_ = 0;
};

/// Returns lanes that add up to the fall in the hidden sum.
template <class Strip>
THRONG_INLINE Int paintStamp(const TilePaint& tile, const PlacedStamp& stamp) {
    const int top = max(stamp.y.begin - tile.top, 0);
    const int bottom = min(stamp.y.end - tile.top, kTileSide);
    const int right = min(stamp.x.end - tile.left, kTileSide);
    const Int reveal = everyByte(tile.revealByte);
    std::uint8_t* const pixels = tile.pixels;
    const std::uint8_t* const range = tile.range;
    Int fall = 0;
    for (int x = max(stamp.x.begin - tile.left, 0) & -kBytes; x < right; x += kBytes) {
        Strip strip(stamp, tile.left + x, tile.brushImages);
        for (int y = top; y < bottom; ++y) {
            const int at = y * kTileSide + x;
            const Int before = loadBytes(pixels + at);
            const Int after = addBytes(before, strip.amounts(tile.top + y));
            storeBytes(pixels + at, after);
            const Int weight = range != nullptr ? loadBytes(range + at) : everyByte(255);
            // No byte rises, so subtracting whole lanes never borrows.
            fall = fall + sumBytes(minBytes(weight, unrevealed(before, reveal)) -
                                   minBytes(weight, unrevealed(after, reveal)));
        }
    }
    return fall;
}

inline std::uint32_t paintTile(const TilePaint& tile) {
    const PlacedStamp stamp = tile.stamp;  // a copy, which the pixels cannot alias
    if (stamp.falloff == Falloff::Hard) return sumLanes(paintStamp<DiscStrip<Falloff::Hard>>(tile, stamp));
    if (stamp.falloff == Falloff::Soft) return sumLanes(paintStamp<DiscStrip<Falloff::Soft>>(tile, stamp));
    return sumLanes(paintStamp<ImageStrip>(tile, stamp));
}

}  // namespace throng::simd::THRONG_ISA
