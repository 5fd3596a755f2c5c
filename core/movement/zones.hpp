#pragma once

#include "throng/profiler.hpp"

namespace throng::detail::zones {

inline constexpr ZoneSite kControl = {"control", "drive", "characters"};
inline constexpr ZoneSite kCustomModes = {"custom_modes", "movement", "characters"};
inline constexpr ZoneSite kMove = {"move", "movement", "moves", "were tested against the level's triangles",
                                   "ended in an overlap that could not be cleared"};

}  // namespace throng::detail::zones
