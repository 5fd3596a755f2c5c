#pragma once

#include "core/net/records.hpp"

namespace throng::detail::net {

/// Moves one owned character as its client did, for as long as the client can have had.
class MoveQueue {
public:
    MoveQueue(Allocator& allocator, Character character);

    /// Passes over those that it has had already.
    Drop enqueue(const Moves& run);
    /// Before the step, whose abilities aim along the view.
    void aim(WorldState& world) const;
    void beforeMotion(WorldState& world, float seconds);
    void afterMove(WorldState& world);
    void afterContacts(WorldState& world, float seconds);
    /// If one is due.
    std::optional<MoveAck> takeAck(double now);

private:
    struct Queued {
        std::uint64_t number = 0;
        Move move;
        std::optional<ReportedPose> reportedPose;
        /// The moves after it were refused. A client that stays ahead never has its pose checked, so it is
        /// corrected without one.
        bool isCutShort = false;
    };
    /// What keeping it out of the step's own move covers up.
    struct Held {
        std::int32_t reportedMode = 0;
        Vec3 lastInput;
        Vec3 velocity;
        Vec3 moved;  ///< in its last move, which meets the other characters with the step's own
    };

    void swallowThoseOvertaken();
    /// Solid characters block it where they stand.
    void moveAloneAndBlock(WorldState& world, float seconds, bool meetsChanges);
    void hold(const Lane& lane, Vec3 moved);
    void judge(const WorldState& world, const Queued& queued);

    Character character_;
    Array<Queued> queue_;
    std::uint64_t newest_ = 0;
    Move last_;

    // In seconds.
    double allowance_;    ///< that further moves may claim
    double silence_ = 0;  ///< since a move last came
    double ahead_ = 0;    ///< that root motion has run for moves that have yet to come
    double lateFor_ = 0;  ///< since the moves last caught up with that

    // Within a step.
    std::optional<Queued> riding_;  ///< with the step's move, or if it is held, with its contacts
    std::optional<Held> held_;
    Vec3 movedAlone_;  ///< before that, in the world's axes

    std::optional<MoveAck> ack_;
    double error_ = 0;  ///< cm
    double acknowledgedAt_ = -kHuge, correctedAt_ = -kHuge;
};

}  // namespace throng::detail::net
