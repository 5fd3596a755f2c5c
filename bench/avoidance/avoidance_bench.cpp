// Avoidance with its neighbour search on one thread, beside DetourCrowd; and what sleep and casts cost.
#include <benchmark/benchmark.h>

#include <chrono>
#include <cmath>

#include "bench/avoidance/detour_crowd.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/must.hpp"
#include "tests/support/pedestrians.hpp"
#include "tests/support/runtimes.hpp"
#include "tests/support/watch.hpp"
#include "throng/geometry.hpp"

namespace throng::bench {
namespace {

using namespace testing;

constexpr int kSide = 100;
constexpr float kSpacing = 200;
constexpr float kFieldHalfSize = kSide * kSpacing / 2 + 2000;
constexpr int kSettlingTicks = 60;
constexpr int kTimedTicks = 120;

/// 4 m^2 each, listed row by row, every one on a heading of its own.
std::vector<AvoidanceAgent> makeStrollers() {
    Dice dice(1);
    std::vector<AvoidanceAgent> agents;
    for (int row = 0; row < kSide; ++row) {
        for (int column = 0; column < kSide; ++column) {
            const auto place = [&](int cell) {
                return static_cast<float>((cell - kSide / 2.0) * kSpacing + dice.between(-65, 65));
            };
            const auto heading = static_cast<float>(radians(dice.between(0, 360)));
            agents.push_back({.feet = {place(row), place(column), kFloorGap},
                              .wish = Vec3{std::cos(heading), std::sin(heading), 0} * kStroll,
                              .maxSpeed = kStroll});
        }
    }
    return agents;
}

template <class Work>
double secondsFor(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The share of its wished way that the average agent has made.
template <class FeetOf>
double progressOf(const std::vector<AvoidanceAgent>& start, const FeetOf& feetOf) {
    double sum = 0;
    for (std::size_t i = 0; i < start.size(); ++i) sum += dot(feetOf(i) - start[i].feet, start[i].wish);
    return sum /
           (static_cast<double>(start.size()) * kStroll * kStroll * (kSettlingTicks + kTimedTicks) * kTick);
}

/// `alone` is the Avoidance class with the moves that follow. `phase` is a world's avoidance, and `tick` its
/// whole step, with movement and the octree. Each is in nanoseconds an agent. The class and DetourCrowd
/// decide in every step, and the world at `rate`.
void strolling(benchmark::State& state, Isa isa, float rate) {
    const Runtime runtime = {.executor = &serialExecutor(), .isa = isa};
    const std::vector<AvoidanceAgent> start = makeStrollers();
    const std::size_t count = start.size();
    std::vector<AvoidanceAgent> agents = start;
    Avoidance avoidance = must(Avoidance::create(runtime));
    const auto stepAlone = [&] {
        must(avoidance.steer(agents, kTick, {&agents[0].velocity, count, sizeof(AvoidanceAgent)}));
        for (AvoidanceAgent& agent : agents) agent.feet = agent.feet + agent.velocity * kTick;
    };

    Crowd crowd(makeFloor(kFieldHalfSize), {.runtime = runtime, .avoidanceRate = rate});
    std::vector<Vec3d> feet(count);
    for (std::size_t i = 0; i < count; ++i) feet[i] = onFloor(start[i].feet.x, start[i].feet.y);
    must(crowd.world.requestVelocity(crowd.spawn(feet, kStroller),
                                     {&start[0].wish, count, sizeof(AvoidanceAgent)}));
#if defined(THRONG_WITH_DETOUR)
    DetourCrowd detour(start, kFieldHalfSize);
    for (int tick = 0; tick < kSettlingTicks; ++tick) detour.step(kTick);
    double theirs = 0;
#endif
    for (int tick = 0; tick < kSettlingTicks; ++tick) stepAlone();
    crowd.step(kSettlingTicks);

    double alone = 0;
    double phase = 0;
    double tick = 0;
    while (state.KeepRunning()) {
        const double seconds = secondsFor(stepAlone);
        state.SetIterationTime(seconds);
        alone += seconds;
        tick += secondsFor([&] { crowd.step(); });
        phase += crowd.world.stats().phaseSeconds[static_cast<std::size_t>(Phase::Avoidance)];
#if defined(THRONG_WITH_DETOUR)
        theirs += secondsFor([&] { detour.step(kTick); });
#endif
    }
    const double toNanoseconds = 1e9 / static_cast<double>(count * kTimedTicks);
    state.counters["alone_ns"] = alone * toNanoseconds;
    state.counters["phase_ns"] = phase * toNanoseconds;
    state.counters["tick_ns"] = tick * toNanoseconds;
    const std::vector<Snapshot> ends = crowd.read();
    state.counters["progress"] = progressOf(start, [&](std::size_t i) { return narrowed(ends[i].feet); });
#if defined(THRONG_WITH_DETOUR)
    state.counters["detour_ns"] = theirs * toNanoseconds;
    state.counters["detour_progress"] =
        progressOf(start, [&](std::size_t i) { return detour.feet(static_cast<int>(i)); });
    state.counters["x_alone"] = theirs / alone;
    state.counters["x_phase"] = theirs / phase;
    state.counters["x_tick"] = theirs / tick;
#endif
}

/// The whole step of 50,000 avoiders on the terrain, of whom the given share in a thousand wander and the
/// rest stand, beside that of as many who all wander.
void standing(benchmark::State& state) {
    constexpr std::size_t kCount = 50'000;
    static const Mesh terrain = makeTerrain(448);  // 4 m^2 each
    Crowd stands(terrain, {.runtime = {&serialExecutor()}}), walks(terrain, {.runtime = {&serialExecutor()}});
    for (Crowd* crowd : {&stands, &walks}) crowd->spawnWanderers(kCount, kStroller);
    const auto idle = std::span(stands.characters).subspan(kCount / 1000 * state.range(0));
    const Vec3 none;
    must(stands.world.holdInput(idle, Strided<const Vec3>::repeat(none, idle.size())));
    for (Crowd* crowd : {&stands, &walks}) crowd->step(5 * kSettlingTicks);
    double standingSeconds = 0, walkingSeconds = 0;
    while (state.KeepRunning()) {
        standingSeconds += secondsFor([&] { stands.step(8); });
        walkingSeconds += secondsFor([&] { walks.step(8); });
    }
    state.counters["ns"] = standingSeconds * 1e9 / (8.0 * kCount * static_cast<double>(state.iterations()));
    state.counters["of_walking"] = standingSeconds / walkingSeconds;
}

/// A thousand pedestrians leave a room by four doors. It is timed from 5 to 15 s, as jupedsim_room.py is.
void evacuation(benchmark::State& state) {
    Crowd crowd = Experiment{}.fillRoom(4, {&serialExecutor()});
    crowd.step(5 * 60);
    while (state.KeepRunning()) crowd.step(60);
}

/// A million wanderers on a plain, of whom a region that moves at 600 cm/s keeps one in a hundred awake.
void mostlyAsleep(benchmark::State& state) {
    Crowd crowd(makeFloor(1e5), {.runtime = {&serialExecutor()}});
    crowd.spawnWanderers(1'000'000, {});
    crowd.step(3);
    const double allAwake = secondsFor([&] { crowd.step(); });
    double x = 0;
    const auto step = [&] {
        must(crowd.world.setActivation({std::vector{ActiveRegion::sphere({x += 10, 0, 0}, 11284)}}));
        crowd.step();
    };
    for (int tick = 0; tick < kSettlingTicks; ++tick) step();
    double seconds = 0;
    while (state.KeepRunning()) seconds += secondsFor(step);
    state.counters["asleep"] = crowd.world.stats().asleep;
    state.counters["x_all_awake"] = allAwake * static_cast<double>(state.iterations()) / seconds;
}

/// Nearly level casts, 50 m long, from head height over the 136k-triangle terrain.
void casts(benchmark::State& state, float radius, float halfHeight) {
    const Level level = makeLevel(makeTerrain(256), {&serialExecutor()});
    std::vector<Vec3d> feet(10000);
    must(level.scatter({}, 1, feet));
    Dice dice(1);
    std::vector<Cast> batch(feet.size());
    for (std::size_t i = 0; i < feet.size(); ++i) {
        const auto heading = static_cast<float>(radians(dice.between(0, 360)));
        batch[i] = {feet[i] + Vec3d{0, 0, 170},
                    {std::cos(heading), std::sin(heading), -0.05F},
                    5000,
                    radius,
                    halfHeight};
    }
    std::vector<CastHit> hits(batch.size());
    while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(batch.size())))
        must(level.cast(batch, hits));
}

BENCHMARK(standing)->Arg(0)->Arg(1)->Arg(10)->Iterations(10)->Unit(benchmark::kMillisecond);
BENCHMARK(evacuation)->Iterations(10)->Unit(benchmark::kMillisecond);
BENCHMARK(mostlyAsleep)->Iterations(kTimedTicks)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(casts, ray, 0, 0);
BENCHMARK_CAPTURE(casts, capsule, 34, 88);

const bool registered = [] {
    for (const Isa isa : supportedIsas()) {
        for (const auto& [prefix, rate] :
             {std::pair{"strolling/", 1 / kTick}, {"strollingInTurns/", kDefaultAvoidanceRate}}) {
            benchmark::RegisterBenchmark((prefix + std::string(name(isa))).c_str(), strolling, isa, rate)
                ->UseManualTime()
                ->Iterations(kTimedTicks)
                ->Unit(benchmark::kMillisecond);
        }
    }
    return true;
}();

}  // namespace
}  // namespace throng::bench
