#pragma once

#include "simd/spatial/axes.hpp"
#include "simd/target.hpp"

namespace throng::simd {

struct MortonLattice {
    Box box;
    float cellSize[3];
    int depth;
    int dimensions;
};

struct Cells {
    std::uint32_t* axis[3];
};

template <class Code>
struct MortonCoder {
    /// Refuses NaN.
    PositionReport (*encodePositions)(const MortonLattice& lattice, Axes positions, int count, Code* codes);
    void (*encodeCells)(int dimensions, Cells cells, int count, Code* codes);
    void (*decode)(int dimensions, const Code* codes, int count, Cells cells);
};

struct MortonKernels {
    MortonCoder<std::uint32_t> narrow;
    MortonCoder<std::uint64_t> wide;
    bool (*hasNan)(int dimensions, Axes positions, int count);
    /// Splits packed x, y, z triples into three arrays.
    void (*unpack)(const float* triples, int count, float* x, float* y, float* z);
};

THRONG_DECLARE_KERNELS(MortonKernels, mortonKernels)

}  // namespace throng::simd
