#pragma once

#include "simd/avoidance/encounter.hpp"

namespace throng::simd::THRONG_ISA {

inline constexpr float kNearGap = 1;         ///< over the two radii: agents queue and give way within it
inline constexpr float kBrakingTime = 0.2F;  ///< s: it closes on a leader no faster than would take this long
inline constexpr float kBrakingMargin = 1.5F;   ///< a limit matters below this many times its speed
inline constexpr float kFollowingShare = 0.8F;  ///< the most of a leader's speed that it counts on
inline constexpr float kStandstillGap = 16;     ///< cm more gap to a leader, for each second of headway
inline constexpr float kLaneWidening = 75;      ///< cm more lane behind a leader, for each second of headway

/// What an agent wants, whoever is about.
struct Preference {
    Float2 desired, way;  ///< a velocity, and its direction
    Float speed, maxSpeed;
    Float horizon, perHorizon;
    Float laneWidening, standstillGap;  ///< cm
    Float perFollowing;                 ///< the speed that each cm of gap to a leader allows
    Float leaderShare;                  ///< of a leader's speed that it adds to that
    float perBraking;
    float seconds;
    bool hasGoals;

    THRONG_INLINE Preference(const BodyLanes& own, const Float2& velocity, Float topSpeed,
                             const AgentTypeOf<Float, Int>& type, float stepSeconds)
        : desired(velocity),
          way(normalized(velocity)),
          speed(length(velocity)),
          maxSpeed(topSpeed),
          horizon(max(type.horizon, stepSeconds)),
          perHorizon(1.0F / horizon),
          laneWidening(type.headway * kLaneWidening),
          standstillGap(type.headway * kStandstillGap),
          perBraking(1 / max(kBrakingTime, 2 * stepSeconds)),
          seconds(stepSeconds),
          hasGoals(any((abs(own.toGo) < kEndless) | own.has(kIdle))) {
        perFollowing = 1.0F / max(type.headway, 1 / perBraking);
        leaderShare = min(1.0F - type.headway * perFollowing, kFollowingShare);
    }

    /// Whether a behaviour could be affected.
    [[nodiscard]] THRONG_INLINE Mask concerns(const Encounter& encounter) const {
        const Float room = encounter.distance - encounter.passing - standstillGap;
        return encounter.collides | (encounter.gap < encounter.touching * kNearGap) |
               (room * perFollowing < dot(desired, encounter.toward) * kBrakingMargin);
    }
};

}  // namespace throng::simd::THRONG_ISA
