#include "tools/command/verify/comparison.hpp"

#include "throng/errors.hpp"
#include "tools/command/formats/phrases.hpp"
#include "tools/command/interrupt.hpp"
#include "tools/command/progress_bar.hpp"
#include "tools/command/scene_options.hpp"
#include "tools/command/workers.hpp"

namespace throng::command {
namespace {

using Look = std::function<Result<bool>(io::Simulation&)>;

/// Calls look() at the spawn and after each tick, until that gives false or `ticks` have run.
Status play(io::Scene scene, const Variant& variant, std::uint64_t ticks, Profiler* profiler,
            const Look& look) {
    const Result<std::unique_ptr<Executor>> workers = startWorkers(variant.threads);
    THRONG_TRY(workers.status());
    scene.world.runtime = {variant.executor != nullptr ? variant.executor : workers->get(), nullptr,
                           variant.isa, profiler};
    chooseMaskBackend(scene, variant.onDevice ? MaskBackend::Cuda : MaskBackend::Cpu);
    Result<io::Simulation> simulation = io::Simulation::start(scene);
    THRONG_TRY(simulation.status());
    ProgressBar progress(ticks, variant.label());
    while (true) {
        const Result<bool> goesOn = look(*simulation);
        if (!goesOn || !*goesOn || simulation->ticksDone() == ticks) return goesOn.status();
        THRONG_TRY(simulation->tick());
        if (variant.afterTick) THRONG_TRY(variant.afterTick(*simulation));
        progress.update(simulation->ticksDone());
    }
}

/// Hashes a world around each of the kernels that its step calls directly.
class KernelHasher final : public Profiler {
public:
    struct Entry {
        const ZoneSite* site;
        std::uint64_t before, after;
    };

    void begin(const Zone& zone) override {
        if (!zone.isTask && depth_++ == 0 && world != nullptr)
            entries.push_back({zone.site, world->stateHash()});
    }
    void end(const Zone& zone) override {
        if (!zone.isTask && --depth_ == 0 && world != nullptr) entries.back().after = world->stateHash();
    }

    const World* world = nullptr;  ///< null until the tick of interest
    std::vector<Entry> entries;

private:
    int depth_ = 0;
};

struct DetailedRun {
    Frame frame;
    std::vector<KernelHasher::Entry> kernels;  ///< of the last tick
};

Result<DetailedRun> runAgain(const io::Scene& scene, const Variant& variant, std::uint64_t tick) {
    KernelHasher hasher;
    DetailedRun close;
    const auto look = [&](io::Simulation& simulation) -> Result<bool> {
        hasher.world = simulation.ticksDone() + 1 == tick ? &simulation.world() : nullptr;
        if (simulation.ticksDone() < tick) return true;
        Result<Frame> frame = captureFrame(simulation);
        THRONG_TRY(frame.status());
        close = {*std::move(frame), hasher.entries};
        return false;
    };
    THRONG_TRY(play(scene, variant, tick, &hasher, look));
    return close;
}

/// The first kernel that made two states of one, if they were still one when it began.
const ZoneSite* culpritOf(const DetailedRun& expected, const DetailedRun& found) {
    for (std::size_t i = 0; i < std::min(expected.kernels.size(), found.kernels.size()); ++i) {
        const KernelHasher::Entry& a = expected.kernels[i];
        const KernelHasher::Entry& b = found.kernels[i];
        if (a.site != b.site || a.before != b.before) break;
        if (a.after != b.after) return a.site;
    }
    return nullptr;
}

Result<Difference> explain(const io::Scene& scene, const Variant& variant, const Reference& reference,
                           std::uint64_t tick, const Frame& found) {
    if (!reference.variant) {
        const Result<Frame> expected = reference.recording->frame(tick);
        THRONG_TRY(expected.status());
        return firstDifference(*expected, found);
    }
    const Result<DetailedRun> expected = runAgain(scene, *reference.variant, tick);
    THRONG_TRY(expected.status());
    const Result<DetailedRun> again = runAgain(scene, variant, tick);
    THRONG_TRY(again.status());
    // A race may not come out the same way twice, and then only the first frame tells of it.
    const ZoneSite* culprit = again->frame.hash == found.hash ? culpritOf(*expected, *again) : nullptr;
    Difference difference = firstDifference(expected->frame, found, culprit != nullptr ? culprit->phase : "");
    if (culprit != nullptr) {
        difference.system = culprit->phase;
        difference.kernel = culprit->name;
    }
    return difference;
}

}  // namespace

std::string Variant::label() const { return runtimeText(isa, threads) + (onDevice ? ", cuda" : ""); }

Result<Reference> runReference(const io::Scene& scene, const Variant& variant, std::uint64_t ticks,
                               RecordingWriter* writer) {
    Reference reference = {.variant = variant};
    const auto look = [&](io::Simulation& simulation) -> Result<bool> {
        Result<Frame> frame = writer != nullptr ? captureFrame(simulation) : Frame{hashOfTick(simulation)};
        THRONG_TRY(frame.status());
        reference.hashes.push_back(frame->hash);
        if (writer != nullptr) THRONG_TRY(writer->add(*std::move(frame)));
        return !isInterrupted();
    };
    THRONG_TRY(play(scene, variant, ticks, nullptr, look));
    return reference;
}

Result<Comparison> compare(const io::Scene& scene, const Variant& variant, const Reference& reference) {
    const std::uint64_t last = reference.hashes.size() - 1;
    Comparison comparison;
    std::uint64_t tick = 0;
    std::optional<Frame> differing;
    const auto look = [&](io::Simulation& simulation) -> Result<bool> {
        tick = simulation.ticksDone();
        if (hashOfTick(simulation) != reference.hashes[tick]) {
            Result<Frame> frame = captureFrame(simulation);
            THRONG_TRY(frame.status());
            differing = *std::move(frame);
        }
        comparison.isComplete = differing || tick == last;
        if (comparison.isComplete) comparison.stateHash = simulation.world().stateHash();
        return !differing && !isInterrupted();
    };
    THRONG_TRY(play(scene, variant, last, nullptr, look));
    if (!differing) return comparison;
    Result<Difference> difference = explain(scene, variant, reference, tick, *differing);
    THRONG_TRY(difference.status());
    comparison.difference = *std::move(difference);
    comparison.difference->tick = tick;
    return comparison;
}

}  // namespace throng::command
