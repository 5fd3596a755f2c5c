// The part of Sleep that follows the level: ground that is unloaded, comes back or starts to move.
#include "core/world/world_state.hpp"

namespace throng::detail {
namespace {

bool hasGroundInLine(const WorldState& world, const ConstLane& lane) {
    return world.levelState().covers(lane.feet(), world.types[lane.motion.type[lane.index]].layers);
}

/// One who stands on a level face of a piece that is still there needs no search. One whose contact is
/// above its feet is on a slope or is rolling off an edge.
bool isGroundless(const WorldState& world, const ConstLane& lane) {
    const std::int32_t flags = lane.motion.flags[lane.index];
    if ((flags & (simd::kAdrift | simd::kNoMode | simd::kHostDriven)) != 0) return false;
    const LevelState& level = world.levelState();
    if (lane.onGround() && lane.motion.floorHeight[lane.index] < 0 &&
        level.placementOf(lane.motion.floorPlacement[lane.index]))
        return false;
    // A mover has yet to bring its riders along.
    return !level.isMoving(lane.motion.floorPlacement[lane.index]) && !hasGroundInLine(world, lane);
}

}  // namespace

Status Sleep::wakeThoseDisturbed(WorldState& world) {
    // A sleeper's floor lies within a step of its feet, and a stranded one's ground at any height.
    const auto findNear = [&](StillSet& set, std::span<const Boundsd> places, float height) {
        boxes_.clear();
        for (const Boundsd& place : places) {
            const Vec3 margin = {kFloorGap + 1, kFloorGap + 1, height};
            boxes_.push_back(
                {narrowed(place.min - world.origin) - margin, narrowed(place.max - world.origin) + margin});
        }
        ids_.clear();
        return boxes_.empty() ? Status() : set.find({}, boxes_, ids_);
    };
    const auto wakeThose = [&](EventKind kind, const auto& chosen) {
        for (const std::uint32_t id : ids_) {
            if (!world.characters.isAsleep(id) || !chosen(world.characters.lane(id))) continue;
            wake(world, id);
            world.events.add({.kind = kind, .character = {id}});
        }
    };
    const LevelState& level = world.levelState();
    const std::span<const Boundsd> places = world.levelChanges.places();
    THRONG_TRY(findNear(sleepers_, places.first(level.journal().moves.size()), 100));
    wakeThose(EventKind::Entered, [&](const ConstLane& lane) {
        // A floor that has been replaced may be the mover too.
        const simd::PlacementTag floor = lane.motion.floorPlacement[lane.index];
        return level.isMoving(floor) || (lane.onGround() && !level.placementOf(floor));
    });

    const Boundsd whole = level.bounds();
    THRONG_TRY(
        findNear(stranded_, level.journal().everything ? std::span(&whole, 1) : places, 4 * kMaxCoordinate));
    wakeThose(EventKind::Resumed, [&](const ConstLane& lane) { return hasGroundInLine(world, lane); });
    return {};
}

Status Sleep::strand(WorldState& world) {
    const CharacterBlocks& awake = world.characters.awake;
    reserveFor(groundless_, awake.size());
    groundless_.resize(awake.size());
    world.forEachSlots(kStreamGrain, [&](std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t slot = begin; slot < end; ++slot)
            groundless_[slot] = isGroundless(world, awake[slot]) ? 1 : 0;
    });
    world.characters.reserveSleepers(std::ranges::count(groundless_, 1));
    // Last slot first, so that those who fill the gaps are staying.
    for (std::size_t slot = awake.size(); slot-- > 0;) {
        if (groundless_[slot] != 0) putToSleep(world, awake.ids[slot], true);
    }
    return {};
}

void Sleep::followLevel(WorldState& world) {
    const bool strands = world.def.sleepsOverUnloadedGround;
    world.context.inZone(
        zones::kFollowLevel, strands ? world.characters.size() : world.characters.asleep.size(), [&] {
            if (world.characters.asleep.size() > 0 && !guarded([&] { return wakeThoseDisturbed(world); }))
                ++world.stats.memoryShortages;
            if (strands && !guarded([&] { return strand(world); })) ++world.stats.memoryShortages;
        });
}

}  // namespace throng::detail
