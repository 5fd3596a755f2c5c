#include "tools/command/sweep/trial.hpp"

#include <algorithm>
#include <cmath>

#include "throng/errors.hpp"
#include "throng/memory.hpp"
#include "tools/command/formats/text.hpp"
#include "tools/command/mask_commands.hpp"
#include "tools/command/scene_options.hpp"
#include "tools/command/stopwatch.hpp"
#include "tools/command/workers.hpp"

namespace throng::command {
namespace {

class MeteredAllocator final : public Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) override {
        void* const memory = heap_.allocate(bytes, alignment);
        if (memory != nullptr) peak_ = std::max(peak_, held_ += bytes);
        return memory;
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
        held_ -= bytes;
        heap_.deallocate(memory, bytes, alignment);
    }
    /// Leaves out what baking the level needed only for a while.
    void forgetPeak() { peak_ = held_; }
    [[nodiscard]] std::size_t peak() const { return peak_; }

private:
    Allocator& heap_ = allocatorOrHeap(nullptr);
    std::size_t held_ = 0, peak_ = 0;
};

/// Notes which phases have work. It reads the clock only for copies to a device, so it leaves the times
/// alone.
class WorkProfiler final : public Profiler {
public:
    void begin(const Zone& zone) override {
        if (zone.site->name == std::string_view("send_stamps")) sending_ = {};
    }
    void end(const Zone& zone) override {
        if (zone.items == 0) return;  // as every task has
        if (zone.site->name == std::string_view("send_stamps")) sendingMs += sending_.milliseconds();
        if (std::ranges::find(sites_, zone.site) == sites_.end()) sites_.push_back(zone.site);
    }
    void forget() {
        sites_.clear();
        sendingMs = 0;
    }

    [[nodiscard]] std::vector<std::string_view> systems() const {
        std::vector<std::string_view> names;
        for (const Phase phase : kAllPhases) {
            const auto isIts = [&](const ZoneSite* site) { return site->phase == name(phase); };
            if (phase != Phase::Drive && std::ranges::any_of(sites_, isIts)) names.push_back(name(phase));
        }
        return names;
    }

    double sendingMs = 0;

private:
    std::vector<const ZoneSite*> sites_;
    Stopwatch sending_;
};

/// `work` returns a Status.
template <class Work>
Status timeMedian(const Work& work, double& milliseconds) {
    constexpr int kRepeats = 7;
    std::vector<double> times;
    for (int repeat = 0; repeat < kRepeats; ++repeat) {
        const Stopwatch stopwatch;
        THRONG_TRY(work());
        times.push_back(stopwatch.milliseconds());
    }
    milliseconds = summarise(times).median;
    return {};
}

Status timeMask(Mask& mask, const Runtime& runtime, MaskCosts& costs) {
    Result<io::Image> copy = pixelsOf(mask);
    THRONG_TRY(copy.status());
    const std::optional<DeviceImage> resident = mask.deviceImage();
    if (!resident)
        return timeMedian([&] { return measureCoverage(copy->view(), {}, {}, runtime).status(); },
                          costs.scan);

    Result<DeviceScanner> scanner = DeviceScanner::create();
    THRONG_TRY(scanner.status());
    const auto scan = [&] {
        const Status started = scanner->start(*resident, {}, {}, nullptr);
        return started ? scanner->wait().status() : started;
    };
    THRONG_TRY(timeMedian(scan, costs.scan));
    THRONG_TRY(timeMedian([&] { return mask.read(copy->writable()); }, costs.download));
    return timeMedian([&] { return mask.load(copy->view()); }, costs.upload);
}

}  // namespace

double noiseOf(const std::vector<double>& samples) {
    const std::size_t batches = std::min<std::size_t>(samples.size(), 6);
    const double median = summarise(samples).median;
    if (batches < 2 || median <= 0) return 0;
    double squares = 0;
    for (std::size_t batch = 0; batch < batches; ++batch) {
        const double* first = samples.data() + batch * samples.size() / batches;
        const double* end = samples.data() + (batch + 1) * samples.size() / batches;
        squares += std::pow(summarise({first, end}).median / median - 1, 2);
    }
    return std::sqrt(squares / static_cast<double>(batches * (batches - 1)));
}

double differenceBetween(const std::vector<double>& first, const std::vector<double>& second) {
    double difference = 0, quicker = 0;
    for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
        difference += std::abs(first[i] - second[i]);
        quicker += std::min(first[i], second[i]);
    }
    return quicker > 0 ? difference / quicker : 0;
}

Result<SweepRow> runTrial(io::Scene scene, const TrialDef& def) {
    const Setup& setup = def.setup;
    const Result<std::unique_ptr<Executor>> workers = startWorkers(setup.threads);
    THRONG_TRY(workers.status());
    MeteredAllocator allocator;
    WorkProfiler watcher;
    scene.world.runtime = {workers->get(), &allocator, setup.isa, &watcher};
    if (def.characters) THRONG_TRY(io::scaleCrowds(scene, *def.characters));
    if (setup.maskWidth > 0) {
        resizeMask(scene, {setup.maskWidth, setup.maskHeight});
        chooseMaskBackend(scene, setup.onDevice ? MaskBackend::Cuda : MaskBackend::Cpu);
    } else {
        scene.mask.reset();
    }
    Result<io::Simulation> simulation = io::Simulation::start(scene);
    const bool lacksRoom = simulation ? simulation->spawnStats().overlapping > 0
                                      : simulation.status().code() == ErrorCode::LimitExceeded;
    if (def.needsRoom && lacksRoom) return SweepRow{.lacksRoom = true};
    THRONG_TRY(simulation.status());
    allocator.forgetPeak();

    const std::size_t size = scene.scalableCount() + placedCount(scene);
    ProgressBar progress(def.warmup + def.ticks, counted(size, "character"));
    THRONG_TRY(RunRecord().runUntil(def.warmup, *simulation, progress));
    watcher.forget();
    RunRecord record;
    THRONG_TRY(record.runUntil(def.ticks, *simulation, progress));
    Result<RunSummary> summary = record.summary(*simulation, setup.threads);
    THRONG_TRY(summary.status());
    if (!scene.recording) summary->characters = size;  // however many have come and gone since
    SweepRow row = {setup, *std::move(summary), noiseOf(record.tickMs()), allocator.peak(),
                    watcher.systems()};
    row.tickMs = record.tickMs();
    row.lacksRoom = lacksRoom;
    if (Mask* mask = simulation->world().mask(); mask != nullptr && row.run.ticks > 0) {
        row.maskCosts = MaskCosts{.sendStamps = watcher.sendingMs / static_cast<double>(row.run.ticks)};
        THRONG_TRY(timeMask(*mask, {workers->get(), nullptr, setup.isa}, *row.maskCosts));
    }
    return row;
}

}  // namespace throng::command
