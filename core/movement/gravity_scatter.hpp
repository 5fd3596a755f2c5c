#pragma once

#include "core/crowd/crowd_state.hpp"

namespace throng::detail {

/// As World::scatterUnderGravity(). May throw std::bad_alloc.
Status scatterUnderGravity(const CrowdState& crowd, const CharacterDef& character, std::uint64_t seed,
                           Strided<const Vec3> directions, const Boundsd& area, Strided<Vec3d> feet);

}  // namespace throng::detail
