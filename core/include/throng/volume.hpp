// Water, and other places where the air is different.
#pragma once

#include "throng/math.hpp"

namespace throng {

inline constexpr float kDefaultFluidFriction = 0.3F;
inline constexpr float kMaxFluidFriction = 1e4F;
inline constexpr float kDefaultTerminalSpeed = 4000;

/// It holds the characters whose centres are in its box. Of several, the last in the list does.
struct Volume {
    Boundsd box;
    bool water = true;                            ///< its top is the surface
    float fluidFriction = kDefaultFluidFriction;  ///< drags on swimmers and flyers
    float terminalSpeed = kDefaultTerminalSpeed;  ///< cm/s
};

}  // namespace throng
