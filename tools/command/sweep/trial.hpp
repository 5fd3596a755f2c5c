// Measures one row of a sweep.
#pragma once

#include "tools/command/sweep/sweep_results.hpp"

namespace throng::command {

struct TrialDef {
    Setup setup;
    std::optional<std::size_t> characters;  ///< by default the scene's
    std::uint64_t warmup = 0, ticks = 0;
    bool needsRoom = false;  ///< a crowd that has no room gives an empty row, with SweepRow::lacksRoom
};

/// After Ctrl-C the row has fewer ticks, or none.
Result<SweepRow> runTrial(io::Scene scene, const TrialDef& def);

/// The standard error of the samples' median over that median, from the medians of consecutive batches: a
/// busy machine slows neighbouring ticks together.
double noiseOf(const std::vector<double>& samples);

/// Of two runs that did the same work in each tick: the sum of the ticks' differences, as a share of the sum
/// of the quicker times. Unlike noiseOf(), it is 0 on a quiet machine however the scene's own cost varies.
double differenceBetween(const std::vector<double>& first, const std::vector<double>& second);

}  // namespace throng::command
