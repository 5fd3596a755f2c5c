// Seeded heaps of tilted boxes and loose triangles, met by capsules of all sizes at all tick rates.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/movement/always_rules.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/must.hpp"
#include "tests/support/reference_geometry.hpp"

namespace throng::testing {
namespace {

Mesh makeClutter(Dice& dice) {
    Mesh mesh = makeFloor(1400);
    for (const double side : {-1400.0, 1400.0}) {
        addSheet(mesh, {side, -1400, 0}, {0, 2800, 0}, {0, 0, 900});
        addSheet(mesh, {-1400, side, 0}, {2800, 0, 0}, {0, 0, 900});
    }
    const auto within = [&](double reach) {
        return Vec3d{dice.between(-reach, reach), dice.between(-reach, reach), dice.between(-reach, reach)};
    };
    for (int prop = 0; prop < 40; ++prop) {
        const Vec3d center = {dice.between(-1000, 1000), dice.between(-1000, 1000), dice.between(-40, 80)};
        const Vec3d halfSize = {dice.between(5, 250), dice.between(5, 250), dice.between(5, 80)};
        const Vec3d axis = within(prop % 2 == 0 ? 0.1 : 0.7);
        if (prop % 8 == 7) {
            const Triangle corners = {center + within(250), center + within(250), center + within(250)};
            addTriangle(mesh, corners[0], corners[1], corners[2]);
        } else if (prop % 8 == 6) {
            addStairs(mesh, {center.x, center.y, 0}, 5, halfSize.z / 2, 35, 200);
        } else if (prop % 4 == 0) {
            must(mesh.add(BoxDef{center, halfSize, {0, 0, dice.between(-1, 1), 1}}));
        } else {
            must(mesh.add(BoxDef{center, halfSize, {axis.x, axis.y, dice.between(-1, 1), 1}}));
        }
    }
    return mesh;
}

class RandomLevels : public ::testing::TestWithParam<int> {
protected:
    Dice dice{static_cast<std::uint64_t>(GetParam())};
    Mesh mesh = makeClutter(dice);
    CharacterDef def = randomCharacter(dice);
    int rate = std::array{30, 60, 60, 144}[dice.below(4)];
    float seconds = 1.0F / static_cast<float>(rate);
};

TEST_P(RandomLevels, WanderersObeyTheRules) {
    Crowd crowd(mesh);
    crowd.spawnWanderers(40, def);
    EXPECT_TRUE(obeysTheRules(crowd, mesh, def, 4 * rate, seconds));
}

TEST_P(RandomLevels, CachesChangeNothing) {
    Crowd cached(mesh);
    Crowd uncached(mesh, {.contactCaches = false});
    for (Crowd* crowd : {&cached, &uncached}) {
        crowd->spawnWanderers(70, def);
        crowd->step(2 * rate, seconds);
        must(crowd->world.jump(std::span(crowd->characters).first(30)));
        crowd->step(2 * rate, seconds);
        crowd->hold({});
        crowd->step(rate, seconds);
    }
    EXPECT_EQ(cached.world.stateHash(), uncached.world.stateHash());
}

/// Upright walls at any angle, some of them low or leaning, on ground that may slope, far from zero.
TEST_P(RandomLevels, SlidingAlongWallsIsTheSameWithoutCaches) {
    Mesh yard = makeSlope(dice.below(2) * dice.between(0, 30), 1500);
    for (int wall = 0; wall < 14; ++wall) {
        const Vec3d foot = {dice.between(-1400, 1400), dice.between(-1400, 1400), -1000};
        const double heading = radians(wall % 3 == 0 ? 90.0 * wall : dice.between(0, 360));
        const Vec3d up = {wall % 5 == 0 ? dice.between(-5, 5) : 0, 0,
                          dice.between(1030, wall % 4 == 0 ? 1200 : 2400)};
        addSheet(yard, foot, Vec3d{std::cos(heading), std::sin(heading), 0} * 1500, up, 1 + dice.below(6),
                 1 + dice.below(9));
    }
    translate(yard, {dice.between(-1e6, 1e6), dice.between(-1e6, 1e6), 0});
    Crowd cached(yard);
    Crowd uncached(yard, {.contactCaches = false});
    for (Crowd* crowd : {&cached, &uncached}) crowd->spawnWanderers(60, def);
    for (int tick = 0; tick < 5 * rate; ++tick) {
        for (Crowd* crowd : {&cached, &uncached}) crowd->step(1, seconds);
        ASSERT_EQ(cached.world.stateHash(), uncached.world.stateHash()) << tick;
        ASSERT_EQ(cached.world.events().size(), uncached.world.events().size()) << tick;
    }
}

TEST(WallSlides, LeaveTheFullPathUntilTheWallEnds) {
    Mesh mesh = makeFloor();
    addBlock(mesh, {100, -500, 0}, {200, 1000, 300});
    Crowd crowd(mesh);
    crowd.spawn({kOnFloor});
    crowd.hold({0.6F, 0.8F, 0});
    crowd.step(40);
    std::uint32_t solved = 0;
    for (int tick = 0; tick < 60; ++tick) {
        crowd.step();
        solved += crowd.world.stats().solvedMoves;
    }
    EXPECT_NEAR(crowd[0].feet.x, 100 - CharacterDef().radius - 0.1, 0.005);
    EXPECT_GT(crowd[0].velocity.y, 300);
    EXPECT_LE(solved, 5);
    crowd.step(90);
    EXPECT_GT(crowd[0].feet.x, 200);
}

TEST_P(RandomLevels, ASteadyPushEndsAtRestOnItsFeet) {
    Crowd crowd(mesh);
    crowd.spawnWanderers(40, def);
    const std::vector<Snapshot> start = crowd.read();
    crowd.hold({0.8F, 0.6F, 0});
    crowd.step(40 * rate, seconds);
    const std::vector<Snapshot> before = crowd.read();
    crowd.step(rate / 2, seconds);
    const std::vector<Snapshot> halfway = crowd.read();
    crowd.step(1, seconds);
    const std::vector<Snapshot> after = crowd.read();
    for (std::size_t i = 0; i < after.size(); ++i) {
        if (start[i].feet.z < 0) continue;  // on a box under the floor, with no fence
        EXPECT_TRUE(before[i].walking() && halfway[i].walking() && after[i].walking()) << "character " << i;
        // A few are still sliding along a wall that is nearly square to the push. Nobody may shake.
        const Vec3d net = after[i].feet - before[i].feet;
        const Vec3d last = after[i].feet - halfway[i].feet;
        EXPECT_TRUE(dot(last, last) < 0.01 * 0.01 || net.x * 0.8 + net.y * 0.6 > 0) << "character " << i;
    }
}

INSTANTIATE_TEST_SUITE_P(, RandomLevels, ::testing::Range(0, 20));

}  // namespace
}  // namespace throng::testing
