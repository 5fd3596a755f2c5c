#include "tools/command/sweep/baseline.hpp"

#include <cmath>

namespace throng::command {

std::optional<Change> Baseline::compare(const SweepRow& row, double tolerance) const {
    for (const Row& earlier : rows) {
        if (earlier.setup != row.setup || earlier.characters != row.run.characters) continue;
        return Change{earlier.medianMs, row.run.tick.median / earlier.medianMs,
                      1 + tolerance + 3 * std::hypot(earlier.noise, row.noise),
                      earlier.stateHash == row.run.stateHash};
    }
    return std::nullopt;
}

}  // namespace throng::command
