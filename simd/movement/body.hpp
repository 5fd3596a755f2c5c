// One character taken out of its block to meet the level: what walking and falling have in common.
#pragma once

#include "simd/collision/contact_planes.hpp"
#include "simd/collision/floor_probe.hpp"
#include "simd/collision/sweep.hpp"
#include "simd/movement/frames.hpp"
#include "simd/movement/slide.hpp"

namespace throng::simd::THRONG_ISA {

// A walker hovers 1.9 to 2.4 above its floor, and is put back at 2.15. The probe's gaps lack its margin.
inline constexpr float kLeastGap = 1.9F - kFloorMargin;
inline constexpr float kHoverGap = 2.15F - kFloorMargin;
inline constexpr float kGreatestGap = 2.4F - kFloorMargin;

/// Of the sphere that stands for a capsule's centre, which never crosses a triangle, in cm.
inline constexpr float kCenterRadius = 0.1F;

THRONG_INLINE Capsule capsuleAt(Vec3 feet, float halfHeight, float radius) {
    return {{feet.x, feet.y, feet.z + halfHeight}, halfHeight - radius, radius};
}

/// The part of a character that a failed attempt takes back.
struct Pose {
    Vec3 feet;
    Vec3 moved;
    Vec3 floorNormal;
    float floorHeight;  ///< of the floor contact, above the feet
    PlacementTag floorPlacement;
    bool onEdge;
};

THRONG_INLINE Pose poseOf(const MotionBlock& block, int lane) {
    return {get(block.feet, lane),   get(block.moved, lane),     get(block.floorNormal, lane),
            block.floorHeight[lane], block.floorPlacement[lane], (block.flags[lane] & kOnEdge) != 0};
}

THRONG_INLINE std::uint32_t layersOf(const MotionType& type, std::int32_t flags) {
    return (flags & kPassesThrough) != 0 ? 0 : type.layers;
}

/// Before a Body is made. `gravity` may be null.
THRONG_INLINE void enterFrame(NearbyTriangles& nearby, const GravityBlock* gravity, int lane) {
    if (gravity != nullptr) nearby.setFrame(CharacterFrame(get(gravity->up, lane)));
}

struct Body : Pose {
    NearbyTriangles& nearby;
    const MotionType& type;
    const Tuning<float>& tuning;
    float halfHeight;
    float radius, halfAxis;  ///< of what it sweeps: its capsule, or a smaller one about the same centre
    std::uint32_t layers;
    Vec3 anchor;
    Vec3 velocity;
    bool falling;
    bool keepsFromLedges;
    bool mayBeBuried = false;  ///< it or a piece has just been put somewhere
    bool trapped = false;      ///< push-out failed during this move
    bool blocked = false;      ///< by something with this normal
    Vec3 blockNormal = {0, 0, 0};
    PlacementTag hitPlacement = 0;  ///< of the last wall that it met; a floor or a guarded ledge is none
    Vec3 hitNormal = {0, 0, 0};

    THRONG_INLINE Body(NearbyTriangles& around, const MotionType& ownType, const MotionBlock& block, int lane)
        : Pose(poseOf(block, lane)),
          nearby(around),
          type(ownType),
          tuning(type.tuning),
          halfHeight(block.halfHeight[lane]),
          radius(tuning.radius),
          halfAxis(halfHeight - radius),
          layers(layersOf(type, block.flags[lane])),
          anchor(get(block.anchor, lane)),
          velocity(get(block.velocity, lane)),
          falling((block.flags[lane] & kFalling) != 0),
          keepsFromLedges(type.keepsFromLedges || (block.flags[lane] & kDiverted) != 0) {
        nearby.moveTo(anchor, layers);
    }

    /// Takes back all that has not been stored.
    THRONG_INLINE void reload(const MotionBlock& block, int lane) {
        pose() = poseOf(block, lane);
        anchor = get(block.anchor, lane);
        velocity = get(block.velocity, lane);
        falling = (block.flags[lane] & kFalling) != 0;
        trapped = blocked = false;
        hitPlacement = 0;
        nearby.moveTo(anchor, layers);
    }

    THRONG_INLINE void storeFooting(MotionBlock& block, int lane) const {
        set(block.velocity, lane, velocity);
        set(block.floorNormal, lane, floorNormal);
        block.floorHeight[lane] = floorHeight;
        block.floorPlacement[lane] = falling ? 0 : floorPlacement;
        const std::int32_t kept =
            (block.flags[lane] & ~(kFalling | kBlocked | kOnEdge)) | (onEdge ? kOnEdge : 0);
        const std::int32_t ended = (kept & kJumpRequested) != 0 ? kJumpState & ~kJumpHeld : kJumpState;
        block.flags[lane] = (falling ? kept | kFalling : kept & ~ended) | (blocked ? kBlocked : 0);
        if (blocked) set(block.blockNormal, lane, blockNormal);
    }

    THRONG_INLINE void storePlace(MotionBlock& block, int lane) const {
        set(block.anchor, lane, anchor);
        set(block.feet, lane, feet);
        set(block.moved, lane, moved);
    }

    THRONG_INLINE void blockBy(Vec3 normal) {
        blocked = true;
        blockNormal = normal;
    }

    THRONG_INLINE void noteHit(Vec3 normal, PlacementTag placement) {
        hitNormal = normal;
        hitPlacement = placement;
    }

    /// Walls take speed away: what it achieved becomes its velocity, unless that is faster.
    THRONG_INLINE void keepAchieved(Vec3 achieved) {
        const float gain = lengthSquared(achieved) / max(lengthSquared(velocity), kTiny);
        velocity = gain > 1 ? achieved * (1.0F / sqrt(gain)) : achieved;
    }

    THRONG_INLINE Pose& pose() { return *this; }

    [[nodiscard]] THRONG_INLINE Capsule capsule() const {
        return {{feet.x, feet.y, feet.z + halfHeight}, halfAxis, radius};
    }

    THRONG_INLINE void resize(float newRadius, float newHalfAxis) {
        radius = newRadius;
        halfAxis = newHalfAxis;
    }
    THRONG_INLINE void restoreSize() { resize(tuning.radius, halfHeight - tuning.radius); }

    /// Moves without asking the level.
    THRONG_INLINE void shift(Vec3 move) {
        feet = feet + move;
        moved = moved + move;
    }

    /// Moves as far as the level allows.
    THRONG_INLINE SweepResult sweep(Vec3 move) {
        const SweepResult result = Sweep::run(nearby, capsule(), move);
        shift(move * result.fraction);
        return result;
    }

    /// An edge or a face whose contact lies above its limit is no floor.
    THRONG_INLINE FloorResult probeFloor(float reach, float highestEdge = kInfinity,
                                         float highestFace = kInfinity) {
        FloorResult floor =
            FloorProbe::run(nearby, capsule(),
                            {reach, tuning.walkableZ, highestEdge, highestFace, floorNormal, floorPlacement});
        if (type.perchRadius > 0 && !floor.onFace && floor.gap < kInfinity) judgePerch(floor);
        return floor;
    }

    /// Whether a thinner capsule would find a floor within `depth` below this contact.
    THRONG_INLINE bool hasFloorWithin(float thinRadius, const FloorResult& floor, float depth) {
        const float reach = max(feet.z - floor.height + depth + kGreatestGap, 0.0F);
        const FloorQuery query = {reach, tuning.walkableZ, kInfinity, kInfinity, floorNormal};
        return FloorProbe::run(nearby, capsuleAt(feet, halfHeight, thinRadius), query).gap < kInfinity;
    }

    /// An edge outside the perch radius, with a drop under the capsule's core, is an obstacle to slip off.
    THRONG_NOINLINE void judgePerch(FloorResult& floor) {
        if (length(horizontal(floor.normal)) * tuning.radius <= type.perchRadius ||
            hasFloorWithin(type.perchRadius, floor, tuning.stepHeight + type.perchHeight)) {
            return;
        }
        if (floor.obstacleGap == kInfinity) {
            floor.obstacleGap = floor.gap;
            floor.obstacleNormal = floor.normal;
        }
        floor.gap = kInfinity;
    }

    /// An edge met near the capsule's rim is a floor too, but is walked on as if level.
    [[nodiscard]] THRONG_INLINE Vec3 planeOf(const FloorResult& floor) const {
        return floor.normal.z >= tuning.walkableZ ? floor.normal : kUp;
    }

    THRONG_INLINE void standOn(const FloorResult& floor) {
        floorNormal = planeOf(floor);
        floorHeight = floor.height - feet.z;
        floorPlacement = floor.placement;
        onEdge = !floor.onFace;
    }

    /// Stands if the faces around it hold it up together, though none is a floor.
    bool standWedged() {
        const ContactPlanes planes = findContactPlanes(nearby, capsule(), kGreatestGap);
        const Vec3 held = support(planes.normals, planes.count);
        if (length(held) < tuning.walkableZ) return false;
        const Vec3 normal = normalized(held);
        int bearer = 0;
        for (int i = 1; i < planes.count; ++i) {
            if (dot(planes.normals[i], normal) > dot(planes.normals[bearer], normal) + 0.01F) bearer = i;
        }
        // One edge by itself is for the perch test to judge.
        if (type.perchRadius > 0 && dot(planes.normals[bearer], normal) > 0.9999F) return false;
        floorNormal = normal;
        floorHeight = 0;
        floorPlacement = planes.placements[bearer];
        onEdge = false;
        return true;
    }

    /// Returns whether the anchor changed.
    THRONG_INLINE bool keepNearAnchor() {
        if (max(max(abs(feet.x), abs(feet.y)), abs(feet.z)) <= kAnchorRange) return false;
        changeAnchor();
        return true;
    }

    THRONG_NOINLINE void changeAnchor() {
        const CharacterFrame& frame = nearby.frame();
        const float spacing = frame.axes() != nullptr ? kTurnedAnchorSpacing : kAnchorSpacing;
        const auto nearest = [&](float offset) { return floor(offset / spacing + 0.5F) * spacing; };
        const Vec3 offset = frame.toWorld(feet);
        const Vec3 step = {nearest(offset.x), nearest(offset.y), nearest(offset.z)};
        anchor = anchor + step;
        feet = feet - frame.toFrame(step);
        nearby.moveTo(anchor, layers);
    }
};

/// A longer move through the air is swept in parts, to keep each near its anchor, in cm.
inline constexpr float kLongestFlight = 256;

/// How many equal parts keep a move under `longest` each. Huge moves get longer parts, to bound the work.
THRONG_INLINE int partsOf(float lengthSquared, float longest) {
    if (lengthSquared <= longest * longest) return 1;
    return static_cast<int>(min(sqrt(lengthSquared) / longest, 16383.0F)) + 1;
}

}  // namespace throng::simd::THRONG_ISA
