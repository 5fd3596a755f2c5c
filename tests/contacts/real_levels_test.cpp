#include "tests/contacts/arena.hpp"
#include "tests/support/data_files.hpp"
#include "throng/io/level_file.hpp"
#include "throng/scatterer.hpp"

namespace throng::testing {
namespace {

class SolidsOnRealLevels : public ::testing::TestWithParam<const char*> {};

/// Half wander, and half press toward one of them. Those who fall out would be put back inside someone.
TEST_P(SolidsOnRealLevels, KeepApartAndOutOfTheLevel) {
    const auto path = dataFile(std::string("levels/") + GetParam());
    if (!path) GTEST_SKIP() << kNoDataFiles;
    constexpr double kFlingsASecond = 10;
    const Mesh mesh = must(io::loadLevelMesh(*path));
    for (int seed = 0; seed < seedCount(); ++seed) {
        for (const float hertz : kTickRates) {
            Dice dice(seed * 1000 + static_cast<int>(hertz));
            Arena arena(hertz, mesh, {.fallOutDepth = kInfiniteMass});
            Scatterer scatterer = must(Scatterer::create(arena.world.level()));
            for (int kind = 0; kind < 4; ++kind) {
                CharacterDef def = CharacterDef::crowd();
                def.avoids = kind == 0;
                def.radius = static_cast<float>(dice.between(20, 45));
                def.mass = static_cast<float>(dice.between(40, 400));
                def.keepHorizontalSpeedOnRamps = kind != 1;
                std::vector<Vec3d> feet(GetParam() == std::string_view("godot/level_mesh.obj") ? 8 : 40);
                must(scatterer.scatter(def, dice.below(1 << 30), feet));
                const std::span<const Character> added = arena.spawn(feet, def);
                kind < 2 ? must(arena.world.wander(added)) : arena.seek(added, arena[0].feet);
            }
            std::uint32_t trapped = 0;
            while (arena.seconds < 3) {
                if (dice.between(0, hertz) < kFlingsASecond) flingOne(arena, dice);
                arena.step();
                trapped += arena.world.stats().trapped;
            }
            EXPECT_LE(arena.worstPassing, 0.1) << "seed " << seed << " at " << hertz << " Hz";
            EXPECT_LE(arena.worstOverlap, 0.1);
            // A fling may turn someone round.
            EXPECT_LT(arena.reversalsASecond(),
                      0.45 + kFlingsASecond / static_cast<double>(arena.states.size()));
            EXPECT_EQ(trapped, 0U);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, SolidsOnRealLevels,
                         ::testing::Values("zdm2/zdm2.glb", "recast/nav_test.obj", "recast/undulating.obj",
                                           "godot/level_mesh.obj"));

}  // namespace
}  // namespace throng::testing
