// Two eventful scenes, which must end in the same state however and wherever they are run.
#include <gtest/gtest.h>

#include <cfenv>

#include "tests/support/backward_executor.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/fairground.hpp"
#include "tests/support/must.hpp"
#include "tests/support/runtimes.hpp"

#if defined(THRONG_WITH_TBB)
#include <tbb/global_control.h>
#endif
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace throng::testing {
namespace {

/// The scalar kernels' result on x86-64. It says nothing of whether they are right, which other tests do;
/// it is how Arm is held to the same bits. A deliberate change to the simulation changes it.
constexpr std::uint64_t kHashOnEveryMachine = 4045154038698220143U;

/// Enough for seven tasks in a phase, and no multiple of any vector width.
constexpr std::size_t kCharacters = 3203;

/// Avoiders of two sizes seek, follow a route and meet a host-driven character, as a region moves over them.
void mingle(Crowd& crowd, std::size_t count) {
    World& world = crowd.world;
    const Vec3d middle = world.level().bounds().center();
    const std::vector<Vec3d> route = {middle, middle + Vec3d{900, 0, 0}, middle + Vec3d{0, 700, 0}};
    const auto seekers = crowd.spawnWanderers(count / 4 + 1, {.avoids = true}, 4);
    must(world.seek(seekers, Strided<const Vec3d>::repeat(middle, seekers.size())));
    must(world.followRoute(crowd.spawnWanderers(count / 8, {.radius = 50, .groups = 2, .avoids = true}, 5),
                           {.waypoints = route, .loops = true}));
    must(world.setBoundary(std::vector<BoundaryEdge>{{route[1], route[2]}}));
    const auto player = std::span(crowd.characters).first(1);
    must(world.setActivation({std::vector{ActiveRegion::around(player[0], 1800)}}));
    std::vector<Vec3d> feet(1);
    must(world.read(std::span(crowd.characters).last(1), {.feet = feet}));
    for (int tick = 0; tick < 30; ++tick) {
        feet[0] = feet[0] + (middle - feet[0]) * 0.04;
        must(world.setHostPoses(player, {feet}));
        crowd.step(1, tick % 10 == 9 ? 0.2F : 0.05F);
    }
}

std::uint64_t play(const WorldDef& def, std::size_t count = kCharacters) {
    static const Mesh terrain = makeTerrain(48);
    Level level = makeLevel(terrain, def.runtime);
    const Piece crate = must(Piece::bake(BoxDef{{}, {150, 250, 120}}));
    must(level.add(crate, {{level.bounds().center(), {0.1, 0.2, 0.3, 1}}}));

    Crowd crowd(std::move(level), def);
    crowd.spawnWanderers(count - count / 3, CharacterDef::thirdPerson());
    crowd.spawnWanderers(count / 3, {.radius = 20, .halfHeight = 50, .keepHorizontalSpeedOnRamps = false}, 2);
    crowd.step(20);
    must(crowd.world.jump(std::span(crowd.characters).first(count / 2)));
    crowd.step(3, 0.21F);
    must(crowd.world.remove(std::span(crowd.characters).last(count / 10)));
    crowd.spawnWanderers(count / 10, {}, 3);
    crowd.step(15, 1.0F / 30);
    mingle(crowd, count);

    Fairground fair(def, count / 3, 1);
    for (int tick = 0; tick < 60; ++tick) fair.play(tick % 20 == 19 ? 0.13F : 1.0F / 30);
    return crowd.world.stateHash() ^ fair.world.stateHash() ^ fair.eventHash;
}

TEST(SameBits, OnEveryInstructionSet) {
    for (const Isa isa : supportedIsas())
        EXPECT_EQ(play({.runtime = {.isa = isa}}), kHashOnEveryMachine) << name(isa);
}

TEST(SameBits, ForCrowdsThatFillNoVector) {
    for (const std::size_t count : {1, 3, 17, 131}) {
        const std::uint64_t scalar = play({.runtime = {.isa = Isa::Scalar}}, count);
        for (const Isa isa : supportedIsas())
            EXPECT_EQ(play({.runtime = {.isa = isa}}, count), scalar) << count << " on " << name(isa);
    }
}

TEST(SameBits, OnAnyNumberOfThreads) {
    for (const int threads : {1, 2, 7}) {
        BackwardExecutor executor(threads);
        EXPECT_EQ(play({.runtime = {&executor}}), kHashOnEveryMachine) << threads;
        EXPECT_GT(executor.fullRuns(), 0);
    }
}

#if defined(THRONG_WITH_TBB)
TEST(SameBits, OnOneTbb) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 7);
    const std::unique_ptr<Executor> executor = must(makeTbbExecutor(7));
    EXPECT_EQ(executor->threadCount(), 7);
    EXPECT_EQ(play({.runtime = {executor.get()}}), kHashOnEveryMachine);
}
#endif

TEST(SameBits, WithoutTheContactCaches) { EXPECT_EQ(play({.contactCaches = false}), kHashOnEveryMachine); }

TEST(RandomFairs, CachesAndVectorWidthChangeNothing) {
    for (std::uint64_t seed = 2; seed < 8; ++seed) {
        const bool strands = seed % 2 == 0;
        Fairground cached({.sleepsOverUnloadedGround = strands}, 200, seed);
        Fairground plain({.runtime = {.isa = supportedIsas().at(seed % supportedIsas().size())},
                          .contactCaches = false,
                          .sleepsOverUnloadedGround = strands},
                         200, seed);
        for (int tick = 0; tick < 400; ++tick) {
            for (Fairground* fair : {&cached, &plain}) fair->play(seed % 3 == 0 ? 0.07F : kTick);
            ASSERT_EQ(cached.world.stateHash(), plain.world.stateHash())
                << "seed " << seed << ", tick " << tick;
            ASSERT_EQ(cached.eventHash, plain.eventHash) << "seed " << seed << ", tick " << tick;
        }
    }
}

TEST(SameBits, WhenTheHostsThreadsRoundAndFlushDifferently) {
    BackwardExecutor executor(2, [] {
        std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
        _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
    });
    EXPECT_EQ(play({.runtime = {&executor}}), kHashOnEveryMachine);
}

TEST(SameBits, WhenTheCallerRoundsDifferently) {
    const auto walk = [](int rounding) {
        Crowd crowd(makeSlope(20));
        crowd.spawnWanderers(5, {});
        std::fesetround(rounding);
        crowd.step(30);
        EXPECT_EQ(std::fegetround(), rounding);
        std::fesetround(FE_TONEAREST);
        return crowd.world.stateHash();
    };
    EXPECT_EQ(walk(FE_DOWNWARD), walk(FE_TONEAREST));
}

TEST(SameBits, DifferWithTheSeed) { EXPECT_NE(play({.seed = 2}, 17), play({.seed = 1}, 17)); }

}  // namespace
}  // namespace throng::testing
