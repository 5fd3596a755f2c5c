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
    Vec3d origin;    ///< of the shape's centre
    Vec3 direction;  ///< of any length but zero
    float length = std::numeric_limits<float>::infinity();
    float radius = 0;
    float halfHeight = 0;        ///< from the centre to the tip; zero, or at least the radius
    std::uint32_t layers = ~0U;  ///< meets pieces that share a bit
    std::uint32_t groups = ~0U;  ///< meets characters that share a bit
    Character ignored;           ///< such as the one who asks
};

struct CastHit {
    /// How far the shape travelled: infinite for a miss, and 0 if it began touching.
    double distance = std::numeric_limits<double>::infinity();
    Vec3 normal;  ///< of length 1, toward the shape
    Placement placement;
    std::uint32_t surface = 0;  ///< the placement's
    Character character;

    friend bool operator==(const CastHit&, const CastHit&) = default;
    explicit operator bool() const { return distance < std::numeric_limits<double>::infinity(); }
};

}  // namespace throng
