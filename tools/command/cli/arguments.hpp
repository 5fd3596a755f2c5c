// The kinds of option that several commands take. Only this folder includes CLI11, which is slow to compile.
#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <functional>
#include <string>
#include <type_traits>

#include "throng/errors.hpp"
#include "tools/command/exit_status.hpp"
#include "tools/command/mask_commands.hpp"
#include "tools/command/scene_options.hpp"

namespace throng::command {

/// Turns an option's text into a value. The option's name is for messages.
template <class Value>
struct Syntax {
    std::string placeholder;
    std::function<Result<Value>(const std::string& name, const std::string& text)> parse;
};

/// Plain decimals only: CLI11's own conversion takes "010" for 8.
template <class Number>
Syntax<Number> numberFrom(Number low, Number high) {
    return {"N", [low, high](const std::string& name, const std::string& text) -> Result<Number> {
                const char* const end = text.data() + text.size();
                Number number = 0;
                const auto [stop, error] = std::from_chars(text.data(), end, number);
                if (error == std::errc() && stop == end && number >= low && number <= high) return number;
                return invalid(name, " is '", text, "'; it must be a ",
                               std::is_integral_v<Number> ? "whole " : "", "number from ", low, " to ", high);
            }};
}

/// The names are in the order of the enumerators.
template <class Enum>
Syntax<Enum> oneOf(const std::vector<std::string>& names) {
    return {CLI::detail::join(names, "|"),
            [names](const std::string& name, const std::string& text) -> Result<Enum> {
                const auto found = std::ranges::find(names, text);
                if (found != names.end()) return static_cast<Enum>(found - names.begin());
                return invalid(name, " is '", text, "'; choose from ", CLI::detail::join(names, ", "));
            }};
}

Syntax<std::filesystem::path> aPath();
Syntax<PixelSize> aPixelSize();
Syntax<Isa> anIsa();
Syntax<MaskBackend> aBackend();

template <class Value>
Value parseOrThrow(const Syntax<Value>& syntax, const std::string& name, const std::string& text) {
    Result<Value> value = syntax.parse(name, text);
    if (!value) throw CLI::ValidationError(value.status().message());
    return *std::move(value);
}

template <class Target, class Value>
CLI::Option* addOption(CLI::App& app, const std::string& name, Target& target, const Syntax<Value>& syntax,
                       const std::string& help) {
    const auto accept = [&target, name, syntax](const std::string& text) {
        target = parseOrThrow(syntax, name, text);
    };
    return app.add_option_function<std::string>(name, accept, help)->type_name(syntax.placeholder);
}

/// Of values with commas between them.
template <class Value>
CLI::Option* addList(CLI::App& app, const std::string& name, std::vector<Value>& target,
                     const Syntax<Value>& syntax, const std::string& help) {
    const auto accept = [&target, name, syntax](const std::string& text) {
        for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
            end = text.find(',', start);
            target.push_back(
                parseOrThrow(syntax, name, CLI::detail::trim_copy(text.substr(start, end - start))));
        }
    };
    return app.add_option_function<std::string>(name, accept, help)->type_name(syntax.placeholder + ",...");
}

CLI::Option* addJsonFlag(CLI::App& command, bool& json);
void addImportOptions(CLI::App& command, std::optional<io::UpAxis>& up, std::optional<double>& unitCm,
                      std::vector<std::string>& nodes);
void addRuntimeOptions(CLI::App& command, std::optional<int>& threads, Isa& isa);

/// A subcommand, and what carries it out once its options have been read.
struct Command {
    CLI::App* app;
    std::function<Result<ExitStatus>()> run;
};

Result<ExitStatus> exitStatusOf(const Status& status);

/// In the order of the help.
void addSceneCommands(CLI::App& app, std::vector<Command>& commands);
void addFileCommands(CLI::App& app, std::vector<Command>& commands);

}  // namespace throng::command
