// Times our work and its peers' in turn within each iteration, so that all meet the same machine.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

namespace throng::bench {

struct Runner {
    std::string name;
    /// Returns a count of what it found, or zero if it finds nothing by nature. Empty if not installed.
    std::function<std::size_t()> run;
    std::function<void()> prepare;  ///< not timed
};

/// Reports `ns` an item for us, and for each peer `x_<name>`: how many times as long it took. Both are
/// medians. Fails if a peer found a different number of things.
void race(benchmark::State& state, std::size_t items, const Runner& ours, const std::vector<Runner>& peers);

}  // namespace throng::bench
