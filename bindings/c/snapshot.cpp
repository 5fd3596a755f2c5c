// Snapshots, recordings and replays.
#include "bindings/c/bytes.hpp"
#include "io/base/output_file.hpp"
#include "throng/io/snapshot_file.hpp"
#include "throng/recording.hpp"
#include "throng/version.hpp"

struct throng_snapshot : throng::c::Wrapper<throng::Snapshot> {
    using Wrapper::Wrapper;
};

struct throng_replay : throng::c::Object {
    throng_replay(throng_context& owner, std::span<const std::uint8_t> given)
        : Object(owner),
          bytes(given.begin(), given.end(), owner),
          native(throng::c::take(throng::Replayer::open(bytes, owner.runtime))) {}

    throng::Array<std::uint8_t> bytes;
    throng::Replayer native;
};

namespace throng::c {
namespace {

static_assert(static_cast<int>(ErrorCode::OtherLevel) == THRONG_ERROR_OTHER_LEVEL &&
              static_cast<int>(ErrorCode::OtherDefinitions) == THRONG_ERROR_OTHER_DEFINITIONS);

std::span<const std::uint8_t> notesOf(const std::uint8_t* notes, std::size_t count) {
    return listOf<const std::uint8_t>(notes, count, "notes");
}

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

throng_status throng_snapshot_create(throng_context* context, throng_snapshot** snapshot) {
    return on(context, "context", [&](Call& /*call*/) {
        throng_snapshot*& made = need(snapshot, "snapshot");
        made = makeObject<throng_snapshot>(*context, take(Snapshot::create(context->runtime)));
    });
}

void throng_snapshot_destroy(throng_snapshot* snapshot) { destroyObject(snapshot); }

throng_status throng_snapshot_save(throng_snapshot* snapshot, const throng_world* world) {
    return throng_snapshot_save_with_notes(snapshot, world, nullptr, 0);
}

throng_status throng_snapshot_save_with_notes(throng_snapshot* snapshot, const throng_world* world,
                                              const uint8_t* notes, size_t length) {
    return on(snapshot, "snapshot", [&](Call& call) {
        call.checkShares(need(world, "world"), "the world");
        return snapshot->native.save(world->native(), notesOf(notes, length));
    });
}

throng_status throng_snapshot_restore(const throng_snapshot* snapshot, throng_world* world,
                                      throng_input streamed) {
    return on(snapshot, "snapshot", [&](Call& call) {
        call.checkShares(need(world, "world"), "the world");
        return snapshot->native.restore(world->native(), piecesOf(call, streamed, "streamed"));
    });
}

throng_status throng_snapshot_bytes(const throng_snapshot* snapshot, uint64_t* bytes) {
    return on(snapshot, "snapshot", [&](Call& /*call*/) { need(bytes, "bytes") = snapshot->native.bytes(); });
}

throng_status throng_snapshot_notes(const throng_snapshot* snapshot, const uint8_t** notes, size_t* count) {
    return on(snapshot, "snapshot", [&](Call& /*call*/) {
        need(notes, "the place for the array");
        need(count, "count") = snapshot->native.notes().size();
        *notes = snapshot->native.notes().data();
    });
}

throng_status throng_notes_of_snapshot(const throng_context* context, const uint8_t* bytes, size_t count,
                                       size_t* offset, size_t* length) {
    return on(context, "context", [&](Call& /*call*/) {
        need(offset, "offset");
        const auto notes = take(notesOfSnapshot(listOf<const std::uint8_t>(bytes, count, "bytes")));
        need(length, "length") = notes.size();
        *offset = notes.empty() ? 0 : static_cast<std::size_t>(notes.data() - bytes);
    });
}

throng_status throng_world_encode(throng_world* world, const uint8_t** bytes, size_t* count) {
    return throng_world_encode_with_notes(world, nullptr, 0, bytes, count);
}

throng_status throng_world_encode_with_notes(throng_world* world, const uint8_t* notes, size_t length,
                                             const uint8_t** bytes, size_t* count) {
    return lendBytes(world, bytes, count, [&](ByteSink& sink) {
        return encodeSnapshot(world->native(), sink, notesOf(notes, length));
    });
}

throng_status throng_world_decode(throng_world* world, const uint8_t* bytes, size_t count,
                                  throng_input streamed) {
    return on(world, "world", [&](Call& call) {
        return decodeSnapshot(world->native(), listOf<const std::uint8_t>(bytes, count, "bytes"),
                              piecesOf(call, streamed, "streamed"));
    });
}

throng_status throng_world_save_file(const throng_world* world, const char* path) {
    return throng_world_save_file_with_notes(world, path, nullptr, 0);
}

throng_status throng_world_save_file_with_notes(const throng_world* world, const char* path,
                                                const uint8_t* notes, size_t length) {
    return on(world, "world", [&](Call& /*call*/) {
        SinkOf sink([file = pathOf(path)](std::span<const std::uint8_t> bytes) {
            return io::replaceFile(file, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
        });
        return encodeSnapshot(world->native(), sink, notesOf(notes, length));
    });
}

throng_status throng_world_load_file(throng_world* world, const char* path, throng_input streamed) {
    return on(world, "world", [&](Call& call) {
        const std::filesystem::path file = pathOf(path);
        const std::string text = take(io::readBytes(file, io::kMaxUnpackedBytes));
        const std::span bytes(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
        return io::locate(decodeSnapshot(world->native(), bytes, piecesOf(call, streamed, "streamed")), file);
    });
}

throng_status throng_world_start_recording(throng_world* world) {
    return on(world, "world", [&](Call& /*call*/) { return startRecording(world->native()); });
}

throng_status throng_world_flush_recording(throng_world* world, const uint8_t** bytes, size_t* count) {
    return lendBytes(world, bytes, count,
                     [&](ByteSink& sink) { return flushRecording(world->native(), sink); });
}

throng_status throng_world_stop_recording(throng_world* world) {
    return on(world, "world", [&](Call& /*call*/) {
        whenFree(world->native(), "stopRecording", [&] { stopRecording(world->native()); });
    });
}

throng_status throng_replay_create(throng_context* context, const uint8_t* bytes, size_t count,
                                   throng_replay** replay) {
    return on(context, "context", [&](Call& /*call*/) {
        throng_replay*& made = need(replay, "replay");
        made = makeObject<throng_replay>(*context, listOf<const std::uint8_t>(bytes, count, "bytes"));
    });
}

void throng_replay_destroy(throng_replay* replay) { destroyObject(replay); }

throng_status throng_replay_length(const throng_replay* replay, uint64_t* ticks) {
    return on(replay, "replay", [&](Call& /*call*/) { need(ticks, "ticks") = replay->native.info().ticks; });
}

throng_status throng_replay_fidelity(const throng_replay* replay, throng_bool* faithful, size_t* cut) {
    return on(replay, "replay", [&](Call& /*call*/) {
        const RecordingInfo& info = replay->native.info();
        need(faithful, "faithful");
        need(cut, "cut") = info.cutBytes;
        *faithful = info.revision == kSimulationRevision ? 1 : 0;
    });
}

throng_status throng_replay_start(throng_replay* replay, throng_world** world) {
    return on(replay, "replay", [&](Call& call) {
        throng_world*& made = need(world, "world");
        made = makeObject<throng_world>(call.context, take(replay->native.start()));
    });
}

throng_status throng_replay_tick(throng_replay* replay, throng_world* world) {
    return on(replay, "replay", [&](Call& call) {
        call.checkShares(need(world, "world"), "the world");
        return replay->native.tick(world->native());
    });
}

throng_status throng_replay_step_seconds(const throng_replay* replay, float* seconds) {
    return on(replay, "replay",
              [&](Call& /*call*/) { need(seconds, "seconds") = replay->native.stepSeconds(); });
}

throng_status throng_replay_characters(const throng_replay* replay, const throng_character** characters,
                                       size_t* count) {
    return on(replay, "replay", [&](Call& /*call*/) {
        const std::span<const Character> own = replay->native.characters();
        need(characters, "the place for the array");
        need(count, "count") = own.size();
        *characters = reinterpret_cast<const throng_character*>(own.data());
    });
}
