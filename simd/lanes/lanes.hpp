// The lanes layer: Float, Int and Mask, kWidth lanes each, with the same bits on every instruction set.
//
// Kernels are written against this header alone and live in namespace throng::simd::THRONG_ISA. They
// call no standard templates that the compiler might leave uninlined, since the linker would be free
// to give that AVX copy to everyone; the kernel_symbols test checks this.
#pragma once

#if defined(THRONG_ISA_SCALAR)
#include "simd/lanes/scalar.hpp"
#else
#include "simd/lanes/vector.hpp"
#endif

namespace throng::simd::THRONG_ISA {

THRONG_INLINE bool any(Mask a) { return bits(a) != 0; }
THRONG_INLINE bool none(Mask a) { return bits(a) == 0; }
THRONG_INLINE bool all(Mask a) { return bits(a) == (1U << kWidth) - 1; }
THRONG_INLINE Mask& operator&=(Mask& a, Mask b) { return a = a & b; }
THRONG_INLINE Mask& operator|=(Mask& a, Mask b) { return a = a | b; }

THRONG_INLINE Mask operator>(Float a, Float b) { return b < a; }
THRONG_INLINE Mask operator>=(Float a, Float b) { return b <= a; }
THRONG_INLINE Mask operator!=(Float a, Float b) { return ~(a == b); }
THRONG_INLINE Mask operator>(Int a, Int b) { return b < a; }
THRONG_INLINE Mask operator<=(Int a, Int b) { return ~(b < a); }
THRONG_INLINE Mask operator>=(Int a, Int b) { return ~(a < b); }
THRONG_INLINE Mask operator!=(Int a, Int b) { return ~(a == b); }

THRONG_INLINE Float& operator+=(Float& a, Float b) { return a = a + b; }
THRONG_INLINE Float& operator-=(Float& a, Float b) { return a = a - b; }
THRONG_INLINE Float& operator*=(Float& a, Float b) { return a = a * b; }

THRONG_INLINE Int load(const std::uint32_t* from) {
    return load(reinterpret_cast<const std::int32_t*>(from));
}
THRONG_INLINE void store(std::uint32_t* to, Int a) { store(reinterpret_cast<std::int32_t*>(to), a); }
THRONG_INLINE Int select(Mask mask, Int a, Int b) { return asInt(select(mask, asFloat(a), asFloat(b))); }

/// Stores only the chosen lanes' values; the others are rewritten as they were.
THRONG_INLINE void storeWhere(Mask mask, float* to, Float a) { store(to, select(mask, a, load(to))); }
THRONG_INLINE void storeWhere(Mask mask, std::int32_t* to, Int a) { store(to, select(mask, a, load(to))); }

inline constexpr std::int32_t kSignBit = std::numeric_limits<std::int32_t>::min();

THRONG_INLINE Float operator-(Float a) { return asFloat(asInt(a) ^ kSignBit); }
THRONG_INLINE Float abs(Float a) { return asFloat(asInt(a) & ~kSignBit); }
/// `a`, negated in the lanes where `sign` has its sign bit set.
THRONG_INLINE Float flipSign(Float a, Float sign) { return asFloat(asInt(a) ^ (asInt(sign) & kSignBit)); }

/// NaN becomes `low`.
THRONG_INLINE Float clamp(Float a, Float low, Float high) { return min(max(a, low), high); }
THRONG_INLINE float clamp(float a, float low, float high) { return min(max(a, low), high); }

/// Rounds toward zero and saturates; NaN becomes the least integer.
THRONG_INLINE Int toInt(Float a) { return truncateInRange(clamp(a, -2147483648.0F, 2147483520.0F)); }

THRONG_INLINE float reduceMax(Float a) { return 0.0F - reduceMin(-a); }

/// 0, 1, 2, ...
THRONG_INLINE Int laneIndex() {
    static constexpr std::int32_t kIndices[kMaxWidth] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                         8, 9, 10, 11, 12, 13, 14, 15};
    return load(kIndices);
}

/// The first `count` lanes; any count is allowed.
THRONG_INLINE Mask firstLanes(int count) { return laneIndex() < Int(count); }

/// A vector spilled to memory, to read lane by lane.
template <class Element>
struct Spilled {
    Element lanes[kWidth];

    template <class Vector>
    THRONG_INLINE explicit Spilled(Vector vector) {
        store(lanes, vector);
    }
    THRONG_INLINE Element operator[](int lane) const { return lanes[lane]; }
};
Spilled(Float) -> Spilled<float>;
Spilled(Int) -> Spilled<std::int32_t>;

}  // namespace throng::simd::THRONG_ISA
