// From pixels of any format to levels, a pixel to a lane.
#pragma once

#include "simd/mask/sums.hpp"

namespace throng::simd::THRONG_ISA {

/// Takes a half float in the low 16 bits of each lane, and counts those that are NaN.
THRONG_INLINE Int halfToShort(Int half, Int& nans) {
    constexpr std::int32_t kInfinityBits = 0x7c00;
    nans = nans + select((half & 0x7fff) > kInfinityBits, Int(1), Int(0));
    // Moving the exponent gives value * 65536 for normal halves, and half that plus 2 for the others,
    // without making a denormal float, which is slow.
    const Float scaled = asFloat((half << 13) + ((127 - 15 + 16) << 23));
    const Int value = truncateInRange(min(min(scaled, scaled + scaled - 4.0F), Float(65535)));
    return select(half > kInfinityBits, Int(0), value);
}

template <Encoding Kind>
struct Decoder {
    static constexpr int kPixelBytes = Kind == Encoding::Byte        ? 1
                                       : Kind == Encoding::Short     ? 2
                                       : Kind == Encoding::FourBytes ? 4
                                                                     : 8;
    /// By vector. A pixel of eight bytes spans two lanes, which at a width of one are two vectors.
    Int keep[2];
    Int nans = 0;

    THRONG_INLINE explicit Decoder(std::uint64_t bits) {
        const Int low = static_cast<std::int32_t>(bits);
        const Int high = kPixelBytes == 8 ? static_cast<std::int32_t>(bits >> 32) : low;
        keep[0] = select((laneIndex() & 1) == 0, low, high);
        keep[1] = kWidth == 1 ? high : keep[0];
    }

    THRONG_INLINE Int sumOfTwo(Int pair) {
        if constexpr (Kind != Encoding::FourHalves) return (pair & 0xffff) + (pair >> 16);
        return halfToShort(pair & 0xffff, nans) + halfToShort(pair >> 16, nans);
    }

    THRONG_INLINE Int sumOfComponents(const std::uint8_t* pixels) {
        if constexpr (Kind == Encoding::Byte) {
            return widenBytes(pixels) & keep[0];
        } else if constexpr (Kind == Encoding::Short) {
            return widenShorts(pixels) & keep[0];
        } else if constexpr (Kind == Encoding::FourBytes) {
            const Int kept = loadBytes(pixels) & keep[0];
            return sumOfTwo((kept & 0x00ff00ff) + (kept >> 8 & 0x00ff00ff));
        } else {
            const Int first = sumOfTwo(loadBytes(pixels) & keep[0]);
            return addPairs(first, sumOfTwo(loadBytes(pixels + kBytes) & keep[1]));
        }
    }
};

template <Encoding Kind>
std::uint32_t decodeAs(const PixelReading& reading, const std::uint8_t* pixels, int count,
                       std::int32_t* levels) {
    constexpr std::ptrdiff_t kPixelBytes = Decoder<Kind>::kPixelBytes;
    Decoder<Kind> decoder(reading.keep);
    const Int scale = reading.scale;
    const Int bias = reading.bias;
    int first = 0;
    for (; first + kWidth <= count; first += kWidth) {
        const std::uint8_t* from = pixels + first * kPixelBytes;
        prefetchAhead(from);
        if constexpr (kPixelBytes * kWidth > kLineBytes) prefetchAhead(from + kLineBytes);
        store(levels + first, bias + scale * decoder.sumOfComponents(from));
    }
    if (kWidth > 1 && first < count) {
        std::uint8_t padded[kWidth * kPixelBytes] = {};
        std::memcpy(padded, pixels + first * kPixelBytes, (count - first) * kPixelBytes);
        store(levels + first, bias + scale * decoder.sumOfComponents(padded));
    }
    return sumLanes(decoder.nans);
}

inline std::uint32_t decode(const PixelReading& reading, const std::uint8_t* pixels, int count,
                            std::int32_t* levels) {
    switch (reading.encoding) {
        case Encoding::Byte:
            return decodeAs<Encoding::Byte>(reading, pixels, count, levels);
        case Encoding::Short:
            return decodeAs<Encoding::Short>(reading, pixels, count, levels);
        case Encoding::FourBytes:
            return decodeAs<Encoding::FourBytes>(reading, pixels, count, levels);
        case Encoding::FourShorts:
            return decodeAs<Encoding::FourShorts>(reading, pixels, count, levels);
        default:
            return decodeAs<Encoding::FourHalves>(reading, pixels, count, levels);
    }
}

}  // namespace throng::simd::THRONG_ISA
