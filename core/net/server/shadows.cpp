#include "core/net/server/shadows.hpp"

#include <functional>
#include <numeric>

#include "core/world/world_state.hpp"

namespace throng::detail::net {

Shadows::Shadows(const WorldState& world, const ReplicationDef& usual)
    : world_(world),
      usual_(usual),
      shadows_(world.context.allocator),
      always_(world.context.allocator),
      changes_(world.context.allocator),
      gathered_(world.context.allocator) {}

void Shadows::cover() {
    const std::size_t count = world_.characters.handles().indexLimit();
    reserveFor(shadows_, count);
    while (shadows_.size() < count) shadows_.emplace_back(world_.context.allocator);
}

void Shadows::renew(Shadow& shadow, Character character) const {
    shadow.generation = character.generation;
    shadow.visitedIn = 0;
    shadow.owner = {};
    shadow.def = usual_;
}

void Shadows::define(Character character, const ReplicationDef& def) {
    of(character).def = def;
    isAlwaysStale_ |= def.relevance == Relevance::Always;
}

void Shadows::beginStep(double now) {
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

void Shadows::update(Shadow& shadow, Id id) {
    // The golden ratio spreads the characters' turns evenly over the steps.
    const double phase = ((id * 0x9E3779B9U >> 24) + 0.5) / 256;
    const auto turn = static_cast<std::int64_t>(now_ * shadow.def.updateRate + phase);
    const bool wasWatched = std::exchange(shadow.visitedIn, step_) + 1 == step_;
    shadow.firstChange = shadow.lastChange = changes_.size();
    if (std::exchange(shadow.turn, turn) == turn && wasWatched) return;

    shadow.poses.resize(kPoseHistory);
    if (const Pose pose = poseOf(world_, id); pose != shadow.pose(shadow.version))
        shadow.poses[++shadow.version % kPoseHistory] = pose;
    gatherFacts(world_, id, {.seesEffects = shadow.def.effects == EffectReplication::Full}, gathered_);
    if (gathered_ == shadow.facts) return;
    if (wasWatched) writeChanges(changes_, id, shadow.facts, gathered_, world_.abilityState().now);
    shadow.lastChange = changes_.size();
    shadow.facts.assign(gathered_.begin(), gathered_.end());
}

void writeChanges(Array<std::byte>& out, Id id, std::span<const Fact> before, std::span<const Fact> after,
                  Time now) {
    forEachChange(before, after, [&](const Fact* earlier, const Fact* later) {
        FactChange change = {id, later == nullptr, later != nullptr ? *later : *earlier};
        Time& expiry = change.fact.expiry;
        expiry = expiry == gameplay::kForever ? -1 : std::clamp<Time>(expiry - now, 0, kMaxCounter / 4);
        writeRecord<ToClient>(out, change);
    });
}

}  // namespace throng::detail::net
