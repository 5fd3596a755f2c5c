// Jumping, crouching, and what changes a velocity from outside.
#include "core/crowd/commands.hpp"
#include "core/world/world_state.hpp"

namespace throng {

using namespace detail;

namespace {

/// A launch that is due overrides impulses and forces.
void addPush(const Lane& lane, simd::Column3& sum, Vec3 push) {
    if (lane.has(simd::kLaunched)) return;
    lane.control->flags[lane.index] |= simd::kKicked;
    Vec3 total = lane.get(sum) + lane.toFrame(push);
    for (int axis = 0; axis < 3; ++axis) total[axis] = std::clamp(total[axis], -kMaxPush, kMaxPush);
    lane.set(sum, total);
}

}  // namespace

Status World::jump(std::span<const Character> characters) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::jump", characters);
    return forEachLane(*state_, characters, [&](const Lane& lane, std::uint32_t id) {
        if (!lane.has(simd::kJumpHeld) && !state_->characters.record(id).isImmobile)
            lane.motion.flags[lane.index] |= simd::kJumpRequested | simd::kJumpHeld;
    });
}

Status World::stopJumping(std::span<const Character> characters) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::stopJumping", characters);
    return forEachLane(*state_, characters, [](const Lane& lane, std::uint32_t /*id*/) {
        lane.motion.flags[lane.index] &= ~simd::kJumpHeld;
    });
}

Status World::crouch(std::span<const Character> characters) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::crouch", characters);
    const auto check = [&]() -> Status {
        for (std::size_t i = 0; i < characters.size(); ++i) {
            if (!state_->defOf(state_->characters.lane(characters[i].index)).canCrouch)
                return invalid("character ", i, " of the list is of a type whose canCrouch is off");
        }
        return {};
    };
    return forEachLane(*state_, characters, Needs::ControlBlocks, check,
                       [](const Lane& lane, std::uint32_t /*id*/, std::size_t /*i*/) {
                           lane.control->flags[lane.index] |= simd::kWantsToCrouch;
                       });
}

Status World::stand(std::span<const Character> characters) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::stand", characters);
    return forEachLane(*state_, characters, [](const Lane& lane, std::uint32_t /*id*/) {
        if (lane.control != nullptr) lane.control->flags[lane.index] &= ~simd::kWantsToCrouch;
    });
}

Status World::addImpulse(std::span<const Character> characters, Strided<const Vec3> impulses,
                         const ImpulseDef& def) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::addImpulse", characters, impulses, def);
    return forEachLane(*state_, characters, {"impulse", impulses, Needs::ControlBlocks, kMaxPush},
                       [&](const Lane& lane, std::uint32_t /*id*/, Vec3 impulse) {
                           const double mass = def.ignoresMass ? 1 : state_->defOf(lane).mass;
                           addPush(lane, lane.control->kick, narrowed(widened(impulse) * (1 / mass)));
                       });
}

Status World::addForce(std::span<const Character> characters, Strided<const Vec3> forces) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::addForce", characters, forces);
    return forEachLane(*state_, characters, {"force", forces, Needs::ControlBlocks, kMaxPush},
                       [&](const Lane& lane, std::uint32_t /*id*/, Vec3 force) {
                           addPush(lane, lane.control->thrust,
                                   narrowed(widened(force) * (1.0 / state_->defOf(lane).mass)));
                       });
}

Status World::launch(std::span<const Character> characters, Strided<const Vec3> velocities,
                     const LaunchDef& def) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::launch", characters, velocities, def);
    return forEachLane(*state_, characters, {"velocity", velocities, Needs::ControlBlocks},
                       [&](const Lane& lane, std::uint32_t /*id*/, Vec3 velocity) {
                           Vec3 kept = lane.get(lane.motion.velocity);
                           if (def.replacesHorizontal) kept.x = kept.y = 0;
                           if (def.replacesVertical) kept.z = 0;
                           lane.set(lane.control->kick, kept + lane.toFrame(velocity));
                           lane.set(lane.control->thrust, {});
                           lane.control->flags[lane.index] |= simd::kKicked | simd::kLaunched;
                       });
}

Status World::setVelocity(std::span<const Character> characters, Strided<const Vec3> velocities) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setVelocity", characters, velocities);
    return forEachLane(*state_, characters, {"velocity", velocities},
                       [](const Lane& lane, std::uint32_t /*id*/, Vec3 velocity) {
                           velocity = lane.toFrame(velocity);
                           if (lane.onGround()) velocity.z = 0;
                           if (modeOf(lane.motion.flags[lane.index]) != MovementMode::None)
                               lane.set(lane.motion.velocity, velocity);
                       });
}

}  // namespace throng
