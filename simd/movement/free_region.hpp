// The contact cache. After a move against the level, a character records a region in which it is proved
// that the next moves would meet nothing and keep the same floor. Moves inside it skip collision, and get
// the same bits, because without a contact the full path does nothing but add the move.
//
//   floor region  a disc about the origin and a fan ahead of it, in the floor's plane
//   wall region   a floor region beside an upright wall, for moves that slide along it; see wall_slide.hpp
//   air region    a ball about the origin, or one flattened by the factor in `ahead.x`
//   rest region   one move, kept in `ahead`, that is known to get nowhere
#pragma once

#include "simd/movement/nav_walk.hpp"
#include "simd/movement/region_fit.hpp"
#include "simd/movement/walk.hpp"

namespace throng::simd::THRONG_ISA {

/// What a region keeps between the capsule and any triangle, in cm.
inline constexpr float kRegionMargin = kSkin + 0.02F;

THRONG_INLINE void storeRegion(MotionBlock& block, int lane, const Region& region, Vec3 origin) {
    block.regionKind[lane] = region.kind;
    set(block.regionOrigin, lane, origin);
    block.regionAhead.x[lane] = region.ahead.x;
    block.regionAhead.y[lane] = region.ahead.y;
    block.regionSides.x[lane] = region.sides.x;
    block.regionSides.y[lane] = region.sides.y;
    block.regionRadius[lane] = region.radius;
}

/// Whether a floor region's disc or fan holds each point, which is relative to its origin. Both lie in one
/// convex free area, so the way between the points is free too.
THRONG_INLINE Mask floorRegionHolds(const MotionBlock& block, int lane, const Float3& from,
                                    const Float3& to) {
    const Float2 ahead = load(block.regionAhead, lane);
    const Float radius = load(block.regionRadius + lane);
    const Float2 sides = load(block.regionSides, lane);
    const auto holds = [&](const Float2& point) THRONG_INLINE_LAMBDA {
        const Float toRight = cross(ahead, point) * (1 / kFanSpread);
        const Float onMiddle = dot(ahead, point) - abs(toRight);
        return (lengthSquared(point) < radius * radius) |
               ((onMiddle >= 0.0F) & (onMiddle + max(toRight * sides.x, -toRight * sides.y) <= 1.0F));
    };
    // Rounding could slowly carry a walker out of the plane that the proof was for.
    const Mask inPlane = abs(dot(load(block.floorNormal, lane), to)) < 0.002F;
    return inPlane & holds(horizontal(from)) & holds(horizontal(to));
}

THRONG_INLINE Mask keepsAnchor(const Float3& feet) {
    return max(max(abs(feet.x), abs(feet.y)), abs(feet.z)) <= kAnchorRange;
}

/// Which lanes' regions hold the whole of a move from `feet`.
struct RegionTest {
    Mask moves;  ///< just as it asked
    Mask rests;

    THRONG_INLINE RegionTest(const MotionBlock& block, int lane, Int flags, const Float3& feet,
                             const Float3& move, const Float2& desired) {
        const Mask airborne = hasAny(flags, kOffGround);
        const Float longestSquared = select(hasFlag(flags, kNavWalks), Float(kNavStride * kNavStride),
                                            Float(kLongestStride * kLongestStride));
        const Int kind = load(block.regionKind + lane);
        const Float3 origin = load(block.regionOrigin, lane);
        const Float2 ahead = load(block.regionAhead, lane);
        const Float3 target = feet + move;
        const Float3 to = target - origin;

        Mask free = (kind == kFloorRegion) & ~airborne & (lengthSquared(desired) <= longestSquared) &
                    floorRegionHolds(block, lane, feet - origin, to);
        if (any(airborne)) {
            const Float radius = load(block.regionRadius + lane);
            free |= airborne & (kind == kAirRegion) &
                    (lengthSquared(Float3{to.x, to.y, to.z * ahead.x}) < radius * radius) &
                    (lengthSquared(move) <= kLongestFlight * kLongestFlight);
        }
        moves = free & keepsAnchor(target);
        rests = (kind == kRestRegion) & ~airborne & (desired.x == ahead.x) & (desired.y == ahead.y);
    }
};

/// The shortest vector from each triangle's bounds to the box that an axis spans.
THRONG_INLINE Float3 fromBounds(const Triangles& triangles, const Box& axis) {
    const Float3 zero = {0.0F, 0.0F, 0.0F};
    return max(broadcast(axis.low) - triangles.high, zero) + min(broadcast(axis.high) - triangles.low, zero);
}

THRONG_NOINLINE inline Region findAirRegion(NearbyTriangles& nearby, const Capsule& capsule, float horizon) {
    const Box box = capsule.bounds(kRegionMargin + horizon);
    const Box axis = capsule.bounds(-capsule.radius);
    Float nearest = capsule.radius + kRegionMargin + horizon;
    nearby.forEach(box, [&](const Triangles& triangles) {
        const PlaneApproach plane(triangles, broadcast(capsule.center), capsule.halfAxis);
        Float distance = max(plane.distance, length(fromBounds(triangles, axis)));
        const Mask near = triangles.touch(box);
        if (const Mask unsure = near & (distance < capsule.radius + kRegionMargin + 0.25F * horizon);
            any(unsure))
            distance =
                select(unsure, nearestPoints(triangles, broadcast(capsule.center), capsule.halfAxis).distance,
                       distance);
        nearest = select(near, min(nearest, distance), nearest);
    });
    const float radius = reduceMin(nearest) - (capsule.radius + kRegionMargin);
    return radius > 0 ? Region{kAirRegion, {1, 0}, radius, radius} : Region{};
}

/// Trades some of a ball's height for all the width there is, which suits one who skims a floor or a ceiling.
THRONG_NOINLINE inline Region flattenAirRegion(NearbyTriangles& nearby, const Capsule& capsule, float horizon,
                                               const Region& ball) {
    const float height = 0.7F * ball.radius;
    const float reach = capsule.radius + kRegionMargin;
    // An ellipsoid reaches sqrt(width^2 across^2 + height^2 up^2) along a unit vector.
    const auto widthWithin = [&](const Float3& direction, Float room) {
        const Float up = height * direction.z;
        return sqrt(max(max(room, 0.0F) * room - up * up, 0.0F) /
                    max(lengthSquared(horizontal(direction)), 1e-6F));
    };
    const Box box = capsule.bounds(kRegionMargin).grown({horizon, horizon, height});
    const Box axis = capsule.bounds(-capsule.radius);
    Float narrowest = horizon;
    nearby.forEach(box, [&](const Triangles& triangles) {
        const PlaneApproach plane(triangles, broadcast(capsule.center), capsule.halfAxis);
        const Float3 offset = fromBounds(triangles, axis);
        const Float width = max(widthWithin(triangles.normal, plane.distance - reach),
                                widthWithin(normalized(offset), length(offset) - reach));
        narrowest = select(triangles.touch(box), min(narrowest, width), narrowest);
    });
    const float width = reduceMin(narrowest);
    return width > 2 * ball.radius ? Region{kAirRegion, {width / height, 0}, width, width} : ball;
}

/// Every triangle near a walker is one of three kinds. Those of its own patch confine its contact point
/// with their outer edges. Those beneath its floor's plane cannot matter. Any other must stay beyond some
/// separating plane. So each gives a half-plane, and the disc and the fan are fitted inside them all.
class FloorRegionFinder {
public:
    /// The floor is the face under the body, and `heading` a unit vector.
    THRONG_NOINLINE static Region run(Body& body, const FloorResult& floor, Vec2 heading, float horizon) {
        if (!suits(body, floor)) return {};
        FloorRegionFinder finder(body.capsule(), floor, heading, horizon);
        body.nearby.forEach(finder.box_, [&](const Triangles& triangles) { finder.fitAgainst(triangles); });
        return finder.fit_.region();
    }

protected:
    using Fit = RegionFit::Fit;

    /// These leave room for every tolerance below within those of isSameFloor() and kFloorHysteresis.
    THRONG_INLINE static bool suits(const Body& body, const FloorResult& floor) {
        return floor.normal.z >= RegionFit::kLeastFloorZ && floor.gap >= kLeastGap + 0.04F &&
               floor.gap <= kGreatestGap - 0.04F &&
               abs(floor.height - body.feet.z - body.floorHeight) <= 0.01F;
    }

    THRONG_INLINE FloorRegionFinder(const Capsule& capsule, const FloorResult& floor, Vec2 heading,
                                    float horizon)
        : fit_(floor, horizontal(capsule.center) - horizontal(floor.normal) * (capsule.radius + kFloorMargin),
               heading, horizon),
          capsule_(capsule),
          gap_(floor.gap),
          slope_(slopeOf(floor.normal)),
          axis_(capsule.bounds(-capsule.radius)) {
        axis_.low.z -= floor.gap;
        const Box region = regionExtent(floor.normal, heading, horizon);
        const float reach = capsule.radius + kRegionMargin;
        box_ = Box{axis_.low + region.low, axis_.high + region.high}.grown({reach, reach, reach});
    }

    /// For a plane with this normal that the capsule may approach by `room`.
    [[nodiscard]] THRONG_INLINE Fit fitPlane(const Float3& normal, Float room) const {
        const Float2 toward = (horizontal(normal) + broadcast(slope_) * normal.z) * -1.0F;
        return fit_.fit(toward, length(toward), room);
    }

    THRONG_INLINE void fitAgainst(const Triangles& triangles) {
        const Mask above = fit_.keepOnPatch(triangles, triangles.touch(box_));
        if (any(above)) keepClear(above, triangles);
    }

    /// The axis is stretched down to the floor, since a triangle that the capsule would touch there could
    /// take the floor's place.
    THRONG_INLINE void keepClear(Mask lanes, const Triangles& triangles) {
        const PlaneApproach plane(triangles, broadcast(capsule_.center), capsule_.halfAxis);
        const Float3 outward = flipSign(triangles.normal, plane.side);
        const Float lowered = plane.distance - max(outward.z, 0.0F) * (gap_ - 0.01F);
        const Fit byPlane =
            fitPlane(outward, min(plane.distance - kRegionMargin, lowered - kFloorMargin) - capsule_.radius);

        const Float3 offset = fromBounds(triangles, axis_);
        const Float distance = length(offset);
        const Fit byBounds = fitPlane(offset, distance * (distance - (capsule_.radius + kRegionMargin)));
        Fit best =
            RegionFit::either((byBounds.disc >= RegionFit::kNoRoom) |
                                  ((byPlane.disc < RegionFit::kNoRoom) & (byPlane.cost() < byBounds.cost())),
                              byPlane, byBounds);

        if (any(lanes & (best.disc >= RegionFit::kNoRoom))) {
            const Vec3 middle = (axis_.low + axis_.high) * 0.5F;
            const Nearest nearest = nearestPoints(triangles, broadcast(middle), axis_.high.z - middle.z);
            const Fit exact = fitPlane(nearest.normal, nearest.distance - (capsule_.radius + kRegionMargin));
            // Only where the others failed, so that no lane's fit depends on its neighbours.
            best = RegionFit::either(best.disc >= RegionFit::kNoRoom, exact, best);
        }
        fit_.tighten(lanes, best);
    }

    RegionFit fit_;
    Capsule capsule_;
    float gap_;
    Vec2 slope_;
    Box axis_;
    Box box_;
};

}  // namespace throng::simd::THRONG_ISA
