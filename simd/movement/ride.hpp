// What a changed level does to characters: moving pieces carry, turn and push them.
#pragma once

#include "simd/lanes/trig.hpp"
#include "simd/movement/kernels.hpp"
#include "simd/movement/lane_boxes.hpp"
#include "simd/movement/nav_walk.hpp"
#include "simd/movement/region_fit.hpp"
#include "simd/movement/slide_move.hpp"

namespace throng::simd::THRONG_ISA {

/// The lanes near enough to a change for it to touch them, their floor or their cached region. A `margin`
/// takes the place of that region, for a test that no cache affects.
THRONG_NOINLINE inline Mask nearChanges(const ChangeView& changes, const MotionBlock& block,
                                        const GravityBlock* gravity, int lane, Mask lanes,
                                        const Tuning<Float>& tuning, const Float* margin = nullptr) {
    const Int kind = margin != nullptr ? Int(kNoRegion) : load(block.regionKind + lane);
    const Float radius = load(block.regionRadius + lane);
    const Float ahead = length(load(block.regionAhead, lane));
    const Float2 sides = load(block.regionSides, lane);
    const Float fan = (1 + kFanSpread / 4) / max(ahead * min(min(sides.x, sides.y), 1.0F), kTiny);
    const Float extent =
        select((kind == kFloorRegion) | (kind == kWallRegion), max(radius, fan),
               select(kind == kAirRegion, radius,
                      select(kind == kRestRegion, ahead, margin != nullptr ? *margin : 0.0F)));
    // A move looks further than it goes: over a step, down a slope, and before it rests, for a perch.
    constexpr float kDeepestPerch = 1e4F;
    const Float aside = extent + 2.0F * tuning.radius + 8.0F;
    const Float vertical = (extent + 2.0F * (tuning.radius + kNavStride)) / tuning.walkableZ +
                           2.0F * tuning.stepHeight + select(kind == kRestRegion, kDeepestPerch, Float(8.0F));
    const Float3 center = select(kind == kNoRegion, load(block.feet, lane), load(block.regionOrigin, lane));
    Float3 low = center - Float3{aside, aside, vertical};
    Float3 high = center + Float3{aside, aside, vertical + 2.0F * load(block.halfHeight + lane)};
    if (gravity != nullptr) {
        const FrameLanes frames = framesOf(*gravity, lane);
        const Float3 middle = frames.toWorld((low + high) * 0.5F);
        const Float3 half = frames.spanOf((high - low) * 0.5F);
        low = select(areTurned(*gravity, lane), middle - half, low);
        high = select(areTurned(*gravity, lane), middle + half, high);
    }
    const LaneBoxes boxes(load(block.anchor, lane), low, high);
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

/// How far a mover takes a point that is fixed to it, in the world's axes.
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
THRONG_INLINE Vec3 velocityOf(const Mover& mover, const CharacterFrame& frame, const MotionBlock& block,
                              int lane, float seconds) {
    const Vec3 next = carryOf(mover, get(block.anchor, lane), frame.toWorld(get(block.feet, lane)));
    float last[3];
    for (int axis = 0; axis < 3; ++axis) {
        const auto& rows = mover.rotation;
        last[axis] =
            static_cast<float>(rows[0][axis] * next.x + rows[1][axis] * next.y + rows[2][axis] * next.z);
    }
    return frame.toFrame((next + Vec3{last[0], last[1], last[2]}) * (0.5F / seconds));
}

/// One character's part in the movers' motion. They are already where they end the step.
class Ride {
public:
    THRONG_NOINLINE Ride(const MoveArgs& args, NearbyTriangles& nearby, MotionBlock& block,
                         ControlBlock* control, int lane)
        : base(moverOf(args, block.floorPlacement[lane])),
          args_(args),
          body_(nearby, args.types[block.type[lane]], block, lane),
          startAnchor_(body_.anchor),
          startCenter_(body_.capsule().center),
          movesSeen_(block.movesSeen[lane]) {
        if (base != nullptr && wasThereFirst(*base)) base = nullptr;
        const bool skipsWalls = (block.flags[lane] & (kOffGround | kNavWalks)) == kNavWalks;
        if (skipsWalls) body_.layers = 0;
        // Whoever is trapped is also blocked.
        if ((block.flags[lane] & kBlocked) == 0 || !holdIfOverrun()) carryAndPush(block, control, lane);
        body_.storePlace(block, lane);
        block.velocity.z[lane] = body_.velocity.z;
        block.floorHeight[lane] = body_.floorHeight;
        nearby.setLevel(args.level);
    }

    const Mover* base;      ///< that carried it, or null
    bool isShoved = false;  ///< by another piece than that
    float lostClimb = 0;    ///< the upward speed that a rising floor has taken from it
    /// Pieces move first, so one that follows someone in the air pushes them along a way that they were about
    /// to go anyway. This much of their own move is made already.
    Vec3 lead = {0, 0, 0};

private:
    static constexpr int kMaxPushes = 8;

    /// Whether the character was put where it is after the mover had been.
    [[nodiscard]] THRONG_INLINE bool wasThereFirst(const Mover& mover) const {
        return movesSeen_ - mover.movesBefore - 1 < mover.movesSince;
    }

    THRONG_INLINE void meetOnly(const Mover* mover, Vec3 anchor) const {
        LevelView view = args_.level;
        view.skipsMovers = mover == nullptr;
        if (mover != nullptr) view.onlyPiece = mover->piece;
        body_.nearby.setLevel(view);
        body_.nearby.moveTo(anchor, body_.layers);
    }

    /// Only the still pieces stop it: a mover that is in the way gets its own turn to push.
    THRONG_INLINE void shove(Vec3 move, SlideMove::Manner manner) {
        meetOnly(nullptr, body_.anchor);
        body_.blocked = false;
        const SlideMove slid(body_, move, manner);
    }

    [[nodiscard]] THRONG_INLINE const CharacterFrame& frame() const { return body_.nearby.frame(); }

    [[nodiscard]] THRONG_NOINLINE Vec3 carryInFrame(const Mover& mover, Vec3 anchor, Vec3 offset) const {
        return frame().toFrame(carryOf(mover, anchor, frame().toWorld(offset)));
    }

    [[nodiscard]] THRONG_INLINE Vec3 carryOfCenter(const Mover* mover) const {
        return mover != nullptr ? carryInFrame(*mover, startAnchor_, startCenter_) : Vec3{0, 0, 0};
    }

    THRONG_INLINE void carryAndPush(MotionBlock& block, ControlBlock* control, int lane) {
        const Box start = body_.capsule().bounds(kSkin);
        if (base != nullptr) {
            shove(carryInFrame(*base, body_.anchor, body_.feet), SlideMove::kShoved);
            if (body_.type.turnsWithBase) turn(block, control, lane);
        }
        const bool wasStopped = body_.blocked;
        const Box reach = start.swept(body_.moved);
        for (const Mover* mover = nextMover(reach, -1); mover != nullptr;
             mover = nextMover(reach, mover->piece)) {
            if (mover != base) isShoved |= pushCapsule(*mover);
        }
        if (wasStopped || isShoved) keepCenterClear();
    }

    /// A centre that began the step inside one piece, and pinned to another, stays with that other. Pushing
    /// would drag it along inside the first. Returns whether that is the case; see isOverrun().
    THRONG_NOINLINE bool holdIfOverrun() {
        const Box reach = Capsule{startCenter_, 0, 0}.bounds(kPinnedGap);
        const auto anyMover = [&](const auto& test) {
            const Mover* mover = nextMover(reach, -1);
            while (mover != nullptr && !test(mover)) mover = nextMover(reach, mover->piece);
            return mover != nullptr;
        };
        const Mover* holder = nullptr;
        const auto overruns = [&](std::int32_t piece, const Mover* own) {
            const auto pins = [&](const Mover* other) {
                holder = other;
                meetOnly(other, startAnchor_);
                const Capsule center = {startCenter_ + carryOfCenter(other), 0, 0};
                return findContactPlanes(body_.nearby, center, kPinnedGap, args_.level.pieces[piece].tag)
                           .count > 0;
            };
            return (pins(nullptr) || anyMover(pins)) &&
                   isInsidePiece(body_.nearby, startCenter_ + carryOfCenter(own), piece);
        };
        if (anyMover([&](const Mover* mover) { return overruns(mover->piece, mover); })) {
            body_.resize(kCenterRadius, 0);
            shove(carryOfCenter(holder), SlideMove::kShoved);
        } else if (anyPieceAround(
                       args_.level, startAnchor_, frame().toWorld(startCenter_), [&](std::int32_t piece) {
                           return args_.level.pieces[piece].mover == kStill && overruns(piece, nullptr);
                       })) {
            body_.shift(carryOfCenter(holder));  // a sweep would keep it inside the still piece
            body_.keepNearAnchor();
        } else {
            return false;
        }
        if (holder != base) base = nullptr;
        return true;
    }

    /// Along the angle by which the base turns about the capsule's axis.
    [[nodiscard]] THRONG_INLINE Vec2 turnOfBase() const {
        const auto& rows = base->rotation;
        const Frame* const axes = frame().axes();
        if (axes == nullptr)
            return {static_cast<float>(rows[0][0] + rows[1][1]), static_cast<float>(rows[1][0] - rows[0][1])};
        // What the turn adds to each axis, so that a base that only slides turns nobody by rounding.
        const auto change = [&](Vec3 axis) {
            const auto part = [&](const double* row, float own) {
                return static_cast<float>(row[0] * axis.x + row[1] * axis.y + row[2] * axis.z - own);
            };
            return axes->toFrame({part(rows[0], axis.x), part(rows[1], axis.y), part(rows[2], axis.z)});
        };
        const Vec3 x = change(axes->x), y = change(axes->y);
        return {2 + x.x + y.y, x.y - y.x};
    }

    THRONG_INLINE void turn(MotionBlock& block, ControlBlock* control, int lane) const {
        const Vec2 way = turnOfBase();
        const float turned = Spilled(atan2(way.y, way.x))[0];
        block.turned[lane] = turned;
        block.yaw[lane] = Spilled(signedAngle(block.yaw[lane] + turned))[0];
        if (control != nullptr && (control->flags[lane] & kHasView) != 0)
            control->view.y[lane] = Spilled(signedAngle(control->view.y[lane] + turned))[0];
    }

    /// They push in the order of their pieces, whatever the order of the tree.
    [[nodiscard]] THRONG_NOINLINE const Mover* nextMover(const Box& reach, std::int32_t afterPiece) const {
        const ChangeView& changes = args_.changes;
        const Mover* next = nullptr;
        const Box bounds = frame().toWorld(reach);
        const LaneBoxes box(broadcast(startAnchor_), broadcast(bounds.low), broadcast(bounds.high));
        box.forEachNear(changes.nodes, firstLanes(1), [&](std::int32_t index) {
            if (index >= changes.moverCount || wasThereFirst(changes.movers[index])) return;
            const Mover* mover = changes.movers + index;
            if (mover->piece <= afterPiece || (next != nullptr && next->piece < mover->piece)) return;
            if ((args_.level.pieces[mover->piece].layers & body_.layers) != 0 &&
                any(box.touch(changes.boxes[index])))
                next = mover;
        });
        return next;
    }

    /// Seen from the mover, it is the character that moves. So a ghost starts where the mover would have
    /// carried it and goes back to where it is, and the character must move as far as the ghost falls short.
    /// Returns whether it does, and then sets the push and the normal of the face that gives it.
    THRONG_NOINLINE bool findPush(const Mover& mover, Vec3& push, Vec3& normal) const {
        const Vec3 back = body_.moved - carryOfCenter(&mover);
        Body ghost = body_;
        ghost.blocked = false;
        ghost.shift(back * -1.0F);
        meetOnly(&mover, ghost.anchor);
        ghost.keepNearAnchor();
        const SlideMove slid(ghost, back, SlideMove::kShoved);
        push = slid.travelled - back;
        normal = ghost.blockNormal;
        return ghost.blocked;
    }

    /// Returns whether the mover touched it.
    THRONG_NOINLINE bool pushCapsule(const Mover& mover) {
        const Vec3 start = body_.moved;
        Vec3 push;
        Vec3 normal;
        if (!findPush(mover, push, normal)) return false;
        const bool fromBelow = normal.z >= body_.tuning.walkableZ;
        // Sliding up a slope loses some of a push, which the next makes up.
        for (int pushes = 1;; ++pushes) {
            const Vec3 before = body_.moved;
            shove(push, body_.falling ? SlideMove::kShoved : SlideMove::kStepsUp);
            const bool hindered = body_.blocked && lengthSquared(body_.moved - before) > kSkin * kSkin;
            if (!hindered || pushes == kMaxPushes || !findPush(mover, push, normal)) break;
        }
        const Vec3 pushed = body_.moved - start;
        body_.floorHeight -= pushed.z;
        if (!body_.falling) return true;
        // A floor that catches up with someone who is rising ends the rise, so that they land on it.
        if (fromBelow && body_.velocity.z * args_.seconds < pushed.z) {
            lostClimb += max(body_.velocity.z, 0.0F);
            body_.velocity.z = min(body_.velocity.z, 0.0F);
        }
        const Vec3 way = normalized(pushed);
        lead = lead + way * clamp(dot(body_.velocity * args_.seconds - lead, way), 0.0F, length(pushed));
        return true;
    }

    /// Where the capsule could not give way, the movers push its centre alone, so that none passes through
    /// it.
    THRONG_NOINLINE void keepCenterClear() {
        const Pose start = body_.pose();
        const Vec3 anchor = body_.anchor;
        body_.resize(kCenterRadius, 0);
        // In a hollow with no room, leaving one wedge only leads into another.
        if (!pushCenter(true)) {
            body_.pose() = start;
            body_.anchor = anchor;
            pushCenter(false);
        }
        body_.floorHeight -= body_.moved.z - start.moved.z;
    }

    /// Returns whether it came to rest.
    THRONG_NOINLINE bool pushCenter(bool leavesWedges) {
        Vec3 opposite = {0, 0, 0};  // the normal of what last stopped or pushed it
        bool moves = true;
        const auto pushBy = [&](const Mover& mover) {
            Vec3 push;
            Vec3 normal;
            if (!findPush(mover, push, normal) || lengthSquared(push) < 1e-4F) return;
            const Vec3 before = body_.moved;
            shove(leavesWedges ? outOfWedge(push, opposite) : push, SlideMove::kShoved);
            moves |= !(body_.moved == before) || (body_.blocked && !(body_.blockNormal == opposite));
            opposite = body_.blocked ? body_.blockNormal : normal;
        };
        for (int pass = 0; moves && pass < kMaxPushes; ++pass) {
            moves = false;
            const Box reach = Capsule{startCenter_, 0, 0}.bounds(body_.tuning.radius).swept(body_.moved);
            for (const Mover* mover = nextMover(reach, -1); mover != nullptr;
                 mover = nextMover(reach, mover->piece)) {
                if (mover != base) pushBy(*mover);
            }
            // To a rider, its base is the still world, and so has the last word where there is no room.
            if (base != nullptr) pushBy(*base);
        }
        return !moves;
    }

    /// The move along an opposite face that makes up the whole push. Sliding would take many passes to get as
    /// far.
    THRONG_INLINE static Vec3 outOfWedge(Vec3 push, Vec3 opposite) {
        const Vec3 slid = slide(push, &opposite, 1);
        const float gain = lengthSquared(push) / max(lengthSquared(slid), kTiny);
        constexpr float kParallel = 1e4F;
        return gain < kParallel ? slid * min(gain, max(kLongestPushOut / length(slid), 1.0F)) : push;
    }

    const MoveArgs& args_;
    Body body_;
    Vec3 startAnchor_;
    Vec3 startCenter_;
    std::uint32_t movesSeen_;
};

}  // namespace throng::simd::THRONG_ISA
