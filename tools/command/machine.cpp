#include "tools/command/machine.hpp"

#include <cstdlib>
#include <fstream>

#include "throng/device_coverage.hpp"
#include "throng/executor.hpp"
#include "throng/version.hpp"
#include "tools/command/formats/reports.hpp"
#include "tools/command/output_file.hpp"

namespace throng::command {
namespace {

std::string cpuName() {
    std::ifstream linuxList("/proc/cpuinfo");
    for (std::string line; std::getline(linuxList, line);) {
        const std::size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
    }
    if (const char* windowsName = std::getenv("PROCESSOR_IDENTIFIER")) return windowsName;
    return isSupported(Isa::Neon) ? "64-bit Arm" : "unknown";
}

}  // namespace

Machine describeMachine() {
    Machine machine = {
        std::string(version()), THRONG_COMPILER, cpuName(), {}, defaultExecutor().threadCount()};
    for (const Isa isa : kAllIsas) {
        if (isSupported(isa)) machine.isas.push_back(isa);
    }
    return machine;
}

Status printInfo(bool json) {
    const Machine machine = describeMachine();
    const Result<std::string> gpu = cudaDeviceName();
    return writeStandardOutput(json ? jsonReport(machine, gpu) : textReport(machine, gpu));
}

}  // namespace throng::command
