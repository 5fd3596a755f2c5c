// Contacts in crowds: crushes, chases, heaps and storms.
#include "tests/contacts/arena.hpp"
#include "tests/snapshot/all_systems.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/snapshot.hpp"

namespace throng::testing {
namespace {

CharacterDef crowdMember(bool avoids) {
    CharacterDef def = CharacterDef::crowd();
    def.avoids = avoids;
    return def;
}

/// Of six sizes, masses and speeds.
void spawnMixed(Arena& arena, const std::vector<Vec3d>& feet, bool avoids, Dice& dice) {
    std::vector<Vec3d> kinds[6];
    for (const Vec3d spot : feet) kinds[dice.below(6)].push_back(spot);
    for (int kind = 0; kind < 6; ++kind) {
        CharacterDef def = crowdMember(avoids);
        def.radius = 18 + 8 * static_cast<float>(kind);
        def.mass = kind == 5 ? 2000 : 40 + 40 * static_cast<float>(kind);
        def.maxWalkSpeed = 200 + 120 * static_cast<float>(kind * 5 % 6);
        def.pushes = kind != 2;
        arena.spawn(kinds[kind], def);
    }
}

TEST(SolidCrowd, C13PressingOnADoorNeitherSinksNorShakes) {
    for (int seed = 0; seed < seedCount(); ++seed) {
        for (const float hertz : kTickRates) {
            Dice dice(seed);
            Arena arena(hertz, makeDoorway(200));
            arena.spawn(shaken(packedBeforeDoor(hertz == 60 ? 1000 : 200, 100), 7, dice), crowdMember(false));
            arena.seek(arena.characters, onFloor(400, 0));
            arena.run(4);
            EXPECT_LE(arena.worstPassing, 0.1) << "seed " << seed << " at " << hertz << " Hz";
            EXPECT_LT(arena.longestShaking, 4) << "seed " << seed << " at " << hertz << " Hz";
            EXPECT_LT(arena.reversalsASecond(), 0.5);
            for (const Snapshot& state : arena.states)
                ASSERT_TRUE(std::abs(state.feet.y) < 100 || std::abs(state.feet.x - 15) > 56.9);
        }
    }
}

TEST(SolidCrowd, AColumnThatRunsIntoAWallDoesNotSinkIntoItsFront) {
    for (const float hertz : kTickRates) {
        Arena arena(hertz, makeDoorway(1));
        for (int i = 0; i < 40; ++i) arena.spawn({onFloor(-600 - 68.5 * i, 500)});
        arena.hold(kForward);
        arena.run(4);
        EXPECT_NEAR(arena.xOf(39), -34 - 68 * 39, 3) << hertz;
        EXPECT_LE(arena.worstPassing, 0.01);
        EXPECT_EQ(arena.reversals, 0U);
    }
}

TEST(SolidCrowd, OfMixedSizesAndMassesKeepsApartInAStormOfLaunches) {
    for (int seed = 0; seed < seedCount(); ++seed) {
        for (const float hertz : kTickRates) {
            for (const bool avoids : {false, true}) {
                Dice dice(seed * 1000 + static_cast<int>(hertz));
                Arena arena(hertz, makeDoorway(300, 3e4));
                spawnMixed(arena, shaken(packedBeforeDoor(120, 135), 7, dice), avoids, dice);
                arena.seek(arena.characters, onFloor(300, 0));
                while (arena.seconds < 3) {
                    if (dice.between(0, hertz) < 20) flingOne(arena, dice);
                    arena.step();
                }
                EXPECT_LE(arena.worstPassing, 0.1) << "seed " << seed << " at " << hertz << " Hz";
                EXPECT_LE(arena.worstOverlap, 0.1);
                EXPECT_NEAR(arena.world.deepestOverlap(), arena.overlap, 1e-3);
            }
        }
    }
}

TEST(SolidCrowd, AGiantWadesThroughMoreNeighboursThanAListHolds) {
    for (const float hertz : {20.0F, 60.0F}) {
        Arena arena(hertz);
        arena.spawn({kOnFloor},
                    {.radius = 200, .halfHeight = 200, .maxWalkSpeed = 300, .mass = 1e5, .solid = true});
        arena.seek(
            arena.spawn(packedAround({}, 200, 45, 225), {.radius = 20, .halfHeight = 190, .solid = true}),
            kOnFloor);
        arena.run(1);
        arena.walk(0, kForward);
        arena.run(3);
        EXPECT_GT(arena.xOf(0), 400) << hertz;
        EXPECT_LE(arena.worstPassing, 0.1) << hertz;
    }
}

/// C10: 300 chasers, packed about character 0.
struct Siege : Arena {
    explicit Siege(float mass, float hertz = 60) : Arena(hertz) {
        CharacterDef player = crowdMember(false);
        player.mass = mass;
        spawn({kOnFloor}, player);
        Dice dice(1);
        spawn(shaken(packedAround({}, 300, 95, 50), 4, dice), crowdMember(false));
    }

    template <class Control>
    void chase(double duration, const Control& control) {
        for (const double end = seconds + duration; seconds < end; step()) {
            control();
            seek(std::span(characters).subspan(1), (*this)[0].feet);
        }
    }
};

TEST(SolidCrowd, C10APlayerIsBlockedAndNotCarriedOff) {
    for (const float mass : {100.0F, kInfiniteMass}) {
        Siege siege(mass);
        siege.chase(2, [] {});
        EXPECT_LE(distanceBetween(siege.states[0], {}), mass == 100 ? 20 : 0);
        siege.walk(0, kForward);
        siege.chase(1.5, [] {});
        EXPECT_TRUE(mass == 100 ? siege.xOf(0) < 30 : siege.xOf(0) > 400) << siege.xOf(0);
        EXPECT_LE(siege.worstPassing, 0.1);
    }
}

TEST(SolidCrowd, C10NobodyGetsInsideAHostDrivenPlayer) {
    for (const float hertz : {20.0F, 60.0F}) {
        Siege siege(100, hertz);
        siege.chase(1.5, [&] { siege.drive(0, {}); });
        double nearest = 84;
        siege.chase(2, [&] {
            siege.drive(0, {500, 0, 0});
            for (const Snapshot& chaser : std::span(siege.states).subspan(1))
                nearest = std::min(nearest, distanceBetween(chaser, siege.states[0]));
        });
        EXPECT_GE(nearest, 84 - 4.2) << hertz;
        EXPECT_LE(siege.worstPassing, 0.25) << hertz;
    }
}

TEST(SolidCrowd, C10AHostsControllerIsBlockedThroughTheQuery) {
    Siege siege(100);
    siege.chase(1.5, [&] { siege.drive(0, {}); });
    siege.chase(1, [&] {
        const Vec3 wanted = Vec3{500, 100, 0} * siege.tick;
        SlidMove slid;
        must(siege.world.slideMoves(siege.only(0), {&wanted, 1}, {&slid, 1}));
        siege.drive(0, slid.move * (1 / siege.tick));
    });
    EXPECT_LT(distanceBetween(siege.states[0], {}), 30);
    EXPECT_LE(siege.worstPassing, 0.1);
}

TEST(SolidCrowd, G1AHeapClearsAtWalkingSpeedAndComesToRest) {
    for (const bool avoids : {false, true}) {
        Arena arena(30, makeFloor(1e4));
        arena.spawn(std::vector(1000, kOnFloor), crowdMember(avoids));
        arena.Crowd::step(90, arena.tick);
        EXPECT_GT(arena.world.deepestOverlap(), 0.2F);
        arena.run(5);
        EXPECT_LE(arena.fastest, 600);
        arena.reset();
        arena.run(0.5);
        EXPECT_LE(arena.worstOverlap, 0.1) << avoids;
        EXPECT_LE(arena.fastest, avoids ? 60 : 20) << avoids;  // avoiders go on to make room for each other
    }
}

TEST(SolidCrowd, ThatIsSpawnedTooDenselySpreadsOut) {
    Dice dice(1);
    Arena arena;
    arena.spawn(shaken(packedAround({}, 400, 65), 10, dice), crowdMember(false));
    arena.run(2);
    EXPECT_LE(arena.overlap, 0.1);
    EXPECT_LE(arena.fastest, 600);
}

/// A crush with a giant, a host-driven character, a platform, a heap and launches.
struct Riot : Arena {
    explicit Riot(const WorldDef& def = {}) : Arena(30, makeDoorway(300), def) {
        deck = must(world.level().add(bakeBlock({-900, -300, 0}, {-500, 300, 1})));
        Dice dice(1);
        spawnMixed(*this, shaken(packedBeforeDoor(600, 135), 7, dice), false, dice);
        seek(characters, onFloor(300, 0));
        spawn(std::vector(30, onFloor(900, 900)), CharacterDef::crowd());
        spawn({onFloor(-2900, 0)}, {.radius = 150, .halfHeight = 150, .mass = 1e5, .solid = true});
        walk(characters.size() - 1, kForward);
    }

    std::uint64_t play(int first, int end) {
        for (int number = first; number < end; ++number) {
            Dice dice(number);
            flingOne(*this, dice);
            drive(7, {0, 300, 0});
            must(world.level().move(deck, {{0, 5.0 * number, 0}}));
            Crowd::step(1, tick);
            for (const Event& event : world.events())
                digest = digest * 31 + event.character.index + event.other.index;
        }
        return world.stateHash();
    }

    Placement deck;
    std::uint64_t digest = 0;
};

TEST(SolidCrowd, HasTheSameBitsOnAnyIsaThreadsAndCaches) {
    Riot plain({.runtime = {.executor = &serialExecutor(), .isa = Isa::Scalar}, .contactCaches = false});
    const std::uint64_t hash = plain.play(0, 60);
    BackwardExecutor backward(2);
    for (const Isa isa : supportedIsas()) {
        Riot other({.runtime = {.executor = isa == bestIsa() ? &backward : &serialExecutor(), .isa = isa}});
        EXPECT_EQ(other.play(0, 60), hash) << name(isa);
        EXPECT_EQ(other.digest, plain.digest);
    }
}

TEST(SolidCrowd, GoesOnAlikeFromASnapshotOrAFileInAnotherStorageOrder) {
    Riot riot;
    riot.play(0, 30);
    auto snapshot = must(throng::Snapshot::create());
    must(snapshot.save(riot.world));
    const Bytes file = encoded(riot.world);
    const std::uint64_t hash = riot.play(30, 50);
    must(snapshot.restore(riot.world));
    EXPECT_EQ(riot.play(30, 50), hash);
    Riot fresh;
    must(decodeSnapshot(fresh.world, file));
    EXPECT_EQ(fresh.play(30, 50), hash);
}

TEST(SolidCrowd, AllocatesNothingInASteadyTick) {
    CountingAllocator allocator;
    Riot riot({.runtime = {.executor = &serialExecutor(), .allocator = &allocator}, .movementEvents = false});
    riot.hold(kForward);  // so that it raises no events, whose list would grow
    riot.launch(0, {});
    riot.Crowd::step();
    const std::size_t before = allocator.allocations;
    for (Dice dice(1); riot.seconds < 2; riot.step()) flingOne(riot, dice);
    EXPECT_EQ(allocator.allocations, before);
}

TEST(Scatter, KeepsSolidCharactersApartWhileThereIsRoom) {
    for (const std::size_t count : {450, 2000}) {
        Arena arena(60, makeFloor(1000));
        std::vector<Vec3d> feet(count);
        must(arena.world.level().scatter(kSolid, 1, feet));
        arena.spawn(feet);
        must(arena.world.rebuildOctree());
        EXPECT_EQ(arena.world.deepestOverlap() == 0, count == 450);
    }
}

}  // namespace
}  // namespace throng::testing
