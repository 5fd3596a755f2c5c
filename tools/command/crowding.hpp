// How crowded a simulation is, which decides what avoidance and collision cost.
#pragma once

#include <cstdint>

#include "throng/io/simulation.hpp"

namespace throng::command {

/// The others a square metre that the mean character has about it, in cells 4 m wide and high.
Result<double> measureDensity(const io::Simulation& simulation);

struct StuckCount {
    std::uint64_t stuck = 0, sampled = 0;
};

/// Adds those of an even sample who had at least half input in the last tick, played no clip, and yet moved
/// at under 10 cm/s.
Status countStuck(const io::Simulation& simulation, StuckCount& count);

}  // namespace throng::command
