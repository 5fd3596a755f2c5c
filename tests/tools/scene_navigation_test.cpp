// The scene's keys for navigation.
#include <gtest/gtest.h>

#include "tests/support/must.hpp"
#include "tests/support/refusal.hpp"
#include "throng/geometry.hpp"
#include "throng/io/scene_file.hpp"
#include "throng/io/simulation.hpp"

namespace throng::testing {
namespace {

/// Four lines: a wall with a gap at its far end, and the start of a crowd.
constexpr const char* kWalledScene = R"([level]
boxes = [{center = [0, 0, -50], size = [2000, 2000, 100]}, {center = [0, -100, 100], size = [20, 1800, 200]}]
[[crowd]]
positions = [[-300, 0, 2.15], [-300, 100, 2.15]]
)";

Result<io::Simulation> startWalled(const std::string& rest) {
    const Result<io::Scene> scene = io::parseScene(kWalledScene + rest, "s.toml");
    return scene ? io::Simulation::start(*scene) : scene.status();
}

/// Whether the first two are at these places after that many ticks.
::testing::AssertionResult endsAt(const std::string& rest, int ticks, Vec3d first, Vec3d second) {
    io::Simulation simulation = must(startWalled(rest));
    for (int tick = 0; tick < ticks; ++tick) must(simulation.tick());
    std::array<Vec3d, 2> feet;
    must(simulation.world().read(simulation.characters().first(2), {.feet = feet}));
    return ::testing::AssertionResult(length(feet[0] - first) < 5 && length(feet[1] - second) < 5)
           << feet[0].x << ", " << feet[0].y << " and " << feet[1].x << ", " << feet[1].y;
}

TEST(SceneNavigation, TakesOneGoalOneEachTheNearestOrACrowd) {
    constexpr Vec3d kBeyond = {300, 0, 0}, kBehind = {-900, 0, 0};
    const std::string drive = "drive = 'navigate'\n";
    EXPECT_TRUE(endsAt(drive + "goals = [[300, 0, 0]]", 300, kBeyond, kBeyond));
    EXPECT_TRUE(endsAt(drive + "goals = [[300, 0, 0], [-900, 0, 0]]", 300, kBeyond, kBehind));
    EXPECT_TRUE(endsAt(drive + "goals = [[300, 0, 0], [-900, 0, 0]]\nnearest = true", 120, kBehind, kBehind));
    EXPECT_TRUE(endsAt(drive + "goals = [[300, 0, 0], [-900, 0, 0], [900, 0, 0]]", 120, kBehind, kBehind));
    EXPECT_TRUE(endsAt(drive + "chase = 'b'\n[[crowd]]\nname = 'b'\npositions = [[300, 0, 2.15]]", 300,
                       kBeyond, kBeyond));
    EXPECT_TRUE(
        endsAt("[[event]]\ntime = 0.5\ndo = 'navigate'\ngoals = [[300, 0, 0]]", 330, kBeyond, kBeyond));
}

TEST(SceneNavigation, TakesCostsAndLinks) {
    const std::string shut =
        "drive = 'navigate'\ngoals = [[300, 0, 0]]\n[[navigation.volume]]\nbox = [[-100, 700, 0], [100, "
        "1000, 9]]\ncost = inf\n";
    EXPECT_TRUE(endsAt(shut, 120, {-45, 0, 0}, {-45, 0, 0}));
    EXPECT_TRUE(endsAt(shut + "[[navigation.link]]\nfrom = [-500, 0, 0]\nto = [500, 0, 0]\n", 200,
                       {300, 0, 0}, {300, 0, 0}));
}

TEST(SceneNavigation, RefusesWhatMakesNoSense) {
    for (const auto& [rest, words] :
         {std::pair("drive = 'navigate'", "s.toml:5: \"navigate\" needs 'goals' or 'chase'"),
          std::pair("drive = 'navigate'\nchase = 'b'", "s.toml:6: no crowd is named 'b'"),
          std::pair("chase = 'a'", "chase needs drive = \"navigate\""),
          std::pair("drive = 'navigate'\ngoals = [[0, nan, 0]]", "s.toml:6"),
          std::pair("[navigation]\ncell_size = 1", "s.toml:6: cell_size"),
          std::pair("[[navigation.surface]]\nid = 1\ncost = 5000", "s.toml:7: cost")})
        EXPECT_TRUE(isRefused(startWalled(rest), words, ErrorCode::BadFile)) << rest;
    EXPECT_TRUE(isRefused(startWalled("name = 'a'\ndrive = 'navigate'\nchase = 'a'"), "cannot chase itself"));
}

}  // namespace
}  // namespace throng::testing
