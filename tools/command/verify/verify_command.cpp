#include "tools/command/verify/verify_command.hpp"

#include <set>

#include "throng/errors.hpp"
#include "throng/version.hpp"
#include "tools/command/formats/phrases.hpp"
#include "tools/command/interrupt.hpp"
#include "tools/command/stopwatch.hpp"
#include "tools/command/verify/comparison.hpp"
#include "tools/command/workers.hpp"

namespace throng::command {
namespace {

using State = VerifyCase::State;

class Verification {
public:
    Verification(const VerifyOptions& options, io::Scene scene)
        : options_(options), scene_(std::move(scene)) {}

    Result<VerifyResults> run() {
        THRONG_TRY(openInputs());
        results_.title = titleOf(scene_);
        results_.machine = describeMachine();
        results_.characters = scene_.characterCount();
        planCpuCases();
        planGpuCase();
        if (options_.plant) THRONG_TRY(planPlant());
        if (variants_.empty() && !options_.record && results_.count(State::Failed) == 0)
            return invalid(
                "there is nothing to compare the reference with; give more threads or instruction sets");

        THRONG_TRY(makeReference());
        for (const auto& [index, variant] : variants_) THRONG_TRY(runCase(variant, results_.cases[index]));
        results_.interrupted = isInterrupted();
        return std::move(results_);
    }

private:
    [[nodiscard]] bool isRequired(std::string_view what) const {
        return std::ranges::count(options_.required, what) > 0 ||
               (what == "cuda" && options_.scene.backend == MaskBackend::Cuda);
    }

    /// What the options leave open is as it was in any recording.
    Status openInputs() {
        const SceneOptions& choice = options_.scene;
        if (isRequired("cuda") && !scene_.mask && !scene_.recording) scene_.mask.emplace();
        results_.ticks = ticksOf(scene_, options_.ticks, kDefaultVerifyTicks);
        if (!options_.against)
            return choice.file || choice.characters ? Status()
                                                    : io::scaleCrowds(scene_, kDefaultVerifyCharacters);

        Result<Recording> recording = Recording::open(*options_.against);
        THRONG_TRY(recording.status());
        const std::string file = options_.against->string();
        if (recording->revision != kSimulationRevision)
            return fail(ErrorCode::Unsupported, file, ": ", otherRevisionText(recording->revision),
                        ", so its hashes do not apply; record it again with this release");
        const std::size_t placed = scene_.recording ? scene_.characterCount() : placedCount(scene_);
        if (!choice.characters && scene_.characterCount() > placed && recording->characters > placed)
            THRONG_TRY(io::scaleCrowds(scene_, recording->characters - placed));
        if (recording->characters != scene_.characterCount())
            return invalid(file, " has ", recording->characters, " characters, and this scene ",
                           scene_.characterCount());
        if (recording->hasMask && !scene_.mask) scene_.mask.emplace();
        if (!recording->hasMask && scene_.mask) return invalid(file, " has no mask, and this run has one");
        const std::uint64_t recorded = recording->hashes.size() - 1;
        results_.ticks = options_.ticks.value_or(recorded);
        if (results_.ticks > recorded)
            return invalid("--ticks is ", results_.ticks, "; ", file, " has ", recorded);
        reference_ = {recording->hashes, std::nullopt, *std::move(recording)};
        reference_.hashes.resize(results_.ticks + 1);
        results_.reference = file + " (" + reference_.recording->origin + ")";
        return {};
    }

    void raster(const Variant& variant, std::string note = {}) {
        variants_.emplace_back(results_.cases.size(), variant);
        results_.cases.push_back({variant.label(), variant.isa, variant.threads, variant.onDevice,
                                  State::Skipped, std::move(note)});
    }

    void planMissing(std::string_view what, Isa isa, const std::string& reason) {
        const bool required = isRequired(what);
        results_.cases.push_back({std::string(what), isa, 0, what == "cuda",
                                  required ? State::Failed : State::Skipped,
                                  required ? "required, but " + reason : reason});
    }

    void planCpuCases() {
        std::set<int> threads(options_.threads.begin(), options_.threads.end());
        // Seven shares work out unevenly, and on most machines has threads wait for a core.
        if (threads.empty())
            threads = startWorkers(2) ? std::set{1, 2, 7, results_.machine.threads} : std::set{1};
        for (const Isa isa : kAllIsas) {
            const auto isChosen = [&](Isa chosen) {
                return (chosen == Isa::Auto ? bestIsa() : chosen) == isa;
            };
            if (!options_.isas.empty() && std::ranges::none_of(options_.isas, isChosen) &&
                !isRequired(name(isa)))
                continue;
            if (!isSupported(isa)) {
                planMissing(name(isa), isa, "this machine cannot run it");
                continue;
            }
            for (const int count : threads) {
                if (isa != Isa::Scalar || count != 1 || options_.against) raster({isa, count});
            }
        }
    }

    void planGpuCase() {
        if (options_.scene.backend == MaskBackend::Cpu)
            return planMissing("cuda", bestIsa(), "--backend is cpu");
        const Result<std::string> device = cudaDeviceName();
        if (!device) return planMissing("cuda", bestIsa(), device.status().message());
        if (!scene_.mask && scene_.recording)
            return planMissing("cuda", bestIsa(), "the recording starts without a mask");
        if (!scene_.mask)
            return planMissing("cuda", bestIsa(), "the scene has no mask; --require cuda gives it one");
        raster({bestIsa(), 1, true}, *device);
    }

    /// In one more case, halfway through.
    Status planPlant() {
        THRONG_TRY(checkCanPlant(*options_.plant, scene_));
        if (results_.ticks == 0) return invalid("--plant needs at least one tick");
        const auto afterTick = [kind = *options_.plant,
                                tick = (results_.ticks + 1) / 2](io::Simulation& simulation) {
            return simulation.ticksDone() == tick ? plant(kind, simulation) : Status();
        };
        raster({bestIsa(), 1, false, afterTick});
        results_.cases.back().name += ", planted";
        return {};
    }

    Status makeReference() {
        if (options_.against) return {};
        const Variant plainest;
        results_.reference = plainest.label();
        Result<std::optional<OutputFile>> file = openOutput(options_.record);
        THRONG_TRY(file.status());
        std::optional<RecordingWriter> writer;
        if (*file) {
            const Machine& machine = results_.machine;
            Result<RecordingWriter> created = RecordingWriter::create(
                **std::move(file),
                results_.title + "; throng " + machine.version + ", " + machine.compiler + ", " + machine.cpu,
                kSimulationRevision);
            THRONG_TRY(created.status());
            writer.emplace(*std::move(created));
        }
        Result<Reference> reference =
            runReference(scene_, plainest, results_.ticks, writer ? &*writer : nullptr);
        THRONG_TRY(reference.status());
        reference_ = *std::move(reference);
        // Half a recording must not replace a whole one.
        return writer && reference_.hashes.size() > results_.ticks ? writer->commit() : Status();
    }

    Status runCase(const Variant& variant, VerifyCase& entry) const {
        const Stopwatch stopwatch;
        Result<Comparison> comparison = isInterrupted() ? Comparison() : compare(scene_, variant, reference_);
        entry.seconds = stopwatch.milliseconds() / 1000;
        if (!comparison && reference_.recording && !variant.onDevice)
            return comparison.status();  // the scene is at fault
        if (!comparison) {
            entry.state = State::Failed;
            entry.note = comparison.status().message();
        } else if (!comparison->isComplete) {
            entry.note = "interrupted";
        } else {
            entry.state = comparison->difference ? State::Failed : State::Passed;
            entry.difference = std::move(comparison->difference);
            entry.stateHash = comparison->stateHash;
        }
        return {};
    }

    const VerifyOptions& options_;
    io::Scene scene_;
    Reference reference_;
    std::vector<std::pair<std::size_t, Variant>> variants_;  ///< each with its place among the cases
    VerifyResults results_;
};

}  // namespace

Result<ExitStatus> verify(const VerifyOptions& options) {
    THRONG_TRY(checkAllDiffer(
        {{"--record", options.record}, {"--against", options.against}, {"--junit", options.junit}}));
    SceneOptions choice = options.scene;
    choice.backend.reset();
    choice.isScaledLater = options.against.has_value();
    Result<io::Scene> scene = chooseScene(choice);
    THRONG_TRY(scene.status());
    THRONG_TRY(checkOutputs({{"--record", options.record}, {"--junit", options.junit}}, *scene));
    Result<std::optional<OutputFile>> junit = openOutput(options.junit);
    THRONG_TRY(junit.status());
    const Result<VerifyResults> results = Verification(options, *std::move(scene)).run();
    THRONG_TRY(results.status());
    const bool isEmpty = results->interrupted && results->count(State::Skipped) == results->cases.size() &&
                         leaveUnwritten({&*junit});
    if (*junit && !isEmpty) THRONG_TRY(complete(**junit, junitReport(*results)));
    THRONG_TRY(writeStandardOutput(options.json ? jsonReport(*results) : textReport(*results)));
    if (results->count(State::Failed) > 0) return ExitStatus::Failed;
    return results->interrupted ? ExitStatus::Unfinished : ExitStatus::Done;
}

}  // namespace throng::command
