// What cannot be restored is refused by its cause and changes nothing, and what can is safe to step.
#include <fstream>
#include <functional>

#include "tests/snapshot/forgery.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

constexpr AllSystemsDef kSmall = {.characters = 12};

Bytes snapshotAfter(int ticks) {
    AllSystemsFixture fixture(kSmall);
    fixture.play(ticks);
    fixture.order();
    return encoded(fixture.world);
}

TEST(SnapshotRefusal, OfDamageAndOfNewerFormats) {
    const Bytes whole = snapshotAfter(30);
    AllSystemsFixture fixture(kSmall);
    const Bytes before = encoded(fixture.world);
    const auto decode = [&](const Bytes& bytes) {
        return decodeSnapshot(fixture.world, bytes, fixture.pieces);
    };
    const auto with = [&](std::size_t place, int byte) {
        Bytes bytes = whole;
        bytes.at(place) = static_cast<std::uint8_t>(byte);
        return bytes;
    };
    for (std::size_t place = 0; place < whole.size(); place += place < kContentsAt ? 1 : 97) {
        ASSERT_EQ(decode(with(place, whole[place] ^ 16)).code(), ErrorCode::BadFile) << place;
        ASSERT_TRUE(isRefused(decode({whole.data(), &whole[place]}), "cut short", ErrorCode::BadFile))
            << place;
    }
    Bytes longer = whole;
    longer.push_back(0);
    EXPECT_TRUE(isRefused(decode(longer), "more after its end", ErrorCode::BadFile));
    EXPECT_TRUE(isRefused(decode(with(0, 'X')), "is not one", ErrorCode::BadFile));
    EXPECT_TRUE(isRefused(decode(with(kVersionAt, 2)), "checksum", ErrorCode::BadFile));
    EXPECT_TRUE(isRefused(decode(resealed(with(kVersionAt, 2))), "newer release: its format is version 2",
                          ErrorCode::Unsupported));
    EXPECT_TRUE(isRefused(decode(resealed(with(placeOf(whole, "spawnFeet"), 'S'))), "no field 'SpawnFeet'",
                          ErrorCode::Unsupported));
    EXPECT_TRUE(isRefused(decode({0x28, 0xB5, 0x2F, 0xFD, 0}), "compressed", ErrorCode::Unsupported));
    EXPECT_TRUE(isRefused(must(throng::Snapshot::create()).restore(fixture.world), "nothing has been saved"));
    EXPECT_EQ(encoded(fixture.world), before);
    EXPECT_TRUE(decode(whole).ok());
}

/// Saves one world, and expects both forms of it to be refused by another.
void expectMismatch(const World& saved, World& other, std::string_view words, ErrorCode code) {
    throng::Snapshot snapshot = must(throng::Snapshot::create());
    must(snapshot.save(saved));
    const Bytes before = encoded(other);
    EXPECT_TRUE(isRefused(snapshot.restore(other), words, code));
    EXPECT_TRUE(isRefused(decodeSnapshot(other, encoded(saved)), words, code));
    EXPECT_EQ(encoded(other), before);
}

TEST(SnapshotRefusal, OfAnotherLevel) {
    Crowd saved(makeFloor(3000));
    Crowd wider(makeFloor(3001));
    Crowd walled(makeFloor(3000));
    const Piece wall = bakeBlock({0, 0, 0}, {20, 400, 200});
    must(walled.world.level().add(wall));
    expectMismatch(saved.world, wider.world, "another level: this one lacks the piece",
                   ErrorCode::OtherLevel);
    expectMismatch(saved.world, walled.world, "that this one has at (10, 200, 100)", ErrorCode::OtherLevel);

    const Bytes withWall = encoded(walled.world);
    must(decodeSnapshot(walled.world, encoded(saved.world), {&wall, 1}));
    EXPECT_EQ(walled.world.level().triangleCount(), 2U);
    must(decodeSnapshot(saved.world, withWall, {&wall, 1}));
    EXPECT_EQ(saved.world.level().triangleCount(), 14U);
}

TEST(SnapshotRefusal, OfOtherDefinitions) {
    // Each defines one thing, in one of two ways.
    const std::pair<const char*, std::function<void(World&, float)>> kinds[] = {
        {"character types",
         [](World& world, float x) { must(world.addType({.viewMax = {80 + x, 180, 80}})); }},
        {"custom modes",
         [](World& world, float x) {
             must(world.addMode({[](void*, const CustomBatch&) {}, nullptr, x > 0}));
         }},
        {"clips",
         [](World& world, float x) {
             must(world.animator().addClip({std::vector{0.0F, 1.0F}, std::vector<Vec3>{{}, {x, 0, 0}}}));
         }},
        {"sources", [](World& world, float x) { must(world.animator().addSource({.timeCurve = {1, x}})); }},
        {"rules",
         [](World& world, float x) {
             must(
                 world.abilities().define({.abilities = {{.name = "nap", .steps = {{steps::Wait{1 + x}}}}}}));
         }},
        {"masks", [](World& world, float x) {
             must(world.setMask(must(Mask::create({.width = 8, .height = 8})), {{.size = 9 + x}}));
         }}};
    for (const auto& [words, define] : kinds) {
        Crowd saved(makeFloor()), same(makeFloor()), other(makeFloor());
        define(saved.world, 0);
        expectMismatch(saved.world, same.world, words, ErrorCode::OtherDefinitions);
        define(same.world, 0);
        ASSERT_FALSE(same.world.addType({.radius = -1}).ok());  // which defines nothing
        EXPECT_TRUE(decodeSnapshot(same.world, encoded(saved.world)).ok()) << words;
        define(other.world, 1);
        expectMismatch(saved.world, other.world, words, ErrorCode::OtherDefinitions);
    }
    Crowd reseeded(makeFloor(), {.seed = 2});
    expectMismatch(Crowd(makeFloor()).world, reseeded.world, "settings or seed", ErrorCode::OtherDefinitions);
}

/// Calls attempt() with memory for ever more allocations until it succeeds, and check() after each failure.
void starve(CountingAllocator& allocator, const std::function<Status()>& attempt,
            const std::function<void()>& check) {
    for (std::size_t allowed = 0;; allowed += 1 + allowed / 40) {
        allocator.allowed = allocator.allocations + allowed;
        const Status status = attempt();
        allocator.allowed = ~std::size_t{0};
        if (status) {
            EXPECT_GT(allowed, 0U);
            return;
        }
        ASSERT_EQ(status.code(), ErrorCode::OutOfMemory) << status.message();
        ASSERT_NO_FATAL_FAILURE(check());
    }
}

TEST(SnapshotRefusal, ForWantOfMemoryLeavesTheWorldToGoOn) {
    AllSystemsFixture saved;
    saved.play(70);
    throng::Snapshot snapshot = must(throng::Snapshot::create());
    must(snapshot.save(saved.world));
    const Bytes bytes = encoded(saved.world);
    CountingAllocator allocator;
    for (const bool isFromBytes : {false, true}) {
        AllSystemsFixture starved({{.allocator = &allocator}, 12});
        AllSystemsFixture twin(kSmall);
        starve(
            allocator,
            [&] {
                return isFromBytes ? decodeSnapshot(starved.world, bytes, starved.pieces)
                                   : snapshot.restore(starved.world, starved.pieces);
            },
            [&] { ASSERT_EQ(starved.play(1), twin.play(1)); });
        EXPECT_EQ(starved.world.stateHash(), saved.world.stateHash());
    }
    EXPECT_EQ(allocator.liveBytes, 0U);
}

TEST(SnapshotRefusal, ForWantOfMemoryKeepsTheEarlierSave) {
    CountingAllocator allocator;
    AllSystemsFixture small(kSmall);
    AllSystemsFixture large({{.allocator = &allocator}});
    large.play(70);
    throng::Snapshot snapshot = must(throng::Snapshot::create({.allocator = &allocator}));
    must(snapshot.save(small.world));
    const Bytes expected = encoded(small.world);
    starve(
        allocator, [&] { return snapshot.save(large.world); },
        [&] {
            must(snapshot.restore(small.world));
            ASSERT_EQ(encoded(small.world), expected);
        });
    ByteKeeper sink;
    starve(
        allocator, [&] { return encodeSnapshot(large.world, sink); },
        [&] { ASSERT_TRUE(sink.bytes.empty()); });
}

TEST(RandomSnapshots, AreRefusedOrSafeToStep) {
    const char* const wanted = std::getenv("THRONG_FUZZ_ROUNDS");
    const int rounds = wanted != nullptr ? std::stoi(wanted) : 1500;
    const Bytes originals[] = {snapshotAfter(23), snapshotAfter(58), snapshotAfter(104), snapshotAfter(171)};
    AllSystemsFixture fixture(kSmall);
    int accepted = 0;
    for (int round = 0; round < rounds; ++round) {
        Dice dice(round);
        const std::uint64_t before = fixture.world.stateHash();
        const Status status =
            decodeSnapshot(fixture.world, mutated(originals[round % 4], dice), fixture.pieces);
        if (!status) {
            ASSERT_EQ(fixture.world.stateHash(), before) << round << ": " << status.message();
            continue;
        }
        ++accepted;
        for (const float seconds : {0.02F, 0.3F, 0.02F}) {
            const Status stepped = fixture.world.step(seconds);
            // A step completes, and then reports an effect that lacks a caller's value or a sweep from too
            // far away.
            const std::string& fault = stepped.message();
            ASSERT_TRUE(stepped.ok() || fault.starts_with("effect ") || fault.starts_with("cast "))
                << round << ": " << fault;
        }
    }
    EXPECT_GT(accepted, rounds / 10);
    EXPECT_LT(accepted, rounds * 9 / 10);
}

/// It was made from an AllSystemsFixture of 12 after 104 ticks and the next one's orders, with the notes
/// "v1". Just before, the host had spawned one more with user bits 4242, posed it at (120, -340, 560) with a
/// yaw of 45, set its Health to 64 and applied "tithe" to it.
TEST(SnapshotFixture, OfVersion1StillOpens) {
    std::ifstream file(THRONG_SOURCE_DIR "/tests/snapshot/fixtures/carnival_v1.snap", std::ios::binary);
    const Bytes bytes(std::istreambuf_iterator<char>(file), {});
    AllSystemsFixture fixture;
    World& world = fixture.world;
    must(decodeSnapshot(world, bytes, fixture.pieces));
    EXPECT_TRUE(std::ranges::equal(must(notesOfSnapshot(bytes)), std::string_view("v1")));
    EXPECT_NEAR(world.abilities().seconds(), 92.0 / 30 + 6 * 0.1234, 1e-6);

    const Character last = {7, 7};
    Vec3d feet;
    float yaw = 0, health = 0;
    std::uint64_t userBits = 0;
    EffectStatus tithe;
    must(world.read({&last, 1}, {.feet = {&feet, 1}, .yaws = {&yaw, 1}, .userBits = {&userBits, 1}}));
    must(world.abilities().read({&last, 1}, must(world.abilities().findAttribute("Health")), {{&health, 1}}));
    EXPECT_EQ(must(world.abilities().readEffects(last, {&tithe, 1})), 1U);
    EXPECT_EQ(std::tuple(feet, yaw, userBits, health),
              std::tuple(Vec3d{120, -340, 560}, 45.0F, 4242U, 64.0F));
    EXPECT_EQ(std::tuple(world.abilities().nameOf(tithe.effect), tithe.secondsLeft),
              std::tuple("tithe", 1000.0));

    if constexpr (kSnapshotVersion == 1) {
        ByteKeeper again;
        must(encodeSnapshot(world, again, must(notesOfSnapshot(bytes))));
        const std::map<std::string, Bytes> now = fieldsOf(again.bytes);
        for (const auto& [path, column] : fieldsOf(bytes)) {
            ASSERT_TRUE(now.contains(path)) << path << " is lost";
            EXPECT_EQ(now.at(path), column) << path << ": a change of format needs a new version";
        }
    }
    for (int tick = 0; tick < 30; ++tick) must(world.step(kTick));
}

}  // namespace
}  // namespace throng::testing
