// What a renderer needs of a crowd: gaits, and the instances that a camera sees.
#pragma once

#include <cstdint>
#include <span>

#include "throng/clip.hpp"
#include "throng/math.hpp"

namespace throng {

inline constexpr std::size_t kMaxCullPlanes = 12;
inline constexpr std::size_t kMaxDrawBands = 8;

/// Without CharacterDef::tracksGait, a character stands and shows no clip.
struct Gait {
    // clang-format off: generated from core/schema/gait.toml
    float phase = 0;  ///< Of the cycle of its legs, from 0 up to 1
    float speed = 0;  ///< Over the ground that it stands on, smoothed (cm/s)
    float forward = 0;  ///< With the next, the way that it walks along its own axes. Their length is 1
    float right = 0;
    Clip clip;  ///< The one that it plays or is blending out of; null for none
    float clipTime = 0;  ///< In the clip's seconds
    float clipWeight = 0;  ///< From 0 to 1
    // clang-format on
};

enum class Axis : std::int8_t { X = 1, Y = 2, Z = 3, MinusX = -1, MinusY = -2, MinusZ = -3 };

/// A renderer's unit, and which of its axes point which way. By default it is Throng's own.
struct HostSpace {
    double centimetres = 1;
    Axis forward = Axis::X, right = Axis::Y, up = Axis::Z;
};

/// A point is inside if dot(normal, point) + offset is not negative. The normal may have any length but 0.
struct CullPlane {
    Vec3 normal;
    float offset = 0;
};

/// All of it is in `space`, and all but `origin` is relative to `origin`.
struct CullDef {
    /// Empty, or 16 numbers with the translation in the last four. Its four side planes are used, so it may
    /// have any range of depth.
    Strided<const float> viewProjection;
    Strided<const CullPlane> planes;  ///< on top of those
    Vec3 eye;
    /// Each band's greatest distance from the eye, ascending. Empty gives one band with no end.
    Strided<const float> bandEnds;
    float rewind = 0;  ///< the share of the last step to go back by
    /// A character is a sphere about its feet, whose radius is its height plus its own radius plus this.
    float margin = 0;
    std::uint32_t groups = 0;  ///< if not 0, only those in one of these are drawn
    bool skipsSleepers = false;
    Vec3d origin;
    HostSpace space;
};

/// One character for a vertex shader, as four vectors of four words. Gait describes most of them.
struct Instance {
    Vec3 position;  ///< of its feet
    float phase = 0;
    float orientation[4] = {0, 0, 0,
                            1};  ///< a quaternion (x, y, z, w) that turns forward to the way it faces
    float forward = 0, right = 0, speed = 0, clipWeight = 0;
    float clipTime = 0;
    std::uint32_t clip = 0, type = 0, character = 0;  ///< the indices of their handles; no clip has 0
};

/// A run of instances, in the order of the characters' indices.
struct DrawBand {
    std::uint32_t first = 0, count = 0;
    std::uint32_t dropped = 0;  ///< visible, but the buffer had no room for them

    friend bool operator==(const DrawBand&, const DrawBand&) = default;
};

}  // namespace throng
