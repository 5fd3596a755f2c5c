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

/// A 64-bit code, since lanes are 32 bits wide.
struct Halves {
    Int low, high;
};

/// The same byte of an axis makes three bytes of a code. This is what its low or high nibble puts in one of
/// them.
template <int Axis, int Nibble, int Byte>
inline constexpr ByteTable kSpreadNibble = byteTable([](int value) {
    int spread = 0;
    for (int bit = 0; bit < 4; ++bit) spread |= (value >> bit & 1) << (3 * (4 * Nibble + bit) + Axis);
    return spread >> 8 * Byte;
});

/// Of 21-bit values. Vectors spread all their nibbles at once by table, in half the operations of shifting.
THRONG_INLINE Halves interleaveWide(Int x, Int y, Int z) {
    if constexpr (kWidth == 1)
        return {interleave(x & 0x7ff, y & 0x7ff, z & 0x3ff), interleave(z >> 10, x >> 11, y >> 11)};
    // Byte i of each is the code's byte 3i, 3i + 1 or 3i + 2.
    Int first = 0, second = 0, third = 0;
    const auto spread = [&]<int Axis>(std::integral_constant<int, Axis>, Int value) THRONG_INLINE_LAMBDA {
        const Int low = value & 0x0f0f0f, high = value >> 4 & 0x0f0f0f;
        first = first | lookUpBytes(kSpreadNibble<Axis, 0, 0>, low);
        second = second | lookUpBytes(kSpreadNibble<Axis, 0, 1>, low) |
                 lookUpBytes(kSpreadNibble<Axis, 1, 1>, high);
        third = third | lookUpBytes(kSpreadNibble<Axis, 1, 2>, high);
    };
    spread(std::integral_constant<int, 0>(), x);
    spread(std::integral_constant<int, 1>(), y);
    spread(std::integral_constant<int, 2>(), z);
    return {
        pickBytes<0, -1, -1, 1>(first) | pickBytes<-1, 0, -1, -1>(second) | pickBytes<-1, -1, 0, -1>(third),
        pickBytes<-1, -1, 2, -1>(first) | pickBytes<1, -1, -1, 2>(second) | pickBytes<-1, 1, -1, -1>(third)};
}

}  // namespace throng::simd::THRONG_ISA
