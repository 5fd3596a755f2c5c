// One character taken out of its block to meet the level: what walking and falling have in common.
#pragma once

#include "simd/collision/contact_planes.hpp"
#include "simd/collision/floor_probe.hpp"
#include "simd/collision/sweep.hpp"
#include "simd/movement/columns.hpp"
#include "simd/movement/slide.hpp"

namespace throng::simd::THRONG_ISA {

// A walker hovers 1.9 to 2.4 above its floor, and is put back at 2.15. The probe's gaps lack its margin.
inline constexpr float kLeastGap = 1.9F - kFloorMargin;
inline constexpr float kHoverGap = 2.15F - kFloorMargin;
inline constexpr float kGreatestGap = 2.4F - kFloorMargin;

THRONG_INLINE Capsule capsuleAt(Vec3 feet, float halfHeight, float radius) {
    return {{feet.x, feet.y, feet.z + halfHeight}, halfHeight - radius, radius};
}

/// The part of a character that a failed attempt takes back.
struct Pose {
    Vec3 feet;
    Vec3 moved;
    Vec3 floorNormal;
    float floorHeight;  ///< of the floor contact, above the feet
};

struct Body : Pose {
    Surroundings& surroundings;
    const Tuning<float>& tuning;
    float halfHeight;
    std::uint32_t layers;
    Vec3 anchor;
    Vec3 velocity;
    bool falling;
    bool keepsFromLedges;
    bool trapped = false;  ///< push-out failed during this move
    bool blocked = false;  ///< by something with this normal
    Vec3 blockNormal = {0, 0, 0};

    THRONG_INLINE Body(Surroundings& around, const MotionType& type, const MotionBlock& block, int lane)
        : Pose{get(block.feet, lane), get(block.moved, lane), get(block.floorNormal, lane),
               block.floorHeight[lane]},
          surroundings(around),
          tuning(type.tuning),
          halfHeight(block.halfHeight[lane]),
          layers(type.layers),
          anchor(get(block.anchor, lane)),
          velocity(get(block.velocity, lane)),
          falling((block.flags[lane] & kFalling) != 0),
          keepsFromLedges(type.keepsFromLedges || (block.flags[lane] & kDiverted) != 0) {
        surroundings.moveTo(anchor, layers);
    }

    THRONG_INLINE void storeFooting(MotionBlock& block, int lane) const {
        set(block.velocity, lane, velocity);
        set(block.floorNormal, lane, floorNormal);
        block.floorHeight[lane] = floorHeight;
        block.flags[lane] = (block.flags[lane] & ~(kFalling | kBlocked)) | (falling ? kFalling : 0) |
                            (blocked ? kBlocked : 0);
        if (blocked) set(block.blockNormal, lane, blockNormal);
    }

    THRONG_INLINE void storeAll(MotionBlock& block, int lane) const {
        set(block.anchor, lane, anchor);
        set(block.feet, lane, feet);
        set(block.moved, lane, moved);
        storeFooting(block, lane);
    }

    THRONG_INLINE void blockBy(Vec3 normal) {
        blocked = true;
        blockNormal = normal;
    }

    THRONG_INLINE Pose& pose() { return *this; }

    [[nodiscard]] THRONG_INLINE Capsule capsule() const { return capsuleAt(feet, halfHeight, tuning.radius); }

    /// Moves without asking the level.
    THRONG_INLINE void shift(Vec3 move) {
        feet = feet + move;
        moved = moved + move;
    }

    /// Moves as far as the level allows.
    THRONG_INLINE SweepResult sweep(Vec3 move) {
        const SweepResult result = Sweep::run(surroundings, capsule(), move);
        shift(move * result.fraction);
        return result;
    }

    /// Looks for any floor, at whatever height its contact is.
    THRONG_INLINE FloorResult probeFloor(float reach) {
        return FloorProbe::run(surroundings, capsule(),
                               {reach, tuning.walkableZ, kInfinity, kInfinity, floorNormal});
    }

    /// An edge met near the capsule's rim is a floor too, but is walked on as if level.
    [[nodiscard]] THRONG_INLINE Vec3 planeOf(const FloorResult& floor) const {
        return floor.normal.z >= tuning.walkableZ ? floor.normal : kUp;
    }

    THRONG_INLINE void standOn(const FloorResult& floor) {
        floorNormal = planeOf(floor);
        floorHeight = floor.height - feet.z;
    }

    /// Stands if the faces around it hold it up together, though none is a floor.
    bool standWedged() {
        const ContactPlanes planes = findContactPlanes(surroundings, capsule(), kGreatestGap);
        const Vec3 held = support(planes.normals, planes.count);
        if (length(held) < tuning.walkableZ) return false;
        floorNormal = normalized(held);
        floorHeight = 0;
        return true;
    }

    /// Returns whether the anchor changed.
    THRONG_INLINE bool keepNearAnchor() {
        if (max(max(abs(feet.x), abs(feet.y)), abs(feet.z)) <= kAnchorRange) return false;
        const auto nearest = [](float offset) {
            return floor(offset / kAnchorSpacing + 0.5F) * kAnchorSpacing;
        };
        const Vec3 step = {nearest(feet.x), nearest(feet.y), nearest(feet.z)};
        anchor = anchor + step;
        feet = feet - step;
        surroundings.moveTo(anchor, layers);
        return true;
    }
};

/// How many equal parts keep a move under `longest` each. Huge moves get longer parts, to bound the work.
THRONG_INLINE int partsOf(float lengthSquared, float longest) {
    if (lengthSquared <= longest * longest) return 1;
    return static_cast<int>(min(sqrt(lengthSquared) / longest, 16383.0F)) + 1;
}

}  // namespace throng::simd::THRONG_ISA
