// An upright capsule, the margins it keeps from the level, and its distance to triangles.
#pragma once

#include "simd/collision/triangles.hpp"

namespace throng::simd::THRONG_ISA {

// Margins beyond the capsule's radius, in cm. Each lies inside the one before, by far more than float
// noise, so that what one query allows the next does not trip over.
inline constexpr float kSkin = 0.1F;            ///< where a sweep stops
inline constexpr float kFaceMargin = 0.09F;     ///< where it notices a face
inline constexpr float kEdgeMargin = 0.08F;     ///< and an edge: later, so seams in a wall never catch
inline constexpr float kOverlapMargin = 0.06F;  ///< nearer than this, the capsule is pushed out
inline constexpr float kFloorMargin = 0.05F;    ///< the floor probe, which so clears the walls beside it

struct Capsule {
    Vec3 center;
    float halfAxis;  ///< from the centre to the centre of a cap
    float radius;

    [[nodiscard]] THRONG_INLINE Vec3 lowerCenter() const { return {center.x, center.y, center.z - halfAxis}; }
    [[nodiscard]] THRONG_INLINE Box bounds(float margin) const {
        const float reach = radius + margin;
        return Box{center, center}.grown({reach, reach, reach + halfAxis});
    }
};

/// How a capsule's axis stands to the triangles' planes.
struct PlaneApproach {
    Float side;       ///< the centre's signed distance
    Float axisReach;  ///< how much nearer than the centre the nearer end is
    Float distance;   ///< of the nearer end; negative if the axis crosses the plane

    THRONG_INLINE PlaneApproach(const Triangles& triangles, const Float3& center, float halfAxis)
        : side(triangles.planeDistance(center)),
          axisReach(triangles.normal.z * halfAxis),
          distance(abs(side) - axisReach) {}

    /// The whole axis is equally near an upright wall. Its centre then stands for it, so a face contact
    /// with such a wall means that the wall is at least that tall.
    [[nodiscard]] THRONG_INLINE Mask parallel() const { return axisReach < 0.002F; }
};

/// Each triangle's nearest approach to an axis.
struct Nearest {
    Float distance;  ///< negative where the axis pierces the face
    Float3 normal;   ///< from the triangle toward the axis
    Float height;    ///< Z of the triangle's nearest point
    Mask onFace;
};

namespace nearest {

struct OnEdge {
    Float3 toAxis;
    Float distanceSquared;
    Float height;  ///< above the capsule's centre
};

/// The ends are relative to the capsule's centre.
THRONG_INLINE OnEdge onEdge(const Float3& from, const Float3& to, float halfAxis) {
    const Float3 edge = to - from;
    const Float flatSquared = lengthSquared(horizontal(edge));
    const Float flatDot = dot(horizontal(from), horizontal(edge));
    // Where the edge passes the axis's line; an upright edge is taken at its top. Then onto the axis, back
    // onto the edge and onto the axis again, which for two segments is exact.
    const Float passing = clamp((edge.z * 1e-9F - flatDot) / max(flatSquared, kTiny), 0.0F, 1.0F);
    const Float axisZ = clamp(from.z + edge.z * passing, -halfAxis, halfAxis);
    const Float along = ((axisZ - from.z) * edge.z - flatDot) / max(flatSquared + edge.z * edge.z, kTiny);
    const Float3 point = from + edge * clamp(along, 0.0F, 1.0F);
    const Float3 toAxis = {-point.x, -point.y, clamp(point.z, -halfAxis, halfAxis) - point.z};
    return {toAxis, lengthSquared(toAxis), point.z};
}

THRONG_INLINE OnEdge nearer(const OnEdge& a, const OnEdge& b) {
    const Mask first = a.distanceSquared <= b.distanceSquared;
    return {select(first, a.toAxis, b.toAxis), min(a.distanceSquared, b.distanceSquared),
            select(first, a.height, b.height)};
}

}  // namespace nearest

THRONG_NOINLINE inline Nearest nearestPoints(const Triangles& triangles, const Float3& center,
                                             float halfAxis) {
    const Float3 a = triangles.a - center, b = triangles.b - center, c = triangles.c - center;
    const nearest::OnEdge edge =
        nearer(nearer(nearest::onEdge(a, b, halfAxis), nearest::onEdge(b, c, halfAxis)),
               nearest::onEdge(c, a, halfAxis));
    const Float edgeDistance = sqrt(edge.distanceSquared);

    const PlaneApproach plane(triangles, center, halfAxis);
    const Float3 faceNormal = flipSign(triangles.normal, plane.side);
    const Float crossing = clamp(-plane.side / max(triangles.normal.z, kTiny), -halfAxis, halfAxis);
    const Float axisZ = center.z + select(plane.parallel(), 0.0F, crossing);
    const Mask onFace = triangles.faces({center.x, center.y, axisZ});
    return {
        select(onFace, plane.distance, edgeDistance),
        select(onFace | (edgeDistance < 1e-3F), faceNormal, edge.toAxis * (1.0F / max(edgeDistance, kTiny))),
        select(onFace, axisZ - faceNormal.z * max(plane.distance, 0.0F), center.z + edge.height), onFace};
}

/// The least of many lanes' scores, with ties going to the least key.
struct Contest {
    float score;
    std::int32_t key = 0;

    /// Returns the lane that now leads, or -1 if none of these does. A lane must beat the opening score.
    THRONG_INLINE int enter(Mask entrants, Float scores, Int keys) {
        int leader = -1;
        std::uint32_t lanes = bits(entrants & (scores <= score));
        if (lanes == 0) return leader;
        const Spilled laneScores(scores);
        const Spilled laneKeys(keys);
        while (lanes != 0) {
            const int lane = popLane(lanes);
            if (laneScores[lane] < score || (laneScores[lane] == score && laneKeys[lane] < key)) {
                score = laneScores[lane];
                key = laneKeys[lane];
                leader = lane;
            }
        }
        return leader;
    }
};

}  // namespace throng::simd::THRONG_ISA
