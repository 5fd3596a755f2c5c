// Putting characters somewhere, or in some mode.
#include "core/crowd/commands.hpp"
#include "core/world/world_state.hpp"

namespace throng {
namespace detail {
namespace {

void enterMode(WorldState& world, std::uint32_t id, std::int32_t modeFlags) {
    if (world.characters.isAsleep(id) && world.characters.record(id).stranded) world.sleep.wake(world, id);
    const Lane lane = world.characters.lane(id);
    const bool wasOnGround = lane.onGround();
    world.giveMode(lane, modeFlags);
    if (world.characters.isAsleep(id)) world.sleep.noteFooting(wasOnGround, lane.onGround());
}

}  // namespace

}  // namespace detail

using namespace detail;

Status World::teleport(std::span<const Character> characters, const TeleportDef& def) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::teleport", characters, def);
    WorldState& world = *state_;
    const auto check = [&] { return checkPoses(def.feet, def.velocities, def.yaws, characters.size()); };
    return forEachLane(world, characters, Needs::Nothing, check,
                       [&](const Lane& /*lane*/, std::uint32_t id, std::size_t i) {
                           if (world.characters.isAsleep(id)) world.sleep.wake(world, id);
                           const Lane lane = world.characters.lane(id);
                           world.place(lane, def.feet[i]);
                           const Vec3 facing = facingOf(lane);
                           if (!def.yaws.empty())
                               faceAndLook(lane, {facing.x, signedDegrees(def.yaws[i]), facing.z});
                           if (!def.velocities.empty() && !lane.has(simd::kNoMode))
                               lane.set(lane.motion.velocity, lane.toFrame(def.velocities[i]));
                           if (lane.has(simd::kHostDriven)) {
                               world.hostDriven.noteTeleport(world, id);
                           } else {
                               world.findFooting(lane, true);
                           }
                           world.octreeLacksSomeone = true;
                       });
}

Status World::setMode(std::span<const Character> characters, MovementMode mode) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::setMode", characters, mode);
    return forEachLane(
        *state_, characters, Needs::Nothing, [&] { return checkChoosable("the mode", mode); },
        [&](const Lane& lane, std::uint32_t id, std::size_t /*i*/) {
            // Hosts often give the same mode every frame.
            if (modeOf(lane.motion.flags[lane.index]) != mode) enterMode(*state_, id, flagOf(mode));
        });
}

Status World::setMode(std::span<const Character> characters, CustomMode mode) {
    THRONG_LOCK(state_->lock);
    WorldState& world = *state_;
    const auto check = [&] { return world.customModes.expect(world, mode, characters.size()); };
    return forEachLane(
        world, characters, Needs::ControlBlocks, check,
        [&](const Lane& lane, std::uint32_t id, std::size_t /*i*/) {
            std::int32_t& own = lane.control->customMode[lane.index];
            const auto wanted = static_cast<std::int32_t>(mode.index);
            if (lane.has(simd::kCustomMode) && own == wanted) return;
            own = wanted;
            Lods::cutShort(world, id);  // its function is called in every step
            // The flags do not tell custom modes apart. This one makes the change news, and still reads as
            // Custom.
            std::int32_t& flags = lane.motion.flags[lane.index];
            if ((flags >> simd::kReportedModeShift & simd::kCustomMode) != 0)
                flags |= simd::kNoMode << simd::kReportedModeShift;
            enterMode(world, id,
                      simd::kCustomMode | (world.customModes.collides(mode) ? 0 : simd::kPassesThrough));
        });
}

}  // namespace throng
