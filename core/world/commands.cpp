// Bulk input and read-back.
#include "core/world/world_state.hpp"

namespace throng {

using namespace detail;

namespace {

/// Calls apply(lane, id) for each character, if all are live.
template <class Apply>
Status forEachLane(WorldState& world, std::span<const Character> characters, Apply&& apply) {
    return guarded([&]() -> Status {
        THRONG_TRY(world.checkLive(characters));
        for (const Character character : characters)
            apply(world.characters.lane(character.index), character.index);
        return {};
    });
}

/// Calls apply(lane, id, vector) for each character, if all are live and all the vectors are valid.
template <class Apply>
Status forEachLane(WorldState& world, std::span<const Character> characters, std::string_view what,
                   Strided<const Vec3> vectors, Apply&& apply) {
    return guarded([&]() -> Status {
        THRONG_TRY(checkOneEach("vectors", vectors.size(), characters.size(), false));
        THRONG_TRY(checkVectors(what, vectors));
        std::size_t next = 0;
        return forEachLane(world, characters,
                           [&](const Lane& lane, std::uint32_t id) { apply(lane, id, vectors[next++]); });
    });
}

MovementMode modeOf(const ConstLane& lane) {
    if (lane.has(simd::kHostDriven)) return MovementMode::HostDriven;
    return lane.has(simd::kFalling) ? MovementMode::Falling : MovementMode::Walking;
}

Status validate(const ReadBuffers& buffers, std::size_t count) {
    THRONG_TRY(checkOneEach("feet", buffers.feet.size(), count, true));
    THRONG_TRY(checkOneEach("velocities", buffers.velocities.size(), count, true));
    THRONG_TRY(checkOneEach("yaws", buffers.yaws.size(), count, true));
    THRONG_TRY(checkOneEach("modes", buffers.modes.size(), count, true));
    THRONG_TRY(checkOneEach("last inputs", buffers.lastInputs.size(), count, true));
    THRONG_TRY(checkOneEach("user bits", buffers.userBits.size(), count, true));
    THRONG_TRY(checkOneEach("sleep flags", buffers.asleep.size(), count, true));
    return checkRange("interpolation", buffers.interpolation, 0, 1);
}

}  // namespace

Status World::addInput(std::span<const Character> characters, Strided<const Vec3> inputs) {
    return forEachLane(*state_, characters, "input", inputs,
                       [](const Lane& lane, std::uint32_t /*id*/, Vec3 input) {
                           lane.set(lane.motion.input, lane.get(lane.motion.input) + input);
                       });
}

Status World::holdInput(std::span<const Character> characters, Strided<const Vec3> inputs) {
    return forEachLane(*state_, characters, "input", inputs,
                       [&](const Lane& lane, std::uint32_t id, Vec3 input) {
                           state_->pursuit.stop(lane, id);
                           lane.set(lane.drive.heldInput, input);
                       });
}

Status World::wander(std::span<const Character> characters) {
    return forEachLane(*state_, characters, [&](const Lane& lane, std::uint32_t id) {
        std::int32_t& draw = lane.drive.nextDraw[lane.index];
        if ((draw & simd::kWandering) != 0) return;
        state_->pursuit.stop(lane, id);
        draw |= simd::kWandering;
        lane.drive.untilTurn[lane.index] = 0;
    });
}

Status World::requestVelocity(std::span<const Character> characters, Strided<const Vec3> velocities) {
    return forEachLane(*state_, characters, "velocity", velocities,
                       [&](const Lane& lane, std::uint32_t id, Vec3 velocity) {
                           state_->pursuit.request(lane, id, velocity);
                       });
}

Status World::jump(std::span<const Character> characters) {
    return forEachLane(*state_, characters, [](const Lane& lane, std::uint32_t /*id*/) {
        lane.motion.flags[lane.index] |= simd::kJumpRequested;
    });
}

Status World::setVelocity(std::span<const Character> characters, Strided<const Vec3> velocities) {
    return forEachLane(
        *state_, characters, "velocity", velocities,
        [](const Lane& lane, std::uint32_t /*id*/, Vec3 velocity) {
            lane.set(lane.motion.velocity,
                     {velocity.x, velocity.y, modeOf(lane) == MovementMode::Walking ? 0 : velocity.z});
        });
}

Status World::read(std::span<const Character> characters, const ReadBuffers& buffers) const {
    return guarded([&]() -> Status {
        const WorldState& world = *state_;
        THRONG_TRY(validate(buffers, characters.size()));
        THRONG_TRY(world.checkLive(characters));
        const double rewind = 1.0 - buffers.interpolation;
        for (std::size_t i = 0; i < characters.size(); ++i) {
            const ConstLane lane = world.characters.lane(characters[i].index);
            const simd::MotionBlock& motion = lane.motion;
            if (!buffers.feet.empty()) {
                buffers.feet.set(
                    i, rewind > 0 ? lane.feet() - widened(lane.get(motion.moved)) * rewind : lane.feet());
            }
            if (!buffers.yaws.empty()) {
                const float yaw = motion.yaw[lane.index];
                buffers.yaws.set(i,
                                 rewind > 0 ? signedDegrees(yaw - motion.turned[lane.index] * rewind) : yaw);
            }
            // Adding zero clears the sign of a zero, which the contact cache does not preserve.
            if (!buffers.velocities.empty()) buffers.velocities.set(i, lane.get(motion.velocity) + Vec3{});
            if (!buffers.modes.empty()) buffers.modes.set(i, modeOf(lane));
            if (!buffers.asleep.empty())
                buffers.asleep.set(i, world.characters.isAsleep(characters[i].index));
            if (!buffers.lastInputs.empty()) buffers.lastInputs.set(i, lane.get(motion.lastInput));
            if (!buffers.userBits.empty())
                buffers.userBits.set(i, world.characters.record(characters[i].index).userBits);
        }
        return {};
    });
}

}  // namespace throng
