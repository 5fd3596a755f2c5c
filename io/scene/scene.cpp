#include "throng/io/scene.hpp"

#include <cmath>

#include "io/base/files.hpp"
#include "throng/io/scene_file.hpp"

namespace throng::io {
namespace {

constexpr char kBattle[] = {
#include "battle.toml.inc"
};

}  // namespace

std::size_t Scene::characterCount() const {
    std::size_t total = 0;
    for (const SceneCrowd& crowd : crowds) total += crowd.size();
    return total;
}

Scene defaultScene() {
    Result<Scene> scene = parseScene(kBattle, "battle.toml");
    return scene ? *std::move(scene) : Scene();
}

Scene sceneOnLevel(const std::filesystem::path& level, const ImportDef& def) {
    Scene scene;
    scene.crowds.push_back({.name = "wanderers", .count = 10'000, .orders = {Drive::Wander}});
    scene.source = level;
    scene.level.mesh = level;
    scene.level.meshImport = def;
    return scene;
}

Status scaleCrowds(Scene& scene, std::size_t total) {
    THRONG_TRY(checkRange("the number of characters", total, 1, kMaxCharacters));
    if (scene.recording) return locate(invalid("a recording's crowd cannot be scaled"), scene.source);
    std::uint64_t present = 0;
    for (const SceneCrowd& crowd : scene.crowds) present += crowd.positions.empty() ? crowd.count : 0;
    if (present == 0) return locate(invalid("no crowd has a count to scale"), scene.source);

    // Rounding the running sum keeps each crowd within one of its share, and the total exact.
    std::uint64_t passed = 0;
    std::size_t assigned = 0;
    for (SceneCrowd& crowd : scene.crowds) {
        if (!crowd.positions.empty()) continue;
        passed += crowd.count;
        crowd.count = (passed * total + present / 2) / present - assigned;
        assigned += crowd.count;
    }
    return {};
}

std::uint64_t firstTickAtOrAfter(double time, double tickRate) {
    // 4.15 * 60 comes out a hair above 249. The factor covers the rounding of both numbers and their product.
    return static_cast<std::uint64_t>(std::ceil(time * tickRate * (1 - 0x1p-50)));
}

}  // namespace throng::io
