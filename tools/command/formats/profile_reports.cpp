#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "tools/command/formats/json.hpp"

namespace throng::command {
namespace {

double perItem(double part, std::uint64_t items) { return shareOf(part, static_cast<double>(items)); }

double perTick(double total, const ProfileResults& results) { return perItem(total, results.run.ticks); }

/// What a tick spends between its kernels.
double otherMs(const ProfileResults& results) {
    double left = results.run.tick.mean;
    for (const KernelTotals& kernel : results.kernels) left -= perTick(kernel.milliseconds, results);
    return std::max(left, 0.0);
}

Json countsJson(const ZoneSite& site, std::uint64_t items, std::uint64_t slowItems,
                std::uint64_t truncatedItems) {
    return {{"name", site.name},
            {"phase", site.phase},
            {"items", items},
            {"item_kind", site.items},
            {"slow_fraction",
             site.slowPath != nullptr ? Json(perItem(static_cast<double>(slowItems), items)) : Json()},
            {"truncated", site.truncation != nullptr ? Json(truncatedItems) : Json()}};
}

std::string countsText(const ZoneSite& site, std::uint64_t items, std::uint64_t slowItems,
                       std::uint64_t truncatedItems) {
    const auto sentence = [&](std::uint64_t count, const char* fate) {
        return count == 0 ? ""
                          : fmt::format("{}: {} of {} {} {}.\n", site.name, grouped(count), grouped(items),
                                        site.items, fate);
    };
    return sentence(slowItems, site.slowPath) + sentence(truncatedItems, site.truncation);
}

std::string headingOf(const std::string& title, const RunSummary& run) {
    return fmt::format("{}: {}, {}{}\n", title, counted(run.characters, "character"),
                       runtimeText(run.isa, run.threads), run.interrupted ? "; interrupted" : "");
}

}  // namespace

std::string jsonReport(const ProfileResults& results) {
    Json json = toJson(results.run);
    json["scene"] = results.title;
    json["warmup"] = results.warmup;
    json["kernels"] = Json::array();
    for (const KernelTotals& kernel : results.kernels) {
        Json entry = countsJson(*kernel.site, kernel.items, kernel.slowItems, kernel.truncatedItems);
        const double mean = perTick(kernel.milliseconds, results);
        entry.update({{"runs", kernel.runs},
                      {"mean_ms", mean},
                      {"ns_per_item", perItem(kernel.milliseconds * 1e6, kernel.items)},
                      {"share", shareOf(mean, results.run.tick.mean)}});
        json["kernels"].push_back(entry);
    }
    json["other_ms"] = otherMs(results);
    json["timeline_is_cut"] = results.timelineIsCut;
    json["scaling"] = toJson(results.scaling);
    return printed(json);
}

std::string textReport(const ProfileResults& results) {
    const RunSummary& run = results.run;
    std::string text = headingOf(results.title, run);
    text += fmt::format("{} after {} to warm up; {:.2f} a square metre, {:.1f}% stuck\n",
                        counted(run.ticks, "tick"), grouped(results.warmup), run.density,
                        100 * run.stuckFraction);
    if (run.ticks == 0) return text;

    TextTable table({"<kernel", "<phase", "ms a tick", "share", "items a tick", "<", "ns an item",
                     "slow path", "truncated"});
    const auto timed = [&](const char* label, const char* phase, double mean) {
        return std::vector<std::string>{label, phase, fmt::format("{:.3f}", mean),
                                        fmt::format("{:.1f}%", 100 * shareOf(mean, run.tick.mean))};
    };
    std::string notes;
    for (const KernelTotals& kernel : results.kernels) {
        const ZoneSite& site = *kernel.site;
        std::vector<std::string> cells = timed(site.name, site.phase, perTick(kernel.milliseconds, results));
        cells.insert(
            cells.end(),
            {grouped((kernel.items + run.ticks / 2) / run.ticks), site.items,
             fmt::format("{:.1f}", perItem(kernel.milliseconds * 1e6, kernel.items)),
             site.slowPath != nullptr
                 ? fmt::format("{:.1f}%", perItem(100 * static_cast<double>(kernel.slowItems), kernel.items))
                 : "",
             site.truncation != nullptr ? grouped(kernel.truncatedItems) : ""});
        table.add(std::move(cells));
        notes += countsText(site, kernel.items, kernel.slowItems, kernel.truncatedItems);
    }
    table.add(timed("(between)", "", otherMs(results)));
    table.add(timed("tick", "", run.tick.mean));
    notes += packingNote(run);
    if (results.timelineIsCut) notes += "The timeline is full, and leaves out the last ticks.\n";
    return text + '\n' + table.text() + (notes.empty() ? "" : '\n' + notes) + scalingText(results.scaling);
}

std::string jsonReport(const IsolationResults& results) {
    const Zone& zone = results.zone;
    const Timing& timing = results.timing;
    Json kernel = countsJson(*zone.site, zone.items, zone.slowItems, zone.truncatedItems);
    kernel.update({{"median_ms", timing.median},
                   {"mean_ms", timing.mean},
                   {"p99_ms", timing.p99},
                   {"ns_per_item", perItem(timing.median * 1e6, zone.items)}});
    return printed({{"scene", results.title},
                    {"characters", results.run.characters},
                    {"isa", name(results.run.isa)},
                    {"threads", results.run.threads},
                    {"tick", results.tick},
                    {"repeats", results.repeats},
                    {"kernel", kernel},
                    {"state_hash", hashText(results.run.stateHash)},
                    {"interrupted", results.run.interrupted}});
}

std::string textReport(const IsolationResults& results) {
    const Zone& zone = results.zone;
    if (results.repeats == 0) return headingOf(results.title, results.run);
    return headingOf(results.title, results.run) +
           fmt::format(
               "{} ran {} on the {} {} of tick {}\nmedian {:.4f} ms, {:.1f} ns an item; mean {:.4f} ms, p99 "
               "{:.4f} ms\n",
               zone.site->name, counted(results.repeats, "time"), grouped(zone.items), zone.site->items,
               results.tick, results.timing.median, perItem(results.timing.median * 1e6, zone.items),
               results.timing.mean, results.timing.p99) +
           countsText(*zone.site, zone.items, zone.slowItems, zone.truncatedItems);
}

/// Written directly, since it may hold half a million events; none has text that needs escaping.
std::string chromeTrace(const Timeline& timeline) {
    std::string text = R"({"displayTimeUnit": "ms", "traceEvents": [)";
    const auto out = std::back_inserter(text);
    for (std::size_t thread = 0; thread < timeline.size(); ++thread) {
        fmt::format_to(
            out, R"({}{{"name": "thread_name", "ph": "M", "pid": 1, "tid": {}, "args": {{"name": "{}"}}}})",
            thread == 0 ? "\n" : ",\n", thread + 1, thread == 0 ? "step" : fmt::format("worker {}", thread));
        for (const auto& [zone, begin, end] : timeline[thread]) {
            const bool isTick = zone.site == nullptr;
            fmt::format_to(
                out,
                R"(,{}{{"name": "{}{}", "cat": "{}", "ph": "X", "pid": 1, "tid": {}, "ts": {:.3f}, "dur": {:.3f})",
                '\n', isTick ? "tick" : zone.site->name, zone.isTask ? " task" : "",
                isTick ? "tick" : zone.site->phase, thread + 1, begin * 1000, (end - begin) * 1000);
            if (isTick) {
                fmt::format_to(out, R"(, "args": {{"tick": {}}})", zone.items);
            } else if (!zone.isTask) {
                fmt::format_to(out, R"(, "args": {{"items": {}, "slow": {}, "truncated": {}}})", zone.items,
                               zone.slowItems, zone.truncatedItems);
            }
            text += '}';
        }
    }
    return text + "\n]}\n";
}

}  // namespace throng::command
