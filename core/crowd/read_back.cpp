// What World::read() returns.
#include "core/crowd/crowd_state.hpp"
#include "core/crowd/poses.hpp"
#include "core/crowd/storage_order.hpp"

namespace throng::detail {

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
        {"custom modes", buffers.customModes.size()},
        {"gravity directions", buffers.gravityDirections.size()}};
    for (const auto& [what, size] : sizes) THRONG_TRY(checkOneEach(what, size, count, true));
    return checkRange("interpolation", buffers.interpolation, 0, 1);
}

Rotator controlRotationOf(const ConstLane& lane) {
    const auto wrapped = [](float degrees) {
        const float positive = degrees < 0 ? degrees + 360 : degrees + 0.0F;
        return positive < 360 ? positive : 0;
    };
    const Vec3 view =
        toWorldAngles(lane, lane.has(simd::kHasView) ? lane.get(lane.control->view) : facingOf(lane));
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
    return {lane.inWorld(lane.motion.floorNormal), placement, level.surfaceOf(placement)};
}

CustomMode customModeOf(const ConstLane& lane) {
    if (modeOf(lane.motion.flags[lane.index]) != MovementMode::Custom) return {};
    return {static_cast<std::uint32_t>(lane.control->customMode[lane.index]), 1};
}

Vec3 gravityOf(const ConstLane& lane, double lag) {
    if (lane.gravity == nullptr) return kDown;
    return Vec3{} - narrowed(shownFrameOf(lane, swingBack(lane, lag)).up());
}

void fillPoses(const void* context, const PoseBatch& batch) {
    const auto& buffers = *static_cast<const ReadBuffers*>(context);
    batch.write(buffers.feet,
                [&](std::size_t i) { return Vec3d{batch.feet[0][i], batch.feet[1][i], batch.feet[2][i]}; });
    batch.write(buffers.yaws, [&](std::size_t i) { return batch.yawAboutUp(i); });
    batch.write(buffers.rotations,
                [&](std::size_t i) { return Rotator{batch.pitches[i], batch.yaws[i], batch.rolls[i]}; });
}

void fillTheRest(const CrowdState& crowd, std::span<const Character> characters, const ReadBuffers& buffers) {
    using Id = std::uint32_t;
    const CharacterStore& store = crowd.characters;
    std::optional<StorageOrder> order;
    const auto fill = [&](const auto buffer, const auto valueOf) {
        if (buffer.empty()) return;
        if (!order) order.emplace(store, characters, crowd.listOrder);
        const std::span<const std::uint32_t> places = order->places();
        for (std::size_t slot = 0; slot < places.size(); ++slot) {
            if (places[slot] < buffer.size())
                buffer.set(places[slot], valueOf(store.awake[slot], store.awake.ids[slot]));
        }
        for (std::size_t i = 0; places.empty() && i < characters.size(); ++i)
            buffer.set(i, valueOf(store.lane(characters[i].index), characters[i].index));
    };
    fill(buffers.controlRotations, [](const ConstLane& lane, Id) { return controlRotationOf(lane); });
    fill(buffers.velocities, [](const ConstLane& lane, Id) { return lane.toWorld(velocityOf(lane)); });
    fill(buffers.modes, [](const ConstLane& lane, Id) { return modeOf(lane.motion.flags[lane.index]); });
    fill(buffers.customModes, [](const ConstLane& lane, Id) { return customModeOf(lane); });
    fill(buffers.crouched, [](const ConstLane& lane, Id) { return lane.has(simd::kCrouched); });
    fill(buffers.floors, [&](const ConstLane& lane, Id) { return floorOf(crowd.levelState(), lane); });
    fill(buffers.asleep, [&](const ConstLane&, Id id) { return store.isAsleep(id); });
    fill(buffers.pendingInputs, [](const ConstLane& lane, Id) { return lane.toWorld(pendingInputOf(lane)); });
    fill(buffers.lastInputs, [](const ConstLane& lane, Id) { return lane.inWorld(lane.motion.lastInput); });
    fill(buffers.userBits, [&](const ConstLane&, Id id) { return store.record(id).userBits; });
    fill(buffers.gravityDirections, [&](const ConstLane& lane, Id) {
        return gravityOf(lane, lagOf(crowd, lane, 1.0 - buffers.interpolation));
    });
}

}  // namespace

Status CrowdState::read(std::span<const Character> list, const ReadBuffers& buffers) const {
    THRONG_TRY(validate(buffers, list.size()));
    const bool wantsPoses = !buffers.feet.empty() || !buffers.yaws.empty() || !buffers.rotations.empty();
    THRONG_TRY(wantsPoses ? readPoses(*this, list, 1.0 - buffers.interpolation, fillPoses, &buffers)
                          : checkLive(list));
    fillTheRest(*this, list, buffers);
    return {};
}

}  // namespace throng::detail
