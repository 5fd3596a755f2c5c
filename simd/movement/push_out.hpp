// Frees a capsule that overlaps the level.
#pragma once

#include "simd/movement/body.hpp"

namespace throng::simd::THRONG_ISA {

inline constexpr float kPushOutGap = 0.125F;
inline constexpr float kLongestPushOut = 500;

/// Finds the shortest move that clears every plane, by Hildreth's method. Returns whether there is one.
inline bool findWayOut(const ContactPlanes& planes, Vec3& push) {
    float pressures[ContactPlanes::kCapacity] = {};
    push = {0, 0, 0};
    for (int pass = 0; pass < 200; ++pass) {
        float largestChange = 0;
        for (int i = 0; i < planes.count; ++i) {
            const float lacking = kPushOutGap - planes.gaps[i] - dot(planes.normals[i], push);
            const float change = max(lacking, -pressures[i]);
            pressures[i] += change;
            push = push + planes.normals[i] * change;
            largestChange = max(largestChange, abs(change));
        }
        if (largestChange < 0.002F) return lengthSquared(push) <= kLongestPushOut * kLongestPushOut;
    }
    return false;
}

/// Stays on the near side of every triangle if it can. Sets `trapped` if no way out is found.
THRONG_NOINLINE inline void pushOut(Body& body) {
    const float radius = body.tuning.radius;
    const Pose start = body.pose();
    float range = kGreatestGap;
    bool mayPassThrough = true;
    for (int attempt = 0; attempt < 8; ++attempt) {
        ContactPlanes planes = findContactPlanes(body.surroundings, body.capsule(), range);
        if (planes.count == 0 || planes.gaps[0] >= kOverlapMargin) return;

        Vec3 push;
        if (!findWayOut(planes, push)) {
            // With its axis nearly on a face it is inside something thin, not between two things: it
            // leaves through that face.
            if (!mayPassThrough || planes.gaps[0] > -radius / 2) break;
            mayPassThrough = false;
            body.shift(planes.normals[0] * -(planes.gaps[0] + 2 * radius + kPushOutGap));
            continue;
        }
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
