// Moves whole structs of 32-bit words between rows in memory and lanes.
#pragma once

#include <cstring>

#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {

/// `Lanes` is a struct of Floats and Ints, a multiple of four of them, that mirrors the row from `offset`.
template <class Lanes>
THRONG_INLINE Lanes loadRows(const void* const* rows, std::size_t offset = 0) {
    constexpr std::size_t kWords = sizeof(Lanes) / sizeof(Float);
    static_assert(kWords % 4 == 0);
    Lanes lanes;
    THRONG_UNROLLED
    for (std::size_t first = 0; first < kWords; first += 4) {
        Float words[4];
        loadColumns(rows, offset + first * sizeof(float), words);
        THRONG_UNROLLED
        for (std::size_t i = 0; i < 4; ++i) {
            // Vector stores may alias anything. A copy of the whole struct would go through memory in halves.
            float* const word = reinterpret_cast<float*>(&lanes) + (first + i) * kWidth;
            if constexpr (kWidth == 1) {
                std::memcpy(word, words + i, sizeof(Float));
            } else {
                store(word, words[i]);
            }
        }
    }
    return lanes;
}

template <class Lanes>
THRONG_INLINE void storeRows(void* const* rows, const Lanes& lanes) {
    constexpr std::size_t kWords = sizeof(Lanes) / sizeof(Float);
    static_assert(kWords % 4 == 0);
    THRONG_UNROLLED
    for (std::size_t first = 0; first < kWords; first += 4) {
        Float words[4];
        THRONG_UNROLLED
        for (std::size_t i = 0; i < 4; ++i) {
            const float* const word = reinterpret_cast<const float*>(&lanes) + (first + i) * kWidth;
            if constexpr (kWidth == 1) {
                std::memcpy(static_cast<void*>(words + i), word, sizeof(Float));
            } else {
                words[i] = load(word);
            }
        }
        storeColumns(rows, first * sizeof(float), words);
    }
}

}  // namespace throng::simd::THRONG_ISA
