#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/target.hpp"

namespace throng::simd {

struct PureRead {
    /// Reads one stream, or two side by side, and does next to nothing with them. `bytes` is a multiple
    /// of 64.
    std::uint32_t (*read)(const std::uint8_t* first, const std::uint8_t* second, std::size_t bytes);
};

THRONG_DECLARE_KERNELS(PureRead, pureRead)

}  // namespace throng::simd
