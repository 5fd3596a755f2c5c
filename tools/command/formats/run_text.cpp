#include <fmt/core.h>

#include <cmath>

#include "tools/command/formats/phrases.hpp"
#include "tools/command/scene_options.hpp"

namespace throng::command {
namespace {

std::string timingRow(std::string_view label, const Timing& timing, const RunSummary& summary) {
    const double share = shareOf(timing.mean, summary.tick.mean);
    return fmt::format("{:<11}{:>9.3f}{:>11.3f}{:>10.3f}{:>10.3f}{:>14.1f}{:>7.0f}%\n", label, timing.mean,
                       timing.median, timing.p99, timing.max,
                       shareOf(timing.mean * 1e6, summary.population.mean), 100 * share);
}

std::string timingTable(const RunSummary& summary) {
    std::string table = fmt::format("{:<11}{:>9}{:>11}{:>10}{:>10}{:>14}{:>8}\n", "phase", "mean ms",
                                    "median ms", "p99 ms", "max ms", "ns/character", "share");
    for (const PhaseTiming& phase : summary.phases) table += timingRow(phase.name, phase.timing, summary);
    return table + timingRow("tick", summary.tick, summary);
}

/// Rounded down, so that 100% means all.
std::string progressOf(const Coverage& coverage) {
    return fmt::format("{:.2f}%, {}completed", std::floor(coverage.progress * 1e4 + 1e-9) / 100,
                       coverage.completed ? "" : "not ");
}

std::string outcome(const RunSummary& summary) {
    std::string text = fmt::format("grounded    {:.1f}%\n", 100 * summary.groundedFraction);
    if (const Population& population = summary.population;
        population.spawned + population.removed + population.leftOut > 0) {
        text +=
            fmt::format("population  {} at the start and {} at the end; {} spawned and {} removed{}\n",
                        grouped(population.atStart), grouped(population.atEnd), grouped(population.spawned),
                        grouped(population.removed),
                        population.leftOut > 0 ? "; " + grouped(population.leftOut) + " found no room" : "");
    }
    text += fmt::format("mean speed  {:.1f} cm/s\n", summary.meanSpeed);
    text += fmt::format("density     {:.2f} a square metre, {:.1f}% stuck\n", summary.density,
                        100 * summary.stuckFraction);
    text += fmt::format("overlap     {:.1f}% of a radius at worst\n", 100 * summary.worstOverlap);
    text += fmt::format("reversals   {:.2f} a second each\n", summary.reversalsPerSecond);
    text += fmt::format("fast path   {:.1f}% of moves\n", 100 * summary.fastPathFraction);
    text += fmt::format("fell out    {}\n", counted(summary.fellOut, "time"));
    if (summary.trapped > 0) text += fmt::format("trapped     {}\n", counted(summary.trapped, "time"));
    if (const std::optional<TrailSummary>& mask = summary.mask) {
        text += "mask        " + progressOf(mask->coverage);
        if (mask->completingTick) text += fmt::format(" in tick {}", *mask->completingTick);
        text += fmt::format("; {} on {}\n", counted(mask->stamps, "stamp"),
                            mask->onDevice ? "a CUDA device" : "the CPU");
        if (!mask->fallbackReason.empty()) text += "            " + mask->fallbackReason + "\n";
    }
    if (summary.asleepFraction > 0)
        text += fmt::format("asleep      {:.1f}%\n", 100 * summary.asleepFraction);
    if (summary.activeEffects > 0)
        text += fmt::format("effects     {} at the end\n", counted(summary.activeEffects, "active effect"));
    std::string events;
    for (const auto& [kind, count] : summary.events) {
        if (count > 0) events += fmt::format("{}{} {}", events.empty() ? "" : ", ", kind, count);
    }
    return events.empty() ? text : text + "events      " + events + '\n';
}

}  // namespace

std::string textReport(const RunSummary& summary, const io::Scene& scene) {
    std::string text = fmt::format(
        "{} on {} ({})\n{} at {:g} Hz, {}{}\n\n", counted(summary.characters, "character"), levelName(scene),
        counted(summary.triangles, "triangle"), counted(summary.ticks, "tick"), scene.tickRate,
        runtimeText(summary.isa, summary.threads), summary.interrupted ? "; interrupted" : "");
    if (summary.ticks > 0) text += timingTable(summary) + '\n' + outcome(summary);
    text +=
        fmt::format("state hash  {:016x}\n", summary.stateHash) + startNote(summary) + packingNote(summary);
    return summary.description.empty() ? text : text + '\n' + summary.description;
}

std::string textReport(const MaskSummary& summary) {
    std::string text = fmt::format("mask      {} x {}", summary.width, summary.height);
    if (summary.replay) text += ", " + counted(summary.replay->strokes, "stroke");
    text += "\nprogress  " + progressOf(summary.coverage);
    if (summary.replay && summary.replay->completingStroke) {
        text += fmt::format(" by stroke {}", *summary.replay->completingStroke);
    }
    text += fmt::format("\nbackend   {}", backendName(summary.onDevice));
    return text + (summary.backendNote.empty() ? "\n" : " (" + summary.backendNote + ")\n");
}

}  // namespace throng::command
