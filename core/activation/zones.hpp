#pragma once

#include "throng/profiler.hpp"

namespace throng::detail::zones {

inline constexpr ZoneSite kFollowLevel = {"follow_level", "activation", "characters"};
inline constexpr ZoneSite kLods = {"lods", "activation", "characters"};
inline constexpr ZoneSite kWake = {"wake", "activation", "sleepers"};
inline constexpr ZoneSite kSleep = {"sleep", "activation", "characters"};

}  // namespace throng::detail::zones
