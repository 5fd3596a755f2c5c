// A sweep as JSON and CSV, and back from JSON as a baseline.
#include <fmt/core.h>

#include "io/base/files.hpp"
#include "tools/command/formats/json.hpp"
#include "tools/command/sweep/baseline.hpp"

namespace throng::command {
namespace {

constexpr const char* kSweepFormat = "throng sweep";
constexpr int kSweepVersion = 1;

Json toJson(const Setup& setup) {
    Json json = {{"isa", name(setup.isa)}, {"threads", setup.threads}};
    if (setup.maskWidth > 0)
        json["mask"] = {{"width", setup.maskWidth},
                        {"height", setup.maskHeight},
                        {"backend", backendName(setup.onDevice)}};
    return json;
}

Json toJson(const SweepRow& row) {
    Json json = command::toJson(row.run);
    json.update(toJson(row.setup), true);
    json["noise"] = row.noise;
    json["memory_bytes"] = row.memoryBytes;
    json["systems"] = row.systems;
    if (const std::optional<MaskCosts>& costs = row.maskCosts) {
        const auto transfer = [&](double milliseconds) {
            return row.setup.onDevice ? Json(milliseconds) : Json();
        };
        json["mask"].update({{"scan_ms", costs->scan},
                             {"send_stamps_ms", transfer(costs->sendStamps)},
                             {"upload_ms", transfer(costs->upload)},
                             {"download_ms", transfer(costs->download)}});
    }
    if (const std::optional<Change>& change = row.change) {
        json["baseline"] = {{"median_ms", change->earlierMedianMs},
                            {"ratio", change->ratio},
                            {"allowed_ratio", change->allowedRatio},
                            {"same_work", change->sameWork},
                            {"slower", change->isSlowdown()}};
    }
    return json;
}

/// Throws, with a message that names the key.
template <class Number>
Number numberAt(const Json& object, const char* key, Number low, Number high) {
    const Json& value = object.at(key);
    const bool isOfKind = std::is_integral_v<Number> ? value.is_number_integer() : value.is_number();
    if (isOfKind && value.get<double>() >= static_cast<double>(low) &&
        value.get<double>() <= static_cast<double>(high))
        return value.get<Number>();
    throw std::runtime_error(fmt::format("'{}' must be a number from {} to {}", key, low, high));
}

Baseline::Row readRow(const Json& json) {
    Baseline::Row row = {
        .characters = numberAt<std::size_t>(json, "characters", 1, kMaxCharacters),
        .medianMs = numberAt(json.at("tick_ms"), "median", 1e-9, 1e12),
        .noise = numberAt(json, "noise", 0.0, 1e12),
        .stateHash = std::strtoull(json.at("state_hash").get<std::string>().c_str(), nullptr, 16)};
    const std::optional<Isa> isa = parseIsa(json.at("isa").get<std::string>());
    if (!isa) throw std::runtime_error("'isa' is unknown");
    row.setup = {numberAt(json, "threads", 1, kMaxThreads), *isa};
    if (!json.contains("mask")) return row;
    const Json& mask = json.at("mask");
    row.setup.maskWidth = numberAt(mask, "width", 1, kMaxImageSide);
    row.setup.maskHeight = numberAt(mask, "height", 1, kMaxImageSide);
    row.setup.onDevice = mask.at("backend") == backendName(true);
    return row;
}

Baseline readBaseline(const std::string& text) {
    const Json json = Json::parse(text);
    if (!json.is_object() || !json.contains("format") || json.at("format") != kSweepFormat)
        throw std::runtime_error("this is not what 'throng sweep --json' prints");
    if (const int version = numberAt(json, "version", 0, 1 << 30); version != kSweepVersion)
        throw std::runtime_error(
            fmt::format("its version is {}; only {} is supported", version, kSweepVersion));
    Baseline baseline = {numberAt<std::uint64_t>(json, "ticks", 1, kMaxTicks),
                         numberAt<std::uint64_t>(json, "warmup", 0, kMaxTicks), json.at("scene"),
                         json.at("machine").at("cpu")};
    if (json.at("interrupted") == true)
        throw std::runtime_error("that sweep was interrupted, so rows are missing");
    for (const Json& row : json.at("rows")) baseline.rows.push_back(readRow(row));
    return baseline;
}

/// Each column's heading, and its place in a row's JSON.
std::vector<std::pair<std::string, std::string>> csvColumns() {
    std::vector<std::pair<std::string, std::string>> columns;
    const auto add = [&](const std::string& parent, const std::string& prefix, const std::string& suffix,
                         std::initializer_list<std::string> keys) {
        for (const std::string& key : keys)
            columns.emplace_back(fmt::format("{}{}{}", prefix, key, suffix),
                                 fmt::format("{}/{}", parent, key));
    };
    add("", "", "", {"characters", "isa", "threads", "ticks"});
    add("/tick_ms", "", "_ms", {"median", "p99", "max", "mean"});
    add("", "", "",
        {"noise", "memory_bytes", "systems", "density", "stuck_fraction", "worst_overlap",
         "reversals_per_second", "state_hash", "interrupted"});
    columns.emplace_back("events_ms", "/phases/events/mean_ms");
    for (const Phase phase : kAllPhases)
        columns.emplace_back(fmt::format("{}_ms", name(phase)),
                             fmt::format("/phases/{}/mean_ms", name(phase)));
    add("/mask", "mask_", "",
        {"width", "height", "backend", "scan_ms", "send_stamps_ms", "upload_ms", "download_ms"});
    add("/baseline", "baseline_", "", {"median_ms", "ratio", "slower"});
    return columns;
}

std::string cellOf(const Json& value) {
    if (value.is_array()) return joined(value.get<std::vector<std::string_view>>(), " ");
    if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
    return value.is_null() ? "" : value.is_string() ? csvCell(value.get<std::string>()) : value.dump();
}

}  // namespace

Json toJson(const SweepResults& results) {
    Json json = {
        {"format", kSweepFormat},       {"version", kSweepVersion},           {"scene", results.title},
        {"workload", results.workload}, {"machine", toJson(results.machine)}, {"ticks", results.ticks},
        {"warmup", results.warmup},     {"interrupted", results.interrupted}, {"rows", Json::array()}};
    if (!results.gpu.empty()) json["machine"]["gpu"] = results.gpu;
    for (const SweepRow& row : results.rows) json["rows"].push_back(toJson(row));
    if (!results.budgetMs) return json;
    json["budget"] = {{"ms", *results.budgetMs},
                      {"statistic", kStatisticNames[static_cast<int>(results.budgetStatistic)]},
                      {"fits", Json::array()}};
    for (const Fit& fit : results.fits) {
        Json entry = toJson(fit.setup);
        entry["characters"] = fit.row ? fit.row->run.characters : 0;
        entry["tick_ms"] = fit.row ? Json(valueOf(fit.row->run.tick, results.budgetStatistic)) : Json();
        entry["p99_ms"] = fit.row ? Json(fit.row->run.tick.p99) : Json();
        entry["repeat_difference"] = orNull(fit.repeatDifference);
        entry["noisy"] = fit.isNoisy();
        entry["fills_level"] = fit.fillsLevel;
        entry["bottleneck"] = fit.row ? Json(fit.bottleneck) : Json();
        entry["final"] = fit.isFinal;
        json["budget"]["fits"].push_back(entry);
    }
    return json;
}

std::string jsonReport(const SweepResults& results) { return printed(toJson(results)); }

std::string csvReport(const SweepResults& results) {
    const auto columns = csvColumns();
    std::string text = "scene";
    for (const auto& [heading, place] : columns) text += ',' + heading;
    text += ",fits_budget\n";
    for (const SweepRow& row : results.rows) {
        const Json json = toJson(row);
        text += csvCell(results.title);
        for (const auto& [heading, place] : columns)
            text += ',' + cellOf(json.value(Json::json_pointer(place), Json()));
        text += !results.budgetMs                                                     ? ",\n"
                : valueOf(row.run.tick, results.budgetStatistic) <= *results.budgetMs ? ",true\n"
                                                                                      : ",false\n";
    }
    return text;
}

Result<Baseline> loadBaseline(const std::filesystem::path& path) {
    const Result<std::string> text = io::readText(path);  // PowerShell redirects to UTF-16
    THRONG_TRY(text.status());
    try {
        return readBaseline(*text);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        return io::locate(io::badFile(message.substr(message.find("] ") + 2)), path);
    } catch (const std::runtime_error& error) {
        return io::locate(io::badFile(error.what()), path);
    }
}

}  // namespace throng::command
