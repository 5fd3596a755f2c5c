// What a step reports about single characters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "throng/cast.hpp"
#include "throng/character.hpp"
#include "throng/clip.hpp"
#include "throng/math.hpp"
#include "throng/motion_source.hpp"

namespace throng {

enum class EventKind : std::uint8_t {
    ReachedWaypoint,  ///< and went on to the next
    Arrived,          ///< at its goal, or at the edge of those who got there first; once a goal
    Stuck,            ///< it has got no nearer for SeekDef::stuckSeconds; again only after progress
    Contact,  ///< a host-driven character touches `other`; in every step that it does; see kMaxContactEvents
    Entered,  ///< the active regions, and woke
    Left,     ///< the active regions, and fell asleep
    Landed,
    Hit,          ///< a wall or a ceiling; again only once it has left it or met another
    ModeChanged,  ///< since the end of the step before, whatever the cause
    FellOut,      ///< of the level, and is back where it spawned
    Stranded,     ///< it has no level under it, and fell asleep
    Resumed,      ///< a piece has come under it, and it woke
    WarpOpened,
    WarpLacksTarget,  ///< in place of opening, or later; the window does nothing more
    WarpEnded,        ///< one that opened
    ClipEnded,
    ClipInterrupted,
    SourceEnded,
    NoWay,         ///< leads to its goal, so it goes as near as it can; again only after there has been one
    TookLink,      ///< `waypoint` is the link's place in its list, or kDropLink
    ContactBegan,  ///< a solid character has come to touch `other`; see kMaxTouches
    ContactEnded,  ///< `other` is null if it has been removed
};
/// The most `Contact` events that one host-driven character raises in a step.
inline constexpr std::size_t kMaxContactEvents = 32;

inline constexpr EventKind kAllEventKinds[] = {EventKind::ReachedWaypoint, EventKind::Arrived,
                                               EventKind::Stuck,           EventKind::Contact,
                                               EventKind::Entered,         EventKind::Left,
                                               EventKind::Landed,          EventKind::Hit,
                                               EventKind::ModeChanged,     EventKind::FellOut,
                                               EventKind::Stranded,        EventKind::Resumed,
                                               EventKind::WarpOpened,      EventKind::WarpLacksTarget,
                                               EventKind::WarpEnded,       EventKind::ClipEnded,
                                               EventKind::ClipInterrupted, EventKind::SourceEnded,
                                               EventKind::NoWay,           EventKind::TookLink,
                                               EventKind::ContactBegan,    EventKind::ContactEnded};

/// In lower case, such as "reached_waypoint".
std::string_view name(EventKind kind);

struct Event {
    EventKind kind = EventKind::Arrived;
    Character character;
    std::uint64_t userBits = 0;
    std::uint32_t waypoint = 0;  ///< the place in its route of the one reached, or sought when stuck
    Character other;
    std::uint64_t otherUserBits = 0;
    /// Of a contact: toward `other`, and for a host-driven character's `Contact` horizontal. Of a landing or
    /// a hit: the surface's.
    Vec3 normal;

    float speed = 0;  ///< into the surface, or at which a contact began

    // Of a landing or a hit.
    Placement placement;
    std::uint32_t surface = 0;

    // Of a change of mode.
    MovementMode previousMode = MovementMode::Walking;
    MovementMode mode = MovementMode::Walking;

    // Of root motion.
    Clip clip;
    std::uint32_t window = 0;
    Source source;

    friend bool operator==(const Event&, const Event&) = default;
};

}  // namespace throng
