#include "core/snapshot/recorder.hpp"

#include "core/mask/mask_access.hpp"
#include "core/snapshot/snapshot_state.hpp"
#include "core/world/world_access.hpp"
#include "throng/recording.hpp"
#include "throng/version.hpp"

namespace throng {
namespace detail {

THRONG_SHAPE(StoredGrey, width, height, pixels);
THRONG_SHAPE(StoredMask, range, thresholds, brushImages);

namespace {

Status checkRecordable(const Journal& journal) {
    if (journal.hasCallbackIn.empty()) return journal.fault;
    return fail(ErrorCode::Unsupported, "the world cannot be recorded: ", journal.hasCallbackIn,
                " was given a function of the host's, which a replay could not call");
}

}  // namespace

void recordState(WorldState& world) {
    Journal& journal = world.journal;
    journal.attempt([&] {
        for (const PlacedEntry& entry : world.levelState().entries()) {
            if (entry.piece) PieceAccess::record(*entry.piece, journal);
        }
        ByteArray bytes(world.context.allocator);
        keepFirst(journal.fault, encode(world, {}, bytes));
        journal.note("state", ByteView(bytes));
    });
}

void recordMask(WorldState& world) {
    Journal& journal = world.journal;
    MaskAccess::setJournal(*world.trails.mask, &journal);
    journal.attempt([&] {
        Arena arena(world.context.allocator);
        const Result<StoredMask> image = MaskAccess::describe(*world.trails.mask, arena);
        keepFirst(journal.fault, image.status());
        if (image) journal.note("mask", *image, world.trails.definition());
    });
    recordState(world);
}

}  // namespace detail

using namespace detail;

Status startRecording(World& world) {
    THRONG_LOCK_WORLD(WorldAccess::stateOf(world), Change);
    return guarded([&]() -> Status {
        WorldState& state = WorldAccess::stateOf(world);
        Journal& journal = state.journal;
        if (journal.isRecording) return invalid("the world is being recorded already");
        if (state.hooks != nullptr)
            return invalid("the world has a server or a client, whose messages a recording would miss");
        THRONG_TRY(checkRecordable(journal));
        journal.isRecording = true;
        journal.recordMask = recordMask;
        journal.mostIndices = 0;
        state.levelState().recorder = &journal;
        journal.note("world", state.def);
        journal.note("revision", kSimulationRevision);
        journal.attempt(
            [&] { Encoder(journal.calls).raw(journal.definitions.data(), journal.definitions.size()); });
        state.trails.mask ? recordMask(state) : recordState(state);
        Status fault = std::exchange(journal.fault, {});
        if (!fault) stopRecording(state.lock.admit(world));
        return fault;
    });
}

Status flushRecording(World& world, ByteSink& sink) {
    THRONG_LOCK_WORLD(WorldAccess::stateOf(world), Read);
    return guarded([&]() -> Status {
        WorldState& state = WorldAccess::stateOf(world);
        Journal& journal = state.journal;
        if (!journal.isRecording) return invalid("the world is not being recorded");
        THRONG_TRY(checkRecordable(journal));
        const std::uint64_t hash = world.stateHash();
        const std::uint64_t indexLimit =
            std::max(journal.mostIndices, state.characters.handles().indexLimit());
        ByteArray bytes(state.context.allocator);
        Encoder encoder(bytes);
        encoder.openEnvelope(kRecordingMagic);
        encoder.raw(journal.calls.data(), journal.calls.size());
        Journal::append(bytes, "check",
                        {{shapeOf<std::uint64_t>, &hash}, {shapeOf<std::uint64_t>, &indexLimit}});
        encoder.closeEnvelope();
        THRONG_TRY(sink.write(bytes));
        journal.calls.clear();
        return {};
    });
}

void stopRecording(World& world) {
    const ChangeHold held(WorldAccess::lockOf(world), __func__);
    if (!held) return held.noteIgnored();
    WorldState& state = WorldAccess::stateOf(world);
    Journal& journal = state.journal;
    state.levelState().recorder = nullptr;
    if (state.trails.mask) MaskAccess::setJournal(*state.trails.mask, nullptr);
    journal.isRecording = false;
    journal.calls = ByteArray(state.context.allocator);
    journal.pieces.clear();
    journal.fault = {};
}

}  // namespace throng
