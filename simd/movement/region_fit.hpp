// Fits a floor region's disc and wedge inside half-planes, a half-plane to a lane.
#pragma once

#include "simd/collision/floor_probe.hpp"
#include "simd/movement/motion_data.hpp"

namespace throng::simd::THRONG_ISA {

/// The wedge's half width over its length.
inline constexpr float kWedgeSpread = 0.1F;
/// The disc's greatest radius over the wedge's greatest length.
inline constexpr float kDiscShare = 0.3F;

struct Region {
    RegionKind kind = kNoRegion;
    Vec2 ahead = {0, 0};  ///< the wedge's axis, over its length
    float radius = 0;
    float reach = 0;  ///< how far straight ahead it extends
};

/// A plane's rise along X and Y.
THRONG_INLINE Vec2 slopeOf(Vec3 normal) { return horizontal(normal) * (-1.0F / normal.z); }

/// Where a region of this horizon could take a walker, relative to where it is.
THRONG_INLINE Box regionExtent(Vec3 floorNormal, Vec2 heading, float horizon) {
    const float disc = horizon * kDiscShare;
    const float spread = horizon * kWedgeSpread;
    const Vec2 tip = heading * horizon;
    const Vec2 slope = slopeOf(floorNormal);
    const float tilt = abs(slope.x) + abs(slope.y);
    const Vec3 tipCenter = {tip.x, tip.y, dot(slope, tip)};
    const Vec3 tipReach = {spread, spread, spread * tilt};
    const Vec3 discReach = {disc, disc, disc * tilt};
    return {min(tipCenter - tipReach, discReach * -1.0F), max(tipCenter + tipReach, discReach)};
}

class RegionFit {
public:
    static constexpr float kNoRoom = 1e3F;
    /// A steeper floor gets no region.
    static constexpr float kLeastFloorZ = 0.5F;

    /// The reciprocals of the disc's radius and the wedge's length.
    struct Fit {
        Float disc, wedge;
    };

    /// `heading` is a unit vector, and `contact` where the walker touches the floor's face.
    THRONG_INLINE RegionFit(const FloorResult& floor, Vec2 contact, Vec2 heading, float horizon)
        : tightest_{1 / (horizon * kDiscShare), 1 / horizon},
          floor_(floor),
          contact_(contact),
          heading_(heading) {}

    /// For the half-plane dot(toward, move) <= room.
    [[nodiscard]] THRONG_INLINE Fit fit(const Float2& toward, Float towardLength, Float room) const {
        const Float2 heading = broadcast(heading_);
        const Float perRoom = 1.0F / max(room, kTiny);
        const Mask open = room > 0.0F;
        const Float ahead = dot(heading, toward) + abs(cross(heading, toward)) * kWedgeSpread;
        return {select(open, towardLength * perRoom, kNoRoom), select(open, ahead * perRoom, kNoRoom)};
    }

    THRONG_INLINE void tighten(Mask lanes, const Fit& fit) {
        tightest_.disc = select(lanes, max(tightest_.disc, fit.disc), tightest_.disc);
        tightest_.wedge = select(lanes, max(tightest_.wedge, fit.wedge), tightest_.wedge);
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
        const float perLength = reduceMax(tightest_.wedge);
        if (perRadius >= kNoRoom || perLength >= kNoRoom) return {};
        return {kFloorRegion, heading_ * perLength, 1 / perRadius, 1 / min(perRadius, perLength)};
    }

private:
    Fit tightest_;
    const FloorResult& floor_;
    Vec2 contact_;
    Vec2 heading_;
};

}  // namespace throng::simd::THRONG_ISA
