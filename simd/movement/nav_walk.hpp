// A cheap walk: the feet follow whatever floor is under the centre, and walls are not looked for.
#pragma once

#include "simd/movement/region_fit.hpp"
#include "simd/movement/walk.hpp"

namespace throng::simd::THRONG_ISA {

/// It looks for its floor at least this often, in cm: about once a stair.
inline constexpr float kNavStride = 32;
/// A distant character crosses open ground in one stride of up to this, in cm.
inline constexpr float kLongestClearMove = 400;

class NavWalk {
public:
    THRONG_INLINE explicit NavWalk(Body& body) : body_(body) {}

    /// How far above or below its feet a stride may find a floor.
    THRONG_INLINE static float verticalReach(const Tuning<float>& tuning) {
        return tuning.stepHeight + kGreatestGap + 2 * kNavStride / tuning.walkableZ;
    }

    /// Returns false, having gone nowhere, if no floor is under its centre to start from, or if it takes a
    /// capsule to bridge a crack or a steep strip.
    THRONG_NOINLINE bool walk(Vec2 move) {
        const int strides = partsOf(lengthSquared(move), kNavStride);
        const Vec2 stride = move * (1.0F / static_cast<float>(strides));
        for (int taken = 0; taken < strides; ++taken) {
            if (!takeStride(stride, 0)) {
                // A whole capsule on a slope or an edge is held further from the ground under its centre.
                if (!takeStride({0, 0}, body_.tuning.radius / body_.tuning.walkableZ)) return taken > 0;
                if (!takeStride(stride, 0)) {
                    if (floorAfter(normalized(stride) * body_.tuning.radius, 0).onFace) return taken > 0;
                    const Vec2 back = normalized(stride) * -1.0F;
                    body_.blockBy({back.x, back.y, 0});
                    body_.velocity = {0, 0, 0};
                    break;
                }
            }
            anchorChanged = body_.keepNearAnchor();
        }
        return true;
    }

    /// Takes the move in one stride, unless a capsule might meet anything but floor on the way. Returns
    /// whether it did.
    THRONG_NOINLINE bool walkIfClear(Vec2 move) {
        if (lengthSquared(move) > kLongestClearMove * kLongestClearMove) return false;
        if (body_.floorNormal.z < body_.tuning.walkableZ) return false;  // its capsule has turned
        const Capsule capsule = body_.capsule();
        const Vec3 bent = bend(move);
        Box box = capsule.bounds(kSkin).swept(bent);
        box.low.z -= body_.tuning.stepHeight;  // for the face of a ledge
        // A gap may have no face, so there must be floor at least once in each width of the capsule.
        const int parts = partsOf(lengthSquared(move), max(2 * capsule.radius, kNavStride));
        std::uint32_t bare = (1U << parts) - 2;
        const float aboveFloor = dot(body_.floorNormal, body_.feet) + body_.tuning.stepHeight;
        Mask inTheWay = firstLanes(0);
        body_.nearby.forEach(box, [&](const Triangles& triangles) {
            const Float from = triangles.planeDistance(broadcast(capsule.center));
            const Float to = triangles.planeDistance(broadcast(capsule.center + bent));
            const Float reach = capsule.radius + kSkin + abs(triangles.normal.z) * capsule.halfAxis;
            const Float overStep = (body_.halfHeight - body_.tuning.stepHeight) * triangles.normal.z;
            // The plane of a slope beyond a crest passes overhead too, but the slope itself does not.
            const Mask isCeiling = (from < 0.0F) & ~triangles.behind(body_.floorNormal, aboveFloor);
            const Mask isUnderfoot = isWalkable(triangles) & (max(from, to) > overStep) & ~isCeiling;
            inTheWay |=
                triangles.touch(box) & ~isUnderfoot & (min(from, to) < reach) & (max(from, to) > -reach);
            for (std::uint32_t left = bare; left != 0;) {
                const int part = popLane(left);
                const Vec2 point =
                    horizontal(body_.feet) + move * (static_cast<float>(part) / static_cast<float>(parts));
                if (any(triangles.touch(box) & isUnderfoot & triangles.covers(broadcast(point))))
                    bare &= ~(1U << part);
            }
        });
        if (any(inTheWay) || bare != 0 || !takeStride(move, 0)) return false;
        body_.keepNearAnchor();
        return true;
    }

    /// A region on the floor that the walk ended on, from which every higher floor is left out.
    [[nodiscard]] THRONG_NOINLINE Region findRegion(Vec2 heading, float horizon) const {
        if (floor_.normal.z < RegionFit::kLeastFloorZ || abs(ground().z - floor_.height) > kSameHeight / 4)
            return {};
        const Vec2 center = horizontal(body_.feet);
        const Box region = regionExtent(floor_.normal, heading, horizon);
        const Box box =
            Box{ground() + region.low, ground() + region.high}.grown({1, 1, verticalReach(body_.tuning) + 1});
        RegionFit fit(floor_, center, heading, horizon);
        body_.nearby.forEach(box, [&](const Triangles& triangles) {
            const Mask rivals = fit.keepOnPatch(triangles, triangles.touch(box)) & isWalkable(triangles);
            if (none(rivals)) return;
            fit.keepFrom(rivals, triangles.a, triangles.b);
            fit.keepFrom(rivals, triangles.b, triangles.c);
            fit.keepFrom(rivals, triangles.c, triangles.a);
            fit.tighten(rivals & triangles.covers(broadcast(center)), {RegionFit::kNoRoom, 0.0F, 0.0F, 0.0F});
        });
        return fit.region();
    }

    bool anchorChanged = false;  ///< since it found its floor

private:
    /// Its height is corrected once it is this far out, in cm.
    static constexpr float kSameHeight = 0.2F;

    [[nodiscard]] THRONG_INLINE Vec3 ground() const {
        return {body_.feet.x, body_.feet.y, body_.feet.z - (kHoverGap + kFloorMargin)};
    }

    [[nodiscard]] THRONG_INLINE Mask isWalkable(const Triangles& triangles) const {
        return triangles.normal.z >= body_.tuning.walkableZ;
    }

    [[nodiscard]] THRONG_INLINE Vec3 bend(Vec2 stride) const {
        return alongFloor(stride, body_.floorNormal, body_.tuning.keepsHorizontalSpeed != 0);
    }

    /// The highest floor whose plane comes within a step of the feet somewhere on the way, so that the start
    /// of a ramp is no step.
    [[nodiscard]] THRONG_NOINLINE FloorResult floorAfter(Vec2 stride, float extraDepth) const {
        const Vec3 from = ground();
        const Vec3 to = from + bend(stride);
        const float step = body_.tuning.stepHeight + kSameHeight + kStepTolerance;
        Box box = Box{to, to}.grown({0.01F, 0.01F, verticalReach(body_.tuning)});
        box.low.z -= extraDepth;

        Contest highest = {kInfinity};
        FloorResult floor;
        body_.nearby.forEach(box, [&](const Triangles& triangles) {
            const Mask under =
                triangles.touch(box) & isWalkable(triangles) & triangles.covers(broadcast(horizontal(to)));
            if (none(under)) return;
            const Float perZ = 1.0F / max(triangles.normal.z, kTiny);
            const Float drop = triangles.planeDistance(broadcast(to)) * perZ;
            const Float firstDrop = triangles.planeDistance(broadcast(from)) * perZ;
            const Mask inReach =
                (max(drop, firstDrop) >= -step) & (min(drop, firstDrop) <= step + extraDepth);
            const Float score = drop - hysteresisFor(triangles, body_.floorNormal, body_.floorPlacement);
            const int lane = highest.enter(under & inReach, score, triangles.key);
            if (lane < 0) return;
            const float gap = Spilled(drop)[lane];
            floor = {gap,
                     true,
                     laneOf(triangles.normal, lane),
                     to.z - gap,
                     Spilled(triangles.offset)[lane],
                     triangles.placement};
        });
        return floor;
    }

    /// Moves onto that floor. Returns false, having changed nothing, if there is none.
    THRONG_NOINLINE bool takeStride(Vec2 stride, float extraDepth) {
        const FloorResult floor = floorAfter(stride, extraDepth);
        if (!floor.onFace) return false;

        body_.shift(bend(stride));
        if (!(floor.normal == body_.floorNormal) || abs(floor.gap) > kSameHeight)
            body_.shift({0, 0, -floor.gap});
        body_.floorNormal = floor.normal;
        body_.floorHeight = -(kHoverGap + kFloorMargin);
        body_.floorPlacement = floor.placement;
        body_.onEdge = false;
        floor_ = floor;
        return true;
    }

    Body& body_;
    FloorResult floor_;
};

}  // namespace throng::simd::THRONG_ISA
