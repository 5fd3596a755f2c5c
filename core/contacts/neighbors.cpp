// The broad phase: the nearest few that each solid character might meet in a step.
#include "core/contacts/contacts.hpp"

namespace throng::detail {
namespace {

simd::NeighborQuery queryOf(const CharacterDef& def, float seconds) {
    if (!def.solid) return {};
    return {.range = 2 * std::max(def.radius, def.maxWalkSpeed * seconds),
            .rangeZ = def.radius,
            .groups = static_cast<std::int32_t>(def.solidGroups)};
}

}  // namespace

void Contacts::findNeighbors(const CrowdState& crowd, float seconds) {
    const CharacterStore& characters = crowd.characters;
    neighbors_.queries.assign(1, {});
    for (const CharacterDef& type : crowd.typeDefs) neighbors_.queries.push_back(queryOf(type, seconds));
    neighbors_.find(crowd.octree, characters.handles().indexLimit(), [&](std::uint32_t id) {
        const std::int32_t kind = crowd.rowInOctree(id) + 1;
        return neighbors_.queries[kind].range > 0 ? kind : simd::kHidden;
    });
}

}  // namespace throng::detail
