// examples/scenes/siege.toml does what it says.
#include <gmock/gmock.h>

#include <set>

#include "tests/support/data_files.hpp"
#include "tests/support/must.hpp"
#include "throng/ability_system.hpp"
#include "throng/geometry.hpp"
#include "throng/io/scene_file.hpp"
#include "throng/io/simulation.hpp"

namespace throng::testing {
namespace {

enum SiegeCrowd : std::uint8_t { kGarrison, kArchers, kAttackers, kGate };

io::Scene siegeOf(std::size_t characters) {
    io::Scene scene = must(io::loadScene(THRONG_SCENES_DIR "/siege.toml"));
    must(io::scaleCrowds(scene, characters));
    return scene;
}

/// What happens in a siege. Places are the castle's.
struct SiegeWatch {
    explicit SiegeWatch(const io::Scene& scene) : siege(must(io::Simulation::start(scene))) {}

    void runUntil(std::uint64_t seconds) {
        while (siege.ticksDone() < seconds * 60) {
            must(siege.tick());
            const World& world = siege.world();
            mishaps += world.stats().trapped + world.stats().fellOut;
            warps += std::ranges::count(world.events(), EventKind::WarpEnded, &Event::kind);
            for (const AbilityEvent& event : world.abilities().events()) {
                if (event.kind == AbilityEventKind::Removed) ++corpses.at(*siege.crowdOf(event.character));
            }
            if (siege.ticksDone() % 10 == 0) look();
        }
    }

    void look() {
        worstOverlap = std::max(worstOverlap, siege.world().deepestOverlap());
        const std::span<const Character> attackers = siege.crowd(kAttackers);
        std::vector<Vec3d> feet(attackers.size());
        must(siege.world().read(attackers, {.feet = feet}));
        for (std::size_t i = 0; i < feet.size(); ++i) {
            const auto [x, y, z] = feet[i];
            if (std::abs(std::max(std::abs(x), std::abs(y)) - 2150) > 150) continue;
            std::set<std::uint64_t>& place = z > 440                            ? onRamparts
                                             : x < 0 && std::abs(y) < 300       ? inGate
                                             : y > 0 && std::abs(x - 400) < 200 ? inPostern
                                                                                : inWalls;
            place.insert(*siege.idOf(attackers[i]));
        }
    }

    [[nodiscard]] bool gateStands() const {
        return must(siege.world().level().placementOf(siege.placement(0))).transform.rotation.w == 1;
    }

    io::Simulation siege;
    std::set<std::uint64_t> inGate, inPostern, onRamparts, inWalls;  ///< attackers, by id
    std::array<int, 4> corpses = {};                                 ///< that have gone, by crowd
    std::int64_t warps = 0, mishaps = 0;
    float worstOverlap = 0;
};

TEST(Siege, AttackersGetInBothWaysClimbAndFallAndWavesReplaceThem) {
    SiegeWatch watch(siegeOf(400));
    watch.runUntil(45);
    EXPECT_FALSE(watch.gateStands());
    EXPECT_GT(watch.inGate.size(), 100U);
    EXPECT_GT(watch.inPostern.size(), 5U);
    EXPECT_GT(watch.onRamparts.size(), 0U);
    EXPECT_GT(watch.warps, 100);
    EXPECT_GT(watch.corpses[kGarrison], 5);
    EXPECT_GT(watch.corpses[kAttackers], 20);
    EXPECT_GT(watch.siege.characters().size(), 380U);
    EXPECT_GT(watch.siege.world().mask()->coverage().progress, 0);

    EXPECT_THAT(watch.inWalls, ::testing::IsEmpty());
    EXPECT_EQ(watch.mishaps, 0);
    EXPECT_LE(watch.worstOverlap, 0.1);
}

TEST(Siege, OnlyBlowsBringTheGateDown) {
    for (const bool hurts : {true, false}) {
        io::Scene scene = siegeOf(100);
        if (!hurts) std::ranges::find(scene.rules.effects, "blow", &EffectDef::name)->modifiers.clear();
        SiegeWatch watch(scene);
        watch.runUntil(20);
        EXPECT_GT(watch.warps, 5);
        EXPECT_EQ(watch.gateStands(), !hurts);
        EXPECT_EQ(watch.inGate.empty(), !hurts);
    }
}

TEST(Siege, ADeepQueueDoesNotEbbAwayFromTheGate) {
    SiegeWatch watch(siegeOf(800));
    double retreating = 0, all = 0;
    for (int second = 9; second < 13; ++second) {
        watch.runUntil(second);
        const std::span<const Character> attackers = watch.siege.crowd(kAttackers);
        std::vector<Vec3d> feet(attackers.size());
        std::vector<Vec3> velocities(attackers.size());
        must(watch.siege.world().read(attackers, {.feet = feet, .velocities = velocities}));
        for (std::size_t i = 0; i < feet.size(); ++i) {
            const Vec3d toGate = Vec3d{-2400, 0, 0} - feet[i];
            if (toGate.x < 0 || length(toGate) < 1200) continue;
            ++all;
            retreating += dot(toGate, widened(velocities[i])) < -10 * length(toGate) ? 1 : 0;
        }
    }
    EXPECT_GT(all, 1000);
    EXPECT_LT(retreating / all, 0.25);  // about a half would, if backing off did not fade
}

TEST(Siege, IsAFightOnRealLevels) {
    for (const char* name :
         {"levels/recast/nav_test.obj", "levels/recast/undulating.obj", "levels/zdm2/zdm2.glb"}) {
        const auto path = dataFile(name);
        if (!path) GTEST_SKIP() << kNoDataFiles;
        io::Scene scene = siegeOf(100);
        must(io::replaceLevel(scene, *path));
        SiegeWatch watch(scene);
        watch.runUntil(25);
        EXPECT_FALSE(watch.siege.placement(0)) << name;
        EXPECT_GT(watch.corpses[kGarrison] + watch.corpses[kAttackers], 2) << name;
        EXPECT_EQ(watch.mishaps, 0) << name;
    }
}

}  // namespace
}  // namespace throng::testing
