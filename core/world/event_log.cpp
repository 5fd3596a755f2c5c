#include "core/world/event_log.hpp"

#include <tuple>

namespace throng {

std::string_view name(EventKind kind) {
    constexpr std::string_view kNames[] = {"reached_waypoint", "arrived",  "stuck",    "contact",
                                           "entered",          "left",     "landed",   "hit",
                                           "mode_changed",     "fell_out", "stranded", "resumed"};
    const auto index = static_cast<std::size_t>(kind);
    return index < std::size(kNames) ? kNames[index] : "unknown";
}

namespace detail {

void EventLog::add(const Event& event) {
    try {
        events_.push_back(event);
    } catch (const std::bad_alloc&) {
        ++dropped_;
    }
}

std::uint32_t EventLog::publish(const CharacterStore& characters) {
    std::ranges::sort(events_, {}, [](const Event& event) {
        return std::tuple(event.character.index, event.kind, event.other.index);
    });
    for (Event& event : events_) {
        event.character = characters.handles().at(event.character.index);
        event.userBits = characters.record(event.character.index).userBits;
        if (event.kind != EventKind::Contact) continue;
        event.other = characters.handles().at(event.other.index);
        event.otherUserBits = characters.record(event.other.index).userBits;
    }
    return std::exchange(dropped_, 0);
}

}  // namespace detail
}  // namespace throng
