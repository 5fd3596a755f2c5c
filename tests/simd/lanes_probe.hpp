// Lets a test call the lanes layer of any instruction set on arrays of 32-bit words.
#pragma once

#include <cstdint>

#include "simd/target.hpp"

namespace throng::simd {

enum class LaneOp {
    Negate,
    Abs,
    Floor,
    Sqrt,
    ToInt,
    ToFloat,
    Min,
    Max,
    Divide,
    Less,
    LessOrEqual,
    Equal,
    IntMultiply,
    IntMin,
    IntLess,
    ShiftLeft,
    ShiftRight,
    Squares,    ///< of each byte's low nibble, by table
    PickBytes,  ///< 3, none, 0 and 0
    SignedAngle,
    Sin,
    Cos,
    Atan2,
    Random,
};

/// Counts are multiples of kMaxWidth.
struct LanesProbe {
    int width;
    /// Comparisons give 0 or 1, and shifts go by 5.
    void (*apply)(LaneOp op, const std::int32_t* a, const std::int32_t* b, std::int32_t* out, int count);
    /// Packs the positive words, and returns how many they are.
    int (*keepPositive)(const std::int32_t* words, std::int32_t* out, int count);
    float (*least)(const float* numbers, int count);
    /// Writes the second to fifth numbers of each row as four columns of `count`.
    void (*transpose)(const void* const* rows, float* columns, int count);
};

THRONG_DECLARE_KERNELS(LanesProbe, lanesProbe)

}  // namespace throng::simd
