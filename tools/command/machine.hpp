// What this machine can run.
#pragma once

#include <string>
#include <vector>

#include "throng/isa.hpp"
#include "throng/status.hpp"

namespace throng::command {

struct Machine {
    std::string version;  ///< Throng's
    std::string compiler;
    std::string cpu;
    std::vector<Isa> isas;  ///< narrowest first
    int threads = 1;
};

Machine describeMachine();

/// throng info
Status printInfo(bool json);

}  // namespace throng::command
