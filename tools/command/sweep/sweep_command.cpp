#include "tools/command/sweep/sweep_command.hpp"

#include <algorithm>
#include <limits>

#include "throng/errors.hpp"
#include "tools/command/formats/reports.hpp"
#include "tools/command/interrupt.hpp"
#include "tools/command/sweep/baseline.hpp"
#include "tools/command/sweep/size_search.hpp"
#include "tools/command/sweep/trial.hpp"

namespace throng::command {
namespace {

template <class T>
std::vector<T> orDefault(const std::vector<T>& given, T fallback) {
    return given.empty() ? std::vector{fallback} : given;
}

template <class T>
void addOnce(std::vector<T>& list, const T& item) {
    if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

bool usesDevice(MaskBackend backend, int width, int height) {
    if (backend != MaskBackend::Auto) return backend == MaskBackend::Cuda;
    const Result<Mask> mask = Mask::create({.width = width, .height = height, .backend = backend});
    return mask && mask->backend() == MaskBackend::Cuda;
}

/// Of the phases' times by the statistic that the budget is of.
void findBottleneck(const RunSummary& run, Statistic statistic, Fit& fit) {
    const auto costOf = [&](const PhaseTiming& phase) { return valueOf(phase.timing, statistic); };
    const PhaseTiming& costliest = *std::ranges::max_element(run.phases, {}, costOf);
    fit.bottleneck = costliest.name;
    fit.bottleneckMs = costOf(costliest);
}

/// Every combination of the options' lists.
Result<std::vector<Setup>> listSetups(const SweepOptions& options, const io::Scene& scene, int cores) {
    const bool wantsCuda = std::ranges::count(options.backends, MaskBackend::Cuda) > 0;
    if (wantsCuda) THRONG_TRY(cudaDeviceName().status());
    const MaskDef own = scene.mask ? scene.mask->mask : MaskDef();
    const PixelSize ownSize = scene.mask || wantsCuda ? PixelSize{own.width, own.height} : PixelSize();
    std::vector<Setup> setups;
    for (const Isa isa : orDefault(options.isas, Isa::Auto)) {
        for (const int threads : orDefault(options.threads, cores)) {
            for (const PixelSize size : orDefault(options.maskSizes, ownSize)) {
                for (const MaskBackend backend : orDefault(options.backends, own.backend)) {
                    const bool onDevice = size.width > 0 && usesDevice(backend, size.width, size.height);
                    addOnce(setups,
                            {threads, isa == Isa::Auto ? bestIsa() : isa, size.width, size.height, onDevice});
                }
            }
        }
    }
    return setups;
}

class Sweep {
public:
    Sweep(const SweepOptions& options, const io::Scene& scene, std::optional<Baseline> baseline)
        : options_(options), scene_(scene), baseline_(std::move(baseline)) {
        results_ = {.title = titleOf(scene),
                    .machine = describeMachine(),
                    .ticks = options.ticks.value_or(baseline_ ? baseline_->ticks : kDefaultSweepTicks),
                    .warmup = options.warmup.value_or(baseline_ ? baseline_->warmup : kDefaultWarmup),
                    .budgetMs = options.budgetMs,
                    .budgetStatistic = options.budgetStatistic,
                    .sceneArguments = argumentsFor(options.scene),
                    .placed = placedCount(scene),
                    .workload = workloadOf(scene),
                    .level = levelName(scene),
                    .isBareLevel = scene.source == scene.level.mesh};
    }

    Result<SweepResults> run() {
        THRONG_TRY(baseline_ ? planFromBaseline() : planCombinations());
        for (const Setup& setup : setups_) {
            const std::size_t first = results_.rows.size();
            for (const TrialDef& trial : trials_) {
                if (trial.setup == setup && !isInterrupted()) THRONG_TRY(measure(trial));
            }
            if (options_.budgetMs) THRONG_TRY(findFit(setup, first));
            std::ranges::stable_sort(std::span(results_.rows).subspan(first), {},
                                     [](const SweepRow& row) { return row.run.characters; });
            if (setup.onDevice && results_.rows.size() > first) results_.gpu = *cudaDeviceName();
        }
        results_.interrupted = isInterrupted();
        return std::move(results_);
    }

private:
    [[nodiscard]] TrialDef trialOf(const Setup& setup, std::size_t scaled) const {
        return {setup, scaled > 0 ? std::optional(scaled) : std::nullopt, results_.warmup, results_.ticks};
    }

    Status planCombinations() {
        Result<std::vector<Setup>> setups = listSetups(options_, scene_, results_.machine.threads);
        THRONG_TRY(setups.status());
        setups_ = *std::move(setups);
        std::vector<std::size_t> sizes;
        for (const std::size_t size : options_.characters) addOnce(sizes, size);
        if (sizes.empty() && !options_.budgetMs)
            sizes = scene_.scalableCount() > 0 ? std::vector<std::size_t>{1000, 10'000, 100'000}
                                               : std::vector<std::size_t>{0};
        for (const Setup& setup : setups_) {
            for (const std::size_t size : sizes) trials_.push_back(trialOf(setup, size));
        }
        return {};
    }

    /// Whether each of the options' lists is empty or has this row's value.
    [[nodiscard]] bool isChosen(const Baseline::Row& row) const {
        const Setup& setup = row.setup;
        const auto allows = [](const auto& list, const auto& matches) {
            return list.empty() || std::ranges::any_of(list, matches);
        };
        return row.characters >= results_.placed &&
               allows(options_.characters,
                      [&](std::size_t size) { return size + results_.placed == row.characters; }) &&
               allows(options_.threads, [&](int threads) { return threads == setup.threads; }) &&
               allows(options_.isas,
                      [&](Isa isa) { return (isa == Isa::Auto ? bestIsa() : isa) == setup.isa; }) &&
               allows(options_.maskSizes,
                      [&](PixelSize size) {
                          return size.width == setup.maskWidth && size.height == setup.maskHeight;
                      }) &&
               allows(options_.backends, [&](MaskBackend backend) {
                   return usesDevice(backend, setup.maskWidth, setup.maskHeight) == setup.onDevice;
               });
    }

    /// A comparison of nothing, or of another scene, must not pass.
    Status planFromBaseline() {
        const std::string file = options_.baseline->string();
        if (baseline_->title != results_.title)
            return invalid(file, " is of ", baseline_->title, ", and this sweep of ", results_.title);
        for (const Baseline::Row& row : baseline_->rows) {
            if (!isChosen(row)) continue;
            if (!isSupported(row.setup.isa) || (row.setup.onDevice && !cudaDeviceName()))
                return invalid(file, " has rows for ",
                               isSupported(row.setup.isa) ? "cuda" : name(row.setup.isa),
                               ", which this machine lacks; choose others with --isa and --backend");
            addOnce(setups_, row.setup);
            trials_.push_back(trialOf(row.setup, row.characters - results_.placed));
        }
        results_.baselineRows = baseline_->rows.size();
        results_.baselineCpu = baseline_->cpu;
        if (!trials_.empty()) return {};
        return invalid(file,
                       ": no row has the characters, threads, instruction set and mask that were asked for");
    }

    /// Whether a busy machine could be why a row is slower than its baseline, or misses the budget.
    [[nodiscard]] bool isInDoubt(const SweepRow& row) const {
        constexpr double kWorstDrift = 1.5;
        const double overrun =
            options_.budgetMs ? valueOf(row.run.tick, options_.budgetStatistic) / *options_.budgetMs : 0;
        return (row.change && row.change->isSlowdown()) || (overrun > 1 && overrun < kWorstDrift);
    }

    /// Noise only ever adds time, so a row that is in doubt is tried again, and the quickest kept. A trial
    /// that needs room and has none adds no row.
    Status measure(const TrialDef& trial) {
        const int attempts = baseline_ ? 3 : 2;
        std::optional<SweepRow> best;
        for (int attempt = 0; attempt < attempts; ++attempt) {
            Result<SweepRow> row = runTrial(scene_, trial);
            THRONG_TRY(row.status());
            if (trial.needsRoom && row->lacksRoom) break;
            if (row->run.interrupted) {
                if (!best && row->run.ticks > 0) best = *std::move(row);
                if (best) best->change.reset();
                break;
            }
            if (baseline_) row->change = baseline_->compare(*row, options_.tolerancePercent / 100);
            const bool isSlow = isInDoubt(*row);
            if (!best || !isSlow || row->run.tick.median < best->run.tick.median) best = *std::move(row);
            if (!isSlow) break;
        }
        if (best) results_.rows.push_back(*std::move(best));
        return {};
    }

    /// The rows from `first` on have this setup, and give the search a start.
    Status findFit(const Setup& setup, std::size_t first) {
        SizeSearch search(*options_.budgetMs, kMaxCharacters - results_.placed);
        Fit fit = {setup};
        std::size_t fullAt = std::numeric_limits<std::size_t>::max();  // the least size that had no room
        const auto noteFull = [&](std::size_t size) {
            fullAt = std::min(fullAt, size);
            search.note(size, 2 * *options_.budgetMs);
        };
        for (std::size_t next = first; !isInterrupted();) {
            if (next == results_.rows.size()) {
                const std::optional<std::size_t> size = search.next();
                if (!size) break;
                TrialDef trial = trialOf(setup, *size);
                trial.needsRoom = *size > 1;  // or the cause would never be told
                THRONG_TRY(measure(trial));
                if (isInterrupted()) break;
                if (next == results_.rows.size()) {
                    noteFull(*size);
                    continue;
                }
            }
            const SweepRow& row = results_.rows[next++];
            const std::size_t size = row.run.characters - results_.placed;
            const double milliseconds = valueOf(row.run.tick, options_.budgetStatistic);
            if (row.lacksRoom) {
                noteFull(size);
            } else if (search.note(size, milliseconds)) {
                fit.row = row;
            }
        }
        if (fit.row) {
            fit.fillsLevel = search.leastTooMany() == fullAt;
            findBottleneck(fit.row->run, options_.budgetStatistic, fit);
        }
        if (fit.row && !isInterrupted()) {
            const Result<SweepRow> again =
                runTrial(scene_, trialOf(setup, fit.row->run.characters - results_.placed));
            THRONG_TRY(again.status());
            if (!again->run.interrupted)
                fit.repeatDifference = differenceBetween(fit.row->tickMs, again->tickMs);
        }
        fit.isFinal = !isInterrupted();
        if (fit.isFinal || fit.row) results_.fits.push_back(std::move(fit));
        return {};
    }

    const SweepOptions& options_;
    const io::Scene& scene_;
    std::optional<Baseline> baseline_;
    std::vector<Setup> setups_;
    std::vector<TrialDef> trials_;
    SweepResults results_;
};

}  // namespace

Result<ExitStatus> sweep(const SweepOptions& options) {
    SceneOptions choice = options.scene;
    choice.isScaledLater = true;
    const Result<io::Scene> scene = chooseScene(choice);
    THRONG_TRY(scene.status());
    THRONG_TRY(checkAllDiffer({{"--baseline", options.baseline}, {"--report", options.report}}));
    THRONG_TRY(checkOutputs({{"--report", options.report}}, *scene));
    std::optional<Baseline> baseline;
    if (options.baseline) {
        Result<Baseline> loaded = loadBaseline(*options.baseline);
        THRONG_TRY(loaded.status());
        baseline = *std::move(loaded);
    }
    Result<std::optional<OutputFile>> report = openOutput(options.report);
    THRONG_TRY(report.status());

    const Result<SweepResults> results = Sweep(options, *scene, std::move(baseline)).run();
    THRONG_TRY(results.status());
    const bool isUnfinished =
        results->interrupted &&
        std::ranges::none_of(results->rows, [](const SweepRow& row) { return row.run.ticks > 0; }) &&
        leaveUnwritten({&*report});
    if (*report && !isUnfinished) THRONG_TRY(complete(**report, htmlReport(*results)));
    THRONG_TRY(writeStandardOutput(options.json  ? jsonReport(*results)
                                   : options.csv ? csvReport(*results)
                                                 : textReport(*results)));
    if (std::ranges::any_of(results->rows,
                            [](const SweepRow& row) { return row.change && row.change->isSlowdown(); }))
        return ExitStatus::Failed;
    return isUnfinished || (options.baseline && results->interrupted) ? ExitStatus::Unfinished
                                                                      : ExitStatus::Done;
}

}  // namespace throng::command
