#include "simd/navigation/pixels.hpp"

#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

constexpr int kPixels = 16;
constexpr float kPixelX[kPixels] = {-1.5F, -0.5F, 0.5F, 1.5F, -1.5F, -0.5F, 0.5F, 1.5F,
                                    -1.5F, -0.5F, 0.5F, 1.5F, -1.5F, -0.5F, 0.5F, 1.5F};
constexpr float kPixelY[kPixels] = {-1.5F, -1.5F, -1.5F, -1.5F, -0.5F, -0.5F, -0.5F, -0.5F,
                                    0.5F,  0.5F,  0.5F,  0.5F,  1.5F,  1.5F,  1.5F,  1.5F};

std::uint32_t pixelsInside(const HalfPlane* planes, float centerX, float centerY, float pixel) {
    std::uint32_t found = 0;
    for (int first = 0; first < kPixels; first += kWidth) {
        const Float x = load(kPixelX + first) * pixel + centerX;
        const Float y = load(kPixelY + first) * pixel + centerY;
        Float depth = kInfinity;
        for (int i = 0; i < 3; ++i)
            depth = min(depth, x * planes[i].across[0] + y * planes[i].across[1] + planes[i].offset);
        found |= bits(depth >= 0.0F) << first;
    }
    return found;
}

std::uint32_t pixelsWithin(const Outline& outline, float centerX, float centerY, float pixel, float radius) {
    std::uint32_t found = 0;
    for (int first = 0; first < kPixels; first += kWidth) {
        const Float x = load(kPixelX + first) * pixel + centerX;
        const Float y = load(kPixelY + first) * pixel + centerY;
        Float nearest = kInfinity, leastTurn = kInfinity, mostTurn = -kInfinity;
        for (int i = 0; i < outline.count; ++i) {
            const Outline::Side& side = outline.sides[i];
            const Float toX = x - side.from[0], toY = y - side.from[1];
            const Float share =
                clamp((toX * side.along[0] + toY * side.along[1]) * side.perLengthSquared, 0.0F, 1.0F);
            const Float offX = toX - share * side.along[0], offY = toY - share * side.along[1];
            nearest = min(nearest, offX * offX + offY * offY);
            const Float turn = toY * side.along[0] - toX * side.along[1];
            leastTurn = min(leastTurn, turn);
            mostTurn = max(mostTurn, turn);
        }
        Mask within = nearest < radius * radius;
        if (outline.count > 2) within |= (leastTurn > 0.0F) | (mostTurn < 0.0F);
        found |= bits(within) << first;
    }
    return found;
}

int findSlabs(const SlabQuery& query, std::int32_t* found) {
    int count = 0;
    const std::int32_t* starts = query.starts;
    for (int row = 0; row < query.rows; ++row, starts += query.stride) {
        const int end = starts[query.columns];
        for (int first = starts[0]; first < end; first += kWidth) {
            const Float bottom = max(load(query.bottom + first), query.low);
            const Float top = min(load(query.top + first), query.high);
            const Mask isLevel = firstLanes(end - first) & (load(query.bottom + first) < query.high) &
                                 (load(query.top + first) > query.low);
            if (none(isLevel)) continue;
            const Float across = load(query.x + first) * query.normal[0] +
                                 load(query.y + first) * query.normal[1] - query.offset;
            const Mask isCut = (across + bottom * query.normal[2] <= query.reach) &
                               (across + top * query.normal[2] >= -query.reach);
            count += compress(found + count, laneIndex() + first, isLevel & isCut);
        }
    }
    return count;
}

}  // namespace

const PixelKernels pixelKernels = {pixelsInside, pixelsWithin, findSlabs};

}  // namespace throng::simd::THRONG_ISA
