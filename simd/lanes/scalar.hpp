// The one-lane back end. It is the definition that the vector back end matches bit for bit.
#pragma once

#include <cstring>

#include "simd/lanes/common.hpp"

namespace throng::simd::THRONG_ISA {

inline constexpr int kWidth = 1;

struct Mask {
    bool raw;
};

struct Float {
    float raw;
    Float() = default;
    THRONG_INLINE Float(float value) : raw(value) {}
};

/// Two's complement; arithmetic wraps.
struct Int {
    std::int32_t raw;
    Int() = default;
    THRONG_INLINE Int(std::int32_t value) : raw(value) {}
};

THRONG_INLINE Mask operator&(Mask a, Mask b) { return {a.raw && b.raw}; }
THRONG_INLINE Mask operator|(Mask a, Mask b) { return {a.raw || b.raw}; }
THRONG_INLINE Mask operator~(Mask a) { return {!a.raw}; }
/// Lane i becomes bit i.
THRONG_INLINE std::uint32_t bits(Mask a) { return a.raw ? 1U : 0U; }

/// Loads and stores need no alignment beyond the element's.
THRONG_INLINE Float load(const float* from) { return *from; }
THRONG_INLINE Int load(const std::int32_t* from) { return *from; }
THRONG_INLINE void store(float* to, Float a) { *to = a.raw; }
THRONG_INLINE void store(std::int32_t* to, Int a) { *to = a.raw; }

THRONG_INLINE Float asFloat(Int a) { return std::bit_cast<float>(a.raw); }
THRONG_INLINE Int asInt(Float a) { return std::bit_cast<std::int32_t>(a.raw); }
THRONG_INLINE Float toFloat(Int a) { return static_cast<float>(a.raw); }
/// Rounds toward zero. The value must fit; toInt() takes any.
THRONG_INLINE Int truncateInRange(Float a) { return static_cast<std::int32_t>(a.raw); }

THRONG_INLINE Float operator+(Float a, Float b) { return a.raw + b.raw; }
THRONG_INLINE Float operator-(Float a, Float b) { return a.raw - b.raw; }
THRONG_INLINE Float operator*(Float a, Float b) { return a.raw * b.raw; }
THRONG_INLINE Float operator/(Float a, Float b) { return a.raw / b.raw; }
THRONG_INLINE Mask operator<(Float a, Float b) { return {a.raw < b.raw}; }
THRONG_INLINE Mask operator<=(Float a, Float b) { return {a.raw <= b.raw}; }
THRONG_INLINE Mask operator==(Float a, Float b) { return {a.raw == b.raw}; }
THRONG_INLINE Float min(Float a, Float b) { return min(a.raw, b.raw); }
THRONG_INLINE Float max(Float a, Float b) { return max(a.raw, b.raw); }
THRONG_INLINE Float sqrt(Float a) { return sqrt(a.raw); }
THRONG_INLINE Float floor(Float a) { return floor(a.raw); }
THRONG_INLINE Float select(Mask mask, Float a, Float b) { return mask.raw ? a : b; }

THRONG_INLINE std::uint32_t wrapping(Int a) { return static_cast<std::uint32_t>(a.raw); }
THRONG_INLINE Int operator+(Int a, Int b) { return static_cast<std::int32_t>(wrapping(a) + wrapping(b)); }
THRONG_INLINE Int operator-(Int a, Int b) { return static_cast<std::int32_t>(wrapping(a) - wrapping(b)); }
THRONG_INLINE Int operator*(Int a, Int b) { return static_cast<std::int32_t>(wrapping(a) * wrapping(b)); }
THRONG_INLINE Int operator&(Int a, Int b) { return a.raw & b.raw; }
THRONG_INLINE Int operator|(Int a, Int b) { return a.raw | b.raw; }
THRONG_INLINE Int operator^(Int a, Int b) { return a.raw ^ b.raw; }
/// Shifts take 0 to 31 and fill with zeros.
THRONG_INLINE Int operator<<(Int a, int count) { return static_cast<std::int32_t>(wrapping(a) << count); }
THRONG_INLINE Int operator>>(Int a, int count) { return static_cast<std::int32_t>(wrapping(a) >> count); }
THRONG_INLINE Mask operator<(Int a, Int b) { return {a.raw < b.raw}; }
THRONG_INLINE Mask operator==(Int a, Int b) { return {a.raw == b.raw}; }
THRONG_INLINE Int min(Int a, Int b) { return min(a.raw, b.raw); }
THRONG_INLINE Int max(Int a, Int b) { return max(a.raw, b.raw); }

/// The least lane. None may be NaN, and a zero comes back positive.
THRONG_INLINE float reduceMin(Float a) { return a.raw + 0.0F; }

/// Replaces each byte, which must be below 16, by that entry of the table.
THRONG_INLINE Int lookUpBytes(const ByteTable& table, Int places) {
    Int found = 0;
    for (int shift = 0; shift < 32; shift += 8)
        found = found | Int(table.bytes[places.raw >> shift & 15]) << shift;
    return found;
}

/// From the lowest up, a lane's bytes become those of its own that are named, or zero for -1.
template <int... From>
THRONG_INLINE Int pickBytes(Int a) {
    constexpr int kFrom[4] = {From...};
    Int picked = 0;
    for (int byte = 0; byte < 4; ++byte) {
        if (kFrom[byte] >= 0) picked = picked | (a >> 8 * kFrom[byte] & 0xff) << 8 * byte;
    }
    return picked;
}

/// Packs the chosen lanes at `to` and returns their count. May write kWidth elements.
THRONG_INLINE int compress(std::int32_t* to, Int a, Mask keep) {
    *to = a.raw;
    return keep.raw ? 1 : 0;
}

/// Transposes records into lanes: columns[c] takes the c-th of the four 32-bit words that lie
/// `offset` bytes into the lane's row.
THRONG_INLINE void loadColumns(const void* const* rows, std::size_t offset, Float* columns) {
    std::memcpy(columns, static_cast<const char*>(rows[0]) + offset, 4 * sizeof(float));
}

/// The reverse of loadColumns(). If lanes share a row, it gets any one of them.
THRONG_INLINE void storeColumns(void* const* rows, std::size_t offset, const Float* columns) {
    std::memcpy(static_cast<char*>(rows[0]) + offset, columns, 4 * sizeof(float));
}

}  // namespace throng::simd::THRONG_ISA
