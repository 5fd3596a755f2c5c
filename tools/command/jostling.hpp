// How well a crowd keeps apart and how calmly it moves, so that a fast but broken one shows.
#pragma once

#include <cstdint>
#include <vector>

#include "throng/io/simulation.hpp"

namespace throng::command {

/// Slower horizontal moves are no reversals, in cm/s.
inline constexpr double kLeastReversingSpeed = 5;

class Jostling {
public:
    /// After each tick.
    Status look(const io::Simulation& simulation);

    double worstOverlap = 0;  ///< see World::deepestOverlap()
    /// Ticks in which a character moved against its move in the tick before.
    std::uint64_t reversals = 0;

private:
    struct LastMove {
        std::uint32_t generation = 0;
        float x = 0, y = 0;  ///< zero if it was too slow
    };

    std::vector<LastMove> lastMoves_;  ///< by index
    std::vector<Vec3d> starts_, ends_;
};

}  // namespace throng::command
