// World::read().
#include "core/world/world_state.hpp"

namespace throng {

using namespace detail;

namespace {

Status validate(const ReadBuffers& buffers, std::size_t count) {
    const std::pair<std::string_view, std::size_t> sizes[] = {
        {"feet", buffers.feet.size()},
        {"velocities", buffers.velocities.size()},
        {"yaws", buffers.yaws.size()},
        {"modes", buffers.modes.size()},
        {"last inputs", buffers.lastInputs.size()},
        {"user bits", buffers.userBits.size()},
        {"sleep flags", buffers.asleep.size()},
        {"rotations", buffers.rotations.size()},
        {"control rotations", buffers.controlRotations.size()},
        {"pending inputs", buffers.pendingInputs.size()},
        {"floors", buffers.floors.size()},
        {"crouch flags", buffers.crouched.size()},
        {"custom modes", buffers.customModes.size()}};
    for (const auto& [what, size] : sizes) THRONG_TRY(checkOneEach(what, size, count, true));
    return checkRange("interpolation", buffers.interpolation, 0, 1);
}

/// `rewind` is the share of the last step to go back by.
Rotator rotationOf(const ConstLane& lane, double rewind) {
    const Vec3 now = facingOf(lane) + Vec3{};
    if (rewind == 0) return {now.x, now.y, now.z};
    Vec3 turned = {0, lane.motion.turned[lane.index], 0};
    if (lane.control != nullptr)
        turned = {lane.control->tilted.x[lane.index], turned.y, lane.control->tilted.y[lane.index]};
    const Vec3d then = widened(now) - widened(turned) * rewind;
    return {signedDegrees(then.x), signedDegrees(then.y), signedDegrees(then.z)};
}

Rotator controlRotationOf(const ConstLane& lane) {
    const auto wrapped = [](float degrees) {
        const float positive = degrees < 0 ? degrees + 360 : degrees + 0.0F;
        return positive < 360 ? positive : 0;
    };
    const Vec3 view = lane.has(simd::kHasView) ? lane.get(lane.control->view) : facingOf(lane);
    return {wrapped(view.x), wrapped(view.y), wrapped(view.z)};
}

Vec3 pendingInputOf(const ConstLane& lane) {
    const Vec3 input = lane.get(lane.motion.input);
    if (!lane.has(simd::kHasView)) return input;
    return input +
           narrowed(yawed(widened(lane.get(lane.control->relativeInput)), lane.control->view.y[lane.index]));
}

Vec3 velocityOf(const ConstLane& lane) {
    Vec3 added = lane.has(simd::kAddsVelocity) ? lane.get(lane.control->addedVelocity) : Vec3{};
    if (lane.onGround()) added.z = 0;
    // Adding zero clears the sign of a zero, which the contact cache does not preserve.
    return lane.get(lane.motion.velocity) + added;
}

Floor floorOf(const LevelState& level, const ConstLane& lane) {
    if (!lane.onGround()) return {};
    const Placement placement = level.placementOf(lane.motion.floorPlacement[lane.index]);
    return {lane.get(lane.motion.floorNormal), placement, level.surfaceOf(placement)};
}

CustomMode customModeOf(const ConstLane& lane) {
    if (modeOf(lane.motion.flags[lane.index]) != MovementMode::Custom) return {};
    return {static_cast<std::uint32_t>(lane.control->customMode[lane.index]), 1};
}

}  // namespace

Status World::read(std::span<const Character> characters, const ReadBuffers& buffers) const {
    return guarded([&]() -> Status {
        const WorldState& world = *state_;
        THRONG_TRY(validate(buffers, characters.size()));
        THRONG_TRY(world.checkLive(characters));
        const double rewind = 1.0 - buffers.interpolation;
        for (std::size_t i = 0; i < characters.size(); ++i) {
            const std::uint32_t id = characters[i].index;
            const ConstLane lane = world.characters.lane(id);
            const simd::MotionBlock& motion = lane.motion;
            const auto fill = [i](const auto& buffer, const auto& value) {
                if (!buffer.empty()) buffer.set(i, value());
            };
            fill(buffers.feet, [&] {
                return rewind > 0 ? lane.feet() - widened(lane.get(motion.moved)) * rewind : lane.feet();
            });
            fill(buffers.yaws, [&] { return rotationOf(lane, rewind).yaw; });
            fill(buffers.rotations, [&] { return rotationOf(lane, rewind); });
            fill(buffers.controlRotations, [&] { return controlRotationOf(lane); });
            fill(buffers.velocities, [&] { return velocityOf(lane); });
            fill(buffers.modes, [&] { return modeOf(motion.flags[lane.index]); });
            fill(buffers.customModes, [&] { return customModeOf(lane); });
            fill(buffers.crouched, [&] { return lane.has(simd::kCrouched); });
            fill(buffers.floors, [&] { return floorOf(world.levelState(), lane); });
            fill(buffers.asleep, [&] { return world.characters.isAsleep(id); });
            fill(buffers.pendingInputs, [&] { return pendingInputOf(lane); });
            fill(buffers.lastInputs, [&] { return lane.get(motion.lastInput); });
            fill(buffers.userBits, [&] { return world.characters.record(id).userBits; });
        }
        return {};
    });
}

}  // namespace throng
