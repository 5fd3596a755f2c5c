#include <fstream>
#include <sstream>

#include "tests/snapshot/forgery.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

struct Recording {
    Bytes bytes;
    std::vector<std::uint64_t> digests;  ///< after each tick
};

/// It starts in the middle of a game, rolls back once, and defines more as it goes.
const Recording& recordedCarnival() {
    static const Recording recording = [] {
        Carnival carnival({.characters = 30, .hasCallbacks = false});
        throng::Snapshot snapshot = must(throng::Snapshot::create());
        must(snapshot.save(carnival.world));
        const Carnival::Book book = carnival.book;
        carnival.play(15);
        must(startRecording(carnival.world));
        ByteKeeper sink;
        std::vector<std::uint64_t> digests;
        for (int tick = 0; tick < 200; ++tick) {
            if (tick == 20) {
                must(snapshot.restore(carnival.world));
                carnival.book = book;
            }
            if (tick == 30) must(carnival.world.addType({}));
            if (carnival.world.step(-1).ok()) break;  // a call that is refused
            digests.push_back(carnival.play(1));
            if (tick % 50 == 49) must(flushRecording(carnival.world, sink));
        }
        return Recording{sink.bytes, digests};
    }();
    return recording;
}

TEST(Recording, ReplaysEveryTickOnOtherInstructionSetsAndThreads) {
    const auto& [bytes, digests] = recordedCarnival();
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

/// The public calls of a class that are not const, from its header.
std::vector<std::string> changingCalls(const std::string& header, const std::string& type) {
    std::ifstream file(THRONG_SOURCE_DIR "/core/include/throng/" + header);
    std::string text;
    for (std::string line; std::getline(file, line) && !(line == "private:" && !text.empty());) {
        if (!text.empty() || line == "class " + type + " {") text += line.substr(0, line.find("//")) + ' ';
    }
    std::vector<std::string> calls;
    std::istringstream declarations(text);
    for (std::string one; std::getline(declarations, one, ';');) {
        const std::size_t open = one.find('(');
        if (open == std::string::npos || one.ends_with("const") || one.find("static ") < open) continue;
        const std::size_t start = one.rfind(' ', open) + 1;
        calls.push_back(type + "::" + one.substr(start, open - start));
    }
    return calls;
}

/// A new call fails this until it has a Recorded, an entry in calls.cpp and a turn in the Carnival.
TEST(Recording, MissesNoCallThatChangesAWorld) {
    const std::vector<std::string> exempt = {
        // They only give access or answers.
        "World::level", "World::animator", "World::abilities", "World::mask", "AbilitySystem::canActivate",
        "Mask::takeEvents", "Mask::takeDirtyRects",
        // A world's own refuse them.
        "Animator::step", "Animator::forget", "AbilitySystem::spawn", "AbilitySystem::remove",
        "AbilitySystem::step",
        // They take functions, so the recording is refused.
        "World::addMode", "Animator::addModifier",
        // They are recorded as what they come to: a mask with the state, and stamps.
        "World::setMask", "Mask::stroke"};
    const Bytes& bytes = recordedCarnival().bytes;
    for (const auto& [header, type] : {std::pair("world.hpp", "World"),
                                       {"level.hpp", "Level"},
                                       {"animator.hpp", "Animator"},
                                       {"ability_system.hpp", "AbilitySystem"},
                                       {"mask.hpp", "Mask"}}) {
        const std::vector<std::string> calls = changingCalls(header, type);
        EXPECT_GE(calls.size(), 4U) << header;
        for (const std::string& call : calls) {
            const bool isRecorded = placeOf(bytes, static_cast<char>(call.size()) + call) < bytes.size();
            EXPECT_NE(isRecorded, std::ranges::count(exempt, call) > 0) << call;
        }
    }
}

TEST(Recording, RefusesAWorldWithFunctionsOfTheHosts) {
    ByteKeeper sink;
    Carnival carnival;
    EXPECT_TRUE(isRefused(startRecording(carnival.world), "World::addMode was given a function",
                          ErrorCode::Unsupported));
    EXPECT_TRUE(isRefused(flushRecording(carnival.world, sink), "not being recorded"));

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
    const auto after = [&](const Bytes& rest) {
        Bytes bytes = first.bytes;
        bytes.insert(bytes.end(), rest.begin(), rest.end());
        return replayAll(bytes);
    };
    const auto renamed = [&](std::string_view call) {
        Bytes bytes = second.bytes;
        std::ranges::copy(call, &bytes.at(placeOf(bytes, "World::jump")));
        return bytes;
    };
    EXPECT_TRUE(after(second.bytes).ok());
    EXPECT_TRUE(
        isRefused(after({second.bytes.begin(), second.bytes.end() - 1}), "cut short", ErrorCode::BadFile));
    EXPECT_TRUE(isRefused(after(renamed("World::leap")), "checksum", ErrorCode::BadFile));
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

TEST(RandomRecordings, AreRefusedOrSafeToReplay) {
    const char* const wanted = std::getenv("THRONG_FUZZ_ROUNDS");
    const int rounds = (wanted != nullptr ? std::stoi(wanted) : 1500) / 6;
    Carnival carnival({.characters = 6, .hasCallbacks = false});
    must(startRecording(carnival.world));
    carnival.play(10);
    ByteKeeper sink;
    must(flushRecording(carnival.world, sink));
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
