// Fits a floor region's disc and fan inside half-planes, a half-plane to a lane.
#pragma once

#include "simd/collision/floor_probe.hpp"
#include "simd/movement/motion_data.hpp"

namespace throng::simd::THRONG_ISA {

/// A fan has three rays from its origin, each with a length of its own: one straight ahead, and one to either
/// side at this tangent.
inline constexpr float kFanSpread = 0.4F;
/// The disc's greatest radius, and the fan's greatest half width, over the fan's greatest length.
inline constexpr float kDiscShare = 0.3F;

struct Region {
    RegionKind kind = kNoRegion;
    Vec2 ahead = {0, 0};  ///< the direction of the fan's middle ray, over its length
    float radius = 0;
    float reach = 0;  ///< how far straight ahead it extends
    Vec2 sides = {1,
                  1};  ///< how many times further ahead the middle ray ends than the right one, and the left
};

/// A plane's rise along X and Y.
THRONG_INLINE Vec2 slopeOf(Vec3 normal) { return horizontal(normal) * (-1.0F / normal.z); }

/// Where a region of this horizon could take a walker, relative to where it is.
THRONG_INLINE Box regionExtent(Vec3 floorNormal, Vec2 heading, float horizon) {
    const Vec2 slope = slopeOf(floorNormal);
    const auto onFloor = [&](Vec2 point)
                             THRONG_INLINE_LAMBDA { return Vec3{point.x, point.y, dot(slope, point)}; };
    const float radius = horizon * kDiscShare;
    const Vec3 disc = {radius, radius, radius * (abs(slope.x) + abs(slope.y))};
    const Vec3 tip = onFloor(heading * horizon);
    const Vec3 aside = onFloor({-heading.y * radius, heading.x * radius});
    const Vec3 left = tip * (kDiscShare / kFanSpread) - aside,
               right = tip * (kDiscShare / kFanSpread) + aside;
    return {min(min(tip, disc * -1.0F), min(left, right)), max(max(tip, disc), max(left, right))};
}

class RegionFit {
public:
    static constexpr float kNoRoom = 1e3F;
    /// A steeper floor gets no region.
    static constexpr float kLeastFloorZ = 0.5F;

    /// The reciprocals of the disc's radius and of how far ahead each ray ends.
    struct Fit {
        Float disc, middle, right, left;

        /// The lower, the longer a walker is likely to stay inside.
        [[nodiscard]] THRONG_INLINE Float cost() const {
            return 0.1F * disc + max(middle, 0.0F) + 0.5F * (max(right, 0.0F) + max(left, 0.0F));
        }
    };

    THRONG_INLINE static Fit either(Mask first, const Fit& a, const Fit& b) {
        return {select(first, a.disc, b.disc), select(first, a.middle, b.middle),
                select(first, a.right, b.right), select(first, a.left, b.left)};
    }

    /// `heading` is a unit vector, and `contact` where the walker touches the floor's face.
    THRONG_INLINE RegionFit(const FloorResult& floor, Vec2 contact, Vec2 heading, float horizon)
        : tightest_{1 / (horizon * kDiscShare), 1 / horizon, kFanSpread / (horizon * kDiscShare),
                    kFanSpread / (horizon * kDiscShare)},
          floor_(floor),
          contact_(contact),
          heading_(heading) {}

    /// For the half-plane dot(toward, move) <= room.
    [[nodiscard]] THRONG_INLINE Fit fit(const Float2& toward, Float towardLength, Float room) const {
        const Float2 heading = broadcast(heading_);
        const Float perRoom = 1.0F / max(room, kTiny);
        const Float ahead = dot(heading, toward), aside = cross(heading, toward) * kFanSpread;
        return {select(room > 0.0F, towardLength * perRoom, kNoRoom), ahead * perRoom,
                (ahead + aside) * perRoom, (ahead - aside) * perRoom};
    }

    THRONG_INLINE void tighten(Mask lanes, const Fit& fit) {
        tightest_ = either(lanes,
                           {max(tightest_.disc, fit.disc), max(tightest_.middle, fit.middle),
                            max(tightest_.right, fit.right), max(tightest_.left, fit.left)},
                           tightest_);
    }

    /// Keeps the contact from crossing these edges, as seen from above.
    THRONG_INLINE void keepFrom(Mask lanes, const Float3& from, const Float3& to) {
        if (none(lanes)) return;
        const Float2 start = horizontal(from) - broadcast(contact_);
        const Float2 edge = horizontal(to) - horizontal(from);
        const Float2 toward =
            start + edge * clamp(-dot(start, edge) / max(lengthSquared(edge), kTiny), 0.0F, 1.0F);
        const Float distance = length(toward);
        tighten(lanes, fit(toward, distance, distance * (distance - 0.02F)));
    }

    /// Keeps the contact within the outer edges of the floor's own patch. Returns those of the `near`
    /// triangles that rise above the floor's plane: the rest cannot matter otherwise.
    THRONG_INLINE Mask keepOnPatch(const Triangles& triangles, Mask near) {
        const Float3& normal = triangles.normal;
        const Mask parallel =
            (normal.x == floor_.normal.x) & (normal.y == floor_.normal.y) & (normal.z == floor_.normal.z);
        const Float apart = abs(triangles.offset - floor_.offset);
        const Mask ownPatch = near & parallel & (apart < 0.05F);
        keepFrom(ownPatch & ((triangles.flags & kInnerEdgeAb) == 0), triangles.a, triangles.b);
        keepFrom(ownPatch & ((triangles.flags & kInnerEdgeBc) == 0), triangles.b, triangles.c);
        keepFrom(ownPatch & ((triangles.flags & kInnerEdgeCa) == 0), triangles.c, triangles.a);
        return near &
               ~((parallel & (apart < 0.008F)) | triangles.behind(floor_.normal, floor_.offset + 0.008F));
    }

    [[nodiscard]] THRONG_INLINE Region region() const {
        const float perRadius = reduceMax(tightest_.disc);
        if (perRadius >= kNoRoom) return {};
        const float perLength = reduceMax(tightest_.middle);
        return {kFloorRegion, heading_ * perLength, 1 / perRadius, 1 / min(perRadius, perLength),
                Vec2{reduceMax(tightest_.right), reduceMax(tightest_.left)} * (1 / perLength)};
    }

private:
    Fit tightest_;
    const FloorResult& floor_;
    Vec2 contact_;
    Vec2 heading_;
};

}  // namespace throng::simd::THRONG_ISA
