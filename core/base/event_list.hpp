#pragma once

#include <span>
#include <tuple>

#include "core/base/memory.hpp"
#include "throng/events.hpp"

namespace throng::detail {

/// Collects a step's events in any order, from one thread. It never throws.
class EventList {
public:
    explicit EventList(Allocator& allocator) : events(allocator) {}

    void add(const Event& event) {
        try {
            events.push_back(event);
        } catch (const std::bad_alloc&) {
            ++dropped;
        }
    }

    /// Adds blank events for tasks to fill in, or drops that many and returns none.
    std::span<Event> grow(std::size_t count) {
        try {
            reserveFor(events, events.size() + count);
        } catch (const std::bad_alloc&) {
            dropped += static_cast<std::uint32_t>(count);
            return {};
        }
        events.resize(events.size() + count);
        return std::span(events).last(count);
    }

    /// Of an order that is the same on every machine.
    static auto keyOf(const Event& event) {
        return std::tuple(event.character.index, event.kind, event.other.index, event.window,
                          event.clip.index, event.source.index);
    }
    void sort() {
        if (!std::ranges::is_sorted(events, {}, keyOf)) std::ranges::sort(events, {}, keyOf);
    }

    Array<Event> events;
    std::uint32_t dropped = 0;  ///< for want of memory
};

}  // namespace throng::detail
