#pragma once

#include "throng/profiler.hpp"

namespace throng::detail::zones {

inline constexpr ZoneSite kTrails = {"trails", "mask", "characters"};
inline constexpr ZoneSite kStamp = {"stamp", "mask", "stamps"};
inline constexpr ZoneSite kSendStamps = {"send_stamps", "mask", "stamps"};

}  // namespace throng::detail::zones
