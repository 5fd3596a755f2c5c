// Who is steered in a step.
#pragma once

#include "simd/lanes/roberts.hpp"
#include "simd/lanes/shared_words.hpp"
#include "simd/movement/frames.hpp"
#include "simd/world/agents.hpp"

namespace throng::simd::THRONG_ISA {

/// Whose turn it is.
struct Turns {
    Mask inCell;    ///< once in each cycle
    Mask nearCell;  ///< on a border, it shares the turns of both sides, so crossing never delays it

    THRONG_INLINE Turns(const SteeringTurn& turn, const Float2& center) {
        constexpr float kCellSize = 4096, kBorder = 40;  // cm
        const auto cellOf = [](Float coordinate, float shift) THRONG_INLINE_LAMBDA {
            return toInt(floor(coordinate * (1 / kCellSize) + (0.5F + shift / kCellSize)));
        };
        const auto xAt = [&](float shift) THRONG_INLINE_LAMBDA { return robertsX(cellOf(center.x, shift)); };
        const auto yAt = [&](float shift) THRONG_INLINE_LAMBDA { return robertsY(cellOf(center.y, shift)); };
        const auto isDue = [&](Int cell) THRONG_INLINE_LAMBDA {
            const Int wait = truncateInRange(toFloat(cell >> 16) * (kSteeringCycle / 65536.0F)) - turn.start;
            return select(wait < 0, wait + kSteeringCycle, wait) < turn.length;
        };
        const Int west = xAt(-kBorder), east = xAt(kBorder), south = yAt(-kBorder), north = yAt(kBorder);
        inCell = nearCell = isDue(west + south);
        if (all((west == east) & (south == north))) return;
        inCell = isDue(xAt(0) + yAt(0));
        nearCell |= isDue(east + south) | isDue(west + north) | isDue(east + north);
    }
};

struct MarkedCells {
    Spilled<std::int32_t> x, y;

    THRONG_INLINE MarkedCells(const CellMarks& marks, const Float2& center)
        : x(toInt(floor(center.x * marks.perCm))), y(toInt(floor(center.y * marks.perCm))) {}

    [[nodiscard]] THRONG_INLINE int of(int lane) const { return markedCell(x[lane], y[lane]); }
};

THRONG_INLINE void mark(const CellMarks& marks, const Float2& center, Mask lanes) {
    const MarkedCells cells(marks, center);
    for (std::uint32_t left = bits(lanes); left != 0;) raiseShared(marks.cells[cells.of(popLane(left))]);
}

THRONG_INLINE Mask areMarked(const CellMarks& marks, const Float2& center) {
    const MarkedCells cells(marks, center);
    std::int32_t found[kWidth];
    for (int lane = 0; lane < kWidth; ++lane) found[lane] = marks.cells[cells.of(lane)] != 0 ? 1 : 0;
    return load(found) != 0;
}

/// False only if no cell is marked within `reach` cells of any of these lanes'.
THRONG_INLINE bool mayBeNearMarks(const CellMarks& marks, const Float2& center, Mask lanes, int reach) {
    constexpr int kWidest = 32;
    const auto cellOf = [&](float coordinate) THRONG_INLINE_LAMBDA {
        return static_cast<int>(floor(coordinate * marks.perCm));
    };
    const int west = cellOf(reduceMin(select(lanes, center.x, kInfinity))) - reach;
    const int east = cellOf(reduceMax(select(lanes, center.x, -kInfinity))) + reach;
    const int south = cellOf(reduceMin(select(lanes, center.y, kInfinity))) - reach;
    const int north = cellOf(reduceMax(select(lanes, center.y, -kInfinity))) + reach;
    if (max(east - west, north - south) > kWidest) return true;
    for (int y = south; y <= north; ++y) {
        int found = 0;
        for (int x = west; x <= east; ++x) found |= marks.cells[markedCell(x, y)];
        if (found != 0) return true;
    }
    return false;
}

/// Those who have stood for a whole cycle in which steering found nothing to do, and whose host has left them
/// so. While all their neighbours are at rest too, steering would find the same.
THRONG_INLINE Mask areAtRest(const AgentArgs& args, const MotionBlock& motion, const PursuitBlock& pursuit,
                             int lane) {
    const Mask stood =
        (load(motion.regionKind + lane) != kNoRegion) & (load(motion.rested + lane) >= args.longestCycle);
    if (none(stood)) return stood;
    const Float2 input = horizontal(load(motion.input, lane));
    const Float2 velocity = horizontal(load(motion.velocity, lane));
    return stood & (abs(input.x) + abs(input.y) + abs(velocity.x) + abs(velocity.y) == 0.0F) &
           ~hasAny(load(motion.flags + lane), kOffGround | kHostDriven | kKeepsVelocity | kBlocked) &
           ~hasAny(load(pursuit.flags + lane), kAvoidanceMemory | kKeptOut);
}

}  // namespace throng::simd::THRONG_ISA
