#include "tools/command/profile/scaling.hpp"

#include <algorithm>
#include <thread>

#include "throng/errors.hpp"
#include "tools/command/interrupt.hpp"
#include "tools/command/profile/task_timer.hpp"
#include "tools/command/run_record.hpp"

namespace throng::command {
namespace {

/// A model's cores, or minus the number of real threads. Their count is prime, so that work which comes every
/// few ticks falls on each in turn. A core that has slept through the other turns takes a tick to come back.
constexpr int kWaking = 0;
constexpr int kTurns[] = {16, -1, kWaking, -2, -2, 2, 16, 4, 8, -1, 16, 32, 64};

/// What two tasks on two threads take beyond the length of one. A thread that has just woken may share the
/// caller's core for a while, so this waits for runs in which each had a task.
double measureBarrierMs(Executor& twoThreads) {
    // Long enough that the second thread gets a task before the first has finished its own.
    static constexpr double kTaskMs = 0.03;
    constexpr double kLongestWaitMs = 250;
    constexpr std::size_t kSamples = 200;
    const Executor::Task spin = [](void* threads, std::uint32_t index) {
        static_cast<std::thread::id*>(threads)[index] = std::this_thread::get_id();
        for (const Stopwatch stopwatch; stopwatch.milliseconds() < kTaskMs;) {
        }
    };
    std::vector<double> shared, all;
    for (const Stopwatch wait; shared.size() < kSamples && wait.milliseconds() < kLongestWaitMs;) {
        std::thread::id threads[2];
        const Stopwatch stopwatch;
        twoThreads.run(2, spin, threads);
        all.push_back(stopwatch.milliseconds() - kTaskMs);
        if (threads[0] != threads[1]) shared.push_back(all.back());
    }
    return summarise(shared.size() == kSamples ? shared : all).median;
}

std::optional<double> meanOf(std::vector<double> milliseconds) {
    if (milliseconds.empty()) return std::nullopt;
    return summarise(std::move(milliseconds)).mean;
}

ScalingModel& modelFor(Scaling& scaling, int cores) {
    const auto place = std::ranges::lower_bound(scaling.models, cores, {}, &ScalingModel::cores);
    if (place != scaling.models.end() && place->cores() == cores) return *place;
    return *scaling.models.emplace(place, cores, scaling.barrierMs.value_or(0));
}

}  // namespace

const ScalingModel* Scaling::model(int cores) const {
    const auto found = std::ranges::find(models, cores, &ScalingModel::cores);
    return found != models.end() ? &*found : nullptr;
}

std::optional<double> Scaling::twoThreadSpeedUp() const {
    if (!oneThreadMs || !twoThreadsMs) return std::nullopt;
    return *oneThreadMs / *twoThreadsMs;
}

Result<Scaling> measureScaling(io::Scene scene, std::uint64_t warmup, std::uint64_t ticks) {
    std::unique_ptr<Executor> twoThreads;
    if (defaultExecutor().threadCount() >= 2) {
        Result<std::unique_ptr<Executor>> pool = makeTbbExecutor(2);
        THRONG_TRY(pool.status());
        twoThreads = *std::move(pool);
    }
    TaskTimer timer(defaultExecutor());
    scene.world.runtime = {.executor = &timer, .isa = scene.world.runtime.isa, .profiler = &timer};
    Result<io::Simulation> simulation = io::Simulation::start(scene);
    THRONG_TRY(simulation.status());
    if (!scene.recording) ticks = std::max<std::uint64_t>(ticks, std::size(kTurns));
    ProgressBar progress(warmup + ticks, "timing tasks");
    while (simulation->ticksDone() < warmup && !isInterrupted()) {
        THRONG_TRY(simulation->tick());
        progress.update(simulation->ticksDone());
    }

    Scaling scaling = {.isa = simulation->world().isa()};
    if (twoThreads) scaling.barrierMs = measureBarrierMs(*twoThreads);
    std::vector<double> oneThreadMs, twoThreadsMs;
    for (; scaling.ticks < ticks && !isInterrupted(); ++scaling.ticks) {
        const int turn = kTurns[scaling.ticks % std::size(kTurns)];
        if (turn > 0) {
            timer.beginTick(turn);
            THRONG_TRY(simulation->tick());
            const TimedTick& tick = timer.endTick();
            modelFor(scaling, turn).add(tick);
        } else {
            const bool isOnTwo = turn != -1 && twoThreads;
            timer.handTasksTo(isOnTwo ? *twoThreads : serialExecutor());
            const Stopwatch stopwatch;
            THRONG_TRY(simulation->tick());
            if (turn != kWaking) (isOnTwo ? twoThreadsMs : oneThreadMs).push_back(stopwatch.milliseconds());
        }
        progress.update(simulation->ticksDone());
    }
    scaling.characters = simulation->world().size();
    scaling.interrupted = isInterrupted();
    scaling.oneThreadMs = meanOf(std::move(oneThreadMs));
    scaling.twoThreadsMs = meanOf(std::move(twoThreadsMs));
    return scaling;
}

}  // namespace throng::command
