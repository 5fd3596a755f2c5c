// Shuffle controls that pack the lanes chosen by a bit mask, for ISAs with no such instruction.
#pragma once

#include "simd/lanes/common.hpp"

namespace throng::simd::THRONG_ISA::native {

/// `Parts` is the number of shuffle indices that one lane takes.
template <int Lanes, int Parts>
struct CompressTable {
    alignas(64) std::uint8_t order[1 << Lanes][Lanes * Parts] = {};

    consteval CompressTable() {
        for (int mask = 0; mask < (1 << Lanes); ++mask) {
            int written = 0;
            for (int part = 0; part < Lanes * Parts; ++part) {
                if ((mask >> (part / Parts) & 1) != 0)
                    order[mask][written++] = static_cast<std::uint8_t>(part);
            }
        }
    }
};

inline constexpr CompressTable<4, 4> kCompressBytes;
inline constexpr CompressTable<8, 1> kCompressLanes;

}  // namespace throng::simd::THRONG_ISA::native
