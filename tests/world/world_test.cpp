// The world's calls: handles, bulk buffers, refusals and memory.
#include "throng/world.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tests/support/crowd.hpp"
#include "tests/support/must.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/octree.hpp"

namespace throng::testing {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

Crowd threeInARow(const WorldDef& def = {}) {
    Crowd crowd(makeFloor(), def);
    crowd.spawn({{0, 0, kFloorGap}, {0, 500, kFloorGap}, {0, 1000, kFloorGap}});
    return crowd;
}

TEST(World, RemovalLeavesTheOthersAndStalesTheHandle) {
    Crowd crowd = threeInARow();
    const std::vector<Character> removed = {crowd.characters[0], crowd.characters[0]};
    must(crowd.world.remove(removed));
    crowd.characters.erase(crowd.characters.begin());
    EXPECT_EQ(crowd.world.size(), 2U);
    const Character reborn = crowd.spawn({{700, 0, kFloorGap}})[0];
    crowd.step();
    EXPECT_EQ(reborn.index, removed[0].index);
    EXPECT_FALSE(crowd.world.contains(removed[0]));
    EXPECT_FALSE(crowd.world.contains({}));
    EXPECT_TRUE(isRefused(crowd.world.jump(removed), "character 0 of the list", ErrorCode::StaleHandle));
    EXPECT_EQ(crowd[0].feet.y, 500);
    EXPECT_EQ(crowd[1].feet.y, 1000);
    EXPECT_EQ(crowd[2].feet.x, 700);

    must(crowd.world.remove(crowd.characters));
    must(crowd.world.step(kTick));
    EXPECT_EQ(crowd.world.octree().size(), 0U);
}

TEST(World, ARefusedCallChangesNothing) {
    Crowd crowd = threeInARow();
    World& world = crowd.world;
    const std::uint64_t hash = world.stateHash();
    const std::vector<Vec3> good = {{1, 0, 0}, {1, 0, 0}, {1, 0, 0}};
    const std::vector<Vec3> bad = {{1, 0, 0}, {1, 0, 0}, {0, kNan, 0}};
    const std::vector<Character> lastStale = {crowd.characters[0], crowd.characters[1], {7, 1}};
    EXPECT_TRUE(isRefused(world.addInput(crowd.characters, bad), "input 2 is (0, nan, 0)"));
    EXPECT_TRUE(isRefused(world.setVelocity(crowd.characters, bad), "velocity 2"));
    EXPECT_TRUE(isRefused(world.holdInput(crowd.characters, std::span(good).first(2)), "2 vectors for 3"));
    EXPECT_TRUE(isRefused(world.addInput(lastStale, good), "character 2", ErrorCode::StaleHandle));
    EXPECT_TRUE(isRefused(world.remove(lastStale), "character 2", ErrorCode::StaleHandle));
    EXPECT_TRUE(isRefused(world.step(kNan), "nan"));
    EXPECT_TRUE(isRefused(world.step(-1), "-1"));
    EXPECT_TRUE(isRefused(world.addType({.radius = 100}), "half"));

    const std::vector<Vec3d> feet = {{}, {0, 0, kNan}};
    std::vector<Character> handles(2);
    EXPECT_TRUE(isRefused(world.spawn({must(world.addType({})), feet}, handles), " 1 is (0, 0, nan)"));
    EXPECT_TRUE(isRefused(world.spawn({{}, feet}, handles), "the type", ErrorCode::StaleHandle));
    EXPECT_EQ(world.stateHash(), hash);
    must(world.addInput(crowd.characters, good));
    EXPECT_NE(world.stateHash(), hash);
}

TEST(World, RefusesBadDefinitionsAndMissingInstructionSets) {
    EXPECT_TRUE(isRefused(World::create(makeLevel(makeFloor()), {.gravity = 5}), "gravity is 5"));
    const Isa missing = isSupported(Isa::Neon) ? Isa::Avx2 : Isa::Neon;
    EXPECT_TRUE(isRefused(World::create(makeLevel(makeFloor()), {.runtime = {.isa = missing}}), name(missing),
                          ErrorCode::Unsupported));
}

TEST(World, InputAddsUpAndOneStepConsumesIt) {
    Crowd crowd = threeInARow();
    const auto first = std::span(crowd.characters).first(1);
    must(crowd.world.addInput(first, std::vector<Vec3>{{0.25F, 0, 0}}));
    must(crowd.world.addInput(first, std::vector<Vec3>{{0.05F, 0.4F, 0}}));
    std::vector<Vec3> consumed(1);
    crowd.step();
    must(crowd.world.read(first, {.lastInputs = consumed}));
    EXPECT_EQ(consumed[0], (Vec3{0.3F, 0.4F, 0}));
    EXPECT_NEAR(crowd[0].speed(), 0.5 * 2048 / 60, 1e-3);
    EXPECT_EQ(crowd[1].speed(), 0);
    crowd.step();
    must(crowd.world.read(first, {.lastInputs = consumed}));
    EXPECT_EQ(consumed[0], Vec3{});
}

TEST(World, ReadsUserBitsAndInterpolatesAcrossTheYawSeam) {
    World world = must(World::create(makeLevel(makeFloor())));
    std::vector<Character> handles(1);
    const std::vector<Vec3d> start = {{10, 20, kFloorGap}};
    must(world.spawn({must(world.addType({.orientToMovement = true})),
                      start,
                      {},
                      std::vector{178.0F},
                      std::vector<std::uint64_t>{1ULL << 60}},
                     handles));
    must(world.addInput(handles, std::vector<Vec3>{{0, -1, 0}}));
    must(world.step(kTick));

    std::vector<Vec3d> feet(1);
    std::vector<float> yaws(1);
    std::vector<std::uint64_t> userBits(1);
    must(world.read(handles, {.feet = feet, .yaws = yaws, .userBits = userBits, .interpolation = 0.25F}));
    EXPECT_NEAR(feet[0].y, 20 - 0.25 * 2048 / 3600, 1e-4);
    EXPECT_NEAR(yaws[0], 179.5, 1e-3);
    EXPECT_EQ(userBits[0], 1ULL << 60);
    must(world.read(handles, {.yaws = yaws}));
    EXPECT_NEAR(yaws[0], -176, 1e-3);
}

TEST(World, WhoeverFallsOutRespawns) {
    Crowd crowd(makeFloor(100));
    crowd.spawn({{50, 0, kFloorGap}});
    crowd.hold({1, 0, 0});
    double lowest = 0;
    for (int tick = 0; tick < 120 && crowd.world.stats().fellOut == 0; ++tick) {
        lowest = crowd[0].feet.z;
        crowd.step();
    }
    EXPECT_EQ(crowd.world.stats().fellOut, 1U);
    EXPECT_NEAR(lowest, -195, 6);
    EXPECT_EQ(crowd[0].feet, (Vec3d{50, 0, kFloorGap}));
    EXPECT_EQ(crowd[0].speed(), 0);
    EXPECT_EQ(crowd.world.stats().distance, 0);
}

TEST(World, TheOctreeHoldsEveryCapsuleCentre) {
    Crowd crowd(makeFloor(), {.origin = Vec3d{100, 200, 300}});
    crowd.spawnWanderers(301, {});
    crowd.step(20);
    std::vector<Vec3> centers;
    for (const Snapshot& state : crowd.read()) {
        const Vec3d center = state.feet + Vec3d{0, 0, 88} - crowd.world.origin();
        centers.push_back(
            {static_cast<float>(center.x), static_cast<float>(center.y), static_cast<float>(center.z)});
    }
    std::vector<Sphere> spheres;
    spheres.reserve(centers.size());
    for (const Vec3 center : centers) spheres.push_back({center, 0.01F});
    HitLists hits;
    must(crowd.world.octree().findInSpheres(spheres, hits));
    for (std::size_t i = 0; i < centers.size(); ++i)
        EXPECT_EQ(std::ranges::count(hits[i], crowd.characters[i].index), 1);
}

TEST(World, StorageIsBroughtIntoSpatialOrder) {
    Crowd crowd(makeFloor());
    std::vector<Vec3d> feet(1000);
    must(crowd.world.level().scatter({}, 1, feet));
    for (const Vec3d spot : feet) crowd.spawn({spot});
    const auto inPlace = [&] {
        std::uint32_t place = 0;
        return std::ranges::count_if(crowd.world.octree().order(),
                                     [&](std::uint32_t slot) { return slot == place++; });
    };
    crowd.step();
    EXPECT_LT(inPlace(), 50);
    crowd.step(300);
    EXPECT_GT(inPlace(), 950);
    const std::vector<Snapshot> states = crowd.read();
    for (std::size_t i = 0; i < feet.size(); ++i) ASSERT_NEAR(states[i].feet.x, feet[i].x, 1e-3);
}

TEST(World, ASteadyTickAllocatesNothing) {
    CountingAllocator allocator;
    {
        Crowd crowd(makeTerrain(24), {.runtime = {.allocator = &allocator}});
        crowd.spawnWanderers(700, {});
        allocator.allowed = allocator.allocations;
        EXPECT_NO_THROW(crowd.step(100));
    }
    EXPECT_EQ(allocator.liveBytes, 0U);
}

TEST(World, RunningOutOfMemoryAtAnyPointLeavesItWhole) {
    CountingAllocator allocator;
    Crowd crowd = threeInARow({.runtime = {.allocator = &allocator}});
    const CharacterType type = must(crowd.world.addType({}));
    const std::vector<Vec3d> feet(300, {0, 0, 50});
    std::vector<Character> handles(feet.size());
    int refusals = 0;
    for (;; ++refusals) {
        const std::uint64_t hash = crowd.world.stateHash();
        allocator.allowed = allocator.allocations + refusals;
        const Status status = crowd.world.spawn({type, feet}, handles);
        if (status) break;
        ASSERT_EQ(status.code(), ErrorCode::OutOfMemory);
        ASSERT_EQ(crowd.world.stateHash(), hash);
        allocator.allowed = 0;
        crowd.step();
    }
    EXPECT_GT(refusals, 3);
    EXPECT_EQ(crowd.world.size(), 303U);
}

}  // namespace
}  // namespace throng::testing
