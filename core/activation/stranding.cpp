// The part of Sleep that follows the level: ground that is unloaded or comes back, and pieces that move.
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

/// Of its radius: the margin by which a piece is in a capsule, or is clear of it.
constexpr float kTouchingShare = 1.0F / 32;

/// A piece that an upright capsule meets once it has grown by this share of its radius, or null.
Placement pieceMet(const CrowdState& crowd, const ConstLane& lane, float growth) {
    const std::int32_t flags = lane.motion.flags[lane.index];
    if (lane.isTurned() || (flags & (simd::kPassesThrough | simd::kNoMode | simd::kNavWalks)) != 0) return {};
    const CharacterDef& def = crowd.defOf(lane);
    const float margin = def.radius * growth;
    const Cast capsule = {.origin = capsuleCenter(lane) + Vec3d{0, 0, std::max(margin, 0.0F)},
                          .direction = {0, 0, 1},
                          .length = 0,
                          .radius = def.radius + margin,
                          .halfHeight = lane.motion.halfHeight[lane.index] + margin,
                          .layers = def.collisionLayers};
    return crowd.levelState().cast(crowd.levelState().view(), capsule).placement;
}

bool hasMoved(const LevelState& level, Placement piece) {
    return piece && std::ranges::any_of(level.changes().moves, [&](const LevelChangeList::Move& move) {
               return move.index == piece.index;
           });
}

}  // namespace

bool Sleep::isBeingPushed(const CrowdState& crowd, const ConstLane& lane) {
    const LevelState& level = crowd.levelState();
    return !level.changes().moves.empty() && hasMoved(level, pieceMet(crowd, lane, kTouchingShare));
}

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
    const std::size_t moves = level.changes().moves.size();
    THRONG_TRY(findNear(sleepers_, places.first(moves), 100));
    wakeThose(EventKind::Entered, [&](const ConstLane& lane) {
        // A floor that has been replaced may be the mover too.
        const simd::PlacementTag floor = lane.motion.floorPlacement[lane.index];
        return level.isMoving(floor) || (lane.onGround() && !level.placementOf(floor)) ||
               hasMoved(level, pieceMet(crowd, lane, -kTouchingShare));
    });
    // Only the step in which a piece comes finds the way out of it.
    THRONG_TRY(findNear(sleepers_, places.subspan(moves), 0));
    wakeThose(EventKind::Entered, [&](const ConstLane& lane) {
        const Placement piece = pieceMet(crowd, lane, -kTouchingShare);
        return piece && piece != level.placementOf(lane.motion.floorPlacement[lane.index]);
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
