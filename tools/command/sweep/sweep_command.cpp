#include "tools/command/sweep/sweep_command.hpp"

#include <algorithm>

#include "core/base/error.hpp"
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
                    const bool onDevice =
                        size.width > 0 && (backend == MaskBackend::Cuda ||
                                           (backend == MaskBackend::Auto && cudaDeviceName().ok()));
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
                    .placed = placedCount(scene)};
    }

    Result<SweepResults> run() {
        const Result<std::vector<Setup>> setups = listSetups(options_, scene_, results_.machine.threads);
        THRONG_TRY(setups.status());
        const std::vector<TrialDef> trials = listTrials(*setups);
        if (baseline_) THRONG_TRY(checkIsComparable(trials));
        for (const TrialDef& trial : trials) addOnce(setups_, trial.setup);
        if (options_.budgetMs) setups_ = *setups;

        for (const Setup& setup : setups_) {
            const std::size_t first = results_.rows.size();
            for (const TrialDef& trial : trials) {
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

    /// With a baseline, what the options leave open is as it was there.
    [[nodiscard]] std::vector<TrialDef> listTrials(const std::vector<Setup>& setups) const {
        const bool setupIsOpen = options_.threads.empty() && options_.isas.empty() &&
                                 options_.maskSizes.empty() && options_.backends.empty();
        const bool repeatsBaseline = baseline_ && !options_.budgetMs && options_.characters.empty();
        std::vector<TrialDef> trials;
        if (repeatsBaseline) {
            for (const Baseline::Row& row : baseline_->rows) {
                if (row.characters >= results_.placed &&
                    (setupIsOpen || std::ranges::count(setups, row.setup) > 0))
                    trials.push_back(trialOf(row.setup, row.characters - results_.placed));
            }
            return trials;
        }
        std::vector<std::size_t> sizes;
        for (const std::size_t size : options_.characters) addOnce(sizes, size);
        if (sizes.empty() && !options_.budgetMs)
            sizes = scene_.characterCount() > results_.placed
                        ? std::vector<std::size_t>{1000, 10'000, 100'000}
                        : std::vector<std::size_t>{0};
        for (const Setup& setup : setups) {
            for (const std::size_t size : sizes) trials.push_back(trialOf(setup, size));
        }
        return trials;
    }

    /// A comparison of nothing must not pass.
    Status checkIsComparable(const std::vector<TrialDef>& trials) const {
        for (const TrialDef& trial : trials) {
            const std::size_t size =
                trial.characters ? *trial.characters + results_.placed : scene_.characterCount();
            for (const Baseline::Row& row : baseline_->rows) {
                if (row.setup == trial.setup && row.characters == size) return {};
            }
        }
        return detail::invalid(
            options_.baseline->string(),
            ": no row has the characters, threads, instruction set and mask of one in this sweep");
    }

    /// Whether a busy machine could be why a row is slower than its baseline, or misses the budget.
    [[nodiscard]] bool isInDoubt(const SweepRow& row) const {
        constexpr double kWorstDrift = 1.5;
        const double overrun =
            options_.budgetMs ? valueOf(row.run.tick, options_.budgetStatistic) / *options_.budgetMs : 0;
        return (row.change && row.change->isSlowdown()) || (overrun > 1 && overrun < kWorstDrift);
    }

    /// Noise only ever adds time, so a row that is in doubt is tried again, and the quickest kept.
    Status measure(const TrialDef& trial) {
        const int attempts = baseline_ ? 3 : 2;
        std::optional<SweepRow> best;
        for (int attempt = 0; attempt < attempts; ++attempt) {
            Result<SweepRow> row = runTrial(scene_, trial);
            THRONG_TRY(row.status());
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
        for (std::size_t next = first; !isInterrupted(); ++next) {
            if (next == results_.rows.size()) {
                const std::optional<std::size_t> size = search.next();
                if (!size) break;
                THRONG_TRY(measure(trialOf(setup, *size)));
                if (isInterrupted()) break;
            }
            const SweepRow& row = results_.rows[next];
            if (search.note(row.run.characters - results_.placed,
                            valueOf(row.run.tick, options_.budgetStatistic)))
                fit.row = row;
        }
        if (!isInterrupted()) results_.fits.push_back(std::move(fit));
        return {};
    }

    const SweepOptions& options_;
    const io::Scene& scene_;
    std::optional<Baseline> baseline_;
    std::vector<Setup> setups_;
    SweepResults results_;
};

}  // namespace

Result<Verdict> sweep(const SweepOptions& options) {
    const Result<io::Scene> scene = chooseScene(options.scene);
    THRONG_TRY(scene.status());
    THRONG_TRY(checkAllDiffer({{"--baseline", options.baseline}, {"--report", options.report}}));
    std::optional<Baseline> baseline;
    if (options.baseline) {
        Result<Baseline> loaded = loadBaseline(*options.baseline);
        THRONG_TRY(loaded.status());
        baseline = *std::move(loaded);
    }
    Result<std::optional<OutputFile>> report = openOutput("--report", options.report);
    THRONG_TRY(report.status());

    const Result<SweepResults> results = Sweep(options, *scene, std::move(baseline)).run();
    THRONG_TRY(results.status());
    if (*report) THRONG_TRY(complete(**report, htmlReport(*results)));
    THRONG_TRY(writeStandardOutput(options.json  ? jsonReport(*results)
                                   : options.csv ? csvReport(*results)
                                                 : textReport(*results)));
    if (std::ranges::any_of(results->rows,
                            [](const SweepRow& row) { return row.change && row.change->isSlowdown(); }))
        return Verdict::Failed;
    return options.baseline && results->interrupted ? Verdict::Unfinished : Verdict::Done;
}

}  // namespace throng::command
