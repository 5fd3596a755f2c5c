// Searches for the nearest place where a capsule fits, when the faces that cut it leave no simple way out.
#pragma once

#include "simd/movement/slide_move.hpp"

namespace throng::simd::THRONG_ISA {

/// Tries a few dozen directions. Along each it finds where the capsule first overlaps nothing, and slides it
/// from there back toward its start.
class ClearPlaceSearch {
public:
    enum Rule : std::uint8_t {
        kSameSide,  ///< its centre crosses nothing on the way
        kOpenAir,   ///< through anything, to a place that is not buried
        kAnywhere,
    };

    /// Moves the body there. Returns false, having changed nothing, if there is none within `range`.
    THRONG_NOINLINE static bool run(Body& body, Rule rule, float range) {
        ClearPlaceSearch search(body, rule, range);
        const ContactPlanes planes = findContactPlanes(body.nearby, body.capsule(), kGreatestGap);
        for (int i = 0; i < min(planes.count, kLeadingPlanes); ++i) {
            search.tryBothWays(planes.normals[i]);
            for (int j = 0; j < i; ++j) search.tryBothWays(cross(planes.normals[i], planes.normals[j]));
        }
        // Half of the 26 directions to a cell's neighbours.
        for (int cell = 26; cell > 13; --cell) {
            const int x = cell % 3 - 1, y = cell / 3 % 3 - 1, z = cell / 9 - 1;
            search.tryBothWays({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
        }
        if (!search.found_) return false;
        body.shift(search.way_);
        body.keepNearAnchor();
        return true;
    }

private:
    static constexpr int kLeadingPlanes = 4;
    static constexpr int kMaxHollows = 4;
    static constexpr int kMaxRounds = 24;
    static constexpr int kMaxIterations = 12;
    /// Sliding back shortens a way, so one this many times the best may still win.
    static constexpr float kSlack = 1.3F;

    THRONG_INLINE ClearPlaceSearch(Body& body, Rule rule, float range)
        : body_(body), rule_(rule), best_(range) {}

    void tryBothWays(Vec3 direction) {
        if (lengthSquared(direction) < 1e-4F) return;
        tryDirection(normalized(direction));
        tryDirection(normalized(direction) * -1.0F);
    }

    /// A capsule fits inside a large solid too, so the search goes on past places that the rule forbids.
    THRONG_NOINLINE void tryDirection(Vec3 direction) {
        const float limit = kSlack * best_;
        float distance = 0;
        for (int hollows = 0; hollows < kMaxHollows; ++hollows) {
            distance = firstClearDistance(direction, distance, limit);
            if (distance == kInfinity || tryPlace(direction * distance) || rule_ != kOpenAir) return;
            Capsule capsule = body_.capsule();
            capsule.center = capsule.center + direction * distance;
            const SweepResult hit = Sweep::run(body_.nearby, capsule, direction * (limit - distance));
            if (!hit.blocked) return;
            distance += (limit - distance) * hit.fraction + 1;
        }
    }

    /// Returns whether the rule allows the place.
    THRONG_INLINE bool tryPlace(Vec3 offset) {
        Body trial = body_;
        trial.shift(offset);
        const SlideMove back(trial, offset * -1.0F, SlideMove::kShoved);
        body_.nearby.moveTo(body_.anchor, body_.layers);
        const Vec3 way = offset + back.travelled;
        if (!isAllowed(way)) return false;
        if (length(way) > best_ - kSkin) return true;
        found_ = true;
        best_ = length(way);
        way_ = way;
        return true;
    }

    [[nodiscard]] THRONG_INLINE bool isAllowed(Vec3 way) const {
        NearbyTriangles& level = body_.nearby;
        const Vec3 center = body_.capsule().center;
        if (rule_ != kSameSide) return rule_ == kAnywhere || !isBuried(level, center + way);
        // Through no gap much narrower than the one that it is in.
        const ContactPlanes nearest = findContactPlanes(level, {center, 0, 0}, body_.radius);
        const float room = nearest.count > 0 ? nearest.gaps[0] : body_.radius;
        return !Sweep::run(level, {center, 0, room / 2}, way).blocked;
    }

    /// From `distance` on. Infinite if that is beyond `limit`.
    [[nodiscard]] THRONG_INLINE float firstClearDistance(Vec3 direction, float distance, float limit) const {
        for (int round = 0; round < kMaxRounds && distance <= limit; ++round) {
            Capsule capsule = body_.capsule();
            capsule.center = capsule.center + direction * distance;
            const Box box = capsule.bounds(kSkin);
            float exit = distance;
            body_.nearby.forEach(box, [&](const Triangles& triangles) {
                Mask cuts = triangles.touch(box);
                if (none(cuts) || exit == kInfinity) return;
                cuts &= nearestPoints(triangles, broadcast(capsule.center), capsule.halfAxis).distance <
                        capsule.radius + kSkin;
                if (any(cuts)) exit = max(exit, exitDistance(triangles, cuts, direction, limit));
            });
            if (exit == distance) return distance;
            distance = exit;
        }
        return kInfinity;
    }

    /// Where the capsule has left all of these. The distance to a triangle is convex along a line, so
    /// Newton's method from the far end stays clear of it.
    [[nodiscard]] THRONG_NOINLINE float exitDistance(const Triangles& triangles, Mask lanes, Vec3 direction,
                                                     float limit) const {
        const Capsule capsule = body_.capsule();
        Float exit = limit;
        Mask live = lanes;
        for (int iteration = 0; iteration < kMaxIterations && any(live); ++iteration) {
            const Nearest nearest = nearestPoints(
                triangles, broadcast(capsule.center) + broadcast(direction) * exit, capsule.halfAxis);
            const Float gap = nearest.distance - (capsule.radius + kPushOutGap);
            if (iteration == 0 && any(live & (gap < 0.0F))) return kInfinity;
            const Float leaving = dot(nearest.normal, broadcast(direction));
            live &= (gap > 0.01F) & (leaving > 1e-3F);
            exit = select(live, exit - gap / max(leaving, 1e-3F), exit);
        }
        return reduceMax(select(lanes, exit, 0.0F));
    }

    Body& body_;
    Rule rule_;
    bool found_ = false;
    float best_;  ///< the length of `way_`, or the range
    Vec3 way_ = {0, 0, 0};
};

/// For one that was put into the level, or had a piece put around it. A level that is wound inside out is
/// buried all over, and then any clear place will do.
inline bool leaveSolid(Body& body) {
    return ClearPlaceSearch::run(body, ClearPlaceSearch::kOpenAir, kLongestPushOut) ||
           (isBuried(body.nearby, body.capsule().center) &&
            ClearPlaceSearch::run(body, ClearPlaceSearch::kAnywhere, kLongestPushOut));
}

}  // namespace throng::simd::THRONG_ISA
