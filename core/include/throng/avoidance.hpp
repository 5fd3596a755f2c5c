// Avoidance for upright capsules. A World has it built in; this class is for hosts that move
// their agents themselves.
#pragma once

#include <cstdint>

#include "throng/math.hpp"
#include "throng/owned.hpp"
#include "throng/runtime.hpp"
#include "throng/strided.hpp"

namespace throng {

namespace detail {
struct AvoidanceState;
}

inline constexpr int kMaxAvoidanceNeighbors = 16;
inline constexpr int kDefaultAvoidanceNeighbors = 10;
inline constexpr float kDefaultAvoidanceRate = 15;  ///< Hz

/// How one kind of agent treats others.
struct AvoidanceDef {
    // clang-format off: generated from core/schema/avoidance.toml
    float range = 500;  ///< It avoids others within this distance (cm)
    float horizon = 1.5F;  ///< It avoids collisions that are due within this time (s)
    /// Of two agents, each gives way in proportion to the other's weight. Infinity never gives way
    float weight = 1;
    std::uint32_t avoidGroups = ~0U;  ///< It avoids those in any of these groups
    /// It ignores those in any of these groups, even if they are also in an avoided one
    std::uint32_t ignoreGroups = 0;
    // clang-format on
};

Status validate(const AvoidanceDef& def);

/// A line on the ground, such as a navigation mesh's border, that agents' centres never cross. It binds
/// those whose feet are within their half height of it.
struct BoundaryEdge {
    Vec3d from, to;
};

struct AvoidanceAgent {
    Vec3 feet;
    Vec3 velocity;
    Vec3 wish;  ///< the velocity it would like
    float radius = 34;
    float halfHeight = 88;
    float maxSpeed = 600;
    float maxAcceleration = 2048;
    std::uint32_t groups = 1;
    AvoidanceDef def;
};

class Avoidance {
public:
    /// Each agent heeds only its nearest `neighbors`.
    static Result<Avoidance> create(const Runtime& runtime = {}, int neighbors = kDefaultAvoidanceNeighbors);

    /// Replaces the boundary.
    Status setBoundary(Strided<const BoundaryEdge> edges);

    /// Writes the horizontal velocity at which each agent should move for the next `seconds`. It finds the
    /// neighbours too, most quickly when agents that are close are listed close together. Allocates only
    /// for more agents than ever before.
    Status steer(Strided<const AvoidanceAgent> agents, float seconds, Strided<Vec3> velocities);

private:
    explicit Avoidance(detail::Owned<detail::AvoidanceState> state) : state_(std::move(state)) {}

    detail::Owned<detail::AvoidanceState> state_;
};

}  // namespace throng
