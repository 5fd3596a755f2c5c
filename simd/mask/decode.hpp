// From pixels of any format to levels, a pixel to a lane, and from those to the sums of coverage.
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

/// `Single` says that one component is kept, which saves work.
template <Encoding Kind, bool Single>
struct Decoder {
    static constexpr int kPixelBytes = Kind == Encoding::Byte        ? 1
                                       : Kind == Encoding::Short     ? 2
                                       : Kind == Encoding::FourBytes ? 4
                                                                     : 8;
    /// By vector. A pixel of eight bytes spans two lanes, which at a width of one are two vectors.
    Int keep[2];
    int shift;  ///< of a single component within its lane
    Int scale, bias;
    Int nans = 0;

    THRONG_INLINE explicit Decoder(const PixelReading& reading)
        : shift(std::countr_zero(reading.keep) % 32), scale(reading.scale), bias(reading.bias) {
        const Int low = static_cast<std::int32_t>(reading.keep);
        const Int high = kPixelBytes == 8 ? static_cast<std::int32_t>(reading.keep >> 32) : low;
        keep[0] = select((laneIndex() & 1) == 0, low, high);
        keep[1] = kWidth == 1 ? high : keep[0];
    }

    THRONG_INLINE Int valueOf(Int component) {
        return Kind == Encoding::FourHalves ? halfToShort(component, nans) : component;
    }
    THRONG_INLINE Int sumOfTwo(Int pair) { return valueOf(pair & 0xffff) + valueOf(pair >> 16); }

    /// Only grey pixels have a bias, which stands for their alpha.
    THRONG_INLINE Int levels(const std::uint8_t* pixels) {
        if constexpr (Kind == Encoding::Byte) {
            return bias + scale * widenBytes(pixels);
        } else if constexpr (Kind == Encoding::Short) {
            return bias + scale * widenShorts(pixels);
        } else if constexpr (Kind == Encoding::FourBytes) {
            const Int kept = loadBytes(pixels) & keep[0];
            return scale *
                   (Single ? kept >> shift : sumOfTwo((kept & 0x00ff00ff) + (kept >> 8 & 0x00ff00ff)));
        } else {
            const Int first = loadBytes(pixels) & keep[0];
            const Int second = loadBytes(pixels + kBytes) & keep[1];
            if constexpr (Single) return scale * valueOf(addPairs(first, second) >> shift);
            const Int firstSums = sumOfTwo(first);
            return scale * addPairs(firstSums, sumOfTwo(second));
        }
    }
};

/// Calls sink.take(first, levels) for each vector, but sink.takeLast(first, levels, lanes) for the last
/// one or two, which may be partial. Returns the number of NaNs.
template <Encoding Kind, bool Single, class Sink>
THRONG_INLINE std::uint32_t decodeAs(const PixelReading& reading, const std::uint8_t* pixels, int count,
                                     Sink& sink) {
    Decoder<Kind, Single> decoder(reading);
    constexpr std::ptrdiff_t kPixelBytes = Decoder<Kind, Single>::kPixelBytes;
    constexpr std::ptrdiff_t kVectorBytes = kWidth * kPixelBytes;
    constexpr int kPixelsATurn = 2 * kWidth;
    std::ptrdiff_t first = 0;
    // Two vectors a turn, with one prefetch for each line.
    for (; first + kPixelsATurn <= count; first += kPixelsATurn) {
        const std::uint8_t* from = pixels + first * kPixelBytes;
        for (int line = 0; line < 2 * kVectorBytes; line += kLineBytes) prefetchAhead(from + line);
        sink.take(first, decoder.levels(from));
        sink.take(first + kWidth, decoder.levels(from + kVectorBytes));
    }
    for (; first < count; first += kWidth) {
        std::uint8_t padded[kVectorBytes] = {};
        const int lanes = min(static_cast<int>(count - first), kWidth);
        std::memcpy(padded, pixels + first * kPixelBytes, lanes * kPixelBytes);
        sink.takeLast(first, decoder.levels(padded), firstLanes(lanes));
    }
    return sumLanes(decoder.nans);
}

template <class Sink>
THRONG_INLINE std::uint32_t decodeInto(const PixelReading& reading, const std::uint8_t* pixels, int count,
                                       Sink& sink) {
    const int keptBits = std::popcount(reading.keep);
    switch (reading.encoding) {
        case Encoding::Byte:
            return decodeAs<Encoding::Byte, true>(reading, pixels, count, sink);
        case Encoding::Short:
            return decodeAs<Encoding::Short, true>(reading, pixels, count, sink);
        case Encoding::FourBytes:
            return keptBits == 8 ? decodeAs<Encoding::FourBytes, true>(reading, pixels, count, sink)
                                 : decodeAs<Encoding::FourBytes, false>(reading, pixels, count, sink);
        case Encoding::FourShorts:
            return decodeAs<Encoding::FourShorts, false>(reading, pixels, count, sink);
        default:
            return keptBits == 16 ? decodeAs<Encoding::FourHalves, true>(reading, pixels, count, sink)
                                  : decodeAs<Encoding::FourHalves, false>(reading, pixels, count, sink);
    }
}

struct LevelStore {
    std::int32_t* to;

    THRONG_INLINE void take(std::ptrdiff_t first, Int levels) const { store(to + first, levels); }
    THRONG_INLINE void takeLast(std::ptrdiff_t first, Int levels, Mask /*lanes*/) const {
        take(first, levels);
    }
};

inline std::uint32_t decode(const PixelReading& reading, const std::uint8_t* pixels, int count,
                            std::int32_t* levels) {
    const LevelStore sink = {levels};
    return decodeInto(reading, pixels, count, sink);
}

/// Sums levels as they are decoded, so that the loads never pause.
template <bool HasRange>
struct LevelTally {
    const std::int32_t* weights;
    Int reveal;
    Int range = 0;
    Int hidden = 0;

    THRONG_INLINE void take(std::ptrdiff_t first, Int levels) {
        if constexpr (HasRange) return add(levels, load(weights + first));
        hidden = hidden + left(levels);
    }
    THRONG_INLINE void takeLast(std::ptrdiff_t first, Int levels, Mask lanes) {
        add(levels, select(lanes, HasRange ? load(weights + first) : Int(kFullLevel), Int(0)));
    }

    THRONG_INLINE Int left(Int levels) const { return select(levels < reveal, kFullLevel - levels, Int(0)); }
    THRONG_INLINE void add(Int levels, Int weight) {
        range = range + weight;
        hidden = hidden + min(weight, left(levels));
    }
};

template <bool HasRange>
PixelSums sumPixels(const PixelReading& reading, const std::uint8_t* mask, const std::int32_t* range,
                    int count, std::int32_t revealLevel) {
    LevelTally<HasRange> tally = {range, revealLevel};
    const std::uint32_t nans = decodeInto(reading, mask, count, tally);
    return {{HasRange ? sumLanes(tally.range) : std::uint32_t{kFullLevel} * count, sumLanes(tally.hidden)},
            nans};
}

inline PixelSums sumPixelRun(const PixelReading& reading, const std::uint8_t* mask, const std::int32_t* range,
                             int count, std::int32_t revealLevel) {
    return (range != nullptr ? sumPixels<true> : sumPixels<false>)(reading, mask, range, count, revealLevel);
}

}  // namespace throng::simd::THRONG_ISA
