// The part of Sleep that follows the level: ground that is unloaded, comes back or starts to move.
#include "core/activation/sleep.hpp"

namespace throng::detail {
namespace {

bool hasGroundInLine(const CrowdState& crowd, const ConstLane& lane) {
    const std::uint32_t layers = crowd.types[lane.motion.type[lane.index]].layers;
    const Vec3d feet = lane.feet();
    const Vec3 up =
        lane.gravity != nullptr ? crowd.upAt(capsuleCenter(lane), lane.get(lane.gravity->ownUp)) : Vec3();
    if (up == Vec3()) return crowd.levelState().covers(feet, layers);
    return std::ranges::any_of(crowd.levelState().entries(), [&](const PlacedEntry& entry) {
        return entry.piece && (entry.def.layers & layers) != 0 && meetsLine(entry.bounds, feet, widened(up));
    });
}

/// One who stands on a level face of a piece that is still there needs no search. One whose contact is
/// above its feet is on a slope or is rolling off an edge.
bool isGroundless(const CrowdState& crowd, const ConstLane& lane) {
    const std::int32_t flags = lane.motion.flags[lane.index];
    if ((flags & (simd::kMovesIn3d | simd::kNoMode | simd::kHostDriven)) != 0) return false;
    const LevelState& level = crowd.levelState();
    if (lane.onGround() && lane.motion.floorHeight[lane.index] < 0 &&
        level.placementOf(lane.motion.floorPlacement[lane.index]))
        return false;
    // A mover has yet to bring its riders along.
    return !level.isMoving(lane.motion.floorPlacement[lane.index]) && !hasGroundInLine(crowd, lane);
}

}  // namespace

Status Sleep::wakeThoseDisturbed(CrowdState& crowd) {
    // A sleeper's floor lies within a step of its feet, and a stranded one's ground at any height.
    const auto findNear = [&](StillSet& set, std::span<const Boundsd> places, float height) {
        boxes_.clear();
        for (const Boundsd& place : places) {
            const float across = crowd.hasGravity() ? height : kFloorGap + 1;
            const Vec3 margin = {across, across, height};
            boxes_.push_back(
                {narrowed(place.min - crowd.origin) - margin, narrowed(place.max - crowd.origin) + margin});
        }
        ids_.clear();
        return boxes_.empty() ? Status() : set.find({}, boxes_, ids_);
    };
    const auto wakeThose = [&](EventKind kind, const auto& chosen) {
        for (const std::uint32_t id : ids_) {
            if (!crowd.characters.isAsleep(id) || !chosen(crowd.characters.lane(id))) continue;
            wake(crowd, id);
            crowd.events.add({.kind = kind, .character = {id}});
        }
    };
    const LevelState& level = crowd.levelState();
    const std::span<const Boundsd> places = crowd.levelChanges.places();
    THRONG_TRY(findNear(sleepers_, places.first(level.changes().moves.size()), 100));
    wakeThose(EventKind::Entered, [&](const ConstLane& lane) {
        // A floor that has been replaced may be the mover too.
        const simd::PlacementTag floor = lane.motion.floorPlacement[lane.index];
        return level.isMoving(floor) || (lane.onGround() && !level.placementOf(floor));
    });

    const Boundsd whole = level.bounds();
    THRONG_TRY(
        findNear(stranded_, level.changes().everything ? std::span(&whole, 1) : places, 4 * kMaxCoordinate));
    wakeThose(EventKind::Resumed, [&](const ConstLane& lane) { return hasGroundInLine(crowd, lane); });
    return {};
}

Status Sleep::strand(CrowdState& crowd) {
    const CharacterBlocks& awake = crowd.characters.awake;
    reserveFor(groundless_, awake.size());
    groundless_.resize(awake.size());
    crowd.forEachSlots(kStreamGrain, [&](std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t slot = begin; slot < end; ++slot)
            groundless_[slot] = isGroundless(crowd, awake[slot]) ? 1 : 0;
    });
    crowd.characters.reserveSleepers(std::ranges::count(groundless_, 1));
    // Last slot first, so that those who fill the gaps are staying.
    for (std::size_t slot = awake.size(); slot-- > 0;) {
        if (groundless_[slot] != 0) putToSleep(crowd, awake.ids[slot], true);
    }
    return {};
}

void Sleep::followLevel(CrowdState& crowd) {
    const bool strands = crowd.def.sleepsOverUnloadedGround;
    crowd.context.inZone(
        zones::kFollowLevel, strands ? crowd.characters.size() : crowd.characters.asleep.size(), [&] {
            if (crowd.characters.asleep.size() > 0 && !guarded([&] { return wakeThoseDisturbed(crowd); }))
                ++crowd.stats.memoryShortages;
            if (strands && !guarded([&] { return strand(crowd); })) ++crowd.stats.memoryShortages;
        });
}

}  // namespace throng::detail
