// What proximity triggers and attack slots cost on one thread, by the time of a step's effects phase.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "tests/abilities/battlefield.hpp"

namespace throng::bench {
namespace {

using testing::Battlefield;

constexpr int kArmy = 20'000;
constexpr double kNanoseconds = 1e9;

/// In rows of 140 along +X.
std::vector<Vec3d> ranksOf(int count, Vec3d corner, double spacing) {
    std::vector<Vec3d> feet(count);
    for (int i = 0; i < count; ++i) {
        const int rank = i / 140, file = i % 140;
        feet[i] = corner + testing::at(spacing * rank, spacing * file);
    }
    return feet;
}

Battlefield fieldWith(const Rules& rules) {
    Battlefield field(testing::makeFloor(1e5), {.runtime = {&serialExecutor()}});
    testing::must(field.abilities().define(rules));
    return field;
}

double effectsSeconds(const Battlefield& field) {
    return field.world.stats().phaseSeconds[static_cast<int>(Phase::Effects)];
}

double medianOf(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// An army bites once a second whoever is within 150 cm: by a trigger, by picking five times a second, and by
/// picking in every step, which is as prompt as the trigger. `idle` is the phase with no ability granted.
void proximity(benchmark::State& state, int foes, double foesX) {
    const AreaDef area = {.radius = 150, .allegiance = Allegiance::Foes};
    const auto polling = [&](const char* name, float seconds) {
        return AbilityDef{
            .name = name,
            .activatesOnGrant = true,
            .steps = {{steps::Wait{seconds / 2, seconds}},
                      {steps::Require{{.forbidden = {"Resting"}}}, AbilityStep::OnFailure::SkipRest},
                      {steps::Pick{area}, AbilityStep::OnFailure::SkipRest},
                      {steps::Activate{"bite"}, AbilityStep::OnFailure::Continue}},
            .rounds = 0};
    };
    const Rules polled = {.effects = {testing::granting("rest", "Resting", 1)},
                          .abilities = {{.name = "bite", .cooldown = "rest", .steps = {{steps::Commit{}}}},
                                        polling("polling_5hz", 0.2F),
                                        polling("polling_60hz", testing::kTick)}};
    Rules triggered = polled;
    triggered.abilities[0].proximity = area;
    const std::string names[] = {"trigger", "polling_5hz", "polling_60hz", "idle"};
    std::vector<Battlefield> fields;
    for (const std::string& name : names) {
        Battlefield& field = fields.emplace_back(fieldWith(name == "trigger" ? triggered : polled));
        if (name.starts_with("polling")) {
            field.muster(ranksOf(kArmy, {}, 220), {}, {"bite", name.c_str()});
        } else {
            field.muster(ranksOf(kArmy, {}, 220), {}, {"bite"});
        }
        field.muster(ranksOf(foes, {foesX, 110, 0}, 220), {.groups = 2});
        testing::must(field.world.wander(field.characters));
        field.step(foesX > 0 ? 150 : 20);  // a melee starts with every cooldown in step
    }
    std::vector<double> seconds[std::size(names)];
    for ([[maybe_unused]] auto iteration : state) {
        for (std::size_t i = 0; i < fields.size(); ++i) {
            fields[i].step();
            seconds[i].push_back(effectsSeconds(fields[i]));
        }
    }
    state.counters["ns"] = medianOf(seconds[0]) * kNanoseconds / kArmy;
    for (const std::size_t i : {1, 2})
        state.counters["x_" + names[i]] = medianOf(seconds[i]) / medianOf(seconds[0]);
    state.counters["idle_ns"] = medianOf(seconds[3]) * kNanoseconds / kArmy;
}
BENCHMARK_CAPTURE(proximity, far, 500, -20000)->Iterations(40)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(proximity, front, 500, -330)->Iterations(40)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(proximity, mixed, kArmy, 110)->Iterations(60)->Unit(benchmark::kMillisecond);

/// A solid army engages defenders who stand among it, 25 to each.
void engage(benchmark::State& state) {
    const steps::Engage step;
    Battlefield field = fieldWith({.abilities = {{.name = "fight",
                                                  .steps = {{step}, {steps::Wait{1.0F}}},
                                                  .rounds = 0,
                                                  .proximity = step.area}}});
    const std::vector<Vec3d> army = ranksOf(kArmy, {}, 220);
    std::vector<Vec3d> defenders;
    for (int i = 0; i < kArmy; ++i) {
        if (i % 5 == 2 && i / 140 % 5 == 2) defenders.push_back(army[i] + Vec3d{110, 110, 0});
    }
    field.muster(army, testing::soldierOf(1), {"fight"});
    field.muster(defenders, testing::soldierOf(2));
    field.step(90);
    std::vector<double> seconds, shares;
    for ([[maybe_unused]] auto iteration : state) {
        field.step();
        double tick = 0;
        for (const double phase : field.world.stats().phaseSeconds) tick += phase;
        seconds.push_back(effectsSeconds(field));
        shares.push_back(seconds.back() / tick);
    }
    state.counters["ns"] = medianOf(seconds) * kNanoseconds / kArmy;
    state.counters["share_of_tick"] = medianOf(shares);
}
BENCHMARK(engage)->Iterations(60)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace throng::bench
