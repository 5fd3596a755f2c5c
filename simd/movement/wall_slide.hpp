// Sliding along an upright wall without asking the level.
//
// For a walker at its skin's distance that pushes into the wall, the full path finds that it cannot move at
// all, turns the move along the wall, and meets nothing more. A wall region is where that is proved, and
// there the same arithmetic is done a character to a lane. The wall's normal is the character's
// `blockNormal`.
#pragma once

#include "simd/movement/free_region.hpp"

namespace throng::simd::THRONG_ISA {

// In cm. With rounding, these keep the wall beyond kFaceMargin, and so near the skin that a sweep stays put.
inline constexpr float kNearestWall = kSkin - 0.005F;
inline constexpr float kFurthestWall = kSkin + 0.001F;
inline constexpr float kWallPlaneTolerance = 0.0004F;
/// A move that closes by less might not reach kFaceMargin.
inline constexpr float kLeastWallClosing = 0.02F;

/// Whether a walker that has slid along this one wall is worth a search for a region.
THRONG_INLINE bool mayCacheWall(const Body& body, Vec3 normal) {
    // An upright wall is met at the capsule's centre, which must be too high to step onto.
    return abs(normal.z) * body.halfHeight < 0.001F && body.floorNormal.z >= 0.8F &&
           body.tuning.walkableZ > 0.01F && body.halfHeight - body.floorHeight > body.tuning.stepHeight + 1;
}

/// A floor region, in which the wall's own triangles only confine the contact with their outer edges.
class WallRegionFinder : FloorRegionFinder {
public:
    THRONG_NOINLINE static Region run(Body& body, const FloorResult& floor, Vec2 heading, float horizon) {
        if (!suits(body, floor)) return {};
        WallRegionFinder finder(body, floor, heading, horizon);
        body.nearby.forEach(finder.box_, [&](const Triangles& triangles) { finder.meet(triangles); });
        Region region = finder.touchesWall_ ? finder.fit_.region() : Region{};
        if (region.kind == kFloorRegion) region.kind = kWallRegion;
        return region;
    }

private:
    static constexpr float kEdgeRoom = 0.1F;

    THRONG_INLINE WallRegionFinder(const Body& body, const FloorResult& floor, Vec2 heading, float horizon)
        : FloorRegionFinder(body.capsule(), floor, heading, horizon), normal_(body.blockNormal) {}

    THRONG_INLINE void meet(const Triangles& triangles) {
        const Float3 center = broadcast(capsule_.center);
        const PlaneApproach plane(triangles, center, capsule_.halfAxis);
        const Float3 outward = flipSign(triangles.normal, plane.side);
        const Float3 normal = broadcast(normal_);
        const Mask near = triangles.touch(box_);
        // By their bits, since the sign of a zero is state too.
        const Mask wall = near & (asInt(outward.x) == asInt(normal.x)) &
                          (asInt(outward.y) == asInt(normal.y)) & (asInt(outward.z) == asInt(normal.z)) &
                          (plane.distance >= capsule_.radius + kNearestWall) &
                          (plane.distance <= capsule_.radius + kFurthestWall);
        if (any(wall)) {
            touchesWall_ |= any(wall & triangles.faces(center));
            keepFromEdge(wall & ((triangles.flags & kInnerEdgeAb) == 0), triangles.a, triangles.b);
            keepFromEdge(wall & ((triangles.flags & kInnerEdgeBc) == 0), triangles.b, triangles.c);
            keepFromEdge(wall & ((triangles.flags & kInnerEdgeCa) == 0), triangles.c, triangles.a);
        }
        // What lies behind the wall is never met first, unless it is all but in the wall's own plane.
        const Mask hidden = (abs(dot(triangles.normal, normal)) < 0.99F) &
                            triangles.behind(normal_, dot(normal_, capsule_.center) -
                                                          (capsule_.radius + kNearestWall - 0.002F));
        const Mask above = fit_.keepOnPatch(triangles, near) & ~(wall | hidden);
        if (any(above)) keepClear(above, triangles);
    }

    THRONG_INLINE void keepFromEdge(Mask lanes, const Float3& from, const Float3& to) {
        if (none(lanes)) return;
        const Float3 start = broadcast(capsule_.center - normal_ * (capsule_.radius + kSkin)) - from;
        const Float3 edge = to - from;
        const Float3 away =
            start - edge * clamp(dot(start, edge) / max(lengthSquared(edge), kTiny), 0.0F, 1.0F);
        const Float distance = length(away);
        fit_.tighten(lanes, fitPlane(away, distance * (distance - kEdgeRoom)));
    }

    Vec3 normal_;
    bool touchesWall_ = false;
};

/// Moves those of these walkers whose wall regions hold their slides, and returns them. `desired` is their
/// move before it was bent along the floor into `move`. The arithmetic is Walk's, operation for operation.
THRONG_NOINLINE inline Mask slideAlongWalls(MotionBlock& block, int lane, Mask lanes, const Float2& desired,
                                            const Float3& move, Mask keepsHorizontalSpeed, Float seconds) {
    const Float3 wall = load(block.blockNormal, lane);
    const Float3 floor = load(block.floorNormal, lane);
    const Float2 trace =
        normalized(horizontal(wall) - horizontal(floor) * (wall.z / select(lanes, floor.z, 1.0F)));
    const Float2 leg = desired - trace * dot(desired, trace);
    const Float leaving = dot(leg, trace);
    const Float3 slid = alongFloor(leg, floor, keepsHorizontalSpeed);

    const Float3 origin = load(block.regionOrigin, lane);
    const Float3 feet = load(block.feet, lane) + move * 0.0F;
    const Float3 target = feet + slid;
    lanes &= ((load(block.flags + lane) & (kBlocked | kNavWalks | kOffGround)) == kBlocked) &
             (dot(wall, move) < -kLeastWallClosing) &
             (lengthSquared(desired) <= kLongestStride * kLongestStride) &
             (leaving * leaving <= kSlideToleranceSquared * lengthSquared(desired)) &
             (lengthSquared(leg) >= Walk::kLeastLegSquared) &
             (abs(dot(wall, target - origin)) < kWallPlaneTolerance) &
             floorRegionHolds(block, lane, feet - origin, target - origin) & keepsAnchor(target);

    const Float3 velocity = load(block.velocity, lane);
    const Float2 across = (Float2{0.0F, 0.0F} + leg) * (1.0F / select(lanes, seconds, 1.0F));
    const Float3 achieved = {across.x, across.y, 0.0F};
    const Float gain = lengthSquared(achieved) / max(lengthSquared(velocity), kTiny);
    storeWhere(lanes, block.velocity, lane,
               select(gain > 1.0F, achieved * (1.0F / sqrt(max(gain, 1.0F))), achieved));
    storeWhere(lanes, block.feet, lane, target);
    storeWhere(lanes, block.moved, lane, load(block.moved, lane) + move * 0.0F + slid);
    return lanes;
}

}  // namespace throng::simd::THRONG_ISA
