// The state that all systems share: the origin, the volumes, the octree and the characters.
#include "core/crowd/crowd_state.hpp"
#include "core/crowd/lane_state.hpp"
#include "core/spatial/octree_access.hpp"

namespace throng::detail {

struct StoredCharacter {
    std::uint32_t type = 0;
    Vec3d spawnFeet;
    float spawnYaw = 0;
    std::uint64_t userBits = 0;
    bool ignoresInput = false, isImmobile = false;
    bool isAsleep = false, isStranded = false;
    bool isNewerThanOctree = false;
};
THRONG_SHAPE(StoredCharacter, type, spawnFeet, spawnYaw, userBits, ignoresInput, isImmobile, isAsleep,
             isStranded, isNewerThanOctree);

namespace {

Rows<LanePlace> placesOf(const CharacterStore& store, Rows<std::uint32_t> ids, Arena& arena) {
    return arena.map(ids, [&](std::uint32_t id) {
        const ConstLane lane = store.lane(id);
        return placeOf(lane.index, &lane.motion, &lane.drive, &lane.pursuit, lane.control, lane.gravity);
    });
}

/// Not whether it has the blocks, which a restore that was refused may have left it with.
bool usesGravity(const CrowdState& crowd) {
    const auto isUsed = [](const CharacterBlocks& blocks) {
        return std::ranges::any_of(std::as_bytes(std::span(blocks.gravity)),
                                   [](std::byte byte) { return byte != std::byte{}; });
    };
    return !crowd.gravityVolumes.all().empty() || isUsed(crowd.characters.awake) ||
           isUsed(crowd.characters.asleep);
}

/// What the kernels take for granted.
void checkLane(const ConstLane& lane, const CharacterDef& def) {
    const int i = lane.index;
    const std::int32_t flags = lane.motion.flags[i];
    demand(std::popcount(static_cast<std::uint32_t>(flags & simd::kOffGround)) <= 1 &&
               (flags & (simd::kFellOut | simd::kDiverted)) == 0,
           "a character's mode is unknown");
    const bool holdsJump = lane.has(simd::kJumpHeld) && !lane.has(simd::kJumpRequested);
    demand(lane.control != nullptr || (!holdsJump && !needsControlBlocks(def)), "a character lacks controls");
    demand(def.canCrouch || (!lane.has(simd::kWantsToCrouch) && !lane.has(simd::kCrouched)),
           "a character crouches, but its type cannot");
    const simd::PlacementTag floor = lane.motion.floorPlacement[i];
    demand(floor == 0 || (floor & simd::kTagIndexMask) != 0, "a character's floor is unknown");
    demand(lane.motion.speedChange[i] >= -1 && lane.drive.untilStamp[i] >= 0,
           "a character's speed or trail is negative");
    if (const simd::GravityBlock* const gravity = lane.gravity; gravity != nullptr) {
        for (const simd::Column3* up : {&gravity->up, &gravity->shownUp, &gravity->ownUp, &gravity->spawnUp})
            demand(isStoredUp(lane.get(*up)), "a character's gravity is not a direction");
    }
}

StoredCharacter storedCharacter(const CrowdState& crowd, std::uint32_t id) {
    const ConstLane lane = crowd.characters.lane(id);
    const CharacterRecord& record = crowd.characters.record(id);
    const bool isAsleep = crowd.characters.isAsleep(id);
    const auto nextType =
        std::ranges::upper_bound(crowd.typeRows, lane.motion.type[lane.index] - record.rowOffset);
    return {static_cast<std::uint32_t>(nextType - crowd.typeRows.begin() - 1),
            record.spawnFeet,
            record.spawnYaw,
            record.userBits,
            record.ignoresInput,
            record.isImmobile,
            isAsleep,
            isAsleep && record.stranded,
            record.bornAfterBuild == crowd.octreeBuilds};
}

/// Once its lane is there. `crowd` has the types.
void loadCharacter(const StoredCharacter& stored, std::uint32_t id, const CrowdState& crowd,
                   CrowdState& made) {
    demand(stored.type < crowd.typeRows.size(), "a character's type is unknown");
    demand(isWithin(stored.spawnFeet, kFarthest) && std::abs(stored.spawnYaw) <= 360,
           "a spawn point is out of range");
    const Lane lane = made.characters.lane(id);
    checkLane(lane, crowd.typeDefs[crowd.typeRows[stored.type]]);
    const std::int32_t row = crowd.typeRows[stored.type] + (lane.has(simd::kCrouched) ? 1 : 0);
    lane.motion.type[lane.index] = row;
    lane.motion.halfHeight[lane.index] = crowd.types[row].halfHeight;
    made.characters.record(id) = {.spawnFeet = stored.spawnFeet,
                                  .spawnYaw = stored.spawnYaw,
                                  .stranded = stored.isStranded,
                                  .ignoresInput = stored.ignoresInput,
                                  .isImmobile = stored.isImmobile,
                                  .userBits = stored.userBits,
                                  .bornAfterBuild = stored.isNewerThanOctree ? made.octreeBuilds : 0};
}

/// The next step's avoidance and searches go by where the octree last saw everyone.
void visitOctree(const Archive<Octree>& archive) {
    OctreeAccess::visitState(archive);
    const Rows<OctreeObject> all = archive.stored("octree", [&] {
        const std::span<OctreeObject> objects = archive.arena().make<OctreeObject>(archive.source().size());
        for (std::size_t i = 0; i < objects.size(); ++i) objects[i] = archive.source().object(i);
        std::ranges::sort(objects, {}, &OctreeObject::id);
        return objects;
    });
    if (all.empty()) return;
    demand(std::ranges::adjacent_find(all, std::greater_equal(), &OctreeObject::id) == all.end(),
           "its octree is out of order");
    demand(archive.target().rebuild(OctreeAccess::columnsOf(all)));
}

/// Avoidance finds everyone's row through the octree.
void checkOctree(const CrowdState& crowd) {
    const CharacterStore& store = crowd.characters;
    std::size_t awake = 0;
    for (const std::uint32_t id : crowd.octree.ids()) {
        demand(id < store.handles().indexLimit(), "its octree has an unknown character");
        awake += store.handles().at(id) && !store.isAsleep(id) ? 1 : 0;
    }
    demand(crowd.octreeLacksSomeone || awake == store.awake.size(), "its octree lacks a character");
}

}  // namespace

void CharacterStore::giveSlots(Rows<StoredCharacter> stored, Rows<std::uint32_t> ids,
                               Rows<std::uint32_t> order) {
    constexpr std::uint32_t kUnplaced = kAsleep - 1;
    slots_.resize(handles_.indexLimit(), 0);
    records_.resize(handles_.indexLimit());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        slots_[ids[i]] = kUnplaced;
        if (!stored[i].isAsleep) continue;
        slots_[ids[i]] = kAsleep | static_cast<std::uint32_t>(asleep.size());
        asleep.ids.push_back(ids[i]);
    }
    for (const Rows<std::uint32_t> list : {order, ids}) {
        for (const std::uint32_t id : list) {
            if (id >= slots_.size() || slots_[id] != kUnplaced) continue;
            slots_[id] = static_cast<std::uint32_t>(awake.size());
            awake.ids.push_back(id);
        }
    }
    for (CharacterBlocks* blocks : {&awake, &asleep}) {
        blocks->motion.resize(blocksFor(blocks->size()), {});
        blocks->drive.resize(blocks->motion.size(), {});
        blocks->pursuit.resize(blocks->motion.size(), {});
    }
}

void CharacterStore::visitState(const Archive<CharacterStore>& archive, const Archive<CrowdState>& crowd) {
    const CharacterStore& store = archive.source();
    // Blocks that are all zero change no result, should the copy not go ahead.
    if (archive.isReserving() && store.awake.hasControl) archive.target().addControlBlocks();
    if (archive.isReserving() && store.awake.hasGait) archive.target().addGaitBlocks();
    if (archive.isReserving() && store.awake.hasGravity) archive.target().addGravityBlocks();
    for (const auto group : {&CharacterStore::awake, &CharacterStore::asleep}) {
        using Blocks = CharacterBlocks;
        const Archive<Blocks> blocks = archive.part(group);
        blocks.copied(&Blocks::ids, &Blocks::motion, &Blocks::drive, &Blocks::pursuit, &Blocks::control,
                      &Blocks::hasControl);
        blocks.copied(&Blocks::gait, &Blocks::hasGait, &Blocks::gravity, &Blocks::hasGravity);
        if (archive.isCopying() && !store.awake.hasControl)
            blocks.target().control = Array<simd::ControlBlock>(blocks.target().control.get_allocator());
        if (archive.isCopying() && !store.awake.hasGravity)
            blocks.target().gravity = Array<simd::GravityBlock>(blocks.target().gravity.get_allocator());
    }
    archive.copied(&CharacterStore::slots_, &CharacterStore::records_, &CharacterStore::reorderCursor_);
    if (archive.isCopying()) ++archive.target().removals_;  // so that no list is still taken to be live
    archive.handles("handles", &CharacterStore::handles_, kMaxCharacters);
    if (!archive.isSaving() && !archive.isLoading()) return;

    Arena& arena = archive.arena();
    const Rows<std::uint32_t> ids =
        liveIndices((archive.isSaving() ? store : archive.target()).handles_, arena);
    const LaneLayout layout = characterLayout(arena);
    const auto characters = archive.stored("characters", [&] {
        return arena.map(ids, [&](std::uint32_t id) { return storedCharacter(crowd.source(), id); });
    });
    const auto fields = archive.stored("fields", [&] { return layout.gather(placesOf(store, ids, arena)); });
    const bool hasControl = archive.stored("hasControl", [&] { return store.awake.hasControl; });
    const bool hasGravity = archive.stored("hasGravity", [&] { return usesGravity(crowd.source()); });
    if (!archive.isLoading()) return;

    CharacterStore& made = archive.target();
    demand(characters.size() == ids.size(), "its characters do not match their handles");
    made.giveSlots(characters, ids, crowd.target().octree.ids());
    if (hasControl) made.addControlBlocks();
    if (hasGravity) made.addGravityBlocks();
    layout.scatter(fields, archive.pass().revision, placesOf(made, ids, arena));
    crowd.target().octreeBuilds = 1;
    for (std::size_t i = 0; i < ids.size(); ++i)
        loadCharacter(characters[i], ids[i], crowd.source(), crowd.target());
}

void Volumes::visitState(const Archive<Volumes>& archive) {
    archive.copied(&Volumes::given_, &Volumes::points_, &Volumes::packed_, &Volumes::faces_, &Volumes::nodes_,
                   &Volumes::water_);
    const Rows<Volume> all = archive.stored("volumes", [&] {
        const Volumes& own = archive.source();
        return archive.arena().map(own.given_, [&](const Given& given) { return own.withHull(given); });
    });
    if (!archive.isLoading()) return;
    Result<Volumes> volumes = archive.target().with(all);
    demand(volumes.status());
    archive.target() = *std::move(volumes);
}

void GravityVolumes::visitState(const Archive<GravityVolumes>& archive) {
    archive.copied(&GravityVolumes::given_, &GravityVolumes::packed_, &GravityVolumes::nodes_);
    const Rows<GravityVolume> all = archive.stored("gravityVolumes", [&] { return archive.source().all(); });
    if (!archive.isLoading()) return;
    Result<GravityVolumes> volumes = archive.target().with(all);
    demand(volumes.status());
    archive.target() = *std::move(volumes);
}

void CrowdState::visitState(const Archive<CrowdState>& archive) {
    archive.pass().group = "space";
    archive.unhashed("origin", &CrowdState::origin);
    archive.visit(&CrowdState::volumes);
    archive.visit(&CrowdState::gravityVolumes);
    visitOctree(archive.part(&CrowdState::octree));
    archive.unhashed("octreeLacksSomeone", &CrowdState::octreeLacksSomeone);
    archive.unhashed("octreeHasSomeoneGone", &CrowdState::octreeHasSomeoneGone);
    archive.copied(&CrowdState::octreeBuilds, &CrowdState::stats);
    archive.part(&CrowdState::events).copied(&EventLog::events);

    archive.pass().group = "crowd";
    CharacterStore::visitState(archive.part(&CrowdState::characters), archive);
    if (!archive.isLoading()) return;
    demand(checkPosition(archive.target().origin, "the origin"));
    checkOctree(archive.target());
}

}  // namespace throng::detail
