// The cull of 100,000 wanderers, a tenth of whom play a clip, after a step has emptied the caches. The peer
// is what a host would write over read(): it writes the same instances, in the same order. The floor
// is a copy of as many instances.
#include <numbers>

#include "bench/race.hpp"
#include "tests/support/camera.hpp"
#include "tests/support/crowd.hpp"
#include "throng/memory.hpp"

namespace throng::bench {
namespace {

using namespace testing;

constexpr std::size_t kFigures = 100'000;
constexpr float kRewind = 0.4F;
constexpr float kBandEnds[] = {3000, 12'000, 200'000};

struct Army : Crowd {
    explicit Army(bool tracksGait) : Crowd(makeFloor(30'000), {.runtime = {.executor = &serialExecutor()}}) {
        spawnWanderers(kFigures, {.orientToMovement = true, .tracksGait = tracksGait});
        const Clip clip = must(world.animator().addClip({std::vector{0.0F, 1.0F}, std::vector<Vec3>(2)}));
        must(
            world.animator().play(std::span(characters).first(kFigures / 10), {.clip = clip, .loops = true}));
        step(5);
    }
};

class HostCull {
public:
    HostCull(const Crowd& crowd, const Camera& camera) : crowd_(crowd), eye_(camera.eye) {
        for (const double side : {-1.0, 1.0}) {
            for (const Vec3d normal : {camera.ahead * camera.slopeAcross + camera.right * side,
                                       camera.ahead * camera.slopeUp + camera.up * side})
                normals_.push_back(normal * (1 / std::sqrt(dot(normal, normal))));
        }
    }

    std::size_t write(std::span<Instance> instances) {
        constexpr double kReach = 210;
        must(crowd_.world.read(crowd_.characters,
                               {.feet = feet_, .yaws = yaws_, .interpolation = 1 - kRewind}));
        must(crowd_.world.readGaits(crowd_.characters, kRewind, gaits_));
        for (std::vector<std::uint32_t>& band : bands_) band.clear();
        for (std::uint32_t i = 0; i < kFigures; ++i) {
            const Vec3d seen = feet_[i] - eye_;
            double depth = 0;
            for (const Vec3d& normal : normals_) depth = std::min(depth, dot(normal, seen));
            std::size_t band = 0;
            for (const double end : kBandEnds) band += dot(seen, seen) > end * end ? 1 : 0;
            if (depth >= -kReach && band < bands_.size()) bands_[band].push_back(i);
        }
        std::size_t count = 0;
        for (const std::vector<std::uint32_t>& band : bands_) {
            for (const std::uint32_t i : band) instances[count++] = instanceOf(i);
        }
        return count;
    }

private:
    [[nodiscard]] Instance instanceOf(std::uint32_t i) const {
        const float half = yaws_[i] * (std::numbers::pi_v<float> / 360);
        const Gait& gait = gaits_[i];
        return {
            {static_cast<float>(feet_[i].x), static_cast<float>(feet_[i].y), static_cast<float>(feet_[i].z)},
            gait.phase,
            {0, 0, std::sin(half), std::cos(half)},
            gait.forward,
            gait.right,
            gait.speed,
            gait.clipWeight,
            gait.clipTime,
            gait.clip.index,
            0,
            i};
    }

    const Crowd& crowd_;
    Vec3d eye_;
    std::vector<Vec3d> normals_;
    std::vector<Vec3d> feet_ = std::vector<Vec3d>(kFigures);
    std::vector<float> yaws_ = std::vector<float>(kFigures);
    std::vector<Gait> gaits_ = std::vector<Gait>(kFigures);
    std::array<std::vector<std::uint32_t>, std::size(kBandEnds)> bands_;
};

/// The camera looks along X with a right angle of view. `ns` is for each visible character.
void cull(benchmark::State& state, float eyeX) {
    Army army(true);
    const Camera camera = {{eyeX, 0, 500}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const std::array<float, 16> matrix = camera.viewProjection();
    Array<Instance> instances(kFigures, allocatorOrHeap(nullptr));
    const auto ours = [&] {
        DrawBand bands[std::size(kBandEnds)];
        must(army.world.cull(
            {.viewProjection = matrix, .eye = {eyeX, 0, 500}, .bandEnds = kBandEnds, .rewind = kRewind},
            instances, bands));
        return std::size_t{bands[2].first + bands[2].count};
    };
    HostCull host(army, camera);
    const std::size_t visible = ours();
    // All see the same tick at first, which is when their counts are compared.
    int laps = 0;
    const auto stepLater = [&] { army.step(++laps > 3 ? 1 : 0); };
    const std::vector<Instance> source(kFigures);
    const auto copy = [&] {
        std::copy_n(source.begin(), visible, instances.begin());
        return visible;
    };
    race(state, visible, {"throng", ours, stepLater},
         {{"copy", copy, stepLater}, {"host", [&] { return host.write(instances); }, stepLater}});
    state.counters["visible"] = static_cast<double>(visible) / kFigures;
}

/// A whole step with gaits, against one without.
void gaits(benchmark::State& state) {
    Army tracked(true), plain(false);
    const auto stepOf = [](Army& army) { return [&army] { return army.step(), std::size_t{0}; }; };
    race(state, kFigures, {"throng", stepOf(tracked)}, {{"plain", stepOf(plain)}});
}

BENCHMARK_CAPTURE(cull, all, -61'000)->Iterations(30);
BENCHMARK_CAPTURE(cull, most, -30'000)->Iterations(30);
BENCHMARK_CAPTURE(cull, quarter, 0)->Iterations(30);
BENCHMARK_CAPTURE(cull, few, 18'000)->Iterations(30);
BENCHMARK(gaits)->Iterations(30);

}  // namespace
}  // namespace throng::bench
