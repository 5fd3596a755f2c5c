#include "core/navigation/search.hpp"

namespace throng::detail::nav {

void SiteHeap::reserve(std::size_t sites) {
    keys_.reserve(sites);
    if (places_.size() < sites) places_.resize(sites, kUnseen);
}

void SiteHeap::raise(std::uint32_t site, float priority) {
    const std::uint64_t key = std::uint64_t{std::bit_cast<std::uint32_t>(priority)} << 32 | site;
    if (places_[site] < 0) keys_.push_back(key);
    std::size_t place = places_[site] < 0 ? keys_.size() - 1 : places_[site];
    for (; place > 0 && keys_[(place - 1) / 2] > key; place = (place - 1) / 2)
        put(place, keys_[(place - 1) / 2]);
    put(place, key);
}

std::uint32_t SiteHeap::pop() {
    const auto site = static_cast<std::uint32_t>(keys_[0]);
    const std::uint64_t key = keys_.back();
    const std::size_t size = keys_.size() - 1;
    // The gap sinks to a leaf with no branch to mispredict, and the last key rises from there.
    std::size_t place = 0;
    for (std::size_t child = 1; child < size; child = 2 * place + 1) {
        child += keys_[child + 1] < keys_[child] && child + 1 < size ? 1 : 0;
        put(std::exchange(place, child), keys_[child]);
    }
    for (; place > 0 && keys_[(place - 1) / 2] > key; place = (place - 1) / 2)
        put(place, keys_[(place - 1) / 2]);
    put(place, key);
    keys_.pop_back();
    places_[site] = kSettled;
    return site;
}

void SiteHeap::clear(std::span<const std::uint32_t> seen) {
    keys_.clear();
    for (const std::uint32_t site : seen) places_[site] = kUnseen;
}

void Search::reserve(std::size_t sites) {
    if (costs_.size() >= sites) return;
    heap_.reserve(sites);
    seen_.reserve(sites);
    steps_.resize(sites);
    costs_.resize(sites, kNoWay);
}

void Search::clear() {
    for (const std::uint32_t site : seen_) costs_[site] = kNoWay;
    heap_.clear(seen_);
    seen_.clear();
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
                        costs_[site],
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
