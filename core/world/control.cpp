// Input, drives that need no goal, and the control rotation.
#include "core/crowd/commands.hpp"
#include "core/world/world_state.hpp"

namespace throng {

using namespace detail;

namespace {

Status checkRotators(std::string_view what, Strided<const Rotator> rotators, std::size_t characters) {
    THRONG_TRY(checkOneEach("rotators", rotators.size(), characters, false));
    for (std::size_t i = 0; i < rotators.size(); ++i) {
        const Vec3 angles = {rotators[i].pitch, rotators[i].yaw, rotators[i].roll};
        if (!isWithin(angles, kMaxAngle))
            return invalid(what, " ", i, " is ", angles, "; each angle must be finite and within ",
                           kMaxAngle);
    }
    return {};
}

/// Calls apply(lane, angles) for each character, with its pitch, yaw and roll as a vector.
template <class Apply>
Status forEachRotator(WorldState& world, std::span<const Character> characters, std::string_view what,
                      Strided<const Rotator> rotators, Needs needs, Apply&& apply) {
    return forEachLane(
        world, characters, needs, [&] { return checkRotators(what, rotators, characters.size()); },
        [&](const Lane& lane, std::uint32_t /*id*/, std::size_t i) {
            apply(lane, Vec3d{rotators[i].pitch, rotators[i].yaw, rotators[i].roll});
        });
}

Vec3 signedAngles(Vec3d angles) {
    return {signedDegrees(angles.x), signedDegrees(angles.y), signedDegrees(angles.z)};
}

/// A control rotation starts out as the way the character faces.
void giveView(const Lane& lane) {
    if (lane.has(simd::kHasView)) return;
    lane.control->flags[lane.index] |= simd::kHasView;
    lane.set(lane.control->view, facingOf(lane));
}

Needs needsOf(const InputDef& def) { return def.relativeToControl ? Needs::ControlBlocks : Needs::Nothing; }

}  // namespace

Status World::addInput(std::span<const Character> characters, Strided<const Vec3> inputs,
                       const InputDef& def) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::addInput", characters, inputs, def);
    return forEachLane(*state_, characters, {"input", inputs, needsOf(def)},
                       [def](const Lane& lane, std::uint32_t /*id*/, Vec3 input) {
                           if (lane.has(simd::kIgnoresInput) && !def.forced) return;
                           if (def.relativeToControl) giveView(lane);
                           lane.add(def.relativeToControl ? lane.control->relativeInput : lane.motion.input,
                                    def.relativeToControl ? input : lane.toFrame(input));
                       });
}

Status World::ignoreInput(std::span<const Character> characters, bool ignored) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::ignoreInput", characters, ignored);
    return forEachLane(*state_, characters,
                       [&](const Lane& /*lane*/, std::uint32_t id) { state_->ignoreInput(id, ignored); });
}

Status World::holdInput(std::span<const Character> characters, Strided<const Vec3> inputs,
                        const InputDef& def) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::holdInput", characters, inputs, def);
    if (def.forced)
        return guarded(
            [] { return invalid("held input cannot be forced; add it before each step instead"); });
    const auto hold = [&](const Lane& lane, std::uint32_t id, Vec3 input) {
        state_->pursuit.stop(lane, id);
        if (def.relativeToControl) giveView(lane);
        lane.set(def.relativeToControl ? lane.control->heldRelativeInput : lane.drive.heldInput, input);
    };
    return state_->afterDrive(characters,
                              forEachLane(*state_, characters, {"input", inputs, needsOf(def)}, hold));
}

Status World::wander(std::span<const Character> characters) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::wander", characters);
    const auto wander = [&](const Lane& lane, std::uint32_t id) { state_->pursuit.wander(lane, id); };
    return state_->afterDrive(characters, forEachLane(*state_, characters, wander));
}

Status World::requestVelocity(std::span<const Character> characters, Strided<const Vec3> velocities) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::requestVelocity", characters, velocities);
    const auto request = [&](const Lane& lane, std::uint32_t id, Vec3 velocity) {
        state_->pursuit.request(lane, id, velocity);
    };
    return state_->afterDrive(characters,
                              forEachLane(*state_, characters, {"velocity", velocities}, request));
}

Status World::addLook(std::span<const Character> characters, Strided<const Rotator> turns) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::addLook", characters, turns);
    return forEachRotator(
        *state_, characters, "look", turns, Needs::ControlBlocks, [&](const Lane& lane, Vec3d turn) {
            giveView(lane);
            const Rotator scale = state_->defOf(lane).lookScale;
            const Vec3d scaled = {turn.x * scale.pitch, turn.y * scale.yaw, turn.z * scale.roll};
            lane.set(lane.control->look, signedAngles(widened(lane.get(lane.control->look)) + scaled));
        });
}

Status World::setControlRotation(std::span<const Character> characters, Strided<const Rotator> rotations) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setControlRotation", characters, rotations);
    return forEachRotator(*state_, characters, "rotation", rotations, Needs::ControlBlocks,
                          [](const Lane& lane, Vec3d angles) {
                              giveView(lane);
                              lane.set(lane.control->view, fromWorldAngles(lane, signedAngles(angles)));
                          });
}

Status World::setRotation(std::span<const Character> characters, Strided<const Rotator> rotations) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setRotation", characters, rotations);
    bool tilts = state_->hasGravity();
    for (std::size_t i = 0; i < rotations.size(); ++i)
        tilts |= rotations[i].pitch != 0 || rotations[i].roll != 0;
    return forEachRotator(
        *state_, characters, "rotation", rotations, tilts ? Needs::ControlBlocks : Needs::Nothing,
        [](const Lane& lane, Vec3d angles) { setFacing(lane, fromWorldAngles(lane, signedAngles(angles))); });
}

}  // namespace throng
