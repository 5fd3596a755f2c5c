#include "tools/command/profile/scaling_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace throng::command {
namespace {

void addScaled(TaskCosts& sum, const TaskCosts& part, double scale) {
    for (const auto member : {&TaskCosts::serialMs, &TaskCosts::taskMs, &TaskCosts::modelledMs,
                              &TaskCosts::barriers, &TaskCosts::tasks})
        sum.*member += part.*member * scale;
}

}  // namespace

double scheduleGreedily(std::span<const double> taskMs, int cores) {
    std::vector<double> busyUntil(static_cast<std::size_t>(cores));
    for (const double task : taskMs) *std::ranges::min_element(busyUntil) += task;
    return std::ranges::max(busyUntil);
}

ScalingModel::ScalingModel(int cores, double barrierMs)
    : cores_(cores), barrierMs_(barrierMs * std::log2(cores)) {}

TaskCosts& ScalingModel::sumsOf(const ZoneSite* site) {
    const auto found = std::ranges::find(sums_, site, &TaskCosts::site);
    return found != sums_.end() ? *found : sums_.emplace_back(TaskCosts{site});
}

void ScalingModel::add(const TimedTick& tick) {
    ++ticks_;
    for (const auto& [site, milliseconds] : tick.serial)
        addScaled(sumsOf(site), {.serialMs = milliseconds, .modelledMs = milliseconds}, 1);
    std::span<const double> left = tick.taskMs;
    for (const auto& [site, count] : tick.barriers) {
        const std::span<const double> tasks = left.first(count);
        left = left.subspan(count);
        addScaled(sumsOf(site),
                  {.taskMs = std::accumulate(tasks.begin(), tasks.end(), 0.0),
                   .modelledMs = scheduleGreedily(tasks, cores_) + barrierMs_,
                   .barriers = 1,
                   .tasks = static_cast<double>(count)},
                  1);
    }
}

std::vector<TaskCosts> ScalingModel::kernels() const {
    std::vector<TaskCosts> means;
    means.reserve(sums_.size());
    for (const TaskCosts& sums : sums_)
        addScaled(means.emplace_back(TaskCosts{sums.site}), sums, 1 / static_cast<double>(ticks_));
    std::ranges::stable_sort(means, std::greater(), &TaskCosts::modelledMs);
    return means;
}

TaskCosts ScalingModel::tick() const {
    TaskCosts whole;
    for (const TaskCosts& sums : sums_) addScaled(whole, sums, 1 / static_cast<double>(ticks_));
    return whole;
}

}  // namespace throng::command
