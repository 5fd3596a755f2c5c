// Spreading a number's bits apart, and gathering them again.
#pragma once

#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {

/// Moves bit i of a 16-bit value to bit 2i.
THRONG_INLINE Int spreadBy2(Int a) {
    a = (a | a << 8) & 0x00ff00ff;
    a = (a | a << 4) & 0x0f0f0f0f;
    a = (a | a << 2) & 0x33333333;
    return (a | a << 1) & 0x55555555;
}

/// Moves bit i of an 11-bit value to bit 3i.
THRONG_INLINE Int spreadBy3(Int a) {
    a = (a | a << 16) & 0x070000ff;
    a = (a | a << 8) & 0x0700f00f;
    a = (a | a << 4) & 0x430c30c3;
    return (a | a << 2) & 0x49249249;
}

THRONG_INLINE Int gatherBy2(Int a) {
    a = a & 0x55555555;
    a = (a | a >> 1) & 0x33333333;
    a = (a | a >> 2) & 0x0f0f0f0f;
    a = (a | a >> 4) & 0x00ff00ff;
    return (a | a >> 8) & 0xffff;
}

THRONG_INLINE Int gatherBy3(Int a) {
    a = a & 0x49249249;
    a = (a | a >> 2) & 0x430c30c3;
    a = (a | a >> 4) & 0x0700f00f;
    a = (a | a >> 8) & 0x070000ff;
    return (a | a >> 16) & 0x7ff;
}

THRONG_INLINE Int interleave(Int x, Int y) { return spreadBy2(x) | spreadBy2(y) << 1; }
THRONG_INLINE Int interleave(Int x, Int y, Int z) {
    return spreadBy3(x) | spreadBy3(y) << 1 | spreadBy3(z) << 2;
}

}  // namespace throng::simd::THRONG_ISA
