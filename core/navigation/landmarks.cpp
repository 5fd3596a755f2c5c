#include "core/navigation/landmarks.hpp"

namespace throng::detail::nav {

Landmarks::Landmarks(const TiledMesh& mesh, Allocator& allocator)
    : mesh_(mesh),
      distances_(mesh.sites.size(), allocator),
      search_(allocator),
      groupOf_(mesh.sites.size(), allocator),
      farthest_(allocator) {
    for (std::size_t i = 0; i < groupOf_.size(); ++i)
        groupOf_[i] = mesh.islandOf(mesh.sites[i].tiles[0], mesh.nodeOf(mesh.sites[i]).polygon);
    DisjointSets groups(mesh.islandBounds.size(), allocator);
    for (const Link& link : mesh.plan.links) groups.join(groupOf_[link.nodes[0]], groupOf_[link.nodes[1]]);
    farthest_.resize(groups.number());
    for (std::uint32_t& group : groupOf_) group = groups.numberOf(group);
    search_.reserve(mesh.sites.size());
    plantNext();
}

void Landmarks::plantNext() {
    std::ranges::fill(farthest_, std::pair(-kNoWay, 0U));
    for (std::uint32_t site = 0; site < groupOf_.size(); ++site) {
        const Point at = mesh_.sites[site].at;
        const float apart =
            done_ == 0 ? at.x + at.y
                       : static_cast<float>(std::ranges::min(std::span(distances_[site]).first(done_)));
        // A corner sees only some ways, and so is the last choice.
        const bool isCorner = mesh_.nodeOf(mesh_.sites[site]).kind == NodeKind::Corner;
        farthest_[groupOf_[site]] = std::max(farthest_[groupOf_[site]],
                                             {isCorner ? std::numeric_limits<float>::lowest() : apart, site});
    }
    search_.clear();
    for (const auto& [apart, site] : farthest_) {
        if (apart > -kNoWay) search_.addSite(site);
    }
}

void Landmarks::reachCorners() {
    const Terrain terrain = {mesh_};
    for (std::uint32_t site = 0; site < distances_.size(); ++site) {
        if (mesh_.nodeOf(mesh_.sites[site]).kind != NodeKind::Corner) continue;
        const Spot spot = mesh_.spotOf(mesh_.sites[site]);
        Distances own = distances_[site];
        terrain.forEachSeen(spot, [&](std::uint32_t node) {
            addWay(own, mesh_.sitesOf(spot.tile)[node], terrain.costToNode(spot, node));
        });
        distances_[site] = own;
    }
}

void Landmarks::advanceTo(std::uint64_t work) {
    while (!isReady()) {
        for (; search_.frontier() < kNoWay; ++work_) {
            if (work_ >= work) return;
            search_.settleNext({mesh_}, {}, kNoEstimate);
        }
        // No two sites are further apart than twice the farthest from any one.
        for (std::uint32_t site = 0; done_ == 0 && site < distances_.size(); ++site) {
            if (search_.costOf(site) < kNoWay)
                unit_ = std::max(unit_, search_.costOf(site) * (2.0F / kMostUnits));
        }
        for (std::uint32_t site = 0; site < distances_.size(); ++site)
            distances_[site][done_] = unitsOf(search_.costOf(site));
        ++done_ < kCount ? plantNext() : reachCorners();
    }
    Allocator& allocator = distances_.get_allocator().host();
    search_ = Search(allocator);
    groupOf_ = Array<std::uint32_t>(allocator);
}

}  // namespace throng::detail::nav
