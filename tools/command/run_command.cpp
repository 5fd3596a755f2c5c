#include "tools/command/run_command.hpp"

#include "core/base/error.hpp"
#include "throng/ability_system.hpp"
#include "throng/io/scene_file.hpp"
#include "tools/command/mask_commands.hpp"
#include "tools/command/progress_bar.hpp"
#include "tools/command/reports.hpp"
#include "tools/command/trace_writer.hpp"
#include "tools/command/workers.hpp"

namespace throng::command {
namespace {

Result<std::optional<TraceWriter>> openTrace(const std::optional<std::filesystem::path>& path,
                                             const World& world) {
    if (!path) return std::optional<TraceWriter>();
    // "throng run --trace scene.toml" must not cost anyone their scene.
    if (io::isSceneFile(*path) || io::isLevelFile(*path)) {
        return detail::invalid("--trace names the CSV file to write, and '", path->string(),
                               "' looks like an input");
    }
    Result<TraceWriter> trace = TraceWriter::create(*path, world);
    THRONG_TRY(trace.status());
    return std::optional(*std::move(trace));
}

Result<RunRecord> play(io::Simulation& simulation, const RunOptions& options) {
    Result<std::optional<TraceWriter>> opened = openTrace(options.trace, simulation.world());
    THRONG_TRY(opened.status());
    std::optional<TraceWriter>& trace = *opened;

    RunRecord record;
    ProgressBar progress(options.ticks);
    if (trace) THRONG_TRY(trace->record(simulation));
    for (std::uint64_t tick = 1; tick <= options.ticks; ++tick) {
        THRONG_TRY(record.tick(simulation));
        if (trace) THRONG_TRY(trace->record(simulation));
        progress.update(tick);
    }
    if (trace) THRONG_TRY(trace->commit());
    return record;
}

}  // namespace

Status run(const RunOptions& options) {
    const Result<std::unique_ptr<Executor>> workers = startWorkers(options.threads);
    THRONG_TRY(workers.status());
    Result<io::Scene> scene = chooseScene(options.scene);
    THRONG_TRY(scene.status());
    scene->world.runtime = {.executor = workers->get(), .isa = options.isa};
    Result<std::optional<OutputFile>> maskFile = openMaskFile(options.mask, *scene);
    THRONG_TRY(maskFile.status());

    Result<io::Simulation> simulation = io::Simulation::start(*scene);
    THRONG_TRY(simulation.status());
    const std::span<const Character> characters = simulation->characters();
    if (options.describe && *options.describe >= characters.size())
        return detail::invalid("--describe is ", *options.describe, "; ids count from 0, and there are ",
                               characters.size(), " characters");
    const Result<RunRecord> record = play(*simulation, options);
    THRONG_TRY(record.status());
    if (*maskFile) THRONG_TRY(writeMaskFile(*simulation->world().mask(), **maskFile));
    RunSummary summary = record->summary(*simulation, (*workers)->threadCount());
    if (options.describe) {
        const Result<std::string> description =
            simulation->world().abilities().describe(characters[*options.describe]);
        THRONG_TRY(description.status());
        summary.description = *description;
    }
    return writeStandardOutput(options.json ? jsonReport(summary) : textReport(summary, *scene));
}

}  // namespace throng::command
