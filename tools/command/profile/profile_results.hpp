// What a profile comes to.
#pragma once

#include "throng/profiler.hpp"
#include "tools/command/profile/scaling.hpp"
#include "tools/command/run_record.hpp"

namespace throng::command {

/// Sums over all of a kernel's runs.
struct KernelTotals {
    const ZoneSite* site = nullptr;
    double milliseconds = 0;  ///< without those of the kernels that it calls
    std::uint64_t runs = 0, items = 0, slowItems = 0, truncatedItems = 0;
};

struct ProfileResults {
    std::string title;
    std::uint64_t warmup = 0;
    RunSummary run;
    std::vector<KernelTotals> kernels;  ///< the costliest first
    bool timelineIsCut = false;
    Scaling scaling;
};

/// Only the serial share and the model of more cores.
struct ScalingResults {
    std::string title;
    std::uint64_t warmup = 0;
    Scaling scaling;
};

/// One kernel, run again and again on the same input.
struct IsolationResults {
    std::string title;
    RunSummary run;  ///< of the ticks up to and with the one that was chosen; its times mean nothing
    std::uint64_t tick = 0;
    Zone zone;  ///< of one run
    std::uint64_t repeats = 0;
    Timing timing;  ///< of one run, with the kernels that it calls
};

/// A stretch of one thread's time, in milliseconds from the start.
struct Span {
    Zone zone;  ///< a tick has no site, and its number as its items
    double begin = 0, end = 0;
};

/// By thread; the first is the one that steps.
using Timeline = std::vector<std::vector<Span>>;

}  // namespace throng::command
