// Saving and restoring all the parts together.
#include "throng/snapshot.hpp"

#include "core/snapshot/parts.hpp"
#include "core/snapshot/recorder.hpp"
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

void copyParts(Copier& copy, const WorldState& from, WorldState& to) {
    copyLevel(copy, from.levelState(), to.levelState());
    copyCrowd(copy, from, to);
    copySpace(copy, from, to);
    copyAnimation(copy, from, to);
    copyAbilities(copy, from.abilityState(), to.abilityState());
    copyTrails(copy, from.trails, to.trails);
    copy(from.stats, to.stats);
    copy(from.events.events, to.events.events);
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
bool migrateFingerprints(StoredWorld& stored, const WorldState& world) {
    if (stored.revision != 1) return false;
    const Fingerprints own = fingerprintsOf(world);
    Fingerprints& saved = stored.fingerprints;
    if (saved.mask != 0 && own.mask != 0) saved.mask = own.mask;
    return saved.clips != 0 && own.clips != 0 && std::exchange(saved.clips, own.clips) != own.clips;
}

/// Has each player sample its clip again, so that it does not jump from the pose that it had stored.
void resamplePlayers(Players& players) {
    for (std::size_t slot = 0; slot < players.size(); ++slot) {
        const Player player = players[slot];
        player.block.flags[player.lane] |= simd::kUnplaced;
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
    const gameplay::State& abilities = world.abilityState();
    const std::size_t tags = abilities.book.tags.names().size();
    Copier copy(world.context);
    copyParts(copy, world, saved.world);
    reserveFor(saved.listening, tags);
    reserveFor(saved.notes, notes.size());
    reserveFor(saved.pixels, pixelCountOf(world.trails));

    saved.pixels.resize(pixelCountOf(world.trails));
    saved.identity.reset();  // if a device fails, nothing is left
    saved.bytes = 0;
    THRONG_TRY(readPixels(world.trails, saved.pixels));
    copy.startCopying();
    copyParts(copy, world, saved.world);
    saved.listening.resize(tags);
    for (gameplay::Id tag = 0; tag < tags; ++tag) saved.listening[tag] = listeningOf(abilities, tag);
    saved.notes.resize(notes.size());
    if (!notes.empty()) std::memmove(saved.notes.data(), notes.data(), notes.size());  // they may be its own
    saved.fingerprints = fingerprintsOf(world);
    saved.identity = world.identity;
    saved.bytes = copy.finish() + saved.pixels.size() + notes.size();
    return {};
}

Status restore(const SnapshotState& saved, WorldState& world) {
    if (world.hooks != nullptr)
        return invalid("the world has a server or a client, which would not be restored with it");
    Copier copy(world.context);
    reserveForCrowd(saved.world, world);
    copyParts(copy, saved.world, world);
    THRONG_TRY(loadPixels(saved.pixels, world.trails));

    world.journal.mostIndices = std::max(world.journal.mostIndices, world.characters.handles().indexLimit());
    copy.startCopying();
    retarget(saved.world.animatorState(), world.animatorState());
    copyParts(copy, saved.world, world);
    for (gameplay::Id tag = 0; tag < saved.listening.size(); ++tag)
        world.abilityState().book.tags.listen(tag, saved.listening[tag]);
    copy.finish();
    recordState(world);
    return {};
}

void build(const StoredWorld& stored, std::span<const Piece> streamed, const WorldState& world,
           SnapshotState& saved) {
    WorldState& made = saved.world;
    buildLevel(stored.level, world.levelState(), streamed, made.levelState());
    buildOctreeOf(stored.space, made);
    buildCrowd(stored.crowd, made.octree.ids(), world, made);
    buildSpace(stored.space, world, made);
    buildAnimation(stored.animation, world, made);
    buildAbilities(stored.abilities, world.abilityState(), made.abilityState());
    buildTrails(stored.trails, world.trails, made.trails);
    saved.listening.assign(stored.abilities.listening.begin(), stored.abilities.listening.end());
    saved.pixels.assign(stored.trails.pixels.begin(), stored.trails.pixels.end());
}

Result<Owned<SnapshotState>> makeSnapshotState(Runtime runtime) {
    runtime.profiler = nullptr;
    const Result<Context> context = Context::resolve(runtime);
    THRONG_TRY(context.status());
    return makeOwned<SnapshotState>(context->allocator, *context, WorldDef{.runtime = runtime});
}

}  // namespace

SnapshotState::SnapshotState(const Context& context, const WorldDef& def)
    : world(context, def, emptyLevel(def.runtime), OctreeAccess::make(context)),
      listening(context.allocator),
      pixels(context.allocator),
      notes(context.allocator) {}

Fingerprints fingerprintsOf(const WorldState& world) {
    const WorldDef& def = world.def;
    HashedWords settings;
    settings.addAll(def.seed, def.gravity, def.terminalSpeed, def.fallOutDepth, def.avoidanceNeighbors,
                    def.fluidFriction, def.maxSubstep, def.maxSubsteps,
                    std::uint32_t{def.sleepsOverUnloadedGround});
    Fingerprints all = world.journal.fingerprints;
    all.settings = settings.hash(0);
    all.mask = fingerprintOf(world.trails);
    return all;
}

Status encode(const WorldState& world, ByteView notes, ByteArray& bytes) {
    Arena arena(world.context.allocator);
    StoredWorld stored = {fingerprintsOf(world),           describeLevel(world.levelState(), arena),
                          describeCrowd(world, arena),     describeSpace(world, arena),
                          describeAnimation(world, arena), describeAbilities(world.abilityState(), arena),
                          describeTrails(world.trails)};
    const std::span<std::uint8_t> pixels = arena.make<std::uint8_t>(pixelCountOf(world.trails));
    THRONG_TRY(readPixels(world.trails, pixels));
    stored.trails.pixels = pixels;
    stored.revision = kSimulationRevision;

    Encoder encoder(bytes);
    encoder.openEnvelope(kSnapshotMagic);
    const std::size_t opened = encoder.open();
    encoder.raw(notes.data(), notes.size());
    encoder.close(opened);
    encoder.value(stored);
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
    return guarded([&]() -> Status {
        WorldState& target = WorldAccess::stateOf(world);
        if (!state_->identity) return invalid("nothing has been saved in the snapshot");
        if (state_->identity != target.identity) {
            Arena arena(target.context.allocator);
            THRONG_TRY(checkPieces(describeLevel(state_->world.levelState(), arena).placements,
                                   target.levelState(), streamed));
        }
        THRONG_TRY(checkDefinitions(state_->fingerprints, target));
        return detail::restore(*state_, target);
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
        Arena arena(target.context.allocator);
        StoredWorld stored;
        contents.value(stored, arena);
        demand(contents.done(), "there is more after its world");
        THRONG_TRY(checkPieces(stored.level.placements, target.levelState(), streamed));
        const bool clipsDiffer = migrateFingerprints(stored, target);
        THRONG_TRY(checkDefinitions(stored.fingerprints, target));

        const Result<Owned<SnapshotState>> saved = makeSnapshotState(target.def.runtime);
        THRONG_TRY(saved.status());
        build(stored, streamed, target, **saved);
        if (clipsDiffer) resamplePlayers((*saved)->world.animatorState().players);
        return detail::restore(**saved, target);
    });
}

Result<std::span<const std::uint8_t>> notesOfSnapshot(std::span<const std::uint8_t> bytes) {
    return reading("snapshot", [&]() -> Result<ByteView> {
        ByteView notes;
        openSnapshot(bytes, notes);
        return notes;
    });
}

}  // namespace throng
