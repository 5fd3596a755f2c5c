#include "core/net/server/sampled_characters.hpp"

#include <functional>
#include <numeric>

#include "core/world/world_state.hpp"

namespace throng::detail::net {

SampledCharacters::SampledCharacters(const WorldState& world, const ReplicationDef& usual)
    : world_(world),
      usual_(usual),
      samples_(world.context.allocator),
      always_(world.context.allocator),
      changes_(world.context.allocator),
      gathered_(world.context.allocator) {}

void SampledCharacters::cover() {
    const std::size_t count = world_.characters.handles().indexLimit();
    reserveFor(samples_, count);
    while (samples_.size() < count) samples_.emplace_back(world_.context.allocator);
}

void SampledCharacters::renew(SampledCharacter& sampled, Character character) const {
    sampled.generation = character.generation;
    sampled.visitedIn = 0;
    sampled.owner = {};
    sampled.def = usual_;
}

void SampledCharacters::define(Character character, const ReplicationDef& def) {
    of(character).def = def;
    isAlwaysStale_ |= def.relevance == Relevance::Always;
}

void SampledCharacters::beginStep(double now) {
    ++step_;
    now_ = now;
    changes_.clear();
    cover();
    const HandleTable<Character>& live = world_.characters.handles();
    const auto isAlways = [&](Id id) {
        return id < live.indexLimit() && live.at(id) && of(live.at(id)).def.relevance == Relevance::Always;
    };
    if (std::exchange(isAlwaysStale_, false) || usual_.relevance == Relevance::Always) {
        always_.resize(live.indexLimit());
        std::iota(always_.begin(), always_.end(), 0U);
    }
    std::erase_if(always_, std::not_fn(isAlways));
}

void SampledCharacters::update(SampledCharacter& sampled, Id id) {
    // The golden ratio spreads the characters' turns evenly over the steps.
    const double phase = ((id * 0x9E3779B9U >> 24) + 0.5) / 256;
    const auto turn = static_cast<std::int64_t>(now_ * sampled.def.updateRate + phase);
    const bool wasWatched = std::exchange(sampled.visitedIn, step_) + 1 == step_;
    sampled.firstChange = sampled.lastChange = changes_.size();
    if (std::exchange(sampled.turn, turn) == turn && wasWatched) return;

    sampled.row = standingRowOf(world_, id);
    sampled.poses.resize(kPoseHistory);
    if (const Pose pose = poseOf(world_, id); pose != sampled.pose(sampled.version))
        sampled.poses[++sampled.version % kPoseHistory] = pose;
    gatherProperties(world_, id, {.seesEffects = sampled.def.effects == EffectReplication::Full}, gathered_);
    if (gathered_ == sampled.properties) return;
    if (wasWatched) writeChanges(changes_, id, sampled.properties, gathered_, world_.abilityState().now);
    sampled.lastChange = changes_.size();
    sampled.properties.assign(gathered_.begin(), gathered_.end());
}

std::int32_t standingRowOf(const WorldState& world, Id id) {
    const ConstLane lane = world.characters.lane(id);
    return lane.motion.type[lane.index] - (lane.has(simd::kCrouched) ? 1 : 0);
}

void writeChanges(Array<std::byte>& out, Id id, std::span<const Property> before,
                  std::span<const Property> after, Time now) {
    forEachChange(before, after, [&](const Property* earlier, const Property* later) {
        PropertyChange change = {id, later == nullptr, later != nullptr ? *later : *earlier};
        Time& expiry = change.property.expiry;
        expiry = expiry == gameplay::kForever ? -1 : std::clamp<Time>(expiry - now, 0, kMaxCounter / 4);
        writeRecord<ToClient>(out, change);
    });
}

}  // namespace throng::detail::net
