#include "tools/command/sweep/baseline.hpp"

#include <algorithm>
#include <cmath>

namespace throng::command {

std::optional<Change> Baseline::compare(const SweepRow& row, double tolerance) const {
    // A scene whose own cost rises and falls looks noisy, and that must not excuse everything.
    constexpr double kMostNoise = 0.25;
    for (const Row& earlier : rows) {
        if (earlier.setup != row.setup || earlier.characters != row.run.characters) continue;
        return Change{earlier.medianMs, row.run.tick.median / earlier.medianMs,
                      1 + tolerance + std::min(3 * std::hypot(earlier.noise, row.noise), kMostNoise),
                      earlier.stateHash == row.run.stateHash};
    }
    return std::nullopt;
}

}  // namespace throng::command
