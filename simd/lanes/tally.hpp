#pragma once

#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {

/// Adds one in the chosen lanes.
THRONG_INLINE Int incrementWhere(Mask mask, Int a) {
#if defined(THRONG_ISA_SCALAR)
    return a + static_cast<std::int32_t>(mask.raw);
#elif defined(THRONG_ISA_AVX512)
    return select(mask, a + 1, a);
#else
    // A chosen lane holds all ones, which is -1.
    return a - Int(std::bit_cast<IntBatch::register_type>(mask.raw.data));
#endif
}

}  // namespace throng::simd::THRONG_ISA
