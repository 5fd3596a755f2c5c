// A type of character as the movement kernels read it. Each group of tunables is read a character to a
// lane, as floats or as Floats, and only by the vectors that need it. Switches are 0 or 1.
#pragma once

#include <cstdint>

namespace throng::simd {

template <class Number>
struct Tuning {
    Number maxSpeed;
    Number minAnalogSpeed;
    Number maxAcceleration;
    Number brakingSubstep;

    Number walkFriction;
    Number walkBrakingDrag;
    Number walkBrakingDeceleration;
    Number keepsHorizontalSpeed;

    Number fallFriction;
    Number fallBrakingDrag;
    Number fallBrakingDeceleration;
    Number gravity;

    Number airControl;
    Number boostedAirControl;
    Number boostThresholdSquared;
    Number jumpSpeed;

    Number yawRate;  ///< 0 if the character does not turn toward its input
    Number radius;
    Number stepHeight;
    Number walkableZ;
};

template <class Number>
struct JumpTuning {
    Number count;
    Number holdSeconds;
    Number holdGravity;
    Number unused;
};

/// For the modes that move in three dimensions.
template <class Number>
struct Tuning3d {
    Number flySpeed, swimSpeed, floatSpeed, customSpeed;

    Number flyBrakingDeceleration, swimBrakingDeceleration;
    Number brakingDragPerFriction, fixedBrakingDrag;

    Number floatAcceleration, floatDeceleration, floatTurningBoost;
    Number buoyancy;

    /// Shares of its height under water. The first is infinite for one that cannot swim.
    Number enteringDepth, leavingDepth;
    Number waterExitHeight, waterExitSpeed;

    Number standingHalfHeight;  ///< which depth is measured by, so that crouching in a puddle is no swim
    Number unused[3];
};

template <class Number>
struct AxisTuning {
    Number viewCenter, viewHalfRange;
    Number copiesView;
    Number rate;  ///< degrees a second; 0 if it does not turn at a rate
};

template <class Number>
struct TurnTuning {
    AxisTuning<Number> pitch, yaw, roll;
    Number facesInput, facesView;
    Number unused[2];
};

template <class Number>
struct GaitTuning {
    Number tracks;
    Number strideLength, strideGain;
    Number smoothingRate, blendInRate, blendOutRate;  ///< 1/s
    Number unused[2];
};

/// For the cull.
template <class Number, class Word>
struct FigureTuning {
    Number reach;  ///< the radius of a sphere about its feet that holds its mesh
    Word groups;
    Word type;  ///< the index of the handle
    Word unused;
};

struct MotionType {
    Tuning<float> tuning;
    float halfHeight;
    std::uint32_t layers;
    bool keepsFromLedges;
    bool turnsWithBase;
    float perchRadius;  ///< 0 if it stands on any edge that it touches
    float perchHeight;
    float gravityTurnRate;  ///< degrees a second

    JumpTuning<float> jump;
    Tuning3d<float> tuning3d;
    TurnTuning<float> turn;
    GaitTuning<float> gait;
    FigureTuning<float, std::int32_t> figure;
};

}  // namespace throng::simd
