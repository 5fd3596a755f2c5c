// The whole tick of the battle, against itself: on more threads, and at another size. And how large a siege
// fits a frame.
#include <algorithm>
#include <chrono>
#include <cstring>

#include "bench/race.hpp"
#include "tests/support/must.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/io/scene_file.hpp"
#include "throng/io/simulation.hpp"
#include "tools/command/profile/scaling.hpp"
#include "tools/command/sweep/size_search.hpp"
#include "tools/command/sweep/trial.hpp"

namespace throng::bench {
namespace {

using namespace testing;

/// By then everyone has joined the battle.
constexpr int kWarmUpTicks = 240;

Executor& twoThreads() {
    static const std::unique_ptr<Executor> executor = must(makeTbbExecutor(2));
    return *executor;
}

io::Simulation start(io::Scene scene, std::size_t characters, const Runtime& runtime,
                     int ticks = kWarmUpTicks) {
    must(io::scaleCrowds(scene, characters));
    scene.world.runtime = runtime;
    io::Simulation simulation = must(io::Simulation::start(scene));
    for (int tick = 0; tick < ticks; ++tick) must(simulation.tick());
    return simulation;
}

Runner ticking(std::string name, io::Simulation& simulation, std::size_t ticks) {
    return {std::move(name), [&simulation, ticks] {
                for (std::size_t tick = 0; tick < ticks; ++tick) must(simulation.tick());
                return std::size_t{0};
            }};
}

void threads(benchmark::State& state) {
    const auto characters = static_cast<std::size_t>(state.range(0));
    const std::size_t ticks =
        std::max<std::size_t>(50'000 / characters, 2);  // so that a turn has warm caches
    io::Simulation two = start(io::defaultScene(), characters, {&twoThreads()});
    io::Simulation one = start(io::defaultScene(), characters, {&serialExecutor()});
    race(state, ticks * characters, ticking("", two, ticks), {ticking("one_thread", one, ticks)});
}

void million(benchmark::State& state) {
    io::Simulation large = start(io::defaultScene(), 1'000'000, {&twoThreads()});
    io::Simulation small = start(io::defaultScene(), 100'000, {&twoThreads()});
    race(state, 1'000'000, ticking("", large, 1), {ticking("tenth", small, 10)});
}

/// As `throng profile --scaling` measures and models it.
void scaling(benchmark::State& state) {
    constexpr std::uint64_t kTicks = 260;
    io::Scene scene = io::defaultScene();
    must(io::scaleCrowds(scene, static_cast<std::size_t>(state.range(0))));
    for ([[maybe_unused]] auto run : state) {
        const command::Scaling result = must(command::measureScaling(scene, kWarmUpTicks, kTicks));
        const command::TaskCosts tick = result.model(16)->tick();
        state.counters["serial_share"] = tick.serialShare();
        state.counters["barriers"] = tick.barriers;
        state.counters["modelled_16"] = tick.speedUp();
        state.counters["modelled_2"] = result.model(2)->tick().speedUp();
        if (const std::optional<double> real = result.twoThreadSpeedUp()) state.counters["real_2"] = *real;
    }
}

/// The heap's own allocator asks for huge pages, so a second run counts the allocations.
void steadiness(benchmark::State& state) {
    constexpr std::size_t kCharacters = 20'000;
    constexpr int kSettlingTicks = 1200;
    io::Simulation timed = start(io::defaultScene(), kCharacters, {&twoThreads()});
    std::vector<double> seconds;
    for ([[maybe_unused]] auto tick : state) {
        const auto before = std::chrono::steady_clock::now();
        must(timed.tick());
        seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - before).count());
    }
    std::ranges::sort(seconds);
    state.counters["p99_over_median"] = seconds[seconds.size() * 99 / 100] / seconds[seconds.size() / 2];

    CountingAllocator allocator;
    io::Simulation counted =
        start(io::defaultScene(), kCharacters, {&twoThreads(), &allocator}, kSettlingTicks);
    int allocatingTicks = 0;
    for (std::size_t tick = 0; tick < seconds.size(); ++tick) {
        const std::size_t before = allocator.allocations;
        must(counted.tick());
        allocatingTicks += allocator.allocations != before ? 1 : 0;
    }
    state.counters["allocating_ticks"] = allocatingTicks;
}

/// Without the level's. The argument is whether it is the battle, or wanderers with only movement and the
/// octree.
void memory(benchmark::State& state) {
    constexpr std::size_t kCharacters = 100'000;
    io::Scene scene = io::defaultScene();
    if (state.range(0) == 0)
        scene = {.level = scene.level, .crowds = {{.count = 1, .orders = {io::Drive::Wander}}}};
    must(io::scaleCrowds(scene, kCharacters));
    const std::size_t level = must(Piece::bake(must(io::makeLevelMesh(scene)).triangles())).memoryBytes();
    for ([[maybe_unused]] auto run : state) {
        CountingAllocator allocator;
        const io::Simulation simulation = start(scene, kCharacters, {&twoThreads(), &allocator});
        state.counters["bytes"] = static_cast<double>(allocator.liveBytes - level) / kCharacters;
    }
}

/// The most whose median tick fits a 60 Hz frame on two threads, as `throng sweep` finds it.
void siege(benchmark::State& state) {
    // By then the gate has fallen and the army has closed up. A wave of each side comes in the timed ticks.
    constexpr std::uint64_t kSettlingTicks = 1800, kTicks = 240;
    const io::Scene scene = must(io::loadScene(THRONG_SCENES_DIR "/siege.toml"));
    for ([[maybe_unused]] auto run : state) {
        command::SizeSearch search(1000.0 / 60, kMaxCharacters);
        while (const std::optional<std::size_t> size = search.next()) {
            const command::Setup setup = {2, bestIsa(), scene.mask->mask.width, scene.mask->mask.height};
            const command::SweepRow row =
                must(command::runTrial(scene, {setup, size, kSettlingTicks, kTicks}));
            if (!search.note(*size, row.run.tick.median)) continue;
            state.counters["characters"] = static_cast<double>(row.run.characters);
            state.counters["p99_ms"] = row.run.tick.p99;
        }
    }
}

/// The floor for other kernels: `ns` is for each of `bytes`, half of them read and half written.
void copying(benchmark::State& state) {
    const auto bytes = static_cast<std::size_t>(state.range(0));
    std::vector<char> from(bytes / 2, 1), to(bytes / 2);
    const auto copy = [&] {
        benchmark::DoNotOptimize(std::memcpy(to.data(), from.data(), to.size()));
        return std::size_t{0};
    };
    race(state, bytes, {"", copy}, {});
    state.counters["bytes"] = static_cast<double>(bytes);
}

BENCHMARK(copying)->RangeMultiplier(4)->Range(1 << 20, 1 << 26)->Iterations(30);
BENCHMARK(threads)->Arg(100)->Arg(1000)->Arg(10'000)->Arg(100'000)->Iterations(30);
BENCHMARK(million)->Iterations(15);
BENCHMARK(scaling)->Arg(20'000)->Arg(100'000)->Iterations(1);
BENCHMARK(steadiness)->Iterations(1000);
BENCHMARK(siege)->Iterations(1);
BENCHMARK(memory)->ArgName("battle")->Arg(0)->Arg(1)->Iterations(1);

}  // namespace
}  // namespace throng::bench
