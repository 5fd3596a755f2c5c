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

Status Contacts::buildFullLodTree(const CrowdState& crowd) {
    const CharacterBlocks& awake = crowd.characters.awake;
    places_.resize(awake.size());
    crowd.forEachSlots(simd::kContactGrain, [&](std::uint32_t begin, std::uint32_t end) {
        std::int32_t* const slots = places_.roomOf(begin);
        int count = 0;
        for (std::uint32_t slot = begin; slot < end; ++slot) {
            slots[count] = static_cast<std::int32_t>(slot);
            count += crowd.isAtFullLod(slot) ? 1 : 0;
        }
        places_.setCount(begin, count);
    });
    const std::span<const std::int32_t> slots = places_.join();
    reserveFor(fullLodObjects_, awake.size());
    THRONG_TRY(fullLodTree_.reserve(awake.size(), true));
    fullLodObjects_.resize(slots.size());
    crowd.context.forEachRange(slots.size(), kStreamGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const ConstLane lane = awake[slots[i]];
            fullLodObjects_[i] = {awake.ids[slots[i]], crowd.centerOf(lane), crowd.extentOf(lane),
                                  crowd.groupsOf(lane)};
        }
    });
    return fullLodTree_.rebuild(OctreeAccess::columnsOf(fullLodObjects_, crowd.octreeBox()));
}

Status Contacts::findNeighbors(const CrowdState& crowd, float seconds) {
    if (crowd.ownSteps() != nullptr) THRONG_TRY(buildFullLodTree(crowd));
    const CharacterStore& characters = crowd.characters;
    neighbors_.queries.assign(1, {});
    for (const CharacterDef& type : crowd.typeDefs) neighbors_.queries.push_back(queryOf(type, seconds));
    neighbors_.find(
        treeOf(crowd), characters.handles().indexLimit(),
        [&](std::uint32_t id) {
            const std::int32_t kind = crowd.rowInOctree(id) + 1;
            return neighbors_.queries[kind].range > 0 ? kind : simd::kHidden;
        },
        crowd.ups());
    return {};
}

}  // namespace throng::detail
