#include "core/codec/archive.hpp"

#include <atomic>

#include "core/activation/lods.hpp"
#include "core/base/block_lanes.hpp"
#include "core/crowd/poses.hpp"
#include "throng/schema/lod.hpp"

namespace throng::detail {
namespace {

static_assert(static_cast<int>(Lod::Reduced) == simd::kReducedLod &&
              static_cast<int>(Lod::Far) == simd::kFarLod);

void takeBackGait(simd::GaitBlock& gait, int i, float lag) {
    const float phase = gait.phase[i] - gait.phaseGain[i] * lag;
    gait.phase[i] = phase - std::floor(phase);
    gait.velocity.x[i] -= gait.velocityGain.x[i] * lag;
    gait.velocity.y[i] -= gait.velocityGain.y[i] * lag;
    gait.phaseGain[i] = gait.velocityGain.x[i] = gait.velocityGain.y[i] = 0;
}

/// Read-back shows a straight line, which may cut through a crest or a corner. Returns the shown place, or
/// the nearer end of the step if the capsule's centre would be inside the level there.
Vec3d clearPlaceNear(const CrowdState& crowd, const ConstLane& lane, Vec3d shown, double lag) {
    const Vec3d toEnd = lane.feet() - shown;
    const Vec3d toStart = toEnd * (1 - 1 / std::min(lag, 1.0));
    const auto isCutOff = [&](Vec3d way) {
        const LevelState& level = crowd.levelState();
        return length(way) > kFloorGap &&
               level.cast(level.view(), {.origin = capsuleCenter(lane) - toEnd,
                                         .direction = narrowed(way),
                                         .length = static_cast<float>(length(way)),
                                         .layers = crowd.defOf(lane).collisionLayers});
    };
    // A new piece may well cut off one end.
    if (!isCutOff(toStart) || !isCutOff(toEnd)) return shown;
    return shown + (lag > 0.5 ? toStart : toEnd);
}

/// Takes one who is awake back to where read-back shows it. Returns whether that has moved it.
bool takeBackLead(CrowdState& crowd, std::uint32_t slot) {
    // Half way through a turn of over about 30 degrees, what is shown may be inside the level.
    constexpr float kLargestSwing = 0.5F;
    CharacterBlocks& awake = crowd.characters.awake;
    const Lane lane = awake[slot];
    const auto lag = static_cast<float>(lagOf(crowd, lane, 0));
    const PastPose shown = poseAt(crowd, lane, 0);
    endLongStep(lane);
    const Vec3 swing = lane.gravity != nullptr ? lane.get(lane.gravity->swing) : Vec3();
    if (lag == 0 || dot(swing, swing) > kLargestSwing * kLargestSwing) return false;

    if (awake.hasGait) takeBackGait(awake.gait[slot / simd::kBlockSize], lane.index, lag);
    setFacing(lane, shown.facing);
    if (swing == Vec3() && shown.feet == lane.feet()) return false;
    const Vec3d feet = swing == Vec3() ? clearPlaceNear(crowd, lane, shown.feet, lag) : shown.feet;
    if (swing != Vec3()) crowd.standAlong(lane, storedUp(shownFrameOf(lane, shown.upLag).up()));
    setFeet(lane, feet);
    crowd.findFooting(lane, false);
    return true;
}

void advancePhase(float& phase, float cycles) {
    phase += cycles;
    phase -= std::floor(phase);
}

}  // namespace

Status Lods::setViewpoints(CrowdState& crowd, Strided<const Vec3d> viewpoints, const LodDef& def) {
    THRONG_TRY(checkFields(def));
    THRONG_TRY(checkRange("the number of viewpoints", viewpoints.size(), 0, kMaxViewpoints));
    THRONG_TRY(checkPositions("viewpoint ", viewpoints));
    reserveFor(viewpoints_, viewpoints.size());
    reserveFor(relative_, viewpoints.size());
    if (!viewpoints.empty()) reserveFor(crowd.steps, blocksFor(crowd.characters.size()));

    viewpoints_.resize(viewpoints.size());
    for (std::size_t i = 0; i < viewpoints.size(); ++i) viewpoints_[i] = viewpoints[i];
    def_ = def;
    return {};
}

Status Lods::read(const CrowdState& crowd, std::span<const Character> characters,
                  Strided<CharacterLod> lods) {
    THRONG_TRY(crowd.checkLive(characters));
    THRONG_TRY(checkOneEach("places for levels of detail", lods.size(), characters.size(), false));
    for (std::size_t i = 0; i < characters.size(); ++i) {
        const ConstLane lane = crowd.characters.lane(characters[i].index);
        lods.set(i, {static_cast<Lod>(lane.drive.lod[lane.index]), lane.drive.lead[lane.index]});
    }
    return {};
}

void Lods::cutShort(CrowdState& crowd, std::uint32_t id) {
    if (crowd.characters.isAsleep(id)) return;
    const Lane lane = crowd.characters.lane(id);
    const bool tookOwnStep = lane.drive.stepSeconds[lane.index] > 0;
    crowd.octreeLacksSomeone |= takeBackLead(crowd, crowd.characters.slotOf(id));
    if (tookOwnStep) forgetLastStep(lane);
}

void Lods::pin(CrowdState& crowd, std::uint32_t id) {
    if (crowd.characters.isAsleep(id)) return;
    crowd.octreeLacksSomeone |= takeBackLead(crowd, crowd.characters.slotOf(id));
    const Lane lane = crowd.characters.lane(id);
    lane.drive.lod[lane.index] = simd::kPinnedLod;
}

simd::LodArgs Lods::argsFor(CrowdState& crowd, float seconds) {
    relative_.clear();
    for (const Vec3d viewpoint : viewpoints_) {
        const Vec3 point = narrowed(viewpoint - crowd.origin);
        relative_.push_back({point.x, point.y, point.z});
    }
    CharacterBlocks& awake = crowd.characters.awake;
    crowd.steps.resize(awake.motion.size());
    return {.motion = awake.motion.data(),
            .drive = awake.drive.data(),
            .pursuit = awake.pursuit.data(),
            .gravity = awake.gravity.data(),
            .steps = crowd.steps.data(),
            .types = crowd.types.data(),
            .agentTypes = crowd.agentTypes.data(),
            .origin = crowd.kernelOrigin(),
            .changes = crowd.levelChanges.view(),
            .viewpoints = relative_.data(),
            .viewpointCount = static_cast<std::int32_t>(relative_.size()),
            .groups = static_cast<std::int32_t>(def_.groups),
            .reduced = {def_.reducedDistance, 1 / def_.reducedRate, reducedPhase_},
            .far = {def_.farDistance, 1 / def_.farRate, farPhase_},
            .seconds = seconds};
}

void Lods::schedule(CrowdState& crowd, float seconds) {
    const simd::LodArgs args = argsFor(crowd, seconds);
    const simd::LodKernels& kernels = simd::lodKernels(crowd.context.target);
    const bool hasChanges = args.changes.nodes != nullptr || args.changes.everything;
    std::atomic<bool> differs = false, takesBack = false;
    crowd.forEachSlots(zones::kLods, kStreamGrain, [&](std::uint32_t begin, std::uint32_t end) {
        std::int32_t slots[kStreamGrain];
        for (const std::int32_t slot :
             std::span(slots, hasChanges ? kernels.findDisturbed(args, begin, end, slots) : 0)) {
            const Lane lane = crowd.characters.awake[slot];
            if (takeBackLead(crowd, slot)) takesBack.store(true, std::memory_order_relaxed);
            lane.drive.lod[lane.index] = simd::kPinnedLod;
        }
        if (kernels.schedule(args, begin, end)) differs.store(true, std::memory_order_relaxed);
    });
    crowd.octreeLacksSomeone |= takesBack;
    crowd.lodStepSeconds = differs ? std::max(seconds, std::numeric_limits<float>::min()) : 0;
    crowd.longStepSeconds = {std::max(args.reduced.seconds, seconds), std::max(args.far.seconds, seconds)};
    crowd.farAvoidance = def_.farAvoidance;
    // With everyone at the full level, the step is that of a world without viewpoints.
    if (!differs) crowd.steps.clear();
    advancePhase(reducedPhase_, seconds * def_.reducedRate);
    advancePhase(farPhase_, seconds * def_.farRate);
}

void Lods::reserveCharacters(const CrowdState& crowd, std::size_t more) {
    if (isInUse(crowd)) reserveFor(crowd.steps, blocksFor(crowd.characters.size() + more));
}

void Lods::shift(Vec3d offset) {
    for (Vec3d& viewpoint : viewpoints_) viewpoint = viewpoint + offset;
}

void Lods::visitState(const Archive<Lods>& archive, const Archive<CrowdState>& crowd) {
    archive.field("viewpoints", &Lods::viewpoints_);
    archive.field("lodDef", &Lods::def_);
    archive.field("reducedPhase", &Lods::reducedPhase_);
    archive.field("farPhase", &Lods::farPhase_);
    crowd.field("lodStepSeconds", &CrowdState::lodStepSeconds);
    if (archive.isReserving() && archive.isRestoring() && archive.source().isInUse(crowd.source())) {
        reserveFor(archive.target().relative_, archive.source().viewpoints_.size());
        reserveFor(crowd.target().steps, blocksFor(crowd.source().characters.size()));
    }
    if (!archive.isLoading()) return;

    const Lods& made = archive.target();
    demand(checkFields(made.def_));
    demand(made.viewpoints_.size() <= kMaxViewpoints &&
               std::ranges::all_of(made.viewpoints_, [](Vec3d point) { return isWithin(point, kFarthest); }),
           "a viewpoint is out of range");
    const float lastStep = crowd.target().lodStepSeconds;
    demand(made.reducedPhase_ >= 0 && made.reducedPhase_ <= 1 && made.farPhase_ >= 0 && made.farPhase_ <= 1 &&
               lastStep >= 0 && lastStep <= kMaxStepSeconds,
           "a clock of its levels of detail is out of range");
    const CharacterStore& store = crowd.target().characters;
    for (const std::uint32_t id : liveIndices(store.handles(), archive.arena())) {
        const ConstLane lane = store.lane(id);
        const simd::DriveBlock& drive = lane.drive;
        const int i = lane.index;
        const bool isFull = drive.lod[i] == simd::kFullLod;
        demand(drive.lod[i] >= 0 && drive.lod[i] <= simd::kFarLod && drive.lead[i] >= 0 &&
                   drive.stepSeconds[i] >= 0 && drive.stepsWaited[i] >= 0 &&
                   (isFull ? drive.lead[i] == 0 : lastStep > 0 && !store.isAsleep(id)),
               "a character's level of detail is out of range");
    }
}

}  // namespace throng::detail
