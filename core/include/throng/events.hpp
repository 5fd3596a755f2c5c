// What a step reports about single characters.
#pragma once

#include <cstdint>
#include <string_view>

#include "throng/character.hpp"
#include "throng/math.hpp"

namespace throng {

enum class EventKind : std::uint8_t {
    ReachedWaypoint,  ///< and went on to the next
    Arrived,          ///< at its goal, or at the edge of those who got there first; once a goal
    Stuck,            ///< it has got no nearer for SeekDef::stuckSeconds; again only after progress
    Contact,          ///< a host-driven character touches `other`; in every step that it does
    Entered,          ///< the active regions, and woke
    Left,             ///< the active regions, and fell asleep
};
inline constexpr EventKind kAllEventKinds[] = {EventKind::ReachedWaypoint, EventKind::Arrived,
                                               EventKind::Stuck,           EventKind::Contact,
                                               EventKind::Entered,         EventKind::Left};

/// "reached_waypoint", "arrived", "stuck", "contact", "entered" or "left".
std::string_view name(EventKind kind);

struct Event {
    EventKind kind = EventKind::Arrived;
    Character character;
    std::uint64_t userBits = 0;
    std::uint32_t waypoint = 0;  ///< the place in its route of the one reached, or sought when stuck
    Character other;
    std::uint64_t otherUserBits = 0;
    Vec3 normal;  ///< of a contact: horizontal, toward `other`

    friend bool operator==(const Event&, const Event&) = default;
};

}  // namespace throng
