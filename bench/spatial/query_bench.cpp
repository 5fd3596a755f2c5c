#include <algorithm>
#include <numeric>

#include "bench/spatial/peers.hpp"
#include "tests/support/must.hpp"

namespace throng::bench {
namespace {

using testing::must;

constexpr std::size_t kQueries = 100'000;

/// Points and queries in Morton order. The queries are 100,000 consecutive points of the set.
struct Arena {
    std::vector<Vec3> points;
    std::vector<Vec3> queries;
    Octree tree = serialTree();

    Arena(Crowd crowd, std::size_t count) : points(inMortonOrder(makeCrowd(crowd, count))), queries(points) {
        queries.resize(kQueries);
        must(tree.rebuild({points}));
    }
};

/// Holds 16 points, the one at its centre included.
float radiusFor16(Crowd crowd) { return crowd == Crowd::Cube ? 154 : 440; }

std::size_t totalOf(const Status& status, const HitLists& hits) {
    must(status);
    std::size_t total = 0;
    for (std::size_t query = 0; query < hits.size(); ++query) total += hits[query].size();
    return total;
}

struct Rows {
    std::vector<std::uint32_t> found, ids;
    std::vector<float> distances;

    Rows(std::size_t queries, int count) : found(queries), ids(queries * count), distances(ids.size()) {}
    NearestBuffers buffers() { return {found, ids, distances}; }
    [[nodiscard]] std::size_t totalAfter(const Status& status) const {
        must(status);
        return std::accumulate(found.begin(), found.end(), std::size_t{0});
    }
};

void radius(benchmark::State& state, Crowd crowd) {
    const Arena arena(crowd, state.range(0));
    std::vector<Sphere> spheres;
    spheres.reserve(kQueries);
    for (const Vec3 query : arena.queries) spheres.push_back({query, radiusFor16(crowd)});
    HitLists hits;
    race(state, kQueries, {"", [&] { return totalOf(arena.tree.findInSpheres(spheres, hits), hits); }},
         {nanoflannRadius(arena.points, arena.queries, radiusFor16(crowd))});
}

void raceNearest(benchmark::State& state, const Arena& arena) {
    Rows rows(kQueries, 10);
    race(state, kQueries,
         {"", [&] { return rows.totalAfter(arena.tree.findNearest(arena.queries, {10}, rows.buffers())); }},
         {nanoflannNearest(arena.points, arena.queries, 10)});
}

void nearest10(benchmark::State& state, Crowd crowd) { raceNearest(state, Arena(crowd, state.range(0))); }

/// The same search with the queries in random order, so that none can share work.
void scatteredNearest10(benchmark::State& state) {
    Arena arena(Crowd::Plain, state.range(0));
    arena.queries = makeCrowd(Crowd::Plain, state.range(0));
    arena.queries.resize(kQueries);
    raceNearest(state, arena);
}

/// Everyone's nearest others within 6 m, as avoidance asks.
void neighbors(benchmark::State& state, int count) {
    const Arena arena(Crowd::Plain, state.range(0));
    Rows rows(arena.points.size(), count);
    race(state, arena.points.size(),
         {"", [&] { return rows.totalAfter(arena.tree.findNeighbors({count, 600}, rows.buffers())); }}, {});
}

void pairs(benchmark::State& state) {
    const Arena arena(Crowd::Plain, state.range(0));
    HitLists hits;
    race(state, arena.points.size(), {"", [&] { return totalOf(arena.tree.findPairs(200, hits), hits); }},
         {});
}

/// Level rays and sweeps of 50 m from each character, in random directions.
void casts(benchmark::State& state, Extent swept) {
    Arena arena(Crowd::Plain, state.range(0));
    const Extent character = Extent::capsule(34, 88);
    must(arena.tree.rebuild({.positions = arena.points,
                             .extents = Strided<const Extent>::repeat(character, arena.points.size())}));
    testing::Dice dice(3);
    std::vector<Ray> rays;
    std::vector<std::uint32_t> shooters;
    for (const Vec3 origin : arena.queries) {
        shooters.push_back(static_cast<std::uint32_t>(rays.size()));
        rays.push_back({origin, dice.within({1, 1, 0}), 5000, swept});
    }
    std::vector<RayHit> hits(kQueries);
    const auto cast = [&] {
        must(arena.tree.cast(rays, hits, {.ignoredIds = shooters}));
        return static_cast<std::size_t>(std::ranges::count_if(hits, &RayHit::operator bool));
    };
    race(state, kQueries, {"", cast}, {});
}

BENCHMARK_CAPTURE(radius, cube, Crowd::Cube)->Apply(atBothSizes);
BENCHMARK_CAPTURE(radius, plain, Crowd::Plain)->Apply(atBothSizes);
BENCHMARK_CAPTURE(nearest10, cube, Crowd::Cube)->Apply(atBothSizes);
BENCHMARK_CAPTURE(nearest10, plain, Crowd::Plain)->Apply(atBothSizes);
BENCHMARK(scatteredNearest10)->Apply(atBothSizes);
BENCHMARK_CAPTURE(neighbors, 6, 6)->Apply(atBothSizes);
BENCHMARK_CAPTURE(neighbors, 10, 10)->Apply(atBothSizes);
BENCHMARK(pairs)->Apply(atBothSizes);
BENCHMARK_CAPTURE(casts, ray, Extent{})->Apply(atBothSizes);
BENCHMARK_CAPTURE(casts, capsule, Extent::capsule(34, 88))->Apply(atBothSizes);

}  // namespace
}  // namespace throng::bench
