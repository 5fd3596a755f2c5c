#include "tools/command/inspect_command.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "io/base/files.hpp"
#include "throng/errors.hpp"
#include "throng/geometry.hpp"
#include "tools/command/output_file.hpp"

namespace throng::command {
namespace {

struct FileSummary {
    std::size_t triangles = 0;
    Boundsd bounds = kEmptyBounds;
    std::vector<io::RootTrack> clips;
    std::string geometryNote;  ///< why a file of clips shows no triangles
    std::vector<std::string> nodes;
    bool hasOwnSpace = false;
};

Result<FileSummary> look(const std::filesystem::path& file, const io::ClipImportDef& def) {
    if (!io::isLevelFile(file) && !io::isClipFile(file))
        return invalid(
            "'", file.string(),
            "' is neither a level (.obj, .gltf, .glb or .fbx) nor a clip (.gltf, .glb, .fbx or .bvh)");
    FileSummary summary = {.hasOwnSpace = io::lowerCaseExtension(file) == ".fbx"};
    if (io::isClipFile(file)) {
        Result<std::vector<io::RootTrack>> clips = io::loadRootTracks(file, def);
        THRONG_TRY(clips.status());
        summary.clips = *std::move(clips);
    }
    if (!io::isLevelFile(file)) return summary;
    const Result<io::LevelContents> level = io::loadLevelContents(file, def.units);
    // A file of clips needs no usable geometry.
    if (!level && summary.clips.empty()) return level.status();
    summary.geometryNote = level.status().message();
    if (!level) return summary;
    summary.triangles = level->mesh.triangleCount();
    for (const std::uint32_t index : level->mesh.indices)
        include(summary.bounds, level->mesh.vertices[index]);
    summary.nodes = level->nodes;
    return summary;
}

/// To a thousandth, with no "-0".
double tidy(double value) { return std::round(value * 1000) / 1000 + 0.0; }
Vec3d travelOf(const io::RootTrack& clip) { return widened(clip.positions.back()); }

std::string asJson(const FileSummary& summary) {
    using Json = nlohmann::ordered_json;
    const auto triple = [](Vec3d v) { return Json::array({tidy(v.x), tidy(v.y), tidy(v.z)}); };
    Json report = {{"triangles", summary.triangles}};
    if (summary.triangles > 0) {
        report["min"] = triple(summary.bounds.min);
        report["max"] = triple(summary.bounds.max);
        report["size"] = triple(summary.bounds.size());
        report["nodes"] = summary.nodes;
    }
    if (!summary.geometryNote.empty()) report["geometry_note"] = summary.geometryNote;
    Json& clips = report["clips"] = Json::array();
    for (const io::RootTrack& clip : summary.clips) {
        clips.push_back({{"name", clip.animation},
                         {"root", clip.root},
                         {"length", tidy(clip.times.back())},
                         {"travel", triple(travelOf(clip))},
                         {"distance", tidy(length(travelOf(clip)))},
                         {"turn", tidy(clip.yaws.back())}});
    }
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string nodesAsText(const std::vector<std::string>& nodes) {
    constexpr std::size_t kMost = 40;
    std::string text;
    for (std::size_t i = 0; i < std::min(nodes.size(), kMost); ++i)
        text += (i == 0 ? "\nnodes: " : ", ") + quote(nodes[i]);
    if (nodes.size() > kMost) text += fmt::format(" and {} more, which --json lists", nodes.size() - kMost);
    return text.empty() ? text : text + '\n';
}

std::string asText(const FileSummary& summary, const io::ImportDef& units) {
    std::string text = fmt::format(
        "read with {} and {}\n",
        summary.hasOwnSpace && !units.namesUp ? "its own axes"
        : units.up == io::UpAxis::Y           ? "Y up"
                                              : "Z up",
        summary.hasOwnSpace && !units.namesUnit ? "its own unit" : fmt::format("{} cm a unit", units.unitCm));
    const auto tenths = [](double value) { return std::round(value * 10) / 10 + 0.0; };
    if (summary.triangles > 0) {
        text += fmt::format("\n{} triangles\n{:<10}{:>12}{:>12}{:>12}\n", summary.triangles, "cm", "x", "y",
                            "z (up)");
        for (const auto& [label, v] :
             {std::pair("size", summary.bounds.size()), std::pair("from", summary.bounds.min),
              std::pair("to", summary.bounds.max)})
            text += fmt::format("{:<10}{:>12.1f}{:>12.1f}{:>12.1f}\n", label, tenths(v.x), tenths(v.y),
                                tenths(v.z));
        text += nodesAsText(summary.nodes);
    }
    if (!summary.geometryNote.empty()) text += "\nno geometry read: " + summary.geometryNote + '\n';
    if (summary.clips.empty()) return text;
    std::size_t width = 4;
    for (const io::RootTrack& clip : summary.clips) width = std::max(width, clip.animation.size());
    text += fmt::format("\n{:<{}}{:>10}{:>11}{:>12}{:>10}{:>9}{:>9}  root\n", "clip", width, "seconds",
                        "travel cm", "forward", "right", "up", "turn");
    for (const io::RootTrack& clip : summary.clips) {
        const Vec3d travel = travelOf(clip);
        text += fmt::format("{:<{}}{:>10.3f}{:>11.1f}{:>12.1f}{:>10.1f}{:>9.1f}{:>9.1f}  {}\n",
                            clip.animation, width, clip.times.back(), length(travel), tenths(travel.x),
                            tenths(travel.y), tenths(travel.z), tenths(clip.yaws.back()), clip.root);
    }
    return text;
}

}  // namespace

Status inspect(const InspectOptions& options) {
    const io::ImportDef units = io::ImportDef::of(options.up, options.unitCm, options.nodes);
    const Result<FileSummary> summary =
        look(options.file.value_or(""), {.units = units, .root = options.root});
    THRONG_TRY(summary.status());
    return writeStandardOutput(options.json ? asJson(*summary) : asText(*summary, units));
}

}  // namespace throng::command
