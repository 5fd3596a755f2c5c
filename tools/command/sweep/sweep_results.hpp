// What a sweep comes to.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/command/machine.hpp"
#include "tools/command/run_record.hpp"

namespace throng::command {

/// All that a row varies but the crowd's size.
struct Setup {
    int threads = 1;
    Isa isa = Isa::Scalar;
    int maskWidth = 0, maskHeight = 0;  ///< 0: no mask
    bool onDevice = false;

    friend bool operator==(const Setup&, const Setup&) = default;
};

/// Medians, in milliseconds. The transfers are zero on the CPU.
struct MaskCosts {
    double scan = 0;        ///< of every pixel, where they live
    double sendStamps = 0;  ///< the mean part of a tick's mask phase that copies stamps to the device
    double upload = 0, download = 0;  ///< of the whole mask
};

/// A row beside the same row of an earlier sweep.
struct Change {
    double earlierMedianMs = 0;
    double ratio = 1;
    double allowedRatio = 1;
    bool sameWork = true;  ///< by the final state's hash

    [[nodiscard]] bool isSlowdown() const { return ratio > allowedRatio; }
};

struct SweepRow {
    Setup setup;
    RunSummary run;                         ///< of the ticks after the warm-up
    double noise = 0;                       ///< the standard error of the median tick, as a share of it
    std::size_t memoryBytes = 0;            ///< the most that the library held at once
    std::vector<std::string_view> systems;  ///< the phases that had work
    std::optional<MaskCosts> maskCosts;
    std::optional<Change> change;
    std::vector<double> tickMs;
    bool lacksRoom = false;  ///< so it would start overlapping, or not at all
};

enum class Statistic : std::uint8_t { Median, P99, Max };

inline double valueOf(const Timing& timing, Statistic statistic) {
    return statistic == Statistic::Median ? timing.median
           : statistic == Statistic::P99  ? timing.p99
                                          : timing.max;
}

/// Two runs of the same ticks that differ by more than this share were timed on a noisy machine.
inline constexpr double kMostRepeatDifference = 0.1;

/// The largest crowd that fits the budget with one setup.
struct Fit {
    Setup setup;
    std::optional<SweepRow> row;  ///< nothing if not even one character fits
    std::string_view bottleneck;  ///< the row's costliest phase
    double bottleneckMs = 0;
    bool isFinal = true;      ///< otherwise Ctrl-C ended the search, and more may fit
    bool fillsLevel = false;  ///< room ended the search, and not time
    /// Between the row and a second run of it; see differenceBetween().
    std::optional<double> repeatDifference;

    [[nodiscard]] bool isNoisy() const { return repeatDifference.value_or(0) > kMostRepeatDifference; }
};

struct SweepResults {
    std::string title;
    Machine machine;
    std::string gpu;  ///< if a row used it
    std::uint64_t ticks = 0, warmup = 0;
    std::vector<SweepRow> rows;  ///< by setup, and then by size
    std::optional<double> budgetMs;
    Statistic budgetStatistic = Statistic::Median;
    std::vector<Fit> fits;
    bool interrupted = false;
    std::string sceneArguments;  ///< that choose this scene again, each after a space
    std::size_t placed = 0;      ///< characters that have positions, and come on top of every size
    std::size_t baselineRows = 0;
    std::string baselineCpu;
    std::string workload, level;  ///< see workloadOf() and levelName()
    bool isBareLevel = false;
};

}  // namespace throng::command
