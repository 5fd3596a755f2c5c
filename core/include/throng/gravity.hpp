// Places where gravity is not down.
#pragma once

#include <cstdint>

#include "throng/math.hpp"

namespace throng {

inline constexpr Vec3 kDown = {0, 0, -1};

/// Which way a volume pulls. An axis is the line through its point along its direction.
enum class GravityKind : std::uint8_t { Constant, TowardPoint, AwayFromPoint, TowardAxis, AwayFromAxis };

/// It gives its direction to the characters whose centres it holds. Of several, the last in the list does.
struct GravityVolume {
    // clang-format off: generated from core/schema/gravity_volume.toml
    GravityKind kind = {};
    Vec3d point;
    Vec3 direction;  ///< Of constant gravity, or of the axis. Its length does not matter
    float radius = 0;  ///< It reaches this far from the point or axis. 0 is no limit (cm)
    Boundsd box;  ///< It reaches only into this. One with no size is no limit
    // clang-format on

    friend bool operator==(const GravityVolume&, const GravityVolume&) = default;
};

}  // namespace throng
