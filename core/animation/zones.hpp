#pragma once

#include "throng/profiler.hpp"

namespace throng::detail::zones {

inline constexpr ZoneSite kRootVelocity = {"root_velocity", "animation", "motions"};
inline constexpr ZoneSite kRootMotion = {"root_motion", "animation", "players"};

}  // namespace throng::detail::zones
