// Stores that go past the caches, for lines that this core will not read again.
#pragma once

#include <cstring>

#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {

/// Copies 64 bytes without first fetching what they replace. Both places must start a cache line.
THRONG_INLINE void streamLine(void* to, const void* from) {
#if defined(THRONG_X86) && !defined(THRONG_ISA_SCALAR)
    THRONG_UNROLLED
    for (int i = 0; i < 4; ++i)
        _mm_stream_si128(static_cast<__m128i*>(to) + i,
                         _mm_load_si128(static_cast<const __m128i*>(from) + i));
#else
    std::memcpy(to, from, 64);
#endif
}

/// Orders the lines that have been streamed before any later store.
THRONG_INLINE void finishStreaming() {
#if defined(THRONG_X86) && !defined(THRONG_ISA_SCALAR)
    _mm_sfence();
#endif
}

}  // namespace throng::simd::THRONG_ISA
