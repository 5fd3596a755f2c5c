#include <gtest/gtest.h>

#include "tests/movement/always_rules.hpp"
#include "tests/support/data_files.hpp"
#include "tests/support/must.hpp"
#include "throng/io/arena.hpp"
#include "throng/io/level_file.hpp"

namespace throng::testing {
namespace {

struct RealLevel {
    const char* name;
    const char* file;
    double unitCm = 100;
};

class RealLevels : public ::testing::TestWithParam<RealLevel> {};

TEST_P(RealLevels, NobodySinksOrPassesThrough) {
    const auto path = dataFile(GetParam().file);
    if (!path) GTEST_SKIP() << kNoDataFiles;
    const Mesh mesh = must(io::loadLevelMesh(*path, {.unitCm = GetParam().unitCm}));
    for (const auto& [def, rate] :
         {std::pair{CharacterDef::thirdPerson(), 60.0F}, std::pair{CharacterDef{}, 20.0F}}) {
        Crowd crowd(mesh);
        crowd.spawnWanderers(100, def);
        EXPECT_TRUE(obeysTheRules(crowd, mesh, def, static_cast<int>(5 * rate), 1 / rate))
            << "at " << rate << " Hz";
    }
}

INSTANTIATE_TEST_SUITE_P(, RealLevels,
                         ::testing::Values(RealLevel{"NavTest", "levels/recast/nav_test.obj"},
                                           RealLevel{"Undulating", "levels/recast/undulating.obj"},
                                           RealLevel{"Zdm2", "levels/zdm2/zdm2.glb"},
                                           RealLevel{"Godot", "levels/godot/level_mesh.obj"},
                                           RealLevel{"KenneyFloor", "levels/kenney/floor.glb", 400},
                                           RealLevel{"KenneyStairs", "levels/kenney/stairs.glb", 400},
                                           RealLevel{"KenneyCorner", "levels/kenney/stairs-corner.glb", 400},
                                           RealLevel{"KenneyGate", "levels/kenney/wall-gate.glb", 400}),
                         [](const auto& level) { return level.param.name; });

TEST(Arena, HoldsItsCrowd) {
    const Mesh mesh = must(io::makeArena(300));
    Crowd crowd(mesh);
    crowd.spawnWanderers(300, {});
    EXPECT_TRUE(obeysTheRules(crowd, mesh, {}, 300));
}

}  // namespace
}  // namespace throng::testing
