#include <cmath>

#include "throng/version.hpp"
#include "tools/command/formats/json.hpp"

namespace throng::command {
namespace {

/// Scripts may count on these, so one that did not run is listed at zero.
constexpr const char* kPromisedPhases[] = {"movement", "spatial", "avoidance", "animation",
                                           "effects",  "mask",    "contacts",  "navigation"};

Json phaseJson(const Timing& timing) { return {{"mean_ms", timing.mean}, {"median_ms", timing.median}}; }

Json coverageJson(const Coverage& coverage, bool onDevice) {
    return {{"progress", coverage.progress},
            {"completed", coverage.completed},
            {"backend", backendName(onDevice)}};
}

}  // namespace

Json toJson(const RunSummary& summary) {
    Json phases;
    for (const PhaseTiming& phase : summary.phases) phases[std::string(phase.name)] = phaseJson(phase.timing);
    for (const char* phase : kPromisedPhases) phases.emplace(phase, phaseJson({}));

    Json events;
    for (const auto& [kind, count] : summary.events) events[std::string(kind)] = count;

    const Timing& tick = summary.tick;
    const Population& population = summary.population;
    Json report = {
        {"characters", summary.characters},
        {"population",
         {{"start", population.atStart},
          {"end", population.atEnd},
          {"mean", population.mean},
          {"spawned", population.spawned},
          {"removed", population.removed},
          {"left_out", population.leftOut}}},
        {"triangles", summary.triangles},
        {"ticks", summary.ticks},
        {"isa", name(summary.isa)},
        {"threads", summary.threads},
        {"state_hash", hashText(summary.stateHash)},
        {"grounded_fraction", summary.groundedFraction},
        {"mean_speed", summary.meanSpeed},
        {"fell_out", summary.fellOut},
        {"trapped", summary.trapped},
        {"fast_path_fraction", summary.fastPathFraction},
        {"asleep_fraction", summary.asleepFraction},
        {"density", summary.density},
        {"stuck_fraction", summary.stuckFraction},
        {"worst_overlap", summary.worstOverlap},
        {"reversals_per_second", summary.reversalsPerSecond},
        {"active_effects", summary.activeEffects},
        {"events", events},
        {"tick_ms", {{"mean", tick.mean}, {"median", tick.median}, {"p99", tick.p99}, {"max", tick.max}}},
        {"phases", phases},
        {"interrupted", summary.interrupted},
    };
    if (const std::optional<Boundsd>& area = summary.spawning.start) {
        const auto point = [](Vec3d at) {
            return Json{std::round(at.x), std::round(at.y), std::round(at.z)};
        };
        report["start"] = {{"min", point(area->min)},
                           {"max", point(area->max)},
                           {"gathered", summary.spawning.isGathered},
                           {"overlapping", summary.spawning.overlapping}};
    }
    if (const std::optional<TrailSummary>& mask = summary.mask) {
        Json& entry = report["mask"] = coverageJson(mask->coverage, mask->onDevice);
        if (!mask->fallbackReason.empty()) entry["backend_note"] = mask->fallbackReason;
        entry["stamps"] = mask->stamps;
        entry["completing_tick"] = orNull(mask->completingTick);
    }
    if (const auto& recording = summary.recording) {
        report["recording"] = {{"revision", recording->revision},
                               {"hashes_apply", recording->revision == kSimulationRevision},
                               {"cut_bytes", recording->cutBytes}};
    }
    if (!summary.description.empty()) report["description"] = summary.description;
    return report;
}

std::string jsonReport(const RunSummary& summary) { return printed(toJson(summary)); }

std::string jsonReport(const MaskSummary& summary) {
    Json report = coverageJson(summary.coverage, summary.onDevice);
    report["backend_note"] = summary.backendNote;
    report["width"] = summary.width;
    report["height"] = summary.height;
    if (const std::optional<MaskSummary::Replay>& replay = summary.replay) {
        report["strokes"] = replay->strokes;
        report["completing_stroke"] = orNull(replay->completingStroke);
    }
    return printed(report);
}

}  // namespace throng::command
