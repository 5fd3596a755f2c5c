// Chooses the command, and turns how it ended into the exit status.
#include <cstdio>
#include <exception>

#include "throng/version.hpp"
#include "tools/command/cli/arguments.hpp"

namespace throng::command {
namespace {

constexpr int kBadInput = 2;

constexpr const char* kOverview = R"(Examples:
  throng run --report battle.html
      see what happened
  throng sweep --level castle.glb --budget-ms 4
      size a crowd
  throng profile --timeline ticks.json
      profile the kernels
  throng verify --require cuda
      verify the back ends
  throng sweep --help
      one command's options

Exit status: 0 done, 1 a comparison failed, 2 bad input or usage.)";

Result<ExitStatus> dispatch(int argc, char** argv) {
    const std::string title = "throng " + std::string(version());
    CLI::App app("Steps crowds of characters through levels and measures the cost.", "throng");
    app.set_version_flag("--version", title);
    std::vector<Command> commands;
    addSceneCommands(app, commands);
    addFileCommands(app, commands);
    app.footer(kOverview);
    app.require_subcommand(0, 1);
    app.get_subcommand("run")->set_version_flag("--version", title);  // tools/run passes it on

    const std::string chosen = argc > 1 && argv[1][0] != '-' ? argv[1] : "";
    const auto isChosen = [&](const CLI::App* command) { return command->get_name() == chosen; };
    if (!chosen.empty() && app.get_subcommands(isChosen).empty()) {
        return invalid("this version has no command '", chosen, "'; see 'throng --help'");
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
        return exitStatusOf(writeStandardOutput(app.help()));
    } catch (const CLI::CallForVersion&) {
        return exitStatusOf(writeStandardOutput(title + '\n'));
    } catch (const CLI::ValidationError& error) {
        return invalid(error.what());
    } catch (const CLI::ParseError& error) {
        return invalid(error.what(), "; see 'throng ", chosen, chosen.empty() ? "" : " ", "--help'");
    }
    for (const Command& command : commands) {
        if (command.app->parsed()) return command.run();
    }
    return invalid("name a command, such as 'throng run'; see 'throng --help'");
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
        const throng::Result<ExitStatus> outcome = dispatch(argc, argv);
        return outcome ? static_cast<int>(*outcome) : refuse(outcome.status().message().c_str());
    } catch (const std::bad_alloc&) {
        return refuse("out of memory");
    } catch (const std::exception& error) {
        return refuse(error.what());
    }
}
