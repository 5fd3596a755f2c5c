#include "core/steering/crowding.hpp"

#include <atomic>

#include "core/base/block_lanes.hpp"

namespace throng::detail {
namespace {

constexpr float kUnboundedClearance = std::numeric_limits<float>::infinity();
constexpr std::size_t kMarkedCells = std::size_t{simd::kMarkedSide} * simd::kMarkedSide;

/// Into how many steps of this length the time between two decisions is divided.
int stepsPerTurn(float period, float seconds) {
    return static_cast<int>(std::clamp(1.01F * period / seconds, 1.0F, float{simd::kMostStepsPerTurn}));
}

/// The greatest gap at which anyone looks for neighbours.
float furthestNeighbor(const CrowdState& crowd, float seconds) {
    float furthest = 0;
    for (const CharacterDef& def : crowd.typeDefs) {
        if (def.avoids || (def.solid && crowd.ownSteps() != nullptr))
            furthest =
                std::max({furthest, def.avoidance.range, 2 * (def.radius + def.maxWalkSpeed * seconds)});
    }
    return furthest;
}

bool isSeen(const simd::AgentType& type) { return (type.role | type.solidGroups) != 0; }

bool isAnyoneTurned(const CharacterBlocks& blocks) {
    for (std::size_t slot = 0; blocks.hasGravity && slot < blocks.size(); ++slot) {
        if (blocks[slot].isTurned()) return true;
    }
    return false;
}

}  // namespace

simd::AgentType toAgentType(const CharacterDef& def) {
    return {.weight = std::min(def.avoidance.weight, simd::kUnyielding),
            .role = def.avoids ? simd::kSeen | simd::kSteered | simd::kAvoids : 0,
            .groups = static_cast<std::int32_t>(def.groups),
            .solidGroups = def.solid ? static_cast<std::int32_t>(def.solidGroups) : 0,
            .range = def.avoidance.range,
            .horizon = def.avoidance.horizon,
            .avoidGroups = static_cast<std::int32_t>(def.avoidance.avoidGroups),
            .ignoreGroups = static_cast<std::int32_t>(def.avoidance.ignoreGroups),
            .headway = def.headway,
            .maxAcceleration = def.maxAcceleration,
            .walkableZ = def.walkableFloorZ,
            .layers = static_cast<std::int32_t>(def.collisionLayers)};
}

void Crowding::reserve(Scratch& scratch, std::size_t idLimit) {
    AvoidanceSolver::reserve(scratch, idLimit);
    if (solver.hasBoundary()) reserveFor(clearances_, idLimit);
    // The octree may still list some that have been removed, but never more than there are indices.
    reserveFor(kinds_, idLimit + simd::kMaxWidth);
    reserveFor(restingBlocks_, blocksFor(idLimit));
    marks_.resize(2 * kMarkedCells);
}

void Crowding::markBlockers(const CrowdState& crowd, const simd::CellMarks& marks) const {
    std::fill_n(marks.cells, kMarkedCells, 0);
    // The marks decide who is steered, so they must not depend on whether anyone was once turned.
    const float turnedReach = isAnyoneTurned(crowd.characters.awake) ? crowd.turnedReach() : 0;
    for (const std::uint32_t id : hostDriven_.ids()) {
        const ConstLane lane = crowd.characters.lane(id);
        const Vec3 center = crowd.centerOf(lane);
        const float reach =
            crowd.extentOf(lane).radius + crowd.largestRadius + simd::kBlockerMargin + turnedReach;
        const auto cellOf = [&](float coordinate) {
            return static_cast<int>(std::floor(coordinate * marks.perCm));
        };
        for (int y = cellOf(center.y - reach); y <= cellOf(center.y + reach); ++y) {
            for (int x = cellOf(center.x - reach); x <= cellOf(center.x + reach); ++x)
                marks.cells[simd::markedCell(x, y)] = 1;
        }
    }
}

void Crowding::describeBlockers(const CrowdState& crowd) {
    for (const std::uint32_t id : hostDriven_.ids()) {
        const ConstLane lane = crowd.characters.lane(id);
        const Vec3 center = crowd.centerOf(lane);
        const Vec3 velocity = lane.get(lane.motion.velocity);
        const Vec3 heading = headingOf(velocity);
        const std::uint32_t slot = crowd.characters.slotOf(id);
        solver.roles[slot] = lane.motion.type[lane.index] << simd::kRoleBits;
        solver.bodies[slot] = {{.x = center.x,
                                .y = center.y,
                                .radius = crowd.extentOf(lane).radius,
                                .weight = simd::kUnyielding,
                                .velocityX = velocity.x,
                                .velocityY = velocity.y,
                                .intentX = velocity.x,
                                .intentY = velocity.y,
                                .z = center.z,
                                .halfHeight = lane.motion.halfHeight[lane.index],
                                .groups = static_cast<std::int32_t>(crowd.groupsOf(lane)),
                                .flags = simd::kIsBlocker | (heading == Vec3{} ? simd::kIdle : 0),
                                .headingX = heading.x,
                                .headingY = heading.y,
                                .toGo = simd::kEndless}};
    }
}

simd::AgentArgs Crowding::argsFor(CrowdState& crowd, float seconds) {
    const float period = 1 / crowd.def.avoidanceRate;
    // undoCrossings() needs each one's clearance from the boundary.
    const int steps = solver.hasBoundary() ? 1 : stepsPerTurn(period, seconds);
    const simd::SteeringTurn turn = {clock_, simd::kSteeringCycle / steps,
                                     seconds * static_cast<float>(steps)};
    const simd::StepBlock* const ownSteps = crowd.ownSteps();
    const float furthest = furthestNeighbor(
        crowd, ownSteps != nullptr
                   ? std::max({turn.seconds, crowd.longStepSeconds[0], crowd.longStepSeconds[1]})
                   : turn.seconds);
    CharacterBlocks& awake = crowd.characters.awake;
    solver.carve(crowd.scratch, awake.size());
    clearances_.resize(solver.hasBoundary() ? awake.size() : 0);
    restingBlocks_.resize(awake.motion.size());
    return {
        .motion = awake.motion.data(),
        .pursuit = awake.pursuit.data(),
        .ids = awake.ids.data(),
        .motionTypes = crowd.types.data(),
        .agentTypes = crowd.agentTypes.data(),
        .origin = crowd.kernelOrigin(),
        .drive = awake.drive.data(),
        .steps = ownSteps,
        .lastAvoidingLod = crowd.farAvoidance || solver.hasBoundary() ? simd::kFarLod : simd::kReducedLod,
        .seconds = seconds,
        .turn = turn,
        .longestCycle = std::max(2 * period, kShortestSteering),
        .furthest = furthest,
        .blockers = {hostDriven_.ids().empty() ? nullptr : marks_.data(), 1 / (2 * simd::kBlockerMargin)},
        .movers = {ownSteps != nullptr || (manyRest_ && !solver.hasBoundary()) ? marks_.data() + kMarkedCells
                                                                               : nullptr,
                   1 / (1.01F * (furthest + 2 * crowd.largestRadius + crowd.turnedReach()))},
        .restingBlocks = restingBlocks_.data(),
        .roles = solver.roles,
        .bodies = solver.bodies,
        .plans = solver.plans,
        .gravity = awake.gravity.data()};
}

const std::int32_t* Crowding::publish(CrowdState& crowd, const simd::AgentArgs& args) {
    const simd::AgentKernels& kernels = simd::agentKernels(crowd.context.target);
    const std::size_t count = crowd.characters.awake.size();
    if (args.blockers.cells != nullptr) markBlockers(crowd, args.blockers);
    if (args.movers.cells != nullptr) {
        std::fill_n(args.movers.cells, kMarkedCells, 0);
        crowd.forEachSlots(zones::kMarkMovers, kStreamGrain, [&](std::uint32_t begin, std::uint32_t end) {
            kernels.markMovers(args, begin, end);
        });
    }

    const std::span<const std::uint32_t> ids = crowd.octree.ids();
    const bool hidesSome = ids.size() != count || !std::ranges::all_of(crowd.agentTypes, isSeen);
    kinds_.resize(hidesSome ? ids.size() + simd::kMaxWidth : 0);
    crowd.context.inZone(zones::kGatherAgents, count, [&] {
        std::atomic<std::size_t> resting = 0;
        crowd.context.forEachRange(ids.size(), kMoveGrain, [&](std::size_t begin, std::size_t end) {
            if (begin < count)
                resting += kernels.publish(args, static_cast<std::uint32_t>(begin),
                                           static_cast<std::uint32_t>(std::min(end, count)));
            for (std::size_t place = begin; hidesSome && place < end; ++place) {
                const std::int32_t row = crowd.rowInOctree(ids[place]);
                kinds_[place] = row >= 0 && isSeen(crowd.agentTypes[row]) ? row + 1 : simd::kHidden;
            }
        });
        manyRest_ = 4 * resting > count;
    });
    describeBlockers(crowd);
    return hidesSome ? kinds_.data() : nullptr;
}

Status Crowding::steer(CrowdState& crowd, float seconds, bool hasSolids) {
    const bool hasLods = crowd.ownSteps() != nullptr;
    steered_ = (isNeeded() || (hasLods && hasSolids)) && seconds >= kShortestSteering;
    if (!steered_) return {};
    if (hasLods) reserve(crowd.scratch, crowd.characters.handles().indexLimit());
    THRONG_TRY(hostDriven_.rebuildTree(crowd));
    const simd::AgentArgs args = argsFor(crowd, seconds);
    const std::int32_t* const kinds = publish(crowd, args);
    solver.solve(crowd.octree, &hostDriven_.tree(),
                 {.kinds = kinds,
                  .rowCount = static_cast<int>(crowd.characters.awake.size()),
                  .rowOf = crowd.characters.slots(),
                  .ids = args.ids,
                  .types = args.agentTypes,
                  .neighborCount = crowd.def.avoidanceNeighbors,
                  .furthest = args.furthest,
                  .lacksBodies = args.movers.cells != nullptr,
                  .walls = {crowd.levelState().view(), {crowd.origin.x, crowd.origin.y, crowd.origin.z}},
                  .seconds = args.turn.seconds,
                  .stepSeconds = seconds,
                  .lodSeconds = {hasLods ? crowd.longStepSeconds[0] : 0, crowd.longStepSeconds[1]},
                  .ups = crowd.ups()});
    crowd.forEachSlots(zones::kDivert, kStreamGrain, [&](std::uint32_t begin, std::uint32_t end) {
        simd::agentKernels(crowd.context.target).divert(args, begin, end);
        for (std::size_t slot = begin; slot < std::min<std::size_t>(end, clearances_.size()); ++slot)
            clearances_[slot] = (args.roles[slot] & simd::kSteered) != 0 ? args.plans[slot].steering.clearance
                                                                         : kUnboundedClearance;
    });
    clock_ = (clock_ + args.turn.length) % simd::kSteeringCycle;
    return {};
}

void Crowding::undoCrossings(CrowdState& crowd, std::uint32_t begin, std::uint32_t end,
                             std::span<const simd::MoveReport> reports) const {
    if (!steered_ || !solver.hasBoundary()) return;
    for (std::uint32_t slot = begin; slot < end; ++slot) {
        const Lane lane = crowd.characters.awake[slot];
        const Vec3 moved = lane.get(lane.motion.moved);
        if (!AvoidanceSolver::mayCross(clearances_[slot], moved)) continue;
        const Vec3d start = lane.feet() - lane.toWorld(widened(moved));
        if (!solver.crossesBoundary(narrowed(start - crowd.origin), moved, lane.motion.halfHeight[lane.index],
                                    lane.storedUp()))
            continue;
        // Going back would take it through the piece that moved it.
        const auto report = std::ranges::lower_bound(reports, slot, {}, &simd::MoveReport::slot);
        if (report != reports.end() && report->slot == slot && (report->news & simd::kDisplaced) != 0)
            continue;
        setFeet(lane, start);
        lane.set(lane.motion.moved, {});
        lane.set(lane.motion.velocity, {0, 0, lane.motion.velocity.z[lane.index]});
        crowd.findFooting(lane, false);
    }
}

}  // namespace throng::detail
