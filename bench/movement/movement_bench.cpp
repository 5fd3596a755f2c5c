// 10,000 third-person wanderers on one thread, alone and beside Jolt's CharacterVirtual.
#include <benchmark/benchmark.h>

#include <optional>
#include <string>

#include "bench/movement/jolt_crowd.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/data_files.hpp"
#include "tests/support/must.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/io/level_file.hpp"

namespace throng::bench {
namespace {

using namespace testing;

constexpr std::size_t kCharacters = 10000;
/// Long enough for everyone to reach full speed and find the walls.
constexpr int kWarmUpTicks = 90;
/// The two sides take turns, so that a drift in the machine's speed hits both.
constexpr int kTicksPerTurn = 30;

struct BenchLevel {
    const char* name;
    Mesh (*generate)();
    const char* file;
    bool isPlanet = false;
};

constexpr double kPlanetRadius = 2000;

/// As large as the planet, and with as many triangles.
Mesh makeUnrolledPlanet() {
    constexpr double kSide = 3.545 * kPlanetRadius;
    Mesh mesh;
    addSheet(mesh, {-kSide / 2, -kSide / 2, 0}, {kSide, 0, 0}, {0, kSide, 0}, 57, 57);
    return mesh;
}

constexpr BenchLevel kLevels[] = {{"flat", makeFlatGrid, nullptr},
                                  {"terrain", [] { return makeTerrain(256); }, nullptr},
                                  {"nav_test", nullptr, "levels/recast/nav_test.obj"},
                                  {"zdm2", nullptr, "levels/zdm2/zdm2.glb"},
                                  {"planet", [] { return makePlanet(kPlanetRadius); }, nullptr, true}};

std::optional<Mesh> meshOf(const BenchLevel& level, benchmark::State& state) {
    if (level.generate != nullptr) return level.generate();
    if (const auto path = dataFile(level.file)) return must(io::loadLevelMesh(*path));
    state.SkipWithError(std::string(kNoDataFiles).c_str());
    return std::nullopt;
}

class ThrongCrowd {
public:
    ThrongCrowd(const Mesh& mesh, Isa isa, bool isPlanet = false)
        : crowd(mesh, {.runtime = {.executor = &serialExecutor(), .isa = isa}}) {
        if (isPlanet) crowd.pullToCenter();
        isPlanet ? crowd.spawnWanderersUnderGravity(kCharacters, CharacterDef::thirdPerson())
                 : crowd.spawnWanderers(kCharacters, CharacterDef::thirdPerson());
    }

    /// Returns the movement phase's seconds.
    double takeTurn() {
        const double before = tally.seconds;
        for (int tick = 0; tick < kTicksPerTurn; ++tick) {
            crowd.step();
            const StepStats& stats = crowd.world.stats();
            tally.seconds += stats.phaseSeconds[static_cast<std::size_t>(Phase::Movement)];
            tally.characterTicks += kCharacters;
            tally.grounded += stats.grounded;
            tally.distance += stats.distance;
            solvedMoves += stats.solvedMoves;
        }
        return tally.seconds - before;
    }

    Crowd crowd;
    Tally tally;
    double solvedMoves = 0;
};

void report(benchmark::State& state, const std::string& side, const Tally& tally) {
    state.counters[side + "_ns"] = 1e9 * tally.seconds / tally.characterTicks;
    state.counters[side + "_grounded"] = tally.grounded / tally.characterTicks;
    state.counters[side + "_speed"] = tally.distance / tally.characterTicks / kTick;
}

void alone(benchmark::State& state, const BenchLevel& level, Isa isa) {
    const std::optional<Mesh> mesh = meshOf(level, state);
    if (!mesh) return;
    ThrongCrowd ours(*mesh, isa, level.isPlanet);
    ours.crowd.step(kWarmUpTicks);
    for ([[maybe_unused]] auto turn : state) state.SetIterationTime(ours.takeTurn() / kTicksPerTurn);
    report(state, "throng", ours.tally);
    state.counters["full_path"] = ours.solvedMoves / ours.tally.characterTicks;
}

/// Beside upright crowds on hills and on level ground.
void planet(benchmark::State& state) {
    ThrongCrowd round(makePlanet(kPlanetRadius), Isa::Auto, true);
    ThrongCrowd hills(makeTerrain(71), Isa::Auto), level(makeUnrolledPlanet(), Isa::Auto);
    for (ThrongCrowd* each : {&round, &hills, &level}) each->crowd.step(kWarmUpTicks);
    for ([[maybe_unused]] auto turn : state) {
        state.SetIterationTime(round.takeTurn() / kTicksPerTurn);
        hills.takeTurn();
        level.takeTurn();
    }
    report(state, "throng", round.tally);
    state.counters["x_hills"] = hills.tally.seconds / round.tally.seconds;
    state.counters["x_level"] = level.tally.seconds / round.tally.seconds;
    state.counters["full_path"] = round.solvedMoves / round.tally.characterTicks;
}

#if defined(THRONG_HAS_JOLT)
void besideJolt(benchmark::State& state, const BenchLevel& level) {
    const std::optional<Mesh> mesh = meshOf(level, state);
    if (!mesh) return;
    ThrongCrowd ours(*mesh, Isa::Auto, level.isPlanet);
    std::vector<Vec3d> feet(kCharacters);
    must(ours.crowd.world.read(ours.crowd.characters, {.feet = feet}));
    JoltCrowd jolt(*mesh, CharacterDef::thirdPerson(), feet, level.isPlanet);

    Tally theirs;
    ours.crowd.step(kWarmUpTicks);
    for (int tick = 0; tick < kWarmUpTicks; ++tick) jolt.step(kTick, theirs);
    theirs = {};
    for ([[maybe_unused]] auto turn : state) {
        state.SetIterationTime(ours.takeTurn() / kTicksPerTurn);
        for (int tick = 0; tick < kTicksPerTurn; ++tick) jolt.step(kTick, theirs);
    }
    report(state, "throng", ours.tally);
    report(state, "jolt", theirs);
    state.counters["times_jolt"] = theirs.seconds / ours.tally.seconds;
    state.SetLabel(std::string(name(ours.crowd.world.isa())));
}
#endif

void bake(benchmark::State& state) {
    const Mesh mesh = makeTerrain(static_cast<int>(state.range(0)));
    const auto triangles = static_cast<double>(mesh.triangleCount());
    for ([[maybe_unused]] auto run : state) {
        const Piece piece = must(Piece::bake(mesh.triangles()));
        state.counters["bytes_per_triangle"] = static_cast<double>(piece.memoryBytes()) / triangles;
    }
    state.counters["triangles"] = triangles;
}

void registerAll() {
    const auto perTick = [](benchmark::internal::Benchmark* added, int turns) {
        added->UseManualTime()->Iterations(turns)->Unit(benchmark::kMillisecond);
    };
    for (const BenchLevel& level : kLevels) {
#if defined(THRONG_HAS_JOLT)
        perTick(benchmark::RegisterBenchmark((std::string("jolt/") + level.name).c_str(), besideJolt, level),
                6);
#endif
        for (const Isa isa : supportedIsas()) {
            const std::string title = std::string("alone/") + level.name + "/" + std::string(name(isa));
            perTick(benchmark::RegisterBenchmark(title.c_str(), alone, level, isa), 12);
        }
    }
    perTick(benchmark::RegisterBenchmark("planet", planet), 12);
    benchmark::RegisterBenchmark("bake", bake)->Arg(220)->Arg(695)->Unit(benchmark::kMillisecond);
}

const bool registered = (registerAll(), true);

}  // namespace
}  // namespace throng::bench
