// Readers and validators as functions of any bytes. A refusal is a pass; a crash or an exception is a
// finding.
#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace throng::fuzz {

struct Target {
    std::string name;
    /// Returns whether the input was accepted.
    std::function<bool(std::string_view input)> run;
    /// Inputs that it accepts, to start from.
    std::function<std::vector<std::string>()> seeds;
};

std::vector<Target> fileTargets();
std::vector<Target> stateTargets();
std::vector<Target> callTargets();

inline std::vector<Target> allTargets() {
    std::vector<Target> all;
    for (const auto& some : {fileTargets(), stateTargets(), callTargets()})
        all.insert(all.end(), some.begin(), some.end());
    return all;
}

inline std::filesystem::path sourcePath(std::string_view relative) {
    return std::filesystem::path(THRONG_SOURCE_DIR) / relative;
}

}  // namespace throng::fuzz
