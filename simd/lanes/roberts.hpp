// Roberts's low-discrepancy sequence, which spreads any few adjacent integers, or pairs of them, evenly.
#pragma once

#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {

// Each gives a fraction of 2^32. For a pair, add the two.
THRONG_INLINE Int robertsX(Int index) { return index * static_cast<std::int32_t>(0xc13fa9a9U); }
THRONG_INLINE Int robertsY(Int index) { return index * static_cast<std::int32_t>(0x91e10da5U); }

}  // namespace throng::simd::THRONG_ISA
