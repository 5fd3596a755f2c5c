#include "core/movement/motion.hpp"

#include "core/base/block_lanes.hpp"

namespace throng::detail {
namespace {

void turnToWorld(const Lane& lane, simd::Impact& impact) {
    const Vec3 normal = lane.toWorld(Vec3{impact.normal[0], impact.normal[1], impact.normal[2]});
    for (int axis = 0; axis < 3; ++axis) impact.normal[axis] = normal[axis];
}

simd::FallOutBox fallOutBoxOf(const CrowdState& crowd) {
    if (!crowd.hasGravity() || crowd.level.empty()) return {.depth = std::numeric_limits<float>::infinity()};
    const Boundsd& water = crowd.volumes.waterBounds();
    const Boundsd all = water == kEmptyBounds ? crowd.level.bounds() : joined(crowd.level.bounds(), water);
    const Vec3 center = narrowed(all.center()), half = narrowed(all.size() * 0.5);
    return {{center.x, center.y, center.z}, {half.x, half.y, half.z}, crowd.def.fallOutDepth};
}

/// Leaves in the report the mode that the character ends the step in, and normals in the world's axes.
void settleReport(CrowdState& crowd, simd::MoveReport& report) {
    const Lane lane = crowd.characters.awake[report.slot];
    if (lane.isTurned() && (report.news & simd::kLanded) != 0) turnToWorld(lane, report.landing);
    if (lane.isTurned() && (report.news & simd::kHit) != 0) turnToWorld(lane, report.hit);
    if ((report.flags & simd::kFellOut) != 0) crowd.placeAtSpawn(report.slot, {});
    std::int32_t& flags = lane.motion.flags[lane.index];
    report.flags = (report.flags & ~simd::kModeBits) | (flags & simd::kModeBits);
    flags = withModeReported(flags);
}

void logReport(CrowdState& crowd, const simd::MoveReport& report) {
    const Character character = {crowd.characters.awake.ids[report.slot]};
    const auto logImpact = [&](EventKind kind, const simd::Impact& impact) {
        const Placement placement = crowd.levelState().placementOf(impact.placement);
        crowd.events.add({.kind = kind,
                          .character = character,
                          .normal = {impact.normal[0], impact.normal[1], impact.normal[2]},
                          .speed = std::max(impact.speed, 0.0F) + 0.0F,
                          .placement = placement,
                          .surface = crowd.levelState().surfaceOf(placement)});
    };
    if ((report.news & simd::kLanded) != 0) logImpact(EventKind::Landed, report.landing);
    if ((report.news & simd::kHit) != 0) logImpact(EventKind::Hit, report.hit);
    if ((report.flags & simd::kFellOut) != 0)
        crowd.events.add({.kind = EventKind::FellOut, .character = character});

    const std::int32_t before = report.flags >> simd::kReportedModeShift & simd::kModeBits;
    const MovementMode previous = modeOf(before);
    const MovementMode mode = modeOf(report.flags);
    if (mode != previous || (mode == MovementMode::Custom && (before & simd::kNoMode) != 0))
        crowd.events.add(
            {.kind = EventKind::ModeChanged, .character = character, .previousMode = previous, .mode = mode});
}

}  // namespace

void Motion::reserveCharacters(const CrowdState& crowd, std::size_t more) {
    const std::size_t characters = crowd.characters.size() + more;
    reserveFor(totals_, characters / kMoveGrain + 1);
    crowd.scratch.reserve<simd::MoveReport>(characters);
}

void Motion::reserveAlone() {
    alone_.resize(1, {});
    controlAlone_.resize(1, {});
    gravityAlone_.resize(1, {});
}

simd::MoveArgs Motion::argsFor(CrowdState& crowd, float seconds) {
    CharacterBlocks& awake = crowd.characters.awake;
    const LevelState& level = crowd.levelState();
    // Ground that has been unloaded is still where the world reaches down to.
    if (!crowd.def.sleepsOverUnloadedGround) lowestGround_ = kHuge;
    if (!level.empty()) lowestGround_ = std::min(lowestGround_, level.bounds().min.z);
    const double fallOutZ =
        level.empty() ? -kHuge
                      : std::min(lowestGround_, crowd.volumes.waterBounds().min.z) - crowd.def.fallOutDepth;
    return {.blocks = awake.motion.data(),
            .control = awake.hasControl ? awake.control.data() : nullptr,
            .types = crowd.types.data(),
            .level = level.view(),
            .pieceLimit = static_cast<std::int32_t>(level.entries().size()),
            .changes = crowd.levelChanges.view(),
            .volumes = crowd.volumes.view(),
            .seconds = seconds,
            .longestSubstep = crowd.def.maxSubstep,
            .maxSubsteps = crowd.def.maxSubsteps,
            .fallOutZ = static_cast<float>(fallOutZ),
            .fastestBase = kMaxSpeed,
            .cacheContacts = crowd.def.contactCaches,
            .reports = reports_,
            .gravity = awake.gravity.data(),
            .fallOutBox = fallOutBoxOf(crowd)};
}

void Motion::applyControls(CrowdState& crowd, float seconds) {
    CharacterBlocks& awake = crowd.characters.awake;
    if (!awake.hasControl) return;
    const simd::ControlArgs args = {awake.motion.data(), awake.control.data(), crowd.types.data(), seconds,
                                    kMaxSpeed};
    crowd.forEachSlots(zones::kControl, kStreamGrain, [&](std::uint32_t begin, std::uint32_t end) {
        crowd.kernels.control(args, begin, end);
    });
}

simd::MoveArgs Motion::moveAlone(CrowdState& crowd, std::uint32_t id, const AloneDef& def) {
    CharacterBlocks& awake = crowd.characters.awake;
    const std::uint32_t slot = crowd.characters.slotOf(id);
    const auto swap = [&] {
        swapLanes(awake.motion, slot, alone_, 0);
        swapLanes(awake.control, slot, controlAlone_, 0);
        if (awake.hasGravity) swapLanes(awake.gravity, slot, gravityAlone_, 0);
    };
    simd::MoveReport report;
    simd::MoveArgs args = argsFor(crowd, def.seconds);
    args.blocks = alone_.data();
    args.control = controlAlone_.data();
    if (awake.hasGravity) args.gravity = gravityAlone_.data();
    args.reports = &report;
    if (!def.meetsChanges) args.changes = {};

    swap();
    alone_[0].regionKind[0] = simd::kNoRegion;  // the level may have changed since it was found
    const bool hasReport = crowd.kernels.move(args, 0, 1).reports > 0;
    if (def.meetsChanges) alone_[0].movesSeen[0] = crowd.levelState().changes().moveCount;
    swap();
    if (hasReport) {
        report.slot = slot;
        settleReport(crowd, report);
        if (crowd.def.movementEvents && !def.isReplay) logReport(crowd, report);
    }
    args = argsFor(crowd, def.seconds);
    turnCapsules(crowd, args, slot, slot + 1);
    return args;
}

void Motion::turnCapsules(CrowdState& crowd, const simd::MoveArgs& args, std::uint32_t begin,
                          std::uint32_t end) {
    CharacterBlocks& awake = crowd.characters.awake;
    if (awake.hasGravity)
        crowd.kernels.turn(args, {awake.drive.data(), awake.pursuit.data(), crowd.gravityVolumes.view()},
                           begin, end);
}

simd::MoveArgs Motion::prepare(CrowdState& crowd, float seconds) {
    CharacterBlocks& awake = crowd.characters.awake;
    if (crowd.levelState().changes().everything) crowd.characters.forgetRegions();
    totals_.resize((awake.size() + kMoveGrain - 1) / kMoveGrain);
    crowd.scratch.carve(awake.size(), reports_);
    simd::MoveArgs args = argsFor(crowd, seconds);
    args.steps = crowd.ownSteps();
    return args;
}

void Motion::settleReports(CrowdState& crowd, std::size_t task) {
    for (simd::MoveReport& report : reportsOf(task)) settleReport(crowd, report);
}

void Motion::addUp(CrowdState& crowd) {
    StepStats& stats = crowd.stats;
    for (std::size_t task = 0; task < totals_.size(); ++task) {
        const simd::MoveTotals& totals = totals_[task];
        stats.distance += totals.distance;
        stats.grounded += totals.grounded;
        stats.fellOut += totals.fellOut;
        stats.moves += totals.moves;
        stats.solvedMoves += totals.solvedMoves;
        stats.trapped += totals.trapped;
        if (!crowd.def.movementEvents) continue;
        for (const simd::MoveReport& report : reportsOf(task)) logReport(crowd, report);
    }
}

}  // namespace throng::detail
