// Moves whole structs of 32-bit words between rows in memory and lanes.
#pragma once

#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {

/// `Lanes` is a struct of Floats and Ints, a multiple of four of them, that mirrors the row from `offset`.
template <class Lanes>
THRONG_INLINE Lanes loadRows(const void* const* rows, std::size_t offset = 0) {
    constexpr std::size_t kWords = sizeof(Lanes) / sizeof(Float);
    static_assert(kWords % 4 == 0);
    Float words[kWords];
    for (std::size_t i = 0; i < kWords; i += 4) loadColumns(rows, offset + i * sizeof(float), words + i);
    return std::bit_cast<Lanes>(words);
}

template <class Lanes>
THRONG_INLINE void storeRows(void* const* rows, const Lanes& lanes) {
    constexpr std::size_t kWords = sizeof(Lanes) / sizeof(Float);
    static_assert(kWords % 4 == 0);
    struct Words {
        Float all[kWords];
    };
    const auto words = std::bit_cast<Words>(lanes);
    for (std::size_t i = 0; i < kWords; i += 4) storeColumns(rows, i * sizeof(float), words.all + i);
}

}  // namespace throng::simd::THRONG_ISA
