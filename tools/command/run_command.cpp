#include "tools/command/run_command.hpp"

#include "core/base/error.hpp"
#include "throng/ability_system.hpp"
#include "tools/command/formats/reports.hpp"
#include "tools/command/interrupt.hpp"
#include "tools/command/mask_commands.hpp"
#include "tools/command/replay/replay_recorder.hpp"
#include "tools/command/trace_writer.hpp"
#include "tools/command/workers.hpp"

namespace throng::command {
namespace {

/// Those who look at the state at the spawn and after each tick.
struct Watchers {
    std::optional<TraceWriter> trace;
    std::optional<ReplayRecorder> replay;

    Status look(const io::Simulation& simulation) {
        if (trace) THRONG_TRY(trace->record(simulation));
        return replay ? replay->record(simulation) : Status();
    }
};

Result<RunRecord> play(io::Simulation& simulation, std::uint64_t ticks, Watchers& watchers) {
    RunRecord record;
    ProgressBar progress(ticks);
    THRONG_TRY(watchers.look(simulation));
    for (std::uint64_t tick = 1; tick <= ticks && !isInterrupted(); ++tick) {
        THRONG_TRY(record.tick(simulation));
        THRONG_TRY(watchers.look(simulation));
        progress.update(tick);
    }
    return record;
}

}  // namespace

Status run(const RunOptions& options) {
    const Result<std::unique_ptr<Executor>> workers = startWorkers(options.threads);
    THRONG_TRY(workers.status());
    Result<io::Scene> scene = chooseScene(options.scene);
    THRONG_TRY(scene.status());
    scene->world.runtime = {.executor = workers->get(), .isa = options.isa};
    THRONG_TRY(
        checkAllDiffer({{"--trace", options.trace}, {"--mask", options.mask}, {"--report", options.report}}));
    Result<std::optional<OutputFile>> maskFile = openMaskFile(options.mask, *scene);
    THRONG_TRY(maskFile.status());
    Result<std::optional<OutputFile>> reportFile = openOutput("--report", options.report);
    THRONG_TRY(reportFile.status());

    Result<io::Simulation> simulation = io::Simulation::start(*scene);
    THRONG_TRY(simulation.status());
    const std::span<const Character> characters = simulation->characters();
    if (options.describe && *options.describe >= characters.size())
        return detail::invalid("--describe is ", *options.describe, "; ids count from 0, and there are ",
                               characters.size(), " characters");
    Watchers watchers;
    Result<std::optional<OutputFile>> traceFile = openOutput("--trace", options.trace);
    THRONG_TRY(traceFile.status());
    if (*traceFile) {
        Result<TraceWriter> trace = TraceWriter::create(**std::move(traceFile), simulation->world());
        THRONG_TRY(trace.status());
        watchers.trace.emplace(*std::move(trace));
    }
    if (*reportFile) watchers.replay.emplace(*scene, options.ticks);

    const Result<RunRecord> record = play(*simulation, options.ticks, watchers);
    THRONG_TRY(record.status());
    Result<RunSummary> summary = record->summary(*simulation, (*workers)->threadCount());
    THRONG_TRY(summary.status());
    if (options.describe) {
        const Result<std::string> description =
            simulation->world().abilities().describe(characters[*options.describe]);
        THRONG_TRY(description.status());
        summary->description = *description;
    }
    if (watchers.trace) THRONG_TRY(watchers.trace->commit());
    if (*maskFile) THRONG_TRY(writeMaskFile(*simulation->world().mask(), **maskFile));
    if (*reportFile) {
        const Result<Replay> replay = watchers.replay->finish(*simulation);
        THRONG_TRY(replay.status());
        THRONG_TRY(complete(**reportFile, htmlReport(*summary, *record, *replay, *scene)));
    }
    return writeStandardOutput(options.json ? jsonReport(*summary) : textReport(*summary, *scene));
}

}  // namespace throng::command
