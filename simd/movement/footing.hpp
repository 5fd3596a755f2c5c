// Brings a walker to its height above whatever the floor probe found.
#pragma once

#include "simd/movement/body.hpp"

namespace throng::simd::THRONG_ISA {

/// A floor contact that moves less than this, in cm, relative to the feet counts as the same one.
inline constexpr float kSameContact = 0.05F;

/// How far the capsule can sink before it rests on the obstacle, at the skin's distance.
THRONG_INLINE float roomBelow(const FloorResult& floor) {
    if (floor.obstacleGap == kInfinity) return kInfinity;
    return max(floor.obstacleGap - (kSkin - kFloorMargin) / max(floor.obstacleNormal.z, 1e-3F), 0.0F);
}

/// Whether the walker is still on the face it was on, at a height that needs no correcting.
THRONG_INLINE bool isSameFloor(const Body& body, const FloorResult& floor) {
    return floor.onFace && !body.onEdge && floor.gap >= kLeastGap && floor.gap <= kGreatestGap &&
           floor.normal == body.floorNormal && floor.placement == body.floorPlacement &&
           abs(floor.height - body.feet.z - body.floorHeight) <= kSameContact;
}

/// Returns false, having changed nothing, if an obstacle keeps the walker too high.
THRONG_INLINE bool hoverOver(Body& body, const FloorResult& floor) {
    if (isSameFloor(body, floor)) return true;
    const float excess = floor.gap - kHoverGap;
    const bool inBand = floor.gap >= kLeastGap && floor.gap <= kGreatestGap;
    if (abs(excess) > 0.01F && !(inBand && body.planeOf(floor) == body.floorNormal)) {
        if (excess < 0) {
            body.sweep({0, 0, -excess});
        } else {
            const float drop = min(excess, roomBelow(floor));
            if (floor.gap - drop > kGreatestGap) return false;
            body.shift({0, 0, -drop});
        }
    }
    body.standOn(floor);
    return true;
}

/// For a walker that something too steep keeps from its floor, if it has one. It may sidle `spareDistance`.
/// Returns false, having changed nothing, if it should fall.
THRONG_NOINLINE inline bool restOnObstacle(Body& body, const FloorResult& floor, float spareDistance) {
    constexpr float kLeaningWallZ = 0.3F;
    if (floor.obstacleGap == kInfinity) return false;
    const Pose start = body.pose();
    const float room = roomBelow(floor);
    body.shift({0, 0, -room});
    if (body.standWedged()) return true;

    // Stepping down beside a leaning wall takes a little sideways room, and is no fall.
    const Vec3 wall = floor.obstacleNormal;
    if (floor.gap < kInfinity && wall.z < kLeaningWallZ) {
        const Vec3 down = slide(Vec3{0, 0, kHoverGap + room - floor.gap}, &wall, 1);
        body.sweep(down * min(spareDistance / max(length(horizontal(down)), kTiny), 1.0F));
        body.standOn(floor);
        return true;
    }
    body.pose() = start;
    return false;
}

/// How far a careful walker hangs over a drop, as a share of its radius. Any further, the feet would sink
/// below the edge.
inline constexpr float kOverhang = 1.0F / 3;

/// Whether a walker hangs too far out, although it nears the edge that bears it. That happens beside stairs,
/// where each step's corner takes over from the last. If so, `outward` is the way off that edge.
THRONG_INLINE bool climbsAlongLedge(Body& body, const FloorResult& floor, Vec2 travelled, Vec2& outward) {
    constexpr float kLeastCosine = 0.3F;
    if (floor.onFace || body.falling || floor.gap == kInfinity) return false;
    const Vec2 lean = horizontal(floor.normal);
    if (length(lean) <= kOverhang) return false;
    outward = normalized(lean);
    return dot(travelled, outward) < -kLeastCosine * length(travelled) &&
           !body.hasFloorWithin(body.tuning.radius * kOverhang, floor, body.tuning.stepHeight);
}

/// Whether a walker that has come down on `floor` has travelled further out over a drop than a careful one
/// would. If so, `outward` is the way off the ledge.
THRONG_INLINE bool leavesLedge(Body& body, const FloorResult& floor, Vec2 travelled, Vec2& outward) {
    if (floor.onFace && !body.falling) return false;
    const Vec2 lean = floor.gap < kInfinity           ? horizontal(floor.normal)
                      : floor.obstacleGap < kInfinity ? horizontal(floor.obstacleNormal)
                                                      : travelled;
    outward = normalized(lengthSquared(lean) > 1e-12F ? lean : travelled);
    if (body.falling) return lengthSquared(travelled) > 0;
    if (floor.gap == kInfinity || length(lean) <= kOverhang) return false;
    if (dot(travelled, outward) <= 1e-4F * length(travelled)) return false;
    return !body.hasFloorWithin(body.tuning.radius * kOverhang, floor, body.tuning.stepHeight);
}

}  // namespace throng::simd::THRONG_ISA
