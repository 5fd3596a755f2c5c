// The entries of a recording that are not plain calls.
#pragma once

#include "core/codec/journal.hpp"

namespace throng::detail {

struct WorldState;

/// All of its state, after a change that no call describes. It does nothing unless the world is being
/// recorded.
void recordState(WorldState& world);
/// A mask that it has just been given, and then its state.
void recordMask(WorldState& world);

}  // namespace throng::detail
