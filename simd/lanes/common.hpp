// What every back end of the lanes layer shares: macros, and the one-lane operations on plain numbers.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "simd/target.hpp"

#if !defined(THRONG_ISA)
#error "The lanes layer is only for sources built with throng_add_kernels()"
#endif

#if defined(_MSC_VER)
#include <intrin.h>
#define THRONG_INLINE __forceinline
#define THRONG_INLINE_LAMBDA [[msvc::forceinline]]
#define THRONG_NOINLINE __declspec(noinline)
#define THRONG_UNROLLED
#else
#define THRONG_INLINE inline __attribute__((always_inline))
#define THRONG_INLINE_LAMBDA __attribute__((always_inline))
#define THRONG_NOINLINE __attribute__((noinline))
#define THRONG_UNROLLED _Pragma("GCC unroll 16")
#endif

namespace throng::simd::THRONG_ISA {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// Of equal values, zeros of either sign included, min and max return the second.
THRONG_INLINE float min(float a, float b) { return a < b ? a : b; }
THRONG_INLINE float max(float a, float b) { return a > b ? a : b; }
THRONG_INLINE std::int32_t min(std::int32_t a, std::int32_t b) { return a < b ? a : b; }
THRONG_INLINE std::int32_t max(std::int32_t a, std::int32_t b) { return a > b ? a : b; }
THRONG_INLINE float abs(float a) { return ::fabsf(a); }
THRONG_INLINE float sqrt(float a) { return ::sqrtf(a); }
THRONG_INLINE float floor(float a) { return ::floorf(a); }
THRONG_INLINE float select(bool mask, float a, float b) { return mask ? a : b; }

THRONG_INLINE bool all(bool mask) { return mask; }

THRONG_INLINE int countBits(std::uint32_t bits) { return std::popcount(bits); }

/// Removes the lowest set bit and returns its index: `while (bits) visit(popLane(bits));`.
THRONG_INLINE int popLane(std::uint32_t& bits) {
    const int lane = std::countr_zero(bits);
    bits &= bits - 1;
    return lane;
}

struct ByteTable {
    std::uint8_t bytes[16];
};

template <class EntryAt>
consteval ByteTable byteTable(EntryAt entryAt) {
    ByteTable table = {};
    for (int place = 0; place < 16; ++place) table.bytes[place] = static_cast<std::uint8_t>(entryAt(place));
    return table;
}

/// The place need not exist.
THRONG_INLINE void prefetch(const void* base, std::size_t offset = 0) {
    const std::uintptr_t number = reinterpret_cast<std::uintptr_t>(base) + offset;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave an array
    [[maybe_unused]] const auto* address = reinterpret_cast<const void*>(number);
#if !defined(_MSC_VER)
    __builtin_prefetch(address);
#elif defined(THRONG_X86)
    _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

}  // namespace throng::simd::THRONG_ISA
