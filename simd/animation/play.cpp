// Plays clips, a character to a lane. A step is cut into stretches wherever a window or a clip starts or
// ends, and each stretch's motion passes through its open windows in order.
#include "simd/animation/edges.hpp"
#include "simd/animation/entry_points.hpp"
#include "simd/animation/warp.hpp"
#include "simd/lanes/frame.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// A looping clip goes round at most this many edges in one step; the rest of the time is dropped.
constexpr int kMaxStretches = 1 << 16;

/// Where a stretch ends.
struct StretchEnd {
    Float to;
    TrackSample sample;
    SinCos toWorld;
};

THRONG_NOINLINE Float3 inFrames(const PlayChunk& chunk, int first, Float3 vector) {
    return frameAlong(Float3{load(chunk.up[0] + first), load(chunk.up[1] + first), load(chunk.up[2] + first)})
        .toFrame(vector);
}

/// One vector of players, through one step.
class Players {
public:
    THRONG_INLINE Players(const PlayArgs& args, const PlayChunk& chunk, int first)
        : tables_(args.tables),
          block_(args.blocks[static_cast<unsigned>(first) / kPlayersPerBlock]),
          notes_(args.notes[static_cast<unsigned>(first) / kPlayersPerBlock]),
          chunk_(chunk),
          first_(first),
          lane_(first & (kPlayersPerBlock - 1)) {}

    THRONG_INLINE void play(bool resumes, MotionRow* motions) {
        const Int flags = load(block_.flags + lane_);
        Mask resumed = hasFlag(flags, kParked);
        Mask active = resumed;
        if (resumes) {
            if (none(active)) return;
            left_ = load(notes_.secondsLeft + lane_);
            sum_ = load(notes_.sum, lane_);
            store(block_.flags + lane_, flags & ~kParked);
        } else {
            if (const Mask unplaced = hasFlag(flags, kUnplaced); any(unplaced)) place(unplaced);
            const Float seconds = abs(load(block_.rate + lane_)) * load(chunk_.seconds + first_);
            left_ = seconds + load(block_.owed + lane_);
            active = hasFlag(flags, kPlays) & (seconds > 0.0F);
        }
        const Mask stepped = active;
        for (int stretches = 0; any(active) && stretches < kMaxStretches; ++stretches) {
            active = playStretch(active, resumed, stretchEndFor(active));
            resumed &= ~resumed;
        }
        storeWhere(stepped & ~hasFlag(load(block_.flags + lane_), kParked), block_.owed + lane_,
                   select(active, 0.0F, left_));
        if (resumes) keepOthers(stepped, motions);
        writeMotions(motions);
    }

private:
    using Motions = MotionOf<Float, Int>;

    /// Takes up the motions that the lanes which did not resume have already been given.
    THRONG_INLINE void keepOthers(Mask resumed, const MotionRow* motions) {
        const void* rows[kWidth];
        for (int i = 0; i < kWidth; ++i) rows[i] = motions + first_ + i;
        sum_ = select(resumed, sum_, Shift::of(loadRows<Motions>(rows).motion));
    }

    THRONG_INLINE void writeMotions(MotionRow* motions) const {
        void* rows[kWidth];
        THRONG_UNROLLED
        for (int i = 0; i < kWidth; ++i) rows[i] = motions + first_ + i;
        const Int options =
            select(hasFlag(load(block_.flags + lane_), kAllowsTurning), Int(kMotionAllowsTurning), Int(0));
        storeRows(rows, Motions{load(block_.id + lane_),
                                load(block_.generation + lane_),
                                {sum_.move.x, sum_.move.y, sum_.move.z, sum_.turn},
                                options,
                                0});
    }

    THRONG_INLINE void place(Mask unplaced) {
        for (std::uint32_t lanes = bits(unplaced); lanes != 0;)
            Timeline(tables_, block_, notes_, lane_ + popLane(lanes)).place();
        const Int flags = load(block_.flags + lane_);
        const Mask sampled = unplaced & ~hasFlag(flags, kSupplied);
        storeWhere(
            sampled, block_.pose, lane_,
            sampleTrack(tables_, block_, lane_, select(sampled, load(block_.time + lane_), 0.0F)).pose);
        store(block_.flags + lane_, flags & ~kUnplaced);
    }

    /// Whole ticks must add up to an edge, whatever their rounding.
    THRONG_INLINE static Float slackAt(Float time) { return 1e-6F + 5e-7F * abs(time); }

    [[nodiscard]] THRONG_INLINE StretchEnd stretchEndFor(Mask active) const {
        const Mask supplied = hasFlag(load(block_.flags + lane_), kSupplied);
        const Float time = load(block_.time + lane_);
        const Float edge = load(block_.edge + lane_);
        const Mask reaches = left_ >= abs(edge - time) - slackAt(time);
        const Float next = select(reaches, edge, time + flipSign(max(left_, 0.0F), edge - time));
        TrackSample sample = sampleTrack(tables_, block_, lane_, select(active & ~supplied, next, 0.0F));
        if (any(supplied)) {
            const Mask passes = reaches & (left_ - abs(next - time) > slackAt(time));
            sample.pose = select(
                supplied, select(passes, load(notes_.suppliedEnd, lane_), load(notes_.suppliedStep, lane_)),
                sample.pose);
        }
        return {next, sample, sinCos(yaw() - load(block_.pose.yaw + lane_))};
    }

    /// Returns the lanes that have more of the step to play.
    THRONG_INLINE Mask playStretch(Mask active, Mask resumed, const StretchEnd& stretchEnd) {
        const Float time = load(block_.time + lane_);
        const Float next = stretchEnd.to;
        const Shift pose = load(block_.pose, lane_);
        const Stretch stretch = {time,
                                 next,
                                 between(pose, stretchEnd.sample.pose, stretchEnd.toWorld),
                                 stretchEnd.toWorld,
                                 stretchEnd.sample.flatPath,
                                 stretchEnd.sample.path,
                                 stretchEnd.sample.yawPath};

        Shift part = stretch.authored;
        Int windows = without(load(block_.open + lane_), load(block_.disabled + lane_));
        if (any(resumed)) {
            const Shift modified = load(notes_.part, lane_);
            part = select(resumed, {outOfFrame(modified.move, sinCos(yaw())), modified.turn}, part);
            const Int waited = load(notes_.windowsLeft + lane_);
            windows = select(resumed, waited ^ lowestBit(waited), windows);
        }
        for (Mask warped = active & (windows != 0); any(warped); warped = active & (windows != 0)) {
            active &= ~passThrough(warped, windows, stretch, pose, part);
            windows = windows ^ lowestBit(windows);
        }

        sum_ = select(active, {sum_.move + part.move, sum_.turn + part.turn}, sum_);
        left_ = select(active, left_ - abs(next - time), left_);
        storeWhere(active, block_.time + lane_, next);
        store(block_.pose, lane_, select(active, stretchEnd.sample.pose, pose));
        active &= next == load(block_.edge + lane_);
        for (std::uint32_t lanes = bits(active); lanes != 0;)
            Timeline(tables_, block_, notes_, lane_ + popLane(lanes)).cross();
        return active & (left_ > slackAt(time)) & ~hasFlag(load(block_.flags + lane_), kFinished);
    }

    /// Applies each lane's first window to `part`. Returns the lanes that it has parked.
    THRONG_INLINE Mask passThrough(Mask lanes, Int windows, const Stretch& stretch, const Shift& pose,
                                   Shift& part) {
        const Int bit = lowestBit(windows);
        const Spilled indices(select(lanes, load(block_.firstWindow + lane_) + placeOfBit(bit), 0));
        const void* rows[kWidth];
        for (int i = 0; i < kWidth; ++i) rows[i] = tables_.windows + indices[i];
        const WindowLanes window = {loadRows<WindowCoreOf<Float, Int>>(rows), rows};
        const Int names = select(lanes, window.target, kNoTarget);
        RelativeTarget target =
            relativeTargets(tables_.targets, names, block_.id + lane_,
                            {chunk_.feet[0] + first_, chunk_.feet[1] + first_, chunk_.feet[2] + first_});
        if (chunk_.hasUps) target.toTarget = inFrames(chunk_, first_, target.toTarget);
        const Mask lacks = (names != kNoTarget) & ~hasFlag(target.flags, kTargetIsSet);
        if (any(lacks | (lanes & ((load(block_.started + lane_) & bit) == 0)))) begin(lanes, lacks, bit);
        lanes &= ~lacks;

        Shift endPose = Shift::of(window.endPose);
        const Mask supplied = hasFlag(load(block_.flags + lane_), kSupplied);
        if (any(supplied)) endPose = select(supplied, load(notes_.suppliedEnd, lane_), endPose);
        const Shift remaining = between(pose, endPose, stretch.toWorld);
        const Float3 toTarget = target.toTarget - sum_.move;
        Shift offset = {};
        if (any(hasFlag(target.flags, kTargetHasOffset))) {
            offset = offsetsOf(tables_.targets, names, block_.id + lane_, target, toTarget);
            if (chunk_.hasUps)
                offset.move = select(hasFlag(target.flags, kOffsetInWorld),
                                     inFrames(chunk_, first_, offset.move), offset.move);
        }
        const Goal goal = goalOf(window, target, toTarget, offset, yaw() + remaining.turn,
                                 load(chunk_.halfHeight + first_));

        if (const Mask moves = lanes & hasFlag(window.flags, kWarpsTranslation); any(moves))
            part.move = select(
                moves, warpTranslation(moves, bit, window, stretch, remaining.move, goal.move, target.flags),
                part.move);
        const Float error = select(goal.hasYaw, signedAngle(goal.yaw - (yaw() + remaining.turn)), 0.0F);
        const Float turningAfter = select(supplied, abs(remaining.turn - stretch.authored.turn),
                                          max(window.endYawPath - stretch.yawPath, 0.0F));
        part.turn =
            select(lanes & hasFlag(window.flags, kWarpsRotation),
                   stretch.authored.turn + turnCorrection(window, stretch, error, turningAfter), part.turn);
        if (const Mask scales = lanes & hasFlag(window.flags, kScales); any(scales)) {
            const SinCos facing = sinCos(yaw());
            const RootPoseOf<Float> factors = window.options().offset;
            const Float3 own = intoFrame(part.move, facing);
            const Float3 scaled =
                outOfFrame({own.x * factors.x, own.y * factors.y, own.z * factors.z}, facing);
            part.move = select(scales, scaled, part.move);
        }
        const Mask parks = lanes & hasFlag(window.flags, kCallsModifier);
        if (any(parks))
            park(parks, windows, stretch.to, part, remaining,
                 select(names != kNoTarget, goal.move, Float3{}));
        return parks;
    }

    THRONG_INLINE Float3 warpTranslation(Mask lanes, Int bit, const WindowLanes& window,
                                         const Stretch& stretch, Float3 remaining, Float3 goal,
                                         Int targetFlags) {
        const Mask flat = hasFlag(window.flags, kKeepsZ);
        const Float3 authored = flattenedIf(flat, stretch.authored.move);
        remaining = flattenedIf(flat, remaining);
        goal = flattenedIf(flat, goal);
        const Float3 correction = goal - remaining;
        const Float stride = length(authored);
        const Mask supplied = hasFlag(load(block_.flags + lane_), kSupplied);
        Float pathAfter = max(window.endPath - select(flat, stretch.flatPath, stretch.path), 0.0F);
        if (any(supplied)) pathAfter = select(supplied, length(remaining - authored), pathAfter);
        const Float path = stride + pathAfter;

        Float share = skewShare(authored, remaining, stride, path);
        if (any(supplied))
            share = select(supplied,
                           min(share, mostSuppliedShare(window, stretch, stride, length(correction))), share);
        const Mask arrives = stretch.to == window.end;
        Float3 move = select(arrives, goal, authored + correction * share);
        const Mask limited = hasFlag(window.flags, kLimitsSpeed);
        if (any(limited)) move = select(limited, capped(move, window.options().maxSpeedRatio * stride), move);

        const Mask still = lanes & (path < kLeastPath);
        const Float greatest = path * kGreatestGain;
        const Mask mixed =
            lanes & ~(still | limited | arrives) & (lengthSquared(correction) > greatest * greatest);
        if (any(still | mixed)) {
            const Easing easing(tables_.curves, notes_, lane_, still | mixed, bit, window, stretch,
                                correction, targetFlags);
            const Float byTime = 1.0F - greatest / max(length(correction), max(greatest, kTiny));
            share += (easing.share() - share) * byTime;
            easing.setRemainder(mixed, correction * (1.0F - share));
            move =
                select(still, goal - easing.remainder(), select(mixed, authored + correction * share, move));
        }
        return {move.x, move.y, select(flat, stretch.authored.move.z, move.z)};
    }

    /// Marks windows as started, or as disabled for want of a target.
    THRONG_INLINE void begin(Mask lanes, Mask lacks, Int bit) {
        const auto raise = [&](Mask chosen, std::int32_t* column) {
            storeWhere(chosen, column + lane_, load(column + lane_) | bit);
        };
        const Mask opens = lanes & ~lacks & ((load(block_.started + lane_) & bit) == 0);
        raise(opens, block_.started);
        raise(opens, notes_.opened);
        if (any(lacks)) {
            raise(lacks, block_.disabled);
            raise(lacks, notes_.lacked);
        }
        storeWhere(opens | lacks, block_.flags + lane_, load(block_.flags + lane_) | kHasEvents);
    }

    /// Leaves the stretch to be played again from the next window on, once the modifier has changed `part`.
    THRONG_INLINE void park(Mask lanes, Int windows, Float to, const Shift& part, const Shift& remaining,
                            const Float3& toTarget) {
        storeWhere(lanes, block_.flags + lane_, load(block_.flags + lane_) | kParked);
        const SinCos facing = sinCos(yaw());
        storeWhere(lanes, notes_.secondsLeft + lane_, left_);
        storeWhere(lanes, notes_.parkedTo + lane_, to);
        storeWhere(lanes, notes_.windowsLeft + lane_, windows);
        storeWhere(lanes, notes_.sum, lane_, sum_);
        storeWhere(lanes, notes_.part, lane_, {intoFrame(part.move, facing), part.turn});
        storeWhere(lanes, notes_.remaining, lane_, {intoFrame(remaining.move, facing), remaining.turn});
        storeWhere(lanes, notes_.toTarget, lane_, {intoFrame(toTarget, facing), 0.0F});
    }

    [[nodiscard]] THRONG_INLINE Float yaw() const { return load(chunk_.yaw + first_) + sum_.turn; }

    Float left_;      ///< of the clip's seconds in this step
    Shift sum_ = {};  ///< the step's motion so far, in world axes
    const ClipTables& tables_;
    PlayBlock& block_;
    PlayNotesBlock& notes_;
    const PlayChunk& chunk_;
    int first_;
    int lane_;
};

THRONG_INLINE void prefetchLines(const void* first, std::size_t bytes) {
    for (std::size_t line = 0; line < bytes; line += 64) prefetch(static_cast<const char*>(first) + line);
}

// A large crowd is bound by memory, and a long burst of prefetches is dropped in part, so they are spread
// out. A block is fetched early enough that it can be read, still ahead of its turn, to fetch the targets and
// notes that it needs.
constexpr int kFar = 12 * kPlayersPerBlock;
constexpr int kNear = 6 * kPlayersPerBlock;

/// This vector's share of the memory of those `distance` ahead, in an array with so many bytes a player.
THRONG_INLINE void prefetchShare(const void* array, std::size_t bytesPerPlayer, int first, int distance) {
    if (kWidth == 1 && first % kPlayersPerBlock != 0) return;
    prefetchLines(static_cast<const char*>(array) + (first + distance) * bytesPerPlayer,
                  (kWidth == 1 ? kPlayersPerBlock : kWidth) * bytesPerPlayer);
}

THRONG_INLINE void fetchTargetsAndNotes(const PlayArgs& args, int first, float seconds) {
    const PlayBlock& block = args.blocks[static_cast<unsigned>(first) / kPlayersPerBlock];
    const int lane = first & (kPlayersPerBlock - 1);
    if (any(abs(load(block.edge + lane) - load(block.time + lane)) <= abs(load(block.rate + lane)) * seconds))
        prefetchLines(args.notes + first / kPlayersPerBlock, offsetof(PlayNotesBlock, easedRevision));
    // Most crowds use one name, so any lane's will do for all.
    auto open = static_cast<std::uint32_t>(block.open[lane]);
    if (open == 0) return;
    const std::int32_t name = args.tables.windows[block.firstWindow[lane] + popLane(open)].target;
    if (name == kNoTarget) return;
    const TargetTable targets = args.tables.targets[name];
    for (int i = 0; i < kWidth; ++i)
        prefetch(targets.rows + min(block.id[lane + i], max(targets.count - 1, 0)));
}

}  // namespace

void playClips(const PlayArgs& args, const PlayChunk& chunk) {
    for (int first = 0; first < args.count; first += kWidth) {
        const bool looksAhead = first + kFar + kPlayersPerBlock <= args.blocksAhead * kPlayersPerBlock;
        if (looksAhead) {
            prefetchShare(args.blocks, sizeof(PlayBlock) / kPlayersPerBlock, first, kFar);
            for (const Stream& stream : args.streams)
                prefetchShare(stream.first, stream.bytesPerPlayer, first, 0);
        }
        Players(args, chunk, first).play(args.resumes, args.motions);
        if (looksAhead) {
            prefetchShare(args.motions, sizeof(MotionRow), first, kNear);
            if (first + kNear < args.ownBlocks * kPlayersPerBlock)
                fetchTargetsAndNotes(args, first + kNear, chunk.seconds[first]);
        }
    }
}

}  // namespace throng::simd::THRONG_ISA
