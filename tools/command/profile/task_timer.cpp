#include "tools/command/profile/task_timer.hpp"

#include <utility>

namespace throng::command {

double TaskTimer::lap() {
    const double now = clock_.milliseconds();
    return now - std::exchange(lastLap_, now);
}

void TaskTimer::beginTick(int threads) {
    threads_ = threads;
    tick_.serial.clear();
    tick_.barriers.clear();
    tick_.taskMs.clear();
    lap();
}

const TimedTick& TaskTimer::endTick() {
    endSerialStretch();
    threads_ = 0;
    return tick_;
}

void TaskTimer::run(std::uint32_t count, Task task, void* context) {
    if (!isTiming()) return untimed_->run(count, task, context);
    if (count <= 1) return serialExecutor().run(count, task, context);
    tick_.barriers.push_back({open_.back(), count});
    endSerialStretch();
    for (std::uint32_t index = 0; index < count; ++index) {
        task(context, index);
        tick_.taskMs.push_back(lap());
    }
}

void TaskTimer::begin(const Zone& zone) {
    if (zone.isTask || !isTiming()) return;
    endSerialStretch();
    open_.push_back(zone.site);
}

void TaskTimer::end(const Zone& zone) {
    if (zone.isTask || !isTiming()) return;
    endSerialStretch();
    open_.pop_back();
}

}  // namespace throng::command
