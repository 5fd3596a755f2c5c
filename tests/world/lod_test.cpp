// Levels of detail. The reference is the same world without viewpoints, or the arithmetic of a steady walk.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/snapshot/all_systems.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/fairground.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/geometry.hpp"
#include "throng/snapshot.hpp"

namespace throng::testing {
namespace {

constexpr Vec3d kRemote = {0, 0, 1e5};
constexpr LodDef kAllFar = {.reducedDistance = 0, .farDistance = 0};
constexpr LodDef kAllReduced = {.reducedDistance = 0, .farDistance = 1e9F};

void viewFrom(Crowd& crowd, Vec3d point, const LodDef& def = {}) {
    must(crowd.world.setViewpoints(std::vector{point}, def));
}

std::vector<Lod> lodsOf(const Crowd& crowd) {
    std::vector<CharacterLod> states(crowd.characters.size());
    must(crowd.world.readLods(crowd.characters, states));
    std::vector<Lod> levels;
    levels.reserve(states.size());
    for (const CharacterLod& state : states) levels.push_back(state.level);
    return levels;
}

std::vector<Vec3d> ranks(int columns, int rows, double spacing, Vec3d first) {
    std::vector<Vec3d> feet;
    for (int x = 0; x < columns; ++x) {
        for (int y = 0; y < rows; ++y) feet.push_back(first + Vec3d{x * spacing, y * spacing, kFloorGap});
    }
    return feet;
}

TEST(Lods, FollowTheNearestViewpoint) {
    Crowd crowd(makeFloor(30000));
    crowd.spawn({{4000, 0, 2}, {6000, 0, 2}, {9000, 0, 2}, {-19000, 0, 2}});
    crowd.spawn({{9000, 500, 2}}, {.groups = 2});
    must(crowd.world.setViewpoints(std::vector<Vec3d>{{0, 0, 0}, {-20000, 0, 0}}, {.groups = 1}));
    crowd.step(2);  // in the first, the floor is new
    using enum Lod;
    EXPECT_THAT(lodsOf(crowd), ::testing::ElementsAre(Full, Reduced, Far, Full, Full));

    std::uint32_t moves = 0;
    for (int tick = 0; tick < 600; ++tick) {
        crowd.step();
        moves += crowd.world.stats().moves;
        ASSERT_EQ(crowd.world.stats().grounded, 5U);
    }
    // A reduced step of 0.1 s has two or three substeps.
    EXPECT_NEAR(moves - 3 * 600, 250 + 30, 55);

    must(crowd.world.setViewpoints({}));
    crowd.step(22);
    EXPECT_THAT(lodsOf(crowd), ::testing::Each(Full));
}

TEST(Lods, DoNotFlickerAtABandsEdge) {
    Crowd crowd(makeFloor(30000));
    crowd.spawn({{5000, 0, 2}});
    for (int tick = 0; tick < 120; ++tick) {
        viewFrom(crowd, {tick % 2 == 0 ? 100.0 : -100.0, 0, 90});
        crowd.step();
        ASSERT_EQ(lodsOf(crowd)[0], Lod::Full);
    }
}

TEST(Lods, AWalkThroughEveryLevelLooksSteady) {
    for (const bool varies : {false, true}) {
        Crowd crowd(makeFloor(30000));
        crowd.spawn({{-3000, 100, kFloorGap}}, {}, {600, 0, 0});
        crowd.hold(kForward);
        crowd.step(1, 0);
        viewFrom(crowd, {}, {.reducedDistance = 500, .farDistance = 1500});
        Dice dice(7);
        double clock = 0;
        std::vector<Lod> seen;
        while (clock < 10) {
            const float seconds = varies ? 0.004F + 0.001F * static_cast<float>(dice.below(30)) : kTick;
            crowd.step(1, seconds);
            clock += seconds;
            if (seen.empty() || seen.back() != lodsOf(crowd)[0]) seen.push_back(lodsOf(crowd)[0]);
            ASSERT_NEAR(crowd[0].feet.x, -3000 + 600 * clock, 0.5) << clock;
            // In the step that returns it to the full level, it may pause for part of a frame.
            ASSERT_NEAR(crowd.get(&ReadBuffers::feet, 0, 0.5F).x, -3000 + 600 * (clock - seconds / 2),
                        0.5 + 300 * seconds * (seen.back() == Lod::Full));
            ASSERT_NEAR(crowd[0].feet.z, kFloorGap, 0.3);
        }
        using enum Lod;
        EXPECT_THAT(seen, ::testing::ElementsAre(Far, Reduced, Full, Reduced, Far));
    }
}

TEST(Lods, LegsAndInstancesMoveAsAtTheFullLevel) {
    Crowd near(makeFloor(30000)), far(makeFloor(30000));
    for (Crowd* const crowd : {&near, &far}) {
        crowd->spawn({kOnFloor}, {.tracksGait = true}, {600, 0, 0});
        crowd->hold(kForward);
        crowd->step(120);
    }
    viewFrom(far, kRemote);
    for (int tick = 0; tick < 60; ++tick) {
        Gait gaits[2];
        Instance instances[2];
        for (const int i : {0, 1}) {
            Crowd& crowd = i == 0 ? near : far;
            crowd.step();
            must(crowd.world.readGaits(crowd.characters, 0.5F, {&gaits[i], 1}));
            DrawBand band;
            must(crowd.world.cull({.rewind = 0.5F}, {&instances[i], 1}, {&band, 1}));
        }
        ASSERT_NEAR(std::remainder(gaits[1].phase - gaits[0].phase, 1.0), 0, 0.01);
        ASSERT_NEAR(instances[1].position.x, instances[0].position.x, 0.1);
    }
    EXPECT_EQ(lodsOf(far)[0], Lod::Far);
}

TEST(Lods, InputAddedInEveryStepIsAveraged) {
    Crowd crowd(makeFloor(30000));
    crowd.spawn({kOnFloor});
    viewFrom(crowd, kRemote);
    for (int tick = 0; tick < 120; ++tick) {
        must(crowd.world.addInput(crowd.characters, crowd.each(Vec3{0.25F, 0, 0})));
        crowd.step();
    }
    EXPECT_NEAR(crowd[0].speed(), 150, 1);
}

TEST(Lods, NobodyFarPassesThroughAThinWall) {
    Mesh pen = makeFloor(5000);
    const Vec3d corners[] = {{0, -900, 0}, {900, 0, 0}, {0, 900, 0}, {-900, 0, 0}};
    for (int i = 0; i < 4; ++i) addSheet(pen, corners[i], corners[(i + 1) % 4] - corners[i], {0, 0, 200});
    for (const bool avoids : {false, true}) {
        Crowd crowd(pen);
        must(crowd.world.wander(crowd.spawn(ranks(7, 7, 100, {-300, -300, 0}), {.avoids = avoids})));
        viewFrom(crowd, kRemote);
        double farthest = 0;
        for (int tick = 0; tick < 1200; ++tick) {
            crowd.step();
            for (const Snapshot& one : crowd.read())
                farthest = std::max(farthest, std::abs(one.feet.x) + std::abs(one.feet.y));
        }
        EXPECT_NEAR(farthest, 900 - 34 * std::sqrt(2.0), 4);
    }
}

TEST(Lods, NobodyFarClimbsThroughAClosedHatch) {
    Mesh mesh = makeSlope(42, 3000);
    addBlock(mesh, {-3000, -3000, 900}, {3000, 3000, 905});
    Crowd crowd(mesh);
    std::vector<Vec3d> feet = ranks(20, 1, 10, {});
    for (Vec3d& place : feet) place.z = place.x * std::tan(radians(42)) + 15;
    crowd.spawn(feet);
    crowd.hold(kForward);
    viewFrom(crowd, kRemote);
    crowd.step(180);
    for (const Snapshot& state : crowd.read()) EXPECT_NEAR(state.feet.z, 900 - 176, 5);
}

TEST(Lods, TheFarClimbStairsAndFallOffTheTop) {
    Mesh mesh = makeFloor();
    addStairs(mesh, {200, 0, 0}, 10, 20, 30, 400);
    Crowd crowd(mesh);
    crowd.spawn({kOnFloor}, {.maxWalkSpeed = 200});
    crowd.hold(kForward);
    viewFrom(crowd, kRemote);
    const std::vector<Snapshot> trace = crowd.trace(600);
    EXPECT_NEAR(std::ranges::max(trace, {}, [](const Snapshot& one) { return one.feet.z; }).feet.z, 200, 5);
    EXPECT_NEAR(trace.back().feet.z, kFloorGap, 1);
    EXPECT_NEAR(trace.back().feet.x, 2000, 200);
}

/// When nine tenths of 80 have gone through a gate and round a corner, and the worst overlap once they rest.
std::pair<double, float> marchThroughAGate(const CharacterDef& type, const std::optional<LodDef>& lod) {
    Mesh mesh = makeFloor(6000);
    addBlock(mesh, {0, -6000, 0}, {50, -300, 300});
    addBlock(mesh, {0, 300, 0}, {50, 6000, 300});
    Crowd crowd(mesh);
    crowd.spawn(ranks(10, 8, 110, {-3000, -1500, 0}), type);
    must(crowd.world.navigate(crowd.characters, std::vector<Vec3d>{{1500, -1500, 0}}));
    if (lod) viewFrom(crowd, kRemote, *lod);
    int ticks = 0;
    const auto isThrough = [](const Snapshot& one) { return one.feet.x > 300; };
    for (; ticks < 3600 && std::ranges::count_if(crowd.read(), isThrough) < 72; ticks += 10) crowd.step(10);
    EXPECT_LT(ticks, 3600);
    crowd.step(900);
    return {ticks / 60.0, crowd.world.deepestOverlap()};
}

TEST(Lods, ADistantArmyKeepsItsPaceAndItsRoom) {
    const double full = marchThroughAGate({.maxWalkSpeed = 300, .avoids = true, .solid = true}, {}).first;
    for (const bool avoids : {true, false}) {
        const CharacterDef type = {.maxWalkSpeed = 300, .avoids = avoids, .solid = true};
        for (const LodDef& lod : {kAllReduced, kAllFar}) {
            const auto [seconds, overlap] = marchThroughAGate(type, lod);
            EXPECT_NEAR(seconds / full, 1, lod.farDistance == 0 ? 0.3 : 0.2) << avoids << lod.farDistance;
            EXPECT_LT(overlap, 0.1F) << avoids << lod.farDistance;
        }
    }
}

TEST(Lods, SolidCharactersStillCollideAtTheFullLevel) {
    Crowd crowd(makeFloor(30000));
    const CharacterDef solid = {.solid = true};
    crowd.spawn(ranks(5, 5, 200, {20000, 0, 0}), solid);
    const std::size_t first = crowd.characters.size();
    crowd.spawn({kOnFloor, {500, 0, kFloorGap}}, solid);
    must(crowd.world.holdInput(crowd.only(first), std::vector{kForward}));
    viewFrom(crowd, {});
    for (int tick = 0; tick < 120; ++tick) {
        crowd.step();
        ASSERT_GT(distanceBetween(crowd[first], crowd[first + 1]), 68 - 3.4);
    }
    EXPECT_GT(crowd[first + 1].feet.x, 520);
}

TEST(Lods, APieceThatStartsToMoveCarriesThoseWhoWait) {
    for (int wait = 30; wait < 45; ++wait) {
        Level level = makeLevel(makeFloor());
        const Placement deck = must(level.add(bakeBlock({-2000, -500, 100}, {2000, 500, 120}), {}));
        Crowd crowd(std::move(level));
        crowd.spawn({{-1000, 0, 120 + kFloorGap}}, {}, {600, 0, 0});
        crowd.hold(kForward);
        viewFrom(crowd, kRemote);
        crowd.step(wait);
        for (int tick = 1; tick <= 30; ++tick) {
            must(crowd.world.level().move(deck, {{0, 5.0 * tick, 3.0 * tick}}));
            crowd.step();
            const Vec3d expected = {-1000 + 10.0 * (wait + tick), 5.0 * tick, 120 + kFloorGap + 3.0 * tick};
            ASSERT_LT(length(crowd[0].feet - expected), 0.5) << wait << " " << tick;
        }
        must(crowd.world.holdInput(crowd.characters, std::vector{Vec3{}}));
        crowd.step(wait * 2);
        EXPECT_EQ(lodsOf(crowd)[0], Lod::Far);
        must(crowd.world.level().remove(deck));
        crowd.step(90);
        EXPECT_NEAR(crowd[0].feet.z, kFloorGap, 0.5);
    }
}

TEST(Lods, AWallStopsThoseWhoAreShownInFrontOfIt) {
    for (int wait = 30; wait < 50; ++wait) {
        Crowd crowd(makeFloor());
        crowd.spawn({{-1000, 0, kFloorGap}}, {}, {600, 0, 0});
        crowd.hold(kForward);
        viewFrom(crowd, kRemote);
        crowd.step(wait);
        const double face = crowd[0].feet.x + 45;
        must(crowd.world.level().add(bakeBlock({face, -500, 0}, {face + 10, 500, 300}), {}));
        crowd.step(60);
        EXPECT_NEAR(crowd[0].feet.x, face - 34, 2.5) << wait;
    }
}

TEST(Lods, NobodyIsTakenBackIntoACrest) {
    Mesh ridge;
    addSheet(ridge, {-2000, -500, -1600}, {2000, 0, 1600}, {0, 1000, 0});
    addSheet(ridge, {0, -500, 0}, {2000, 0, -1600}, {0, 1000, 0});
    for (int wait = 30; wait < 50; wait += 4) {
        Crowd crowd(ridge);
        std::vector<Vec3d> feet = ranks(30, 1, 20, {-700, 0, 0});
        for (Vec3d& place : feet) place.z = 0.8 * place.x + 10;
        crowd.spawn(feet, {.radius = 20, .halfHeight = 25}, {600, 0, 0});
        crowd.hold(kForward);
        viewFrom(crowd, kRemote);
        crowd.step(wait);
        must(crowd.world.level().add(bakeBlock({-1000, 100, 0}, {1000, 110, 10}), {}));
        crowd.step(90);
        for (const Snapshot& one : crowd.read()) ASSERT_GT(one.feet.z, -0.8 * one.feet.x) << wait;
    }
}

TEST(Lods, ARankGoesOverACliffAndLosesNoTime) {
    Mesh mesh = makeFloor(6000);
    addBlock(mesh, {-1000, -2000, 0}, {500, 2000, 300});
    for (const LodDef& lod : {kAllReduced, kAllFar}) {
        Crowd crowd(mesh);
        crowd.spawn(ranks(1, 10, 100, {0, 0, 300}), {.solid = true}, {600, 0, 0});
        crowd.hold(kForward);
        viewFrom(crowd, kRemote, lod);
        crowd.step(240);
        for (const Snapshot& one : crowd.read()) EXPECT_NEAR(one.feet.x, 2400, 30) << lod.farDistance;
    }
}

TEST(Lods, NobodyFarStridesOverAGap) {
    Mesh mesh;
    addSheet(mesh, {-3000, -3000, 0}, {3000, 0, 0}, {0, 6000, 0});
    addSheet(mesh, {150, -3000, 0}, {3000, 0, 0}, {0, 6000, 0});
    Crowd crowd(mesh);
    crowd.spawn(ranks(20, 1, 11, {-1000, 0, 0}), {.canWalkOffLedges = false});
    crowd.hold(kForward);
    viewFrom(crowd, kRemote);
    crowd.step(240);
    // Within a stride of the edge, on the near side.
    for (const Snapshot& one : crowd.read()) EXPECT_NEAR(one.feet.x, -15, 49);
}

TEST(Lods, AClipBesideASwayingPieceCoversItsWholeWay) {
    Level level = makeLevel(makeFloor());
    const Placement rail = must(level.add(bakeBlock({200, 100, 0}, {1500, 120, 100}), {}));
    Crowd crowd(std::move(level));
    crowd.spawn({{-800, 0, kFloorGap}});
    viewFrom(crowd, kRemote);
    crowd.step(2);
    Animator& animator = crowd.world.animator();
    const std::vector<float> times = {0, 4};
    const std::vector<Vec3> positions = {{}, {2000, 0, 0}};
    must(animator.play(crowd.characters,
                       {.clip = must(animator.addClip({.times = times, .positions = positions}))}));
    for (int tick = 0; tick < 360; ++tick) {
        must(crowd.world.level().move(rail, {{0, tick % 2 * 1.0, 0}}));
        crowd.step();
    }
    EXPECT_NEAR(crowd[0].feet.x, 1200, 40);
}

TEST(Lods, FallingAsleepMakesNoJump) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor}, {}, {600, 0, 0});
    crowd.hold(kForward);
    viewFrom(crowd, kRemote);
    must(crowd.world.setActivation({std::vector{ActiveRegion::sphere({}, 1000)}}));
    const std::vector<Snapshot> trace = crowd.trace(240);
    for (std::size_t i = 1; i < trace.size(); ++i) ASSERT_LT(distanceBetween(trace[i - 1], trace[i]), 21);
    EXPECT_TRUE(crowd.get(&ReadBuffers::asleep));
}

TEST(Lods, ABoundaryBindsTheSameCharactersAtEveryLevel) {
    for (const bool farAvoidance : {true, false}) {
        Crowd crowd(makeFloor());
        crowd.spawn({kOnFloor}, {.avoids = true});
        crowd.spawn({{0, 900, kFloorGap}}, {.solid = true});
        crowd.hold(kForward);
        must(crowd.world.setBoundary(std::vector<BoundaryEdge>{{{500, -2000, 0}, {500, 2000, 0}}}));
        viewFrom(crowd, kRemote, {.farAvoidance = farAvoidance});
        crowd.step(180);
        EXPECT_NEAR(crowd[0].feet.x, 490, 10);
        EXPECT_GT(crowd[1].feet.x, 1500);
    }
}

TEST(Lods, ATeleportShowsAtOnce) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor});
    crowd.hold(kForward);
    viewFrom(crowd, kRemote);
    crowd.step(40);
    must(crowd.world.teleport(crowd.characters, {std::vector<Vec3d>{{-700, 50, kFloorGap}}}));
    EXPECT_NEAR(crowd[0].feet.x, -700, 1e-3);
}

TEST(Lods, AHostOrACustomModeTakesOverFromWhereItIsShown) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor, {0, 500, kFloorGap}}, {}, {600, 0, 0});
    crowd.hold(kForward);
    viewFrom(crowd, kRemote);
    const CustomMode mode = must(crowd.world.addMode({[](void* /*context*/, const CustomBatch&) {}}));
    for (CharacterLod lod; lod.lead < 0.2F;) {
        crowd.step();
        must(crowd.world.readLods(crowd.only(0), {&lod, 1}));
    }
    const Vec3d shown = crowd[0].feet;
    must(crowd.world.setMode(crowd.only(1), mode));
    EXPECT_NEAR(crowd.get(&ReadBuffers::feet, 1, 0).x, shown.x, 10);
    must(crowd.world.setHostPoses(crowd.only(0), {{&shown, 1}}));
    crowd.step();
    EXPECT_NEAR(crowd.get(&ReadBuffers::feet, 0, 0).x, shown.x, 0.01);
}

TEST(Lods, ClipsAndSourcesCoverTheirWholeWay) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor, {0, 500, kFloorGap}});
    viewFrom(crowd, kRemote);
    crowd.step(20);
    Animator& animator = crowd.world.animator();
    const std::vector<float> times = {0, 1};
    const std::vector<Vec3> positions = {{}, {300, 0, 0}};
    must(animator.play(crowd.only(0),
                       {.clip = must(animator.addClip({.times = times, .positions = positions}))}));
    const Source dash = must(
        animator.addSource({.kind = SourceKind::Constant, .duration = 0.5F, .finish = SourceFinish::Set}));
    must(animator.applySource(crowd.only(1), dash, std::vector<Vec3d>{{400, 0, 0}}));
    crowd.step(150);
    EXPECT_NEAR(crowd[0].feet.x, 300, 10);
    EXPECT_NEAR(crowd[1].feet.x, 200, 1);
}

TEST(Lods, BadViewpointsChangeNothing) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor});
    viewFrom(crowd, kRemote);
    const std::uint64_t before = crowd.world.stateHash();
    const auto refusal = [&](const std::vector<Vec3d>& points, const LodDef& def) {
        return std::string(crowd.world.setViewpoints(points, def).message());
    };
    using ::testing::HasSubstr;
    EXPECT_THAT(refusal({{}, {std::nan(""), 0, 0}}, {}), HasSubstr("viewpoint 1"));
    EXPECT_THAT(refusal({{}}, {.reducedDistance = 900, .farDistance = 800}), HasSubstr("farDistance"));
    EXPECT_THAT(refusal({{}}, {.farRate = 0}), HasSubstr("farRate"));
    EXPECT_THAT(refusal(std::vector<Vec3d>(kMaxViewpoints + 1), {}), HasSubstr("number of viewpoints"));
    EXPECT_EQ(crowd.world.stateHash(), before);
}

TEST(Lods, ASteadyStepAllocatesNothing) {
    CountingAllocator allocator;
    Crowd crowd(makeFloor(), {.runtime = {&serialExecutor(), &allocator}, .movementEvents = false});
    crowd.spawnWanderers(500, {.avoids = true, .solid = true});
    std::size_t before = 0;
    for (int tick = 0; tick < 200; ++tick) {
        if (tick == 5) before = allocator.allocations;
        viewFrom(crowd, {-6000 + 30.0 * tick, 0, 0}, {.reducedDistance = 1500, .farDistance = 2500});
        crowd.step();
    }
    EXPECT_EQ(allocator.allocations, before);
}

/// Every mode, order and moving piece, with solid wanderers among them, under a viewpoint that comes and
/// goes.
struct Flyover : Fairground {
    explicit Flyover(const WorldDef& def) : Fairground(def, 700, 3) {
        spawnWanderers(300, {.avoids = true, .canCrouch = true, .solid = true}, 8);
        spawnWanderers(100, {.canCrouch = true, .solid = true}, 9);
    }

    void look(int tick) {
        const Boundsd bounds = world.level().bounds();
        const Vec3d point = bounds.min + bounds.size() * (tick / 90.0);
        const bool isOff = tick >= 50 && tick < 62;
        must(world.setViewpoints(std::vector(isOff ? 0 : 1, point),
                                 {.reducedDistance = 900, .farDistance = 1800, .farAvoidance = tick < 75}));
    }
    std::pair<std::uint64_t, std::uint64_t> fly(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            look(tick);
            play(tick % 17 == 16 ? 0.11F : tick % 23 == 22 ? 0 : 0.025F);
        }
        return {world.stateHash(), eventHash};
    }
};

TEST(Lods, GiveTheSameBitsEverywhere) {
    const auto expected =
        Flyover({.runtime = {.executor = &serialExecutor(), .isa = Isa::Scalar}, .contactCaches = false})
            .fly(90);
    BackwardExecutor backward(3);
    for (const Isa isa : supportedIsas())
        EXPECT_EQ(Flyover({.runtime = {.executor = &backward, .isa = isa}}).fly(90), expected) << name(isa);
}

TEST(Lods, SurviveASnapshotFile) {
    Flyover played({}), loaded({});
    played.fly(30);
    loaded.fly(30);
    must(loaded.world.setViewpoints({}));
    loaded.step(30);
    EXPECT_THAT(lodsOf(played), ::testing::IsSupersetOf({Lod::Full, Lod::Reduced, Lod::Far}));
    ByteKeeper file;
    must(encodeSnapshot(played.world, file));
    must(decodeSnapshot(loaded.world, file.bytes));
    EXPECT_EQ(loaded.get(&ReadBuffers::feet, 800, 0.5F), played.get(&ReadBuffers::feet, 800, 0.5F));
    played.step(20);
    loaded.step(20);
    EXPECT_EQ(loaded.world.stateHash(), played.world.stateHash());
}

}  // namespace
}  // namespace throng::testing
