// The HTML reports: the files of page/, around one JSON object.
#include <algorithm>
#include <cmath>

#include "throng/geometry.hpp"
#include "tools/command/formats/json.hpp"
#include "tools/command/replay/packing.hpp"
#include "tools/command/scene_options.hpp"

namespace throng::command {
namespace {

constexpr char kStyle[] = {
#include "style.css.inc"
};
constexpr char kCommonScript[] = {
#include "common.js.inc"
};
constexpr char kChartScript[] = {
#include "charts.js.inc"
};
constexpr char kPlayerScript[] = {
#include "player.js.inc"
};
constexpr char kRunScript[] = {
#include "run.js.inc"
};
constexpr char kRunBody[] = {
#include "run.html.inc"
};
constexpr char kSweepScript[] = {
#include "sweep.js.inc"
};
constexpr char kSweepBody[] = {
#include "sweep.html.inc"
};

/// Names reach the page only inside the JSON, where "<" is escaped, and the scripts set them as text.
std::string page(const char* body, const Json& data, const std::string& script) {
    std::string html = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Throng</title>
<style>
)";
    html.append(kStyle)
        .append("</style>\n")
        .append(body)
        .append(R"(<script type="application/json" id="data">)");
    for (const char letter : printed(data, -1))
        html += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
    return html.append("</script>\n<script>\n")
        .append(kCommonScript)
        .append(kChartScript)
        .append(script)
        .append("</script>\n</html>\n");
}

Json areaJson(const Boundsd& area) { return {area.min.x, area.min.y, area.max.x, area.max.y}; }

Json pictureJson(const Picture& picture) {
    return {{"area", areaJson(picture.area)},
            {"width", picture.width},
            {"height", picture.height},
            {"pixels", pack(picture.pixels, picture.width)}};
}

/// From 0 at `low` to `steps` at `high`.
double stepOf(double value, double low, double high, double steps) {
    return std::clamp(std::round(shareOf(value - low, high - low) * steps), 0.0, steps);
}

/// 255 is for one who lacks it.
Json attributeJson(const Replay::Attribute& attribute, std::size_t count) {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
    for (const float value : attribute.values) {
        low = std::fmin(low, value);
        high = std::fmax(high, value);
    }
    std::vector<std::uint8_t> steps;
    steps.reserve(attribute.values.size());
    for (const float value : attribute.values)
        steps.push_back(static_cast<std::uint8_t>(std::isnan(value) ? 255 : stepOf(value, low, high, 254)));
    return {{"name", attribute.name},
            {"low", low <= high ? low : 0},
            {"high", low <= high ? high : 0},
            {"values", pack(steps, count)}};
}

/// Positions and cells go as 16 bits across the bounds of them all.
void addPlaces(const Replay& replay, Json& json) {
    Boundsd bounds = {replay.feet.front(), replay.feet.front()};
    for (const Vec3d& feet : replay.feet) include(bounds, feet);
    for (const std::vector<Cell>& frame : replay.cells) {
        for (const Cell& cell : frame) bounds = throng::joined(bounds, cell.box);
    }
    const auto along = [&](int axis, const Vec3d& point) {
        return static_cast<std::uint16_t>(stepOf(point[axis], bounds.min[axis], bounds.max[axis], 65535));
    };
    json["area"] = areaJson(bounds);
    std::vector<std::uint16_t> numbers;
    for (const int axis : {0, 1}) {
        numbers.clear();
        for (const Vec3d& feet : replay.feet) numbers.push_back(along(axis, feet));
        json[axis == 0 ? "x" : "y"] = pack(numbers, replay.width);
    }
    numbers.clear();
    for (const std::vector<Cell>& frame : replay.cells) {
        json["cell_counts"].push_back(frame.size());
        for (const auto& [box, depth] : frame)
            numbers.insert(numbers.end(), {along(0, box.min), along(1, box.min), along(0, box.max),
                                           along(1, box.max), static_cast<std::uint16_t>(depth)});
    }
    json["cells"] = pack(numbers, 5);

    Replay::Attribute heights = {"height"};
    for (const Vec3d& feet : replay.feet) heights.values.push_back(static_cast<float>(feet.z));
    json["heights"] = attributeJson(heights, replay.width);
}

/// Null if nobody navigated. Places go as 16 bits across an area of their own.
Json navigationJson(const Replay& replay) {
    if (std::ranges::all_of(replay.ways, [](const NavProgress& way) { return way.state == NavState::None; }))
        return {};
    Boundsd bounds = kEmptyBounds;
    for (const NavProgress& way : replay.ways) include(bounds, way.aim);
    for (const NavPolygon& polygon : replay.navMesh) {
        for (const Vec3d& corner : {polygon.a, polygon.b, polygon.c, polygon.d}) include(bounds, corner);
    }
    const auto across = [&](int axis, const Vec3d& point) {
        return static_cast<std::uint16_t>(stepOf(point[axis], bounds.min[axis], bounds.max[axis], 65535));
    };
    std::vector<std::uint16_t> x, y, corners;
    std::vector<std::uint8_t> states;
    for (const NavProgress& way : replay.ways) {
        x.push_back(across(0, way.aim));
        y.push_back(across(1, way.aim));
        states.push_back(static_cast<std::uint8_t>(way.state));
    }
    for (const NavPolygon& polygon : replay.navMesh) {
        for (const Vec3d& corner : {polygon.a, polygon.b, polygon.c, polygon.d})
            corners.insert(corners.end(), {across(0, corner), across(1, corner)});
    }
    const std::size_t count = replay.width;
    return {{"area", areaJson(bounds)},
            {"x", pack(x, count)},
            {"y", pack(y, count)},
            {"states", pack(states, count)},
            {"corners", pack(corners, 8)}};
}

/// Each time that a slot changes hands: its place in the lists, and the id and crowd of who has it from then
/// on.
Json arrivalsJson(const Replay& replay) {
    Json arrivals = Json::array();
    for (std::size_t i = 0; i < replay.occupants.size(); ++i) {
        const auto [id, crowd] = replay.occupants[i];
        if (i < replay.width || id != replay.occupants[i - replay.width].id)
            arrivals.push_back({i, id, crowd});
    }
    return arrivals;
}

Json toJson(const Replay& replay, const io::Scene& scene) {
    const std::size_t count = replay.width;
    std::vector<std::uint8_t> yaws;
    yaws.reserve(replay.yaws.size());
    for (const float yaw : replay.yaws)
        yaws.push_back(static_cast<std::uint8_t>(std::lround(yaw / 360 * 64) & 63));
    Json json = {{"tick_rate", scene.tickRate},
                 {"ticks", replay.ticks},
                 {"slots", count},
                 {"arrivals", arrivalsJson(replay)},
                 {"focus", replay.focus ? areaJson(*replay.focus) : Json()},
                 {"navigation", navigationJson(replay)},
                 {"yaws", pack(yaws, count)},
                 {"upside_down", pack(replay.upsideDown, count)},
                 {"modes", pack(replay.modes, count)}};
    addPlaces(replay, json);
    for (const char* list : {"attributes", "level", "pieces", "masks"}) json[list] = Json::array();
    for (int mode = 0; mode < Replay::kAsleep; ++mode)
        json["mode_names"].push_back(name(static_cast<MovementMode>(mode)));
    json["mode_names"].push_back("asleep");
    for (const io::SceneCrowd& crowd : scene.crowds)
        json["crowds"].push_back({{"name", crowd.name}, {"radius", crowd.character.radius}});
    for (const Replay::Attribute& attribute : replay.attributes)
        json["attributes"].push_back(attributeJson(attribute, count));
    for (const Picture& picture : replay.level) json["level"].push_back(pictureJson(picture));
    for (const Replay::Piece& piece : replay.pieces) {
        Json entry = pictureJson(piece.picture);
        for (const auto& pose : piece.poses) entry["poses"].push_back(orNull(pose));
        json["pieces"].push_back(entry);
    }
    for (const Replay::MaskFrame& shot : replay.masks) {
        json["masks"].push_back(pictureJson(shot.picture));
        json["masks"].back()["tick"] = shot.tick;
    }
    return json;
}

/// The means of runs of `span` ticks.
Json seriesJson(const std::vector<double>& milliseconds, std::size_t span) {
    Json points = Json::array();
    for (std::size_t first = 0; first < milliseconds.size(); first += span) {
        const double* end = milliseconds.data() + std::min(first + span, milliseconds.size());
        points.push_back(std::round(summarise({milliseconds.data() + first, end}).mean * 1e5) / 1e5);
    }
    return points;
}

}  // namespace

std::string htmlReport(const RunSummary& summary, const RunRecord& record, const Replay& replay,
                       const io::Scene& scene) {
    constexpr std::size_t kMostPoints = 600;
    const std::size_t span = std::max<std::size_t>((summary.ticks + kMostPoints - 1) / kMostPoints, 1);
    Json series = Json::object();
    for (const PhaseTiming& phase : summary.phases)
        series[std::string(phase.name)] = seriesJson(record.phaseMs(phase.name), span);
    const Json data = {{"scene", titleOf(scene)}, {"machine", toJson(describeMachine())},
                       {"run", toJson(summary)},  {"ticks_per_point", span},
                       {"series", series},        {"replay", toJson(replay, scene)}};
    return page(kRunBody, data, std::string(kPlayerScript) + kRunScript);
}

std::string htmlReport(const SweepResults& results) {
    return page(kSweepBody, toJson(results), kSweepScript);
}

}  // namespace throng::command
