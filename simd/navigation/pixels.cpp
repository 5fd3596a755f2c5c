#include "simd/navigation/pixels.hpp"

#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

constexpr int kPixels = 16;
constexpr float kPixelX[kPixels] = {-1.5F, -0.5F, 0.5F, 1.5F, -1.5F, -0.5F, 0.5F, 1.5F,
                                    -1.5F, -0.5F, 0.5F, 1.5F, -1.5F, -0.5F, 0.5F, 1.5F};
constexpr float kPixelY[kPixels] = {-1.5F, -1.5F, -1.5F, -1.5F, -0.5F, -0.5F, -0.5F, -0.5F,
                                    0.5F,  0.5F,  0.5F,  0.5F,  1.5F,  1.5F,  1.5F,  1.5F};

THRONG_INLINE std::uint32_t pixelsInside(const HalfPlane* planes, float centerX, float centerY, float pixel) {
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

/// For a row of cells to a lane, those whose centres are at least `spans` half cells inside every side.
struct CellRanges {
    THRONG_INLINE CellRanges(const CoverQuery& query, Float centerY, float spans) {
        Float low = static_cast<float>(query.first[0]), high = static_cast<float>(query.last[0]);
        const Float least = low, most = high;
        for (const HalfPlane& side : query.sides) {
            const float halfSpan = 0.375F * query.cell * (abs(side.across[0]) + abs(side.across[1])) + 0.03F;
            const Float depth =
                centerY * side.across[1] + (side.offset + query.origin * side.across[0] - spans * halfSpan);
            const float cellsPerDepth =
                abs(side.across[0]) < 1e-9F ? 1e9F : 1 / (side.across[0] * query.cell);
            if (cellsPerDepth > 0) {
                low = max(low, depth * -cellsPerDepth);
            } else {
                high = min(high, depth * -cellsPerDepth);
            }
        }
        store(first, truncateInRange(-floor(-min(low, most + 1.0F))));
        store(end, truncateInRange(max(high, least - 1.0F) + 1.0F));
    }

    std::int32_t first[kWidth], end[kWidth];
};

int cover(const CoverQuery& given, std::uint32_t* found) {
    const CoverQuery query = given;
    const auto centerOf = [&](int cell) THRONG_INLINE_LAMBDA {
        return static_cast<float>(cell) * query.cell + query.origin;
    };
    int count = 0;
    for (int firstY = query.first[1]; firstY <= query.last[1]; firstY += kWidth) {
        const Float centerY = toFloat(laneIndex() + firstY) * query.cell + query.origin;
        const CellRanges touched(query, centerY, -1), filled(query, centerY, 1);
        for (int lane = 0; lane < min(kWidth, query.last[1] - firstY + 1); ++lane) {
            const int y = firstY + lane;
            const auto test = [&](int from, int end) THRONG_INLINE_LAMBDA {
                for (int x = from; x < end; ++x) {
                    const std::uint32_t pixels =
                        pixelsInside(query.sides, centerOf(x), centerOf(y), query.cell / 4);
                    found[count] = static_cast<std::uint32_t>(x | y << 8) | pixels << 16;
                    count += pixels != 0 ? 1 : 0;
                }
            };
            const int from = filled.first[lane], end = filled.end[lane];
            if (end - from < 3) {
                test(touched.first[lane], touched.end[lane]);
                continue;
            }
            test(touched.first[lane], from);
            for (int x = from; x < end; x += kWidth)
                store(found + count + (x - from), (laneIndex() + x) | (y << 8 | ~0xFFFF));
            count += end - from;
            test(end, touched.end[lane]);
        }
    }
    return count;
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

const PixelKernels pixelKernels = {cover, pixelsWithin, findSlabs};

}  // namespace throng::simd::THRONG_ISA
