// What a changed level does to characters: moving pieces carry, turn and push them.
#pragma once

#include "simd/lanes/trig.hpp"
#include "simd/movement/glide.hpp"
#include "simd/movement/kernels.hpp"
#include "simd/movement/lane_boxes.hpp"
#include "simd/movement/nav_walk.hpp"

namespace throng::simd::THRONG_ISA {

/// The lanes near enough to a change for it to touch them, their floor or their cached region.
THRONG_NOINLINE inline Mask nearChanges(const ChangeView& changes, const MotionBlock& block, int lane,
                                        Mask lanes, const Tuning<Float>& tuning) {
    const Int kind = load(block.regionKind + lane);
    const Float radius = load(block.regionRadius + lane);
    const Float ahead = length(load(block.regionAhead, lane));
    const Float extent =
        select((kind == kFloorRegion) | (kind == kWallRegion), max(radius, 1.01F / max(ahead, kTiny)),
               select(kind == kAirRegion, radius, select(kind == kRestRegion, ahead, 0.0F)));
    // A move looks further than it goes: over a step, down a slope, and before it rests, for a perch.
    constexpr float kDeepestPerch = 1e4F;
    const Float aside = extent + 2.0F * tuning.radius + 8.0F;
    const Float vertical = (extent + 2.0F * (tuning.radius + kNavStride)) / tuning.walkableZ +
                           2.0F * tuning.stepHeight + select(kind == kRestRegion, kDeepestPerch, Float(8.0F));
    const Float3 center = select(kind == kNoRegion, load(block.feet, lane), load(block.regionOrigin, lane));
    const LaneBoxes boxes(load(block.anchor, lane), center - Float3{aside, aside, vertical},
                          center + Float3{aside, aside, vertical + 2.0F * load(block.halfHeight + lane)});
    Mask far = lanes;
    boxes.forEachNear(changes.nodes, lanes,
                      [&](std::int32_t box) { far &= ~boxes.touch(changes.boxes[box]); });
    return lanes & ~far;
}

/// The mover that a floor belongs to, or null.
THRONG_INLINE const Mover* moverOf(const MoveArgs& args, PlacementTag floor) {
    if (floor == 0 || args.changes.moverCount == 0) return nullptr;
    const std::int32_t index = (floor & kTagIndexMask) - 1;
    if (index >= args.pieceLimit) return nullptr;
    const PlacedPiece& piece = args.level.pieces[index];
    return piece.tag == floor && piece.mover != kStill ? args.changes.movers + piece.mover : nullptr;
}

/// How far a mover takes a point that is fixed to it.
THRONG_INLINE Vec3 carryOf(const Mover& mover, Vec3 anchor, Vec3 offset) {
    const double arm[3] = {(anchor.x - mover.from[0]) + offset.x, (anchor.y - mover.from[1]) + offset.y,
                           (anchor.z - mover.from[2]) + offset.z};
    float carry[3];
    for (int axis = 0; axis < 3; ++axis) {
        const double* row = mover.rotation[axis];
        const double swing = row[0] * arm[0] + row[1] * arm[1] + row[2] * arm[2] - arm[axis];
        carry[axis] = static_cast<float>(mover.to[axis] - mover.from[axis] + swing);
    }
    return {carry[0], carry[1], carry[2]};
}

/// Of the point under a character's feet: the mean of the chords after and before it, which is a tangent.
THRONG_INLINE Vec3 velocityOf(const Mover& mover, const MotionBlock& block, int lane, float seconds) {
    const Vec3 next = carryOf(mover, get(block.anchor, lane), get(block.feet, lane));
    float last[3];
    for (int axis = 0; axis < 3; ++axis) {
        const auto& rows = mover.rotation;
        last[axis] =
            static_cast<float>(rows[0][axis] * next.x + rows[1][axis] * next.y + rows[2][axis] * next.z);
    }
    return (next + Vec3{last[0], last[1], last[2]}) * (0.5F / seconds);
}

/// One character's part in the movers' motion. They are already where they end the step.
class Ride {
public:
    THRONG_NOINLINE Ride(const MoveArgs& args, Surroundings& surroundings, MotionBlock& block,
                         ControlBlock* control, int lane)
        : base(moverOf(args, block.floorPlacement[lane])),
          args_(args),
          body_(surroundings, args.types[block.type[lane]], block, lane),
          startAnchor_(body_.anchor),
          startCenter_(body_.capsule().center),
          movesSeen_(block.movesSeen[lane]) {
        if (base != nullptr && wasThereFirst(*base)) base = nullptr;
        const bool skipsWalls = (block.flags[lane] & (kOffGround | kNavWalks)) == kNavWalks;
        if (skipsWalls) body_.layers = 0;
        const Box start = body_.capsule().bounds(kSkin);
        if (base != nullptr) {
            shove(carryOf(*base, body_.anchor, body_.feet), Glide::kShoved);
            if (body_.type.turnsWithBase) turn(block, control, lane);
        }
        const Box reach = start.swept(body_.moved);
        for (const Mover* mover = nextMover(reach, -1); mover != nullptr;
             mover = nextMover(reach, mover->piece)) {
            // Sliding up a slope loses some of a push, which the next makes up.
            for (int pushes = 0; pushes < kMaxPushes && pushBy(*mover);) ++pushes;
        }
        body_.storePlace(block, lane);
        block.velocity.z[lane] = body_.velocity.z;
        block.floorHeight[lane] = body_.floorHeight;
        surroundings.setLevel(args.level);
    }

    const Mover* base;    ///< that carried it, or null
    float lostClimb = 0;  ///< the upward speed that a rising floor has taken from it

private:
    static constexpr int kMaxPushes = 8;

    /// Whether the character was put where it is after the mover had been.
    [[nodiscard]] THRONG_INLINE bool wasThereFirst(const Mover& mover) const {
        return movesSeen_ - mover.movesBefore - 1 < mover.movesSince;
    }

    /// Only the still pieces stop it: a mover that is in the way gets its own turn to push.
    THRONG_INLINE void shove(Vec3 move, Glide::Manner manner) {
        LevelView still = args_.level;
        still.skipsMovers = true;
        body_.surroundings.setLevel(still);
        body_.surroundings.moveTo(body_.anchor, body_.layers);
        const Glide glide(body_, move, manner);
    }

    THRONG_INLINE void turn(MotionBlock& block, ControlBlock* control, int lane) const {
        const auto& rows = base->rotation;
        const float turned = Spilled(atan2(static_cast<float>(rows[1][0] - rows[0][1]),
                                           static_cast<float>(rows[0][0] + rows[1][1])))[0];
        block.turned[lane] = turned;
        block.yaw[lane] = Spilled(signedAngle(block.yaw[lane] + turned))[0];
        if (control != nullptr && (control->flags[lane] & kHasView) != 0)
            control->view.y[lane] = Spilled(signedAngle(control->view.y[lane] + turned))[0];
    }

    /// They push in the order of their pieces, whatever the order of the tree.
    [[nodiscard]] THRONG_NOINLINE const Mover* nextMover(const Box& reach, std::int32_t afterPiece) const {
        const ChangeView& changes = args_.changes;
        const Mover* next = nullptr;
        const LaneBoxes box(broadcast(startAnchor_), broadcast(reach.low), broadcast(reach.high));
        box.forEachNear(changes.nodes, firstLanes(1), [&](std::int32_t index) {
            if (index >= changes.moverCount || wasThereFirst(changes.movers[index])) return;
            const Mover* mover = changes.movers + index;
            if (mover == base || mover->piece <= afterPiece ||
                (next != nullptr && next->piece < mover->piece))
                return;
            if ((args_.level.pieces[mover->piece].layers & body_.layers) != 0 &&
                any(box.touch(changes.boxes[index])))
                next = mover;
        });
        return next;
    }

    /// Seen from the mover, it is the character that moves. So a ghost starts where the mover would have
    /// carried it and goes back to where it is, and the character must move as far as the ghost falls short.
    /// Returns whether it was both moved and hindered.
    THRONG_NOINLINE bool pushBy(const Mover& mover) {
        LevelView alone = args_.level;
        alone.onlyPiece = mover.piece;
        body_.surroundings.setLevel(alone);
        const Vec3 back = body_.moved - carryOf(mover, startAnchor_, startCenter_);
        Body ghost = body_;
        ghost.blocked = false;
        ghost.shift(back * -1.0F);
        body_.surroundings.moveTo(ghost.anchor, ghost.layers);
        ghost.keepNearAnchor();
        const Glide glide(ghost, back, Glide::kShoved);
        if (!ghost.blocked) return false;

        const Vec3 before = body_.moved;
        body_.blocked = false;
        shove(glide.travelled - back, body_.falling ? Glide::kShoved : Glide::kStepsUp);
        body_.floorHeight -= body_.moved.z - before.z;
        // A floor that catches up with someone who is rising ends the rise, so that they land on it.
        if (body_.falling && ghost.blockNormal.z >= body_.tuning.walkableZ &&
            body_.velocity.z * args_.seconds < -back.z) {
            lostClimb += max(body_.velocity.z, 0.0F);
            body_.velocity.z = min(body_.velocity.z, 0.0F);
        }
        return body_.blocked && lengthSquared(body_.moved - before) > kSkin * kSkin;
    }

    const MoveArgs& args_;
    Body body_;
    Vec3 startAnchor_;
    Vec3 startCenter_;
    std::uint32_t movesSeen_;
};

}  // namespace throng::simd::THRONG_ISA
