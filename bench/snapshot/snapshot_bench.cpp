// Saving and restoring 100,000 characters in memory, beside one memcpy of as many bytes. Each follows a tick,
// which leaves the caches as a game would.
#include <cstring>

#include "bench/race.hpp"
#include "tests/support/must.hpp"
#include "throng/io/simulation.hpp"

namespace throng::bench {
namespace {

using testing::must;

constexpr std::size_t kCharacters = 100'000;

io::Simulation warmScene(bool isBattle, Executor& executor) {
    io::Scene scene = io::defaultScene();
    if (!isBattle) scene = {.level = scene.level, .crowds = {{.count = 1, .orders = {io::Drive::Wander}}}};
    must(io::scaleCrowds(scene, kCharacters));
    scene.world.runtime.executor = &executor;
    scene.tickRate = 15;
    io::Simulation simulation = must(io::Simulation::start(scene));
    while (simulation.ticksDone() < 60) must(simulation.tick());  // by then everyone has joined the battle
    return simulation;
}

/// The arguments are whether it is the battle, whether it restores, and whether it has every core.
void snapshotInMemory(benchmark::State& state) {
    io::Simulation simulation =
        warmScene(state.range(0) != 0, state.range(2) != 0 ? defaultExecutor() : serialExecutor());
    World& world = simulation.world();
    Snapshot snapshot = must(Snapshot::create());
    must(snapshot.save(world));
    const auto ours = [&] {
        must(state.range(1) != 0 ? snapshot.restore(world) : snapshot.save(world));
        return std::size_t{0};
    };
    // The battle's state grows a little, so the peer has room to follow.
    std::vector<char> from(2 * snapshot.bytes(), 1), to(from.size());
    const auto copy = [&] {
        benchmark::DoNotOptimize(std::memcpy(to.data(), from.data(), std::min(snapshot.bytes(), to.size())));
        return std::size_t{0};
    };
    const auto step = [&] { must(world.step(1.0F / 60)); };
    race(state, kCharacters, {"throng", ours, step}, {{"memcpy", copy, step}});
    state.counters["bytes"] = static_cast<double>(snapshot.bytes()) / kCharacters;
}

BENCHMARK(snapshotInMemory)
    ->ArgsProduct({{0, 1}, {0, 1}, {0, 1}})
    ->ArgNames({"battle", "restore", "threaded"})
    ->Iterations(15)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace throng::bench
