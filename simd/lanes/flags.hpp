// Tests and changes of the bits in a word a lane.
#pragma once

#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {

THRONG_INLINE Mask hasFlag(Int flags, std::int32_t flag) { return (flags & flag) == flag; }
THRONG_INLINE Mask hasAny(Int flags, std::int32_t several) { return (flags & several) != 0; }
THRONG_INLINE Int withFlag(Int flags, std::int32_t flag, Mask raised) {
    return select(raised, flags | flag, flags & ~flag);
}

THRONG_INLINE Int without(Int flags, Int others) { return flags ^ (flags & others); }
THRONG_INLINE Int lowestBit(Int flags) { return flags & (0 - flags); }
/// The place of a word's only bit, which is below the sign's.
THRONG_INLINE Int placeOfBit(Int bit) { return (asInt(toFloat(bit)) >> 23) - 127; }

}  // namespace throng::simd::THRONG_ISA
