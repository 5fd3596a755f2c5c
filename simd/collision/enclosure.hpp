// Whether a point is shut inside the level. Triangles collide on both sides, so only their winding tells.
#pragma once

#include "simd/collision/sweep.hpp"

namespace throng::simd::THRONG_ISA {

inline constexpr Vec3 kSideways[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};

/// The first triangle within 50 m along a unit vector, if any.
THRONG_INLINE SweepResult castRay(NearbyTriangles& nearby, Vec3 point, Vec3 direction) {
    return Sweep::run(nearby, {point, 0, 0}, direction * 5000.0F);
}

THRONG_INLINE bool isBackFace(const SweepResult& hit) { return hit.blocked && hit.fromBehind; }

inline int countBackFacesAround(NearbyTriangles& nearby, Vec3 point) {
    int count = 0;
    for (const Vec3 side : kSideways) count += isBackFace(castRay(nearby, point, side)) ? 1 : 0;
    return count;
}

/// Ground often runs on beneath a building. From in there, most directions end on the back of a face.
inline bool isInsideBuilding(NearbyTriangles& nearby, Vec3 point) {
    return isBackFace(castRay(nearby, point, {0, 0, 1})) && countBackFacesAround(nearby, point) >= 2;
}

/// Inside any solid, however wide, or under the level with nothing to fall onto.
inline bool isBuried(NearbyTriangles& nearby, Vec3 point) {
    const SweepResult above = castRay(nearby, point, {0, 0, 1});
    if (!above.blocked) return false;
    const SweepResult below = castRay(nearby, point, {0, 0, -1});
    if (!below.blocked || (above.fromBehind && below.fromBehind)) return true;
    return countBackFacesAround(nearby, point) >= (above.fromBehind || below.fromBehind ? 2 : 4);
}

/// Whether the point lies between the backs of two faces of the piece, along two axes at least: doors and
/// walls often have no underside.
inline bool isInsidePiece(NearbyTriangles& nearby, Vec3 point, std::int32_t piece) {
    constexpr Vec3 kAxes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const LevelView whole = nearby.level();
    nearby.setLevel({whole.nodes, whole.pieces, piece, false});
    int count = 0;
    for (const Vec3 axis : kAxes) {
        if (isBackFace(castRay(nearby, point, axis)) && isBackFace(castRay(nearby, point, axis * -1.0F)))
            ++count;
    }
    nearby.setLevel(whole);
    return count >= 2;
}

/// Whether test(index) holds for any piece whose bounds are near the point, which is in the world's axes.
template <class Test>
THRONG_INLINE bool anyPieceAround(const LevelView& level, Vec3 anchor, Vec3 offset, const Test& test) {
    const double point[3] = {static_cast<double>(anchor.x) + offset.x,
                             static_cast<double>(anchor.y) + offset.y,
                             static_cast<double>(anchor.z) + offset.z};
    TreeWalk walk;
    for (walk.start(level.nodes, point, point); !walk.done();) {
        std::int32_t pieces[2 * kTreeFanout];
        const int count = walk.descend(pieces, kTreeFanout);
        for (int i = 0; i < count; ++i) {
            if (test(pieces[i])) return true;
        }
    }
    return false;
}

/// Whether this one piece is all that can be seen from the point, above and on every side, and from behind.
inline bool isShutInBy(NearbyTriangles& nearby, Vec3 point, PlacementTag placement) {
    const auto endsInside = [&](Vec3 direction) {
        const SweepResult hit = castRay(nearby, point, direction);
        return isBackFace(hit) && hit.placement == placement;
    };
    bool inside = endsInside({0, 0, 1});
    for (const Vec3 side : kSideways) inside = inside && endsInside(side);
    return inside;
}

}  // namespace throng::simd::THRONG_ISA
