// Questions about where solid characters stand. They go by the octree, and keep nothing.
#pragma once

#include "core/crowd/crowd_state.hpp"

namespace throng::detail {

inline bool areSolidToEachOther(const CharacterDef& a, const CharacterDef& b) {
    return a.solid && b.solid && (a.solidGroups & b.groups) != 0 && (b.solidGroups & a.groups) != 0;
}

Status slideMoves(const CrowdState& crowd, std::span<const Character> characters, Strided<const Vec3> moves,
                  Strided<SlidMove> results);

/// For one who has just been moved outside a step, by `move.seconds`: the others block it where they stand.
void blockMoveAlone(const CrowdState& crowd, const Lane& lane, std::uint32_t id, const simd::MoveArgs& move);

float deepestOverlap(const CrowdState& crowd);

}  // namespace throng::detail
