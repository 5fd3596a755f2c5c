// The two sums of coverage over a run of bytes: r, and min(r, 1 - q).
#pragma once

#include "simd/lanes/bytes.hpp"
#include "simd/mask/kernels.hpp"

namespace throng::simd::THRONG_ISA {

inline constexpr int kLineBytes = 64;

/// Hardware prefetchers stop at the end of each page. The address need not be valid.
THRONG_INLINE void prefetchAhead(const std::uint8_t* stream) {
    constexpr std::uintptr_t kDistance = 2048;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be stepped past its array
    prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(stream) + kDistance));
}

/// 1 - q for each byte.
THRONG_INLINE Int unrevealed(Int mask, Int reveal) { return invertBytes(mask | bytesAtLeast(mask, reveal)); }

template <bool HasRange>
struct ByteTally {
    Int reveal;
    Int keep;
    Int range = 0;
    Int hidden = 0;

    THRONG_INLINE void addLine(const std::uint8_t* maskLine, const std::uint8_t* rangeLine) {
        for (int i = 0; i < kLineBytes; i += kBytes) {
            Int left = unrevealed(loadBytes(maskLine + i), reveal);
            if constexpr (HasRange) {
                const Int weight = loadBytes(rangeLine + i) & keep;
                range = range + sumBytes(weight);
                left = minBytes(left, weight);
            }
            hidden = hidden + sumBytes(left);
        }
    }
};

template <bool HasRange>
THRONG_INLINE RunSums sumLines(const std::uint8_t* mask, const std::uint8_t* range, int count,
                               ByteTally<HasRange> tally) {
    int first = 0;
    for (; first + kLineBytes <= count; first += kLineBytes) {
        prefetchAhead(mask + first);
        if constexpr (HasRange) prefetchAhead(range + first);
        tally.addLine(mask + first, HasRange ? range + first : nullptr);
    }
    if (first < count) {
        std::uint8_t maskLine[kLineBytes];
        std::uint8_t rangeLine[kLineBytes] = {};
        std::memset(maskLine, 255, kLineBytes);
        std::memcpy(maskLine, mask + first, count - first);
        if constexpr (HasRange) std::memcpy(rangeLine, range + first, count - first);
        tally.addLine(maskLine, rangeLine);
    }
    return {HasRange ? sumLanes(tally.range) : 255U * count, sumLanes(tally.hidden)};
}

inline RunSums sumByteRun(const std::uint8_t* mask, const std::uint8_t* range, int count,
                          std::uint32_t revealByte, std::uint32_t rangeKeep) {
    const Int reveal = everyByte(revealByte);
    return range != nullptr
               ? sumLines<true>(mask, range, count, {reveal, static_cast<std::int32_t>(rangeKeep)})
               : sumLines<false>(mask, range, count, {reveal, 0});
}

}  // namespace throng::simd::THRONG_ISA
