#include <fmt/core.h>

#include <algorithm>

#include "tools/command/formats/phrases.hpp"

namespace throng::command {
namespace {

std::string setupText(const Setup& setup) {
    std::string text = runtimeText(setup.isa, setup.threads);
    if (setup.maskWidth > 0)
        text += fmt::format(", {} x {} mask on {}", setup.maskWidth, setup.maskHeight,
                            backendName(setup.onDevice));
    return text;
}

std::string remarksOn(const SweepRow& row) {
    if (row.run.interrupted) return "cut short at " + counted(row.run.ticks, "tick");
    const std::optional<Change>& change = row.change;
    if (!change) return "";
    return fmt::format("{:+.0f}% of {:+.0f}% allowed{}{}", 100 * (change->ratio - 1),
                       100 * (change->allowedRatio - 1), change->isSlowdown() ? ": SLOWER" : "",
                       change->sameWork ? "" : " (other work)");
}

std::string tickTable(std::span<const SweepRow> rows) {
    TextTable table({"characters", "median ms", "p99 ms", "worst ms", "ns/character", "memory MB", "per m2",
                     "stuck", "overlap", "reversals/s", "<systems", "<"});
    for (const SweepRow& row : rows) {
        const RunSummary& run = row.run;
        table.add({grouped(run.characters), millisecondsText(run.tick.median), millisecondsText(run.tick.p99),
                   millisecondsText(run.tick.max),
                   fmt::format("{:.0f}", shareOf(run.tick.median * 1e6, run.population.mean)),
                   fmt::format("{:.1f}", static_cast<double>(row.memoryBytes) / 1e6),
                   fmt::format("{:.2f}", run.density), fmt::format("{:.1f}%", 100 * run.stuckFraction),
                   fmt::format("{:.0f}%", 100 * run.worstOverlap),
                   fmt::format("{:.2f}", run.reversalsPerSecond), joined(row.systems, " "), remarksOn(row)});
    }
    return table.text();
}

std::string phaseTable(std::span<const SweepRow> rows) {
    std::vector<std::string> headings = {"mean ms at"};
    for (const Phase phase : kAllPhases) headings.emplace_back(name(phase));
    headings.insert(headings.end(), {"full scan", "send stamps", "upload", "download"});
    TextTable table(headings);
    for (const SweepRow& row : rows) {
        std::vector<std::string> cells = {grouped(row.run.characters)};
        for (const Phase phase : kAllPhases) {
            const auto own = std::ranges::find(row.run.phases, name(phase), &PhaseTiming::name);
            const bool hadWork = phase == Phase::Drive || std::ranges::count(row.systems, name(phase)) > 0;
            cells.push_back(hadWork && own != row.run.phases.end() ? millisecondsText(own->timing.mean) : "");
        }
        if (row.maskCosts) cells.push_back(millisecondsText(row.maskCosts->scan));
        if (row.maskCosts && row.setup.onDevice) {
            for (const double cost :
                 {row.maskCosts->sendStamps, row.maskCosts->upload, row.maskCosts->download})
                cells.push_back(millisecondsText(cost));
        }
        table.add(std::move(cells));
    }
    return table.text();
}

std::string fitText(const Fit& fit, const SweepResults& results) {
    const std::string_view statistic = kStatisticNames[static_cast<int>(results.budgetStatistic)];
    if (!fit.row) return fmt::format("Not even the smallest crowd fits in {:g} ms.\n", *results.budgetMs);
    const RunSummary& run = fit.row->run;
    const Setup& setup = fit.setup;
    std::string command = fmt::format("throng profile{} --characters {} --threads {}", results.sceneArguments,
                                      run.characters - results.placed, run.threads);
    if (run.isa != bestIsa()) command += fmt::format(" --isa {}", name(run.isa));
    if (setup.maskWidth > 0)
        command += fmt::format(" --mask-size {}x{} --backend {}", setup.maskWidth, setup.maskHeight,
                               backendName(setup.onDevice));
    std::string text = fmt::format("{}{} {} in {:g} ms on {}. They are {}.\n", fit.isFinal ? "" : "At least ",
                                   counted(run.characters, "character"), run.characters == 1 ? "fits" : "fit",
                                   *results.budgetMs, results.level, results.workload);
    if (fit.fillsLevel) text += "There is time for more, but the level has no room for them.\n";
    text += fmt::format("The median tick takes {:.3g} ms, the p99 {:.3g} ms and the worst {:.3g} ms.\n",
                        run.tick.median, run.tick.p99, run.tick.max);
    if (fit.isNoisy())
        text += fmt::format(
            "The machine was too noisy to trust this: a second run of the same ticks differed by {:.0f}%.\n",
            100 * *fit.repeatDifference);
    text += fmt::format("The costliest phase is {}, whose {} is {:.3g} ms. For its kernels:\n  {}\n",
                        fit.bottleneck, statistic, fit.bottleneckMs, command);
    if (results.isBareLevel)
        text += fmt::format(
            "For characters who avoid each other and fight on this level:\n  throng sweep --level{} "
            "--budget-ms {:g}\n",
            results.sceneArguments, *results.budgetMs);
    return text;
}

}  // namespace

std::string textReport(const SweepResults& results) {
    std::string text = fmt::format("{}: {} after {} to warm up, on {}{}\n", results.title,
                                   counted(results.ticks, "tick"), grouped(results.warmup),
                                   results.machine.cpu, results.gpu.empty() ? "" : " and " + results.gpu);
    text += "The crowd is " + results.workload + ".\n";
    for (std::span<const SweepRow> left = results.rows; !left.empty();) {
        const Setup& setup = left.front().setup;
        const std::span rows = left.first(std::ranges::count(left, setup, &SweepRow::setup));
        left = left.subspan(rows.size());
        text += '\n' + setupText(setup) + '\n' + tickTable(rows) + '\n' + phaseTable(rows);
        const auto fit = std::ranges::find(results.fits, setup, &Fit::setup);
        if (fit != results.fits.end()) text += '\n' + fitText(*fit, results);
        const bool hasFit = fit != results.fits.end() && fit->row;
        const RunSummary& noted = (hasFit ? *fit->row : rows.back()).run;
        text += startNote(noted) + packingNote(noted);
    }
    const auto compared =
        std::ranges::count_if(results.rows, [](const SweepRow& row) { return row.change.has_value(); });
    const auto slower = std::ranges::count_if(
        results.rows, [](const SweepRow& row) { return row.change && row.change->isSlowdown(); });
    if (results.baselineRows > 0) {
        text += fmt::format("\n{} of the baseline's {} compared, and {} slower.\n", compared,
                            counted(results.baselineRows, "row"), slower);
        if (results.baselineCpu != results.machine.cpu)
            text += "It was measured on another CPU: " + results.baselineCpu + ".\n";
    }
    return results.interrupted ? text + "\nInterrupted: these are the results so far.\n" : text;
}

}  // namespace throng::command
