// Frees a capsule that overlaps the level.
#pragma once

#include "simd/collision/enclosure.hpp"
#include "simd/movement/body.hpp"

namespace throng::simd::THRONG_ISA {

inline constexpr float kPushOutGap = 0.125F;
inline constexpr float kLongestPushOut = 500;

/// Finds the shortest move that clears every plane, by Hildreth's method. Returns whether there is one.
/// With some compliance the planes yield, and there always is.
inline bool findWayOut(const ContactPlanes& planes, Vec3& push, float compliance = 0) {
    float pressures[ContactPlanes::kCapacity] = {};
    push = {0, 0, 0};
    for (int pass = 0; pass < 200; ++pass) {
        float largestChange = 0;
        for (int i = 0; i < planes.count; ++i) {
            const float lacking = kPushOutGap - planes.gaps[i] - dot(planes.normals[i], push);
            const float change = max((lacking - compliance * pressures[i]) / (1 + compliance), -pressures[i]);
            pressures[i] += change;
            push = push + planes.normals[i] * change;
            largestChange = max(largestChange, abs(change));
        }
        if (largestChange < 0.002F) return lengthSquared(push) <= kLongestPushOut * kLongestPushOut;
    }
    return false;
}

/// A centre this near a face, in cm, was driven there by something that left it no room.
inline constexpr float kPinnedGap = kCenterRadius + 2 * kSkin;

THRONG_INLINE bool isPinned(Body& body, PlacementTag ignored = 0) {
    return findContactPlanes(body.nearby, {body.capsule().center, 0, 0}, kPinnedGap, ignored).count > 0;
}

/// Whether one piece has closed flush with another, or gone on into it, and so has the centre inside it. The
/// character then waits against the other until the piece draws back.
THRONG_NOINLINE inline bool isOverrun(Body& body) {
    if (!isPinned(body)) return false;
    const Vec3 center = body.capsule().center;
    const LevelView level = body.nearby.level();
    return anyPieceAround(level, body.anchor, body.nearby.frame().toWorld(center), [&](std::int32_t piece) {
        return isPinned(body, level.pieces[piece].tag) && isInsidePiece(body.nearby, center, piece);
    });
}

/// Whether the near side of these overlaps is the inside of a solid. Feet that only touch a floor say nothing
/// of that, and need no rays: it is how most characters are placed.
THRONG_INLINE bool isOnWrongSide(Body& body, const ContactPlanes& planes) {
    if (planes.gaps[0] < kPinnedGap - body.radius && isOverrun(body)) return true;
    if (!body.mayBeBuried) return false;
    bool onlyTouchesFloor = planes.gaps[0] > -2 * kGreatestGap;
    for (int i = 0; i < planes.count; ++i)
        onlyTouchesFloor &= planes.gaps[i] >= kOverlapMargin || planes.normals[i].z >= body.tuning.walkableZ;
    return !onlyTouchesFloor && isBuried(body.nearby, body.capsule().center);
}

/// Stays on the near side of every triangle. Sets `trapped`, having changed nothing else, if it finds no way
/// out.
THRONG_NOINLINE inline void pushOut(Body& body) {
    if (body.trapped) return;
    const Pose start = body.pose();
    float range = kGreatestGap;
    for (int attempt = 0; attempt < 8; ++attempt) {
        const ContactPlanes planes = findContactPlanes(body.nearby, body.capsule(), range);
        if (planes.count == 0 || planes.gaps[0] >= kOverlapMargin) return;

        Vec3 push;
        if ((attempt == 0 && isOnWrongSide(body, planes)) || !findWayOut(planes, push)) break;
        // Out of a floor it goes straight up where it can, or it would slip downhill.
        if (planes.normals[0].z >= body.tuning.walkableZ) {
            const Vec3 lift = {0, 0, (kPushOutGap - planes.gaps[0]) / planes.normals[0].z};
            bool clearsAll = true;
            for (int i = 1; i < planes.count; ++i)
                clearsAll &= planes.gaps[i] + dot(planes.normals[i], lift) >= kSkin;
            if (clearsAll) push = lift;
        }
        // The planes vouch only for a move within their range.
        if (length(push) + kSkin > range) {
            range = 1.5F * length(push) + kGreatestGap;
            continue;
        }
        // There may be more planes than are listed.
        if (Sweep::run(body.nearby, {body.capsule().center, 0, 0}, push).blocked) break;
        body.shift(push);
    }
    body.pose() = start;
    body.trapped = true;
}

/// Moves as far as the level allows. The first overlap that it starts in while `mayPushOut` is cleared first.
THRONG_INLINE SweepResult sweepFromClear(Body& body, Vec3 move, bool& mayPushOut) {
    const Pose start = body.pose();
    const SweepResult hit = body.sweep(move);
    if (!hit.startedOverlapping || !mayPushOut) return hit;
    mayPushOut = false;
    body.pose() = start;
    pushOut(body);
    return body.sweep(move);
}

}  // namespace throng::simd::THRONG_ISA
