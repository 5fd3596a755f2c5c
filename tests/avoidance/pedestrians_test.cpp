// The pedestrian preset against measured crowds. `tools/bench pedestrians` runs the long experiments too.
#include "tests/support/pedestrians.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/watch.hpp"

namespace throng::testing {
namespace {

TEST(Pedestrians, FreeSpeedsAreSpreadNormally) {
    std::vector<Vec3d> feet(400);
    for (std::size_t i = 0; i < feet.size(); ++i) feet[i] = onFloor(0, static_cast<double>(i) * 100 - 20000);
    Crowd crowd(makeFloor(21000));
    crowd.spawn(feet, CharacterDef::pedestrian());
    crowd.hold(kForward);
    crowd.step(30);
    double sum = 0, squares = 0, withinOne = 0;
    for (const Snapshot& state : crowd.read()) {
        sum += state.speed();
        squares += (state.speed() - 134) * (state.speed() - 134);
        withinOne += std::abs(state.speed() - 134) < 26 ? 1 : 0;
    }
    EXPECT_NEAR(sum / 400, 134, 1);
    EXPECT_NEAR(std::sqrt(squares / 400), 26, 1);
    EXPECT_NEAR(withinOne / 400, 0.683, 0.03);
}

TEST(Pedestrians, SlowDownInACorridorAsMeasuredCrowdsDo) {
    std::uint64_t seed = 0;
    for (const auto& [density, measured, weidmann] : kCorridorFigures) {
        const double speed = Experiment{1.0F / 20, ++seed}.corridorSpeed(density);
        EXPECT_GE(speed, std::min(measured, weidmann) - 12) << density;
        EXPECT_LE(speed, std::max(measured, weidmann) + 12) << density;
    }
}

TEST(Pedestrians, PassDoorsAtTheMeasuredRate) {
    for (const auto& [width, rate] : {std::pair{90.0, 30.0F}, {240.0, 60.0F}})
        EXPECT_NEAR(Experiment{1 / rate}.doorFlow(width) / width * 100, kDoorFlow, 0.2 * kDoorFlow) << width;
}

TEST(Pedestrians, Rimea1OneWalksFortyMetres) { EXPECT_NEAR(Experiment{}.walkAlone(), 30, 4); }

TEST(Pedestrians, Rimea6TwentyRoundACorner) {
    const auto [seconds, keptWithinWalls] = Experiment{}.walkCorridor(Experiment::Way::Corner, 20, 200, 1000);
    EXPECT_TRUE(keptWithinWalls);
    EXPECT_LT(seconds, 45);
}

}  // namespace
}  // namespace throng::testing
