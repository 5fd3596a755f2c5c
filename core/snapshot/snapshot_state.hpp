#pragma once

#include "core/level/piece_access.hpp"
#include "core/world/world_state.hpp"

namespace throng::detail {

/// A world with state but no definitions, which never steps.
struct SnapshotState {
    /// May throw std::bad_alloc.
    SnapshotState(const Context& context, const WorldDef& def);

    WorldState world;
    Fingerprints fingerprints;
    std::shared_ptr<const void> identity;  ///< of the world that was saved
    ByteArray notes;
    std::size_t bytes = 0;
};

/// Into an empty array. May throw std::bad_alloc.
Status encode(const WorldState& world, ByteView notes, ByteArray& bytes);

}  // namespace throng::detail
