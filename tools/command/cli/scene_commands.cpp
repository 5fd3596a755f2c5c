// The options of the commands that step a scene.
#include "tools/command/cli/arguments.hpp"
#include "tools/command/interrupt.hpp"
#include "tools/command/path_command.hpp"
#include "tools/command/profile/profile_command.hpp"
#include "tools/command/run_command.hpp"
#include "tools/command/sweep/sweep_command.hpp"
#include "tools/command/verify/verify_command.hpp"

namespace throng::command {
namespace {

Syntax<std::size_t> aCrowdSize() { return numberFrom<std::size_t>(1, kMaxCharacters); }
Syntax<std::uint64_t> ticksFrom(std::uint64_t least) { return numberFrom(least, kMaxTicks); }

std::string withDefault(const std::string& help, std::uint64_t value) {
    return help + " (default " + std::to_string(value) + ")";
}

void addLevelOptions(CLI::App& command, SceneOptions& options) {
    addOption(
        command, "scene", options.file, aPath(),
        "A scene (.toml), a level (.obj, .gltf, .glb, .fbx) for a wandering crowd, or a host's recording "
        "(.replay) (default: the built-in battle)");
    addOption(command, "--level", options.level, aPath(), "Put the scene on this level instead of its own");
    addImportOptions(command, options.up, options.unitCm, options.nodes);
}

void addSceneOptions(
    CLI::App& command, SceneOptions& options,
    const std::string& backendHelp = "Where the mask is painted (default: as the scene says)") {
    addLevelOptions(command, options);
    addOption(command, "--characters", options.characters, aCrowdSize(),
              "Scale the crowds that have a count to this total");
    addOption(command, "--mask-size", options.maskSize, aPixelSize(),
              "The mask's size (default: the scene's)");
    addOption(command, "--backend", options.backend, aBackend(), backendHelp);
}

Command runCommand(CLI::App& app) {
    const auto options = std::make_shared<RunOptions>();
    CLI::App& command = *app.add_subcommand("run", "Step a scene and show what each phase costs");
    addSceneOptions(command, options->scene);
    addOption(
        command, "--ticks", options->ticks, ticksFrom(0),
        "How many ticks to step (default " + std::to_string(kDefaultRunTicks) + ", or all of a recording)");
    addRuntimeOptions(command, options->threads, options->isa);
    addJsonFlag(command, options->json);
    addOption(command, "--report", options->report, aPath(), "Write an HTML page with a replay and charts");
    addOption(command, "--trace", options->trace, aPath(), "Write a CSV row for each character and tick");
    addOption(command, "--mask", options->mask, aPath(),
              "Write the mask that the characters painted as a PNG");
    addOption(command, "--describe", options->describe, numberFrom<std::size_t>(0, kMaxCharacters),
              "Print this character's tags, attributes, effects and abilities at the end");
    addOption(command, "--save", options->save, aPath(), "Write a snapshot at the end");
    addOption(command, "--resume", options->resume, aPath(),
              "Start from a snapshot of the same scene, and step --ticks more");
    command.footer(R"(Examples:
  throng run
      a battle of 20,000 on the built-in arena
  throng run --level castle.glb --report r.html
      the battle on your level, as a page to watch
  throng run castle.glb --characters 20000
      a crowd that only wanders there
  throng run scene.toml --trace out.csv
      every character's state at every tick
  throng run --resume a.snap --save b.snap
      600 ticks more of a run that was saved
  throng run --threads 1 --isa avx2 --json
      timings for a script)");
    return {&command, [options] { return run(*options); }};
}

Command sweepCommand(CLI::App& app) {
    const auto options = std::make_shared<SweepOptions>();
    CLI::App& command =
        *app.add_subcommand("sweep", "Time a scene at several sizes, or find the largest that fits");
    addLevelOptions(command, options->scene);
    addList(command, "--characters", options->characters, aCrowdSize(),
            "Crowd sizes (default 1000,10000,100000)");
    addList(command, "--threads", options->threads, numberFrom(1, kMaxThreads),
            "Thread counts (default: one a core)");
    addList(command, "--isa", options->isas, anIsa(), "Instruction sets (default auto)");
    addList(command, "--mask-size", options->maskSizes, aPixelSize(),
            "Mask sizes; one number is a square (default: the scene's)");
    addList(command, "--backend", options->backends, aBackend(),
            "The mask's back ends (default: the scene's)");
    addOption(command, "--ticks", options->ticks, ticksFrom(1),
              withDefault("Ticks to measure for each row", kDefaultSweepTicks));
    addOption(command, "--warmup", options->warmup, ticksFrom(0),
              withDefault("Ticks to discard before those", kDefaultWarmup));
    addOption(command, "--budget-ms", options->budgetMs, numberFrom(1e-6, 1e6),
              "Find the largest crowd whose tick fits in this time");
    addOption(command, "--budget-of", options->budgetStatistic, oneOf<Statistic>({"median", "p99", "max"}),
              "Which tick must fit (default median)")
        ->needs("--budget-ms");
    addOption(command, "--baseline", options->baseline, aPath(),
              "Compare with an earlier sweep's JSON, and exit with 1 on a slowdown")
        ->excludes("--budget-ms");
    addOption(command, "--tolerance", options->tolerancePercent, numberFrom(0.0, 1e6),
              "The percentage, beyond noise, that is no slowdown (default 10)")
        ->needs("--baseline");
    addJsonFlag(command, options->json);
    command.add_flag("--csv", options->csv, "Print CSV instead of the summary")->excludes("--json");
    addOption(command, "--report", options->report, aPath(), "Write an HTML page of cost against crowd size");
    command.footer(R"(Examples:
  throng sweep --level castle.glb --budget-ms 4
      how many fighters fit in 4 ms on your level
  throng sweep --characters 1000,10000 --threads 1,2 --isa scalar,auto
      every combination
  throng sweep --characters 10000 --mask-size 1024,8192 --backend cpu,cuda
      masks, with transfers apart
  throng sweep --json > before.json
      save a result,
  throng sweep --baseline before.json
      and check a later build against it)");
    return {&command, [options] { return sweep(*options); }};
}

Command profileCommand(CLI::App& app) {
    const auto options = std::make_shared<ProfileOptions>();
    CLI::App& command =
        *app.add_subcommand("profile", "Show what each kernel costs, and what more cores would gain");
    addSceneOptions(command, options->scene);
    addOption(command, "--ticks", options->ticks, ticksFrom(1),
              withDefault("Ticks to measure", options->ticks));
    addOption(command, "--warmup", options->warmup, ticksFrom(0),
              withDefault("Ticks to discard before those", options->warmup));
    addRuntimeOptions(command, options->threads, options->isa);
    addJsonFlag(command, options->json);
    addOption(command, "--timeline", options->timeline, aPath(),
              "Write each thread's zones as a Chrome trace, for Perfetto");
    const Syntax<const ZoneSite*> aKernel = {
        "NAME", [](const std::string& /*name*/, const std::string& text) { return findKernel(text); }};
    addOption(command, "--kernel", options->kernel, aKernel,
              "Run only this kernel, again and again on one tick's input")
        ->excludes("--timeline");
    addOption(command, "--repeat", options->repeats, ticksFrom(1),
              withDefault("How many times", options->repeats))
        ->needs("--kernel");
    command
        .add_flag("--scaling", options->onlyScaling, "Show only the serial share and the model of more cores")
        ->excludes("--kernel", "--timeline", "--threads");
    command.footer(R"(Examples:
  throng profile --level castle.glb --characters 5000
      the battle's kernels on your level
  throng profile --scaling --characters 100000 --ticks 52
      what would keep 16 cores waiting
  throng profile --timeline ticks.json
      to open in Perfetto
  perf record throng profile --kernel steer --repeat 5000
      one kernel under a profiler)");
    return {&command, [options] { return profile(*options); }};
}

Command verifyCommand(CLI::App& app) {
    const auto options = std::make_shared<VerifyOptions>();
    CLI::App& command = *app.add_subcommand(
        "verify", "Check that every instruction set, thread count and the GPU give the same bits");
    addSceneOptions(command, options->scene, "cpu leaves the GPU out, and cuda requires it (default auto)");
    addOption(command, "--ticks", options->ticks, ticksFrom(0),
              withDefault("How many ticks to compare", kDefaultVerifyTicks));
    addList(command, "--threads", options->threads, numberFrom(1, kMaxThreads),
            "Thread counts (default: 1, 2, 7 and one a core)");
    addList(command, "--isa", options->isas, oneOf<Isa>({"auto", "scalar", "sse4", "avx2", "avx512", "neon"}),
            "Instruction sets (default: all)");
    const Syntax<std::string> aRequirement = {
        "NAME", [](const std::string& name, const std::string& text) -> Result<std::string> {
            if (text == "cuda" || parseIsa(text).value_or(Isa::Auto) != Isa::Auto) return text;
            return invalid(name, " is '", text, "'; it must be cuda or an instruction set");
        }};
    addList(command, "--require", options->required, aRequirement,
            "Fail if cuda, or this instruction set, is missing");
    addOption(command, "--record", options->record, aPath(), "Save every tick's state, for another machine");
    addOption(command, "--against", options->against, aPath(), "Compare with such a file")
        ->excludes("--record");
    addOption(command, "--plant", options->plant, oneOf<Plant>({"velocity", "attribute", "pixel"}),
              "Add a run with the least possible error in it, which must fail");
    addOption(command, "--junit", options->junit, aPath(), "Write JUnit XML");
    addJsonFlag(command, options->json);
    command.footer(R"(Examples:
  throng verify
      a battle of 5,000, every way that this machine can run it
  throng verify --require cuda --junit verify.xml
      in CI, on a machine that must have a GPU
  throng verify --record x86.rec
      on one machine,
  throng verify --against x86.rec
      and then on another
  throng verify --plant pixel
      see a failure)");
    return {&command, [options] { return verify(*options); }};
}

Command pathCommand(CLI::App& app) {
    const auto options = std::make_shared<PathOptions>();
    CLI::App& command = *app.add_subcommand("path", "Find ways over a level");
    addOption(command, "scene", options->scene.file, aPath(),
              "A scene (.toml) or a level (default: the built-in arena)");
    addImportOptions(command, options->scene.up, options->scene.unitCm, options->scene.nodes);
    const Syntax<double> aCoordinate = numberFrom(-kMaxCoordinate, kMaxCoordinate);
    CLI::Option* from =
        addList(command, "--from", options->from, aCoordinate, "The start")->type_name("X,Y,Z");
    CLI::Option* to =
        addList(command, "--to", options->to, aCoordinate, "The goal")->type_name("X,Y,Z")->needs(from);
    from->needs(to);
    addOption(command, "--queries", options->queries, aPath(),
              "A CSV file with the columns x, y, z, to_x, to_y and to_z")
        ->excludes(from);
    addOption(command, "--radius", options->walker.radius, numberFrom(1e-3F, 1e4F),
              "The walker's radius (default 34)");
    addOption(command, "--drop", options->walker.maxDropHeight, numberFrom(0.0F, 1e5F),
              "The highest ledge that it steps off (default 0)");
    addRuntimeOptions(command, options->threads, options->isa);
    addJsonFlag(command, options->json);
    command.footer(R"(Examples:
  throng path castle.glb --from 0,0,0 --to 2500,800,400
      the way, corner by corner
  throng path castle.glb --queries pairs.csv --radius 60 --json
      the lengths for a wide walker, for a script)");
    return {&command, [options] { return exitStatusOf(findPaths(*options)); }};
}

}  // namespace

void addSceneCommands(CLI::App& app, std::vector<Command>& commands) {
    for (const auto make : {runCommand, sweepCommand, profileCommand, verifyCommand, pathCommand}) {
        const Command command = make(app);
        commands.push_back({command.app, [run = command.run] {
                                catchInterrupts();
                                return run();
                            }});
    }
}

}  // namespace throng::command
