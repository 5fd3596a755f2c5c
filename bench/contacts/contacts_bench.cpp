// Solid crowds on one thread: a crush beside DetourCrowd, the battle, and ten times the crowd.
#include <chrono>
#include <cmath>

#include "bench/avoidance/detour_crowd.hpp"
#include "bench/race.hpp"
#include "tests/support/referee.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/io/simulation.hpp"

namespace throng::bench {
namespace {

using namespace testing;

constexpr float kDoorWidth = 200;
constexpr float kHallHalfSize = 20000;
constexpr Vec3d kInDoor = {60, 0, kFloorGap};
constexpr Vec3d kBeyondDoor = {15000, 0, kFloorGap};
/// By then the crowd has closed up.
constexpr int kPressingTicks = 240;
constexpr int kTimedTicks = 120;

double phaseSecondsOf(const World& world, Phase phase) {
    return world.stats().phaseSeconds[static_cast<std::size_t>(phase)];
}

struct Crush : Crowd {
    Crush(std::size_t count, bool avoids, Isa isa = Isa::Auto)
        : Crowd(makeDoorway(kDoorWidth, kHallHalfSize),
                {.runtime = {.executor = &serialExecutor(), .isa = isa}}) {
        CharacterDef def = CharacterDef::crowd();
        def.avoids = avoids;
        must(world.followRoute(
            spawn(packedBeforeDoor(count, 100), def),
            {.waypoints = std::vector{kInDoor, kBeyondDoor}, .seek = {.waypointRadius = 70}}));
        step(kPressingTicks);
    }
};

Runner stepping(std::string name, Crowd& crowd, int ticks) {
    return {std::move(name), [&crowd, ticks] {
                crowd.step(ticks);
                return std::size_t{0};
            }};
}

#if defined(THRONG_WITH_DETOUR)
/// The same crowd and door. It is told each agent's velocity, outside the time, and so finds no paths.
class DetourCrush {
public:
    explicit DetourCrush(std::size_t count)
        : count_(count), detour_(agentsOf(count), kHallHalfSize, kDoorWidth) {
        for (int tick = 0; tick < kPressingTicks; ++tick) step();
    }

    /// Returns the seconds that it took.
    double step() {
        for (int agent = 0; agent < static_cast<int>(count_); ++agent) {
            const Vec3 feet = detour_.feet(agent);
            const Vec3d goal = feet.x > 0 ? kBeyondDoor : kInDoor;
            const Vec3 way = {static_cast<float>(goal.x) - feet.x, -feet.y, 0};
            detour_.request(agent, way * (CharacterDef::crowd().maxWalkSpeed / std::sqrt(dot(way, way))));
        }
        const auto start = std::chrono::steady_clock::now();
        detour_.step(kTick);
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

private:
    static std::vector<AvoidanceAgent> agentsOf(std::size_t count) {
        const CharacterDef def = CharacterDef::crowd();
        std::vector<AvoidanceAgent> agents;
        for (const Vec3d feet : packedBeforeDoor(count, 100)) {
            AvoidanceAgent& agent = agents.emplace_back();
            agent.feet = {static_cast<float>(feet.x), static_cast<float>(feet.y), 0};
            agent.radius = def.radius;
            agent.maxSpeed = def.maxWalkSpeed;
        }
        return agents;
    }

    std::size_t count_;
    DetourCrowd detour_;
};
#endif

/// In nanoseconds a character: the avoidance phase, which has the neighbour search, and the contacts phase.
void crush(benchmark::State& state, Isa isa) {
    constexpr std::size_t kCount = 2000;
    Crush crowd(kCount, true, isa);
#if defined(THRONG_WITH_DETOUR)
    DetourCrush detour(kCount);
    double theirs = 0;
#endif
    double avoidance = 0, contacts = 0, overlap = 0;
    while (state.KeepRunning()) {
        crowd.step();
        avoidance += phaseSecondsOf(crowd.world, Phase::Avoidance);
        contacts += phaseSecondsOf(crowd.world, Phase::Contacts);
        overlap = std::max<double>(overlap, crowd.world.deepestOverlap());
#if defined(THRONG_WITH_DETOUR)
        theirs += detour.step();
#endif
    }
    const double toNanoseconds = 1e9 / static_cast<double>(kCount * kTimedTicks);
    state.counters["phases_ns"] = (avoidance + contacts) * toNanoseconds;
    state.counters["contacts_ns"] = contacts * toNanoseconds;
    state.counters["worst_overlap"] = overlap;
#if defined(THRONG_WITH_DETOUR)
    state.counters["detour_ns"] = theirs * toNanoseconds;
    state.counters["x_detour"] = theirs / (avoidance + contacts);
#endif
}

void solidBattle(benchmark::State& state) {
    constexpr int kWarmUpTicks = 240;
    constexpr int kTicks = 3;
    const auto start = [](bool solid) {
        io::Scene scene = io::defaultScene();
        scene.world.runtime = {&serialExecutor()};
        for (io::SceneCrowd& crowd : scene.crowds) crowd.character.solid = solid;
        io::Simulation simulation = must(io::Simulation::start(scene));
        for (int tick = 0; tick < kWarmUpTicks; ++tick) must(simulation.tick());
        return simulation;
    };
    const auto ticking = [](std::string name, io::Simulation& simulation) {
        return Runner{std::move(name), [&simulation] {
                          for (int tick = 0; tick < kTicks; ++tick) must(simulation.tick());
                          return std::size_t{0};
                      }};
    };
    io::Simulation solid = start(true), plain = start(false);
    race(state, kTicks * solid.characters().size(), ticking("", solid), {ticking("plain", plain)});
}

/// Without avoidance, so that everyone presses.
void tenfoldCrush(benchmark::State& state) {
    Crush large(20'000, false), small(2000, false);
    race(state, 20'000, stepping("", large, 1), {stepping("tenth", small, 10)});
}

/// The first second of a heap on one point.
void tenfoldHeap(benchmark::State& state) {
    const auto heap = [](std::size_t count) {
        Crowd crowd(makeFloor(kHallHalfSize), {.runtime = {&serialExecutor()}});
        crowd.spawn(std::vector(count, kOnFloor), CharacterDef::crowd());
        return crowd;
    };
    Crowd large = heap(100'000), small = heap(10'000);
    race(state, 100'000, stepping("", large, 1), {stepping("small", small, 1)});
    state.counters["x_tenth"] = 10 * state.counters["x_small"].value;
}

BENCHMARK(solidBattle)->Iterations(30);
BENCHMARK(tenfoldCrush)->Iterations(30);
BENCHMARK(tenfoldHeap)->Iterations(60);

const bool registered = [] {
    for (const Isa isa : supportedIsas()) {
        benchmark::RegisterBenchmark(("crush/" + std::string(name(isa))).c_str(), crush, isa)
            ->Iterations(kTimedTicks)
            ->Unit(benchmark::kMillisecond);
    }
    return true;
}();

}  // namespace
}  // namespace throng::bench
