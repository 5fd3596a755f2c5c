// The state hash: named fields in id order, with no caches and nothing of storage order.
#include "core/base/hashed_words.hpp"
#include "core/world/world_state.hpp"

namespace throng {

using namespace detail;

namespace {

/// A world without control blocks hashes as one whose blocks are all zero.
void addControl(HashedWords& words, const ConstLane& lane) {
    static constexpr simd::ControlBlock kUnused = {};
    const simd::ControlBlock& control = lane.control != nullptr ? *lane.control : kUnused;
    const int i = lane.index;
    words.add(control.flags[i]);
    for (const simd::Column2* column : {&control.tilt, &control.tilted}) {
        words.add(column->x[i]);
        words.add(column->y[i]);
    }
    if (control.flags[i] != 0) {
        for (const simd::Column3* column : {&control.view, &control.look, &control.relativeInput,
                                            &control.heldRelativeInput, &control.kick, &control.thrust})
            words.add(lane.get(*column));
    }
    if (lane.has(simd::kAddsVelocity)) words.add(lane.get(control.addedVelocity));
    if (lane.has(simd::kJumpHeld)) words.add(control.holdLeft[i]);
    if (lane.has(simd::kCustomMode)) words.add(control.customMode[i]);
}

std::uint64_t hashCharacter(const WorldState& world, Character handle, std::uint64_t seed) {
    const CharacterStore& store = world.characters;
    const ConstLane lane = store.lane(handle.index);
    const auto& [motion, drive, pursuit, control, i] = lane;
    HashedWords words;
    words.add(handle.index);
    words.add(handle.generation);
    for (const simd::Column3* column :
         {&motion.anchor, &motion.feet, &motion.velocity, &motion.input, &motion.lastInput, &motion.moved,
          &motion.floorNormal, &drive.heldInput}) {
        words.add(lane.get(*column));
    }
    for (const float number :
         {motion.floorHeight[i], motion.halfHeight[i], motion.yaw[i], motion.turned[i], drive.untilTurn[i]}) {
        words.add(number);
    }
    for (const std::int32_t word :
         {motion.flags[i], motion.type[i], motion.floorPlacement[i], drive.nextDraw[i], drive.randomKey[i]})
        words.add(word);
    const CharacterRecord& record = store.record(handle.index);
    words.add(record.spawnFeet);
    words.add(record.spawnYaw);
    words.add(record.userBits);
    words.add(store.isAsleep(handle.index) ? 1U + std::uint32_t{record.stranded} : 0U);
    if (motion.speedChange[i] != 0) words.add(motion.speedChange[i]);
    if (record.isImmobile) words.add(std::uint32_t{record.ignoresInput});
    if (lane.has(simd::kBlocked)) words.add(lane.get(motion.blockNormal));
    words.add(pursuit.flags[i]);
    if (lane.has(simd::kSeeks) || lane.has(simd::kRequests)) {
        words.add(lane.get(pursuit.goalAnchor));
        words.add(lane.get(pursuit.goal));
        for (const float number :
             {pursuit.reach[i], pursuit.nearest[i], pursuit.stalled[i], pursuit.patience[i]})
            words.add(number);
        words.add(world.pursuit.waypointOf(handle.index));
    }
    for (const float number : {pursuit.hindered[i], pursuit.barrier.x[i], pursuit.barrier.y[i],
                               pursuit.barrierRoom[i], pursuit.barrierAge[i]})
        words.add(number);
    addControl(words, lane);
    return words.hash(seed);
}

}  // namespace

std::uint64_t World::stateHash() const {
    const simd::StandardFloatMode floatMode;
    const CharacterStore& store = state_->characters;
    std::uint64_t hash = 0;
    for (std::size_t index = 0; index < store.handles().indexLimit(); ++index) {
        if (const Character handle = store.handles().at(index)) hash = hashCharacter(*state_, handle, hash);
    }
    return state_->trails.hash(*state_, state_->abilityState().hash(state_->animatorState().hash(hash)));
}

}  // namespace throng
