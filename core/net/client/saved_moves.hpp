#pragma once

#include "core/net/link.hpp"

namespace throng::detail::net {

/// The moves of one owned character that the server has yet to answer.
class SavedMoves {
public:
    explicit SavedMoves(Allocator& allocator) : moves_(allocator) {}

    /// Acks on steps up to this one mean nothing from now on. May throw std::bad_alloc.
    void restart(std::uint64_t step);
    /// Saves the character's input, and rounds it as the server will have it.
    void beforeMotion(WorldState& world, Id id, std::uint64_t step, float seconds);
    void afterMove(const WorldState& world, Id id);
    void afterContacts(const WorldState& world, Id id);
    void send(Link& link, Character remote);
    /// Returns whether that has put the character somewhere else.
    bool settle(WorldState& world, Id id, const MoveAck& ack);

private:
    struct Saved {
        std::uint64_t number;
        Move move;
        Orders orders;
    };

    void replayFrom(WorldState& world, Id id, const MoveState& state) const;

    Array<Saved> moves_;
    ReportedPose reportedPose_;  ///< after the last
    std::uint64_t settled_ = 0;
    std::size_t unsent_ = 0;
};

}  // namespace throng::detail::net
