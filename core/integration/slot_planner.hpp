// What one who engages does next: whom it chooses, which slot it takes, and where it walks or waits.
//
// There are three circles about a target: the slots, a lane on which attackers walk round to a slot on the
// far side, and the ring outside which the rest wait. Those who wait stop short of whoever is ahead of them,
// so no pressure builds up.
#pragma once

#include "core/integration/attack_slots.hpp"

namespace throng::detail {

/// All that a plan reads. None of it changes meanwhile.
struct EngageScene {
    const CrowdState& crowd;
    const gameplay::State& state;
    const nav::Meshes& meshes;
    std::span<const Engagement> engagements;
    std::span<const SlotRing> rings;
};

/// Fills in the lookup's target, place and plan, or returns false if there is nobody to engage. `target` is
/// the ability's, live or null.
bool planEngagement(const EngageScene& scene, Character target, gameplay::Lookup& lookup);

}  // namespace throng::detail
