#include "core/navigation/field.hpp"

namespace throng::detail::nav {
namespace {

/// In settled sites.
constexpr std::uint32_t kWorkOfASeed = 4;

}  // namespace

void CostField::start(const TiledMesh& mesh, const FieldRecord& record, std::size_t targets) {
    version_ = 0;
    const std::size_t islands = mesh.islandBounds.size();
    search_.clear();
    search_.reserve(mesh.sites.size());
    seeds_.clear();
    nextInTile_.clear();
    islands_.clear();
    reserveFor(seeds_, targets + islands);
    reserveFor(nextInTile_, targets + islands);
    reserveFor(islands_, islands);
    reserveFor(standIns_, islands);
    firstInTile_.assign(mesh.layout().entries.size(), -1);
    hasWay_.assign(islands, 0);
    standIns_.assign(record.hasStandIns ? islands : 0, {});
    work_ = 0;
    targetsDone_ = tilesDone_ = islandsDone_ = 0;
    isSeeded_ = false;
    version_ = record.version;
}

void CostField::plant(const Terrain& terrain, const Seed& seed) {
    const auto index = static_cast<std::int32_t>(seeds_.size());
    seeds_.push_back(seed);
    nextInTile_.push_back(seed.spot ? std::exchange(firstInTile_[seed.spot.tile], index) : -1);
    if (seed.spot) search_.addSeed(terrain, seed.spot, index, kNoEstimate);
    work_ += kWorkOfASeed;
}

void CostField::plantTarget(const Terrain& terrain, const Target& target) {
    const Spot spot = target.isGone ? Spot{} : terrain.mesh.layout().locate(target.point);
    plant(terrain, {spot});
    if (spot && std::exchange(hasWay_[terrain.mesh.islandOf(spot)], 1) == 0)
        islands_.push_back(terrain.mesh.islandOf(spot));
}

void CostField::considerStandIns(const TiledMesh& mesh, std::int32_t tile, std::span<const Target> targets) {
    const Layout& layout = mesh.layout();
    const Layout::Entry& entry = layout.entries[tile];
    // Of very many targets, an even sample will do.
    constexpr std::size_t kMostTargets = 256;
    const Vec3d center = {(entry.rect.minX + entry.rect.maxX) / 2, (entry.rect.minY + entry.rect.maxY) / 2,
                          0};
    const Target* nearest = nullptr;
    for (std::size_t i = 0; i < targets.size(); i += targets.size() / kMostTargets + 1) {
        if (targets[i].isGone) continue;
        if (nearest == nullptr ||
            groundDistance(targets[i].point, center) < groundDistance(nearest->point, center))
            nearest = &targets[i];
    }
    work_ += 1 + static_cast<std::uint32_t>(std::min(targets.size(), kMostTargets) / 32 +
                                            entry.shape->polygons.size() / 8);
    if (nearest == nullptr) return;
    const Point at = layout.inTile(tile, nearest->point);
    const double least = std::sqrt(entry.rect.distanceSquared(nearest->point));
    for (std::uint32_t i = 0; i < entry.shape->polygons.size(); ++i) {
        const std::uint32_t island = mesh.islandOf(tile, i);
        StandIn& best = standIns_[island];
        if (hasWayFrom(island) || least >= best.distance) continue;
        const Trapezoid& polygon = entry.shape->polygons[i];
        const Spot spot = layout.spotAt(tile, i, polygon.inside(polygon.nearest(at), 4 * kSlop));
        const double distance = length(spot.position - nearest->point);
        if (distance < best.distance) best = {spot, distance};
    }
}

bool CostField::growTo(const Terrain& terrain, std::span<const Target> targets, std::uint32_t work) {
    const TiledMesh& mesh = terrain.mesh;
    while (!isSeeded_) {
        if (work_ >= work) return false;
        if (targetsDone_ < targets.size()) {
            plantTarget(terrain, targets[targetsDone_++]);
            if (targetsDone_ == targets.size()) mesh.spreadOverLinks(islands_, hasWay_, true);
        } else if (!standIns_.empty() && tilesDone_ < firstInTile_.size()) {
            considerStandIns(mesh, static_cast<std::int32_t>(tilesDone_++), targets);
        } else if (islandsDone_ < standIns_.size()) {
            if (const Spot& spot = standIns_[islandsDone_++].spot) plant(terrain, {spot, true});
        } else {
            isSeeded_ = true;
            ++work_;
        }
    }
    for (; work_ < work && search_.frontier() < kNoWay; ++work_)
        search_.settleNext(terrain, seeds_, kNoEstimate);
    return search_.frontier() == kNoWay;
}

CostField::Choice CostField::chooseFrom(const Terrain& terrain, const Spot& from) const {
    const TiledMesh& mesh = terrain.mesh;
    const Tile& tile = mesh.tile(from.tile);
    const std::uint32_t* sites = mesh.sitesOf(from.tile);
    const float leastCost = static_cast<float>(tile.shape->leastCost) * kPerCost;
    const Point at = mesh.layout().inTile(from.tile, from.position);
    Choice choice;
    for (const Window& window : tile.windowsOf(from.polygon)) {
        const Point offset = at - tile.nodes[window.node].at;
        const std::uint32_t site = sites[window.node];
        float cost = offset.length() * leastCost + search_.costOf(site);
        cost = window.shows(offset) ? cost : kNoWay;
        if (!tile.shape->hasOneCost && cost < choice.cost)
            cost = terrain.costToNode(from, window.node) + search_.costOf(site);
        choice.site = cost < choice.cost ? static_cast<std::int32_t>(site) : choice.site;
        choice.cost = std::min(cost, choice.cost);
    }
    if (choice.site >= 0) choice.seed = search_.seedOf(choice.site);

    // A seed in this tile needs no node, if it is in sight. They are tried from the nearest out.
    const std::uint32_t island = mesh.islandOf(from);
    for (std::pair<double, std::int32_t> tried = {-1, 0};;) {
        std::pair<double, std::int32_t> next = {choice.cost / leastCost + 1, -1};
        for (std::int32_t i = firstInTile_[from.tile]; i >= 0; i = nextInTile_[i]) {
            const std::pair candidate = {groundDistance(from.position, seeds_[i].spot.position), i};
            if (candidate > tried && candidate < next && mesh.islandOf(seeds_[i].spot) == island)
                next = candidate;
        }
        if (next.second < 0) break;
        const float cost = terrain.straightCost(from, seeds_[next.second].spot.position);
        if (cost < kNoWay && cost <= choice.cost + 1) {
            choice = {cost, -1, static_cast<std::uint32_t>(next.second)};
            break;
        }
        tried = next;
    }
    choice.isFinal = choice.cost <= search_.frontier();
    return choice;
}

}  // namespace throng::detail::nav
