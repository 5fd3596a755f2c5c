// The full path of a move: one character against the triangles around it, a triangle to a lane.
#pragma once

#include "simd/movement/fall.hpp"
#include "simd/movement/kernels.hpp"
#include "simd/movement/lane_boxes.hpp"
#include "simd/movement/trapped.hpp"
#include "simd/movement/wall_slide.hpp"

namespace throng::simd::THRONG_ISA {

/// A substep that a character's region did not cover.
struct MoveRequest {
    Vec3 move;  ///< horizontal for a walker
    Vec2 airControl;
    Vec3 added;  ///< a velocity that is in the move but is not its own
    float seconds;
    float depth;  ///< of a swimmer; see Medium
    bool isFar;   ///< its level of detail
};

/// Where a solver notes what it met.
struct Notes {
    std::int32_t& news;
    Impact& landing;
    Impact& hit;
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
    if ((block.flags[lane] & kOffGround) != 0) {
        return capsule.bounds(kGreatestGap + 2 * kSkin + max(horizon, aside)).swept(move);
    }
    const Vec3 floorNormal = get(block.floorNormal, lane);
    const Vec3 bent = alongFloor(horizontal(move), floorNormal, true);
    Vec2 way = horizontal(move);
    if ((block.flags[lane] & kBlocked) != 0) {
        const Vec2 wall = horizontal(get(block.blockNormal, lane));
        way = way - wall * min(dot(way, wall), 0.0F);
    }
    const Box region = regionExtent(floorNormal, headingOf(way), horizon);
    if ((block.flags[lane] & kNavWalks) != 0) {
        const Vec3 feet = get(block.feet, lane);
        const float height = NavWalk::verticalReach(type.tuning) + type.tuning.stepHeight;
        return Box{feet + region.low, feet + region.high}.swept(bent).grown({2, 2, height});
    }
    const Box path = capsule.bounds(2 * kSkin).swept(bent);
    const Box sides = Box{}.grown({aside, aside, type.tuning.stepHeight + 2 * kGreatestGap});
    return {path.low + min(region.low, sides.low), path.high + max(region.high, sides.high)};
}

/// The same at the far level of detail, which seeks no region.
THRONG_INLINE Box expectedFarReach(const MotionType& type, const MotionBlock& block, int lane, Vec3 move) {
    if ((block.flags[lane] & kOffGround) != 0 || lengthSquared(move) > kLongestClearMove * kLongestClearMove)
        return expectedReach(type, block, lane, move);
    Box box = capsuleAt(get(block.feet, lane), block.halfHeight[lane], type.tuning.radius)
                  .bounds(2 * kSkin)
                  .swept(alongFloor(horizontal(move), get(block.floorNormal, lane), true));
    box.low.z -= NavWalk::verticalReach(type.tuning) + kGreatestGap;
    return box;
}

/// Whether a piece may have been added or teleported where the capsule is.
THRONG_NOINLINE inline bool touchesNewPiece(const ChangeView& changes, const Body& body) {
    const Box bounds = body.nearby.frame().toWorld(body.capsule().bounds(0));
    const LaneBoxes box(broadcast(body.anchor), broadcast(bounds.low), broadcast(bounds.high));
    bool touches = false;
    box.forEachNear(changes.nodes, firstLanes(1), [&](std::int32_t index) {
        touches |= index >= changes.moverCount && any(box.touch(changes.boxes[index]));
    });
    return touches;
}

class MoveSolver {
public:
    THRONG_INLINE MoveSolver(const MoveArgs& args, NearbyTriangles& nearby, MotionBlock& block, int lane)
        : body_(nearby, args.types[block.type[lane]], block, lane),
          block_(block),
          lane_(lane),
          cacheContacts_(args.cacheContacts),
          horizon_(block.horizon[lane]) {
        body_.mayBeBuried = args.changes.everything ||
                            (args.changes.nodes != nullptr && touchesNewPiece(args.changes, body_));
    }

    /// Returns the seconds that a change of mode left unused.
    THRONG_INLINE float solve(const MoveRequest& request, TriangleSearch& search, const Notes& notes) {
        body_.nearby.adopt(search);
        const std::int32_t flags = block_.flags[lane_];
        const Vec3 approach = body_.velocity;
        float secondsLeft = 0;
        cacheContacts_ &= !request.isFar;
        if (body_.falling) {
            secondsLeft = fall(request, flags);
        } else if ((flags & kMovesIn3d) != 0) {
            move3d(request, flags);
        } else if (const Vec2 move = horizontal(request.move);
                   (flags & kNavWalks) != 0 ? !navWalk(move)
                                            : !request.isFar || !NavWalk(body_).walkIfClear(move)) {
            secondsLeft = walk(request);
        }
        if (body_.trapped) {
            moveTrapped(request, flags);
            secondsLeft = 0;
        }
        if ((flags & kFalling) != 0 && !body_.falling) noteLanding(request, approach, secondsLeft, notes);
        if (body_.hitPlacement != 0) noteHit(flags, approach, notes);
        body_.storePlace(block_, lane_);
        body_.storeFooting(block_, lane_);
        storeRegion(block_, lane_, region_, body_.feet);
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

        if (walk.repeatable && rests(start, distance)) {
            region_ = {kRestRegion, move};
        } else if (walk.metOneWall && walk.onSameFloor && !body_.trapped &&
                   mayCacheWall(body_, body_.blockNormal)) {
            renewWallRegion(walk.floor, request.seconds);
        } else if (body_.blocked || body_.falling || body_.trapped) {
            horizon_ = 0;
        } else if (walk.onSameFloor) {
            if (horizon_ > 0) region_ = FloorRegionFinder::run(body_, walk.floor, headingOf(move), horizon_);
            adaptHorizon(distance);
        }
        return walk.secondsLeft;
    }

    /// After a search that fails, the next move makes none.
    THRONG_INLINE void renewWallRegion(const FloorResult& floor, float seconds) {
        const Vec2 slide = horizontal(body_.velocity) * seconds;
        if (horizon_ > 0) region_ = WallRegionFinder::run(body_, floor, headingOf(slide), horizon_);
        if (horizon_ > 0 && region_.kind == kNoRegion) {
            horizon_ = 0;
        } else {
            adaptHorizon(length(slide));
        }
    }

    /// Returns false if it must walk as a whole capsule this time.
    THRONG_NOINLINE bool navWalk(Vec2 move) {
        const Pose start = body_.pose();
        NavWalk walk(body_);
        if (!walk.walk(move))
            return cacheContacts_ = false;  // a capsule's region proves nothing about its centre
        if (!cacheContacts_) return true;
        if (rests(start, length(move))) {
            region_ = {kRestRegion, move};
        } else if (body_.blocked) {
            horizon_ = 0;
        } else if (!walk.anchorChanged) {
            if (horizon_ > 0) region_ = walk.findRegion(headingOf(move), horizon_);
            adaptHorizon(length(move));
        }
        return true;
    }

    [[nodiscard]] THRONG_INLINE bool rests(const Pose& start, float distance) const {
        return body_.feet == start.feet && body_.moved == start.moved &&
               body_.floorNormal == start.floorNormal && body_.floorHeight == start.floorHeight &&
               body_.floorPlacement == start.floorPlacement && body_.onEdge == start.onEdge &&
               body_.velocity == Vec3{0, 0, 0} && (body_.blocked || distance == 0);
    }

    /// Takes the substep again: steps and floor probes mean nothing to a capsule that overlaps the level.
    THRONG_NOINLINE void moveTrapped(const MoveRequest& request, std::int32_t flags) {
        body_.reload(block_, lane_);
        const TrappedMove move(body_, request.move, request.seconds, (flags & kOffGround) == 0);
        region_ = {};
        horizon_ = 0;
    }

    THRONG_INLINE float fall(const MoveRequest& request, std::int32_t flags) {
        const AirDrive drive = {request.airControl, horizontal(request.added),
                                (flags & (kKeepsVelocity | kDiverted)) != 0, (flags & kBlocked) != 0};
        const Fall fall(body_, request.move, drive, request.seconds);
        renewAirRegion(request.move, false);
        return fall.secondsLeft;
    }

    THRONG_NOINLINE void move3d(const MoveRequest& request, std::int32_t flags) {
        const SlideMove slid(body_, request.move,
                             (flags & (kFlying | kSwimming)) != 0 ? SlideMove::kStepsUp : SlideMove::kSlides);
        renewAirRegion(request.move, 4 * abs(request.move.z) < length(request.move));
        if (!body_.blocked) return;
        body_.keepAchieved(slid.travelled * (1.0F / request.seconds));
        if ((flags & kSwimming) == 0 || body_.trapped) return;
        const float hop = speedToLeaveWater(body_, get(block_.lastInput, lane_), request.depth);
        if (hop == 0) return;
        body_.velocity.z = hop;
        body_.falling = true;
        block_.flags[lane_] = (flags & ~kSwimming) | kHopsOut;
    }

    THRONG_INLINE void renewAirRegion(Vec3 move, bool skims) {
        if (!cacheContacts_ || body_.blocked) {
            horizon_ = 0;
            return;
        }
        if (horizon_ > 0) region_ = findAirRegion(body_.nearby, body_.capsule(), horizon_);
        if (skims && region_.kind == kAirRegion && 2 * region_.radius < horizon_)
            region_ = flattenAirRegion(body_.nearby, body_.capsule(), horizon_, region_);
        adaptHorizon(length(move));
    }

    THRONG_INLINE static Impact impactOf(Vec3 normal, Vec3 velocity, PlacementTag placement) {
        return {{normal.x, normal.y, normal.z}, -dot(normal, velocity), placement};
    }

    /// `approach` is the velocity that it would have had at the end of the substep.
    THRONG_INLINE void noteLanding(const MoveRequest& request, Vec3 approach, float secondsLeft,
                                   const Notes& notes) const {
        const float gained = 2 * (approach.z + request.added.z - request.move.z / request.seconds);
        approach.z -= gained * (secondsLeft / request.seconds);
        notes.news |= kLanded;
        notes.landing = impactOf(body_.floorNormal, approach, body_.floorPlacement);
    }

    /// Pushing on at the same wall is no news.
    THRONG_INLINE void noteHit(std::int32_t flags, Vec3 approach, const Notes& notes) const {
        constexpr float kSameWall = 0.98F;
        if ((flags & kBlocked) != 0 && dot(get(block_.blockNormal, lane_), body_.hitNormal) > kSameWall)
            return;
        if ((notes.news & kHit) == 0) notes.hit = impactOf(body_.hitNormal, approach, body_.hitPlacement);
        notes.news |= kHit;
    }

    /// Looks further in the open, and less far where regions come out short or triangles are dense.
    THRONG_INLINE void adaptHorizon(float distance) {
        const bool crowded = body_.nearby.triangleCount() > kCrowdedTriangles;
        const float wanted = min(2 * region_.reach, crowded ? 0.75F * horizon_ : kInfinity);
        horizon_ = clamp(max(wanted, max(horizon_ / 2, 6 * distance)), kLeastHorizon, kGreatestHorizon);
    }

    Body body_;
    MotionBlock& block_;
    int lane_;
    bool cacheContacts_;
    float horizon_;  ///< 0: seek no region this time
    Region region_;
};

}  // namespace throng::simd::THRONG_ISA
