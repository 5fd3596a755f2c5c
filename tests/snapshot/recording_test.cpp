#include "core/schema/calls.hpp"
#include "tests/snapshot/forgery.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/version.hpp"

namespace throng::testing {
namespace {

struct Recording {
    Bytes bytes;
    std::vector<std::uint64_t> digests;  ///< after each tick
};

/// It starts in the middle of a game, rolls back once, and defines more as it goes.
const Recording& recordedFixture() {
    static const Recording recording = [] {
        AllSystemsFixture fixture({.characters = 30, .hasCallbacks = false});
        throng::Snapshot snapshot = must(throng::Snapshot::create());
        must(snapshot.save(fixture.world));
        const AllSystemsFixture::Book book = fixture.book;
        fixture.play(15);
        must(startRecording(fixture.world));
        ByteKeeper sink;
        std::vector<std::uint64_t> digests;
        for (int tick = 0; tick < 200; ++tick) {
            if (tick == 20) {
                must(snapshot.restore(fixture.world));
                fixture.book = book;
            }
            if (tick == 30) must(fixture.world.addType({}));
            if (fixture.world.step(-1).ok()) break;  // a call that is refused
            digests.push_back(fixture.play(1));
            if (tick % 50 == 49) must(flushRecording(fixture.world, sink));
        }
        return Recording{sink.bytes, digests};
    }();
    return recording;
}

TEST(Recording, ReplaysEveryTickOnOtherInstructionSetsAndThreads) {
    const auto& [bytes, digests] = recordedFixture();
    BackwardExecutor executor(2);
    for (const Isa isa : {Isa::Scalar, bestIsa()}) {
        Replayer replayer = must(Replayer::open(bytes, {&executor, nullptr, isa}));
        ASSERT_EQ(replayer.info().ticks, digests.size());
        World world = must(replayer.start());
        for (std::size_t tick = 0; tick < digests.size(); ++tick) {
            must(replayer.tick(world));
            ASSERT_EQ(digestOf(world), digests[tick]) << name(isa) << ", tick " << tick;
            ASSERT_EQ(replayer.characters().size(), world.size());
        }
        EXPECT_EQ(replayer.stepSeconds(), 1.0F / 30);
        EXPECT_TRUE(isRefused(replayer.tick(world), "ends after 200 ticks"));
    }
}

/// Steps a crowd that is being recorded, and then a replay of it.
::testing::AssertionResult replaysTheSame(Crowd& crowd, int ticks) {
    crowd.step(ticks);
    ByteKeeper sink;
    must(flushRecording(crowd.world, sink));
    Replayer replayer = must(Replayer::open(sink.bytes));
    World world = must(replayer.start());
    for (int tick = 0; tick < ticks; ++tick) {
        if (const Status status = replayer.tick(world); !status)
            return ::testing::AssertionFailure() << status.message();
    }
    return ::testing::AssertionResult(world.stateHash() == crowd.world.stateHash());
}

TEST(Recording, ReplaysACrowdThatAvoidsWalls) {
    Mesh walled = makeFloor(600),
         hilly = makeTerrain(16);  // only the second has a tree of its steep triangles
    for (Mesh* const mesh : {&walled, &hilly}) {
        addBlock(*mesh, {-20, -400, -500}, {20, 400, 900});
        Crowd crowd(*mesh);
        crowd.spawnWanderers(40, {.avoids = true});
        must(startRecording(crowd.world));
        EXPECT_TRUE(replaysTheSame(crowd, 90));
    }
}

TEST(Recording, ReplaysNavigationOverHills) {
    constexpr int kSide = 40;
    std::vector<float> heights;
    for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x)
            heights.push_back(static_cast<float>((x * x * 7 + y * y * 3 + x * y) % 41 * 1.37 + x * y * 0.9));
    }
    Mesh mesh;
    must(mesh.add(HeightfieldDef{{}, 150, 150, kSide, kSide, heights}));
    Crowd crowd(mesh);
    const std::span<const Character> all = crowd.spawnWanderers(40, {});
    std::vector<Vec3d> goals(all.size());
    must(crowd.world.read(all, {.feet = goals}));
    std::ranges::reverse(goals);
    must(startRecording(crowd.world));
    must(crowd.world.navigate(all, goals));
    EXPECT_TRUE(replaysTheSame(crowd, 20));
}

/// A new call fails this until it has a Recorded and a turn in the AllSystemsFixture.
TEST(Recording, MissesNoCallThatChangesAWorld) {
    const Bytes& bytes = recordedFixture().bytes;
    const auto expect = [&](std::string_view name, bool isRecorded) {
        const std::string entry = static_cast<char>(name.size()) + std::string(name);
        EXPECT_EQ(placeOf(bytes, entry) < bytes.size(), isRecorded) << name;
    };
    detail::forEachChangingCall([&]<auto kMethod, auto kReplay>(detail::ChangingCall<kMethod, kReplay> call) {
        expect(call.name, kReplay != detail::Replay::None);
    });
}

TEST(Recording, RefusesAWorldWithFunctionsOfTheHosts) {
    ByteKeeper sink;
    AllSystemsFixture fixture;
    EXPECT_TRUE(isRefused(startRecording(fixture.world), "World::addMode was given a function",
                          ErrorCode::Unsupported));
    EXPECT_TRUE(isRefused(flushRecording(fixture.world, sink), "not being recorded"));

    Crowd crowd(makeFloor());
    must(startRecording(crowd.world));
    EXPECT_TRUE(isRefused(startRecording(crowd.world), "already"));
    const Calculation own = {{"1"}, [](void*, const CalculationBatch&) {}};
    must(crowd.world.abilities().define({.effects = {{.name = "curse", .check = own}}}));
    EXPECT_TRUE(isRefused(flushRecording(crowd.world, sink), "AbilitySystem::define was given",
                          ErrorCode::Unsupported));
    EXPECT_TRUE(sink.bytes.empty());
}

TEST(Recording, SurvivesAFailingSinkAndReportsAWantOfMemory) {
    struct FullDisk final : ByteSink {
        Status write(std::span<const std::uint8_t> /*bytes*/) override {
            return {ErrorCode::BadFile, "full"};
        }
    } full;
    CountingAllocator allocator;
    Crowd crowd(makeFloor(), {.runtime = {.allocator = &allocator}});
    must(startRecording(crowd.world));
    crowd.spawnWanderers(3, {});
    crowd.step(3);
    EXPECT_TRUE(isRefused(flushRecording(crowd.world, full), "full", ErrorCode::BadFile));
    ByteKeeper sink;
    must(flushRecording(crowd.world, sink));
    EXPECT_EQ(must(Replayer::open(sink.bytes)).info().ticks, 3U);
    EXPECT_TRUE(replayAll(sink.bytes).ok());

    allocator.allowed = allocator.allocations;
    EXPECT_TRUE(crowd.world.jump(crowd.characters).ok());
    allocator.allowed = ~std::size_t{0};
    EXPECT_EQ(flushRecording(crowd.world, sink).code(), ErrorCode::OutOfMemory);
    stopRecording(crowd.world);
    EXPECT_TRUE(startRecording(crowd.world).ok());
}

TEST(Recording, RefusesDamageAndNoticesWhereAReplayParts) {
    Crowd crowd(makeFloor());
    must(startRecording(crowd.world));
    crowd.spawnWanderers(3, {});
    ByteKeeper first, second;
    must(flushRecording(crowd.world, first));
    must(crowd.world.jump(crowd.characters));
    crowd.step(3);
    must(flushRecording(crowd.world, second));
    const auto after = [&](const Bytes& rest) { return replayAll(first.bytes + rest); };
    const auto renamed = [&](std::string_view call) {
        Bytes bytes = second.bytes;
        std::ranges::copy(call, &bytes.at(placeOf(bytes, "World::jump")));
        return bytes;
    };
    EXPECT_TRUE(after(second.bytes).ok());
    EXPECT_TRUE(
        isRefused(replayAll({first.bytes.begin(), first.bytes.end() - 1}), "cut short", ErrorCode::BadFile));
    EXPECT_TRUE(isRefused(after(renamed("World::leap") + second.bytes), "checksum", ErrorCode::BadFile));
    Bytes newer = second.bytes;
    newer[kVersionAt] = kSnapshotVersion + 1;
    EXPECT_TRUE(isRefused(after(resealed(newer)), "from a newer release", ErrorCode::Unsupported));
    EXPECT_TRUE(
        isRefused(after(resealed(renamed("World::leap"))), "no call World::leap", ErrorCode::Unsupported));
    EXPECT_TRUE(isRefused(replayAll(second.bytes), "first part is missing", ErrorCode::BadFile));
    EXPECT_TRUE(isRefused(replayAll(encoded(crowd.world)), "is not one", ErrorCode::BadFile));

    ByteKeeper third;
    crowd.step(2);
    must(flushRecording(crowd.world, third));
    EXPECT_TRUE(
        isRefused(after(third.bytes), "after 2 ticks the replay is not in the state", ErrorCode::BadFile));
}

TEST(Recording, PlaysTheWholeFlushesBeforeATornOne) {
    Crowd crowd(makeFloor());
    must(startRecording(crowd.world));
    crowd.spawnWanderers(3, {});
    ByteKeeper whole, last;
    for (ByteKeeper* sink : {&whole, &whole, &last}) {
        crowd.step(2);
        must(flushRecording(crowd.world, *sink));
    }
    EXPECT_EQ(must(Replayer::open(whole.bytes + last.bytes)).info().cutBytes, 0U);
    for (std::size_t written = 0; written + kChecksumBytes < last.bytes.size(); ++written) {
        // A file system may have given the file its length, and not its contents.
        for (const std::size_t length : {written, last.bytes.size()}) {
            Bytes torn(length);
            std::copy_n(last.bytes.begin(), written, torn.begin());
            const Bytes bytes = whole.bytes + torn;
            const RecordingInfo info = must(Replayer::open(bytes)).info();
            ASSERT_EQ(std::pair(info.ticks, info.cutBytes), std::pair(std::uint64_t{4}, length));
        }
    }
    EXPECT_TRUE(replayAll(whole.bytes + Bytes(100)).ok());
}

TEST(Recording, OfAnotherRevisionPlaysToItsEndWhateverBecomesOfItsCalls) {
    Crowd crowd(makeFloor());
    must(startRecording(crowd.world));
    crowd.spawnWanderers(3, {});
    crowd.step(2);
    ByteKeeper first, lost, last;
    must(flushRecording(crowd.world, first));
    EXPECT_EQ(must(Replayer::open(first.bytes)).info().revision, kSimulationRevision);

    // Leaving this flush out stands for a simulation that refuses its calls.
    must(crowd.world.remove(crowd.characters));
    must(crowd.world.setMask(must(Mask::create({.width = 8, .height = 8})), {}));
    const CharacterType type = must(crowd.world.addType({}));
    must(flushRecording(crowd.world, lost));

    must(crowd.world.spawn({.type = {0, type.generation}, .feet = crowd.each(kOnFloor)}, crowd.characters));
    must(crowd.world.jump(crowd.characters));
    must(crowd.world.mask()->reset());
    crowd.step(2);
    must(decodeSnapshot(crowd.world, encoded(crowd.world)));
    crowd.step(2);
    must(flushRecording(crowd.world, last));
    EXPECT_TRUE(replayAll(first.bytes + lost.bytes + last.bytes).ok());
    EXPECT_FALSE(replayAll(first.bytes + last.bytes).ok());

    for (const std::uint32_t revision : {kSimulationRevision - 1, kSimulationRevision + 1}) {
        const Bytes bytes = withRevision(first.bytes, revision) + last.bytes;
        Replayer replayer = must(Replayer::open(bytes));
        EXPECT_EQ(replayer.info().revision, revision);
        World world = must(replayer.start());
        for (int tick = 0; tick < 6; ++tick) must(replayer.tick(world));
        EXPECT_EQ(replayer.characters().size(), replayer.info().indexLimit);
    }
}

TEST(RandomRecordings, AreRefusedOrSafeToReplay) {
    const char* const wanted = std::getenv("THRONG_FUZZ_ROUNDS");
    const int rounds = (wanted != nullptr ? std::stoi(wanted) : 1500) / 6;
    AllSystemsFixture fixture({.characters = 6, .hasCallbacks = false});
    must(startRecording(fixture.world));
    fixture.play(10);
    ByteKeeper sink;
    must(flushRecording(fixture.world, sink));
    ModestAllocator allocator;
    int played = 0;
    for (int round = 0; round < rounds; ++round) {
        Dice dice(round);
        const Status status = replayAll(mutated(sink.bytes, dice), {.allocator = &allocator});
        played += status.ok() || status.message().starts_with("after 10 ticks") ? 1 : 0;
        ASSERT_EQ(allocator.all.liveBytes, 0U) << round;
    }
    EXPECT_GT(played, rounds / 20);
    EXPECT_LT(played, rounds);
}

}  // namespace
}  // namespace throng::testing
