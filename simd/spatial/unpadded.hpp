// Walking the caller's arrays, which end wherever they like.
#pragma once

#include <cstring>

#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {

/// Calls body(first, lanes) for each vector. Inlining makes `lanes` a constant for all but the last.
template <class Body>
THRONG_INLINE void forEachVector(int count, const Body& body) {
    int first = 0;
    for (; first + kWidth <= count; first += kWidth) body(first, kWidth);
    if (kWidth > 1 && first < count) body(first, count - first);
}

/// For a stream from main memory: the hardware's own prefetching stops at each page. It may point past the
/// end.
THRONG_INLINE void prefetchAhead(const void* address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave the array
    if (kWidth > 1) prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(address) + 2048));
}

/// The lanes past the end repeat the first.
template <class Element>
THRONG_INLINE auto loadSome(const Element* from, int lanes) {
    if (lanes == kWidth) return load(from);
    Element padded[kWidth];
    for (int lane = 0; lane < kWidth; ++lane) padded[lane] = from[lane < lanes ? lane : 0];
    return load(padded);
}

template <class Element, class Vector>
THRONG_INLINE void storeSome(Element* to, int lanes, Vector a) {
    if (lanes == kWidth) return store(to, a);
    std::memcpy(to, Spilled(a).lanes, lanes * sizeof *to);
}

/// How many of the first lanes are set.
THRONG_INLINE int countSome(Mask mask, int lanes) { return countBits(bits(mask) & ((1U << lanes) - 1)); }

}  // namespace throng::simd::THRONG_ISA
