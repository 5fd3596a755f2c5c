#pragma once

#include "simd/collision/level_data.hpp"
#include "simd/target.hpp"

namespace throng::simd {

/// A point, sphere or upright capsule on its way through the level, in world centimetres.
struct LevelCast {
    double origin[3];
    double direction[3];  ///< a unit vector
    float length;
    float radius;
    float halfAxis;
    std::uint32_t layers;
};

struct LevelHit {
    const PlacedPiece* piece;  ///< null for a miss
    double distance;
    float normal[3];
};

struct CastKernels {
    LevelHit (*cast)(const LevelView& level, const LevelCast& cast);
};

THRONG_DECLARE_KERNELS(CastKernels, castKernels)

}  // namespace throng::simd
