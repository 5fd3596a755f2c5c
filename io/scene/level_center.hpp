// Finding where on a level a scene should take place.
#pragma once

#include <cmath>

#include "throng/io/scene.hpp"

namespace throng::io {

using GridCell = std::pair<std::int64_t, std::int64_t>;

inline GridCell gridCellOf(Vec3d point, double size) {
    return {static_cast<std::int64_t>(std::floor(point.x / size)),
            static_cast<std::int64_t>(std::floor(point.y / size))};
}

inline bool goesAnywhere(const ScatterDef& def) {
    return !def.area && !def.keepOut && !def.around && !def.canReach;
}

/// Its spots depend on nobody else's.
inline CharacterDef withoutBody(CharacterDef character) {
    character.solid = character.avoids = false;
    return character;
}

/// For Scene::gathers: the square that the crowds which go anywhere start in. Nothing if they take the whole
/// level.
Result<std::optional<Boundsd>> gatheringArea(const Scene& scene, const Level& level, Scatterer& scatterer);

}  // namespace throng::io
