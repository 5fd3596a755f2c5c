#pragma once

#include "throng/profiler.hpp"

namespace throng::detail::zones {

inline constexpr ZoneSite kDrive = {"drive", "drive", "characters"};
inline constexpr ZoneSite kSeek = {"seek", "drive", "characters"};
inline constexpr ZoneSite kGatherAgents = {"gather_agents", "avoidance", "characters"};
inline constexpr ZoneSite kSteer = {"steer", "avoidance", "characters"};
inline constexpr ZoneSite kDivert = {"divert", "avoidance", "characters"};
inline constexpr ZoneSite kReviewGoals = {"review_goals", "drive", "characters"};
inline constexpr ZoneSite kContacts = {"contacts", "avoidance", "characters"};

}  // namespace throng::detail::zones
