#pragma once

#include "throng/profiler.hpp"

namespace throng::detail::zones {

inline constexpr ZoneSite kEffectTimers = {"effect_timers", "effects", "characters",
                                           "had an expiry or an execution that is not plain"};
inline constexpr ZoneSite kOrderedTimers = {"ordered_timers", "effects", "characters"};
inline constexpr ZoneSite kAbilitySteps = {"ability_steps", "effects", "steps"};
inline constexpr ZoneSite kAbilitySearches = {"ability_searches", "effects", "searches",
                                              "had to test the tags of many characters"};
inline constexpr ZoneSite kAbilityEvents = {"ability_events", "effects", "events"};

}  // namespace throng::detail::zones
