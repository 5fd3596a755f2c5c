// A world that is restored goes on exactly as the unbroken run does.
#include <gtest/gtest.h>

#include <set>

#include "tests/snapshot/all_systems.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/fairground.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

constexpr int kTicks = 260;

/// The digest after each tick of the run that nobody saves.
const std::vector<std::uint64_t>& unbroken() {
    static const std::vector<std::uint64_t> digests = [] {
        AllSystemsFixture fixture;
        std::vector<std::uint64_t> all(kTicks);
        for (std::uint64_t& digest : all) digest = fixture.play(1);
        return all;
    }();
    return digests;
}

/// For one whose host has given the tick's orders.
::testing::AssertionResult goesOnUnbroken(AllSystemsFixture& fixture, int ticks) {
    for (const int end = std::min(fixture.book.tick + ticks, kTicks); fixture.book.tick < end;
         fixture.order()) {
        const int tick = fixture.book.tick;
        if (fixture.step() != unbroken()[tick])
            return ::testing::AssertionFailure() << "it parts in tick " << tick;
    }
    return ::testing::AssertionSuccess();
}

TEST(Rollback, OfAWorldThatOnceHadAnotherGravityGoesOnTheSame) {
    const auto makeCrowd = [] {
        Crowd crowd(makeFloor(800));
        crowd.spawnWanderers(60, {.avoids = true});
        return crowd;
    };
    Crowd crowd = makeCrowd(), loaded = makeCrowd();
    must(crowd.world.setGravityVolumes(
        std::array{GravityVolume{GravityKind::TowardPoint, {0, 0, 5000}, {}, 10}}));
    must(crowd.world.setGravityVolumes({}));
    must(crowd.world.setHostPoses(crowd.only(0), {.feet = {&kOnFloor, 1}}));
    must(decodeSnapshot(loaded.world, encoded(crowd.world)));
    crowd.step(30);
    loaded.step(30);
    EXPECT_EQ(loaded.world.stateHash(), crowd.world.stateHash());
}

TEST(AllSystemsFixture, RaisesEveryKindOfEvent) {
    AllSystemsFixture fixture;
    std::set<std::string_view> missing;
    for (const EventKind kind : kAllEventKinds) missing.insert(name(kind));
    for (int kind = 0; kind < kAbilityEventKinds; ++kind)
        missing.insert(name(static_cast<AbilityEventKind>(kind)));
    for (int tick = 0; tick < kTicks; ++tick) {
        fixture.play(1);
        for (const Event& event : fixture.world.events()) missing.erase(name(event.kind));
        for (const AbilityEvent& event : fixture.world.abilities().events()) missing.erase(name(event.kind));
    }
    // These leave no state of their own.
    for (const char* kind : {"effect_blocked", "gameplay_event", "fell_out", "spawned", "removed"})
        missing.erase(kind);
    EXPECT_EQ(missing, std::set<std::string_view>());
}

TEST(Rollback, FromRandomTicksEqualsTheUnbrokenRun) {
    AllSystemsFixture fixture;
    throng::Snapshot snapshot = must(throng::Snapshot::create());
    Dice dice(5);
    for (fixture.order(); fixture.book.tick < kTicks;) {
        must(snapshot.save(fixture.world));
        const AllSystemsFixture::Book book = fixture.book;
        const std::uint64_t digest = digestOf(fixture.world);
        fixture.play(1 + dice.below(25), 1 + dice.below(1000));
        ASSERT_NE(digestOf(fixture.world), digest);

        must(snapshot.restore(fixture.world));
        fixture.book = book;
        ASSERT_EQ(digestOf(fixture.world), digest) << "tick " << book.tick;
        ASSERT_TRUE(goesOnUnbroken(fixture, 1 + dice.below(9)));
    }
}

TEST(Rollback, IntoAnotherWorldOnAnyInstructionSetAndThreads) {
    const std::vector<Isa> isas = supportedIsas();
    AllSystemsFixture original;
    throng::Snapshot snapshot = must(throng::Snapshot::create());
    original.order();
    for (int round = 0; original.book.tick < kTicks; ++round) {
        must(snapshot.save(original.world));
        const Bytes bytes = encoded(original.world);
        for (const bool isFromBytes : {false, true}) {
            SCOPED_TRACE(std::to_string(original.book.tick) + (isFromBytes ? " from bytes" : " from memory"));
            BackwardExecutor executor(1 + round % 3);
            AllSystemsFixture other(
                {{&executor, nullptr, isas[round % isas.size()]}, round % 2 == 0 ? 10U : 90U});
            other.play(round % 3 * 9, 99);
            must(isFromBytes ? decodeSnapshot(other.world, bytes, other.pieces)
                             : snapshot.restore(other.world, other.pieces));
            other.book = original.book;
            ASSERT_EQ(other.world.stateHash(), original.world.stateHash());
            ASSERT_EQ(encoded(other.world), bytes);
            ASSERT_TRUE(goesOnUnbroken(other, 20));
        }
        ASSERT_TRUE(goesOnUnbroken(original, 13));
    }
}

TEST(Rollback, ThroughBytesAfterEveryTickOfAFairgroundChangesNothing) {
    Fairground plain({}, 100, 4), decoded({}, 100, 4);
    for (int tick = 0; tick < 150; ++tick) {
        for (Fairground* fair : {&plain, &decoded}) fair->play(0.07F);
        ASSERT_EQ(decoded.world.stateHash(), plain.world.stateHash()) << tick;
        ASSERT_EQ(decoded.eventHash, plain.eventHash) << tick;
        must(decodeSnapshot(decoded.world, encoded(decoded.world)));
    }
}

TEST(Rollback, OfACrowdLargeEnoughToCopyInParallel) {
    BackwardExecutor executor(3);
    Crowd crowd(makeFlatGrid(), {.runtime = {&executor}});
    crowd.spawnWanderers(9000, {});
    AbilitySystem& abilities = crowd.world.abilities();
    must(abilities.define({.attributes = {{"Health", 100}},
                           .effects = {{.name = "ache",
                                        .duration = 9.0F,
                                        .period = Scalable{0.03F},
                                        .modifiers = {{"Health", ModifierOp::Add, -1.0F}}}}}));
    must(abilities.apply(crowd.characters, {must(abilities.findEffect("ache"))}));
    must(crowd.world.setActivation({std::vector{ActiveRegion::around(crowd.characters[0], 9000)}}));
    crowd.step(2);
    ASSERT_GT(crowd.world.stats().asleep, 4096U) << "more than one shelf of sleepers";
    throng::Snapshot snapshot = must(throng::Snapshot::create());
    const int runs = executor.fullRuns();
    must(snapshot.save(crowd.world));
    EXPECT_GT(executor.fullRuns(), runs);
    const Bytes bytes = encoded(crowd.world);

    const auto goOn = [&] {
        must(crowd.world.setActivation({std::vector{ActiveRegion::around(crowd.characters[1], 9000)}}));
        crowd.step(3);
        return digestOf(crowd.world);
    };
    const std::uint64_t expected = goOn();
    must(crowd.world.remove(std::span(crowd.characters).last(5000)));
    must(snapshot.restore(crowd.world));
    EXPECT_EQ(goOn(), expected);
    must(decodeSnapshot(crowd.world, bytes));
    EXPECT_EQ(goOn(), expected);
}

TEST(Rollback, MakesHandlesMeanWhatTheyMeantThen) {
    Crowd crowd(makeFloor());
    crowd.spawnWanderers(3000, {});
    throng::Snapshot snapshot = must(throng::Snapshot::create());
    const Bytes notes = {1, 2, 3};
    must(snapshot.save(crowd.world, notes));
    EXPECT_TRUE(std::ranges::equal(snapshot.notes(), notes));

    const Character removed = crowd.characters[5];
    must(crowd.world.remove({&removed, 1}));
    must(crowd.world.spawn({{0, 1}, {&kOnFloor, 1}}, std::span(crowd.characters).subspan(5, 1)));
    std::ranges::reverse(crowd.characters);
    must(crowd.world.addInput(crowd.characters, crowd.each(kForward)));  // a long list is remembered as live
    must(snapshot.restore(crowd.world));
    EXPECT_TRUE(crowd.world.contains(removed));
    EXPECT_EQ(crowd.world.addInput(crowd.characters, crowd.each(kForward)).code(), ErrorCode::StaleHandle);
}

TEST(Rollback, FindsTargetsThatWereNamedInAnotherOrder) {
    const std::vector<Vec3d> goal = {{200, 300, kFloorGap}};
    const auto makeActor = [&](bool namesOneFirst) {
        Crowd crowd(makeFloor());
        crowd.spawn({kOnFloor});
        if (namesOneFirst) must(crowd.world.animator().setTargets(crowd.characters, "spare", {goal}));
        const WarpDef window = {.end = 1, .target = "goal"};
        must(crowd.world.animator().addClip(
            {std::vector{0.0F, 1.0F}, std::vector<Vec3>{{}, {100, 0, 0}}, {}, {&window, 1}}));
        return crowd;
    };
    Crowd saved = makeActor(true);
    must(saved.world.animator().setTargets(saved.characters, "goal", {goal}));
    must(saved.world.animator().setTargets(saved.characters, "spare", {{&kOnFloor, 1}}));
    must(saved.world.animator().play(saved.characters, {{1, 1}}));
    Crowd other = makeActor(false);
    must(decodeSnapshot(other.world, encoded(saved.world)));
    EXPECT_EQ(other.world.stateHash(), saved.world.stateHash());
    other.step(60);
    EXPECT_NEAR(other[0].feet.y, 300, 0.1);
}

TEST(Rollback, RaisesAMasksCompletionAgainIfItUndoesIt) {
    Crowd crowd(makeFloor());
    must(crowd.world.setMask(must(Mask::create({.width = 8, .height = 8}))));
    throng::Snapshot snapshot = must(throng::Snapshot::create());
    must(snapshot.save(crowd.world));
    for (int time = 0; time < 2; ++time) {
        must(crowd.world.mask()->load({Bytes(64, 255), 8, 8}));
        EXPECT_TRUE(crowd.world.mask()->takeEvents().completed);
        must(snapshot.restore(crowd.world));
        EXPECT_EQ(crowd.world.mask()->coverage().progress, 0);
    }
}

TEST(Rollback, AllocatesNothingOnceSteady) {
    CountingAllocator allocator;
    AllSystemsFixture fixture({{.allocator = &allocator}});
    fixture.play(40);
    throng::Snapshot snapshot = must(throng::Snapshot::create({.allocator = &allocator}));
    must(snapshot.save(fixture.world));
    must(snapshot.restore(fixture.world));
    allocator.allowed = allocator.allocations;
    EXPECT_TRUE(snapshot.save(fixture.world).ok());
    EXPECT_TRUE(snapshot.restore(fixture.world).ok());
}

}  // namespace
}  // namespace throng::testing
