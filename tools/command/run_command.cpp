#include "tools/command/run_command.hpp"

#include "io/base/files.hpp"
#include "io/snapshot/compression.hpp"
#include "throng/ability_system.hpp"
#include "throng/errors.hpp"
#include "throng/io/snapshot_file.hpp"
#include "tools/command/formats/reports.hpp"
#include "tools/command/interrupt.hpp"
#include "tools/command/mask_commands.hpp"
#include "tools/command/replay/replay_recorder.hpp"
#include "tools/command/trace_writer.hpp"
#include "tools/command/workers.hpp"

namespace throng::command {
namespace {

/// Those who look at the state at the spawn and after each tick.
struct Recorders {
    std::optional<TraceWriter> trace;
    std::optional<ReplayRecorder> replay;

    Status look(const io::Simulation& simulation) {
        if (trace) THRONG_TRY(trace->record(simulation));
        return replay ? replay->record(simulation) : Status();
    }
};

Result<RunRecord> play(io::Simulation& simulation, std::uint64_t ticks, Recorders& recorders) {
    RunRecord record;
    ProgressBar progress(ticks);
    THRONG_TRY(recorders.look(simulation));
    for (std::uint64_t tick = 1; tick <= ticks && !isInterrupted(); ++tick) {
        THRONG_TRY(record.tick(simulation));
        THRONG_TRY(recorders.look(simulation));
        progress.update(tick);
    }
    return record;
}

/// The files that a run writes. They are opened before it, so that none is wasted.
struct RunFiles {
    std::optional<OutputFile> trace, mask, report, save;

    Status open(const RunOptions& options, const io::Scene& scene) {
        const NamedPath tracePath = {"--trace", options.trace}, maskPath = {"--mask", options.mask},
                        reportPath = {"--report", options.report};
        // --save may replace what --resume has read.
        THRONG_TRY(checkAllDiffer({tracePath, maskPath, reportPath, {"--resume", options.resume}}));
        THRONG_TRY(checkOutputs({tracePath, maskPath, reportPath, {"--save", options.save}}, scene));
        for (const auto& [file, path] : {std::pair(&trace, &options.trace),
                                         {&mask, &options.mask},
                                         {&report, &options.report},
                                         {&save, &options.save}}) {
            Result<std::optional<OutputFile>> opened = openOutput(*path);
            THRONG_TRY(opened.status());
            if (*opened) file->emplace(**std::move(opened));
        }
        return {};
    }
};

class PackingSink final : public ByteSink {
public:
    explicit PackingSink(OutputFile& file) : file_(file) {}

    Status write(std::span<const std::uint8_t> bytes) override {
        const Result<std::string> packed = io::compressed(bytes);
        return packed ? file_.write(*packed) : packed.status();
    }

private:
    OutputFile& file_;
};

Status writeResults(RunFiles& files, const io::Simulation& simulation, const io::Scene& scene,
                    const RunSummary& summary, const RunRecord& record, Recorders& recorders) {
    if (files.mask) {
        if (simulation.world().mask() == nullptr)
            return invalid("--mask has nothing to write: the recording ends without a mask");
        THRONG_TRY(writeMaskFile(*simulation.world().mask(), *files.mask));
    }
    if (files.save) {
        PackingSink sink(*files.save);
        THRONG_TRY(simulation.encode(sink));
    }
    if (files.report) {
        const Result<Replay> replay = recorders.replay->finish(simulation);
        THRONG_TRY(replay.status());
        THRONG_TRY(files.report->write(htmlReport(summary, record, *replay, scene)));
    }
    return commitAll({&files.save, &files.trace, &files.mask, &files.report});
}

Status resume(io::Simulation& simulation, const std::filesystem::path& path) {
    const Result<std::vector<std::uint8_t>> bytes = io::readPackedFile(path);
    THRONG_TRY(bytes.status());
    THRONG_TRY(io::locate(simulation.decode(*bytes), path));
    if (Mask* const mask = simulation.world().mask()) mask->takeEvents();  // those of the earlier run
    return {};
}

Result<std::string> describe(const io::Simulation& simulation, std::size_t id) {
    const auto character = std::ranges::find_if(simulation.characters(),
                                                [&](Character own) { return simulation.idOf(own) == id; });
    if (character == simulation.characters().end())
        return invalid("--describe is ", id, ", and no character has that id at the end");
    return simulation.world().abilities().describe(*character);
}

}  // namespace

Result<ExitStatus> run(const RunOptions& options) {
    const Result<std::unique_ptr<Executor>> workers = startWorkers(options.threads);
    THRONG_TRY(workers.status());
    Result<io::Scene> scene = chooseScene(options.scene);
    THRONG_TRY(scene.status());
    scene->world.runtime = {.executor = workers->get(), .isa = options.isa};
    if (scene->recording && options.report) return invalid("--report needs a scene, not a recording");
    if (options.mask && !scene->mask) scene->mask.emplace();
    const std::uint64_t ticks = ticksOf(*scene, options.ticks, kDefaultRunTicks);
    RunFiles files;
    THRONG_TRY(files.open(options, *scene));

    Result<io::Simulation> simulation = io::Simulation::start(*scene);
    THRONG_TRY(simulation.status());
    if (options.resume) THRONG_TRY(resume(*simulation, *options.resume));
    if (options.describe && !scene->spawns() && !scene->recording &&
        *options.describe >= simulation->idLimit())
        return invalid("--describe is ", *options.describe, "; ids count from 0, and there are ",
                       simulation->idLimit(), " characters");
    Recorders recorders;
    if (files.trace) {
        Result<TraceWriter> trace = TraceWriter::create(*files.trace, simulation->world());
        THRONG_TRY(trace.status());
        recorders.trace.emplace(*std::move(trace));
    }
    if (files.report) recorders.replay.emplace(*scene, ticks);

    const Result<RunRecord> record = play(*simulation, ticks, recorders);
    THRONG_TRY(record.status());
    Result<RunSummary> summary = record->summary(*simulation, (*workers)->threadCount());
    THRONG_TRY(summary.status());
    summary->recording = scene->recording;
    if (scene->recording) summary->characters = summary->population.atEnd;
    if (options.resume) summary->spawning = {};
    if (options.describe) {
        const Result<std::string> description = describe(*simulation, *options.describe);
        THRONG_TRY(description.status());
        summary->description = *description;
    }
    const bool isUnfinished = summary->interrupted && summary->ticks == 0 &&
                              leaveUnwritten({&files.save, &files.trace, &files.mask, &files.report});
    if (!isUnfinished) THRONG_TRY(writeResults(files, *simulation, *scene, *summary, *record, recorders));
    THRONG_TRY(writeStandardOutput(options.json ? jsonReport(*summary) : textReport(*summary, *scene)));
    return isUnfinished ? ExitStatus::Unfinished : ExitStatus::Done;
}

}  // namespace throng::command
