#include "tools/command/formats/phrases.hpp"

#include <fmt/core.h>

#include <cmath>

#include "throng/version.hpp"

namespace throng::command {

std::string runtimeText(Isa isa, int threads) {
    return fmt::format("{}, {}", name(isa), counted(threads, "thread"));
}

std::string_view backendName(bool onDevice) { return onDevice ? "cuda" : "cpu"; }

std::string startNote(const RunSummary& summary) {
    const auto& [start, isGathered, overlapping, leftOut] = summary.spawning;
    std::string text;
    if (isGathered && start) {
        const Vec3d size = start->size() * 0.01, middle = start->center();
        text += fmt::format(
            "The crowd of {} started where the level's buildings are: in {:.0f} x {:.0f} m around x = {}, y "
            "= {} cm.\n",
            grouped(summary.characters), size.x, size.y, std::llround(middle.x), std::llround(middle.y));
    }
    if (overlapping > 0)
        text += fmt::format("The level has no room for {} of the {}, so they started overlapping others.\n",
                            grouped(overlapping), counted(summary.characters, "character"));
    return text;
}

std::string packingNote(const RunSummary& summary) {
    constexpr double kPacked = 1;  // for characters of the default size
    if (summary.density <= kPacked || summary.hasSpareGround) return "";
    return fmt::format(
        "At {:.1f} a square metre, {} are packed together. The level may be too small for them, or in other "
        "units.\n",
        summary.density, counted(summary.characters, "character"));
}

std::string otherRevisionText(std::uint32_t revision) {
    return fmt::format("it was recorded with revision {} of the simulation, and this release has revision {}",
                       revision, kSimulationRevision);
}

double shareOf(double part, double whole) { return whole > 0 ? part / whole : 0; }

std::string describe(const Difference& difference) {
    std::string text = fmt::format("tick {}, {}", difference.tick, difference.system);
    text += difference.kernel.empty() ? ": " : " (kernel " + difference.kernel + "): ";
    if (difference.character) text += fmt::format("character {}, ", *difference.character);
    text += difference.pixel ? fmt::format("pixel ({}, {})", difference.pixel->x, difference.pixel->y)
                             : difference.field;
    text += fmt::format(" is {}, not {}", difference.found, difference.expected);
    if (difference.count > 1)
        text +=
            fmt::format("; {} differ", counted(difference.count, difference.pixel ? "pixel" : "character"));
    return text;
}

std::string_view name(VerifyCase::State state) {
    constexpr std::string_view kNames[] = {"passed", "failed", "skipped"};
    return kNames[static_cast<int>(state)];
}

}  // namespace throng::command
