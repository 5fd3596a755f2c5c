// The options of the commands that step nothing.
#include "tools/command/cli/arguments.hpp"
#include "tools/command/inspect_command.hpp"
#include "tools/command/machine.hpp"

namespace throng::command {
namespace {

Command inspectCommand(CLI::App& app) {
    const auto options = std::make_shared<InspectOptions>();
    CLI::App& command =
        *app.add_subcommand("inspect", "List a file's clips, or a level's size, triangles and nodes");
    addOption(command, "file", options->file, aPath(), "A .gltf, .glb, .fbx, .bvh or .obj file")->required();
    addImportOptions(command, options->up, options->unitCm, options->nodes);
    command.add_option("--root", options->root, "The node that carries root motion (default: detected)")
        ->type_name("NAME");
    addJsonFlag(command, options->json);
    command.footer(R"(Examples:
  throng inspect moves.gltf
      each clip's length and travel
  throng inspect castle.obj --up z --unit-cm 1
      whether a level comes out the right size)");
    return {&command, [options] { return exitStatusOf(inspect(*options)); }};
}

void addMaskOptions(CLI::App& command, MaskOptions& options) {
    const Syntax<Channel> aChannel = oneOf<Channel>({"r", "g", "b", "a", "rgb", "rgba"});
    addOption(command, "--range", options.range, aPath(),
              "A PNG or DDS that says how much each place counts (default: all do)");
    addOption(command, "--channel", options.channel, aChannel,
              "What gives a pixel its value (default r, or a for a range or brush on a transparent ground)");
    addOption(command, "--range-channel", options.rangeChannel, aChannel,
              "The same for the range alone (default: --channel)");
    addOption(command, "--reveal", options.thresholds.reveal, numberFrom(0.0, 1.0),
              "The value from which a pixel is wholly revealed (default 0.9)");
    addOption(command, "--completion", options.thresholds.completion, numberFrom(0.0, 1.0),
              "The progress from which the mask is completed (default 0.65)");
    addOption(command, "--backend", options.backend, aBackend(), "Where the work is done (default auto)");
    addRuntimeOptions(command, options.threads, options.isa);
    addJsonFlag(command, options.json);
}

Command coverageCommand(CLI::App& app) {
    const auto options = std::make_shared<CoverageOptions>();
    CLI::App& command = *app.add_subcommand("coverage", "Measure how much of a range a mask reveals");
    addOption(command, "mask", options->mask, aPath(), "The mask, a PNG or DDS")->required();
    addOption(command, "--grid", options->grid, numberFrom(kMinCoverageGrid, kMaxImageSide),
              "Sample N x N places (default: every pixel counts)");
    addMaskOptions(command, *options);
    command.footer(R"(Examples:
  throng coverage mask.png --range card.png
      how much of the card is revealed
  throng coverage mask.png --channel a --grid 64 --json
      an estimate from the alpha, for a script)");
    return {&command, [options] { return exitStatusOf(measure(*options)); }};
}

Command paintCommand(CLI::App& app) {
    const auto options = std::make_shared<PaintOptions>();
    Brush& brush = options->brush;
    CLI::App& command = *app.add_subcommand("paint", "Replay pointer strokes on a mask");
    addOption(command, "strokes", options->strokes, aPath(), "A CSV file with the columns stroke, x and y")
        ->required();
    addOption(command, "--mask", options->mask, aPath(), "Write the mask as a PNG");
    addOption(command, "--composite", options->composite, aPath(), "Write the scratched cover as a PNG");
    addOption(command, "--size", options->size, aPixelSize(),
              "The mask's size (default: the range's, or 1024x1024)");
    addOption(command, "--view", options->view, aPixelSize(),
              "The size of the view that the pointer moved in (default: --size)");
    addOption(command, "--brush-size", brush.size, numberFrom(1.0F, io::kMaxStrokeBrushSize),
              "The brush's width in the view (default 96)");
    addOption(command, "--strength", brush.strength, numberFrom(kMinBrushStrength, 1.0F),
              "What one stamp adds (default 0.12)");
    addOption(command, "--spacing", brush.spacing, numberFrom(kMinBrushSpacing, kMaxBrushSpacing),
              "The distance between stamps, in brush sizes (default 0.25)");
    addOption(command, "--shape", brush.shape, oneOf<BrushShape>({"square", "hard", "soft"}),
              "A square, or a hard or soft disc (default soft)");
    addOption(command, "--brush", options->brushImage, aPath(), "A PNG or DDS to use as the shape")
        ->excludes("--shape");
    addOption(command, "--cover", options->cover, aPath(),
              "The composite's image inside the range (default white)");
    addOption(command, "--outside", options->outside, aPath(),
              "The composite's image outside the range (default black)");
    addMaskOptions(command, *options);
    command.footer(R"(Examples:
  throng paint strokes.csv --mask mask.png
      the mask that the strokes leave
  throng paint strokes.csv --range card.png --composite seen.png
      the card as a player would see it)");
    return {&command, [options] { return exitStatusOf(paint(*options)); }};
}

Command infoCommand(CLI::App& app) {
    const auto json = std::make_shared<bool>(false);
    CLI::App& command =
        *app.add_subcommand("info", "Show the CPU, instruction sets, threads, GPU and version");
    addJsonFlag(command, *json);
    command.footer(R"(Examples:
  throng info
      what this machine can run
  throng info --json
      the same, for a script)");
    return {&command, [json] { return exitStatusOf(printInfo(*json)); }};
}

}  // namespace

void addFileCommands(CLI::App& app, std::vector<Command>& commands) {
    for (const auto make : {coverageCommand, paintCommand, inspectCommand, infoCommand})
        commands.push_back(make(app));
}

}  // namespace throng::command
