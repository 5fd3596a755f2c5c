// Steps a crowd and keeps its worst moments.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "tests/support/crowd.hpp"
#include "tests/support/must.hpp"

namespace throng::testing {

inline constexpr float kStroll = 140;
inline constexpr CharacterDef kStroller = {.maxWalkSpeed = kStroll, .avoids = true};

inline Vec3d onFloor(double x, double y) { return {x, y, kFloorGap}; }

/// The least horizontal distance between any two.
inline double closestPair(std::vector<Snapshot> states) {
    std::ranges::sort(states, {}, [](const Snapshot& state) { return state.feet.x; });
    double closest = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < states.size(); ++i) {
        for (std::size_t j = i + 1; j < states.size() && states[j].feet.x - states[i].feet.x < closest; ++j)
            closest = std::min(closest, distanceBetween(states[i], states[j]));
    }
    return closest;
}

struct Watch {
    explicit Watch(Crowd& watched, float tickSeconds = kTick) : crowd(watched), tick(tickSeconds), states(watched.read()) {}

    void step() {
        crowd.step(1, tick);
        seconds += tick;
        const std::vector<Snapshot> before = std::exchange(states, crowd.read());
        speed = 0;
        for (std::size_t i = 0; i < states.size(); ++i) {
            speed = std::max(speed, distanceBetween(before[i], states[i]) / tick);
            lowest = std::min(lowest, states[i].feet.z);
        }
        fastest = std::max(fastest, speed);
        closest = std::min(closest, closestPair(states));
        for (const Event& event : crowd.world.events()) arrivals += event.kind == EventKind::Arrived ? 1 : 0;
    }

    void run(double duration) {
        for (const double end = seconds + duration - tick / 2; seconds < end;) step();
    }

    /// Returns whether all stood within 10 cm of their goals at once, before the time ran out.
    bool seek(const std::vector<Vec3d>& goals, double timeLimit) {
        must(crowd.world.seek(std::span(crowd.characters).first(goals.size()), goals));
        while (seconds < timeLimit) {
            step();
            std::size_t there = 0;
            while (there < goals.size() && distanceBetween(states[there], {goals[there]}) <= 10) ++there;
            if (there == goals.size()) return true;
        }
        return false;
    }

    Crowd& crowd;
    float tick;
    std::vector<Snapshot> states;
    double seconds = 0;
    double speed = 0;  ///< of the fastest, in the last tick
    double fastest = 0;
    double closest = std::numeric_limits<double>::infinity();
    double lowest = std::numeric_limits<double>::infinity();
    std::size_t arrivals = 0;
};

}  // namespace throng::testing
