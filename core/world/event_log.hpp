#pragma once

#include "core/movement/character_store.hpp"
#include "throng/events.hpp"

namespace throng::detail {

/// Collects a step's events in any order, from one thread. It never throws.
class EventLog {
public:
    explicit EventLog(Allocator& allocator) : events_(allocator) {}

    void clear() { events_.clear(); }
    /// Only the handles' indices need be set.
    void add(const Event& event);
    /// Orders the events and fills in their handles and user bits. Returns how many were dropped.
    std::uint32_t publish(const CharacterStore& characters);

    [[nodiscard]] std::span<const Event> all() const { return events_; }

private:
    Array<Event> events_;
    std::uint32_t dropped_ = 0;
};

}  // namespace throng::detail
