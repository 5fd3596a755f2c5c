#include "core/navigation/search.hpp"

namespace throng::detail::nav {

void SiteQueue::resize(std::size_t sites) {
    decltype(starts_) starts = {};
    int levels = 0;
    std::size_t size = 0;
    do {
        starts[levels++] = static_cast<std::uint32_t>(size);
        sites = (sites + kFanout - 1) / kFanout;
        size += sites * kFanout;
    } while (sites > 1);
    keys_.assign(size, kEmpty);
    least_ = kEmpty;
    starts_ = starts;
    levels_ = levels;
}

void SiteQueue::clear(std::span<const std::uint32_t> seen) {
    if (std::exchange(least_, kEmpty) == kEmpty) return;
    for (const std::uint32_t site : seen)
        forEachAbove(site, [&](std::size_t place) { keys_[place] = kEmpty; });
}

void Search::reserve(std::size_t sites) {
    if (costs_.size() >= sites) return;
    clear();
    queue_.resize(sites);
    seen_.resize(sites + 1);
    steps_.resize(sites);
    costs_.resize(sites, kNoWay);
}

void Search::clear() {
    const std::span seen(seen_.data(), std::exchange(seenCount_, 0));
    for (const std::uint32_t site : seen) costs_[site] = kNoWay;
    queue_.clear(seen);
}

std::size_t Search::trace(const TiledMesh& mesh, std::span<const Seed> seeds, std::uint32_t site,
                          std::span<Waypoint> way) const {
    std::size_t count = 0;
    while (count < way.size()) {
        const TiledMesh::Site& at = mesh.sites[site];
        const Node& node = mesh.nodeOf(at);
        const Step step = steps_[site];
        const bool takesLink = step.next != kEnd && (step.next & kByLink) != 0;
        way[count++] = {mesh.positionOf(at.tiles[0], node),
                        node.room,
                        costOf(site),
                        takesLink ? mesh.plan.links[at.link].index : kNoLink,
                        static_cast<std::int32_t>(site),
                        takesLink || node.kind == NodeKind::Corner || node.kind == NodeKind::CostCorner};
        if (step.next == kEnd) {
            if (count < way.size()) way[count++] = {seeds[step.seed].spot.position};
            break;
        }
        site = step.next & ~kByLink;
    }
    return count;
}

std::size_t farthestShortcut(const TiledMesh& mesh, const Spot& from, float total,
                             std::span<const Waypoint> way) {
    const auto pays = [&](std::size_t index) {
        // Costs that vary are sampled, so equal ways differ a little.
        return mesh.straightCost(from, way[index].position) <= (total - way[index].remaining) * 1.005F + 1;
    };
    std::size_t good = 0;
    for (;;) {
        std::size_t bad = good;
        while (bad + 1 < way.size() && !way[bad].bends) ++bad;
        if (bad == good) return good;
        if (pays(bad)) {
            // Seen from here, the way may not bend at that corner after all.
            if (bad + 1 == way.size() || way[bad].link != kNoLink || !pays(bad + 1)) return bad;
            good = bad + 1;
            continue;
        }
        while (bad - good > 1) {
            const std::size_t middle = (good + bad) / 2;
            (pays(middle) ? good : bad) = middle;
        }
        return good;
    }
}

}  // namespace throng::detail::nav
