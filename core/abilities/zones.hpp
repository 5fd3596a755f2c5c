#pragma once

#include "throng/profiler.hpp"

namespace throng::detail::zones {

inline constexpr ZoneSite kMobility = {"mobility", "effects", "characters"};
inline constexpr ZoneSite kEffectTimers = {"effect_timers", "effects", "characters",
                                           "had an expiry or an execution that is not plain"};
inline constexpr ZoneSite kOrderedTimers = {"ordered_timers", "effects", "characters"};
inline constexpr ZoneSite kAbilitySteps = {"ability_steps", "effects", "steps", nullptr,
                                           "were searches that waited for the next tick"};
inline constexpr ZoneSite kAbilitySearches = {
    "ability_searches", "effects", "searches",
    "listed a whole area, since the nearest few had the wrong tags"};
inline constexpr ZoneSite kAbilityEvents = {"ability_events", "effects", "events"};

}  // namespace throng::detail::zones
