// Lanes for pixels: an Int taken as kBytes unsigned bytes, and loads that widen. Nothing needs alignment.
#pragma once

#include <cstring>

#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {

inline constexpr int kBytes = 4 * kWidth;

static_assert(std::endian::native == std::endian::little, "a lane's first byte is taken as its lowest");

template <class Plain>
THRONG_INLINE Plain loadPlain(const std::uint8_t* from) {
    Plain value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

#if defined(THRONG_ISA_SCALAR)
THRONG_INLINE Int loadBytes(const std::uint8_t* from) { return loadPlain<std::int32_t>(from); }

/// 255 in each byte where a >= b, else 0.
THRONG_INLINE Int bytesAtLeast(Int a, Int b) {
    const Int top = static_cast<std::int32_t>(0x80808080U);
    const Int lowSevenAtLeast = (a | top) - (b & (top ^ -1));
    const Int differ = a ^ b;
    return ((((a & differ) | (lowSevenAtLeast & (differ ^ -1))) & top) >> 7) * 255;
}
THRONG_INLINE Int minBytes(Int a, Int b) { return a ^ ((a ^ b) & bytesAtLeast(a, b)); }
/// Lanes that add up to the sum of the bytes. How it is shared among them differs by instruction set.
THRONG_INLINE Int sumBytes(Int a) { return (((a & 0x00ff00ff) + (a >> 8 & 0x00ff00ff)) * 0x00010001) >> 16; }

/// kWidth unsigned values of 8 or 16 bits, one to a lane.
THRONG_INLINE Int widenBytes(const std::uint8_t* from) { return *from; }
THRONG_INLINE Int widenShorts(const std::uint8_t* from) { return loadPlain<std::uint16_t>(from); }
/// The sums of neighbouring lanes: a's pairs, then b's.
THRONG_INLINE Int addPairs(Int a, Int b) { return a + b; }
#else
using IntRegister = IntBatch::register_type;

THRONG_INLINE IntRegister unwrap(Int a) { return a.raw.data; }
THRONG_INLINE Int wrap(IntRegister a) { return Int(IntBatch(a)); }
THRONG_INLINE Int loadBytes(const std::uint8_t* from) {
    IntRegister bytes;
    std::memcpy(&bytes, from, sizeof bytes);
    return wrap(bytes);
}
#endif

#if defined(THRONG_ISA_NEON)
THRONG_INLINE uint8x16_t asBytes(Int a) { return vreinterpretq_u8_s32(unwrap(a)); }
THRONG_INLINE Int wrap(uint8x16_t a) { return wrap(vreinterpretq_s32_u8(a)); }
THRONG_INLINE Int wrap(uint32x4_t a) { return wrap(vreinterpretq_s32_u32(a)); }

THRONG_INLINE Int bytesAtLeast(Int a, Int b) { return wrap(vcgeq_u8(asBytes(a), asBytes(b))); }
THRONG_INLINE Int minBytes(Int a, Int b) { return wrap(vminq_u8(asBytes(a), asBytes(b))); }
THRONG_INLINE Int sumBytes(Int a) { return wrap(vpaddlq_u16(vpaddlq_u8(asBytes(a)))); }
THRONG_INLINE Int widenBytes(const std::uint8_t* from) {
    return wrap(vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(loadPlain<std::uint32_t>(from))))));
}
THRONG_INLINE Int widenShorts(const std::uint8_t* from) {
    return wrap(vmovl_u16(vreinterpret_u16_u8(vld1_u8(from))));
}
THRONG_INLINE Int addPairs(Int a, Int b) { return wrap(vpaddq_s32(unwrap(a), unwrap(b))); }
#elif defined(THRONG_ISA_SSE4)
THRONG_INLINE Int minBytes(Int a, Int b) { return wrap(_mm_min_epu8(unwrap(a), unwrap(b))); }
THRONG_INLINE Int bytesAtLeast(Int a, Int b) {
    return wrap(_mm_cmpeq_epi8(unwrap(minBytes(a, b)), unwrap(b)));
}
THRONG_INLINE Int sumBytes(Int a) { return wrap(_mm_sad_epu8(unwrap(a), _mm_setzero_si128())); }
THRONG_INLINE Int widenBytes(const std::uint8_t* from) {
    return wrap(_mm_cvtepu8_epi32(_mm_cvtsi32_si128(loadPlain<std::int32_t>(from))));
}
THRONG_INLINE Int widenShorts(const std::uint8_t* from) {
    return wrap(_mm_cvtepu16_epi32(_mm_cvtsi64_si128(loadPlain<std::int64_t>(from))));
}
THRONG_INLINE Int addPairs(Int a, Int b) { return wrap(_mm_hadd_epi32(unwrap(a), unwrap(b))); }
#elif defined(THRONG_ISA_AVX2)
THRONG_INLINE Int minBytes(Int a, Int b) { return wrap(_mm256_min_epu8(unwrap(a), unwrap(b))); }
THRONG_INLINE Int bytesAtLeast(Int a, Int b) {
    return wrap(_mm256_cmpeq_epi8(unwrap(minBytes(a, b)), unwrap(b)));
}
THRONG_INLINE Int sumBytes(Int a) { return wrap(_mm256_sad_epu8(unwrap(a), _mm256_setzero_si256())); }
THRONG_INLINE Int widenBytes(const std::uint8_t* from) {
    return wrap(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(loadPlain<std::int64_t>(from))));
}
THRONG_INLINE Int widenShorts(const std::uint8_t* from) {
    return wrap(_mm256_cvtepu16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from))));
}
THRONG_INLINE Int addPairs(Int a, Int b) {
    return wrap(_mm256_permute4x64_epi64(_mm256_hadd_epi32(unwrap(a), unwrap(b)), _MM_SHUFFLE(3, 1, 2, 0)));
}
#elif defined(THRONG_ISA_AVX512)
THRONG_INLINE Int minBytes(Int a, Int b) { return wrap(_mm512_min_epu8(unwrap(a), unwrap(b))); }
THRONG_INLINE Int bytesAtLeast(Int a, Int b) {
    return wrap(_mm512_movm_epi8(_mm512_cmpge_epu8_mask(unwrap(a), unwrap(b))));
}
THRONG_INLINE Int sumBytes(Int a) { return wrap(_mm512_sad_epu8(unwrap(a), _mm512_setzero_si512())); }
THRONG_INLINE Int widenBytes(const std::uint8_t* from) {
    return wrap(_mm512_cvtepu8_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from))));
}
THRONG_INLINE Int widenShorts(const std::uint8_t* from) {
    return wrap(_mm512_cvtepu16_epi32(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from))));
}
THRONG_INLINE Int addPairs(Int a, Int b) {
    const Int even = laneIndex() << 1;
    return wrap(_mm512_permutex2var_epi32(unwrap(a), unwrap(even), unwrap(b))) +
           wrap(_mm512_permutex2var_epi32(unwrap(a), unwrap(even + 1), unwrap(b)));
}
#endif

THRONG_INLINE void storeBytes(std::uint8_t* to, Int a) { std::memcpy(to, &a, sizeof a); }
THRONG_INLINE Int everyByte(std::uint32_t byte) { return static_cast<std::int32_t>(byte * 0x01010101U); }
/// 255 minus each byte.
THRONG_INLINE Int invertBytes(Int a) { return a ^ -1; }
/// Sums stop at 255.
THRONG_INLINE Int addBytes(Int a, Int b) { return a + minBytes(b, invertBytes(a)); }

/// The sum of the lanes, modulo 2^32.
THRONG_INLINE std::uint32_t sumLanes(Int a) {
    const Spilled lanes(a);
    std::uint32_t sum = 0;
    for (int lane = 0; lane < kWidth; ++lane) sum += static_cast<std::uint32_t>(lanes[lane]);
    return sum;
}

}  // namespace throng::simd::THRONG_ISA
