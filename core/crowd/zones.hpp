#pragma once

#include "throng/profiler.hpp"

namespace throng::detail::zones {

inline constexpr ZoneSite kCenters = {"centers", "spatial", "characters"};
inline constexpr ZoneSite kReorder = {"reorder", "spatial", "characters"};
inline constexpr ZoneSite kSortEvents = {"sort_events", "drive", "events", nullptr,
                                         "were dropped for want of memory"};

}  // namespace throng::detail::zones
