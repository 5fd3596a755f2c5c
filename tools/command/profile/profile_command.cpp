#include "tools/command/profile/profile_command.hpp"

#include "throng/errors.hpp"
#include "throng/profiler.hpp"
#include "tools/command/formats/reports.hpp"
#include "tools/command/interrupt.hpp"
#include "tools/command/output_file.hpp"
#include "tools/command/profile/kernel_recorder.hpp"
#include "tools/command/profile/rewinding_allocator.hpp"
#include "tools/command/workers.hpp"

namespace throng::command {
namespace {

/// Once armed, it has the next run of one kernel repeated.
class Repeater final : public Profiler {
public:
    Repeater(RewindingAllocator& memory, std::uint64_t repeats) : memory_(memory), repeats_(repeats) {}

    void arm(const ZoneSite* site) { site_ = site; }

    void begin(const Zone& zone) override {
        if (!isChosen(zone)) return;
        if (times.empty()) memory_.mark();
        stopwatch_ = {};
    }
    void end(const Zone& zone) override {
        if (!isChosen(zone)) return;
        times.push_back(stopwatch_.milliseconds());
        last = zone;
    }
    bool repeats(const Zone& zone) override {
        if (!isChosen(zone)) return false;
        if (times.size() < repeats_ && !isInterrupted()) {
            memory_.rewind();
            return true;
        }
        memory_.keep();
        site_ = nullptr;
        return false;
    }

    std::vector<double> times;  ///< ms
    Zone last;

private:
    [[nodiscard]] bool isChosen(const Zone& zone) const { return !zone.isTask && zone.site == site_; }

    RewindingAllocator& memory_;
    std::uint64_t repeats_;
    const ZoneSite* site_ = nullptr;
    Stopwatch stopwatch_;
};

Result<io::Simulation> startWarm(const io::Scene& scene, std::uint64_t warmup) {
    Result<io::Simulation> simulation = io::Simulation::start(scene);
    THRONG_TRY(simulation.status());
    ProgressBar progress(warmup, "warming up");
    THRONG_TRY(RunRecord().runUntil(warmup, *simulation, progress));
    return simulation;
}

Status isolateKernel(io::Scene& scene, const ProfileOptions& options) {
    RewindingAllocator memory;
    Repeater repeater(memory, options.repeats);
    scene.world.runtime.allocator = &memory;
    scene.world.runtime.profiler = &repeater;
    Result<io::Simulation> simulation = startWarm(scene, options.warmup);
    THRONG_TRY(simulation.status());
    repeater.arm(options.kernel);
    RunRecord record;
    while (repeater.times.empty() && !isInterrupted()) {
        if (record.tickMs().size() == options.ticks)
            return invalid("the kernel '", options.kernel->name, "' had no work in ticks ",
                           options.warmup + 1, " to ", simulation->ticksDone(),
                           "; without --kernel, those that have are listed");
        THRONG_TRY(record.tick(*simulation));
    }
    Result<RunSummary> run = record.summary(*simulation, scene.world.runtime.executor->threadCount());
    THRONG_TRY(run.status());
    repeater.last.site = options.kernel;
    const IsolationResults results = {titleOf(scene), *std::move(run),       simulation->ticksDone(),
                                      repeater.last,  repeater.times.size(), summarise(repeater.times)};
    return writeStandardOutput(options.json ? jsonReport(results) : textReport(results));
}

Status recordTicks(io::Simulation& simulation, std::uint64_t ticks, KernelRecorder& recorder,
                   RunRecord& record) {
    ProgressBar progress(ticks);
    for (std::uint64_t done = 1; done <= ticks && !isInterrupted(); ++done) {
        recorder.beginTick(simulation.ticksDone() + 1);
        THRONG_TRY(record.tick(simulation));
        recorder.endTick();
        progress.update(done);
    }
    return {};
}

Result<ProfileResults> recordKernels(io::Scene scene, const ProfileOptions& options,
                                     KernelRecorder& recorder) {
    scene.world.runtime.profiler = &recorder;
    Result<io::Simulation> simulation = startWarm(scene, options.warmup);
    THRONG_TRY(simulation.status());
    RunRecord record;
    THRONG_TRY(recordTicks(*simulation, options.ticks, recorder, record));
    Result<RunSummary> run = record.summary(*simulation, scene.world.runtime.executor->threadCount());
    THRONG_TRY(run.status());
    return ProfileResults{titleOf(scene), options.warmup, *std::move(run), recorder.totals(),
                          recorder.timelineIsCut()};
}

Result<ExitStatus> profileKernels(const io::Scene& scene, const ProfileOptions& options) {
    THRONG_TRY(checkOutputs({{"--timeline", options.timeline}}, scene));
    Result<std::optional<OutputFile>> timeline = openOutput(options.timeline);
    THRONG_TRY(timeline.status());
    KernelRecorder recorder(timeline->has_value());
    Result<ProfileResults> results = recordKernels(scene, options, recorder);
    THRONG_TRY(results.status());
    RunSummary& run = results->run;
    const bool isUnfinished = run.interrupted && run.ticks == 0 && leaveUnwritten({&*timeline});
    if (*timeline && !isUnfinished) THRONG_TRY(complete(**timeline, chromeTrace(recorder.timeline())));
    if (!run.interrupted) {
        Result<Scaling> scaling = measureScaling(scene, options.warmup, options.ticks);
        THRONG_TRY(scaling.status());
        results->scaling = *std::move(scaling);
        run.interrupted = results->scaling.interrupted;
    }
    THRONG_TRY(writeStandardOutput(options.json ? jsonReport(*results) : textReport(*results)));
    return isUnfinished ? ExitStatus::Unfinished : ExitStatus::Done;
}

Status profileScaling(const io::Scene& scene, const ProfileOptions& options) {
    Result<Scaling> scaling = measureScaling(scene, options.warmup, options.ticks);
    THRONG_TRY(scaling.status());
    const ScalingResults results = {titleOf(scene), options.warmup, *std::move(scaling)};
    return writeStandardOutput(options.json ? jsonReport(results) : textReport(results));
}

}  // namespace

Result<const ZoneSite*> findKernel(std::string_view name) {
    std::string names;
    for (const ZoneSite* site : zoneSites()) {
        if (site->name == name) return site;
        names.append(names.empty() ? "" : ", ").append(site->name);
    }
    return invalid("--kernel is '", name, "'; choose from ", names);
}

Result<ExitStatus> profile(const ProfileOptions& options) {
    const Result<std::unique_ptr<Executor>> workers = startWorkers(options.threads);
    THRONG_TRY(workers.status());
    Result<io::Scene> scene = chooseScene(options.scene);
    THRONG_TRY(scene.status());
    scene->world.runtime = {.executor = workers->get(), .isa = options.isa};
    ProfileOptions fitted = options;
    if (scene->recording) {
        const std::uint64_t recorded = scene->recording->ticks;
        if (recorded == 0) return invalid(scene->source.string(), " has no ticks");
        if (fitted.warmup >= recorded) fitted.warmup = recorded / 2;
        fitted.ticks = std::min(fitted.ticks, recorded - fitted.warmup);
    }
    if (options.kernel == nullptr && !options.onlyScaling) return profileKernels(*scene, fitted);
    THRONG_TRY(options.onlyScaling ? profileScaling(*scene, fitted) : isolateKernel(*scene, fitted));
    return ExitStatus::Done;
}

}  // namespace throng::command
