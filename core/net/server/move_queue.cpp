#include "core/net/server/move_queue.hpp"

#include "core/contacts/queries.hpp"
#include "core/world/world_state.hpp"

namespace throng::detail::net {
namespace {

/// After this long without a move, the character moves with no input.
constexpr double kLongestSilence = 0.25;
/// Moves that were held up come all at once. A client's clock may also run this much faster.
constexpr double kFirstAllowance = 0.25, kLargestAllowance = 0.75, kClockTolerance = 1.001;
constexpr double kAckGap = 0.1, kLargeErrorGap = 0.05;
constexpr double kLargeError = 15;  // cm
/// Moves that have lagged behind root motion for this long show that the delay has grown for good.
constexpr double kLongestLag = 1;

/// Whether the step leaves it where the host has put it.
bool isParked(const WorldState& world, Id id) {
    const ConstLane lane = world.characters.lane(id);
    return world.characters.isAsleep(id) || lane.has(simd::kNoMode) || lane.has(simd::kHostDriven);
}

/// Whether the server's own navigation is taking it over a link.
bool isCrossing(const WorldState& world, Id id) {
    const ConstLane lane = world.characters.lane(id);
    return (lane.has(simd::kFalling) || lane.has(simd::kFlying)) && !isParked(world, id) &&
           world.navigators.progressOf(id).state == NavState::OnLink;
}

/// Whether the step moves it, or leaves it, by something other than its input.
bool isDriven(const WorldState& world, Id id) {
    const ConstLane lane = world.characters.lane(id);
    const AnimatorState& animator = world.animatorState();
    bool hasSource = false;
    animator.sources.forEachUser([&](Character user) { hasSource |= user.index == id; });
    return hasSource || animator.players.slotOf(id) || lane.has(simd::kCustomMode) || isParked(world, id);
}

}  // namespace

MoveQueue::MoveQueue(Allocator& allocator, Character character)
    : character_(character), queue_(allocator), allowance_(kFirstAllowance) {
    queue_.reserve(kMaxSavedMoves);
}

Drop MoveQueue::enqueue(const Moves& run) {
    for (std::size_t i = 0; i < run.count; ++i) {
        const Move& move = run.moves[i];
        if (run.first + i <= newest_) continue;
        if (move.seconds > kMaxMoveSeconds || move.seconds > allowance_) {
            if (!queue_.empty()) queue_.back().isCutShort = true;
            return Drop::TooMuchTime;
        }
        if (queue_.size() == kMaxSavedMoves) return Drop::TooFrequent;
        newest_ = run.first + i;
        allowance_ -= move.seconds;
        silence_ = 0;
        queue_.push_back({newest_, move, i + 1 == run.count ? run.reportedPose : std::nullopt});
    }
    return Drop::None;
}

void MoveQueue::aim(WorldState& world) const {
    if (!queue_.empty()) applyView(world, world.characters.lane(character_.index), queue_.back().move);
}

/// The last of them is left to ride the step, with any jump that the others had.
void MoveQueue::swallowThoseOvertaken() {
    auto next = queue_.begin();
    for (; next != queue_.end() && ahead_ > next->move.seconds / 2; ++next) {
        ahead_ -= next->move.seconds;
        const int jump = riding_ ? riding_->move.flags & Move::kJumps : 0;
        last_ = next->move;
        riding_ = *next;
        riding_->move.flags |= static_cast<std::uint8_t>(jump);
    }
    queue_.erase(queue_.begin(), next);
    last_.flags &= static_cast<std::uint8_t>(~Move::kJumps);
}

void MoveQueue::beforeMotion(WorldState& world, float seconds) {
    const Id id = character_.index;
    const Lane lane = world.characters.lane(id);
    allowance_ = std::min(allowance_ + seconds * kClockTolerance, kLargestAllowance + seconds);
    silence_ += seconds;
    riding_.reset();
    movedAlone_ = {};
    const bool crosses = isCrossing(world, id);
    if (queue_.empty() && silence_ > kLongestSilence && !crosses) {
        allowance_ = std::max(allowance_ - seconds, kFirstAllowance);
        ahead_ = 0;
        last_ = {.flags = static_cast<std::uint8_t>(last_.flags & Move::kCrouches)};
        return applyMove(world, id, lane, last_);
    }
    if (crosses || isDriven(world, id)) {
        ahead_ = std::min(ahead_, kLongestSilence) + seconds;
        swallowThoseOvertaken();
        if (!crosses) applyMove(world, id, lane, riding_ ? riding_->move : last_);
        lateFor_ = ahead_ > seconds / 2 ? lateFor_ + seconds : 0;
        if (riding_ && lateFor_ > kLongestLag) ahead_ = lateFor_ = 0;
        // A move of an earlier time is not judged, unless time makes no difference.
        if (lateFor_ > 0 && !isParked(world, id)) riding_.reset();
        return;
    }

    lateFor_ = 0;
    swallowThoseOvertaken();
    riding_.reset();
    applyOrders(lane, {});
    bool meetsChanges = !world.levelChanges.places().empty();
    for (const Queued& queued : queue_) {
        applyMove(world, id, lane, queued.move);
        last_ = queued.move;
        if (&queued == &queue_.back()) {
            riding_ = queued;
        } else {
            moveAloneAndBlock(world, queued.move.seconds, std::exchange(meetsChanges, false));
            judge(world, queued);
        }
    }
    queue_.clear();
    if (riding_ && riding_->move.seconds == seconds) return;
    if (!riding_ && !meetsChanges) return hold(lane, {});
    world.motion.moveAlone(world, id,
                           {.seconds = riding_ ? riding_->move.seconds : 0, .meetsChanges = meetsChanges});
    hold(lane, lane.get(lane.motion.moved));
}

void MoveQueue::moveAloneAndBlock(WorldState& world, float seconds, bool meetsChanges) {
    const Id id = character_.index;
    const Lane lane = world.characters.lane(id);
    blockMoveAlone(world, lane, id,
                   world.motion.moveAlone(world, id, {.seconds = seconds, .meetsChanges = meetsChanges}));
    movedAlone_ = movedAlone_ + lane.inWorld(lane.motion.moved);
}

void MoveQueue::hold(const Lane& lane, Vec3 moved) {
    std::int32_t& flags = lane.motion.flags[lane.index];
    held_ = {flags & simd::kReportedModeBits, lane.get(lane.motion.lastInput), lane.get(lane.motion.velocity),
             moved};
    flags = withModeReported(flags | simd::kNoMode);
}

void MoveQueue::afterMove(WorldState& world) {
    if (!held_) return;
    const Lane lane = world.characters.lane(character_.index);
    std::int32_t& flags = lane.motion.flags[lane.index];
    flags = (flags & ~(simd::kNoMode | simd::kReportedModeBits)) | held_->reportedMode;
    lane.set(lane.motion.lastInput, held_->lastInput);
    lane.set(lane.motion.moved, held_->moved);
}

void MoveQueue::afterContacts(WorldState& world, float seconds) {
    const Lane lane = world.characters.lane(character_.index);
    if (held_ && lane.get(lane.motion.moved) != held_->moved) {
        // Contacts took the move to have lasted the step.
        lane.set(lane.motion.velocity, held_->velocity);
        slowForChangedMove(lane, lane.get(lane.motion.moved) - held_->moved,
                           riding_ && riding_->move.seconds > 0 ? riding_->move.seconds : seconds, false);
    }
    held_.reset();
    lane.add(lane.motion.moved, lane.toFrame(movedAlone_));
    if (riding_) judge(world, *riding_);
}

void MoveQueue::judge(const WorldState& world, const Queued& queued) {
    if (!queued.reportedPose && !queued.isCutShort) return;
    const ConstLane lane = world.characters.lane(character_.index);
    error_ = queued.reportedPose ? disagreement(world, *queued.reportedPose, reportedPoseOf(world, lane))
                                 : kLargeError;
    ack_ = {character_, queued.number, error_ > 0 ? std::optional(captureState(world, lane)) : std::nullopt};
}

std::optional<MoveAck> MoveQueue::takeAck(double now) {
    constexpr double kRounding = 1e-4;
    double& last = error_ > 0 ? correctedAt_ : acknowledgedAt_;
    if (!ack_ || now - last + kRounding < (error_ > kLargeError ? kLargeErrorGap : kAckGap))
        return std::nullopt;
    last = now;
    return std::exchange(ack_, std::nullopt);
}

}  // namespace throng::detail::net
