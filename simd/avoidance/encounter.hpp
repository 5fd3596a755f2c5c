// What one neighbour asks of an agent.
#pragma once

#include "simd/avoidance/half_planes.hpp"
#include "simd/avoidance/neighbors.hpp"
#include "simd/lanes/random.hpp"
#include "simd/lanes/trig.hpp"

namespace throng::simd::THRONG_ISA {

/// The gap that agents like to keep, over the sum of their radii. Pressure passes through a crowd in it.
inline constexpr float kPersonalSpace = 0.06F;

struct Encounter {
    Float2 toward;  ///< a unit vector
    Float distance;
    Float touching;  ///< the distance at which the capsules meet
    Float gap;
    Float share;  ///< of the way out that falls to this agent
    Float2 theirVelocity;

    THRONG_INLINE Encounter(const AgentLanes& agent, const AgentBody<Float>& other, Int otherId, Mask present)
        : touching(agent.body.radius + other.radius),
          share((other.weight + 1e-9F) / (agent.body.weight + other.weight + 2e-9F)),
          theirVelocity{other.shownX, other.shownY} {
        const Float2 offset = {other.x - agent.body.x, other.y - agent.body.y};
        distance = max(length(offset), kLeastDistance);
        toward = offset * (1.0F / distance);
        gap = distance - touching;
        const Mask coincide = present & (distance == kLeastDistance);
        if (any(coincide)) toward = select(coincide, partingDirection(agent.goal.id, otherId), toward);
    }

    /// Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha): the velocities that,
    /// if the other does its share, keep the two apart until the horizon.
    [[nodiscard]] THRONG_INLINE HalfPlane anticipation(const AgentLanes& agent, Float perHorizon) const {
        const Float2 own = {agent.body.shownX, agent.body.shownY};
        const Float2 closing = own - theirVelocity;
        const Float apart = min(touching * (1 + kPersonalSpace), distance);
        const Float sine = apart / distance;
        const Float cosine = sqrt(1.0F - sine * sine);

        // The velocities that collide form a cone with a round tip. Head on, both take its right side.
        const Float side = select(cross(toward, closing) >= 0.0F, -cosine, cosine);
        Float2 normal = toward * sine + rightOf(toward) * side;
        Float depth = dot(closing, normal);

        const Float2 toTip = toward * (distance * perHorizon) - closing;
        const Float tipDistance = max(length(toTip), kTiny);
        const Mask nearestTip = dot(toTip, toward) > sine * tipDistance;
        normal = select(nearestTip, toTip * (1.0F / tipDistance), normal);
        depth = select(nearestTip, apart * perHorizon - tipDistance, depth);
        return {normal, dot(normal, own) - share * depth};
    }

private:
    static constexpr float kLeastDistance = 1e-3F;

    /// Random for each pair, and opposite for its two members.
    THRONG_NOINLINE static Float2 partingDirection(Int id, Int otherId) {
        const SinCos angle = sinCos(randomUnit(min(id, otherId), max(id, otherId)) * 360.0F);
        return Float2{angle.cos, angle.sin} * select(id < otherId, Float(1.0F), Float(-1.0F));
    }
};

}  // namespace throng::simd::THRONG_ISA
