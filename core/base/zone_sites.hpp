// Every kernel that a profiler is told of, in the order of a step.
#pragma once

#include "throng/profiler.hpp"

namespace throng::detail::zones {

inline constexpr ZoneSite kFollowLevel = {"follow_level", "activation", "characters"};
inline constexpr ZoneSite kControl = {"control", "drive", "characters"};

inline constexpr ZoneSite kMobility = {"mobility", "effects", "characters"};
inline constexpr ZoneSite kEffectTimers = {"effect_timers", "effects", "characters",
                                           "had an expiry or an execution that is not plain"};
inline constexpr ZoneSite kOrderedTimers = {"ordered_timers", "effects", "characters"};
inline constexpr ZoneSite kAbilitySteps = {"ability_steps", "effects", "steps", nullptr,
                                           "were searches that waited for the next tick"};
inline constexpr ZoneSite kAbilitySearches = {
    "ability_searches", "effects", "searches",
    "listed a whole area, since the nearest few had the wrong tags"};

inline constexpr ZoneSite kDrive = {"drive", "drive", "characters"};
inline constexpr ZoneSite kSeek = {"seek", "drive", "characters"};
inline constexpr ZoneSite kCustomModes = {"custom_modes", "movement", "characters"};

inline constexpr ZoneSite kRootVelocity = {"root_velocity", "animation", "motions"};
inline constexpr ZoneSite kRootMotion = {"root_motion", "animation", "players"};

inline constexpr ZoneSite kNeighbors = {"neighbors", "avoidance", "characters", nullptr,
                                        "filled their list of neighbours, and saw no more"};
inline constexpr ZoneSite kGatherAgents = {"gather_agents", "avoidance", "characters"};
inline constexpr ZoneSite kSteer = {"steer", "avoidance", "characters", nullptr,
                                    "filled their list of neighbours, and heeded no more"};
inline constexpr ZoneSite kDivert = {"divert", "avoidance", "characters"};

inline constexpr ZoneSite kMove = {"move", "movement", "moves", "were tested against the level's triangles",
                                   "ended in an overlap that could not be cleared"};
inline constexpr ZoneSite kReviewGoals = {"review_goals", "drive", "characters"};

inline constexpr ZoneSite kTrails = {"trails", "mask", "characters"};
inline constexpr ZoneSite kStamp = {"stamp", "mask", "stamps"};
inline constexpr ZoneSite kSendStamps = {"send_stamps", "mask", "stamps"};

inline constexpr ZoneSite kWake = {"wake", "activation", "sleepers"};
inline constexpr ZoneSite kCenters = {"centers", "spatial", "characters"};
inline constexpr ZoneSite kMortonKeys = {"morton_keys", "spatial", "objects", nullptr,
                                         "lay outside the octree's box, and took a cell on its face"};
inline constexpr ZoneSite kKeySort = {"key_sort", "spatial", "objects"};
inline constexpr ZoneSite kOctreeNodes = {"octree_nodes", "spatial", "objects"};
inline constexpr ZoneSite kReorder = {"reorder", "spatial", "characters"};
inline constexpr ZoneSite kContacts = {"contacts", "avoidance", "characters"};
inline constexpr ZoneSite kSleep = {"sleep", "activation", "characters"};

inline constexpr ZoneSite kSortEvents = {"sort_events", "drive", "events", nullptr,
                                         "were dropped for want of memory"};
inline constexpr ZoneSite kAbilityEvents = {"ability_events", "effects", "events"};

inline constexpr const ZoneSite* kAllSites[] = {
    &kFollowLevel,     &kControl,      &kMobility,   &kEffectTimers, &kOrderedTimers, &kAbilitySteps,
    &kAbilitySearches, &kDrive,        &kSeek,       &kCustomModes,  &kRootVelocity,  &kRootMotion,
    &kNeighbors,       &kGatherAgents, &kSteer,      &kDivert,       &kMove,          &kReviewGoals,
    &kTrails,          &kStamp,        &kSendStamps, &kWake,         &kCenters,       &kMortonKeys,
    &kKeySort,         &kOctreeNodes,  &kReorder,    &kContacts,     &kSleep,         &kSortEvents,
    &kAbilityEvents};

}  // namespace throng::detail::zones
