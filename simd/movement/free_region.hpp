// The contact cache. After a move against the level, a character records a region in which it is proved
// that the next moves would meet nothing and keep the same floor. Moves inside it skip collision, and get
// the same bits, because without a contact the full path does nothing but add the move.
//
//   floor region  a disc about the origin and a narrow wedge ahead of it, in the floor's plane
//   air region    a ball about the origin
//   rest region   one move, kept in `ahead`, that is known to get nowhere
#pragma once

#include "simd/movement/fall.hpp"
#include "simd/movement/walk.hpp"

namespace throng::simd::THRONG_ISA {

/// The wedge's half width over its length.
inline constexpr float kWedgeSpread = 0.1F;
/// The disc's greatest radius over the wedge's greatest length.
inline constexpr float kDiscShare = 0.3F;
/// What a region keeps between the capsule and any triangle, in cm.
inline constexpr float kRegionMargin = kSkin + 0.02F;

struct Region {
    RegionKind kind = kNoRegion;
    Vec2 ahead = {0, 0};  ///< the wedge's axis, over its length
    float radius = 0;
    float reach = 0;  ///< how far straight ahead it extends
};

/// Which lanes' regions hold the whole of a move from `feet`.
struct RegionTest {
    Mask moves;  ///< just as it asked
    Mask rests;

    THRONG_INLINE RegionTest(const MotionBlock& block, int lane, Mask falling, const Float3& feet,
                             const Float3& move, const Float2& wish) {
        const Int kind = load(block.regionKind + lane);
        const Float3 origin = load(block.regionOrigin, lane);
        const Float2 ahead = load(block.regionAhead, lane);
        const Float radius = load(block.regionRadius + lane);
        const Float3 target = feet + move;
        const Float3 from = feet - origin;
        const Float3 to = target - origin;

        const auto inDisc = [&](const Float3& p) { return lengthSquared(horizontal(p)) < radius * radius; };
        const auto inWedge = [&](const Float3& p) {
            const Float along = dot(ahead, horizontal(p));
            return (along <= 1.0F) & (abs(cross(ahead, horizontal(p))) <= along * kWedgeSpread);
        };
        // Rounding could slowly carry a walker out of the plane that the proof was for.
        const Mask inPlane = abs(dot(load(block.floorNormal, lane), to)) < 0.002F;
        const Mask onFloor = (kind == kFloorRegion) & inPlane &
                             (lengthSquared(wish) <= kLongestStride * kLongestStride) &
                             ((inDisc(from) & inDisc(to)) | (inWedge(from) & inWedge(to)));
        const Mask inAir = (kind == kAirRegion) & (lengthSquared(to) < radius * radius) &
                           (lengthSquared(move) <= kLongestFlight * kLongestFlight);
        const Mask keepsAnchor = max(max(abs(target.x), abs(target.y)), abs(target.z)) <= kAnchorRange;
        moves = ((onFloor & ~falling) | (inAir & falling)) & keepsAnchor;
        rests = (kind == kRestRegion) & ~falling & (wish.x == ahead.x) & (wish.y == ahead.y);
    }
};

/// The shortest vector from each triangle's bounds to the box that an axis spans.
THRONG_INLINE Float3 fromBounds(const Triangles& triangles, const Box& axis) {
    const Float3 zero = {0.0F, 0.0F, 0.0F};
    return max(broadcast(axis.low) - triangles.high, zero) + min(broadcast(axis.high) - triangles.low, zero);
}

THRONG_NOINLINE inline Region findAirRegion(Surroundings& surroundings, const Capsule& capsule,
                                            float horizon) {
    const Box box = capsule.bounds(kRegionMargin + horizon);
    const Box axis = capsule.bounds(-capsule.radius);
    Float nearest = capsule.radius + kRegionMargin + horizon;
    surroundings.forEach(box, [&](const Triangles& triangles) {
        const PlaneApproach plane(triangles, broadcast(capsule.center), capsule.halfAxis);
        const Float distance = max(plane.distance, length(fromBounds(triangles, axis)));
        nearest = select(triangles.touch(box), min(nearest, distance), nearest);
    });
    const float radius = reduceMin(nearest) - (capsule.radius + kRegionMargin);
    return radius > 0 ? Region{kAirRegion, {0, 0}, radius, radius} : Region{};
}

/// Every triangle near a walker is one of three kinds. Those of its own patch confine its contact point
/// with their outer edges. Those beneath its floor's plane cannot matter. Any other must stay beyond some
/// separating plane. So each gives a half-plane, and the disc and the wedge are fitted inside them all.
class FloorRegionFinder {
public:
    /// What a region of this horizon could touch, relative to the capsule's own bounds.
    THRONG_INLINE static Box extent(Vec3 floorNormal, Vec2 heading, float horizon) {
        const float disc = horizon * kDiscShare;
        const float spread = horizon * kWedgeSpread;
        const Vec2 tip = heading * horizon;
        const Vec2 slope = horizontal(floorNormal) * (-1.0F / floorNormal.z);
        const float tilt = abs(slope.x) + abs(slope.y);
        const Vec3 tipCenter = {tip.x, tip.y, dot(slope, tip)};
        const Vec3 tipReach = {spread, spread, spread * tilt};
        const Vec3 discReach = {disc, disc, disc * tilt};
        return {min(tipCenter - tipReach, discReach * -1.0F), max(tipCenter + tipReach, discReach)};
    }

    /// The floor is the face under the body, and `heading` a unit vector.
    THRONG_NOINLINE static Region run(Body& body, const FloorResult& floor, Vec2 heading, float horizon) {
        // These leave room for every tolerance below within those of isSameFloor() and kFloorLoyalty.
        if (floor.normal.z < 0.5F || floor.gap < kLeastGap + 0.04F || floor.gap > kGreatestGap - 0.04F ||
            abs(floor.height - body.feet.z - body.floorHeight) > 0.01F) {
            return {};
        }
        FloorRegionFinder finder(body.capsule(), floor, heading, horizon);
        body.surroundings.forEach(finder.box_,
                                  [&](const Triangles& triangles) { finder.fitAgainst(triangles); });
        const float perRadius = reduceMax(finder.tightest_.disc);
        const float perLength = reduceMax(finder.tightest_.wedge);
        if (perRadius >= kNoRoom || perLength >= kNoRoom) return {};
        return {kFloorRegion, heading * perLength, 1 / perRadius, 1 / min(perRadius, perLength)};
    }

private:
    static constexpr float kNoRoom = 1e3F;

    /// The reciprocals of the disc's radius and the wedge's length.
    struct Fit {
        Float disc, wedge;
    };

    THRONG_INLINE FloorRegionFinder(const Capsule& capsule, const FloorResult& floor, Vec2 heading,
                                    float horizon)
        : tightest_{1 / (horizon * kDiscShare), 1 / horizon},
          capsule_(capsule),
          floor_(floor),
          heading_(heading),
          slope_(horizontal(floor.normal) * (-1.0F / floor.normal.z)),
          contact_(horizontal(capsule.center) - horizontal(floor.normal) * (capsule.radius + kFloorMargin)),
          axis_(capsule.bounds(-capsule.radius)) {
        axis_.low.z -= floor.gap;
        const Box region = extent(floor.normal, heading, horizon);
        const float reach = capsule.radius + kRegionMargin;
        box_ = Box{axis_.low + region.low, axis_.high + region.high}.grown({reach, reach, reach});
    }

    /// For the half-plane dot(toward, move) <= room.
    [[nodiscard]] THRONG_INLINE Fit fit(const Float2& toward, Float towardLength, Float room) const {
        const Float2 heading = broadcast(heading_);
        const Float perRoom = 1.0F / max(room, kTiny);
        const Mask open = room > 0.0F;
        const Float ahead = dot(heading, toward) + abs(cross(heading, toward)) * kWedgeSpread;
        return {select(open, towardLength * perRoom, kNoRoom), select(open, ahead * perRoom, kNoRoom)};
    }

    /// For a plane with this normal that the capsule may approach by `room`.
    [[nodiscard]] THRONG_INLINE Fit fitPlane(const Float3& normal, Float room) const {
        const Float2 toward = (horizontal(normal) + broadcast(slope_) * normal.z) * -1.0F;
        return fit(toward, length(toward), room);
    }

    THRONG_INLINE void tighten(Mask lanes, const Fit& fit) {
        tightest_.disc = select(lanes, max(tightest_.disc, fit.disc), tightest_.disc);
        tightest_.wedge = select(lanes, max(tightest_.wedge, fit.wedge), tightest_.wedge);
    }

    THRONG_INLINE void fitAgainst(const Triangles& triangles) {
        const Mask near = triangles.touch(box_);
        const Float3& normal = triangles.normal;
        const Mask parallel =
            (normal.x == floor_.normal.x) & (normal.y == floor_.normal.y) & (normal.z == floor_.normal.z);
        const Float apart = abs(triangles.offset - floor_.offset);
        const Mask ownPatch = near & parallel & (apart < 0.05F);
        keepInside(ownPatch, triangles, kInnerEdgeAb, triangles.a, triangles.b);
        keepInside(ownPatch, triangles, kInnerEdgeBc, triangles.b, triangles.c);
        keepInside(ownPatch, triangles, kInnerEdgeCa, triangles.c, triangles.a);

        const Mask beneath =
            (parallel & (apart < 0.008F)) | triangles.behind(floor_.normal, floor_.offset + 0.008F);
        if (any(near & ~beneath)) keepClear(near & ~beneath, triangles);
    }

    THRONG_INLINE void keepInside(Mask ownPatch, const Triangles& triangles, TriangleFlag inner,
                                  const Float3& from, const Float3& to) {
        const Mask outer = ownPatch & ((triangles.flags & inner) == 0);
        if (none(outer)) return;
        const Float2 start = horizontal(from) - broadcast(contact_);
        const Float2 edge = horizontal(to) - horizontal(from);
        const Float2 toward =
            start + edge * clamp(-dot(start, edge) / max(lengthSquared(edge), kTiny), 0.0F, 1.0F);
        const Float distance = length(toward);
        tighten(outer, fit(toward, distance, distance * (distance - 0.02F)));
    }

    /// The axis is stretched down to the floor, since a triangle that the capsule would touch there could
    /// take the floor's place.
    THRONG_INLINE void keepClear(Mask lanes, const Triangles& triangles) {
        const PlaneApproach plane(triangles, broadcast(capsule_.center), capsule_.halfAxis);
        const Float3 outward = flipSign(triangles.normal, plane.side);
        const Float lowered = plane.distance - max(outward.z, 0.0F) * (floor_.gap - 0.01F);
        const Fit byPlane =
            fitPlane(outward, min(plane.distance - kRegionMargin, lowered - kFloorMargin) - capsule_.radius);

        const Float3 offset = fromBounds(triangles, axis_);
        const Float distance = length(offset);
        const Fit byBounds = fitPlane(offset, distance * (distance - (capsule_.radius + kRegionMargin)));
        Fit best = {min(byPlane.disc, byBounds.disc), min(byPlane.wedge, byBounds.wedge)};

        if (any(lanes & (best.disc >= kNoRoom))) {
            const Vec3 middle = (axis_.low + axis_.high) * 0.5F;
            const Nearest nearest = nearestPoints(triangles, broadcast(middle), axis_.high.z - middle.z);
            const Fit exact = fitPlane(nearest.normal, nearest.distance - (capsule_.radius + kRegionMargin));
            // Only where the others failed, so that no lane's fit depends on its neighbours.
            const Mask failed = best.disc >= kNoRoom;
            best = {select(failed, exact.disc, best.disc), select(failed, exact.wedge, best.wedge)};
        }
        tighten(lanes, best);
    }

    Fit tightest_;
    Capsule capsule_;
    const FloorResult& floor_;
    Vec2 heading_;
    Vec2 slope_;    ///< the floor's rise along X and Y
    Vec2 contact_;  ///< with the floor
    Box axis_;
    Box box_;
};

}  // namespace throng::simd::THRONG_ISA
