// The queries of a mesh, in batches.
#include "throng/nav_mesh.hpp"

#include <atomic>

#include "core/level/batch_checks.hpp"
#include "core/navigation/builder.hpp"
#include "core/navigation/missing_links.hpp"
#include "core/navigation/pathfinder.hpp"
#include "throng/random.hpp"

namespace throng::detail::nav {
namespace {

Status checkCount(std::string_view what, std::size_t size, std::size_t queries) {
    if (size == queries) return {};
    return invalid("there are ", size, " ", what, " for ", queries, " queries");
}

Status checkPairs(Strided<const Vec3d> from, Strided<const Vec3d> to, std::size_t results) {
    THRONG_TRY(checkCount("goals", to.size(), from.size()));
    THRONG_TRY(checkCount("places for results", results, from.size()));
    THRONG_TRY(checkPositions("start ", from));
    return checkPositions("goal ", to);
}

/// Calls answer(index, pathfinder) for each query, in parallel.
template <class Answer>
Status forEachQuery(const MeshPtr& mesh, std::size_t count, const Answer& answer) {
    if (!mesh) return invalid("the navigation mesh has been moved from");
    constexpr std::size_t kGrain = 8;
    const Context& context = mesh->context;
    Array<Owned<Pathfinder>> finders(context.allocator);
    const auto tasks = std::min<std::size_t>((count + kGrain - 1) / kGrain, context.executor.threadCount());
    while (finders.size() < tasks) finders.push_back(mesh->borrowPathfinder());
    std::atomic<std::size_t> next = 0;
    context.forEachTask(tasks, [&](std::size_t task) {
        for (std::size_t first = 0; (first = next.fetch_add(kGrain)) < count;) {
            for (std::size_t i = first; i < std::min(first + kGrain, count); ++i) answer(i, *finders[task]);
        }
    });
    for (Owned<Pathfinder>& finder : finders) mesh->returnPathfinder(std::move(finder));
    return {};
}

bool isReachable(const TiledMesh& mesh, Vec3d origin, Pathfinder& finder, Vec3d from, Vec3d to) {
    const Spot start = mesh.layout().locateFeet(from - origin), goal = mesh.layout().locate(to - origin);
    if (!start || !goal) return false;
    finder.explore(mesh, start);
    return finder.reaches(mesh, goal.tile, goal.polygon);
}

/// Calls add(point) on each of the path's points.
template <class Add>
Path findPath(const TiledMesh& mesh, Vec3d origin, Pathfinder& finder, Vec3d from, Vec3d to,
              bool wantsPartial, const Add& add) {
    const Spot start = mesh.layout().locateFeet(from - origin);
    if (!start) return {};
    const Vec3d goal = to - origin;
    const Pathfinder::Way way =
        finder.find({mesh, nullptr, mesh.landmarks.get()}, start, {&goal, 1}, {.wantsPartial = wantsPartial});
    Vec3d last = start.position;
    double distance = 0;
    add(PathPoint{last + origin});
    for (const Waypoint& point : way.points) {
        distance += groundDistance(std::exchange(last, point.position), point.position);
        add(PathPoint{last + origin, point.link});
    }
    return {way.arrives, static_cast<float>(distance), static_cast<std::uint32_t>(way.points.size() + 1)};
}

NavPoint toNavPoint(Vec3d origin, const Spot& spot) {
    return spot ? NavPoint{spot.position + origin, true} : NavPoint{};
}

Spot randomSpot(const TiledMesh& mesh, Pathfinder& finder, const Spot& from, double radius,
                std::uint64_t key) {
    constexpr std::uint64_t kTries = 256;
    finder.explore(mesh, from);
    const Rect bounds = finder.bounds(mesh).shared(Rect::around(from.position, radius));
    const Layout& layout = mesh.layout();
    Vec3d point;
    for (std::uint64_t draw = 0; draw < 3 * kTries; draw += 3) {
        point = {bounds.minX + (bounds.maxX - bounds.minX) * randomUnit(key, draw),
                 bounds.minY + (bounds.maxY - bounds.minY) * randomUnit(key, draw + 1), from.position.z};
        const std::int32_t tile = groundDistance(point, from.position) <= radius ? layout.tileAt(point) : -1;
        if (tile < 0) continue;
        const TileShape& shape = *layout.entries[tile].shape;
        const Point at = layout.inTile(tile, point);
        Spot chosen;
        std::uint64_t storeys = 0;
        for (const std::uint16_t polygon : shape.band(shape.bandOf(at.y))) {
            if (!shape.polygons[polygon].holds(at) || !finder.reaches(mesh, tile, polygon)) continue;
            ++storeys;
            if (randomBits(randomBits(key, draw + 2), storeys) % storeys == 0)
                chosen = layout.spotAt(tile, polygon, at);
        }
        if (chosen) return chosen;
    }
    // So little of the area can be reached.
    const Spot nearest = layout.nearest(point, {}, [&](std::int32_t tile, std::uint32_t polygon) {
        return finder.reaches(mesh, tile, polygon);
    });
    return groundDistance(nearest.position, from.position) <= radius ? nearest : from;
}

}  // namespace
}  // namespace throng::detail::nav

namespace throng {

using namespace detail;

Result<NavMesh> NavMesh::bake(const Level& level, const CharacterDef& walker, const NavMeshDef& def) {
    return guarded([&]() -> Result<NavMesh> {
        if (!level.state_) return invalid("the level has been moved from");
        THRONG_TRY(validate(walker));
        const Context& context = level.state_->context();
        const Result<nav::MeshOptions> options = nav::MeshOptions::from(def, context.allocator);
        THRONG_TRY(options.status());
        const auto baked =
            nav::bakeMesh(context, {*level.state_, *options, {nav::Walker::of(walker), *options}});
        THRONG_TRY(baked.status());
        nav::TiledMesh& mesh = **baked;
        THRONG_TRY(nav::checkHasFloor(mesh));
        nav::MissingLinks missing(options->links, context.allocator);
        missing.lookIn(mesh);
        THRONG_TRY(missing.check({}));
        mesh.landmarks = makeOwned<nav::Landmarks>(context.allocator, mesh, context.allocator);
        mesh.landmarks->advanceTo(std::numeric_limits<std::uint64_t>::max());
        return NavMesh(*baked, {});
    });
}

Status NavMesh::findPaths(Strided<const Vec3d> from, Strided<const Vec3d> to, Strided<Path> paths,
                          Strided<PathPoint> points) const {
    return guarded([&]() -> Status {
        THRONG_TRY(nav::checkPairs(from, to, paths.size()));
        const std::size_t share = from.empty() ? 0 : points.size() / from.size();
        if (share * from.size() != points.size())
            return invalid(from.size(), " paths cannot share ", points.size(), " points equally");
        return nav::forEachQuery(mesh_, from.size(), [&](std::size_t i, nav::Pathfinder& finder) {
            std::size_t count = 0;
            paths.set(
                i, nav::findPath(*mesh_, origin_, finder, from[i], to[i], true, [&](const PathPoint& point) {
                    if (count < share) points.set(i * share + count++, point);
                }));
        });
    });
}

Status NavMesh::distances(Strided<const Vec3d> from, Strided<const Vec3d> to, Strided<float> lengths) const {
    return guarded([&]() -> Status {
        THRONG_TRY(nav::checkPairs(from, to, lengths.size()));
        return nav::forEachQuery(mesh_, from.size(), [&](std::size_t i, nav::Pathfinder& finder) {
            const Path path =
                nav::findPath(*mesh_, origin_, finder, from[i], to[i], false, [](const PathPoint&) {});
            lengths.set(i, path.arrives ? path.length : kNoWay);
        });
    });
}

Status NavMesh::reachable(Strided<const Vec3d> from, Strided<const Vec3d> to, Strided<bool> answers) const {
    return guarded([&]() -> Status {
        THRONG_TRY(nav::checkPairs(from, to, answers.size()));
        return nav::forEachQuery(mesh_, from.size(), [&](std::size_t i, nav::Pathfinder& finder) {
            answers.set(i, nav::isReachable(*mesh_, origin_, finder, from[i], to[i]));
        });
    });
}

Status NavMesh::nearestPoints(Strided<const Vec3d> points, float range, Strided<NavPoint> nearest) const {
    return guarded([&]() -> Status {
        THRONG_TRY(checkRange("the range", range, 0, kNoWay));
        THRONG_TRY(nav::checkCount("places for results", nearest.size(), points.size()));
        THRONG_TRY(checkPositions("point ", points));
        return nav::forEachQuery(mesh_, points.size(), [&](std::size_t i, nav::Pathfinder&) {
            nearest.set(i, nav::toNavPoint(
                               origin_, mesh_->layout().nearest(points[i] - origin_, {range, range, range})));
        });
    });
}

Status NavMesh::randomPoints(Strided<const Vec3d> from, float radius, std::uint64_t seed,
                             Strided<NavPoint> points) const {
    return guarded([&]() -> Status {
        THRONG_TRY(checkRange("the radius", radius, 0, kNoWay));
        THRONG_TRY(nav::checkCount("places for results", points.size(), from.size()));
        THRONG_TRY(checkPositions("start ", from));
        return nav::forEachQuery(mesh_, from.size(), [&](std::size_t i, nav::Pathfinder& finder) {
            const nav::Spot start = mesh_->layout().locateFeet(from[i] - origin_);
            points.set(i, nav::toNavPoint(origin_, start ? nav::randomSpot(*mesh_, finder, start, radius,
                                                                           randomBits(seed, i))
                                                         : start));
        });
    });
}

Status NavMesh::walkStraight(Strided<const Vec3d> from, Strided<const Vec3d> to,
                             Strided<NavPoint> ends) const {
    return guarded([&]() -> Status {
        THRONG_TRY(nav::checkPairs(from, to, ends.size()));
        return nav::forEachQuery(mesh_, from.size(), [&](std::size_t i, nav::Pathfinder&) {
            const nav::Spot start = mesh_->layout().locateFeet(from[i] - origin_);
            if (!start) return ends.set(i, {from[i], false});
            const nav::Walk walk = mesh_->walk(start, to[i] - origin_);
            ends.set(i, {walk.end.position + origin_, walk.arrives});
        });
    });
}

NavMeshStats NavMesh::stats() const { return mesh_ ? mesh_->stats() : NavMeshStats{}; }

Status NavMesh::readPolygons(Strided<NavPolygon> polygons) const {
    return guarded([&]() -> Status {
        if (polygons.size() != stats().polygons)
            return invalid("there is room for ", polygons.size(), " polygons, but the mesh has ",
                           stats().polygons);
        for (std::size_t count = 0, tile = 0; count < polygons.size(); ++tile) {
            const auto index = static_cast<std::int32_t>(tile);
            const nav::TileShape& shape = *mesh_->layout().entries[tile].shape;
            for (std::uint32_t i = 0; i < shape.polygons.size(); ++i) {
                const auto [a, b, c, d] = shape.polygons[i].corners();
                const auto place = [&](nav::Point at) {
                    return mesh_->layout().spotAt(index, i, at).position + origin_;
                };
                polygons.set(count++, {place(a), place(b), place(c), place(d), mesh_->islandOf(index, i)});
            }
        }
        return {};
    });
}

}  // namespace throng
