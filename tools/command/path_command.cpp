#include "tools/command/path_command.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "throng/errors.hpp"
#include "throng/io/path_file.hpp"
#include "throng/io/simulation.hpp"
#include "throng/nav_mesh.hpp"
#include "tools/command/formats/text.hpp"
#include "tools/command/output_file.hpp"
#include "tools/command/stopwatch.hpp"
#include "tools/command/workers.hpp"

namespace throng::command {
namespace {

struct FoundPaths {
    double bakeMs = 0, queryUs = 0;
    NavMeshStats stats;
    std::vector<float> lengths;
    std::vector<PathPoint> points;  ///< of the one path that --from and --to ask for
};

Result<io::PathQueries> queriesOf(const PathOptions& options) {
    if (options.queries) return io::loadPathQueries(*options.queries);
    if (options.from.empty()) return invalid("give --from and --to, or --queries; see 'throng path --help'");
    for (const auto& [name, numbers] : {std::pair("--from", &options.from), std::pair("--to", &options.to)}) {
        if (numbers->size() != 3)
            return invalid(name, " has ", counted(numbers->size(), "number"), "; it must be X,Y,Z");
    }
    return io::PathQueries{{{options.from[0], options.from[1], options.from[2]}},
                           {{options.to[0], options.to[1], options.to[2]}}};
}

Result<std::vector<PathPoint>> pointsOf(const NavMesh& mesh, const io::PathQueries& query) {
    Path path;
    THRONG_TRY(mesh.findPaths(query.from, query.to, {&path, 1}));
    std::vector<PathPoint> points(path.pointCount);
    THRONG_TRY(mesh.findPaths(query.from, query.to, {&path, 1}, points));
    return points;
}

std::string pathsAsJson(const FoundPaths& found) {
    using Json = nlohmann::ordered_json;
    const auto thousandths = [](double value) { return std::round(value * 1000) / 1000 + 0.0; };
    Json report = {{"bake_ms", found.bakeMs},
                   {"query_us", found.queryUs},
                   {"lengths", Json::array()},
                   {"tiles", found.stats.tiles},
                   {"polygons", found.stats.polygons},
                   {"area_m2", thousandths(found.stats.area / 1e4)},
                   {"memory_bytes", found.stats.memoryBytes}};
    for (const float length : found.lengths)
        report["lengths"].push_back(length == kNoWay ? Json() : Json(thousandths(length)));
    for (const auto& [at, link] : found.points)
        report["points"].push_back({thousandths(at.x), thousandths(at.y), thousandths(at.z)});
    return report.dump(2) + '\n';
}

std::string pathsAsText(const FoundPaths& found, bool isOne) {
    std::string text = fmt::format("baked {} m² into {} in {:.1f} ms; it takes {} KiB\n",
                                   grouped(static_cast<std::uint64_t>(found.stats.area / 1e4)),
                                   counted(found.stats.polygons, "polygon"), found.bakeMs,
                                   grouped(found.stats.memoryBytes / 1024));
    const auto tenths = [](double value) { return fmt::format("{:.1f}", std::round(value * 10) / 10 + 0.0); };
    if (!isOne) {
        TextTable table({"query", "length cm"});
        for (std::size_t i = 0; i < found.lengths.size(); ++i)
            table.add(
                {std::to_string(i + 1), found.lengths[i] == kNoWay ? "no way" : tenths(found.lengths[i])});
        return text + fmt::format("{:.1f} µs a query\n\n", found.queryUs) + table.text();
    }
    if (found.points.empty())
        return text + "there is no way: the start is not on ground that the walker can stand on\n";
    text += found.lengths[0] == kNoWay ? "there is no way; this leads as near as it can\n\n"
                                       : "the way is " + tenths(found.lengths[0]) + " cm long\n\n";
    TextTable table({"x", "y", "z", "<then"});
    for (const auto& [at, link] : found.points)
        table.add({tenths(at.x), tenths(at.y), tenths(at.z),
                   link == kNoLink     ? ""
                   : link == kDropLink ? "drop"
                                       : fmt::format("link {}", link)});
    return text + table.text();
}

}  // namespace

Status findPaths(const PathOptions& options) {
    const Result<io::PathQueries> queries = queriesOf(options);
    THRONG_TRY(queries.status());
    SceneOptions choice = options.scene;
    choice.needsCrowd = false;
    Result<io::Scene> scene = chooseScene(choice);
    THRONG_TRY(scene.status());
    if (scene->recording) return invalid("'throng path' takes a scene or a level, not a recording");
    const Result<std::unique_ptr<Executor>> workers = startWorkers(options.threads);
    THRONG_TRY(workers.status());
    scene->world.runtime = {.executor = workers->get(), .isa = options.isa};
    const Result<Level> level = io::makeLevel(*scene);
    THRONG_TRY(level.status());

    CharacterDef walker = options.walker;
    walker.halfHeight = std::max(walker.halfHeight, walker.radius);
    const Stopwatch baking;
    Result<NavMesh> mesh = NavMesh::bake(*level, walker, scene->navigation.meshDef());
    THRONG_TRY(mesh.status());
    FoundPaths found = {.bakeMs = baking.milliseconds(),
                        .stats = mesh->stats(),
                        .lengths = std::vector<float>(queries->from.size())};
    const Stopwatch asking;
    THRONG_TRY(mesh->distances(queries->from, queries->to, found.lengths));
    if (!found.lengths.empty())
        found.queryUs = asking.milliseconds() * 1000 / static_cast<double>(found.lengths.size());
    if (!options.queries) {
        Result<std::vector<PathPoint>> points = pointsOf(*mesh, *queries);
        THRONG_TRY(points.status());
        found.points = *std::move(points);
    }
    return writeStandardOutput(options.json ? pathsAsJson(found) : pathsAsText(found, !options.queries));
}

}  // namespace throng::command
