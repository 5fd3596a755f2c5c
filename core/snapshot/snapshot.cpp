// The passes over a world's state: copying, encoding, decoding and hashing.
#include "throng/snapshot.hpp"

#include "core/crowd/lane_state.hpp"
#include "core/snapshot/recorder.hpp"
#include "core/snapshot/snapshot_state.hpp"
#include "core/spatial/octree_access.hpp"
#include "core/world/world_access.hpp"
#include "throng/hash.hpp"
#include "throng/version.hpp"

namespace throng {
namespace detail {
namespace {

Level emptyLevel(const Runtime& runtime) {
    Result<Level> level = Level::create(runtime);
    if (!level) throw std::bad_alloc();
    return *std::move(level);
}

void visitLevel(const Archive<WorldState>& world) {
    world.pass().group = "level";
    world.visit([](auto& own) -> auto& { return own.levelState(); });
}

/// All but the level.
void visitSystems(const Archive<WorldState>& world) {
    ArchivePass& pass = world.pass();
    const WorldState& source = world.source();
    const Archive<CrowdState> crowd = world.as<CrowdState>();
    CrowdState::visitState(crowd);
    if (world.isHashing())
        hashCharacters(pass, source.characters,
                       [&](std::uint32_t id) { return source.pursuit.waypointOf(id); });
    for (std::size_t i = 0; i < source.systems.size(); ++i) {
        pass.group = source.systems[i].group;
        source.systems[i].visitState(
            world.part([i](const WorldState& own) -> System& { return *own.systems[i].system; }), crowd);
    }
}

void visitWorld(ArchivePass& pass, const WorldState& source, WorldState* target = nullptr) {
    visitLevel({pass, source, target});
    visitSystems({pass, source, target});
}

Fingerprints fingerprintsOf(const WorldState& world) {
    const WorldDef& def = world.def;
    HashedWords settings;
    settings.addAll(def.seed, def.gravity, def.terminalSpeed, def.fallOutDepth, def.avoidanceNeighbors,
                    def.fluidFriction, def.maxSubstep, def.maxSubsteps,
                    std::uint32_t{def.sleepsOverUnloadedGround});
    if (def.avoidanceRate != kDefaultAvoidanceRate) settings.add(def.avoidanceRate);  // older files have none
    Fingerprints all = world.journal.fingerprints;
    all.settings = settings.hash(0);
    all.mask = world.trails.fingerprint();
    return all;
}

Status checkDefinitions(const Fingerprints& saved, const WorldState& world) {
    constexpr std::pair<std::uint64_t Fingerprints::*, std::string_view> kKinds[] = {
        {&Fingerprints::settings, "the world's settings or seed"},
        {&Fingerprints::types, "the character types"},
        {&Fingerprints::modes, "the custom modes"},
        {&Fingerprints::clips, "the clips"},
        {&Fingerprints::sources, "the root motion sources"},
        {&Fingerprints::rules, "the rules"},
        {&Fingerprints::mask, "the masks or their trails"}};
    const Fingerprints own = fingerprintsOf(world);
    for (const auto& [kind, what] : kKinds) {
        if (saved.*kind != own.*kind)
            return fail(ErrorCode::OtherDefinitions, "the snapshot was made for other definitions: ", what,
                        " differ");
    }
    return {};
}

/// Revision 1's readers made other keys of some clip files and another range of some images, and a
/// fingerprint does not say what it was made from. So its clips and mask need only fit the state. Returns
/// whether the clips differ.
bool migrateFingerprints(Fingerprints& saved, const WorldState& world) {
    const Fingerprints own = fingerprintsOf(world);
    if (saved.mask != 0 && own.mask != 0) saved.mask = own.mask;
    return saved.clips != 0 && own.clips != 0 && std::exchange(saved.clips, own.clips) != own.clips;
}

/// Has each player sample its clip again, so that it does not jump from the pose that it had stored.
void resamplePlayers(Players& players) {
    for (std::size_t slot = 0; slot < players.characters.size(); ++slot) {
        const Player player = players[slot];
        if (player.has(simd::kPlays)) player.block.flags[player.lane] |= simd::kUnplaced;
    }
}

/// Leaves the world's part to be read.
Decoder openSnapshot(ByteView bytes, ByteView& notes) {
    Decoder whole(bytes);
    Decoder contents(whole.envelope(kSnapshotMagic));
    demand(whole.done(), "there is more after its end");
    notes = contents.section();
    return contents;
}

Status save(const WorldState& world, ByteView notes, SnapshotState& saved) {
    Copier copier(world.context);
    ArchivePass pass = {.mode = ArchivePass::Mode::Reserve, .copier = &copier};
    visitWorld(pass, world, &saved.world);
    reserveFor(saved.notes, notes.size());

    saved.identity.reset();  // if a device fails, nothing is left
    saved.bytes = 0;
    THRONG_TRY(saved.world.trails.copyPixelsFrom(world.trails));
    copier.startCopying();
    pass.mode = ArchivePass::Mode::Copy;
    visitWorld(pass, world, &saved.world);
    saved.notes.resize(notes.size());
    if (!notes.empty()) std::memmove(saved.notes.data(), notes.data(), notes.size());  // they may be its own
    saved.fingerprints = fingerprintsOf(world);
    saved.identity = world.identity;
    saved.bytes = copier.finish() + saved.world.trails.savedPixels.size() + notes.size();
    return {};
}

/// After this, the world can step the saved crowd without allocating.
void reserveCrowd(const CharacterStore& saved, WorldState& world) {
    const auto excess = [](std::size_t count, std::size_t held) { return count - std::min(count, held); };
    if (saved.awake.hasControl) world.characters.addControlBlocks();
    if (!world.reserve(excess(saved.handles().indexLimit(), world.characters.size()))) throw std::bad_alloc();
    world.characters.reserveSleepers(excess(saved.asleep.size(), world.characters.asleep.size()));
}

Status restore(const WorldState& saved, WorldState& world) {
    if (world.hooks != nullptr)
        return invalid("the world has a server or a client, which would not be restored with it");
    reserveCrowd(saved.characters, world);
    Copier copier(world.context);
    ArchivePass pass = {.mode = ArchivePass::Mode::Reserve, .copier = &copier, .isRestoring = true};
    visitWorld(pass, saved, &world);
    THRONG_TRY(world.trails.copyPixelsFrom(saved.trails));

    world.journal.mostIndices = std::max(world.journal.mostIndices, world.characters.handles().indexLimit());
    copier.startCopying();
    pass.mode = ArchivePass::Mode::Copy;
    visitWorld(pass, saved, &world);
    copier.finish();
    recordState(world);
    return {};
}

/// The fields of a file's world that are in no group.
struct Header {
    Fingerprints fingerprints;
    std::uint32_t revision;  ///< of the simulation that wrote it
};

Header visitHeader(const Archive<WorldState>& world) {
    return {world.stored("fingerprints", [&] { return fingerprintsOf(world.source()); }),
            world.stored("revision", [] { return kSimulationRevision; }, 1)};
}

/// Fills a new world by the definitions of the host's.
Status load(ByteView record, std::span<const Piece> streamed, const WorldState& world, WorldState& made) {
    Arena arena(world.context.allocator);
    FieldReader reader(record, arena);
    ArchivePass pass = {.mode = ArchivePass::Mode::Load,
                        .arena = &arena,
                        .reader = &reader,
                        .streamed = streamed,
                        .characters = &made.characters.handles()};
    const Archive<WorldState> archive(pass, world, &made);
    Header header = visitHeader(archive);
    pass.revision = header.revision;
    visitLevel(archive);
    const bool clipsDiffer = header.revision == 1 && migrateFingerprints(header.fingerprints, world);
    THRONG_TRY(checkDefinitions(header.fingerprints, world));
    visitSystems(archive);
    reader.finish();
    if (clipsDiffer) resamplePlayers(made.animatorState().players);
    return {};
}

Result<Owned<SnapshotState>> makeSnapshotState(Runtime runtime) {
    runtime.profiler = nullptr;
    const Result<Context> context = Context::resolve(runtime);
    THRONG_TRY(context.status());
    return makeOwned<SnapshotState>(context->allocator, *context, WorldDef{.runtime = runtime});
}

}  // namespace

SnapshotState::SnapshotState(const Context& context, const WorldDef& def)
    : world(context, def, emptyLevel(def.runtime), OctreeAccess::make(context)), notes(context.allocator) {}

Status encode(const WorldState& world, ByteView notes, ByteArray& bytes) {
    FieldWriter writer(world.context.allocator);
    try {
        Arena arena(world.context.allocator);
        ArchivePass pass = {.mode = ArchivePass::Mode::Save, .arena = &arena, .writer = &writer};
        visitHeader({pass, world, nullptr});
        visitWorld(pass, world);
    } catch (const Unreadable& fault) {  // of a device
        return fault.status;
    }
    Encoder encoder(bytes);
    encoder.openEnvelope(kSnapshotMagic);
    const std::size_t opened = encoder.open();
    encoder.raw(notes.data(), notes.size());
    encoder.close(opened);
    writer.appendTo(bytes);
    encoder.closeEnvelope();
    return {};
}

}  // namespace detail

using namespace detail;

Result<Snapshot> Snapshot::create(const Runtime& runtime) {
    return guarded([&]() -> Result<Snapshot> {
        Result<Owned<SnapshotState>> state = makeSnapshotState({&serialExecutor(), runtime.allocator});
        THRONG_TRY(state.status());
        return Snapshot(*std::move(state));
    });
}

Status Snapshot::save(const World& world, std::span<const std::uint8_t> notes) {
    THRONG_LOCK_WORLD(WorldAccess::stateOf(world), Read);
    return guarded([&] { return detail::save(WorldAccess::stateOf(world), notes, *state_); });
}

Status Snapshot::restore(World& world, std::span<const Piece> streamed) const {
    THRONG_LOCK_WORLD(WorldAccess::stateOf(world), Change);
    return reading("snapshot", [&]() -> Status {
        WorldState& target = WorldAccess::stateOf(world);
        if (!state_->identity) return invalid("nothing has been saved in the snapshot");
        if (state_->identity != target.identity)
            checkPieces(state_->world.levelState(), target.levelState(), streamed);
        THRONG_TRY(checkDefinitions(state_->fingerprints, target));
        return detail::restore(state_->world, target);
    });
}

std::span<const std::uint8_t> Snapshot::notes() const { return state_->notes; }
std::size_t Snapshot::bytes() const { return state_->bytes; }

Status encodeSnapshot(const World& world, ByteSink& sink, std::span<const std::uint8_t> notes) {
    const WorldState& state = WorldAccess::stateOf(world);
    ByteArray bytes(state.context.allocator);
    {
        THRONG_LOCK_WORLD(state, Read);  // the sink may do as it likes
        THRONG_TRY(guarded([&] { return encode(state, notes, bytes); }));
    }
    return guarded([&] { return sink.write(bytes); });
}

Status decodeSnapshot(World& world, std::span<const std::uint8_t> bytes, std::span<const Piece> streamed) {
    THRONG_LOCK_WORLD(WorldAccess::stateOf(world), Change);
    return reading("snapshot", [&]() -> Status {
        WorldState& target = WorldAccess::stateOf(world);
        ByteView notes;
        Decoder contents = openSnapshot(bytes, notes);
        const ByteView record = contents.section();
        demand(contents.done(), "there is more after its world");
        const Result<Owned<SnapshotState>> saved = makeSnapshotState(target.def.runtime);
        THRONG_TRY(saved.status());
        THRONG_TRY(load(record, streamed, target, (*saved)->world));
        return detail::restore((*saved)->world, target);
    });
}

Result<std::span<const std::uint8_t>> notesOfSnapshot(std::span<const std::uint8_t> bytes) {
    return reading("snapshot", [&]() -> Result<ByteView> {
        ByteView notes;
        openSnapshot(bytes, notes);
        return notes;
    });
}

std::uint64_t World::stateHash() const {
    const StandardFloatMode floatMode;
    ArchivePass pass = {.mode = ArchivePass::Mode::Hash};
    visitWorld(pass, *state_);
    return pass.hash;
}

void World::visitState(StateVisitor& visitor) const {
    const StandardFloatMode floatMode;
    ArchivePass pass = {.mode = ArchivePass::Mode::Hash, .visitor = &visitor};
    visitWorld(pass, *state_);
}

}  // namespace throng
