#pragma once

#include "core/base/event_list.hpp"
#include "core/crowd/character_store.hpp"

namespace throng::detail {

/// A world's events. Of those added, only the handles' indices need be set.
class EventLog : public EventList {
public:
    explicit EventLog(Allocator& allocator) : EventList(allocator), sorted_(allocator), order_(allocator) {}

    void clear() { events.clear(); }
    /// Orders the events and fills in their handles and user bits. Returns how many were dropped.
    std::uint32_t publish(const Context& context, const CharacterStore& characters);

    [[nodiscard]] std::span<const Event> all() const { return events; }

private:
    /// Returns false, having changed nothing, for want of memory.
    bool publishInShards(const Context& context, const CharacterStore& characters);

    // Scratch for that.
    Array<Event> sorted_;
    Array<std::uint32_t> order_;
};

}  // namespace throng::detail
