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
            done_ == 0 ? at.x + at.y : std::ranges::min(std::span(distances_[site]).first(done_));
        farthest_[groupOf_[site]] = std::max(farthest_[groupOf_[site]], {apart, site});
    }
    search_.clear();
    for (const auto& [apart, site] : farthest_) {
        if (apart > -kNoWay) search_.addSite(site);
    }
}

void Landmarks::advanceTo(std::uint64_t work) {
    while (!isReady()) {
        for (; search_.frontier() < kNoWay; ++work_) {
            if (work_ >= work) return;
            search_.settleNext({mesh_}, {}, kNoEstimate);
        }
        for (std::uint32_t site = 0; site < distances_.size(); ++site)
            distances_[site][done_] = search_.costOf(site) == kNoWay ? 0 : search_.costOf(site);
        if (++done_ < kCount) plantNext();
    }
    Allocator& allocator = distances_.get_allocator().host();
    search_ = Search(allocator);
    groupOf_ = Array<std::uint32_t>(allocator);
}

}  // namespace throng::detail::nav
