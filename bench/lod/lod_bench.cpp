// A tick with a tenth of the crowd near a viewpoint, against the same scene in full detail.
#include <algorithm>

#include "bench/race.hpp"
#include "tests/support/must.hpp"
#include "throng/geometry.hpp"
#include "throng/io/scene_file.hpp"
#include "throng/io/simulation.hpp"

namespace throng::bench {
namespace {

using namespace testing;

constexpr std::size_t kCrowd = 20'000;
/// A whole number of turns at both levels.
constexpr std::size_t kTicksInARun = 60;

io::Scene marchScene() {
    io::Scene scene = {.level = io::defaultScene().level,
                       .crowds = {{.count = 1, .character = CharacterDef::crowd()}}};
    scene.crowds[0].character.maxWalkSpeed = 300;
    scene.crowds[0].orders = {.drive = io::Drive::Navigate, .goals = {{15000, 15000, 0}}};
    return scene;
}
io::Scene siegeScene() { return must(io::loadScene(THRONG_SCENES_DIR "/siege.toml")); }

void run(io::Simulation& simulation, std::size_t ticks) {
    for (std::size_t tick = 0; tick < ticks; ++tick) must(simulation.tick());
}

/// From the crowd's middle, with the default proportion between the two distances.
void viewATenth(io::Simulation& simulation, LodDef def) {
    std::vector<Vec3d> feet(simulation.characters().size());
    must(simulation.world().read(simulation.characters(), {.feet = feet}));
    Vec3d middle;
    for (const Vec3d point : feet) middle = middle + point * (1 / static_cast<double>(feet.size()));
    const auto distance = [&](Vec3d point) { return length(point - middle); };
    const auto tenth = feet.begin() + std::ssize(feet) / 10;
    std::ranges::nth_element(feet, tenth, {}, distance);
    def.farDistance *= static_cast<float>(distance(*tenth)) / def.reducedDistance;
    def.reducedDistance = static_cast<float>(distance(*tenth));
    must(simulation.world().setViewpoints({&middle, 1}, def));
}

void tenthNear(benchmark::State& state, io::Scene (*makeScene)(), std::size_t warmUpTicks) {
    io::Scene scene = makeScene();
    must(io::scaleCrowds(scene, kCrowd));
    scene.world.runtime.executor = &serialExecutor();
    io::Simulation viewed = must(io::Simulation::start(scene)), full = must(io::Simulation::start(scene));
    run(full, warmUpTicks);
    Snapshot warm = must(Snapshot::create());
    must(full.save(warm));
    must(viewed.restore(warm));
    const auto ticking = [](io::Simulation& simulation) {
        return [&simulation] {
            run(simulation, kTicksInARun);
            return std::size_t{0};
        };
    };
    race(state, kTicksInARun * kCrowd,
         {"", ticking(viewed), [&] { viewATenth(viewed, {.farAvoidance = state.range(0) != 0}); }},
         {{"full", ticking(full)}});

    std::vector<CharacterLod> lods(viewed.characters().size());
    must(viewed.world().readLods(viewed.characters(), lods));
    for (const auto& [key, level] : {std::pair("full_share", Lod::Full), std::pair("far_share", Lod::Far)})
        state.counters[key] = static_cast<double>(std::ranges::count(lods, level, &CharacterLod::level)) /
                              static_cast<double>(lods.size());
}

BENCHMARK_CAPTURE(tenthNear, march, marchScene, 180)->ArgName("far_avoidance")->Arg(1)->Arg(0)->Iterations(3);
BENCHMARK_CAPTURE(tenthNear, siege, siegeScene, 900)->ArgName("far_avoidance")->Arg(1)->Arg(0)->Iterations(3);
BENCHMARK_CAPTURE(tenthNear, battle, io::defaultScene, 240)
    ->ArgName("far_avoidance")
    ->Arg(1)
    ->Arg(0)
    ->Iterations(3);

}  // namespace
}  // namespace throng::bench
