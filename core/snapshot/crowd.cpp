// The characters themselves, and what drives them.
#include <map>

#include "core/base/block_lanes.hpp"
#include "core/snapshot/lane_fields.hpp"
#include "core/snapshot/parts.hpp"

namespace throng::detail {
namespace {

#define THRONG_MOTION(name, member, limit) THRONG_LANE_FIELD(name, 0, simd::MotionBlock, member, limit)
#define THRONG_DRIVE(name, member, limit) THRONG_LANE_FIELD(name, 1, simd::DriveBlock, member, limit)
#define THRONG_PURSUIT(name, member, limit) THRONG_LANE_FIELD(name, 2, simd::PursuitBlock, member, limit)
#define THRONG_CONTROL(name, member, limit) THRONG_LANE_FIELD(name, 3, simd::ControlBlock, member, limit)

constexpr float kAnyAmount = 1e13F;
constexpr float kAnySpeed = 1000 * kMaxSpeed;
constexpr float kUnbounded = std::numeric_limits<float>::infinity();

/// Left out are the contact cache, what follows from the type, and what lasts only within a step.
constexpr LaneField kCharacterFields[] = {
    THRONG_MOTION("anchor", anchor, kFarthest),
    THRONG_MOTION("feet", feet, kFarthest),
    THRONG_MOTION("velocity", velocity, kAnySpeed),
    THRONG_MOTION("input", input, kAnyAmount),
    THRONG_MOTION("lastInput", lastInput, kAnyAmount),
    THRONG_MOTION("moved", moved, kAnyAmount),
    THRONG_MOTION("floorNormal", floorNormal, 2),
    THRONG_MOTION("blockNormal", blockNormal, 2),
    THRONG_MOTION("floorHeight", floorHeight, kAnyAmount),
    THRONG_MOTION("speedChange", speedChange, 1000),
    THRONG_MOTION("yaw", yaw, 360),
    THRONG_MOTION("turned", turned, kAnyAmount),
    THRONG_MOTION("motionFlags", flags, 0),
    THRONG_MOTION("floorPlacement", floorPlacement, 0),
    THRONG_MOTION("movesSeen", movesSeen, 0),
    THRONG_DRIVE("heldInput", heldInput, kAnyAmount),
    THRONG_DRIVE("untilTurn", untilTurn, kAnyAmount),
    THRONG_DRIVE("nextDraw", nextDraw, 0),
    THRONG_DRIVE("randomKey", randomKey, 0),
    THRONG_DRIVE("untilStamp", untilStamp, kAnyAmount),
    THRONG_PURSUIT("goalFlags", flags, 0),
    THRONG_PURSUIT("goalAnchor", goalAnchor, kFarthest),
    THRONG_PURSUIT("goal", goal, kFarthest),
    THRONG_PURSUIT("reach", reach, kUnbounded),
    THRONG_PURSUIT("nearest", nearest, kUnbounded),
    THRONG_PURSUIT("stalled", stalled, kAnyAmount),
    THRONG_PURSUIT("patience", patience, kUnbounded),
    THRONG_PURSUIT("hindered", hindered, kAnyAmount),
    THRONG_PURSUIT("barrier", barrier, 2),
    THRONG_PURSUIT("barrierRoom", barrierRoom, kAnyAmount),
    THRONG_PURSUIT("barrierAge", barrierAge, kAnyAmount),
    THRONG_CONTROL("controlFlags", flags, 0),
    THRONG_CONTROL("view", view, 360),
    THRONG_CONTROL("look", look, 360),
    THRONG_CONTROL("relativeInput", relativeInput, kAnyAmount),
    THRONG_CONTROL("heldRelativeInput", heldRelativeInput, kAnyAmount),
    THRONG_CONTROL("tilt", tilt, 360),
    THRONG_CONTROL("tilted", tilted, kAnyAmount),
    THRONG_CONTROL("kick", kick, kAnyAmount),
    THRONG_CONTROL("thrust", thrust, kAnyAmount),
    THRONG_CONTROL("holdLeft", holdLeft, kAnyAmount),
    THRONG_CONTROL("baseClimb", baseClimb, kAnyAmount),
    THRONG_CONTROL("customMode", customMode, 0),
    THRONG_CONTROL("addedVelocity", addedVelocity, kAnySpeed),
    THRONG_CONTROL("rootTurn", rootTurn, kAnyAmount),
};

#undef THRONG_MOTION
#undef THRONG_DRIVE
#undef THRONG_PURSUIT
#undef THRONG_CONTROL

std::span<const LanePlace> placesOf(const CharacterStore& store, Rows<std::uint32_t> ids, Arena& arena) {
    return arena.map(ids, [&](std::uint32_t id) {
        const ConstLane lane = store.lane(id);
        return placeOf(lane.index, &lane.motion, &lane.drive, &lane.pursuit, lane.control);
    });
}

/// What the kernels take for granted.
void checkLane(const ConstLane& lane, const CharacterDef& def, std::size_t customModes) {
    const int i = lane.index;
    const std::int32_t flags = lane.motion.flags[i];
    demand(std::popcount(static_cast<std::uint32_t>(flags & simd::kOffGround)) <= 1 &&
               (flags & (simd::kFellOut | simd::kDiverted)) == 0,
           "a character's mode is unknown");
    if (lane.has(simd::kCustomMode))
        demand(
            lane.control != nullptr && static_cast<std::uint32_t>(lane.control->customMode[i]) < customModes,
            "a character's custom mode is unknown");
    const bool holdsJump = lane.has(simd::kJumpHeld) && !lane.has(simd::kJumpRequested);
    demand(lane.control != nullptr || (!holdsJump && !needsControlBlocks(def)), "a character lacks controls");
    demand(def.canCrouch || (!lane.has(simd::kWantsToCrouch) && !lane.has(simd::kCrouched)),
           "a character crouches, but its type cannot");
    const simd::PlacementTag floor = lane.motion.floorPlacement[i];
    demand(floor == 0 || (floor & simd::kTagIndexMask) != 0, "a character's floor is unknown");
    demand(lane.motion.speedChange[i] >= -1 && lane.drive.untilStamp[i] >= 0,
           "a character's speed or trail is negative");
}

}  // namespace

template <>
struct Saved<CharacterStore> {
    static void copyBlocks(Copier& copy, const CharacterBlocks& from, CharacterBlocks& to) {
        using Blocks = CharacterBlocks;
        copy.members(from, to, &Blocks::ids, &Blocks::motion, &Blocks::drive, &Blocks::pursuit,
                     &Blocks::control, &Blocks::hasControl);
        if (!copy.makesRoom() && !from.hasControl)
            to.control = Array<simd::ControlBlock>(to.control.get_allocator());
    }

    static void copy(Copier& copy, const WorldState& source, WorldState& target) {
        const CharacterStore& from = source.characters;
        CharacterStore& to = target.characters;
        // Blocks that are all zero change no result, should the copy not go ahead.
        if (copy.makesRoom() && from.awake.hasControl) to.addControlBlocks();
        copyBlocks(copy, from.awake, to.awake);
        copyBlocks(copy, from.asleep, to.asleep);
        SavedHandles<Character>::copy(copy, from.handles_, to.handles_);
        copy.members(from, to, &CharacterStore::slots_, &CharacterStore::records_,
                     &CharacterStore::reorderCursor_);
        copy.members(source.hostDriven, target.hostDriven, &HostDriven::ids_, &HostDriven::lastPoses_);
        copy.members(source.pursuit, target.pursuit, &Pursuit::pursuers_, &Pursuit::shifted_,
                     &Pursuit::routes_);
        copy(source.customModes.mostMembers_, target.customModes.mostMembers_);
        copy(source.crowding.avoiders, target.crowding.avoiders);
        copy(source.octreeBuilds, target.octreeBuilds);
        if (!copy.makesRoom()) ++to.removals_;  // so that no list is still taken to be live
    }

    static void reserve(const WorldState& from, WorldState& world) {
        const auto excess = [](std::size_t count, std::size_t held) { return count - std::min(count, held); };
        const std::size_t idLimit = from.characters.handles().indexLimit();
        const std::size_t more = excess(idLimit, world.characters.size());
        if (from.characters.awake.hasControl) world.characters.addControlBlocks();
        if (!world.reserve(more)) throw std::bad_alloc();
        world.characters.reserveSleepers(
            excess(from.characters.asleep.size(), world.characters.asleep.size()));

        HostDriven& hosts = world.hostDriven;
        const std::size_t hostCount = from.hostDriven.ids_.size();
        reserveFor(hosts.capsules_, hostCount);
        hosts.contacts_.reserve(hostCount);
        if (hostCount > 0 && !hosts.tree_.reserve(hostCount, true)) throw std::bad_alloc();
        if (from.crowding.isNeeded())
            world.crowding.reserve(world, more, excess(hostCount, hosts.ids_.size()));
        if (from.customModes.isInUse()) world.customModes.reserve(from.customModes.mostMembers_, idLimit);
    }

    static void describeRoutes(const Pursuit& pursuit, StoredCrowd& stored, Arena& arena) {
        using Number = std::pair<const void* const, std::uint32_t>;
        std::map<const void*, std::uint32_t, std::less<>, HostAllocator<Number>> numbers(
            HostAllocator<Number>(arena.allocator()));
        const std::size_t count = std::ranges::count_if(
            pursuit.routes_, [](const Pursuit::Route& route) { return route.itinerary != nullptr; });
        const std::span<StoredRoute> routes = arena.make<StoredRoute>(count);
        const std::span<StoredItinerary> itineraries = arena.make<StoredItinerary>(count);
        for (std::uint32_t id = 0, listed = 0; id < pursuit.routes_.size(); ++id) {
            const auto& [itinerary, first, length, current] = pursuit.routes_[id];
            if (!itinerary) continue;
            const std::uint32_t number =
                numbers.try_emplace(itinerary.get(), static_cast<std::uint32_t>(numbers.size()))
                    .first->second;
            itineraries[number] = {itinerary->waypoints, itinerary->loops, itinerary->seek};
            routes[listed++] = {id, number, first, length, current};
        }
        stored.itineraries = itineraries.first(numbers.size());
        stored.routes = routes;
        stored.routeShift = pursuit.shifted_;
    }

    static StoredCrowd describe(const WorldState& world, Arena& arena) {
        const CharacterStore& store = world.characters;
        const Rows<std::uint32_t> ids = liveIndices(store.handles_, arena);
        const std::span<StoredPose> poses = arena.make<StoredPose>(world.hostDriven.ids_.size());
        StoredPose* pose = poses.data();
        const auto characterOf = [&](std::uint32_t id) {
            const ConstLane lane = store.lane(id);
            const CharacterRecord& record = store.record(id);
            if (lane.has(simd::kHostDriven)) {
                const HostDriven::Pose& last = world.hostDriven.lastPoses_[record.hostDrivenPlace];
                *pose++ = {last.feet, last.yaw};
            }
            const auto nextType = std::ranges::upper_bound(world.typeRows, lane.motion.type[lane.index]);
            return StoredCharacter{static_cast<std::uint32_t>(nextType - world.typeRows.begin() - 1),
                                   record.spawnFeet,
                                   record.spawnYaw,
                                   record.userBits,
                                   record.ignoresInput,
                                   record.isImmobile,
                                   store.isAsleep(id),
                                   store.isAsleep(id) && record.stranded,
                                   record.bornAfterBuild == world.octreeBuilds};
        };
        StoredCrowd stored = {SavedHandles<Character>::describe(store.handles_), arena.map(ids, characterOf),
                              gatherLanes(kCharacterFields, placesOf(store, ids, arena), arena),
                              store.awake.hasControl, poses};
        describeRoutes(world.pursuit, stored, arena);
        return stored;
    }

    static void buildRoutes(const StoredCrowd& stored, WorldState& made) {
        Allocator& allocator = made.context.allocator;
        Pursuit& pursuit = made.pursuit;
        Array<std::shared_ptr<const Pursuit::Itinerary>> itineraries(allocator);
        for (const auto& [waypoints, loops, seek] : stored.itineraries) {
            for (const Vec3d waypoint : waypoints)
                demand(isWithin(waypoint, kFarthest), "a waypoint is too far");
            itineraries.push_back(std::allocate_shared<Pursuit::Itinerary>(
                HostAllocator<Pursuit::Itinerary>(allocator),
                Pursuit::Itinerary{Array<Vec3d>(waypoints.begin(), waypoints.end(), allocator), loops,
                                   seek}));
        }
        pursuit.routes_.resize(stored.routes.empty() ? 0 : made.characters.handles_.indexLimit());
        for (const auto& [id, number, first, length, current] : stored.routes) {
            demand(isInUse(made.characters.handles_, id) && number < itineraries.size() && current < length &&
                       std::size_t{first} + length <= itineraries[number]->waypoints.size(),
                   "a route leads past its waypoints");
            pursuit.routes_[id] = {itineraries[number], first, length, current};
        }
        demand(isWithin(stored.routeShift, kFarthest), "its routes are shifted too far");
        pursuit.shifted_ = stored.routeShift;
    }

    static void giveSlots(const StoredCrowd& stored, Rows<std::uint32_t> ids, Rows<std::uint32_t> order,
                          CharacterStore& store) {
        constexpr std::uint32_t kUnplaced = CharacterStore::kAsleep - 1;
        store.slots_.resize(store.handles_.indexLimit(), 0);
        store.records_.resize(store.handles_.indexLimit());
        for (std::size_t i = 0; i < ids.size(); ++i) {
            store.slots_[ids[i]] = kUnplaced;
            if (!stored.characters[i].isAsleep) continue;
            store.slots_[ids[i]] = CharacterStore::kAsleep | static_cast<std::uint32_t>(store.asleep.size());
            store.asleep.ids.push_back(ids[i]);
        }
        for (const Rows<std::uint32_t> list : {order, ids}) {
            for (const std::uint32_t id : list) {
                if (id >= store.slots_.size() || store.slots_[id] != kUnplaced) continue;
                store.slots_[id] = static_cast<std::uint32_t>(store.awake.size());
                store.awake.ids.push_back(id);
            }
        }
        for (CharacterBlocks* blocks : {&store.awake, &store.asleep}) {
            blocks->motion.resize(blocksFor(blocks->size()), {});
            blocks->drive.resize(blocks->motion.size(), {});
            blocks->pursuit.resize(blocks->motion.size(), {});
        }
        if (stored.hasControl) store.addControlBlocks();
    }

    /// Once its lanes and route are there.
    static void buildCharacter(const StoredCharacter& stored, std::uint32_t id, const WorldState& world,
                               WorldState& made) {
        demand(stored.type < world.typeRows.size(), "a character's type is unknown");
        demand(isWithin(stored.spawnFeet, kFarthest) && std::abs(stored.spawnYaw) <= 360,
               "a spawn point is out of range");
        const Lane lane = made.characters.lane(id);
        checkLane(lane, world.typeDefs[world.typeRows[stored.type]], world.customModes.defs_.size());
        const std::int32_t row = world.typeRows[stored.type] + (lane.has(simd::kCrouched) ? 1 : 0);
        lane.motion.type[lane.index] = row;
        lane.motion.halfHeight[lane.index] = world.types[row].halfHeight;
        made.characters.record(id) = {
            .spawnFeet = stored.spawnFeet,
            .spawnYaw = stored.spawnYaw,
            .hostDrivenPlace = static_cast<std::uint32_t>(made.hostDriven.ids_.size()),
            .stranded = stored.isStranded,
            .ignoresInput = stored.ignoresInput,
            .isImmobile = stored.isImmobile,
            .userBits = stored.userBits,
            .bornAfterBuild = stored.isNewerThanOctree ? made.octreeBuilds : 0};
        if (lane.has(simd::kHostDriven)) {
            demand(!stored.isAsleep, "a host-driven character is asleep");
            made.hostDriven.ids_.push_back(id);
        }
        if (lane.has(simd::kSeeks) && !lane.has(simd::kStopsAtGoal))
            demand(id < made.pursuit.routes_.size() && made.pursuit.routes_[id].itinerary,
                   "a route is missing");
        made.pursuit.pursuers_ += lane.has(simd::kSeeks) || lane.has(simd::kRequests) ? 1 : 0;
        made.customModes.mostMembers_ += lane.has(simd::kCustomMode) ? 1 : 0;
        made.crowding.avoiders += world.agentTypes[row].role != 0 ? 1 : 0;
    }

    static void build(const StoredCrowd& stored, Rows<std::uint32_t> order, const WorldState& world,
                      WorldState& made) {
        CharacterStore& store = made.characters;
        Arena arena(made.context.allocator);
        SavedHandles<Character>::build(stored.handles, kMaxCharacters, store.handles_);
        const Rows<std::uint32_t> ids = liveIndices(store.handles_, arena);
        demand(stored.characters.size() == ids.size(), "its characters do not match their handles");
        giveSlots(stored, ids, order, store);
        scatterLanes(kCharacterFields, stored.fields, placesOf(store, ids, arena));
        buildRoutes(stored, made);
        made.octreeBuilds = 1;
        for (std::size_t i = 0; i < ids.size(); ++i)
            buildCharacter(stored.characters[i], ids[i], world, made);
        demand(stored.hostPoses.size() == made.hostDriven.ids_.size(),
               "a host-driven character lacks a pose");
        for (const auto& [feet, yaw] : stored.hostPoses) {
            demand(isWithin(feet, kFarthest) && std::abs(yaw) <= 360, "a host's pose is out of range");
            made.hostDriven.lastPoses_.push_back({feet, yaw});
        }
    }
};

void copyCrowd(Copier& copy, const WorldState& from, WorldState& to) {
    Saved<CharacterStore>::copy(copy, from, to);
}

void reserveForCrowd(const WorldState& from, WorldState& world) {
    Saved<CharacterStore>::reserve(from, world);
}

StoredCrowd describeCrowd(const WorldState& world, Arena& arena) {
    return Saved<CharacterStore>::describe(world, arena);
}

void buildCrowd(const StoredCrowd& stored, std::span<const std::uint32_t> order, const WorldState& world,
                WorldState& made) {
    Saved<CharacterStore>::build(stored, order, world, made);
}

}  // namespace throng::detail
