// Work that is spread over steps: its budget, and the same bits however it is run or restored.
#include <gtest/gtest.h>

#include "tests/navigation/walkers.hpp"
#include "tests/snapshot/all_systems.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/snapshot.hpp"

namespace throng::testing {
namespace {

/// Every kind of goal, links and costs, on a level that keeps changing, with budgets that leave work over.
struct Town : Walkers {
    explicit Town(const Runtime& runtime = {})
        : Walkers(makeLevel(makeTown(), runtime), {.runtime = runtime}) {
        Navigation& navigation = world.navigation();
        must(navigation.configure({.cellSize = 40, .rebakeBudget = 1, .searchBudget = 256}));
        must(navigation.setLinks(
            std::array{NavLink{{-100, -2000, 0}, {100, -2000, 0}, LinkKind::Ladder, true}}));
        spawn(ranks({-300, 0, 0}, 60, 10, 70), {.maxWalkSpeed = 400, .avoids = true});
        spawn(ranks({2500, 300, 0}, 60, 20, 200), {.radius = 20, .maxDropHeight = 300});
    }

    static Mesh makeTown() {
        Mesh mesh = makeWalledYard({-60, 60, 1900, 2100}, 3000);
        Dice dice(3);
        for (int i = 0; i < 150; ++i)
            must(mesh.add(BoxDef{{dice.between(-2900, 2900), dice.between(-2900, 2900), 0},
                                 {40, dice.between(20, 120), 100},
                                 yawBy(i)}));
        return mesh;
    }

    /// It follows from the tick and the world alone.
    void play(int tick) {
        Dice dice(tick);
        const Vec3d shift = tick > 100 ? kShift : Vec3d();
        const auto anywhere = [&] {
            return shift + Vec3d{dice.between(-2800, 2800), dice.between(-2800, 2800), 0};
        };
        const std::span<const Character> all = characters;
        if (tick == 0) must(world.navigate(all.first(60), std::array{Vec3d{2000, 0, 0}}));
        if (tick % 45 == 1) {
            std::vector<Vec3d> goals(30);
            std::ranges::generate(goals, anywhere);
            must(world.navigate(all.subspan(60, 30), goals));
            must(world.chase(all.subspan(90, 25), all.subspan(60, 3), {.nearest = true}));
            must(world.chase(all.last(5), all.first(5)));
        }
        const Placement gate = {1, static_cast<std::uint32_t>(tick / 50 * 2 + 1)};
        if (tick % 50 == 10) must(world.level().add(pieces[0], {{shift}}));
        if (tick % 50 > 15 && tick % 50 < 20)
            must(world.level().move(gate, {shift + Vec3d{0, tick % 50 * 30.0, 0}}));
        if (tick % 50 == 44) must(world.level().remove(gate));
        if (tick == 70)
            must(world.navigation().setCostVolumes(
                std::array{CostVolume{{{500, -900, 0}, {1500, 900, 9}}, 4}}));
        if (tick == 100) must(world.shift(kShift));
    }

    static constexpr Vec3d kShift = {1234.56, -1e5, 7};
    static constexpr float kSeconds = 1.0F / 20;
    std::array<Piece, 1> pieces = {bakeBlock({-1500, -70, 0}, {1500, 70, 200})};
};

constexpr int kTownTicks = 150;

std::vector<std::uint64_t> hashesOf(Town& town, int from, int to) {
    std::vector<std::uint64_t> hashes;
    for (int tick = from; tick < to; ++tick) {
        town.step(1, Town::kSeconds);
        town.play(tick + 1);
        hashes.push_back(town.world.stateHash());
    }
    return hashes;
}

std::vector<std::uint64_t> wholeRun(const Runtime& runtime) {
    Town town(runtime);
    town.play(0);
    return hashesOf(town, 0, kTownTicks);
}

TEST(NavState, IsTheSameOnEveryInstructionSetAndExecutor) {
    BackwardExecutor backward(3);
    const std::vector<std::uint64_t> expected = wholeRun({.executor = &backward});
    for (const Isa isa : supportedIsas())
        EXPECT_EQ(wholeRun({.executor = &serialExecutor(), .isa = isa}), expected) << name(isa);
}

TEST(NavState, GoesOnAlikeFromASnapshotOrAFileOfAnyTick) {
    constexpr int kStride = 5;
    Town town, loaded;
    town.play(0);
    throng::Snapshot snapshot = must(throng::Snapshot::create());
    int whileRebaking = 0;
    for (int tick = 0; tick < kTownTicks; tick += kStride) {
        const Bytes file = encoded(town.world);
        must(snapshot.save(town.world));
        whileRebaking += town.world.navigation().isRebaking() ? 1 : 0;
        const std::vector<std::uint64_t> expected = hashesOf(town, tick, tick + 2 * kStride);
        must(decodeSnapshot(loaded.world, file, loaded.pieces));
        ASSERT_EQ(hashesOf(loaded, tick, tick + 2 * kStride), expected) << "from a file of tick " << tick;
        must(snapshot.restore(town.world));
        ASSERT_EQ(hashesOf(town, tick, tick + kStride).back(), expected[kStride - 1]) << "from tick " << tick;
    }
    EXPECT_GT(whileRebaking, 5);
}

TEST(NavState, ARebakeKeepsToItsBudgetAndEndsAsAFreshBakeWould) {
    Walkers walkers(makeFloor(2e4));
    walkers.spawn({kOnFloor});
    Navigation& navigation = walkers.world.navigation();
    must(navigation.bake({0, 1}));
    const NavMeshStats open = must(navigation.mesh({0, 1})).stats();
    const auto settle = [&] {
        int steps = 0;
        for (; navigation.isRebaking(); ++steps) walkers.step();
        const NavMeshStats own = must(navigation.mesh({0, 1})).stats();
        const NavMeshStats fresh = must(NavMesh::bake(walkers.world.level())).stats();
        EXPECT_EQ(std::tie(own.tiles, own.polygons, own.nodes, own.area),
                  std::tie(fresh.tiles, fresh.polygons, fresh.nodes, fresh.area));
        return steps;
    };
    // Across nine tiles, of which a step bakes two.
    const Placement wall = must(walkers.world.level().add(bakeBlock({100, 500, 0}, {11000, 600, 100})));
    EXPECT_GE(settle(), 5);
    must(walkers.world.level().add(bakeBlock({3000, 900, 0}, {3100, 1000, 100}), {{{}, yawBy(3)}}));
    EXPECT_LE(settle(), 2);
    must(walkers.world.level().remove(wall));
    settle();
    EXPECT_GT(must(navigation.mesh({0, 1})).stats().tiles, open.tiles);
}

TEST(NavState, ASteadyStepAllocatesNothing) {
    CountingAllocator allocator;
    const Runtime runtime = {&serialExecutor(), &allocator};
    Walkers walkers(makeLevel(makeWalledYard({700, 900}), runtime),
                    {.runtime = runtime, .movementEvents = false});
    walkers.spawnWanderers(1, {});
    walkers.spawn(ranks({-300, 0, 0}, 42, 7));
    const std::span<const Character> all = walkers.characters;
    must(walkers.world.chase(all.subspan(1, 40), all.first(1)));
    must(walkers.world.chase(all.last(2), all.subspan(1, 2)));
    walkers.step(600);
    const std::size_t before = allocator.allocations;
    walkers.step(600);
    EXPECT_EQ(allocator.allocations, before);
}

}  // namespace
}  // namespace throng::testing
