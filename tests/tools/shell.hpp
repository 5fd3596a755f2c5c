// Runs the built programs as a user would.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tests/tools/scratch_folder.hpp"

namespace throng::testing {

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;

    /// Standard output as a JSON object, flattened to keys like "/tick_ms/mean". Throws if it is not one.
    [[nodiscard]] std::map<std::string, double> numbers() const;
    /// By a top-level key or a flattened one. What is no string comes as JSON.
    [[nodiscard]] std::string text(const std::string& key) const;
};

/// A scratch folder with a link to examples/, in which commands run with the built programs on the PATH.
class Shell : public ScratchFolder {
public:
    Shell();

    [[nodiscard]] Outcome run(const std::string& commandLine) const;
    /// As run(), with a terminal for standard error. The command must write little.
    [[nodiscard]] Outcome runOnTerminal(const std::string& commandLine) const;
};

std::filesystem::path sourceFolder();

std::vector<std::string> split(const std::string& text, char separator);

}  // namespace throng::testing
