#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace throng::bench {

struct PeerEffect {
    std::size_t target;
    float untilNext, period, amount;
};

/// A bare EnTT loop that counts each effect down and adds to its target's health. Each call is one step of
/// this many seconds, and returns the number of executions.
std::function<std::size_t()> makeEnttTicker(std::size_t characters, std::span<const PeerEffect> effects,
                                            float seconds);

}  // namespace throng::bench
