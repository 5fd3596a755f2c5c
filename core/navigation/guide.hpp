// One navigator's plan: from where it is to where it should head next.
#pragma once

#include "core/navigation/navigators.hpp"

namespace throng::detail::nav {

inline constexpr std::size_t kGuideGrain = 1024;
/// The longest between plans, for one whom nothing disturbs.
inline constexpr float kPlanSeconds = 2.5F;
inline constexpr float kClockWrap = 256;  ///< seconds
/// PursuitBlock::beyond of one who is not yet heading for its goal itself.
inline constexpr float kLeastBeyond = 1e-3F;

/// Clears the crossing, and has the character walk or fall again.
void leaveLink(const CrowdState& crowd, const Lane& lane, Crossing& crossing);

/// Made in a task. It writes only what is this character's own.
class Guide {
public:
    Guide(Navigators& all, std::uint32_t id, const Lane& lane, float seconds);

    /// These two return Navigators::Report's bits.
    std::uint8_t plan();
    /// For one who has no field: finds a route, adds the work that took, and plans by it.
    std::uint8_t search(Navigators::Searcher& searcher, std::uint32_t version, std::uint32_t& work);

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
    };

    [[nodiscard]] bool findFooting();
    void planByField(const CostField& field, const FieldRecord& record);
    [[nodiscard]] bool keepsItsAim(const CostField& field, float best);
    void planAlone();
    /// Returns whether the route is still of use.
    bool planByRoute();
    void follow(const Plan& plan);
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
    [[nodiscard]] float topSpeed() const {
        return std::max(tuning_.maxSpeed * (1 + lane_.motion.speedChange[lane_.index]), 1.0F);
    }
    /// A number from 0 to 1 that is this character's own.
    [[nodiscard]] float own(std::uint64_t which) const;

    // crossing.cpp
    void takeLink(const Waypoint& start, const Waypoint& end);
    /// Returns whether it is across.
    bool cross();
    /// For one who is stopped by a step that the mesh leads over.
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
