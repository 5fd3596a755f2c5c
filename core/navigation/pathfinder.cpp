#include "core/navigation/pathfinder.hpp"

namespace throng::detail::nav {

void Pathfinder::reserve(const TiledMesh& mesh, std::size_t goals) {
    search_.reserve(mesh.sites.size());
    exits_.reserve(mesh.mostWindows);
    // It is never touched beyond the longest way.
    way_.reserve(mesh.sites.size() + 1);
    islands_.reserve(mesh.islandBounds.size());
    if (isListed_.size() < mesh.islandBounds.size()) isListed_.resize(mesh.islandBounds.size(), 0);
    seeds_.reserve(goals);
}

void Pathfinder::explore(const TiledMesh& mesh, const Spot& from) {
    for (const std::uint32_t island : islands_) isListed_[island] = 0;
    islands_.assign(1, mesh.islandOf(from));
    isListed_[islands_[0]] = 1;
    mesh.spreadOverLinks(islands_, isListed_, false);
}

Rect Pathfinder::bounds(const TiledMesh& mesh) const {
    Rect all;
    for (const std::uint32_t island : islands_) all = all.joined(mesh.islandBounds[island]);
    return all;
}

bool Pathfinder::plantSeeds(const TiledMesh& mesh, const Spot& from, std::span<const Vec3d> goals) {
    explore(mesh, from);
    seeds_.clear();
    bool arrives = false;
    for (const Vec3d goal : goals) {
        const Spot spot = mesh.layout().locate(goal);
        seeds_.push_back({spot && reaches(mesh, spot.tile, spot.polygon) ? spot : Spot{}});
        arrives = arrives || seeds_.back().spot;
    }
    return arrives;
}

void Pathfinder::plantStandIn(const TiledMesh& mesh, std::span<const Vec3d> goals) {
    Reach reach = {.tiles = bounds(mesh).grown(-1)};
    std::size_t best = 0;
    for (std::size_t i = 0; i < goals.size(); ++i) {
        const Spot spot = mesh.layout().nearest(
            goals[i], reach,
            [&](std::int32_t tile, std::uint32_t polygon) { return reaches(mesh, tile, polygon); });
        if (!spot || length(spot.position - goals[i]) >= reach.across) continue;
        reach.across = length(spot.position - goals[i]);
        seeds_[std::exchange(best, i)] = {};
        seeds_[i] = {spot};
    }
}

Pathfinder::Way Pathfinder::find(const Terrain& terrain, const Spot& from, std::span<const Vec3d> goals,
                                 const Wishes& wishes) {
    const TiledMesh& mesh = terrain.mesh;
    Way way = {.cost = kNoWay, .arrives = plantSeeds(mesh, from, goals)};
    if (!way.arrives && !wishes.wantsPartial) return {};
    if (!way.arrives) plantStandIn(mesh, goals);
    double nearest = kHuge;
    for (std::uint32_t i = 0; i < seeds_.size(); ++i) {
        if (!seeds_[i].spot) continue;
        const double distance = groundDistance(from.position, seeds_[i].spot.position);
        const bool isNearest = distance < nearest;
        nearest = std::min(nearest, distance);
        // The graph finds any other, by way of the tile's border.
        if (seeds_[i].spot.tile != from.tile && !isNearest) continue;
        const float cost = terrain.straightCost(from, seeds_[i].spot.position);
        if (cost >= way.cost) continue;
        way.cost = cost;
        way.goal = i;
    }

    std::int32_t first = -1;
    if (way.cost > nearest * mesh.leastCost * 1.001 + 1) {
        exits_.clear();
        Landmarks::Distances own;
        own.fill(Landmarks::kMostUnits);
        terrain.forEachSeen(from, [&](std::uint32_t node) {
            const Exit& exit =
                exits_.emplace_back(Exit{mesh.sitesOf(from.tile)[node], terrain.costToNode(from, node)});
            if (terrain.landmarks != nullptr) terrain.landmarks->addWay(own, exit.site, exit.cost);
        });
        const Point start = {static_cast<float>(from.position.x - mesh.center.x),
                             static_cast<float>(from.position.y - mesh.center.y)};
        const auto estimate = [&](std::uint32_t site) {
            const float straight = (mesh.sites[site].at - start).length() * mesh.leastCost;
            return wishes.greed * (terrain.landmarks == nullptr
                                       ? straight
                                       : std::max(straight, terrain.landmarks->bound(site, own)));
        };
        search_.clear();
        for (std::uint32_t i = 0; i < seeds_.size(); ++i) {
            if (seeds_[i].spot) search_.addSeed(terrain, seeds_[i].spot, i, estimate);
        }
        for (; search_.frontier() < way.cost; ++way.work) {
            const std::uint32_t site = search_.settleNext(terrain, seeds_, estimate);
            if (mesh.sites[site].tiles[0] != from.tile && mesh.sites[site].tiles[1] != from.tile) continue;
            const auto exit = std::ranges::find(exits_, site, &Exit::site);
            if (exit == exits_.end() || search_.costOf(site) + exit->cost >= way.cost) continue;
            way.cost = search_.costOf(site) + exit->cost;
            way.goal = search_.seedOf(site);
            first = static_cast<std::int32_t>(site);
        }
    }
    if (way.cost == kNoWay) return {.work = way.work};
    way_.assign(1, {seeds_[way.goal].spot.position});
    if (first >= 0) {
        way_.resize(search_.lengthFrom(first));
        search_.trace(mesh, seeds_, first, way_);
        way_.resize(straighten(terrain, from, way.cost, way_.size(), wishes.mostPoints));
    }
    way.points = way_;
    way.end = seeds_[way.goal].spot.position;
    return way;
}

std::size_t Pathfinder::straighten(const Terrain& terrain, Spot from, float total, std::size_t count,
                                   std::size_t limit) {
    std::size_t kept = 0;
    for (std::size_t next = 0; next < count && kept < limit; ++next) {
        const bool isOverLink = kept > 0 && way_[kept - 1].link != kNoLink;
        if (!isOverLink)
            next += farthestShortcut(terrain.mesh, from, total, std::span(way_).subspan(next, count - next));
        const Waypoint& point = way_[kept++] = way_[next];
        total = point.remaining;
        if (point.site >= 0) from = terrain.mesh.spotOf(terrain.mesh.sites[point.site]);
    }
    return kept;
}

}  // namespace throng::detail::nav
