// Questions about a character that has just been put somewhere.
#include "simd/movement/clear_place.hpp"
#include "simd/movement/entry_points.hpp"
#include "simd/movement/footing.hpp"
#include "simd/movement/nav_walk.hpp"
#include "simd/movement/volumes.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// Clears an overlap. The new place is stored only if that took a search, which its first move would not
/// repeat.
void clearOverlap(Body& body, MotionBlock& block, int lane) {
    if (!Sweep::run(body.nearby, body.capsule(), {0, 0, 0}).startedOverlapping) return;
    pushOut(body);
    if (!body.trapped || !body.mayBeBuried || !leaveSolid(body)) return;
    body.trapped = false;
    body.moved = get(block.moved, lane);
    body.storePlace(block, lane);
}

/// Returns whether the capsule stands.
bool settle(Body& body) {
    const FloorResult floor = body.probeFloor(body.tuning.stepHeight + kGreatestGap);
    return (floor.gap < kInfinity && hoverOver(body, floor)) || restOnObstacle(body, floor, 0);
}

bool isDeepEnoughToSwim(const VolumeView& volumes, const MotionType& type, const CharacterFrame& frame,
                        const MotionBlock& block, int lane) {
    if (volumes.nodes == nullptr) return false;
    const Float3 up = broadcast(frame.toWorld(kUp));
    const Medium medium =
        mediumAt(volumes, firstLanes(1), broadcast(get(block.anchor, lane)),
                 broadcast(frame.toWorld(get(block.feet, lane))), type.tuning3d.standingHalfHeight, &up);
    const bool swims = (block.flags[lane] & kSwimming) != 0;
    return Spilled(medium.depth)[0] >= (swims ? type.tuning3d.leavingDepth : type.tuning3d.enteringDepth);
}

}  // namespace

void leaveSolids(const LevelView& level, const MotionType& type, MotionBlock& block,
                 const GravityBlock* gravity, int lane) {
    NearbyTriangles nearby(level);
    enterFrame(nearby, gravity, lane);
    Body body(nearby, type, block, lane);
    body.mayBeBuried = true;
    clearOverlap(body, block, lane);
}

void findFooting(const LevelView& level, const VolumeView& volumes, const MotionType& type,
                 MotionBlock& block, const GravityBlock* gravity, int lane, bool justPlaced) {
    std::int32_t& flags = block.flags[lane];
    block.regionKind[lane] = kNoRegion;
    block.floorPlacement[lane] = 0;
    flags &= ~kBlocked;
    if ((flags & kNoMode) != 0) return;

    NearbyTriangles nearby(level);
    enterFrame(nearby, gravity, lane);
    Body body(nearby, type, block, lane);
    body.mayBeBuried = justPlaced;
    body.floorNormal = kUp;
    const float movedBefore = body.moved.z;
    const bool keepsMode = (flags & kOffGround & ~(kFalling | kSwimming)) != 0;
    const bool navWalks = !keepsMode && (flags & kNavWalks) != 0 && NavWalk(body).walk({0, 0});
    if (!navWalks) clearOverlap(body, block, lane);
    if (keepsMode) return;
    if (isDeepEnoughToSwim(volumes, type, nearby.frame(), block, lane)) {
        flags = (flags & ~(kFalling | kJumpState)) | kSwimming;
        return;
    }
    flags &= ~kSwimming;

    const bool stands = navWalks || settle(body);
    body.falling = !stands || body.velocity.z > 0;
    if (!body.falling) body.velocity.z = 0;
    body.floorHeight += body.moved.z - movedBefore;
    body.storeFooting(block, lane);
}

bool canStand(const LevelView& level, const MotionType& type, const float* anchor, const float* feet,
              const float* up) {
    NearbyTriangles nearby(level);
    if (up != nullptr) nearby.setFrame(CharacterFrame({up[0], up[1], up[2]}));
    nearby.moveTo({anchor[0], anchor[1], anchor[2]}, type.layers);
    const Capsule capsule =
        capsuleAt(nearby.frame().toFrame({feet[0], feet[1], feet[2]}), type.halfHeight, type.tuning.radius);
    if (Sweep::run(nearby, capsule, {0, 0, 0}).startedOverlapping) return false;
    const FloorQuery query = {kGreatestGap, type.tuning.walkableZ, kInfinity, kInfinity, kUp};
    const float gap = FloorProbe::run(nearby, capsule, query).gap;
    return gap >= kLeastGap && gap <= kGreatestGap && !isInsideBuilding(nearby, capsule.center);
}

}  // namespace throng::simd::THRONG_ISA
