// Gravity that changes: its volumes, planets, and capsules that turn.
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/snapshot/all_systems.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/near.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/geometry.hpp"
#include "throng/snapshot.hpp"

namespace throng::testing {
namespace {

constexpr double kPlanetRadius = 2000;
constexpr Vec3d kNorthPole = {0, 0, kPlanetRadius + kFloorGap};

Vec3d unitOf(Vec3d v) { return v * (1 / length(v)); }
Vec3d downOf(const Crowd& crowd, std::size_t who = 0, float interpolation = 1) {
    return widened(crowd.get(&ReadBuffers::gravityDirections, who, interpolation));
}
double degreesBetween(Vec3d a, Vec3d b) { return std::atan2(length(cross(a, b)), dot(a, b)) / radians(1); }

Crowd planetCrowd(const WorldDef& def = {}, double radius = kPlanetRadius) {
    Mesh mesh = makePlanet(radius);
    addBlock(mesh, {radius - 50, 200, 200}, {radius + 100, 500, 500});
    Crowd crowd(mesh, def);
    crowd.pullToCenter();
    return crowd;
}

/// Six slabs around a space this far from zero each way.
Mesh roomOf(Vec3d half) {
    Mesh mesh;
    for (int axis = 0; axis < 3; ++axis) {
        for (const double side : {-1, 1}) {
            BoxDef slab = {{}, half + Vec3d{20, 20, 20}};
            slab.center[axis] = side * (half[axis] + 10);
            slab.halfSize[axis] = 10;
            must(mesh.add(slab));
        }
    }
    return mesh;
}

TEST(Gravity, WalkersCircleAPlanetWithoutLeavingTheGround) {
    for (const float seconds : {kTick, 0.05F}) {
        Crowd crowd(makePlanet(kPlanetRadius));
        crowd.pullToCenter();
        crowd.spawn(std::vector(8, kNorthPole));
        for (std::size_t i = 0; i < 8; ++i)
            must(crowd.world.setControlRotation(crowd.only(i),
                                                std::vector{Rotator{0, 47.0F * static_cast<float>(i), 0}}));
        must(crowd.world.holdInput(crowd.characters, crowd.each(kForward), {.relativeToControl = true}));
        double lowest = 0;
        // The time to go round at 600 cm/s, and to reach that speed.
        for (auto ticks = std::lround((radians(360) * kPlanetRadius / 600 + 0.14) / seconds); ticks > 0;
             --ticks) {
            crowd.step(1, seconds);
            for (const Snapshot& state : crowd.read())
                ASSERT_TRUE(state.walking() && std::abs(length(state.feet) - kPlanetRadius) < 3);
            ASSERT_LT(degreesBetween(downOf(crowd), crowd[0].feet * -1), 0.01);
            lowest = std::min(lowest, crowd[3].feet.z);
        }
        EXPECT_LT(lowest, 5 - kPlanetRadius);
        for (const Snapshot& state : crowd.read()) EXPECT_TRUE(isNear(state.feet, kNorthPole, 30));
    }
}

TEST(Gravity, AJumpOnAPlanetComesDownWhereItBegan) {
    Crowd crowd = planetCrowd();
    crowd.spawn({unitOf({-3, 1, -2}) * (kPlanetRadius + 5)});
    crowd.step(10);
    const Vec3d start = crowd[0].feet;
    must(crowd.world.jump(crowd.characters));
    crowd.step(26);
    EXPECT_NEAR(length(crowd[0].feet) - length(start), 90, 0.1);
    crowd.step(30);
    EXPECT_TRUE(isNear(crowd[0].feet, start, 0.1));
}

TEST(Gravity, SeeksAGoalOnTheFarSide) {
    Crowd crowd = planetCrowd();
    crowd.spawn({kNorthPole});
    const Vec3d goal = unitOf({-1, -0.3, -3}) * kPlanetRadius;
    must(crowd.world.seek(crowd.characters, {&goal, 1}));
    for (int tick = 0; tick < 700; ++tick) {
        crowd.step();
        for (const Event& event : crowd.world.events()) ASSERT_NE(event.kind, EventKind::Stuck);
    }
    EXPECT_TRUE(isNear(crowd[0].feet, goal, 11));
}

TEST(Gravity, WalksRoundTheInsideOfADrum) {
    Mesh mesh;
    const auto rim = [](int i) {
        return Vec3d{1000 * std::sin(radians(i * 5)), -300, -1000 * std::cos(radians(i * 5))};
    };
    for (int i = 0; i < 72; ++i) addSheet(mesh, rim(i), rim(i + 1) - rim(i), {0, 600, 0});
    Crowd crowd(mesh);
    must(crowd.world.setGravityVolumes(
        std::vector{GravityVolume{GravityKind::AwayFromAxis, {0, 77, 0}, {0, -5, 0}}}));
    crowd.spawn({{0, 0, -997}});
    must(crowd.world.holdInput(crowd.characters, crowd.each(kForward), {.relativeToControl = true}));
    const std::vector<Snapshot> path = crowd.trace(323);
    EXPECT_TRUE(std::ranges::all_of(path, &Snapshot::walking));
    EXPECT_TRUE(isNear(path.back().feet, {0, 0, 997}, 30));
    EXPECT_TRUE(isNear(downOf(crowd), {0, 0, 1}, 0.03));
}

TEST(Gravity, TheLastVolumeThatHoldsItWinsAndItsOwnDirectionComesBack) {
    Crowd crowd(makeFloor(), {.fallOutDepth = 1e4});
    must(crowd.world.setGravityVolumes(std::vector<GravityVolume>{
        {.direction = {0, 9, 0}, .box = {{0, -500, 0}, {1000, 500, 900}}},
        {.kind = GravityKind::AwayFromPoint, .point = {400, 0, 500}, .radius = 250},
        {.kind = GravityKind::TowardAxis, .point = {0, 2000, 0}, .direction = {0, 0, 1}, .radius = 600}}));
    crowd.spawn({{900, 0, 500}, {500, 0, 500}, {0, 1500, 700}, {-500, 0, 500}},
                {.spawnMode = MovementMode::Floating});
    must(crowd.world.shift({5000, 0, 0}));
    must(crowd.world.setGravityDirection(crowd.characters, crowd.each(Vec3{0, 0, 2})));
    crowd.step(40);
    EXPECT_TRUE(isNear(downOf(crowd, 0), {0, 1, 0}));
    EXPECT_TRUE(isNear(downOf(crowd, 1), {1, 0, 0}));
    EXPECT_TRUE(isNear(downOf(crowd, 2), {0, 1, 0}));
    EXPECT_TRUE(isNear(downOf(crowd, 3), {0, 0, 1}));
    must(crowd.world.setGravityVolumes({}));
    crowd.step(40);
    for (std::size_t who = 0; who < 4; ++who) EXPECT_TRUE(isNear(downOf(crowd, who), {0, 0, 1}));
}

TEST(Gravity, CapsulesTurnAtTheirRateAndNeverEnterTheLevel) {
    const Vec3d half = {200, 150, 120};
    for (const float rate : {90.0F, 720.0F, -1.0F}) {
        Crowd crowd(roomOf(half));
        crowd.spawn({{160, 110, kFloorGap - half.z}}, {.gravityTurnRate = rate});
        for (const Vec3 direction :
             {Vec3{1, 0, 0}, Vec3{0, 0, 1}, kDown, Vec3{0.2F, -1, 0.1F}, Vec3{0, 0, 1}}) {
            must(crowd.world.setGravityDirection(crowd.characters, {&direction, 1}));
            for (int tick = 0; tick < 180; ++tick) {
                const Vec3d before = downOf(crowd);
                crowd.step();
                const double turn =
                    std::min<double>(degreesBetween(before, widened(direction)), rate < 0 ? 180 : rate / 60);
                ASSERT_NEAR(degreesBetween(before, downOf(crowd)), turn, 0.01);
                ASSERT_TRUE(isNear(downOf(crowd, 0, 0), before, 1e-4));
                for (const double height : {34, 142}) {
                    const Vec3d center = crowd[0].feet - downOf(crowd) * height;
                    for (int axis = 0; axis < 3; ++axis) ASSERT_LT(std::abs(center[axis]), half[axis] - 33.8);
                }
            }
            EXPECT_TRUE(crowd[0].walking());
        }
        EXPECT_NEAR(crowd[0].feet.z, half.z - kFloorGap, 0.5);
    }
}

TEST(Gravity, ASolidCrowdThatTurnsStaysInAClosedRoom) {
    const Vec3d half = {300, 300, 300};
    for (const float rate : {360.0F, -1.0F}) {
        Crowd crowd(roomOf(half));
        std::vector<Vec3d> feet;
        for (int x = 0; x < 7; ++x) {
            for (int y = 0; y < 7; ++y) feet.push_back({x * 85.0 - 255, y * 85.0 - 255, kFloorGap - half.z});
        }
        must(crowd.world.wander(crowd.spawn(feet, {.solid = true, .gravityTurnRate = rate})));
        std::vector<Vec3> downs(feet.size());
        for (const Vec3 direction : {kForward, Vec3{0, 0, 1}, Vec3{0, -1, 0}, Vec3{0, 1, 0}, kDown}) {
            must(crowd.world.setGravityDirection(crowd.characters, crowd.each(direction)));
            for (int tick = 0; tick < 60; ++tick) {
                crowd.step();
                must(crowd.world.read(crowd.characters, {.feet = feet, .gravityDirections = downs}));
                double farthest = 0;
                for (std::size_t i = 0; i < feet.size(); ++i) {
                    for (const double height : {34, 142}) {
                        const Vec3d end = feet[i] - widened(downs[i]) * height;
                        farthest = std::max({farthest, std::abs(end.x), std::abs(end.y), std::abs(end.z)});
                    }
                }
                ASSERT_LT(farthest, 300 - 33.8) << rate << " degrees a second, tick " << tick;
            }
        }
    }
}

TEST(Gravity, ADistantCrowdThatTurnsStaysInAClosedRoom) {
    Crowd crowd(roomOf({500, 500, 300}));
    must(crowd.world.wander(crowd.spawn(std::vector(64, Vec3d{0, 0, kFloorGap - 300}))));
    must(crowd.world.setViewpoints(std::vector{Vec3d{0, 0, 1e5}}));
    for (const Vec3 direction : {kDown, kForward, Vec3{0, 0, 1}, Vec3{0, -1, 0}, Vec3{0, 1, 0}, kDown}) {
        must(crowd.world.setGravityDirection(crowd.characters, crowd.each(direction)));
        crowd.step(50, 0.05F);
        for (const Snapshot& state : crowd.read()) {
            ASSERT_LT(std::max(std::abs(state.feet.x), std::abs(state.feet.y)), 500);
            ASSERT_LT(std::abs(state.feet.z), 300);
        }
    }
}

TEST(Gravity, ACapsuleWithNoRoomToTurnWaits) {
    Crowd crowd(roomOf({50, 50, 300}));
    crowd.spawn({{0, 0, kFloorGap - 300}});
    must(crowd.world.setGravityDirection(crowd.characters, crowd.each(kForward)));
    crowd.step(120);
    EXPECT_LT(degreesBetween(downOf(crowd), widened(kDown)), 18);
    for (const double height : {34, 142})
        EXPECT_LT(std::abs((crowd[0].feet - downOf(crowd) * height).x), 16.2);
}

TEST(Gravity, OnlyThoseWithCloseDirectionsBlockEachOther) {
    for (const double degrees : {20, 40}) {
        Crowd crowd(makeFloor());
        crowd.spawn(
            {{0, 0, 500}, {0, 300, 500}},
            {.spawnMode = MovementMode::Flying, .solid = true, .pushes = false, .gravityTurnRate = -1});
        must(crowd.world.setGravityDirection(
            crowd.only(1),
            std::vector{narrowed({std::sin(radians(degrees)), 0, -std::cos(radians(degrees))})}));
        must(crowd.world.holdInput(crowd.only(0), std::vector{Vec3{0, 1, 0}}));
        crowd.step(90);
        EXPECT_EQ(crowd[0].feet.y > 400, degrees > 30);
    }
}

TEST(Gravity, ACrowdOnAPlanetKeepsApartAndOnTheGround) {
    CountingAllocator allocator;
    Crowd crowd = planetCrowd({.runtime = {.allocator = &allocator}, .movementEvents = false}, 800);
    crowd.spawnWanderersUnderGravity(300, {.maxWalkSpeed = 300, .solid = true});
    crowd.spawnWanderersUnderGravity(200, CharacterDef::pedestrian());
    must(crowd.world.rebuildOctree());
    EXPECT_EQ(crowd.world.deepestOverlap(), 0);
    crowd.step(30);
    const std::size_t allocations = allocator.allocations;
    for (int tick = 0; tick < 300; ++tick) {
        crowd.step();
        ASSERT_LT(crowd.world.deepestOverlap(), 0.3) << tick;
        ASSERT_GE(crowd.world.stats().grounded, 495U);
    }
    EXPECT_EQ(allocator.allocations, allocations);
    EXPECT_GT(crowd.world.stats().distance, 500 * 100 * kTick);
}

Crowd busyPlanet(const WorldDef& def) {
    Crowd crowd = planetCrowd(def, 600);
    const std::vector<Vec3d> hull = {{0, 0, 0}, {900, 0, -900}, {-500, 700, -900}, {-500, -700, -900}};
    must(crowd.world.setVolumes(std::vector{Volume{.hull = hull}}));
    crowd.spawnWanderersUnderGravity(60, CharacterDef::thirdPerson());
    crowd.spawnWanderersUnderGravity(90, {.avoids = true, .solid = true});
    return crowd;
}

std::uint64_t hashAfterJumps(Crowd& crowd) {
    for (int round = 0; round < 4; ++round) {
        must(crowd.world.jump(std::span(crowd.characters).subspan(std::size_t{30} * round, 20)));
        crowd.step(40);
    }
    return crowd.world.stateHash();
}

TEST(Gravity, ResultsDependOnNoInstructionSetOrCache) {
    Crowd plain = busyPlanet({.contactCaches = false});
    const std::uint64_t hash = hashAfterJumps(plain);
    BackwardExecutor backward(3);
    for (const Isa isa : supportedIsas()) {
        Crowd crowd = busyPlanet({.runtime = {.executor = &backward, .isa = isa}});
        EXPECT_EQ(hashAfterJumps(crowd), hash) << name(isa);
    }
}

TEST(Gravity, SnapshotsHoldDirectionsAndVolumes) {
    Crowd crowd = busyPlanet({});
    crowd.step(30);
    throng::Snapshot snapshot = must(throng::Snapshot::create());
    must(snapshot.save(crowd.world));
    const Bytes file = encoded(crowd.world);
    const std::uint64_t hash = hashAfterJumps(crowd);
    for (const bool decodes : {false, true}) {
        must(crowd.world.setGravityVolumes({}));
        must(crowd.world.setVolumes({}));
        must(decodes ? decodeSnapshot(crowd.world, file) : snapshot.restore(crowd.world));
        EXPECT_EQ(hashAfterJumps(crowd), hash);
    }
}

TEST(Gravity, AVolumeChangesNothingForThoseOutsideIt) {
    const auto hashWith = [](const std::vector<GravityVolume>& volumes) {
        Crowd crowd(makeTerrain(24));
        must(crowd.world.setGravityVolumes(volumes));
        crowd.spawnWanderers(150, {.avoids = true, .solid = true});
        return hashAfterJumps(crowd);
    };
    EXPECT_EQ(hashWith({{.kind = GravityKind::TowardPoint, .point = {0, 0, 1e5}, .radius = 100}}),
              hashWith({}));
}

TEST(Gravity, WaterMayBeAHull) {
    Crowd crowd(makeFloor());
    std::vector<Vec3d> pyramid = {{0, 0, 1000}, {0, 0, 300}};
    for (int corner = 0; corner < 4; ++corner)
        pyramid.push_back(cornerOf({{-1000, -1000, 0}, {1000, 1000, 0}}, corner));
    must(crowd.world.setVolumes(std::vector{Volume{.hull = pyramid}}));
    pyramid.clear();
    crowd.spawn({{0, 400, 400}, {0, 700, 400}, {900, 900, 800}});
    EXPECT_EQ(crowd[0].mode, MovementMode::Swimming);
    EXPECT_EQ(crowd[1].mode, MovementMode::Falling);
    must(crowd.world.shift({0, 0, 5000}));
    crowd.step(120);
    EXPECT_EQ(crowd[1].mode, MovementMode::Swimming);
    EXPECT_TRUE(crowd[2].feet.z < 5100);
}

TEST(Gravity, NavigatorsThatAreTurnedStopUntilTheyAreUprightAgain) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor});
    const Vec3d goal = {2500, 0, 0};
    must(crowd.world.navigate(crowd.characters, {&goal, 1}));
    must(crowd.world.setGravityDirection(crowd.characters, crowd.each(Vec3{0, 0.3F, -1})));
    crowd.step(300);
    NavProgress progress;
    must(crowd.world.navigation().read(crowd.characters, {&progress, 1}));
    EXPECT_EQ(progress.state, NavState::NoWay);
    EXPECT_LT(crowd[0].feet.x, 50);
    EXPECT_TRUE(isRefused(crowd.world.navigate(crowd.characters, {&goal, 1}), "gravity that is not down"));
    must(crowd.world.setGravityDirection(crowd.characters, crowd.each(kDown)));
    crowd.step(480);
    EXPECT_TRUE(isNear(crowd[0].feet, goal, 12));
}

TEST(Gravity, SleepsWhileNoGroundLiesAlongIt) {
    Crowd crowd(makeFloor(), {.sleepsOverUnloadedGround = true});
    crowd.spawn({{0, 0, 500}});
    must(crowd.world.setGravityDirection(crowd.characters, crowd.each(kForward)));
    crowd.step(10);
    EXPECT_TRUE(crowd.get(&ReadBuffers::asleep));
    must(crowd.world.level().add(bakeBlock({900, -500, 100}, {1000, 500, 900})));
    crowd.step(120);
    EXPECT_TRUE(crowd[0].walking());
    EXPECT_NEAR(crowd[0].feet.x, 900 - kFloorGap, 0.5);
}

TEST(Gravity, RefusesWhatIsNotValid) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor});
    World& world = crowd.world;
    const auto volume = [&](const GravityVolume& one) { return world.setGravityVolumes({&one, 1}); };
    const auto water = [&](const Volume& one) { return world.setVolumes({&one, 1}); };
    EXPECT_TRUE(isRefused(world.setGravityDirection(crowd.characters, crowd.each(Vec3{})), "not zero"));
    EXPECT_TRUE(
        isRefused(world.setGravityDirection(crowd.characters, crowd.each(Vec3{NAN, 0, 1})), "finite"));
    EXPECT_TRUE(isRefused(world.setGravityDirection(crowd.characters, {}), "0 directions for 1"));
    EXPECT_TRUE(isRefused(volume({GravityKind::AwayFromAxis}), "its direction"));
    EXPECT_TRUE(isRefused(volume({.kind = GravityKind::TowardPoint, .radius = -1}), "radius"));
    EXPECT_TRUE(
        isRefused(water({.hull = std::vector<Vec3d>{{}, {1, 0, 0}, {0, 1, 0}, {5, 5, 0}}}), "one plane"));
    EXPECT_TRUE(isRefused(water({.hull = std::vector<Vec3d>(kMaxHullPoints + 1)}), "hull's points"));
    EXPECT_TRUE(isRefused(water({.rotation = {0, 0, 0, 0}}), "rotation"));
    Vec3d feet;
    EXPECT_TRUE(
        isRefused(world.scatterUnderGravity({}, 1, {&kForward, 1}, {}, {&feet, 1}), "nowhere to stand"));
    const Boundsd patch = {{10, 20, 0}, {40, 30, 5}};
    must(world.scatterUnderGravity({}, 1, {&kDown, 1}, patch, {&feet, 1}));
    EXPECT_EQ(joined(patch, {feet, feet}), patch);
}

}  // namespace
}  // namespace throng::testing
