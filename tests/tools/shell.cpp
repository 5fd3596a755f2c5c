#include "tests/tools/shell.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

namespace throng::testing {
namespace {

std::string shellWord(const std::filesystem::path& path) {
    std::string word = "'";
    for (const char letter : path.string()) word += letter == '\'' ? "'\\''" : std::string(1, letter);
    return word + "'";
}

}  // namespace

std::map<std::string, double> Outcome::numbers() const {
    std::map<std::string, double> numbers;
    const nlohmann::json flat = nlohmann::json::parse(out).flatten();
    for (const auto& [key, value] : flat.items()) {
        if (value.is_number()) numbers[key] = value.get<double>();
    }
    return numbers;
}

std::string Outcome::text(const std::string& key) const {
    const nlohmann::json json = nlohmann::json::parse(out);
    const nlohmann::json& value =
        key.starts_with('/') ? json.at(nlohmann::json::json_pointer(key)) : json.at(key);
    return value.is_string() ? value.get<std::string>() : value.dump();
}

Shell::Shell() {
    std::filesystem::create_directory_symlink(sourceFolder() / "examples", path() / "examples");
}

Outcome Shell::run(const std::string& commandLine) const {
    const ScratchFolder streams;
    const std::filesystem::path out = streams.path() / "out";
    const std::filesystem::path err = streams.path() / "err";
    const std::string script = "cd " + shellWord(path()) + " && PATH=" + shellWord(THRONG_PROGRAM_DIR) +
                               ":$PATH && (" + commandLine + "\n) </dev/null >" + shellWord(out) + " 2>" +
                               shellWord(err);
    const int status = std::system(script.c_str());  // NOLINT(bugprone-command-processor): that is its job
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, readFile(out), readFile(err)};
}

Outcome Shell::runOnTerminal(const std::string& commandLine) const {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0)
        throw std::runtime_error("no terminal");
    Outcome outcome = run(commandLine + " 2>" + shellWord(ptsname(terminal)));
    fcntl(terminal, F_SETFL, O_NONBLOCK);
    char block[256];
    for (ssize_t size = 0; (size = read(terminal, block, sizeof block)) > 0;) outcome.err.append(block, size);
    close(terminal);
    return outcome;
}

std::filesystem::path sourceFolder() { return THRONG_SOURCE_DIR; }

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

}  // namespace throng::testing
