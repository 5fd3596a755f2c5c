// Two upright capsules, as a point and one capsule of their summed sizes. Every result has the same bits,
// but for its sign, when the two are swapped.
#pragma once

#include "simd/contacts/solid_lanes.hpp"

namespace throng::simd::THRONG_ISA {

/// They stay apart while dot(normal, own move - the other's) is at most `gap`.
struct PairPlane {
    Float3 normal;
    Float gap;
};

struct SolidPair {
    Float3 offset;  ///< to the other
    Float radius, halfAxis;
    Float leastRadius;
    Mask collides;
    /// Both come from a heap, and one is still walking. Collisions would gather them into clumps.
    Mask passesThrough;

    THRONG_INLINE SolidPair(const SolidLanes& own, const SolidPlace<Float>& place,
                            const SolidIdentity<Float, Int>& identity)
        : offset(vectorOf(place) - vectorOf(own.place)),
          radius(abs(own.place.radius) + abs(place.radius)),
          halfAxis(own.identity.halfAxis + identity.halfAxis),
          leastRadius(min(abs(own.place.radius), abs(place.radius))),
          collides(((own.identity.solidTo & identity.groups) != 0) &
                   ((identity.solidTo & own.identity.groups) != 0) & (identity.key != own.identity.key)),
          passesThrough(hasFlag(own.identity.key & identity.key, kKeyFromHeap) &
                        hasFlag(own.identity.key | identity.key, kKeyDispersing)) {}

    [[nodiscard]] THRONG_INLINE Float3 betweenAxes(const Float3& centers) const {
        return {centers.x, centers.y, centers.z - clamp(centers.z, -halfAxis, halfAxis)};
    }

    /// As they start.
    [[nodiscard]] THRONG_INLINE PairPlane nearestPlane() const {
        const Float3 apart = betweenAxes(offset);
        const Float distance = length(apart);
        return {apart * (1.0F / max(distance, kTiny)), distance - radius};
    }

    [[nodiscard]] THRONG_INLINE Mask startsInside(const PairPlane& nearest) const {
        return nearest.gap < leastRadius * -kPartingOverlap;
    }
};

/// A pair whose centres close by `closing` in the step.
struct PairSweep {
    Float leastGap;
    Float time;  ///< the share of the step at which they touch, or else are nearest

    THRONG_INLINE PairSweep(const SolidPair& pair, const Float3& closing) {
        constexpr float kStill = 1e-12F;
        const Float3& offset = pair.offset;
        const Float abreast = clamp(
            dot(horizontal(offset), horizontal(closing)) / max(lengthSquared(horizontal(closing)), kStill),
            0.0F, 1.0F);
        const Float height = clamp(offset.z - closing.z * abreast, -pair.halfAxis, pair.halfAxis);
        const Float3 toSphere = {offset.x, offset.y, offset.z - height};
        const Float perSquare = 1.0F / max(lengthSquared(closing), kStill);
        const Float along = dot(toSphere, closing) * perSquare;
        leastGap = length(pair.betweenAxes(offset - closing * clamp(along, 0.0F, 1.0F))) - pair.radius;
        const Float inside = pair.radius * pair.radius - lengthSquared(toSphere - closing * along);
        time = clamp(along - sqrt(max(inside, 0.0F) * perSquare), 0.0F, 1.0F);
    }

    /// The plane between them at that time. Their nearest plane at the start would stop two who only pass.
    [[nodiscard]] THRONG_INLINE PairPlane plane(const SolidPair& pair, const Float3& closing,
                                                const PairPlane& nearest, Mask lanes) const {
        const Float3 normal = normalized(pair.betweenAxes(pair.offset - closing * time));
        const Float gap = dot(normal, pair.offset) - abs(normal.z) * pair.halfAxis - pair.radius;
        lanes &= gap >= 0.0F;
        return {select(lanes, normal, nearest.normal), select(lanes, gap, nearest.gap)};
    }
};

}  // namespace throng::simd::THRONG_ISA
