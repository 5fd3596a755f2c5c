// Lines of sight through the level. Characters never block one.
#pragma once

#include "core/crowd/crowd_state.hpp"

namespace throng::detail {

/// The centre of its capsule's upper cap.
inline Vec3d headOf(const CrowdState& crowd, const ConstLane& lane) {
    const Vec3d center = capsuleCenter(lane);
    const double radius = crowd.types[lane.motion.type[lane.index]].tuning.radius;
    return center + (center - lane.feet()) * (1 - radius / lane.motion.halfHeight[lane.index]);
}

/// An ability's place is often on a surface. This is just off it, on the side of the one who aimed.
inline Vec3d offSurface(Vec3d place, Vec3d eye) {
    constexpr double kClearance = 5;
    const Vec3d back = eye - place;
    return place + back * (kClearance / std::max(length(back), kClearance));
}

/// Whether no piece on these layers lies between a point and a sphere. One that touches the sphere does.
inline bool isClearLine(const CrowdState& crowd, Vec3d from, Vec3d to, double radius, std::uint32_t layers) {
    constexpr double kSkin = 1;
    const double distance = length(to - from);
    if (distance <= std::max(radius, kSkin)) return true;
    const LevelState& level = crowd.levelState();
    return !level.cast(level.view(), {.origin = from,
                                      .direction = narrowed((to - from) * (1 / distance)),
                                      .length = static_cast<float>(distance - radius + kSkin),
                                      .layers = layers});
}

}  // namespace throng::detail
