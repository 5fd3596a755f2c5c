#include "core/net/moves.hpp"

#include "core/net/pose.hpp"
#include "core/world/world_state.hpp"

namespace throng::detail::net {
namespace {

constexpr double kSquaredTolerance = 3;  // cm^2
constexpr int kYawTolerance = 182;       // a degree

void setFlag(std::int32_t& flags, std::int32_t flag, bool isRaised) {
    flags = isRaised ? flags | flag : flags & ~flag;
}

bool hasPiece(const LevelState& level, Id index) {
    return index < level.handles().indexLimit() && level.handles().at(index);
}

std::int32_t modeFlagsForOwner(std::int32_t flags) {
    return (flags & simd::kHostDriven) != 0 ? simd::kNoMode : flags & MoveState::kFlags;
}

}  // namespace

Move captureMove(const ConstLane& lane, float seconds) {
    const Vec3 input = lane.inWorld(lane.motion.input);
    Vec3 view = lane.has(simd::kHasView) ? lane.get(lane.control->view) : Vec3();
    if (lane.has(simd::kHasView)) view.y = toShownYaw(lane, view.y);
    const float scale =
        kFullInput / std::max({std::abs(input.x), std::abs(input.y), std::abs(input.z), 1.0F});
    Move move = {seconds};
    for (int axis = 0; axis < 3; ++axis) {
        move.input[axis] = static_cast<std::int16_t>(std::floor(input[axis] * scale + 0.5F));
        move.view[axis] = toWireAngle(view[axis]);
    }
    move.flags = static_cast<std::uint8_t>((lane.has(simd::kJumpRequested) ? Move::kJumps : 0) |
                                           (lane.has(simd::kJumpHeld) ? Move::kHoldsJump : 0) |
                                           (lane.has(simd::kWantsToCrouch) ? Move::kCrouches : 0) |
                                           (lane.has(simd::kHasView) ? Move::kHasView : 0) |
                                           (lane.has(simd::kFollowsRequest) ? Move::kIsRequest : 0));
    return move;
}

void applyView(const WorldState& world, const Lane& lane, const Move& move) {
    if (!move.has(Move::kHasView)) return;
    const CharacterDef& def = world.defOf(lane);
    const Vec3 low = {def.viewMin.pitch, def.viewMin.yaw, def.viewMin.roll};
    const Vec3 high = {def.viewMax.pitch, def.viewMax.yaw, def.viewMax.roll};
    Vec3 view;
    for (int axis = 0; axis < 3; ++axis) {
        const double center = (double{low[axis]} + high[axis]) / 2;
        const auto offset = signedDegrees<double>(fromWireAngle(move.view[axis]) - center);
        view[axis] = signedDegrees(center + std::clamp(offset, low[axis] - center, high[axis] - center));
    }
    lane.control->flags[lane.index] |= simd::kHasView;
    lane.set(lane.control->view, {view.x, fromShownYaw(lane, view.y), view.z});
}

void applyMove(const WorldState& world, Id id, const Lane& lane, const Move& move) {
    Vec3 input;
    for (int axis = 0; axis < 3 && !lane.has(simd::kIgnoresInput); ++axis)
        input[axis] = static_cast<float>(move.input[axis]) / kFullInput;
    lane.set(lane.motion.input, lane.toFrame(input));
    applyView(world, lane, move);
    std::int32_t& flags = lane.motion.flags[lane.index];
    if (move.has(Move::kJumps) && !world.characters.record(id).isImmobile)
        flags |= simd::kJumpRequested | simd::kJumpHeld;
    if (!move.has(Move::kHoldsJump)) flags &= ~simd::kJumpHeld;
    setFlag(flags, simd::kFollowsRequest, move.has(Move::kIsRequest));
    setFlag(lane.control->flags[lane.index], simd::kWantsToCrouch,
            move.has(Move::kCrouches) && world.defOf(lane).canCrouch);
}

Orders captureOrders(const ConstLane& lane) {
    return {lane.has(simd::kKeepsVelocity),
            lane.control->flags[lane.index] & simd::kRootMotionFlags,
            lane.get(lane.motion.velocity),
            lane.get(lane.control->addedVelocity),
            lane.storedUp(),
            lane.control->rootTurn[lane.index]};
}

void applyOrders(const Lane& lane, const Orders& orders) {
    std::int32_t& flags = lane.control->flags[lane.index];
    flags = (flags & ~simd::kRootMotionFlags) | orders.flags;
    setFlag(lane.motion.flags[lane.index], simd::kKeepsVelocity, orders.keepsVelocity);
    const auto own = [&](Vec3 v) {
        return orders.up == lane.storedUp() ? v : lane.toFrame(Frame(orders.up).toWorld(v));
    };
    lane.set(lane.control->addedVelocity, own(orders.addedVelocity));
    lane.control->rootTurn[lane.index] = orders.turn;
    if (lane.has(simd::kNoMode) || !(orders.keepsVelocity || lane.has(simd::kCustomMode))) return;
    const bool setsClimb = lane.has(simd::kKeepsClimb) || lane.has(simd::kCustomMode);
    const Vec3 velocity = own(orders.velocity);
    const float climb = setsClimb && !lane.onGround() ? velocity.z : lane.motion.velocity.z[lane.index];
    lane.set(lane.motion.velocity, {velocity.x, velocity.y, climb});
}

Footing footingOf(const WorldState& world, const ConstLane& lane) {
    const LevelState& level = world.levelState();
    const simd::PlacementTag floor = lane.motion.floorPlacement[lane.index];
    if (!lane.onGround() || !level.isMoving(floor)) return {kNoId, lane.feet()};
    const Id base = level.placementOf(floor).index;
    const PlacedEntry& entry = level.entries()[base];
    const Vec3d arm = lane.feet() - entry.def.transform.translation;
    const Vec3d* const rows = entry.rotation.rows;
    return {base, rows[0] * arm.x + rows[1] * arm.y + rows[2] * arm.z};
}

std::optional<Vec3d> locate(const WorldState& world, const Footing& footing) {
    if (footing.base == kNoId) return footing.position;
    if (!hasPiece(world.levelState(), footing.base)) return std::nullopt;
    return world.levelState().entries()[footing.base].toWorld(footing.position);
}

ReportedPose reportedPoseOf(const WorldState& world, const ConstLane& lane) {
    return {footingOf(world, lane), toWireAngle(toShownYaw(lane, lane.motion.yaw[lane.index])),
            modeOf(modeFlagsForOwner(lane.motion.flags[lane.index]))};
}

double disagreement(const WorldState& world, const ReportedPose& a, const ReportedPose& b) {
    const std::optional<Vec3d> first = locate(world, a.footing);
    const std::optional<Vec3d> second = locate(world, b.footing);
    // A turning piece may have turned further on one side.
    const bool yawsDiffer =
        a.footing.base == kNoId && std::abs(static_cast<std::int16_t>(a.yaw - b.yaw)) > kYawTolerance;
    if (!first || !second || a.mode != b.mode || yawsDiffer) return kHuge;
    const double squared = dot(*first - *second, *first - *second);
    return squared > kSquaredTolerance ? std::sqrt(squared) : 0;
}

bool MoveState::isSound() const {
    bool isAnchored = true;
    for (int axis = 0; axis < 3; ++axis)
        isAnchored &= std::fmod(anchor[axis], simd::kTurnedAnchorSpacing) == 0;
    const auto offGround = static_cast<std::uint32_t>(flags & simd::kOffGround);
    return isAnchored && (flags & ~kFlags) == 0 && std::popcount(offGround) <= 1 && isStoredUp(up) &&
           isStoredUp(shownUp) && isStoredUp(ownUp);
}

MoveState captureState(const WorldState& world, const ConstLane& lane) {
    const simd::MotionBlock& motion = lane.motion;
    const int i = lane.index;
    const Placement floor = world.levelState().placementOf(motion.floorPlacement[i]);
    const Footing footing = footingOf(world, lane);
    return {.anchor = lane.get(motion.anchor),
            .feet = lane.get(motion.feet),
            .velocity = lane.get(motion.velocity),
            .facing = facingOf(lane),
            .floorNormal = lane.get(motion.floorNormal),
            .blockNormal = lane.get(motion.blockNormal),
            .floorHeight = motion.floorHeight[i],
            .holdLeft = lane.control->holdLeft[i],
            .baseClimb = lane.control->baseClimb[i],
            .flags = modeFlagsForOwner(motion.flags[i]),
            .floor = floor ? floor.index : kNoId,
            .customMode = static_cast<Id>(lane.control->customMode[i]),
            .isCrouched = lane.has(simd::kCrouched),
            .onFloor = footing.base != kNoId ? std::optional(footing.position) : std::nullopt,
            .up = lane.storedUp(),
            .shownUp = lane.gravity != nullptr ? lane.get(lane.gravity->shownUp) : Vec3(),
            .ownUp = lane.gravity != nullptr ? lane.get(lane.gravity->ownUp) : Vec3()};
}

void setCrouched(const WorldState& world, const Lane& lane, bool isCrouched) {
    if (lane.has(simd::kCrouched) == isCrouched || !world.defOf(lane).canCrouch) return;
    const std::int32_t type = lane.motion.type[lane.index] += isCrouched ? 1 : -1;
    lane.motion.halfHeight[lane.index] = world.types[type].halfHeight;
    lane.control->flags[lane.index] ^= simd::kCrouched;
}

void adoptState(WorldState& world, Id id, const MoveState& state) {
    if (!state.isUpright()) world.prepareForGravity();
    if (world.characters.isAsleep(id)) world.sleep.wake(world, id);
    const LevelState& level = world.levelState();
    const Lane lane = world.characters.lane(id);
    simd::MotionBlock& motion = lane.motion;
    const int i = lane.index;
    if (lane.gravity != nullptr) {
        world.standAlong(lane, state.up);
        lane.set(lane.gravity->shownUp, state.shownUp);
        lane.set(lane.gravity->ownUp, state.ownUp);
    }
    lane.set(motion.anchor, state.anchor);
    lane.set(motion.feet, state.feet);
    if (!isWithin(state.feet, 2 * simd::kAnchorSpacing)) setFeet(lane, lane.feet());
    if (const auto place = state.onFloor ? locate(world, {state.floor, *state.onFloor}) : std::nullopt)
        setFeet(lane, *place);
    lane.set(motion.velocity, state.velocity);
    lane.set(motion.moved, {});
    setFacing(lane, state.facing);
    lane.set(motion.floorNormal, state.floorNormal);
    lane.set(motion.blockNormal, state.blockNormal);
    motion.floorHeight[i] = state.floorHeight;
    motion.floorPlacement[i] = hasPiece(level, state.floor) ? level.view().pieces[state.floor].tag : 0;
    motion.movesSeen[i] = level.changes().moveCount;
    motion.regionKind[i] = simd::kNoRegion;
    lane.control->holdLeft[i] = std::max(state.holdLeft, 0.0F);
    lane.control->baseClimb[i] = state.baseClimb;
    setCrouched(world, lane, state.isCrouched);

    std::int32_t flags = state.flags;
    if ((flags & simd::kCustomMode) != 0) {
        const bool isKnown = world.customModes.expect(world, {state.customMode, 1}, 1).ok();
        lane.control->customMode[i] = isKnown ? static_cast<std::int32_t>(state.customMode) : 0;
        if (!isKnown) flags = simd::kNoMode;
    }
    motion.flags[i] = (motion.flags[i] & ~MoveState::kFlags) | flags;
    constexpr float kSteepestFloor = 1e-3F;
    if (lane.onGround() && state.floorNormal.z < kSteepestFloor) world.findFooting(lane, false);
    world.octreeLacksSomeone = true;
}

}  // namespace throng::detail::net
