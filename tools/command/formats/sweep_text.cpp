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

std::string millisecondsText(double milliseconds) { return fmt::format("{:.3f}", milliseconds); }

std::string changeText(const std::optional<Change>& change) {
    if (!change) return "";
    return fmt::format(
        "{:+.0f}%{}{}", 100 * (change->ratio - 1),
        change->isSlowdown() ? fmt::format(" SLOWER, limit {:+.0f}%", 100 * (change->allowedRatio - 1)) : "",
        change->sameWork ? "" : " (other work)");
}

std::string tickTable(std::span<const SweepRow> rows) {
    TextTable table({"characters", "median ms", "p99 ms", "worst ms", "ns/character", "memory MB", "per m2",
                     "stuck", "<systems", "<baseline"});
    for (const SweepRow& row : rows) {
        const RunSummary& run = row.run;
        table.add({grouped(run.characters), millisecondsText(run.tick.median), millisecondsText(run.tick.p99),
                   millisecondsText(run.tick.max),
                   fmt::format("{:.0f}", run.tick.median * 1e6 / static_cast<double>(run.characters)),
                   fmt::format("{:.1f}", static_cast<double>(row.memoryBytes) / 1e6),
                   fmt::format("{:.2f}", run.density), fmt::format("{:.1f}%", 100 * run.stuckFraction),
                   joined(row.systems, " "), changeText(row.change)});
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
    const PhaseTiming& costliest = costliestPhase(run);
    std::string text =
        fmt::format("{} in {:g} ms: the {} tick takes {:.3g} ms.\n",
                    counted(run.characters, "character") + (run.characters == 1 ? " fits" : " fit"),
                    *results.budgetMs, statistic, valueOf(run.tick, results.budgetStatistic));
    text += fmt::format(
        "The bottleneck is {}, with {:.0f}% of the tick. For its kernels:\n  throng profile{} --characters "
        "{} --threads {}{}\n",
        costliest.name, 100 * shareOf(costliest.timing.mean, run.tick.mean), results.sceneArguments,
        run.characters - results.placed, run.threads,
        run.isa == bestIsa() ? "" : fmt::format(" --isa {}", name(run.isa)));
    return text;
}

}  // namespace

std::string textReport(const SweepResults& results) {
    std::string text = fmt::format("{}: {} after {} to warm up, on {}{}\n", results.title,
                                   counted(results.ticks, "tick"), grouped(results.warmup),
                                   results.machine.cpu, results.gpu.empty() ? "" : " and " + results.gpu);
    for (std::span<const SweepRow> left = results.rows; !left.empty();) {
        const Setup& setup = left.front().setup;
        const std::span rows = left.first(std::ranges::count(left, setup, &SweepRow::setup));
        left = left.subspan(rows.size());
        text += '\n' + setupText(setup) + '\n' + tickTable(rows) + '\n' + phaseTable(rows);
        const auto fit = std::ranges::find(results.fits, setup, &Fit::setup);
        if (fit != results.fits.end()) text += '\n' + fitText(*fit, results);
        const bool hasFit = fit != results.fits.end() && fit->row;
        text += packingNote((hasFit ? *fit->row : rows.back()).run);
    }
    const auto compared =
        std::ranges::count_if(results.rows, [](const SweepRow& row) { return row.change.has_value(); });
    const auto slower = std::ranges::count_if(
        results.rows, [](const SweepRow& row) { return row.change && row.change->isSlowdown(); });
    if (compared > 0)
        text += fmt::format("\n{} of {} compared with the baseline, and {} slower.\n", compared,
                            counted(results.rows.size(), "row"), slower);
    return results.interrupted ? text + "\nInterrupted: these are the results so far.\n" : text;
}

}  // namespace throng::command
