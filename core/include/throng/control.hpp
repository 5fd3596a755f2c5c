// The options of the calls that steer, throw and place a world's characters.
#pragma once

#include "throng/math.hpp"
#include "throng/strided.hpp"

namespace throng {

struct InputDef {
    /// X is along the control rotation's yaw, as the next step's look input leaves it, and Y to its right.
    bool relativeToControl = false;
    bool forced = false;  ///< it counts even while input is ignored
};

struct ImpulseDef {
    bool ignoresMass = false;  ///< it is a change of velocity
};

/// A part that is not replaced is added to the velocity as it is at the call.
struct LaunchDef {
    bool replacesHorizontal = false;
    bool replacesVertical = false;
};

/// Empty velocities and yaws stay as they are.
struct TeleportDef {
    Strided<const Vec3d> feet;
    Strided<const Vec3> velocities;
    Strided<const float> yaws;  ///< the control rotation takes them too
};

}  // namespace throng
