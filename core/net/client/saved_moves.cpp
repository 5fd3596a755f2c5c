#include "core/net/client/saved_moves.hpp"

#include "core/contacts/queries.hpp"
#include "core/world/world_state.hpp"

namespace throng::detail::net {

void SavedMoves::restart(std::uint64_t step) {
    moves_.clear();
    moves_.reserve(kMaxSavedMoves);
    settled_ = step;
    unsent_ = 0;
}

void SavedMoves::beforeMotion(WorldState& world, Id id, std::uint64_t step, float seconds) {
    const Lane lane = world.characters.lane(id);
    if (moves_.size() == kMaxSavedMoves) moves_.erase(moves_.begin());
    moves_.push_back({step, captureMove(lane, seconds)});
    applyMove(world, id, lane, moves_.back().move);
    ++unsent_;
}

void SavedMoves::afterMove(const WorldState& world, Id id) {
    moves_.back().orders = captureOrders(world.characters.lane(id));
}

void SavedMoves::afterContacts(const WorldState& world, Id id) {
    reportedPose_ = reportedPoseOf(world, world.characters.lane(id));
}

/// Each move goes several times, so that a lost packet costs nothing. An older jump goes on until it is
/// answered.
void SavedMoves::send(Link& link, Character remote) {
    const std::size_t count = std::min(moves_.size(), std::max(Moves::kMost, 2 * std::exchange(unsent_, 0)));
    const auto add = [&](std::span<const Saved> saved) {
        Moves run = {remote, saved.front().number, saved.size()};
        std::ranges::transform(saved, run.moves, &Saved::move);
        if (&saved.back() == &moves_.back()) run.reportedPose = reportedPose_;
        link.add<ToServer>(Delivery::Unreliable, run);
    };
    const std::span<const Saved> older = std::span(moves_).first(moves_.size() - count);
    const auto jump =
        std::ranges::find_if(older, [](const Saved& saved) { return saved.move.has(Move::kJumps); });
    if (jump != older.end()) add({&*jump, 1});
    for (std::size_t i = older.size(); i < moves_.size(); i += Moves::kMost)
        add(std::span(moves_).subspan(i, std::min(Moves::kMost, moves_.size() - i)));
}

bool SavedMoves::settle(WorldState& world, Id id, const MoveAck& ack) {
    if (ack.move <= settled_ || moves_.empty() || ack.move > moves_.back().number) return false;
    settled_ = ack.move;
    std::erase_if(moves_, [&](const Saved& saved) { return saved.number <= settled_; });
    if (!ack.correction) return false;

    // For a round trip the server goes on correcting the same error, which then changes nothing.
    constexpr double kUnnoticed = 0.01;  // cm
    const ReportedPose before = reportedPoseOf(world, world.characters.lane(id));
    replayFrom(world, id, *ack.correction);
    const ReportedPose after = reportedPoseOf(world, world.characters.lane(id));
    return length(after.footing.position - before.footing.position) > kUnnoticed ||
           after.mode != before.mode || after.yaw != before.yaw;
}

/// Keeps what the host has asked for the next step.
void SavedMoves::replayFrom(WorldState& world, Id id, const MoveState& state) const {
    if (world.characters.isAsleep(id)) world.sleep.wake(world, id);
    if (!state.isUpright()) world.prepareForGravity();  // before its lane is taken
    const Lane lane = world.characters.lane(id);
    const Frame frameBefore = lane.frame();
    std::int32_t& flags = lane.motion.flags[lane.index];
    std::int32_t& control = lane.control->flags[lane.index];
    const std::int32_t flagsBefore = std::exchange(flags, flags & ~simd::kJumpRequested);
    const std::int32_t controlBefore = control;
    const Vec3 input = lane.inWorld(lane.motion.input);
    const Vec3 view = lane.get(lane.control->view);

    if (world.defOf(lane).solid && world.octreeLacksSomeone) expectRoom(world.rebuildOctree());
    adoptState(world, id, state);
    for (const Saved& saved : moves_) {
        applyMove(world, id, lane, saved.move);
        applyOrders(lane, saved.orders);
        blockMoveAlone(world, lane, id,
                       world.motion.moveAlone(world, id, {.seconds = saved.move.seconds, .isReplay = true}));
    }

    const bool mayHold = (flagsBefore & (simd::kJumpRequested | simd::kJumpHeld)) == simd::kJumpHeld;
    const std::int32_t kept = simd::kReportedModeBits | simd::kJumpRequested | simd::kFollowsRequest |
                              simd::kKeepsVelocity | (mayHold ? 0 : simd::kJumpHeld);
    flags = (flags & ~kept) | (flagsBefore & kept);
    control = (control & simd::kCrouched) | (controlBefore & ~simd::kCrouched);
    lane.set(lane.motion.input, lane.toFrame(input));
    lane.set(lane.control->view, lane.frame().anglesFrom(frameBefore, view));
}

}  // namespace throng::detail::net
