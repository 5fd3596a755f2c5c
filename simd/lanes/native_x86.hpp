// What xsimd 8.1 lacks or defines differently between instruction sets, for x86.
#pragma once

#include <immintrin.h>
#include <xsimd/xsimd.hpp>

#include "simd/lanes/common.hpp"
#include "simd/lanes/compress_table.hpp"

namespace throng::simd::THRONG_ISA::native {

THRONG_INLINE __m128 loadRow(const void* row, std::size_t offset) {
    return _mm_loadu_ps(reinterpret_cast<const float*>(static_cast<const char*>(row) + offset));
}

THRONG_INLINE __m128i loadBytes(const std::uint8_t* bytes) {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
}

THRONG_INLINE void storeQuads(void* const* rows, std::size_t offset, __m128 a) {
    _mm_storeu_ps(reinterpret_cast<float*>(static_cast<char*>(rows[0]) + offset), a);
}

THRONG_INLINE float reduceMin(__m128 a) {
    a = _mm_min_ps(a, _mm_movehl_ps(a, a));
    return _mm_cvtss_f32(_mm_min_ss(a, _mm_movehdup_ps(a)));
}

#if defined(THRONG_ISA_SSE4)
using Arch = xsimd::sse4_2;

THRONG_INLINE std::uint32_t bits(__m128 mask) { return static_cast<std::uint32_t>(_mm_movemask_ps(mask)); }
THRONG_INLINE __m128 min(__m128 a, __m128 b) { return _mm_min_ps(a, b); }
THRONG_INLINE __m128 max(__m128 a, __m128 b) { return _mm_max_ps(a, b); }
THRONG_INLINE __m128 sqrt(__m128 a) { return _mm_sqrt_ps(a); }
THRONG_INLINE __m128 divide(__m128 a, __m128 b) { return _mm_div_ps(a, b); }
THRONG_INLINE __m128 floor(__m128 a) { return _mm_floor_ps(a); }
THRONG_INLINE __m128 toFloat(__m128i a) { return _mm_cvtepi32_ps(a); }
THRONG_INLINE __m128i truncate(__m128 a) { return _mm_cvttps_epi32(a); }
THRONG_INLINE __m128i less(__m128i a, __m128i b) { return _mm_cmpgt_epi32(b, a); }
THRONG_INLINE __m128i shiftLeft(__m128i a, int count) { return _mm_slli_epi32(a, count); }
THRONG_INLINE __m128i shiftRight(__m128i a, int count) { return _mm_srli_epi32(a, count); }
THRONG_INLINE __m128i compress(__m128i a, std::uint32_t keep) {
    return _mm_shuffle_epi8(a, loadBytes(kCompressBytes.order[keep]));
}
THRONG_INLINE __m128i repeat(const std::uint8_t* bytes) { return loadBytes(bytes); }
THRONG_INLINE __m128i lookUp(__m128i table, __m128i places) { return _mm_shuffle_epi8(table, places); }
THRONG_INLINE __m128 loadQuads(const void* const* rows, std::size_t offset) {
    return loadRow(rows[0], offset);
}
THRONG_INLINE __m128 zipLow(__m128 a, __m128 b) { return _mm_unpacklo_ps(a, b); }
THRONG_INLINE __m128 zipHigh(__m128 a, __m128 b) { return _mm_unpackhi_ps(a, b); }
#else
THRONG_INLINE float reduceMin(__m256 a) {
    return reduceMin(_mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1)));
}
THRONG_INLINE void storeQuads(void* const* rows, std::size_t offset, __m256 a) {
    storeQuads(rows, offset, _mm256_castps256_ps128(a));
    storeQuads(rows + 4, offset, _mm256_extractf128_ps(a, 1));
}
THRONG_INLINE __m256 loadTwoQuads(const void* const* rows, std::size_t offset) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(loadRow(rows[0], offset)), loadRow(rows[4], offset),
                                1);
}
#endif

#if defined(THRONG_ISA_AVX2)
using Arch = xsimd::avx2;

THRONG_INLINE std::uint32_t bits(__m256 mask) { return static_cast<std::uint32_t>(_mm256_movemask_ps(mask)); }
THRONG_INLINE __m256 min(__m256 a, __m256 b) { return _mm256_min_ps(a, b); }
THRONG_INLINE __m256 max(__m256 a, __m256 b) { return _mm256_max_ps(a, b); }
THRONG_INLINE __m256 sqrt(__m256 a) { return _mm256_sqrt_ps(a); }
THRONG_INLINE __m256 divide(__m256 a, __m256 b) { return _mm256_div_ps(a, b); }
THRONG_INLINE __m256 floor(__m256 a) { return _mm256_floor_ps(a); }
THRONG_INLINE __m256 toFloat(__m256i a) { return _mm256_cvtepi32_ps(a); }
THRONG_INLINE __m256i truncate(__m256 a) { return _mm256_cvttps_epi32(a); }
THRONG_INLINE __m256i less(__m256i a, __m256i b) { return _mm256_cmpgt_epi32(b, a); }
THRONG_INLINE __m256i shiftLeft(__m256i a, int count) { return _mm256_slli_epi32(a, count); }
THRONG_INLINE __m256i shiftRight(__m256i a, int count) { return _mm256_srli_epi32(a, count); }
THRONG_INLINE __m256i compress(__m256i a, std::uint32_t keep) {
    const __m128i order = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(kCompressLanes.order[keep]));
    return _mm256_permutevar8x32_epi32(a, _mm256_cvtepu8_epi32(order));
}
THRONG_INLINE __m256i repeat(const std::uint8_t* bytes) {
    return _mm256_broadcastsi128_si256(loadBytes(bytes));
}
THRONG_INLINE __m256i lookUp(__m256i table, __m256i places) { return _mm256_shuffle_epi8(table, places); }
THRONG_INLINE __m256 loadQuads(const void* const* rows, std::size_t offset) {
    return loadTwoQuads(rows, offset);
}
THRONG_INLINE __m256 zipLow(__m256 a, __m256 b) { return _mm256_unpacklo_ps(a, b); }
THRONG_INLINE __m256 zipHigh(__m256 a, __m256 b) { return _mm256_unpackhi_ps(a, b); }
#elif defined(THRONG_ISA_AVX512)
using Arch = xsimd::avx512bw;

THRONG_INLINE std::uint32_t bits(std::uint32_t mask) { return mask & 0xffffU; }
THRONG_INLINE __m512 min(__m512 a, __m512 b) { return _mm512_min_ps(a, b); }
THRONG_INLINE __m512 max(__m512 a, __m512 b) { return _mm512_max_ps(a, b); }
THRONG_INLINE __m512 sqrt(__m512 a) { return _mm512_sqrt_ps(a); }
THRONG_INLINE __m512 divide(__m512 a, __m512 b) { return _mm512_div_ps(a, b); }
THRONG_INLINE __m512 floor(__m512 a) { return _mm512_floor_ps(a); }
THRONG_INLINE __m512 toFloat(__m512i a) { return _mm512_cvtepi32_ps(a); }
THRONG_INLINE __m512i truncate(__m512 a) { return _mm512_cvttps_epi32(a); }
THRONG_INLINE __mmask16 less(__m512i a, __m512i b) { return _mm512_cmplt_epi32_mask(a, b); }
THRONG_INLINE __m512i shiftLeft(__m512i a, int count) {
    return _mm512_sll_epi32(a, _mm_cvtsi32_si128(count));
}
THRONG_INLINE __m512i shiftRight(__m512i a, int count) {
    return _mm512_srl_epi32(a, _mm_cvtsi32_si128(count));
}
// Compressing in a register, then storing: the memory form is microcoded on Zen 4.
THRONG_INLINE __m512i compress(__m512i a, std::uint32_t keep) {
    return _mm512_maskz_compress_epi32(static_cast<__mmask16>(keep), a);
}
THRONG_INLINE float reduceMin(__m512 a) {
    return reduceMin(_mm256_min_ps(_mm512_castps512_ps256(a), _mm512_extractf32x8_ps(a, 1)));
}
THRONG_INLINE __m512i repeat(const std::uint8_t* bytes) { return _mm512_broadcast_i32x4(loadBytes(bytes)); }
THRONG_INLINE __m512i lookUp(__m512i table, __m512i places) { return _mm512_shuffle_epi8(table, places); }
THRONG_INLINE __m512 loadQuads(const void* const* rows, std::size_t offset) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(loadTwoQuads(rows, offset)),
                              loadTwoQuads(rows + 8, offset), 1);
}
THRONG_INLINE void storeQuads(void* const* rows, std::size_t offset, __m512 a) {
    storeQuads(rows, offset, _mm512_castps512_ps256(a));
    storeQuads(rows + 8, offset, _mm512_extractf32x8_ps(a, 1));
}
THRONG_INLINE __m512 zipLow(__m512 a, __m512 b) { return _mm512_unpacklo_ps(a, b); }
THRONG_INLINE __m512 zipHigh(__m512 a, __m512 b) { return _mm512_unpackhi_ps(a, b); }
#endif

}  // namespace throng::simd::THRONG_ISA::native
