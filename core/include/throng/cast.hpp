// Rays and sweeps against a level and the characters on it.
#pragma once

#include <cstdint>
#include <limits>

#include "throng/character.hpp"
#include "throng/handle.hpp"
#include "throng/math.hpp"

namespace throng {

/// One use of a piece in a level.
using Placement = Handle<struct PlacementTag>;

/// A ray; with a radius, a sphere; with a half height as well, an upright capsule.
struct Cast {
    // clang-format off: generated from core/schema/cast.toml
    Vec3d origin;  ///< Of the shape's centre
    Vec3 direction;  ///< Of any length but zero
    float length = std::numeric_limits<float>::infinity();  ///< (cm)
    float radius = 0;  ///< (cm)
    float halfHeight = 0;  ///< From the centre to the tip; zero, or at least the radius (cm)
    std::uint32_t layers = ~0U;  ///< It meets pieces that share a bit
    std::uint32_t groups = ~0U;  ///< It meets characters that share a bit
    Character ignored;  ///< Such as the one who asks
    // clang-format on
};

struct CastHit {
    // clang-format off: generated from core/schema/cast_hit.toml
    /// How far the shape travelled: infinite for a miss, and 0 if it began touching (cm)
    double distance = std::numeric_limits<double>::infinity();
    Vec3 normal;  ///< Of length 1, toward the shape
    Placement placement;
    std::uint32_t surface = 0;  ///< The placement's
    Character character;
    // clang-format on

    friend bool operator==(const CastHit&, const CastHit&) = default;
    explicit operator bool() const { return distance < std::numeric_limits<double>::infinity(); }
};

}  // namespace throng
