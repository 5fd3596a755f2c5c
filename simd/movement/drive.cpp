// Input that characters give themselves: held, wandering, or toward a goal.
#include "simd/lanes/random.hpp"
#include "simd/lanes/trig.hpp"
#include "simd/movement/entry_points.hpp"
#include "simd/movement/own_step.hpp"
#include "simd/movement/velocity_3d.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// Mirrors one component of a heading that leads further out of the area.
THRONG_INLINE Float turnBack(Float heading, Mask wanders, Float fromCenter, float halfSize) {
    const Mask leaving = wanders & (abs(fromCenter) > halfSize) & (heading * fromCenter > 0.0F);
    return select(leaving, -heading, heading);
}

/// The same in their own frames. They ignore the world's axis that is nearest their own, or they would keep
/// off the top of a planet.
THRONG_NOINLINE Float2 turnBackInFrames(const DriveArgs& args, const MotionBlock& motion,
                                        const GravityBlock& gravity, int lane, Mask wanders, Float2 heading) {
    const FrameLanes frames = framesOf(gravity, lane);
    const Float3 fromCenter =
        load(motion.anchor, lane) - broadcastParts(args.center) + frames.toWorld(load(motion.feet, lane));
    const auto mirror = [&](const Float2& axis, Float offset, float halfSize) THRONG_INLINE_LAMBDA {
        const Float along = dot(heading, axis);
        const Mask leaving =
            wanders & (lengthSquared(axis) > 0.49F) & (abs(offset) > halfSize) & (along * offset > 0.0F);
        heading = select(leaving, heading - axis * (2.0F * along / max(lengthSquared(axis), 0.49F)), heading);
    };
    mirror({frames.x.x, frames.y.x}, fromCenter.x, args.halfSize[0]);
    mirror({frames.x.y, frames.y.y}, fromCenter.y, args.halfSize[1]);
    mirror({frames.x.z, frames.y.z}, fromCenter.z, args.halfSize[2]);
    return heading;
}

/// Input that lies along gravity must leave no heading made of rounding.
THRONG_NOINLINE Float3 inputInFrames(const GravityBlock& gravity, int lane, Mask lanes, const Float3& input) {
    const Float3 own = framesOf(gravity, lane).toFrame(input);
    const Float least = length(own) * kRoundingShare;
    const auto part = [&](Float value)
                          THRONG_INLINE_LAMBDA { return select(abs(value) > least, value, 0.0F); };
    return select(lanes & areTurned(gravity, lane), Float3{part(own.x), part(own.y), part(own.z)}, input);
}

THRONG_INLINE void wander(const DriveArgs& args, const MotionBlock& motion, DriveBlock& drive,
                          const GravityBlock* gravity, int lane, const OwnStep& step) {
    const Int draw = load(drive.nextDraw + lane);
    const Mask wanders = step.isDue & hasFlag(draw, kWandering);
    if (none(wanders)) return;
    Float2 heading = horizontal(load(drive.heldInput, lane));
    Float untilTurn = load(drive.untilTurn + lane);

    const Mask turns = wanders & (untilTurn <= 0.0F);
    if (any(turns)) {
        const Int key = load(drive.randomKey + lane);
        const SinCos angle = sinCos(randomUnit(key, draw) * 360.0F);
        heading = select(turns, Float2{angle.cos, angle.sin}, heading);
        untilTurn = select(turns, 1.0F + 2.0F * randomUnit(key, draw + 1), untilTurn);
        storeWhere(turns, drive.nextDraw + lane, draw + 2);
    }
    storeWhere(wanders, drive.untilTurn + lane, untilTurn - step.seconds);

    if (gravity != nullptr) {
        heading = turnBackInFrames(args, motion, *gravity, lane, wanders, heading);
        store(drive.heldInput.x + lane, heading.x);
        store(drive.heldInput.y + lane, heading.y);
        return;
    }
    const Float2 fromCenter = horizontal(load(motion.anchor, lane)) - Float2{args.center[0], args.center[1]} +
                              horizontal(load(motion.feet, lane));
    store(drive.heldInput.x + lane, turnBack(heading.x, wanders, fromCenter.x, args.halfSize[0]));
    store(drive.heldInput.y + lane, turnBack(heading.y, wanders, fromCenter.y, args.halfSize[1]));
}

/// A seeker this near its goal stands still, in cm.
constexpr float kOnGoal = 0.05F;
/// How long a seeker that is held up beside its goal goes on pushing.
constexpr float kPushingSeconds = 1;

/// As fast as it may while it can still stop or slow down in time, at half its acceleration.
THRONG_INLINE Float3 seekingVelocity(const Float3& offset, Mask stops, Float turnSpeed, Float topSpeed,
                                     Float acceleration, Float seconds) {
    const Float distance = length(offset);
    const Float braked = sqrt(acceleration * distance + select(stops, 0.0F, turnSpeed * turnSpeed));
    const Float speed =
        min(select(stops | (turnSpeed > 0.0F), braked, kInfinity), distance / max(seconds, 1e-6F));
    return select(distance > kOnGoal, offset * (min(speed, topSpeed) / max(distance, kTiny)), Float3{});
}

/// The part of a vector that a character can follow: all of it if it moves in three dimensions.
THRONG_INLINE Float3 followable(const Float3& vector, Int flags) {
    return {vector.x, vector.y, select(hasAny(flags, kMovesIn3d), vector.z, 0.0F)};
}

/// Returns the lanes that raise a report.
THRONG_INLINE Mask review(const MotionBlock& motion, PursuitBlock& pursuit, const GravityBlock* gravity,
                          int lane, Mask seeks, const Tuning<Float>& tuning, Float seconds) {
    Int flags = load(pursuit.flags + lane);
    const Float3 offset = towardGoal(motion, pursuit, gravity, lane);
    const Float beyond = load(pursuit.beyond + lane);
    Float distance = length(followable(offset, load(motion.flags + lane))) + beyond;
    const Mask isLastLeg = beyond == 0.0F;
    const Mask sameStorey = isLastLeg & (abs(offset.z) <= 2.0F * load(motion.halfHeight + lane));
    // Across its gravity, a goal on the far side of a planet gets further before it gets nearer.
    if (gravity != nullptr)
        distance = select(areTurned(*gravity, lane) & ~sameStorey, length(offset), distance);
    const Mask there =
        (sameStorey & (distance <= load(pursuit.reach + lane))) | (isLastLeg & hasFlag(flags, kKeptOut));

    // Progress is a tenth of a second's walk, or a radius if that is less.
    const Float stride = min(tuning.maxSpeed * 0.1F, tuning.radius);
    const Mask progresses = there | (distance < load(pursuit.nearest + lane) - stride);
    // One who waits in a queue that advances is not stuck.
    const Float longest =
        select(hasAny(flags, kQueueAdvances), 0.75F * load(pursuit.patience + lane), kInfinity);
    const Float stalled =
        select(progresses, 0.0F,
               min(load(pursuit.stalled + lane) + seconds, max(longest, load(pursuit.stalled + lane))));
    storeWhere(seeks & progresses, pursuit.nearest + lane, distance);
    storeWhere(seeks, pursuit.stalled + lane, stalled);

    const Mask reaches = there & ~hasFlag(flags, kHasReached);
    const Mask stuck = stalled >= load(pursuit.patience + lane);
    const Mask sticks = stuck & ~hasFlag(flags, kIsStuck);
    // A ring of seekers can keep all its members from the goal, so being held up beside it counts too.
    const Mask besideGoal = sameStorey & (stalled > kHeldUpSeconds) & (distance <= 3.0F * tuning.radius);
    flags = withFlag(flags, kSettled, hasFlag(flags, kStopsAtGoal) & (there | besideGoal));
    const Mask staysResigned = hasFlag(flags, kResigned | kKeptOut) & (distance <= 3.0F * tuning.radius);
    flags = withFlag(flags, kResigned, staysResigned | (besideGoal & (stalled > kPushingSeconds)));
    flags = withFlag(withFlag(flags, kIsStuck, stuck), kJustStuck, sticks);
    storeWhere(seeks, pursuit.flags + lane, select(reaches, flags | (kJustReached | kHasReached), flags));
    return seeks & (reaches | sticks);
}

}  // namespace

void pursue(const PursuitArgs& args, std::uint32_t begin, std::uint32_t end) {
    LaneTunings tunings(args.types);
    LaneTunings3d tunings3d(args.types);
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        MotionBlock& motion = args.motion[slot / kBlockSize];
        const PursuitBlock& pursuit = args.pursuit[slot / kBlockSize];
        const auto lane = static_cast<int>(slot % kBlockSize);
        const OwnStep step(args.steps, slot, args.seconds);
        if (none(step.isDue)) continue;
        const Int flags = load(pursuit.flags + lane);
        const Mask pursues = step.isDue & hasAny(flags, kSeeks | kRequests);
        prefetchAhead(pursuit, pursuit.flags);
        if (none(pursues)) continue;
        prefetchAhead(pursuit, pursuit.goalAnchor, pursuit.goal, pursuit.turnSpeed);
        prefetchAhead(motion, motion.anchor, motion.feet, motion.input, motion.speedChange, motion.flags,
                      motion.type);
        const Tuning<Float>& tuning = tunings.paced(motion, lane);
        const Int mode = load(motion.flags + lane);
        Float topSpeed = tuning.maxSpeed;
        Float acceleration = tuning.maxAcceleration;
        if (any(hasAny(mode, kMovesIn3d))) {
            topSpeed = topSpeedOf(mode, tuning, tunings3d.paced(motion, lane));
            acceleration = accelerationOf(mode, tuning, tunings3d.paced(motion, lane));
        }
        const GravityBlock* const gravity = blockAt(args.gravity, slot);
        Float3 requested = load(pursuit.goal, lane);
        if (gravity != nullptr) requested = inputInFrames(*gravity, lane, pursues, requested);
        const Float3 seeking = seekingVelocity(followable(towardGoal(motion, pursuit, gravity, lane), mode),
                                               hasFlag(flags, kStopsAtGoal), load(pursuit.turnSpeed + lane),
                                               topSpeed, acceleration, step.seconds);
        const Float3 request = select(hasFlag(flags, kSeeks), seeking, followable(requested, mode));
        const Mask follows = pursues & ~hasFlag(flags, kKeptOut) & ~hasFlag(mode, kIgnoresInput);
        const Float3 input = capped(request, topSpeed) * (1.0F / max(topSpeed, kTiny));
        storeWhere(follows, motion.input, lane, load(motion.input, lane) + input);
        storeWhere(step.isDue, motion.flags + lane, withFlag(mode, kFollowsRequest, follows));
    }
}

int reviewPursuit(const PursuitArgs& args, std::uint32_t begin, std::uint32_t end, std::int32_t* slots) {
    LaneTunings tunings(args.types);
    int count = 0;
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        const MotionBlock& motion = args.motion[slot / kBlockSize];
        PursuitBlock& pursuit = args.pursuit[slot / kBlockSize];
        const auto lane = static_cast<int>(slot % kBlockSize);
        const OwnStep step(args.steps, slot, args.seconds);
        if (none(step.isDue)) continue;
        const Mask seeks = step.isDue & hasFlag(load(pursuit.flags + lane), kSeeks) &
                           ~hasAny(load(motion.flags + lane), kHostDriven | kIgnoresInput | kNoMode);
        prefetchAhead(pursuit, pursuit.flags);
        prefetchAhead(motion, motion.flags);
        if (none(seeks)) continue;
        prefetchAhead(pursuit, pursuit.goalAnchor, pursuit.goal, pursuit.reach, pursuit.nearest,
                      pursuit.stalled, pursuit.patience, pursuit.beyond);
        prefetchAhead(motion, motion.anchor, motion.feet, motion.halfHeight, motion.speedChange, motion.type);
        const Mask reports = review(motion, pursuit, blockAt(args.gravity, slot), lane, seeks,
                                    tunings.paced(motion, lane), step.seconds);
        count += compress(slots + count, laneIndex() + static_cast<std::int32_t>(slot), reports);
    }
    return count;
}

void driveCharacters(const DriveArgs& args, std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        MotionBlock& motion = args.motion[slot / kBlockSize];
        DriveBlock& drive = args.drive[slot / kBlockSize];
        const auto lane = static_cast<int>(slot % kBlockSize);
        const OwnStep step(args.steps, slot, args.seconds);
        if (none(step.isDue)) continue;
        const GravityBlock* const gravity = blockAt(args.gravity, slot);
        if (lane == 0) prefetchAhead<6>(drive, drive.heldInput, drive.untilTurn, drive.nextDraw);
        wander(args, motion, drive, gravity, lane, step);
        Float3 held = load(drive.heldInput, lane);
        const Mask holds = step.isDue & (abs(held.x) + abs(held.y) + abs(held.z) > 0.0F);
        if (none(holds)) continue;
        if (gravity != nullptr)
            held = inputInFrames(*gravity, lane, ~hasFlag(load(drive.nextDraw + lane), kWandering), held);
        prefetchAhead<4>(motion, motion.anchor.x, motion.anchor.y, motion.feet.x, motion.feet.y, motion.input,
                         motion.flags);
        storeWhere(holds & ~hasFlag(load(motion.flags + lane), kIgnoresInput), motion.input, lane,
                   load(motion.input, lane) + held);
    }
}

}  // namespace throng::simd::THRONG_ISA
