// Characters painting a world's mask.
#include <array>

#include "tests/mask/expect_refusal.hpp"
#include "tests/mask/reference.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/must.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

/// A floor 2000 cm square under a mask whose pixels are 10 x 20 cm. The brush leaves a stamp every 40 cm.
class Trails : public ::testing::Test {
protected:
    static constexpr Brush kBrush = {80, 0.2F, BrushShape::Square, {}, 0.5F};

    void lay(const TrailDef& def = {kBrush}) {
        must(crowd.world.setMask(must(Mask::create({.width = 200, .height = 100})), def));
    }
    void pose(Vec3d feet) { must(crowd.world.setHostPoses(crowd.characters, {std::array{feet}})); }
    [[nodiscard]] Bytes painted() const { return bytesOf(*crowd.world.mask()); }

    /// The fault in the mask, if it is not stamps along +X at y = 200 cm, from one pixel column to another.
    [[nodiscard]] std::string faultInRow(int first, int last) const {
        ReferenceMask reference(200, 100);
        for (int x = first; x <= last; x += 4)
            reference.stamp({{float(x), 60}, {4, 2}, 0.2F, BrushShape::Square});
        return reference.firstFault(painted());
    }

    Crowd crowd{makeFloor(1000)};
};

TEST_F(Trails, AreEvenWhateverTheLengthOfAStep) {
    for (const int ticks : {1, 7, 240}) {
        crowd = Crowd(makeFloor(1000));
        lay();
        crowd.spawn({{-500, 200, kFloorGap}}, {}, {600, 0, 0});
        crowd.hold({1, 0, 0});
        crowd.step(ticks, 1.5F / float(ticks));
        EXPECT_EQ(faultInRow(50, 138), "") << ticks;  // 900 cm
        EXPECT_GT(crowd.world.stats().phaseSeconds[std::size_t(Phase::Mask)], 0);
    }
}

TEST_F(Trails, AreNotLeftByThoseWhoStandFallOrAreOfOtherGroups) {
    lay({kBrush, {}, 0b110});
    crowd.spawn({{0, 0, kFloorGap}}, {.groups = 2});
    crowd.spawn({{0, 300, 900}}, {.groups = 2}, {100, 0, 0});
    crowd.spawn({{0, 600, kFloorGap}}, {.groups = 1}, {600, 0, 0});
    crowd.step(30);
    EXPECT_GT(crowd[1].feet.x, 40);
    EXPECT_GT(crowd[2].feet.x, 10);
    EXPECT_EQ(crowd.world.mask()->coverage().progress, 0);

    crowd.spawn({{0, 200, kFloorGap}}, {.groups = 4}, {200, 0, 0});
    crowd.step(30);
    EXPECT_EQ(faultInRow(100, 100), "");
}

TEST_F(Trails, DoNotJoinAFallToTheRespawn) {
    lay();
    crowd.spawn({{980, 200, kFloorGap}}, {}, {600, 0, 0});
    crowd.hold({1, 0, 0});
    for (int tick = 0; crowd.world.stats().fellOut == 0; ++tick) {
        ASSERT_LT(tick, 200);
        crowd.step();
    }
    EXPECT_EQ(faultInRow(198, 202), "");
}

TEST_F(Trails, FollowTheHostDrivenOverAnyDistanceWithinTheAreasHeights) {
    lay({kBrush, Boundsd{{-1000, -1000, 100}, {1000, 1000, 300}}});
    crowd.spawn({{-1e6, 200, 200}});
    for (const Vec3d feet : {Vec3d{-1e6, 200, 200}, {1e6, 200, 200}}) {
        pose(feet);
        crowd.step();
    }
    EXPECT_EQ(faultInRow(-4, 204), "");
    EXPECT_EQ(crowd.world.stats().stamps, 53U);

    for (const Vec3d feet : {Vec3d{1e6, 0, 301}, {-1e6, 0, 301}}) {
        pose(feet);
        crowd.step();
        EXPECT_EQ(crowd.world.stats().stamps, 0U);
    }
}

TEST_F(Trails, StopWhileACharacterSleeps) {
    lay();
    crowd.spawn({{0, 200, kFloorGap}}, {}, {600, 0, 0});
    crowd.hold({1, 0, 0});
    must(crowd.world.setActivation({.regions = std::array{ActiveRegion::sphere({0, -900, 0}, 10)}}));
    crowd.step(20);
    EXPECT_EQ(faultInRow(100, 100), "");
    crowd.world.clearActivation();
    crowd.step(1 + 8);  // to wake, and to bring the walk to 90 cm
    EXPECT_EQ(faultInRow(100, 108), "");
}

TEST_F(Trails, AreInTheHashUntilTheMaskIsTaken) {
    crowd.spawnWanderers(5, {});
    crowd.step(5);
    const std::uint64_t bare = crowd.world.stateHash();
    lay();
    const std::uint64_t clear = crowd.world.stateHash();
    must(crowd.world.mask()->stamp(std::array{Stamp{{199, 99}, {1, 1}}}));
    EXPECT_NE(crowd.world.stateHash(), clear);
    EXPECT_GT(crowd.world.takeMask()->coverage().progress, 0);
    EXPECT_EQ(crowd.world.mask(), nullptr);
    EXPECT_EQ(crowd.world.stateHash(), bare);
}

TEST_F(Trails, RefuseABadDefinitionAndLeaveTheMaskWithTheCaller) {
    Mask mask = must(Mask::create());
    // NOLINTBEGIN(bugprone-use-after-move): a refused mask is not moved
    const auto refusal = [&](const TrailDef& def) { return crowd.world.setMask(std::move(mask), def); };
    expectRefusal(refusal({{.strength = 2}}), "the strength is 2");
    expectRefusal(refusal({{.spacing = 0}}), "the spacing is 0");
    expectRefusal(refusal({{1e9F}}), "the radius in mask pixels");
    expectRefusal(refusal({{.shape = BrushShape::Image}}), "brush image is null", ErrorCode::StaleHandle);
    expectRefusal(refusal({{}, Boundsd{{0, 0, 0}, {9, 0, 9}}}), "at least 1 cm along X and Y");
    expectRefusal(refusal({{}, Boundsd{{NAN, 0, 0}, {9, 9, 9}}}), "the area's least corner is (nan");
    expectRefusal(must(World::create(must(Level::create()))).setMask(std::move(mask)), "the level is empty");
    EXPECT_EQ(mask.width(), 1024);
    // NOLINTEND(bugprone-use-after-move)
    EXPECT_EQ(crowd.world.mask(), nullptr);
}

std::uint64_t hashOfTrails(const Runtime& runtime, CountingAllocator* allocator = nullptr) {
    Crowd crowd(makeFlatGrid(), {runtime});
    must(crowd.world.setMask(must(Mask::create({runtime, 700, 500}))));
    crowd.spawnWanderers(4203, {});
    crowd.step(3, 0.1F);
    if (allocator != nullptr) allocator->allowed = allocator->allocations;
    crowd.step(3, 0.15F);
    EXPECT_GT(crowd.world.stats().stamps, 8192U) << "more than one batch";
    return crowd.world.stateHash();
}

TEST(SameTrails, OnEveryInstructionSetAndExecutorWithoutAllocating) {
    CountingAllocator allocator;
    const std::uint64_t scalar = hashOfTrails({nullptr, &allocator, Isa::Scalar}, &allocator);
    for (const Isa isa : supportedIsas()) {
        BackwardExecutor executor(1 + int(isa));
        EXPECT_EQ(hashOfTrails({&executor, nullptr, isa}), scalar) << name(isa);
    }
}

}  // namespace
}  // namespace throng::testing
