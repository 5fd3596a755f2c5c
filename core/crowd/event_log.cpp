#include "core/crowd/event_log.hpp"

#include <utility>

namespace throng {

std::string_view name(EventKind kind) {
    constexpr std::string_view kNames[] = {"reached_waypoint",
                                           "arrived",
                                           "stuck",
                                           "contact",
                                           "entered",
                                           "left",
                                           "landed",
                                           "hit",
                                           "mode_changed",
                                           "fell_out",
                                           "stranded",
                                           "resumed",
                                           "warp_opened",
                                           "warp_lacks_target",
                                           "warp_ended",
                                           "clip_ended",
                                           "clip_interrupted",
                                           "source_ended",
                                           "no_way",
                                           "took_link",
                                           "contact_began",
                                           "contact_ended"};
    const auto index = static_cast<std::size_t>(kind);
    return index < std::size(kNames) ? kNames[index] : "unknown";
}

namespace detail {

std::uint32_t EventLog::publish(const CharacterStore& characters) {
    sort();
    for (Event& event : events) {
        event.character = characters.handles().at(event.character.index);
        event.userBits = characters.record(event.character.index).userBits;
        if (event.kind != EventKind::Contact && !event.other) continue;
        event.other = characters.handles().at(event.other.index);
        event.otherUserBits = characters.record(event.other.index).userBits;
    }
    return std::exchange(dropped, 0);
}

}  // namespace detail
}  // namespace throng
