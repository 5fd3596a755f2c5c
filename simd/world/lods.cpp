#include "simd/world/lods.hpp"
#include "simd/lanes/roberts.hpp"

#include "simd/movement/own_step.hpp"
#include "simd/movement/ride.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// One keeps its level until it is this many times a band's distance away, so that nobody flickers.
constexpr float kHysteresis = 1.05F;
/// Those in one cell of the ground take their turns together, in cm. They are then also together in memory,
/// and see each other at one moment.
constexpr float kLodCellSize = 3200;
/// A lead that falls short of the world's step by this share of it is rounding.
constexpr float kLeadRounding = 1e-3F;
/// A shorter step of the world begins no long one, since nobody is steered in it. In seconds.
constexpr float kShortestLodStep = 1e-5F;

THRONG_INLINE Mask areDue(const LodArgs& args, const DriveBlock& drive, int lane) {
    return (load(drive.lod + lane) <= kFullLod) |
           (load(drive.lead + lane) < args.seconds * (1 - kLeadRounding));
}

/// How near a change must be to give a character the full level, on top of what any move looks at.
THRONG_INLINE Float marginOf(const LodArgs& args, const MotionBlock& motion, const DriveBlock& drive,
                             int lane, Float maxSpeed) {
    // For one who waits, it covers the way that read-back has yet to show. For one who is due it is so much
    // wider that a piece which keeps moving does not cut the next long step short.
    constexpr float kStepsAhead = 2.5F, kForPiecesOwnMove = 100;
    const Float longest =
        max(length(load(motion.velocity, lane)), maxSpeed) * max(args.reduced.seconds, args.far.seconds);
    return select(areDue(args, drive, lane), kStepsAhead * longest + kForPiecesOwnMove,
                  length(load(motion.moved, lane)) * lagOf(drive, lane, 0, 0));
}

int findDisturbed(const LodArgs& args, std::uint32_t begin, std::uint32_t end, std::int32_t* slots) {
    LaneTunings tunings(args.types);
    int count = 0;
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        MotionBlock& motion = args.motion[slot / kBlockSize];
        const auto lane = static_cast<int>(slot % kBlockSize);
        Mask near = firstLanes(static_cast<int>(end - slot));
        if (!args.changes.everything) {
            // The move will not look at the regions of those who wait.
            const Tuning<Float>& tuning = tunings.paced(motion, lane);
            const GravityBlock* const gravity = blockAt(args.gravity, slot);
            storeWhere(nearChanges(args.changes, motion, gravity, lane, near, tuning),
                       motion.regionKind + lane, kNoRegion);
            const Float margin = marginOf(args, motion, args.drive[slot / kBlockSize], lane, tuning.maxSpeed);
            near = nearChanges(args.changes, motion, gravity, lane, near, tuning, &margin);
        }
        count += compress(slots + count, laneIndex() + static_cast<std::int32_t>(slot), near);
    }
    return count;
}

THRONG_INLINE Int lodAt(const LodArgs& args, const Float3& center, Int last, Mask lanes) {
    Float nearest = kInfinity;
    const float always = args.reduced.distance * args.reduced.distance;
    for (int i = 0; i < args.viewpointCount && any(lanes & (nearest >= always)); ++i) {
        const Viewpoint& point = args.viewpoints[i];
        nearest = min(nearest, lengthSquared(center - Float3{point.x, point.y, point.z}));
    }
    const auto isBeyond = [&](const LodBand& band, Lod lod) THRONG_INLINE_LAMBDA {
        const Float distance = select(last < lod, Float(band.distance * kHysteresis), Float(band.distance));
        return lanes & (nearest >= distance * distance);
    };
    return select(isBeyond(args.far, kFarLod), Int(kFarLod),
                  select(isBeyond(args.reduced, kReducedLod), Int(kReducedLod), Int(kFullLod)));
}

/// Those who are held up near the corner or the goal that they head for. In far steps, a gate would let
/// through less than half as many. The queue behind them stays far.
THRONG_INLINE Mask areAtHeadOfJam(const MotionBlock& motion, const PursuitBlock& pursuit,
                                  const GravityBlock* gravity, int lane, Mask lanes) {
    constexpr float kHeadOfJam = 1000;  // cm
    lanes &= (load(pursuit.hindered + lane) > 0.0F) &
             ((load(pursuit.flags + lane) & (kSeeks | kSettled | kKeptOut | kIsStuck)) == kSeeks);
    if (none(lanes)) return lanes;
    return lanes & (lengthSquared(towardGoal(motion, pursuit, gravity, lane)) < kHeadOfJam * kHeadOfJam);
}

/// How long a step takes one who is `lead` ahead of the world to its cell's next turn.
THRONG_INLINE Float untilTurn(const LodArgs& args, const LodBand& band, const Float2& center, Float lead) {
    if (band.seconds <= args.seconds) return args.seconds - lead;
    const Float2 cell = center * (1 / kLodCellSize);
    const Float turn =
        toFloat((robertsX(toInt(floor(cell.x))) + robertsY(toInt(floor(cell.y)))) >> 16) / 65536.0F;
    const Float cycles = turn - (band.phase + lead / band.seconds);
    const Float seconds = (cycles - floor(cycles)) * band.seconds;
    return select(seconds < args.seconds, seconds + band.seconds, seconds);
}

/// For a vector in which some are due. Returns the length of each one's step.
THRONG_INLINE Float beginSteps(const LodArgs& args, MotionBlock& motion, DriveBlock& drive,
                               const PursuitBlock& pursuit, const GravityBlock* gravity, int lane,
                               Mask isDue) {
    const Int last = load(drive.lod + lane);
    const Int guidance = load(pursuit.guidance + lane);
    Mask mayDrop = isDue & (last != kPinnedLod) & (guidance != kNearsLink) & (guidance != kOnLink) &
                   ~hasAny(load(motion.flags + lane), kHostDriven | kCustomMode | kFalling);
    if (args.viewpointCount == 0 || args.seconds < kShortestLodStep) mayDrop = firstLanes(0);
    if (args.groups != -1)
        mayDrop &= (wordOf(args.agentTypes, motion.type + lane, &AgentType::groups) & args.groups) != 0;
    const Float3 center = centersOf(motion, gravity, lane, args.origin);
    Int lod = lodAt(args, center, last, mayDrop);
    if (const Mask isFar = lod == kFarLod; any(isFar))
        lod = select(areAtHeadOfJam(motion, pursuit, gravity, lane, isFar), Int(kReducedLod), lod);
    storeWhere(isDue, drive.lod + lane, lod);

    const Float lead = load(drive.lead + lane);
    Float seconds = args.seconds - lead;
    if (const Mask isReduced = lod == kReducedLod; any(isReduced))
        seconds = select(isReduced, untilTurn(args, args.reduced, horizontal(center), lead), seconds);
    if (const Mask isFar = lod == kFarLod; any(isFar)) {
        seconds = select(isFar, untilTurn(args, args.far, horizontal(center), lead), seconds);
        // A region proves what a capsule would do.
        storeWhere(isFar, motion.regionKind + lane, kNoRegion);
    }
    const Mask isOwn = isDue & ((lod != kFullLod) | (lead > 0.0F));
    storeWhere(isDue, drive.stepSeconds + lane, select(isOwn, seconds, 0.0F));
    if (none(isOwn)) return seconds;

    storeWhere(isOwn, motion.rested + lane, kRestBroken);
    // The host has added input for each of the world's steps.
    const Float share = 1.0F / (load(drive.stepsWaited + lane) + 1.0F);
    storeWhere(isOwn, motion.input, lane, load(motion.input, lane) * share);
    return seconds;
}

bool schedule(const LodArgs& args, std::uint32_t begin, std::uint32_t end) {
    bool differs = false;
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        DriveBlock& drive = args.drive[slot / kBlockSize];
        const auto lane = static_cast<int>(slot % kBlockSize);
        if (lane == 0) prefetchAhead<6>(drive, drive.lod, drive.lead, drive.stepsWaited);
        const Mask used = firstLanes(static_cast<int>(end - slot));
        const Float lead = load(drive.lead + lane);
        const Mask isDue = used & areDue(args, drive, lane);
        Float seconds = 0.0F;
        if (any(isDue))
            seconds =
                select(isDue,
                       beginSteps(args, args.motion[slot / kBlockSize], drive,
                                  args.pursuit[slot / kBlockSize], blockAt(args.gravity, slot), lane, isDue),
                       0.0F);
        const Int lod = load(drive.lod + lane);
        const Mask isDistant = lod != kFullLod;
        store(drive.lead + lane, select(isDistant, max((lead + seconds) - args.seconds, 0.0F), 0.0F));
        store(drive.stepsWaited + lane, select(used & ~isDue, load(drive.stepsWaited + lane) + 1.0F, 0.0F));

        StepBlock& steps = args.steps[slot / kBlockSize];
        store(steps.seconds + lane, select(isDue, seconds, kNotDue));
        store(steps.lod + lane, lod);
        differs |= any(isDistant | (lead > 0.0F));
    }
    return differs;
}

}  // namespace

const LodKernels lodKernels = {findDisturbed, schedule};

}  // namespace throng::simd::THRONG_ISA
