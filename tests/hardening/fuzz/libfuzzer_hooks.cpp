// throng_fuzz --list, or throng_fuzz --target=NAME CORPUS [libFuzzer's options]. It puts the target's seeds
// in the corpus folder.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <span>

#include "tests/hardening/fuzz/targets.hpp"

namespace {

const throng::fuzz::Target* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's own

extern "C" int LLVMFuzzerInitialize(int* count, char*** given) {
    static const std::vector<throng::fuzz::Target> targets = throng::fuzz::allTargets();
    const std::vector<std::string> arguments(*given + 1, *given + *count);
    for (const throng::fuzz::Target& target : targets) {
        if (arguments.size() >= 2 && arguments[0] == "--target=" + target.name) chosen = &target;
    }
    if (chosen == nullptr) {
        for (const throng::fuzz::Target& target : targets) std::cout << target.name << '\n';
        std::exit(arguments == std::vector<std::string>{"--list"} ? 0 : 2);
    }
    if (const std::filesystem::path corpus = arguments[1]; std::filesystem::is_directory(corpus)) {
        int number = 0;
        for (const std::string& seed : chosen->seeds())
            std::ofstream(corpus / ("seed" + std::to_string(++number)), std::ios::binary) << seed;
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    chosen->run({reinterpret_cast<const char*>(bytes), size});
    return 0;
}

// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
