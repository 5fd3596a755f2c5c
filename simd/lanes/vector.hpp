// The vector back end, over xsimd. scalar.hpp documents each operation.
#pragma once

#include "simd/lanes/common.hpp"

#if defined(THRONG_ISA_NEON)
#include "simd/lanes/native_neon.hpp"
#else
#include "simd/lanes/native_x86.hpp"
#endif

namespace throng::simd::THRONG_ISA {

using FloatBatch = xsimd::batch<float, native::Arch>;
using IntBatch = xsimd::batch<std::int32_t, native::Arch>;
using MaskBatch = xsimd::batch_bool<float, native::Arch>;

inline constexpr int kWidth = static_cast<int>(FloatBatch::size);

struct Mask {
    MaskBatch raw;
};

struct Float {
    FloatBatch raw;
    Float() = default;
    THRONG_INLINE Float(float value) : raw(value) {}
    THRONG_INLINE explicit Float(FloatBatch batch) : raw(batch) {}
};

struct Int {
    IntBatch raw;
    Int() = default;
    THRONG_INLINE Int(std::int32_t value) : raw(value) {}
    THRONG_INLINE explicit Int(IntBatch batch) : raw(batch) {}
};

THRONG_INLINE Mask operator&(Mask a, Mask b) { return {a.raw & b.raw}; }
THRONG_INLINE Mask operator|(Mask a, Mask b) { return {a.raw | b.raw}; }
THRONG_INLINE Mask operator~(Mask a) { return {~a.raw}; }
THRONG_INLINE std::uint32_t bits(Mask a) { return native::bits(a.raw.data); }

THRONG_INLINE Float load(const float* from) { return Float(FloatBatch::load_unaligned(from)); }
THRONG_INLINE Int load(const std::int32_t* from) { return Int(IntBatch::load_unaligned(from)); }
THRONG_INLINE void store(float* to, Float a) { a.raw.store_unaligned(to); }
THRONG_INLINE void store(std::int32_t* to, Int a) { a.raw.store_unaligned(to); }

THRONG_INLINE Float asFloat(Int a) { return Float(std::bit_cast<FloatBatch::register_type>(a.raw.data)); }
THRONG_INLINE Int asInt(Float a) { return Int(std::bit_cast<IntBatch::register_type>(a.raw.data)); }
THRONG_INLINE Float toFloat(Int a) { return Float(native::toFloat(a.raw.data)); }
THRONG_INLINE Int truncateInRange(Float a) { return Int(native::truncate(a.raw.data)); }

THRONG_INLINE Float operator+(Float a, Float b) { return Float(a.raw + b.raw); }
THRONG_INLINE Float operator-(Float a, Float b) { return Float(a.raw - b.raw); }
THRONG_INLINE Float operator*(Float a, Float b) { return Float(a.raw * b.raw); }
THRONG_INLINE Float operator/(Float a, Float b) { return Float(native::divide(a.raw.data, b.raw.data)); }
THRONG_INLINE Mask operator<(Float a, Float b) { return {a.raw < b.raw}; }
THRONG_INLINE Mask operator<=(Float a, Float b) { return {a.raw <= b.raw}; }
THRONG_INLINE Mask operator==(Float a, Float b) { return {a.raw == b.raw}; }
THRONG_INLINE Float min(Float a, Float b) { return Float(native::min(a.raw.data, b.raw.data)); }
THRONG_INLINE Float max(Float a, Float b) { return Float(native::max(a.raw.data, b.raw.data)); }
THRONG_INLINE Float sqrt(Float a) { return Float(native::sqrt(a.raw.data)); }
THRONG_INLINE Float floor(Float a) { return Float(native::floor(a.raw.data)); }
THRONG_INLINE Float select(Mask mask, Float a, Float b) {
    return Float(xsimd::select(mask.raw, a.raw, b.raw));
}

THRONG_INLINE Mask asMask(xsimd::batch_bool<std::int32_t, native::Arch> mask) {
    return {MaskBatch(std::bit_cast<MaskBatch::register_type>(mask.data))};
}
THRONG_INLINE Int operator+(Int a, Int b) { return Int(a.raw + b.raw); }
THRONG_INLINE Int operator-(Int a, Int b) { return Int(a.raw - b.raw); }
THRONG_INLINE Int operator*(Int a, Int b) { return Int(a.raw * b.raw); }
THRONG_INLINE Int operator&(Int a, Int b) { return Int(a.raw & b.raw); }
THRONG_INLINE Int operator|(Int a, Int b) { return Int(a.raw | b.raw); }
THRONG_INLINE Int operator^(Int a, Int b) { return Int(a.raw ^ b.raw); }
THRONG_INLINE Int operator<<(Int a, int count) { return Int(native::shiftLeft(a.raw.data, count)); }
THRONG_INLINE Int operator>>(Int a, int count) { return Int(native::shiftRight(a.raw.data, count)); }
THRONG_INLINE Mask operator<(Int a, Int b) { return asMask(native::less(a.raw.data, b.raw.data)); }
THRONG_INLINE Mask operator==(Int a, Int b) { return asMask(a.raw == b.raw); }
THRONG_INLINE Int min(Int a, Int b) { return Int(xsimd::min(a.raw, b.raw)); }
THRONG_INLINE Int max(Int a, Int b) { return Int(xsimd::max(a.raw, b.raw)); }

THRONG_INLINE float reduceMin(Float a) { return native::reduceMin(a.raw.data) + 0.0F; }

THRONG_INLINE int compress(std::int32_t* to, Int a, Mask keep) {
    const std::uint32_t kept = bits(keep);
    store(to, Int(native::compress(a.raw.data, kept)));
    return countBits(kept);
}

THRONG_INLINE Int lookUpBytes(const ByteTable& table, Int places) {
    return Int(native::lookUp(native::repeat(table.bytes), places.raw.data));
}

template <int... From>
THRONG_INLINE Int pickBytes(Int a) {
    static constexpr ByteTable kPlaces = byteTable([](int byte) {
        constexpr int kFrom[4] = {From...};
        return kFrom[byte % 4] < 0 ? 0x80 : byte / 4 * 4 + kFrom[byte % 4];
    });
    return Int(native::lookUp(a.raw.data, native::repeat(kPlaces.bytes)));
}

THRONG_INLINE void loadColumns(const void* const* rows, std::size_t offset, Float* columns) {
    // Register i holds rows i, i + 4, ... in its 128-bit parts, so one 4 x 4 transpose serves all widths.
    const auto row0 = native::loadQuads(rows, offset);
    const auto row1 = native::loadQuads(rows + 1, offset);
    const auto row2 = native::loadQuads(rows + 2, offset);
    const auto row3 = native::loadQuads(rows + 3, offset);
    const auto evenLow = native::zipLow(row0, row2);
    const auto oddLow = native::zipLow(row1, row3);
    const auto evenHigh = native::zipHigh(row0, row2);
    const auto oddHigh = native::zipHigh(row1, row3);
    columns[0] = Float(native::zipLow(evenLow, oddLow));
    columns[1] = Float(native::zipHigh(evenLow, oddLow));
    columns[2] = Float(native::zipLow(evenHigh, oddHigh));
    columns[3] = Float(native::zipHigh(evenHigh, oddHigh));
}

THRONG_INLINE void storeColumns(void* const* rows, std::size_t offset, const Float* columns) {
    const auto evenLow = native::zipLow(columns[0].raw.data, columns[2].raw.data);
    const auto oddLow = native::zipLow(columns[1].raw.data, columns[3].raw.data);
    const auto evenHigh = native::zipHigh(columns[0].raw.data, columns[2].raw.data);
    const auto oddHigh = native::zipHigh(columns[1].raw.data, columns[3].raw.data);
    native::storeQuads(rows, offset, native::zipLow(evenLow, oddLow));
    native::storeQuads(rows + 1, offset, native::zipHigh(evenLow, oddLow));
    native::storeQuads(rows + 2, offset, native::zipLow(evenHigh, oddHigh));
    native::storeQuads(rows + 3, offset, native::zipHigh(evenHigh, oddHigh));
}

}  // namespace throng::simd::THRONG_ISA
