#include "core/codec/archive.hpp"
#include "core/movement/custom_modes.hpp"
#include "core/movement/motion.hpp"

namespace throng::detail {

void Motion::visitState(const Archive<Motion>& archive, const Archive<CrowdState>& /*crowd*/) {
    archive.unhashed("lowestGround", &Motion::lowestGround_);
    if (!archive.isLoading()) return;
    const double lowest = archive.target().lowestGround_;
    demand(std::abs(lowest) <= kFarthest || lowest == kHuge, "its ground is too far");
}

void CustomModes::visitState(const Archive<CustomModes>& archive, const Archive<CrowdState>& crowd) {
    const CustomModes& modes = archive.source();
    archive.copied(&CustomModes::mostMembers_);
    if (archive.isReserving() && archive.isRestoring() && modes.isInUse())
        archive.target().reserve(modes.mostMembers_, crowd.source().characters.handles().indexLimit());
    if (!archive.isLoading()) return;
    const CharacterStore& store = crowd.target().characters;
    for (const std::uint32_t id : liveIndices(store.handles(), archive.arena())) {
        const ConstLane lane = store.lane(id);
        if (!lane.has(simd::kCustomMode)) continue;
        demand(lane.control != nullptr &&
                   static_cast<std::uint32_t>(lane.control->customMode[lane.index]) < modes.defs_.size(),
               "a character's custom mode is unknown");
        ++archive.target().mostMembers_;
    }
}

}  // namespace throng::detail
