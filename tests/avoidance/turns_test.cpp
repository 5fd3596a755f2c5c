// Who is steered in a step, and who is left alone.
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <string_view>

#include "tests/support/dice.hpp"
#include "tests/support/runtimes.hpp"
#include "tests/support/watch.hpp"
#include "throng/geometry.hpp"
#include "throng/profiler.hpp"

namespace throng::testing {
namespace {

struct WorkCounter final : Profiler {
    void begin(const Zone& /*zone*/) override {}
    void end(const Zone& zone) override {
        if (std::string_view(zone.site->name) == "steer") steered += zone.slowItems;
        if (std::string_view(zone.site->name) == "octree_nodes" && !zone.isTask) ++rebuilds;
    }

    std::uint64_t steered = 0;
    int rebuilds = 0;
};

std::vector<Vec3d> squareOf(int side, double spacing) {
    std::vector<Vec3d> feet;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x)
            feet.push_back(onFloor((x - side / 2.0) * spacing, (y - side / 2.0) * spacing));
    }
    return feet;
}

TEST(SteeringTurns, EachStepTakesItsShareOfAWideCrowd) {
    constexpr double kCount = 2500;
    for (const auto& [tickRate, avoidanceRate, steps] : {std::tuple{60, 15.0F, 4},
                                                         {144, 15.0F, 9},
                                                         {20, 15.0F, 1},
                                                         {60, std::numeric_limits<float>::infinity(), 1}}) {
        SCOPED_TRACE(::testing::Message() << avoidanceRate << " Hz at " << tickRate);
        WorkCounter work;
        Crowd crowd(makeFloor(30000), {.runtime = {.executor = &serialExecutor(), .profiler = &work},
                                       .avoidanceRate = avoidanceRate});
        crowd.spawn(squareOf(50, 1003), kStroller);
        crowd.hold(kForward);
        for (int step = 0; step < steps; ++step) {
            const std::uint64_t before = work.steered;
            crowd.step(1, 1.0F / static_cast<float>(tickRate));
            EXPECT_NEAR(static_cast<double>(work.steered - before) * steps / kCount, 1, 0.3);
        }
        // Those on a border take two turns.
        EXPECT_GE(work.steered, kCount);
        EXPECT_LE(work.steered, 1.1 * kCount);
    }
}

TEST(SteeringTurns, TwoWhoPassChangeVelocityGradually) {
    Crowd crowd(makeFloor());
    crowd.spawn({onFloor(-500, 0), onFloor(500, 0)}, {.maxWalkSpeed = 350, .avoids = true});
    must(crowd.world.holdInput(crowd.characters, std::vector<Vec3>{{1, 0, 0}, {-1, 0, 0}}));
    const std::vector<Snapshot> path = crowd.trace(150);
    double furthestAside = 0;
    for (std::size_t tick = 1; path[tick].feet.x < 0; ++tick) {
        EXPECT_LE(length(widened(path[tick].velocity - path[tick - 1].velocity)),
                  1.001F * CharacterDef().maxAcceleration * kTick)
            << tick;
        furthestAside = std::max(furthestAside, std::abs(path[tick].feet.y));
    }
    EXPECT_GT(furthestAside, 30);
}

TEST(SteeringTurns, ADenseCrowdOfRunnersOnlyBrushes) {
    Crowd crowd(makeFloor(2000));
    crowd.spawnWanderers(800, {.avoids = true});
    crowd.step(120);
    for (int tick = 0; tick < 300; ++tick) {
        crowd.step();
        ASSERT_LT(crowd.world.deepestOverlap(), 0.3) << tick;
    }
}

// Now and then one brakes in the path of another, who learns of it only at its next choice.
TEST(SteeringTurns, ARunnerWhoIsDeepInAnotherGoesNoDeeper) {
    Crowd crowd(makeFloor());
    crowd.spawn({onFloor(100, 100)}, {.avoids = true}, {400, 0, 0});
    crowd.hold(kForward);
    crowd.spawn({onFloor(156, 100)}, {.avoids = true});
    for (int tick = 0; tick < 12; ++tick) {
        crowd.step();
        ASSERT_GE(closestPair(crowd.read()), 56) << tick;
    }
}

TEST(Resting, ACrowdThatStandsIsNeitherSteeredNorSorted) {
    WorkCounter work;
    Crowd crowd(makeFloor(6000), {.runtime = {.executor = &serialExecutor(), .profiler = &work}});
    crowd.spawn(squareOf(40, 250), kStroller);
    crowd.step(20);
    work = {};
    crowd.step(4);
    EXPECT_EQ(work.steered, 0U);
    EXPECT_EQ(work.rebuilds, 0);

    must(crowd.world.holdInput(crowd.only(0), std::vector{kForward}));
    const Snapshot inTheWay = crowd[1];
    crowd.step(180);
    EXPECT_GT(distanceBetween(crowd[1], inTheWay), 10);
    EXPECT_LT(work.steered, 45U * 1600 / 5);
    EXPECT_EQ(work.rebuilds, 180);
}

/// Does one thing to a few who stand, or to the world.
void disturb(Crowd& crowd, Dice& dice, CharacterType giant) {
    World& world = crowd.world;
    const auto anyone = [&] {
        return static_cast<std::size_t>(dice.between(1, static_cast<double>(crowd.characters.size())));
    };
    const std::size_t index = anyone();
    const auto one = crowd.only(index);
    const std::vector beside = {crowd[anyone()].feet +
                                Vec3d{dice.between(-80, 80), dice.between(-80, 80), 0}};
    const std::vector near = {crowd[index].feet + Vec3d{dice.between(-200, 200), dice.between(-200, 200), 0}};
    switch (static_cast<int>(dice.between(0, 11))) {
        case 0:
            return must(world.teleport(one, {.feet = beside}));
        case 1:
            return must(world.seek(one, near));
        case 2:
            return must(world.setVelocity(one, std::vector<Vec3>{{500, 100, 0}}));
        case 3:
            return must(world.addImpulse(one, std::vector<Vec3>{{-300, 0, 300}}, {.ignoresMass = true}));
        case 4:
            return must(world.setType(one, giant));
        case 5:
            return must(world.setAvoids(one, dice.between(0, 1) < 0.5));
        case 6:
            return must(world.setSolid(one, true));
        case 7:
            return must(world.setHostPoses(crowd.only(0), {beside}));
        case 8:
            return must(world.addInput(one, std::vector{kForward}));
        case 9:
            crowd.spawn(beside, kStroller);
            return;
        default:
            must(world.remove(one));
            crowd.characters.erase(crowd.characters.begin() + static_cast<std::ptrdiff_t>(index));
    }
}

TEST(Resting, LeavingThemAloneChangesNothing) {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        WorkCounter work[2];
        Crowd crowds[] = {
            Crowd(makeFloor(9000), {.runtime = {.executor = &serialExecutor(), .profiler = &work[0]}}),
            Crowd(makeFloor(9000), {.runtime = {.executor = &serialExecutor(), .profiler = &work[1]},
                                    .contactCaches = false})};
        Dice dice[] = {Dice(seed), Dice(seed)};
        CharacterType giant;
        for (Crowd& crowd : crowds) {
            giant = must(crowd.world.addType({.radius = 80, .halfHeight = 150, .avoids = true}));
            for (const Vec3d corner : squareOf(4, 3500)) {
                std::vector<Vec3d> feet = squareOf(8, 90);
                for (Vec3d& foot : feet) foot = foot + Vec3d{corner.x, corner.y, 0};
                crowd.spawn(feet, kStroller);
            }
        }
        for (int tick = 0; tick < 500; ++tick) {
            for (int i = 0; i < 2; ++i) {
                if (tick % 20 == 19) disturb(crowds[i], dice[i], giant);
                crowds[i].step(1, seed == 1
                                      ? kTick
                                      : static_cast<float>(dice[i].between(0.004, seed == 2 ? 0.03 : 0.2)));
            }
            ASSERT_EQ(crowds[0].world.stateHash(), crowds[1].world.stateHash())
                << "seed " << seed << ", tick " << tick;
        }
        EXPECT_LT(work[0].steered, work[1].steered * 3 / 4) << "seed " << seed;
    }
}

}  // namespace
}  // namespace throng::testing
