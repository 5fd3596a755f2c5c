// The experiments that the pedestrian preset is held to. Speeds are in cm/s, and times in seconds.
#pragma once

#include <array>

#include "tests/support/crowd.hpp"

namespace throng::testing {

/// In a one-way corridor 180 cm wide. `measured` is computed from the trajectories of Forschungszentrum
/// Jülich in PedPy (MIT), and `weidmann` is Weidmann's curve of 1993.
struct CorridorFigure {
    double density;  ///< people a square metre
    double measured, weidmann;
};
inline constexpr std::array<CorridorFigure, 7> kCorridorFigures = {{{0.50, 133, 130},
                                                                    {0.67, 134, 123},
                                                                    {1.14, 119, 98},
                                                                    {1.56, 99, 78},
                                                                    {2.06, 64, 59},
                                                                    {2.46, 41, 46},
                                                                    {3.06, 30, 32}}};

/// People a metre a second (Seyfried and others, 2009).
inline constexpr double kDoorFlow = 1.9;

struct Experiment {
    float tick = kTick;
    std::uint64_t seed = 1;

    /// The mean speed in the middle 20 m of a column 65 m long, from 4 to 18 s.
    [[nodiscard]] double corridorSpeed(double density) const;
    /// People a second, between the 15th and the 135th of 150.
    [[nodiscard]] double doorFlow(double width) const;

    // From the RiMEA guideline.

    /// Test 1: how long one person takes over 40 m, at 133 cm/s.
    [[nodiscard]] double walkAlone() const;
    /// Test 9: a thousand in a room of 30 x 20 m, each on the way to the nearest of 2 or 4 doors 1 m wide.
    [[nodiscard]] Crowd fillRoom(int doors, const Runtime& runtime = {}) const;
    [[nodiscard]] double leaveRoom(int doors) const;

    enum class Way : std::uint8_t { Inner, Corner, Outer };
    struct Passage {
        double seconds;  ///< until the last is through
        bool keptWithinWalls;
    };
    /// Tests 6 and 15: a corridor that turns a corner after `leg` and goes on as far, or a straight one as
    /// long as that one's inner or outer wall. They navigate to one goal far down it.
    [[nodiscard]] Passage walkCorridor(Way way, int people, double width, double leg) const;
};

}  // namespace throng::testing
