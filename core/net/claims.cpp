#include "core/net/claims.hpp"

#include "core/world/world_state.hpp"

namespace throng::detail::net {
namespace {

/// A client sees others where they were, and is itself ahead of the server, by up to about this many seconds.
constexpr double kLagAllowed = 0.25;

double driftOf(const ConstLane& lane) {
    return kLagAllowed * length(widened(lane.get(lane.motion.velocity)));
}

bool limitParts(const WorldState& world, Id owner, Id ability, std::span<Character> targets,
                std::optional<Vec3d>& place, float& magnitude) {
    const gameplay::AbilityRule& rule = world.abilityState().book.abilities[ability];
    magnitude = std::clamp(magnitude, rule.minClientMagnitude, rule.maxClientMagnitude);

    const ConstLane lane = world.characters.lane(owner);
    const Vec3d center = capsuleCenter(lane);
    const double range = (rule.range > 0 ? rule.range : kDefaultAbilityRange) + driftOf(lane);
    bool isWhole = true;
    for (Character& target : targets) {
        if (!target) continue;
        const ConstLane other = world.characters.lane(target.index);
        if (world.distanceToCapsule(center, other) <= range + driftOf(other)) continue;
        target = {};
        isWhole = false;
    }
    // From the capsule's axis, so that a spot on the ground at just the range counts.
    Vec3d apart = lane.toFrame(place.value_or(center) - center);
    apart.z = std::max(std::abs(apart.z) - lane.motion.halfHeight[lane.index] - kFloorGap, 0.0);
    if (length(apart) <= range) return isWhole;
    place.reset();
    return false;
}

}  // namespace

bool limitClaim(const WorldState& world, Id owner, Id ability, gameplay::Payload& payload) {
    return limitParts(world, owner, ability, {&payload.target, 1}, payload.place, payload.magnitude);
}

bool limitClaim(const WorldState& world, Id owner, Id ability, EventData& data) {
    return limitParts(world, owner, ability, std::span(data.targets).first(data.targetCount), data.place,
                      data.magnitude);
}

}  // namespace throng::detail::net
