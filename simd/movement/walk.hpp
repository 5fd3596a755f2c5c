// A walker's move against the level: along the floor, over steps, along walls, and down onto the floor.
#pragma once

#include "simd/movement/footing.hpp"
#include "simd/movement/push_out.hpp"
#include "simd/movement/velocity.hpp"

namespace throng::simd::THRONG_ISA {

/// A longer move finds its floor on the way as well, in cm.
inline constexpr float kLongestStride = 64;
/// Lets a step of exactly the step height pass, whatever the rounding.
inline constexpr float kStepTolerance = 0.06F;

class Walk {
public:
    static constexpr float kLeastLegSquared = 1e-10F;

    /// The move is horizontal, and takes `seconds`.
    THRONG_INLINE Walk(Body& body, Vec2 move, float seconds) : body_(body) {
        const int strides = partsOf(lengthSquared(move), kLongestStride);
        const float share = 1.0F / static_cast<float>(strides);
        const Vec2 stride = move * share;
        Vec2 travelled = {0, 0};
        int taken = 0;
        while (taken < strides && !body_.falling) {
            const Path path = body_.keepsFromLedges ? takeGuardedStride(stride, seconds * share)
                                                    : takeStride(stride, seconds * share);
            ++taken;
            travelled = travelled + path.travelled;
            if (path.wallCount > 0) body_.blockBy(path.walls[path.wallCount - 1]);
            metOneWall = path.wallCount == 1 && ledgeCount_ == 0;
            if (path.wallCount > ledgeCount_) body_.noteHit(body_.blockNormal, path.wallPlacement);
            if (body_.keepNearAnchor()) repeatable = onSameFloor = false;
            if (path.wallCount > 0 && lengthSquared(path.travelled) == 0 && !body_.falling) taken = strides;
        }
        secondsLeft = seconds * share * static_cast<float>(strides - taken);
        if (!body_.blocked) return;
        const Vec2 actual = travelled * (1.0F / (seconds - secondsLeft));
        body_.keepAchieved({actual.x, actual.y, 0});
    }

    float secondsLeft = 0;     ///< for falling, if it left the floor early
    bool repeatable = true;    ///< the outcome depends on nothing but the pose and the move
    bool onSameFloor = false;  ///< `floor` is the face under its final pose
    bool metOneWall = false;   ///< in its last stride
    FloorResult floor;

private:
    static constexpr int kMaxLegs = 8;
    static constexpr int kMaxLedges = 2;
    static constexpr int kMaxWalls = kMaxLegs + kMaxLedges;
    /// A step must carry the floor probe over the edge, even from rest at a high tick rate.
    static constexpr float kLeastStepAdvance = kSkin - kFloorMargin + 0.02F;

    /// A stride's way along the floor, before it comes down.
    struct Path {
        Vec2 travelled = {0, 0};
        Vec3 plane;    ///< the normal of the floor being followed
        float floorZ;  ///< of the contact with that floor
        float lift = 0;
        bool onTangent;       ///< `plane` only touches an edge, and so rises where the floor may not
        float overshoot = 0;  ///< the height gained on such planes
        Vec2 stepOutward;     ///< from the last thing that it rose to clear
        float stepAt;         ///< `travelled` along that direction when it rose
        bool metOverlap = false;
        int wallCount = 0;
        Vec3 walls[kMaxWalls];
        PlacementTag wallPlacement = 0;  ///< of the last

        THRONG_INLINE void addWall(const SweepResult& hit) {
            walls[wallCount++] = hit.normal;
            wallPlacement = hit.placement;
        }
    };

    /// A stride that would end over a drop is taken again with the ledge as a wall, or toward the edge that
    /// it climbs.
    THRONG_NOINLINE Path takeGuardedStride(Vec2 move, float seconds) {
        const Pose start = body_.pose();
        for (ledgeCount_ = 0;; ++ledgeCount_) {
            Path path = takeStride(move, seconds);
            Vec2 outward;
            if (ledgeCount_ == 0 && climbsAlongLedge(body_, floor, path.travelled, outward)) {
                body_.pose() = start;
                repeatable = false;
                move = outward * dot(move, outward);
                path = takeStride(move, seconds);
            }
            if (!leavesLedge(body_, floor, path.travelled, outward)) return path;
            if (ledgeCount_ == 0 && body_.falling && !standsAt(start, seconds)) return path;
            body_.pose() = start;
            body_.falling = onSameFloor = repeatable = false;
            const Vec3 ledge = {-outward.x, -outward.y, 0};
            if (ledgeCount_ == kMaxLedges) {
                path.travelled = {0, 0};
                return path;
            }
            ledges_[ledgeCount_] = ledge;
        }
    }

    /// For one who is falling, and goes on doing so if it had already lost its floor there.
    THRONG_INLINE bool standsAt(const Pose& start, float seconds) {
        const Pose end = body_.pose();
        body_.pose() = start;
        body_.falling = false;
        takeStride({0, 0}, seconds);
        body_.pose() = end;
        return !body_.falling;
    }

    THRONG_NOINLINE Path takeStride(Vec2 move, float seconds) {
        Pose start = body_.pose();
        Path path = follow(move, true);
        if (path.metOverlap) {
            body_.pose() = start;
            pushOut(body_);
            body_.floorHeight -= body_.feet.z - start.feet.z;
            repeatable = false;
            start = body_.pose();
            path = follow(move, true);
        }
        probeAfter(path);
        if (path.lift > 0 && !isGoodStep(path)) {
            body_.pose() = start;
            path = follow(move, false);
            probeAfter(path);
        }
        comeDown(path, seconds);
        return path;
    }

    THRONG_NOINLINE Path follow(Vec2 move, bool mayStep) {
        Path path;
        path.plane = body_.floorNormal;
        path.onTangent = body_.onEdge;
        path.floorZ = body_.feet.z + body_.floorHeight;
        Vec2 desired = move;  // what is left, before walls turn it
        Vec2 leg = move;
        if (ledgeCount_ > 0) {
            for (int i = 0; i < ledgeCount_; ++i) path.walls[path.wallCount++] = ledges_[i];
            leg = turnAlongWalls(desired, path);
        }
        for (int legs = 0; legs < kMaxLegs; ++legs) {
            const Vec3 bent = alongFloor(leg, path.plane, body_.tuning.keepsHorizontalSpeed != 0);
            const SweepResult hit = body_.sweep(bent);
            path.metOverlap |= hit.startedOverlapping;
            path.travelled = path.travelled + leg * hit.fraction;
            (path.onTangent && bent.z > 0 ? path.overshoot : path.floorZ) += bent.z * hit.fraction;
            if (!hit.blocked) break;
            desired = desired * (1 - hit.fraction);

            if (isRamp(hit, path)) {
                path.plane = hit.normal;
                path.onTangent = !hit.onFace;
                if (path.lift == 0) path.floorZ = hit.height;
            } else if (mayStep && isStep(hit, path)) {
                const Vec2 outward = normalized(horizontal(hit.normal));
                const Vec2 rest = leg * (1 - hit.fraction);
                const float lacking = max(kLeastStepAdvance + dot(rest, outward), 0.0F);
                // With too little of the move left, the step waits for the next one and costs no speed.
                if (lacking > 0 && lengthSquared(rest) < 1 && lengthSquared(path.travelled) > 0) break;
                if (liftOver(hit, outward, path)) {
                    desired = desired - outward * lacking;
                } else {
                    path.addWall(hit);
                }
            } else {
                path.addWall(hit);
            }
            leg = turnAlongWalls(desired, path);
            if (lengthSquared(leg) < kLeastLegSquared) break;
        }
        return path;
    }

    [[nodiscard]] THRONG_INLINE float highestStep(const Path& path) const {
        return path.floorZ + body_.tuning.stepHeight + kStepTolerance;
    }

    [[nodiscard]] THRONG_INLINE bool isRamp(const SweepResult& hit, const Path& path) const {
        return hit.normal.z >= body_.tuning.walkableZ &&
               ((hit.onFace && path.lift == 0) || hit.height <= highestStep(path));
    }

    [[nodiscard]] THRONG_INLINE bool isStep(const SweepResult& hit, const Path& path) const {
        return hit.normal.z > -0.01F && topOf(hit) <= highestStep(path);
    }

    /// Rises just enough to clear what was hit, so that a sill under a low lintel can be crossed.
    THRONG_INLINE bool liftOver(const SweepResult& hit, Vec2 outward, Path& path) {
        const float needed = max(topOf(hit) + kGreatestGap - body_.feet.z, 0.0F);
        const float risen = needed * body_.sweep({0, 0, needed}).fraction;
        if (risen == 0) return false;
        path.lift += risen;
        path.stepOutward = outward;
        path.stepAt = dot(path.travelled, outward);
        return true;
    }

    /// Each wall acts as its trace in the floor's plane, so a steep slope never lifts a walker.
    THRONG_INLINE static Vec2 turnAlongWalls(Vec2 desired, const Path& path) {
        Vec2 traces[kMaxWalls];
        for (int i = 0; i < path.wallCount; ++i) {
            const Vec3 wall = path.walls[i];
            traces[i] = normalized(horizontal(wall) - horizontal(path.plane) * (wall.z / path.plane.z));
        }
        return slide(desired, traces, path.wallCount);
    }

    THRONG_INLINE void probeAfter(const Path& path) {
        const float highest = highestStep(path);
        floor = body_.probeFloor(path.lift + path.overshoot + body_.tuning.stepHeight + kGreatestGap, highest,
                                 path.lift > 0 ? highest : kInfinity);
    }

    /// A step may not end on something too high or too steep. Nor may it merely eat into the skin, which
    /// push-out would undo, over and over.
    [[nodiscard]] THRONG_INLINE bool isGoodStep(const Path& path) const {
        if (roomBelow(floor) < floor.gap - kHoverGap - 0.01F) return false;
        const float advance = path.stepAt - dot(path.travelled, path.stepOutward);
        return advance >= kLeastStepAdvance - 0.005F ||
               (floor.gap < kInfinity && floor.gap < path.lift + kLeastGap);
    }

    THRONG_INLINE void comeDown(const Path& path, float seconds) {
        onSameFloor = isSameFloor(body_, floor);
        if (onSameFloor) return;
        const float distance = length(path.travelled);
        // A capsule sinks as it rolls off a ledge, so the depth of the drop is measured from the ledge.
        if (floor.gap < kInfinity && floor.height < path.floorZ - body_.tuning.stepHeight - kGreatestGap &&
            floor.gap - path.lift - path.overshoot > distance + kGreatestGap) {
            floor.gap = kInfinity;
        }
        const float before = body_.feet.z;
        if (floor.gap < kInfinity && hoverOver(body_, floor)) {
            floor.gap += body_.feet.z - before;
            onSameFloor = isSameFloor(body_, floor);
            return;
        }
        repeatable = false;
        body_.falling = !restOnObstacle(body_, floor, max(body_.tuning.maxSpeed * seconds - distance, 0.0F));
    }

    Body& body_;
    int ledgeCount_ = 0;
    Vec3 ledges_[kMaxLedges];
};

}  // namespace throng::simd::THRONG_ISA
