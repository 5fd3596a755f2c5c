// What the other modes, moving ground and streaming cost on one thread, each beside a plainer way in the same
// run.
#include <benchmark/benchmark.h>

#include <string>

#include "bench/race.hpp"
#include "tests/support/crowd.hpp"

namespace throng::bench {
namespace {

using namespace testing;

constexpr std::size_t kCrowdSize = 10000;
constexpr int kSettlingTicks = 90;

WorldDef onOneThread(Isa isa = Isa::Auto) { return {.runtime = {.executor = &serialExecutor(), .isa = isa}}; }

void followInput(void* /*context*/, const CustomBatch& batch) {
    for (std::size_t i = 0; i < batch.inputs.size(); ++i)
        batch.velocities[i] = batch.inputs[i] * batch.maxSpeeds[i];
}

/// Wanderers who take the modes in turn, so that every vector holds them all. Swimmers are those in the
/// quarter of the level that is flooded.
Crowd makeCrowd(const Mesh& mesh, const std::vector<MovementMode>& modes, Isa isa = Isa::Auto) {
    Crowd crowd(mesh, onOneThread(isa));
    crowd.spawnWanderers(kCrowdSize, CharacterDef::thirdPerson());
    const CustomMode custom = must(crowd.world.addMode({followInput}));
    const Boundsd bounds = crowd.world.level().bounds();
    for (std::size_t i = 0; i < kCrowdSize; ++i) {
        const MovementMode mode = modes[i % modes.size()];
        must(mode == MovementMode::Custom ? crowd.world.setMode(crowd.only(i), custom)
                                          : crowd.world.setMode(crowd.only(i), mode));
    }
    if (modes.size() > 1)
        must(
            crowd.world.setVolumes(std::vector<Volume>{{{bounds.min, bounds.center() + Vec3d{0, 0, 1000}}}}));
    crowd.step(kSettlingTicks);
    return crowd;
}

/// Reports the movement phase's ns a character for ours, and how many times as long the other's takes.
template <class Prepare>
void raceMovement(benchmark::State& state, Crowd& ours, const std::string& otherName, Crowd& other,
                  const Prepare& prepare) {
    constexpr int kTicks = 20;
    const auto takeTurn = [&](Crowd& crowd) {
        double seconds = 0;
        for (int tick = 0; tick < kTicks; ++tick) {
            if (&crowd == &ours) prepare();
            crowd.step();
            seconds += crowd.world.stats().phaseSeconds[static_cast<std::size_t>(Phase::Movement)];
        }
        return seconds;
    };
    double own = 0;
    double others = 0;
    for ([[maybe_unused]] auto turn : state) {
        own += takeTurn(ours);
        others += takeTurn(other);
    }
    state.counters["ns"] = 1e9 * own / static_cast<double>(state.iterations() * kTicks * kCrowdSize);
    state.counters["x_" + otherName] = others / own;
}

Mesh levelFor(const benchmark::State& state) {
    return state.range(0) == 0 ? makeFlatGrid() : makeTerrain(256);
}

void mixedModes(benchmark::State& state) {
    const std::vector<MovementMode> modes = {MovementMode::Walking, MovementMode::Flying,
                                             MovementMode::NavWalking, MovementMode::Floating,
                                             MovementMode::Custom};
    const Mesh mesh = levelFor(state);
    Crowd widest = makeCrowd(mesh, modes);
    Crowd scalar = makeCrowd(mesh, modes, Isa::Scalar);
    raceMovement(state, widest, "scalar", scalar, [] {});
    if (widest.world.stateHash() != scalar.world.stateHash()) state.SkipWithError("the results differ");
}

void navWalking(benchmark::State& state) {
    const Mesh mesh = levelFor(state);
    Crowd nav = makeCrowd(mesh, {MovementMode::NavWalking});
    Crowd walking = makeCrowd(mesh, {MovementMode::Walking});
    raceMovement(state, nav, "walking", walking, [] {});
}

void riders(benchmark::State& state) {
    const Mesh mesh = levelFor(state);
    Crowd riding = makeCrowd(mesh, {MovementMode::Walking});
    Crowd still = makeCrowd(mesh, {MovementMode::Walking});
    const Placement ground = riding.get(&ReadBuffers::floors).placement;
    double ticks = 0;
    raceMovement(state, riding, "still", still, [&] {
        ++ticks;
        must(riding.world.level().move(ground, {{ticks, 0, 0}, yawBy(ticks / 100)}));
    });
}

/// A whole tick in which one of 10,000 pieces is removed and one of 8,000 triangles is added, beside a quiet
/// one.
void streaming(benchmark::State& state) {
    constexpr int kSide = 100;
    const Piece tile = bakeBlock({0, 0, -20}, {500, 500, 0});
    const Piece large = must(Piece::bake(makeTerrain(62).triangles()));
    Level level = must(Level::create(onOneThread().runtime));
    for (int row = 0; row < kSide; ++row) {
        for (int column = 0; column < kSide; ++column)
            must(level.add(tile, {{{500.0 * column, 500.0 * row, 0}}}));
    }
    Crowd crowd(std::move(level), onOneThread());
    crowd.spawnWanderers(kCrowdSize, CharacterDef::thirdPerson());
    crowd.step(kSettlingTicks);
    const PlacementDef underfoot = {{{25000, 25000, -1 - large.bounds().max.z}}};
    Placement attached = must(crowd.world.level().add(large, underfoot));
    const auto tick = [&] {
        crowd.step();
        return std::size_t{0};
    };
    const auto swapAndTick = [&] {
        must(crowd.world.level().remove(attached));
        attached = must(crowd.world.level().add(large, underfoot));
        return tick();
    };
    race(state, kCrowdSize, {"changed", swapAndTick}, {{"quiet", tick, [&] { crowd.step(30); }}});
}

void onBothLevels(benchmark::internal::Benchmark* added) {
    added->ArgName("terrain")->Arg(0)->Arg(1)->Iterations(12)->Unit(benchmark::kMillisecond);
}

BENCHMARK(mixedModes)->Apply(onBothLevels);
BENCHMARK(navWalking)->Apply(onBothLevels);
BENCHMARK(riders)->Apply(onBothLevels);
BENCHMARK(streaming)->Iterations(40)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace throng::bench
