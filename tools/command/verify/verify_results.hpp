// What a verification comes to.
#pragma once

#include <algorithm>

#include "tools/command/machine.hpp"
#include "tools/command/verify/difference.hpp"

namespace throng::command {

struct VerifyCase {
    enum class State : std::uint8_t { Passed, Failed, Skipped };

    std::string name;
    Isa isa = Isa::Scalar;
    int threads = 0;  ///< 0 for an instruction set that is missing
    bool onDevice = false;
    State state = State::Skipped;
    std::string note;  ///< why it did not run, or the device's name
    std::optional<Difference> difference;
    std::optional<std::uint64_t> stateHash;
    double seconds = 0;
};

struct VerifyResults {
    std::string title;
    Machine machine;
    std::size_t characters = 0;
    std::uint64_t ticks = 0;
    std::string reference;
    std::vector<VerifyCase> cases;
    bool interrupted = false;

    [[nodiscard]] std::size_t count(VerifyCase::State state) const {
        return std::ranges::count(cases, state, &VerifyCase::state);
    }
};

}  // namespace throng::command
