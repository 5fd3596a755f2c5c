#include "tools/command/inspect_command.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "throng/errors.hpp"
#include "throng/geometry.hpp"
#include "tools/command/output_file.hpp"

namespace throng::command {
namespace {

struct Findings {
    std::size_t triangles = 0;
    Boundsd bounds = kEmptyBounds;
    std::vector<io::RootTrack> clips;
    std::string geometryNote;  ///< why a glTF file of clips shows no triangles
};

Result<Findings> look(const std::filesystem::path& file, const io::ClipImportDef& def) {
    if (!io::isLevelFile(file) && !io::isClipFile(file))
        return invalid("'", file.string(),
                       "' is neither a level (.obj, .gltf or .glb) nor a clip (.gltf, .glb or .bvh)");
    Findings findings;
    if (io::isClipFile(file)) {
        Result<std::vector<io::RootTrack>> clips = io::loadRootTracks(file, def);
        THRONG_TRY(clips.status());
        findings.clips = *std::move(clips);
    }
    if (!io::isLevelFile(file)) return findings;
    const Result<Mesh> mesh = io::loadLevelMesh(file, def.units);
    // A file of clips needs no usable geometry.
    if (!mesh && findings.clips.empty()) return mesh.status();
    findings.geometryNote = mesh.status().message();
    if (!mesh) return findings;
    findings.triangles = mesh->triangleCount();
    for (const std::uint32_t index : mesh->indices) include(findings.bounds, mesh->vertices[index]);
    return findings;
}

/// To a thousandth, with no "-0".
double tidy(double value) { return std::round(value * 1000) / 1000 + 0.0; }
Vec3d travelOf(const io::RootTrack& clip) { return widened(clip.positions.back()); }

std::string asJson(const Findings& findings) {
    using Json = nlohmann::ordered_json;
    const auto triple = [](Vec3d v) { return Json::array({tidy(v.x), tidy(v.y), tidy(v.z)}); };
    Json report = {{"triangles", findings.triangles}};
    if (findings.triangles > 0) {
        report["min"] = triple(findings.bounds.min);
        report["max"] = triple(findings.bounds.max);
        report["size"] = triple(findings.bounds.size());
    }
    if (!findings.geometryNote.empty()) report["geometry_note"] = findings.geometryNote;
    Json& clips = report["clips"] = Json::array();
    for (const io::RootTrack& clip : findings.clips) {
        clips.push_back({{"name", clip.animation},
                         {"root", clip.root},
                         {"length", tidy(clip.times.back())},
                         {"travel", triple(travelOf(clip))},
                         {"distance", tidy(length(travelOf(clip)))},
                         {"turn", tidy(clip.yaws.back())}});
    }
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string asText(const Findings& findings, const io::ImportDef& units) {
    std::string text = fmt::format("read with {} up and {} cm a unit\n",
                                   units.up == io::UpAxis::Y ? 'Y' : 'Z', units.unitCm);
    const auto tenths = [](double value) { return std::round(value * 10) / 10 + 0.0; };
    if (findings.triangles > 0) {
        text += fmt::format("\n{} triangles\n{:<10}{:>12}{:>12}{:>12}\n", findings.triangles, "cm", "x", "y",
                            "z (up)");
        for (const auto& [label, v] :
             {std::pair("size", findings.bounds.size()), std::pair("from", findings.bounds.min),
              std::pair("to", findings.bounds.max)})
            text += fmt::format("{:<10}{:>12.1f}{:>12.1f}{:>12.1f}\n", label, tenths(v.x), tenths(v.y),
                                tenths(v.z));
    }
    if (!findings.geometryNote.empty()) text += "\nno geometry read: " + findings.geometryNote + '\n';
    if (findings.clips.empty()) return text;
    std::size_t width = 4;
    for (const io::RootTrack& clip : findings.clips) width = std::max(width, clip.animation.size());
    text += fmt::format("\n{:<{}}{:>10}{:>11}{:>12}{:>10}{:>9}{:>9}  root\n", "clip", width, "seconds",
                        "travel cm", "forward", "right", "up", "turn");
    for (const io::RootTrack& clip : findings.clips) {
        const Vec3d travel = travelOf(clip);
        text += fmt::format("{:<{}}{:>10.3f}{:>11.1f}{:>12.1f}{:>10.1f}{:>9.1f}{:>9.1f}  {}\n",
                            clip.animation, width, clip.times.back(), length(travel), tenths(travel.x),
                            tenths(travel.y), tenths(travel.z), tenths(clip.yaws.back()), clip.root);
    }
    return text;
}

}  // namespace

Status inspect(const InspectOptions& options) {
    const io::ImportDef defaults;
    const io::ImportDef units = {options.up.value_or(defaults.up), options.unitCm.value_or(defaults.unitCm)};
    const Result<Findings> findings =
        look(options.file.value_or(""),
             {.units = units, .root = options.root, .trustsUnit = options.unitCm.has_value()});
    THRONG_TRY(findings.status());
    return writeStandardOutput(options.json ? asJson(*findings) : asText(*findings, units));
}

}  // namespace throng::command
