// How a heap of agents clears.
//
// Pushes between neighbours spread a heap only as heat spreads, in a time that grows with its count. So each
// member walks off at a velocity of its own until it overlaps nobody and those behind it have stopped. The
// velocities fill a disc evenly, and so the heap expands evenly, with its edge at top speed.
#pragma once

#include "simd/lanes/random.hpp"
#include "simd/lanes/roberts.hpp"
#include "simd/lanes/trig.hpp"
#include "simd/lanes/vec.hpp"

namespace throng::simd::THRONG_ISA {

// Neighbouring ids follow Roberts's low-discrepancy sequence, since random velocities would leave clumps.

THRONG_INLINE Float unitOf(Int word) { return toFloat(word >> 8) * (1.0F / (1 << 24)); }

/// The share of the heap that ends up nearer its middle than this agent.
THRONG_INLINE Float dispersalRank(Int id) { return unitOf(robertsY(id + 1)); }

/// Over its top speed. Each `draw` gives another direction at the same speed.
THRONG_INLINE Float2 dispersalVelocity(Int id, Int draw) {
    const Int turn = select(draw == 1, 0, scramble(id ^ scramble(draw)));
    const SinCos way = sinCos(unitOf(robertsX(id) + turn) * 360.0F);
    return Float2{way.cos, way.sin} * sqrt(dispersalRank(id));
}

}  // namespace throng::simd::THRONG_ISA
