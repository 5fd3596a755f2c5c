// Steps a crowd and keeps its worst moments.
#pragma once

#include <limits>

#include "tests/support/crowd.hpp"

namespace throng::testing {

inline constexpr float kStroll = 140;
inline constexpr CharacterDef kStroller = {.maxWalkSpeed = kStroll, .avoids = true};

inline Vec3d onFloor(double x, double y) { return {x, y, kFloorGap}; }

/// The least horizontal distance between any two.
double closestPair(std::vector<Snapshot> states);

struct Watch {
    explicit Watch(Crowd& watched, float tickSeconds = kTick)
        : crowd(watched), tick(tickSeconds), states(watched.read()) {}

    void step();
    void run(double duration);
    /// Sends the first characters to the goals. Returns whether all stood within 10 cm of them at once
    /// before the time ran out.
    bool seek(const std::vector<Vec3d>& goals, double timeLimit);
    [[nodiscard]] std::size_t count(EventKind kind) const;
    [[nodiscard]] std::vector<Event> all(EventKind kind) const;

    Crowd& crowd;
    float tick;
    std::vector<Snapshot> states;
    double seconds = 0;
    double speed = 0;  ///< of the fastest, in the last tick
    double fastest = 0;
    double closest = std::numeric_limits<double>::infinity();
    double lowest = std::numeric_limits<double>::infinity();
    std::vector<Event> events;
};

}  // namespace throng::testing
