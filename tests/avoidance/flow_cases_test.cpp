// Crowds that meet in corridors and doors, queue, and gather. THRONG_SEEDS sets how many of each are tried.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>

#include "tests/support/data_files.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/watch.hpp"
#include "throng/geometry.hpp"

#if defined(THRONG_WITH_LEVEL_FILES)
#include "throng/io/level_file.hpp"
#endif

namespace throng::testing {
namespace {

const char* seedsAsked() { return std::getenv("THRONG_SEEDS"); }  // NOLINT(concurrency-mt-unsafe)

/// Counts the ticks in which a character moves against its move of the tick before.
struct Reversals {
    void add(const std::vector<Snapshot>& before, const std::vector<Snapshot>& after) {
        lastMoves.resize(after.size());
        runs.resize(after.size());
        for (std::size_t i = 0; i < after.size(); ++i) {
            Vec3d move = {after[i].feet.x - before[i].feet.x, after[i].feet.y - before[i].feet.y, 0};
            if (length(move) < 0.01) move = {};  // at rest
            const bool reverses = dot(move, lastMoves[i]) < 0;
            count += reverses ? 1 : 0;
            runs[i] = reverses ? runs[i] + 1 : 0;
            longestRun = std::max(longestRun, runs[i]);
            lastMoves[i] = move;
        }
    }

    std::vector<Vec3d> lastMoves;
    std::vector<int> runs;
    int count = 0, longestRun = 0;
};

class FlowCases : public ::testing::TestWithParam<int> {
protected:
    static float tick() { return 1.0F / static_cast<float>(GetParam()); }

    /// Odd seeds have solid characters, and every other pair mixes their radii and speeds.
    void forEachSeed(const std::function<void()>& test, int fewer = 1) {
        const char* const asked = seedsAsked();
        const int seeds = std::max((asked != nullptr ? std::stoi(asked) : 2) / fewer, 1);
        for (seed_ = GetParam(); seed_ < GetParam() + seeds; ++seed_) {
            SCOPED_TRACE(::testing::Message() << "seed " << seed_);
            dice_ = Dice(seed_);
            test();
        }
    }

    CharacterDef stroller(bool mayMix = true) {
        CharacterDef def = kStroller;
        def.solid = seed_ % 2 == 1;
        if (!mayMix || seed_ % 4 < 2) return def;
        def.radius = static_cast<float>(dice_.between(26, 36));
        def.maxWalkSpeed *= static_cast<float>(dice_.between(0.8, 1.3));
        return def;
    }

    /// Every third seed has its middle where four cells meet, which take their turns to steer at different
    /// times.
    [[nodiscard]] WorldDef worldDef() const {
        return seed_ % 3 == 1 ? WorldDef{.origin = Vec3d{2048, 2048, 0}} : WorldDef{};
    }

    double jitter(double most) { return dice_.between(-most, most); }

    /// Rows of `abreast`, from x = `front` away from the origin.
    std::vector<Vec3d> block(int count, int abreast, double front, double spacing) {
        std::vector<Vec3d> feet;
        for (int i = 0; i < count; ++i) {
            const int row = i / abreast;
            feet.push_back(onFloor(front + std::copysign(row * 90.0, front) + jitter(4),
                                   (i % abreast - (abreast - 1) / 2.0) * spacing + jitter(2)));
        }
        return feet;
    }

    static Mesh wallWithDoor(double width, double depth) {
        Mesh mesh = makeFloor(10000);
        addBlock(mesh, {-depth / 2, width / 2, 0}, {depth / 2, 6000, 300});
        addBlock(mesh, {-depth / 2, -6000, 0}, {depth / 2, -width / 2, 300});
        return mesh;
    }

    /// Everyone heads for the other side of x = 0, and must get `beyond` it. Returns the most ground lost.
    double expectToCross(const Mesh& mesh, const std::vector<Vec3d>& starts, double goalX, double beyond,
                         double timeLimit, bool mayMix = true) {
        Crowd crowd(mesh, worldDef());
        std::vector<Vec3d> goals;
        for (const Vec3d& start : starts) {
            crowd.spawn({start}, stroller(mayMix));
            goals.push_back(onFloor(std::copysign(goalX, -start.x), 0));
        }
        must(crowd.world.seek(crowd.characters, goals));
        Watch watch(crowd, tick());
        std::vector<double> furthest(starts.size(), -1e9);
        double lost = 0;
        double least = -1e9;
        while (least < beyond && watch.seconds < timeLimit) {
            watch.step();
            least = 1e9;
            for (std::size_t i = 0; i < starts.size(); ++i) {
                const double way = starts[i].x < 0 ? watch.states[i].feet.x : -watch.states[i].feet.x;
                furthest[i] = std::max(furthest[i], way);
                lost = std::max(lost, furthest[i] - way);
                least = std::min(least, way);
            }
        }
        EXPECT_GE(least, beyond);
        EXPECT_GE(watch.closest, mayMix ? 50 : 65);
        return lost;
    }

    std::vector<Vec3d> facingBlocks(int count, int abreast, double front, double spacing) {
        std::vector<Vec3d> starts = block(count, abreast, -front, spacing);
        for (const Vec3d& feet : block(count, abreast, front, spacing)) starts.push_back(feet);
        return starts;
    }

    /// Returns how many events of that kind were raised.
    static std::size_t expectNoShaking(Crowd& crowd, double seconds, EventKind counted = EventKind::Stuck) {
        Reversals reversals;
        std::size_t events = 0;
        std::vector<Snapshot> before = crowd.read();
        for (int ticks = 0; ticks < seconds * GetParam(); ++ticks) {
            crowd.step(1, tick());
            events += std::ranges::count(crowd.world.events(), counted, &Event::kind);
            std::vector<Snapshot> after = crowd.read();
            reversals.add(before, after);
            before = std::move(after);
        }
        EXPECT_LT(reversals.longestRun, 4);
        EXPECT_LT(reversals.count / seconds / static_cast<double>(before.size()), 0.5);
        return events;
    }

    int seed_ = 0;
    Dice dice_{0};
};

TEST_P(FlowCases, C6CounterflowFormsLanesWithoutMarchingAnyoneBack) {
    forEachSeed([&] {
        for (const auto& [count, width] : {std::pair{4, 170.0}, {10, dice_.between(170, 400)}}) {
            Mesh mesh = makeFloor(10000);
            addBlock(mesh, {-9900, width / 2, 0}, {9900, width / 2 + 30, 300});
            addBlock(mesh, {-9900, -width / 2 - 30, 0}, {9900, -width / 2, 300});
            const auto abreast = static_cast<int>(width / 80);
            EXPECT_LE(expectToCross(mesh, facingBlocks(count, abreast, 484, width / abreast), 9000, 500, 60),
                      300)
                << width;
        }
    });
}

TEST_P(FlowCases, C7TheyTakeTurnsAtADoor) {
    forEachSeed([&] {
        expectToCross(wallWithDoor(90, 30), {onFloor(-50, 70 + jitter(60)), onFloor(50, -70 + jitter(60))},
                      1500, 100, 15, false);
        expectToCross(wallWithDoor(90, 30), facingBlocks(10, 5, 200, 90), 1500, 100, 90, false);
        expectToCross(wallWithDoor(dice_.between(80, 190), dice_.between(5, 150)),
                      facingBlocks(2 + dice_.below(9), 5, 280, 90), 1500, 175, 90);
    });
}

TEST_P(FlowCases, TheyTakeTurnsInATunnelJustTooNarrowForTwo) {
    if (GetParam() == 20) GTEST_SKIP() << "a packed queue backs off slowly in steps this long";
    forEachSeed(
        [&] { expectToCross(wallWithDoor(126, 140), facingBlocks(10, 5, 280, 90), 1500, 175, 90, false); },
        2);
}

TEST_P(FlowCases, NoArchFormsAtADoor) {
    forEachSeed([&] {
        expectToCross(wallWithDoor(dice_.between(76, 220), 30), block(30, 6, -200, 90), 3000, 50, 75);
    });
}

TEST_P(FlowCases, ACrowdOnRandomHeadingsKeepsItsPace) {
    forEachSeed([&] {
        std::vector<Vec3d> feet;
        std::vector<Vec3> velocities;
        for (int i = 0; i < 100; ++i) {
            const int row = i / 10;
            const double heading = radians(jitter(180));
            feet.push_back(onFloor(row * 200 + jitter(65), i % 10 * 200 + jitter(65)));
            velocities.push_back(
                Vec3{static_cast<float>(std::cos(heading)), static_cast<float>(std::sin(heading)), 0} *
                kStroll);
        }
        Crowd crowd(makeFloor());
        must(crowd.world.requestVelocity(crowd.spawn(feet, stroller(false)), velocities));
        crowd.step(3 * GetParam(), tick());
        const std::vector<Snapshot> states = crowd.read();
        double progress = 0;
        for (std::size_t i = 0; i < feet.size(); ++i)
            progress += dot(states[i].feet - feet[i], widened(velocities[i]));
        EXPECT_GT(progress / (100 * 3 * kStroll * kStroll), 0.9);
    });
}

TEST_P(FlowCases, C8NothingBeyondTheGoalIsAvoided) {
    for (const float weight : {1.0F, std::numeric_limits<float>::infinity()}) {
        Crowd crowd(makeFloor());
        crowd.spawn({onFloor(-1000, 0)}, {.maxWalkSpeed = 300, .avoids = true});
        crowd.spawn({onFloor(88, 3)}, {.avoids = true, .avoidance = {.weight = weight}});
        must(crowd.world.seek(crowd.only(0), std::vector{kOnFloor}));
        for (const Snapshot& state : crowd.trace(5 * GetParam(), tick()))
            ASSERT_LT(std::abs(state.feet.y), 5);
        EXPECT_NEAR(crowd[0].feet.x, 0, 1);
        EXPECT_NEAR(crowd[1].feet.x, 88, 1);
    }
}

TEST_P(FlowCases, C10ChasersDoNotMakeWayForThePlayerThatTheyChase) {
    for (const bool avoids : {false, true}) {
        Crowd crowd(makeFloor());
        CharacterDef player = CharacterDef::crowd();
        player.avoids = avoids;
        crowd.spawn({kOnFloor}, player);
        std::vector<Vec3d> feet;
        for (int i = 0; i < 121; ++i) {
            const int row = i / 11 - 5;
            if (i != 60) feet.push_back(onFloor(row * 90, (i % 11 - 5) * 90));
        }
        crowd.spawn(feet, CharacterDef::crowd());
        const auto chasers = std::span(crowd.characters).subspan(1);
        for (int ticks = 0; ticks < 6 * GetParam(); ++ticks) {
            if (ticks == 2 * GetParam()) must(crowd.world.holdInput(crowd.only(0), std::vector{kForward}));
            must(crowd.world.seek(chasers, std::vector(chasers.size(), crowd[0].feet)));
            crowd.step(1, tick());
        }
        EXPECT_LT(distanceBetween(crowd[0], {}), 200) << "unhindered, he would go 2,000; avoids: " << avoids;
    }
}

TEST_P(FlowCases, C12AWallHidesAPasserBy) {
    const auto idlersMove = [&](bool walled) {
        Level level = makeLevel(makeFloor());
        // Turned and moved, so that its frame is not the world's.
        if (walled)
            must(level.add(bakeBlock({95, -3000, 0}, {105, 3000, 300}),
                           {.transform = {{0, -100, 0}, yawBy(90)}}));
        Crowd crowd(std::move(level));
        crowd.spawn({onFloor(-150, 300), onFloor(0, -41)}, kStroller);
        must(crowd.world.holdInput(crowd.only(0), std::vector<Vec3>{{0.45F, -1, 0}}));
        crowd.step(6 * GetParam(), tick());
        return distanceBetween(crowd[1], {onFloor(0, -41)});
    };
    EXPECT_EQ(idlersMove(true), 0);
    EXPECT_GT(idlersMove(false), 10);
}

TEST_P(FlowCases, StairsHideNobodyAndSlowNobody) {
    Mesh mesh = makeFloor();
    addStairs(mesh, {0, 0, 0}, 30, 20, 30, 400);
    Crowd crowd(mesh);
    crowd.spawn({onFloor(-100, 0), {885, 0, 600 + kFloorGap}}, kStroller);
    Watch watch(crowd, tick());
    EXPECT_TRUE(watch.seek({{885, 0, 600}, onFloor(-100, 0)}, 8.5));
    EXPECT_GE(watch.closest, 68);
}

/// A quick run has one rate.
class LargeFlowCases : public FlowCases {
    void SetUp() override {
        if (seedsAsked() == nullptr && GetParam() != 20) GTEST_SKIP() << "only with THRONG_SEEDS";
    }
};

TEST_P(LargeFlowCases, C11SeekersCloseRoundOneWhoStands) {
    forEachSeed(
        [&] {
            Crowd crowd(makeFloor(5000), worldDef());
            must(crowd.world.seek(crowd.spawn(block(300, 17, -1000, 100), stroller(false)),
                                  std::vector(300, kOnFloor)));
            crowd.spawn({kOnFloor}, stroller(false));
            crowd.step(44 * GetParam(), tick());
            const std::vector<Snapshot> states = crowd.read();
            EXPECT_GE(std::ranges::count_if(
                          states, [&](const Snapshot& state) { return state.feet.x > states.back().feet.x; }),
                      100);
            EXPECT_LT(distanceBetween(states.back(), {}), 34);
            EXPECT_LT(std::ranges::max(states, {}, &Snapshot::speed).speed(), 0.5);
        },
        5);
}

TEST_P(LargeFlowCases, C13AQueueAtADoorIsCalmAndNotStuckUntilItShuts) {
    forEachSeed(
        [&] {
            Crowd crowd(wallWithDoor(200, 30), worldDef());
            const std::vector<Vec3d> route = {kOnFloor, onFloor(9000, 0)};
            must(crowd.world.followRoute(crowd.spawn(block(300, 20, -200, 90), stroller(false)), {route}));
            EXPECT_EQ(expectNoShaking(crowd, 15), 0U);
            const auto waiting =
                std::ranges::count_if(crowd.read(), [](const Snapshot& state) { return state.feet.x < 0; });
            EXPECT_LT(waiting, 285);
            must(crowd.world.level().add(bakeBlock({-15, -100, -500}, {15, 100, 300})));
            EXPECT_GT(expectNoShaking(crowd, 45), 0.9 * static_cast<double>(waiting));
        },
        5);
}

#if defined(THRONG_WITH_LEVEL_FILES)
TEST_P(LargeFlowCases, C13WanderersOnARealLevelDoNotShake) {
    const auto path = dataFile("levels/zdm2/zdm2.glb");
    if (!path) GTEST_SKIP() << kNoDataFiles;
    const Mesh mesh = must(io::loadLevelMesh(*path));
    forEachSeed(
        [&] {
            Crowd crowd(mesh, {.seed = static_cast<std::uint64_t>(seed_)});
            CharacterDef def = stroller(false);
            if (seed_ % 4 >= 2) def.maxWalkSpeed = 600;
            crowd.spawnWanderers(1000, def, seed_);
            expectNoShaking(crowd, 5);
        },
        5);
}
#endif

INSTANTIATE_TEST_SUITE_P(Hertz, FlowCases, ::testing::Values(20, 30, 60, 144),
                         ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Hertz, LargeFlowCases, ::testing::Values(20, 30, 60, 144),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace throng::testing
