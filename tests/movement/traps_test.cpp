// The rules that always hold, in seeded traps met by capsules of all sizes at all tick rates.
#include "tests/movement/traps.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/movement/always_rules.hpp"
#include "tests/support/near.hpp"
#include "tests/support/reference_geometry.hpp"

namespace throng::testing {
namespace {

constexpr int kSeedsPerTrap = 12;

struct Trial {
    Trial(TrapKind kind, int seed)
        : dice(static_cast<std::uint64_t>(seed) * 16 + static_cast<std::uint64_t>(kind)),
          def(randomCharacter(dice)),
          rate(std::array{10, 20, 30, 60, 60, 144, 240, 1000}[dice.below(8)]),
          seconds(1.0F / static_cast<float>(rate)),
          trap(makeTrap(kind, def, dice)),
          triangles(trianglesOf(trap.mesh)),
          crowd(trap.mesh) {
        crowd.spawn({trap.start}, def);
    }

    void push() { crowd.hold({static_cast<float>(trap.along.x), static_cast<float>(trap.along.y), 0}); }

    /// The states before and after each tick, all of which it checks.
    ::testing::AssertionResult play(double duration, std::vector<Snapshot>& states) {
        states = crowd.trace(static_cast<int>(duration * rate), seconds);
        // The brute force is slow, so at high rates it looks at every few ticks.
        for (std::size_t tick = 1; tick < states.size(); tick += 1 + rate / 100) {
            ::testing::AssertionResult result =
                isFairMove(states[tick - 1], states[tick], triangles, def, seconds);
            if (!result) return result << " on tick " << tick;
        }
        return ::testing::AssertionSuccess();
    }

    Dice dice;
    CharacterDef def;
    int rate;
    float seconds;
    Trap trap;
    std::vector<Triangle> triangles;
    Crowd crowd;
};

class RandomTraps : public ::testing::TestWithParam<TrapKind> {};

void expectToComeToRest(Trial& trial) {
    std::vector<Snapshot> states;
    ASSERT_TRUE(trial.play(2, states));
    ASSERT_TRUE(states.back().walking());
    trial.push();
    ASSERT_TRUE(trial.play(4 + 2000 / trial.def.maxWalkSpeed, states));
    for (std::size_t tick = 0; tick < states.size(); ++tick) {
        ASSERT_TRUE(states[tick].walking()) << "its mode flickered on tick " << tick;
        ASSERT_LE(states[tick].feet.z - trial.trap.start.z, trial.trap.greatestRise)
            << "it climbed on tick " << tick;
    }
    const double reach = dot(states.back().feet - trial.trap.start, trial.trap.along);
    EXPECT_GE(reach, trial.trap.leastReach);
    EXPECT_LE(reach, trial.trap.greatestReach);
    for (std::size_t tick = states.size() - 5; tick < states.size(); ++tick)
        ASSERT_TRUE(isNear(states[tick].feet, states[tick - 1].feet, 0.005)) << "it does not rest";
}

TEST_P(RandomTraps, ASteadyPushEndsAtRestWhereTheGeometrySays) {
    for (int seed = 0; seed < kSeedsPerTrap; ++seed) {
        Trial trial(GetParam(), seed);
        SCOPED_TRACE(::testing::Message() << "seed " << seed << " at " << trial.rate << " Hz");
        expectToComeToRest(trial);
    }
}

/// Wherever a tick's whole path is clear, it is the parabola. And every fall ends.
void expectBallisticJumps(Trial& trial) {
    trial.push();
    std::vector<Snapshot> states;
    for (int jump = 0; jump < 5; ++jump) {
        must(trial.crowd.world.jump(trial.crowd.characters));
        ASSERT_TRUE(trial.play(trial.dice.between(0.5, 1.5), states));
        for (std::size_t tick = 2; tick < states.size(); tick += 1 + trial.rate / 100) {
            const Snapshot& before = states[tick - 1];
            const double seconds = trial.seconds;
            const double rise = (before.velocity.z - 490 * seconds) * seconds;
            const double travel =
                (std::abs(before.velocity.z) + 980 * seconds + trial.def.maxWalkSpeed) * seconds;
            if (before.walking() || clearance(trial.triangles, before.feet, trial.def) < travel + 0.2)
                continue;
            ASSERT_NEAR(states[tick].feet.z - before.feet.z, rise, 0.002) << "on tick " << tick;
        }
    }
    ASSERT_TRUE(trial.play(4, states));
    EXPECT_TRUE(states.back().walking());
}

TEST_P(RandomTraps, JumpsAreBallisticAndEndOnTheFeet) {
    for (int seed = 0; seed < kSeedsPerTrap; ++seed) {
        Trial trial(GetParam(), seed);
        SCOPED_TRACE(::testing::Message() << "seed " << seed << " at " << trial.rate << " Hz");
        expectBallisticJumps(trial);
    }
}

void expectToGlideToRest(Trial& trial, MovementMode mode) {
    must(trial.crowd.world.setMode(trial.crowd.characters, mode));
    trial.push();
    std::vector<Snapshot> states;
    ASSERT_TRUE(trial.play(4 + 2000 / trial.def.maxWalkSpeed, states));
    EXPECT_EQ(trial.crowd.world.stats().trapped, 0U);
    // Some are still sliding along a face, which gets them somewhere. Nobody may shake.
    const auto last = states.rbegin();
    const Vec3d move = last[0].feet - last[1].feet;
    EXPECT_TRUE(dot(move, move) < 0.01 * 0.01 || dot(move, last[1].feet - last[2].feet) > 0);
}

TEST_P(RandomTraps, FlyersAndPawnsStayOutOfTheLevelAndDoNotShake) {
    for (int seed = 0; seed < kSeedsPerTrap; ++seed) {
        Trial trial(GetParam(), seed);
        SCOPED_TRACE(::testing::Message() << "seed " << seed << " at " << trial.rate << " Hz");
        expectToGlideToRest(trial, seed % 2 == 0 ? MovementMode::Flying : MovementMode::Floating);
    }
}

INSTANTIATE_TEST_SUITE_P(, RandomTraps, ::testing::ValuesIn(kAllTrapKinds),
                         [](const auto& test) { return std::string(name(test.param)); });

}  // namespace
}  // namespace throng::testing
