#pragma once

#include "throng/profiler.hpp"

namespace throng::detail::zones {

inline constexpr ZoneSite kGatherSolids = {"gather_solids", "contacts", "characters"};
inline constexpr ZoneSite kSweepSolids = {"sweep_solids", "contacts", "characters"};
inline constexpr ZoneSite kPairPlanes = {"pair_planes", "contacts", "characters"};
inline constexpr ZoneSite kPushSolids = {"push_solids", "contacts", "characters"};
inline constexpr ZoneSite kAimSolids = {"aim_solids", "contacts", "characters"};
inline constexpr ZoneSite kAdvanceSolids = {"advance_solids", "contacts", "characters"};
inline constexpr ZoneSite kShiftSolids = {"shift_solids", "contacts", "characters"};
inline constexpr ZoneSite kCheckSolids = {"check_solids", "contacts", "characters"};
inline constexpr ZoneSite kTouchEvents = {"touch_events", "contacts", "characters"};
inline constexpr ZoneSite kShortenMoves = {"shorten_moves", "contacts", "moves", "were shortened"};

}  // namespace throng::detail::zones
