#include "core/crowd/crowd_state.hpp"

namespace throng::detail {
namespace {

/// Nearly a standard normal deviate, by Tukey's lambda distribution. Consecutive ids fill it
/// evenly, from id 0 at the median, and none is more than 2.8 deviations out.
double deviationOf(std::uint32_t id) {
    const double share = 0.005 + 0.99 * (static_cast<double>(0x80000000U + id * 0x9e3779b9U) / 0x1p32);
    const auto eighthRoot = [](double value) { return std::sqrt(std::sqrt(std::sqrt(value))); };
    return 5.6 * (eighthRoot(share) - eighthRoot(1 - share));
}

}  // namespace

void CrowdState::setSpeedScale(std::uint32_t id, double scale) {
    constexpr double kLargestScale = 1000;
    const Lane lane = characters.lane(id);
    const float spread = defOf(lane).speedSpread;
    if (spread > 0)
        scale *=
            1 + spread * deviationOf(replicas != nullptr ? replicas->serverIndexOf(id).value_or(id) : id);
    lane.motion.speedChange[lane.index] = static_cast<float>(std::min(scale, kLargestScale) - 1);
}

Status CrowdState::checkLive(std::span<const Character> handles) const {
    return checkAllLive(characters.handles(), handles, "character ");
}

Boundsd CrowdState::levelWithHeadroom() const {
    constexpr Vec3d kHeadroom = {500, 500, 500};
    const Boundsd bounds = level.bounds();
    return {bounds.min - kHeadroom, bounds.max + kHeadroom};
}

std::optional<Bounds> CrowdState::octreeBox() const {
    if (level.empty()) return std::nullopt;
    const Boundsd box = levelWithHeadroom();
    return Bounds{narrowed(box.min - origin), narrowed(box.max - origin)};
}

double CrowdState::distanceToCapsule(Vec3d point, const ConstLane& lane) const {
    const float radius = extentOf(lane).radius;
    Vec3d apart = lane.toFrame(capsuleCenter(lane) - point);
    apart.z = std::max(std::abs(apart.z) - (lane.motion.halfHeight[lane.index] - radius), 0.0);
    return std::max(length(apart) - radius, 0.0);
}

void CrowdState::ignoreInput(std::uint32_t id, bool ignored) {
    const Lane lane = characters.lane(id);
    CharacterRecord& record = characters.record(id);
    record.ignoresInput = ignored;
    lane.motion.flags[lane.index] &= ~simd::kIgnoresInput;
    if (ignored || record.isImmobile) lane.motion.flags[lane.index] |= simd::kIgnoresInput;
}

void CrowdState::place(const Lane& lane, Vec3d feet) const {
    lane.motion.movesSeen[lane.index] = levelState().changes().moveCount;
    if (lane.gravity != nullptr) standAlong(lane, upAt(feet, lane.get(lane.gravity->ownUp)));
    setFeet(lane, feet);
    lane.set(lane.motion.moved, {});
    endLongStep(lane);
    lane.pursuit.untilPlan[lane.index] = 0;
    lane.pursuit.nearest[lane.index] = std::numeric_limits<float>::infinity();
}

void CrowdState::findFooting(const Lane& lane, bool justPlaced) const {
    kernels.findFooting(levelState().view(), volumes.view(), types[lane.motion.type[lane.index]], lane.motion,
                        lane.gravity, lane.index, justPlaced);
}

void CrowdState::giveMode(const Lane& lane, std::int32_t modeFlags) const {
    std::int32_t& flags = lane.motion.flags[lane.index];
    lane.motion.regionKind[lane.index] = simd::kNoRegion;
    if (modeFlags == simd::kFalling) {
        // It keeps its floor for the next step, so as to leave with the speed of one that moves.
        flags = (flags & ~(simd::kOffGround | simd::kPassesThrough)) | simd::kFalling;
        return;
    }
    const bool ignoredLevel = (flags & (simd::kPassesThrough | simd::kNoMode)) != 0;
    // A change between walking and nav-walking keeps the floor, or the jump.
    const bool goesOn = ((flags & (simd::kMovesIn3d | simd::kNoMode)) | (modeFlags & simd::kOffGround)) == 0;
    const std::int32_t ended = goesOn ? 0
                                      : simd::kOffGround | simd::kPassesThrough |
                                            (lane.has(simd::kJumpRequested) ? 0 : simd::kJumpState);
    if (goesOn && (flags & ~modeFlags & simd::kNavWalks) != 0 && !lane.has(simd::kHostDriven))
        kernels.leaveSolids(levelState().view(), types[lane.motion.type[lane.index]], lane.motion,
                            lane.gravity, lane.index);
    flags = (flags & ~(ended | (modeFlags == simd::kSwimming ? 0 : simd::kNavWalks))) | modeFlags;
    if (goesOn || lane.has(simd::kHostDriven)) return;
    if (modeFlags == simd::kNoMode) lane.set(lane.motion.velocity, {});
    const float climb = lane.motion.velocity.z[lane.index];
    if ((modeFlags & simd::kOffGround) == 0) lane.motion.velocity.z[lane.index] = 0;
    findFooting(lane, ignoredLevel);
    if (lane.has(simd::kSwimming) || lane.has(simd::kFalling)) lane.motion.velocity.z[lane.index] = climb;
}

void CrowdState::placeAtSpawn(std::size_t slot, Vec3 velocity) {
    const CharacterRecord& record = characters.record(characters.awake.ids[slot]);
    const Lane lane = characters.awake[slot];
    if (lane.gravity != nullptr) lane.set(lane.gravity->ownUp, lane.get(lane.gravity->spawnUp));
    place(lane, record.spawnFeet);
    faceAndLook(lane, {0, record.spawnYaw, 0});
    lane.set(lane.motion.velocity, lane.has(simd::kNoMode) ? Vec3{} : lane.toFrame(velocity));
    lane.motion.flags[lane.index] &= ~(simd::kFellOut | simd::kJumpState);
    findFooting(lane, true);
}

}  // namespace throng::detail
