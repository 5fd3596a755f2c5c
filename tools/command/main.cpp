// The command line. This is the only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdio>
#include <exception>
#include <string>
#include <type_traits>

#include "core/base/error.hpp"
#include "throng/version.hpp"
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

void addSceneOptions(CLI::App& app, SceneOptions& options) {
    addPath(app, "scene", options.file,
            "A scene (.toml), or a level (.obj, .gltf, .glb) for a wandering crowd");
    addNumber<std::size_t>(app, "--characters", options.characters, 1, kMaxCharacters,
                           "Scale the crowds that have a count to this total");
    addOption(app, "--up", "y|z", "A level file's vertical axis (default y)",
              [&options](const std::string& text) {
                  if (text != "y" && text != "z")
                      return detail::invalid("--up is '", text, "'; it must be y or z");
                  options.up = text == "y" ? io::UpAxis::Y : io::UpAxis::Z;
                  return Status();
              });
    addNumber(app, "--unit-cm", options.unitCm, io::kMinUnitCm, io::kMaxUnitCm,
              "Centimetres in a level file's unit (default 100)");
}

void addRunCommand(CLI::App& app, RunOptions& options) {
    CLI::App& command = *app.add_subcommand("run", "Step a scene and show what each phase costs");
    addSceneOptions(command, options.scene);
    addNumber<std::uint64_t>(command, "--ticks", options.ticks, 0, kMaxTicks,
                             "How many ticks to step (default " + std::to_string(options.ticks) + ")");
    addNumber(command, "--threads", options.threads, 1, kMaxThreads,
              "How many threads to use (default: one a core)");
    addOption(command, "--isa", "NAME", "auto (default), scalar, sse4, avx2, avx512 or neon",
              [&options](const std::string& text) { return chooseIsa(text, options.isa); });
    command.add_flag("--json", options.json, "Print one JSON object instead of the summary");
    addPath(command, "--trace", options.trace, "Write a CSV row for each character and tick");
    for (const std::string name : {"--report", "--save", "--resume"}) {
        const auto refuse = [name](const std::string&) {
            return detail::invalid(name, " is not available in this version");
        };
        addOption(command, name, "FILE", "", refuse)->group("");  // an empty group hides it from the help
    }
}

Status dispatch(int argc, char** argv) {
    const std::string title = "throng " + std::string(version());
    CLI::App app("Steps crowds of characters through levels and measures the cost.", "throng");
    app.set_version_flag("--version", title);
    app.footer(kRunExamples);
    RunOptions runOptions;
    addRunCommand(app, runOptions);
    app.get_subcommand("run")->set_version_flag("--version", title);  // tools/run passes it on

    if (argc > 1 && argv[1][0] != '-' && std::string_view(argv[1]) != "run") {
        return detail::invalid("this version has no command '", argv[1], "'; see 'throng --help'");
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
        return detail::invalid(error.what(), "; see 'throng ", app.got_subcommand("run") ? "run " : "",
                               "--help'");
    }
    if (app.got_subcommand("run")) return run(runOptions);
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
