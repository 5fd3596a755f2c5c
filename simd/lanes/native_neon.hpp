// What xsimd 8.1 lacks or defines differently between instruction sets, for AArch64.
#pragma once

#include <arm_neon.h>
#include <xsimd/xsimd.hpp>

#include "simd/lanes/common.hpp"
#include "simd/lanes/compress_table.hpp"

namespace throng::simd::THRONG_ISA::native {

using Arch = xsimd::neon64;

THRONG_INLINE std::uint32_t bits(uint32x4_t mask) {
    constexpr std::uint32_t kLaneBits[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(kLaneBits)));
}
// vminq and vmaxq order the two zeros and pass NaN on; x86 does neither.
THRONG_INLINE float32x4_t min(float32x4_t a, float32x4_t b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
THRONG_INLINE float32x4_t max(float32x4_t a, float32x4_t b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
// xsimd 8.1 refines an estimate, which is not correctly rounded.
THRONG_INLINE float32x4_t sqrt(float32x4_t a) { return vsqrtq_f32(a); }
THRONG_INLINE float32x4_t divide(float32x4_t a, float32x4_t b) { return vdivq_f32(a, b); }
THRONG_INLINE float32x4_t floor(float32x4_t a) { return vrndmq_f32(a); }
THRONG_INLINE float32x4_t toFloat(int32x4_t a) { return vcvtq_f32_s32(a); }
THRONG_INLINE int32x4_t truncate(float32x4_t a) { return vcvtq_s32_f32(a); }
THRONG_INLINE uint32x4_t less(int32x4_t a, int32x4_t b) { return vcltq_s32(a, b); }
THRONG_INLINE int32x4_t shiftLeft(int32x4_t a, int count) { return vshlq_s32(a, vdupq_n_s32(count)); }
THRONG_INLINE int32x4_t shiftRight(int32x4_t a, int count) {
    return vreinterpretq_s32_u32(vshlq_u32(vreinterpretq_u32_s32(a), vdupq_n_s32(-count)));
}
THRONG_INLINE int32x4_t compress(int32x4_t a, std::uint32_t keep) {
    return vreinterpretq_s32_u8(vqtbl1q_u8(vreinterpretq_u8_s32(a), vld1q_u8(kCompressBytes.order[keep])));
}
THRONG_INLINE int32x4_t repeat(const std::uint8_t* bytes) { return vreinterpretq_s32_u8(vld1q_u8(bytes)); }
THRONG_INLINE int32x4_t lookUp(int32x4_t table, int32x4_t places) {
    return vreinterpretq_s32_u8(vqtbl1q_u8(vreinterpretq_u8_s32(table), vreinterpretq_u8_s32(places)));
}
THRONG_INLINE float reduceMin(float32x4_t a) { return vminvq_f32(a); }
THRONG_INLINE float32x4_t loadQuads(const void* const* rows, std::size_t offset) {
    return vreinterpretq_f32_u8(vld1q_u8(static_cast<const std::uint8_t*>(rows[0]) + offset));
}
THRONG_INLINE void storeQuads(void* const* rows, std::size_t offset, float32x4_t a) {
    vst1q_u8(static_cast<std::uint8_t*>(rows[0]) + offset, vreinterpretq_u8_f32(a));
}
THRONG_INLINE float32x4_t zipLow(float32x4_t a, float32x4_t b) { return vzip1q_f32(a, b); }
THRONG_INLINE float32x4_t zipHigh(float32x4_t a, float32x4_t b) { return vzip2q_f32(a, b); }

}  // namespace throng::simd::THRONG_ISA::native
