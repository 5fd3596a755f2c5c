#pragma once

#include "throng/executor.hpp"
#include "tools/command/profile/scaling_model.hpp"
#include "tools/command/stopwatch.hpp"

namespace throng::command {

/// A world's executor and its profiler at once. It hands the tasks to another executor, except between
/// beginTick() and endTick(), when it runs them one after another on the calling thread and times each.
class TaskTimer final : public Executor, public Profiler {
public:
    explicit TaskTimer(Executor& untimed) : untimed_(&untimed) {}

    void handTasksTo(Executor& untimed) { untimed_ = &untimed; }

    /// Kernels are told that there are this many threads, since they may size their tasks by it.
    void beginTick(int threads);
    /// Valid until the next beginTick().
    const TimedTick& endTick();

    [[nodiscard]] int threadCount() const override { return isTiming() ? threads_ : untimed_->threadCount(); }
    void run(std::uint32_t count, Task task, void* context) override;

    void begin(const Zone& zone) override;
    void end(const Zone& zone) override;

private:
    [[nodiscard]] bool isTiming() const { return threads_ > 0; }
    /// Milliseconds since the last call.
    double lap();
    void endSerialStretch() { tick_.serial.push_back({open_.back(), lap()}); }

    Executor* untimed_;
    int threads_ = 0;  ///< changes only between ticks
    Stopwatch clock_;
    double lastLap_ = 0;
    std::vector<const ZoneSite*> open_ = {nullptr};  ///< the innermost kernel is last
    TimedTick tick_;
};

}  // namespace throng::command
