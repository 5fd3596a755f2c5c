// What an owner and the server exchange of a character's motion: input one way, and exact state the other.
#pragma once

#include "core/crowd/character_store.hpp"
#include "core/net/wire.hpp"
#include "throng/world.hpp"

namespace throng::detail::net {

inline constexpr std::size_t kMaxSavedMoves = 96;
/// 0.1 cm/s^2 of the default acceleration.
inline constexpr std::int16_t kFullInput = 20480;
inline constexpr double kReportedUnitsPerCm = 100;

/// One step of an owner's input, rounded as it is sent. The input is in the world's axes, and the view about
/// the up that is shown.
struct Move {
    enum Flag : std::uint8_t {
        kJumps = 1,
        kHoldsJump = 2,
        kCrouches = 4,
        kIsRequest = 8,
        kHasView = 16,
        kAll = 31
    };

    float seconds = 0;
    Vector3<std::int16_t> input;
    Vector3<std::uint16_t> view;
    std::uint8_t flags = 0;

    [[nodiscard]] bool has(Flag flag) const { return (flags & flag) != 0; }
};

Move captureMove(const ConstLane& lane, float seconds);
/// Leaves out what the character may not do.
void applyMove(const WorldState& world, Id id, const Lane& lane, const Move& move);
/// Within the view limits.
void applyView(const WorldState& world, const Lane& lane, const Move& move);

/// What root motion or a custom mode has a character do in one step.
struct Orders {
    bool keepsVelocity = false;
    std::int32_t flags = 0;  ///< of simd::kRootMotionFlags
    Vec3 velocity, addedVelocity;
    Vec3 up;  ///< of the frame that those are in
    float turn = 0;
};
/// After the move.
Orders captureOrders(const ConstLane& lane);
void applyOrders(const Lane& lane, const Orders& orders);

/// A place in the world, or on a moving piece, which the two sides need not have in the same place.
struct Footing {
    Id base = kNoId;  ///< the piece's index
    Vec3d position;
};
/// Within a step, which knows what moves.
Footing footingOf(const WorldState& world, const ConstLane& lane);
/// None if the piece is not there.
std::optional<Vec3d> locate(const WorldState& world, const Footing& footing);

/// Where a move left a character.
struct ReportedPose {
    Footing footing;
    std::uint16_t yaw = 0;
    MovementMode mode = MovementMode::Walking;
};
ReportedPose reportedPoseOf(const WorldState& world, const ConstLane& lane);
/// How far apart they are, in cm; infinite if their modes or yaws differ. Zero stands for near enough.
double disagreement(const WorldState& world, const ReportedPose& a, const ReportedPose& b);

/// All that the next move depends on, to the bit.
struct MoveState {
    Vec3 anchor, feet, velocity, facing, floorNormal, blockNormal;
    float floorHeight = 0, holdLeft = 0, baseClimb = 0;
    std::int32_t flags = 0;
    Id floor = kNoId;  ///< its piece's index
    Id customMode = 0;
    bool isCrouched = false;
    std::optional<Vec3d> onFloor;  ///< in that piece's space, if it is moving
    Vec3 up, shownUp, ownUp;       ///< as in simd::GravityBlock

    static constexpr std::int32_t kFlags = (simd::kModeBits & ~simd::kHostDriven) | simd::kJumpState |
                                           simd::kBlocked | simd::kPassesThrough | simd::kOnEdge;
    [[nodiscard]] bool isUpright() const { return up == Vec3() && shownUp == Vec3() && ownUp == Vec3(); }
    /// Whether the kernels can take it.
    [[nodiscard]] bool isSound() const;
};
/// One whom the host drives is given as in no mode.
MoveState captureState(const WorldState& world, const ConstLane& lane);
/// May throw std::bad_alloc.
void adoptState(WorldState& world, Id id, const MoveState& state);
void setCrouched(const WorldState& world, const Lane& lane, bool isCrouched);

/// A field that is as in the move before costs a bit.
template <class Io>
void code(Io& io, Move& move, const Move& before) {
    enum : std::uint8_t { kNewSeconds = 32, kNewInput = 64, kNewView = 128 };
    auto head = static_cast<std::uint8_t>(move.flags | (move.seconds != before.seconds ? kNewSeconds : 0) |
                                          (move.input != before.input ? kNewInput : 0) |
                                          (move.view != before.view ? kNewView : 0));
    io.whole(head);
    move.flags = head & Move::kAll;
    if ((head & kNewSeconds) == 0) move.seconds = before.seconds;
    if ((head & kNewInput) == 0) move.input = before.input;
    if ((head & kNewView) == 0) move.view = before.view;
    if ((head & kNewSeconds) != 0) codeReal(io, move.seconds, kMaxStepSeconds);
    io.require(move.seconds >= 0);
    for (int axis = 0; axis < 3; ++axis) {
        if ((head & kNewInput) != 0) io.signedNumber(move.input[axis], kFullInput);
        if ((head & kNewView) != 0) io.number(move.view[axis]);
    }
}

template <class Io>
void code(Io& io, ReportedPose& reportedPose) {
    codeOptionalId(io, reportedPose.footing.base, kNoId);
    for (int axis = 0; axis < 3; ++axis) {
        double& part = reportedPose.footing.position[axis];
        auto units = static_cast<std::int64_t>(std::floor(part * kReportedUnitsPerCm + 0.5));
        io.signedNumber(units, static_cast<std::int64_t>(4 * kMaxCoordinate * kReportedUnitsPerCm));
        part = static_cast<double>(units) / kReportedUnitsPerCm;
    }
    io.whole(reportedPose.yaw);
    codeChoice(io, reportedPose.mode, MovementMode::None);
}

template <class Io>
void code(Io& io, MoveState& state) {
    constexpr float kAnyLength = 1e7F;
    codeVector(io, state.anchor, 2 * static_cast<float>(kMaxCoordinate));
    codeVector(io, state.feet, kAnyLength);
    codeVector(io, state.velocity, 4 * kMaxSpeed);
    codeVector(io, state.facing, 180);
    codeVector(io, state.floorNormal, 2);
    codeVector(io, state.blockNormal, 2);
    codeReal(io, state.floorHeight, kAnyLength);
    codeReal(io, state.holdLeft, kAnyLength);
    codeReal(io, state.baseClimb, kMaxSpeed);
    io.number(state.flags);
    codeOptionalId(io, state.floor, kNoId);
    io.number(state.customMode);
    if (codeStance(io, state.isCrouched, !state.isUpright())) {
        for (Vec3* const up : {&state.up, &state.shownUp, &state.ownUp}) codeVector(io, *up, 2);
    }
    code(io, state.onFloor);
    io.require(state.isSound());
}

}  // namespace throng::detail::net
