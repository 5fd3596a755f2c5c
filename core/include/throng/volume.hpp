// Water, and other places where the air is different.
#pragma once

#include <cstddef>

#include "throng/math.hpp"
#include "throng/strided.hpp"

namespace throng {

inline constexpr float kDefaultFluidFriction = 0.3F;
inline constexpr float kMaxFluidFriction = 1e4F;
inline constexpr float kDefaultTerminalSpeed = 4000;
inline constexpr std::size_t kMaxHullPoints = 64;

/// It holds the characters whose centres are inside it. Of several, the last in the list does.
struct Volume {
    Boundsd box;
    bool water = true;                            ///< the surface is its top, as a character's gravity has it
    float fluidFriction = kDefaultFluidFriction;  ///< drags on swimmers and flyers
    float terminalSpeed = kDefaultTerminalSpeed;  ///< cm/s
    Quat rotation;                                ///< of the box, about its centre
    Strided<const Vec3d>
        hull;  ///< unless empty, it is the convex hull of these points instead; they are copied
};

}  // namespace throng
