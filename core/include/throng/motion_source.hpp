// Root motion that comes from a formula in place of a clip.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "throng/handle.hpp"
#include "throng/math.hpp"

namespace throng {

/// A SourceDef that an Animator has accepted.
using Source = Handle<struct SourceTag>;

enum class SourceKind : std::uint8_t {
    Constant,  ///< a velocity
    Radial,    ///< toward or away from a point
    MoveTo,    ///< from where the character is to a point, or to a named target that may move
    Jump,      ///< a parabola along a direction
};

/// What becomes of a character's velocity in a world when the source ends.
enum class SourceFinish : std::uint8_t { Keep, Set, Clamp };

/// Curves are values spaced evenly from 0 to 1, joined by straight lines; an empty one changes nothing.
struct SourceDef {
    SourceKind kind = SourceKind::Constant;
    float duration = 1;  ///< seconds; Constant and Radial may last for infinity
    /// Additive sources add to the character's own velocity, or to the one override that counts: that of the
    /// highest priority, and of those the first applied. A clip replaces them all.
    bool additive = false;
    int priority = 0;

    bool ignoresZ = false;
    bool liftsOffAtOnce =
        false;  ///< any upward speed lifts a walker, not only one that outweighs a step of gravity
    bool partialLastStep = true;  ///< otherwise Constant and Radial act for the whole of it

    /// Over the duration: the strength of Constant and Radial, and the progress of MoveTo and Jump.
    std::vector<float> timeCurve;

    float radius = 500;                ///< Radial
    float speed = 500;                 ///< Radial: away from the point; negative pulls
    std::vector<float> distanceCurve;  ///< Radial: its strength from the point out to the radius

    std::string target;             ///< MoveTo: the name of a warp target, in place of a point
    std::vector<Vec3> pathOffsets;  ///< MoveTo: a curve over the progress, with X along the way and Z up

    float distance = 500;  ///< Jump
    float height = 100;    ///< Jump

    SourceFinish finish = SourceFinish::Keep;
    Vec3 finishVelocity;    ///< Set
    float finishSpeed = 0;  ///< Clamp: the most that it keeps across the ground, and upward
};

}  // namespace throng
