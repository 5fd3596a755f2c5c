// Navigation on one thread, beside Recast, Detour and DetourCrowd with cells of the same size.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <numeric>

#include "bench/race.hpp"
#include "tests/navigation/real_levels.hpp"
#include "tests/navigation/walkers.hpp"
#include "tests/support/recast_peer.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::bench {
namespace {

using namespace testing;

Runtime oneThread() { return {.executor = &serialExecutor()}; }

/// The real levels, and then the terrain.
std::optional<Mesh> meshOf(benchmark::State& state) {
    const auto which = static_cast<std::size_t>(state.range(0));
    if (which == 3) return makeTerrain(128);
    std::optional<Mesh> mesh = kNavLevels[which].load();
    if (!mesh) state.SkipWithError(std::string(kNoDataFiles).c_str());
    return mesh;
}

void bake(benchmark::State& state) {
    const std::optional<Mesh> mesh = meshOf(state);
    if (!mesh) return;
    const Level level = makeLevel(*mesh, oneThread());
    const NavMeshStats stats = must(NavMesh::bake(level)).stats();
    const auto ours = [&] {
        must(NavMesh::bake(level));
        return std::size_t{0};
    };
    const auto theirs = [&] {
        const RecastPeer peer(*mesh, {}, NavMeshDef().cellSize);
        return std::size_t{0};
    };
    race(state, static_cast<std::size_t>(stats.area / 1e4), {"throng", ours}, {{"recast", theirs}});
    state.counters["bytes_per_m2"] = static_cast<double>(stats.memoryBytes) / (stats.area / 1e4);
    state.counters["nodes_per_m2"] = stats.nodes / (stats.area / 1e4);
}

/// Between random places that both meshes join.
void paths(benchmark::State& state) {
    const std::optional<Mesh> mesh = meshOf(state);
    if (!mesh) return;
    const Level level = makeLevel(*mesh, oneThread());
    const NavMesh ours = must(NavMesh::bake(level));
    const RecastPeer peer(*mesh, {}, NavMeshDef().cellSize);
    std::vector<Vec3d> spots(4000), from, to;
    must(level.scatter({}, 1, spots));
    for (std::size_t i = 1; i < spots.size(); ++i) {
        if (!hasWay(ours, spots[i - 1], spots[i]) || peer.distance(spots[i - 1], spots[i]) == kNoWay)
            continue;
        from.push_back(spots[i - 1]);
        to.push_back(spots[i]);
    }
    std::vector<float> lengths(from.size());
    const auto own = [&] {
        must(ours.distances(from, to, lengths));
        return std::size_t{0};
    };
    const auto theirs = [&] {
        for (std::size_t i = 0; i < from.size(); ++i) lengths[i] = peer.distance(from[i], to[i]);
        return std::size_t{0};
    };
    race(state, from.size(), {"throng", own}, {{"detour", theirs}});
}

double secondsIn(const World& world, Phase phase) {
    return world.stats().phaseSeconds[static_cast<std::size_t>(phase)];
}

/// 10,000 after one wanderer on the terrain. Ours is the phases `navigation` and `drive`. DetourCrowd is
/// given the target four times a second, and neither avoids nor separates.
void chase(benchmark::State& state) {
    constexpr std::size_t kCount = 10'000;
    const Mesh mesh = makeTerrain(256);
    Walkers walkers(makeLevel(mesh, oneThread()), {.runtime = oneThread()});
    std::vector<Vec3d> feet(kCount);
    must(walkers.world.level().scatter({}, 2, feet));
    walkers.spawn(feet, {.maxWalkSpeed = 400});
    walkers.spawnWanderers(1, {.maxWalkSpeed = 400});
    must(walkers.world.chase(std::span(walkers.characters).first(kCount), walkers.only(kCount)));
    RecastPeer peer(mesh, {.maxWalkSpeed = 400}, NavMeshDef().cellSize);
    peer.addCrowd(feet);

    double own = 0, navigation = 0, movement = 0, theirs = 0;
    for (int tick = 0; state.KeepRunning(); ++tick) {
        walkers.step();
        navigation += secondsIn(walkers.world, Phase::Navigation);
        own += secondsIn(walkers.world, Phase::Navigation) + secondsIn(walkers.world, Phase::Drive);
        movement += secondsIn(walkers.world, Phase::Movement);
        const Vec3d target = walkers.get(&ReadBuffers::feet, kCount);
        const auto start = std::chrono::steady_clock::now();
        if (tick % 15 == 0) peer.chase(target);
        peer.stepCrowd(kTick);
        theirs += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    state.counters["ns"] = own * 1e9 / static_cast<double>(kCount * state.iterations());
    state.counters["x_detour"] = theirs / own;
    state.counters["of_movement"] = navigation / movement;
}

/// 100,000 who are under way are all given a new goal: one for all, or one each.
void newGoals(benchmark::State& state) {
    constexpr std::size_t kCount = 100'000;
    Walkers walkers(makeLevel(makeTerrain(256), oneThread()), {.runtime = oneThread()});
    walkers.spawnWanderers(kCount, {.maxWalkSpeed = 300});
    std::vector<Vec3d> goals(state.range(0) != 0 ? kCount : 1);
    const auto order = [&](std::uint64_t seed) {
        must(walkers.world.level().scatter({}, seed, goals));
        must(walkers.world.navigate(walkers.characters, goals));
    };
    order(3);
    walkers.step(60);
    order(4);
    std::vector<double> ticks;
    while (state.KeepRunning()) {
        walkers.step();
        const auto& phases = walkers.world.stats().phaseSeconds;
        ticks.push_back(std::accumulate(phases.begin(), phases.end(), 0.0));
    }
    std::vector<NavProgress> progress(kCount);
    must(walkers.world.navigation().read(walkers.characters, progress));
    state.counters["waiting"] =
        static_cast<double>(std::ranges::count(progress, NavState::Waiting, &NavProgress::state));
    std::ranges::sort(ticks);
    state.counters["max_over_median"] = ticks.back() / ticks[ticks.size() / 2];
}

/// What each thing adds to the allocator's count, with 20,000 on the terrain.
void memory(benchmark::State& state) {
    constexpr std::size_t kCount = 20'000;
    CountingAllocator allocator;
    const Runtime runtime = {.executor = &serialExecutor(), .allocator = &allocator};
    Walkers walkers(makeLevel(makeTerrain(128), runtime), {.runtime = runtime});
    walkers.spawnWanderers(kCount, {});
    Navigation& navigation = walkers.world.navigation();
    std::vector<Vec3d> goals(kCount);
    must(walkers.world.level().scatter({}, 3, goals));
    const auto measure = [&](const char* name, double items, const auto& change) {
        const auto before = static_cast<double>(allocator.liveBytes);
        change();
        state.counters[name] = (static_cast<double>(allocator.liveBytes) - before) / items;
    };
    // The first `count` share `kinds` goals.
    const auto send = [&](std::size_t count, std::size_t kinds, int ticks) {
        std::vector<Vec3d> given(count);
        for (std::size_t i = 0; i < count; ++i) given[i] = goals[i % kinds];
        must(walkers.world.navigate(std::span(walkers.characters).first(count), given));
        walkers.step(ticks);
    };
    while (state.KeepRunning()) {
        must(walkers.world.seek(walkers.characters, goals));
        walkers.step(30);
        const NavMeshStats mesh = must(NavMesh::bake(walkers.world.level())).stats();
        measure("mesh_m2", mesh.area / 1e4, [&] { must(navigation.bake({0, 1})); });
        measure("character", kCount, [&] { send(8, 1, 2); });
        measure("field_node", 16.0 * mesh.nodes, [&] { send(std::size_t{17} * 8, 17, 2); });
        measure("searching_character", kCount, [&] { send(17 * 8 + 1, kCount, 2); });
        measure("goal", kCount, [&] { send(kCount, kCount, 0); });
        measure("links_character", kCount, [&] {
            must(
                navigation.setLinks(std::array{NavLink{.from = goals[0], .to = goals[1], .optional = true}}));
            walkers.step();
        });
        const std::vector<Character> body = {walkers.spawn({goals[0]}, {.solid = true})[0]};
        walkers.step(30);
        must(walkers.world.navigate(body, std::span(goals).last(1)));
        measure("bodies_character", kCount, [&] { walkers.step(); });
        measure("congestion", 1, [&] { walkers.step(70); });
    }
}

BENCHMARK(bake)->DenseRange(0, 3)->UseManualTime()->Iterations(3)->Unit(benchmark::kMillisecond);
BENCHMARK(paths)->DenseRange(0, 3)->UseManualTime()->Iterations(9)->Unit(benchmark::kMillisecond);
BENCHMARK(chase)->Iterations(300)->Unit(benchmark::kMillisecond);
BENCHMARK(memory)->Iterations(1)->Unit(benchmark::kMillisecond);
BENCHMARK(newGoals)->DenseRange(0, 1)->Iterations(120)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace throng::bench
