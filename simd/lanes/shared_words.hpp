// Words that several tasks write in one pass, with an outcome that does not depend on their order.
#pragma once

#include "simd/lanes/common.hpp"

namespace throng::simd::THRONG_ISA {

THRONG_INLINE void raiseShared(std::int32_t& word) {
#if defined(_MSC_VER)
    __iso_volatile_store32(&word, 1);
#else
    __atomic_store_n(&word, 1, __ATOMIC_RELAXED);
#endif
}

/// It reads first, so that cores go on sharing the line.
THRONG_INLINE void raiseShared(std::int8_t& byte) {
#if defined(_MSC_VER)
    if (__iso_volatile_load8(reinterpret_cast<char*>(&byte)) == 0)
        __iso_volatile_store8(reinterpret_cast<char*>(&byte), 1);
#else
    if (__atomic_load_n(&byte, __ATOMIC_RELAXED) == 0) __atomic_store_n(&byte, 1, __ATOMIC_RELAXED);
#endif
}

THRONG_INLINE void lowerShared(std::int32_t& word, std::int32_t to) {
#if defined(_MSC_VER)
    for (long seen = __iso_volatile_load32(&word); to < seen;)
        seen = _InterlockedCompareExchange(reinterpret_cast<volatile long*>(&word), to, seen);
#else
    for (std::int32_t seen = __atomic_load_n(&word, __ATOMIC_RELAXED); to < seen;) {
        if (__atomic_compare_exchange_n(&word, &seen, to, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) return;
    }
#endif
}

}  // namespace throng::simd::THRONG_ISA
