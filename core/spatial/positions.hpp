// Checking the caller's positions, and handing them to kernels whatever their layout.
#pragma once

#include <algorithm>
#include <string_view>

#include "simd/spatial/morton.hpp"
#include "throng/positions.hpp"
#include "throng/status.hpp"

namespace throng::detail {

Status checkAxesAgree(const Positions& positions);
/// Refuses a buffer whose size is neither `expected` nor, where that is allowed, zero.
Status checkSize(std::string_view what, std::size_t size, std::size_t expected, bool mayBeEmpty = false);
Status checkPoint(std::string_view what, Vec3 point);
Status checkBox(std::string_view what, const Bounds& box);

inline simd::Box toKernel(const Bounds& box) {
    return {{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}};
}

/// Room to rearrange positions in; small enough to stay in the first-level cache.
struct PositionBlock {
    static constexpr std::size_t kSize = 512;
    alignas(64) float axis[3][kSize];

    [[nodiscard]] simd::Axes axes() const { return {{axis[0], axis[1], axis[2]}}; }
    void set(std::size_t index, Vec3 position) {
        for (int which = 0; which < 3; ++which) axis[which][index] = position[which];
    }
    void fill(simd::Target target, const Positions& positions, std::size_t first, std::size_t count);
};

bool isPlainArray(Strided<const float> values, std::size_t floatsApart = 1);

/// Calls body(axes, first, count) on consecutive parts of [begin, end). Plain arrays are not copied.
template <class Body>
void forEachBlock(simd::Target target, const Positions& positions, std::size_t begin, std::size_t end,
                  const Body& body) {
    if (isPlainArray(positions.x) && isPlainArray(positions.y) && isPlainArray(positions.z)) {
        body(simd::Axes{{positions.x.first() + begin, positions.y.first() + begin,
                         positions.z.first() + begin}},
             begin, static_cast<int>(end - begin));
        return;
    }
    PositionBlock block;
    for (std::size_t first = begin; first < end; first += PositionBlock::kSize) {
        const std::size_t count = std::min(PositionBlock::kSize, end - first);
        block.fill(target, positions, first, count);
        body(block.axes(), first, static_cast<int>(count));
    }
}

}  // namespace throng::detail
