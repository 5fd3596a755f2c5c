// An earlier sweep, to compare with.
#pragma once

#include <filesystem>

#include "tools/command/sweep/sweep_results.hpp"

namespace throng::command {

struct Baseline {
    struct Row {
        Setup setup;
        std::size_t characters = 0;
        double medianMs = 0, noise = 0;
        std::uint64_t stateHash = 0;
    };

    std::uint64_t ticks = 0, warmup = 0;
    std::string title, cpu;
    std::vector<Row> rows;

    /// Nothing if no row has this setup and size. A slowdown must exceed the tolerance, which is a share of
    /// the earlier time, and three standard errors besides, up to a quarter.
    [[nodiscard]] std::optional<Change> compare(const SweepRow& row, double tolerance) const;
};

/// Reads what "throng sweep --json" printed.
Result<Baseline> loadBaseline(const std::filesystem::path& path);

}  // namespace throng::command
