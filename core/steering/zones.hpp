#pragma once

#include "throng/profiler.hpp"

namespace throng::detail::zones {

inline constexpr ZoneSite kDrive = {"drive", "drive", "characters"};
inline constexpr ZoneSite kMarkMovers = {"mark_movers", "avoidance", "characters"};
inline constexpr ZoneSite kGatherAgents = {"gather_agents", "avoidance", "characters"};
inline constexpr ZoneSite kSteer = {"steer", "avoidance", "characters", "had their turn to be steered",
                                    "filled their list of neighbours, and saw no more"};
inline constexpr ZoneSite kDivert = {"divert", "avoidance", "characters"};
inline constexpr ZoneSite kReviewGoals = {"review_goals", "drive", "characters"};
inline constexpr ZoneSite kContacts = {"contacts", "avoidance", "characters"};

}  // namespace throng::detail::zones
