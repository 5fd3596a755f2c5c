// The search of the graph. It runs from the goals back, so that one search serves all who share them.
#pragma once

#include "core/navigation/congestion.hpp"
#include "core/navigation/tiled_mesh.hpp"

namespace throng::detail::nav {

class Landmarks;

/// Tests many items before it visits any, which spares a branch that nothing predicts.
template <class Item, class Test, class Visit>
void forEachWhere(std::span<const Item> items, const Test& passes, const Visit& visit) {
    while (!items.empty()) {
        const std::size_t count = std::min<std::size_t>(items.size(), 64);
        std::uint64_t passed = 0;
        for (std::size_t i = count; i-- > 0;) passed = 2 * passed + (passes(items[i]) ? 1 : 0);
        for (; passed != 0; passed &= passed - 1) visit(items[std::countr_zero(passed)]);
        items = items.subspan(count);
    }
}

/// A mesh, and what else costs follow from.
struct Terrain {
    const TiledMesh& mesh;
    const Congestion* congestion = nullptr;
    const Landmarks* landmarks = nullptr;

    [[nodiscard]] float congestionAlong(Vec3d from, Vec3d to) const {
        return congestion == nullptr ? 0 : congestion->along(from, to);
    }
    /// Of the straight way, or kNoWay.
    [[nodiscard]] float straightCost(const Spot& from, Vec3d to) const {
        const float cost = mesh.straightCost(from, to);
        return cost < kNoWay ? cost + congestionAlong(from.position, to) : cost;
    }
    /// Of the way to a node of the spot's tile that it sees.
    [[nodiscard]] float costToNode(const Spot& from, std::uint32_t node) const {
        const Tile& tile = mesh.tile(from.tile);
        const float cost = tile.costBetween(from.polygon, mesh.layout().inTile(from.tile, from.position),
                                            tile.nodes[node].at);
        return congestion == nullptr
                   ? cost
                   : cost + congestion->along(from.position, mesh.positionOf(from.tile, tile.nodes[node]));
    }
    /// Calls visit(node) on those of its tile that a spot sees.
    template <class Visit>
    void forEachSeen(const Spot& from, const Visit& visit) const {
        const Tile& tile = mesh.tile(from.tile);
        const Point at = mesh.layout().inTile(from.tile, from.position);
        forEachWhere(
            tile.windowsOf(from.polygon),
            [&](const Window& window) { return window.shows(at - tile.nodes[window.node].at); },
            [&](const Window& window) { visit(window.node); });
    }
};

/// Where a search starts, and so a path ends.
struct Seed {
    Spot spot;
    bool isStandIn = false;  ///< as near to a goal as its island gets. No link leads to it
};

/// A point on the way.
struct Waypoint {
    Vec3d position;
    Point room;
    float remaining = 0;          ///< the cost from there on
    std::int32_t link = kNoLink;  ///< that leads on from it, as in PathPoint
    std::int32_t site = -1;
    bool bends = true;  ///< otherwise it only marks where the way leaves a tile
};

/// Sites by priority, with ties to the lower. It is a tournament tree with a leaf for each site, which unlike
/// a heap has no branch to mispredict.
class SiteQueue {
public:
    explicit SiteQueue(Allocator& allocator) : keys_(allocator) {}

    /// Empties it, too.
    void resize(std::size_t sites);
    /// kNoWay if it is empty.
    [[nodiscard]] float least() const {
        return std::bit_cast<float>(static_cast<std::uint32_t>(least_ >> 32));
    }
    /// Adds it, or lowers its priority, which is not negative.
    void raise(std::uint32_t site, float priority) {
        const std::uint64_t key = std::uint64_t{std::bit_cast<std::uint32_t>(priority)} << 32 | site;
        least_ = std::min(least_, key);
        forEachAbove(site, [&](std::size_t place) { keys_[place] = std::min(keys_[place], key); });
    }
    std::uint32_t pop() {
        const auto site = static_cast<std::uint32_t>(least_);
        std::uint64_t key = kEmpty;
        forEachAbove(site, [&](std::size_t place) {
            keys_[place] = key;
            const std::uint64_t* row = &keys_[place / kFanout * kFanout];
            key = std::min(std::min(std::min(row[0], row[1]), std::min(row[2], row[3])),
                           std::min(std::min(row[4], row[5]), std::min(row[6], row[7])));
        });
        least_ = key;
        return site;
    }
    /// `seen` are all that it has held.
    void clear(std::span<const std::uint32_t> seen);

private:
    static constexpr std::uint32_t kFanout = 8;
    static constexpr std::uint64_t kEmpty = std::uint64_t{std::bit_cast<std::uint32_t>(kNoWay)} << 32;

    /// From its leaf up.
    template <class Visit>
    void forEachAbove(std::uint32_t site, const Visit& visit) const {
        for (int level = 0; level < levels_; ++level, site /= kFanout) visit(starts_[level] + site);
    }

    Array<std::uint64_t> keys_;
    std::uint64_t least_ = kEmpty;
    std::array<std::uint32_t, 11> starts_ = {};  ///< of each level's keys
    int levels_ = 0;
};

inline constexpr auto kNoEstimate = [](std::uint32_t /*site*/) {
    return 0.0F;
};  // NOLINT(readability-identifier-naming)

/// Dijkstra's search, or A* if it is given an estimate. After reserve() it allocates nothing.
class Search {
public:
    /// With a share of what a field keeps for each tile and island.
    static constexpr std::size_t kBytesPerSite = 36;

    explicit Search(Allocator& allocator)
        : costs_(allocator), steps_(allocator), seen_(allocator), queue_(allocator) {}

    void reserve(std::size_t sites);
    void clear();

    /// estimate(site) is at most the cost from there to whoever asks.
    template <class Estimate>
    void addSeed(const Terrain& terrain, const Spot& spot, std::uint32_t index, const Estimate& estimate) {
        const std::uint32_t* sites = terrain.mesh.sitesOf(spot.tile);
        terrain.forEachSeen(spot, [&](std::uint32_t node) {
            offer(sites[node], terrain.costToNode(spot, node), {kEnd, index, spot.tile}, estimate);
        });
    }

    /// For a search with no seeds, which takes every link both ways.
    void addSite(std::uint32_t site) { offer(site, 0, {kEnd, 0}, kNoEstimate); }

    /// Settles the next site, and returns it.
    template <class Estimate>
    std::uint32_t settleNext(const Terrain& terrain, std::span<const Seed> seeds, const Estimate& estimate) {
        const TiledMesh& mesh = terrain.mesh;
        const std::uint32_t index = queue_.pop();
        const TiledMesh::Site& site = mesh.sites[index];
        const float cost = costs_[index];
        costs_[index] = -cost;
        Step step = {index, steps_[index].seed};
        // A way that comes to a border goes on across it. The tile that it came by has its own ways round.
        const std::int32_t cameBy = site.tiles[1] >= 0 ? steps_[index].tile : -1;
        for (int which = 0; which < 2 && site.tiles[which] >= 0; ++which) {
            const std::int32_t in = step.tile = site.tiles[which];
            if (in == cameBy) continue;
            const Tile& tile = mesh.tile(in);
            const std::uint32_t* sites = mesh.sitesOf(in);
            const bool isCongested = terrain.congestion != nullptr &&
                                     terrain.congestion->touches(mesh.layout().entries[in].rect.grown(-1));
            const auto isBetter = [&](const Edge& edge) { return cost + edge.cost < costs_[sites[edge.to]]; };
            forEachWhere(tile.edgesOf(site.nodes[which]), isBetter, [&](const Edge& edge) {
                float total = cost + edge.cost;
                if (isCongested) {
                    total += terrain.congestion->along(mesh.positionOf(in, tile.nodes[edge.to]),
                                                       mesh.positionOf(in, tile.nodes[site.nodes[which]]));
                }
                offer(sites[edge.to], total, step, estimate);
            });
        }
        if (site.link >= 0 && (seeds.empty() || !seeds[step.seed].isStandIn)) {
            const Link& link = mesh.plan.links[site.link];
            const bool isFarEnd = link.nodes[1] == index;
            if (isFarEnd || link.twoWay || seeds.empty())
                offer(link.nodes[isFarEnd ? 0 : 1], cost + link.cost, {index | kByLink, step.seed}, estimate);
        }
        return index;
    }

    /// No site that is yet to be settled has a lower priority. It is kNoWay once they all are.
    [[nodiscard]] float frontier() const { return queue_.least(); }
    /// Of the best way yet from a site to a seed.
    [[nodiscard]] float costOf(std::uint32_t site) const { return std::abs(costs_[site]); }
    [[nodiscard]] std::uint32_t seedOf(std::uint32_t site) const { return steps_[site].seed; }

    /// How many waypoints the whole way from a site has.
    [[nodiscard]] std::size_t lengthFrom(std::uint32_t site) const {
        std::size_t count = 2;
        for (; steps_[site].next != kEnd; site = steps_[site].next & ~kByLink) ++count;
        return count;
    }
    /// Writes the way from a site, as far as there is room, and returns the count. The last is the seed if
    /// that is reached.
    std::size_t trace(const TiledMesh& mesh, std::span<const Seed> seeds, std::uint32_t site,
                      std::span<Waypoint> way) const;

private:
    static constexpr std::uint32_t kEnd = ~0U;
    static constexpr std::uint32_t kByLink = 1U << 31;

    struct Step {
        std::uint32_t next, seed;
        std::int32_t tile = -1;  ///< that the way to `next` lies in
    };

    template <class Estimate>
    void offer(std::uint32_t site, float cost, Step step, const Estimate& estimate) {
        if (cost >= costs_[site]) return;
        seen_[seenCount_] = site;
        seenCount_ += costs_[site] == kNoWay ? 1 : 0;
        costs_[site] = cost;
        steps_[site] = step;
        queue_.raise(site, cost + estimate(site));
    }

    Array<float> costs_;  ///< negated once they are settled
    Array<Step> steps_;
    Array<std::uint32_t> seen_;
    std::size_t seenCount_ = 0;
    SiteQueue queue_;
};

/// The place in `way` of the farthest waypoint that it pays to walk straight to. The first is in sight, and
/// the whole way costs `total`. It ignores congestion, which chooses between gates: nobody gains by walking
/// round a queue.
std::size_t farthestShortcut(const TiledMesh& mesh, const Spot& from, float total,
                             std::span<const Waypoint> way);

}  // namespace throng::detail::nav
