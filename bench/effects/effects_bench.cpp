// A million periodic effects on 100,000 characters, and the cost of applying effects and of their ending.
#include <benchmark/benchmark.h>

#include <chrono>
#include <string>

#include "bench/effects/entt_peer.hpp"
#include "bench/race.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/party.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::bench {
namespace {

using namespace testing;

constexpr std::size_t kCharacters = 100000;
constexpr int kEffectsEach = 10;
/// So 4% are due in each.
constexpr int kStepsAPeriod = 25;
/// Exact in binary, so that the peer's floats keep in step too.
constexpr float kStep = 1.0F / 64;
constexpr float kPeriod = kStepsAPeriod * kStep;

/// Every effect starts in a step drawn at random. The peer gets them sorted by target, which suits it best.
std::vector<PeerEffect> poisonEveryone(Party& party, const char* poison) {
    Dice dice(1);
    std::vector<PeerEffect> effects;
    std::vector<std::vector<Character>> byStep(kStepsAPeriod);
    for (std::size_t i = 0; i < kCharacters * kEffectsEach; ++i) {
        const int step = dice.below(kStepsAPeriod);
        byStep[step].push_back(party.characters[i / kEffectsEach]);
        effects.push_back({i / kEffectsEach, static_cast<float>(step + 1) * kStep, kPeriod, -1});
    }
    for (const std::vector<Character>& targets : byStep) {
        party.step(kStep);
        must(party.system.apply(targets, {must(party.system.findEffect(poison))}));
    }
    return effects;
}

Rules benchRules() {
    EffectDef stun = lasting("stun", ModifierOp::Multiply, 0.5F, kStep, "Power");
    stun.grantedTags = {"State.Stunned"};
    return {.attributes = {{"Health", 10000, 0.0F}, {"Power", 100}},
            .effects = {periodic("computed", formula("-snapshot(source.Power) / 100"), 3600, kPeriod),
                        periodic("poison", -1.0F, 3600, kPeriod),
                        lasting("weak", ModifierOp::Multiply, 0.5F, kStep, "Power"), stun}};
}

void ticking(benchmark::State& state, Isa isa, Executor* executor, const char* poison) {
    Party party(benchRules(), kCharacters, {.executor = executor, .isa = isa});
    const std::size_t bytesWithout = party.system.memoryBytes();
    [[maybe_unused]] const std::vector<PeerEffect> effects = poisonEveryone(party, poison);
    Runner peer = {"entt"};
#if defined(THRONG_HAS_ENTT)
    const auto tick = makeEnttTicker(kCharacters, effects, kStep);
    std::size_t peerExecutions = 0;
    peer.run = [&] { return peerExecutions += tick(), std::size_t{0}; };
#endif
    int steps = 0;
    race(state, kCharacters * kEffectsEach,
         {"throng", [&] { return party.step(kStep), ++steps, std::size_t{0}; }}, {peer});

    std::vector<float> healths(kCharacters);
    must(party.system.read(party.characters, must(party.system.findAttribute("Health")), {healths}));
    double executions = 0;
    for (const float health : healths) executions += 10000 - health;
#if defined(THRONG_HAS_ENTT)
    if (executions != static_cast<double>(peerExecutions))
        state.SkipWithError("EnTT ran a different number of executions");
#endif
    state.counters["due"] = executions / steps / static_cast<double>(effects.size());
    state.counters["bytes"] =
        static_cast<double>(party.system.memoryBytes() - bytesWithout) / static_cast<double>(effects.size());
}

/// Everyone gets an effect that ends in the next step, on one thread.
void applyAndExpire(benchmark::State& state, const char* name) {
    Party party(benchRules(), kCharacters, {.executor = &serialExecutor()});
    const Effect effect = must(party.system.findEffect(name));
    using Clock = std::chrono::steady_clock;
    std::chrono::duration<double, std::milli> applying{};
    std::chrono::duration<double, std::milli> expiring{};
    for ([[maybe_unused]] auto iteration : state) {
        const Clock::time_point start = Clock::now();
        must(party.system.apply(party.characters, {effect}));
        const Clock::time_point middle = Clock::now();
        party.step(kStep);
        applying += middle - start;
        expiring += Clock::now() - middle;
    }
    if (party.system.activeEffectCount() != 0) state.SkipWithError("the effects did not end");
    state.counters["apply_ms"] = {applying.count(), benchmark::Counter::kAvgIterations};
    state.counters["expire_ms"] = {expiring.count(), benchmark::Counter::kAvgIterations};
}

const bool registered = [] {
    const auto add = [](const std::string& label, Isa isa, Executor& executor,
                        const char* poison = "poison") {
        benchmark::RegisterBenchmark(("ticking/" + label).c_str(), ticking, isa, &executor, poison)
            ->UseManualTime()
            ->Iterations(200)
            ->Unit(benchmark::kMillisecond);
    };
    for (const Isa isa : supportedIsas()) add(std::string(name(isa)), isa, serialExecutor());
    add("computed_amounts", Isa::Auto, serialExecutor(), "computed");
    add("all_threads", Isa::Auto, defaultExecutor());
    return true;
}();

BENCHMARK_CAPTURE(applyAndExpire, modifier, "weak")->Iterations(50)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(applyAndExpire, modifier_and_tag, "stun")->Iterations(50)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace throng::bench
