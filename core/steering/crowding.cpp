#include "core/steering/crowding.hpp"

namespace throng::detail {

simd::AgentType toAgentType(const CharacterDef& def) {
    return {.range = def.avoidance.range,
            .horizon = def.avoidance.horizon,
            .weight = std::min(def.avoidance.weight, simd::kUnyielding),
            .role = def.avoids ? simd::kSeen | simd::kSteered | simd::kAvoids : 0,
            .avoidGroups = static_cast<std::int32_t>(def.avoidance.avoidGroups),
            .ignoreGroups = static_cast<std::int32_t>(def.avoidance.ignoreGroups),
            .groups = static_cast<std::int32_t>(def.groups),
            .solidGroups = def.solid ? static_cast<std::int32_t>(def.solidGroups) : 0,
            .headway = def.headway,
            .maxAcceleration = def.maxAcceleration,
            .walkableZ = def.walkableFloorZ,
            .layers = static_cast<std::int32_t>(def.collisionLayers)};
}

void Crowding::reserve(CrowdState& crowd, std::size_t more) {
    // The octree may still list some that have been removed, but never more than there are indices.
    solver.reserve(crowd.characters.handles().indexLimit(more));
    crowd.reserveNeighbors(more);
}

void Crowding::describeBlockers(const CrowdState& crowd) {
    for (const std::uint32_t id : hostDriven_.ids()) {
        const ConstLane lane = crowd.characters.lane(id);
        const Vec3 center = crowd.centerOf(lane);
        const Vec3 velocity = lane.get(lane.motion.velocity);
        const Vec3 heading = headingOf(velocity);
        const std::uint32_t place = crowd.neighbors.placeOf()[id];
        solver.roles[place] = lane.motion.type[lane.index] << simd::kRoleBits;
        solver.bodies[place] = {{.x = center.x,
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

Status Crowding::steer(CrowdState& crowd, float seconds) {
    steered_ = isNeeded() && seconds >= kShortestSteering;
    if (!steered_) return {};
    THRONG_TRY(hostDriven_.rebuildTree(crowd));
    solver.arrange(crowd.octree.size());
    describeBlockers(crowd);

    CharacterBlocks& awake = crowd.characters.awake;
    const simd::AgentArgs args = {.motion = awake.motion.data(),
                                  .pursuit = awake.pursuit.data(),
                                  .ids = awake.ids.data(),
                                  .motionTypes = crowd.types.data(),
                                  .agentTypes = crowd.agentTypes.data(),
                                  .origin = crowd.kernelOrigin(),
                                  .seconds = seconds,
                                  .leastRole = hostDriven_.ids().empty() ? 0 : simd::kSteered,
                                  .placeOf = crowd.neighbors.placeOf(),
                                  .roles = solver.roles.data(),
                                  .bodies = solver.bodies.data(),
                                  .plans = solver.plans.data(),
                                  .results = solver.results.data()};
    const simd::AgentKernels& kernels = simd::agentKernels(crowd.context.target);
    crowd.forEachSlots(zones::kGatherAgents, kStreamGrain,
                       [&](std::uint32_t begin, std::uint32_t end) { kernels.publish(args, begin, end); });
    const simd::Walls walls = {crowd.levelState().view(), {crowd.origin.x, crowd.origin.y, crowd.origin.z}};
    solver.solve({crowd.octree, crowd.neighbors, crowd.agentTypes.data(), &hostDriven_.tree(), walls},
                 seconds);
    crowd.forEachSlots(zones::kDivert, kStreamGrain,
                       [&](std::uint32_t begin, std::uint32_t end) { kernels.divert(args, begin, end); });
    return {};
}

void Crowding::undoCrossings(CrowdState& crowd, std::uint32_t begin, std::uint32_t end,
                             std::span<const simd::MoveReport> reports) const {
    if (!steered_ || !solver.hasBoundary()) return;
    for (std::uint32_t slot = begin; slot < end; ++slot) {
        const Lane lane = crowd.characters.awake[slot];
        if (lane.has(simd::kHostDriven)) continue;
        const std::uint32_t place = crowd.neighbors.placeOf()[crowd.characters.awake.ids[slot]];
        if ((solver.roles[place] & simd::kSteered) == 0) continue;
        const Vec3 moved = lane.get(lane.motion.moved);
        if (!solver.crossesBoundary(place, moved)) continue;
        // Going back would take it through the piece that moved it.
        const auto report = std::ranges::lower_bound(reports, slot, {}, &simd::MoveReport::slot);
        if (report != reports.end() && report->slot == slot && (report->news & simd::kDisplaced) != 0)
            continue;
        setFeet(lane, lane.feet() - widened(moved));
        lane.set(lane.motion.moved, {});
        lane.set(lane.motion.velocity, {0, 0, lane.motion.velocity.z[lane.index]});
        crowd.findFooting(lane, false);
    }
}

}  // namespace throng::detail
