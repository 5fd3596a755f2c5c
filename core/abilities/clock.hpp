// Time in whole units, so that nothing drifts.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "throng/effect.hpp"

namespace throng::detail::gameplay {

using Time = std::int64_t;

/// A whole number of these makes a millisecond, and a tick at 24, 25, 30, 60, 64, 90, 120, 128, 144 or 240
/// Hz.
inline constexpr Time kSecond = 7'056'000;
inline constexpr Time kForever = std::numeric_limits<Time>::max();

inline double toSeconds(Time time) { return static_cast<double>(time) / kSecond; }

/// A float that stands for a whole number of milliseconds is taken as exactly that.
inline Time toTime(float seconds) {
    if (seconds > kLongestTimer) return kForever;
    const double milliseconds = std::floor(double{seconds} * 1000 + 0.5);
    if (static_cast<float>(milliseconds / 1000) == seconds)
        return static_cast<Time>(milliseconds) * (kSecond / 1000);
    return static_cast<Time>(std::floor(double{seconds} * kSecond + 0.5));
}

inline Time later(Time time, Time delay) { return delay > kForever - time ? kForever : time + delay; }

/// Turns steps into units. What is left over from one that is no whole number of them is carried on, and
/// a float that stands for 1 / n is taken as exactly that.
struct StepRounder {
    Time operator()(float seconds) {
        const Time whole = toTime(seconds);
        if (static_cast<float>(toSeconds(whole)) == seconds) return whole;
        const double rate = std::floor(1 / double{seconds} + 0.5);
        const bool isWholeRate = rate > 0 && static_cast<float>(1 / rate) == seconds;
        const double exact = (isWholeRate ? kSecond / rate : double{seconds} * kSecond) + carried;
        const double rounded = std::floor(exact + 0.5);
        carried = exact - rounded;
        return static_cast<Time>(rounded);
    }

    double carried = 0;
};

}  // namespace throng::detail::gameplay
