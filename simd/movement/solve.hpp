// The full path of a move: one character against the triangles around it, a triangle to a lane.
#pragma once

#include "simd/movement/free_region.hpp"

namespace throng::simd::THRONG_ISA {

/// A substep that a character's region did not cover.
struct MoveRequest {
    Vec3 move;  ///< horizontal for a walker
    Vec2 airControl;
    float seconds;
};

THRONG_INLINE Vec2 headingOf(Vec2 move) {
    return lengthSquared(move) > 1e-12F ? normalized(move) : Vec2{1, 0};
}

/// A box that should serve all of a move's sweeps, a step, the floor probe and the next region. It is a
/// guess: a query that leaves it gathers afresh.
THRONG_INLINE Box expectedReach(const MotionType& type, const MotionBlock& block, int lane, Vec3 move) {
    const Capsule capsule = capsuleAt(get(block.feet, lane), block.halfHeight[lane], type.tuning.radius);
    const float horizon = block.horizon[lane];
    // A slide may head off to either side.
    const float aside = min(length(move), kLongestFlight) / 2;
    if (aside == kLongestFlight / 2) return capsule.bounds(0);  // it will be cut into parts
    if ((block.flags[lane] & kFalling) != 0) {
        return capsule.bounds(kGreatestGap + 2 * kSkin + max(horizon, aside)).swept(move);
    }
    const Vec3 floorNormal = get(block.floorNormal, lane);
    const Box path = capsule.bounds(2 * kSkin).swept(alongFloor(horizontal(move), floorNormal, true));
    const Box region = FloorRegionFinder::extent(floorNormal, headingOf(horizontal(move)), horizon);
    const Box sides = Box{}.grown({aside, aside, type.tuning.stepHeight + 2 * kGreatestGap});
    return {path.low + min(region.low, sides.low), path.high + max(region.high, sides.high)};
}

class MoveSolver {
public:
    THRONG_INLINE MoveSolver(Surroundings& surroundings, const MotionType& type, MotionBlock& block, int lane,
                             bool cacheContacts)
        : body_(surroundings, type, block, lane),
          block_(block),
          lane_(lane),
          cacheContacts_(cacheContacts),
          horizon_(block.horizon[lane]) {}

    /// Returns the seconds that a change of mode left unused.
    THRONG_INLINE float solve(const MoveRequest& request, TriangleSearch& search) {
        body_.surroundings.adopt(search);
        const float secondsLeft = body_.falling ? fall(request) : walk(request);
        body_.storeAll(block_, lane_);
        block_.regionKind[lane_] = region_.kind;
        set(block_.regionOrigin, lane_, body_.feet);
        block_.regionAhead.x[lane_] = region_.ahead.x;
        block_.regionAhead.y[lane_] = region_.ahead.y;
        block_.regionRadius[lane_] = region_.radius;
        block_.horizon[lane_] = horizon_;
        return secondsLeft;
    }

    [[nodiscard]] THRONG_INLINE bool trapped() const { return body_.trapped; }

private:
    static constexpr float kLeastHorizon = 24;
    static constexpr float kGreatestHorizon = 512;
    /// Past this many triangles, looking further costs more than it saves.
    static constexpr int kCrowdedTriangles = 48;

    THRONG_INLINE float walk(const MoveRequest& request) {
        const Vec2 move = horizontal(request.move);
        const float distance = length(move);
        const Pose start = body_.pose();
        const Walk walk(body_, move, request.seconds);
        if (!cacheContacts_) return walk.secondsLeft;

        const bool unmoved = body_.feet == start.feet && body_.moved == start.moved &&
                             body_.floorNormal == start.floorNormal && body_.floorHeight == start.floorHeight;
        if (unmoved && walk.repeatable && body_.velocity == Vec3{0, 0, 0} &&
            (body_.blocked || distance == 0)) {
            region_ = {kRestRegion, move};
        } else if (body_.blocked || body_.falling || body_.trapped) {
            horizon_ = 0;
        } else if (walk.onSameFloor) {
            if (horizon_ > 0) region_ = FloorRegionFinder::run(body_, walk.floor, headingOf(move), horizon_);
            adaptHorizon(distance);
        }
        return walk.secondsLeft;
    }

    THRONG_INLINE float fall(const MoveRequest& request) {
        const Fall fall(body_, request.move, request.airControl, request.seconds);
        if (!cacheContacts_ || body_.blocked) {
            horizon_ = 0;
            return fall.secondsLeft;
        }
        if (horizon_ > 0) region_ = findAirRegion(body_.surroundings, body_.capsule(), horizon_);
        adaptHorizon(length(request.move));
        return 0;
    }

    /// Looks further in the open, and less far where regions come out short or triangles are dense.
    THRONG_INLINE void adaptHorizon(float distance) {
        const bool crowded = body_.surroundings.triangleCount() > kCrowdedTriangles;
        const float wanted = min(2 * region_.reach, crowded ? 0.75F * horizon_ : kInfinity);
        horizon_ = clamp(max(wanted, max(horizon_ / 2, 4 * distance)), kLeastHorizon, kGreatestHorizon);
    }

    Body body_;
    MotionBlock& block_;
    int lane_;
    bool cacheContacts_;
    float horizon_;  ///< 0: seek no region this time
    Region region_;
};

}  // namespace throng::simd::THRONG_ISA
