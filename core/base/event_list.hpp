#pragma once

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

    /// Into an order that is the same on every machine.
    void sort() {
        const auto keyOf = [](const Event& event) {
            return std::tuple(event.character.index, event.kind, event.other.index, event.window,
                              event.clip.index, event.source.index);
        };
        if (!std::ranges::is_sorted(events, {}, keyOf)) std::ranges::sort(events, {}, keyOf);
    }

    Array<Event> events;
    std::uint32_t dropped = 0;  ///< for want of memory
};

}  // namespace throng::detail
