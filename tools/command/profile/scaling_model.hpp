// What ticks that were timed task by task would take on more cores.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "throng/profiler.hpp"

namespace throng::command {

/// One tick on one thread, in milliseconds. A null site stands for whatever is outside every kernel.
struct TimedTick {
    /// A stretch of time outside any task.
    struct Serial {
        const ZoneSite* site;
        double milliseconds;
    };
    /// One call of Executor::run(). Its tasks follow those of the barrier before it in `taskMs`.
    struct Barrier {
        const ZoneSite* site;
        std::uint32_t tasks;
    };

    std::vector<Serial> serial;
    std::vector<Barrier> barriers;
    std::vector<double> taskMs;
};

/// Of a kernel, without the kernels that it calls, or of a whole tick. All are means over the ticks.
struct TaskCosts {
    const ZoneSite* site = nullptr;
    double serialMs = 0;    ///< outside any task
    double taskMs = 0;      ///< of all the tasks, one after another
    double modelledMs = 0;  ///< of both on the model's cores, with the barriers' cost
    double barriers = 0, tasks = 0;

    [[nodiscard]] double workMs() const { return serialMs + taskMs; }
    [[nodiscard]] double serialShare() const { return workMs() > 0 ? serialMs / workMs() : 0; }
    [[nodiscard]] double speedUp() const { return modelledMs > 0 ? workMs() / modelledMs : 0; }
};

/// When the last task ends, if each in its turn goes to the core that is free first.
double scheduleGreedily(std::span<const double> taskMs, int cores);

class ScalingModel {
public:
    /// `barrierMs` is what a barrier costs two cores. Cores wake and join as a tree, so each doubling adds as
    /// much again.
    ScalingModel(int cores, double barrierMs);

    void add(const TimedTick& tick);

    [[nodiscard]] int cores() const { return cores_; }
    [[nodiscard]] std::uint64_t ticks() const { return ticks_; }
    /// The costliest on the model's cores first.
    [[nodiscard]] std::vector<TaskCosts> kernels() const;
    [[nodiscard]] TaskCosts tick() const;

private:
    TaskCosts& sumsOf(const ZoneSite* site);

    int cores_;
    double barrierMs_;
    std::uint64_t ticks_ = 0;
    std::vector<TaskCosts> sums_;
};

}  // namespace throng::command
