#pragma once

#include "throng/profiler.hpp"

namespace throng::detail::zones {

inline constexpr ZoneSite kRebake = {"rebake", "navigation", "meshes"};
inline constexpr ZoneSite kCongestion = {"congestion", "navigation", "characters"};
inline constexpr ZoneSite kFields = {"fields", "navigation", "fields"};
inline constexpr ZoneSite kGuide = {"guide", "navigation", "characters", "chose their next corner anew"};
inline constexpr ZoneSite kSearch = {"path_search", "navigation", "searches"};

}  // namespace throng::detail::zones
