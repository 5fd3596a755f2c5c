#pragma once

#include "core/codec/lane_fields.hpp"
#include "core/crowd/character_store.hpp"

namespace throng::detail {

/// Of the fields that files hold, for places made of all of a lane's blocks in their order.
LaneLayout characterLayout(Arena& arena);

using WaypointOf = std::function<std::uint32_t(std::uint32_t id)>;

/// Hashes everyone in the order of their ids, or shows them to the pass's visitor. A character's place in its
/// route is hashed among its own fields.
void hashCharacters(ArchivePass& pass, const CharacterStore& store, const WaypointOf& waypointOf);

}  // namespace throng::detail
