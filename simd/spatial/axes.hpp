// The plain values that the spatial kernels take.
#pragma once

#include <cstdint>

namespace throng::simd {

/// One array an axis. Unless a kernel says so, they need no padding.
struct Axes {
    const float* axis[3];
};

struct Box {
    float min[3], max[3];
};

/// What a kernel noticed about the positions that it read.
struct PositionReport {
    std::uint32_t outside;
    bool refused;
};

}  // namespace throng::simd
