#include "core/steering/host_driven.hpp"

#include "core/crowd/poses.hpp"
#include "core/spatial/octree_access.hpp"

namespace throng::detail {

HostDriven::HostDriven(const Context& context)
    : ids_(context.allocator),
      lastPoses_(context.allocator),
      tree_(OctreeAccess::make(context)),
      capsules_(context.allocator),
      contacts_(context.allocator) {}

Status HostDriven::reserve(std::size_t more) {
    const std::size_t count = ids_.size() + more;
    reserveFor(ids_, count);
    reserveFor(lastPoses_, count);
    reserveFor(capsules_, count);
    contacts_.reserve(count);
    return tree_.reserve(count, true);
}

void HostDriven::followGravity(CrowdState& crowd, std::uint32_t id, Vec3d feet) {
    const Lane lane = crowd.characters.lane(id);
    const Frame before = lane.frame();
    crowd.standAlong(lane, crowd.upAt(feet, lane.get(lane.gravity->ownUp)));
    float& lastYaw = lastPoses_[crowd.characters.record(id).hostDrivenPlace].yaw;
    lastYaw = lane.frame().yawFrom(before, lastYaw);
}

void HostDriven::setPoses(CrowdState& crowd, std::span<const Character> characters, const HostPoses& poses) {
    for (std::size_t i = 0; i < characters.size(); ++i) {
        const std::uint32_t id = characters[i].index;
        const Lane lane = crowd.characters.lane(id);
        float& yaw = lane.motion.yaw[lane.index];
        if (!lane.has(simd::kHostDriven)) {
            crowd.characters.record(id).hostDrivenPlace = static_cast<std::uint32_t>(ids_.size());
            ids_.push_back(id);
            const PastPose shown = poseAt(crowd, lane, 0);
            lastPoses_.push_back({shown.feet, shown.facing.y});
            lane.motion.flags[lane.index] &= ~(simd::kJumpRequested | simd::kJumpState | simd::kBlocked);
            lane.motion.flags[lane.index] |= simd::kHostDriven;
            lane.motion.floorPlacement[lane.index] = 0;
            endLongStep(lane);
        }
        if (lane.gravity != nullptr) followGravity(crowd, id, poses.feet[i]);
        setFeet(lane, poses.feet[i]);
        lane.set(lane.motion.velocity, poses.velocities.empty() ? Vec3{} : lane.toFrame(poses.velocities[i]));
        if (!poses.yaws.empty()) yaw = signedDegrees(poses.yaws[i]);
    }
}

Status HostDriven::release(CrowdState& crowd, std::span<const Character> characters) {
    THRONG_TRY(crowd.checkLive(characters));
    for (const Character character : characters) {
        const Lane lane = crowd.characters.lane(character.index);
        if (!lane.has(simd::kHostDriven)) continue;
        removeCharacter(crowd, character.index);
        lane.motion.flags[lane.index] &= ~simd::kHostDriven;
        if (lane.has(simd::kNoMode)) lane.set(lane.motion.velocity, {});
        lane.pursuit.nearest[lane.index] = std::numeric_limits<float>::infinity();
        lane.motion.movesSeen[lane.index] = crowd.levelState().changes().moveCount;
        crowd.findFooting(lane, true);
        crowd.octreeLacksSomeone = true;
    }
    return {};
}

void HostDriven::removeCharacter(CrowdState& crowd, std::uint32_t id) {
    if (!crowd.characters.lane(id).has(simd::kHostDriven)) return;
    const std::uint32_t place = crowd.characters.record(id).hostDrivenPlace;
    crowd.characters.record(ids_.back()).hostDrivenPlace = place;
    ids_[place] = ids_.back();
    lastPoses_[place] = lastPoses_.back();
    ids_.pop_back();
    lastPoses_.pop_back();
}

void HostDriven::noteTeleport(const CrowdState& crowd, std::uint32_t id) {
    const ConstLane lane = crowd.characters.lane(id);
    lastPoses_[crowd.characters.record(id).hostDrivenPlace] = {lane.feet(), lane.motion.yaw[lane.index]};
}

void HostDriven::shift(Vec3d offset) {
    for (HostPose& pose : lastPoses_) pose.feet = pose.feet + offset;
}

Status HostDriven::rebuildTree(const CrowdState& crowd) {
    const std::size_t count = ids_.size();
    if (count == 0) return tree_.rebuild({});
    capsules_.clear();
    for (const std::uint32_t id : ids_) {
        const ConstLane lane = crowd.characters.lane(id);
        capsules_.push_back({crowd.centerOf(lane), crowd.extentOf(lane), crowd.groupsOf(lane)});
    }
    const Capsule& first = capsules_.front();
    return tree_.rebuild({.positions = Strided<const Vec3>(&first.center, count, sizeof(Capsule)),
                          .ids = ids_,
                          .groups = {&first.groups, count, sizeof(Capsule)},
                          .extents = {&first.extent, count, sizeof(Capsule)}});
}

void HostDriven::noteMoves(CrowdState& crowd) {
    for (std::size_t i = 0; i < ids_.size(); ++i) {
        const Lane lane = crowd.characters.lane(ids_[i]);
        const HostPose pose = {lane.feet(), lane.motion.yaw[lane.index]};
        lane.set(lane.motion.moved, narrowed(lane.toFrame(pose.feet - lastPoses_[i].feet)));
        lane.motion.turned[lane.index] = signedDegrees(pose.yaw - lastPoses_[i].yaw);
        if (lane.gravity != nullptr && pose.feet != lastPoses_[i].feet) {
            const auto upAt = [&](Vec3d feet) {
                return Frame(crowd.upAt(feet, lane.get(lane.gravity->ownUp))).up();
            };
            lane.set(lane.gravity->swing, narrowed(upAt(pose.feet) - upAt(lastPoses_[i].feet)));
        }
        lastPoses_[i] = pose;
    }
}

void HostDriven::reportContacts(CrowdState& crowd) {
    if (ids_.empty()) return;
    crowd.context.inZone(zones::kContacts, ids_.size(), [&] {
        if (!guarded([&] { return contacts_.report(crowd, ids_); })) ++crowd.stats.memoryShortages;
    });
}

}  // namespace throng::detail
