// The command line. This is the only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdio>
#include <exception>
#include <string>
#include <type_traits>

#include "core/base/error.hpp"
#include "throng/version.hpp"
#include "tools/command/inspect_command.hpp"
#include "tools/command/mask_commands.hpp"
#include "tools/command/output_file.hpp"
#include "tools/command/run_command.hpp"

namespace throng::command {
namespace {

constexpr int kDone = 0;
constexpr int kBadInput = 2;

constexpr const char* kRunExamples = R"(Examples:
  throng run                                  50,000 wanderers on the built-in arena
  throng run castle.glb --characters 20000    a wandering crowd on your level
  throng run scene.toml --trace out.csv       every character's state at every tick
  throng run --threads 1 --isa avx2 --json    timings for a script
  throng inspect moves.gltf                   a file's clips, or a level's size
  throng coverage mask.png --range card.png   how much of the range is revealed
  throng paint strokes.csv --mask mask.png    replay pointer strokes

Exit status: 0 done, 2 bad input or usage.)";

/// Adds an option whose text goes to `parse`, which returns a Status.
template <class Parse>
CLI::Option* addOption(CLI::App& app, const std::string& name, const std::string& valueName,
                       const std::string& help, const Parse& parse) {
    const auto accept = [parse](const std::string& text) {
        if (const Status status = parse(text); !status) throw CLI::ValidationError(status.message());
    };
    return app.add_option_function<std::string>(name, accept, help)->type_name(valueName);
}

/// Plain decimals only: CLI11's own conversion takes "010" for 8.
template <class Number, class Target>
void addNumber(CLI::App& app, const std::string& name, Target& target, Number low, Number high,
               const std::string& help) {
    addOption(app, name, "N", help, [&target, name, low, high](const std::string& text) {
        const char* const end = text.data() + text.size();
        Number number = 0;
        const auto [stop, error] = std::from_chars(text.data(), end, number);
        if (error != std::errc() || stop != end || !(number >= low && number <= high)) {
            return detail::invalid(name, " is '", text, "'; it must be a ",
                                   std::is_integral_v<Number> ? "whole " : "", "number from ", low, " to ",
                                   high);
        }
        target = number;
        return Status();
    });
}

CLI::Option* addPath(CLI::App& app, const std::string& name, std::optional<std::filesystem::path>& target,
                     const std::string& help) {
    return addOption(app, name, "FILE", help, [&target](const std::string& text) {
        target = text;
        return Status();
    });
}

/// Takes one of `names`, which are in the order of the enumerators.
template <class Enum, class Target>
void addChoice(CLI::App& app, const std::string& name, Target& target, const std::vector<std::string>& names,
               const std::string& help) {
    addOption(app, name, CLI::detail::join(names, "|"), help,
              [&target, name, names](const std::string& text) {
                  const auto found = std::ranges::find(names, text);
                  if (found == names.end()) {
                      return detail::invalid(name, " is '", text, "'; choose from ",
                                             CLI::detail::join(names, ", "));
                  }
                  target = static_cast<Enum>(found - names.begin());
                  return Status();
              });
}

void addSize(CLI::App& app, const std::string& name, std::optional<PixelSize>& target,
             const std::string& help) {
    addOption(app, name, "WxH", help, [&target, name](const std::string& text) {
        target = parsePixelSize(text);
        if (target) return Status();
        return detail::invalid(name, " is '", text, "'; it must be like 1920x1080, with sides from 1 to ",
                               kMaxImageSide);
    });
}

Status chooseIsa(const std::string& text, Isa& isa) {
    const std::optional<Isa> parsed = parseIsa(text);
    if (parsed && isSupported(*parsed)) {
        isa = *parsed;
        return {};
    }
    std::string supported(name(Isa::Auto));
    for (const Isa other : kAllIsas) {
        if (isSupported(other)) supported.append(", ").append(name(other));
    }
    return detail::invalid("--isa is '", text, "', which ", parsed ? "this CPU cannot run" : "is unknown",
                           "; choose from ", supported);
}

void addUnitOptions(CLI::App& app, std::optional<io::UpAxis>& up, std::optional<double>& unitCm) {
    addOption(app, "--up", "y|z", "The file's vertical axis (default y)", [&up](const std::string& text) {
        if (text != "y" && text != "z") return detail::invalid("--up is '", text, "'; it must be y or z");
        up = text == "y" ? io::UpAxis::Y : io::UpAxis::Z;
        return Status();
    });
    addNumber(app, "--unit-cm", unitCm, io::kMinUnitCm, io::kMaxUnitCm,
              "Centimetres in the file's unit (default 100)");
}

void addSceneOptions(CLI::App& app, SceneOptions& options) {
    addPath(app, "scene", options.file,
            "A scene (.toml), or a level (.obj, .gltf, .glb) for a wandering crowd");
    addNumber<std::size_t>(app, "--characters", options.characters, 1, kMaxCharacters,
                           "Scale the crowds that have a count to this total");
    addUnitOptions(app, options.up, options.unitCm);
}

void addRuntimeOptions(CLI::App& command, std::optional<int>& threads, Isa& isa) {
    addNumber(command, "--threads", threads, 1, kMaxThreads, "How many threads to use (default: one a core)");
    addOption(command, "--isa", "NAME", "auto (default), scalar, sse4, avx2, avx512 or neon",
              [&isa](const std::string& text) { return chooseIsa(text, isa); });
}

void addRunCommand(CLI::App& app, RunOptions& options) {
    CLI::App& command = *app.add_subcommand("run", "Step a scene and show what each phase costs");
    addSceneOptions(command, options.scene);
    addNumber<std::uint64_t>(command, "--ticks", options.ticks, 0, kMaxTicks,
                             "How many ticks to step (default " + std::to_string(options.ticks) + ")");
    addRuntimeOptions(command, options.threads, options.isa);
    command.add_flag("--json", options.json, "Print one JSON object instead of the summary");
    addPath(command, "--trace", options.trace, "Write a CSV row for each character and tick");
    addPath(command, "--mask", options.mask, "Write the mask that the characters painted as a PNG");
    addNumber<std::size_t>(command, "--describe", options.describe, 0, kMaxCharacters,
                           "Print this character's tags, attributes, effects and abilities at the end");
    for (const std::string name : {"--report", "--save", "--resume"}) {
        const auto refuse = [name](const std::string&) {
            return detail::invalid(name, " is not available in this version");
        };
        addOption(command, name, "FILE", "", refuse)->group("");  // an empty group hides it from the help
    }
}

void addInspectCommand(CLI::App& app, InspectOptions& options) {
    CLI::App& command =
        *app.add_subcommand("inspect", "List a file's clips, or a level's size and triangles");
    addPath(command, "file", options.file, "A .gltf, .glb, .bvh or .obj file")->required();
    addUnitOptions(command, options.up, options.unitCm);
    command.add_option("--root", options.root, "The node that carries root motion (default: detected)")
        ->type_name("NAME");
    command.add_flag("--json", options.json, "Print one JSON object instead of the summary");
}

void addMaskOptions(CLI::App& command, MaskOptions& options) {
    const std::vector<std::string> channels = {"r", "g", "b", "a", "rgb", "rgba"};
    addPath(command, "--range", options.range,
            "A PNG that says how much each place counts (default: all do)");
    addChoice<Channel>(command, "--channel", options.channel, channels,
                       "What gives a pixel its value (default r)");
    addChoice<Channel>(command, "--range-channel", options.rangeChannel, channels,
                       "The same for the range alone (default: --channel)");
    addNumber(command, "--reveal", options.thresholds.reveal, 0.0, 1.0,
              "The value from which a pixel is wholly revealed (default 0.9)");
    addNumber(command, "--completion", options.thresholds.completion, 0.0, 1.0,
              "The progress from which the mask is completed (default 0.65)");
    addChoice<MaskBackend>(command, "--backend", options.backend, {"auto", "cpu", "cuda"},
                           "Where the work is done (default auto)");
    addRuntimeOptions(command, options.threads, options.isa);
    command.add_flag("--json", options.json, "Print one JSON object instead of the summary");
}

void addCoverageCommand(CLI::App& app, CoverageOptions& options) {
    CLI::App& command = *app.add_subcommand("coverage", "Measure how much of a range a mask reveals");
    addPath(command, "mask", options.mask, "The mask, a PNG")->required();
    addNumber(command, "--grid", options.grid, kMinCoverageGrid, kMaxImageSide,
              "Sample N x N places (default: every pixel counts)");
    addMaskOptions(command, options);
}

void addPaintCommand(CLI::App& app, PaintOptions& options) {
    CLI::App& command = *app.add_subcommand("paint", "Replay pointer strokes on a mask");
    addPath(command, "strokes", options.strokes, "A CSV file with the columns stroke, x and y")->required();
    addPath(command, "--mask", options.mask, "Write the mask as a PNG");
    addPath(command, "--composite", options.composite, "Write the scratched cover as a PNG");
    addSize(command, "--size", options.size, "The mask's size (default: the range's, or 1024x1024)");
    addSize(command, "--view", options.view,
            "The size of the view that the pointer moved in (default: --size)");
    addNumber(command, "--brush-size", options.brush.size, 1.0F, io::kMaxStrokeBrushSize,
              "The brush's width in the view (default 96)");
    addNumber(command, "--strength", options.brush.strength, kMinBrushStrength, 1.0F,
              "What one stamp adds (default 0.12)");
    addNumber(command, "--spacing", options.brush.spacing, kMinBrushSpacing, kMaxBrushSpacing,
              "The distance between stamps, in brush sizes (default 0.25)");
    addChoice<BrushShape>(command, "--shape", options.brush.shape, {"square", "hard", "soft"},
                          "A square, or a hard or soft disc (default soft)");
    addPath(command, "--brush", options.brushImage, "A PNG to use as the shape")->excludes("--shape");
    addPath(command, "--cover", options.cover, "The composite's PNG inside the range (default white)");
    addPath(command, "--outside", options.outside, "The composite's PNG outside the range (default black)");
    addMaskOptions(command, options);
}

Status dispatch(int argc, char** argv) {
    const std::string title = "throng " + std::string(version());
    CLI::App app("Steps crowds of characters through levels and measures the cost.", "throng");
    app.set_version_flag("--version", title);
    app.footer(kRunExamples);
    RunOptions runOptions;
    addRunCommand(app, runOptions);
    InspectOptions inspectOptions;
    addInspectCommand(app, inspectOptions);
    CoverageOptions coverageOptions;
    addCoverageCommand(app, coverageOptions);
    PaintOptions paintOptions;
    addPaintCommand(app, paintOptions);
    app.require_subcommand(0, 1);
    app.get_subcommand("run")->set_version_flag("--version", title);  // tools/run passes it on

    const std::string chosen = argc > 1 && argv[1][0] != '-' ? argv[1] : "";
    const auto isChosen = [&](const CLI::App* command) { return command->get_name() == chosen; };
    if (!chosen.empty() && app.get_subcommands(isChosen).empty()) {
        return detail::invalid("this version has no command '", chosen, "'; see 'throng --help'");
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
        return writeStandardOutput(app.help());
    } catch (const CLI::CallForVersion&) {
        return writeStandardOutput(title + '\n');
    } catch (const CLI::ValidationError& error) {
        return detail::invalid(error.what());
    } catch (const CLI::ParseError& error) {
        return detail::invalid(error.what(), "; see 'throng ", chosen, chosen.empty() ? "" : " ", "--help'");
    }
    if (app.got_subcommand("run")) return run(runOptions);
    if (app.got_subcommand("inspect")) return inspect(inspectOptions);
    if (app.got_subcommand("coverage")) return measure(coverageOptions);
    if (app.got_subcommand("paint")) return paint(paintOptions);
    return detail::invalid("name a command, such as 'throng run'; see 'throng --help'");
}

int refuse(const char* cause) {
    std::fprintf(stderr, "throng: %s\n", cause);
    return kBadInput;
}

}  // namespace
}  // namespace throng::command

int main(int argc, char** argv) {
    using namespace throng::command;
    try {
        const throng::Status status = dispatch(argc, argv);
        return status ? kDone : refuse(status.message().c_str());
    } catch (const std::bad_alloc&) {
        return refuse("out of memory");
    } catch (const std::exception& error) {
        return refuse(error.what());
    }
}
