// Whoever has something to do in a step is anywhere in memory, so its state is prefetched while those before
// it run. Before any list is read, its head is asked for.
#pragma once

#include "core/abilities/state.hpp"
#include "core/base/pipeline.hpp"

namespace throng::detail::gameplay {

/// Characters that are listed at a time.
inline constexpr std::size_t kListed = 256;

THRONG_FETCHER void prefetchHeads(const State& state, Id id) {
    constexpr std::size_t kMostAttributes = 4;
    state.heldTags.prefetchHead(id);
    state.effects.prefetchHead(id);
    state.live.prefetch({id});
    prefetch(state.holders[id]);
    for (Id attribute = 0; attribute < std::min(state.columns.size(), kMostAttributes); ++attribute)
        prefetch(state.cell(id, attribute));
}

THRONG_FETCHER void prefetchActivations(const State& state, Id id) {
    state.activations.prefetchList(id, 4 * sizeof(AbilityRecord));
}

}  // namespace throng::detail::gameplay
