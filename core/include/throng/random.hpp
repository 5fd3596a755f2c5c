// Counter-based random numbers, which are the same on every machine and in any order of drawing.
#pragma once

#include <cstdint>

namespace throng {

/// The `counter`-th of the random numbers that belong to `key`, by SplitMix64's formula.
inline std::uint64_t randomBits(std::uint64_t key, std::uint64_t counter) {
    std::uint64_t x = key + (counter + 1) * 0x9e3779b97f4a7c15U;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

/// Uniform in [0, 1).
inline double randomUnit(std::uint64_t key, std::uint64_t counter) {
    return static_cast<double>(randomBits(key, counter) >> 11) * 0x1p-53;
}

}  // namespace throng
