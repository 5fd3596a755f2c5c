#include "throng/io/scene.hpp"

#include <algorithm>
#include <cmath>

#include "io/base/files.hpp"
#include "throng/io/scene_file.hpp"

namespace throng::io {
namespace {

constexpr char kBattle[] = {
#include "battle.toml.inc"
};

/// The count of a crowd, or of a wave.
struct Share {
    std::size_t index = 0;
    std::uint64_t count = 0, most = kMaxCharacters;
    bool isCapped = false;
};

bool hasCounts(const Scene& scene) {
    return std::ranges::any_of(
        scene.crowds, [](const SceneCrowd& crowd) { return crowd.positions.empty() && crowd.count > 0; });
}

std::vector<Share> sharesOf(const Scene& scene) {
    std::vector<Share> shares;
    if (hasCounts(scene)) {
        for (std::size_t i = 0; i < scene.crowds.size(); ++i) {
            const SceneCrowd& crowd = scene.crowds[i];
            if (crowd.positions.empty()) shares.push_back({i, crowd.count, crowd.maxCount});
        }
        return shares;
    }
    for (std::size_t i = 0; i < scene.events.size(); ++i) {
        const SceneEvent& event = scene.events[i];
        if (event.action == Action::Spawn && event.count) shares.push_back({i, *event.count});
    }
    return shares;
}

/// Fails if the limits add up to less than the total.
bool apportion(std::vector<Share>& shares, std::uint64_t total) {
    std::uint64_t present = 0;
    for (const Share& share : shares) present += share.count;
    const auto isOver = [&](const Share& share) {
        return !share.isCapped && share.count * total > share.most * present;
    };
    for (auto over = shares.end(); (over = std::ranges::find_if(shares, isOver)) != shares.end();) {
        present -= over->count;
        total -= over->most;
        *over = {over->index, over->most, over->most, true};
    }
    if (present == 0) return false;

    // Rounding the running sum keeps each within one of its share, and the total exact.
    std::uint64_t passed = 0, assigned = 0;
    for (Share& share : shares) {
        if (share.isCapped) continue;
        passed += share.count;
        share.count = (passed * total + present / 2) / present - assigned;
        assigned += share.count;
    }
    return true;
}

}  // namespace

std::size_t Scene::characterCount() const {
    std::size_t total = 0;
    for (const SceneCrowd& crowd : crowds) total += crowd.size();
    return total;
}

std::size_t Scene::scalableCount() const {
    std::size_t total = 0;
    for (const Share& share : sharesOf(*this)) total += share.count;
    return total;
}

bool Scene::spawns() const {
    return summons() || std::ranges::count(events, Action::Spawn, &SceneEvent::action) > 0;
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
    scene.gathers = true;
    return scene;
}

Status scaleCrowds(Scene& scene, std::size_t total) {
    THRONG_TRY(checkRange("the number of characters", total, 1, kMaxCharacters));
    if (scene.recording) return locate(invalid("a recording's crowd cannot be scaled"), scene.source);
    const std::uint64_t present = scene.scalableCount();
    if (present == 0) return locate(invalid("no crowd has a count to scale"), scene.source);

    std::vector<Share> shares = sharesOf(scene);
    if (!apportion(shares, total))
        return locate(invalid("max_count leaves no room for ", total, " characters"), scene.source);
    const bool scalesWaves = !hasCounts(scene);
    for (SceneEvent& event : scene.events) {
        if (event.count && !(scalesWaves && event.action == Action::Spawn))
            event.count =
                std::clamp<std::uint64_t>((*event.count * total + present / 2) / present, 1, kMaxCharacters);
    }
    for (const Share& share : shares) {
        if (scalesWaves) {
            scene.events[share.index].count = share.count;
        } else {
            scene.crowds[share.index].count = share.count;
        }
    }
    return {};
}

std::uint64_t firstTickAtOrAfter(double time, double tickRate) {
    // 4.15 * 60 comes out a hair above 249. The factor covers the rounding of both numbers and their product.
    return static_cast<std::uint64_t>(std::ceil(time * tickRate * (1 - 0x1p-50)));
}

}  // namespace throng::io
