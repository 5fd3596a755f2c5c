// Measures one row of a sweep.
#pragma once

#include "tools/command/sweep/sweep_results.hpp"

namespace throng::command {

struct TrialDef {
    Setup setup;
    std::optional<std::size_t> characters;  ///< by default the scene's
    std::uint64_t warmup = 0, ticks = 0;
};

/// After Ctrl-C the row has fewer ticks, or none.
Result<SweepRow> runTrial(io::Scene scene, const TrialDef& def);

/// The standard error of the samples' median over that median, from the medians of consecutive batches: a
/// busy machine slows neighbouring ticks together.
double noiseOf(const std::vector<double>& samples);

}  // namespace throng::command
