// What happens to a character once a step: before its substeps, and after them.
#pragma once

#include "simd/movement/chunk.hpp"
#include "simd/movement/crouch.hpp"
#include "simd/movement/jump.hpp"
#include "simd/movement/ride.hpp"
#include "simd/movement/turn.hpp"
#include "simd/movement/volumes.hpp"

namespace throng::simd::THRONG_ISA {

THRONG_NOINLINE inline void followChanges(Chunk& chunk, int first, Mask simulated) {
    MotionBlock& block = chunk.blockOf(first);
    const int lane = laneOf(first);
    const Mask near = nearChanges(chunk.args.changes, block, chunk.gravityOf(first), lane, chunk.used(first),
                                  chunk.tunings.of(block.type + lane));
    storeWhere(near, block.regionKind + lane, kNoRegion);
    if (chunk.args.changes.moverCount == 0) return;
    storeWhere(near, block.horizon + lane, 0.0F);  // a new region would last no longer
    for (float* lead : chunk.leads) store(lead + first, Float(0.0F));
    BeforeMoveBlock* const before = chunk.beforeOf(first);
    if (before != nullptr) store(before->carry, lane, Float3{});
    for (std::uint32_t lanes = bits(near & simulated); lanes != 0;) {
        const int i = first + popLane(lanes);
        enterFrame(chunk.nearby, chunk.gravityOf(i), laneOf(i));
        const Ride ride(chunk.args, chunk.nearby, block, chunk.controlOf(i), laneOf(i));
        chunk.bases[i] = ride.base;
        if (before != nullptr) {
            set(before->carry, laneOf(i), get(block.moved, laneOf(i)));
            before->isShoved[laneOf(i)] = ride.isShoved ? 1 : 0;
        }
        if (ride.base != nullptr) chunk.news[i] = kCarried;
        if (block.moved.x[laneOf(i)] != 0 || block.moved.y[laneOf(i)] != 0) chunk.news[i] |= kDisplaced;
        const Vec3 lead = ride.lead * (1 / max(chunk.args.seconds, kShortestSubstep));
        chunk.leads[0][i] = lead.x;
        chunk.leads[1][i] = lead.y;
        chunk.leads[2][i] = lead.z;
        if (ride.lostClimb > 0) {
            chunk.news[i] |= kCaught;
            chunk.lostClimbs[i] = ride.lostClimb;
        }
    }
}

THRONG_INLINE Medium mediumOf(Chunk& chunk, int first, Mask lanes) {
    const MotionBlock& block = chunk.blockOf(first);
    const int lane = laneOf(first);
    if (chunk.args.volumes.nodes == nullptr) return openAir(chunk.args.volumes);
    Float3 feet = load(block.feet, lane);
    FrameLanes frames;
    if (chunk.args.gravity != nullptr) {
        frames = framesOf(*chunk.gravityOf(first), lane);
        feet = frames.toWorld(feet);
    }
    return mediumAt(chunk.args.volumes, lanes, load(block.anchor, lane), feet,
                    chunk.tunings3d.of(block.type + lane).standingHalfHeight,
                    chunk.args.gravity != nullptr ? &frames.z : nullptr);
}

THRONG_NOINLINE inline void obeyControls(Chunk& chunk, int first, Mask simulated) {
    MotionBlock& block = chunk.blockOf(first);
    ControlBlock& control = *chunk.controlOf(first);
    const int lane = laneOf(first);
    const Int flags = load(block.flags + lane);
    if (const Mask changing = simulated & changesPosture(flags, load(control.flags + lane)); any(changing)) {
        const Spilled depths(mediumOf(chunk, first, changing).depth);
        for (std::uint32_t lanes = bits(changing); lanes != 0;) {
            const int i = popLane(lanes);
            enterFrame(chunk.nearby, chunk.gravityOf(first), lane + i);
            changePosture(chunk.nearby, chunk.args.types, block, control, lane + i, depths[i] > 0);
        }
    }
    prefetchAhead(control, control.flags, control.tilted, control.rootTurn);
    const OwnStep step = chunk.stepOf(first);
    store(control.tilted, lane, select(step.isDue, Float2{}, load(control.tilted, lane)));
    const TurnTuning<Float>& turn = chunk.turns.of(block.type + lane);
    copyView(block, control, lane, step.isDue & ~hasFlag(flags, kHostDriven), turn);
    const Int orders = load(control.flags + lane);
    turnAtRate(block, control, lane, simulated & ~hasFlag(orders, kTurnsOnlyWithRoot), turn, step.seconds);
    if (const Mask turns = simulated & hasFlag(orders, kTurnsWithRoot); any(turns)) {
        const Float rootTurn = load(control.rootTurn + lane);
        storeWhere(turns, block.turned + lane, load(block.turned + lane) + rootTurn);
        storeWhere(turns, block.yaw + lane, signedAngle(load(block.yaw + lane) + rootTurn));
    }
}

/// If all of a vector stood through the last step and nothing has been asked of them since, this step would
/// store only what they hold already. It then takes the step for them, and returns true.
THRONG_INLINE bool goesOnResting(Chunk& chunk, MotionBlock& block, int first) {
    const int lane = laneOf(first);
    const Mask used = chunk.used(first);
    const Float rested = load(block.rested + lane);
    if (any(used & ((load(block.regionKind + lane) == kNoRegion) | (rested <= 0.0F)))) return false;
    if (lane == 0)
        prefetchAhead(block, block.regionKind, block.rested, block.flags, block.input, block.lastInput,
                      block.velocity, block.turned, block.moved.x, block.moved.y, block.feet.z,
                      block.anchor.z);
    const auto bitsOf = [&](const Column3& column) THRONG_INLINE_LAMBDA {
        return asInt(load(column.x + lane)) | asInt(load(column.y + lane)) | asInt(load(column.z + lane));
    };
    constexpr std::int32_t kStirring =
        kOffGround | kHostDriven | kJumpRequested | kJumpHeld | kDiverted | kKeepsVelocity;
    Int asked = (load(block.flags + lane) & kStirring) | bitsOf(block.input) | bitsOf(block.lastInput) |
                bitsOf(block.velocity) | asInt(load(block.turned + lane));
    if (const ControlBlock* const control = chunk.controlOf(first); control != nullptr) {
        asked = asked | load(control->flags + lane) | asInt(load(control->tilt.x + lane)) |
                asInt(load(control->tilt.y + lane)) | asInt(load(control->tilted.x + lane)) |
                asInt(load(control->tilted.y + lane));
    }
    if (any(used & (asked != 0))) return false;

    if (BeforeMoveBlock* const before = chunk.beforeOf(first); before != nullptr)
        store(before->lastMove, lane, Float2{});
    storeWhere(used, block.rested + lane, rested + chunk.args.seconds);
    store(chunk.secondsLeft + first, Float(0.0F));
    store(chunk.news + first, Int(0));
    chunk.totals.moves += countBits(bits(used));
    return true;
}

/// Consumes input, jumps, follows moving ground, crouches and follows the view.
THRONG_INLINE void beginStep(Chunk& chunk, MotionBlock& block, int first) {
    const int lane = laneOf(first);
    const OwnStep step = chunk.stepOf(first);
    if (BeforeMoveBlock* const before = chunk.beforeOf(first); before != nullptr)
        store(before->lastMove, lane, horizontal(load(block.moved, lane)));
    if (chunk.args.steps == nullptr) {  // masked stores are a measurable part of a move on open ground
        store(block.lastInput, lane, load(block.input, lane));
        store(block.input, lane, Float3{});
        store(block.moved, lane, Float3{});
        store(block.turned + lane, Float(0.0F));
    } else {
        storeWhere(step.isDue, block.lastInput, lane, load(block.input, lane));
        storeWhere(step.isDue, block.input, lane, Float3{});
        storeWhere(step.isDue, block.moved, lane, Float3{});
        storeWhere(step.isDue, block.turned + lane, 0.0F);
    }
    const Int flags = load(block.flags + lane);
    const Mask simulated = chunk.used(first) & ~hasAny(flags, kHostDriven | kNoMode);
    store(chunk.secondsLeft + first, select(simulated, step.seconds, 0.0F));
    // The last substep takes all the time that is left.
    store(chunk.substeps + first, select(step.lod == kFarLod, Int(chunk.args.maxSubsteps - 1), Int(0)));
    store(chunk.news + first, Int(0));

    if (any(hasFlag(flags, kJumpRequested))) {
        takeJumps(block, chunk.controlOf(first), lane, chunk.used(first), chunk.tunings.of(block.type + lane),
                  chunk.jumps.of(block.type + lane));
    }
    if (chunk.args.changes.nodes != nullptr) followChanges(chunk, first, simulated);
    if (chunk.args.control != nullptr) obeyControls(chunk, first, simulated);
}

/// A loop of its own, short enough for the processor to overlap its long chains of arithmetic.
THRONG_NOINLINE inline void yawTowardInputs(Chunk& chunk) {
    const int count = chunk.count;
    for (int first = 0; first < count; first += kWidth) {
        MotionBlock& block = chunk.blockOf(first);
        const int lane = laneOf(first);
        const OwnStep step = chunk.stepOf(first);
        if (none(step.isDue)) continue;
        const Float rate = chunk.tunings.of(block.type + lane).yawRate;
        const Float2 input = horizontal(load(block.lastInput, lane));
        const Mask turns = step.isDue & ~hasAny(load(block.flags + lane), kHostDriven | kNoMode) &
                           ~hasFlag(chunk.ordersOf(first), kTurnsOnlyWithRoot) & (rate > 0.0F) &
                           (lengthSquared(input) > 0.0F);
        if (any(turns))
            turnToward(block.yaw + lane, block.turned + lane, turns, atan2(input.y, input.x),
                       rate * step.seconds);
    }
}

/// Has these lanes go into or out of water as they should, and returns what they are in.
THRONG_INLINE Medium meetVolumes(Chunk& chunk, int first, Mask lanes) {
    MotionBlock& block = chunk.blockOf(first);
    const int lane = laneOf(first);
    const Medium medium = mediumOf(chunk, first, lanes);
    if (any((medium.depth > 0.0F) | hasFlag(load(block.flags + lane), kSwimming)))
        crossSurface(block, lane, lanes, medium.depth, chunk.tunings3d.of(block.type + lane));
    return medium;
}

/// A walker's velocity is relative to its floor, so a moving floor's is added on leaving and taken off on
/// landing.
THRONG_INLINE void changeFrame(Chunk& chunk, int i) {
    MotionBlock& block = chunk.blockOf(i);
    const int lane = laneOf(i);
    const bool leaves = (chunk.news[i] & kCarried) != 0 && (block.flags[lane] & kFalling) != 0;
    const bool lands = (chunk.news[i] & (kCarried | kLanded)) == kLanded;
    const Mover* mover = leaves  ? chunk.bases[i]
                         : lands ? moverOf(chunk.args, block.floorPlacement[lane])
                                 : nullptr;
    if (mover == nullptr || chunk.args.seconds < kShortestSubstep) return;
    enterFrame(chunk.nearby, chunk.gravityOf(i), lane);
    Vec3 own = velocityOf(*mover, chunk.nearby.frame(), block, lane, chunk.args.seconds);
    own = own * min(chunk.args.fastestBase / max(length(own), kTiny), 1.0F);
    if (lands) {
        Impact& landing = chunk.landings[i];
        const float lostClimb = (chunk.news[i] & kCaught) != 0 ? chunk.lostClimbs[i] : 0;
        landing.speed +=
            dot(own - Vec3{0, 0, lostClimb}, Vec3{landing.normal[0], landing.normal[1], landing.normal[2]});
    }
    if (leaves && (block.flags[lane] & kJumpHeld) != 0) chunk.controlOf(i)->baseClimb[lane] = own.z;
    set(block.velocity, lane, get(block.velocity, lane) + (leaves ? own : Vec3{-own.x, -own.y, 0}));
}

THRONG_NOINLINE inline void report(Chunk& chunk, int i, MoveReport* reports) {
    MotionBlock& block = chunk.blockOf(i);
    const int lane = laneOf(i);
    changeFrame(chunk, i);
    const std::int32_t flags = block.flags[lane];
    // A step of no length leaves a jumper its floor, whose speed it has yet to take on.
    if ((flags & kOffGround) != 0 && chunk.args.seconds >= kShortestSubstep) block.floorPlacement[lane] = 0;
    const std::int32_t news = chunk.news[i] & (kLanded | kHit | kDisplaced);
    if (news == 0 && (flags & kFellOut) == 0 && ((flags ^ flags >> kReportedModeShift) & kModeBits) == 0)
        return;
    MoveReport& listed = reports[chunk.totals.reports++];
    listed.slot = chunk.firstSlot + i;
    listed.news = news;
    listed.flags = flags;
    if ((news & kLanded) != 0) listed.landing = chunk.landings[i];
    if ((news & kHit) != 0) listed.hit = chunk.hits[i];
}

/// Those who have fallen out, given those who would have if they were upright.
THRONG_NOINLINE inline Mask fallenAlongGravity(const Chunk& chunk, int first, Mask upright) {
    const MotionBlock& block = chunk.blockOf(first);
    const GravityBlock& gravity = *chunk.gravityOf(first);
    const int lane = laneOf(first);
    const FallOutBox& box = chunk.args.fallOutBox;
    const Float3 up = unitUp(load(gravity.up, lane));
    const Float height =
        dot(up, load(block.anchor, lane) - broadcastParts(box.center)) + load(block.feet.z + lane);
    const Float bottom = -dot(Float3{abs(up.x), abs(up.y), abs(up.z)}, broadcastParts(box.halfSize));
    const Mask turned = areTurned(gravity, lane);
    return (turned & (height < bottom - box.depth)) | (~turned & upright);
}

/// Adds up the totals and lists the reports.
THRONG_INLINE void finishStep(Chunk& chunk, MoveReport* reports) {
    // A sum for each place in a block, so that the total does not depend on the vector width.
    float distances[kBlockSize] = {};
    for (int first = 0; first < chunk.count; first += kWidth) {
        MotionBlock& block = chunk.blockOf(first);
        const int lane = laneOf(first);
        const Mask used = chunk.used(first);
        if (chunk.args.steps != nullptr) {
            const Mask waits = firstLanes(chunk.count - first) & ~used;
            chunk.totals.grounded += countBits(bits(waits & ~hasAny(load(block.flags + lane), kOffGround)));
            if (none(used)) continue;
        }
        const Mask simulated = used & ~hasAny(load(block.flags + lane), kHostDriven | kNoMode);
        if (chunk.args.volumes.nodes != nullptr && any(simulated)) meetVolumes(chunk, first, simulated);

        const Int flags = load(block.flags + lane);
        Mask fellOut = load(block.feet.z + lane) < chunk.args.fallOutZ - load(block.anchor.z + lane);
        if (chunk.args.gravity != nullptr) fellOut = fallenAlongGravity(chunk, first, fellOut);
        fellOut &= simulated;
        store(block.flags + lane, withFlag(flags & ~kDiverted, kFellOut, fellOut));
        chunk.totals.fellOut += countBits(bits(fellOut));
        chunk.totals.grounded += countBits(bits(simulated & ~fellOut & ~hasAny(flags, kOffGround)));
        const Float distance = length(horizontal(load(block.moved, lane)));
        store(distances + lane, load(distances + lane) + select(simulated & ~fellOut, distance, 0.0F));

        const Int news = load(chunk.news + first) | ((flags ^ (flags >> kReportedModeShift)) & kModeBits);
        for (std::uint32_t lanes = bits(fellOut | (used & (news != 0))); lanes != 0;)
            report(chunk, first + popLane(lanes), reports);
    }
    for (const float distance : distances) chunk.totals.distance += distance;
}

}  // namespace throng::simd::THRONG_ISA
