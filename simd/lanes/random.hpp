// Counter-based random numbers: a draw depends on its key and counter, never on lane or order.
#pragma once

#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {

/// A bijection in which every input bit reaches every output bit, with MurmurHash3's final constants.
THRONG_INLINE Int scramble(Int x) {
    x = (x ^ (x >> 16)) * static_cast<std::int32_t>(0x85ebca6bU);
    x = (x ^ (x >> 13)) * static_cast<std::int32_t>(0xc2b2ae35U);
    return x ^ (x >> 16);
}

/// Uniform in [0, 1).
THRONG_INLINE Float randomUnit(Int key, Int counter) {
    return toFloat(scramble(key ^ scramble(counter + 0x3c6ef372)) >> 8) * (1.0F / (1 << 24));
}

}  // namespace throng::simd::THRONG_ISA
