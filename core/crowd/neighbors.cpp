// The one neighbour search of a step, which avoidance and contacts share.
#include "core/crowd/crowd_state.hpp"

namespace throng::detail {
namespace {

/// All that either system needs; each filters the list again by its own rule.
simd::NeighborQuery queryOf(const CharacterDef& def, float seconds) {
    if (!def.avoids && !def.solid) return {};
    const float inReach = 2 * std::max(def.radius, def.maxWalkSpeed * seconds);
    return {.range = std::max(def.avoids ? def.avoidance.range - def.radius : 0, inReach),
            .rangeZ = def.solid ? def.radius : 0,
            .groups = static_cast<std::int32_t>((def.avoids ? def.avoidance.avoidGroups : 0) |
                                                (def.solid ? def.solidGroups : 0)),
            .ignoredGroups = def.solid ? 0 : static_cast<std::int32_t>(def.avoidance.ignoreGroups)};
}

}  // namespace

void CrowdState::reserveNeighbors(std::size_t more) {
    neighbors.reserve(characters.handles().indexLimit(more), typeDefs.size() + 1);
}

Status CrowdState::findNeighbors(float seconds) {
    if (octreeLacksSomeone) THRONG_TRY(rebuildOctree());
    neighbors.queries.assign(1, {});
    for (const CharacterDef& type : typeDefs) neighbors.queries.push_back(queryOf(type, seconds));
    neighbors.find(octree, characters.handles().indexLimit(), [&](std::uint32_t id) {
        if ((octreeHasSomeoneGone && !characters.handles().at(id)) || characters.isAsleep(id))
            return simd::kHidden;
        const std::uint32_t slot = characters.slotOf(id);
        const std::int32_t kind =
            characters.awake.motion[slot / simd::kBlockSize].type[slot % simd::kBlockSize] + 1;
        return neighbors.queries[kind].range > 0 ? kind : simd::kHidden;
    });
    return {};
}

}  // namespace throng::detail
