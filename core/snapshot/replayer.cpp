#include "core/mask/mask_access.hpp"
#include "core/snapshot/calls.hpp"
#include "core/snapshot/recorder.hpp"
#include "core/snapshot/snapshot_state.hpp"
#include "core/world/world_access.hpp"
#include "throng/recording.hpp"
#include "throng/version.hpp"

namespace throng {
namespace detail {

struct ReplayerState {
    struct Entry {
        std::string_view name;
        ByteView arguments;
    };

    ReplayerState(const Runtime& own, MaskBackend maskBackend) : runtime(own), backend(maskBackend) {}

    /// Otherwise calls may be refused that the host saw accepted, and the reverse.
    [[nodiscard]] bool isFaithful() const { return info.revision == kSimulationRevision; }

    Runtime runtime;
    MaskBackend backend;
    Allocator& allocator = allocatorOrHeap(runtime.allocator);
    Array<Entry> entries{allocator};
    RecordingInfo info;

    std::size_t next = 0;  ///< 0 before start()
    std::uint64_t ticksDone = 0;
    float stepSeconds = 0;
    Array<Character> characters{allocator};
    Array<Piece> pieces{allocator};  ///< sorted by fingerprint
};

namespace {

constexpr std::string_view kStepCall = "World::step";

/// An entry's arguments, one after another.
class Arguments {
public:
    Arguments(const ReplayerState::Entry& entry, Allocator& allocator)
        : decoder(entry.arguments), arena(allocator) {
        decoder.allowsNan = true;  // which the call refuses, as it refused the host
    }

    template <class T>
    T take() {
        T value = {};
        decoder.value(value, arena);
        return value;
    }

    Decoder decoder;
    Arena arena;
};

/// A call that the host saw refused is refused again. Only what this machine lacks is the replay's failure.
Status shortageIn(Status status) {
    const ErrorCode code = status.code();
    return code == ErrorCode::OutOfMemory || code == ErrorCode::DeviceFailure ? std::move(status) : Status();
}

auto placeOfPiece(ReplayerState& state, std::uint64_t fingerprint) {
    return std::ranges::lower_bound(state.pieces, fingerprint, {}, [](const Piece& piece) {
        return PieceAccess::bakedOf(piece)->fingerprint;
    });
}

Status addPiece(ReplayerState& state, Arguments& arguments, World& world) {
    const auto fingerprint = arguments.take<std::uint64_t>();
    const auto piece = placeOfPiece(state, fingerprint);
    demand(piece != state.pieces.end() && PieceAccess::bakedOf(*piece)->fingerprint == fingerprint,
           "it places a piece that it does not hold");
    return shortageIn(world.level().add(*piece, arguments.take<PlacementDef>()).status());
}

Status giveMask(const ReplayerState& state, Arguments& arguments, World& world) {
    const auto [range, thresholds, brushImages] = arguments.take<StoredMask>();
    Result<Mask> mask = Mask::create({state.runtime, range.width, range.height,
                                      range.pixels.empty() ? std::nullopt : std::optional(range.view()),
                                      Channel::Red, thresholds, state.backend});
    THRONG_TRY(mask.status());
    for (const StoredGrey& image : brushImages) THRONG_TRY(mask->addBrushImage(image.view()).status());
    return world.setMask(*std::move(mask), arguments.take<TrailDef>());
}

/// After a removal has been refused, a spawn could take indices that the replay's users have no room for.
bool overfills(const ReplayerState& state, const ReplayerState::Entry& entry, World& world) {
    if (entry.name != "World::spawn") return false;
    const std::size_t count = Arguments(entry, state.allocator).take<SpawnDef>().feet.size();
    return WorldAccess::stateOf(world).characters.handles().indexLimit(count) > state.info.indexLimit;
}

Status play(ReplayerState& state, World& world) {
    const ReplayerState::Entry& entry = state.entries[state.next++];
    Arguments arguments(entry, state.allocator);
    if (entry.name == kStepCall) {
        ++state.ticksDone;
        state.stepSeconds = arguments.take<float>();
        return shortageIn(world.step(state.stepSeconds));
    }
    if (entry.name == "piece") {
        const auto image = arguments.take<StoredPiece>();
        state.pieces.insert(placeOfPiece(state, image.fingerprint),
                            PieceAccess::build(image, state.allocator));
        return {};
    }
    if (entry.name == "check") {
        if (!state.isFaithful() || arguments.take<std::uint64_t>() == world.stateHash()) return {};
        return fail(ErrorCode::BadFile, "after ", state.ticksDone,
                    " ticks the replay is not in the state that was recorded; the host ran "
                    "out of memory, or changed its world in a way that is not recorded");
    }
    if (entry.name == "Level::add") return addPiece(state, arguments, world);
    if (entry.name == "mask" || entry.name == "state") {
        Status status = entry.name == "mask"
                            ? giveMask(state, arguments, world)
                            : decodeSnapshot(world, arguments.take<ByteView>(), state.pieces);
        // These need every definition before them to have been accepted again.
        return state.isFaithful() || state.ticksDone == 0 ? std::move(status) : shortageIn(std::move(status));
    }
    if (!state.isFaithful() && overfills(state, entry, world)) return {};
    const RecordedCall call = findCall(entry.name);
    if (call == nullptr)
        return fail(ErrorCode::Unsupported, "the recording is from a newer release: this one has no call ",
                    entry.name);
    return shortageIn(call(world, arguments.decoder, arguments.arena));
}

/// Stops before the next step.
Status playCalls(ReplayerState& state, World& world) {
    while (state.next < state.entries.size() && state.entries[state.next].name != kStepCall)
        THRONG_TRY(play(state, world));
    const HandleTable<Character>& handles = WorldAccess::stateOf(world).characters.handles();
    demand(handles.indexLimit() <= state.info.indexLimit, "it has more characters than it says");
    state.characters.clear();
    for (std::size_t index = 0; index < handles.indexLimit(); ++index) {
        if (handles.at(index)) state.characters.push_back(handles.at(index));
    }
    return {};
}

/// Whether these bytes, which follow a whole flush, are what a crash leaves: no flush, and none after them.
bool isTornEnd(ByteView rest) {
    constexpr int kMostStarts = 16;  // each may cost a checksum of all the rest
    if (startsWithEnvelope(rest, kRecordingMagic)) return false;
    const std::string_view text(reinterpret_cast<const char*>(rest.data()), rest.size());
    std::size_t start = 0;
    for (int tried = 0; tried < kMostStarts; ++tried) {
        start = text.find(kRecordingMagic, start + 1);
        if (start == std::string_view::npos) return true;
        if (startsWithEnvelope(rest.subspan(start), kRecordingMagic)) break;
    }
    return false;
}

void listEntries(ByteView bytes, ReplayerState& state) {
    RecordingInfo& info = state.info;
    Decoder flushes(bytes);
    do {
        for (Decoder entries(flushes.envelope(kRecordingMagic)); !entries.done();) {
            state.entries.push_back({entries.name(), entries.section()});
            Arguments arguments(state.entries.back(), state.allocator);
            if (state.entries.back().name == kStepCall) {
                const auto seconds = arguments.take<float>();
                if (seconds >= 0 && seconds <= kMaxStepSeconds) {
                    ++info.ticks;
                    info.seconds += seconds;
                } else {
                    state.entries.pop_back();  // it was refused, so it is no tick
                }
            } else if (state.entries.back().name == "revision") {
                info.revision = arguments.take<std::uint32_t>();
                state.entries.pop_back();
            } else if (state.entries.back().name == "check") {
                arguments.take<std::uint64_t>();
                info.indexLimit = std::max<std::size_t>(info.indexLimit, arguments.take<std::uint64_t>());
            }
        }
    } while (!flushes.done() && !isTornEnd(flushes.rest()));
    info.cutBytes = flushes.rest().size();
    demand(!state.entries.empty() && state.entries[0].name == "world", "its first part is missing");
    demand(info.indexLimit <= kMaxCharacters, "it has too many characters");
}

}  // namespace
}  // namespace detail

using namespace detail;

Result<Replayer> Replayer::open(std::span<const std::uint8_t> bytes, const Runtime& runtime,
                                MaskBackend backend) {
    return reading("recording", [&]() -> Result<Replayer> {
        Owned<ReplayerState> state =
            makeOwned<ReplayerState>(allocatorOrHeap(runtime.allocator), runtime, backend);
        listEntries(bytes, *state);
        return Replayer(std::move(state));
    });
}

const RecordingInfo& Replayer::info() const { return state_->info; }
std::span<const Character> Replayer::characters() const { return state_->characters; }
float Replayer::stepSeconds() const { return state_->stepSeconds; }

Result<World> Replayer::start() {
    return reading("recording", [&]() -> Result<World> {
        ReplayerState& state = *state_;
        auto def = Arguments(state.entries[0], state.allocator).take<WorldDef>();
        def.runtime = state.runtime;
        Result<Level> level = Level::create(def.runtime);
        THRONG_TRY(level.status());
        Result<World> world = World::create(*std::move(level), def);
        THRONG_TRY(world.status());
        state.next = 1;
        state.ticksDone = 0;
        state.pieces.clear();
        THRONG_TRY(playCalls(state, *world));
        return world;
    });
}

Status Replayer::tick(World& world) {
    // Before the replay moves on. Each of its calls takes the lock for itself.
    if (const ChangeHold held(WorldAccess::lockOf(world), __func__); !held) return held.refusal();
    return reading("recording", [&]() -> Status {
        ReplayerState& state = *state_;
        if (state.next == 0) return invalid("the replay has not been started");
        if (state.ticksDone == state.info.ticks)
            return invalid("the recording ends after ", state.info.ticks, " ticks");
        THRONG_TRY(playCalls(state, world));
        THRONG_TRY(play(state, world));
        return state.ticksDone == state.info.ticks ? playCalls(state, world) : Status();
    });
}

}  // namespace throng
