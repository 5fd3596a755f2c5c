// One navigator's plan: from where it is to where it should head next.
#pragma once

#include "core/navigation/navigators.hpp"

namespace throng::detail::nav {

inline constexpr std::size_t kGuideGrain = 1024;
/// The longest between plans, for one whom nothing disturbs. A body is jostled, and so plans sooner.
inline constexpr float kPlanSeconds = 4, kBodyPlanSeconds = 2.5F;
/// Plans come this many times sooner while the ways may have changed.
inline constexpr float kHaste = 6;
/// A crowd queues at an opening up to this wide, and keeps its lanes through a wider one. In cm.
inline constexpr float kWidestDoor = 300;
/// Ways round a crowd are compared over this many corners.
inline constexpr std::size_t kComparedCorners = 48;
inline constexpr float kClockWrap = 256;  ///< seconds
/// One who is this near a corner sees the next, but for rounding.
inline constexpr double kOnCorner = 2;
/// PursuitBlock::beyond of one who is not yet heading for its goal itself.
inline constexpr float kLeastBeyond = 1e-3F;

/// A route that leaves its last point free may keep there where its owner last turned off its way:
/// `remaining` is the cost of the way that it left, and `offset` is where its target was.
inline bool hasTurnedOff(const Route& route) {
    return route.count < Route::kMostPoints && route.points.back().remaining > 0;
}

/// Clears the crossing, and has the character walk or fall again.
void leaveLink(const CrowdState& crowd, const Lane& lane, Crossing& crossing);

/// Made in a task. It writes only what is this character's own.
class Guide {
public:
    Guide(Navigators& all, std::uint32_t id, const Lane& lane, float seconds);

    /// These two return Navigators::Report's bits.
    std::uint8_t plan();
    /// For one who has no field, or may do better than it: finds a way, adds the work that took, and plans.
    /// It hurries while others wait.
    std::uint8_t search(Navigators::Searcher& searcher, std::uint32_t version, bool hurries,
                        std::uint32_t& work);

    /// Moves the aims of those who head straight for a character.
    static void track(CrowdState& crowd, std::span<const std::int32_t> slots);

private:
    /// What a plan comes to.
    struct Plan {
        std::span<const Waypoint> way;  ///< the first is in sight
        float cost;
        bool isWhole;  ///< the last is the end
        bool arrives;
        std::uint32_t version;
        const Target* target;
        Vec3d end;
    };
    /// The draws of own() from here on are one for each stretch of time.
    static constexpr std::uint64_t kFirstDrawOfTurns = 4;

    [[nodiscard]] bool findFooting();
    void planByField(const CostField& field, const FieldRecord& record);
    void follow(Plan plan);
    /// Whether the end of the plan is only the nearest floor to a goal inside a wall.
    [[nodiscard]] bool endsAtWall(const Plan& plan) const;
    /// For a plan that does not arrive: the floor on this side of the goal, if that is as near to it.
    [[nodiscard]] std::optional<Vec3d> nearFace(const Plan& plan) const;
    void headForEnd(const Plan& plan);
    void headForCorner(const Plan& plan, const Waypoint& corner);
    void aimAt(Vec3d point, bool stops, float beyond, std::uint32_t version);
    /// At the latest. A chaser plans the more often the nearer it is, which `cost` says.
    void planAgainIn(float seconds, float cost = 0);
    void planAgainAt(float distance, float cost) {
        planAgainIn(distance / topSpeed() - 1.5F * seconds_, cost);
    }
    void wait();
    void stand();
    void noteWay(bool arrives);
    [[nodiscard]] std::optional<Vec3d> placeOf(const Target& target) const;
    [[nodiscard]] bool chases() const { return static_cast<bool>(all_.goals_.targetsOf(goal_)[0].character); }
    [[nodiscard]] float topSpeed() const {
        return std::max(tuning_.maxSpeed * (1 + lane_.motion.speedChange[lane_.index]), 1.0F);
    }
    /// The fastest at which it turns without swinging out further than this.
    [[nodiscard]] float turnSpeedWithin(float room) const {
        return std::sqrt(1.5F * tuning_.maxAcceleration * (room + tuning_.radius / 3)) + 1;
    }
    /// A number from 0 to 1 that is this character's own.
    [[nodiscard]] float own(std::uint64_t which) const;

    [[nodiscard]] float costLeft() const {
        return static_cast<float>(groundDistance(lane_.feet(), aimOf(lane_))) +
               lane_.pursuit.beyond[lane_.index];
    }
    [[nodiscard]] float ageOf(const Route& route) const {
        return all_.turns_.clock - route.madeAt + (all_.turns_.clock < route.madeAt ? kClockWrap : 0);
    }

    // routes.cpp
    void planAlone();
    /// Returns whether the route is still of use.
    bool planByRoute();
    /// Keeps where it last turned off.
    Route& replaceRoute(const Route& route);
    /// One who has a field goes by that, unless the way is a detour.
    void adopt(const Navigators::Searcher& searcher, const Pathfinder::Way& way, std::uint32_t version,
               bool isDetour);
    /// `fresh`, which makes a longer way no setback, unless it has lost its way here before.
    std::uint32_t versionOfNewRoute(std::uint32_t fresh);

    // lanes.cpp
    /// Returns whether it rounds a corner in a lane of its own, and has been given its aim. `way` starts at
    /// the waypoint that it would head for alone.
    bool keepLane(const Plan& plan, std::span<const Waypoint> way);
    bool followBend(const Plan& plan, Bend& bend);
    /// How wide the crowd around it would walk, or 0 if there is none.
    [[nodiscard]] float crowdWidth(Vec3d corner) const;

    // detours.cpp
    /// Asks for a search, if it is this one's turn to look for a quicker way.
    void considerDetour();
    void chooseWay(Navigators::Searcher& searcher, const Pathfinder::Way& shortest, std::uint32_t version,
                   std::uint32_t& work);
    /// Each must be shorter than the way that it last left, so nobody goes to and fro.
    [[nodiscard]] float longestDetour() const;

    // queues.cpp
    [[nodiscard]] bool hasBody() const { return crowd_.defOf(lane_).solid || crowd_.defOf(lane_).avoids; }
    /// Whether another corner faces this one across a door.
    [[nodiscard]] bool isJamb(Vec3d corner) const;
    /// Whether it is one of a crowd whose members keep each other waiting.
    [[nodiscard]] bool queues() const;
    /// Returns whether those who have arrived fill the way as far back as here, and it has been given its
    /// aim.
    bool gather(Plan plan, bool seesEnd);
    /// Returns whether it queues at a door, and has been given its aim.
    bool headThroughDoor(const Plan& plan);

    // crossing.cpp
    void takeLink(const Waypoint& start, const Waypoint& end);
    /// Returns whether it is across.
    bool crossLink();
    /// For one who is stopped or turned aside by a step that the mesh leads over.
    void hopIfTripped();
    bool jump(const Crossing& crossing);
    bool climb(const Crossing& crossing);

    Navigators& all_;
    const CrowdState& crowd_;
    std::uint32_t id_;
    Lane lane_;
    float seconds_;
    Navigator& navigator_;
    const Goal& goal_;
    Terrain terrain_;
    const simd::Tuning<float>& tuning_;
    Vec3d feet_;  ///< in the meshes' frame
    Spot spot_;
    std::uint8_t news_ = 0;
};

}  // namespace throng::detail::nav
