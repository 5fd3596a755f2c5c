#pragma once

#include "simd/lanes/bytes.hpp"
#include "simd/mask/kernels.hpp"

namespace throng::simd::THRONG_ISA {

THRONG_INLINE Float loadValue(const std::int32_t* levels) {
    return toFloat(load(levels)) * (1.0F / kFullLevel);
}
THRONG_INLINE Int toByte(Float value) { return truncateInRange(value * 255.0F + 0.5F); }

inline void composite(const CompositeRun& run, int count, std::uint8_t* output) {
    for (std::ptrdiff_t first = 0; first < count; first += kWidth) {
        const Float range = loadValue(run.range + first);
        Int pixels = toByte(1.0F - range * loadValue(run.mask + first)) << 24;
        for (int colour = 0; colour < 3; ++colour) {
            const Float outside = loadValue(run.outside[colour] + first);
            const Float cover = loadValue(run.cover[colour] + first) * run.tint[colour];
            pixels = pixels | toByte(outside + (cover - outside) * range) << 8 * colour;
        }
        if (first + kWidth <= count) {
            storeBytes(output + 4 * first, pixels);
        } else {
            std::memcpy(output + 4 * first, Spilled(pixels).lanes, 4 * (count - first));
        }
    }
}

}  // namespace throng::simd::THRONG_ISA
