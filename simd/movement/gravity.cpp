// Turns capsules toward their gravity, after the move.
//
// A new frame costs a character its cached region and a search of the level. So where gravity changes with
// every step that it takes, as on a planet, its capsule turns only once it is a degree behind, and then to
// nearly a degree ahead.
#include "simd/lanes/trig.hpp"
#include "simd/movement/entry_points.hpp"
#include "simd/movement/own_step.hpp"
#include "simd/movement/solve.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

// Distances between unit vectors, which are nearly angles in radians.
constexpr float kGreatestLag = 0.0175F;
constexpr float kTurnAhead = 0.95F * kGreatestLag;
constexpr float kUnnoticedTurn = 1e-5F;  ///< turning rounds the feet, which must not start another turn
constexpr float kLargestTurnOnFeet = 0.2F;

THRONG_INLINE Vec3 storedUp(Vec3 up) { return up.x == 0 && up.y == 0 && up.z > 0 ? Vec3{0, 0, 0} : up; }

struct WantedUp {
    Float3 up;
    Mask varies;  ///< with the character's place
};

/// That of the last volume to hold each centre, at the feet. Both are in the world's axes.
THRONG_NOINLINE WantedUp upInVolumes(const GravityView& view, Mask lanes, const Float3& anchor,
                                     const Float3& feet, const Float3& center, const Float3& outside) {
    WantedUp wanted = {outside, firstLanes(0)};
    if (view.nodes == nullptr) return wanted;
    Int chosen = -1;
    LaneBoxes(anchor, center, center).forEachNear(view.nodes, lanes, [&](std::int32_t index) {
        const GravityVolume& volume = view.volumes[index];
        const Float3 low = towardPoint(volume.low, anchor, center);
        const Float3 high = towardPoint(volume.high, anchor, center);
        const Float3 axis = broadcastParts(volume.axis);
        const auto inwardFrom = [&](const Float3& place) THRONG_INLINE_LAMBDA {
            const Float3 offset = towardPoint(volume.point, anchor, place);
            return offset - axis * dot(offset, axis);
        };
        Mask holds = (chosen < index) & (max(max(low.x, low.y), low.z) <= 0.0F) &
                     (min(min(high.x, high.y), high.z) >= 0.0F) &
                     (lengthSquared(inwardFrom(center)) <= volume.radius * volume.radius);
        Float3 up = broadcastParts(volume.up);
        if (volume.pull != 0) {
            const Float3 inward = inwardFrom(feet);
            holds &= lengthSquared(inward) > 1e-4F;  // on the point itself there is no direction
            up = normalized(inward) * -volume.pull;
        }
        chosen = select(holds, Int(index), chosen);
        wanted = {select(holds, up, wanted.up),
                  volume.pull != 0 ? wanted.varies | holds : wanted.varies & ~holds};
    });
    return wanted;
}

/// The unit vector across `from` that points to `to`. One that must turn right over rolls to its right.
THRONG_NOINLINE Float3 wayToTurn(const Float3& from, const Float3& to, const FrameLanes& frames, Float yaw) {
    const Float along = dot(from, to);
    Float3 way = to - from * along;
    if (const Mask opposite = (along < 0.0F) & (lengthSquared(way) < 1e-6F); any(opposite)) {
        const SinCos facing = sinCos(yaw);
        const Float3 right = frames.toWorld({-facing.sin, facing.cos, 0.0F});
        way = select(opposite, right - from * dot(from, right), way);
    }
    return normalized(way);
}

/// From one frame to another.
class Reframing {
public:
    THRONG_NOINLINE Reframing(Vec3 from, Vec3 to) : from_(frameAlong(from)), to_(frameAlong(to)) {
        const float alignment = 1 + dot(from, to);
        if (alignment < 1e-5F) return;  // no turn is the shortest
        const Vec3 forward = from_.x - (from + to) * (dot(from_.x, to) / alignment);
        twist_ = normalized(horizontal(to_.toFrame(forward)));
    }

    /// The vector that points the same way in the world.
    [[nodiscard]] THRONG_INLINE Vec3 fixed(Vec3 v) const { return to_.toFrame(from_.toWorld(v)); }

    /// Rewrites all of a character but its feet and their move.
    THRONG_NOINLINE void apply(const BlocksOfOne& own) const {
        MotionBlock& motion = own.motion;
        const int lane = own.lane;
        const auto fix = [&](Column3& column)
                             THRONG_INLINE_LAMBDA { set(column, lane, fixed(get(column, lane))); };
        // These go round with the capsule.
        const auto carry = [&](auto& column) THRONG_INLINE_LAMBDA {
            const Vec2 v = {column.x[lane], column.y[lane]};
            column.x[lane] = v.x * twist_.x - v.y * twist_.y;
            column.y[lane] = v.x * twist_.y + v.y * twist_.x;
        };
        const float twist = Spilled(atan2(twist_.y, twist_.x))[0];
        const auto carryYaw = [&](float& yaw)
                                  THRONG_INLINE_LAMBDA { yaw = Spilled(signedAngle(yaw + twist))[0]; };

        (motion.flags[lane] & (kOffGround | kHostDriven)) == 0 ? carry(motion.velocity)
                                                               : fix(motion.velocity);
        fix(motion.input);
        fix(motion.lastInput);
        fix(motion.floorNormal);
        if (motion.floorNormal.z[lane] < 0.01F) set(motion.floorNormal, lane, kUp);
        if ((motion.flags[lane] & kBlocked) != 0) fix(motion.blockNormal);
        carryYaw(motion.yaw[lane]);
        if ((own.drive.nextDraw[lane] & kWandering) != 0) carry(own.drive.heldInput);
        carry(own.pursuit.yield);
        carry(own.pursuit.steered);
        carry(own.pursuit.barrier);
        if (ControlBlock* const control = own.control; control != nullptr) {
            if ((control->flags[lane] & kHasView) != 0) carryYaw(control->view.y[lane]);
            fix(control->kick);
            fix(control->thrust);
            fix(control->addedVelocity);
        }
        if (own.before != nullptr) {
            carry(own.before->lastMove);
            fix(own.before->carry);
        }
        // Only the upright navigate, and they measure the way to a goal differently.
        if ((from_.z == kUp) != (to_.z == kUp)) {
            own.pursuit.untilPlan[lane] = 0;
            own.pursuit.nearest[lane] = kInfinity;
        }
        set(own.gravity.up, lane, storedUp(to_.z));
        motion.regionKind[lane] = kNoRegion;
        motion.rested[lane] = 0;
    }

private:
    Frame from_, to_;
    Vec2 twist_ = {1, 0};  ///< where the old X goes when the capsule takes the shortest turn
};

/// Finds a walker's floor again while the triangles are at hand, which saves its next move a search.
THRONG_INLINE void renewFooting(Body& body, MotionBlock& block, int lane, bool cacheContacts) {
    body.velocity = get(block.velocity, lane);
    body.floorNormal = get(block.floorNormal, lane);
    if ((block.flags[lane] & kBlocked) != 0) body.blockBy(get(block.blockNormal, lane));
    FloorResult floor = body.probeFloor(2 * kGreatestGap);
    const float before = body.feet.z;
    if (floor.onFace && floor.gap < kInfinity && hoverOver(body, floor)) {
        floor.gap += body.feet.z - before;
        if (cacheContacts && !body.blocked && block.horizon[lane] > 0 && isSameFloor(body, floor)) {
            const Vec2 heading = headingOf(horizontal(body.velocity));
            storeRegion(block, lane, FloorRegionFinder::run(body, floor, heading, block.horizon[lane]),
                        body.feet);
        }
    }
    body.storeFooting(block, lane);
}

/// A turn that is small enough for push-out to keep to the near side of the level. Returns false, having
/// changed nothing, if there is no room.
THRONG_NOINLINE bool turnALittle(const MoveArgs& args, NearbyTriangles& nearby, const BlocksOfOne& own,
                                 Vec3 up, bool aboutCenter) {
    MotionBlock& block = own.motion;
    const int lane = own.lane;
    const Reframing reframing(unitUp(get(own.gravity.up, lane)), up);
    nearby.setFrame(CharacterFrame(storedUp(up)));
    Body body(nearby, args.types[block.type[lane]], block, lane);
    body.feet = reframing.fixed(body.feet);
    body.moved = reframing.fixed(body.moved);
    const Vec3 moved = body.moved;
    if (aboutCenter) body.shift((reframing.fixed(kUp) - kUp) * body.halfHeight);
    body.keepNearAnchor();

    const std::int32_t mode = block.flags[lane] & (kOffGround | kNavWalks);
    if (mode == 0) {
        const Vec3 velocity = reframing.fixed(body.velocity);
        const Box region = regionExtent(kUp, headingOf(horizontal(velocity)), block.horizon[lane]);
        const Box capsule = body.capsule().bounds(3 * kGreatestGap);
        const float slack = 0.1F * block.horizon[lane];
        nearby.forEach(Box{capsule.low + region.low, capsule.high + region.high}.grown({slack, slack, slack}),
                       [](const Triangles& /*triangles*/) {});
    }
    if (mode != kNavWalks && Sweep::run(nearby, body.capsule(), {0, 0, 0}).startedOverlapping) pushOut(body);
    if (body.trapped) return false;
    reframing.apply(own);
    const Vec3 shift = body.moved - moved;
    body.moved = moved;
    body.floorHeight -= shift.z;
    set(own.gravity.turnShift, lane, get(own.gravity.turnShift, lane) + nearby.frame().toWorld(shift));
    if (mode == 0) renewFooting(body, block, lane, args.cacheContacts);
    body.storePlace(block, lane);
    return true;
}

/// Returns whether it got there.
THRONG_NOINLINE bool turnCapsule(const MoveArgs& args, NearbyTriangles& nearby, const BlocksOfOne& own,
                                 Vec3 wanted, bool aboutCenter) {
    constexpr float kLeastPart = 0.005F;
    const MotionType& type = args.types[own.motion.type[own.lane]];
    const float part = max(type.tuning.radius / (3 * type.halfHeight), kLeastPart);
    while (true) {
        const Vec3 up = unitUp(get(own.gravity.up, own.lane));
        if (lengthSquared(wanted - up) <= part * part)
            return turnALittle(args, nearby, own, wanted, aboutCenter);
        const Float3 way =
            wayToTurn(broadcast(up), broadcast(wanted), frameAlong(broadcast(up)), own.motion.yaw[own.lane]);
        if (!turnALittle(args, nearby, own, normalized(up + laneOf(way, 0) * part), aboutCenter))
            return false;
    }
}

/// The move pulled those who fall along their capsules. This makes up the pull along their gravity.
THRONG_INLINE void correctFall(const MoveArgs& args, MotionBlock& block, int lane, Mask lanes,
                               const Float3& up, Float seconds) {
    const Float3 velocity = load(block.velocity, lane);
    lanes &= ((load(block.flags + lane) & (kFalling | kJumpHeld)) == kFalling) &
             (dot(velocity, up) > -args.volumes.terminalSpeed);
    if (none(lanes)) return;
    float gravities[kWidth];
    for (int i = 0; i < kWidth; ++i) gravities[i] = args.types[block.type[lane + i]].tuning.gravity;
    storeWhere(lanes, block.velocity, lane, velocity + (up - broadcast(kUp)) * (load(gravities) * seconds));
}

THRONG_INLINE void turnVector(const MoveArgs& move, const TurnArgs& args, NearbyTriangles& nearby,
                              std::uint32_t slot, Mask lanes, Float seconds) {
    MotionBlock& block = move.blocks[slot / kBlockSize];
    GravityBlock& gravity = move.gravity[slot / kBlockSize];
    const auto lane = static_cast<int>(slot % kBlockSize);
    const FrameLanes frames = framesOf(gravity, lane);
    const Float3 shown = unitUp(load(gravity.shownUp, lane));
    const Float3 feet = frames.toWorld(load(block.feet, lane));
    auto [wanted, varies] =
        upInVolumes(args.volumes, lanes, load(block.anchor, lane), feet,
                    feet + frames.z * load(block.halfHeight + lane), unitUp(load(gravity.ownUp, lane)));
    wanted =
        select(varies & (lengthSquared(wanted - shown) < kUnnoticedTurn * kUnnoticedTurn), shown, wanted);
    const Float toTurn = lengthSquared(wanted - shown);
    lanes &= toTurn + lengthSquared(frames.z - shown) > 0.0F;
    if (none(lanes)) return;
    correctFall(move, block, lane, lanes, frames.toFrame(wanted), seconds);

    const Float most =
        min(wordOf(move.types, block.type + lane, &MotionType::gravityTurnRate) * seconds, 180.0F);
    lanes &= most > 0.0F;
    const SinCos half = sinCos(most * 0.5F);
    const Mask limited = lanes & (most < 180.0F) & (toTurn > 4.0F * half.sin * half.sin);
    Float3 next = wanted;
    if (any(limited)) {
        const Float3 way = wayToTurn(shown, wanted, frames, load(block.yaw + lane));
        next = select(
            limited,
            normalized(shown * (1.0F - 2.0F * half.sin * half.sin) + way * (2.0F * half.sin * half.cos)),
            next);
    }

    const Float3 lag = next - frames.z;
    const Mask aboutCenter = limited | (lengthSquared(lag) > kLargestTurnOnFeet * kLargestTurnOnFeet);
    const Mask follows = varies & ~aboutCenter & (toTurn > 0.0F);
    const Mask due = lanes & (lengthSquared(lag) > select(follows, kGreatestLag * kGreatestLag, Float(0.0F)));
    if (any(due)) {
        const Float3 targets = select(follows, normalized(next + normalized(lag) * kTurnAhead), next);
        std::int32_t stuck[kWidth] = {};
        for (std::uint32_t left = bits(due); left != 0;) {
            const int i = popLane(left);
            const BlocksOfOne own = {block,   args.drive[slot / kBlockSize], args.pursuit[slot / kBlockSize],
                                     gravity, blockAt(move.control, slot),   blockAt(move.before, slot),
                                     lane + i};
            stuck[i] =
                turnCapsule(move, nearby, own, laneOf(targets, i), (bits(aboutCenter) >> i & 1) != 0) ? 0 : 1;
        }
        next = select(load(stuck) != 0, unitUp(load(gravity.up, lane)), next);
    }
    const Mask upright = (abs(next.x) + abs(next.y) == 0.0F) & (next.z > 0.0F);
    storeWhere(lanes, gravity.shownUp, lane, select(upright, Float3{}, next));
    storeWhere(lanes, gravity.swing, lane, next - shown);
}

}  // namespace

void turnCapsules(const MoveArgs& move, const TurnArgs& args, std::uint32_t begin, std::uint32_t end) {
    NearbyTriangles nearby(move.level);
    for (std::uint32_t slot = begin - begin % kWidth; slot < end; slot += kWidth) {
        const auto lane = static_cast<int>(slot % kBlockSize);
        const OwnStep step(move.steps, slot, move.seconds);
        const Mask used = step.isDue & firstLanes(static_cast<int>(end - slot)) &
                          ~firstLanes(static_cast<int>(begin - slot));
        storeWhere(used, move.gravity[slot / kBlockSize].swing, lane, Float3{});
        storeWhere(used, move.gravity[slot / kBlockSize].turnShift, lane, Float3{});
        const Mask simulated =
            used & ~hasAny(load(move.blocks[slot / kBlockSize].flags + lane), kHostDriven | kNoMode);
        if (any(simulated) && move.seconds > 0) turnVector(move, args, nearby, slot, simulated, step.seconds);
    }
}

void standAlong(const BlocksOfOne& own, const float* up) {
    const Vec3 stored = {up[0], up[1], up[2]};
    const int lane = own.lane;
    set(own.gravity.shownUp, lane, stored);
    set(own.gravity.swing, lane, {0, 0, 0});
    set(own.gravity.turnShift, lane, {0, 0, 0});
    if (get(own.gravity.up, lane) == stored) return;
    const Reframing reframing(unitUp(get(own.gravity.up, lane)), unitUp(stored));
    set(own.motion.feet, lane, reframing.fixed(get(own.motion.feet, lane)));
    set(own.motion.moved, lane, reframing.fixed(get(own.motion.moved, lane)));
    reframing.apply(own);
}

void findUp(const GravityView& volumes, const float* anchor, const float* offset, float* up) {
    const Float3 point = broadcastParts(offset);
    const Vec3 found = storedUp(laneOf(
        upInVolumes(volumes, firstLanes(1), broadcastParts(anchor), point, point, broadcastParts(up)).up, 0));
    up[0] = found.x;
    up[1] = found.y;
    up[2] = found.z;
}

}  // namespace throng::simd::THRONG_ISA
