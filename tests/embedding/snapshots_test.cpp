// Snapshots and recordings through the C API.
#include <filesystem>
#include <fstream>
#include <random>

#include "tests/embedding/host.hpp"

namespace throng::testing {
namespace {

std::uint64_t hashAfter(const Host& host, int ticks) {
    for (int tick = 0; tick < ticks; ++tick) ok(throng_world_step(host.world(), 0.05F));
    return host.hash();
}

void addWanderers(const Host& host) {
    const std::vector<throng_character> crowd = host.scatter(20);
    ok(throng_world_wander(host.world(), crowd.data(), crowd.size()));
}

TEST(CSnapshots, RestoreFromMemoryBytesAndFiles) {
    const Host host, other(throng_space_unity());
    addWanderers(host);
    hashAfter(host, 5);
    const auto snapshot = make(throng_snapshot_destroy, throng_snapshot_create, host.context());
    ok(throng_snapshot_save(snapshot.get(), host.world()));
    const std::uint8_t* bytes = nullptr;
    std::size_t count = 0;
    ok(throng_world_encode(host.world(), &bytes, &count));
    const std::string path =
        ::testing::TempDir() + "throng-" + std::to_string(std::random_device()()) + ".snap";
    ok(throng_world_save_file(host.world(), path.c_str()));
    const std::uint64_t expected = hashAfter(host, 10);

    ok(throng_snapshot_restore(snapshot.get(), host.world(), {}));
    EXPECT_EQ(hashAfter(host, 10), expected);
    ok(throng_world_load_file(host.world(), path.c_str(), {}));
    EXPECT_EQ(hashAfter(host, 10), expected);
    EXPECT_TRUE(std::filesystem::remove(path));
    EXPECT_TRUE(
        fails(throng_world_load_file(host.world(), path.c_str(), {}), "cannot open", THRONG_ERROR_BAD_FILE));
    EXPECT_TRUE(
        fails(throng_world_decode(host.world(), bytes, count - 1, {}), "cut short", THRONG_ERROR_BAD_FILE));
    EXPECT_TRUE(fails(throng_snapshot_restore(snapshot.get(), other.world(), {}), "another context"));
    EXPECT_TRUE(fails(throng_world_decode(Host().world(), bytes, count, {}), "character types",
                      THRONG_ERROR_OTHER_DEFINITIONS));

    const throng_box box = {{0, 0, 0}, {50, 50, 50}};
    const auto crate = make(throng_piece_destroy, throng_piece_bake_box, host.context(), &box);
    ok(throng_world_add_piece(host.world(), crate.get(), nullptr, nullptr));
    EXPECT_TRUE(fails(throng_world_decode(host.world(), bytes, count, {}), "another level",
                      THRONG_ERROR_OTHER_LEVEL));
    ok(throng_world_decode(host.world(), bytes, count, one(crate.get())));
    EXPECT_EQ(hashAfter(host, 10), expected);
}

TEST(CSnapshots, CarryTheHostsNotes) {
    const Host host;
    const std::vector<std::uint8_t> notes = {4, 0, 255};
    const auto snapshot = make(throng_snapshot_destroy, throng_snapshot_create, host.context());
    const std::uint8_t* bytes = nullptr;
    std::size_t count = 0, offset = 0, length = 0;
    ok(throng_snapshot_save_with_notes(snapshot.get(), host.world(), notes.data(), notes.size()));
    ok(throng_snapshot_notes(snapshot.get(), &bytes, &count));
    EXPECT_EQ(std::vector(bytes, bytes + count), notes);

    ok(throng_world_encode_with_notes(host.world(), notes.data(), notes.size(), &bytes, &count));
    ok(throng_notes_of_snapshot(host.context(), bytes, count, &offset, &length));
    EXPECT_EQ(std::vector(bytes + offset, bytes + offset + length), notes);
    EXPECT_EQ(throng_notes_of_snapshot(host.context(), bytes, count - 1, &offset, &length),
              THRONG_ERROR_BAD_FILE);

    const std::string path =
        ::testing::TempDir() + "throng-" + std::to_string(std::random_device()()) + ".snap";
    ok(throng_world_save_file_with_notes(host.world(), path.c_str(), notes.data(), notes.size()));
    std::ifstream file(path, std::ios::binary);
    EXPECT_EQ(std::vector<std::uint8_t>(std::istreambuf_iterator(file), {}),
              std::vector(bytes, bytes + count));
    file.close();
    std::filesystem::remove(path);
}

TEST(CSnapshots, ARecordingReplaysInAnotherSpace) {
    const Host host(throng_space_godot()), viewer;
    ok(throng_world_start_recording(host.world()));
    addWanderers(host);
    const std::uint64_t expected = hashAfter(host, 10);
    const std::uint8_t* bytes = nullptr;
    std::size_t count = 0;
    ok(throng_world_flush_recording(host.world(), &bytes, &count));

    const auto replay = make(throng_replay_destroy, throng_replay_create, viewer.context(), bytes, count);
    const auto world = make(throng_world_destroy, throng_replay_start, replay.get());
    std::uint64_t ticks = 0, hash = 0;
    ok(throng_replay_length(replay.get(), &ticks));
    for (; ticks > 0; --ticks) ok(throng_replay_tick(replay.get(), world.get()));
    ok(throng_world_state_hash(world.get(), &hash));
    EXPECT_EQ(hash, expected);
    const throng_character* characters = nullptr;
    ok(throng_replay_characters(replay.get(), &characters, &count));
    ASSERT_EQ(count, 20U);
    EXPECT_TRUE(throng_world_contains(world.get(), characters[19]));
}

TEST(CSnapshots, AReplaySaysWhatWasCut) {
    const Host host;
    ok(throng_world_start_recording(host.world()));
    const std::uint8_t* bytes = nullptr;
    std::size_t count = 0;
    ok(throng_world_flush_recording(host.world(), &bytes, &count));
    std::vector<std::uint8_t> torn(bytes, bytes + count);
    torn.insert(torn.end(), bytes, bytes + 30);

    const auto replay =
        make(throng_replay_destroy, throng_replay_create, host.context(), torn.data(), torn.size());
    throng_bool hashesApply = 0;
    ok(throng_replay_fidelity(replay.get(), &hashesApply, &count));
    EXPECT_TRUE(hashesApply);
    EXPECT_EQ(count, 30U);
}

}  // namespace
}  // namespace throng::testing
